/* Typed values between slots and memory. Memory is little-endian, as the host is taken to be. */
#include "simulator/actions.h"

static uint8_t mark_of_place(struct place place, int64_t size)
{
    uint8_t mark = place.mark;
    if (place.bytes && size == sizeof(uint64_t) &&
        !memcmp(place.marks, place.marks + 1, sizeof(uint64_t) - 1))
        size = 1;
    for (int64_t i = 0; place.bytes && i < size; i++)
        mark = place.marks[i] > mark ? place.marks[i] : mark;
    return mark;
}

/* A copy of a constant size is one instruction, and any other a call. */
static void copy_scalar(void *to, const void *from, int64_t size)
{
    if (size == sizeof(uint64_t))
        memcpy(to, from, sizeof(uint64_t));
    else if (size == sizeof(uint32_t))
        memcpy(to, from, sizeof(uint32_t));
    else
        memcpy(to, from, (size_t)size);
}

static int64_t scalar_size(const struct spmd_type *type)
{
    return type->kind == TYPE_MEMREF || type->kind == TYPE_FUNCTION ? 8
           : type->size < 0                                         ? 0
                                                                    : type->size;
}

void spmd_set_value(struct cell *value, const struct spmd_type *type, struct cell scalar)
{
    value[0] = scalar;
    if (type_is_integer_like(type))
        value[0].bits = sign_extend(scalar.bits, type->width);
    for (size_t i = 0; is_held_as_bytes(type) && i < slots_for(type); i++) {
        value[i].bits = i ? 0 : scalar.bits;
        memset(value[i].marks, scalar.mark, sizeof value[i].marks);
    }
    if (type->kind != TYPE_MEMREF)
        return;
    int64_t strides[MAX_MEMREF_RANK] = {0};
    int64_t offset = 0;
    bool is_strided = !type->is_unranked && spmd_memref_strides(type, strides, &offset);
    value[MEMREF_OFFSET] = plain_cell(offset == DYNAMIC ? 0 : offset);
    for (uint32_t i = 0; i < type->rank; i++) {
        value[MEMREF_SIZES + i] = plain_cell(type->shape[i]);
        value[MEMREF_SIZES + type->rank + i] = is_strided && strides[i] != DYNAMIC
                                                   ? plain_cell(strides[i])
                                                   : make_cell(1, MARK_UNKNOWN);
    }
}

static struct cell invent_pointer(struct process *process, uint8_t mark)
{
    struct cell pointer = spmd_create_foreign_object(process);
    if (pointer.bits)
        spmd_object_at(process, pointer.bits)->is_behind_unset_pointer = mark == MARK_UNINITIALISED;
    return pointer;
}

void spmd_set_doubtful(struct process *process, struct cell *value, const struct spmd_type *type,
                       uint8_t mark)
{
    bool is_foreign = type_is_buffer(type) && is_searching(process) && mark != MARK_SKIPPED;
    spmd_set_value(value, type, is_foreign ? invent_pointer(process, mark) : make_cell(0, mark));
}

void spmd_decode_value(struct process *process, struct place place, const struct spmd_type *type,
                       struct cell *value)
{
    if (is_held_as_bytes(type)) {
        spmd_set_value(value, type, make_cell(0, place.mark));
        for (int64_t i = 0; place.bytes && i < type->size; i += 8) {
            size_t part = (size_t)(type->size - i < 8 ? type->size - i : 8);
            memcpy(&value[i / 8].bits, place.bytes + i, part);
            memcpy(value[i / 8].marks, place.marks + i, part);
        }
        return;
    }
    int64_t size = scalar_size(type);
    struct cell scalar = make_cell(0, mark_of_place(place, size));
    if (place.bytes)
        copy_scalar(&scalar.bits, place.bytes, size);
    /* Compilers load small structures whole, with their padding; a plain run must not blame that.
     */
    if (scalar.mark == MARK_UNINITIALISED && place.bytes && size && !is_searching(process) &&
        memcmp(place.marks, place.marks + 1, (size_t)size - 1) != 0)
        scalar.mark = MARK_PLAIN;
    if (type->kind == TYPE_FLOAT && type->width == 32) {
        float narrow = 0;
        memcpy(&narrow, &scalar.bits, sizeof narrow);
        scalar.bits = bits_of_real(narrow);
    }
    if (type_is_buffer(type) && is_searching(process) &&
        (scalar.mark == MARK_UNKNOWN || scalar.mark == MARK_UNINITIALISED)) {
        if (!spmd_object_at(process, scalar.bits))
            scalar = invent_pointer(process, scalar.mark);
        scalar.mark = MARK_FOREIGN;
        spmd_encode_value(place, type, &scalar);
    }
    spmd_set_value(value, type, scalar);
}

void spmd_encode_value(struct place place, const struct spmd_type *type, const struct cell *value)
{
    if (!place.bytes)
        return;
    if (is_held_as_bytes(type)) {
        for (int64_t i = 0; i < type->size; i += 8) {
            size_t part = (size_t)(type->size - i < 8 ? type->size - i : 8);
            memcpy(place.bytes + i, &value[i / 8].bits, part);
            memcpy(place.marks + i, value[i / 8].marks, part);
        }
        return;
    }
    int64_t bits = type_is_integer(type, 1) ? value->bits & 1 : value->bits;
    if (type->kind == TYPE_FLOAT && type->width == 32) {
        float narrow = (float)real_of_bits(bits);
        memcpy(&bits, &narrow, sizeof narrow);
    }
    uint8_t marks[sizeof bits];
    memset(marks, value->mark, sizeof marks);
    copy_scalar(place.bytes, &bits, scalar_size(type));
    copy_scalar(place.marks, marks, scalar_size(type));
}

