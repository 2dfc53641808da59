/* The control-flow graph of one region, and the steps that turn it into scf operations.
 *
 * The graph is scratch: nodes are added and edges moved freely, and the IR stays as it is until the
 * last step. The steps are declared in the order in which they run. */
#ifndef SPMD_TRANSFORMS_FLOW_GRAPH_H
#define SPMD_TRANSFORMS_FLOW_GRAPH_H

#include "ir/query.h"
#include "transforms/variables.h"

struct flow_node;

/* A position in a tree that grows at its leaves and finds common ancestors in logarithmic time. */
struct tree_link {
    struct tree_link *parent;
    struct tree_link *jump;
    struct flow_node *node;
    uint32_t depth;
};

struct flow_edge {
    struct flow_node *source;
    struct flow_node *target;
    struct flow_edge *next_incoming;
    /* Where control is in the new code when it takes the edge: after `site_op`, or at the start. */
    struct spmd_block *site;
    struct spmd_op *site_op;
};

/* Every way into a loop leads to `start`, whose one edge leads to the first node of an iteration.
 * Every way back leads to `latch`, which has no edge: so the graph has no cycles. */
struct flow_loop {
    struct flow_loop *parent;
    uint32_t depth;
    struct flow_node *start;
    struct flow_node *latch;
    struct flow_node *body; /* The first node after which the loop cannot be left. */
    struct flow_node *first_dead_end;
    bool has_other_exit;
    struct spmd_block *test_block;
    const struct flow_node *cleared_for;
};

/* Operands of a branch or return that become a node's arguments. */
struct handover {
    struct flow_node *receiver;
    struct operand_range operands;
};

enum placement {
    PLACED_AFTER,     /* Follows its host, in the same block. */
    PLACED_GUARDED,   /* Follows its host, under a flag that its incoming edges set. */
    PLACED_OTHERWISE, /* The `else` of the guarded follower before it. */
    PLACED_IN_ARM,    /* Inside its host's conditional. */
    PLACED_IN_LOOP,   /* Starts one of the regions of its host's scf.while. */
};

/* A node runs its block, hands over values, sets its variable and takes an edge, in this order. */
struct flow_node {
    struct spmd_block *block;     /* NULL in an added node. */
    struct spmd_op *end;          /* The first operation of the block that is not kept. */
    const struct spmd_op *branch; /* The branch that the node has, or stands in for. */
    VECTOR(struct handover) handovers;
    struct variable **arguments;
    struct variable *assigned;
    int64_t assigned_value;

    /* The choice of edge depends on `tested`, or else on the branch's first operand. Without cases,
     * true takes edge 0. With cases, any of them takes edge 0; but in a table case i takes edge
     * i + 1 and edge 0 is the default. */
    struct variable *tested;
    VECTOR(int64_t) cases;
    bool is_table;
    struct flow_edge *edges;
    uint32_t edge_count;
    struct flow_edge *incoming;
    uint32_t incoming_count;

    struct flow_loop *loop;    /* The innermost one around the node. */
    struct flow_loop *started; /* The loop whose `start` this is. */
    uint32_t position;         /* In the graph's order. */
    uint32_t stamp;            /* Equals the graph's once the current search has seen the node. */
    uint32_t lowest;           /* With `position`, for finding strongly connected components. */
    uint32_t entry_number;     /* Counts from 1 among the entries of the node's loop. */
    bool is_on_stack;
    bool is_doomed; /* No path from here returns or repeats a loop around it. */
    struct tree_link dominator;
    struct tree_link postdominator;
    struct flow_node *test_start; /* Of the `&&` or `||` whose outcome this node tests. */

    /* The tree in which the nodes are written out. */
    struct flow_node *host;
    enum placement placement;
    struct flow_node *first_follower; /* Those that come after it, in order. */
    struct flow_node *next_follower;
    struct flow_node *heaviest; /* The largest subtree that it hosts, outside its loop. */
    int64_t leaving;            /* Edges from its subtree to other nodes. */
    uint32_t weight;            /* Nodes in its subtree. */
    uint32_t nesting;
    struct spmd_block *new_block;
};

struct flow_graph {
    struct spmd_module *module;
    struct spmd_arena *arena;
    struct spmd_region *region;
    struct spmd_block *body; /* The one block that the region will have. */
    struct variables variables;
    struct flow_node *entry;
    struct flow_node *exit; /* Where returns lead. Its arguments are the region's results. */
    struct spmd_op *last_return;
    uint32_t result_count;
    VECTOR(struct flow_node *) order; /* The nodes that can be reached, in reverse postorder. */
    uint32_t stamp;
};

/* Fills in a graph whose module, arena and region are set. Returns false after adding an error. */
bool spmd_build_flow_graph(struct flow_graph *graph);
/* Gives each loop one start and one latch. Returns false if loops nest too deeply. */
bool spmd_find_loops(struct flow_graph *graph);
/* Makes one test of each `&&` and `||` whose parts could not simply nest, and of the ways to each
 * block that ends the process. */
void spmd_merge_conditions(struct flow_graph *graph);
/* Decides where each node goes. Returns how deeply the new regions will nest, which may be more
 * than the `room` that there is for them. */
uint32_t spmd_place_nodes(struct flow_graph *graph, uint32_t room);
/* Replaces the region's blocks by `body`. */
void spmd_write_structured(struct flow_graph *graph);

/* A node in the loop and with the branch of `like`, whose edges lead nowhere yet. */
struct flow_node *spmd_add_flow_node(struct flow_graph *graph, const struct flow_node *like,
                                     uint32_t edge_count);
/* Leads the edge to `target` through a new node, in `target`'s loop, that sets the variable. */
void spmd_divert_edge(struct flow_graph *graph, struct flow_edge *edge, struct flow_node *target,
                      struct variable *variable, int64_t value);
struct variable *spmd_add_selector(struct flow_graph *graph, uint32_t width, const char *name);
/* Sets the graph's order, and each node's position and incoming edges. */
void spmd_order_nodes(struct flow_graph *graph);
/* How deeply regions nest in the operation. */
uint32_t spmd_region_depth(const struct spmd_op *op);

/* A NULL parent makes a root. */
void spmd_attach_link(struct tree_link *link, struct tree_link *parent, struct flow_node *node);
/* Either may be NULL, which gives the other. */
struct tree_link *spmd_common_ancestor(struct tree_link *left, struct tree_link *right);

/* The exit and the latches: they have no edge, though control goes on from them. */
static inline bool node_is_sink(const struct flow_graph *graph, const struct flow_node *node)
{
    return node == graph->exit || (node->loop && node == node->loop->latch);
}

#endif
