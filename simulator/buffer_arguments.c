/* Reads and checks the buffers that an operation is given. */
#include "simulator/faults.h"
#include "support/checked.h"

static void view_operand(struct process *process, enum role role, struct buffer *buffer)
{
    const struct step *step = process->current;
    spmd_view_buffer(process, spmd_find_role(process, step, role),
                     spmd_operand_for(step->op, role)->type, buffer);
}

static const struct datatype *read_datatype(struct process *process, enum role side)
{
    const struct step *step = process->current;
    bool is_second = side == ROLE_RECV && has_role(step, ROLE_RECV_DATATYPE);
    return spmd_find_datatype(
        process, *spmd_find_role(process, step, is_second ? ROLE_RECV_DATATYPE : ROLE_DATATYPE),
        true);
}

bool spmd_read_buffer(struct process *process, enum role role, struct buffer *buffer)
{
    const struct step *step = process->current;
    bool is_second = role == ROLE_RECV && has_role(step, ROLE_RECV_COUNT);
    view_operand(process, role, buffer);
    if (is_second || has_role(step, ROLE_COUNT)) {
        buffer->datatype = read_datatype(process, role);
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

/* The arrays that describe the parts of a buffer. One that the operation lacks has no process. */
struct part_arrays {
    struct array counts;
    struct array displacements;
    struct array datatypes;
    const struct datatype *datatype; /* Of all parts. */
};

static bool open_role(struct process *process, enum role role, const char *what, uint32_t count,
                      struct array *array)
{
    const char *roles = process->current->roles;
    const char *found = strchr(roles, (int)role);
    return !found || spmd_open_array(process, (uint32_t)(found - roles), what, count, array);
}

static bool open_part_arrays(struct process *process, enum role role, uint32_t count,
                             struct part_arrays *arrays)
{
    bool sends = role == ROLE_SEND && has_role(process->current, ROLE_COUNTS);
    if (!open_role(process, sends ? ROLE_COUNTS : ROLE_RECV_COUNTS, "counts", count,
                   &arrays->counts) ||
        !open_role(process, sends ? ROLE_DISPLACEMENTS : ROLE_RECV_DISPLACEMENTS, "displacements",
                   count, &arrays->displacements) ||
        !open_role(process, sends ? ROLE_DATATYPES : ROLE_RECV_DATATYPES, "datatypes", count,
                   &arrays->datatypes))
        return false;
    arrays->datatype = arrays->datatypes.process ? NULL : read_datatype(process, role);
    return arrays->datatypes.process || arrays->datatype;
}

/* `next` is the displacement that a part has if there is no array of them. */
static bool read_part(struct process *process, const struct part_arrays *arrays, uint32_t index,
                      int64_t next, struct type_block *block)
{
    struct program *program = process->machine->program;
    struct cell count = spmd_entry_of(&arrays->counts, index);
    if (!spmd_check_range(process, count, "count", 0, INT32_MAX))
        return false;
    *block = (struct type_block){.datatype = arrays->datatype, .length = count.bits, .repeats = 1};
    /* Libraries do not look at the datatype of an empty part. */
    if (!arrays->datatype)
        block->datatype =
            count.bits ? spmd_find_datatype(process, spmd_entry_of(&arrays->datatypes, index), true)
                       : spmd_datatype_for(program, spmd_integer_type(program->module->context, 8));
    if (!block->datatype || !count.bits)
        return block->datatype != NULL;
    if (arrays->displacements.process)
        next = spmd_relied_entry(&arrays->displacements, index);
    return checked_multiply(next, arrays->datatype ? arrays->datatype->extent : 1,
                            &block->offset) ||
           spmd_reject_arguments(process, "a displacement that is too large");
}

bool spmd_read_parts(struct process *process, enum role role, uint32_t count, struct buffer *buffer)
{
    struct machine *machine = process->machine;
    struct part_arrays arrays = {0};
    view_operand(process, role, buffer);
    if (!open_part_arrays(process, role, count, &arrays))
        return false;
    struct datatype *layout = spmd_take_block(machine, sizeof *layout);
    *layout = (struct datatype){.blocks = spmd_take_block(machine, count * sizeof *layout->blocks),
                                .block_count = count};
    buffer->datatype = buffer->layout = layout;
    buffer->count = 1;
    machine->steps += count;
    int64_t next = 0;
    for (uint32_t i = 0; i < count; next += layout->blocks[i++].length)
        if (!read_part(process, &arrays, i, next, &layout->blocks[i]))
            return false;
    return spmd_lay_out_blocks(layout) ||
           spmd_reject_arguments(process, "counts that are too large");
}

static const char *find_buffer_flaw(struct process *process, const struct buffer *buffer,
                                    struct span reach)
{
    int64_t address = buffer->address.bits;
    /* The bytes of a memref with gaps are limited by its sizes, and not by its object. */
    if (buffer->axes && reach.start >= 0 && reach.end <= buffer->capacity)
        reach = (struct span){0, 1};
    const char *flaw = spmd_find_memory_flaw(process, address, reach, buffer->capacity);
    const struct object *last =
        spmd_object_at(process, address_after(buffer->address, reach.end - 1).bits);
    if (!flaw || !buffer->spans || buffer->axes || !last ||
        last == spmd_object_at(process, address_after(buffer->address, reach.start).bits))
        return flaw;
    /* A datatype that is made of addresses can join several objects. */
    for (uint32_t i = 0; i < buffer->span_count; i++)
        if ((flaw = spmd_find_memory_flaw(process, address, buffer->spans[i], -1)))
            return flaw;
    return NULL;
}

static void report_buffer(struct process *process, const char *side, const char *flaw,
                          const struct object *object)
{
    spmd_note_memory(spmd_blame_process(process, RULE_INVALID_ARGUMENT,
                                        "passes %s %s buffer that %s", name_of(process->current),
                                        side, flaw),
                     object);
}

static struct object *check_buffer(struct process *process, struct buffer *buffer, int64_t parts,
                                   const char *side, bool is_written)
{
    int64_t values = INT64_MAX;
    buffer->parts = buffer->layout ? 1 : parts;
    checked_multiply(buffer->count, buffer->parts, &values);
    if (!checked_multiply(values, buffer->datatype->size, &buffer->bytes) ||
        buffer->bytes > MOST_BUFFER_BYTES)
        buffer->bytes = MOST_BUFFER_BYTES;
    if (!buffer->bytes || buffer->address.mark > MARK_FOREIGN)
        return NULL;
    struct span reach = spmd_find_reach(buffer->datatype, values);
    bool overlaps = !is_contiguous(buffer->datatype) && spmd_list_spans(process->machine, buffer);
    struct object *object =
        spmd_object_at(process, address_after(buffer->address, reach.start).bits);
    const char *flaw = find_buffer_flaw(process, buffer, reach);
    buffer->is_faulty = flaw != NULL;
    if (flaw || (overlaps && is_written))
        report_buffer(process, side, flaw ? flaw : "has parts which overlap", object);
    if (flaw && !is_searching(process))
        spmd_stop_at_fault(process);
    return flaw ? NULL : object;
}

void spmd_check_buffer(struct process *process, struct buffer *buffer, bool is_written)
{
    check_buffer(process, buffer, 1, is_written ? "an output" : "an input", is_written);
}

static uint32_t count_spans(const struct buffer *buffer)
{
    return buffer->spans ? buffer->span_count : 1;
}

/* Of a memref with gaps, this gives only the first element. */
static struct span span_at(const struct buffer *buffer, uint32_t index)
{
    return buffer->spans ? buffer->spans[index]
                         : (struct span){0, buffer->axes ? buffer->element_size : buffer->bytes};
}

/* A buffer that the conversion of a library call has added stands for the user's own. */
static bool is_private(const struct object *object)
{
    return (object->kind == OBJECT_STACK || object->kind == OBJECT_HEAP) &&
           !(object->origin && op_attr(object->origin, "spmd.is_staging"));
}

void spmd_claim_buffer(struct request *request, struct buffer *buffer, int64_t parts)
{
    struct process *process = request->process;
    bool is_written = buffer == &request->recv;
    const char *side = is_written ? "a receive" : "a send";
    struct object *object = check_buffer(process, buffer, parts, side, is_written);
    if (object && request->kind == REQUEST_COLLECTIVE &&
        rules_of(process->machine, request->step) == RULES_SHMEM && is_private(object))
        report_buffer(process, side, "is not symmetric", object);
    if (!object || request->has_stream)
        return;
    for (uint32_t i = 0; object->owners && i < count_spans(buffer); i++) {
        struct span span = span_at(buffer, i);
        spmd_check_ownership(process, object, address_after(buffer->address, span.start).bits,
                             span.end - span.start, is_written);
    }
    if (!request->step->is_blocking) {
        buffer->owned = object;
        object->owners++;
    }
}

void spmd_check_aliasing(struct process *process, const struct buffer *send,
                         const struct buffer *recv)
{
    if (send->address.bits == recv->address.bits || !send->bytes || !recv->bytes || send->axes ||
        recv->axes || send->is_faulty || recv->is_faulty ||
        is_doubtful(mix_marks(send->address.mark, recv->address.mark)) ||
        rules_of(process->machine, process->current) != RULES_MPI)
        return;
    for (uint32_t i = 0; i < count_spans(send); i++) {
        struct span span = span_at(send, i);
        if (spmd_buffer_covers(recv, address_after(send->address, span.start).bits,
                               span.end - span.start))
            spmd_blame_process(process, RULE_INVALID_ARGUMENT,
                               "passes %s a send and a receive buffer that overlap",
                               name_of(process->current));
    }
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
        !is_contiguous(send->datatype) ||
        (send->axes && recv->axes && send->element_size != recv->element_size))
        return;
    for (int64_t element = 1; element < spmd_part_of(send, 0).bytes / size; element++) {
        if (place_of(send, element, size) == place_of(recv, element, size))
            continue;
        spmd_blame_process(
            process, RULE_INVALID_ARGUMENT,
            "passes %s a send and a receive buffer that overlap, but are not the same",
            name_of(process->current));
        return;
    }
}
