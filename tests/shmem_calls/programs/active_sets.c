/* The collectives of OpenSHMEM 1.4, on four processes that start in the old way. */
#include "show.h"

#include <shmem.h>

static int me;
static long work[64];
static int source[16], dest[16], scratch[64];
static double reals[2], real_scratch[64];

static void reset(void)
{
    shmem_barrier_all();
    for (int i = 0; i < 16; i++) {
        source[i] = 100 * me + i;
        dest[i] = -1;
    }
    for (int i = 0; i < 64; i++)
        work[i] = SHMEM_SYNC_VALUE;
    shmem_barrier_all();
}

static void move_data(void)
{
    reset();
    shmem_broadcast32(dest, source, 2, 1, 0, 0, 4, work);
    show(me, "broadcast", dest, 3);
    reset();
    shmem_broadcast64(dest, source, 1, 1, me % 2, 1, 2, work);
    show(me, "broadcast in pairs", dest, 3);
    reset();
    shmem_collect32(dest, source, (size_t)me + 1, 0, 0, 4, work);
    show(me, "collect", dest, 11);
    reset();
    if (me)
        shmem_fcollect32(dest, source, 2, 1, 0, 3, work);
    show(me, "fcollect", dest, 7);
    reset();
    shmem_alltoall32(dest, source, 2, 0, 0, 4, work);
    show(me, "alltoall", dest, 9);
    reset();
    shmem_alltoalls32(dest, source, 2, 3, 1, 0, 0, 4, work);
    show(me, "alltoalls", dest, 8);
}

#define REDUCE(name)                                                                               \
    (reset(), shmem_int_##name##_to_all(dest, source + 3, 1, 0, 0, 4, scratch, work), dest[0])

static void reduce(void)
{
    int results[7];
    results[0] = REDUCE(sum);
    results[1] = REDUCE(prod);
    results[2] = REDUCE(min);
    results[3] = REDUCE(max);
    results[4] = REDUCE(and);
    results[5] = REDUCE(or);
    results[6] = REDUCE(xor);
    show(me, "reductions", results, 7);
    reals[0] = me + 0.25;
    reset();
    shmem_double_sum_to_all(reals + 1, reals, 1, me / 2 * 2, 0, 2, real_scratch, work);
    SHOW(me, "real sum", (int)(4 * reals[1]));
}

int main(void)
{
    start_pes(0);
    me = _my_pe();
    move_data();
    reduce();
    reset();
    shmem_int_p(dest, me, me ^ 2);
    shmem_barrier(me % 2, 1, 2, work);
    show(me, "barrier", dest, 1);
    reset();
    shmem_sync(0, 0, 4, work);
    shmem_sync_all();
    return 0;
}
