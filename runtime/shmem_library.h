/* The SHMEM target: the library's own collectives, on a team or on an active set.
 *
 * They block without driving the engine, their buffers are the same symmetric objects on all
 * members, and every member's result must be ready before the first one enters. */
#ifndef SPMD_RUNTIME_SHMEM_LIBRARY_H
#define SPMD_RUNTIME_SHMEM_LIBRARY_H

#include "runtime/shmem_plans.h"

/* The library's name and arguments for one collective. Active sets move words, and teams bytes. */
#if SPMD_SHMEM_HAS_TEAMS
#define SPMD_SHMEM_SYNC(comm) shmem_team_sync((comm)->team)
#define SPMD_SHMEM_MOVE(name, comm, to, from, bytes, ...)                                          \
    shmem_##name##mem((comm)->team, to, from, (size_t)(bytes)__VA_ARGS__)
#define SPMD_SHMEM_REDUCE(team_type, set_type, name, comm, to, from, count, work)                  \
    ((void)(work), shmem_##team_type##_##name##_reduce((comm)->team, to, from, (size_t)(count)))
#else
#define SPMD_SHMEM_SET(comm) (comm)->pes[0], (comm)->log_stride, (comm)->size
#define SPMD_SHMEM_PSYNC(comm) (comm)->station->syncs[(comm)->turn++]
#define SPMD_SHMEM_SYNC(comm) shmem_sync(SPMD_SHMEM_SET(comm), SPMD_SHMEM_PSYNC(comm))
#define SPMD_SHMEM_MOVE(name, comm, to, from, bytes, ...)                                          \
    shmem_##name##32(to, from, (size_t)((bytes) + 3) / 4 __VA_ARGS__, SPMD_SHMEM_SET(comm),        \
                     SPMD_SHMEM_PSYNC(comm))
#define SPMD_SHMEM_REDUCE(team_type, set_type, name, comm, to, from, count, work)                  \
    shmem_##set_type##_##name##_to_all(to, from, (int)(count), SPMD_SHMEM_SET(comm), work,         \
                                       SPMD_SHMEM_PSYNC(comm))
#endif

/* Leaves out what version 1.4 lacks, and sums of 16 bits, which Open MPI saturates. */
static inline bool spmd_shmem_library_reduces(spmd_datatype type, spmd_reduction reduction)
{
    bool is_bitwise = reduction >= SPMD_BAND;
    if (type == SPMD_U32 || type == SPMD_U64)
        return reduction <= SPMD_PROD || is_bitwise;
    if (type == SPMD_I32 || type == SPMD_I64)
        return reduction <= SPMD_MAX || is_bitwise;
    return (type == SPMD_F32 || type == SPMD_F64) && reduction <= SPMD_MAX;
}

#define SPMD_SHMEM_REDUCE_NUMBERS(team_type, set_type, ...)                                        \
    (reduction == SPMD_SUM    ? SPMD_SHMEM_REDUCE(team_type, set_type, sum, __VA_ARGS__)           \
     : reduction == SPMD_PROD ? SPMD_SHMEM_REDUCE(team_type, set_type, prod, __VA_ARGS__)          \
     : reduction == SPMD_MIN  ? SPMD_SHMEM_REDUCE(team_type, set_type, min, __VA_ARGS__)           \
                              : SPMD_SHMEM_REDUCE(team_type, set_type, max, __VA_ARGS__))
#define SPMD_SHMEM_REDUCE_INTEGERS(team_type, set_type, ...)                                       \
    (reduction == SPMD_BAND   ? SPMD_SHMEM_REDUCE(team_type, set_type, and, __VA_ARGS__)           \
     : reduction == SPMD_BOR  ? SPMD_SHMEM_REDUCE(team_type, set_type, or, __VA_ARGS__)            \
     : reduction == SPMD_BXOR ? SPMD_SHMEM_REDUCE(team_type, set_type, xor, __VA_ARGS__)           \
                              : SPMD_SHMEM_REDUCE_NUMBERS(team_type, set_type, __VA_ARGS__))

