/* Strays: the objects that a pointer marked MARK_SKIPPED may point to.
 *
 * An object strays when its address goes where the run does not follow it. A write through such a
 * pointer then blurs the strays, and all other memory stays certain. */
#include "simulator/resources.h"

enum {
    OBJECTS_PER_STEP = 4,
    WORDS_PER_STEP = 8,
};

void spmd_let_stray(struct process *process, int64_t bits)
{
    struct object *object = spmd_object_at(process, bits);
    if (!object && process->resources.count)
        spmd_lose_sight_of(process, bits);
    if (!object || object->is_stray || object->is_dead || object->is_constant)
        return;
    object->is_stray = true;
    process->are_strays_blurred = false;
    PUSH(process->machine->arena, process->strays, object);
}

void spmd_let_words_stray(struct process *process, const uint8_t *bytes, int64_t size)
{
    for (int64_t offset = 0; bytes && offset + 8 <= size; offset += 8) {
        int64_t word = 0;
        memcpy(&word, bytes + offset, sizeof word);
        if (word)
            spmd_let_stray(process, word);
    }
    process->machine->steps += bytes ? size / 8 / WORDS_PER_STEP : 0;
}

void spmd_let_contents_stray(struct process *process, struct object *object)
{
    if (!object || object->have_contents_strayed)
        return;
    object->have_contents_strayed = true;
    spmd_let_words_stray(process, object->bytes, object->size);
}

void spmd_note_blind_load(struct process *process, struct cell address)
{
    spmd_let_contents_stray(process, spmd_object_at(process, address.bits));
    if (address.mark == MARK_SKIPPED && !process->has_read_from_strays) {
        process->has_read_from_strays = true;
        process->are_strays_blurred = false;
    }
}

void spmd_blur_strays(struct process *process, int64_t guess)
{
    spmd_let_stray(process, guess);
    if (process->are_strays_blurred)
        return;
    for (size_t i = 0; i < process->strays.count; i++) {
        struct object *object = process->strays.items[i];
        if (!object->is_stray || object->is_dead)
            continue;
        if (process->has_read_from_strays)
            spmd_let_contents_stray(process, object);
        spmd_blur_object(process, object, MARK_SKIPPED);
    }
    process->machine->steps += (int64_t)process->strays.count / OBJECTS_PER_STEP;
    process->are_strays_blurred = true;
}
