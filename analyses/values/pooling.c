#include "analyses/values/pooling.h"

#include "analyses/values/algebra.h"

enum {
    /* The tag of such an EXPR_CARRIED. Its operands are its own sources, and those of its stretch.
     */
    POOLED = 1,
    MOST_SEARCHED = 64,
};

struct addition {
    struct expr *to;
    struct expr *before; /* Its first operand. */
    uint32_t time;       /* The number of expressions. */
};

static struct stretch *stretch_of(const struct expr *pooled)
{
    return (struct stretch *)pooled->data;
}

bool spmd_is_pooled(const struct expr *part)
{
    return part->kind == EXPR_CARRIED && part->tag == POOLED && stretch_of(part)->is_open;
}

bool spmd_is_pooled_in(const struct expr *part, const struct stretch *stretch)
{
    return spmd_is_pooled(part) && stretch_of(part) == stretch;
}

static void add(struct expr_pool *pool, struct stretch *stretch, struct expr *to,
                struct expr *source)
{
    if (!source || source == to)
        return;
    PUSH(pool->arena, stretch->additions, (struct addition){to, to->operands[0], pool->count});
    to->operands[0] = spmd_both(pool, to->operands[0], source);
}

void spmd_add_to_pooled(struct expr_pool *pool, struct expr *pooled, struct expr *source)
{
    add(pool, stretch_of(pooled), pooled, source);
}

void spmd_forget_additions(struct expr_pool *pool, struct stretch *stretch,
                           const struct cycle *cycle)
{
    while (stretch->additions.count && LAST(stretch->additions).time > cycle->first_id) {
        struct addition undone = POP(stretch->additions);
        undone.to->operands[0] = undone.before;
        spmd_map_clear(pool->arena, &stretch->added_facts);
    }
}

/* Inside a summary the path starts afresh, and so may not lead back to the stretch's. */
static bool is_inside(const struct stretch *stretch, const struct fact *fact)
{
    return fact && fact != stretch->outer_facts &&
           !spmd_map_get(&stretch->added_facts, address_key(fact));
}

bool spmd_add_to_stretch(struct expr_pool *pool, struct stretch *stretch, struct expr *source)
{
    if (stretch->has_callback || (source && source->is_varying))
        return false;
    for (const struct fact *fact = pool->facts; is_inside(stretch, fact); fact = fact->outer)
        if (fact->kind != FACT_NO_ABORT && fact->condition->is_varying)
            return false;
    if (!stretch->sources)
        stretch->sources = spmd_fresh_expr(
            pool, (struct expr_parts){.kind = EXPR_SYMBOL, OPERANDS(pool->undefined)});
    for (const struct fact *fact = pool->facts; is_inside(stretch, fact); fact = fact->outer) {
        if (fact->kind != FACT_NO_ABORT)
            source = spmd_both(pool, source, fact->condition);
        spmd_map_put(pool->arena, &stretch->added_facts, address_key(fact), fact);
    }
    add(pool, stretch, stretch->sources, source);
    return true;
}

struct expr *spmd_pool_value(struct expr_pool *pool, const struct stretch *stretch,
                             struct expr *held, const struct targets *targets)
{
    return spmd_fresh_expr(pool, (struct expr_parts){.kind = EXPR_CARRIED,
                                                     .tag = POOLED,
                                                     .data = stretch,
                                                     .targets = targets,
                                                     OPERANDS(held, stretch->sources)});
}

/* Whether the same expression may have been made from what a pooled part held at another time. */
static bool may_show_pooled(const struct expr *value, uint32_t first_id, unsigned *searched)
{
    if (value->newest < first_id)
        return false;
    if (value->kind == EXPR_CARRIED || value->kind == EXPR_SYMBOL)
        return spmd_is_pooled(value);
    for (uint32_t i = 0; i < value->count; i++)
        if (++*searched > MOST_SEARCHED || may_show_pooled(value->operands[i], first_id, searched))
            return true;
    return false;
}

static struct expr *detach_whole(struct expr_pool *pool, struct expr *value, uint32_t first_id)
{
    if (!may_show_pooled(value, first_id, &(unsigned){0}))
        return value;
    struct expr_parts parts = spmd_merged_parts(pool, value, value);
    parts.kind = EXPR_SYMBOL;
    parts.operands = &value;
    parts.count = 1;
    return spmd_fresh_expr(pool, parts);
}

struct expr *spmd_without_pooled(struct expr_pool *pool, struct expr *value, uint32_t first_id)
{
    /* The fields of an aggregate stay apart. */
    VECTOR(const struct expr *) fields = {0};
    for (; value->kind == EXPR_INSERT && value->newest >= first_id; value = value->operands[0])
        PUSH(pool->arena, fields, value);
    value = detach_whole(pool, value, first_id);
    while (fields.count) {
        const struct expr *field = POP(fields);
        value = spmd_insert(pool, value, detach_whole(pool, field->operands[1], first_id),
                            field->number, field->operands[2]->number);
    }
    return value;
}

struct expr *spmd_pool_merged(struct expr_pool *pool, struct expr *first, struct expr *second,
                              struct expr *merged)
{
    struct expr *pooled = spmd_is_pooled(first) ? first : second;
    if (first == second || merged->is_varying || !spmd_is_pooled(pooled) ||
        !spmd_add_to_stretch(pool, stretch_of(pooled), NULL))
        return merged;
    /* With the older one, memory stays as it was before the branch. */
    if (spmd_is_pooled(second) && second->id < pooled->id)
        pooled = second;
    if (merged->targets != pooled->targets)
        return spmd_pool_value(pool, stretch_of(pooled), merged, merged->targets);
    spmd_add_to_pooled(pool, pooled, merged);
    return pooled;
}

struct expr *spmd_pool_either(struct expr_pool *pool, struct stretch *stretch, struct expr *held,
                              struct expr *value)
{
    if (held->is_varying || value->is_varying || held->is_handle || value->is_handle ||
        !spmd_add_to_stretch(pool, stretch, NULL))
        return NULL;
    const struct targets *targets = spmd_join_targets(pool->arena, held->targets, value->targets);
    if (!spmd_is_pooled_in(held, stretch) || targets != held->targets)
        return spmd_pool_value(pool, stretch, spmd_both(pool, held, value), targets);
    spmd_add_to_pooled(pool, held, value);
    return held;
}

struct expr *spmd_widen_pooled(struct expr_pool *pool, const struct cycle *cycle, struct expr *head,
                               struct expr *next)
{
    struct expr *pooled = spmd_is_pooled(head) ? head : next;
    if (head->is_varying || next->is_varying || !spmd_is_pooled(pooled))
        return NULL;
    const struct targets *targets = spmd_widen_targets(pool->arena, head->targets, next->targets);
    /* Only one from inside the cycle will be made to depend on the number of rounds. */
    if (pooled != head || head->id < cycle->first_id || targets != head->targets) {
        /* Another pass follows, which adds what a round does. This one may have been too early. */
        bool is_carried = head->kind == EXPR_CARRIED && head->data == cycle;
        return spmd_pool_value(pool, stretch_of(pooled), is_carried ? head->operands[0] : head,
                               targets);
    }
    spmd_add_to_pooled(pool, head, next);
    return head;
}
