/* The operations on partitioned global memory, written once for all targets. An address is that of
 * this process's own copy. */
#ifndef SPMD_RUNTIME_REMOTE_H
#define SPMD_RUNTIME_REMOTE_H

#include "runtime/windows.h"

static SPMD_INLINE const spmd_window *spmd_window_at(const spmd_window_library *library,
                                                     const void *address)
{
    const spmd_window *window = spmd_find_window(library->windows, address);
    if (!window)
        spmd_stop("a one-sided operation names memory that is not symmetric");
    return window;
}

/* The place of `bytes` from the address on, in the copy of one member. */
static SPMD_INLINE spmd_place spmd_reach(const spmd_window_library *library, const void *address,
                                         int64_t bytes, int member)
{
    const spmd_window *window = spmd_window_at(library, address);
    int64_t offset = (const char *)address - window->memory;
    if ((unsigned)member >= (unsigned)window->size)
        spmd_stop("the target of a one-sided operation is no rank of its memory's communicator");
    if (bytes > window->bytes - offset)
        spmd_stop("a one-sided operation goes beyond its symmetric memory");
    if (window->size == 1)
        return (spmd_place){window, offset, 0};
    return (spmd_place){window, window->members[member].start + offset,
                        (int)window->members[member].process};
}

extern int spmd_yield(void) SPMD_SYMBOL("sched_yield");

/* A process that keeps reading the same values is taken to spin. It then serves the library and
 * lets others have the core. So does, far less often, one that reads too many places to tell. */
static inline void spmd_note_reading(const spmd_window_library *library, uint64_t reading)
{
    enum {
        REPETITION = 4096,
        PATIENCE = 32 * REPETITION
    };
    static _Thread_local uint64_t recent[64];
    static _Thread_local int boredom;
    uint64_t *known = &recent[reading * 0x9E3779B97F4A7C15U >> 58];
    boredom += *known == reading ? REPETITION : 1;
    *known = reading;
    if (boredom < PATIENCE)
        return;
    boredom = 0;
    library->serve();
    spmd_yield();
}

static SPMD_INLINE uint64_t spmd_reading_of(const volatile void *address, int member,
                                            uint64_t value)
{
    return (uintptr_t)address + ((uint64_t)member << 48) + value * 0xD1B54A32D192ED03U;
}

/* Goes before a plain load with which a loop may wait for another process's write. */
static inline void spmd_poll(const spmd_window_library *library, const volatile void *address)
{
    if (spmd_find_window(library->windows, (const void *)address))
        spmd_note_reading(library, spmd_reading_of(address, 0, *(const volatile uint8_t *)address));
    __asm__ volatile("" : : : "memory");
}

static SPMD_INLINE void spmd_move_run(const spmd_window_library *library, spmd_place place,
                                      void *local, int64_t bytes, int mode)
{
    if (place.window->size > 1 && mode == SPMD_PUT && bytes <= SPMD_SHORT_PUT)
        library->store(place.window, place.offset, place.process, local, (int)bytes);
    else if (place.window->size > 1)
        library->move(place, local, bytes, mode);
    else if (mode & SPMD_PUT)
        memmove(place.window->memory + place.offset, local, (size_t)bytes);
    else
        memmove(local, place.window->memory + place.offset, (size_t)bytes);
}

static SPMD_INLINE void spmd_store_remote(const spmd_window_library *library, void *address,
                                          int member, void *value, int64_t bytes)
{
    spmd_move_run(library, spmd_reach(library, address, bytes, member), value, bytes, SPMD_PUT);
}

static SPMD_INLINE void *spmd_load_remote(const spmd_window_library *library, void *address,
                                          int member, void *value, int64_t bytes)
{
    spmd_move_run(library, spmd_reach(library, address, bytes, member), value, bytes, SPMD_GET);
    uint64_t first = 0;
    memcpy(&first, value, bytes < 8 ? (size_t)bytes : 8);
    spmd_note_reading(library, spmd_reading_of(address, member, first));
    return value;
}

/* The size of a transfer along one axis. A view of a bare pointer takes that of the other side. */
static inline int64_t spmd_common_size(int64_t remote, int64_t local)
{
    if (remote != local && remote != SPMD_UNKNOWN_SIZE && local != SPMD_UNKNOWN_SIZE)
        spmd_stop("the two views of a put or get have different shapes");
    return spmd_product(spmd_known_size(remote == SPMD_UNKNOWN_SIZE ? local : remote), 1);
}

/* Leaves out spans of one step, and merges those that continue each other on both sides. */
static inline spmd_runs spmd_merge_runs(spmd_runs runs)
{
    spmd_span *end = runs.spans + runs.rank;
    spmd_span *first = end;
    for (int i = runs.rank - 1; i >= 0; i--) {
        spmd_span span = runs.spans[i];
        if (span.size == 1)
            continue;
        if (first == end && span.remote == runs.run && span.local == runs.run)
            runs.run *= span.size;
        else if (first < end && span.remote == first->remote * first->size &&
                 span.local == first->local * first->size)
            first->size *= span.size;
        else
            *--first = span;
    }
    return (spmd_runs){runs.run, (int)(end - first), first};
}

