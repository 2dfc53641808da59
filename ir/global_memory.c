#include "ir/global_memory.h"

const char *const spmd_update_names[UPDATE_COUNT] = {
    [UPDATE_ADD] = "ADD", [UPDATE_AND] = "AND",   [UPDATE_OR] = "OR",
    [UPDATE_XOR] = "XOR", [UPDATE_SWAP] = "SWAP", [UPDATE_FETCH] = "FETCH",
};

const char *const spmd_comparison_names[COMPARISON_COUNT] = {
    [CMP_EQ] = "EQ",  [CMP_NE] = "NE",   [CMP_SLT] = "LT",  [CMP_SLE] = "LE",  [CMP_SGT] = "GT",
    [CMP_SGE] = "GE", [CMP_ULT] = "ULT", [CMP_ULE] = "ULE", [CMP_UGT] = "UGT", [CMP_UGE] = "UGE",
};

bool spmd_is_global_view(const struct spmd_type *type)
{
    return type->kind == TYPE_MEMREF && !type->is_unranked && type->space &&
           type->space->kind == ATTR_OPAQUE && string_is(type->space->text, GLOBAL_SPACE);
}

const struct spmd_attr *spmd_global_space(struct spmd_context *context)
{
    struct spmd_attr space = {ATTR_OPAQUE, .text = intern_string(context, GLOBAL_SPACE)};
    return spmd_intern_attr(context, &space);
}

uint32_t spmd_remote_position(const struct spmd_op *op)
{
    return op->kind == OP_GET || op->kind == OP_REMOTE_STORE;
}

struct spmd_value *spmd_target_of(const struct spmd_op *op)
{
    return op_is_spmd(op) ? spmd_operand_for(op, ROLE_PEER) : op_operand(op, op->operand_count - 1);
}

static int position_of_choice(const struct spmd_op *op, const char *const *words, int count)
{
    const struct spmd_string *choice = op_attr(op, "stringAttr")->text;
    int position = 0;
    while (position + 1 < count && !string_is(choice, words[position]))
        position++;
    return position;
}

enum atomic_update spmd_update_of(const struct spmd_op *op)
{
    return (enum atomic_update)position_of_choice(op, spmd_update_names, UPDATE_COUNT);
}

enum integer_predicate spmd_comparison_of(const struct spmd_op *op)
{
    return (enum integer_predicate)position_of_choice(op, spmd_comparison_names, COMPARISON_COUNT);
}