static inline void spmd_shmem_call_reduce(spmd_shmem_comm *comm, void *to, const void *from,
                                          int64_t count, spmd_datatype type,
                                          spmd_reduction reduction, void *work)
{
    if (type == SPMD_F64)
        SPMD_SHMEM_REDUCE_NUMBERS(double, double, comm, to, from, count, work);
    else if (type == SPMD_F32)
        SPMD_SHMEM_REDUCE_NUMBERS(float, float, comm, to, from, count, work);
    else if (spmd_size_of(type) == 8)
        SPMD_SHMEM_REDUCE_INTEGERS(int64, long, comm, to, from, count, work);
    else
        SPMD_SHMEM_REDUCE_INTEGERS(int32, int, comm, to, from, count, work);
}

static inline void spmd_shmem_call_bcast(spmd_shmem_comm *comm, void *data, int64_t bytes, int root)
{
    SPMD_SHMEM_MOVE(broadcast, comm, data, data, bytes, , root);
}

static inline void spmd_shmem_call_exchange(spmd_shmem_comm *comm, void *to, const void *from,
                                            int64_t bytes, bool is_personal)
{
    if (is_personal)
        SPMD_SHMEM_MOVE(alltoall, comm, to, from, bytes, );
    else
        SPMD_SHMEM_MOVE(fcollect, comm, to, from, bytes, );
}

/* Whether others may be waiting for this process: for its pending messages, or in NCCL. */
static inline bool spmd_shmem_is_needed(void)
{
    return spmd_shmem_mail.pending || spmd_hybrid.serve;
}

/* Another member may need this process to get here. So the engine runs until it is not needed, or
 * all members have come. */
static __attribute__((noinline)) SPMD_UNUSED void spmd_shmem_await_members(spmd_shmem_comm *comm)
{
    const long *arrivals = (const long *)&comm->station->arrivals;
    for (int rank = 0; rank < comm->size && spmd_shmem_is_needed(); rank++)
        while (spmd_shmem_is_needed() && shmem_long_g(arrivals, comm->pes[rank]) < *arrivals)
            spmd_shmem_progress();
}

/* Prepares a small native call, mostly without communication. Returns symmetric memory for it. */
static inline char *spmd_shmem_take_turn(spmd_shmem_comm *comm, int64_t bytes)
{
    spmd_shmem_station *station = comm->station;
    if (comm->turn == SPMD_SHMEM_TURNS || comm->staged_bytes + bytes > SPMD_SHMEM_STATION_BYTES)
        spmd_shmem_meet(comm, NULL, 0);
    station->arrivals++;
    if (spmd_shmem_is_needed())
        spmd_shmem_await_members(comm);
    comm->staged_bytes += bytes;
    return station->staging + comm->staged_bytes - bytes;
}

/* Meets, and finds out whether all members pass the same two symmetric buffers, and these hold
 * whole, aligned units. Members see the same answer. */
static inline bool spmd_shmem_agree(spmd_shmem_comm *comm, const void *from, int64_t sent, void *to,
                                    int64_t received, int64_t unit)
{
    int64_t source = spmd_shmem_place_of(from, sent);
    int64_t result = spmd_shmem_place_of(to, received);
    int64_t extremes[] = {source, -source, result, -result};
    spmd_shmem_meet(comm, extremes, 4);
    return extremes[0] == -extremes[1] && extremes[2] == -extremes[3] &&
           source != SPMD_SHMEM_PRIVATE && result != SPMD_SHMEM_PRIVATE &&
           (source | result | sent) % unit == 0;
}

/* Whole words, so that the staging of one call leaves the next aligned for any type. */
static inline int64_t spmd_shmem_padded(int64_t bytes)
{
    return (bytes + 7) & -8;
}

/* The least size of a pWrk, beyond half the values. */
#if SPMD_SHMEM_HAS_TEAMS
#define SPMD_SHMEM_SPARE_WORK 0
#else
#define SPMD_SHMEM_SPARE_WORK (8 * (int64_t)SHMEM_REDUCE_MIN_WRKDATA_SIZE)
#endif

static inline void spmd_shmem_small_allreduce(spmd_shmem_comm *comm, spmd_buffer send,
                                              spmd_buffer recv, int64_t bytes,
                                              spmd_reduction reduction)
{
    int64_t room = spmd_shmem_padded(bytes);
    char *source = spmd_shmem_take_turn(comm, 3 * room + SPMD_SHMEM_SPARE_WORK);
    spmd_transfer(send, source, bytes, true);
    spmd_shmem_call_reduce(comm, source + room, source, send.count, send.type, reduction,
                           source + 2 * room);
    spmd_transfer(recv, source + room, bytes, false);
}

