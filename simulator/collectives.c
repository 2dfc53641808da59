/* Collectives. Each synchronises: it is carried out when the last member has called it. */
#include "simulator/actions.h"
#include "simulator/faults.h"
#include "simulator/remote.h"

#include <inttypes.h>

enum {
    TRACE_WORTH_TRIMMING = 1 << 12
};

/* For how many processes each buffer holds data: 0, 1, or ALL. */
enum {
    ALL = 2
};
static const struct {
    uint8_t send[2]; /* On other members, and on the root. */
    uint8_t recv[2];
} shapes[OP_KIND_COUNT] = {
    [OP_BCAST] = {{0, 1}, {1, 1}},         [OP_REDUCE] = {{1, 1}, {0, 1}},
    [OP_ALLREDUCE] = {{1, 1}, {1, 1}},     [OP_SCAN] = {{1, 1}, {1, 1}},
    [OP_EXSCAN] = {{1, 1}, {1, 1}},        [OP_REDUCE_SCATTER] = {{ALL, ALL}, {1, 1}},
    [OP_SCATTER] = {{0, ALL}, {1, 1}},     [OP_GATHER] = {{1, 1}, {0, ALL}},
    [OP_ALLGATHER] = {{1, 1}, {ALL, ALL}}, [OP_ALLTOALL] = {{ALL, ALL}, {ALL, ALL}},
};

bool spmd_calls_match(const struct machine *machine, const struct step *left,
                      const struct step *right)
{
    return left->op->kind == right->op->kind &&
           (left == right || spmd_variant_of(left->op) == spmd_variant_of(right->op)) &&
           (left->is_blocking == right->is_blocking || rules_of(machine, left) == RULES_NCCL);
}

static bool read_operator(struct request *call)
{
    struct process *process = call->process;
    const struct cell *handle = spmd_find_role(process, call->step, ROLE_REDUCE_OP);
    if (!handle)
        return true;
    if (!has_tag(handle->bits, TAG_OPERATOR) || handle_index(handle->bits) > REDUCE_UNKNOWN) {
        spmd_reject_handle(process, RULE_INVALID_ARGUMENT, *handle, "operator");
        return false;
    }
    spmd_rely_on(process, handle->mark);
    call->reduction = (enum reduce_operator)handle_index(handle->bits);
    if (call->send.datatype->type->kind == TYPE_FLOAT && call->reduction > REDUCE_MAX &&
        call->reduction != REDUCE_UNKNOWN)
        spmd_blame_process(process, RULE_INVALID_ARGUMENT,
                           "passes %s the operator %s, which needs integers", name_of(call->step),
                           spmd_reduce_operator_name(call->reduction));
    return true;
}

static bool read_data(struct request *call)
{
    struct process *process = call->process;
    enum op_kind kind = call->step->op->kind;
    bool has_root = strchr(call->step->roles, ROLE_ROOT);
    if (has_root && !spmd_read_in_range(process, ROLE_ROOT, "root", 0,
                                        (int64_t)call->comm->size - 1, &call->peer))
        return false;
    bool is_root = has_root && call->peer == call->rank;
    int64_t sent = shapes[kind].send[is_root];
    int64_t received = shapes[kind].recv[is_root];
    call->is_in_place = sent && received &&
                        spmd_find_role(process, call->step, ROLE_SEND)->bits ==
                            spmd_find_role(process, call->step, ROLE_RECV)->bits;
    /* In place, only one side's count and datatype are read. */
    bool has_two_counts = call->is_in_place && strchr(call->step->roles, ROLE_RECV_COUNT);
    bool ignores_send = has_two_counts && kind != OP_SCATTER;
    bool ignores_recv = has_two_counts && kind == OP_SCATTER;
    if ((sent && !spmd_read_buffer(process, ignores_send ? ROLE_RECV : ROLE_SEND, &call->send)) ||
        (received &&
         !spmd_read_buffer(process, ignores_recv ? ROLE_SEND : ROLE_RECV, &call->recv)) ||
        !read_operator(call))
        return false;
    if (sent)
        spmd_claim_buffer(call, &call->send,
                          sent == ALL || (ignores_send && received == ALL) ? call->comm->size : 1);
    if (call->is_in_place && !has_two_counts)
        spmd_check_same_layout(process, &call->send, &call->recv);
    if (kind == OP_BCAST && call->is_in_place && call->send.axes == call->recv.axes)
        return true;
    if (received && !ignores_recv && !(kind == OP_EXSCAN && !call->rank))
        spmd_claim_buffer(call, &call->recv, received == ALL ? call->comm->size : 1);
    if (kind != OP_BCAST)
        spmd_check_aliasing(process, &call->send, &call->recv);
    return is_running(process);
}

