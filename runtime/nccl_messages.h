/* The NCCL target: messages. NCCL moves the data, and an envelope over MPI has the tag and length,
 * so that both ends give NCCL the same count, in the same order. */
#ifndef SPMD_RUNTIME_NCCL_MESSAGES_H
#define SPMD_RUNTIME_NCCL_MESSAGES_H

#include "runtime/nccl_communicators.h"

/* A message to or from the null peer is complete at once. */
static inline spmd_nccl_call *spmd_nccl_new_message(spmd_comm comm, int peer, int tag,
                                                    spmd_stream stream)
{
    const spmd_nccl_comm *own = spmd_nccl_open(comm);
    spmd_nccl_call *call = spmd_nccl_new_call(spmd_nccl_resolve(stream));
    call->envelope = (spmd_nccl_envelope){.context = own->context, .source = peer, .tag = tag};
    if (peer == SPMD_NULL_PEER) {
        call->envelope.tag = SPMD_ANY;
        call->state = SPMD_NCCL_COMPLETE;
        return call;
    }
    if (peer < 0 || peer >= own->size)
        spmd_stop("the peer of a message is no rank of its communicator");
    if (tag < SPMD_ANY)
        spmd_stop("the tag of a message is negative");
    call->peer = own->world_ranks[peer];
    return call;
}

static inline void spmd_nccl_enqueue_send(spmd_nccl_call *call)
{
    SPMD_NCCL(ncclSend(call->send.memory, (size_t)call->send.bytes, ncclUint8, call->peer,
                       spmd_nccl.messages, call->stream));
}

/* Strided buffers may interleave, so only a common start counts for them. */
static inline bool spmd_nccl_overlap(const spmd_nccl_side *left, const spmd_nccl_side *right)
{
    uintptr_t distance = (uintptr_t)right->buffer.data - (uintptr_t)left->buffer.data;
    if (!left->bytes || !right->bytes)
        return false;
    if (left->layout || right->layout)
        return distance == 0;
    return distance < (uintptr_t)left->bytes || -distance < (uintptr_t)right->bytes;
}

/* Messages on one stream join a group, unless a later one needs an earlier one's buffer. */
static inline void spmd_nccl_keep_stream_order(const spmd_nccl_call *call)
{
    if (!spmd_nccl.unlaunched_on_streams && !spmd_nccl.host_work_on_streams)
        return;
    const spmd_nccl_call *firsts[] = {spmd_nccl.receives.first, spmd_nccl.offers.first,
                                      spmd_nccl.agreed.first, spmd_nccl.launched.first};
    for (size_t i = 0; i < sizeof firsts / sizeof *firsts; i++) {
        for (const spmd_nccl_call *at = firsts[i]; at; at = at->next[0]) {
            bool is_ahead = at->state == SPMD_NCCL_LAUNCHED && !spmd_nccl_needs_host(at);
            if (at->is_on_stream && !is_ahead && at->stream == call->stream &&
                (spmd_nccl_overlap(&at->recv, call->is_receive ? &call->recv : &call->send) ||
                 (!at->send.block && spmd_nccl_overlap(&at->send, &call->recv)))) {
                spmd_nccl_flush();
                return;
            }
        }
    }
}

enum spmd_nccl_mode {
    SPMD_NCCL_STANDARD,
    SPMD_NCCL_COPIED, /* The buffer may be changed at once. */
    SPMD_NCCL_SYNCHRONOUS
};

static inline spmd_nccl_call *spmd_nccl_offer(spmd_comm comm, spmd_buffer buffer, int peer, int tag,
                                              spmd_stream stream, enum spmd_nccl_mode mode)
{
    spmd_nccl_call *call = spmd_nccl_new_message(comm, peer, tag, stream);
    if (peer == SPMD_NULL_PEER)
        return call;
    if (tag == SPMD_ANY)
        spmd_stop("the tag of a message is negative");
    spmd_nccl_describe(&call->send, buffer, 1);
    spmd_nccl_keep_stream_order(call);
    bool copies = mode == SPMD_NCCL_COPIED;
    spmd_nccl_load_after(&call->send, copies, stream);
    if (copies && !call->send.is_on_host)
        spmd_nccl_await_stream(call->stream);
    call->enqueue = call->send.bytes ? spmd_nccl_enqueue_send : NULL;
    call->envelope.offer = call;
    call->envelope.ticket = spmd_nccl.clock;
    call->envelope.bytes = call->send.bytes;
    call->envelope.source = spmd_nccl_rank(comm);
    if (mode == SPMD_NCCL_SYNCHRONOUS) {
        static int claims;
        claims = (claims + 1) % SPMD_NCCL_CLAIMS;
        call->envelope.claim_tag = SPMD_NCCL_FIRST_CLAIM + claims;
        MPI_Irecv(NULL, 0, MPI_BYTE, call->peer, call->envelope.claim_tag, spmd_nccl.envelopes,
                  &call->claim);
    }
    spmd_nccl_append(&spmd_nccl.offers, call);
    MPI_Isend(&call->envelope, sizeof call->envelope, MPI_BYTE, call->peer, SPMD_NCCL_OFFER,
              spmd_nccl.envelopes, &call->agreement);
    return call;
}

static inline spmd_request spmd_nccl_send(spmd_comm comm, spmd_buffer buffer, int peer, int tag,
                                          spmd_stream stream, enum spmd_form form)
{
    return spmd_nccl_started(spmd_nccl_offer(comm, buffer, peer, tag, stream, SPMD_NCCL_STANDARD),
                             stream, form);
}

