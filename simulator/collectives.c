/* Collectives. Each synchronises: it is carried out when the last member has called it. */
#include "simulator/actions.h"
#include "simulator/faults.h"
#include "simulator/remote.h"
#include "simulator/resources.h"
#include "simulator/task_flow.h"
#include "simulator/threads.h"

enum {
    TRACE_WORTH_TRIMMING = 1 << 12
};

bool spmd_calls_match(const struct machine *machine, const struct step *left,
                      const struct step *right)
{
    return left->op->kind == right->op->kind &&
           (left == right || spmd_variant_of(left->op) == spmd_variant_of(right->op)) &&
           (left->is_blocking == right->is_blocking || rules_of(machine, left) == RULES_NCCL);
}

static bool makes_comm(const struct step *step)
{
    return op_is_spmd(step->op) && spmd_op_table[step->op->kind].result_roles[0] == ROLE_COMM;
}

static bool read_arguments(struct request *call)
{
    struct process *process = call->process;
    const struct step *step = call->step;
    if (has_role(step, ROLE_SEND))
        return spmd_read_collective_data(call);
    if (makes_comm(step))
        return spmd_read_split(call);
    if (has_role(step, ROLE_BUFFER) && !spmd_check_allocation(process))
        return false;
    /* NCCL's world is a communicator that the program makes. */
    if (step->op->kind == OP_COMM_DESTROY && !call->comm->origin &&
        rules_of(process->machine, step) != RULES_NCCL)
        return spmd_reject_arguments(process, "a predefined communicator");
    return !has_role(step, ROLE_BYTES) ||
           spmd_read_in_range(process, ROLE_BYTES, "size", 0, INT64_MAX, &call->arguments[0].bits);
}

static bool are_in_step(const struct process *left, const struct process *right)
{
    bool are_equal = left->frames.count == right->frames.count && left->current == right->current;
    for (size_t i = 0; are_equal && i < left->frames.count; i++)
        are_equal = left->frames.items[i].call == right->frames.items[i].call;
    return are_equal;
}

/* Where all processes stand at one place with nothing in progress, their past explains nothing. */
static void trim_traces(struct machine *machine, const struct meeting *meeting)
{
    bool is_long = false;
    for (uint32_t i = 0; i < meeting->comm->size; i++)
        is_long |= meeting->calls[i]->trace_length > TRACE_WORTH_TRIMMING;
    if (!is_long || meeting->comm->size != machine->process_count)
        return;
    for (uint32_t i = 0; i < machine->process_count; i++)
        if (machine->processes[i].active.count || has_other_threads(&machine->processes[i]) ||
            !meeting->calls[i]->step->is_blocking ||
            !are_in_step(machine->processes, &machine->processes[i]))
            return;
    for (uint32_t i = 0; i < machine->process_count; i++) {
        machine->processes[i].trace.count = 0;
        machine->processes[i].has_lost_trace = false;
    }
}

/* Returns false if the members cannot go on. `host` is the call that has come last. */
static bool hold_meeting(const struct request *host, struct meeting *meeting)
{
    struct machine *machine = host->process->machine;
    uint32_t size = meeting->comm->size;
    struct request **calls = meeting->calls;
    enum op_kind kind = calls[0]->step->op->kind;
    for (uint32_t i = 1; i < size; i++)
        if (!spmd_calls_match(machine, calls[0]->step, calls[i]->step))
            return false;
    if (host->task && !spmd_carry_out_task_calls(host, meeting))
        return false;
    bool agree = host->task || spmd_members_agree(machine, meeting);
    if (!agree && (host->group || host->shape))
        spmd_stop_at_fault(host->process);
    else if (makes_comm(host->step))
        spmd_make_comms(machine, meeting);
    else if (agree && has_role(host->step, ROLE_SEND))
        spmd_exchange_data(host, meeting);
    if (!is_running(host->process))
        return false;
    meeting->comm->allocations += kind == OP_MALLOC || kind == OP_REALLOC;
    for (uint32_t i = 0; has_role(host->step, ROLE_BYTES) && i < size; i++)
        calls[i]->result = plain_cell(meeting->comm->allocations);
    trim_traces(machine, meeting);
    for (uint32_t i = 0; i < size; i++) {
        if (!agree)
            spmd_transfer(calls[i]->process, &calls[i]->recv, 0, calls[i]->recv.bytes,
                          (struct place){0}, MEMORY_DELIVER);
        spmd_complete_request(calls[i]);
    }
    spmd_return_block(machine, calls, size * sizeof *calls);
    spmd_return_block(machine, meeting, sizeof *meeting);
    return true;
}

