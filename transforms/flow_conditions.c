/* Short-circuit conditions. Where two tests in a row share a target, as in `if (a && b) x; else
 * y;`, they are made to compute one flag that a third node tests. Each target then has one edge
 * fewer, and can go into an arm of a plain conditional. */
#include "transforms/flow_graph.h"

/* Paths that end the process do not count, except among themselves. */
static void find_postdominators(struct flow_graph *graph, struct tree_link *root)
{
    spmd_attach_link(root, NULL, NULL);
    for (size_t i = graph->order.count; i-- > 0;) {
        struct flow_node *node = graph->order.items[i];
        struct tree_link *common = NULL;
        node->is_doomed = !node_is_sink(graph, node);
        for (uint32_t j = 0; j < node->edge_count; j++)
            node->is_doomed &= node->edges[j].target->is_doomed;
        for (uint32_t j = 0; j < node->edge_count; j++)
            if (node->edges[j].target->is_doomed == node->is_doomed)
                common = spmd_common_ancestor(common, &node->edges[j].target->postdominator);
        spmd_attach_link(&node->postdominator, common ? common : root, node);
    }
}

static bool is_two_way(const struct flow_node *node)
{
    return node->edge_count == 2 && node->edges[0].target != node->edges[1].target;
}

static struct flow_node *start_of_test(struct flow_node *node)
{
    return node->test_start ? node->test_start : node;
}

/* Merges `second` with the test before it. Returns the node that tests the outcome, or NULL. */
static struct flow_node *merge_with_previous(struct flow_graph *graph, struct flow_node *second)
{
    struct flow_node *start = start_of_test(second);
    if (!is_two_way(second) || start->incoming_count != 1)
        return NULL;
    struct flow_node *first = start->incoming->source;
    if (!is_two_way(first) || first->loop != second->loop)
        return NULL;
    struct flow_edge *shortcut = &first->edges[first->edges[0].target == start];
    struct flow_node *shared = shortcut->target;
    bool is_disjunction = shared == second->edges[0].target;
    if (!is_disjunction && shared != second->edges[1].target)
        return NULL;
    /* If all paths meet there, the two conditionals nest without a flag. */
    if (shared == second->postdominator.parent->node)
        return NULL;

    struct flow_node *test = spmd_add_flow_node(graph, second, 2);
    test->tested = spmd_add_selector(graph, 1, is_disjunction ? "either" : "both");
    test->test_start = start_of_test(first);
    test->postdominator = second->postdominator;
    spmd_divert_edge(graph, shortcut, test, test->tested, is_disjunction);
    shared->incoming_count--;
    for (uint32_t i = 0; i < 2; i++) {
        test->edges[i] = (struct flow_edge){.source = test, .target = second->edges[i].target};
        test->edges[i].target->incoming = &test->edges[i];
        spmd_divert_edge(graph, &second->edges[i], test, test->tested, i == 0);
    }
    return test;
}

void spmd_merge_conditions(struct flow_graph *graph)
{
    find_postdominators(graph, NEW(graph->arena, struct tree_link));
    for (size_t i = 0; i < graph->order.count; i++)
        for (struct flow_node *node = graph->order.items[i]; node;)
            node = merge_with_previous(graph, node);
    spmd_order_nodes(graph);
}