static inline void spmd_move_spans(const spmd_window_library *library, spmd_place place,
                                   char *local, spmd_runs runs, int mode)
{
    if (!runs.rank) {
        spmd_move_run(library, place, local, runs.run, mode);
        return;
    }
    bool ascends = place.window->size > 1;
    for (int i = 0; i < runs.rank; i++)
        ascends &= runs.spans[i].remote > 0 && runs.spans[i].local > 0;
    if (ascends && library->move_strided(place, local, runs, mode))
        return;
    spmd_runs inner = {runs.run, runs.rank - 1, runs.spans + 1};
    for (int64_t i = 0; i < runs.spans->size; i++, place.offset += runs.spans->remote)
        spmd_move_spans(library, place, local + i * runs.spans->local, inner, mode);
}

/* Copies between the local side and dense memory, and returns the end of that. */
static inline char *spmd_copy_spans(char *local, spmd_runs runs, char *dense, bool packs)
{
    spmd_span outer = runs.rank ? *runs.spans : (spmd_span){1, 0, 0};
    for (int64_t i = 0; i < outer.size; i++) {
        char *part = local + i * outer.local;
        if (runs.rank > 1) {
            spmd_runs inner = {runs.run, runs.rank - 1, runs.spans + 1};
            dense = spmd_copy_spans(part, inner, dense, packs);
            continue;
        }
        /* The usual size is a constant, so that it costs no call. */
        if (runs.run == 8)
            memcpy(packs ? dense : part, packs ? part : dense, 8);
        else
            memcpy(packs ? dense : part, packs ? part : dense, (size_t)runs.run);
        dense += runs.run;
    }
    return dense;
}

/* Moves through a dense copy of the local side. Such a transfer is never deferred. */
static inline void spmd_move_packed(const spmd_window_library *library, spmd_place place,
                                    char *local, spmd_runs runs, bool is_put)
{
    spmd_span *spans = spmd_new(runs.rank, sizeof *spans);
    int64_t bytes = runs.run;
    for (int i = runs.rank - 1; i >= 0; i--) {
        spans[i] = (spmd_span){runs.spans[i].size, runs.spans[i].remote, bytes};
        bytes = spmd_product(bytes, spans[i].size);
    }
    char *packed = spmd_new(bytes, 1);
    if (is_put)
        spmd_copy_spans(local, runs, packed, true);
    spmd_move_spans(library, place, packed,
                    spmd_merge_runs((spmd_runs){runs.run, runs.rank, spans}),
                    is_put ? SPMD_PUT : SPMD_GET);
    if (!is_put)
        spmd_copy_spans(local, runs, packed, false);
    free(packed);
    free(spans);
}

/* Whether a copy of the local side makes the remote runs longer, or its strides positive. */
static inline bool spmd_gains_by_packing(spmd_runs runs)
{
    enum {
        LONG_RUN = 1024
    };
    for (int i = 0; i < runs.rank; i++)
        if (runs.spans[i].local <= 0)
            return true;
    return runs.rank && runs.run < LONG_RUN && runs.spans[runs.rank - 1].remote == runs.run;
}

/* A put or get. The spans are the caller's own, and are changed. */
static inline void spmd_move_remote(const spmd_window_library *library, void *remote_view,
                                    int member, void *local_view, spmd_runs runs, int mode)
{
    for (int i = 0; i < runs.rank; i++)
        if (!runs.spans[i].size)
            return;
    char *remote = remote_view;
    char *local = local_view;
    int64_t remote_bytes = runs.run;
    int64_t below = 0;
    int64_t above = runs.run;
    for (spmd_span *span = runs.spans; span < runs.spans + runs.rank; span++) {
        int64_t steps = span->size - 1;
        if (span->remote < 0) {
            remote += steps * span->remote;
            local += steps * span->local;
            *span = (spmd_span){span->size, -span->remote, -span->local};
        }
        remote_bytes += spmd_product(steps, span->remote);
        *(span->local < 0 ? &below : &above) += steps * span->local;
    }
    spmd_place place = spmd_reach(library, remote, remote_bytes, member);
    runs = spmd_merge_runs(runs);
    bool overlaps =
        member == place.window->rank &&
        !spmd_are_apart(remote, (double)remote_bytes, local + below, (double)(above - below));
    if (overlaps || spmd_gains_by_packing(runs))
        spmd_move_packed(library, place, local, runs, mode & SPMD_PUT);
    else
        spmd_move_spans(library, place, local, runs, mode);
    if (mode == SPMD_GET && remote_bytes <= SPMD_WINDOW_ALIGNMENT)
        spmd_note_reading(library, spmd_reading_of(remote, member, (uint8_t)*local));
}

/* The view of a transfer without elements need not lie in any window. */
static inline void spmd_complete_remote(const spmd_window_library *library, const void *address)
{
    const spmd_window *window = spmd_find_window(library->windows, address);
    if (!window || window->size > 1)
        library->complete(window);
}

