/* Objects: their storage, their addresses, and the checks on each access. */
#include "simulator/resources.h"
#include "simulator/task_flow.h"

#include <inttypes.h>

enum {
    OFFSET_BITS = 36,
    FIRST_SYMBOL = 1 << 26,
    SMALLEST_BLOCK = 16,
    /* So many objects stay dead before a number is used again. */
    QUARANTINE = 1024,
    FOREIGN_SIZE = 1024,
    MOST_KEPT = 256 << 20, /* By a search, in all objects. */
    LARGEST_REFILLED = 64 << 10,
    LONGEST_OVERRUN = 64 << 10,
    BYTES_PER_STEP = 64,
};

static unsigned class_of(size_t size)
{
    unsigned index = 0;
    while (index < POOL_CLASSES && ((size_t)SMALLEST_BLOCK << index) < size)
        index++;
    return index;
}

void *spmd_take_block(struct machine *machine, size_t size)
{
    unsigned index = class_of(size);
    machine->stored_bytes += (int64_t)size;
    machine->steps += (int64_t)size / BYTES_PER_STEP;
    if (index == POOL_CLASSES)
        return spmd_grow(machine->arena, NULL, 0, size);
    void **block = machine->pool[index];
    if (!block)
        return spmd_allocate(machine->arena, (size_t)SMALLEST_BLOCK << index);
    machine->pool[index] = *block;
    return block;
}

void spmd_return_block(struct machine *machine, void *block, size_t size)
{
    unsigned index = class_of(size);
    if (!block)
        return;
    machine->stored_bytes -= (int64_t)size;
    if (index == POOL_CLASSES) {
        spmd_release(machine->arena, block, size);
        return;
    }
    *(void **)block = machine->pool[index];
    machine->pool[index] = block;
}

static uint64_t number_at(int64_t address)
{
    return ((uint64_t)address + (UINT64_C(1) << (OFFSET_BITS - 1))) >> OFFSET_BITS;
}

int64_t spmd_offset_in_object(int64_t address)
{
    return sign_extend(address, OFFSET_BITS);
}

int64_t spmd_locate_symbol(const struct symbol *symbol)
{
    return (int64_t)(FIRST_SYMBOL + symbol->index) << OFFSET_BITS;
}

struct symbol *spmd_symbol_at(const struct program *program, int64_t address)
{
    uint64_t index = number_at(address) - FIRST_SYMBOL;
    return index < program->symbols.count ? program->symbols.items[index] : NULL;
}

struct cell spmd_create_object(struct process *process, enum object_kind kind, struct cell size,
                               uint8_t fill)
{
    struct spmd_arena *arena = process->machine->arena;
    if (is_doubtful(size.mark) && is_searching(process)) {
        kind = OBJECT_FOREIGN;
        size.bits = FOREIGN_SIZE;
        fill = mix_marks(size.mark, MARK_PLAIN);
    }
    if (size.bits < 0 || size.bits >> (OFFSET_BITS - 1) ||
        process->objects.count + 1 >= FIRST_SYMBOL) {
        spmd_crash(process, "allocates a size that is negative or too large");
        return plain_cell(0);
    }
    struct object *object = process->first_dead;
    if (process->dead_count > QUARANTINE && !object->owners) {
        process->first_dead = object->next_dead;
        process->dead_count--;
    } else {
        object = NEW(arena, struct object);
        PUSH(arena, process->objects, object);
        object->number = (uint32_t)process->objects.count;
    }
    *object = (struct object){.size = size.bits,
                              .origin = process->current ? process->current->op : NULL,
                              .number = object->number,
                              .birth = process->skip_serial,
                              .kind = kind,
                              .fill = fill};
    return plain_cell((int64_t)object->number << OFFSET_BITS);
}

struct cell spmd_create_foreign_object(struct process *process)
{
    struct cell address =
        spmd_create_object(process, OBJECT_FOREIGN, plain_cell(FOREIGN_SIZE), MARK_UNKNOWN);
    return make_cell(address.bits, MARK_FOREIGN);
}

