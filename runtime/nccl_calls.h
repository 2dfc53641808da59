/* The NCCL target: the life of an operation, and the order in which operations are launched.
 *
 * An NCCL operation blocks its stream until the peers have launched theirs, so all processes must
 * launch in one order. Where the program's own order may not be that, they agree on one over MPI:
 * each operation gets a ticket from logical clocks, and each process launches by rising ticket,
 * but only while it knows all of its tickets. The unfinished operation with the lowest ticket is
 * then first in line everywhere. */
#ifndef SPMD_RUNTIME_NCCL_CALLS_H
#define SPMD_RUNTIME_NCCL_CALLS_H

#include "runtime/nccl_memory.h"

/* A program that has messages, or collectives that must not block, defines this again as true. */
static bool spmd_nccl_agrees_on_order;

typedef struct {
    const void *owner;
    ncclComm_t handle;
    MPI_Comm arrivals;
    MPI_Comm votes;
    int *world_ranks;
    int64_t context; /* The same on all members, and no other communicator of theirs has it. */
    int64_t collectives_started;
    int64_t votes_started;
    int rank;
    int size;
    bool is_predefined;
} spmd_nccl_comm;

/* What NCCL's messages lack. The sender offers one, and the receiver returns it with a ticket. */
typedef struct {
    void *offer; /* The sender's call. */
    int64_t ticket;
    int64_t context;
    int64_t bytes;
    int32_t source;
    int32_t tag;
    int32_t claim_tag; /* Not 0 if the sender is to be told when a receive has matched. */
} spmd_nccl_envelope;

enum spmd_nccl_state {
    SPMD_NCCL_POSTED,
    SPMD_NCCL_VOTING,
    SPMD_NCCL_LAUNCHED,
    SPMD_NCCL_COMPLETE
};

/* An operation under way. A request points to one. */
typedef struct spmd_nccl_call {
    const void *owner;
    struct spmd_nccl_call *next[2];
    enum spmd_nccl_state state;
    spmd_nccl_comm *comm; /* NULL for a message. */
    spmd_nccl_side send;
    spmd_nccl_side recv;
    cudaStream_t stream;
    cudaEvent_t event;
    /* The NCCL calls. NULL if there are no bytes to move. */
    void (*enqueue)(struct spmd_nccl_call *call);
    /* A reduction that the host computes from the `operands` that NCCL collects. */
    void (*fold)(struct spmd_nccl_call *call);
    spmd_nccl_side operands;
    int operand_count;
    spmd_reduction reduction;
    int64_t share; /* The bytes for one process. */
    int peer;      /* A collective's root, or the world rank at a message's other end. */
    int64_t position;
    int64_t ticket;
    spmd_nccl_envelope envelope;
    MPI_Request agreement;
    MPI_Request claim;
    const void *exchange; /* What a composed collective moves. */
    bool is_cancelled;
    bool is_receive;
    bool is_unclaimed; /* A message that came before its receive. */
    bool is_on_stream; /* The program may count on its stream to complete it. */
    bool is_forgotten; /* No request points to it. */
} spmd_nccl_call;

/* A call can be in two queues at once, if they use different links. */
typedef struct {
    spmd_nccl_call *first;
    spmd_nccl_call *last;
    int link;
} spmd_nccl_queue;

static inline void spmd_nccl_insert(spmd_nccl_queue *queue, spmd_nccl_call *previous,
                                    spmd_nccl_call *call)
{
    spmd_nccl_call **place = previous ? &previous->next[queue->link] : &queue->first;
    call->next[queue->link] = *place;
    *place = call;
    if (previous == queue->last)
        queue->last = call;
}

static inline void spmd_nccl_append(spmd_nccl_queue *queue, spmd_nccl_call *call)
{
    spmd_nccl_insert(queue, queue->last, call);
}

/* Takes out the call after `previous`, or the first if that is NULL. */
static inline spmd_nccl_call *spmd_nccl_remove(spmd_nccl_queue *queue, spmd_nccl_call *previous)
{
    spmd_nccl_call **place = previous ? &previous->next[queue->link] : &queue->first;
    spmd_nccl_call *call = *place;
    *place = call->next[queue->link];
    if (call == queue->last)
        queue->last = previous;
    return call;
}

