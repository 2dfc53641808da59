/* Making operations at an insertion point. */
#ifndef SPMD_IR_BUILDER_H
#define SPMD_IR_BUILDER_H

#include "ir/ir.h"

struct ir_builder {
    struct spmd_module *module;
    struct spmd_block *block;
    struct spmd_op *before; /* NULL for the block's end. */
    struct spmd_location location;
    bool has_written_location;
};

struct op_parts {
    struct spmd_value *const *operands;
    uint32_t operand_count;
    const struct spmd_type *const *result_types;
    uint32_t result_count;
    uint32_t region_count;
    struct spmd_block *const *successors;
    uint32_t successor_count;
    const struct spmd_attr *attributes;
};

/* A builder that inserts before `op`, and gives new operations its location. */
struct ir_builder spmd_builder_before(struct spmd_module *module, struct spmd_op *op);

struct spmd_op *spmd_build(struct ir_builder *builder, enum op_kind kind,
                           const struct op_parts *parts);
/* Builds an operation with one result, and returns that. */
struct spmd_value *spmd_build_value(struct ir_builder *builder, enum op_kind kind,
                                    const struct spmd_type *type,
                                    struct spmd_value *const *operands, uint32_t operand_count);
struct spmd_value *spmd_build_integer(struct ir_builder *builder, const struct spmd_type *type,
                                      int64_t value);
/* A value of any type that the program must not depend on. */
struct spmd_value *spmd_build_undefined(struct ir_builder *builder, const struct spmd_type *type);

#endif