struct cell spmd_create_string(struct process *process, const char *text, uint8_t mark)
{
    int64_t size = (int64_t)strlen(text) + 1;
    struct cell address = spmd_create_object(process, OBJECT_LIBRARY, plain_cell(size), mark);
    struct place place = spmd_access(process, address, size, MEMORY_WRITE);
    if (place.bytes)
        memcpy(place.bytes, text, (size_t)size);
    return address;
}

static void drop_contents(struct machine *machine, struct object *object)
{
    spmd_return_block(machine, object->bytes, 2 * (size_t)object->size);
    object->bytes = NULL;
}

void spmd_end_object(struct process *process, struct object *object)
{
    if (object->owners)
        spmd_check_ownership(process, object, (int64_t)object->number << OFFSET_BITS, object->size,
                             true);
    drop_contents(process->machine, object);
    object->is_dead = true;
    *(process->dead_count++ ? &process->last_dead->next_dead : &process->first_dead) = object;
    process->last_dead = object;
}

static bool is_shared_with_skip(const struct process *process, const struct object *object)
{
    return process->skips.count && object->birth < LAST(process->skips).serial;
}

void spmd_free_allocation(struct process *process, struct cell address)
{
    if (!address.bits || is_doubtful(address.mark))
        return;
    struct object *object = spmd_object_at(process, address.bits);
    if (object && !object->is_dead && object->lent_as) {
        spmd_blame_process(process, RULE_INVALID_ARGUMENT, "frees a tile that a task has got");
    } else if (object && !object->is_dead && !spmd_offset_in_object(address.bits) &&
               (object->kind == OBJECT_HEAP || object->kind == OBJECT_SYMMETRIC)) {
        if (!is_shared_with_skip(process, object))
            spmd_end_object(process, object);
    } else if (!is_searching(process)) {
        spmd_crash(process, "frees memory that is %s",
                   object && object->is_dead ? "freed already" : "not an allocation");
    }
}

struct cell spmd_resize_object(struct process *process, struct cell address, enum object_kind kind,
                               struct cell size)
{
    const struct object *old = spmd_object_at(process, address.bits);
    struct cell resized = spmd_create_object(process, kind, size, MARK_UNINITIALISED);
    if (old && resized.bits) {
        int64_t room = spmd_object_at(process, resized.bits)->size;
        spmd_move_memory(process, resized, address, old->size < room ? old->size : room);
    }
    spmd_free_allocation(process, address);
    return resized;
}

static struct object *global_object(struct process *process, struct symbol *symbol)
{
    struct spmd_arena *arena = process->machine->arena;
    struct object *object = spmd_map_get(&process->global_by_index, symbol->index);
    if (!object) {
        object = NEW(arena, struct object);
        PUSH(arena, process->globals, object);
        spmd_map_put(arena, &process->global_by_index, symbol->index, object);
        *object = (struct object){.size = spmd_size_of_global(symbol->op),
                                  .origin = symbol->op,
                                  .number = FIRST_SYMBOL + symbol->index,
                                  .birth = UINT32_MAX,
                                  .kind = OBJECT_GLOBAL};
        spmd_initialise_global(process, symbol, object);
        object->birth = 0;
    }
    return object;
}

struct object *spmd_object_at(struct process *process, int64_t address)
{
    uint64_t index = number_at(address) - 1;
    if (index < process->objects.count)
        return process->objects.items[index];
    struct symbol *symbol = spmd_symbol_at(process->machine->program, address);
    return symbol && !op_is_function(symbol->op) ? global_object(process, symbol) : NULL;
}

struct cell spmd_advance(struct cell address, struct cell index, int64_t scale)
{
    if (!is_doubtful(index.mark))
        return address_after(address, (int64_t)((uint64_t)index.bits * (uint64_t)scale));
    return make_cell(address.bits, address.mark > MARK_ADRIFT ? address.mark : MARK_ADRIFT);
}

static void note_doubt(struct process *process, const struct object *object)
{
    for (size_t i = process->skips.count; i-- && object->birth < process->skips.items[i].serial;)
        process->skips.items[i].has_changed = true;
}

