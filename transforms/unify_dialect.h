/* Converts the operations and types of MLIR's mpi dialect. */
#ifndef SPMD_TRANSFORMS_UNIFY_DIALECT_H
#define SPMD_TRANSFORMS_UNIFY_DIALECT_H

#include "ir/ir.h"

/* Returns false after adding an error to the context, and has then changed nothing. */
bool spmd_unify_mpi_dialect(struct spmd_module *module);

#endif
