/* Values between which a handle may pass, also through memory, are put in one class. */
#include "lowering/models.h"

#include "ir/query.h"
#include "ir/spmd_ops.h"

/* Members are the values, then the operations, then one for all that passes through pointers to
 * functions. */
struct classes {
    const struct spmd_module *module;
    uint32_t *parents; /* Plus one, and 0 for a root. */
    uint32_t *models;
};

static uint32_t root_of(const struct classes *classes, uint32_t member)
{
    while (classes->parents[member]) {
        uint32_t parent = classes->parents[member] - 1;
        if (classes->parents[parent])
            classes->parents[member] = classes->parents[parent];
        member = parent;
    }
    return member;
}

static uint32_t member_for(const struct classes *classes, const struct spmd_op *op)
{
    return classes->module->value_count + (op ? op->id : classes->module->op_count);
}

static bool may_hold_handle(const struct spmd_type *type)
{
    while (type->element)
        type = type->element;
    return type_is_handle(type, HANDLE_COMM) || type_is_handle(type, HANDLE_REQUEST) ||
           type->kind == TYPE_POINTER || type->kind == TYPE_STRUCT;
}

static void unite(const struct classes *classes, uint32_t member, const struct spmd_value *value)
{
    if (!may_hold_handle(value->type))
        return;
    uint32_t first = root_of(classes, member);
    uint32_t second = root_of(classes, value->id);
    if (first != second) {
        classes->parents[second] = first + 1;
        classes->models[first] |= classes->models[second];
    }
}

static void pass_to_block(const struct classes *classes, const struct spmd_op *op, uint32_t first,
                          const struct spmd_block *block)
{
    /* Induction variables come first among the arguments, so they are paired from the end. */
    for (uint32_t i = 1; i <= op->operand_count - first && i <= block->argument_count; i++)
        unite(classes, block->arguments[block->argument_count - i]->id,
              op_operand(op, op->operand_count - i));
}

static void pass_to_results(const struct classes *classes, const struct spmd_op *terminator,
                            const struct spmd_op *op)
{
    uint32_t first = terminator->kind == OP_CONDITION;
    for (uint32_t i = 0; i < op->result_count && first + i < terminator->operand_count; i++)
        unite(classes, op_result(op, i)->id, op_operand(terminator, first + i));
}

static void unite_all(const struct classes *classes, uint32_t member, const struct spmd_op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!op_is_spmd(op) || strchr("cqQ", (int)spmd_operand_role(op, i)))
            unite(classes, member, op_operand(op, i));
    for (uint32_t i = 0; i < op->result_count; i++)
        if (!op_is_spmd(op) || strchr("cq", (int)spmd_result_role(op, i)))
            unite(classes, member, op_result(op, i));
}

static void follow_symbol(const struct classes *classes, const struct spmd_op *op,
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

static void follow(const struct classes *classes, const struct spmd_op *op)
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
    if (op->kind == OP_COMM_WORLD || op->kind == OP_COMM_SELF)
        classes->models[root_of(classes, member_for(classes, op))] |= 1U << spmd_model_of(op);
}

const uint32_t *spmd_trace_models(struct spmd_arena *arena, const struct spmd_module *module)
{
    size_t members = (size_t)module->value_count + module->op_count + 1;
    struct classes classes = {module, NEW_ARRAY(arena, uint32_t, members),
                              NEW_ARRAY(arena, uint32_t, members)};
    FOR_EACH_NESTED_OP (op, module->op)
        follow(&classes, op);
    uint32_t *models = NEW_ARRAY(arena, uint32_t, module->op_count);
    for (uint32_t id = 0; id < module->op_count; id++)
        models[id] = classes.models[root_of(&classes, module->value_count + id)];
    return models;
}
