#include "analyses/values/memory.h"

#include "analyses/values/range.h"

/* The `data` of an address. The size is no operand: the address does not depend on it. */
struct allocation {
    const struct expr *size;
};

struct object *spmd_new_object(struct memory *memory, uint64_t key)
{
    struct object *object = NEW(memory->pool->arena, struct object);
    object->id = memory->object_count++;
    object->key = key;
    object->exposures = spmd_map_get(memory->exposed, key);
    object->start = spmd_make_targets(
        memory->pool->arena, &(struct target){.object = object, .object_id = object->id}, 1);
    return object;
}

struct expr *spmd_new_address(struct memory *memory, const struct object *object, struct expr *size)
{
    struct allocation *allocation = NEW(memory->pool->arena, struct allocation);
    allocation->size = size;
    return spmd_fresh_expr(
        memory->pool,
        (struct expr_parts){.kind = EXPR_SYMBOL, .data = allocation, .targets = object->start});
}

/* Whether the access starts at an allocation's address, and is as long as that. */
static bool is_whole(const struct expr *address, const struct expr *bytes)
{
    if (address->kind == EXPR_VIEW)
        address = address->operands[0];
    const struct allocation *allocation = address->kind == EXPR_SYMBOL ? address->data : NULL;
    return allocation && allocation->size && spmd_is_at_least(bytes, allocation->size);
}

struct access spmd_access_of(struct expr *address, struct expr *bytes, const struct spmd_op *op)
{
    if (expr_is_integer(bytes) && bytes->number >= 0 && bytes->number < UNBOUNDED)
        return (struct access){address, bytes->number, NULL, op};
    return (struct access){address, UNBOUNDED, is_whole(address, bytes) ? NULL : bytes, op};
}

struct contents *spmd_contents_of(struct memory *memory, struct object *object)
{
    if (object->scope_depth < memory->scope_depth && !object->is_constant)
        memory->import(memory->user, object);
    return object->contents;
}

struct object *spmd_sole_object(struct memory *memory, const struct expr *pointer)
{
    if (target_count(pointer->targets) != 1)
        return NULL;
    const struct target *target = &pointer->targets->items[0];
    const struct contents *contents = spmd_contents_of(memory, target->object);
    bool is_sole = contents && !contents->is_many && !target->at.offset && !target->at.stride;
    return is_sole ? target->object : NULL;
}

void spmd_set_contents(struct memory *memory, struct object *object, struct contents *contents)
{
    struct change change = {object, spmd_contents_of(memory, object), NULL};
    if (change.before == contents || object->is_constant)
        return;
    PUSH(memory->pool->arena, memory->trail, change);
    object->contents = contents;
}

/* What decides the bytes that an access touches in one target, or NULL if nothing is open. */
static struct expr *choice_of(struct memory *memory, struct access access,
                              const struct target *target, const struct contents *contents)
{
    bool is_exact = access.address->targets->count == 1 && !target->at.stride && !contents->is_many;
    return is_exact ? access.extent : spmd_both(memory->pool, access.address, access.extent);
}

static struct span span_of(struct access access, const struct target *target)
{
    bool is_exact = !target->at.stride && access.size < UNBOUNDED;
    /* Without an extent, an unbounded access is one of the whole object. */
    bool is_whole_object = access.size == UNBOUNDED && !access.extent;
    bool fits = access.size == UNBOUNDED || access.size <= target->within.length;
    return (struct span){target->at, access.size,
                         is_exact || is_whole_object || !fits ? (struct enclosure){0}
                                                              : target->within};
}

static const struct targets *outside_targets(struct memory *memory)
{
    return spmd_contents_of(memory, memory->outside)->layers.items[0].value->targets;
}

struct expr *spmd_load(struct memory *memory, struct access access)
{
    struct expr_pool *pool = memory->pool;
    const struct targets *targets = access.address->targets;
    if (!targets)
        return spmd_seed_expr(pool, SEED_UNKNOWN, access.op, 0, outside_targets(memory));
    struct expr *loaded = pool->undefined;
    for (uint32_t i = 0; i < targets->count; i++) {
        const struct target *target = &targets->items[i];
        const struct contents *contents = spmd_contents_of(memory, target->object);
        if (!contents)
            continue;
        struct expr *choice = choice_of(memory, access, target, contents);
        if (!choice && access.size == UNBOUNDED)
            choice = pool->undefined;
        struct expr *value = spmd_read_contents(pool, contents, span_of(access, target), choice);
        for (const struct exposure *exposure = target->object->exposures; exposure;
             exposure = exposure->next)
            if (spmd_spans_overlap(exposure->span, span_of(access, target)))
                value = spmd_seed_expr(pool, SEED_EXPOSED, exposure->op, 0, value->targets);
        /* What lies outside may change at any time, so no two loads are known to be equal. */
        if (target->object == memory->outside)
            value = spmd_seed_expr(pool, SEED_UNKNOWN, access.op, 0, value->targets);
        if (loaded == pool->undefined || value == pool->undefined) {
            loaded = loaded == pool->undefined ? value : loaded;
            continue;
        }
        loaded = spmd_intern_expr(
            pool, (struct expr_parts){
                      .kind = EXPR_FUNCTION,
                      .tag = FUNCTION_READ,
                      .targets = spmd_join_targets(pool->arena, loaded->targets, value->targets),
                      OPERANDS(loaded, value)});
    }
    return loaded;
}

