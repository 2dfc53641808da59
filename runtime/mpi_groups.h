/* MPI's groups, for the targets whose communicators have one of MPI's. */
#ifndef SPMD_RUNTIME_MPI_GROUPS_H
#define SPMD_RUNTIME_MPI_GROUPS_H

#include "runtime/base.h"

#include <mpi.h>

static inline void spmd_mpi_translate_to_world(MPI_Comm comm, int size, int *world_ranks)
{
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Group world = MPI_GROUP_NULL;
    MPI_Comm_group(comm, &group);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    for (int rank = 0; rank < size; rank++)
        MPI_Group_translate_ranks(group, 1, &rank, world, &world_ranks[rank]);
    MPI_Group_free(&group);
    MPI_Group_free(&world);
}

static inline MPI_Comm spmd_mpi_select(MPI_Comm comm, const int *ranks, int size, int tag)
{
    MPI_Group all = MPI_GROUP_NULL;
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Comm result = MPI_COMM_NULL;
    MPI_Comm_group(comm, &all);
    MPI_Group_incl(all, size, ranks, &group);
    MPI_Comm_create_group(comm, group, tag, &result);
    MPI_Group_free(&all);
    MPI_Group_free(&group);
    return result;
}

#endif
