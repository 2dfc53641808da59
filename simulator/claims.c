/* Finds the active request that owns some bytes, at a cost that does not grow with their number.
 *
 * An owned buffer is filed under a power of two that is no less than its length, and under the
 * block of that size in which it starts. */
#include "simulator/communication.h"

enum {
    OBJECT_LEVEL = 37, /* A block of this size is longer than any object. */
    FEW_REQUESTS = 16,
};

static unsigned level_of(const struct buffer *buffer)
{
    unsigned level = buffer->spans || buffer->axes ? OBJECT_LEVEL : 0;
    while (level < OBJECT_LEVEL && INT64_C(1) << level < buffer->bytes)
        level++;
    return level;
}

static uint64_t key_of(const struct object *object, bool is_written, unsigned level, uint64_t block)
{
    uint64_t kind = (uint64_t)object->number << 8 | level << 1 | is_written;
    return hash_word(hash_word(0, kind), level == OBJECT_LEVEL ? 0 : block);
}

static uint64_t key_of_claim(const struct request *request, const struct buffer *buffer)
{
    unsigned level = level_of(buffer);
    return key_of(buffer->owned, buffer == &request->recv, level,
                  (uint64_t)buffer->address.bits >> level);
}

static void file_claim(struct request *request, struct buffer *buffer)
{
    struct process *process = request->process;
    if (!buffer->owned)
        return;
    uint64_t key = key_of_claim(request, buffer);
    buffer->claim = (struct claim_link){request, NULL, spmd_map_get(&process->claims, key)};
    if (buffer->claim.next)
        buffer->claim.next->claim.previous = buffer;
    spmd_map_put(process->machine->arena, &process->claims, key, buffer);
    process->claim_levels |= UINT64_C(1) << level_of(buffer);
}

static void drop_claim(struct request *request, struct buffer *buffer)
{
    struct process *process = request->process;
    struct claim_link link = buffer->claim;
    if (!link.owner)
        return;
    buffer->claim = (struct claim_link){0};
    if (link.next)
        link.next->claim.previous = link.previous;
    if (link.previous)
        link.previous->claim.next = link.next;
    else if (link.next)
        spmd_map_put(process->machine->arena, &process->claims, key_of_claim(request, buffer),
                     link.next);
    else
        spmd_map_remove(&process->claims, key_of_claim(request, buffer));
}

void spmd_list_as_active(struct request *request)
{
    struct process *process = request->process;
    request->position = process->active.count;
    PUSH(process->machine->arena, process->active, request);
    file_claim(request, &request->send);
    file_claim(request, &request->recv);
}

void spmd_deactivate_request(struct request *request)
{
    struct process *process = request->process;
    if (request->position == SIZE_MAX)
        return;
    LAST(process->active)->position = request->position;
    process->active.items[request->position] = LAST(process->active);
    process->active.count--;
    request->position = SIZE_MAX;
    drop_claim(request, &request->send);
    drop_claim(request, &request->recv);
}

static bool owns(const struct buffer *buffer, const struct touch *touch)
{
    return buffer->owned == touch->object &&
           spmd_buffer_covers(buffer, touch->address, touch->size);
}

static const struct request *ask_each(const struct process *process, const struct touch *touch)
{
    for (size_t i = 0; i < process->active.count; i++) {
        const struct request *request = process->active.items[i];
        if (owns(&request->recv, touch) || (touch->writes && owns(&request->send, touch)))
            return request;
    }
    return NULL;
}

static const struct request *ask_block(const struct process *process, const struct touch *touch,
                                       unsigned level, uint64_t block)
{
    for (unsigned is_written = !touch->writes; is_written < 2; is_written++)
        for (const struct buffer *buffer =
                 spmd_map_get(&process->claims, key_of(touch->object, is_written, level, block));
             buffer; buffer = buffer->claim.next)
            if (owns(buffer, touch))
                return buffer->claim.owner;
    return NULL;
}

const struct request *spmd_find_owner(const struct process *process, struct touch touch)
{
    if (process->active.count <= FEW_REQUESTS)
        return ask_each(process, &touch);
    const struct request *owner = NULL;
    for (unsigned level = 0; !owner && process->claim_levels >> level; level++) {
        if (!(process->claim_levels >> level & 1))
            continue;
        /* One more at each end: for what starts before, and for the address within its block. */
        uint64_t blocks = ((uint64_t)touch.size >> level) + 3;
        if (blocks > process->active.count)
            return ask_each(process, &touch);
        for (uint64_t i = 0; !owner && i < blocks; i++)
            owner = ask_block(process, &touch, level, ((uint64_t)touch.address >> level) + i - 1);
    }
    return owner;
}
