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

static struct flow_edge *latest_incoming(const struct flow_node *node)
{
    struct flow_edge *latest = node->incoming;
    for (struct flow_edge *edge = latest; edge; edge = edge->next_incoming)
        if (edge->source->position > latest->source->position)
            latest = edge;
    return latest;
}

/* The edge by which the program goes on from the last test that can lead to `failure`, if the code
 * there would otherwise nest inside all those tests. */
static struct flow_edge *find_way_on(const struct flow_node *failure)
{
    struct flow_edge *edge = latest_incoming(failure);
    uint32_t latest = edge->source->position;
    while (edge->source->edge_count == 1 && edge->source->incoming_count == 1 &&
           edge->source->is_doomed)
        edge = edge->source->incoming;
    struct flow_node *test = edge->source;
    if (!is_two_way(test))
        return NULL;
    struct flow_edge *way_on = &test->edges[edge == &test->edges[0]];
    const struct flow_node *rest = way_on->target;
    if (rest->is_doomed || rest->incoming_count != 1 || rest->position <= latest ||
        rest->loop != test->loop)
        return NULL;
    for (edge = failure->incoming; test->loop && edge; edge = edge->next_incoming)
        if (edge->source->loop != test->loop)
            return NULL;
    return way_on;
}

/* For `if (a) goto fail; ... if (b) goto fail; rest`, where `fail` ends the process. */
static void merge_failures(struct flow_graph *graph, struct flow_node *failure)
{
    struct flow_edge *way_on = find_way_on(failure);
    if (!way_on)
        return;
    struct flow_node *test = spmd_add_flow_node(graph, way_on->source, 2);
    test->tested = spmd_add_selector(graph, 1, "failed");
    test->edges[0].target = failure;
    test->edges[1].target = way_on->target;
    for (struct flow_edge *edge = failure->incoming; edge; edge = edge->next_incoming)
        spmd_divert_edge(graph, edge, test, test->tested, true);
    spmd_divert_edge(graph, way_on, test, test->tested, false);
    failure->stamp = graph->stamp;
}

/* A merged failure moves to later in the order, with all that follows it. Those nodes are stamped
 * and left alone, since their positions no longer show that no cycle would form. */
static void merge_all_failures(struct flow_graph *graph)
{
    graph->stamp++;
    for (size_t i = 0; i < graph->order.count; i++) {
        struct flow_node *node = graph->order.items[i];
        if (node->is_doomed && node->incoming_count > 1 && node->stamp != graph->stamp)
            merge_failures(graph, node);
        for (uint32_t j = 0; node->stamp == graph->stamp && j < node->edge_count; j++)
            node->edges[j].target->stamp = graph->stamp;
    }
}

void spmd_merge_conditions(struct flow_graph *graph)
{
    find_postdominators(graph, NEW(graph->arena, struct tree_link));
    for (size_t i = 0; i < graph->order.count; i++)
        for (struct flow_node *node = graph->order.items[i]; node;)
            node = merge_with_previous(graph, node);
    spmd_order_nodes(graph);
    merge_all_failures(graph);
    spmd_order_nodes(graph);
}
