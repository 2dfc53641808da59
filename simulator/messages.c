/* Sends and receives. Each process has a queue of each kind for what has not met its match. */
#include "simulator/actions.h"
#include "simulator/faults.h"
#include "simulator/threads.h"

static bool accepts(const struct request *receive, const struct request *send)
{
    receive->process->machine->steps++;
    return receive->comm == send->comm &&
           (receive->peer == ANY_SOURCE || receive->peer == send->rank) &&
           (receive->tag == ANY_TAG || receive->tag == send->tag);
}

static struct request *first_receive_for(const struct process *target, const struct request *send)
{
    struct request *receive = NULL;
    do
        receive = spmd_next_partner(&target->receives, send, receive);
    while (receive && !accepts(receive, send));
    return receive;
}

static struct request *next_send_for(const struct request *receive, struct request *send)
{
    do
        send = spmd_next_partner(&receive->process->sends, receive, send);
    while (send && !accepts(receive, send));
    return send;
}

/* Of a send that the receive accepts. Neither may overtake an earlier one that would match. */
static bool may_match(const struct request *receive, const struct request *send)
{
    if (first_receive_for(receive->process, send) != receive)
        return false;
    struct request *first = next_send_for(receive, NULL);
    while (first->rank != send->rank)
        first = next_send_for(receive, first);
    return first == send;
}

static void warn_of_buffering(struct machine *machine, const struct request *send,
                              const struct request *receive)
{
    struct fault *fault =
        machine->buffering
            ? NULL
            : spmd_add_fault(machine, RULE_DEADLOCK, send->step,
                             "the program goes on only if %s buffers the message from rank %u to "
                             "rank %u, which a standard send need not do",
                             name_of(send->step), send->process->rank, receive->process->rank);
    if (!fault)
        return;
    fault->finding->severity = SEVERITY_WARNING;
    spmd_note_fault(fault, receive->step->op,
                    "rank %u receives it here, but cannot get here while the send waits",
                    receive->process->rank);
    machine->buffering = POP(machine->faults);
    spmd_forget_fault(machine, RULE_DEADLOCK, send->step);
}

static bool is_probe(const struct request *receive)
{
    return receive->step->op->kind == OP_PROBE || receive->step->op->kind == OP_TEST_PROBE;
}

static void copy_message(const struct request *receive, const struct request *send, int64_t size)
{
    struct process *process = receive->process;
    struct machine *machine = process->machine;
    bool is_truncated = size < send->parcel.size;
    bool is_mistyped = !spmd_have_same_signature(send->send.datatype, receive->recv.datatype, size);
    if (is_truncated || is_mistyped)
        spmd_note_fault(
            spmd_add_fault(machine, RULE_MESSAGE, receive->step,
                           "a message of %s from rank %u is %s: rank %u receives %s",
                           spmd_describe_data(machine, spmd_part_of(&send->send, 0)),
                           send->process->rank,
                           is_mistyped ? "received as another type" : "truncated", process->rank,
                           spmd_describe_data(machine, spmd_part_of(&receive->recv, 0))),
            send->step->op, "it is sent here");
    if (send->was_forced)
        warn_of_buffering(machine, send, receive);
    spmd_transfer(process, &receive->recv, 0, size, send->parcel.place, MEMORY_DELIVER);
}

static void deliver(struct request *receive, struct request *send)
{
    struct process *process = receive->process;
    bool leaves_message = is_probe(receive);
    int64_t size = leaves_message || send->parcel.size < receive->recv.bytes ? send->parcel.size
                                                                             : receive->recv.bytes;
    receive->status =
        (struct status){.source = (int32_t)send->rank, .tag = (int32_t)send->tag, .bytes = size};
    spmd_dequeue(&process->receives, receive);
    if (!leaves_message) {
        copy_message(receive, send, size);
        spmd_dequeue(&process->sends, send);
    }
    spmd_complete_request(receive);
    if (!leaves_message)
        spmd_complete_request(send);
}

static void match_receive(struct request *receive)
{
    struct request *send = receive->peer == ANY_SOURCE ? NULL : next_send_for(receive, NULL);
    if (send && may_match(receive, send))
        deliver(receive, send);
}

/* Counts the sends that a receive could take, up to `most`. `last` gets the last one counted. */
static uint32_t count_candidates(const struct request *receive, uint32_t most,
                                 struct request **last)
{
    uint32_t count = 0;
    for (struct request *send = next_send_for(receive, NULL); send && count < most;
         send = next_send_for(receive, send)) {
        if (may_match(receive, send)) {
            *last = send;
            count++;
        }
    }
    return count;
}

