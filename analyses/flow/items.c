/* Writing the trace. */
#include "analyses/flow/threads.h"

enum {
    MOST_INLINED_ITEMS = 64,
};

/* A key with one more component, which may be NULL. */
static struct expr *extend_key(struct flow *flow, struct expr *key, struct expr *component)
{
    struct expr *operands[] = {key, component};
    return spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                            .tag = FUNCTION_TRACE,
                                                            .operands = operands,
                                                            .count = component ? 2 : 1});
}

static struct expr *collective_key(struct flow *flow, const struct item *item)
{
    const struct collective *collective = item->collective;
    struct expr *operands[ARGUMENT_KINDS + 2] = {collective->comm->name};
    uint32_t count = 1;
    int64_t shape = (int64_t)item->op->kind * 2 + collective->is_blocking;
    for (uint32_t i = 0; i < ARGUMENT_KINDS; i++) {
        shape = shape * 2 + (collective->arguments[i] != NULL);
        if (collective->arguments[i])
            operands[count++] = collective->arguments[i];
    }
    if (collective->result && collective->result->kind == EXPR_COMM)
        operands[count++] = collective->result;
    return spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                            .tag = FUNCTION_TRACE,
                                                            .number = shape,
                                                            .data = collective->variant,
                                                            .operands = operands,
                                                            .count = count});
}

static struct expr *part_key(const struct item *item, unsigned part)
{
    return item->parts[part] ? item->parts[part]->key : NULL;
}

static struct expr *structure_key(struct flow *flow, const struct item *item)
{
    if (item->kind == ITEM_CHOICE && part_key(item, 0) == part_key(item, 1))
        return part_key(item, 0);
    struct expr *key = spmd_integer_expr(flow->pool, 8, item->kind);
    key = extend_key(flow, extend_key(flow, key, item->condition), item->step);
    return extend_key(flow, extend_key(flow, key, part_key(item, 0)), part_key(item, 1));
}

struct item *spmd_new_item(struct flow *flow, enum item_kind kind, const struct spmd_op *op)
{
    struct item *item = NEW(flow->arena, struct item);
    flow->history = spmd_refine(flow->pool, flow->history);
    *item = (struct item){.kind = kind,
                          .op = op,
                          .site = flow->site,
                          .facts = flow->pool->facts,
                          .history = flow->history};
    return item;
}

const struct group_set *spmd_groups_outside(struct flow *flow, const struct group_set *groups,
                                            const struct cycle *cycle)
{
    if (!groups || groups->items[groups->count - 1]->id < cycle->first_id)
        return groups;
    const struct group_set *outside = NULL;
    for (uint32_t i = 0; i < groups->count; i++)
        outside = spmd_add_group(flow->arena, outside, spmd_group_outside(groups->items[i], cycle));
    return outside;
}

static uint32_t weight_of(const struct trace *trace)
{
    return !trace ? 0 : trace->weight < UINT16_MAX ? trace->weight : UINT16_MAX;
}

static bool only_aborts(const struct trace *trace)
{
    return trace && trace->count == 1 && trace->items[0]->kind == ITEM_ABORT;
}

/* Processes that parted at the last choice may be those that end the job here, with an error code.
 */
static bool may_excuse_choice(const struct flow *flow, const struct item *item)
{
    const struct item *last = flow->items.count ? LAST(flow->items) : NULL;
    return last && last->kind == ITEM_CHOICE && last->groups && last->condition->is_varying &&
           item->condition->is_varying && (!item->parts[0] || !item->parts[1]);
}

void spmd_add_item(struct flow *flow, struct item *item)
{
    /* A process that ends the job at once keeps nobody waiting. */
    for (unsigned i = 0; item->kind == ITEM_CHOICE && i < 2; i++) {
        if (!only_aborts(item->parts[i]) || may_excuse_choice(flow, item))
            continue;
        const struct trace *other = item->parts[1 - i];
        if (!other || other->count <= MOST_INLINED_ITEMS ||
            LAST(flow->frames)->nesting < MOST_INLINED_ITEMS) {
            spmd_add_trace(flow, other);
            return;
        }
        /* Each branch around would copy the items again, so they stay in a choice that is none. */
        item->condition = spmd_truth_expr(flow->pool, i == 1);
        item->parts[i] = NULL;
        break;
    }
    if (item->kind == ITEM_LOOP && item->step && only_aborts(item->parts[0]))
        return;
    if ((item->kind == ITEM_CHOICE || item->kind == ITEM_LOOP) && !item->parts[0] &&
        !item->parts[1])
        return;
    if (!item->key)
        item->key = item->collective ? collective_key(flow, item) : structure_key(flow, item);
    if (item->collective || item->kind == ITEM_EXIT)
        item->groups = spmd_add_group(flow->arena, NULL,
                                      item->collective ? item->collective->comm->group
                                                       : &flow->result->comms.world);
    for (unsigned i = 0; i < 2; i++)
        if (item->parts[i])
            item->groups = spmd_join_groups(flow->arena, item->groups, item->parts[i]->groups);
    item->weight =
        (item->collective != NULL) + weight_of(item->parts[0]) + weight_of(item->parts[1]);
    if (item->cycle)
        item->groups = spmd_groups_outside(flow, item->groups, item->cycle);
    if (item->groups || item->kind != ITEM_RECURSION)
        PUSH(flow->arena, flow->items, item);
}

void spmd_add_trace(struct flow *flow, const struct trace *trace)
{
    for (uint32_t i = 0; trace && i < trace->count; i++)
        PUSH(flow->arena, flow->items, trace->items[i]);
}

struct trace *spmd_take_trace(struct flow *flow, size_t first_item)
{
    size_t count = flow->items.count - first_item;
    if (!count)
        return NULL;
    struct trace *trace = NEW(flow->arena, struct trace);
    trace->count = (uint32_t)count;
    trace->items =
        spmd_copy(flow->arena, flow->items.items + first_item, count * sizeof(struct item *));
    flow->items.count = first_item;
    for (size_t i = 0; i < count; i++) {
        const struct item *item = trace->items[i];
        trace->weight = weight_of(trace) + item->weight;
        trace->key = i ? extend_key(flow, trace->key, item->key) : item->key;
        trace->groups = spmd_join_groups(flow->arena, trace->groups, item->groups);
    }
    return trace;
}

void spmd_end_path(struct flow *flow, enum item_kind kind, const struct spmd_op *op)
{
    spmd_add_item(flow, spmd_new_item(flow, kind, op));
    if (kind == ITEM_EXIT)
        spmd_log_deed(flow, (struct deed){.kind = DEED_EXIT, .op = op});
    flow->has_ended = true;
}

void spmd_advance_history(struct flow *flow, struct expr *by)
{
    struct expr *before = spmd_refine(flow->pool, flow->history);
    flow->history = spmd_intern_expr(
        flow->pool, (struct expr_parts){.kind = EXPR_HISTORY, OPERANDS(before, by)});
}

void spmd_restart_history(struct flow *flow)
{
    flow->history = spmd_fresh_expr(flow->pool, (struct expr_parts){.kind = EXPR_HISTORY});
}
