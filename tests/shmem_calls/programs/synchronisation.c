/* Atomics, waits, tests and locks. */
#include "show.h"

#include <shmem.h>

static int me, size, right;
static int data, total;
static unsigned large;
static unsigned long bits = 0xf0;
static long flag, counter, cell, lock, old;
static double real = 1.5;

static void use_atomics(void)
{
    shmem_long_atomic_inc(&counter, 0);
    shmem_long_atomic_add(&counter, 10, 0);
    shmem_long_add(&counter, 100, 0);
    shmem_long_atomic_set(&cell, 5, right);
    shmem_barrier_all();
    int seen[8];
    seen[0] = (int)shmem_long_atomic_fetch(&counter, 0);
    seen[1] = (int)shmem_long_atomic_compare_swap(&cell, 4, 9, right);
    seen[2] = (int)shmem_long_cswap(&cell, 5, 7, right);
    seen[3] = (int)shmem_long_atomic_fetch_add(&cell, -2, right);
    seen[4] = (int)shmem_long_finc(&cell, right);
    seen[5] = (int)shmem_long_atomic_swap(&cell, me, right);
    seen[6] = (int)(2 * shmem_double_atomic_swap(&real, 4.0, right));
    seen[7] = (int)shmem_double_atomic_fetch(&real, right);
    show(me, "atomics", seen, 8);
    seen[0] = (int)shmem_ulong_atomic_fetch_and(&bits, 0x3c, right);
    seen[1] = (int)shmem_ulong_atomic_fetch_or(&bits, 0x03, right);
    seen[2] = (int)shmem_ulong_atomic_fetch_xor(&bits, 0x11, right);
    seen[3] = (int)shmem_ulong_atomic_fetch(&bits, right);
    show(me, "bits", seen, 4);
}

static void compare(void)
{
    const int comparisons[] = {SHMEM_CMP_EQ, SHMEM_CMP_NE, SHMEM_CMP_LT,
                               SHMEM_CMP_LE, SHMEM_CMP_GT, SHMEM_CMP_GE};
    int holds[18];
    for (int i = 0; i < 18; i++)
        holds[i] = shmem_long_test(&flag, comparisons[i / 3], i % 3 - 1);
    show(me, "comparisons", holds, 18);
    shmem_barrier_all();
}

static void pass_token(void)
{
    if (me)
        shmem_long_wait_until(&flag, SHMEM_CMP_GE, 1);
    shmem_int_p(&data, data + me + 1, right);
    shmem_fence();
    shmem_long_p(&flag, 1, right);
    while (!shmem_long_test(&flag, SHMEM_CMP_EQ, 1))
        shmem_long_g(&counter, right); /* In Open MPI 4.1, a test alone lets no write arrive. */
    shmem_long_p(&old, 3, right);
    shmem_long_wait(&old, 0);
    shmem_uint_p(&large, 0x80000000U, right);
    shmem_uint_wait_until(&large, SHMEM_CMP_NE, 0);
    SHOW(me, "token", data, (int)old);
}

static void count_under_lock(void)
{
    for (int round = 0; round < 3; round++) {
        if (round != 1)
            shmem_set_lock(&lock);
        while (round == 1 && shmem_test_lock(&lock))
            shmem_long_g(&counter, right); /* Nor does testing a lock that is kept here. */
        /* Long enough for the others to queue. */
        int before = shmem_int_g(&total, 0);
        for (volatile int i = 0; i < 3000; i++)
            ;
        shmem_int_p(&total, before + 1, 0);
        shmem_clear_lock(&lock);
    }
    shmem_barrier_all();
    SHOW(me, "lock", shmem_int_g(&total, 0));
}

int main(void)
{
    shmem_init();
    me = shmem_my_pe();
    size = shmem_n_pes();
    right = (me + 1) % size;
    use_atomics();
    compare();
    pass_token();
    count_under_lock();
    shmem_finalize();
    return 0;
}
