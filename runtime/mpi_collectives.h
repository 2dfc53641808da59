/* The MPI target: collectives. Those that only move data take strided buffers as derived
 * datatypes. Reductions pack them, since MPI's operators apply to no derived datatype. */
#ifndef SPMD_RUNTIME_MPI_COLLECTIVES_H
#define SPMD_RUNTIME_MPI_COLLECTIVES_H

#include "runtime/mpi_datatypes.h"
#include "runtime/reductions.h"

/* Open MPI 4.1's vector code saturates the sums of 8 and 16 bits, which must wrap. */
static inline void spmd_mpi_add_narrow(void *in, void *inout, int *count, MPI_Datatype *type)
{
    bool are_bytes = *type == MPI_INT8_T || *type == MPI_UINT8_T;
    for (int i = 0, end = *count; i < end; i++) {
        if (are_bytes)
            ((uint8_t *)inout)[i] += ((uint8_t *)in)[i];
        else
            ((uint16_t *)inout)[i] += ((uint16_t *)in)[i];
    }
}

/* MPICH 4.0 compares unsigned numbers as signed ones. */
static inline void spmd_mpi_keep_extreme(const char *in, char *inout, int count, MPI_Datatype type,
                                         bool greater)
{
    int size = 0;
    MPI_Type_size(type, &size);
    for (int i = 0; i < count; i++, in += size, inout += size) {
        uint64_t offered = 0;
        uint64_t kept = 0;
        memcpy(&offered, in, (size_t)size);
        memcpy(&kept, inout, (size_t)size);
        if ((offered > kept) == greater)
            memcpy(inout, in, (size_t)size);
    }
}

static inline void spmd_mpi_keep_least(void *in, void *inout, int *count, MPI_Datatype *type)
{
    spmd_mpi_keep_extreme(in, inout, *count, *type, false);
}

static inline void spmd_mpi_keep_greatest(void *in, void *inout, int *count, MPI_Datatype *type)
{
    spmd_mpi_keep_extreme(in, inout, *count, *type, true);
}

/* Stands in for one of MPI's own operators. */
static inline MPI_Op spmd_mpi_replacement(spmd_reduction reduction, MPI_User_function *function)
{
    static MPI_Op made[SPMD_MAX + 1];
    if (!made[reduction])
        MPI_Op_create(function, 1, &made[reduction]);
    return made[reduction];
}

static inline MPI_Op spmd_mpi_operator(spmd_reduction reduction, spmd_datatype type)
{
    int64_t kind = type % SPMD_CLASSES;
    spmd_check_reduction(reduction, type);
    switch (reduction) {
    case SPMD_SUM:
        if (kind == SPMD_BOOL)
            return MPI_BXOR;
        return spmd_size_of(type) <= 2 ? spmd_mpi_replacement(reduction, spmd_mpi_add_narrow)
                                       : MPI_SUM;
    case SPMD_PROD:
        return MPI_PROD;
    case SPMD_MIN:
        return kind == SPMD_UNSIGNED ? spmd_mpi_replacement(reduction, spmd_mpi_keep_least)
                                     : MPI_MIN;
    case SPMD_MAX:
        return kind == SPMD_UNSIGNED ? spmd_mpi_replacement(reduction, spmd_mpi_keep_greatest)
                                     : MPI_MAX;
    case SPMD_LAND:
        return MPI_LAND;
    case SPMD_LOR:
        return MPI_LOR;
    case SPMD_LXOR:
        return MPI_LXOR;
    case SPMD_BAND:
        return MPI_BAND;
    case SPMD_BOR:
        return MPI_BOR;
    default:
        return MPI_BXOR;
    }
}

/* MPI lets processes describe the same data by different datatypes, but some of Open MPI's
 * algorithms for bcast and gather cut the data by each process's own count, and one for alltoall
 * mixes up the two datatypes. `safe` is what those bear. Version 4.1 chooses none of them for a few
 * processes. */
static inline enum spmd_mpi_freedom spmd_mpi_freedom_on(spmd_comm comm, enum spmd_mpi_freedom safe)
{
#ifdef OPEN_MPI
    int most = OMPI_MAJOR_VERSION == 4 && OMPI_MINOR_VERSION == 1 ? 7 : 0;
#else
    int most = INT32_MAX;
#endif
    return spmd_mpi_size(comm) <= most ? SPMD_MPI_ANY_DATATYPE : safe;
}

/* A collective with two buffers. */
typedef struct {
    spmd_mpi_call call;
    spmd_mpi_side from;
    spmd_mpi_side to;
    MPI_Comm comm;
} spmd_mpi_exchange;

