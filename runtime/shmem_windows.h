/* The SHMEM target: global memory. A member's `start` is a symmetric address of this process. */
#ifndef SPMD_RUNTIME_SHMEM_WINDOWS_H
#define SPMD_RUNTIME_SHMEM_WINDOWS_H

#include "runtime/shmem_memory.h"
#include "runtime/windows.h"

#ifdef OSHMEM_MAJOR_VERSION
#define SPMD_SHMEM_IS_OPEN_MPI 1
#else
#define SPMD_SHMEM_IS_OPEN_MPI 0
#endif

static spmd_windows spmd_shmem_exposed;

/* It also stands for a fence, since UCX's may let an atomic overtake a put. */
static inline void spmd_shmem_quiet(void)
{
    if (spmd_shmem.is_running)
        shmem_quiet();
}

static inline void spmd_shmem_open_globals(void)
{
    spmd_add_window(&spmd_shmem_exposed,
                    spmd_window_of_globals(spmd_shmem_mail.me, spmd_shmem_mail.pes,
                                           (int64_t)spmd_globals.start));
}

static inline void spmd_shmem_expose_globals(void)
{
    spmd_shmem.open_globals = spmd_shmem_open_globals;
}

/* Only the whole world can call the library's allocator. Other communicators draw on the pool, and
 * their members tell each other where. All take the largest size that any asks for. */
static inline spmd_window spmd_shmem_window_in_pool(spmd_shmem_comm *comm, int64_t bytes)
{
    char *memory = spmd_shmem_draw_on_pool(bytes);
    if (!memory)
        spmd_stop("the pool for symmetric memory of smaller communicators is full; raise "
                  "SHMEM_SYMMETRIC_SIZE (for Open MPI, SHMEM_SYMMETRIC_HEAP_SIZE)");
    spmd_window window = spmd_new_window(memory, bytes, comm->rank, comm->size);
    spmd_member own = {memory - spmd_shmem_pool.memory, spmd_shmem_mail.me};
    spmd_shmem_allgather(comm, spmd_dense(&own, 2, SPMD_I64),
                         spmd_dense(window.members, 2, SPMD_I64), SPMD_BLOCKING);
    for (int rank = 0; rank < comm->size; rank++)
        window.members[rank].start += (int64_t)(uintptr_t)spmd_shmem_pool.memory;
    return window;
}

static inline void *spmd_shmem_window_malloc(spmd_comm comm, int64_t bytes)
{
    spmd_shmem_comm *own = spmd_shmem_open(comm);
    if (own->size == 1)
        return spmd_add_lone_window(&spmd_shmem_exposed, bytes);
    bytes = spmd_window_bytes(bytes);
    spmd_shmem_meet(own, &bytes, 1);
    if (own->size < spmd_shmem_mail.pes)
        return spmd_add_window(&spmd_shmem_exposed, spmd_shmem_window_in_pool(own, bytes));
    void *memory = spmd_shmem_malloc(comm, bytes);
    spmd_window window = spmd_new_window(memory, bytes, own->rank, own->size);
    for (int rank = 0; rank < own->size; rank++)
        window.members[rank] = (spmd_member){(int64_t)(uintptr_t)memory, own->pes[rank]};
    return spmd_add_window(&spmd_shmem_exposed, window);
}

static inline void spmd_shmem_window_free(spmd_comm comm, void *memory)
{
    spmd_window *window = spmd_find_window(&spmd_shmem_exposed, memory);
    spmd_shmem_quiet();
    if (!window || window->size == 1 || window->size == spmd_shmem_mail.pes) {
        spmd_shmem_free(comm, memory);
    } else if (spmd_shmem.is_running) {
        if (spmd_shmem_size(comm) != window->size)
            spmd_stop("symmetric memory is freed by other processes than allocated it");
        spmd_shmem_meet(comm, NULL, 0);
        spmd_shmem_delete(memory);
    }
    if (window)
        spmd_remove_window(&spmd_shmem_exposed, window);
}

static inline void *spmd_shmem_window_realloc(spmd_comm comm, void *memory, int64_t bytes)
{
    spmd_shmem_quiet();
    void *moved = spmd_shmem_window_malloc(comm, bytes);
    spmd_carry_over(&spmd_shmem_exposed, moved, memory, bytes);
    spmd_shmem_window_free(comm, memory);
    return moved;
}

static SPMD_INLINE void *spmd_shmem_address_at(spmd_place place)
{
    if (!spmd_shmem.is_running)
        spmd_stop("global memory is used after finalize");
    return (void *)(uintptr_t)place.offset;
}

static inline void spmd_shmem_store(const spmd_window *window, int64_t offset, int process,
                                    const void *source, int bytes)
{
    shmem_putmem(spmd_shmem_address_at((spmd_place){window, offset, process}), source,
                 (size_t)bytes, process);
}

