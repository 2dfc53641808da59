/* Starts MPI for a program with threads. The target's own start-up then finds it running. */
#ifndef SPMD_RUNTIME_THREADS_MPI_H
#define SPMD_RUNTIME_THREADS_MPI_H

#include "runtime/threads.h"

#include <mpi.h>

static inline void spmd_mpi_start_threads(void)
{
    static bool is_checked;
    if (is_checked || spmd_has_one_thread())
        return;
    is_checked = true;
    int wanted = spmd_threads_communicate ? MPI_THREAD_SERIALIZED : MPI_THREAD_FUNNELED;
    int provided = MPI_THREAD_SINGLE;
    int is_started = 0;
    MPI_Initialized(&is_started);
    if (is_started)
        MPI_Query_thread(&provided);
    else
        MPI_Init_thread(NULL, NULL, wanted, &provided);
    if (provided < wanted)
        spmd_stop(spmd_threads_communicate
                      ? "the program needs MPI_THREAD_SERIALIZED, which MPI does not provide"
                      : "the program needs MPI_THREAD_FUNNELED, which MPI does not provide");
}

#endif
