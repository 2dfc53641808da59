/* Finds loops as strongly connected components, from the outside in, and cuts their cycles. One
 * with several entries gets a selector and a chain of tests that goes to the right one (after
 * Bahmann, Reissmann, Jahre and Meyer, "Perfect reconstructability of control flow from demand
 * dependence graphs", 2015). */
#include "support/limits.h"
#include "transforms/flow_graph.h"

typedef VECTOR(struct flow_node *) node_list;

/* A loop, or the whole graph, in which inner loops have yet to be found. */
struct component {
    struct flow_loop loop; /* First, so that a node's loop leads here. */
    node_list members;
    node_list entries;
    struct variable *selector;
};

struct search_step {
    struct flow_node *node;
    uint32_t next_edge;
};

struct loop_finder {
    struct flow_graph *graph;
    struct flow_loop *outer; /* The loop being searched. */
    VECTOR(struct component *) components;
    VECTOR(struct search_step) path;
    node_list stack;
    uint32_t visited;
};

static void enter_node(struct loop_finder *finder, struct flow_node *node)
{
    node->stamp = finder->graph->stamp;
    node->position = node->lowest = finder->visited++;
    node->is_on_stack = true;
    node->entry_number = 0;
    PUSH(finder->graph->arena, finder->stack, node);
    PUSH(finder->graph->arena, finder->path, (struct search_step){node, 0});
}

static bool has_edge_to_itself(const struct flow_node *node)
{
    for (uint32_t i = 0; i < node->edge_count; i++)
        if (node->edges[i].target == node)
            return true;
    return false;
}

static void pop_component(struct loop_finder *finder, struct flow_node *root)
{
    struct spmd_arena *arena = finder->graph->arena;
    if (LAST(finder->stack) == root && !has_edge_to_itself(root)) {
        POP(finder->stack)->is_on_stack = false;
        return;
    }
    struct component *component = NEW(arena, struct component);
    component->loop.parent = finder->outer;
    component->loop.depth = finder->outer ? finder->outer->depth + 1 : 1;
    PUSH(arena, finder->components, component);
    while (root->is_on_stack) {
        struct flow_node *member = POP(finder->stack);
        member->is_on_stack = false;
        member->loop = &component->loop;
        PUSH(arena, component->members, member);
    }
}

/* Tarjan's algorithm, with the path kept in a vector. */
static void search_from(struct loop_finder *finder, struct flow_node *first)
{
    enter_node(finder, first);
    while (finder->path.count) {
        struct search_step *step = &LAST(finder->path);
        struct flow_node *node = step->node;
        if (step->next_edge < node->edge_count) {
            struct flow_node *target = node->edges[step->next_edge++].target;
            if (target->stamp != finder->graph->stamp && target->loop == finder->outer)
                enter_node(finder, target);
            else if (target->is_on_stack && target->position < node->lowest)
                node->lowest = target->position;
            continue;
        }
        finder->path.count--;
        if (node->lowest == node->position)
            pop_component(finder, node);
        else if (node->lowest < LAST(finder->path).node->lowest)
            LAST(finder->path).node->lowest = node->lowest;
    }
}

/* The component, directly inside the searched loop, that holds the node; or NULL. */
static struct component *inner_component(const struct loop_finder *finder,
                                         const struct flow_node *node)
{
    bool is_new = node->stamp == finder->graph->stamp && node->loop != finder->outer;
    return is_new ? (struct component *)node->loop : NULL;
}

static void note_entries(struct loop_finder *finder, const struct flow_node *node)
{
    for (uint32_t i = 0; i < node->edge_count; i++) {
        struct flow_node *target = node->edges[i].target;
        struct component *component = inner_component(finder, target);
        if (!component || target->loop == node->loop || target->entry_number)
            continue;
        PUSH(finder->graph->arena, component->entries, target);
        target->entry_number = (uint32_t)component->entries.count;
    }
}

static void add_start_and_latch(struct flow_graph *graph, struct component *component)
{
    struct flow_loop *loop = &component->loop;
    struct flow_node *first = LAST(component->entries);
    if (component->entries.count > 1)
        component->selector = spmd_add_selector(graph, 32, "entry");
    for (size_t i = component->entries.count - 1; i-- > 0;) {
        struct flow_node *test = spmd_add_flow_node(graph, component->entries.items[i], 2);
        test->tested = component->selector;
        PUSH(graph->arena, test->cases, (int64_t)i);
        test->edges[0].target = component->entries.items[i];
        test->edges[1].target = first;
        first = test;
    }
    loop->latch = spmd_add_flow_node(graph, first, 0);
    loop->start = spmd_add_flow_node(graph, first, 1);
    loop->start->loop = loop->parent;
    loop->start->started = loop;
    loop->start->edges[0].target = first;
}

static void redirect_edges(struct loop_finder *finder, const struct flow_node *node)
{
    for (uint32_t i = 0; i < node->edge_count; i++) {
        struct flow_edge *edge = &node->edges[i];
        const struct component *component = inner_component(finder, edge->target);
        if (!component || !edge->target->entry_number)
            continue;
        const struct flow_loop *loop = &component->loop;
        struct flow_node *target = node->loop == loop ? loop->latch : loop->start;
        if (component->selector)
            spmd_divert_edge(finder->graph, edge, target, component->selector,
                             edge->target->entry_number - 1);
        else
            edge->target = target;
    }
}

static void find_inner_loops(struct loop_finder *finder, struct flow_loop *outer,
                             struct flow_node *const *members, size_t count)
{
    size_t first = finder->components.count;
    finder->outer = outer;
    finder->visited = 0;
    finder->graph->stamp++;
    for (size_t i = 0; i < count; i++)
        if (members[i]->stamp != finder->graph->stamp)
            search_from(finder, members[i]);
    for (size_t i = 0; i < count; i++)
        note_entries(finder, members[i]);
    for (size_t i = first; i < finder->components.count; i++)
        add_start_and_latch(finder->graph, finder->components.items[i]);
    for (size_t i = 0; i < count; i++)
        redirect_edges(finder, members[i]);
}

bool spmd_find_loops(struct flow_graph *graph)
{
    struct loop_finder finder = {.graph = graph};
    find_inner_loops(&finder, NULL, graph->order.items, graph->order.count);
    while (finder.components.count) {
        struct component *component = POP(finder.components);
        node_list members = component->members;
        if (component->loop.depth >= MAX_BRANCH_LOOP_DEPTH)
            return false;
        find_inner_loops(&finder, &component->loop, members.items, members.count);
        spmd_release(graph->arena, members.items, members.capacity * sizeof *members.items);
    }
    spmd_order_nodes(graph);
    return true;
}
