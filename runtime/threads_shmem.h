/* Starts OpenSHMEM for a program with threads. This file goes before those of the target. */
#ifndef SPMD_RUNTIME_THREADS_SHMEM_H
#define SPMD_RUNTIME_THREADS_SHMEM_H

#include "runtime/threads.h"

#include <shmem.h>

static inline void spmd_shmem_start_threads(void)
{
    if (spmd_has_one_thread()) {
        shmem_init();
        return;
    }
    int wanted = spmd_threads_communicate ? SHMEM_THREAD_SERIALIZED : SHMEM_THREAD_FUNNELED;
    int provided = SHMEM_THREAD_SINGLE;
    if (shmem_init_thread(wanted, &provided) || provided < wanted)
        spmd_stop(spmd_threads_communicate
                      ? "the program needs SHMEM_THREAD_SERIALIZED, which SHMEM does not provide"
                      : "the program needs SHMEM_THREAD_FUNNELED, which SHMEM does not provide");
}

#include <shmem.h>
/* OpenSHMEM 1.4 may be started only once, so this takes the place of the target's call. */
#define shmem_init() spmd_shmem_start_threads()

#endif
