/* The parts of the operations on partitioned global memory, which have the trait REMOTE. */
#ifndef SPMD_IR_GLOBAL_MEMORY_H
#define SPMD_IR_GLOBAL_MEMORY_H

#include "ir/evaluate.h"
#include "ir/spmd_ops.h"

#define GLOBAL_SPACE "#spmd.pgas"

enum atomic_update {
    UPDATE_ADD,
    UPDATE_AND,
    UPDATE_OR,
    UPDATE_XOR,
    UPDATE_SWAP,
    UPDATE_FETCH,
    UPDATE_COUNT,
};

enum {
    COMPARISON_COUNT = CMP_UGE + 1
};

/* The `stringAttr` of an atomic, and that of waitUntil or testUntil by its integer_predicate. */
extern const char *const spmd_update_names[UPDATE_COUNT];
extern const char *const spmd_comparison_names[COMPARISON_COUNT];

/* Whether the type is a ranked memref in partitioned global memory. */
bool spmd_is_global_view(const struct spmd_type *type);
const struct spmd_attr *spmd_global_space(struct spmd_context *context);

/* The position of the symmetric memref among the operands. Not for fence and quiet. */
uint32_t spmd_remote_position(const struct spmd_op *op);
/* The rank whose memory is accessed. NULL where there is none, or it is the process's own. */
struct spmd_value *spmd_target_of(const struct spmd_op *op);
enum atomic_update spmd_update_of(const struct spmd_op *op);
enum integer_predicate spmd_comparison_of(const struct spmd_op *op);

#endif
