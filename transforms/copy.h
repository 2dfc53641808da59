/* Copying operations from one module to another of the same context, and renaming symbols. */
#ifndef SPMD_TRANSFORMS_COPY_H
#define SPMD_TRANSFORMS_COPY_H

#include "ir/ir.h"

struct copier;

/* The copier lives in `arena`. */
struct copier *spmd_create_copier(struct spmd_arena *arena, struct spmd_module *into,
                                  const struct spmd_module *from);
/* A copy with all that the operation holds, in no block yet and without operands or successors. */
struct spmd_op *spmd_copy_op(struct copier *copier, const struct spmd_op *op);
/* Sets those in all copies, once everything that they refer to is copied too. */
void spmd_connect_copies(struct copier *copier);

/* Changes the name that a top-level operation defines, and the references in it. `names` maps old
 * names to new ones. */
void spmd_rename_symbols(struct spmd_module *module, struct spmd_arena *scratch, struct spmd_op *op,
                         const struct spmd_map *names);

#endif
