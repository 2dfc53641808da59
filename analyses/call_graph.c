#include "analyses/call_graph.h"

#include "analyses/externals.h"
#include "analyses/findings.h"
#include "ir/query.h"
#include "ir/tasks.h"
#include "ir/threads.h"

struct function_node *spmd_function_node(const struct call_graph *graph,
                                         const struct spmd_op *function)
{
    return function ? spmd_map_get(&graph->by_op, function->id) : NULL;
}

static struct function_node *named_function(const struct call_graph *graph,
                                            const struct spmd_op *op)
{
    const struct spmd_string *name = spmd_referenced_name(op);
    return name ? spmd_function_node(graph, spmd_find_symbol(graph->module, name)) : NULL;
}

struct task_functions spmd_task_functions(const struct spmd_module *module,
                                          const struct spmd_op *op)
{
    static const char *const attributes[] = {"kernel", "owner", "init", "combine"};
    struct task_functions named = {0};
    for (size_t i = 0; op_has_trait(op, TASK) && i < COUNT_OF(attributes); i++)
        if (strstr(spmd_op_table[op->kind].properties, attributes[i]) && op_attr(op, attributes[i]))
            named.items[named.count++] = spmd_task_function(module, op, attributes[i]);
    return named;
}

bool spmd_is_collective(const struct spmd_op *op)
{
    return op_has_trait(op, COLLECTIVE | TASK) && op->kind != OP_TASK_OWNER;
}

/* Tiled data has a communicator. */
static bool is_comm(const struct spmd_type *type)
{
    while (type->kind == TYPE_MEMREF)
        type = type->element;
    return type_is_handle(type, HANDLE_COMM) || type_is_tiled(type);
}

static unsigned effects_of_declaration(const struct spmd_op *function)
{
    const struct spmd_string *name = spmd_symbol_name(function);
    const struct external *known = spmd_find_external(name);
    if (known)
        return known->kind == EXTERNAL_EXIT ? MAY_EXIT : 0;
    const struct spmd_type *type = function_type(function);
    for (uint32_t i = 0; i < type->member_count; i++)
        if (is_comm(type->members[i]))
            return MAY_COMMUNICATE;
    return spmd_is_communication_name(name) ? MAY_COMMUNICATE : 0;
}

static unsigned effects_of_unknown(const struct spmd_op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (is_comm(op_operand(op, i)->type))
            return MAY_COMMUNICATE;
    return spmd_is_communication_name(op->extra->name) ? MAY_COMMUNICATE : 0;
}

static bool is_failure_exit(const struct spmd_op *call, const struct function_node *callee)
{
    int64_t status = 0;
    return !op_body(callee->op, 0) && callee->effects == MAY_EXIT && call->operand_count &&
           spmd_constant_integer(op_operand(call, 0), &status) && (status & 0xff);
}

static uint64_t shape_of(const struct spmd_op *call)
{
    return (uint64_t)call->operand_count << 32 | call->result_count;
}

bool spmd_call_fits(const struct spmd_op *call, const struct spmd_op *function)
{
    const struct spmd_type *type = function_type(function);
    uint32_t given = call->operand_count - 1;
    return type->result_count == call->result_count &&
           (type->is_variadic ? given >= type_input_count(type) : given == type_input_count(type));
}

const struct function_node *spmd_callee_of(const struct call_graph *graph, const struct spmd_op *op)
{
    if (!op_has_trait(op, CALLS))
        return NULL;
    const struct function_node *callee = named_function(graph, op);
    if (!callee)
        return spmd_map_get(&graph->by_shape, shape_of(op));
    return is_failure_exit(op, callee) ? NULL : callee;
}

unsigned spmd_effects_of(const struct call_graph *graph, const struct spmd_op *op)
{
    const struct function_node *callee = spmd_callee_of(graph, op);
    if (callee)
        return callee->effects;
    if (op->kind == OP_UNKNOWN)
        return effects_of_unknown(op);
    if (op_has_trait(op, COLLECTIVE) && spmd_result_for(op, ROLE_COMM))
        return MAY_COMMUNICATE | MAY_JOIN | MAY_JOIN_BY_NAME | MAY_MAKE_COMM;
    if (spmd_is_collective(op))
        return MAY_COMMUNICATE | MAY_JOIN | MAY_JOIN_BY_NAME;
    bool uses_request =
        op->kind == OP_START || op->kind == OP_CANCEL || op->kind == OP_REQUEST_FREE;
    return uses_request || op_has_trait(op, MESSAGE | COMPLETES | REMOTE) ? MAY_COMMUNICATE : 0;
}

