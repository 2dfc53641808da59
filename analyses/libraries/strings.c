/* Strings. Writing one leaves the bytes after its end as they were, but no function on strings
 * reads those. So it is kept as a recent write, which only such functions recall. */
#include "analyses/libraries/calls.h"
#include "analyses/values/recent.h"

enum {
    SELECTION_DEPTH = 2,
    MOST_TARGETS = 8,
};

/* What all of the pointer's targets agree on. */
static struct expr *recall_directly(struct memory *memory, struct expr *address)
{
    struct expr *text = NULL;
    for (uint32_t i = 0; i < target_count(address->targets); i++) {
        struct object *object = address->targets->items[i].object;
        const struct contents *contents = spmd_contents_of(memory, object);
        if (!contents)
            continue;
        struct expr *held = spmd_recall_text(contents->recent, address);
        if (!held || (text && held != text) || object->exposures)
            return NULL;
        text = held;
    }
    return text;
}

/* The bytes up to the end of the array that the pointer is in, or 0 if that is not known. */
static int64_t room_after(const struct expr *address)
{
    const struct target *target =
        target_count(address->targets) == 1 ? address->targets->items : NULL;
    if (!target || target->at.stride || target->within.stride)
        return 0;
    if (target->within.length)
        return (int64_t)target->within.offset + target->within.length - target->at.offset;
    const struct allocation *allocation = address->kind == EXPR_SYMBOL ? address->data : NULL;
    bool is_sized = allocation && allocation->size && expr_is_integer(allocation->size);
    return is_sized ? allocation->size->number : 0;
}

/* An access with an end sees that the array was overwritten, as by a broadcast. */
static struct expr *read_array(const struct library_call *call, struct expr *address)
{
    struct access access = text_from(call, address);
    int64_t room = room_after(address);
    if (room > 0 && room < UNBOUNDED)
        access.size = room;
    return spmd_load(&call->flow->memory, access);
}

static struct expr *recall(const struct library_call *call, struct expr *address, unsigned depth)
{
    struct expr_pool *pool = call->flow->pool;
    struct expr *text = recall_directly(&call->flow->memory, address);
    struct expr *arms[2];
    struct expr *condition = text || !depth ? NULL : spmd_split_pointer(pool, address, arms);
    if (!condition)
        return text;
    struct expr *texts[] = {recall(call, arms[0], depth - 1), recall(call, arms[1], depth - 1)};
    if (!texts[0] && !texts[1])
        return NULL;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (!texts[i])
            texts[i] = read_array(call, arms[i]);
    return spmd_select(pool, condition, texts[0], texts[1]);
}

struct expr *spmd_read_string(const struct library_call *call, uint32_t index)
{
    struct expr *address = argument_address(call, index);
    struct expr *text = recall(call, address, SELECTION_DEPTH);
    if (text && spmd_is_racy_read(&call->flow->memory, text_from(call, address)))
        text = NULL;
    return text ? spmd_refine(call->flow->pool, text) : read_array(call, address);
}

void spmd_note_string(const struct library_call *call, uint32_t index, struct expr *text)
{
    struct memory *memory = &call->flow->memory;
    struct expr *address = argument_address(call, index);
    const struct targets *targets = address->targets;
    bool has_room = letter_of(call, index) != 'W' || call->bytes->low > 0;
    if (!(call->row->flags & ON_STRINGS) || !has_room || text->is_varying || text->is_fleeting ||
        address->is_fleeting || target_count(targets) > MOST_TARGETS)
        return;
    for (uint32_t i = 0; i < target_count(targets); i++) {
        const struct target *target = &targets->items[i];
        struct contents *contents = spmd_contents_of(memory, target->object);
        if (!contents || target->object == memory->outside)
            continue;
        struct recent_write write = {.kind = WRITE_OF_STRING,
                                     .address = address,
                                     .span = {target->at, UNBOUNDED, target->within},
                                     .value = text};
        contents = spmd_copy_contents(memory->pool, contents);
        contents->recent = spmd_remember(memory->pool, contents->recent, write);
        spmd_set_contents(memory, target->object, contents);
    }
}
