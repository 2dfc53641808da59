/* The objects that code outside the program can reach. A pointer that comes from there has the one
 * target `outside`, which stands for them all. */
#include "analyses/values/memory.h"
#include "analyses/values/varying.h"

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

const struct targets *spmd_escape(struct memory *memory, const struct targets *const *added,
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

static bool is_overwritten(const struct memory *memory, const struct contents *contents)
{
    const struct expr *fill = contents->layers.items[0].value;
    return part_count(contents) == 1 && !contents->recent && is_given_up(fill) &&
           fill->targets == memory->outside->start;
}

void spmd_overwrite_escaped(struct memory *memory, const struct spmd_op *op)
{
    struct expr_pool *pool = memory->pool;
    const struct targets *escaped = escaped_objects(memory);
    struct expr *anything = spmd_give_up_on(pool, spmd_seed_expr(pool, SEED_UNKNOWN, op, 0, NULL),
                                            memory->outside->start);
    memory->round++;
    for (uint32_t i = 0; i < escaped->count; i++) {
        struct object *object = escaped->items[i].object;
        const struct contents *old = spmd_contents_of(memory, object);
        spmd_note_store(memory, (struct store){object, EVERYWHERE});
        if (memory->watch && old && object != memory->outside)
            memory->watch(memory->user, (struct access){.op = op},
                          (struct store){object, EVERYWHERE}, anything);
        if (!old || object->is_constant || object == memory->outside || is_overwritten(memory, old))
            continue;
        struct contents *contents = spmd_filled_contents(pool, anything);
        contents->is_many = old->is_many;
        spmd_set_contents(memory, object, contents);
    }
}
