/* Set-up, the heap, puts and gets. */
#include "show.h"

#include <shmem.h>

static int me, right;
static int inbox[8];
static double real;
static char text[4];
static long wide[4];

static void query(void)
{
    int major = 0, minor = 0, level = -1, local = 0;
    shmem_info_get_version(&major, &minor);
    shmem_query_thread(&level);
    SHOW(me, "query", major, minor, level, shmem_pe_accessible(right), shmem_pe_accessible(-1),
         shmem_addr_accessible(inbox, right), shmem_addr_accessible(&local, right),
         shmem_ptr(inbox, me) == inbox, _my_pe(), _num_pes());
}

static void use_heap(void)
{
    int *block = shmem_calloc(4, sizeof *block);
    shmem_barrier_all(); /* Open MPI 4.1 may still be clearing the block on another process. */
    shmem_int_p(&block[1], me + 1, right);
    block = shmem_realloc(block, 64 * sizeof *block);
    int *other = shmem_align(8, 2 * sizeof *other);
    for (int i = 0; i < 2; i++)
        shmem_int_p(&other[i], 10 * me + i, right);
    shmem_free(shmalloc(1));
    SHOW(me, "heap", block[0], block[1], block[3], other[0], other[1],
         shmem_int_g(block + 1, right));
    shmem_free(other);
    shmem_free(block);
}

static void put_and_get(void)
{
    int mine[] = {10 * me + 1, 10 * me + 2, 10 * me + 3, 10 * me + 4}, got[6] = {0};
    long pairs[] = {me, 1, 2, 3};
    shmem_ctx_t context;
    shmem_ctx_create(0, &context);
    shmem_int_put(inbox, mine, 1, right);
    shmem_put32_nbi(inbox + 1, mine + 1, 1, right);
    shmem_ctx_int_iput(context, inbox + 2, mine, 3, 2, 2, right);
    shmem_putmem(text, "abc", 3, right);
    shmem_put128(wide, pairs, 2, right);
    shmem_int_put(inbox, mine, 0, right);
    shmem_ctx_double_p(SHMEM_CTX_DEFAULT, &real, me + 0.5, right);
    shmem_ctx_quiet(context);
    shmem_barrier_all();
    show(me, "put", inbox, 8);
    SHOW(me, "other types", text[2], text[3], (int)wide[0], (int)wide[3], (int)(2 * real));
    shmem_int_iget(got, inbox + 2, 2, 3, 2, right);
    shmem_getmem_nbi(got + 4, inbox, 2 * sizeof *got, right);
    shmem_quiet();
    show(me, "get", got, 6);
    SHOW(me, "g", shmem_char_g(text + 1, right), (int)(2 * shmem_double_g(&real, right)));
    shmem_ctx_destroy(context);
}

int main(void)
{
    int provided = -1;
    shmem_init_thread(SHMEM_THREAD_SINGLE, &provided);
    me = shmem_my_pe();
    right = (me + 1) % shmem_n_pes();
    query();
    use_heap();
    put_and_get();
    shmem_finalize();
    return provided;
}
