/* One process's part in a task operation: it checks the arguments, and joins the others. */
#include "simulator/actions.h"
#include "simulator/resources.h"
#include "simulator/task_flow.h"
#include "simulator/threads.h"
#include "support/checked.h"

#include <inttypes.h>

const char *spmd_describe_tile(struct machine *machine, const struct task_operand *tile)
{
    return tiled_rank(tile->data->type) == 1
               ? spmd_format(machine->arena, "[%" PRId64 "]", tile->indices[0])
               : spmd_format(machine->arena, "[%" PRId64 ", %" PRId64 "]", tile->indices[0],
                             tile->indices[1]);
}

static struct comm *task_comm_of(struct machine *machine, struct comm *comm)
{
    if (!comm->for_tasks) {
        comm->for_tasks = spmd_create_comm(machine, comm->model, comm->size);
        memcpy(comm->for_tasks->members, comm->members, comm->size * sizeof *comm->members);
    }
    return comm->for_tasks;
}

static int64_t find_cyclic_owner(const struct task_operand *tile)
{
    const struct tiled *data = tile->data;
    int64_t owner = 0;
    for (uint32_t i = 0; i < data->mapping_count; i++)
        owner = owner * data->mapping[i].bits + tile->indices[i] % data->mapping[i].bits;
    return owner;
}

static bool check_owner(struct process *process, const struct task_operand *tile, struct cell owner)
{
    uint32_t size = tile->data->membership.comm->size;
    spmd_rely_on(process, owner.mark);
    return (owner.bits >= 0 && owner.bits < size) ||
           (!spmd_is_made_up(process, owner.mark) &&
            spmd_reject_arguments(
                process, "a %s that gives the tile %s to rank %" PRId64 ", but the last rank is %u",
                tile->data->owner ? "mapping" : "grid", spmd_describe_tile(process->machine, tile),
                owner.bits, size - 1));
}

static bool check_grid(struct process *process, const struct tiled *data)
{
    struct task_operand farthest = {.data = data};
    uint8_t mark = MARK_PLAIN;
    for (uint32_t i = 0; i < data->mapping_count; i++) {
        struct cell size = data->mapping[i];
        if (!spmd_check_range(process, size, "grid size", 1, INT32_MAX))
            return false;
        int64_t tiles = count_tiles(data, i);
        farthest.indices[i] = (size.bits < tiles ? size.bits : tiles) - 1;
        mark = mix_marks(mark, size.mark);
    }
    return farthest.indices[0] < 0 || farthest.indices[1] < 0 ||
           check_owner(process, &farthest, make_cell(find_cyclic_owner(&farthest), mark));
}

static bool list_owners(struct process *process, struct tiled *data)
{
    for (int64_t position = 0; position < count_tiles(data, 0) * count_tiles(data, 1); position++) {
        struct task_operand tile = tile_at(data, position);
        struct cell owner;
        for (uint32_t i = 0; i < tiled_rank(data->type); i++)
            data->mapping[i] = plain_cell(tile.indices[i]);
        if (!spmd_call_owner(process, data->owner, data->mapping, data->mapping_count, &owner) ||
            !check_owner(process, &tile, owner))
            return false;
        PUSH(process->machine->arena, data->owners, (uint32_t)owner.bits);
    }
    return true;
}

static bool check_sizes(struct process *process, const struct tiled *data)
{
    for (uint32_t i = 0; i < 2; i++)
        if (!spmd_check_range(process, data->sizes[i], "size", 0, INT64_MAX) ||
            !spmd_check_range(process, data->tile_sizes[i], "tile size", 1, INT64_MAX))
            return false;
    struct task_operand first = {.data = data};
    int64_t tiles = 0;
    int64_t elements = 0;
    if (checked_multiply(count_tiles(data, 0), count_tiles(data, 1), &tiles) &&
        checked_multiply(tile_size(&first, 0), tile_size(&first, 1), &elements) &&
        elements <= INT32_MAX)
        return true;
    spmd_give_up(process, "the tiles are too many or too large");
    return false;
}

