/* Communicators and their handles. */
#include "simulator/actions.h"
#include "simulator/resources.h"

struct comm *spmd_create_comm(struct machine *machine, uint32_t model, uint32_t size)
{
    struct comm *comm = NEW(machine->arena, struct comm);
    comm->number = machine->comms.count;
    comm->size = size;
    comm->model = model;
    comm->members = NEW_ARRAY(machine->arena, uint32_t, size);
    comm->joined = NEW_ARRAY(machine->arena, uint64_t, size);
    PUSH(machine->arena, machine->comms, comm);
    return comm;
}

struct comm *spmd_world_of(struct machine *machine, uint32_t model)
{
    if (!machine->worlds[model]) {
        machine->worlds[model] = spmd_create_comm(machine, model, machine->process_count);
        for (uint32_t i = 0; i < machine->process_count; i++)
            machine->worlds[model]->members[i] = i;
    }
    return machine->worlds[model];
}

bool spmd_find_comm(struct process *process, struct cell handle, struct membership *membership)
{
    uint64_t index = handle_index(handle.bits);
    if (has_tag(handle.bits, TAG_WORLD) && index < MAX_MODELS) {
        *membership =
            (struct membership){spmd_world_of(process->machine, (uint32_t)index), process->rank};
    } else if (has_tag(handle.bits, TAG_SELF) && index < MAX_MODELS) {
        if (!process->selves[index]) {
            process->selves[index] = spmd_create_comm(process->machine, (uint32_t)index, 1);
            process->selves[index]->members[0] = process->rank;
        }
        *membership = (struct membership){process->selves[index], 0};
    } else {
        const struct resource *resource = spmd_find_resource(process, handle, TAG_COMM);
        if (!resource)
            return false;
        *membership = resource->membership;
    }
    spmd_rely_on(process, handle.mark);
    return true;
}

bool spmd_read_comm(struct process *process, struct membership *membership)
{
    return spmd_require_running(process) &&
           spmd_find_comm(process, *operand_of(process, process->current, 0), membership);
}

void spmd_run_comm_constant(struct process *process, struct step *step)
{
    enum op_kind kind = step->op->kind;
    *results_of(process, step) =
        plain_cell(kind == OP_COMM_WORLD  ? make_handle(TAG_WORLD, step->model)
                   : kind == OP_COMM_SELF ? make_handle(TAG_SELF, step->model)
                                          : 0);
}

void spmd_run_is_null(struct process *process, struct step *step)
{
    struct cell handle = *operand_of(process, step, 0);
    *results_of(process, step) = make_cell(handle.bits ? 0 : -1, handle.mark);
}

void spmd_run_comm_query(struct process *process, struct step *step)
{
    struct membership membership;
    if (!spmd_read_comm(process, &membership))
        return;
    *results_of(process, step) =
        step->op->kind == OP_SIZE
            ? make_cell(membership.comm->size, MARK_SIZE)
            : make_cell(step->op->kind == OP_RANK ? membership.rank : process->rank, MARK_RANK);
}
