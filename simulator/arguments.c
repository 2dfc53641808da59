/* Reads and checks the arguments of communication. */
#include "ir/print.h"
#include "simulator/faults.h"
#include "support/checked.h"

#include <inttypes.h>

struct cell *spmd_find_role(const struct process *process, const struct step *step, enum role role)
{
    const char *found = strchr(step->roles, (int)role);
    return found ? operand_of(process, step, (uint32_t)(found - step->roles)) : NULL;
}

bool spmd_read_in_range(struct process *process, enum role role, const char *what, int64_t least,
                        int64_t most, int64_t *value)
{
    struct cell cell = *spmd_find_role(process, process->current, role);
    spmd_rely_on(process, cell.mark);
    *value = cell.bits;
    bool is_peer = role == ROLE_PEER || role == ROLE_RECV_PEER;
    if ((cell.bits >= least && cell.bits <= most) || (is_peer && cell.bits == NULL_PEER))
        return true;
    /* Nobody need run the program with the input that the search made up. */
    if (is_input(cell.mark) || (is_doubtful(cell.mark) && is_searching(process))) {
        spmd_give_up(process, "an input is out of range");
        return false;
    }
    spmd_blame_process(process, RULE_INVALID_ARGUMENT,
                       "passes the %s %" PRId64 " to %s, which is %s", what, cell.bits,
                       name_of(process->current),
                       cell.bits < least ? "negative"
                                         : spmd_format(process->machine->arena,
                                                       "above the last rank, %" PRId64, most));
    spmd_stop_at_fault(process);
    return false;
}

