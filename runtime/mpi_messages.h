/* The MPI target: messages. A strided buffer goes as a derived datatype, without a copy. */
#ifndef SPMD_RUNTIME_MPI_MESSAGES_H
#define SPMD_RUNTIME_MPI_MESSAGES_H

#include "runtime/mpi_datatypes.h"

/* Sends from a copy, which the staging owns. */
static inline spmd_mpi_side spmd_mpi_copied_message(spmd_staging *staging, spmd_buffer buffer)
{
    spmd_mpi_side side = spmd_mpi_side_of(staging, buffer, 1, false);
    if (!staging->packed)
        side.data = staging->packed = spmd_pack(buffer, spmd_bytes_of(buffer));
    return side;
}

/* Other negative numbers are no ranks, but would be special values to one MPI or another. */
static inline int spmd_mpi_peer(int peer, bool is_source)
{
    if (peer == SPMD_NULL_PEER)
        return MPI_PROC_NULL;
    if (peer == SPMD_ANY && is_source)
        return MPI_ANY_SOURCE;
    if (peer < 0)
        spmd_stop("the peer of a message is negative");
    return peer;
}

static inline int spmd_mpi_wanted_tag(int tag)
{
    return tag == SPMD_ANY ? MPI_ANY_TAG : tag;
}

static inline spmd_request spmd_mpi_send(spmd_comm comm, spmd_buffer buffer, int peer, int tag,
                                         enum spmd_form form)
{
    MPI_Comm handle = spmd_mpi_open(comm)->handle;
    spmd_mpi_call call = {0};
    spmd_mpi_side from = spmd_mpi_message(&call.send, buffer, false);
    SPMD_MPI_START(call, form, MPI_Send, MPI_Isend, from.data, from.count, from.type,
                   spmd_mpi_peer(peer, false), tag, handle);
    return spmd_mpi_started(&call, form);
}

static inline spmd_request spmd_mpi_send_synchronous(spmd_comm comm, spmd_buffer buffer, int peer,
                                                     int tag, enum spmd_form form)
{
    MPI_Comm handle = spmd_mpi_open(comm)->handle;
    spmd_mpi_call call = {0};
    spmd_mpi_side from = spmd_mpi_message(&call.send, buffer, false);
    SPMD_MPI_START(call, form, MPI_Ssend, MPI_Issend, from.data, from.count, from.type,
                   spmd_mpi_peer(peer, false), tag, handle);
    return spmd_mpi_started(&call, form);
}

/* Buffered and freed sends that are under way, oldest first. Unlike MPI_Bsend's, their room has no
 * limit. */
static struct {
    struct spmd_mpi_buffered {
        struct spmd_mpi_buffered *next;
        spmd_mpi_call call;
    } * first, *last;
} spmd_mpi_outbox;

static inline void spmd_mpi_drain_outbox(bool waits)
{
    while (spmd_mpi_outbox.first) {
        struct spmd_mpi_buffered *oldest = spmd_mpi_outbox.first;
        int is_done = 1;
        if (waits) {
            spmd_mpi_drive(1, &(spmd_request){&oldest->call}, 1);
            MPI_Wait(&oldest->call.request, MPI_STATUS_IGNORE);
        } else {
            MPI_Test(&oldest->call.request, &is_done, MPI_STATUS_IGNORE);
        }
        if (!is_done)
            return;
        spmd_mpi_outbox.first = oldest->next;
        spmd_mpi_unstage(&oldest->call);
        free(oldest);
    }
}

static inline void spmd_mpi_finish_sends(void)
{
    spmd_mpi_drain_outbox(true);
}

static inline void spmd_mpi_put_in_outbox(spmd_mpi_call call)
{
    struct spmd_mpi_buffered *entry = spmd_new(1, sizeof *entry);
    *entry = (struct spmd_mpi_buffered){NULL, call};
    *(spmd_mpi_outbox.first ? &spmd_mpi_outbox.last->next : &spmd_mpi_outbox.first) = entry;
    spmd_mpi_outbox.last = entry;
    spmd_mpi.finish_sends = spmd_mpi_finish_sends;
    spmd_mpi_drain_outbox(false);
}

static inline void spmd_mpi_release_request(spmd_request request)
{
    spmd_mpi_call *call = request;
    spmd_check_owner(call, &spmd_mpi);
    if (call && call->recv.packed)
        spmd_stop("the mpi target cannot free the request of a receive that it has to unpack");
    /* MPICH 4.0 loses a freed send on a communicator of one process. */
    if (call && !call->received_type)
        spmd_mpi_put_in_outbox(*call);
    else if (call)
        MPI_Request_free(&call->request);
    free(call);
}

