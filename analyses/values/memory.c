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
        memory->targets, &(struct target){.object = object, .object_id = object->id}, 1);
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
    object->stamp = NULL;
}

void spmd_forget_recent(struct memory *memory, struct object *object)
{
    const struct contents *present = spmd_contents_of(memory, object);
    if (!present || !present->recent)
        return;
    struct contents *contents = spmd_copy_contents(memory->pool, present);
    contents->recent = NULL;
    spmd_set_contents(memory, object, contents);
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
