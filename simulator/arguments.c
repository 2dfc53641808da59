/* Reads and checks the arguments of communication. */
#include "ir/print.h"
#include "simulator/faults.h"

#include <inttypes.h>

struct cell *spmd_find_role(const struct process *process, const struct step *step, enum role role)
{
    const char *found = strchr(step->roles, (int)role);
    return found ? operand_of(process, step, (uint32_t)(found - step->roles)) : NULL;
}

int64_t spmd_relied_operand(struct process *process, uint32_t index)
{
    struct cell operand = *operand_of(process, process->current, index);
    spmd_rely_on(process, operand.mark);
    return operand.bits;
}

bool spmd_is_made_up(struct process *process, uint8_t mark)
{
    /* Nobody need run the program with the input that the search made up. */
    bool is_made_up = is_input(mark) || (is_doubtful(mark) && is_searching(process));
    if (is_made_up)
        spmd_give_up(process, "an input is out of range");
    return is_made_up;
}

static bool check_number(struct process *process, struct cell number, const char *what,
                         struct span range, const char *name_of_last)
{
    struct spmd_arena *arena = process->machine->arena;
    spmd_rely_on(process, number.mark);
    if (number.bits >= range.start && number.bits <= range.end)
        return true;
    if (spmd_is_made_up(process, number.mark))
        return false;
    spmd_blame_process(process, RULE_INVALID_ARGUMENT,
                       "passes the %s %" PRId64 " to %s, which is %s", what, number.bits,
                       name_of(process->current),
                       number.bits < 0 ? "negative"
                       : number.bits < range.start
                           ? spmd_format(arena, "below %" PRId64, range.start)
                           : spmd_format(arena, "above %s%" PRId64, name_of_last, range.end));
    spmd_stop_at_fault(process);
    return false;
}

bool spmd_check_range(struct process *process, struct cell number, const char *what, int64_t least,
                      int64_t most)
{
    return check_number(process, number, what, (struct span){least, most}, "");
}

bool spmd_check_rank(struct process *process, struct cell rank, const char *what, int64_t size)
{
    return check_number(process, rank, what, (struct span){0, size - 1}, "the last rank, ");
}

bool spmd_read_in_range(struct process *process, enum role role, const char *what, int64_t least,
                        int64_t most, int64_t *value)
{
    struct cell cell = *spmd_find_role(process, process->current, role);
    bool is_peer = role == ROLE_PEER || role == ROLE_RECV_PEER;
    *value = cell.bits;
    if (is_peer && cell.bits == NULL_PEER)
        least = NULL_PEER;
    return check_number(process, cell, what, (struct span){least, most},
                        is_peer || role == ROLE_ROOT ? "the last rank, " : "");
}

struct fault *spmd_reject_handle(struct process *process, enum rule rule, struct cell handle,
                                 const char *what)
{
    if (is_doubtful(handle.mark) && handle.mark != MARK_UNINITIALISED) {
        spmd_give_up(process, "the %s is unknown", what);
        return NULL;
    }
    /* One that was never set is wrong whatever its bits are, so this is no guess. */
    struct fault *fault = spmd_blame_process(process, rule, "passes %s %s to %s",
                                             handle.mark == MARK_UNINITIALISED ? "an uninitialised"
                                             : handle.bits                     ? "an invalid"
                                                                               : "a null",
                                             what, name_of(process->current));
    spmd_stop_at_fault(process);
    return fault;
}

const char *spmd_find_memory_flaw(struct process *process, int64_t address, struct span bytes,
                                  int64_t capacity)
{
    int64_t first = address_after(plain_cell(address), bytes.start).bits;
    const struct object *object = spmd_object_at(process, first);
    if (!object || object->is_dead)
        return object ? "has been freed" : address ? "is at an invalid address" : "is null";
    if (object->kind == OBJECT_GLOBAL && !object->size)
        return NULL;
    bool has_bounds = object->kind != OBJECT_FOREIGN;
    if (has_bounds && spmd_offset_in_object(first) < 0)
        return "starts before its memory";
    /* Sizes count from the address, unless the datatype leads to another object. */
    int64_t base = spmd_object_at(process, address) == object ? 0 : bytes.start;
    int64_t room = object->size - object->overrun -
                   spmd_offset_in_object(address_after(plain_cell(address), base).bits);
    if (capacity >= 0 && !base && (!has_bounds || capacity < room))
        room = capacity;
    else if (!has_bounds)
        return NULL;
    uint64_t needed = (uint64_t)bytes.end - (uint64_t)base;
    if (base ? room >= 0 && (uint64_t)room >= needed : room >= bytes.end)
        return NULL;
    return spmd_format(process->machine->arena,
                       "is too small: it holds %" PRId64 " bytes, and %" PRIu64 " are needed",
                       room < 0 ? 0 : room, needed);
}

