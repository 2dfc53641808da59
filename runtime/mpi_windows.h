/* The MPI target: global memory in windows, each in one passive epoch for all its life. */
#ifndef SPMD_RUNTIME_MPI_WINDOWS_H
#define SPMD_RUNTIME_MPI_WINDOWS_H

#include "runtime/mpi_datatypes.h"
#include "runtime/windows.h"

typedef struct spmd_mpi_window {
    struct spmd_mpi_window *next;
    MPI_Win handle;
    bool is_busy; /* A transfer has started since the last quiet. */
} spmd_mpi_window;

static struct {
    spmd_windows windows;
    spmd_mpi_window *oldest; /* The members of two windows made them in the same order. */
    spmd_mpi_window *globals;
    bool is_busy;
    MPI_Comm *silent;
} spmd_mpi_memory;

static inline void spmd_mpi_quiet(void)
{
    if (!spmd_mpi_memory.is_busy)
        return;
    spmd_mpi_memory.is_busy = false;
    for (spmd_mpi_window *window = spmd_mpi_memory.oldest; window; window = window->next) {
        if (!window->is_busy)
            continue;
        window->is_busy = false;
        MPI_Win_flush_all(window->handle);
    }
}

static inline void spmd_mpi_close_window(spmd_mpi_window *window)
{
    spmd_mpi_window **link = &spmd_mpi_memory.oldest;
    while (*link != window)
        link = &(*link)->next;
    *link = window->next;
    MPI_Win_unlock_all(window->handle);
    MPI_Win_free(&window->handle);
    free(window);
}

static inline void spmd_mpi_close_windows(void)
{
    while (spmd_mpi_memory.oldest && !spmd_mpi_has_ended())
        spmd_mpi_close_window(spmd_mpi_memory.oldest);
}

/* Returns whether memory is still allocated, which would end with the library. */
static inline bool spmd_mpi_leave_windows(void)
{
    spmd_mpi_quiet();
    MPI_Barrier(MPI_COMM_WORLD);
    if (spmd_mpi_memory.globals)
        spmd_mpi_close_window(spmd_mpi_memory.globals);
    if (spmd_mpi_memory.silent)
        MPI_Comm_free(spmd_mpi_memory.silent);
    spmd_hybrid.close_windows = spmd_mpi_close_windows;
    return spmd_mpi_memory.oldest != NULL;
}

/* The constructor is in the program only if this function is. */
static __attribute__((constructor)) void spmd_mpi_expect_windows(void)
{
    spmd_mpi.leave_windows = spmd_mpi_leave_windows;
}
static inline spmd_mpi_window *spmd_mpi_open_window(MPI_Win handle)
{
    int *model = NULL;
    int has_model = 0;
    MPI_Win_get_attr(handle, MPI_WIN_MODEL, &model, &has_model);
    if (has_model && *model != MPI_WIN_UNIFIED)
        spmd_stop("global memory needs windows of MPI's unified memory model");
    MPI_Win_lock_all(MPI_MODE_NOCHECK, handle);
    spmd_mpi_window **link = &spmd_mpi_memory.oldest;
    while (*link)
        link = &(*link)->next;
    *link = spmd_new(1, sizeof **link);
    **link = (spmd_mpi_window){NULL, handle, false};
    return *link;
}

static inline void spmd_mpi_open_globals(void)
{
    spmd_mpi_comm world = spmd_mpi_describe(MPI_COMM_WORLD, true);
    spmd_window window = spmd_window_of_globals(world.rank, world.size, 0);
    if (world.size > 1) {
        /* Libraries that register memory round its start down. */
        int64_t before = (int64_t)(spmd_globals.start % SPMD_WINDOW_ALIGNMENT);
        for (int member = 0; member < world.size; member++)
            window.members[member].start = before;
        MPI_Win handle = MPI_WIN_NULL;
        MPI_Win_create(window.memory - before, (MPI_Aint)(window.bytes + before), 1, MPI_INFO_NULL,
                       MPI_COMM_WORLD, &handle);
        window.handle = spmd_mpi_memory.globals = spmd_mpi_open_window(handle);
    }
    spmd_add_window(&spmd_mpi_memory.windows, window);
}

static inline void spmd_mpi_expose_globals(void)
{
    spmd_mpi.open_globals = spmd_mpi_open_globals;
}