static struct {
    bool is_running;
    bool is_driving; /* Another library is being driven, and must not call back. */
    int device;
    int rank;
    int size;
    MPI_Comm envelopes;
    ncclComm_t messages; /* Carries those of all communicators, by world rank. */
    cudaStream_t stream; /* For operations that have none. */
    cudaStream_t latest_stream;
    cudaEvent_t latest_launch;
    int64_t clock;
    int64_t open_votes;
    int64_t launched_count;
    int64_t unlaunched_on_streams;
    int64_t host_work_on_streams;
    spmd_nccl_queue offers;   /* Sends without a ticket. */
    spmd_nccl_queue arriving; /* Collectives without a ticket. */
    spmd_nccl_queue agreed;   /* By ticket. */
    spmd_nccl_queue launched;
    spmd_nccl_queue receives; /* Those that no message has matched. */
    spmd_nccl_queue unclaimed;
} spmd_nccl = {.unclaimed.link = 1};

/* Later than every ticket seen here, and unlike any other process's. */
static inline int64_t spmd_nccl_draw_ticket(void)
{
    spmd_nccl.clock = (spmd_nccl.clock / spmd_nccl.size + 1) * spmd_nccl.size + spmd_nccl.rank;
    return spmd_nccl.clock;
}

static inline void spmd_nccl_see_ticket(int64_t ticket)
{
    if (ticket > spmd_nccl.clock)
        spmd_nccl.clock = ticket;
}

static inline void spmd_nccl_line_up(spmd_nccl_call *call)
{
    spmd_nccl_see_ticket(call->ticket);
    spmd_nccl_call *previous = spmd_nccl.agreed.last;
    if (previous && previous->ticket > call->ticket) {
        previous = NULL;
        for (spmd_nccl_call *at = spmd_nccl.agreed.first; at->ticket <= call->ticket;
             at = at->next[0])
            previous = at;
    }
    spmd_nccl_insert(&spmd_nccl.agreed, previous, call);
}

static inline spmd_nccl_call *spmd_nccl_new_call(cudaStream_t stream)
{
    spmd_nccl_call *call = spmd_allocated(calloc(1, sizeof *call));
    call->owner = &spmd_nccl;
    call->stream = stream;
    call->agreement = call->claim = MPI_REQUEST_NULL;
    return call;
}

/* Only a receive's tag can be a wildcard. */
static inline bool spmd_nccl_fits(spmd_nccl_envelope one, spmd_nccl_envelope other)
{
    return one.context == other.context && one.source == other.source &&
           (one.tag == other.tag || one.tag == SPMD_ANY || other.tag == SPMD_ANY);
}

/* Takes out the first call whose envelope fits. */
static inline spmd_nccl_call *spmd_nccl_match(spmd_nccl_queue *queue, spmd_nccl_envelope wanted)
{
    spmd_nccl_call *previous = NULL;
    for (spmd_nccl_call *call = queue->first; call; call = call->next[queue->link]) {
        if (spmd_nccl_fits(call->envelope, wanted))
            return spmd_nccl_remove(queue, previous);
        previous = call;
    }
    return NULL;
}

static inline void spmd_nccl_fit_message(spmd_nccl_call *call)
{
    if (call->envelope.bytes > call->recv.bytes)
        spmd_stop("a message is longer than its receive");
    call->recv.bytes = call->envelope.bytes;
    if (call->envelope.claim_tag && !call->is_unclaimed)
        MPI_Send(NULL, 0, MPI_BYTE, call->peer, call->envelope.claim_tag, spmd_nccl.envelopes);
}

static inline void spmd_nccl_enqueue_recv(spmd_nccl_call *call)
{
    SPMD_NCCL(ncclRecv(call->recv.memory, (size_t)call->recv.bytes, ncclUint8, call->peer,
                       spmd_nccl.messages, call->stream));
}

enum {
    SPMD_NCCL_OFFER,
    SPMD_NCCL_ANSWER,
    SPMD_NCCL_FIRST_CLAIM,
    SPMD_NCCL_CLAIMS = 32000
};

