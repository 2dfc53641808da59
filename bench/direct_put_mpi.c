/* The direct puts on MPI. */
#include "direct_put.h"

#include <mpi.h>
#include <stdlib.h>

static int length;
static long *source;
static MPI_Win window;

void open_direct(int64_t bytes)
{
    length = (int)((size_t)bytes / sizeof *source);
    source = malloc((size_t)bytes);
    long *inbox = NULL;
    MPI_Win_allocate((MPI_Aint)bytes, sizeof *source, MPI_INFO_NULL, MPI_COMM_WORLD, &inbox,
                     &window);
    MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
    if (!source || !inbox)
        abort();
    for (int i = 0; i < length; i++)
        source[i] = inbox[i] = i;
}

void close_direct(void)
{
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    free(source);
}

void put_directly(int32_t target)
{
    MPI_Put(source, length, MPI_LONG, target, 0, length, MPI_LONG, window);
    MPI_Win_flush(target, window);
}

void put_each_directly(int32_t target)
{
    for (int i = 0; i < length; i++)
        MPI_Put(&source[i], 1, MPI_LONG, target, i, 1, MPI_LONG, window);
    MPI_Win_flush(target, window);
}