unsigned spmd_own_threading(const struct spmd_op *op)
{
    switch (op->kind) {
    case OP_PARALLEL:
    case OP_SECTIONS:
        return spmd_starts_threads(op) ? MAY_FORK : 0;
    case OP_SPAWN:
        return MAY_SPAWN;
    case OP_ATOMIC_REGION:
        return MAY_LOCK;
    case OP_NEW_EVENT:
    case OP_SIGNAL_EVENT:
    case OP_WAIT_EVENT:
    case OP_FREE_EVENT:
        return MAY_USE_EVENT;
    default:
        return 0;
    }
}

unsigned spmd_threading_of(const struct call_graph *graph, const struct spmd_op *op)
{
    const struct function_node *callee = spmd_callee_of(graph, op);
    return callee ? callee->threading : spmd_own_threading(op);
}

struct function_list {
    VECTOR(struct function_node *) nodes;
};

static void survey_op(struct spmd_arena *arena, struct call_graph *graph,
                      struct function_node *function, const struct spmd_op *op)
{
    if (op->kind == OP_INIT)
        graph->models_with_init |= 1U << spmd_model_of(op);
    /* The names of operations have a dot. */
    if (op_is_spmd(op) && !graph->is_from_c && op_attr(op, SOURCE_NAME))
        graph->is_from_c = !strchr(spmd_display_name(op), '.');
    if (function)
        function->threading |= spmd_own_threading(op);
    unsigned effects = op_has_trait(op, CALLS) ? 0 : spmd_effects_of(graph, op);
    if (effects || op_has_trait(op, CALLS | TASK) || op->kind == OP_FUNC_CONSTANT ||
        op->kind == OP_LLVM_ADDRESSOF)
        PUSH(arena, graph->notable,
             (struct notable_op){op, function, NULL, (uint16_t)op->kind, (uint8_t)effects});
}

static struct function_list list_taken(struct spmd_arena *arena, const struct call_graph *graph)
{
    struct function_list taken = {0};
    bool *is_listed = NEW_ARRAY(arena, bool, graph->functions.count);
    for (size_t i = 0; i < graph->notable.count; i++) {
        const struct notable_op *notable = &graph->notable.items[i];
        struct function_node *node =
            notable_has_trait(notable, PURE) ? named_function(graph, notable->op) : NULL;
        if (node && !is_listed[node->index])
            PUSH(arena, taken.nodes, node);
        if (node)
            is_listed[node->index] = true;
    }
    return taken;
}

static void add_pointer_call(struct spmd_arena *arena, struct call_graph *graph,
                             const struct function_list *taken, const struct spmd_op *call)
{
    struct function_node *node = NEW(arena, struct function_node);
    node->index = (uint32_t)(graph->functions.count + graph->pointer_calls.count);
    for (size_t i = 0; i < taken->nodes.count; i++)
        if (spmd_call_fits(call, taken->nodes.items[i]->op))
            PUSH(arena, node->callees, taken->nodes.items[i]);
    PUSH(arena, graph->pointer_calls, node);
    spmd_map_put(arena, &graph->by_shape, shape_of(call), node);
}

static void add_edges(struct spmd_arena *arena, struct call_graph *graph,
                      const struct function_list *taken, struct notable_op *notable)
{
    const struct spmd_op *op = notable->op;
    struct function_node *caller = notable->function;
    if (notable_has_trait(notable, CALLS)) {
        if (!spmd_callee_of(graph, op) && !named_function(graph, op))
            add_pointer_call(arena, graph, taken, op);
        notable->callee = (struct function_node *)spmd_callee_of(graph, op);
    }
    if (!caller)
        return;
    if (notable->callee)
        PUSH(arena, caller->callees, notable->callee);
    caller->effects |= notable->effects;
    if (!notable_has_trait(notable, TASK))
        return;
    struct task_functions named = spmd_task_functions(graph->module, op);
    for (uint32_t i = 0; i < named.count; i++) {
        PUSH(arena, caller->callees, spmd_function_node(graph, named.items[i]));
        LAST(caller->callees)->serves_tasks = true;
    }
}

