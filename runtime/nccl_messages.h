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

/* With `copies`, the buffer may be changed as soon as this returns. */
static inline spmd_nccl_call *spmd_nccl_offer(spmd_comm comm, spmd_buffer buffer, int peer, int tag,
                                              spmd_stream stream, bool copies)
{
    spmd_nccl_call *call = spmd_nccl_new_message(comm, peer, tag, stream);
    if (peer == SPMD_NULL_PEER)
        return call;
    if (tag == SPMD_ANY)
        spmd_stop("the tag of a message is negative");
    spmd_nccl_describe(&call->send, buffer, 1);
    spmd_nccl_keep_stream_order(call);
    spmd_nccl_load_after(&call->send, copies, stream);
    if (copies && !call->send.is_on_host)
        spmd_nccl_await_stream(call->stream);
    call->enqueue = call->send.bytes ? spmd_nccl_enqueue_send : NULL;
    call->envelope.offer = call;
    call->envelope.ticket = spmd_nccl.clock;
    call->envelope.bytes = call->send.bytes;
    call->envelope.source = spmd_nccl_rank(comm);
    spmd_nccl_append(&spmd_nccl.offers, call);
    MPI_Isend(&call->envelope, sizeof call->envelope, MPI_BYTE, call->peer, SPMD_NCCL_OFFER,
              spmd_nccl.envelopes, &call->agreement);
    return call;
}

static inline spmd_request spmd_nccl_send(spmd_comm comm, spmd_buffer buffer, int peer, int tag,
                                          spmd_stream stream, enum spmd_form form)
{
    return spmd_nccl_started(spmd_nccl_offer(comm, buffer, peer, tag, stream, false), stream, form);
}

static inline spmd_request spmd_nccl_send_buffered(spmd_comm comm, spmd_buffer buffer, int peer,
                                                   int tag, spmd_stream stream, enum spmd_form form)
{
    if (stream) {
        spmd_nccl_flush();
        spmd_nccl_await_stream(spmd_nccl_resolve(stream));
    }
    /* Not on the program's stream, which may be gone when the message leaves. */
    spmd_nccl_forget(spmd_nccl_offer(comm, buffer, peer, tag, NULL, true));
    spmd_nccl_progress();
    return spmd_nccl_send(comm, buffer, SPMD_NULL_PEER, 0, NULL, form);
}

/* Makes a message that came early the receive that `wanted` describes. */
static inline void spmd_nccl_claim(spmd_nccl_call *message, spmd_nccl_call *wanted)
{
    spmd_nccl_side landed = message->recv;
    message->recv = wanted->recv;
    spmd_nccl_fit_message(message);
    message->recv.block = landed.block;
    message->stream = wanted->stream;
    message->is_unclaimed = false;
    free(wanted);
    if (message->state < SPMD_NCCL_LAUNCHED)
        return;
    if (message->state == SPMD_NCCL_LAUNCHED)
        SPMD_CUDA(cudaStreamWaitEvent(message->stream, message->event, 0));
    spmd_nccl_track(message);
}

static inline spmd_nccl_call *spmd_nccl_expect(spmd_comm comm, spmd_buffer buffer, int peer,
                                               int tag, spmd_stream stream)
{
    if (peer == SPMD_ANY)
        spmd_stop("the nccl target cannot receive from any source; the mpi target can");
    spmd_nccl_call *call = spmd_nccl_new_message(comm, peer, tag, stream);
    call->is_receive = true;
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
    spmd_nccl_call *sending = spmd_nccl_offer(comm, send, peer, tag, NULL, send.data == recv.data);
    spmd_status status = spmd_nccl_wait(spmd_nccl_expect(comm, recv, source, source_tag, NULL));
    spmd_nccl_wait(sending);
    return status;
}

#endif
