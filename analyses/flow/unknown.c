/* Operations and functions of which nothing is known. */
#include "analyses/flow/state.h"

struct reach {
    struct flow *flow;
    const struct spmd_op *op;
    bool reaches_all_globals;
    VECTOR(const struct targets *) found;
};

static void add_targets(struct reach *reach, const struct expr *value)
{
    if (value && value->targets)
        PUSH(reach->flow->arena, reach->found, value->targets);
}

static void add_operands(struct reach *reach, const struct spmd_op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        add_targets(reach, reach->flow->values[op_operand(op, i)->id]);
}

static void add_globals(struct reach *reach, bool private_too)
{
    struct flow *flow = reach->flow;
    struct object **globals = private_too ? flow->globals.items : flow->public_globals.items;
    size_t count = private_too ? flow->globals.count : flow->public_globals.count;
    size_t *listed = private_too ? &flow->listed_globals : &flow->listed_public_globals;
    while (*listed < count && globals[*listed]->is_listed)
        ++*listed;
    for (size_t i = *listed; i < count; i++)
        PUSH(flow->arena, reach->found, globals[i]->start);
    reach->reaches_all_globals = private_too;
}

/* Code that is given a function may call it. */
static void add_callback(struct reach *reach, const struct object *object)
{
    const struct function_node *function = spmd_function_node(reach->flow->graph, object->op);
    if (!function)
        return;
    if (function->effects && !spmd_map_get(&reach->flow->reported, function->op->id)) {
        spmd_map_put(reach->flow->arena, &reach->flow->reported, function->op->id, function);
        spmd_add_gap(reach->flow, reach->op,
                     "'%s', which communicates, may be called from here by code that is not in the "
                     "program",
                     spmd_symbol_name(function->op)->text);
    }
    if (!reach->reaches_all_globals && op_body(function->op, 0))
        add_globals(reach, true);
}

static void overwrite_reachable(struct reach *reach)
{
    struct flow *flow = reach->flow;
    const struct escape_list *list = &flow->memory.escapes;
    do {
        const struct targets *escaped =
            spmd_escape(&flow->memory, reach->found.items, reach->found.count, reach->op);
        flow->steps += target_count(escaped) + list->unsettled.count;
        reach->found.count = 0;
        for (uint32_t i = 0; i < target_count(escaped); i++)
            add_callback(reach, escaped->items[i].object);
        while (flow->escapes_searched < list->all.count)
            add_callback(reach, list->all.items[flow->escapes_searched++]);
    } while (reach->found.count);
    spmd_overwrite_escaped(&flow->memory, reach->op);
}

static void give_unknown_results(const struct reach *reach)
{
    struct flow *flow = reach->flow;
    const struct targets *targets = flow->memory.outside->start;
    for (uint32_t i = 0; i < reach->op->result_count; i++) {
        const struct spmd_value *result = op_result(reach->op, i);
        bool may_point = result->type->size < 0 || result->type->size >= (int64_t)sizeof(int64_t);
        spmd_bind(flow, result,
                  spmd_seed_expr(flow->pool, SEED_UNKNOWN, reach->op, tracked_width(result->type),
                                 result->type->kind == TYPE_FLOAT    ? NULL
                                 : may_point                         ? targets
                                 : type_is_integer(result->type, 32) ? flow->any_comm
                                                                     : NULL));
    }
}

void spmd_assume_the_worst(struct flow *flow, const struct spmd_op *op, bool reaches_all_globals)
{
    struct reach reach = {.flow = flow, .op = op};
    add_operands(&reach, op);
    add_globals(&reach, reaches_all_globals);
    overwrite_reachable(&reach);
    give_unknown_results(&reach);
}

void spmd_overwrite_from(struct flow *flow, const struct spmd_op *op, const struct targets *targets,
                         enum reached_globals globals)
{
    struct reach reach = {.flow = flow, .op = op};
    if (targets)
        PUSH(flow->arena, reach.found, targets);
    if (globals != NO_GLOBALS)
        add_globals(&reach, globals == ALL_GLOBALS);
    overwrite_reachable(&reach);
}

struct expr *spmd_or_foreign(struct flow *flow, struct expr *pointer)
{
    if (pointer->targets || pointer->leaves)
        return pointer;
    return spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                            .targets = flow->foreign->start,
                                                            OPERANDS(pointer)});
}

void spmd_follow_unknown(struct flow *flow, const struct spmd_op *op)
{
    struct reach reach = {.flow = flow, .op = op};
    add_operands(&reach, op);
    bool names_symbols = false;
    if (spmd_effects_of(flow->graph, op))
        spmd_add_gap(flow, op, "'%s' may communicate, but what it does is not known", op_name(op));
    FOR_EACH_NESTED_OP (inner, op) {
        add_operands(&reach, inner);
        names_symbols |= op_has_trait(inner, CALLS) || spmd_referenced_name(inner);
        if (spmd_effects_of(flow->graph, inner))
            spmd_add_gap(flow, inner, "this is inside '%s', whose control flow is not known",
                         op_name(op));
    }
    const struct spmd_attr *dictionaries[] = {op->attributes,
                                              op->extra ? op->extra->properties : NULL};
    for (size_t i = 0; i < COUNT_OF(dictionaries); i++) {
        for (uint32_t j = 0; dictionaries[i] && j < dictionaries[i]->count; j++) {
            const struct spmd_attr *attr = dictionaries[i]->entries[j].value;
            const struct spmd_op *symbol =
                attr->kind == ATTR_SYMBOL ? spmd_find_symbol(flow->module, attr->text) : NULL;
            if (symbol)
                add_targets(&reach, spmd_address_of_symbol(flow, symbol));
        }
    }
    if (names_symbols)
        add_globals(&reach, true);
    overwrite_reachable(&reach);
    give_unknown_results(&reach);
}
