/* Communicators: their handles, and the making of new ones. */
#include "simulator/actions.h"
#include "simulator/faults.h"

#include <stdlib.h>

enum {
    MOST_SOUGHT_HANDLES = 64
};

static struct comm *create_comm(struct machine *machine, uint32_t model, uint32_t size)
{
    struct comm *comm = NEW(machine->arena, struct comm);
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
        machine->worlds[model] = create_comm(machine, model, machine->process_count);
        for (uint32_t i = 0; i < machine->process_count; i++)
            machine->worlds[model]->members[i] = i;
    }
    return machine->worlds[model];
}

bool spmd_read_comm(struct process *process, struct membership *membership)
{
    struct cell handle = *operand_of(process, process->current, 0);
    uint64_t index = handle_index(handle.bits);
    if (!spmd_require_running(process))
        return false;
    if (has_tag(handle.bits, TAG_WORLD) && index < MAX_MODELS) {
        *membership = (struct membership){spmd_world_of(process->machine, (uint32_t)index),
                                          process->rank, NULL};
    } else if (has_tag(handle.bits, TAG_SELF) && index < MAX_MODELS) {
        if (!process->selves[index]) {
            process->selves[index] = create_comm(process->machine, (uint32_t)index, 1);
            process->selves[index]->members[0] = process->rank;
        }
        *membership = (struct membership){process->selves[index], 0, NULL};
    } else if (has_tag(handle.bits, TAG_COMM) && index < process->memberships.count) {
        *membership = process->memberships.items[index];
    } else {
        struct fault *fault =
            spmd_reject_handle(process, RULE_INVALID_ARGUMENT, handle, "communicator");
        if (!handle.bits && !is_doubtful(handle.mark) && process->left_out_at)
            spmd_note_fault(fault, process->left_out_at->op,
                            "this split leaves rank %u out, and gives it the null communicator",
                            process->rank);
        return false;
    }
    spmd_rely_on(process, handle.mark);
    if (!membership->freed_at)
        return true;
    spmd_note_fault(spmd_blame_process(process, RULE_INVALID_ARGUMENT,
                                       "passes a freed communicator to %s",
                                       name_of(process->current)),
                    membership->freed_at->op, "it is freed here");
    spmd_stop_at_fault(process);
    return false;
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

/* The arguments of each call have become its colour and key. */
static int compare_calls(const void *left, const void *right)
{
    const struct request *first = *(struct request *const *)left;
    const struct request *second = *(struct request *const *)right;
    for (unsigned i = 0; i < 2; i++)
        if (first->arguments[i].bits != second->arguments[i].bits)
            return first->arguments[i].bits < second->arguments[i].bits ? -1 : 1;
    return first->rank < second->rank ? -1 : first->rank > second->rank;
}

static void place_in_team(struct request *call)
{
    int64_t distance = (int64_t)call->rank - call->arguments[0].bits;
    int64_t stride = call->arguments[1].bits;
    int64_t position = stride ? distance / stride : 0;
    bool is_member =
        position * stride == distance && position >= 0 && position < call->arguments[2].bits;
    call->arguments[0].bits = is_member ? 0 : -1;
    call->arguments[1].bits = position;
}

void spmd_make_comms(struct machine *machine, const struct meeting *meeting)
{
    uint32_t size = meeting->comm->size;
    struct request **calls = spmd_copy(machine->arena, meeting->calls, size * sizeof *calls);
    for (uint32_t i = 0; i < size && calls[0]->step->op->kind == OP_COMM_SPLIT_STRIDED; i++)
        place_in_team(calls[i]);
    qsort(calls, size, sizeof *calls, compare_calls);
    for (uint32_t first = 0, end = 0; first < size; first = end) {
        while (end < size && calls[end]->arguments[0].bits == calls[first]->arguments[0].bits)
            end++;
        if (calls[first]->arguments[0].bits < 0)
            continue;
        struct comm *comm = create_comm(machine, meeting->comm->model, end - first);
        comm->origin = calls[first]->step;
        for (uint32_t i = first; i < end; i++) {
            struct process *process = calls[i]->process;
            comm->members[i - first] = process->rank;
            calls[i]->result = plain_cell(make_handle(TAG_COMM, process->memberships.count));
            PUSH(machine->arena, process->memberships, (struct membership){comm, i - first, NULL});
        }
    }
}

/* The mpi dialect has no operation that frees a communicator. */
static bool can_be_freed(const struct spmd_op *origin)
{
    const struct spmd_attr *name = op_attr(origin, SOURCE_NAME);
    return !name || !string_is(name->text, spmd_op_table[OP_MPI_COMM_SPLIT].name);
}

void spmd_report_lost_comms(struct process *process, uint32_t model)
{
    for (size_t i = 0, sought = 0; i < process->memberships.count && sought < MOST_SOUGHT_HANDLES;
         i++) {
        const struct membership *membership = &process->memberships.items[i];
        if (membership->freed_at || membership->comm->model != model ||
            !can_be_freed(membership->comm->origin->op))
            continue;
        sought++;
        if (spmd_holds_handle(process, make_handle(TAG_COMM, i)))
            continue;
        struct fault *fault = spmd_add_fault(
            process->machine, RULE_LIFECYCLE, membership->comm->origin,
            "rank %u loses the last handle of the communicator that %s makes, without freeing it",
            process->rank, name_of(membership->comm->origin));
        if (fault)
            fault->finding->severity = SEVERITY_WARNING;
    }
}
