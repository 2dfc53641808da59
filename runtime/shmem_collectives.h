/* The SHMEM target: collectives. Each chooses between the library's call and a plan of messages,
 * from nothing but what all members agree on. Strided buffers are packed. */
#ifndef SPMD_RUNTIME_SHMEM_COLLECTIVES_H
#define SPMD_RUNTIME_SHMEM_COLLECTIVES_H

#include "runtime/shmem_library.h"

static inline bool spmd_shmem_is_native(const spmd_shmem_comm *comm, enum spmd_form form)
{
    return form == SPMD_BLOCKING && comm->station;
}

static inline spmd_shmem_comm *spmd_shmem_open_rooted(spmd_comm comm, int root)
{
    spmd_shmem_comm *own = spmd_shmem_open(comm);
    if (root < 0 || root >= own->size)
        spmd_stop("the root of a collective is not a rank of its communicator");
    return own;
}

static inline spmd_request spmd_shmem_barrier(spmd_comm comm, enum spmd_form form)
{
    spmd_shmem_comm *own = spmd_shmem_open(comm);
    if (!spmd_shmem_is_native(own, form))
        return spmd_shmem_start(spmd_shmem_plan_meeting(own, NULL, 0), form);
    spmd_shmem_take_turn(own, 0);
    SPMD_SHMEM_SYNC(own);
    return NULL;
}

static inline spmd_request spmd_shmem_general_bcast(spmd_shmem_comm *comm, spmd_buffer buffer,
                                                    int root, enum spmd_form form)
{
    spmd_shmem_task *task = spmd_shmem_new_plan(comm);
    int64_t bytes = spmd_bytes_of(buffer);
    char *data = spmd_stage(&task->recv, buffer, 1, comm->rank != root);
    if (bytes && spmd_shmem_is_native(comm, form))
        spmd_shmem_large_bcast(comm, data, bytes, root);
    else
        spmd_shmem_plan_bcast(task, data, bytes, root);
    return spmd_shmem_start(task, form);
}

/* Inlined, so that a small call's count and type are constants. */
static SPMD_INLINE spmd_request spmd_shmem_bcast(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                                 int root, enum spmd_form form)
{
    spmd_shmem_comm *own = spmd_shmem_open_rooted(comm, root);
    int64_t bytes = spmd_bytes_of(recv);
    if (own->rank == root &&
        (send.data != recv.data || !spmd_same_layout(send.layout, recv.layout)))
        spmd_copy_buffer(send, recv);
    if (!bytes || bytes > SPMD_SHMEM_SMALL || !spmd_shmem_is_native(own, form))
        return spmd_shmem_general_bcast(own, recv, root, form);
    spmd_shmem_small_bcast(own, recv, bytes, root);
    return NULL;
}

static inline spmd_request spmd_shmem_reduce(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                             spmd_reduction reduction, int root,
                                             enum spmd_form form)
{
    spmd_shmem_comm *own = spmd_shmem_open_rooted(comm, root);
    spmd_shmem_task *task = spmd_shmem_new_reduction(own, send.type, reduction);
    char *from = spmd_stage(&task->send, send, 1, false);
    char *to = own->rank == root ? spmd_stage(&task->recv, recv, 1, true) : NULL;
    spmd_shmem_plan_reduce(task, from, to, spmd_bytes_of(send), root);
    return spmd_shmem_start(task, form);
}

/* A plan reduces on one member and broadcasts, so that all get the same bits. */
static inline spmd_request spmd_shmem_general_allreduce(spmd_shmem_comm *comm, spmd_buffer send,
                                                        spmd_buffer recv, spmd_reduction reduction,
                                                        bool is_native, enum spmd_form form)
{
    spmd_shmem_task *task = spmd_shmem_new_reduction(comm, send.type, reduction);
    int64_t bytes = spmd_bytes_of(send);
    char *from = spmd_stage(&task->send, send, 1, false);
    char *to = spmd_stage(&task->recv, recv, 1, true);
    if (is_native) {
        spmd_shmem_large_allreduce(comm, from, to, bytes, send.type, reduction);
    } else {
        spmd_shmem_plan_reduce(task, from, to, bytes, 0);
        spmd_shmem_plan_bcast(task, to, bytes, 0);
    }
    return spmd_shmem_start(task, form);
}

static SPMD_INLINE spmd_request spmd_shmem_allreduce(spmd_comm comm, spmd_buffer send,
                                                     spmd_buffer recv, spmd_reduction reduction,
                                                     enum spmd_form form)
{
    spmd_shmem_comm *own = spmd_shmem_open(comm);
    int64_t bytes = spmd_bytes_of(send);
    bool is_native = bytes && spmd_shmem_is_native(own, form) &&
                     spmd_shmem_library_reduces(send.type, reduction);
    if (!is_native || bytes > SPMD_SHMEM_SMALL)
        return spmd_shmem_general_allreduce(own, send, recv, reduction, is_native, form);
    spmd_shmem_small_allreduce(own, send, recv, bytes, reduction);
    return NULL;
}

static inline spmd_request spmd_shmem_any_scan(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                               spmd_reduction reduction, bool is_exclusive,
                                               enum spmd_form form)
{
    spmd_shmem_task *task = spmd_shmem_new_reduction(spmd_shmem_open(comm), send.type, reduction);
    char *from = spmd_stage(&task->send, send, 1, false);
    char *to = spmd_stage(&task->recv, recv, 1, true);
    spmd_shmem_plan_scan(task, from, to, spmd_bytes_of(send), is_exclusive);
    return spmd_shmem_start(task, form);
}

