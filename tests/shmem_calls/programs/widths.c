/* Transfers of the narrowest and widest elements, in a struct, a local static and the heap. */
#include "show.h"

#include <shmem.h>

static int me, left, right;
static struct {
    char letters[5];
    short halves[4];
    long double real;
    volatile int is_ready;
} record;

static void move_narrow(void)
{
    const char letters[] = {(char)me, (char)(me + 10)};
    const short halves[] = {(short)-me, 0, (short)(me + 300)};
    shmem_iput8(record.letters, letters, 3, 1, 2, right);
    shmem_char_p(&record.letters[1], 'x', right);
    shmem_short_iput(record.halves + 1, halves, 2, 2, 2, right);
    shmem_longdouble_p(&record.real, me + 0.5L, right);
    shmem_fence();
    shmem_int_p((int *)&record.is_ready, 1, right);
    while (!record.is_ready)
        continue;
    SHOW(me, "narrow", record.letters[0], record.letters[1], record.letters[3], record.halves[1],
         record.halves[3], (int)(2 * shmem_longdouble_g(&record.real, me)));
}

static void move_wide(void)
{
    static long pairs[6];
    long *heap = shmem_calloc(6, sizeof *heap);
    const long mine[] = {me, me + 1, me + 2, me + 3};
    long got[4] = {0};
    shmem_ctx_t context = SHMEM_CTX_DEFAULT;
    shmem_ctx_create(0, &context);
    shmem_iput128(pairs, mine, 2, 1, 2, right);
    shmem_ctx_put128_nbi(context, heap + 2, mine, 2, right);
    shmem_ctx_quiet(context);
    shmem_ctx_destroy(context);
    shmem_barrier_all();
    shmem_iget128(got, pairs, 1, 2, 2, left);
    heap = shmem_realloc(heap, 1000 * sizeof *heap);
    SHOW(me, "wide", (int)pairs[1], (int)pairs[2], (int)pairs[5], (int)got[0], (int)got[3],
         (int)shmem_long_g(&heap[5], right));
    shmem_free(heap);
}

int main(void)
{
    shmem_init();
    me = shmem_my_pe();
    left = (me + shmem_n_pes() - 1) % shmem_n_pes();
    right = (me + 1) % shmem_n_pes();
    move_narrow();
    move_wide();
    shmem_finalize();
    return 0;
}
