/* Brings communication that is written in other ways to `spmd` operations. */
#ifndef SPMD_TRANSFORMS_UNIFY_H
#define SPMD_TRANSFORMS_UNIFY_H

#include "ir/ir.h"

/* Each new operation keeps the user's name for it in SOURCE_NAME. The module must be valid, and
 * stays so. Returns false after adding an error to the context for what cannot be converted. */
bool spmd_unify(struct spmd_module *module);

#endif
