/* The SHMEM target: collectives composed of messages, on dense memory. They suit any communicator,
 * type and operator, and both forms. `bytes` is the size of one process's values. */
#ifndef SPMD_RUNTIME_SHMEM_PLANS_H
#define SPMD_RUNTIME_SHMEM_PLANS_H

#include "runtime/shmem_tasks.h"

/* Members start their collectives in one order, so a running number tells them apart. */
static inline spmd_shmem_task *spmd_shmem_new_plan(spmd_shmem_comm *comm)
{
    return spmd_shmem_new_task(comm, comm->context + 1, (int32_t)(comm->plans++ & INT32_MAX));
}

static inline spmd_shmem_task *spmd_shmem_new_reduction(spmd_shmem_comm *comm, spmd_datatype type,
                                                        spmd_reduction reduction)
{
    spmd_check_reduction(reduction, type);
    spmd_shmem_task *task = spmd_shmem_new_plan(comm);
    task->type = type;
    task->reduction = reduction;
    return task;
}

/* The rank that is `distance` above this process's, around the communicator. */
static inline int64_t spmd_shmem_neighbour(const spmd_shmem_comm *comm, int64_t distance)
{
    return (comm->rank + distance + comm->size) % comm->size;
}

/* A dissemination barrier, which on its way gives each value its greatest over all members. */
static inline spmd_shmem_task *spmd_shmem_plan_meeting(spmd_shmem_comm *comm, int64_t *values,
                                                       int count)
{
    spmd_shmem_task *task = spmd_shmem_new_reduction(comm, SPMD_I64, SPMD_MAX);
    int64_t bytes = count * (int64_t)sizeof *values;
    task->scratch = spmd_new(bytes, 1);
    for (int64_t distance = 1; distance < comm->size; distance *= 2) {
        spmd_shmem_plan_send(task, spmd_shmem_neighbour(comm, distance), values, bytes);
        spmd_shmem_plan_receive(task, spmd_shmem_neighbour(comm, -distance), task->scratch, bytes);
        spmd_shmem_plan_combine(task, values, task->scratch, bytes);
    }
    return task;
}

/* Once this returns, every member has left all earlier native calls, and needs nothing more of
 * this process to reach the next. */
static inline void spmd_shmem_meet(spmd_shmem_comm *comm, int64_t *values, int count)
{
    spmd_shmem_start(spmd_shmem_plan_meeting(comm, values, count), SPMD_BLOCKING);
    comm->turn = 0;
    comm->staged_bytes = 0;
}

/* Down a binomial tree. */
static inline void spmd_shmem_plan_bcast(spmd_shmem_task *task, void *data, int64_t bytes, int root)
{
    const spmd_shmem_comm *comm = task->comm;
    int64_t position = spmd_shmem_neighbour(comm, -root);
    int64_t bit = 1;
    while (bit < comm->size && !(position & bit))
        bit *= 2;
    if (position) {
        spmd_shmem_plan_receive(task, spmd_shmem_neighbour(comm, -bit), data, bytes);
        spmd_shmem_plan_pause(task);
    }
    for (bit /= 2; bit; bit /= 2)
        if (position + bit < comm->size)
            spmd_shmem_plan_send(task, spmd_shmem_neighbour(comm, bit), data, bytes);
}

/* Up the same tree. `to` is the root's result. Elsewhere it is memory to work in, or NULL. */
static inline void spmd_shmem_plan_reduce(spmd_shmem_task *task, char *from, char *to,
                                          int64_t bytes, int root)
{
    const spmd_shmem_comm *comm = task->comm;
    int64_t position = spmd_shmem_neighbour(comm, -root);
    task->scratch = spmd_new(bytes, to ? 1 : 2);
    char *total = to ? to : task->scratch + bytes;
    int64_t bit = 1;
    for (; position + bit < comm->size && !(position & bit); bit *= 2) {
        spmd_shmem_plan_copy(task, total, from, bytes);
        spmd_shmem_plan_receive(task, spmd_shmem_neighbour(comm, bit), task->scratch, bytes);
        spmd_shmem_plan_combine(task, total, task->scratch, bytes);
        from = total;
    }
    if (position) {
        spmd_shmem_plan_send(task, spmd_shmem_neighbour(comm, -(position & -position)), from,
                             bytes);
        spmd_shmem_plan_pause(task);
    } else {
        spmd_shmem_plan_copy(task, total, from, bytes);
    }
}

/* By doubling distances. An exclusive scan then moves each result one rank up. */
static inline void spmd_shmem_plan_scan(spmd_shmem_task *task, const char *from, char *to,
                                        int64_t bytes, bool is_exclusive)
{
    int64_t rank = task->comm->rank;
    int64_t size = task->comm->size;
    task->scratch = spmd_new(bytes, is_exclusive ? 2 : 1);
    char *total = is_exclusive ? task->scratch + bytes : to;
    spmd_shmem_plan_copy(task, total, from, bytes);
    for (int64_t distance = 1; distance < size; distance *= 2) {
        if (rank + distance < size)
            spmd_shmem_plan_send(task, rank + distance, total, bytes);
        if (rank >= distance) {
            spmd_shmem_plan_receive(task, rank - distance, task->scratch, bytes);
            spmd_shmem_plan_combine(task, total, task->scratch, bytes);
        }
    }
    if (is_exclusive && rank + 1 < size)
        spmd_shmem_plan_send(task, rank + 1, total, bytes);
    if (is_exclusive && rank)
        spmd_shmem_plan_receive(task, rank - 1, to, bytes);
}

/* The part of a buffer that is one rank's. An empty buffer may be a null pointer. */
static inline char *spmd_shmem_part(char *data, int64_t rank, int64_t step)
{
    return step ? data + rank * step : data;
}

/* Sends each other member its part, or with a `step` of 0 the same bytes. */
static inline void spmd_shmem_plan_spread(spmd_shmem_task *task, char *from, int64_t step,
                                          int64_t bytes)
{
    for (int distance = 1; distance < task->comm->size; distance++) {
        int64_t peer = spmd_shmem_neighbour(task->comm, distance);
        spmd_shmem_plan_send(task, peer, spmd_shmem_part(from, peer, step), bytes);
    }
}

/* Receives each other member's part, and copies this process's from `own`. */
static inline void spmd_shmem_plan_collect(spmd_shmem_task *task, const char *own, char *to,
                                           int64_t bytes)
{
    for (int distance = 1; distance < task->comm->size; distance++) {
        int64_t peer = spmd_shmem_neighbour(task->comm, -distance);
        spmd_shmem_plan_receive(task, peer, spmd_shmem_part(to, peer, bytes), bytes);
    }
    spmd_shmem_plan_copy(task, spmd_shmem_part(to, task->comm->rank, bytes), own, bytes);
}

static inline void spmd_shmem_plan_reduce_scatter(spmd_shmem_task *task, char *from, char *to,
                                                  int64_t bytes)
{
    char *parts = task->scratch = spmd_new(bytes, task->comm->size);
    spmd_shmem_plan_spread(task, from, bytes, bytes);
    spmd_shmem_plan_collect(task, spmd_shmem_part(from, task->comm->rank, bytes), parts, bytes);
    spmd_shmem_plan_copy(task, to, parts, bytes);
    for (int rank = 1; rank < task->comm->size; rank++)
        spmd_shmem_plan_combine(task, to, spmd_shmem_part(parts, rank, bytes), bytes);
}

#endif
