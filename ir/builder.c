#include "ir/builder.h"

struct ir_builder spmd_builder_before(struct spmd_module *module, struct spmd_op *op)
{
    return (struct ir_builder){module, op->block, op, op->location, op->has_written_location};
}

struct spmd_op *spmd_build(struct ir_builder *builder, enum op_kind kind,
                           const struct op_parts *parts)
{
    struct spmd_op *op =
        spmd_create_op(builder->module, kind, parts->operand_count, parts->result_count,
                       parts->region_count, parts->successor_count);
    op->location = builder->location;
    op->has_written_location = builder->has_written_location;
    op->attributes = parts->attributes;
    for (uint32_t i = 0; i < parts->operand_count; i++)
        spmd_set_operand(op, i, parts->operands[i]);
    for (uint32_t i = 0; i < parts->result_count; i++)
        op_result(op, i)->type = parts->result_types[i];
    for (uint32_t i = 0; i < parts->successor_count; i++)
        op_successors(op)[i] = parts->successors[i];
    spmd_insert_op(builder->block, builder->before, op);
    return op;
}

struct spmd_value *spmd_build_value(struct ir_builder *builder, enum op_kind kind,
                                    const struct spmd_type *type,
                                    struct spmd_value *const *operands, uint32_t operand_count)
{
    struct op_parts parts = {.operands = operands,
                             .operand_count = operand_count,
                             .result_types = &type,
                             .result_count = 1};
    return op_result(spmd_build(builder, kind, &parts), 0);
}

struct spmd_value *spmd_build_integer(struct ir_builder *builder, const struct spmd_type *type,
                                      int64_t value)
{
    struct spmd_value *result = spmd_build_value(builder, OP_CONSTANT, type, NULL, 0);
    spmd_set_attr(builder->module, result->op, "value",
                  spmd_integer_attr(builder->module->context, type, value));
    return result;
}

struct spmd_value *spmd_build_undefined(struct ir_builder *builder, const struct spmd_type *type)
{
    return spmd_build_value(builder, OP_LLVM_UNDEF, type, NULL, 0);
}