void spmd_blur_object(struct process *process, struct object *object, uint8_t mark)
{
    if (object->is_constant || object->is_all_skipped || object->is_blurred)
        return;
    note_doubt(process, object);
    object->fill = mark;
    object->is_all_skipped = true;
    object->is_blurred = object->size > LARGEST_REFILLED && mark == MARK_SKIPPED;
    if (object->is_blurred) {
        spmd_let_contents_stray(process, object);
        drop_contents(process->machine, object);
    }
    if (object->bytes) {
        memset(object->bytes + object->size, mark, (size_t)object->size);
        process->machine->steps += object->size / BYTES_PER_STEP;
    }
}

static bool ensure_contents(struct process *process, struct object *object)
{
    struct machine *machine = process->machine;
    if (is_searching(process) &&
        (object->size > LARGEST_KEPT || machine->stored_bytes > MOST_KEPT)) {
        object->is_blurred = true;
        object->fill = MARK_SKIPPED;
    }
    if (object->is_blurred)
        return false;
    size_t size = (size_t)object->size;
    object->bytes = spmd_take_block(machine, 2 * size);
    memset(object->bytes, 0, size);
    memset(object->bytes + size, object->fill, size);
    return true;
}

/* In a real run, what is written just behind an object can usually be read back. The old storage
 * stays, since the caller may hold a place in it. */
static void allow_overrun(struct process *process, struct object *object, int64_t offset,
                          int64_t size)
{
    if (!is_searching(process) || object->is_dead || object->is_constant ||
        object->kind == OBJECT_FOREIGN || offset < 0 || size > LONGEST_OVERRUN ||
        offset + size - object->size + object->overrun > LONGEST_OVERRUN ||
        (!object->bytes && !ensure_contents(process, object)))
        return;
    size_t old_size = (size_t)object->size;
    size_t added = (size_t)(offset + size - object->size + object->overrun);
    uint8_t *bytes = spmd_take_block(process->machine, 2 * (old_size + added));
    uint8_t *marks = bytes + old_size + added;
    memcpy(bytes, object->bytes, old_size);
    memset(bytes + old_size, 0, added);
    memcpy(marks, object->bytes + old_size, old_size);
    memset(marks + old_size, MARK_UNINITIALISED, added);
    object->bytes = bytes;
    object->size += (int64_t)added;
    object->overrun += (int64_t)added;
}

/* Bad accesses break no rule of communication, so a search goes on where a real run would. */
static struct place refuse_access(struct process *process, const struct object *object,
                                  int64_t offset, int64_t size, bool writes)
{
    const char *verb = writes ? "writes" : "reads";
    if (object && object->is_dead && object->lent_as)
        spmd_blame_process(process, RULE_INVALID_ARGUMENT, "%s a tile after its task has ended",
                           verb);
    if (!object)
        spmd_crash(process, "%s through a null or invalid pointer", verb);
    else if (is_searching(process))
        return (struct place){.mark = object->kind == OBJECT_FOREIGN ? MARK_UNKNOWN
                                                                     : MARK_UNINITIALISED};
    else if (object->is_dead)
        spmd_crash(process, "%s memory that has been freed", verb);
    else if (object->is_constant && writes)
        spmd_crash(process, "writes to a constant");
    else
        spmd_crash(process,
                   "%s out of bounds: %" PRId64 " bytes at offset %" PRId64
                   " of an object of %" PRId64 " bytes",
                   verb, size, offset, object->size);
    return (struct place){.mark = MARK_UNINITIALISED};
}

static struct place access_doubtfully(struct process *process, struct cell address, bool writes)
{
    struct object *object = spmd_object_at(process, address.bits);
    if (!is_searching(process))
        spmd_crash(process, "accesses memory at an address that is not initialised");
    else if (writes && object && address.mark == MARK_ADRIFT)
        spmd_blur_object(process, object, MARK_SKIPPED);
    else if (writes && address.mark == MARK_SKIPPED)
        spmd_blur_strays(process, address.bits);
    else if (writes)
        spmd_rely_on(process, address.mark);
    return (struct place){.mark = mix_marks(address.mark, MARK_PLAIN)};
}

