/* The direct calls on MPI. */
#include "direct.h"

#include <mpi.h>
#include <stdlib.h>

static int length;
static double *send;
static double *sum;
static double *shared;

void direct_start(int64_t count)
{
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    length = (int)count;
    send = malloc((size_t)count * sizeof *send);
    sum = malloc((size_t)count * sizeof *sum);
    shared = malloc((size_t)count * sizeof *shared);
    if (!send || !sum || !shared)
        abort();
    for (int i = 0; i < length; i++)
        send[i] = shared[i] = rank + 1;
}

void direct_stop(void)
{
    free(send);
    free(sum);
    free(shared);
}

void direct_barrier(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
}

double direct_allreduce(int64_t calls)
{
    for (int64_t i = 0; i < calls; i++)
        MPI_Allreduce(send, sum, length, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum[length - 1];
}

double direct_bcast(int64_t calls)
{
    for (int64_t i = 0; i < calls; i++)
        MPI_Bcast(shared, length, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    return shared[length - 1];
}
