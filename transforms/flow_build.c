/* Makes the control-flow graph of a region. A path ends where the process does, and a cf.switch
 * that would not make a plain scf.index_switch becomes a chain of comparisons. */
#include "analyses/externals.h"
#include "transforms/flow_graph.h"

enum {
    /* A table passes every value that one region changes through all of them. */
    MAX_TABLE_CASES = 256,
    MAX_SHARED_TABLE_CASES = 4,
};

struct graph_builder {
    struct flow_graph *graph;
    struct spmd_map node_by_block;
    struct spmd_map destinations; /* By the id of a block that only branches on. */
    VECTOR(struct spmd_block *) skipped;
    VECTOR(struct flow_node *) nodes;
};

static bool ends_process(const struct spmd_module *module, const struct spmd_op *op)
{
    if (!op_has_trait(op, CALLS))
        return op_has_trait(op, ENDS_PATH);
    const struct spmd_string *name = spmd_referenced_name(op);
    const struct spmd_op *callee = name ? spmd_find_symbol(module, name) : NULL;
    return callee && op_is_function(callee) && !op_body(callee, 0) &&
           spmd_external_never_returns(name);
}

static bool is_forwarding(const struct spmd_block *block)
{
    return !block->argument_count && block->first->kind == OP_BR && !block->first->operand_count;
}

/* Where blocks that only branch on lead to. If they form a cycle, that is one of them. */
static struct spmd_block *destination_of(struct graph_builder *builder, struct spmd_block *block)
{
    struct spmd_arena *arena = builder->graph->arena;
    for (; is_forwarding(block); block = op_successors(block->first)[0]) {
        struct spmd_block *known = spmd_map_get(&builder->destinations, block->id);
        if (known) {
            block = known;
            break;
        }
        spmd_map_put(arena, &builder->destinations, block->id, block);
        PUSH(arena, builder->skipped, block);
    }
    while (builder->skipped.count)
        spmd_map_put(arena, &builder->destinations, POP(builder->skipped)->id, block);
    return block;
}

static struct flow_node *node_for(struct graph_builder *builder, struct spmd_block *block)
{
    struct flow_graph *graph = builder->graph;
    block = destination_of(builder, block);
    struct flow_node *node = spmd_map_get(&builder->node_by_block, block->id);
    if (node)
        return node;
    node = spmd_add_flow_node(graph, NULL, 0);
    node->branch = block->last;
    /* Each branch that leads to nothing but llvm.unreachable gets its own. */
    if (block->first->kind == OP_LLVM_UNREACHABLE && !block->argument_count)
        return node;
    node->block = block;
    if (block != graph->region->first) {
        node->arguments = NEW_ARRAY(graph->arena, struct variable *, block->argument_count);
        for (uint32_t i = 0; i < block->argument_count; i++)
            node->arguments[i] = spmd_create_variable(&graph->variables, block->arguments[i]->type,
                                                      block->arguments[i]->name, graph->body);
    }
    spmd_map_put(graph->arena, &builder->node_by_block, block->id, node);
    PUSH(graph->arena, builder->nodes, node);
    return node;
}

static void make_edges(struct flow_graph *graph, struct flow_node *node, uint32_t count)
{
    node->edges = NEW_ARRAY(graph->arena, struct flow_edge, count);
    node->edge_count = count;
}

/* Arguments are read only on entry to their block, so they can be set before the edge is chosen,
 * which keeps them out of the conditional. A second edge to the same block needs its own node. */
static struct flow_node *hand_over(struct flow_graph *graph, struct flow_node *node,
                                   struct flow_node *receiver, struct operand_range operands)
{
    struct flow_node *target = receiver;
    if (operands.count && receiver->stamp == graph->stamp) {
        target = node = spmd_add_flow_node(graph, node, 1);
        node->edges[0].target = receiver;
    }
    receiver->stamp = graph->stamp;
    if (operands.count)
        PUSH(graph->arena, node->handovers, (struct handover){receiver, operands});
    return target;
}

static void add_branch(struct graph_builder *builder, struct flow_node *node)
{
    const struct spmd_op *branch = node->branch;
    const struct spmd_attr *case_sizes = op_attr(branch, "case_operand_segments");
    struct operand_range operands = {0};
    make_edges(builder->graph, node, branch->successor_count);
    builder->graph->stamp++;
    for (uint32_t i = 0; i < branch->successor_count; i++) {
        /* Finding each case's operands afresh would take quadratic time. */
        if (i < 2)
            operands = spmd_successor_operands(branch, i);
        else
            operands = (struct operand_range){operands.first + operands.count,
                                              (uint32_t)case_sizes->integers[i - 1]};
        struct flow_node *receiver = node_for(builder, op_successors(branch)[i]);
        node->edges[i].target = hand_over(builder->graph, node, receiver, operands);
    }
    if (branch->kind == OP_COND_BR && node->edges[0].target == node->edges[1].target &&
        !node->handovers.count)
        node->edge_count = 1;
}

static bool is_return(const struct spmd_op *op)
{
    return op->kind == OP_RETURN || op->kind == OP_LLVM_RETURN || op->kind == OP_YIELD;
}

