/* Fills a block-distributed table and passes each block's checksum to the next PE. */
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    NROW = 1024,
    WIDTH = 8
};
typedef struct {
    int me, npes;
    long rows, *cell, *inbox;
} Table;

static long rows_of(const Table *t, int pe)
{
    return NROW / t->npes + (pe < NROW % t->npes);
}

static void table_create(Table *t)
{
    t->me = shmem_my_pe();
    t->npes = shmem_n_pes();
    t->rows = rows_of(t, t->me);
    t->cell = shmem_malloc(t->rows * WIDTH * sizeof(long));
    t->inbox = shmem_malloc(sizeof(long));
    if (!t->cell || !t->inbox)
        shmem_global_exit(1);
    *t->inbox = 0;
}

int main(int argc, char **argv)
{
    Table t;
    long value = argc > 1 ? atol(argv[1]) : 3, sum = 0;
    shmem_init();
    table_create(&t);
    for (long i = 0; i < t.rows * WIDTH; i++)
        sum += t.cell[i] = value;
    shmem_barrier_all();
    shmem_long_p(t.inbox, sum, (t.me + 1) % t.npes);
    shmem_barrier_all();
    long expected = rows_of(&t, (t.me + t.npes - 1) % t.npes) * WIDTH * value;
    int good = *t.inbox == expected;
    printf("PE %d: checksum %ld, expected %ld\n", t.me, *t.inbox, expected);
    fflush(stdout);
    if (!good)
        shmem_global_exit(3);
    shmem_free(t.inbox);
    shmem_free(t.cell);
    shmem_finalize();
    return 0;
}
