/* Decides where each node goes, along the dominator tree (after Ramsey, "Beyond Relooper", 2022).
 *
 * A node with one incoming edge goes into that arm of its host's conditional. Any other follows its
 * host; where other edges are still on their way past it, it does so under a flag. Every node comes
 * after its host in the graph's order, so that a walk backwards sees subtrees before their roots.
 */
#include "transforms/flow_graph.h"

enum {
    /* A variable is passed through each conditional around its writes. So either their depth is
     * bounded, or the number of variables that leave many of them. */
    MAX_PLAIN_NESTING = 256,
    MAX_FAR_VARIABLES = 64,
    /* Where plain nesting will not do, a longer run of conditionals becomes siblings under flags.
     */
    MAX_NESTED_RUN = 32,
    /* The nodes of a path that ends the process, if it is to count as handling an error. */
    MAX_ERROR_PATH = 16,
};

static struct flow_node *dominator_of(const struct flow_node *node)
{
    return node->dominator.parent->node;
}

static void host_by_dominators(struct flow_graph *graph)
{
    for (size_t i = 0; i < graph->order.count; i++) {
        struct flow_node *node = graph->order.items[i];
        struct tree_link *common = NULL;
        for (const struct flow_edge *edge = node->incoming; edge; edge = edge->next_incoming)
            common = spmd_common_ancestor(common, &edge->source->dominator);
        spmd_attach_link(&node->dominator, common, node);
        if (node_is_sink(graph, node))
            node->host = node->loop ? node->loop->start : graph->entry;
        else if (common)
            node->host = common->node;
    }
}

static void measure_subtrees(struct flow_graph *graph)
{
    for (size_t i = 0; i < graph->order.count; i++) {
        graph->order.items[i]->leaving = graph->order.items[i]->edge_count;
        graph->order.items[i]->weight = 1;
    }
    for (size_t i = graph->order.count; i-- > 1;) {
        const struct flow_node *node = graph->order.items[i];
        node->host->leaving += node->leaving - node->incoming_count;
        node->host->weight += node->weight;
    }
}

/* Whether one edge leads into the node's subtree, and none out. */
static bool is_dead_end(const struct flow_graph *graph, const struct flow_node *node)
{
    return node->incoming_count == 1 && !node->leaving && !node_is_sink(graph, node);
}

static void survey_exits(const struct flow_graph *graph, const struct flow_node *node)
{
    struct flow_loop *loop = node->loop;
    for (uint32_t i = 0; loop && !node->started && i < node->edge_count; i++) {
        struct flow_node *target = node->edges[i].target;
        if (target->loop == loop)
            continue;
        if (!is_dead_end(graph, target))
            loop->has_other_exit = true;
        else if (!loop->first_dead_end)
            loop->first_dead_end = target;
    }
}

/* A path that ends the process stays inside the loop, unless it is the rest of the program. */
static bool stays_in_loop(const struct flow_graph *graph, const struct flow_node *node)
{
    const struct flow_loop *loop = dominator_of(node)->loop;
    return is_dead_end(graph, node) && (node != loop->first_dead_end ||
                                        (loop->has_other_exit && node->weight <= MAX_ERROR_PATH));
}

/* The node's dominator, or the start of the outermost loop that is left on the way from there. */
static struct flow_node *host_outside_loops(const struct flow_node *node)
{
    struct flow_node *host = dominator_of(node);
    while (host->loop != node->loop)
        host = host->loop->start;
    return host;
}

static void move_exits_out_of_loops(struct flow_graph *graph)
{
    for (size_t i = 0; i < graph->order.count; i++)
        survey_exits(graph, graph->order.items[i]);
    for (size_t i = 1; i < graph->order.count; i++) {
        struct flow_node *node = graph->order.items[i];
        if (node_is_sink(graph, node) || node->host->loop == node->loop)
            continue;
        if (node->host->started)
            node->placement = PLACED_IN_LOOP;
        else if (!stays_in_loop(graph, node))
            node->host = host_outside_loops(node);
    }
}