static inline spmd_request spmd_nccl_send_synchronous(spmd_comm comm, spmd_buffer buffer, int peer,
                                                      int tag, spmd_stream stream,
                                                      enum spmd_form form)
{
    return spmd_nccl_started(
        spmd_nccl_offer(comm, buffer, peer, tag, stream, SPMD_NCCL_SYNCHRONOUS), stream, form);
}

static inline spmd_request spmd_nccl_send_buffered(spmd_comm comm, spmd_buffer buffer, int peer,
                                                   int tag, spmd_stream stream, enum spmd_form form)
{
    if (stream) {
        spmd_nccl_flush();
        spmd_nccl_await_stream(spmd_nccl_resolve(stream));
    }
    /* Not on the program's stream, which may be gone when the message leaves. */
    spmd_nccl_forget(spmd_nccl_offer(comm, buffer, peer, tag, NULL, SPMD_NCCL_COPIED));
    spmd_nccl_progress();
    return spmd_nccl_send(comm, buffer, SPMD_NULL_PEER, 0, NULL, form);
}

/* Makes a message that came early the receive that `wanted` describes. */
static inline void spmd_nccl_claim(spmd_nccl_call *message, spmd_nccl_call *wanted)
{
    spmd_nccl_side landed = message->recv;
    message->recv = wanted->recv;
    message->is_unclaimed = false;
    spmd_nccl_fit_message(message);
    message->recv.block = landed.block;
    message->stream = wanted->stream;
    free(wanted);
    if (message->state < SPMD_NCCL_LAUNCHED)
        return;
    if (message->state == SPMD_NCCL_LAUNCHED)
        SPMD_CUDA(cudaStreamWaitEvent(message->stream, message->event, 0));
    spmd_nccl_track(message);
}

static inline spmd_nccl_call *spmd_nccl_new_receive(spmd_comm comm, int peer, int tag,
                                                    spmd_stream stream)
{
    if (peer == SPMD_ANY)
        spmd_stop("the nccl target cannot receive from any source; the mpi target can");
    spmd_nccl_call *call = spmd_nccl_new_message(comm, peer, tag, stream);
    call->is_receive = true;
    return call;
}

static inline spmd_nccl_call *spmd_nccl_expect(spmd_comm comm, spmd_buffer buffer, int peer,
                                               int tag, spmd_stream stream)
{
    spmd_nccl_call *call = spmd_nccl_new_receive(comm, peer, tag, stream);
    if (peer == SPMD_NULL_PEER)
        return call;
    spmd_nccl_describe(&call->recv, buffer, 1);
    spmd_nccl_keep_stream_order(call);
    spmd_nccl_call *message = spmd_nccl_match(&spmd_nccl.unclaimed, call->envelope);
    if (!message) {
        spmd_nccl_append(&spmd_nccl.receives, call);
        return call;
    }
    if (message->recv.block && call->recv.is_on_host)
        spmd_nccl_furnish(message->recv.block, true);
    spmd_nccl_claim(message, call);
    return message;
}

static inline spmd_request spmd_nccl_recv(spmd_comm comm, spmd_buffer buffer, int peer, int tag,
                                          spmd_stream stream, enum spmd_form form)
{
    return spmd_nccl_started(spmd_nccl_expect(comm, buffer, peer, tag, stream), stream, form);
}

static inline spmd_status spmd_nccl_sendrecv(spmd_comm comm, spmd_buffer send, int peer, int tag,
                                             spmd_buffer recv, int source, int source_tag)
{
    spmd_nccl_call *sending =
        spmd_nccl_offer(comm, send, peer, tag, NULL,
                        send.data == recv.data ? SPMD_NCCL_COPIED : SPMD_NCCL_STANDARD);
    spmd_status status = spmd_nccl_wait(spmd_nccl_expect(comm, recv, source, source_tag, NULL));
    spmd_nccl_wait(sending);
    return status;
}

static inline void spmd_nccl_cancel(spmd_request request)
{
    spmd_check_owner(request, &spmd_nccl);
    spmd_nccl_call *previous = NULL;
    spmd_nccl_call *call = spmd_nccl.receives.first;
    for (; call && call != request; call = call->next[0])
        previous = call;
    if (!call)
        return;
    call->is_cancelled = true;
    spmd_nccl.unlaunched_on_streams -= call->is_on_stream;
    spmd_nccl_complete(spmd_nccl_remove(&spmd_nccl.receives, previous));
}

static inline bool spmd_nccl_test_probe(spmd_comm comm, int source, int tag, spmd_status *status)
{
    spmd_nccl_call *wanted = spmd_nccl_new_receive(comm, source, tag, NULL);
    spmd_nccl_progress();
    const spmd_nccl_call *found = source == SPMD_NULL_PEER ? wanted : spmd_nccl.unclaimed.first;
    while (found && !spmd_nccl_fits(found->envelope, wanted->envelope))
        found = found->next[spmd_nccl.unclaimed.link];
    bool has_come = found != NULL;
    *status = spmd_nccl_wait(NULL);
    if (has_come)
        *status =
            (spmd_status){found->envelope.source, found->envelope.tag, found->envelope.bytes, 0};
    free(wanted);
    return has_come;
}

static inline spmd_status spmd_nccl_probe(spmd_comm comm, int source, int tag)
{
    spmd_status status;
    for (bool has_come = false; !has_come;)
        has_come = spmd_nccl_test_probe(comm, source, tag, &status);
    return status;
}

#endif