/* Tarjan's search for strongly connected components, with its own stack. */
struct visit {
    uint32_t order; /* 0 before the visit. */
    uint32_t lowest;
    size_t next_callee;
    bool is_open;
};

struct component_search {
    struct spmd_arena *arena;
    struct visit *visits;
    uint32_t visited;
    VECTOR(struct function_node *) path;
    VECTOR(struct function_node *) open;
};

static void enter(struct component_search *search, struct function_node *node)
{
    search->visited++;
    search->visits[node->index] = (struct visit){search->visited, search->visited, 0, true};
    PUSH(search->arena, search->path, node);
    PUSH(search->arena, search->open, node);
}

static void close_component(struct component_search *search, const struct function_node *root)
{
    size_t first = search->open.count;
    unsigned effects = 0;
    unsigned threading = 0;
    bool is_cycle = false;
    do {
        const struct function_node *member = search->open.items[--first];
        unsigned passed_on = member->op ? ~0U : ~(unsigned)MAY_JOIN_BY_NAME;
        effects |= member->effects;
        threading |= member->threading;
        for (size_t i = 0; i < member->callees.count; i++) {
            effects |= member->callees.items[i]->effects & passed_on;
            threading |= member->callees.items[i]->threading;
            is_cycle |= member->callees.items[i] == root;
        }
    } while (search->open.items[first] != root);
    while (search->open.count > first) {
        struct function_node *member = POP(search->open);
        member->effects = effects;
        member->threading = threading;
        member->is_recursive = is_cycle;
        search->visits[member->index].is_open = false;
    }
}

static void search_from(struct component_search *search, struct function_node *root)
{
    if (!search->visits[root->index].order)
        enter(search, root);
    while (search->path.count) {
        struct function_node *node = LAST(search->path);
        struct visit *visit = &search->visits[node->index];
        if (visit->next_callee == node->callees.count) {
            search->path.count--;
            if (visit->lowest == visit->order)
                close_component(search, node);
            continue;
        }
        struct function_node *callee = node->callees.items[visit->next_callee];
        const struct visit *reached = &search->visits[callee->index];
        if (!reached->order) {
            enter(search, callee);
            continue;
        }
        if (reached->is_open && reached->lowest < visit->lowest)
            visit->lowest = reached->lowest;
        visit->next_callee++;
    }
}

static void survey_module(struct spmd_arena *arena, struct call_graph *graph)
{
    FOR_EACH_OP (op, module_body(graph->module)) {
        if (!op_is_function(op)) {
            for (const struct spmd_op *inner = op; inner; inner = spmd_next_nested_op(op, inner))
                survey_op(arena, graph, NULL, inner);
            continue;
        }
        struct function_node *node = NEW(arena, struct function_node);
        node->op = op;
        node->index = (uint32_t)graph->functions.count;
        node->effects = op_body(op, 0) ? 0 : effects_of_declaration(op);
        PUSH(arena, graph->functions, node);
        spmd_map_put(arena, &graph->by_op, op->id, node);
        FOR_EACH_NESTED_OP (inner, op)
            survey_op(arena, graph, node, inner);
    }
}

struct call_graph *spmd_build_call_graph(struct spmd_arena *arena, const struct spmd_module *module)
{
    struct call_graph *graph = NEW(arena, struct call_graph);
    graph->module = module;
    spmd_find_model_rules(module, graph->rules);
    survey_module(arena, graph);
    struct function_list taken = list_taken(arena, graph);
    for (size_t i = 0; i < graph->notable.count; i++)
        add_edges(arena, graph, &taken, &graph->notable.items[i]);
    struct component_search search = {
        .arena = arena,
        .visits =
            NEW_ARRAY(arena, struct visit, graph->functions.count + graph->pointer_calls.count)};
    for (size_t i = 0; i < graph->functions.count; i++)
        search_from(&search, graph->functions.items[i]);
    for (size_t i = 0; i < graph->pointer_calls.count; i++)
        search_from(&search, graph->pointer_calls.items[i]);
    for (size_t i = 0; i < taken.nodes.count; i++)
        graph->effects_of_taken |= taken.nodes.items[i]->effects;
    for (size_t i = 0; i < graph->notable.count; i++)
        if (graph->notable.items[i].callee)
            graph->notable.items[i].effects = (uint8_t)graph->notable.items[i].callee->effects;
    return graph;
}