bool spmd_may_be_buffered(const struct request *request)
{
    return request->kind == REQUEST_SEND && !spmd_has_flag(request->step->op, "isSynchronous") &&
           rules_of(request->process->machine, request->step) != RULES_NCCL;
}

/* The send that the process waits for, if a library may buffer it. */
static struct request *bufferable_send_of(const struct process *process)
{
    struct request *send = process->state == PROCESS_ENDED ? NULL : process->blocker;
    return send && send->process == process && !send->is_complete && spmd_may_be_buffered(send)
               ? send
               : NULL;
}

static bool is_waiting_sender(const struct process *process, const void *data)
{
    (void)data;
    return bufferable_send_of(process) != NULL;
}

static const struct process *find_waiting_sender(struct machine *machine)
{
    for (uint32_t i = 0; machine->has_threads && i < machine->process_count; i++)
        spmd_find_waiter(&machine->processes[i], is_waiting_sender, NULL);
    for (uint32_t i = 0; i < machine->process_count; i++)
        if (bufferable_send_of(&machine->processes[i]))
            return &machine->processes[i];
    return NULL;
}

static bool mark_as_forced(const struct process *process)
{
    struct request *send = bufferable_send_of(process);
    if (send)
        send->was_forced = true;
    return send != NULL;
}

/* Sends that only wait behind a cycle are not to blame. */
static void mark_forced_sends(struct machine *machine, const struct process *sender)
{
    const struct process *first = spmd_find_wait_cycle(sender);
    bool has_marked = false;
    for (const struct process *process = first; process;) {
        has_marked |= mark_as_forced(process);
        process = spmd_find_awaited(process);
        process = process == first ? NULL : process;
    }
    for (uint32_t i = 0; !has_marked && i < machine->process_count; i++)
        mark_as_forced(&machine->processes[i]);
}

bool spmd_buffer_sends(struct machine *machine, bool is_forced)
{
    const struct process *sender = find_waiting_sender(machine);
    if (sender && is_forced)
        mark_forced_sends(machine, sender);
    for (uint32_t i = 0; sender && i < machine->process_count; i++) {
        struct request *send = bufferable_send_of(&machine->processes[i]);
        if (send)
            spmd_complete_request(send);
    }
    return sender != NULL;
}

/* The first receive that has a candidate, in the processes from `rank` on. */
static struct request *find_matchable(struct machine *machine, uint32_t rank)
{
    struct request *send = NULL;
    for (uint32_t i = rank; i < machine->process_count; i++)
        for (struct request *receive = machine->processes[i].receives.first; receive;
             receive = receive->next)
            if (count_candidates(receive, 1, &send))
                return receive;
    return NULL;
}

bool spmd_match_wildcard(struct machine *machine)
{
    for (struct request *receive = find_matchable(machine, 0); receive;) {
        /* A message that is sent later may still arrive first: after another process's wildcard
         * has been matched, or after a send has been buffered. */
        bool is_open = machine->exploration && receive->peer == ANY_SOURCE;
        struct request *rival =
            is_open ? find_matchable(machine, receive->process->rank + 1) : NULL;
        bool may_buffer = is_open && find_waiting_sender(machine);
        struct request *send = NULL;
        uint32_t count = count_candidates(receive, is_open ? UINT32_MAX : 1, &send);
        uint32_t taken = spmd_decide(machine, count + (rival != NULL) + may_buffer);
        machine->other_matches += taken != 0;
        if (count > 1 || (!machine->contested && (rival || may_buffer)))
            machine->contested = receive->step;
        if (taken < count) {
            count_candidates(receive, taken + 1, &send);
            deliver(receive, send);
            return true;
        }
        if (taken > count || !rival)
            return spmd_buffer_sends(machine, false);
        receive = rival;
    }
    return false;
}

static struct request *prepare(struct process *process, enum request_kind kind,
                               struct membership membership)
{
    struct request *request = spmd_create_request(process, kind, membership);
    bool receives = kind == REQUEST_RECEIVE;
    bool is_second = receives && process->current->op->kind == OP_SENDRECV;
    struct buffer *buffer = receives ? &request->recv : &request->send;
    if ((!is_probe(request) &&
         !spmd_read_buffer(process, receives ? ROLE_RECV : ROLE_SEND, buffer)) ||
        !spmd_read_in_range(process, is_second ? ROLE_RECV_PEER : ROLE_PEER,
                            receives ? "source" : "destination", receives ? ANY_SOURCE : 0,
                            (int64_t)membership.comm->size - 1, &request->peer) ||
        !spmd_read_in_range(process, is_second ? ROLE_RECV_TAG : ROLE_TAG, "tag",
                            receives ? ANY_TAG : 0, INT32_MAX, &request->tag))
        return NULL;
    request->is_complete = request->peer == NULL_PEER;
    if (request->is_complete && receives)
        request->status.source = NULL_PEER;
    return request;
}

