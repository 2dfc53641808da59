/* The SHMEM target: start-up, shut-down and the clock. */
#ifndef SPMD_RUNTIME_SHMEM_LIFECYCLE_H
#define SPMD_RUNTIME_SHMEM_LIFECYCLE_H

#include "runtime/shmem_communicators.h"

static inline void spmd_shmem_open_arena(void)
{
    spmd_shmem.arena = spmd_shmem_reserve(sizeof *spmd_shmem.arena);
    for (int i = 0; i < SPMD_SHMEM_STATIONS; i++) {
        spmd_shmem_station *station = &spmd_shmem.arena->stations[i];
        station->arrivals = 0;
#if !SPMD_SHMEM_HAS_TEAMS
        for (int turn = 0; turn < SPMD_SHMEM_TURNS; turn++)
            for (int word = 0; word < SHMEM_SYNC_SIZE; word++)
                station->syncs[turn][word] = SHMEM_SYNC_VALUE;
#endif
    }
}

static inline spmd_shmem_comm spmd_shmem_predefine(int rank, int size, int *pes)
{
    spmd_shmem.next_context += 2;
    return (spmd_shmem_comm){.owner = &spmd_shmem,
                             .rank = rank,
                             .size = size,
                             .pes = pes,
                             .context = spmd_shmem.next_context - 2,
                             .is_predefined = true};
}

/* Each model has a world and a self of its own, so that its messages meet no other model's. */
static inline void spmd_shmem_define_worlds(unsigned models)
{
    int me = spmd_shmem_mail.me;
    int size = spmd_shmem_mail.pes;
    int *pes = spmd_new(size, sizeof *pes);
    for (int pe = 0; pe < size; pe++)
        pes[pe] = pe;
    spmd_shmem.everyone = spmd_shmem_predefine(me, size, pes);
    for (int model = 0, station = 0; model < SPMD_SHMEM_MODELS; model++) {
        spmd_shmem_comm *world = &spmd_shmem.worlds[model];
        *world = spmd_shmem_predefine(me, size, pes);
        spmd_shmem.selves[model] = spmd_shmem_predefine(0, 1, pes + me);
        if (size == 1 || !(models >> model & 1))
            continue;
#if SPMD_SHMEM_HAS_TEAMS
        world->team = SHMEM_TEAM_WORLD;
        if (station &&
            shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, size, NULL, 0, &world->team))
            continue;
#endif
        spmd_shmem.taken_stations |= (int64_t)1 << station;
        world->station = &spmd_shmem.arena->stations[station++];
    }
}

static inline bool spmd_shmem_drive(void)
{
    if (!spmd_shmem.is_running || !spmd_shmem_mail.pending)
        return false;
    spmd_shmem_progress();
    return true;
}

/* `models` has one bit for each model of this target. The first call starts them all. The
 * constructor keeps MPI alive even if its finalize comes before that. */
static __attribute__((constructor)) void spmd_shmem_hold_mpi(void)
{
    spmd_hybrid.needs_mpi = true;
}
static inline void spmd_shmem_init(unsigned models)
{
    if (spmd_shmem.arena)
        return;
    shmem_init();
    spmd_shmem_open_arena();
    spmd_shmem_open_mail();
    spmd_shmem_define_worlds(models);
    shmem_barrier_all();
    if (spmd_shmem.reserve_pool)
        spmd_shmem.reserve_pool();
    if (spmd_shmem.open_globals)
        spmd_shmem.open_globals();
    spmd_shmem.is_running = true;
    spmd_hybrid.drive = spmd_shmem_drive;
}

/* The meeting delivers the buffered sends that others still wait for. */
static inline void spmd_shmem_leave(void)
{
    fflush(stdout);
    if (spmd_shmem.is_running) {
        shmem_quiet();
        spmd_shmem_meet(&spmd_shmem.everyone, NULL, 0);
    }
    spmd_shmem.is_running = false;
}

static inline void spmd_shmem_shut_down(void)
{
    spmd_shmem_leave();
    if (spmd_hybrid.close_windows)
        spmd_hybrid.close_windows();
    shmem_finalize();
    if (spmd_hybrid.end_mpi)
        spmd_hybrid.end_mpi();
}

/* The library ends at exit, since it takes the symmetric heap with it, and in Open MPI also MPI.
 * The program may go on using both. */
static inline void spmd_shmem_finalize(int model, unsigned models)
{
    if (!spmd_shmem.is_running)
        return;
    if (!spmd_shmem.finalized_models)
        atexit(spmd_shmem_shut_down);
    spmd_shmem.finalized_models |= 1U << model;
    if (spmd_shmem.finalized_models == models)
        spmd_shmem_leave();
}

static inline _Noreturn void spmd_shmem_abort(spmd_comm comm, int code)
{
    (void)comm;
    fflush(NULL);
    if (spmd_shmem.arena)
        shmem_global_exit(code);
    _Exit(code);
}

/* POSIX's clock_gettime, whose header would take names from the program. */
extern int spmd_shmem_read_clock(int clock, long time[2]) SPMD_SYMBOL("clock_gettime");

static inline double spmd_shmem_time(void)
{
    enum {
        LINUX_MONOTONIC_CLOCK = 1
    };
    long time[2] = {0, 0};
    spmd_shmem_read_clock(LINUX_MONOTONIC_CLOCK, time);
    return (double)time[0] + (double)time[1] * 1e-9;
}

#endif