static void escape(struct memory *memory, const struct expr *value, const struct spmd_op *op)
{
    struct expr_pool *pool = memory->pool;
    const struct targets *known = outside_targets(memory);
    const struct targets *targets = spmd_join_targets(
        pool->arena, known, spmd_shift_targets(pool->arena, value->targets, ANY_OFFSET));
    if (targets == known)
        return;
    struct contents *contents =
        spmd_filled_contents(pool, spmd_seed_expr(pool, SEED_UNKNOWN, op, 0, targets));
    contents->is_many = true;
    spmd_set_contents(memory, memory->outside, contents);
}

static void store_in(struct memory *memory, struct access access, const struct target *target,
                     struct expr *value)
{
    struct contents *contents = spmd_contents_of(memory, target->object);
    if (!contents || target->object->is_constant)
        return;
    struct expr *choice = choice_of(memory, access, target, contents);
    if (!choice && access.size == UNBOUNDED) {
        spmd_set_contents(memory, target->object, spmd_filled_contents(memory->pool, value));
        return;
    }
    if (contents->epoch != memory->epoch) {
        contents = spmd_copy_contents(memory->pool, contents);
        contents->epoch = memory->epoch;
        spmd_set_contents(memory, target->object, contents);
    }
    spmd_write_contents(memory->pool, contents, span_of(access, target), value, choice);
}

void spmd_store(struct memory *memory, struct access access, struct expr *value)
{
    const struct targets *targets = access.address->targets;
    if (!targets)
        escape(memory, value, access.op);
    for (uint32_t i = 0; i < target_count(targets); i++) {
        if (targets->items[i].object == memory->outside)
            escape(memory, value, access.op);
        else
            store_in(memory, access, &targets->items[i], value);
    }
}

void spmd_promise(struct memory *memory, struct access access, struct expr *value)
{
    const struct targets *targets = access.address->targets;
    bool is_one = target_count(targets) == 1 && !targets->items[0].at.stride;
    struct contents *contents = is_one ? spmd_contents_of(memory, targets->items[0].object) : NULL;
    if (contents && !contents->is_many && !targets->items[0].at.offset && access.size == UNBOUNDED)
        access.extent = NULL;
    spmd_store(memory, access, value);
}

bool spmd_expose_memory(struct memory *memory, struct access access)
{
    bool is_new = false;
    for (uint32_t i = 0; i < target_count(access.address->targets); i++) {
        const struct target *target = &access.address->targets->items[i];
        struct exposure added = {span_of(access, target), access.op, target->object->exposures};
        const struct exposure *known = added.next;
        while (known && !same_span(known->span, added.span))
            known = known->next;
        if (known)
            continue;
        is_new = true;
        target->object->exposures = spmd_copy(memory->pool->arena, &added, sizeof added);
        spmd_map_put(memory->pool->arena, memory->exposed, target->object->key,
                     target->object->exposures);
    }
    return is_new;
}

size_t spmd_mark_memory(struct memory *memory)
{
    memory->epoch++;
    return memory->trail.count;
}

struct changes spmd_changes_since(struct memory *memory, size_t mark)
{
    struct changes changes = {0};
    uint32_t seen = spmd_new_mark(memory->pool);
    memory->epoch++;
    for (size_t i = mark; i < memory->trail.count; i++) {
        struct change change = memory->trail.items[i];
        change.after = change.object->contents;
        if (change.object->mark != seen && change.after != change.before)
            PUSH(memory->pool->arena, changes, change);
        change.object->mark = seen;
    }
    return changes;
}

void spmd_undo_memory(struct memory *memory, size_t mark)
{
    memory->epoch++;
    while (memory->trail.count > mark) {
        struct change change = POP(memory->trail);
        change.object->contents = change.before;
    }
}

void spmd_apply_changes(struct memory *memory, const struct changes *changes)
{
    for (size_t i = 0; i < changes->count; i++)
        spmd_set_contents(memory, changes->items[i].object, changes->items[i].after);
}

static void mark_targets(const struct targets *targets, uint32_t mark)
{
    for (uint32_t i = 0; i < target_count(targets); i++)
        targets->items[i].object->mark = mark;
}

uint32_t spmd_mark_referenced(struct memory *memory, const struct changes *changes,
                              struct expr *const *values, size_t count)
{
    uint32_t mark = spmd_new_mark(memory->pool);
    for (size_t i = 0; i < count; i++)
        mark_targets(values[i]->targets, mark);
    for (size_t i = 0; i < changes->count; i++)
        for (size_t part = 0; part < part_count(changes->items[i].after); part++)
            mark_targets(part_at(changes->items[i].after, part)->value->targets, mark);
    return mark;
}
