/* The operations that make, measure and pack datatypes. */
#include "simulator/actions.h"
#include "simulator/faults.h"
#include "simulator/resources.h"
#include "support/checked.h"

#include <inttypes.h>

const struct datatype *spmd_find_datatype(struct process *process, struct cell handle,
                                          bool needs_commit)
{
    const struct program *program = process->machine->program;
    if (has_tag(handle.bits, TAG_DATATYPE) &&
        handle_index(handle.bits) < program->datatypes.count) {
        const struct datatype *datatype = program->datatypes.items[handle_index(handle.bits)];
        spmd_rely_on(process, handle.mark);
        if (datatype->size >= 0)
            return datatype;
        spmd_give_up(process, "the size of the datatype is unknown");
        return NULL;
    }
    struct resource *resource = spmd_find_resource(process, handle, TAG_DERIVED_DATATYPE);
    if (resource && needs_commit && !resource->is_committed) {
        spmd_note_fault(spmd_blame_process(process, RULE_INVALID_ARGUMENT,
                                           "passes %s a datatype that has not been committed",
                                           name_of(process->current)),
                        resource->origin->op, "the datatype is made here");
        resource->is_committed = true;
    }
    return resource ? resource->datatype : NULL;
}

static const struct datatype *datatype_operand(struct process *process, uint32_t index)
{
    return spmd_require_running(process)
               ? spmd_find_datatype(process, *operand_of(process, process->current, index), false)
               : NULL;
}

static struct datatype *create_datatype(struct process *process, uint32_t block_count)
{
    struct datatype *datatype = NEW(process->machine->arena, struct datatype);
    datatype->blocks = NEW_ARRAY(process->machine->arena, struct type_block, block_count);
    datatype->block_count = block_count;
    process->machine->steps += block_count;
    return datatype;
}

/* NULL if the process has stopped. */
static struct datatype *lay_out(struct process *process, struct datatype *datatype)
{
    if (is_running(process) && !spmd_lay_out_blocks(datatype))
        spmd_reject_arguments(process, "sizes that are too large for a datatype");
    return is_running(process) ? datatype : NULL;
}

static struct datatype *create_from_block(struct process *process, struct type_block block)
{
    struct datatype *datatype = create_datatype(process, 1);
    datatype->blocks[0] = block;
    return lay_out(process, datatype);
}

static struct datatype *set_bounds(struct datatype *datatype, int64_t lower_bound, int64_t extent)
{
    if (datatype) {
        datatype->lower_bound = lower_bound;
        datatype->extent = extent;
        datatype->has_set_bounds = true;
    }
    return datatype;
}

static struct datatype *make_vector(struct process *process, const struct step *step)
{
    struct type_block block = {.datatype = datatype_operand(process, 3),
                               .repeats = operand_of(process, step, 0)->bits,
                               .length = operand_of(process, step, 1)->bits,
                               .stride = spmd_relied_operand(process, 2)};
    return block.datatype &&
                   spmd_check_range(process, *operand_of(process, step, 0), "count", 0,
                                    INT64_MAX) &&
                   spmd_check_range(process, *operand_of(process, step, 1), "length", 0, INT64_MAX)
               ? create_from_block(process, block)
               : NULL;
}

static struct datatype *make_struct(struct process *process, const struct step *step)
{
    struct cell count = *operand_of(process, step, 0);
    struct array lengths;
    struct array offsets;
    struct array types;
    if (!spmd_require_running(process) ||
        !spmd_check_range(process, count, "count", 0, INT32_MAX) ||
        !spmd_open_array(process, 1, "lengths", count.bits, &lengths) ||
        !spmd_open_array(process, 2, "offsets", count.bits, &offsets) ||
        !spmd_open_array(process, 3, "datatypes", count.bits, &types))
        return NULL;
    struct datatype *datatype = create_datatype(process, (uint32_t)count.bits);
    for (uint32_t i = 0; i < datatype->block_count; i++) {
        struct cell length = spmd_entry_of(&lengths, i);
        const struct datatype *member =
            spmd_find_datatype(process, spmd_entry_of(&types, i), false);
        if (!member || !spmd_check_range(process, length, "length", 0, INT32_MAX))
            return NULL;
        datatype->blocks[i] = (struct type_block){.datatype = member,
                                                  .length = length.bits,
                                                  .offset = spmd_relied_entry(&offsets, i),
                                                  .repeats = 1};
    }
    /* As a C compiler pads the structure. */
    if (lay_out(process, datatype) && !datatype->has_set_bounds && datatype->extent > 0 &&
        datatype->extent % datatype->alignment)
        checked_add(datatype->extent, datatype->alignment - datatype->extent % datatype->alignment,
                    &datatype->extent);
    return is_running(process) ? datatype : NULL;
}

