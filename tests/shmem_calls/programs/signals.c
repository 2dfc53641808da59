/* The signals, non-blocking atomics and waits on arrays of OpenSHMEM 1.5, on four processes. */
#include "show.h"

#include <shmem.h>

static int me, right;

static void use_signals(void)
{
    static uint64_t arrived;
    static int inbox[2], counter = 7;
    int first = me, second = -me, old[2];
    shmem_int_put_signal(inbox, &first, 1, &arrived, 5, SHMEM_SIGNAL_SET, right);
    shmem_ctx_putmem_signal_nbi(SHMEM_CTX_DEFAULT, inbox + 1, &second, sizeof second, &arrived, 2,
                                SHMEM_SIGNAL_ADD, right);
    int signal = (int)shmem_signal_wait_until(&arrived, SHMEM_CMP_GT, 5);
    shmem_int_atomic_fetch_add_nbi(old, &counter, 2, right);
    shmem_int_atomic_compare_swap_nbi(old + 1, &counter, 9, 0, right);
    shmem_quiet();
    SHOW(me, "signal", signal, (int)shmem_signal_fetch(&arrived), inbox[0], inbox[1], old[0],
         old[1]);
}

static void watch_arrays(void)
{
    static int flags[4];
    int others[] = {0, 0, 0, 0}, nobody[] = {1, 1, 1, 1}, wanted[] = {1, 9, 3, 9};
    size_t found[4] = {9, 9, 9, 9};
    others[me] = 1;
    SHOW(me, "before", shmem_int_test_all(flags, 4, NULL, SHMEM_CMP_GT, 0),
         (int)shmem_int_test_any(flags, 4, NULL, SHMEM_CMP_GT, 0),
         (int)shmem_int_wait_until_any(flags, 4, nobody, SHMEM_CMP_GT, 0));
    shmem_barrier_all();
    for (int pe = 0; pe < 4; pe++)
        if (pe != me)
            shmem_int_p(&flags[me], me + 1, pe);
    int any = (int)shmem_int_wait_until_any(flags, 4, NULL, SHMEM_CMP_EQ, right + 1);
    shmem_int_wait_until_all(flags, 4, others, SHMEM_CMP_GE, 1);
    int some = (int)shmem_int_wait_until_some_vector(flags, 4, found, NULL, SHMEM_CMP_EQ, wanted);
    SHOW(me, "after", any, some, (int)found[0], (int)found[1],
         shmem_int_test_all(flags, 4, others, SHMEM_CMP_NE, 0),
         (int)shmem_int_test_some(flags, 4, found, NULL, SHMEM_CMP_LT, 3));
    int turns[4];
    for (int i = 0; i < 4; i++)
        turns[i] = (int)shmem_int_test_any(flags, 4, NULL, SHMEM_CMP_NE, 0);
    show(me, "turns", turns, 4);
}

int main(void)
{
    shmem_init();
    me = shmem_my_pe();
    right = (me + 1) % shmem_n_pes();
    use_signals();
    watch_arrays();
    shmem_finalize();
    return 0;
}