static inline spmd_request spmd_mpi_send_buffered(spmd_comm comm, spmd_buffer buffer, int peer,
                                                  int tag, enum spmd_form form)
{
    MPI_Comm handle = spmd_mpi_open(comm)->handle;
    spmd_mpi_call call = {0};
    spmd_mpi_side from = spmd_mpi_copied_message(&call.send, buffer);
    MPI_Isend(from.data, from.count, from.type, spmd_mpi_peer(peer, false), tag, handle,
              &call.request);
    spmd_mpi_put_in_outbox(call);
    /* A send to nobody gives a request that is active, and complete at once. */
    return spmd_mpi_send(comm, spmd_dense(&spmd_mpi, 0, SPMD_I8), SPMD_NULL_PEER, 0, form);
}

static inline spmd_request spmd_mpi_recv(spmd_comm comm, spmd_buffer buffer, int peer, int tag,
                                         enum spmd_form form)
{
    MPI_Comm handle = spmd_mpi_open(comm)->handle;
    spmd_mpi_call call = {.received_type = buffer.type, .has_null_source = peer == SPMD_NULL_PEER};
    spmd_mpi_side to = spmd_mpi_message(&call.recv, buffer, true);
    peer = spmd_mpi_peer(peer, true);
    tag = spmd_mpi_wanted_tag(tag);
    if (form == SPMD_BLOCKING)
        MPI_Recv(to.data, to.count, to.type, peer, tag, handle, MPI_STATUS_IGNORE);
    else
        MPI_Irecv(to.data, to.count, to.type, peer, tag, handle, &call.request);
    return spmd_mpi_started(&call, form);
}

static inline spmd_status spmd_mpi_sendrecv(spmd_comm comm, spmd_buffer send, int peer, int tag,
                                            spmd_buffer recv, int source, int source_tag)
{
    if (spmd_drive_others()) {
        spmd_mpi_send_buffered(comm, send, peer, tag, SPMD_BLOCKING);
        return spmd_mpi_wait(spmd_mpi_recv(comm, recv, source, source_tag, SPMD_NONBLOCKING));
    }
    MPI_Comm handle = spmd_mpi_open(comm)->handle;
    spmd_mpi_call call = {.received_type = recv.type, .has_null_source = source == SPMD_NULL_PEER};
    spmd_mpi_side from = send.data == recv.data ? spmd_mpi_copied_message(&call.send, send)
                                                : spmd_mpi_message(&call.send, send, false);
    spmd_mpi_side to = spmd_mpi_message(&call.recv, recv, true);
    MPI_Status status;
    MPI_Sendrecv(from.data, from.count, from.type, spmd_mpi_peer(peer, false), tag, to.data,
                 to.count, to.type, spmd_mpi_peer(source, true), spmd_mpi_wanted_tag(source_tag),
                 handle, &status);
    spmd_mpi_unstage(&call);
    return spmd_mpi_status(&call, &status);
}

static inline void spmd_mpi_cancel(spmd_request request)
{
    spmd_mpi_call *call = request;
    spmd_check_owner(call, &spmd_mpi);
    if (!call || !call->received_type || call->has_null_source || call->is_withdrawn)
        return;
    call->is_withdrawn = true;
    MPI_Cancel(&call->request);
}

static inline spmd_status spmd_mpi_probed(int source, MPI_Status *status)
{
    if (source == SPMD_NULL_PEER)
        return (spmd_status){SPMD_NULL_PEER, SPMD_ANY, 0, 0};
    MPI_Count bytes = 0;
    MPI_Get_elements_x(status, MPI_BYTE, &bytes);
    return (spmd_status){status->MPI_SOURCE, status->MPI_TAG, bytes, 0};
}

static inline bool spmd_mpi_test_probe(spmd_comm comm, int source, int tag, spmd_status *result)
{
    MPI_Status status;
    int has_come = 0;
    spmd_drive_others();
    MPI_Iprobe(spmd_mpi_peer(source, true), spmd_mpi_wanted_tag(tag), spmd_mpi_open(comm)->handle,
               &has_come, &status);
    *result = has_come ? spmd_mpi_probed(source, &status) : spmd_mpi_status(NULL, NULL);
    return has_come;
}

static inline spmd_status spmd_mpi_probe(spmd_comm comm, int source, int tag)
{
    spmd_status result;
    while (spmd_drive_others())
        if (spmd_mpi_test_probe(comm, source, tag, &result))
            return result;
    MPI_Status status;
    MPI_Probe(spmd_mpi_peer(source, true), spmd_mpi_wanted_tag(tag), spmd_mpi_open(comm)->handle,
              &status);
    return spmd_mpi_probed(source, &status);
}

#endif
