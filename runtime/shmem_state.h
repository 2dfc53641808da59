/* The SHMEM target: what a process knows, and which of its memory is symmetric. */
#ifndef SPMD_RUNTIME_SHMEM_STATE_H
#define SPMD_RUNTIME_SHMEM_STATE_H

#include "runtime/reductions.h"

#include <shmem.h>

/* Some libraries of version 1.4 declare and export the team routines, as stubs that fail. */
#if SHMEM_MAJOR_VERSION > 1 || SHMEM_MINOR_VERSION >= 5
#define SPMD_SHMEM_HAS_TEAMS 1
#else
#define SPMD_SHMEM_HAS_TEAMS 0
#endif

enum {
    SPMD_SHMEM_MODELS = 16,
    SPMD_SHMEM_LINE = 64,
    /* Up to this many bytes, a copy costs less than agreeing on a symmetric buffer. */
    SPMD_SHMEM_SMALL = 8 * 1024,
    SPMD_SHMEM_CHUNK = 512 * 1024,
    SPMD_SHMEM_WORK = 4 * 1024 * 1024,
    SPMD_SHMEM_STATIONS = 24,
    SPMD_SHMEM_STATION_BYTES = 128 * 1024,
    SPMD_SHMEM_TURNS = 1024,
    SPMD_SHMEM_PRIVATE = -1,
};

/* The symmetric memory of a communicator whose collectives are native. Each call takes a pSync and
 * staging bytes that no call has used since all members last met, so they are ready everywhere. */
typedef struct {
    _Alignas(SPMD_SHMEM_LINE) volatile long arrivals; /* Never goes down. */
    _Alignas(SPMD_SHMEM_LINE) char staging[SPMD_SHMEM_STATION_BYTES];
#if !SPMD_SHMEM_HAS_TEAMS
    long syncs[SPMD_SHMEM_TURNS][SHMEM_SYNC_SIZE];
#endif
} spmd_shmem_station;

/* Reserved at start-up, since later only the whole world could allocate. */
typedef struct {
    spmd_shmem_station stations[SPMD_SHMEM_STATIONS];
    /* For large collectives, which use them only once all members have met. */
    char source[SPMD_SHMEM_CHUNK];
    char result[SPMD_SHMEM_CHUNK];
    char work[SPMD_SHMEM_WORK + SPMD_SHMEM_LINE];
} spmd_shmem_arena;

typedef struct {
    const void *owner;
    int rank;
    int size;
    int *pes;
    int64_t context; /* Marks its messages. Those of its collectives have the next number. */
    uint32_t plans;  /* How many composed collectives it has started. */
    bool is_predefined;
    spmd_shmem_station *station; /* NULL if its collectives are all composed. */
    int turn;
    int64_t staged_bytes;
#if SPMD_SHMEM_HAS_TEAMS
    shmem_team_t team;
#else
    int log_stride;
#endif
} spmd_shmem_comm;

/* A symmetric object. Its bytes are numbered from `place`, alike on all processes. */
typedef struct spmd_shmem_object {
    struct spmd_shmem_object *next;
    char *memory;
    int64_t bytes;
    int64_t place;
} spmd_shmem_object;

static struct {
    spmd_shmem_comm worlds[SPMD_SHMEM_MODELS];
    spmd_shmem_comm selves[SPMD_SHMEM_MODELS];
    spmd_shmem_comm everyone; /* For the run time's own meetings. */
    spmd_shmem_arena *arena;
    spmd_shmem_object *objects;
    int64_t next_place;
    int64_t next_context;
    int64_t taken_stations; /* One bit each. */
    unsigned finalized_models;
    bool is_running;
    bool program_allocates;
    void (*reserve_pool)(void);
    void (*open_globals)(void);
} spmd_shmem;

static inline spmd_shmem_comm *spmd_shmem_open(spmd_comm comm)
{
    if (!comm)
        spmd_stop("a null communicator is used");
    if (!spmd_shmem.is_running)
        spmd_stop("a communicator is used before init or after finalize");
    spmd_check_owner(comm, &spmd_shmem);
    return comm;
}

static inline int64_t spmd_shmem_whole_lines(int64_t bytes)
{
    return (bytes + SPMD_SHMEM_LINE - 1) & -(int64_t)SPMD_SHMEM_LINE;
}

static inline int64_t spmd_shmem_least(int64_t left, int64_t right)
{
    return left < right ? left : right;
}

/* All processes call this together. */
static inline void *spmd_shmem_reserve(int64_t bytes)
{
    void *memory = shmem_align(SPMD_SHMEM_LINE, (size_t)bytes);
    if (!memory) {
        char message[200];
        snprintf(message, sizeof message,
                 "the symmetric heap has no room for %lld more bytes; raise SHMEM_SYMMETRIC_SIZE "
                 "(for Open MPI, SHMEM_SYMMETRIC_HEAP_SIZE)",
                 (long long)bytes);
        spmd_stop(message);
    }
    return memory;
}

static inline void *spmd_shmem_record(void *memory, int64_t bytes)
{
    spmd_shmem_object *object = spmd_new(1, sizeof *object);
    *object = (spmd_shmem_object){spmd_shmem.objects, memory, bytes, spmd_shmem.next_place};
    spmd_shmem.objects = object;
    spmd_shmem.next_place += spmd_shmem_whole_lines(bytes);
    return memory;
}

/* SPMD_SHMEM_PRIVATE unless the bytes lie in one symmetric object. */
static inline int64_t spmd_shmem_place_of(const void *data, int64_t bytes)
{
    for (const spmd_shmem_object *object = spmd_shmem.objects; object; object = object->next) {
        uintptr_t offset = (uintptr_t)data - (uintptr_t)object->memory;
        if (offset < (uintptr_t)object->bytes && bytes <= object->bytes - (int64_t)offset)
            return object->place + (int64_t)offset;
    }
    return SPMD_SHMEM_PRIVATE;
}

static inline char *spmd_shmem_address_of(int64_t place)
{
    for (const spmd_shmem_object *object = spmd_shmem.objects; object; object = object->next)
        if (place >= object->place && place - object->place < object->bytes)
            return object->memory + (place - object->place);
    spmd_stop("the buffer of a message was freed before it was received");
}

#endif