void spmd_join_meeting(struct machine *machine, struct request *call)
{
    struct comm *comm = call->comm;
    uint64_t number = comm->joined[call->rank]++;
    size_t position = comm->first_open + (size_t)(number - comm->completed);
    if (position == comm->meetings.count) {
        struct meeting *opened = spmd_take_block(machine, sizeof *opened);
        size_t size = comm->size * sizeof *opened->calls;
        *opened =
            (struct meeting){comm, memset(spmd_take_block(machine, size), 0, size), 0, number};
        PUSH(machine->arena, comm->meetings, opened);
    }
    struct meeting *meeting = comm->meetings.items[position];
    meeting->calls[call->rank] = call;
    if (++meeting->arrived < comm->size || position != comm->first_open ||
        !hold_meeting(call, meeting))
        return;
    comm->completed++;
    if (++comm->first_open == comm->meetings.count)
        comm->first_open = comm->meetings.count = 0;
}

/* OpenSHMEM and NCCL let a process free the null communicator. MPI does not. */
static bool frees_nothing(const struct process *process, const struct step *step)
{
    return step->op->kind == OP_COMM_DESTROY && !operand_of(process, step, 0)->bits &&
           !operand_of(process, step, 0)->mark && rules_of(process->machine, step) != RULES_MPI;
}

/* Returns false if the process takes no part, or not yet. */
static bool find_members(struct process *process, const struct step *step,
                         struct membership *membership)
{
    switch (step->op->kind) {
    case OP_INIT:
    case OP_FINALIZE:
        *membership =
            (struct membership){spmd_world_of(process->machine, step->model), process->rank};
        return spmd_begin_lifecycle_call(process);
    case OP_COMM_CREATE_GROUP:
        return spmd_find_group_venue(process, membership);
    case OP_COMM_JOIN:
        return spmd_find_join_venue(process, membership);
    default:
        return !frees_nothing(process, step) && spmd_read_comm(process, membership) &&
               spmd_follow_stream(process);
    }
}

/* NULL if there is nothing to wait for. */
static struct request *start_collective(struct process *process, const struct step *step)
{
    struct membership membership = {0};
    if (process->is_in_operator)
        spmd_give_up(process, "an operator calls a collective");
    if (!is_running(process) || !find_members(process, step, &membership) ||
        !spmd_check_sole_caller(process, membership.comm))
        return NULL;
    struct request *call = spmd_create_request(process, REQUEST_COLLECTIVE, membership);
    if (!read_arguments(call))
        return NULL;
    spmd_join_meeting(process->machine, call);
    return is_running(process) ? call : NULL;
}

static void set_allocation(struct process *process, const struct step *step,
                           const struct request *call)
{
    struct spmd_arena *arena = process->machine->arena;
    struct cell size = call->arguments[0];
    const struct spmd_type *type = op_result(step->op, 0)->type;
    struct cell *result = results_of(process, step);
    spmd_set_value(
        result, type,
        step->op->kind == OP_MALLOC
            ? spmd_create_object(process, OBJECT_SYMMETRIC, size, MARK_UNINITIALISED)
            : spmd_resize_object(process, *operand_of(process, step, 1), OBJECT_SYMMETRIC, size));
    if (result->bits)
        spmd_register_symmetric(process, result->bits, call->comm, call->result.bits);
    if (result->bits && rules_of(process->machine, step) == RULES_SHMEM)
        spmd_map_put(arena, &process->allocations, (uint64_t)result->bits,
                     spmd_copy(arena, &call->result.bits, sizeof call->result.bits));
    if (type->kind != TYPE_MEMREF || !type->rank || type->shape[0] != DYNAMIC)
        return;
    int64_t row = result[MEMREF_SIZES + type->rank].bits * type->element->size;
    result[MEMREF_SIZES] = plain_cell(row > 0 ? size.bits / row : 0);
}

static void finish_collective(struct process *process, const struct step *step,
                              const struct request *call)
{
    enum op_kind kind = step->op->kind;
    if (kind == OP_INIT || kind == OP_FINALIZE)
        spmd_end_lifecycle_call(process);
    else if (kind == OP_MALLOC || kind == OP_REALLOC)
        set_allocation(process, step, call);
    else if (kind == OP_FREE)
        spmd_free_allocation(process, *operand_of(process, step, 1));
    else if (kind == OP_COMM_DESTROY && call->comm->origin)
        process->resources.items[handle_index(operand_of(process, step, 0)->bits)].freed_at = step;
    else
        *results_of(process, step) = call->result;
    if (makes_comm(step) && !call->result.bits)
        process->left_out_at = step;
}

void spmd_run_collective(struct process *process, struct step *step)
{
    struct request *call =
        process->awaited[0] ? process->awaited[0] : start_collective(process, step);
    process->awaited[0] = NULL;
    if (call && !step->is_blocking) {
        spmd_name_request(call);
        spmd_activate_request(call);
    } else if (call && !spmd_await(process, call)) {
        process->awaited[0] = call;
    } else if (call) {
        finish_collective(process, step, call);
        spmd_retire_request(call);
    }
}