/* The low bits of a value, extended by their sign. */
static SPMD_INLINE int64_t spmd_low_bits(uint64_t value, int bits)
{
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static inline uint64_t spmd_updated(uint64_t old, enum spmd_update update, uint64_t value,
                                    bool is_expected)
{
    const uint64_t results[] = {
        old + value, old & value, old | value, old ^ value, value, old, is_expected ? value : old};
    return results[update];
}

static inline uint64_t spmd_update_word(const spmd_window_library *library, spmd_place place,
                                        int bytes, enum spmd_update update, uint64_t value,
                                        uint64_t expected)
{
    if (place.window->size > 1)
        return library->update(place, bytes, update, value, expected);
    void *word = place.window->memory + place.offset;
    if (bytes == 8) {
        uint64_t old = __atomic_load_n((uint64_t *)word, __ATOMIC_SEQ_CST);
        while (!__atomic_compare_exchange_n((uint64_t *)word, &old,
                                            spmd_updated(old, update, value, old == expected),
                                            false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
            continue;
        return old;
    }
    uint32_t old = __atomic_load_n((uint32_t *)word, __ATOMIC_SEQ_CST);
    while (!__atomic_compare_exchange_n(
        (uint32_t *)word, &old,
        (uint32_t)spmd_updated(old, update, value, old == (uint32_t)expected), false,
        __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        continue;
    return old;
}

/* What a library has no call for is a loop that swaps the word around the integer. */
static inline uint64_t spmd_update_part(const spmd_window_library *library, spmd_place place,
                                        int bytes, int bits, enum spmd_update update,
                                        uint64_t value, uint64_t expected)
{
    int word_bytes = bytes == 8 ? 8 : 4;
    int before = (int)(place.offset % word_bytes);
    int shift = 8 * (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? word_bytes - bytes - before : before);
    uint64_t mask = UINT64_MAX >> (64 - 8 * bytes) << shift;
    place.offset -= before;
    uint64_t word = spmd_update_word(library, place, word_bytes, SPMD_UPDATE_FETCH, 0, 0);
    for (;;) {
        uint64_t old = word >> shift;
        uint64_t result = spmd_updated(old, update, value, !spmd_low_bits(old ^ expected, bits));
        if (!spmd_low_bits(result ^ old, bits))
            return old;
        result = bits == 1 ? result & 1 : (uint64_t)spmd_low_bits(result, bits);
        uint64_t found = spmd_update_word(library, place, word_bytes, SPMD_UPDATE_IF_EQUAL,
                                          (word & ~mask) | (result << shift & mask), word);
        if (found == word)
            return old;
        word = found;
    }
}

/* An atomic on a number of `bits` bits that is stored in `bytes`. Returns its old value. */
static inline int64_t spmd_update_remote(const spmd_window_library *library, void *address,
                                         int member, int bytes, int bits, enum spmd_update update,
                                         uint64_t value, uint64_t expected)
{
    spmd_place place = spmd_reach(library, address, bytes, member);
    if ((uintptr_t)address % (unsigned)bytes)
        spmd_stop("the element of an atomic is not aligned to its size");
    bool is_bitwise = update >= SPMD_UPDATE_AND && update <= SPMD_UPDATE_XOR;
    uint64_t old = (bits == 32 || bits == 64) && (!is_bitwise || library->updates_bits)
                       ? spmd_update_word(library, place, bytes, update, value, expected)
                       : spmd_update_part(library, place, bytes, bits, update, value, expected);
    spmd_note_reading(library, spmd_reading_of(address, member, old));
    return spmd_low_bits(old, bits);
}

/* The outcomes of a comparison that end a wait, and how it reads its numbers. */
enum {
    SPMD_BELOW = 1,
    SPMD_EQUAL = 2,
    SPMD_ABOVE = 4,
    SPMD_WITHOUT_SIGN = 8
};

static inline bool spmd_test_until(const spmd_window_library *library, const void *address,
                                   int bytes, int bits, int outcomes, uint64_t bound)
{
    spmd_reach(library, address, bytes, 0);
    uint64_t stored = bytes == 1   ? __atomic_load_n((const uint8_t *)address, __ATOMIC_ACQUIRE)
                      : bytes == 2 ? __atomic_load_n((const uint16_t *)address, __ATOMIC_ACQUIRE)
                      : bytes == 4 ? __atomic_load_n((const uint32_t *)address, __ATOMIC_ACQUIRE)
                                   : __atomic_load_n((const uint64_t *)address, __ATOMIC_ACQUIRE);
    uint64_t sign = outcomes & SPMD_WITHOUT_SIGN ? 0 : (uint64_t)1 << 63;
    uint64_t left = stored << (64 - bits) ^ sign;
    uint64_t right = bound << (64 - bits) ^ sign;
    if (outcomes & (left < right ? SPMD_BELOW : left == right ? SPMD_EQUAL : SPMD_ABOVE))
        return true;
    library->serve();
    spmd_note_reading(library, spmd_reading_of(address, 0, stored));
    return false;
}

static inline void spmd_wait_until(const spmd_window_library *library, const void *address,
                                   int bytes, int bits, int outcomes, uint64_t bound)
{
    while (!spmd_test_until(library, address, bytes, bits, outcomes, bound))
        continue;
}

#endif
