/* The MPI target: collectives. Strided buffers are packed, since MPI reduces no derived datatype,
 * and the layouts of the processes need not agree. */
#ifndef SPMD_RUNTIME_MPI_COLLECTIVES_H
#define SPMD_RUNTIME_MPI_COLLECTIVES_H

#include "runtime/mpi_calls.h"

/* Defines a function that gives a user-defined operator. */
#define SPMD_MPI_DEFINE_OPERATOR(name, type, result)                                               \
    static inline void name##_apply(void *in, void *inout, int *count, MPI_Datatype *datatype)     \
    {                                                                                              \
        (void)datatype;                                                                            \
        for (int i = 0; i < *count; i++) {                                                         \
            type left = ((type *)in)[i];                                                           \
            type right = ((type *)inout)[i];                                                       \
            ((type *)inout)[i] = (type)(result);                                                   \
        }                                                                                          \
    }                                                                                              \
    static inline MPI_Op name(void)                                                                \
    {                                                                                              \
        static MPI_Op made;                                                                        \
        if (!made)                                                                                 \
            MPI_Op_create(name##_apply, 1, &made);                                                 \
        return made;                                                                               \
    }

/* Open MPI's vector code saturates the sums of narrow integers, which must wrap. */
SPMD_MPI_DEFINE_OPERATOR(spmd_mpi_sum8, uint8_t, left + right)
SPMD_MPI_DEFINE_OPERATOR(spmd_mpi_sum16, uint16_t, left + right)

static inline MPI_Op spmd_mpi_operator(spmd_reduction reduction, spmd_datatype type)
{
    int64_t class = type % SPMD_CLASSES;
    if (class == SPMD_OPAQUE || (class == SPMD_FLOAT && reduction > SPMD_MAX))
        spmd_stop("a reduction's operator does not apply to its datatype");
    switch (reduction) {
    case SPMD_SUM:
        if (class == SPMD_BOOL)
            return MPI_BXOR;
        if (spmd_size_of(type) <= 2)
            return spmd_size_of(type) == 1 ? spmd_mpi_sum8() : spmd_mpi_sum16();
        return MPI_SUM;
    case SPMD_PROD:
        return MPI_PROD;
    case SPMD_MIN:
        return MPI_MIN;
    case SPMD_MAX:
        return MPI_MAX;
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
                                    int sent, spmd_buffer recv, int received)
{
    exchange->comm = spmd_mpi_open(comm)->handle;
    exchange->call = (spmd_mpi_call){0};
    if (sent && received && send.data == recv.data) {
        received = sent > received ? sent : received;
        exchange->to = spmd_mpi_side_of(&exchange->call.recv, recv, received, true);
        exchange->from = (spmd_mpi_side){MPI_IN_PLACE, exchange->to.count, exchange->to.type};
        return;
    }
    exchange->from = spmd_mpi_side_of(&exchange->call.send, send, sent, false);
    exchange->to = spmd_mpi_side_of(&exchange->call.recv, recv, received, true);
}

/* The argument lists of MPI's reductions, and of its collectives that only move data. */
#define SPMD_MPI_REDUCING(exchange, reduction, datatype)                                           \
    (exchange).from.data, (exchange).to.data, (exchange).from.count, (exchange).from.type,         \
        spmd_mpi_operator(reduction, datatype)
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
    if (own->rank == root && (send.data != recv.data || send.layout || recv.layout))
        spmd_copy(send, recv);
    spmd_mpi_side to = spmd_mpi_side_of(&call.recv, recv, 1, own->rank != root);
    SPMD_MPI_START(call, form, MPI_Bcast, MPI_Ibcast, to.data, to.count, to.type, root,
                   own->handle);
    return spmd_mpi_started(&call, form);
}

static inline spmd_request spmd_mpi_reduce(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                           spmd_reduction reduction, int root, enum spmd_form form)
{
    spmd_mpi_exchange exchange;
    bool is_root = spmd_mpi_rank(comm) == root;
    spmd_mpi_prepare(&exchange, comm, send, 1, recv, is_root);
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
    spmd_mpi_prepare(&exchange, comm, send, 1, recv, 1);
    SPMD_MPI_START(exchange.call, form, MPI_Allreduce, MPI_Iallreduce,
                   SPMD_MPI_REDUCING(exchange, reduction, send.type), exchange.comm);
    return spmd_mpi_started(&exchange.call, form);
}

static inline spmd_request spmd_mpi_scan(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                         spmd_reduction reduction, enum spmd_form form)
{
    spmd_mpi_exchange exchange;
    spmd_mpi_prepare(&exchange, comm, send, 1, recv, 1);
    SPMD_MPI_START(exchange.call, form, MPI_Scan, MPI_Iscan,
                   SPMD_MPI_REDUCING(exchange, reduction, send.type), exchange.comm);
    return spmd_mpi_started(&exchange.call, form);
}

static inline spmd_request spmd_mpi_exscan(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                           spmd_reduction reduction, enum spmd_form form)
{
    spmd_mpi_exchange exchange;
    spmd_mpi_prepare(&exchange, comm, send, 1, recv, 1);
    SPMD_MPI_START(exchange.call, form, MPI_Exscan, MPI_Iexscan,
                   SPMD_MPI_REDUCING(exchange, reduction, send.type), exchange.comm);
    return spmd_mpi_started(&exchange.call, form);
}

static inline spmd_request spmd_mpi_reduce_scatter(spmd_comm comm, spmd_buffer send,
                                                   spmd_buffer recv, spmd_reduction reduction,
                                                   enum spmd_form form)
{
    spmd_mpi_exchange exchange;
    spmd_mpi_prepare(&exchange, comm, send, spmd_mpi_size(comm), recv, 1);
    SPMD_MPI_START(exchange.call, form, MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block,
                   SPMD_MPI_REDUCING(exchange, reduction, send.type), exchange.comm);
    return spmd_mpi_started(&exchange.call, form);
}

static inline spmd_request spmd_mpi_scatter(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                            int root, enum spmd_form form)
{
    spmd_mpi_exchange exchange;
    bool is_root = spmd_mpi_rank(comm) == root;
    bool is_in_place = is_root && send.data == recv.data;
    spmd_mpi_prepare(&exchange, comm, send, is_root ? spmd_mpi_size(comm) : 0, recv, !is_in_place);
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
    spmd_mpi_prepare(&exchange, comm, send, 1, recv, received);
    SPMD_MPI_START(exchange.call, form, MPI_Gather, MPI_Igather, SPMD_MPI_MOVING(exchange), root,
                   exchange.comm);
    return spmd_mpi_started(&exchange.call, form);
}

static inline spmd_request spmd_mpi_allgather(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                              enum spmd_form form)
{
    spmd_mpi_exchange exchange;
    spmd_mpi_prepare(&exchange, comm, send, 1, recv, spmd_mpi_size(comm));
    SPMD_MPI_START(exchange.call, form, MPI_Allgather, MPI_Iallgather, SPMD_MPI_MOVING(exchange),
                   exchange.comm);
    return spmd_mpi_started(&exchange.call, form);
}

static inline spmd_request spmd_mpi_alltoall(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                             enum spmd_form form)
{
    spmd_mpi_exchange exchange;
    spmd_mpi_prepare(&exchange, comm, send, spmd_mpi_size(comm), recv, spmd_mpi_size(comm));
    SPMD_MPI_START(exchange.call, form, MPI_Alltoall, MPI_Ialltoall, SPMD_MPI_MOVING(exchange),
                   exchange.comm);
    return spmd_mpi_started(&exchange.call, form);
}

#endif
