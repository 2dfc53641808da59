/* The SHMEM target: what the composed operations stand on. */
#ifndef SPMD_RUNTIME_SHMEM_PRIMITIVES_H
#define SPMD_RUNTIME_SHMEM_PRIMITIVES_H

#include "runtime/library.h"
#include "runtime/shmem_communicators.h"

static inline void spmd_shmem_list_members(spmd_comm comm, int *world_ranks)
{
    const spmd_shmem_comm *own = spmd_shmem_open(comm);
    memcpy(world_ranks, own->pes, (size_t)own->size * sizeof *own->pes);
}

/* The members agree on a context by messages with their ranks in the parent, and a negative
 * context that is the parent's alone. */
static inline spmd_comm spmd_shmem_assemble(spmd_comm comm, const int *ranks, int size, int tag)
{
    const spmd_shmem_comm *parent = spmd_shmem_open(comm);
    spmd_shmem_comm group = {.owner = &spmd_shmem, .size = size};
    group.pes = spmd_new(size, sizeof *group.pes);
    int64_t *contexts = spmd_new(size, sizeof *contexts);
    spmd_shmem_task *task = spmd_shmem_new_task(parent, -1 - parent->context, tag);
    for (int i = 0; i < size; i++) {
        group.rank = ranks[i] == parent->rank ? i : group.rank;
        group.pes[i] = parent->pes[ranks[i]];
        spmd_shmem_plan_receive(task, ranks[i], &contexts[i], sizeof *contexts);
        spmd_shmem_plan_send(task, ranks[i], &spmd_shmem.next_context, sizeof *contexts);
    }
    spmd_shmem_start(task, SPMD_BLOCKING);
    for (int i = 0; i < size; i++)
        group.context = contexts[i] > group.context ? contexts[i] : group.context;
    free(contexts);
    spmd_shmem.next_context = group.context + 2;
    return memcpy(spmd_new(1, sizeof group), &group, sizeof group);
}

static inline spmd_request spmd_shmem_exchange_parts(spmd_comm comm, const spmd_exchange *exchange,
                                                     enum spmd_form form)
{
    spmd_shmem_comm *own = spmd_shmem_open(comm);
    spmd_shmem_task *task = spmd_shmem_new_plan(own);
    for (int distance = 0; distance < own->size; distance++) {
        int64_t source = spmd_shmem_neighbour(own, -distance);
        int64_t peer = spmd_shmem_neighbour(own, distance);
        spmd_part to = exchange->recv.parts[source];
        spmd_part from = exchange->send.parts[peer];
        if (to.bytes)
            spmd_shmem_plan_receive(task, source, exchange->recv.data + to.offset, to.bytes);
        if (from.bytes)
            spmd_shmem_plan_send(task, peer, exchange->send.data + from.offset, from.bytes);
    }
    return spmd_shmem_start(task, form);
}

static const spmd_library spmd_shmem_library = {
    .rank = spmd_shmem_rank,
    .size = spmd_shmem_size,
    .list_members = spmd_shmem_list_members,
    .split = spmd_shmem_split,
    .assemble = spmd_shmem_assemble,
    .exchange = spmd_shmem_exchange_parts,
};

#endif
