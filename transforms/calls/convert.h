/* Turns the calls of communication libraries into `spmd` operations. */
#ifndef SPMD_TRANSFORMS_CALLS_CONVERT_H
#define SPMD_TRANSFORMS_CALLS_CONVERT_H

#include "ir/ir.h"

/* Returns false after adding an error to the context. */
bool spmd_unify_calls(struct spmd_module *module);

#endif