/* The two numbers say for how many processes each buffer holds values. In place, the data are in
 * the receive buffer. */
static inline void spmd_mpi_prepare(spmd_mpi_exchange *exchange, spmd_comm comm, spmd_buffer send,
                                    int sent, spmd_buffer recv, int received,
                                    enum spmd_mpi_freedom freedom)
{
    exchange->comm = spmd_mpi_open(comm)->handle;
    exchange->call = (spmd_mpi_call){0};
    if (spmd_is_in_place(send, sent, recv, received)) {
        if (sent > received) {
            recv.layout = send.layout;
            received = sent;
        }
        exchange->to = spmd_mpi_parts(&exchange->call.recv, recv, received, true, freedom);
        exchange->from = (spmd_mpi_side){MPI_IN_PLACE, exchange->to.count, exchange->to.type};
        return;
    }
    exchange->from = spmd_mpi_parts(&exchange->call.send, send, sent, false, freedom);
    exchange->to = spmd_mpi_parts(&exchange->call.recv, recv, received, true, freedom);
}

/* The arguments that MPI's reductions share. */
#define SPMD_MPI_REDUCING(exchange, reduction, datatype)                                           \
    (exchange).from.data, (exchange).to.data, (exchange).from.count, (exchange).from.type,         \
        spmd_mpi_operator(reduction, datatype)

/* The arguments that its other collectives with two buffers share. */
#define SPMD_MPI_MOVING(exchange)                                                                  \
    (exchange).from.data, (exchange).from.count, (exchange).from.type, (exchange).to.data,         \
        (exchange).to.count, (exchange).to.type

static inline spmd_request spmd_mpi_barrier(spmd_comm comm, enum spmd_form form)
{
    spmd_mpi_call call = {0};
    SPMD_MPI_START(call, form, MPI_Barrier, MPI_Ibarrier, spmd_mpi_open(comm)->handle);
    return spmd_mpi_started(&call, form);
}

static inline spmd_request spmd_mpi_bcast(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                          int root, enum spmd_form form)
{
    spmd_mpi_comm *own = spmd_mpi_open(comm);
    spmd_mpi_call call = {0};
    spmd_mpi_int(recv.count);
    if (own->rank == root && !spmd_coincide(send, recv, spmd_bytes_of(recv)))
        spmd_copy_buffer(send, recv);
    spmd_mpi_side to = spmd_mpi_parts(&call.recv, recv, 1, own->rank != root,
                                      spmd_mpi_freedom_on(comm, SPMD_MPI_SAME_COUNT));
    SPMD_MPI_START(call, form, MPI_Bcast, MPI_Ibcast, to.data, to.count, to.type, root,
                   own->handle);
    return spmd_mpi_started(&call, form);
}

static inline spmd_request spmd_mpi_reduce(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                           spmd_reduction reduction, int root, enum spmd_form form)
{
    spmd_mpi_exchange exchange;
    bool is_root = spmd_mpi_rank(comm) == root;
    spmd_mpi_prepare(&exchange, comm, send, 1, recv, is_root, SPMD_MPI_DENSE);
    if (!is_root) {
        exchange.to.data = NULL;
    } else if (exchange.from.data == MPI_IN_PLACE && root != 0) {
        /* MPICH 4.0 reads through MPI_IN_PLACE in a long reduction to another root than 0. */
        exchange.from.data = exchange.call.send.packed = spmd_pack(send, spmd_bytes_of(send));
    }
    SPMD_MPI_START(exchange.call, form, MPI_Reduce, MPI_Ireduce,
                   SPMD_MPI_REDUCING(exchange, reduction, send.type), root, exchange.comm);
    return spmd_mpi_started(&exchange.call, form);
}

static inline spmd_request spmd_mpi_allreduce(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                              spmd_reduction reduction, enum spmd_form form)
{
    spmd_mpi_exchange exchange;
    spmd_mpi_prepare(&exchange, comm, send, 1, recv, 1, SPMD_MPI_DENSE);
    SPMD_MPI_START(exchange.call, form, MPI_Allreduce, MPI_Iallreduce,
                   SPMD_MPI_REDUCING(exchange, reduction, send.type), exchange.comm);
    return spmd_mpi_started(&exchange.call, form);
}