/* The body is as much as possible of the end of an iteration that cannot leave the loop. */
static void split_loop(struct flow_loop *loop)
{
    const struct flow_node *first = loop->start->edges[0].target;
    int64_t repeats = loop->latch->incoming_count;
    loop->body = loop->latch;
    if (first->leaving != repeats)
        for (struct flow_node *node = host_outside_loops(loop->latch); node != first;
             node = node->host)
            if (node->leaving == repeats)
                loop->body = node;
    loop->latch->host = loop->body;
    loop->body->host = loop->start;
    loop->body->placement = PLACED_IN_LOOP;
}

/* If all arms but one end the process, that one follows the conditional instead. */
static void fill_arms(const struct flow_graph *graph, const struct flow_node *node)
{
    struct flow_node *main_arm = NULL;
    uint32_t continuing = 0;
    for (uint32_t i = 0; i < node->edge_count; i++) {
        struct flow_node *target = node->edges[i].target;
        bool fits = target->host == node && target->incoming_count == 1 &&
                    target->placement == PLACED_AFTER && !node_is_sink(graph, target);
        if (fits)
            target->placement = PLACED_IN_ARM;
        if (!fits || target->leaving) {
            continuing++;
            main_arm = target;
        } else if (!continuing && (!main_arm || target->weight >= main_arm->weight)) {
            main_arm = target;
        }
    }
    if (main_arm && continuing <= 1 && main_arm->placement == PLACED_IN_ARM)
        main_arm->placement = PLACED_AFTER;
}

static bool follows_host(const struct flow_node *node)
{
    return node->placement != PLACED_IN_ARM && node->placement != PLACED_IN_LOOP;
}

/* Sinks come last among their host's followers, whatever their position. */
static void list_followers(struct flow_graph *graph)
{
    for (size_t i = 0; i < graph->order.count; i++)
        graph->order.items[i]->first_follower = NULL;
    for (int sinks = 1; sinks >= 0; sinks--)
        for (size_t i = graph->order.count; i-- > 1;) {
            struct flow_node *node = graph->order.items[i];
            if (follows_host(node) && node_is_sink(graph, node) == sinks) {
                node->next_follower = node->host->first_follower;
                node->host->first_follower = node;
            }
        }
}

static bool may_lead_to(struct flow_node *from, const struct flow_node *to)
{
    for (const struct flow_edge *edge = to->incoming; edge; edge = edge->next_incoming)
        if (spmd_common_ancestor(&from->dominator, &edge->source->dominator) == &from->dominator)
            return true;
    return false;
}

/* A follower needs no flag if every edge that is on its way leads to it. Two need only one if
 * each such edge leads to either, and neither leads to the other. */
static void choose_guards(struct flow_graph *graph)
{
    measure_subtrees(graph);
    list_followers(graph);
    for (size_t i = 0; i < graph->order.count; i++) {
        const struct flow_node *host = graph->order.items[i];
        int64_t on_their_way = host->leaving;
        for (const struct flow_node *node = host->first_follower; node; node = node->next_follower)
            on_their_way -= node->leaving - node->incoming_count;
        bool is_alternative = false;
        for (struct flow_node *node = host->first_follower; node; node = node->next_follower) {
            const struct flow_node *next = node->next_follower;
            int64_t passing = on_their_way - node->incoming_count;
            node->placement = passing ? PLACED_GUARDED : PLACED_AFTER;
            if (passing && is_alternative)
                node->placement = PLACED_OTHERWISE;
            is_alternative = node->placement == PLACED_GUARDED && next &&
                             passing == next->incoming_count && !may_lead_to(node, next);
            on_their_way = passing + node->leaving;
        }
    }
}

/* Makes followers of `top` of the `links` nested nodes on the path through its heaviest subtrees,
 * and of the nodes that had to wait for them. */
static void flatten_run(struct flow_node *top, uint32_t links)
{
    for (struct flow_node *node = top; links; node = node->heaviest) {
        struct flow_node *next = node->heaviest;
        for (struct flow_node *other = node->first_follower; other; other = other->next_follower)
            if (other->position > next->position)
                other->host = top;
        if (next->placement != PLACED_AFTER) {
            next->host = top;
            next->placement = PLACED_GUARDED;
            links--;
        }
    }
}

