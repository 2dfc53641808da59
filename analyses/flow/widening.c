#include "analyses/flow/widening.h"

#include "analyses/values/recent.h"
#include "analyses/values/varying.h"

struct widening *spmd_new_widening(struct memory *memory, struct expr *const *values,
                                   uint32_t count)
{
    struct spmd_arena *arena = memory->pool->arena;
    struct widening *widening = NEW(arena, struct widening);
    widening->memory = memory;
    widening->cycle.first_id = memory->pool->count;
    widening->values = spmd_copy(arena, values, count * sizeof(struct expr *));
    widening->count = count;
    return widening;
}

static bool is_carried_by(const struct widening *widening, const struct expr *expr)
{
    return expr->kind == EXPR_CARRIED && expr->data == &widening->cycle;
}

static bool is_invariant(const struct widening *widening, const struct expr *expr)
{
    return expr->newest < widening->cycle.first_id;
}

static struct expr *new_carried(struct widening *widening, struct expr_parts parts,
                                struct expr *first, struct expr *next)
{
    struct expr *operands[] = {first, next};
    parts.kind = EXPR_CARRIED;
    parts.data = &widening->cycle;
    parts.number = widening->pass; /* The last pass that gave it a next value. */
    parts.operands = operands;
    parts.count = COUNT_OF(operands);
    return spmd_fresh_expr(widening->memory->pool, parts);
}

struct expr *spmd_carried_expr(struct widening *widening, struct expr *first)
{
    struct expr_parts parts = spmd_merged_parts(widening->memory->pool, first, first);
    parts.excluded = 0;
    parts.is_natural = false;
    return new_carried(widening, parts, first, first);
}

/* An expression derives some facts from others. Only one that is really lost earns a new pass. */
static bool knows_less(const struct expr *wider, const struct expr *head)
{
    return wider->width != head->width || wider->targets != head->targets ||
           (head->excluded & ~wider->excluded) || (head->low >= 0 && wider->low < 0);
}

static struct expr *widen_value(void *user, struct expr *head, struct expr *next)
{
    struct widening *widening = user;
    struct expr_pool *pool = widening->memory->pool;
    if (head == next && is_invariant(widening, head))
        return head;
    struct expr *pooled = spmd_widen_pooled(pool, &widening->cycle, head, next);
    if (pooled) {
        widening->is_stable &= pooled == head;
        return pooled;
    }
    struct expr_parts parts = spmd_merged_parts(pool, head, next);
    parts.targets = spmd_widen_targets(pool->arena, head->targets, next->targets);
    /* A counter would take a pass for each of its values. */
    if (!is_carried_by(widening, head) && expr_is_integer(next))
        parts.excluded = 0;
    if (!is_carried_by(widening, head)) {
        widening->is_stable = false;
        return new_carried(widening, parts, head, next);
    }
    /* A recursion may return to its head from several calls in one pass. */
    if (head->number == widening->pass)
        next = spmd_both(pool, head->operands[1], next);
    if (parts.width != head->width || parts.targets != head->targets ||
        (head->excluded & ~parts.excluded) || (head->low >= 0 && !parts.is_natural)) {
        struct expr *wider = new_carried(widening, parts, head->operands[0], next);
        if (knows_less(wider, head)) {
            widening->is_stable = false;
            return wider;
        }
    }
    head->operands[1] = next;
    head->is_varying |= next->is_varying;
    head->number = widening->pass;
    return head;
}

static struct change *add_object(struct widening *widening, struct object *object,
                                 struct contents *contents)
{
    struct spmd_arena *arena = widening->memory->pool->arena;
    struct change *head = NEW(arena, struct change);
    *head = (struct change){object, contents, contents};
    PUSH(arena, widening->objects, head);
    spmd_map_put(arena, &widening->by_object, object->id, head);
    return head;
}

struct guess {
    struct widening *widening;
    const struct widening *earlier;
};

static struct expr *guess_value(void *user, struct expr *present, struct expr *earlier)
{
    const struct guess *guess = user;
    if (!is_carried_by(guess->earlier, earlier) || earlier->operands[1] == earlier ||
        spmd_is_pooled(present))
        return present;
    struct expr_parts parts = spmd_merged_parts(guess->widening->memory->pool, present, earlier);
    parts.targets = spmd_widen_targets(guess->widening->memory->pool->arena, present->targets,
                                       earlier->targets);
    return new_carried(guess->widening, parts, present, present);
}