/* Every message is taken at once, into a block if it has no receive yet. */
static inline void spmd_nccl_accept(spmd_nccl_envelope envelope, int sender)
{
    spmd_nccl_call *call = spmd_nccl_match(&spmd_nccl.receives, envelope);
    if (!call) {
        call = spmd_nccl_new_call(spmd_nccl.stream);
        call->is_receive = call->is_unclaimed = true;
        call->recv.bytes = envelope.bytes;
        spmd_nccl_append(&spmd_nccl.unclaimed, call);
    }
    spmd_nccl_see_ticket(envelope.ticket);
    call->ticket = envelope.ticket = spmd_nccl_draw_ticket();
    call->envelope = envelope;
    call->peer = sender;
    call->enqueue = envelope.bytes ? spmd_nccl_enqueue_recv : NULL;
    spmd_nccl_fit_message(call);
    MPI_Isend(&call->envelope, sizeof envelope, MPI_BYTE, sender, SPMD_NCCL_ANSWER,
              spmd_nccl.envelopes, &call->agreement);
    spmd_nccl_line_up(call);
}

static inline void spmd_nccl_close_offer(spmd_nccl_envelope answer)
{
    spmd_nccl_call *previous = NULL;
    for (spmd_nccl_call *at = spmd_nccl.offers.first; at != answer.offer; at = at->next[0])
        previous = at;
    spmd_nccl_call *call = spmd_nccl_remove(&spmd_nccl.offers, previous);
    call->ticket = answer.ticket;
    spmd_nccl_line_up(call);
}

static inline void spmd_nccl_read_envelopes(void)
{
    for (;;) {
        int has_come = 0;
        MPI_Status status;
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, spmd_nccl.envelopes, &has_come, &status);
        if (!has_come)
            return;
        spmd_nccl_envelope envelope;
        MPI_Recv(&envelope, sizeof envelope, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG,
                 spmd_nccl.envelopes, MPI_STATUS_IGNORE);
        if (status.MPI_TAG == SPMD_NCCL_OFFER) {
            spmd_nccl_accept(envelope, status.MPI_SOURCE);
        } else {
            spmd_nccl_close_offer(envelope);
        }
    }
}

/* A vote holds back all launches, so it begins only when every member has arrived. */
static inline void spmd_nccl_hold_votes(void)
{
    spmd_nccl_call *previous = NULL;
    for (spmd_nccl_call *call = spmd_nccl.arriving.first, *next; call; call = next) {
        next = call->next[0];
        int is_done = 0;
        MPI_Test(&call->agreement, &is_done, MPI_STATUS_IGNORE);
        if (is_done && call->state == SPMD_NCCL_VOTING) {
            spmd_nccl.open_votes--;
            spmd_nccl_line_up(spmd_nccl_remove(&spmd_nccl.arriving, previous));
            continue;
        }
        if (is_done && call->position == call->comm->votes_started) {
            call->comm->votes_started++;
            spmd_nccl.open_votes++;
            call->state = SPMD_NCCL_VOTING;
            call->ticket = spmd_nccl_draw_ticket();
            MPI_Iallreduce(MPI_IN_PLACE, &call->ticket, 1, MPI_INT64_T, MPI_MAX, call->comm->votes,
                           &call->agreement);
        }
        previous = call;
    }
}

/* What others may be waiting for. The host never waits without doing this. Even where no envelope
 * can come, looking for one moves what the MPI of a hybrid has pending. */
static inline void spmd_nccl_listen(void)
{
    if (!spmd_nccl.is_running)
        return;
    spmd_nccl_read_envelopes();
    spmd_nccl_hold_votes();
    spmd_nccl.is_driving = true;
    spmd_drive_others();
    spmd_nccl.is_driving = false;
}

/* Whether the stream alone cannot bring the result into the buffer. */
static inline bool spmd_nccl_needs_host(const spmd_nccl_call *call)
{
    return call->recv.is_on_host || call->fold;
}

static inline void spmd_nccl_complete(spmd_nccl_call *call)
{
    spmd_nccl_side *recv = &call->recv;
    call->state = SPMD_NCCL_COMPLETE;
    if (call->agreement != MPI_REQUEST_NULL)
        MPI_Wait(&call->agreement, MPI_STATUS_IGNORE);
    if (call->is_unclaimed)
        return;
    if (recv->is_on_host && recv->block)
        spmd_transfer(recv->buffer, recv->block->host, recv->bytes, false);
    spmd_nccl.host_work_on_streams -= call->is_on_stream && recv->is_on_host;
    spmd_nccl_release(&call->send);
    spmd_nccl_release(recv);
    spmd_nccl_release(&call->operands);
    if (call->is_forgotten)
        free(call);
}

