/* The algorithm of Lengauer and Tarjan, in its simple form. Nodes are numbered from 1 in the order
 * of a depth-first search, and 0 means none. */
#include "ir/dominance.h"

struct edge {
    uint32_t from;
    const struct edge *next;
};

struct node {
    const struct spmd_block *block;
    const struct edge *predecessors;
    uint32_t successors_seen;
    uint32_t parent; /* In the search. */
    uint32_t semidominator;
    uint32_t dominator;
    uint32_t ancestor; /* In the forest of nodes that are done. */
    uint32_t least;    /* The node with the least semidominator on the way to `ancestor`. */
    uint32_t bucket;   /* The first node whose semidominator this is. */
    uint32_t next_in_bucket;
    uint32_t next_number;
};

struct graph {
    struct spmd_arena *arena;
    struct node *nodes;
    uint32_t count;
    VECTOR(uint32_t) path;
};

static uint32_t add_node(struct graph *graph, const struct spmd_block *block, uint32_t parent)
{
    uint32_t number = ++graph->count;
    graph->nodes[number] =
        (struct node){.block = block, .parent = parent, .semidominator = number, .least = number};
    return number;
}

/* Meanwhile each block's `first` holds the number of its node. */
static void search(struct graph *graph, const struct spmd_block *entry, struct dominance *by_id)
{
    uint32_t at = by_id[entry->id].first = add_node(graph, entry, 0);
    while (at) {
        struct node *node = &graph->nodes[at];
        const struct spmd_op *branch = node->block->last;
        if (!branch || node->successors_seen == branch->successor_count) {
            at = node->parent;
            continue;
        }
        const struct spmd_block *target = op_successors(branch)[node->successors_seen++];
        struct edge *edge = NEW(graph->arena, struct edge);
        edge->from = at;
        if (!by_id[target->id].first)
            at = by_id[target->id].first = add_node(graph, target, at);
        struct node *reached = &graph->nodes[by_id[target->id].first];
        edge->next = reached->predecessors;
        reached->predecessors = edge;
    }
}

/* The node with the least semidominator between this one and its root, shortening the way. */
static uint32_t least_above(struct graph *graph, uint32_t start)
{
    struct node *nodes = graph->nodes;
    for (uint32_t at = start; nodes[nodes[at].ancestor].ancestor; at = nodes[at].ancestor)
        PUSH(graph->arena, graph->path, at);
    while (graph->path.count) {
        struct node *node = &nodes[POP(graph->path)];
        const struct node *above = &nodes[node->ancestor];
        if (nodes[above->least].semidominator < nodes[node->least].semidominator)
            node->least = above->least;
        node->ancestor = above->ancestor;
    }
    return nodes[start].least;
}

static void find_dominators(struct graph *graph)
{
    struct node *nodes = graph->nodes;
    for (uint32_t at = graph->count; at > 1; at--) {
        struct node *node = &nodes[at];
        for (const struct edge *edge = node->predecessors; edge; edge = edge->next) {
            uint32_t candidate = nodes[least_above(graph, edge->from)].semidominator;
            if (candidate < node->semidominator)
                node->semidominator = candidate;
        }
        node->next_in_bucket = nodes[node->semidominator].bucket;
        nodes[node->semidominator].bucket = at;
        node->ancestor = node->parent;
        for (uint32_t held = nodes[node->parent].bucket; held; held = nodes[held].next_in_bucket) {
            uint32_t least = least_above(graph, held);
            nodes[held].dominator =
                nodes[least].semidominator < nodes[held].semidominator ? least : node->parent;
        }
        nodes[node->parent].bucket = 0;
    }
    for (uint32_t at = 2; at <= graph->count; at++)
        if (nodes[at].dominator != nodes[at].semidominator)
            nodes[at].dominator = nodes[nodes[at].dominator].dominator;
}

/* A dominator has a lower number than those it dominates, so no walk of the tree is needed. */
static void number_subtrees(struct graph *graph, struct dominance *by_id)
{
    struct node *nodes = graph->nodes;
    for (uint32_t at = graph->count; at > 0; at--) {
        uint32_t count = ++by_id[nodes[at].block->id].count;
        if (at > 1)
            by_id[nodes[nodes[at].dominator].block->id].count += count;
    }
    for (uint32_t at = 1; at <= graph->count; at++) {
        struct dominance *range = &by_id[nodes[at].block->id];
        struct node *above = &nodes[nodes[at].dominator];
        range->first = above->next_number;
        above->next_number += range->count;
        nodes[at].next_number = range->first + 1;
    }
}

void spmd_find_dominance(struct spmd_heap *heap, const struct spmd_region *region,
                         struct dominance *by_block_id)
{
    size_t blocks = 0;
    FOR_EACH_BLOCK (block, region) {
        by_block_id[block->id] = (struct dominance){0, 0};
        blocks++;
    }
    struct graph graph = {.arena = spmd_create_arena(heap)};
    graph.nodes = NEW_ARRAY(graph.arena, struct node, blocks + 1);
    search(&graph, region->first, by_block_id);
    find_dominators(&graph);
    number_subtrees(&graph, by_block_id);
    spmd_destroy_arena(graph.arena);
}