/* A write that may or may not happen leaves the old bits as the guess. */
static void write_weakly(struct process *process, const struct object *object, uint8_t *marks,
                         int64_t size)
{
    for (int64_t i = 0; i < size; i++) {
        if (marks[i] != MARK_SKIPPED)
            note_doubt(process, object);
        marks[i] = MARK_SKIPPED;
    }
}

struct place spmd_access(struct process *process, struct cell address, int64_t size,
                         enum access access)
{
    bool writes = access == MEMORY_WRITE || access == MEMORY_DELIVER;
    if (size <= 0)
        return (struct place){0};
    if (address.mark > MARK_FOREIGN)
        return access_doubtfully(process, address, writes);
    struct object *object = spmd_object_at(process, address.bits);
    int64_t offset = spmd_offset_in_object(address.bits);
    if (object && writes && size > object->size - offset)
        allow_overrun(process, object, offset, size);
    if (!object || object->is_dead || offset < 0 || size > object->size - offset ||
        (writes && object->is_constant))
        return refuse_access(process, object, offset, size, writes);
    if (object->owners && access <= MEMORY_WRITE && !process->skips.count)
        spmd_check_ownership(process, object, address.bits, size, writes);
    struct place place = {.mark = object->fill};
    if (object->bytes || ensure_contents(process, object))
        place = (struct place){object->bytes + offset, object->bytes + object->size + offset, 0};
    if (object->lent_as && access <= MEMORY_WRITE)
        spmd_check_access_mode(process, object, place.marks, size, writes);
    if (!place.bytes)
        return (struct place){.mark = object->fill};
    if (writes && is_shared_with_skip(process, object)) {
        write_weakly(process, object, place.marks, size);
        return (struct place){0};
    }
    if (writes) {
        object->is_all_skipped = object->have_contents_strayed = false;
        process->are_strays_blurred &= !object->is_stray;
    }
    return place;
}

void spmd_blur(struct process *process, struct cell address, int64_t size, uint8_t mark)
{
    struct object *object = spmd_object_at(process, address.bits);
    if (address.mark == MARK_SKIPPED)
        spmd_blur_strays(process, address.bits);
    if (!object || object->is_dead)
        return;
    int64_t offset = spmd_offset_in_object(address.bits);
    if (address.mark > MARK_FOREIGN || offset < 0 || (!offset && size >= object->size)) {
        spmd_blur_object(process, object, mark);
        return;
    }
    size = size < object->size - offset ? size : object->size - offset;
    struct place place = spmd_access(process, address, size, MEMORY_DELIVER);
    if (place.bytes)
        memset(place.marks, mark, (size_t)size);
}

void spmd_let_escape(struct process *process, int64_t address)
{
    struct object *object = spmd_object_at(process, address);
    if (!object && process->resources.count)
        spmd_lose_sight_of(process, address);
    if (!object || object->has_escaped || object->is_dead)
        return;
    object->has_escaped = true;
    PUSH(process->machine->arena, process->escaped, object);
}

static int64_t word_at(const struct object *object, int64_t offset)
{
    int64_t word = 0;
    memcpy(&word, object->bytes + offset, sizeof word);
    return word;
}

void spmd_blur_escaped(struct process *process)
{
    for (size_t i = 0; !process->has_called_unknown && i < process->globals.count; i++) {
        const struct object *global = process->globals.items[i];
        if (spmd_symbol_is_public(global->origin))
            spmd_let_escape(process, (int64_t)global->number << OFFSET_BITS);
    }
    process->has_called_unknown = true;
    for (size_t i = 0; i < process->escaped.count; i++) {
        struct object *object = process->escaped.items[i];
        process->machine->steps++;
        if (!object->has_escaped || object->is_dead || object->is_all_skipped)
            continue;
        for (int64_t offset = 0; object->bytes && offset + 8 <= object->size; offset += 8)
            spmd_let_escape(process, word_at(object, offset));
        spmd_blur_object(process, object, MARK_UNKNOWN);
    }
}