static inline spmd_request spmd_mpi_scan(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                         spmd_reduction reduction, enum spmd_form form)
{
    spmd_mpi_exchange exchange;
    spmd_mpi_prepare(&exchange, comm, send, 1, recv, 1, SPMD_MPI_DENSE);
    SPMD_MPI_START(exchange.call, form, MPI_Scan, MPI_Iscan,
                   SPMD_MPI_REDUCING(exchange, reduction, send.type), exchange.comm);
    return spmd_mpi_started(&exchange.call, form);
}

static inline spmd_request spmd_mpi_exscan(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                           spmd_reduction reduction, enum spmd_form form)
{
    spmd_mpi_exchange exchange;
    spmd_mpi_prepare(&exchange, comm, send, 1, recv, 1, SPMD_MPI_DENSE);
    SPMD_MPI_START(exchange.call, form, MPI_Exscan, MPI_Iexscan,
                   SPMD_MPI_REDUCING(exchange, reduction, send.type), exchange.comm);
    return spmd_mpi_started(&exchange.call, form);
}

static inline spmd_request spmd_mpi_reduce_scatter(spmd_comm comm, spmd_buffer send,
                                                   spmd_buffer recv, spmd_reduction reduction,
                                                   enum spmd_form form)
{
    spmd_mpi_exchange exchange;
    spmd_mpi_prepare(&exchange, comm, send, spmd_mpi_size(comm), recv, 1, SPMD_MPI_DENSE);
    /* In place as NCCL has it: the result is this process's part of the operands. */
    int64_t bytes = spmd_product(spmd_bytes_of(send), spmd_mpi_size(comm));
    if (exchange.from.data == send.data &&
        (uintptr_t)recv.data - (uintptr_t)send.data < (uintptr_t)bytes)
        exchange.from.data = exchange.call.send.packed = spmd_pack(send, bytes);
    SPMD_MPI_START(exchange.call, form, MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block,
                   SPMD_MPI_REDUCING(exchange, reduction, send.type), exchange.comm);
    return spmd_mpi_started(&exchange.call, form);
}

static inline spmd_request spmd_mpi_scatter(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                            int root, enum spmd_form form)
{
    spmd_mpi_exchange exchange;
    bool is_root = spmd_mpi_rank(comm) == root;
    bool is_in_place = is_root && spmd_is_in_place(send, spmd_mpi_size(comm), recv, 1);
    spmd_mpi_prepare(&exchange, comm, send, is_root ? spmd_mpi_size(comm) : 0, recv, !is_in_place,
                     SPMD_MPI_ANY_DATATYPE);
    if (is_in_place)
        exchange.to = (spmd_mpi_side){MPI_IN_PLACE, exchange.from.count, exchange.from.type};
    SPMD_MPI_START(exchange.call, form, MPI_Scatter, MPI_Iscatter, SPMD_MPI_MOVING(exchange), root,
                   exchange.comm);
    return spmd_mpi_started(&exchange.call, form);
}

static inline spmd_request spmd_mpi_gather(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                           int root, enum spmd_form form)
{
    spmd_mpi_exchange exchange;
    int received = spmd_mpi_rank(comm) == root ? spmd_mpi_size(comm) : 0;
    spmd_mpi_prepare(&exchange, comm, send, 1, recv, received,
                     spmd_mpi_freedom_on(comm, SPMD_MPI_SAME_COUNT));
    SPMD_MPI_START(exchange.call, form, MPI_Gather, MPI_Igather, SPMD_MPI_MOVING(exchange), root,
                   exchange.comm);
    return spmd_mpi_started(&exchange.call, form);
}

static inline spmd_request spmd_mpi_allgather(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                              enum spmd_form form)
{
    spmd_mpi_exchange exchange;
    spmd_mpi_prepare(&exchange, comm, send, 1, recv, spmd_mpi_size(comm), SPMD_MPI_ANY_DATATYPE);
    SPMD_MPI_START(exchange.call, form, MPI_Allgather, MPI_Iallgather, SPMD_MPI_MOVING(exchange),
                   exchange.comm);
    return spmd_mpi_started(&exchange.call, form);
}

static inline spmd_request spmd_mpi_alltoall(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                             enum spmd_form form)
{
    spmd_mpi_exchange exchange;
    spmd_mpi_prepare(&exchange, comm, send, spmd_mpi_size(comm), recv, spmd_mpi_size(comm),
                     spmd_mpi_freedom_on(comm, SPMD_MPI_DENSE));
    SPMD_MPI_START(exchange.call, form, MPI_Alltoall, MPI_Ialltoall, SPMD_MPI_MOVING(exchange),
                   exchange.comm);
    return spmd_mpi_started(&exchange.call, form);
}

#endif
