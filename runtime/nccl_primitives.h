/* The NCCL target: what the composed operations stand on. */
#ifndef SPMD_RUNTIME_NCCL_PRIMITIVES_H
#define SPMD_RUNTIME_NCCL_PRIMITIVES_H

#include "runtime/library.h"
#include "runtime/mpi_groups.h"
#include "runtime/nccl_collectives.h"

static inline void spmd_nccl_list_members(spmd_comm comm, int *world_ranks)
{
    spmd_mpi_translate_to_world(spmd_nccl_open(comm)->arrivals, spmd_nccl_size(comm), world_ranks);
}

/* The members meet by messages, and serve the others until then, as in spmd_nccl_meet. */
static inline spmd_comm spmd_nccl_assemble(spmd_comm comm, const int *ranks, int size, int tag)
{
    const spmd_nccl_comm *parent = spmd_nccl_open(comm);
    while (spmd_nccl.offers.first)
        spmd_nccl_progress();
    MPI_Request *notices = spmd_new(size, sizeof(MPI_Request));
    for (int i = 0; i < size; i++)
        MPI_Isend(NULL, 0, MPI_BYTE, ranks[i], tag, parent->arrivals, &notices[i]);
    for (int i = 0; i < size; i++) {
        MPI_Request arrival = MPI_REQUEST_NULL;
        MPI_Irecv(NULL, 0, MPI_BYTE, ranks[i], tag, parent->arrivals, &arrival);
        spmd_nccl_serve_until(&arrival);
    }
    for (int i = 0; i < size; i++)
        spmd_nccl_serve_until(&notices[i]);
    free(notices);
    spmd_nccl_await_idle();
    MPI_Comm members = spmd_mpi_select(parent->arrivals, ranks, size, tag);
    spmd_nccl_comm *part = spmd_allocated(calloc(1, sizeof *part));
    spmd_nccl_bootstrap(part, members);
    part->is_predefined = false;
    MPI_Comm_free(&members);
    return part;
}

static inline void spmd_nccl_enqueue_parts(spmd_nccl_call *call)
{
    const spmd_exchange *exchange = call->exchange;
    for (int peer = 0; peer < call->comm->size; peer++) {
        spmd_part from = exchange->send.parts[peer];
        spmd_part to = exchange->recv.parts[peer];
        if (from.bytes)
            SPMD_NCCL(ncclSend(call->send.memory + from.offset, (size_t)from.bytes, ncclUint8, peer,
                               call->comm->handle, call->stream));
        if (to.bytes)
            SPMD_NCCL(ncclRecv(call->recv.memory + to.offset, (size_t)to.bytes, ncclUint8, peer,
                               call->comm->handle, call->stream));
    }
}

static inline spmd_request spmd_nccl_exchange_parts(spmd_comm comm, const spmd_exchange *exchange,
                                                    enum spmd_form form)
{
    spmd_nccl_comm *own = spmd_nccl_open(comm);
    spmd_nccl_call *call = spmd_nccl_new_call(spmd_nccl.stream);
    call->comm = own;
    call->exchange = exchange;
    /* A member with nothing to move still has its part in agreeing on the order. */
    call->share = 1;
    spmd_nccl_describe(&call->send, spmd_dense(exchange->send.data, exchange->send.bytes, SPMD_U8),
                       1);
    spmd_nccl_describe(&call->recv, spmd_dense(exchange->recv.data, exchange->recv.bytes, SPMD_U8),
                       1);
    spmd_nccl_stage(call, false, NULL);
    return spmd_nccl_submit(call, spmd_nccl_enqueue_parts, NULL, form);
}

static const spmd_library spmd_nccl_library = {
    .rank = spmd_nccl_rank,
    .size = spmd_nccl_size,
    .list_members = spmd_nccl_list_members,
    .split = spmd_nccl_split,
    .assemble = spmd_nccl_assemble,
    .exchange = spmd_nccl_exchange_parts,
    .is_on_device = spmd_nccl_is_on_device,
};

#endif