static bool read_creation(struct process *process, const struct step *step,
                          struct task_operand *operand)
{
    struct machine *machine = process->machine;
    struct tiled *data = NEW(machine->arena, struct tiled);
    if (!spmd_read_comm(process, &data->membership))
        return false;
    data->membership.comm = task_comm_of(machine, data->membership.comm);
    data->number = data->membership.comm->joined[data->membership.rank];
    data->origin = step;
    data->type = op_result(step->op, 0)->type;
    data->owner = task_symbol(machine->program, step, "owner");
    uint32_t rank = tiled_rank(data->type);
    for (uint32_t i = 0; i < 2; i++) {
        data->sizes[i] = i < rank ? *operand_of(process, step, 1 + i) : plain_cell(1);
        data->tile_sizes[i] = i < rank ? *operand_of(process, step, 1 + rank + i) : plain_cell(1);
    }
    data->mapping = NEW_ARRAY(machine->arena, struct cell, step->op->operand_count);
    data->mapping_count = data->owner ? rank : 0;
    for (uint32_t i = 1 + 2 * rank; i < step->op->operand_count; i++)
        data->mapping[data->mapping_count++] = *operand_of(process, step, i);
    if (!check_sizes(process, data) ||
        !(data->owner ? list_owners(process, data) : check_grid(process, data)))
        return false;
    operand->data = data;
    *results_of(process, step) =
        spmd_add_resource(process, (struct resource){.tag = TAG_TILED, .tiled = data});
    return true;
}

static struct resource *find_data(struct process *process, uint32_t position)
{
    return spmd_find_resource(process, *operand_of(process, process->current, position), TAG_TILED);
}

static bool read_tile(struct process *process, uint32_t position, struct task_operand *tile)
{
    const struct resource *resource = find_data(process, position);
    if (!resource)
        return false;
    const struct tiled *data = tile->data = resource->tiled;
    for (uint32_t i = 0; i < tiled_rank(data->type); i++) {
        struct cell index = *operand_of(process, process->current, position + 1 + i);
        index.mark =
            mix_marks(index.mark, mix_marks(data->sizes[i].mark, data->tile_sizes[i].mark));
        if (!spmd_check_range(process, index, "tile index", 0, count_tiles(data, i) - 1))
            return false;
        tile->indices[i] = index.bits;
    }
    tile->owner = data->owner ? data->owners.items[position_of_tile(tile)]
                              : (uint32_t)find_cyclic_owner(tile);
    return true;
}

static bool read_submission(struct process *process, const struct step *step,
                            struct task_call *call)
{
    const struct task_operand *first = NULL;
    const struct task_operand *changed = NULL;
    FOR_EACH_TASK_ARGUMENT (argument, step->op) {
        struct task_operand *operand = &call->operands[argument.parameter];
        operand->mode = argument.mode;
        if (argument.mode == ACCESS_VALUE) {
            operand->value = *operand_of(process, step, argument.operand);
            continue;
        }
        if (!read_tile(process, argument.operand, operand))
            return false;
        first = first ? first : operand;
        changed = changed || !mode_writes(argument.mode) ? changed : operand;
        if (operand->data->membership.comm != first->data->membership.comm)
            return spmd_reject_arguments(process, "tiles of different communicators");
        if (argument.mode == ACCESS_REDUCE && !operand->data->has_reduction)
            return spmd_reject_arguments(process, "a tile to reduce, but no task.reduction has "
                                                  "given its data the functions for that");
    }
    if (changed && !spmd_task_rank(step->op)) {
        call->rank = changed->owner;
        return true;
    }
    struct cell rank = *operand_of(process, step, step->op->operand_count - 1);
    call->rank = (uint32_t)rank.bits;
    return first && spmd_check_rank(process, rank, "rank", first->data->membership.comm->size);
}

