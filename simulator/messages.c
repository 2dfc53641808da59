/* Sends and receives. Each process has a queue of each kind for what has not met its match. */
#include "simulator/actions.h"
#include "simulator/faults.h"

static void enqueue(struct request_queue *queue, struct request *request)
{
    *(queue->first ? &queue->last->next : &queue->first) = request;
    queue->last = request;
    request->is_queued = true;
}

static void dequeue(struct request_queue *queue, struct request *request)
{
    struct request *previous = NULL;
    for (struct request *other = queue->first; other != request; other = other->next)
        previous = other;
    *(previous ? &previous->next : &queue->first) = request->next;
    if (queue->last == request)
        queue->last = previous;
    request->is_queued = false;
}

static bool accepts(const struct request *receive, const struct request *send)
{
    receive->process->machine->steps++;
    return receive->comm == send->comm &&
           (receive->peer == ANY_SOURCE || receive->peer == send->rank) &&
           (receive->tag == ANY_TAG || receive->tag == send->tag);
}

/* Neither may overtake an earlier one that would match. */
static bool may_match(const struct request *receive, const struct request *send)
{
    if (!accepts(receive, send))
        return false;
    for (const struct request *other = receive->process->receives.first; other != receive;
         other = other->next)
        if (accepts(other, send))
            return false;
    for (const struct request *other = receive->process->sends.first; other != send;
         other = other->next)
        if (other->rank == send->rank && accepts(receive, other))
            return false;
    return true;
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
    spmd_map_clear(machine->arena, &machine->reported);
}

static void deliver(struct request *receive, struct request *send)
{
    struct process *process = receive->process;
    struct machine *machine = process->machine;
    bool is_truncated = send->parcel.size > receive->recv.bytes;
    bool is_mistyped = !spmd_types_match(&send->send, &receive->recv);
    if (is_truncated || is_mistyped)
        spmd_note_fault(spmd_add_fault(machine, RULE_MESSAGE, receive->step,
                                       "a message of %s from rank %u is %s: rank %u receives %s",
                                       spmd_describe_data(machine, &send->send),
                                       send->process->rank,
                                       is_mistyped ? "received as another type" : "truncated",
                                       process->rank, spmd_describe_data(machine, &receive->recv)),
                        send->step->op, "it is sent here");
    if (send->was_forced)
        warn_of_buffering(machine, send, receive);
    int64_t size = is_truncated ? receive->recv.bytes : send->parcel.size;
    spmd_transfer(process, &receive->recv, 0, size, send->parcel.place, ACCESS_DELIVER);
    receive->status = (struct status){(int32_t)send->rank, (int32_t)send->tag, size};
    dequeue(&process->receives, receive);
    dequeue(&process->sends, send);
    spmd_complete_request(receive);
    spmd_complete_request(send);
}

static void match_receive(struct request *receive)
{
    struct request *send = receive->peer == ANY_SOURCE ? NULL : receive->process->sends.first;
    while (send && !accepts(receive, send))
        send = send->next;
    if (send && may_match(receive, send))
        deliver(receive, send);
}

/* The number of sends that a wildcard could take, and in `chosen` the one at `wanted`. */
static uint32_t list_candidates(const struct request *receive, uint32_t wanted,
                                struct request **chosen)
{
    uint32_t count = 0;
    for (struct request *send = receive->process->sends.first; send; send = send->next)
        if (may_match(receive, send) && count++ == wanted)
            *chosen = send;
    return count;
}

static uint32_t buffer_sends(struct machine *machine, bool is_forced, bool only_counts)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < machine->process_count; i++) {
        for (struct request *send = machine->processes[i].sends.first; send; send = send->next) {
            const struct process *sender = send->process;
            if (send->is_complete || sender->blocker != send || sender->state == PROCESS_ENDED)
                continue;
            count++;
            if (only_counts)
                continue;
            send->was_forced = is_forced && sender->state == PROCESS_BLOCKED;
            spmd_complete_request(send);
        }
    }
    return count;
}

bool spmd_buffer_sends(struct machine *machine, bool is_forced)
{
    return buffer_sends(machine, is_forced, false) != 0;
}

bool spmd_match_wildcard(struct machine *machine)
{
    for (uint32_t i = 0; i < machine->process_count; i++) {
        struct process *process = &machine->processes[i];
        for (struct request *receive = process->receives.first; receive; receive = receive->next) {
            struct request *send = NULL;
            uint32_t count = list_candidates(receive, UINT32_MAX, &send);
            if (!count)
                continue;
            /* Buffering may let a message that is sent later arrive first. */
            bool may_buffer = receive->peer == ANY_SOURCE && buffer_sends(machine, false, true);
            list_candidates(receive, spmd_decide(machine, count + may_buffer), &send);
            if (!send)
                return spmd_buffer_sends(machine, false);
            deliver(receive, send);
            return true;
        }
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
    if (!spmd_read_buffer(process, receives ? ROLE_RECV : ROLE_SEND, buffer) ||
        !spmd_read_in_range(process, is_second ? ROLE_RECV_PEER : ROLE_PEER,
                            receives ? "source" : "destination", receives ? ANY_SOURCE : 0,
                            (int64_t)membership.comm->size - 1, &request->peer) ||
        !spmd_read_in_range(process, is_second ? ROLE_RECV_TAG : ROLE_TAG, "tag",
                            receives ? ANY_TAG : 0, INT32_MAX, &request->tag))
        return NULL;
    request->is_complete = request->peer == NULL_PEER;
    if (request->is_complete && receives)
        request->status.source = NULL_PEER;
    if (!request->is_complete)
        spmd_claim_buffer(request, buffer, 1);
    return is_running(process) ? request : NULL;
}

static void post(struct request *request)
{
    struct process *process = request->process;
    if (request->is_complete)
        return;
    if (request->kind == REQUEST_RECEIVE) {
        enqueue(&process->receives, request);
        match_receive(request);
        return;
    }
    struct process *target = &process->machine->processes[request->comm->members[request->peer]];
    const struct spmd_attr *buffered = op_attr(request->step->op, "isBuffered");
    request->is_complete = buffered && buffered->integer;
    request->parcel = spmd_create_parcel(process->machine, request->send.bytes);
    spmd_transfer(process, &request->send, 0, request->send.bytes, request->parcel.place,
                  ACCESS_COLLECT);
    enqueue(&target->sends, request);
    struct request *receive = target->receives.first;
    while (receive && !accepts(receive, request))
        receive = receive->next;
    if (receive)
        match_receive(receive);
}

static bool start_message(struct process *process, const struct step *step)
{
    struct membership membership;
    struct request **parts = process->awaited;
    if (!spmd_read_comm(process, &membership))
        return false;
    parts[0] =
        prepare(process, step->op->kind == OP_RECV ? REQUEST_RECEIVE : REQUEST_SEND, membership);
    parts[1] = parts[0] && step->op->kind == OP_SENDRECV
                   ? prepare(process, REQUEST_RECEIVE, membership)
                   : NULL;
    if (!parts[0] || !is_running(process))
        return false;
    post(parts[0]);
    if (parts[1]) {
        spmd_check_aliasing(process, &parts[0]->send, &parts[1]->recv);
        post(parts[1]);
    }
    return true;
}

void spmd_run_message(struct process *process, struct step *step)
{
    struct request **parts = process->awaited;
    if (!parts[0] && !start_message(process, step))
        return;
    if (!step->is_blocking) {
        spmd_hand_out(parts[0]);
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
