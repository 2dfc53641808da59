/* Which functions lead to a collective. */
#include "analyses/call_graph.h"
#include "analyses/findings.h"
#include "api/module.h"
#include "ir/query.h"

struct reach {
    const char *through; /* NULL until the function is known to lead to one. */
    bool needs_pointer;
    VECTOR(const struct function_node *) callers;
};

struct search {
    struct spmd_arena *arena;
    const struct call_graph *graph;
    struct reach *reaches;
    VECTOR(const struct function_node *) queue;
    size_t done;
};

static void add_callers(struct search *search, const struct function_node *caller)
{
    for (size_t i = 0; i < caller->callees.count; i++)
        PUSH(search->arena, search->reaches[caller->callees.items[i]->index].callers, caller);
}

static void reach(struct search *search, const struct function_node *node, const char *through,
                  bool needs_pointer)
{
    struct reach *found = &search->reaches[node->index];
    if (found->through)
        return;
    found->through = through;
    found->needs_pointer = needs_pointer;
    if (node->op || needs_pointer)
        PUSH(search->arena, search->queue, node);
}

/* Breadth first, so that each function names the callee that is nearest to a collective. */
static void spread(struct search *search)
{
    while (search->done < search->queue.count) {
        const struct function_node *node = search->queue.items[search->done++];
        const struct reach *from = &search->reaches[node->index];
        const char *name = node->op ? spmd_display_name(node->op) : from->through;
        for (size_t i = 0; i < from->callers.count; i++)
            reach(search, from->callers.items[i], name, from->needs_pointer);
    }
}

static void find_reaches(struct search *search)
{
    const struct call_graph *graph = search->graph;
    for (size_t i = 0; i < graph->pointer_calls.count; i++)
        add_callers(search, graph->pointer_calls.items[i]);
    for (size_t i = 0; i < graph->functions.count; i++) {
        const struct function_node *node = graph->functions.items[i];
        add_callers(search, node);
        FOR_EACH_NESTED_OP (op, node->op)
            if (spmd_is_collective(op))
                reach(search, node, spmd_display_name(op), false);
    }
    spread(search);
    /* Calls through pointers come last, so that they are blamed only where nothing else is. */
    for (size_t i = 0; i < graph->pointer_calls.count; i++) {
        struct reach *pointer_call = &search->reaches[graph->pointer_calls.items[i]->index];
        pointer_call->needs_pointer = true;
        if (pointer_call->through)
            PUSH(search->arena, search->queue, graph->pointer_calls.items[i]);
    }
    spread(search);
}

struct visiting {
    spmd_function_visitor *visit;
    void *user;
};

static spmd_status visit_functions(spmd_module *module, void *argument)
{
    const struct visiting *visiting = argument;
    if (!visiting->visit)
        return spmd_refuse_null(module->context, "visitor");
    if (spmd_require_state(module, MODULE_NORMAL))
        return SPMD_ERROR_INPUT;
    struct search search = {.arena = spmd_create_arena(&module->ir->context->heap)};
    search.graph = spmd_build_call_graph(search.arena, module->ir);
    search.reaches = NEW_ARRAY(search.arena, struct reach,
                               search.graph->functions.count + search.graph->pointer_calls.count);
    find_reaches(&search);
    for (size_t i = 0; i < search.graph->functions.count; i++) {
        const struct spmd_op *function = search.graph->functions.items[i]->op;
        if (search.reaches[i].through)
            visiting->visit(visiting->user, function, spmd_display_name(function),
                            search.reaches[i].through, search.reaches[i].needs_pointer);
    }
    spmd_destroy_arena(search.arena);
    return SPMD_OK;
}

spmd_status spmd_module_visit_collective_functions(spmd_module *module,
                                                   spmd_function_visitor *visitor, void *user)
{
    return spmd_run_module_call(module, visit_functions, &(struct visiting){visitor, user});
}
