#include "analyses/values/memory.h"

#include "analyses/values/range.h"
#include "analyses/values/recent.h"

const struct allocation spmd_unsized_allocation = {NULL};

struct object *spmd_new_object(struct memory *memory, uint64_t key)
{
    struct object *object = NEW(memory->pool->arena, struct object);
    object->id = memory->object_count++;
    object->key = key;
    object->exposures = spmd_map_get(memory->exposed, key);
    object->is_raced = memory->races && spmd_map_get(memory->races, key);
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

bool spmd_is_whole(const struct expr *address, const struct expr *bytes)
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
    return (struct access){address, UNBOUNDED, spmd_is_whole(address, bytes) ? NULL : bytes, op};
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

void spmd_replace_contents(struct object *object, struct contents *contents)
{
    if (object->is_raced && contents)
        contents->recent = NULL;
    object->contents = contents;
    object->stamp = NULL;
    unsettle(object);
}

void spmd_add_to_trail(struct memory *memory, struct object *object, struct contents *before)
{
    PUSH(memory->pool->arena, memory->trail, (struct undoing){object, before, object->written_at});
    object->written_at = memory->trail.count;
}

void spmd_set_contents(struct memory *memory, struct object *object, struct contents *contents)
{
    struct contents *before = spmd_contents_of(memory, object);
    if (before == contents || object->is_constant)
        return;
    spmd_add_to_trail(memory, object, before);
    spmd_replace_contents(object, contents);
}

void spmd_note_store(struct memory *memory, struct store store)
{
    if (memory->scope_depth)
        PUSH(memory->pool->arena, memory->stores, store);
}

void spmd_forget_stored(struct memory *memory, struct store store)
{
    const struct contents *present = spmd_contents_of(memory, store.object);
    if (!present || !present->recent)
        return;
    const struct recent_write *kept = spmd_forget_writes(memory->pool, present->recent, store.span);
    if (kept == present->recent)
        return;
    struct contents *contents = spmd_copy_contents(memory->pool, present);
    contents->recent = kept;
    spmd_set_contents(memory, store.object, contents);
}

void spmd_forget_recent(struct memory *memory, struct object *object)
{
    spmd_forget_stored(memory, (struct store){object, EVERYWHERE});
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
        const struct undoing *entry = &memory->trail.items[i];
        struct change change = {entry->object, entry->before, entry->object->contents};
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
        struct undoing entry = POP(memory->trail);
        entry.object->contents = entry.before;
        entry.object->written_at = entry.written_at;
        unsettle(entry.object);
    }
}

void spmd_apply_changes(struct memory *memory, const struct changes *changes)
{
    for (size_t i = 0; i < changes->count; i++)
        spmd_set_contents(memory, changes->items[i].object, changes->items[i].after);
}

struct search {
    struct spmd_arena *arena;
    uint32_t mark;
    VECTOR(struct object *) open;
};

static void mark_targets(struct search *search, const struct targets *targets)
{
    for (uint32_t i = 0; i < target_count(targets); i++) {
        struct object *object = targets->items[i].object;
        if (object->mark != search->mark && object->newborn)
            PUSH(search->arena, search->open, object);
        object->mark = search->mark;
    }
}

static void mark_contents(struct search *search, const struct contents *contents)
{
    for (size_t part = 0; part < part_count(contents); part++)
        mark_targets(search, part_at(contents, part)->value->targets);
}

uint32_t spmd_mark_referenced(struct memory *memory, const struct changes *changes,
                              struct expr *const *values, size_t count)
{
    struct search search = {.arena = memory->pool->arena, .mark = spmd_new_mark(memory->pool)};
    bool has_newborn = false;
    for (size_t i = 0; i < changes->count; i++) {
        const struct change *change = &changes->items[i];
        change->object->newborn = change->before ? NULL : change->after;
        has_newborn |= change->object->newborn != NULL;
    }
    for (size_t i = 0; i < count && has_newborn; i++)
        mark_targets(&search, values[i]->targets);
    for (size_t i = 0; i < changes->count && has_newborn; i++)
        if (changes->items[i].before)
            mark_contents(&search, changes->items[i].after);
    while (search.open.count)
        mark_contents(&search, POP(search.open)->newborn);
    for (size_t i = 0; i < changes->count; i++)
        changes->items[i].object->newborn = NULL;
    return search.mark;
}