static bool read_arguments(struct request *call)
{
    struct process *process = call->process;
    const struct step *step = call->step;
    if (strchr(step->roles, ROLE_SEND))
        return read_data(call);
    if (strchr(step->roles, ROLE_BUFFER) && !spmd_check_allocation(process))
        return false;
    /* NCCL's world is a communicator that the program makes. */
    if (step->op->kind == OP_COMM_DESTROY && !call->comm->origin &&
        rules_of(process->machine, step) != RULES_NCCL) {
        spmd_blame_process(process, RULE_INVALID_ARGUMENT, "passes a predefined communicator to %s",
                           name_of(step));
        spmd_stop_at_fault(process);
        return false;
    }
    if (strchr(step->roles, ROLE_BYTES))
        return spmd_read_in_range(process, ROLE_BYTES, "size", 0, INT64_MAX,
                                  &call->arguments[0].bits);
    for (uint32_t i = 1; i < step->op->operand_count && step->roles[i] != ROLE_CONFIG &&
                         step->roles[i] != ROLE_BUFFER;
         i++) {
        call->arguments[i - 1] = *operand_of(process, step, i);
        spmd_rely_on(process, call->arguments[i - 1].mark);
    }
    return true;
}

static void report_argument(const struct request *left, const struct request *right, enum role role,
                            const char *what, const char *first, const char *second)
{
    struct machine *machine = left->process->machine;
    struct fault *fault =
        spmd_add_fault(machine, RULE_COLLECTIVE_ARGUMENT, left->step,
                       "%s gets the %s %s on rank %u but %s on rank %u", name_of(left->step), what,
                       first, left->process->rank, second, right->process->rank);
    if (!fault)
        return;
    if (left->step == right->step) {
        fault->value = spmd_operand_for(left->step->op, role);
    } else {
        struct traveller travellers[] = {{left->process, left->trace_length},
                                         {right->process, right->trace_length}};
        struct divergence divergence = spmd_find_divergence(travellers, left->comm);
        spmd_explain_divergence(fault, travellers, &divergence);
        spmd_note_fault(fault, right->step->op, "rank %u calls it here", right->process->rank);
        PUSH(machine->arena, fault->involved, right->step->op);
    }
    if (left->step->is_blocking)
        spmd_note_call_path(fault->finding, left->process);
}

static bool numbers_agree(const struct request *left, const struct request *right, enum role role,
                          const char *what, int64_t first, int64_t second)
{
    struct spmd_arena *arena = left->process->machine->arena;
    if (first != second)
        report_argument(left, right, role, what, spmd_format(arena, "%" PRId64, first),
                        spmd_format(arena, "%" PRId64, second));
    return first == second;
}

/* SHMEM's heaps stay symmetric only if all members release the same allocation. */
static bool allocations_agree(const struct request *first, const struct request *call)
{
    const struct request *calls[] = {first, call};
    const int64_t *numbers[2];
    for (unsigned i = 0; i < 2; i++) {
        const struct cell *address = spmd_find_role(calls[i]->process, calls[i]->step, ROLE_BUFFER);
        if (!address || !address->bits || is_doubtful(address->mark))
            return true;
        numbers[i] = spmd_map_get(&calls[i]->process->allocations, (uint64_t)address->bits);
    }
    return !numbers[0] || !numbers[1] ||
           numbers_agree(first, call, ROLE_BUFFER, "allocation numbered", *numbers[0], *numbers[1]);
}

static bool calls_agree(struct machine *machine, const struct request *first,
                        const struct request *call)
{
    if (!allocations_agree(first, call))
        return false;
    if (strchr(call->step->roles, ROLE_BYTES))
        return numbers_agree(first, call, ROLE_BYTES, "size", first->arguments[0].bits,
                             call->arguments[0].bits);
    if (call->step->op->kind == OP_COMM_SPLIT_STRIDED)
        return numbers_agree(first, call, ROLE_START, "start", first->arguments[0].bits,
                             call->arguments[0].bits) &&
               numbers_agree(first, call, ROLE_STRIDE, "stride", first->arguments[1].bits,
                             call->arguments[1].bits) &&
               numbers_agree(first, call, ROLE_TEAM_SIZE, "team size", first->arguments[2].bits,
                             call->arguments[2].bits);
    if (!numbers_agree(first, call, ROLE_ROOT, "root", first->peer, call->peer))
        return false;
    if (first->reduction != call->reduction) {
        report_argument(first, call, ROLE_REDUCE_OP, "operator",
                        spmd_reduce_operator_name(first->reduction),
                        spmd_reduce_operator_name(call->reduction));
        return false;
    }
    const struct buffer *expected = first->send.datatype ? &first->send : &first->recv;
    for (unsigned side = 0; side < 2; side++) {
        const struct buffer *buffer = side ? &call->recv : &call->send;
        if (buffer->datatype && !spmd_signatures_match(expected, buffer)) {
            report_argument(first, call, ROLE_COUNT, "data", spmd_describe_data(machine, expected),
                            spmd_describe_data(machine, buffer));
            return false;
        }
    }
    return true;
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
        if (machine->processes[i].active.count || !meeting->calls[i]->step->is_blocking ||
            !are_in_step(machine->processes, &machine->processes[i]))
            return;
    for (uint32_t i = 0; i < machine->process_count; i++) {
        machine->processes[i].trace.count = 0;
        machine->processes[i].has_lost_trace = false;
    }
}

