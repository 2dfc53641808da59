/* The teams of OpenSHMEM 1.5 and their collectives, on four processes. */
#include "show.h"

#include <shmem.h>

static int me;
static int source[12], dest[12], inbox = -1;

static void reset(void)
{
    for (int i = 0; i < 12; i++) {
        source[i] = 100 * me + i;
        dest[i] = -1;
    }
    shmem_team_sync(SHMEM_TEAM_WORLD);
}

static void communicate(shmem_team_t team)
{
    static unsigned number, largest;
    reset();
    shmem_int_broadcast(team, dest, source, 1, 1);
    shmem_broadcastmem(team, dest + 1, source + 1, sizeof(int), 0);
    shmem_int_collect(team, dest + 2, source, (size_t)shmem_team_my_pe(team) + 1);
    shmem_int_fcollect(team, dest + 5, source, 1);
    shmem_int_alltoall(team, dest + 7, source, 1);
    shmem_int_sum_reduce(team, dest + 9, source + 1, 1);
    show(me, "collectives", dest, 11);
    reset();
    shmem_int_alltoalls(team, dest, source, 2, 3, 2);
    show(me, "alltoalls", dest, 8);
    number = me ? 1 : 0x80000000U;
    shmem_uint_max_reduce(SHMEM_TEAM_WORLD, &largest, &number, 1);
    SHOW(me, "unsigned", largest == 0x80000000U);
}

static void use_context(shmem_team_t team)
{
    shmem_ctx_t context;
    shmem_team_t again;
    shmem_team_create_ctx(team, 0, &context);
    shmem_ctx_get_team(context, &again);
    shmem_ctx_int_p(context, &inbox, me, 1 - shmem_team_my_pe(again));
    shmem_ctx_destroy(context);
    shmem_sync_all();
    SHOW(me, "context", inbox, again == team);
}

static int size_through(const shmem_team_t *team)
{
    return shmem_team_n_pes(*team);
}

int main(void)
{
    shmem_team_t odd, inner, row, column;
    shmem_init();
    me = shmem_my_pe();
    shmem_team_split_strided(SHMEM_TEAM_WORLD, 1, 2, 2, NULL, 0, &odd);
    int failed = shmem_team_split_strided(odd, 0, 1, 1, NULL, 0, &inner);
    SHOW(me, "strided", odd == SHMEM_TEAM_INVALID, shmem_team_my_pe(odd), shmem_team_n_pes(odd),
         shmem_team_translate_pe(odd, 1, SHMEM_TEAM_WORLD),
         shmem_team_translate_pe(SHMEM_TEAM_WORLD, 2, odd), failed != 0, shmem_team_n_pes(inner));
    if (odd != SHMEM_TEAM_INVALID)
        shmem_team_sync(odd);
    shmem_team_split_2d(SHMEM_TEAM_WORLD, 2, NULL, 0, &row, NULL, 0, &column);
    SHOW(me, "grid", shmem_team_my_pe(row), shmem_team_my_pe(column),
         shmem_team_n_pes(SHMEM_TEAM_SHARED), size_through(&SHMEM_TEAM_WORLD));
    communicate(row);
    use_context(column);
    shmem_team_destroy(inner);
    shmem_team_destroy(odd);
    shmem_team_destroy(row);
    shmem_team_destroy(column);
    shmem_finalize();
    return 0;
}
