/* The MPI target: what the composed operations stand on. */
#ifndef SPMD_RUNTIME_MPI_PRIMITIVES_H
#define SPMD_RUNTIME_MPI_PRIMITIVES_H

#include "runtime/library.h"
#include "runtime/mpi_collectives.h"
#include "runtime/mpi_groups.h"

static inline void spmd_mpi_list_members(spmd_comm comm, int *world_ranks)
{
    spmd_mpi_translate_to_world(spmd_mpi_open(comm)->handle, spmd_mpi_size(comm), world_ranks);
}

static inline spmd_comm spmd_mpi_assemble(spmd_comm comm, const int *ranks, int size, int tag)
{
    return spmd_mpi_adopt(spmd_mpi_select(spmd_mpi_open(comm)->handle, ranks, size, tag));
}

/* One side of an exchange as MPI takes it, by rank. */
typedef struct {
    void *data;
    MPI_Datatype *types;
    int *counts;
    int *displacements;
} spmd_mpi_vector;

/* The arrays must last as long as the call, so its staging owns them. */
static inline spmd_mpi_vector spmd_mpi_vector_of(spmd_staging *staging, spmd_side side, int size,
                                                 bool counts_bytes)
{
    spmd_mpi_vector vector;
    vector.types = staging->packed = spmd_new(size, sizeof(MPI_Datatype) + 2 * sizeof(int));
    /* MPI may refuse two buffers at one address, even if they are empty. */
    vector.data = side.bytes ? side.data : staging->packed;
    vector.counts = (int *)(vector.types + size);
    vector.displacements = vector.counts + size;
    for (int rank = 0; rank < size; rank++) {
        spmd_part part = side.parts[rank];
        vector.types[rank] = spmd_mpi_type(part.type);
        int64_t unit = vector.types[rank] == MPI_BYTE ? 1 : spmd_size_of(part.type);
        int64_t displacement = counts_bytes ? part.offset : part.offset / unit;
        if (displacement != (int)displacement)
            spmd_stop("a displacement needs more than the 32 bits that the mpi target has for it");
        vector.counts[rank] = spmd_mpi_int(part.bytes / unit);
        vector.displacements[rank] = (int)displacement;
    }
    return vector;
}

#define SPMD_MPI_ONE(vector, rank) (vector).data, (vector).counts[rank], (vector).types[rank]
#define SPMD_MPI_EACH(vector) (vector).data, (vector).counts, (vector).displacements

static inline spmd_request spmd_mpi_exchange_parts(spmd_comm comm, const spmd_exchange *exchange,
                                                   enum spmd_form form)
{
    const spmd_mpi_comm *own = spmd_mpi_open(comm);
    MPI_Comm handle = form == SPMD_BLOCKING ? spmd_mpi_assembled(comm) : own->handle;
    bool is_typed = exchange->pattern == SPMD_EACH_TO_EACH_TYPED;
    spmd_mpi_call call = {0};
    spmd_mpi_vector from = spmd_mpi_vector_of(&call.send, exchange->send, own->size, is_typed);
    spmd_mpi_vector to = spmd_mpi_vector_of(&call.recv, exchange->recv, own->size, is_typed);
    int root = exchange->root;
    /* On one process, MPICH 4.0's allgatherv ignores the displacement. */
    bool is_alone = own->size == 1 && exchange->pattern == SPMD_SAME_TO_ALL;
    switch (is_alone ? SPMD_TO_ROOT : exchange->pattern) {
    case SPMD_TO_ROOT:
        SPMD_MPI_START(call, form, MPI_Gatherv, MPI_Igatherv, SPMD_MPI_ONE(from, root),
                       SPMD_MPI_EACH(to), *to.types, root, handle);
        break;
    case SPMD_FROM_ROOT:
        SPMD_MPI_START(call, form, MPI_Scatterv, MPI_Iscatterv, SPMD_MPI_EACH(from), *from.types,
                       SPMD_MPI_ONE(to, root), root, handle);
        break;
    case SPMD_SAME_TO_ALL:
        SPMD_MPI_START(call, form, MPI_Allgatherv, MPI_Iallgatherv, SPMD_MPI_ONE(from, own->rank),
                       SPMD_MPI_EACH(to), *to.types, handle);
        break;
    case SPMD_EACH_TO_EACH:
        SPMD_MPI_START(call, form, MPI_Alltoallv, MPI_Ialltoallv, SPMD_MPI_EACH(from), *from.types,
                       SPMD_MPI_EACH(to), *to.types, handle);
        break;
    case SPMD_EACH_TO_EACH_TYPED:
        SPMD_MPI_START(call, form, MPI_Alltoallw, MPI_Ialltoallw, SPMD_MPI_EACH(from), from.types,
                       SPMD_MPI_EACH(to), to.types, handle);
        break;
    case SPMD_REDUCED_PARTS:
        SPMD_MPI_START(call, form, MPI_Reduce_scatter, MPI_Ireduce_scatter, from.data, to.data,
                       from.counts, *from.types,
                       spmd_mpi_operator(exchange->reduction, exchange->send.parts->type), handle);
        break;
    }
    return spmd_mpi_started(&call, form);
}

static const spmd_library spmd_mpi_library = {
    .rank = spmd_mpi_rank,
    .size = spmd_mpi_size,
    .list_members = spmd_mpi_list_members,
    .split = spmd_mpi_split,
    .assemble = spmd_mpi_assemble,
    .exchange = spmd_mpi_exchange_parts,
    .reduces_parts = true,
};

#endif
