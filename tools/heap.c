/* All of this is advice to glibc and Linux. Without it the tools are only slower. */
#include "tools/heap.h"

#include <sys/mman.h>

#if defined(__GLIBC__) && defined(MADV_POPULATE_WRITE)

#include <malloc.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    HEAP_STEP = 4 << 20,
    SMALL_HEAP = 2 * HEAP_STEP,
    NANOSECONDS = 1000 * 1000 * 1000,
    SHORTEST_WAIT = NANOSECONDS / 1000,
    LONGEST_WAIT = NANOSECONDS / 2,
};

void tune_heap(void)
{
    /* A heap of the thread's own would grow a page at a time. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TOP_PAD, HEAP_STEP);
    /* Each simulated run frees its memory, and the next would fault all of it in again. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
}

/* Asks the kernel, since sbrk() reads a variable that the worker writes. */
static uintptr_t end_of_heap(void)
{
    return (uintptr_t)syscall(SYS_brk, 0) & ~((uintptr_t)sysconf(_SC_PAGESIZE) - 1);
}

static int join_within(pthread_t worker, long wait)
{
    struct timespec until = {0};
    clock_gettime(CLOCK_REALTIME, &until);
    wait += until.tv_nsec;
    until.tv_sec += wait / NANOSECONDS;
    until.tv_nsec = wait % NANOSECONDS;
    return pthread_timedjoin_np(worker, NULL, &until);
}

void join_and_map_heap(pthread_t worker)
{
    uintptr_t mapped = end_of_heap() + SMALL_HEAP;
    for (long wait = SHORTEST_WAIT; join_within(worker, wait);) {
        uintptr_t end = end_of_heap();
        if (end > mapped) {
            /* Only the newest step: before it may lie the unused ends of large blocks. */
            uintptr_t start = end - mapped > HEAP_STEP ? end - HEAP_STEP : mapped;
            syscall(SYS_madvise, start, end - start, MADV_POPULATE_WRITE);
            mapped = end;
            wait = SHORTEST_WAIT;
        } else if (wait < LONGEST_WAIT) {
            wait += wait / 16;
        }
    }
}

#else

void tune_heap(void)
{
}

void join_and_map_heap(pthread_t worker)
{
    pthread_join(worker, NULL);
}

#endif
