/* The objects that code outside the program can reach. A pointer that comes from there has the one
 * target `outside`, which stands for them all.
 *
 * Each path has its own set of them, which costs its size at every call of such code. Where that
 * adds up, one list takes over for all paths that are followed later. It only grows, and a call
 * visits just those of its objects that have changed since the last. */
#include "analyses/values/memory.h"
#include "analyses/values/varying.h"

enum {
    MOST_WORK_ON_SETS = 50000, /* In objects visited. */
    SMALL_SET = 64,
};

struct closure {
    struct memory *memory;
    uint32_t mark;
    VECTOR(struct target) added;
};

static const struct targets *escaped_objects(struct memory *memory)
{
    return spmd_contents_of(memory, memory->outside)->layers.items[0].value->targets;
}

static void add_targets(struct closure *closure, const struct targets *targets)
{
    for (uint32_t i = 0; i < target_count(targets); i++) {
        struct object *object = targets->items[i].object;
        if (object->mark == closure->mark)
            continue;
        object->mark = closure->mark;
        PUSH(closure->memory->pool->arena, closure->added,
             (struct target){.object = object, .object_id = object->id, .at = ANY_OFFSET});
    }
}

static void add_contents(struct closure *closure, struct object *object)
{
    const struct contents *contents =
        object == closure->memory->outside ? NULL : spmd_contents_of(closure->memory, object);
    for (size_t part = 0; part < part_count(contents); part++)
        add_targets(closure, part_at(contents, part)->value->targets);
}

static const struct targets *add_to_set(struct memory *memory, const struct targets *const *added,
                                        size_t count, const struct spmd_op *op)
{
    struct expr_pool *pool = memory->pool;
    const struct targets *known = escaped_objects(memory);
    struct closure closure = {.memory = memory, .mark = spmd_new_mark(pool)};
    for (uint32_t i = 0; i < known->count; i++)
        known->items[i].object->mark = closure.mark;
    for (size_t i = 0; i < count; i++)
        add_targets(&closure, added[i]);
    for (uint32_t i = 0; i < known->count; i++)
        add_contents(&closure, known->items[i].object);
    for (size_t i = 0; i < closure.added.count; i++)
        add_contents(&closure, closure.added.items[i].object);
    if (!closure.added.count)
        return known;
    known = spmd_join_targets(
        pool->arena, known,
        spmd_make_targets(memory->targets, closure.added.items, closure.added.count));
    struct contents *contents = spmd_filled_contents(
        pool, spmd_give_up_on(pool, spmd_seed_expr(pool, SEED_UNKNOWN, op, 0, NULL), known));
    contents->is_many = true;
    spmd_set_contents(memory, memory->outside, contents);
    return known;
}

static void list_targets(struct memory *memory, const struct targets *targets)
{
    struct escape_list *list = &memory->escapes;
    for (uint32_t i = 0; i < target_count(targets); i++) {
        struct object *object = targets->items[i].object;
        if (object->is_listed)
            continue;
        object->is_listed = true;
        PUSH(list->arena, list->all, object);
        PUSH(list->arena, list->unsettled, object);
        /* The open cycles have followed their earlier calls without it. */
        memory->exposures++;
    }
}

static void add_to_list(struct memory *memory, const struct targets *const *added, size_t count)
{
    struct escape_list *list = &memory->escapes;
    const struct targets *known = escaped_objects(memory);
    list->arena = memory->pool->arena;
    /* A summary must read and write them all: at another call, others will be unsettled. */
    for (size_t i = 0; list->has_new_scope && memory->scope_depth && i < list->all.count; i++)
        unsettle(list->all.items[i]);
    list->has_new_scope = false;
    if (known != list->taken)
        list_targets(memory, known);
    list->taken = known;
    for (size_t i = 0; i < count; i++)
        list_targets(memory, added[i]);
    for (size_t i = 0; i < list->unsettled.count; i++) {
        const struct contents *contents = spmd_contents_of(memory, list->unsettled.items[i]);
        for (size_t part = 0; part < part_count(contents); part++)
            list_targets(memory, part_at(contents, part)->value->targets);
    }
}

