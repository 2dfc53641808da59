/* The direct calls on OpenSHMEM 1.4, with no more synchronisation than their work arrays need.
 * Nothing touches a destination between calls, so each is always ready. */
#include "direct.h"

#include <shmem.h>
#include <stdlib.h>

/* Two pSync arrays in turn are enough for reductions. But the root of a broadcast can run ahead, so
 * broadcasts use many, with a barrier whenever all are spent. */
enum {
    REDUCE_SYNCS = 2,
    BCAST_SYNCS = 64
};

static int length;
static double *send;
static double *sum;
static double *shared;
static double *work[REDUCE_SYNCS];
static long *syncs;

static void *allocate(size_t count, size_t size)
{
    void *memory = shmem_malloc(count * size);
    if (!memory)
        shmem_global_exit(1);
    return memory;
}

static long *sync_array(int64_t number)
{
    return syncs + number * SHMEM_SYNC_SIZE;
}

void direct_start(int64_t count)
{
    length = (int)count;
    send = allocate((size_t)count, sizeof *send);
    sum = allocate((size_t)count, sizeof *sum);
    shared = allocate((size_t)count, sizeof *shared);
    for (int i = 0; i < REDUCE_SYNCS; i++)
        work[i] = allocate((size_t)count / 2 + 1 + SHMEM_REDUCE_MIN_WRKDATA_SIZE, sizeof(double));
    syncs = allocate(BCAST_SYNCS * SHMEM_SYNC_SIZE, sizeof *syncs);
    for (int i = 0; i < BCAST_SYNCS * SHMEM_SYNC_SIZE; i++)
        syncs[i] = SHMEM_SYNC_VALUE;
    for (int i = 0; i < length; i++)
        send[i] = shared[i] = shmem_my_pe() + 1;
    shmem_barrier_all();
}

void direct_stop(void)
{
    shmem_free(syncs);
    for (int i = 0; i < REDUCE_SYNCS; i++)
        shmem_free(work[i]);
    shmem_free(shared);
    shmem_free(sum);
    shmem_free(send);
}

void direct_barrier(void)
{
    shmem_barrier_all();
}

double direct_allreduce(int64_t calls)
{
    int processes = shmem_n_pes();
    for (int64_t i = 0; i < calls; i++)
        shmem_double_sum_to_all(sum, send, length, 0, 0, processes, work[i % REDUCE_SYNCS],
                                sync_array(i % REDUCE_SYNCS));
    return sum[length - 1];
}

double direct_bcast(int64_t calls)
{
    int processes = shmem_n_pes();
    for (int64_t i = 0; i < calls; i++) {
        if (i && i % BCAST_SYNCS == 0)
            shmem_barrier_all();
        shmem_broadcast64(shared, shared, (size_t)length, 0, 0, 0, processes,
                          sync_array(i % BCAST_SYNCS));
    }
    return shared[length - 1];
}