/* All members take the largest size that any asks for. */
static inline void *spmd_mpi_window_malloc(spmd_comm comm, int64_t bytes)
{
    const spmd_mpi_comm *own = spmd_mpi_open(comm);
    if (own->size == 1)
        return spmd_add_lone_window(&spmd_mpi_memory.windows, bytes);
    bytes = spmd_window_bytes(bytes);
    MPI_Allreduce(MPI_IN_PLACE, &bytes, 1, MPI_INT64_T, MPI_MAX, spmd_mpi_assembled(comm));
    int64_t room = spmd_product(bytes / SPMD_WINDOW_ALIGNMENT + 2, SPMD_WINDOW_ALIGNMENT);
    char *base = NULL;
    MPI_Win handle = MPI_WIN_NULL;
    MPI_Win_allocate((MPI_Aint)room, 1, MPI_INFO_NULL, own->handle, &base, &handle);
    spmd_member member = {(int64_t)(-(uintptr_t)base % SPMD_WINDOW_ALIGNMENT), own->rank};
    spmd_window window = spmd_new_window(base + member.start, bytes, own->rank, own->size);
    window.handle = spmd_mpi_open_window(handle);
    MPI_Allgather(&member, 2, MPI_INT64_T, window.members, 2, MPI_INT64_T, own->handle);
    return spmd_add_window(&spmd_mpi_memory.windows, window);
}

static inline void spmd_mpi_window_free(spmd_comm comm, void *memory)
{
    spmd_window *window = spmd_find_window(&spmd_mpi_memory.windows, memory);
    if (!window || window->size == 1) {
        free(memory);
    } else if (spmd_mpi.is_running) {
        if (spmd_mpi_size(comm) != window->size)
            spmd_stop("symmetric memory is freed by other processes than allocated it");
        spmd_mpi_assembled(comm);
        spmd_mpi_close_window(window->handle);
    }
    if (window)
        spmd_remove_window(&spmd_mpi_memory.windows, window);
}

static inline void *spmd_mpi_window_realloc(spmd_comm comm, void *memory, int64_t bytes)
{
    spmd_mpi_quiet();
    void *moved = spmd_mpi_window_malloc(comm, bytes);
    spmd_carry_over(&spmd_mpi_memory.windows, moved, memory, bytes);
    spmd_mpi_window_free(comm, memory);
    return moved;
}

static SPMD_INLINE spmd_mpi_window *spmd_mpi_window_of(const spmd_window *window)
{
    if (!spmd_mpi.is_running)
        spmd_stop("global memory is used after finalize");
    return window->handle;
}

static inline void spmd_mpi_complete_transfers(const spmd_window *window)
{
    if (!window)
        spmd_mpi_quiet();
    else if (spmd_mpi_window_of(window)->is_busy)
        MPI_Win_flush_local_all(spmd_mpi_window_of(window)->handle);
}

static SPMD_INLINE void spmd_mpi_start_transfer(spmd_place place, spmd_mpi_side local,
                                                spmd_mpi_side remote, int mode)
{
    spmd_mpi_window *window = spmd_mpi_window_of(place.window);
    if (mode & SPMD_PUT)
        MPI_Put(local.data, local.count, local.type, place.process, (MPI_Aint)place.offset,
                remote.count, remote.type, window->handle);
    else
        MPI_Get(local.data, local.count, local.type, place.process, (MPI_Aint)place.offset,
                remote.count, remote.type, window->handle);
    if (!(mode & SPMD_DEFERRED))
        MPI_Win_flush_local(place.process, window->handle);
    if (mode != SPMD_GET)
        spmd_mpi_memory.is_busy = window->is_busy = true;
}

/* A short put goes from a copy, which costs less than waiting for the library to read it. */
static inline void spmd_mpi_store(const spmd_window *window, int64_t offset, int process,
                                  const void *source, int bytes)
{
    static char copies[32 * 1024];
    static int used;
    if (used + bytes > (int)sizeof copies) {
        spmd_mpi_quiet();
        used = 0;
    }
    spmd_mpi_side side = {memcpy(copies + used, source, (size_t)bytes), bytes, MPI_BYTE};
    used += bytes;
    spmd_mpi_start_transfer((spmd_place){window, offset, process}, side, side,
                            SPMD_PUT | SPMD_DEFERRED);
}