static bool reject_memory(struct process *process, const char *what, const char *flaw,
                          const struct object *object)
{
    spmd_note_memory(spmd_blame_process(process, RULE_INVALID_ARGUMENT, "passes %s %s that %s",
                                        name_of(process->current), what, flaw),
                     object);
    spmd_stop_at_fault(process);
    return false;
}

static const char *find_array_flaw(struct process *process, struct cell address, int64_t bytes)
{
    return bytes && !is_doubtful(address.mark)
               ? spmd_find_memory_flaw(process, address.bits, (struct span){0, bytes}, -1)
               : NULL;
}

bool spmd_check_array(struct process *process, enum role role, const char *what, int64_t bytes)
{
    struct cell address = *spmd_find_role(process, process->current, role);
    const struct object *object = spmd_object_at(process, address.bits);
    const char *flaw = object ? find_array_flaw(process, address, bytes) : NULL;
    return !flaw || reject_memory(process, what, flaw, object);
}

bool spmd_open_array(struct process *process, uint32_t operand, const char *what, int64_t count,
                     struct array *array)
{
    enum role role = (enum role)process->current->roles[operand];
    bool is_wide = role == ROLE_OFFSETS || role == ROLE_DATATYPES || role == ROLE_RECV_DATATYPES;
    *array =
        (struct array){process, *operand_of(process, process->current, operand), is_wide ? 8 : 4};
    const char *flaw = find_array_flaw(process, array->address, count * array->entry_size);
    if (flaw)
        return reject_memory(process, spmd_format(process->machine->arena, "an array of %s", what),
                             flaw, spmd_object_at(process, array->address.bits));
    process->machine->steps += count;
    if (process->machine->steps >= process->machine->step_limit)
        spmd_give_up(process, "the array is too long");
    return is_running(process);
}

struct cell spmd_entry_of(const struct array *array, int64_t index)
{
    return spmd_load_integer(array->process,
                             address_after(array->address, index * array->entry_size),
                             array->entry_size);
}

int64_t spmd_relied_entry(const struct array *array, int64_t index)
{
    struct cell entry = spmd_entry_of(array, index);
    spmd_rely_on(array->process, entry.mark);
    return entry.bits;
}

void spmd_set_entry(const struct array *array, int64_t index, struct cell value)
{
    spmd_store_integer(array->process, address_after(array->address, index * array->entry_size),
                       array->entry_size, value);
}

bool spmd_check_allocation(struct process *process)
{
    struct cell address = *spmd_find_role(process, process->current, ROLE_BUFFER);
    const struct object *object = spmd_object_at(process, address.bits);
    if (!object || is_doubtful(address.mark) || object->kind == OBJECT_FOREIGN)
        return true;
    const char *flaw = object->is_dead                       ? "has been freed"
                       : object->kind != OBJECT_SYMMETRIC    ? "is not a symmetric allocation"
                       : spmd_offset_in_object(address.bits) ? "is only a part of an allocation"
                                                             : NULL;
    return !flaw || reject_memory(process, "memory", flaw, object);
}

/* NULL if C has no plain name for it. */
static const char *name_in_c(const struct spmd_type *type)
{
    static const struct {
        enum type_kind kind;
        uint32_t width;
        const char *names[2]; /* Signed and unsigned. */
    } scalars[] = {
        {TYPE_INTEGER, 1, {"bool", "bool"}},
        {TYPE_INTEGER, 8, {"char", "unsigned char"}},
        {TYPE_INTEGER, 16, {"short", "unsigned short"}},
        {TYPE_INTEGER, 32, {"int", "unsigned"}},
        {TYPE_INTEGER, 64, {"long", "unsigned long"}},
        {TYPE_FLOAT, 32, {"float"}},
        {TYPE_FLOAT, 64, {"double"}},
        {TYPE_FLOAT, 80, {"long double"}},
    };
    for (size_t i = 0; i < COUNT_OF(scalars); i++)
        if (scalars[i].kind == type->kind && scalars[i].width == type->width)
            return scalars[i].names[type->signedness == UNSIGNED];
    return NULL;
}

const char *spmd_describe_datatype(struct machine *machine, const struct datatype *datatype)
{
    if (datatype->name)
        return datatype->name;
    if (machine->program->graph->is_from_c && name_in_c(datatype->type))
        return name_in_c(datatype->type);
    struct spmd_text text = {.arena = machine->arena};
    spmd_append_type(&text, datatype->type);
    return spmd_finish_text(&text);
}

const char *spmd_describe_data(struct machine *machine, struct part data)
{
    return spmd_format(machine->arena, "%" PRId64 " x %s", data.count,
                       spmd_describe_datatype(machine, data.datatype));
}
