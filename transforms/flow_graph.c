/* What the steps of structuring share: adding nodes, ordering them, and trees over them. */
#include "transforms/flow_graph.h"

struct flow_node *spmd_add_flow_node(struct flow_graph *graph, const struct flow_node *like,
                                     uint32_t edge_count)
{
    struct flow_node *node = NEW(graph->arena, struct flow_node);
    if (like) {
        node->branch = like->branch;
        node->loop = like->loop;
        node->is_doomed = like->is_doomed;
    }
    node->edge_count = edge_count;
    node->edges = NEW_ARRAY(graph->arena, struct flow_edge, edge_count);
    return node;
}

void spmd_divert_edge(struct flow_graph *graph, struct flow_edge *edge, struct flow_node *target,
                      struct variable *variable, int64_t value)
{
    struct flow_node *setter = spmd_add_flow_node(graph, target, 1);
    setter->assigned = variable;
    setter->assigned_value = value;
    setter->edges[0].target = target;
    edge->target = setter;
}

struct variable *spmd_add_selector(struct flow_graph *graph, uint32_t width, const char *name)
{
    struct spmd_context *context = graph->module->context;
    return spmd_create_variable(&graph->variables, spmd_integer_type(context, width),
                                intern_string(context, name), graph->body);
}

struct visit {
    struct flow_node *node;
    uint32_t step;
};

/* What is visited last comes first in the order: the first edges, and before them those that end
 * the process, so that the code after them needs no flag. So the edges are gone through twice. */
static struct flow_node *next_successor(const struct flow_graph *graph, struct visit *visit)
{
    uint32_t count = visit->node->edge_count;
    while (visit->step < 2 * count) {
        uint32_t step = visit->step++;
        struct flow_node *target = visit->node->edges[count - 1 - step % count].target;
        if (target->stamp != graph->stamp && (step >= count || !target->is_doomed))
            return target;
    }
    return NULL;
}

static void list_in_postorder(struct flow_graph *graph)
{
    VECTOR(struct visit) path = {0};
    graph->order.count = 0;
    graph->entry->stamp = ++graph->stamp;
    PUSH(graph->arena, path, (struct visit){graph->entry, 0});
    while (path.count) {
        struct flow_node *next = next_successor(graph, &LAST(path));
        if (next) {
            next->stamp = graph->stamp;
            PUSH(graph->arena, path, (struct visit){next, 0});
            continue;
        }
        struct flow_node *node = POP(path).node;
        node->incoming = NULL;
        node->incoming_count = 0;
        PUSH(graph->arena, graph->order, node);
    }
}

void spmd_order_nodes(struct flow_graph *graph)
{
    list_in_postorder(graph);
    struct flow_node **nodes = graph->order.items;
    size_t count = graph->order.count;
    for (size_t i = 0; i < count / 2; i++) {
        struct flow_node *swapped = nodes[i];
        nodes[i] = nodes[count - 1 - i];
        nodes[count - 1 - i] = swapped;
    }
    for (uint32_t i = 0; i < count; i++) {
        nodes[i]->position = i;
        for (uint32_t j = 0; j < nodes[i]->edge_count; j++) {
            struct flow_edge *edge = &nodes[i]->edges[j];
            edge->source = nodes[i];
            edge->next_incoming = edge->target->incoming;
            edge->target->incoming = edge;
            edge->target->incoming_count++;
        }
    }
}

uint32_t spmd_region_depth(const struct spmd_op *op)
{
    uint32_t deepest = 0;
    for (uint32_t i = 0; i < op->region_count; i++)
        FOR_EACH_BLOCK (block, op_region(op, i))
            FOR_EACH_OP (inner, block) {
                uint32_t depth = 1 + spmd_region_depth(inner);
                deepest = depth > deepest ? depth : deepest;
            }
    return deepest;
}

/* The jumps are skew-binary (Myers, "An applicative random-access stack", 1983). */
void spmd_attach_link(struct tree_link *link, struct tree_link *parent, struct flow_node *node)
{
    if (!parent) {
        *link = (struct tree_link){.jump = link, .node = node};
        return;
    }
    struct tree_link *far = parent->jump;
    bool doubles = parent->depth - far->depth == far->depth - far->jump->depth;
    *link = (struct tree_link){parent, doubles ? far->jump : parent, node, parent->depth + 1};
}

static struct tree_link *ancestor_at(struct tree_link *link, uint32_t depth)
{
    while (link->depth > depth)
        link = link->jump->depth >= depth ? link->jump : link->parent;
    return link;
}

struct tree_link *spmd_common_ancestor(struct tree_link *left, struct tree_link *right)
{
    if (!left || !right)
        return left ? left : right;
    left = ancestor_at(left, right->depth);
    right = ancestor_at(right, left->depth);
    while (left != right) {
        bool is_far = left->jump != right->jump;
        left = is_far ? left->jump : left->parent;
        right = is_far ? right->jump : right->parent;
    }
    return left;
}