/* Returns false if the members have called different collectives. */
static bool hold_meeting(struct machine *machine, struct meeting *meeting)
{
    uint32_t size = meeting->comm->size;
    struct request **calls = meeting->calls;
    enum op_kind kind = calls[0]->step->op->kind;
    for (uint32_t i = 1; i < size; i++)
        if (!spmd_calls_match(machine, calls[0]->step, calls[i]->step))
            return false;
    bool agree = true;
    for (uint32_t i = 0; agree && i < size; i++)
        agree = calls_agree(machine, calls[0], calls[i]);
    if (kind == OP_COMM_SPLIT || kind == OP_COMM_SPLIT_STRIDED || kind == OP_COMM_DUP)
        spmd_make_comms(machine, meeting);
    else if (agree && shapes[kind].recv[1])
        spmd_exchange_data(machine, meeting);
    meeting->comm->allocations += kind == OP_MALLOC || kind == OP_REALLOC;
    for (uint32_t i = 0; strchr(calls[0]->step->roles, ROLE_BYTES) && i < size; i++)
        calls[i]->result = plain_cell(meeting->comm->allocations);
    trim_traces(machine, meeting);
    for (uint32_t i = 0; i < size; i++) {
        if (!agree && calls[i]->recv.bytes)
            spmd_blur(calls[i]->process, calls[i]->recv.address, calls[i]->recv.bytes,
                      MARK_SKIPPED);
        spmd_complete_request(calls[i]);
    }
    spmd_return_block(machine, calls, size * sizeof *calls);
    spmd_return_block(machine, meeting, sizeof *meeting);
    return true;
}

static void join_meeting(struct machine *machine, struct request *call)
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
        !hold_meeting(machine, meeting))
        return;
    comm->completed++;
    if (++comm->first_open == comm->meetings.count)
        comm->first_open = comm->meetings.count = 0;
}

/* NULL if there is nothing to wait for. */
/* OpenSHMEM and NCCL let a process free the null communicator. MPI does not. */
static bool frees_nothing(const struct process *process, const struct step *step)
{
    return step->op->kind == OP_COMM_DESTROY && !operand_of(process, step, 0)->bits &&
           !operand_of(process, step, 0)->mark && rules_of(process->machine, step) != RULES_MPI;
}

static struct request *start_collective(struct process *process, const struct step *step)
{
    enum op_kind kind = step->op->kind;
    struct membership membership = {0};
    if (kind == OP_INIT || kind == OP_FINALIZE) {
        if (!spmd_begin_lifecycle_call(process))
            return NULL;
        membership =
            (struct membership){spmd_world_of(process->machine, step->model), process->rank, NULL};
    } else if (frees_nothing(process, step) || !spmd_read_comm(process, &membership) ||
               !spmd_follow_stream(process)) {
        return NULL;
    }
    struct request *call = spmd_create_request(process, REQUEST_COLLECTIVE, membership);
    if (!read_arguments(call))
        return NULL;
    join_meeting(process->machine, call);
    return call;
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
        process->memberships.items[handle_index(operand_of(process, step, 0)->bits)].freed_at =
            step;
    else
        *results_of(process, step) = call->result;
    if ((kind == OP_COMM_SPLIT || kind == OP_COMM_SPLIT_STRIDED) && !call->result.bits)
        process->left_out_at = step;
}

void spmd_run_collective(struct process *process, struct step *step)
{
    struct request *call =
        process->awaited[0] ? process->awaited[0] : start_collective(process, step);
    process->awaited[0] = NULL;
    if (call && !step->is_blocking) {
        spmd_hand_out(call);
    } else if (call && !spmd_await(process, call)) {
        process->awaited[0] = call;
    } else if (call) {
        finish_collective(process, step, call);
        spmd_retire_request(call);
    }
}