static inline void spmd_shmem_move(spmd_place place, void *local, int64_t bytes, int mode)
{
    void *remote = spmd_shmem_address_at(place);
    if (mode == SPMD_PUT)
        shmem_putmem(remote, local, (size_t)bytes, place.process);
    else if (mode == SPMD_GET)
        shmem_getmem(local, remote, (size_t)bytes, place.process);
    else if (mode & SPMD_PUT)
        shmem_putmem_nbi(remote, local, (size_t)bytes, place.process);
    else
        shmem_getmem_nbi(local, remote, (size_t)bytes, place.process);
}

/* The library's strided calls take one span of aligned words. */
static inline bool spmd_shmem_move_strided(spmd_place place, void *local, spmd_runs runs, int mode)
{
    spmd_span span = *runs.spans;
    int64_t run = runs.run;
    if (runs.rank > 1 || (run != 4 && run != 8) ||
        (span.remote | span.local | place.offset | (int64_t)(uintptr_t)local) % run)
        return false;
    void *remote = spmd_shmem_address_at(place);
    if (mode & SPMD_PUT)
        (run == 4 ? shmem_iput32 : shmem_iput64)(remote, local, span.remote / run, span.local / run,
                                                 (size_t)span.size, place.process);
    else
        (run == 4 ? shmem_iget32 : shmem_iget64)(local, remote, span.local / run, span.remote / run,
                                                 (size_t)span.size, place.process);
    return true;
}

#define SPMD_SHMEM_UPDATE(name, type, word, pe)                                                    \
    (update == SPMD_UPDATE_ADD    ? shmem_##name##_atomic_fetch_add(word, (type)value, pe)         \
     : update == SPMD_UPDATE_AND  ? shmem_##name##_atomic_fetch_and(word, (type)value, pe)         \
     : update == SPMD_UPDATE_OR   ? shmem_##name##_atomic_fetch_or(word, (type)value, pe)          \
     : update == SPMD_UPDATE_XOR  ? shmem_##name##_atomic_fetch_xor(word, (type)value, pe)         \
     : update == SPMD_UPDATE_SWAP ? shmem_##name##_atomic_swap(word, (type)value, pe)              \
     : update == SPMD_UPDATE_FETCH                                                                 \
         ? shmem_##name##_atomic_fetch(word, pe)                                                   \
         : shmem_##name##_atomic_compare_swap(word, (type)expected, (type)value, pe))

/* Open MPI's comparing swap of 32 bits overwrites its own stack, so there the 64 bits around them
 * are swapped. */
static inline uint32_t spmd_shmem_swap_half(void *half, uint32_t expected, uint32_t value, int pe)
{
#if SPMD_SHMEM_IS_OPEN_MPI
    size_t position = (uintptr_t)half % 8 / 4;
    unsigned long *word = (void *)((char *)half - 4 * position);
    union {
        unsigned long whole;
        uint32_t halves[2];
    } old = {0}, wanted, found = {0};
    do {
        old = found;
        old.halves[position] = expected;
        wanted = old;
        wanted.halves[position] = value;
        found.whole = shmem_ulong_atomic_compare_swap(word, old.whole, wanted.whole, pe);
    } while (found.whole != old.whole && found.halves[position] == expected);
    return found.halves[position];
#else
    return shmem_uint_atomic_compare_swap(half, expected, value, pe);
#endif
}

static inline uint64_t spmd_shmem_update(spmd_place place, int bytes, enum spmd_update update,
                                         uint64_t value, uint64_t expected)
{
    void *word = spmd_shmem_address_at(place);
    if (bytes == 4 && update == SPMD_UPDATE_IF_EQUAL)
        return spmd_shmem_swap_half(word, (uint32_t)expected, (uint32_t)value, place.process);
    if (bytes == 4)
        return (uint32_t)SPMD_SHMEM_UPDATE(uint, unsigned, word, place.process);
    return SPMD_SHMEM_UPDATE(ulong, unsigned long, word, place.process);
}

static inline void spmd_shmem_complete_transfers(const spmd_window *window)
{
    (void)window;
    spmd_shmem_quiet();
}

static inline void spmd_shmem_serve(void)
{
    if (!spmd_shmem.is_running)
        return;
    shmem_quiet();
    spmd_shmem_progress();
    if (spmd_shmem_serve_network)
        spmd_shmem_serve_network();
}

/* Open MPI's fetching AND, OR and XOR give wrong values on shared memory. */
SPMD_UNUSED static const spmd_window_library spmd_shmem_windows = {
    &spmd_shmem_exposed,     spmd_shmem_store,        spmd_shmem_move,
    spmd_shmem_move_strided, spmd_shmem_update,       spmd_shmem_complete_transfers,
    spmd_shmem_serve,        !SPMD_SHMEM_IS_OPEN_MPI,
};

#endif