/* Any other subtree is at most half of its host's, so nesting ends up logarithmic. */
static void flatten_long_runs(struct flow_graph *graph)
{
    for (size_t i = graph->order.count; i-- > 1;) {
        struct flow_node *node = graph->order.items[i];
        struct flow_node *rival = node->host->heaviest;
        if (node->placement != PLACED_IN_LOOP && !node_is_sink(graph, node) &&
            (!rival || node->weight > rival->weight))
            node->host->heaviest = node;
    }
    graph->stamp++;
    for (size_t i = 0; i < graph->order.count; i++) {
        struct flow_node *top = graph->order.items[i];
        uint32_t links = 0;
        if (top->stamp == graph->stamp)
            continue;
        for (struct flow_node *node = top->heaviest; node; node = node->heaviest) {
            node->stamp = graph->stamp;
            links += node->placement != PLACED_AFTER;
        }
        if (links > MAX_NESTED_RUN)
            flatten_run(top, links);
    }
}

static uint32_t measure_nesting(const struct flow_graph *graph)
{
    uint32_t deepest = 0;
    for (size_t i = 1; i < graph->order.count; i++) {
        struct flow_node *node = graph->order.items[i];
        uint32_t inner = node->edge_count > 1;
        node->nesting = node->host->nesting + (node->placement != PLACED_AFTER);
        for (const struct spmd_op *op = node->block ? node->block->first : NULL; op;
             op = op->next) {
            uint32_t depth = spmd_region_depth(op);
            inner = depth > inner ? depth : inner;
        }
        deepest = node->nesting + inner > deepest ? node->nesting + inner : deepest;
    }
    return deepest;
}

static bool is_reached_from_afar(const struct flow_node *node)
{
    for (const struct flow_edge *edge = node->incoming; edge; edge = edge->next_incoming)
        if (edge->source->nesting > node->host->nesting + MAX_NESTED_RUN)
            return true;
    return false;
}

/* A flag is a result of every conditional that it leaves, so many far ones cost their square. */
static bool has_far_flag(const struct flow_graph *graph)
{
    for (size_t i = 1; i < graph->order.count; i++) {
        const struct flow_node *node = graph->order.items[i];
        if (node->placement == PLACED_GUARDED && is_reached_from_afar(node))
            return true;
    }
    return false;
}

static bool leaves_block(const struct spmd_value *value, const struct spmd_block *block)
{
    FOR_EACH_USE (use, value)
        if (use->op->block != block)
            return true;
    return false;
}

/* They are selectors, arguments of blocks, or values of a loop that may be used after it. */
static size_t count_far_variables(const struct flow_graph *graph)
{
    size_t count = 0;
    for (size_t i = 1; i < graph->order.count; i++) {
        const struct flow_node *node = graph->order.items[i];
        if (node->nesting <= MAX_NESTED_RUN && !is_reached_from_afar(node))
            continue;
        count += node->tested || node->started;
        if (!node->block)
            continue;
        count += node->block->argument_count;
        for (const struct spmd_op *op = node->block->first; node->loop && op; op = op->next)
            for (uint32_t j = 0; j < op->result_count; j++)
                count += leaves_block(op_result(op, j), node->block);
    }
    return count;
}

uint32_t spmd_place_nodes(struct flow_graph *graph, uint32_t room)
{
    host_by_dominators(graph);
    measure_subtrees(graph);
    move_exits_out_of_loops(graph);
    measure_subtrees(graph);
    for (size_t i = 0; i < graph->order.count; i++)
        if (graph->order.items[i]->started)
            split_loop(graph->order.items[i]->started);
    measure_subtrees(graph);
    for (size_t i = 0; i < graph->order.count; i++)
        fill_arms(graph, graph->order.items[i]);
    choose_guards(graph);
    /* The proof reads an `else if` chain or a row of early returns best when it is nested. */
    uint32_t nesting = measure_nesting(graph);
    bool is_cheap = nesting <= MAX_PLAIN_NESTING ||
                    (nesting <= room / 2 && count_far_variables(graph) <= MAX_FAR_VARIABLES);
    if (is_cheap && !has_far_flag(graph))
        return nesting;
    flatten_long_runs(graph);
    choose_guards(graph);
    return measure_nesting(graph);
}