/* The corner of the memref that a fetch fills. */
static bool read_target(struct request *call, const struct task_operand *tile)
{
    struct process *process = call->process;
    uint32_t last = call->step->op->operand_count - 1;
    const struct spmd_type *type = op_operand(call->step->op, last)->type;
    struct cell view[MEMREF_SIZES + 4];
    memcpy(view, operand_of(process, call->step, last), slots_for(type) * sizeof *view);
    for (uint32_t i = 0; i < type->rank; i++) {
        struct cell room = view[MEMREF_SIZES + i];
        view[MEMREF_SIZES + i] = plain_cell(tile_size(tile, i));
        if (room.bits == DYNAMIC || is_doubtful(room.mark) || room.bits >= tile_size(tile, i))
            continue;
        uint8_t mark = mix_marks(tile->data->sizes[i].mark, tile->data->tile_sizes[i].mark);
        return !spmd_is_made_up(process, mix_marks(mark, room.mark)) &&
               spmd_reject_arguments(process,
                                     "a memref that is too small: it has %" PRId64
                                     " %s, and the tile %s has %" PRId64,
                                     room.bits,
                                     type->rank == 1 ? "elements"
                                     : i             ? "columns"
                                                     : "rows",
                                     spmd_describe_tile(process->machine, tile),
                                     tile_size(tile, i));
    }
    spmd_view_buffer(process, view, type, &call->recv);
    return true;
}

static bool read_arguments(struct process *process, const struct step *step, struct task_call *call)
{
    enum op_kind kind = step->op->kind;
    if (kind == OP_TASK_CREATE)
        return read_creation(process, step, call->operands);
    if (kind == OP_TASK_SUBMIT)
        return read_submission(process, step, call);
    if (kind == OP_TASK_FETCH)
        return read_tile(process, 0, call->operands);
    struct resource *resource = find_data(process, 0);
    if (!resource)
        return false;
    call->operands[0].data = resource->tiled;
    resource->tiled->has_reduction |= kind == OP_TASK_REDUCTION;
    if (kind == OP_TASK_FREE)
        resource->freed_at = step;
    return true;
}

/* NULL if the process has stopped. */
static struct request *start_call(struct process *process, const struct step *step)
{
    uint32_t count = step->op->kind == OP_TASK_SUBMIT ? op_attr(step->op, "modes")->count : 1;
    size_t size = size_of_task_call(count);
    struct task_call *task = memset(spmd_take_block(process->machine, size), 0, size);
    task->count = count;
    if (process->is_in_operator || process->skips.count)
        spmd_give_up(process, "it cannot run '%s' here", name_of(step));
    if (!is_running(process) || !spmd_require_running(process) ||
        !read_arguments(process, step, task))
        return NULL;
    const struct task_operand *tile = task->operands;
    while (!tile->data)
        tile++;
    if (!spmd_check_sole_caller(process, tile->data->membership.comm))
        return NULL;
    struct request *call = spmd_create_request(process, REQUEST_COLLECTIVE, tile->data->membership);
    call->task = task;
    if (step->op->kind == OP_TASK_FETCH && !read_target(call, tile))
        return NULL;
    spmd_join_meeting(process->machine, call);
    return is_running(process) ? call : NULL;
}

void spmd_run_task_operation(struct process *process, struct step *step)
{
    struct request *call = process->awaited[0] ? process->awaited[0] : start_call(process, step);
    process->awaited[0] = NULL;
    if (call && step->is_blocking && !spmd_await(process, call)) {
        process->awaited[0] = call;
    } else if (call) {
        if (step->op->kind == OP_TASK_FETCH)
            spmd_transfer(process, &call->recv, 0, call->parcel.size, call->parcel.place,
                          MEMORY_WRITE);
        spmd_retire_request(call);
    }
}

void spmd_run_task_owner(struct process *process, struct step *step)
{
    uint8_t mark = process->skips.count ? MARK_SKIPPED : MARK_PLAIN;
    for (uint32_t i = 1; i < step->op->operand_count; i++)
        mark = mix_marks(mark, operand_of(process, step, i)->mark);
    struct task_operand tile = {0};
    if ((is_doubtful(mark) && is_searching(process)) || read_tile(process, 0, &tile))
        *results_of(process, step) = make_cell(tile.owner, mark);
}
