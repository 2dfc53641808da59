/* What operations do to memory, and which addresses cannot meet. */
#ifndef SPMD_TRANSFORMS_OPTIMISE_EFFECTS_H
#define SPMD_TRANSFORMS_OPTIMISE_EFFECTS_H

#include "ir/ancestors.h"
#include "transforms/optimise/optimiser.h"

/* A load or store that is neither volatile nor atomic. */
struct element_access {
    struct spmd_op *op;
    uint32_t position; /* Of the memref or pointer among the operands. */
    const struct spmd_type *element;
    bool is_remote;
    bool writes;
};

static inline struct spmd_value *accessed_memory(const struct element_access *access)
{
    return op_operand(access->op, access->position);
}

bool spmd_read_access(struct spmd_op *op, struct element_access *access);
/* Whether the results follow from the operands alone, and nothing else happens. */
bool spmd_only_computes(const struct spmd_op *op);
/* Whether the operation itself, apart from what its regions hold, does no more than compute and
 * access elements, and comes to an end without the help of another process or thread. */
bool spmd_is_self_contained(struct optimiser *optimiser, struct spmd_op *op,
                            struct obstacle *obstacle);
/* Whether a memref or pointer visibly leads into memory that no other process can reach. */
bool spmd_is_private(const struct spmd_module *module, const struct spmd_value *address);
/* Whether two memrefs or pointers lead into different objects. `is_symmetric` says that the first
 * is accessed remotely. */
bool spmd_are_apart(const struct spmd_module *module, const struct spmd_value *first,
                    bool is_symmetric, const struct spmd_value *second);

#endif