static struct datatype *add_dimension(struct process *process, const struct datatype *row,
                                      const struct array *arrays, int64_t axis)
{
    struct cell size = spmd_entry_of(&arrays[0], axis);
    struct cell subsize = spmd_entry_of(&arrays[1], axis);
    struct cell start = spmd_entry_of(&arrays[2], axis);
    int64_t extent = 0;
    if (!spmd_check_range(process, size, "size", 1, INT32_MAX) ||
        !spmd_check_range(process, subsize, "size of the subarray", 0, size.bits) ||
        !spmd_check_range(process, start, "start", 0, size.bits - subsize.bits))
        return NULL;
    if (!checked_multiply(size.bits, row->extent, &extent)) {
        spmd_reject_arguments(process, "sizes that are too large for a datatype");
        return NULL;
    }
    struct type_block block = {
        .datatype = row, .length = subsize.bits, .offset = start.bits * row->extent, .repeats = 1};
    return set_bounds(create_from_block(process, block), 0, extent);
}

static struct datatype *make_subarray(struct process *process, const struct step *step)
{
    static const char *const names[] = {"sizes", "sizes of the subarray", "starts"};
    struct cell count = *operand_of(process, step, 0);
    const struct datatype *row = datatype_operand(process, 5);
    struct array arrays[COUNT_OF(names)];
    if (!row || !spmd_check_range(process, count, "number of dimensions", 1, INT32_MAX))
        return NULL;
    for (uint32_t i = 0; i < COUNT_OF(names); i++)
        if (!spmd_open_array(process, 1 + i, names[i], count.bits, &arrays[i]))
            return NULL;
    bool is_row_major = spmd_relied_operand(process, 4);
    struct datatype *datatype = NULL;
    for (int64_t i = 0; row && i < count.bits; i++)
        row = datatype = add_dimension(process, row, arrays, is_row_major ? count.bits - 1 - i : i);
    return datatype;
}

static struct datatype *make_resized(struct process *process)
{
    struct type_block block = {.datatype = datatype_operand(process, 0), .length = 1, .repeats = 1};
    return block.datatype
               ? set_bounds(create_from_block(process, block), spmd_relied_operand(process, 1),
                            spmd_relied_operand(process, 2))
               : NULL;
}

void spmd_run_type_maker(struct process *process, struct step *step)
{
    enum op_kind kind = step->op->kind;
    struct datatype *datatype = kind == OP_TYPE_VECTOR     ? make_vector(process, step)
                                : kind == OP_TYPE_STRUCT   ? make_struct(process, step)
                                : kind == OP_TYPE_SUBARRAY ? make_subarray(process, step)
                                                           : make_resized(process);
    if (!datatype)
        return;
    datatype->name = spmd_format(process->machine->arena, "the %" PRId64 "-byte datatype of %s",
                                 datatype->size, name_of(step));
    *results_of(process, step) = spmd_add_resource(
        process,
        (struct resource){.tag = TAG_DERIVED_DATATYPE, .origin = step, .datatype = datatype});
}

void spmd_run_type_commit(struct process *process, struct step *step)
{
    struct cell handle = *operand_of(process, step, 0);
    if (datatype_operand(process, 0) && has_tag(handle.bits, TAG_DERIVED_DATATYPE))
        spmd_find_resource(process, handle, TAG_DERIVED_DATATYPE)->is_committed = true;
}

void spmd_run_type_query(struct process *process, struct step *step)
{
    const struct datatype *datatype = datatype_operand(process, 0);
    struct cell *results = results_of(process, step);
    if (datatype && step->op->kind == OP_TYPE_SIZE) {
        results[0] = plain_cell(datatype->size);
    } else if (datatype) {
        results[0] = plain_cell(datatype->lower_bound);
        results[1] = plain_cell(datatype->extent);
    }
}

void spmd_run_packing(struct process *process, struct step *step)
{
    struct machine *machine = process->machine;
    bool packs = step->op->kind == OP_PACK;
    struct buffer data;
    if (!spmd_require_running(process) ||
        !spmd_read_buffer(process, packs ? ROLE_SEND : ROLE_RECV, &data))
        return;
    spmd_check_buffer(process, &data, !packs);
    struct buffer packed;
    spmd_view_buffer(process, spmd_find_role(process, step, ROLE_BUFFER),
                     spmd_operand_for(step->op, ROLE_BUFFER)->type, &packed);
    packed.datatype = spmd_datatype_for(machine->program,
                                        spmd_integer_type(machine->program->module->context, 8));
    packed.count = data.bytes;
    spmd_check_buffer(process, &packed, packs);
    struct parcel parcel = spmd_create_parcel(machine, is_running(process) ? data.bytes : 0);
    spmd_transfer(process, packs ? &data : &packed, 0, parcel.size, parcel.place, MEMORY_READ);
    spmd_transfer(process, packs ? &packed : &data, 0, parcel.size, parcel.place, MEMORY_WRITE);
    spmd_drop_parcel(machine, &parcel);
    spmd_drop_buffer(machine, &data);
    spmd_drop_buffer(machine, &packed);
}