const struct datatype *spmd_read_datatype(struct process *process, enum role role)
{
    const struct program *program = process->machine->program;
    struct cell handle = *spmd_find_role(process, process->current, role);
    if (has_tag(handle.bits, TAG_DATATYPE) &&
        handle_index(handle.bits) < program->datatypes.count) {
        const struct datatype *datatype = program->datatypes.items[handle_index(handle.bits)];
        spmd_rely_on(process, handle.mark);
        if (datatype->type->size >= 0)
            return datatype;
        spmd_give_up(process, "the size of the datatype is unknown");
        return NULL;
    }
    spmd_reject_handle(process, RULE_INVALID_ARGUMENT, handle, "datatype");
    return NULL;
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

bool spmd_read_buffer(struct process *process, enum role role, struct buffer *buffer)
{
    const struct step *step = process->current;
    const struct spmd_value *value = spmd_operand_for(step->op, role);
    spmd_view_buffer(process, spmd_find_role(process, step, role), value->type, buffer);
    if (strchr(step->roles, ROLE_COUNT)) {
        bool is_second = role == ROLE_RECV && strchr(step->roles, ROLE_RECV_COUNT);
        buffer->datatype =
            spmd_read_datatype(process, is_second ? ROLE_RECV_DATATYPE : ROLE_DATATYPE);
        return buffer->datatype &&
               spmd_read_in_range(process, is_second ? ROLE_RECV_COUNT : ROLE_COUNT, "count", 0,
                                  INT64_MAX, &buffer->count);
    }
    const struct spmd_value *measure = spmd_measuring_buffer(step->op);
    const struct cell *sizes =
        &process->cells[process->machine->program->slot_of[measure->id] + MEMREF_SIZES];
    buffer->datatype = spmd_datatype_for(process->machine->program, measure->type->element);
    buffer->count = 1;
    bool is_known = !measure->type->is_unranked && measure->type->element->size >= 0;
    for (uint32_t i = 0; i < measure->type->rank; i++) {
        spmd_rely_on(process, sizes[i].mark);
        is_known &=
            sizes[i].bits >= 0 && checked_multiply(buffer->count, sizes[i].bits, &buffer->count);
    }
    if (!is_known)
        spmd_give_up(process, "the size of this memref is lost");
    return is_known;
}

static const char *find_buffer_flaw(struct process *process, const struct buffer *buffer,
                                    const struct object *object)
{
    if (!object || object->is_dead)
        return object ? "has been freed" : "is null";
    int64_t offset = spmd_offset_in_object(buffer->address.bits);
    int64_t room = object->kind == OBJECT_FOREIGN        ? -1
                   : buffer->axes                        ? buffer->capacity
                   : offset < 0 || offset > object->size ? 0
                                                         : object->size - offset;
    if (buffer->capacity >= 0 && (room < 0 || buffer->capacity < room))
        room = buffer->capacity;
    if (room < 0 || room >= buffer->bytes || (object->kind == OBJECT_GLOBAL && !object->size))
        return NULL;
    return spmd_format(process->machine->arena,
                       "is too small: it holds %" PRId64 " bytes, and %" PRId64 " are needed", room,
                       buffer->bytes);
}

static void own_buffer(struct request *request, struct buffer *buffer, struct object *object)
{
    struct process *process = request->process;
    if (object->owners && !request->has_stream)
        spmd_check_ownership(process, object, buffer->address.bits,
                             buffer->axes ? buffer->element_size : buffer->bytes,
                             buffer == &request->recv);
    if (!request->step->is_blocking && !request->has_stream) {
        buffer->owned = object;
        object->owners++;
    }
}

void spmd_claim_buffer(struct request *request, struct buffer *buffer, int64_t parts)
{
    struct process *process = request->process;
    const char *side = buffer == &request->recv ? "receive" : "send";
    if (!checked_multiply(buffer->count, buffer->datatype->type->size, &buffer->bytes) ||
        !checked_multiply(buffer->bytes, parts, &buffer->bytes) ||
        buffer->bytes > INT32_MAX * INT64_C(64))
        buffer->bytes = INT32_MAX * INT64_C(64);
    if (!buffer->bytes || buffer->address.mark > MARK_FOREIGN)
        return;
    struct object *object = spmd_object_at(process, buffer->address.bits);
    const char *flaw = find_buffer_flaw(process, buffer, object);
    buffer->is_faulty = flaw != NULL;
    if (!flaw && request->kind == REQUEST_COLLECTIVE &&
        rules_of(process->machine, request->step) == RULES_SHMEM &&
        (object->kind == OBJECT_STACK || object->kind == OBJECT_HEAP))
        flaw = "is not symmetric";
    if (flaw)
        spmd_note_fault(spmd_blame_process(process, RULE_INVALID_ARGUMENT,
                                           "passes %s a %s buffer that %s", name_of(request->step),
                                           side, flaw),
                        object ? object->origin : NULL, "the memory is allocated here");
    if (!buffer->is_faulty)
        own_buffer(request, buffer, object);
    else if (!is_searching(process))
        spmd_stop_at_fault(process);
}

static bool reject_memory(struct process *process, const char *what, const char *flaw,
                          const struct object *object)
{
    spmd_note_fault(spmd_blame_process(process, RULE_INVALID_ARGUMENT, "passes %s %s that %s",
                                       name_of(process->current), what, flaw),
                    object->origin, "the memory is allocated here");
    spmd_stop_at_fault(process);
    return false;
}

bool spmd_check_array(struct process *process, enum role role, const char *what, int64_t bytes)
{
    struct buffer array = {.address = *spmd_find_role(process, process->current, role),
                           .bytes = bytes,
                           .capacity = -1};
    const struct object *object = spmd_object_at(process, array.address.bits);
    const char *flaw = object && bytes && !is_doubtful(array.address.mark)
                           ? find_buffer_flaw(process, &array, object)
                           : NULL;
    return !flaw || reject_memory(process, what, flaw, object);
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

void spmd_check_aliasing(struct process *process, const struct buffer *send,
                         const struct buffer *recv)
{
    int64_t distance =
        address_after(send->address, (int64_t)(0 - (uint64_t)recv->address.bits)).bits;
    if (distance && send->bytes && recv->bytes && !send->axes && !recv->axes && !send->is_faulty &&
        !recv->is_faulty && !is_doubtful(mix_marks(send->address.mark, recv->address.mark)) &&
        distance < recv->bytes && distance > -send->bytes &&
        rules_of(process->machine, process->current) == RULES_MPI)
        spmd_blame_process(process, RULE_INVALID_ARGUMENT,
                           "passes %s a send and a receive buffer that overlap",
                           name_of(process->current));
}

/* Where a buffer's element of this number lies, from its start. */
static int64_t place_of(const struct buffer *buffer, int64_t element, int64_t element_size)
{
    int64_t place = buffer->axes ? 0 : element * element_size;
    for (uint32_t i = buffer->rank; buffer->axes && i-- > 0 && buffer->axes[i].size > 0;) {
        place += element % buffer->axes[i].size * buffer->axes[i].stride;
        element /= buffer->axes[i].size;
    }
    return place;
}

void spmd_check_same_layout(struct process *process, const struct buffer *send,
                            const struct buffer *recv)
{
    int64_t size = send->axes ? send->element_size : recv->element_size;
    if ((!send->axes && !recv->axes) || send->is_faulty || recv->is_faulty || size <= 0 ||
        (send->axes && recv->axes && send->element_size != recv->element_size))
        return;
    for (int64_t element = 1; element < send->count * send->datatype->type->size / size;
         element++) {
        if (place_of(send, element, size) == place_of(recv, element, size))
            continue;
        spmd_blame_process(
            process, RULE_INVALID_ARGUMENT,
            "passes %s a send and a receive buffer that overlap, but are not the same",
            name_of(process->current));
        return;
    }
}

bool spmd_types_match(const struct buffer *sent, const struct buffer *received)
{
    const struct spmd_type *left = sent->datatype->leaf;
    const struct spmd_type *right = received->datatype->leaf;
    bool are_same_integers = type_is_integer_like(left) && type_is_integer_like(right) &&
                             left->width == right->width &&
                             (left->signedness == UNSIGNED) == (right->signedness == UNSIGNED);
    return !sent->count || !received->count ||
           ((left == right || are_same_integers) &&
            sent->datatype->is_mixed == received->datatype->is_mixed);
}

bool spmd_signatures_match(const struct buffer *left, const struct buffer *right)
{
    return spmd_types_match(left, right) &&
           (uint64_t)left->count * (uint64_t)left->datatype->length ==
               (uint64_t)right->count * (uint64_t)right->datatype->length;
}

const char *spmd_describe_data(struct machine *machine, const struct buffer *buffer)
{
    struct spmd_text text = {.arena = machine->arena};
    spmd_append_format(&text, "%" PRId64 " x ", buffer->count);
    spmd_append_type(&text, buffer->datatype->type);
    return spmd_finish_text(&text);
}