bool spmd_claim_message(struct request *request)
{
    if (!request->is_complete)
        spmd_claim_buffer(request, request->kind == REQUEST_SEND ? &request->send : &request->recv,
                          1);
    return is_running(request->process);
}

static struct process *destination_of(const struct request *send)
{
    return &send->process->machine->processes[send->comm->members[send->peer]];
}

void spmd_withdraw_message(struct request *request)
{
    spmd_dequeue(request->kind == REQUEST_SEND ? &destination_of(request)->sends
                                               : &request->process->receives,
                 request);
}

void spmd_post_message(struct request *request)
{
    struct process *process = request->process;
    if (request->is_complete)
        return;
    if (request->kind == REQUEST_RECEIVE) {
        spmd_enqueue(&process->receives, request);
        match_receive(request);
        return;
    }
    struct process *target = destination_of(request);
    request->is_complete = spmd_has_flag(request->step->op, "isBuffered");
    request->parcel = spmd_create_parcel(process->machine, request->send.bytes);
    spmd_transfer(process, &request->send, 0, request->send.bytes, request->parcel.place,
                  MEMORY_COLLECT);
    spmd_enqueue(&target->sends, request);
    struct request *receive = first_receive_for(target, request);
    if (receive)
        match_receive(receive);
}

static bool start_message(struct process *process, const struct step *step)
{
    struct membership membership;
    struct request **parts = process->awaited;
    if (!spmd_read_comm(process, &membership) || !spmd_follow_stream(process))
        return false;
    parts[0] =
        prepare(process, step->op->kind == OP_RECV ? REQUEST_RECEIVE : REQUEST_SEND, membership);
    parts[1] = parts[0] && step->op->kind == OP_SENDRECV
                   ? prepare(process, REQUEST_RECEIVE, membership)
                   : NULL;
    if (parts[0] && !step->is_blocking && spmd_has_flag(step->op, "isPersistent")) {
        spmd_keep_pattern(parts[0]);
        parts[0] = NULL;
    }
    if (!parts[0] || !is_running(process) || !spmd_claim_message(parts[0]) ||
        (parts[1] && !spmd_claim_message(parts[1])))
        return false;
    spmd_post_message(parts[0]);
    if (parts[1]) {
        spmd_check_aliasing(process, &parts[0]->send, &parts[1]->recv);
        spmd_post_message(parts[1]);
    }
    return true;
}

void spmd_run_message(struct process *process, struct step *step)
{
    struct request **parts = process->awaited;
    if (!parts[0] && !start_message(process, step))
        return;
    if (!step->is_blocking) {
        spmd_name_request(parts[0]);
        spmd_activate_request(parts[0]);
    } else if (!spmd_await(process, parts[0]) || (parts[1] && !spmd_await(process, parts[1]))) {
        return;
    } else {
        spmd_retire_request(parts[0]);
    }
    if (parts[1]) {
        spmd_set_status(results_of(process, step), parts[1]->status);
        spmd_retire_request(parts[1]);
    }
    parts[0] = parts[1] = NULL;
}

static struct request *start_probe(struct process *process)
{
    struct membership membership;
    struct request *probe =
        spmd_read_comm(process, &membership) ? prepare(process, REQUEST_RECEIVE, membership) : NULL;
    if (probe)
        spmd_post_message(probe);
    return probe;
}

/* A probe is a receive that leaves the message where it is. */
void spmd_run_probe(struct process *process, struct step *step)
{
    bool is_test = step->op->kind == OP_TEST_PROBE;
    bool is_released = process->is_released;
    struct request *probe = process->awaited[0] ? process->awaited[0] : start_probe(process);
    process->is_released = false;
    process->awaited[0] = process->blocker = probe;
    if (!probe || (is_test ? !probe->is_complete && !spmd_may_fail(process, is_released)
                           : !spmd_await(process, probe)))
        return;
    bool succeeds =
        probe->is_complete && !(is_test && probe->peer != NULL_PEER && spmd_declines(process));
    if (succeeds)
        process->polling = (struct polling){0};
    if (is_test)
        *results_of(process, step) = plain_cell(succeeds ? -1 : 0);
    spmd_set_status(results_of(process, step) + is_test, probe->status);
    if (probe->is_queued)
        spmd_withdraw_message(probe);
    probe->is_complete = true;
    spmd_retire_request(probe);
    process->awaited[0] = process->blocker = NULL;
}
