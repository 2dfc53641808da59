/* Building the passes' code. Numbers are of type `index`, and constants are folded. */
#ifndef SPMD_TRANSFORMS_OPTIMISE_EMIT_H
#define SPMD_TRANSFORMS_OPTIMISE_EMIT_H

#include "ir/query.h"
#include "transforms/fold.h"

static inline bool is_true(const struct spmd_value *flag)
{
    return spmd_is_number(flag, -1);
}

struct spmd_value *spmd_put_number(struct ir_builder *builder, int64_t number);
struct spmd_value *spmd_put_flag(struct ir_builder *builder, bool flag);
struct spmd_value *spmd_put_with_number(struct ir_builder *builder, enum op_kind kind,
                                        struct spmd_value *left, int64_t right);
struct spmd_value *spmd_put_bound_test(struct ir_builder *builder, enum integer_predicate predicate,
                                       struct spmd_value *left, int64_t right);
/* Of an integer of up to 64 bits, or a pointer. */
struct spmd_value *spmd_put_as_index(struct ir_builder *builder, struct spmd_value *value,
                                     bool is_signed);
struct spmd_value *spmd_put_narrowed(struct ir_builder *builder, struct spmd_value *number,
                                     const struct spmd_type *type);
/* An integer plus a number, or a pointer so many bytes on. */
struct spmd_value *spmd_put_advanced(struct ir_builder *builder, struct spmd_value *value,
                                     struct spmd_value *distance);

/* The distance in elements between neighbours on an axis of a strided memref. */
struct spmd_value *spmd_put_stride(struct ir_builder *builder, struct spmd_value *memref,
                                   uint32_t axis);

struct view_shape {
    const struct spmd_type *element;
    bool is_remote;
    uint32_t rank;
    struct spmd_value *const *sizes;
    struct spmd_value *const *strides; /* In elements. */
};

/* A view that starts at a pointer, or at the start of a memref of one row. */
struct spmd_value *spmd_put_view(struct ir_builder *builder, struct spmd_value *start,
                                 struct view_shape shape);
struct spmd_value *spmd_put_buffer(struct ir_builder *builder, const struct spmd_type *element,
                                   struct spmd_value *length);
/* An `spmd` operation of the same programming model as `like`. */
struct spmd_op *spmd_put_spmd_op(struct ir_builder *builder, enum op_kind kind,
                                 const struct spmd_op *like, struct spmd_value *const *operands,
                                 uint32_t count);

/* A copy of the operation and its regions. `copies` maps the addresses of values and operations to
 * their copies, and gains those made here. */
struct spmd_op *spmd_put_copy(struct ir_builder *builder, struct spmd_arena *arena,
                              struct spmd_map *copies, const struct spmd_op *op);
struct spmd_value *spmd_copy_of(const struct spmd_map *copies, struct spmd_value *value);

#endif
