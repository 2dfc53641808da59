/* The NCCL target: collectives. For a reduction that NCCL lacks it collects the operands, and the
 * host folds them in the order of the ranks. */
#ifndef SPMD_RUNTIME_NCCL_COLLECTIVES_H
#define SPMD_RUNTIME_NCCL_COLLECTIVES_H

#include "runtime/nccl_communicators.h"
#include "runtime/reductions.h"

/* ncclNumTypes for what NCCL cannot reduce. */
static inline ncclDataType_t spmd_nccl_type(spmd_datatype type)
{
    static const struct {
        spmd_datatype own;
        ncclDataType_t native;
    } types[] = {
        {SPMD_I8, ncclInt8},     {SPMD_U8, ncclUint8},    {SPMD_I32, ncclInt32},
        {SPMD_U32, ncclUint32},  {SPMD_I64, ncclInt64},   {SPMD_U64, ncclUint64},
        {SPMD_F32, ncclFloat32}, {SPMD_F64, ncclFloat64},
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (types[i].own == type)
            return types[i].native;
    return ncclNumTypes;
}

static inline bool spmd_nccl_can_reduce(spmd_reduction reduction, spmd_datatype type)
{
    spmd_check_reduction(reduction, type);
    return reduction <= SPMD_MAX && spmd_nccl_type(type) != ncclNumTypes;
}

static inline ncclRedOp_t spmd_nccl_operator(spmd_reduction reduction)
{
    static const ncclRedOp_t operators[] = {
        [SPMD_SUM] = ncclSum, [SPMD_PROD] = ncclProd, [SPMD_MIN] = ncclMin, [SPMD_MAX] = ncclMax};
    return operators[reduction];
}

static inline char *spmd_nccl_destination(const spmd_nccl_call *call)
{
    return call->operands.bytes ? call->operands.memory : call->recv.memory;
}

/* The first arguments of NCCL's reductions, and of its collectives that only move bytes. */
#define SPMD_NCCL_REDUCING(call)                                                                   \
    (call)->send.memory, (call)->recv.memory, (size_t)(call)->send.buffer.count,                   \
        spmd_nccl_type((call)->send.buffer.type), spmd_nccl_operator((call)->reduction)
#define SPMD_NCCL_MOVING(call)                                                                     \
    (call)->send.memory, spmd_nccl_destination(call), (size_t)(call)->share, ncclUint8

static inline void spmd_nccl_enqueue_reduce(spmd_nccl_call *call)
{
    SPMD_NCCL(ncclReduce(SPMD_NCCL_REDUCING(call), call->peer, call->comm->handle, call->stream));
}

static inline void spmd_nccl_enqueue_allreduce(spmd_nccl_call *call)
{
    SPMD_NCCL(ncclAllReduce(SPMD_NCCL_REDUCING(call), call->comm->handle, call->stream));
}

static inline void spmd_nccl_enqueue_reduce_scatter(spmd_nccl_call *call)
{
    SPMD_NCCL(ncclReduceScatter(SPMD_NCCL_REDUCING(call), call->comm->handle, call->stream));
}

static inline void spmd_nccl_enqueue_bcast(spmd_nccl_call *call)
{
    SPMD_NCCL(ncclBroadcast(SPMD_NCCL_MOVING(call), call->peer, call->comm->handle, call->stream));
}

static inline void spmd_nccl_enqueue_allgather(spmd_nccl_call *call)
{
    SPMD_NCCL(ncclAllGather(SPMD_NCCL_MOVING(call), call->comm->handle, call->stream));
}

/* Before NCCL 2.28, the collectives below are these messages in one group. */
SPMD_UNUSED static inline void spmd_nccl_send_share(const spmd_nccl_call *call, int share, int peer)
{
    SPMD_NCCL(ncclSend(call->send.memory + share * call->share, (size_t)call->share, ncclUint8,
                       peer, call->comm->handle, call->stream));
}

SPMD_UNUSED static inline void spmd_nccl_recv_share(const spmd_nccl_call *call, int share, int peer)
{
    SPMD_NCCL(ncclRecv(spmd_nccl_destination(call) + share * call->share, (size_t)call->share,
                       ncclUint8, peer, call->comm->handle, call->stream));
}

static inline void spmd_nccl_enqueue_gather(spmd_nccl_call *call)
{
#if NCCL_VERSION_CODE >= 22800
    SPMD_NCCL(ncclGather(SPMD_NCCL_MOVING(call), call->peer, call->comm->handle, call->stream));
#else
    spmd_nccl_send_share(call, 0, call->peer);
    for (int i = 0; call->comm->rank == call->peer && i < call->comm->size; i++)
        spmd_nccl_recv_share(call, i, i);
#endif
}

static inline void spmd_nccl_enqueue_scatter(spmd_nccl_call *call)
{
#if NCCL_VERSION_CODE >= 22800
    SPMD_NCCL(ncclScatter(SPMD_NCCL_MOVING(call), call->peer, call->comm->handle, call->stream));
#else
    for (int i = 0; call->comm->rank == call->peer && i < call->comm->size; i++)
        spmd_nccl_send_share(call, i, i);
    spmd_nccl_recv_share(call, 0, call->peer);
#endif
}

static inline void spmd_nccl_enqueue_alltoall(spmd_nccl_call *call)
{
#if NCCL_VERSION_CODE >= 22800
    SPMD_NCCL(ncclAlltoAll(SPMD_NCCL_MOVING(call), call->comm->handle, call->stream));
#else
    for (int i = 0; i < call->comm->size; i++) {
        spmd_nccl_send_share(call, i, i);
        spmd_nccl_recv_share(call, i, i);
    }
#endif
}

/* The two numbers say for how many processes each buffer holds values: 0 where it is unused. */
static inline spmd_nccl_call *spmd_nccl_new_collective(spmd_comm comm, spmd_buffer send, int sent,
                                                       spmd_buffer recv, int received,
                                                       spmd_stream stream)
{
    spmd_nccl_comm *own = spmd_nccl_open(comm);
    if (stream)
        spmd_nccl_flush();
    spmd_nccl_call *call = spmd_nccl_new_call(spmd_nccl_resolve(stream));
    call->comm = own;
    call->share = spmd_bytes_of(sent ? send : recv);
    if (sent && received && spmd_bytes_of(recv) != call->share)
        spmd_stop("a collective sends and receives different amounts for one process");
    spmd_nccl_describe(&call->send, send, sent);
    spmd_nccl_describe(&call->recv, recv, received);
    return call;
}

static inline bool spmd_nccl_is_root(spmd_comm comm, int root)
{
    if (root < 0 || root >= spmd_nccl_size(comm))
        spmd_stop("the root of a collective is no rank of its communicator");
    return spmd_nccl_rank(comm) == root;
}

static inline void spmd_nccl_stage(spmd_nccl_call *call, bool copies, spmd_stream stream)
{
    spmd_nccl_load_after(&call->send, copies, stream);
    spmd_nccl_place(&call->recv, false);
}

static inline spmd_request spmd_nccl_submit(spmd_nccl_call *call,
                                            void (*enqueue)(spmd_nccl_call *call),
                                            spmd_stream stream, enum spmd_form form)
{
    call->enqueue = enqueue;
    if (!call->share) {
        spmd_nccl_complete(call);
    } else if (spmd_nccl_agrees_on_order) {
        call->position = call->comm->collectives_started++;
        MPI_Ibarrier(call->comm->arrivals, &call->agreement);
        spmd_nccl_append(&spmd_nccl.arriving, call);
    } else {
        spmd_nccl_append(&spmd_nccl.agreed, call);
        spmd_nccl_launch();
    }
    return spmd_nccl_started(call, stream, form);
}

/* Leaves the result where spmd_nccl_unload would have. */
static inline void spmd_nccl_fold(spmd_nccl_call *call)
{
    spmd_nccl_side *recv = &call->recv;
    const char *operands = call->operands.block->host;
    memcpy(recv->block->host, operands, (size_t)call->share);
    for (int i = 1; i < call->operand_count; i++)
        spmd_combine(recv->block->host, operands + i * call->share, recv->buffer.count,
                     recv->buffer.type, call->reduction);
    if (!recv->is_on_host) {
        spmd_nccl_copy(recv->block->device, recv->block->host, call->share, call->stream);
        spmd_nccl_unload(recv, call->stream);
    }
}

/* Has NCCL collect an operand from every member, of which the first `count` make the result. */
static inline void spmd_nccl_collect_operands(spmd_nccl_call *call, int count)
{
    if (!call->share)
        return;
    call->operands.bytes = spmd_product(call->share, call->comm->size);
    call->operands.is_on_host = true;
    spmd_nccl_place(&call->operands, true);
    call->operand_count = count;
    if (count) {
        call->fold = spmd_nccl_fold;
        call->recv.block = spmd_nccl_take_block(call->share, true);
    }
}

/* No member has the sum before all have given their part. */
static inline spmd_request spmd_nccl_barrier(spmd_comm comm, enum spmd_form form)
{
    spmd_buffer nothing = spmd_dense(NULL, 1, SPMD_U8);
    spmd_nccl_call *call = spmd_nccl_new_collective(comm, nothing, 0, nothing, 0, NULL);
    call->send.block = spmd_nccl_take_block(1, false);
    call->recv.memory = call->send.memory = call->send.block->device;
    return spmd_nccl_submit(call, spmd_nccl_enqueue_allreduce, NULL, form);
}

static inline spmd_request spmd_nccl_bcast(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                           int root, spmd_stream stream, enum spmd_form form)
{
    bool is_root = spmd_nccl_is_root(comm, root);
    /* A root that broadcasts in place writes nothing, so its buffer may be constant. */
    bool is_kept = is_root && send.data == recv.data && !send.layout && !recv.layout;
    spmd_nccl_call *call = spmd_nccl_new_collective(comm, send, is_root, recv, !is_kept, stream);
    call->peer = root;
    spmd_nccl_stage(call, false, stream);
    if (is_kept)
        call->recv.memory = call->send.memory;
    else if (!is_root)
        call->send.memory = call->recv.memory;
    return spmd_nccl_submit(call, spmd_nccl_enqueue_bcast, stream, form);
}

static inline spmd_request spmd_nccl_reduce(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                            spmd_reduction reduction, int root, spmd_stream stream,
                                            enum spmd_form form)
{
    bool is_root = spmd_nccl_is_root(comm, root);
    bool is_native = spmd_nccl_can_reduce(reduction, send.type);
    spmd_nccl_call *call = spmd_nccl_new_collective(comm, send, 1, recv, is_root, stream);
    call->peer = root;
    call->reduction = reduction;
    if (is_root && !is_native)
        spmd_nccl_collect_operands(call, call->comm->size);
    spmd_nccl_stage(call, false, stream);
    if (!is_root)
        call->recv.memory = NULL;
    return spmd_nccl_submit(call, is_native ? spmd_nccl_enqueue_reduce : spmd_nccl_enqueue_gather,
                            stream, form);
}

/* Reduces the values of the first `count` ranks on the host. With none, `recv` stays as it is. */
static inline spmd_request spmd_nccl_reduce_first(spmd_comm comm, spmd_buffer send,
                                                  spmd_buffer recv, spmd_reduction reduction,
                                                  int count, spmd_stream stream,
                                                  enum spmd_form form)
{
    spmd_check_reduction(reduction, send.type);
    spmd_nccl_call *call = spmd_nccl_new_collective(comm, send, 1, recv, count > 0, stream);
    call->reduction = reduction;
    spmd_nccl_collect_operands(call, count);
    spmd_nccl_stage(call, false, stream);
    return spmd_nccl_submit(call, spmd_nccl_enqueue_allgather, stream, form);
}

static inline spmd_request spmd_nccl_allreduce(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                               spmd_reduction reduction, spmd_stream stream,
                                               enum spmd_form form)
{
    if (!spmd_nccl_can_reduce(reduction, send.type))
        return spmd_nccl_reduce_first(comm, send, recv, reduction, spmd_nccl_size(comm), stream,
                                      form);
    spmd_nccl_call *call = spmd_nccl_new_collective(comm, send, 1, recv, 1, stream);
    call->reduction = reduction;
    spmd_nccl_stage(call, false, stream);
    return spmd_nccl_submit(call, spmd_nccl_enqueue_allreduce, stream, form);
}

static inline spmd_request spmd_nccl_scan(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                          spmd_reduction reduction, spmd_stream stream,
                                          enum spmd_form form)
{
    return spmd_nccl_reduce_first(comm, send, recv, reduction, spmd_nccl_rank(comm) + 1, stream,
                                  form);
}

static inline spmd_request spmd_nccl_exscan(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                            spmd_reduction reduction, spmd_stream stream,
                                            enum spmd_form form)
{
    return spmd_nccl_reduce_first(comm, send, recv, reduction, spmd_nccl_rank(comm), stream, form);
}

/* In place the result goes to the start of the buffer, which NCCL allows only from a copy. */
static inline spmd_request spmd_nccl_reduce_scatter(spmd_comm comm, spmd_buffer send,
                                                    spmd_buffer recv, spmd_reduction reduction,
                                                    spmd_stream stream, enum spmd_form form)
{
    int size = spmd_nccl_size(comm);
    bool is_native = spmd_nccl_can_reduce(reduction, send.type);
    spmd_nccl_call *call = spmd_nccl_new_collective(comm, send, size, recv, 1, stream);
    call->reduction = reduction;
    if (!is_native)
        spmd_nccl_collect_operands(call, size);
    spmd_nccl_stage(call, spmd_is_in_place(send, size, recv, 1), stream);
    return spmd_nccl_submit(
        call, is_native ? spmd_nccl_enqueue_reduce_scatter : spmd_nccl_enqueue_alltoall, stream,
        form);
}

static inline spmd_request spmd_nccl_scatter(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                             int root, spmd_stream stream, enum spmd_form form)
{
    int sent = spmd_nccl_is_root(comm, root) ? spmd_nccl_size(comm) : 0;
    bool is_in_place = spmd_is_in_place(send, sent, recv, 1);
    spmd_nccl_call *call = spmd_nccl_new_collective(comm, send, sent, recv, !is_in_place, stream);
    call->peer = root;
    spmd_nccl_stage(call, false, stream);
    if (is_in_place && call->share)
        call->recv.memory = call->send.memory + root * call->share;
    else if (!sent)
        call->send.memory = NULL;
    return spmd_nccl_submit(call, spmd_nccl_enqueue_scatter, stream, form);
}

/* In place, a process's own share is where it belongs in the result. */
static inline spmd_nccl_call *spmd_nccl_new_gather(spmd_comm comm, spmd_buffer send,
                                                   spmd_buffer recv, bool receives,
                                                   spmd_stream stream)
{
    int received = receives ? spmd_nccl_size(comm) : 0;
    bool is_in_place = spmd_is_in_place(send, 1, recv, received);
    spmd_nccl_call *call =
        spmd_nccl_new_collective(comm, send, !is_in_place, recv, received, stream);
    if (is_in_place && call->share) {
        spmd_nccl_load_after(&call->recv, false, stream);
        call->send.memory = call->recv.memory + call->comm->rank * call->share;
    } else {
        spmd_nccl_stage(call, false, stream);
    }
    if (!receives)
        call->recv.memory = NULL;
    return call;
}

static inline spmd_request spmd_nccl_gather(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                            int root, spmd_stream stream, enum spmd_form form)
{
    spmd_nccl_call *call =
        spmd_nccl_new_gather(comm, send, recv, spmd_nccl_is_root(comm, root), stream);
    call->peer = root;
    return spmd_nccl_submit(call, spmd_nccl_enqueue_gather, stream, form);
}

static inline spmd_request spmd_nccl_allgather(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                               spmd_stream stream, enum spmd_form form)
{
    return spmd_nccl_submit(spmd_nccl_new_gather(comm, send, recv, true, stream),
                            spmd_nccl_enqueue_allgather, stream, form);
}

static inline spmd_request spmd_nccl_alltoall(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                              spmd_stream stream, enum spmd_form form)
{
    int size = spmd_nccl_size(comm);
    bool is_in_place = spmd_is_in_place(send, size, recv, size);
    spmd_nccl_call *call =
        spmd_nccl_new_collective(comm, is_in_place ? recv : send, size, recv, size, stream);
    spmd_nccl_stage(call, is_in_place, stream);
    return spmd_nccl_submit(call, spmd_nccl_enqueue_alltoall, stream, form);
}

#endif