static bool add_edges(struct graph_builder *builder, struct flow_node *node)
{
    struct flow_graph *graph = builder->graph;
    struct spmd_op *last = node->end = node->block->last;
    FOR_EACH_OP (op, node->block)
        if (op != last && ends_process(graph->module, op)) {
            node->branch = op;
            node->end = op->next;
            return true;
        }
    if (last->kind == OP_SWITCH && op_operand(last, 0)->type->signedness != SIGNLESS) {
        spmd_error(graph->module->context, last->location,
                   "cannot structure a switch on a signed or unsigned type; use a signless one");
        return false;
    }
    if (last->kind == OP_BR || last->kind == OP_COND_BR || last->kind == OP_SWITCH) {
        add_branch(builder, node);
    } else if (is_return(last)) {
        graph->stamp++;
        make_edges(graph, node, 1);
        node->edges[0].target =
            hand_over(graph, node, graph->exit, (struct operand_range){0, last->operand_count});
        if (!graph->last_return || last->id > graph->last_return->id)
            graph->last_return = last;
    } else if (last->kind != OP_LLVM_UNREACHABLE) {
        spmd_error(graph->module->context, last->location,
                   "cannot structure control flow through '%s': blocks must end in a 'cf' branch, "
                   "a return or 'llvm.unreachable'",
                   op_name(last));
        return false;
    }
    return true;
}

static int64_t case_value(const struct spmd_op *branch, uint32_t index)
{
    const struct spmd_attr *values = op_attr(branch, "case_values");
    return values->integers[values->count == 1 ? 0 : index];
}

/* Makes the node a table, if it is small and few of its cases can also be reached otherwise. */
static bool try_table(struct flow_graph *graph, struct flow_node *node,
                      struct flow_node *const *tests, size_t count)
{
    size_t shared = 0;
    for (size_t i = 0; i < count; i++) {
        if (tests[i]->cases.count > 1)
            return false;
        shared += tests[i]->edges[0].target->incoming_count > 1;
    }
    if (count < 2 || count > MAX_TABLE_CASES || shared > MAX_SHARED_TABLE_CASES ||
        op_operand(node->branch, 0)->type->width > 64)
        return false;
    node->is_table = true;
    node->edge_count = (uint32_t)count + 1;
    for (size_t i = 0; i < count; i++) {
        node->edges[i + 1].target = tests[i]->edges[0].target;
        PUSH(graph->arena, node->cases, tests[i]->cases.items[0]);
    }
    return true;
}

static void expand_switch(struct flow_graph *graph, struct flow_node *node)
{
    VECTOR(struct flow_node *) tests = {0};
    struct spmd_map test_by_target = {0};
    struct spmd_map seen_values = {0};
    struct flow_node *otherwise = node->edges[0].target;
    for (uint32_t i = 1; i < node->edge_count; i++) {
        struct flow_node *target = node->edges[i].target;
        int64_t value = case_value(node->branch, i - 1);
        bool is_repeated = spmd_map_get(&seen_values, (uint64_t)value) != NULL;
        spmd_map_put(graph->arena, &seen_values, (uint64_t)value, target);
        if (is_repeated || target == otherwise)
            continue;
        struct flow_node *test = spmd_map_get(&test_by_target, address_key(target));
        if (!test) {
            test = spmd_add_flow_node(graph, node, 2);
            test->edges[0].target = target;
            spmd_map_put(graph->arena, &test_by_target, address_key(target), test);
            PUSH(graph->arena, tests, test);
        }
        PUSH(graph->arena, test->cases, value);
    }
    if (try_table(graph, node, tests.items, tests.count))
        return;
    node->edge_count = 1;
    while (tests.count) {
        LAST(tests)->edges[1].target = node->edges[0].target;
        node->edges[0].target = POP(tests);
    }
}

static void add_results(struct flow_graph *graph)
{
    const struct spmd_op *op = graph->region->op;
    bool is_function = op_is_function(op);
    graph->result_count = is_function ? function_type(op)->result_count : op->result_count;
    graph->exit->arguments = NEW_ARRAY(graph->arena, struct variable *, graph->result_count);
    for (uint32_t i = 0; i < graph->result_count; i++) {
        const struct spmd_type *type =
            is_function ? type_result(function_type(op), i) : op_result(op, i)->type;
        const struct spmd_string *name =
            is_function ? intern_string(graph->module->context, "result") : op_result(op, i)->name;
        graph->exit->arguments[i] =
            spmd_create_variable(&graph->variables, type, name, graph->body);
    }
}

bool spmd_build_flow_graph(struct flow_graph *graph)
{
    struct graph_builder builder = {.graph = graph};
    graph->variables = (struct variables){.module = graph->module, .arena = graph->arena};
    graph->body = spmd_create_block(graph->module);
    graph->entry = spmd_add_flow_node(graph, NULL, 1);
    graph->entry->branch = graph->region->first->last;
    graph->exit = spmd_add_flow_node(graph, graph->entry, 0);
    add_results(graph);
    graph->entry->edges[0].target = node_for(&builder, graph->region->first);
    for (size_t i = 0; i < builder.nodes.count; i++)
        if (!add_edges(&builder, builder.nodes.items[i]))
            return false;
    spmd_order_nodes(graph);
    for (size_t i = 0; i < builder.nodes.count; i++)
        if (builder.nodes.items[i]->branch->kind == OP_SWITCH)
            expand_switch(graph, builder.nodes.items[i]);
    spmd_order_nodes(graph);
    return true;
}
