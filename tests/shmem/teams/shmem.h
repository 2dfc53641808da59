/* Makes Open MPI's OpenSHMEM 1.4 look like 1.5, so that the team path runs without such a library.
 * A team is an MPI communicator. Buffers must be symmetric, teams are few, and active sets gone. */
#ifndef SPMD_TESTS_SHMEM_TEAMS_SHMEM_H
#define SPMD_TESTS_SHMEM_TEAMS_SHMEM_H

#include_next <shmem.h>

#include <assert.h>
#include <mpi.h>

#undef SHMEM_MINOR_VERSION
#undef SHMEM_SYNC_VALUE
#undef SHMEM_SYNC_SIZE
#define SHMEM_MINOR_VERSION 5
#define SHMEM_TEAM_WORLD MPI_COMM_WORLD

typedef MPI_Comm shmem_team_t;

enum {
    MOST_TEAMS = 10
};
static int team_count;

static inline int shmem_team_split_strided(shmem_team_t parent, int start, int stride, int size,
                                           const void *config, long mask, shmem_team_t *team)
{
    int rank = 0;
    int parent_size = 0;
    MPI_Comm_rank(parent, &rank);
    MPI_Comm_size(parent, &parent_size);
    assert(!config && !mask && start >= 0 && stride > 0 && size > 0);
    assert(start + (size - 1) * stride < parent_size);
    int is_member = rank >= start && (rank - start) % stride == 0 && (rank - start) / stride < size;
    int fails = is_member && team_count == MOST_TEAMS;
    MPI_Allreduce(MPI_IN_PLACE, &fails, 1, MPI_INT, MPI_LOR, parent);
    MPI_Comm_split(parent, is_member && !fails ? 0 : MPI_UNDEFINED, 0, team);
    team_count += is_member && !fails;
    return fails;
}

static inline void shmem_team_destroy(shmem_team_t team)
{
    team_count--;
    MPI_Comm_free(&team);
}

static inline int shmem_team_sync(shmem_team_t team)
{
    return MPI_Barrier(team);
}

static inline void check_symmetric(const void *to, const void *from)
{
    assert(shmem_addr_accessible(to, shmem_my_pe()) && shmem_addr_accessible(from, shmem_my_pe()));
}

static inline int shmem_broadcastmem(shmem_team_t team, void *to, const void *from, size_t bytes,
                                     int root)
{
    check_symmetric(to, from);
    assert(to == from);
    return MPI_Bcast(to, (int)bytes, MPI_BYTE, root, team);
}

#define DEFINE_EXCHANGE(name, function)                                                            \
    static inline int name(shmem_team_t team, void *to, const void *from, size_t bytes)            \
    {                                                                                              \
        check_symmetric(to, from);                                                                 \
        return function(from, (int)bytes, MPI_BYTE, to, (int)bytes, MPI_BYTE, team);               \
    }
DEFINE_EXCHANGE(shmem_fcollectmem, MPI_Allgather)
DEFINE_EXCHANGE(shmem_alltoallmem, MPI_Alltoall)

#define DEFINE_REDUCE(name, type, operation)                                                       \
    static inline int shmem_##name##_reduce(shmem_team_t team, void *to, const void *from,         \
                                            size_t count)                                          \
    {                                                                                              \
        check_symmetric(to, from);                                                                 \
        return MPI_Allreduce(to == from ? MPI_IN_PLACE : from, to, (int)count, type, operation,    \
                             team);                                                                \
    }
#define DEFINE_NUMBER(name, type)                                                                  \
    DEFINE_REDUCE(name##_sum, type, MPI_SUM)                                                       \
    DEFINE_REDUCE(name##_prod, type, MPI_PROD)                                                     \
    DEFINE_REDUCE(name##_min, type, MPI_MIN)                                                       \
    DEFINE_REDUCE(name##_max, type, MPI_MAX)
#define DEFINE_INTEGER(name, type)                                                                 \
    DEFINE_NUMBER(name, type)                                                                      \
    DEFINE_REDUCE(name##_and, type, MPI_BAND)                                                      \
    DEFINE_REDUCE(name##_or, type, MPI_BOR)                                                        \
    DEFINE_REDUCE(name##_xor, type, MPI_BXOR)
DEFINE_NUMBER(float, MPI_FLOAT)
DEFINE_NUMBER(double, MPI_DOUBLE)
DEFINE_INTEGER(int32, MPI_INT32_T)
DEFINE_INTEGER(int64, MPI_INT64_T)

#endif