void spmd_load_value(struct process *process, struct cell address, const struct spmd_type *type,
                     struct cell *value)
{
    if (address.mark > MARK_FOREIGN && (type_is_buffer(type) || is_held_as_bytes(type)))
        spmd_note_blind_load(process, address);
    spmd_decode_value(process, spmd_access(process, address, scalar_size(type), MEMORY_READ), type,
                      value);
}

void spmd_store_value(struct process *process, struct cell address, const struct spmd_type *type,
                      const struct cell *value)
{
    size_t size = (size_t)scalar_size(type);
    struct place place = spmd_access(process, address, (int64_t)size, MEMORY_WRITE);
    for (size_t i = 0; !place.bytes && type->kind != TYPE_FLOAT && 8 * i < size; i++)
        spmd_let_stray(process, value[i].bits);
    int64_t before = 0;
    bool is_watched = process->polling.failures && place.bytes && size <= sizeof before;
    if (is_watched)
        memcpy(&before, place.bytes, size);
    spmd_encode_value(place, type, value);
    process->writes += !is_watched || memcmp(&before, place.bytes, size) != 0;
}

struct cell spmd_load_integer(struct process *process, struct cell address, int64_t size)
{
    struct cell value;
    struct spmd_type type = {.kind = TYPE_INTEGER, .width = 8 * (uint32_t)size, .size = size};
    spmd_load_value(process, address, &type, &value);
    return value;
}

void spmd_store_integer(struct process *process, struct cell address, int64_t size,
                        struct cell value)
{
    struct spmd_type type = {.kind = TYPE_INTEGER, .width = 8 * (uint32_t)size, .size = size};
    spmd_store_value(process, address, &type, &value);
}

void spmd_copy_bytes(struct place to, struct place from, int64_t size)
{
    if (to.bytes && from.bytes) {
        memmove(to.bytes, from.bytes, (size_t)size);
        memmove(to.marks, from.marks, (size_t)size);
    } else if (to.bytes) {
        memset(to.bytes, 0, (size_t)size);
        memset(to.marks, from.mark, (size_t)size);
    }
}

void spmd_move_memory(struct process *process, struct cell to, struct cell from, int64_t size)
{
    struct place target = spmd_access(process, to, size, MEMORY_WRITE);
    struct place source = spmd_access(process, from, size, MEMORY_READ);
    if (from.mark > MARK_FOREIGN)
        spmd_note_blind_load(process, from);
    if (!target.bytes)
        spmd_let_words_stray(process, source.bytes, size);
    spmd_copy_bytes(target, source, size);
    process->machine->steps += target.bytes ? size / 64 : 0;
    process->writes++;
}

void spmd_fill_memory(struct process *process, struct cell to, struct cell byte, int64_t size)
{
    struct place place = spmd_access(process, to, size, MEMORY_WRITE);
    if (!place.bytes)
        return;
    memset(place.bytes, (uint8_t)byte.bits, (size_t)size);
    memset(place.marks, byte.mark, (size_t)size);
    process->machine->steps += size / 64;
}

void spmd_run_pointer_load(struct process *process, struct step *step)
{
    spmd_load_value(process, *operand_of(process, step, 0), op_result(step->op, 0)->type,
                    results_of(process, step));
}

void spmd_run_pointer_store(struct process *process, struct step *step)
{
    spmd_store_value(process, *operand_of(process, step, 1), op_operand(step->op, 0)->type,
                     operand_of(process, step, 0));
}

/* Moves a member between an aggregate's slots and its own. */
static void move_member(struct process *process, const struct step *step, struct cell *aggregate,
                        struct cell *member, bool inserts)
{
    const struct spmd_attr *position = op_attr(step->op, "position");
    const struct spmd_type *type = op_operand(step->op, 0)->type;
    if (type->size < 0) {
        spmd_give_up(process, "the size of this aggregate is unknown");
        return;
    }
    int64_t offset = 0;
    for (uint32_t i = 0; i < position->count; i++) {
        int64_t index = position->integers[i];
        bool is_array = type->kind == TYPE_ARRAY;
        offset +=
            is_array ? index * type->element->size : spmd_member_offset(type, (uint32_t)index);
        type = is_array ? type->element : type->members[index];
    }
    size_t size = (size_t)scalar_size(type);
    uint8_t *block = spmd_take_block(process->machine, 2 * size);
    struct place place = {block, block + size, 0};
    if (inserts)
        spmd_encode_value(place, type, member);
    for (size_t i = 0, at = (size_t)offset; i < size; i++, at++) {
        uint8_t *byte = (uint8_t *)&aggregate[at / 8].bits + at % 8;
        uint8_t *mark = &aggregate[at / 8].marks[at % 8];
        *(inserts ? byte : &place.bytes[i]) = inserts ? place.bytes[i] : *byte;
        *(inserts ? mark : &place.marks[i]) = inserts ? place.marks[i] : *mark;
    }
    if (!inserts)
        spmd_decode_value(process, place, type, member);
    spmd_return_block(process->machine, block, 2 * size);
}

void spmd_run_extract(struct process *process, struct step *step)
{
    move_member(process, step, operand_of(process, step, 0), results_of(process, step), false);
}

void spmd_run_insert(struct process *process, struct step *step)
{
    if (step->result != step->operands[0])
        memcpy(results_of(process, step), operand_of(process, step, 0),
               slots_for(op_result(step->op, 0)->type) * sizeof(struct cell));
    move_member(process, step, results_of(process, step), operand_of(process, step, 1), true);
}
