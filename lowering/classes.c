/* Union-find over the values, then the operations, then one member for all that passes through
 * pointers to functions. */
#include "lowering/classes.h"

#include "ir/query.h"
#include "ir/spmd_ops.h"

static uint32_t root_of(const struct value_classes *classes, uint32_t member)
{
    while (classes->parents[member]) {
        uint32_t parent = classes->parents[member] - 1;
        if (classes->parents[parent])
            classes->parents[member] = classes->parents[parent];
        member = parent;
    }
    return member;
}

static uint32_t member_for(const struct value_classes *classes, const struct spmd_op *op)
{
    return classes->module->value_count + (op ? op->id : classes->module->op_count);
}

static void unite(const struct value_classes *classes, uint32_t member,
                  const struct spmd_value *value)
{
    if (!classes->is_followed(value->type))
        return;
    uint32_t first = root_of(classes, member);
    uint32_t second = root_of(classes, value->id);
    if (first != second)
        classes->parents[second] = first + 1;
}

static void pass_to_block(const struct value_classes *classes, const struct spmd_op *op,
                          uint32_t first, const struct spmd_block *block)
{
    /* Induction variables come first among the arguments, so they are paired from the end. */
    for (uint32_t i = 1; i <= op->operand_count - first && i <= block->argument_count; i++)
        unite(classes, block->arguments[block->argument_count - i]->id,
              op_operand(op, op->operand_count - i));
}

static void pass_to_results(const struct value_classes *classes, const struct spmd_op *terminator,
                            const struct spmd_op *op)
{
    uint32_t first = terminator->kind == OP_CONDITION;
    for (uint32_t i = 0; i < op->result_count && first + i < terminator->operand_count; i++)
        unite(classes, op_result(op, i)->id, op_operand(terminator, first + i));
}

static void unite_all(const struct value_classes *classes, uint32_t member,
                      const struct spmd_op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!op_is_spmd(op) || strchr("cqQ", (int)spmd_operand_role(op, i)))
            unite(classes, member, op_operand(op, i));
    for (uint32_t i = 0; i < op->result_count; i++)
        if (!op_is_spmd(op) || strchr("cqH", (int)spmd_result_role(op, i)))
            unite(classes, member, op_result(op, i));
}

static void follow_symbol(const struct value_classes *classes, const struct spmd_op *op,
                          const struct spmd_op *symbol)
{
    const struct spmd_block *body = op_is_function(symbol) ? op_body(symbol, 0) : NULL;
    if (!op_is_function(symbol)) {
        unite_all(classes, member_for(classes, symbol), op);
    } else if (body && op_has_trait(op, CALLS)) {
        pass_to_block(classes, op, 0, body);
        pass_to_results(classes, body->last, op);
    } else if (body) {
        for (uint32_t i = 0; i < body->argument_count; i++)
            unite(classes, member_for(classes, NULL), body->arguments[i]);
        unite_all(classes, member_for(classes, NULL), body->last);
    }
}

static void follow(const struct value_classes *classes, const struct spmd_op *op)
{
    const struct spmd_string *name = spmd_referenced_name(op);
    const struct spmd_op *symbol = name ? spmd_find_symbol(classes->module, name) : NULL;
    const struct spmd_op *parent = op_parent(op);
    if (symbol) {
        follow_symbol(classes, op, symbol);
    } else if (op->kind == OP_FOR || op->kind == OP_WHILE) {
        pass_to_block(classes, op, op->kind == OP_FOR ? 3 : 0, op_body(op, 0));
    } else if (op->kind == OP_YIELD || op->kind == OP_CONDITION) {
        if (parent->kind == OP_FOR || parent->kind == OP_WHILE)
            pass_to_block(classes, op, op->kind == OP_CONDITION,
                          op_body(parent, op->kind == OP_CONDITION));
        if (parent->kind != OP_WHILE || op->kind == OP_CONDITION)
            pass_to_results(classes, op, parent);
    } else if (!op_has_trait(op, TERMINATOR) && !op->region_count) {
        unite_all(classes, member_for(classes, op_has_trait(op, CALLS) ? NULL : op), op);
    }
}

struct value_classes spmd_group_values(struct spmd_arena *arena, const struct spmd_module *module,
                                       bool (*is_followed)(const struct spmd_type *type))
{
    size_t count = (size_t)module->value_count + module->op_count + 1;
    struct value_classes classes = {module, is_followed, count, NEW_ARRAY(arena, uint32_t, count)};
    FOR_EACH_NESTED_OP (op, module->op)
        follow(&classes, op);
    return classes;
}

uint32_t spmd_class_of_value(const struct value_classes *classes, const struct spmd_value *value)
{
    return root_of(classes, value->id);
}

uint32_t spmd_class_of_op(const struct value_classes *classes, const struct spmd_op *op)
{
    return root_of(classes, member_for(classes, op));
}
