#include "analyses/tasks/footprint.h"

#include "analyses/externals.h"
#include "analyses/tasks/uses.h"
#include "ir/query.h"

struct survey {
    struct spmd_arena *arena;
    const struct call_graph *graph;
    VECTOR(const struct function_node *) open;
    struct spmd_map seen;    /* By the index of a node. */
    struct spmd_map written; /* By the id of a global. */
    struct footprint footprint;
};

static void add_function(struct survey *survey, const struct function_node *node)
{
    if (!node || spmd_map_get(&survey->seen, node->index))
        return;
    spmd_map_put(survey->arena, &survey->seen, node->index, node);
    PUSH(survey->arena, survey->open, node);
}

static void survey_declaration(struct footprint *footprint, const struct spmd_op *function)
{
    const struct external *row = spmd_find_external(spmd_symbol_name(function));
    if (!row) {
        footprint->calls_unknown_functions = true;
        return;
    }
    footprint->changes_library_state |=
        row->kind == EXTERNAL_INPUT || row->kind == EXTERNAL_OPEN || row->kind == EXTERNAL_SEED ||
        row->kind == EXTERNAL_RANDOM ||
        row->flags & (ENVIRONMENT | DIRECTORY | DESCRIPTOR | RETURNS_STATIC);
    footprint->reaches_everything |= row->kind >= EXTERNAL_JUMP;
}

static void survey_address(struct survey *survey, const struct spmd_op *op,
                           const struct spmd_op *global)
{
    if (spmd_map_get(&survey->written, global->id))
        return;
    struct memory_uses uses = spmd_find_uses(survey->arena, survey->graph, op_result(op, 0), true);
    for (size_t i = 0; i < uses.list.count; i++) {
        if (uses.list.items[i].kind == USE_READ || uses.list.items[i].kind == USE_PASS)
            continue;
        spmd_map_put(survey->arena, &survey->written, global->id, global);
        PUSH(survey->arena, survey->footprint.globals, global);
        return;
    }
}

static void survey_body(struct survey *survey, const struct spmd_op *function)
{
    FOR_EACH_NESTED_OP (op, function) {
        const struct spmd_string *name = spmd_referenced_name(op);
        const struct spmd_op *symbol = name ? spmd_find_symbol(survey->graph->module, name) : NULL;
        survey->footprint.reaches_everything |=
            op->kind == OP_UNKNOWN || op->kind == OP_LLVM_INTTOPTR;
        survey->footprint.calls_unknown_functions |= op_has_trait(op, CALLS) && !symbol;
        const struct function_node *node = spmd_function_node(survey->graph, symbol);
        if (node && node->effects && !op_has_trait(op, CALLS))
            survey->footprint.callback = op;
        if (node)
            add_function(survey, node);
        else if (symbol && op->result_count)
            survey_address(survey, op, symbol);
    }
}

struct footprint spmd_find_footprint(struct spmd_arena *arena, const struct call_graph *graph)
{
    struct survey survey = {.arena = arena, .graph = graph};
    for (size_t i = 0; i < graph->functions.count; i++)
        if (graph->functions.items[i]->serves_tasks)
            add_function(&survey, graph->functions.items[i]);
    while (survey.open.count) {
        const struct function_node *node = POP(survey.open);
        for (size_t i = 0; i < node->callees.count; i++)
            add_function(&survey, node->callees.items[i]);
        if (node->op && op_body(node->op, 0))
            survey_body(&survey, node->op);
        else if (node->op)
            survey_declaration(&survey.footprint, node->op);
    }
    return survey.footprint;
}