const struct targets *spmd_escape(struct memory *memory, const struct targets *const *added,
                                  size_t count, const struct spmd_op *op)
{
    /* Among threads, a write counts even if it changes nothing. */
    if (memory->escapes.work > MOST_WORK_ON_SETS && !memory->watch) {
        add_to_list(memory, added, count);
        return NULL;
    }
    const struct targets *escaped = add_to_set(memory, added, count, op);
    if (escaped->count > SMALL_SET)
        memory->escapes.work += escaped->count;
    return escaped;
}

const struct targets *spmd_all_escaped(struct memory *memory, const struct spmd_op *op)
{
    const struct targets *escaped = spmd_escape(memory, NULL, 0, op);
    if (escaped)
        return escaped;
    struct escape_list *list = &memory->escapes;
    if (target_count(list->as_set) == list->all.count)
        return list->as_set;
    struct closure closure = {.memory = memory, .mark = spmd_new_mark(memory->pool)};
    for (size_t i = target_count(list->as_set); i < list->all.count; i++)
        add_targets(&closure, list->all.items[i]->start);
    list->as_set = spmd_join_targets(
        list->arena, list->as_set,
        spmd_make_targets(memory->targets, closure.added.items, closure.added.count));
    return list->as_set;
}

static bool is_overwritten(const struct memory *memory, const struct contents *contents)
{
    for (size_t part = 0; part < part_count(contents); part++) {
        const struct expr *value = part_at(contents, part)->value;
        if (!is_given_up(value) || value->targets != memory->outside->start)
            return false;
    }
    return !contents->recent;
}

static bool covers(const struct memory *memory, const struct contents *whole,
                   const struct contents *other)
{
    for (size_t part = 0; part < part_count(other); part++) {
        const struct targets *targets = part_at(other, part)->value->targets;
        if (targets && targets != memory->outside->start)
            return false;
    }
    return is_overwritten(memory, whole) && (whole->is_many || !other->is_many);
}

struct contents *spmd_covering_contents(const struct memory *memory, const struct object *object,
                                        struct contents *first, struct contents *second)
{
    if (!object->is_listed || object == memory->outside || !first || !second)
        return NULL;
    return covers(memory, first, second) ? first : covers(memory, second, first) ? second : NULL;
}

static void overwrite(struct memory *memory, struct object *object, struct expr *anything,
                      const struct spmd_op *op)
{
    const struct contents *old = spmd_contents_of(memory, object);
    spmd_note_store(memory, (struct store){object, EVERYWHERE});
    if (!old || object == memory->outside)
        return;
    if (memory->watch)
        memory->watch(memory->user, (struct access){.op = op}, (struct store){object, EVERYWHERE},
                      anything);
    if (object->is_constant ||
        ((object->is_listed || part_count(old) == 1) && is_overwritten(memory, old)))
        return;
    struct contents *contents = spmd_filled_contents(memory->pool, anything);
    contents->is_many = old->is_many;
    spmd_set_contents(memory, object, contents);
}

void spmd_overwrite_escaped(struct memory *memory, const struct spmd_op *op)
{
    struct expr_pool *pool = memory->pool;
    struct escape_list *list = &memory->escapes;
    const struct targets *escaped = list->all.count ? NULL : escaped_objects(memory);
    struct expr *anything = spmd_give_up_on(pool, spmd_seed_expr(pool, SEED_UNKNOWN, op, 0, NULL),
                                            memory->outside->start);
    memory->round++;
    for (uint32_t i = 0; i < target_count(escaped); i++)
        overwrite(memory, escaped->items[i].object, anything, op);
    while (list->unsettled.count) {
        struct object *object = POP(list->unsettled);
        overwrite(memory, object, anything, op);
        object->settled_in = list;
    }
}