static inline void spmd_mpi_move(spmd_place place, void *local, int64_t bytes, int mode)
{
    enum {
        LARGEST_CALL = 1 << 30
    };
    for (int64_t done = 0; done < bytes; done += LARGEST_CALL, place.offset += LARGEST_CALL) {
        int count = (int)(bytes - done < LARGEST_CALL ? bytes - done : LARGEST_CALL);
        spmd_mpi_side side = {(char *)local + done, count, MPI_BYTE};
        spmd_mpi_start_transfer(place, side, side, mode);
    }
}

static inline spmd_mpi_side spmd_mpi_side_of_runs(void *data, spmd_runs runs, bool is_remote)
{
    spmd_mpi_shape shape = {.element = MPI_BYTE};
    spmd_mpi_add_axis(&shape, runs.run, 1);
    for (int i = runs.rank - 1; i >= 0; i--)
        spmd_mpi_add_axis(&shape, runs.spans[i].size,
                          is_remote ? runs.spans[i].remote : runs.spans[i].local);
    if (shape.rank == 1 && shape.axes->stride == 1)
        return (spmd_mpi_side){data, (int)shape.axes->size, MPI_BYTE};
    return (spmd_mpi_side){data, 1, spmd_mpi_derive(&shape)};
}

static inline bool spmd_mpi_move_strided(spmd_place place, void *local, spmd_runs runs, int mode)
{
    int64_t bytes = runs.run;
    for (int i = 0; i < runs.rank; i++)
        bytes = spmd_product(bytes, runs.spans[i].size);
    if (bytes > INT32_MAX)
        return false;
    spmd_mpi_side own = spmd_mpi_side_of_runs(local, runs, false);
    spmd_mpi_start_transfer(place, own, spmd_mpi_side_of_runs(NULL, runs, true), mode);
    return true;
}

static inline uint64_t spmd_mpi_update(spmd_place place, int bytes, enum spmd_update update,
                                       uint64_t value, uint64_t expected)
{
    const MPI_Op operators[] = {MPI_SUM, MPI_BAND, MPI_BOR, MPI_BXOR, MPI_REPLACE, MPI_NO_OP};
    union {
        uint32_t narrow;
        uint64_t wide;
    } given = {.wide = value}, wanted = {.wide = expected}, old = {.wide = 0};
    if (bytes == 4) {
        given.narrow = (uint32_t)value;
        wanted.narrow = (uint32_t)expected;
    }
    MPI_Datatype type = bytes == 4 ? MPI_UINT32_T : MPI_UINT64_T;
    MPI_Win handle = spmd_mpi_window_of(place.window)->handle;
    if (update == SPMD_UPDATE_IF_EQUAL)
        MPI_Compare_and_swap(&given, &wanted, &old, type, place.process, (MPI_Aint)place.offset,
                             handle);
    else
        MPI_Fetch_and_op(&given, &old, type, place.process, (MPI_Aint)place.offset,
                         operators[update], handle);
    MPI_Win_flush(place.process, handle);
    return bytes == 4 ? old.narrow : old.wide;
}

/* A probe that finds nothing drives the library, but on MPICH not in a communicator of one. */
static inline void spmd_mpi_make_silent_world(void)
{
    static MPI_Comm world;
    MPI_Comm_dup(MPI_COMM_WORLD, &world);
    spmd_mpi_memory.silent = &world;
}

/* The constructor is in the program only if this function is. */
static __attribute__((constructor)) void spmd_mpi_ask_for_silent_world(void)
{
    spmd_mpi.make_silent_world = spmd_mpi_make_silent_world;
}
static inline void spmd_mpi_serve(void)
{
    if (!spmd_mpi.is_running)
        return;
    spmd_mpi_quiet();
    int has_come = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, *spmd_mpi_memory.silent, &has_come, MPI_STATUS_IGNORE);
    spmd_drive_others();
}

SPMD_UNUSED static const spmd_window_library spmd_mpi_windows = {
    &spmd_mpi_memory.windows,
    spmd_mpi_store,
    spmd_mpi_move,
    spmd_mpi_move_strided,
    spmd_mpi_update,
    spmd_mpi_complete_transfers,
    spmd_mpi_serve,
    true,
};

#endif
