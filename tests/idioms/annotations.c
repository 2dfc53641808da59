/* Claims of <spmd/annotations.h>, which must be believed for no more than they say. */
#include "cases.h"

#include <spmd/annotations.h>

static void pass_on(int *values, int length, MPI_Comm comm)
{
    SPMD_COLLECTIVE(comm);
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (rank > 0)
        MPI_Recv(values, length, MPI_INT, rank - 1, 0, comm, MPI_STATUS_IGNORE);
    if (rank + 1 < size)
        MPI_Send(values, length, MPI_INT, rank + 1, 0, comm);
}

CASE(broadcast_from_messages)
{
    int values[2] = {rank, rank};
    if (!FAULT(1) || rank != 1)
        pass_on(values, 1, WORLD);
    SPMD_SAME(WORLD, values[0]);
    values[0] += FAULT(2) ? rank : 1;
    AGREE(values[FAULT(3)] > 1);
}

CASE(same_on_a_part)
{
    MPI_Comm pair;
    int first = rank;
    MPI_Comm_split(WORLD, rank / 2, rank, &pair);
    pass_on(&first, 1, pair);
    SPMD_SAME(pair, first);
    AGREE_ON(FAULT(1) ? WORLD : pair, first);
    MPI_Comm_free(&pair);
}

CASE(same_bytes)
{
    int *values = malloc((size + 1) * sizeof *values);
    for (int i = 0; i <= size; i++)
        values[i] = rank;
    pass_on(values, size, WORLD);
    SPMD_SAME_BYTES(WORLD, values, size * sizeof *values);
    for (int i = 0; i < size + FAULT(1); i++)
        AGREE(values[i]);
}

CASE(same_everywhere)
{
    struct {
        int shared;
        int own;
    } state = {rank, rank};
    pass_on(&state.shared, 1, WORLD);
    SPMD_SAME_EVERYWHERE(state.shared);
    AGREE(FAULT(1) ? state.own : state.shared);
}

CASE(claim_on_one_path)
{
    int value = rank;
    if (size > 3 || !FAULT(1)) {
        pass_on(&value, 1, WORLD);
        SPMD_SAME(WORLD, value);
    }
    AGREE(value);
}

static void first_phase(void)
{
    SPMD_COLLECTIVE(WORLD);
}

static void second_phase(void)
{
    SPMD_COLLECTIVE(WORLD);
}

CASE(collective_functions_match_by_name)
{
    if (rank == 0)
        first_phase();
    else if (FAULT(1))
        second_phase();
    else if (FAULT(2))
        MPI_Barrier(WORLD);
    else
        first_phase();
    second_phase();
}
