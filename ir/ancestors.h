/* Questions about what lies around an operation. Walking outwards from each operation of an
 * `else if` chain would cost the square of its length. */
#ifndef SPMD_IR_ANCESTORS_H
#define SPMD_IR_ANCESTORS_H

#include "ir/ir.h"

/* Start one as `{arena, is_wanted}`. It remembers long walks, so it holds only until a block that
 * it has seen gets another nearest wanted ancestor. */
struct ancestor_search {
    struct spmd_arena *arena;
    bool (*is_wanted)(const struct spmd_op *op);
    struct spmd_map by_block;
};

/* The block around `op` that belongs to its nearest wanted ancestor, or else the module's. */
struct spmd_block *spmd_find_outer_block(struct ancestor_search *search, const struct spmd_op *op);
/* That ancestor, or NULL. */
struct spmd_op *spmd_find_ancestor(struct ancestor_search *search, const struct spmd_op *op);

static inline bool op_is_any_loop(const struct spmd_op *op)
{
    return op->kind == OP_FOR || op->kind == OP_WHILE || op->kind == OP_PARALLEL;
}

/* Whether the value is defined within the regions of `root`. */
bool spmd_is_defined_in(const struct spmd_op *root, const struct spmd_value *value);

#endif
