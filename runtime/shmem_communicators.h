/* The SHMEM target: communicators. One has native collectives if the library can name its members,
 * and a station is free on all of them. */
#ifndef SPMD_RUNTIME_SHMEM_COMMUNICATORS_H
#define SPMD_RUNTIME_SHMEM_COMMUNICATORS_H

#include "runtime/shmem_collectives.h"

static inline spmd_comm spmd_shmem_world(int model)
{
    return &spmd_shmem.worlds[model];
}

static inline spmd_comm spmd_shmem_self(int model)
{
    return &spmd_shmem.selves[model];
}

static inline int spmd_shmem_rank(spmd_comm comm)
{
    return spmd_shmem_open(comm)->rank;
}

static inline int spmd_shmem_size(spmd_comm comm)
{
    return spmd_shmem_open(comm)->size;
}

/* SHMEM knows no devices. Each process counts as one, numbered as in the world. */
static inline int spmd_shmem_device(spmd_comm comm)
{
    spmd_shmem_open(comm);
    return spmd_shmem_mail.me;
}

/* What each member tells the others in a split. */
typedef struct {
    int32_t colour;
    int32_t key;
    int32_t rank;
    int32_t pe;
    int64_t next_context;
    int64_t taken_stations;
    int64_t most_arrivals;
} spmd_shmem_member;

static inline int spmd_shmem_compare_members(const void *first, const void *second)
{
    const spmd_shmem_member *left = first;
    const spmd_shmem_member *right = second;
    if (left->colour != right->colour)
        return left->colour < right->colour ? -1 : 1;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return left->rank - right->rank;
}

/* Makes the library's name for two or more members, and returns whether it has one. Every process
 * of the parent takes part. A team is any even spacing of its parent's; an active set is spaced by
 * a power of two. */
static inline bool spmd_shmem_name_group(const spmd_shmem_comm *parent, spmd_shmem_comm *group,
                                         const spmd_shmem_member *members)
{
    int stride =
        SPMD_SHMEM_HAS_TEAMS ? members[1].rank - members[0].rank : members[1].pe - members[0].pe;
    for (int i = 1; i < group->size; i++) {
        int step = SPMD_SHMEM_HAS_TEAMS ? members[i].rank - members[i - 1].rank
                                        : members[i].pe - members[i - 1].pe;
        if (step != stride || step < 0)
            return false;
    }
#if SPMD_SHMEM_HAS_TEAMS
    return parent->station && !shmem_team_split_strided(parent->team, members->rank, stride,
                                                        group->size, NULL, 0, &group->team);
#else
    (void)parent;
    group->log_stride = __builtin_ctz((unsigned)stride);
    return stride == 1 << group->log_stride;
#endif
}

/* Returns the communicator of one colour, or NULL if this process has another. */
static inline spmd_shmem_comm *spmd_shmem_form_group(const spmd_shmem_comm *parent,
                                                     const spmd_shmem_member *members, int size)
{
    spmd_shmem_comm group = {.owner = &spmd_shmem, .rank = -1, .size = size};
    int64_t taken = 0;
    long arrivals = 0;
    for (int i = 0; i < size; i++) {
        group.rank = members[i].rank == parent->rank ? i : group.rank;
        if (members[i].next_context > group.context)
            group.context = members[i].next_context;
        if (members[i].most_arrivals > arrivals)
            arrivals = members[i].most_arrivals;
        taken |= members[i].taken_stations;
    }
    int station = __builtin_ctzll(~(unsigned long long)taken);
    bool is_native =
        size > 1 && station < SPMD_SHMEM_STATIONS && spmd_shmem_name_group(parent, &group, members);
    if (group.rank < 0)
        return NULL;
    if (is_native) {
        spmd_shmem.taken_stations |= (int64_t)1 << station;
        group.station = &spmd_shmem.arena->stations[station];
        group.station->arrivals = arrivals;
    }
    spmd_shmem.next_context = group.context + 2;
    group.pes = spmd_new(size, sizeof *group.pes);
    for (int i = 0; i < size; i++)
        group.pes[i] = members[i].pe;
    return memcpy(spmd_new(1, sizeof group), &group, sizeof group);
}

static inline spmd_comm spmd_shmem_split(spmd_comm comm, int colour, int key)
{
    const spmd_shmem_comm *parent = spmd_shmem_open(comm);
    spmd_shmem_member own = {colour,
                             key,
                             parent->rank,
                             spmd_shmem_mail.me,
                             spmd_shmem.next_context,
                             spmd_shmem.taken_stations,
                             0};
    for (int i = 0; i < SPMD_SHMEM_STATIONS; i++)
        if (spmd_shmem.arena->stations[i].arrivals > own.most_arrivals)
            own.most_arrivals = spmd_shmem.arena->stations[i].arrivals;
    spmd_shmem_member *members = spmd_new(parent->size, sizeof own);
    spmd_shmem_allgather(comm, spmd_dense(&own, sizeof own, SPMD_U8),
                         spmd_dense(members, sizeof own, SPMD_U8), SPMD_BLOCKING);
    qsort(members, (size_t)parent->size, sizeof own, spmd_shmem_compare_members);
    spmd_shmem_comm *result = NULL;
    for (int first = 0, end = 0; first < parent->size; first = end) {
        while (end < parent->size && members[end].colour == members[first].colour)
            end++;
        spmd_shmem_comm *group = members[first].colour < 0
                                     ? NULL
                                     : spmd_shmem_form_group(parent, members + first, end - first);
        result = group ? group : result;
    }
    free(members);
    return result;
}

static inline spmd_comm spmd_shmem_split_strided(spmd_comm comm, int start, int stride, int size)
{
    int position = spmd_strided_position(spmd_shmem_rank(comm), start, stride, size);
    return spmd_shmem_split(comm, position < 0 ? -1 : 0, position);
}

static inline spmd_comm spmd_shmem_duplicate(spmd_comm comm)
{
    return spmd_shmem_split(comm, 0, 0);
}

/* A program may destroy a null communicator, or its world. Pending operations go on. */
static inline void spmd_shmem_destroy(spmd_comm comm)
{
    spmd_shmem_comm *own = comm;
    if (!own || own->is_predefined)
        return;
    if (spmd_shmem_open(comm)->station) {
#if SPMD_SHMEM_HAS_TEAMS
        spmd_shmem_meet(own, NULL, 0);
        shmem_team_destroy(own->team);
#endif
        spmd_shmem.taken_stations &= ~((int64_t)1 << (own->station - spmd_shmem.arena->stations));
    }
    free(own->pes);
    /* Through a volatile, or compilers warn of a path on which a world is freed. */
    void *volatile memory = own;
    free(memory);
}

#endif