/* Completes the launched calls that the device has finished. */
static inline void spmd_nccl_reap(void)
{
    for (spmd_nccl_call *call; (call = spmd_nccl.launched.first);) {
        if (!SPMD_CUDA_READY(cudaEventQuery(call->event))) {
            ncclResult_t result = ncclSuccess;
            SPMD_NCCL(ncclCommGetAsyncError(call->comm ? call->comm->handle : spmd_nccl.messages,
                                            &result));
            spmd_nccl_check(result, "an NCCL operation");
            return;
        }
        if (call->fold) {
            call->fold(call);
            call->fold = NULL;
            SPMD_CUDA(cudaEventRecord(call->event, call->stream));
            continue;
        }
        SPMD_CUDA(cudaEventDestroy(call->event));
        spmd_nccl.launched_count--;
        spmd_nccl_complete(spmd_nccl_remove(&spmd_nccl.launched, NULL));
    }
}

static inline void spmd_nccl_await_idle(void)
{
    for (spmd_nccl_reap(); spmd_nccl.launched.first; spmd_nccl_reap())
        spmd_nccl_listen();
}

/* Keeps the order of launches across streams. */
static inline void spmd_nccl_follow_latest(cudaStream_t stream)
{
    if (stream != spmd_nccl.latest_stream)
        SPMD_CUDA(cudaStreamWaitEvent(stream, spmd_nccl.latest_launch, 0));
}

/* Enqueues what follows the call's NCCL operations, and watches for its end. */
static inline void spmd_nccl_track(spmd_nccl_call *call)
{
    spmd_nccl_unload(call->fold ? &call->operands : &call->recv, call->stream);
    if (call->state != SPMD_NCCL_LAUNCHED) {
        SPMD_CUDA(cudaEventCreateWithFlags(&call->event, cudaEventDisableTiming));
        spmd_nccl_append(&spmd_nccl.launched, call);
        spmd_nccl.launched_count++;
        call->state = SPMD_NCCL_LAUNCHED;
    }
    SPMD_CUDA(cudaEventRecord(call->event, call->stream));
}

/* Launches a collective alone, or the messages up to the next one as a group. Collectives are not
 * fused, since the members would not all fuse the same ones. */
static inline void spmd_nccl_launch_group(spmd_nccl_queue *batch)
{
    spmd_nccl_call *end = batch->first->next[0];
    while (!batch->first->comm && end && !end->comm)
        end = end->next[0];
    for (spmd_nccl_call *call = batch->first; call != end; call = call->next[0]) {
        if (call->is_receive)
            spmd_nccl_place(&call->recv, call->is_unclaimed);
        spmd_nccl_follow_latest(call->stream);
    }
    SPMD_NCCL(ncclGroupStart());
    for (spmd_nccl_call *call = batch->first; call != end; call = call->next[0])
        if (call->enqueue)
            call->enqueue(call);
    SPMD_NCCL(ncclGroupEnd());
    while (batch->first != end) {
        spmd_nccl_call *call = spmd_nccl_remove(batch, NULL);
        spmd_nccl_follow_latest(call->stream);
        SPMD_CUDA(cudaEventRecord(spmd_nccl.latest_launch, call->stream));
        spmd_nccl.latest_stream = call->stream;
        spmd_nccl.unlaunched_on_streams -= call->is_on_stream;
        spmd_nccl_track(call);
    }
}

static inline void spmd_nccl_launch(void)
{
    spmd_nccl_listen();
    if (spmd_nccl.offers.first || spmd_nccl.open_votes)
        return;
    spmd_nccl_queue batch = spmd_nccl.agreed;
    spmd_nccl.agreed = (spmd_nccl_queue){0};
    while (batch.first)
        spmd_nccl_launch_group(&batch);
}

static inline void spmd_nccl_progress(void)
{
    spmd_nccl_launch();
    spmd_nccl_reap();
}

/* Called by the waits of a hybrid's other libraries. */
static inline bool spmd_nccl_serve(void)
{
    if (!spmd_nccl.is_running || spmd_nccl.is_driving)
        return false;
    spmd_nccl_progress();
    return true;
}

/* Puts on their streams all operations that the program has left to them. */
static inline void spmd_nccl_flush(void)
{
    while (spmd_nccl.unlaunched_on_streams)
        spmd_nccl_launch();
    while (spmd_nccl.host_work_on_streams)
        spmd_nccl_progress();
}

/* Before the program blocks in CUDA, where it would answer no other process. */
static inline void spmd_nccl_settle(void)
{
    spmd_nccl_flush();
    spmd_nccl_await_idle();
}

#endif