static inline spmd_request spmd_shmem_scan(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                           spmd_reduction reduction, enum spmd_form form)
{
    return spmd_shmem_any_scan(comm, send, recv, reduction, false, form);
}

static inline spmd_request spmd_shmem_exscan(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                             spmd_reduction reduction, enum spmd_form form)
{
    return spmd_shmem_any_scan(comm, send, recv, reduction, true, form);
}

/* Dense memory with a part for each member. Stops if their total size would wrap. */
static inline char *spmd_shmem_stage_parts(spmd_shmem_task *task, spmd_buffer buffer,
                                           bool is_written)
{
    spmd_product(spmd_bytes_of(buffer), task->comm->size);
    return spmd_stage(is_written ? &task->recv : &task->send, buffer, task->comm->size, is_written);
}

static inline spmd_request spmd_shmem_reduce_scatter(spmd_comm comm, spmd_buffer send,
                                                     spmd_buffer recv, spmd_reduction reduction,
                                                     enum spmd_form form)
{
    spmd_shmem_task *task = spmd_shmem_new_reduction(spmd_shmem_open(comm), send.type, reduction);
    char *from = spmd_shmem_stage_parts(task, send, false);
    char *to = spmd_stage(&task->recv, recv, 1, true);
    spmd_shmem_plan_reduce_scatter(task, from, to, spmd_bytes_of(send));
    return spmd_shmem_start(task, form);
}

/* The size of one process's part, where it both sends and receives one. */
static inline int64_t spmd_shmem_part_bytes(spmd_buffer send, spmd_buffer recv)
{
    if (spmd_bytes_of(send) != spmd_bytes_of(recv))
        spmd_stop("a collective sends another number of bytes than it receives");
    return spmd_bytes_of(recv);
}

static inline spmd_request spmd_shmem_scatter(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                              int root, enum spmd_form form)
{
    spmd_shmem_comm *own = spmd_shmem_open_rooted(comm, root);
    spmd_shmem_task *task = spmd_shmem_new_plan(own);
    if (own->rank != root) {
        spmd_shmem_plan_receive(task, root, spmd_stage(&task->recv, recv, 1, true),
                                spmd_bytes_of(recv));
        return spmd_shmem_start(task, form);
    }
    int64_t bytes = spmd_bytes_of(send);
    char *from = spmd_shmem_stage_parts(task, send, false);
    spmd_shmem_plan_spread(task, from, bytes, bytes);
    if (!spmd_is_in_place(send, own->size, recv, 1))
        spmd_transfer(recv, spmd_shmem_part(from, root, bytes), spmd_shmem_part_bytes(send, recv),
                      false);
    return spmd_shmem_start(task, form);
}

/* What this process adds to gathered data. In place, that is in its part of the result. */
static inline char *spmd_shmem_contribution(spmd_shmem_task *task, spmd_buffer send,
                                            spmd_buffer recv, char *to)
{
    if (spmd_is_in_place(send, 1, recv, task->comm->size))
        return spmd_shmem_part(to, task->comm->rank, spmd_bytes_of(recv));
    spmd_shmem_part_bytes(send, recv);
    return spmd_stage(&task->send, send, 1, false);
}

static inline spmd_request spmd_shmem_gather(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                             int root, enum spmd_form form)
{
    spmd_shmem_comm *own = spmd_shmem_open_rooted(comm, root);
    spmd_shmem_task *task = spmd_shmem_new_plan(own);
    if (own->rank == root) {
        char *to = spmd_shmem_stage_parts(task, recv, true);
        spmd_shmem_plan_collect(task, spmd_shmem_contribution(task, send, recv, to), to,
                                spmd_bytes_of(recv));
    } else {
        spmd_shmem_plan_send(task, root, spmd_stage(&task->send, send, 1, false),
                             spmd_bytes_of(send));
    }
    return spmd_shmem_start(task, form);
}

static inline spmd_request spmd_shmem_exchange(spmd_shmem_comm *comm, spmd_shmem_task *task,
                                               char *from, char *to, int64_t bytes,
                                               bool is_personal, enum spmd_form form)
{
    if (!spmd_shmem_is_native(comm, form) ||
        !spmd_shmem_try_exchange(comm, from, to, bytes, is_personal)) {
        int64_t step = is_personal ? bytes : 0;
        spmd_shmem_plan_spread(task, from, step, bytes);
        spmd_shmem_plan_collect(task, spmd_shmem_part(from, comm->rank, step), to, bytes);
    }
    return spmd_shmem_start(task, form);
}

static inline spmd_request spmd_shmem_allgather(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                                enum spmd_form form)
{
    spmd_shmem_task *task = spmd_shmem_new_plan(spmd_shmem_open(comm));
    char *to = spmd_shmem_stage_parts(task, recv, true);
    char *from = spmd_shmem_contribution(task, send, recv, to);
    return spmd_shmem_exchange(comm, task, from, to, spmd_bytes_of(recv), false, form);
}

static inline spmd_request spmd_shmem_alltoall(spmd_comm comm, spmd_buffer send, spmd_buffer recv,
                                               enum spmd_form form)
{
    spmd_shmem_task *task = spmd_shmem_new_plan(spmd_shmem_open(comm));
    bool is_in_place = spmd_is_in_place(send, task->comm->size, recv, task->comm->size);
    int64_t bytes = spmd_shmem_part_bytes(is_in_place ? recv : send, recv);
    char *to = spmd_shmem_stage_parts(task, recv, true);
    if (is_in_place)
        task->scratch = spmd_pack(recv, bytes * task->comm->size);
    char *from = is_in_place ? task->scratch : spmd_shmem_stage_parts(task, send, false);
    return spmd_shmem_exchange(comm, task, from, to, bytes, true, form);
}

#endif
