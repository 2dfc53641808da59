/* The rules of the operations on partitioned global memory. */
#include "ir/validator.h"

#include "ir/global_memory.h"

static bool check_transfer(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_type *local = op_operand(op, op->kind == OP_PUT)->type;
    if (local->kind != TYPE_MEMREF || local->is_unranked)
        return spmd_refuse(validator, op, "needs a ranked memref as its local view, not %s",
                           spmd_spell_type(validator, local));
    return spmd_check_alike(validator, op, op_operand(op, 1)->type, op_operand(op, 0)->type);
}

static bool check_element(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_type *element = op_operand(op, 0)->type->element;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (spmd_operand_role(op, i) == ROLE_ELEMENT &&
            !spmd_expect_type(validator, op, "a value", op_operand(op, i)->type, element))
            return false;
    if (spmd_result_for(op, ROLE_ELEMENT) &&
        !spmd_expect_type(validator, op, "a result", op_result(op, 0)->type, element))
        return false;
    bool only_moves = op->kind == OP_ATOMIC && spmd_update_of(op) >= UPDATE_SWAP;
    return (element->width <= 64 && (only_moves || type_is_integer_like(element))) ||
           spmd_refuse(validator, op, "needs %s of up to 64 bits, not %s",
                       only_moves ? "numbers" : "integers", spmd_spell_type(validator, element));
}

bool spmd_check_remote(struct validator *validator, const struct spmd_op *op)
{
    if (op->kind == OP_PUT || op->kind == OP_GET)
        return check_transfer(validator, op);
    if (op->kind == OP_ATOMIC &&
        !spmd_expect_choice(validator, op, spmd_update_names, UPDATE_COUNT))
        return false;
    if ((op->kind == OP_WAIT_UNTIL || op->kind == OP_TEST_UNTIL) &&
        !spmd_expect_choice(validator, op, spmd_comparison_names, COMPARISON_COUNT))
        return false;
    return !spmd_operand_for(op, ROLE_ELEMENT) || check_element(validator, op);
}

bool spmd_check_remote_access(struct validator *validator, const struct spmd_op *op)
{
    uint32_t position = spmd_remote_position(op);
    const struct spmd_type *type = op_operand(op, position)->type;
    if (!spmd_is_global_view(type))
        return spmd_refuse(validator, op, "needs a memref in " GLOBAL_SPACE ", not %s",
                           spmd_spell_type(validator, type));
    if (!spmd_expect_count(validator, op, "index", op->operand_count - 2 - position, type->rank))
        return false;
    for (uint32_t i = 1; i <= type->rank; i++)
        if (!spmd_expect_type(validator, op, "an index", op_operand(op, position + i)->type,
                              spmd_index_type(validator->context)))
            return false;
    bool is_store = op->kind == OP_REMOTE_STORE;
    const struct spmd_value *value = is_store ? op_operand(op, 0) : op_result(op, 0);
    return spmd_expect_type(validator, op, "a target", spmd_target_of(op)->type,
                            spmd_role_type(validator->context, ROLE_PEER)) &&
           spmd_expect_type(validator, op, is_store ? "a value" : "a result", value->type,
                            type->element);
}