void spmd_widen_like(struct widening *widening, const struct widening *earlier)
{
    struct guess guess = {widening, earlier};
    for (uint32_t i = 0; i < widening->count; i++)
        widening->values[i] = guess_value(&guess, widening->values[i], earlier->values[i]);
    for (size_t i = 0; i < earlier->objects.count; i++) {
        const struct change *head = earlier->objects.items[i];
        struct contents *before = spmd_contents_of(widening->memory, head->object);
        /* An object that the cycle itself allocates is there from its second round on. */
        if (!before && head->before)
            continue;
        struct contents *present = before ? before
                                          : spmd_filled_contents(widening->memory->pool,
                                                                 widening->memory->pool->undefined);
        bool is_stable = true;
        struct contents *guessed =
            spmd_copy_contents(widening->memory->pool,
                               spmd_widen_contents(widening->memory->pool, present, head->after,
                                                   guess_value, &guess, &is_stable));
        guessed->is_many =
            present->is_many || (head->after->is_many && !(head->before && head->before->is_many));
        guessed->recent = present->recent;
        add_object(widening, head->object, before)->after = guessed;
    }
}

void spmd_start_pass(struct widening *widening)
{
    if (widening->memory->stretch && widening->pass)
        spmd_forget_additions(widening->memory->pool, widening->memory->stretch, &widening->cycle);
    widening->pass++;
    widening->exposures = widening->memory->exposures;
    widening->memory->round++;
    widening->is_stable = true;
    for (size_t i = 0; i < widening->objects.count; i++)
        spmd_set_contents(widening->memory, widening->objects.items[i]->object,
                          widening->objects.items[i]->after);
}

void spmd_widen_with(struct widening *widening, struct expr *const *values,
                     const struct changes *changes)
{
    struct expr_pool *pool = widening->memory->pool;
    widening->is_stable &= widening->exposures == widening->memory->exposures;
    for (uint32_t i = 0; i < widening->count; i++)
        widening->values[i] = widen_value(widening, widening->values[i], values[i]);
    uint32_t referenced = spmd_mark_referenced(widening->memory, changes, values, widening->count);
    for (size_t i = 0; i < changes->count; i++) {
        const struct change *change = &changes->items[i];
        struct change *head = spmd_map_get(&widening->by_object, change->object->id);
        /* What a round allocates and leaves no pointer to is not there in the next. */
        bool is_in_use =
            head || change->before || change->object->mark == referenced ||
            (widening->in_use && spmd_map_get(&widening->in_use->by_object, change->object->id));
        if (!change->after || !is_in_use)
            continue;
        if (!head)
            head = add_object(widening, change->object, change->before);
        if (!head->after) {
            head->after = spmd_filled_contents(pool, pool->undefined);
            widening->is_stable = false;
        }
        head->after = spmd_widen_contents(pool, head->after, change->after, widen_value, widening,
                                          &widening->is_stable);
    }
}

struct expr *spmd_value_after(struct widening *widening, struct expr *value, struct expr *control)
{
    struct expr_pool *pool = widening->memory->pool;
    value = spmd_refine(pool, value);
    if (is_carried_by(widening, value) && value->operands[1] == value)
        value = value->operands[0];
    if (is_invariant(widening, value) || is_given_up(value))
        return value;
    if (spmd_is_pooled(value) && !control->is_varying) {
        spmd_add_to_pooled(pool, value, control);
        return value;
    }
    struct expr_parts parts = spmd_merged_parts(pool, value, value);
    struct expr *operands[] = {value, control};
    parts.kind = EXPR_FUNCTION;
    parts.tag = FUNCTION_LAST_VALUE;
    parts.operands = operands;
    parts.count = COUNT_OF(operands);
    return spmd_intern_expr(pool, parts);
}

void spmd_set_contents_after(struct widening *widening, const struct change *change,
                             struct expr *control)
{
    struct expr_pool *pool = widening->memory->pool;
    struct contents *contents = change->after ? spmd_copy_contents(pool, change->after) : NULL;
    for (size_t i = 0; i < part_count(contents); i++) {
        struct cell *part = part_at(contents, i);
        struct expr *after = spmd_value_after(widening, part->value, control);
        bool is_weak = contents->is_many || i > contents->cells.count;
        part->value = is_weak && after != part->value && after->is_varying
                          ? spmd_give_up_on(pool, after, after->targets)
                          : after;
    }
    if (contents)
        contents->recent = spmd_writes_before(pool, contents->recent, widening->cycle.first_id);
    spmd_set_contents(widening->memory, change->object, contents);
}
