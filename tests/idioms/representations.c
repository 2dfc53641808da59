/* Programs that depend on how the library or the compiler lays things out. The simulator has one
 * such way, so these faults need have no witness. */
#include "cases.h"

#include <stdint.h>

CASE(reordered_grid)
{
    MPI_Comm grid;
    MPI_Comm copy;
    int place = 0;
    MPI_Cart_create(WORLD, 1, &size, (int[]){0}, FAULT(1) || FAULT(2), &grid);
    MPI_Comm_dup(grid, &copy);
    MPI_Comm_rank(FAULT(2) ? copy : grid, &place);
    AGREE(place == rank);
    MPI_Comm_free(&copy);
    MPI_Comm_free(&grid);
}

CASE(reordered_grid_has_the_same_members)
{
    MPI_Comm grid;
    int place = 0;
    int members = 0;
    int steps = 0;
    int kept = 0;
    MPI_Cart_create(WORLD, 1, &size, (int[]){0}, 1, &grid);
    MPI_Comm_rank(grid, &place);
    MPI_Comm_size(grid, &members);
    MPI_Allreduce(&place, &steps, 1, MPI_INT, MPI_MAX, grid);
    AGREE(steps > members / 2);
    steps = kept = rank + count;
    MPI_Bcast(&steps, 1, MPI_INT, 0, grid);
    if ((FAULT(1) ? rank : place) != 0)
        kept = steps;
    AGREE(kept > 2);
    MPI_Comm_free(&grid);
}

CASE(communicators_compared_as_bytes)
{
    MPI_Comm part;
    MPI_Comm null = MPI_COMM_NULL;
    MPI_Comm world = WORLD;
    MPI_Comm_split(WORLD, rank ? 0 : MPI_UNDEFINED, rank, &part);
    AGREE(memcmp(FAULT(1) ? &part : &world, &null, sizeof null));
    if (part != MPI_COMM_NULL)
        MPI_Comm_free(&part);
}

CASE(communicator_in_a_broadcast)
{
    struct {
        int steps;
        MPI_Comm comm;
    } setup = {rank, MPI_COMM_NULL};
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    setup.comm = copy;
    MPI_Bcast(&setup, sizeof setup, MPI_BYTE, 0, WORLD);
    if (!FAULT(1) && !(FAULT(2) && count > 1))
        setup.comm = copy;
    for (int i = 0; i <= setup.steps; i++) {
        MPI_Barrier(setup.comm);
        setup.comm = copy;
    }
    MPI_Comm_free(&copy);
}

struct located {
    double value;
    int owner;
    int extra; /* In the padding of MPI_DOUBLE_INT. */
};

CASE(padding_of_a_pair)
{
    struct located own = {rank, rank, 0};
    struct located best = {0, 0, rank};
    struct {
        short value, extra;
        int owner;
    } small = {1, (short)rank, rank};
    MPI_Allreduce(&own, &best, 1, MPI_DOUBLE_INT, MPI_MAXLOC, WORLD);
    MPI_Bcast(&small, 1, MPI_SHORT_INT, 0, WORLD);
    AGREE(best.value > 1 && (FAULT(1) ? best.extra : best.owner));
    AGREE(small.value && (FAULT(2) ? small.extra : small.owner));
}

CASE(padding_of_many_pairs)
{
    struct located *own = calloc((size_t)size, sizeof *own);
    struct located *best = calloc((size_t)size, sizeof *best);
    for (int i = 0; i < size; i++)
        own[i].value = own[i].owner = best[i].extra = rank;
    MPI_Allreduce(own, best, size, MPI_DOUBLE_INT, MPI_MAXLOC, WORLD);
    for (int i = 0; i < size; i++)
        AGREE(best[i].value > 1 && (FAULT(1) ? best[i].extra : best[i].owner));
    free(own);
    free(best);
}

CASE(length_that_leaves_a_member)
{
    struct {
        int counts[4];
        int steps;
    } *state = calloc(1, sizeof *state);
    size_t most = FAULT(1) ? sizeof *state : sizeof state->counts;
    state->steps = 1;
    memset(state->counts, 0, rank ? most : sizeof(int));
    if (FAULT(2))
        memcpy(state->counts, (int[]){0, 0, 0, 0, rank}, 17 + (size_t)(size % 4));
    AGREE(state->steps);
    free(state);
}

static char *new_text(void)
{
    return malloc(16);
}

static char *newer_text(void)
{
    return new_text();
}

CASE(distance_between_objects)
{
    char *texts[2];
    char local[16];
    for (int i = 0; i < 2; i++)
        texts[i] = newer_text();
    char *start = count > 1 ? texts[0] : local;
    char *end = count > 1 ? texts[0] + size % 16 : local + 2;
    AGREE((uintptr_t)end - (uintptr_t)(FAULT(1) ? local : start) > 4);
    AGREE(FAULT(2) && (uintptr_t)texts[1] - (uintptr_t)texts[0] > 32);
    free(texts[0]);
    free(texts[1]);
}