/* Even symmetric buffers go in chunks, since a pWrk must hold half the values. */
static inline void spmd_shmem_large_allreduce(spmd_shmem_comm *comm, const char *from, char *to,
                                              int64_t bytes, spmd_datatype type,
                                              spmd_reduction reduction)
{
    spmd_shmem_arena *arena = spmd_shmem.arena;
    int64_t size = spmd_size_of(type);
    bool is_direct = spmd_shmem_agree(comm, from, bytes, to, bytes, size);
    for (int64_t done = 0, part = 0; done < bytes; done += part) {
        part = spmd_shmem_least(bytes - done, is_direct ? 2 * SPMD_SHMEM_WORK : SPMD_SHMEM_CHUNK);
        if (done)
            spmd_shmem_meet(comm, NULL, 0);
        const void *source =
            is_direct ? from + done : memcpy(arena->source, from + done, (size_t)part);
        spmd_shmem_call_reduce(comm, is_direct ? to + done : arena->result, source, part / size,
                               type, reduction, arena->work);
        if (!is_direct)
            memcpy(to + done, arena->result, (size_t)part);
    }
    /* Sandia OpenSHMEM may return with a put from the result still under way. */
    shmem_quiet();
}

static inline void spmd_shmem_small_bcast(spmd_shmem_comm *comm, spmd_buffer buffer, int64_t bytes,
                                          int root)
{
    char *staged = spmd_shmem_take_turn(comm, spmd_shmem_padded(bytes));
    if (comm->rank == root)
        spmd_transfer(buffer, staged, bytes, true);
    spmd_shmem_call_bcast(comm, staged, bytes, root);
    if (comm->rank != root)
        spmd_transfer(buffer, staged, bytes, false);
}

/* Libraries count the bytes of one call in an int. */
enum {
    SPMD_SHMEM_LARGEST_CALL = 1 << 30
};

static inline void spmd_shmem_large_bcast(spmd_shmem_comm *comm, char *data, int64_t bytes,
                                          int root)
{
    char *staged = spmd_shmem.arena->result;
    bool is_direct = spmd_shmem_agree(comm, data, bytes, data, bytes, 4);
    int64_t chunk = is_direct ? (int64_t)SPMD_SHMEM_LARGEST_CALL : SPMD_SHMEM_CHUNK;
    for (int64_t done = 0, part = 0; done < bytes; done += part) {
        part = spmd_shmem_least(bytes - done, chunk);
        if (done)
            spmd_shmem_meet(comm, NULL, 0);
        if (!is_direct && comm->rank == root)
            memcpy(staged, data + done, (size_t)part);
        spmd_shmem_call_bcast(comm, is_direct ? data + done : staged, part, root);
        if (!is_direct && comm->rank != root)
            memcpy(data + done, staged, (size_t)part);
    }
}

/* An allgather, or an all-to-all if it is personal. Returns false, on all members alike, where
 * messages do better: they stage large private buffers as they go. */
static inline bool spmd_shmem_try_exchange(spmd_shmem_comm *comm, const char *from, char *to,
                                           int64_t bytes, bool is_personal)
{
    int64_t received = spmd_product(bytes, comm->size);
    int64_t sent = is_personal ? received : bytes;
    if (!bytes || bytes % 4 || received > SPMD_SHMEM_LARGEST_CALL)
        return false;
    if (received <= SPMD_SHMEM_SMALL) {
        int64_t room = spmd_shmem_padded(received);
        char *result = spmd_shmem_take_turn(comm, 2 * room);
        spmd_shmem_call_exchange(comm, result, memcpy(result + room, from, (size_t)sent), bytes,
                                 is_personal);
        memcpy(to, result, (size_t)received);
        return true;
    }
    bool overlaps = (uintptr_t)from - (uintptr_t)to < (uintptr_t)received;
    if (!spmd_shmem_agree(comm, overlaps ? NULL : from, sent, to, received, 4))
        return false;
    spmd_shmem_call_exchange(comm, to, from, bytes, is_personal);
    return true;
}

#endif
