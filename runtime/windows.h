/* Symmetric memory as the targets share it: the windows through which processes reach each other's
 * copies, and what a target gives the operations of runtime/remote.h. */
#ifndef SPMD_RUNTIME_WINDOWS_H
#define SPMD_RUNTIME_WINDOWS_H

#include "runtime/buffers.h"

/* Every copy starts at a multiple of this, so the words of all copies line up. */
enum {
    SPMD_WINDOW_ALIGNMENT = 64
};

/* Where the library finds one member's copy. */
typedef struct {
    int64_t start;
    int64_t process;
} spmd_member;

/* One allocation, or all symmetric globals. Every copy has the same size. A window with one member
 * is plain memory, which its library does not know. */
typedef struct {
    char *memory;
    int64_t bytes;
    int rank;
    int size;
    spmd_member *members;
    void *handle; /* The library's own. */
} spmd_window;

/* One library's windows, by ascending address. */
typedef struct {
    spmd_window *items;
    int count;
    int last_found;
} spmd_windows;

/* A place in one member's copy. */
typedef struct {
    const spmd_window *window;
    int64_t offset;
    int process;
} spmd_place;

/* One dimension of a transfer. Its strides count bytes. */
typedef struct {
    int64_t size;
    int64_t remote;
    int64_t local;
} spmd_span;

/* Runs of bytes without gaps on either side, repeated along spans. The outermost comes first. */
typedef struct {
    int64_t run;
    int rank;
    spmd_span *spans;
} spmd_runs;

/* Flags. A deferred transfer owns its local memory until it is completed. */
enum {
    SPMD_GET = 0,
    SPMD_PUT = 1,
    SPMD_DEFERRED = 2
};

enum spmd_update {
    SPMD_UPDATE_ADD,
    SPMD_UPDATE_AND,
    SPMD_UPDATE_OR,
    SPMD_UPDATE_XOR,
    SPMD_UPDATE_SWAP,
    SPMD_UPDATE_FETCH,
    SPMD_UPDATE_IF_EQUAL
};

enum {
    SPMD_SHORT_PUT = 64
};

typedef struct {
    spmd_windows *windows;
    /* A put of up to SPMD_SHORT_PUT bytes. The parts of its place travel in registers. */
    void (*store)(const spmd_window *window, int64_t offset, int process, const void *source,
                  int bytes);
    void (*move)(spmd_place place, void *local, int64_t bytes, int mode);
    /* The strides are positive. Returns false if the library has no call for these runs. */
    bool (*move_strided)(spmd_place place, void *local, spmd_runs runs, int mode);
    /* On an aligned word of 4 or 8 bytes. Returns its old value. */
    uint64_t (*update)(spmd_place place, int bytes, enum spmd_update update, uint64_t value,
                       uint64_t expected);
    /* Ends the deferred transfers on a window, or on all if that is NULL. */
    void (*complete)(const spmd_window *window);
    /* Sends off this process's writes, and serves the accesses of others. */
    void (*serve)(void);
    bool updates_bits; /* Whether `update` takes AND, OR and XOR. */
} spmd_window_library;

/* The position of the first window that ends after the address. */
static inline int spmd_window_position(const spmd_windows *windows, const void *address)
{
    int low = 0;
    for (int high = windows->count; low < high;) {
        int middle = (low + high) / 2;
        const spmd_window *window = &windows->items[middle];
        if ((uintptr_t)window->memory + (uintptr_t)window->bytes <= (uintptr_t)address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static SPMD_INLINE bool spmd_window_holds(const spmd_windows *windows, int position,
                                          const void *address)
{
    return position < windows->count &&
           (uintptr_t)address - (uintptr_t)windows->items[position].memory <
               (uintptr_t)windows->items[position].bytes;
}

/* NULL if no window holds the address. The result lasts until a window is added or removed. */
static SPMD_INLINE spmd_window *spmd_find_window(spmd_windows *windows, const void *address)
{
    int position = __atomic_load_n(&windows->last_found, __ATOMIC_RELAXED);
    if (spmd_window_holds(windows, position, address))
        return &windows->items[position];
    position = spmd_window_position(windows, address);
    __atomic_store_n(&windows->last_found, position, __ATOMIC_RELAXED);
    return spmd_window_holds(windows, position, address) ? &windows->items[position] : NULL;
}

/* The caller fills in the members. */
static inline spmd_window spmd_new_window(void *memory, int64_t bytes, int rank, int size)
{
    return (spmd_window){memory, bytes, rank, size, spmd_new(size, sizeof(spmd_member)), NULL};
}

static inline void *spmd_add_window(spmd_windows *windows, spmd_window window)
{
    int position = spmd_window_position(windows, window.memory);
    size_t later = (size_t)(windows->count++ - position);
    windows->items =
        spmd_allocated(realloc(windows->items, (size_t)windows->count * sizeof window));
    memmove(&windows->items[position + 1], &windows->items[position], later * sizeof window);
    windows->items[position] = window;
    return window.memory;
}

static inline void spmd_remove_window(spmd_windows *windows, spmd_window *window)
{
    free(window->members);
    windows->count--;
    memmove(window, window + 1,
            (size_t)(windows->items + windows->count - window) * sizeof *window);
}

/* Whole words, since an atomic on a part of one updates all of it. */
static inline int64_t spmd_window_bytes(int64_t bytes)
{
    return spmd_product(spmd_product(bytes, 1) ? (bytes - 1) / 8 + 1 : 1, 8);
}

static inline void *spmd_add_lone_window(spmd_windows *windows, int64_t bytes)
{
    bytes = spmd_window_bytes(bytes);
    void *memory = spmd_new_aligned(bytes, 1, SPMD_WINDOW_ALIGNMENT);
    return spmd_add_window(windows, spmd_new_window(memory, bytes, 0, 1));
}

/* Copies what both allocations hold, before the old one is freed. */
static inline void spmd_carry_over(spmd_windows *windows, void *to, const void *from, int64_t bytes)
{
    const spmd_window *old = spmd_find_window(windows, from);
    if (from && !old)
        spmd_stop("the memory that is reallocated is not from malloc on this library");
    if (old)
        memcpy(to, from, (size_t)(old->bytes < bytes ? old->bytes : bytes));
}

/* The words from the first symmetric global to the last. All processes run one executable, so a
 * global has the same offset in each. */
static struct {
    uintptr_t start;
    uintptr_t end;
} spmd_globals;

/* The addresses leave the compiler's sight, so it expects others to write there. */
static inline void spmd_note_global(void *global, size_t bytes)
{
    __asm__ volatile("" : : "r"(global) : "memory");
    uintptr_t start = (uintptr_t)global / 8 * 8;
    uintptr_t end = ((uintptr_t)global + bytes + 7) / 8 * 8;
    if (!spmd_globals.end || start < spmd_globals.start)
        spmd_globals.start = start;
    if (end > spmd_globals.end)
        spmd_globals.end = end;
}

static inline spmd_window spmd_window_of_globals(int rank, int size, int64_t start)
{
    spmd_window window = spmd_new_window(
        (void *)spmd_globals.start, (int64_t)(spmd_globals.end - spmd_globals.start), rank, size);
    for (int member = 0; member < size; member++)
        window.members[member] = (spmd_member){start, member};
    return window;
}

#endif
