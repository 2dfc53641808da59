/* The MPI target: messages. A strided buffer goes as a derived datatype, without a copy. */
#ifndef SPMD_RUNTIME_MPI_MESSAGES_H
#define SPMD_RUNTIME_MPI_MESSAGES_H

#include "runtime/mpi_calls.h"

/* The derived datatypes made last. MPI lets one be freed while an operation still uses it. */
enum {
    SPMD_MPI_CACHED_TYPES = 64
};
static struct spmd_mpi_cached_type {
    spmd_layout *layout;
    MPI_Datatype element;
    MPI_Datatype derived;
} spmd_mpi_cache[SPMD_MPI_CACHED_TYPES];

static inline void spmd_mpi_evict(struct spmd_mpi_cached_type *entry)
{
    if (entry->layout)
        MPI_Type_free(&entry->derived);
    free(entry->layout);
    entry->layout = NULL;
}

static inline void spmd_mpi_free_datatypes(void)
{
    for (int i = 0; i < SPMD_MPI_CACHED_TYPES; i++)
        spmd_mpi_evict(&spmd_mpi_cache[i]);
}

static inline MPI_Datatype spmd_mpi_derive(const spmd_layout *layout, MPI_Datatype element)
{
    static unsigned made;
    for (int i = 0; i < SPMD_MPI_CACHED_TYPES && spmd_mpi_cache[i].layout; i++) {
        const spmd_layout *known = spmd_mpi_cache[i].layout;
        if (spmd_mpi_cache[i].element == element && known->rank == layout->rank &&
            !memcmp(known->axes, layout->axes, (size_t)layout->rank * sizeof *layout->axes))
            return spmd_mpi_cache[i].derived;
    }
    MPI_Datatype type = element;
    for (int i = layout->rank - 1; i >= 0; i--) {
        MPI_Datatype inner = type;
        MPI_Type_create_hvector(spmd_mpi_int(layout->axes[i].size), 1,
                                (MPI_Aint)(layout->axes[i].stride * layout->element_bytes), inner,
                                &type);
        if (inner != element)
            MPI_Type_free(&inner);
    }
    MPI_Type_commit(&type);
    struct spmd_mpi_cached_type *entry = &spmd_mpi_cache[made++ % SPMD_MPI_CACHED_TYPES];
    spmd_mpi_evict(entry);
    *entry = (struct spmd_mpi_cached_type){spmd_copy_layout(layout), element, type};
    spmd_mpi.free_datatypes = spmd_mpi_free_datatypes;
    return type;
}

/* A message that is not exactly the elements of its strided buffer is packed. */
static inline spmd_mpi_side spmd_mpi_message(spmd_staging *staging, spmd_buffer buffer,
                                             bool is_written)
{
    const spmd_layout *layout = buffer.layout;
    MPI_Datatype element = spmd_mpi_type(buffer.type);
    if (layout && element != MPI_BYTE && layout->element_bytes == spmd_size_of(buffer.type)) {
        int64_t elements = 1;
        bool is_derivable = true;
        for (int i = 0; i < layout->rank; i++) {
            elements = spmd_product(elements, layout->axes[i].size);
            /* Open MPI takes a stride of -1 byte to mean that there are no gaps. */
            is_derivable &= layout->axes[i].stride * layout->element_bytes != -1;
        }
        if (spmd_mpi_int(buffer.count) > 0 && buffer.count == elements && is_derivable)
            return (spmd_mpi_side){buffer.data, 1, spmd_mpi_derive(layout, element)};
    }
    return spmd_mpi_side_of(staging, buffer, 1, is_written);
}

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

/* Buffered sends that are under way, oldest first. Unlike MPI_Bsend's, their room has no limit. */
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
        if (waits)
            MPI_Wait(&oldest->call.request, MPI_STATUS_IGNORE);
        else
            MPI_Test(&oldest->call.request, &is_done, MPI_STATUS_IGNORE);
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

static inline spmd_request spmd_mpi_send_buffered(spmd_comm comm, spmd_buffer buffer, int peer,
                                                  int tag, enum spmd_form form)
{
    MPI_Comm handle = spmd_mpi_open(comm)->handle;
    spmd_mpi_drain_outbox(false);
    struct spmd_mpi_buffered *entry = spmd_allocated(calloc(1, sizeof *entry));
    spmd_mpi_side from = spmd_mpi_copied_message(&entry->call.send, buffer);
    MPI_Isend(from.data, from.count, from.type, spmd_mpi_peer(peer, false), tag, handle,
              &entry->call.request);
    *(spmd_mpi_outbox.first ? &spmd_mpi_outbox.last->next : &spmd_mpi_outbox.first) = entry;
    spmd_mpi_outbox.last = entry;
    spmd_mpi.finish_sends = spmd_mpi_finish_sends;
    /* A send to nobody gives a request that is active, and complete at once. */
    return spmd_mpi_send(comm, spmd_dense(entry, 0, SPMD_I8), SPMD_NULL_PEER, 0, form);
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

/* Two calls, since making the second datatype could evict the first before MPI_Sendrecv ran. */
static inline spmd_status spmd_mpi_sendrecv(spmd_comm comm, spmd_buffer send, int peer, int tag,
                                            spmd_buffer recv, int source, int source_tag)
{
    MPI_Comm handle = spmd_mpi_open(comm)->handle;
    spmd_mpi_call call = {.received_type = recv.type, .has_null_source = source == SPMD_NULL_PEER};
    spmd_mpi_side from = send.data == recv.data ? spmd_mpi_copied_message(&call.send, send)
                                                : spmd_mpi_message(&call.send, send, false);
    MPI_Isend(from.data, from.count, from.type, spmd_mpi_peer(peer, false), tag, handle,
              &call.request);
    spmd_mpi_side to = spmd_mpi_message(&call.recv, recv, true);
    MPI_Status status;
    MPI_Recv(to.data, to.count, to.type, spmd_mpi_peer(source, true),
             spmd_mpi_wanted_tag(source_tag), handle, &status);
    MPI_Wait(&call.request, MPI_STATUS_IGNORE);
    spmd_mpi_unstage(&call);
    return spmd_mpi_status(&call, &status);
}

#endif
