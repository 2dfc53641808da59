/* Every collective of MPI, blocking and not, on the stack, the heap and globals. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_RANKS = 4,
    LENGTH = 4 * MOST_RANKS,
    COLLECTIVES = 21
};

static int rank, size;
static int counts[MOST_RANKS], places[MOST_RANKS], pairs[MOST_RANKS], offsets[MOST_RANKS];
static MPI_Datatype types[MOST_RANKS];
static int global_send[LENGTH], global_recv[LENGTH];

#define CALL(blocking, nonblocking, ...)                                                           \
    return request ? nonblocking(__VA_ARGS__, MPI_COMM_WORLD, request)                             \
                   : blocking(__VA_ARGS__, MPI_COMM_WORLD)

static int start(int which, int *send, int *recv, MPI_Request *request)
{
    int root = size - 1;
    switch (which) {
    case 0:
        CALL(MPI_Bcast, MPI_Ibcast, recv, 3, MPI_INT, root);
    case 1:
        CALL(MPI_Reduce, MPI_Ireduce, send, recv, 3, MPI_INT, MPI_MAX, root);
    case 2:
        CALL(MPI_Allreduce, MPI_Iallreduce, send, recv, 3, MPI_INT, MPI_SUM);
    case 3:
        CALL(MPI_Scan, MPI_Iscan, send, recv, 3, MPI_INT, MPI_BXOR);
    case 4:
        CALL(MPI_Exscan, MPI_Iexscan, send, rank ? recv : send + 4, 3, MPI_INT, MPI_SUM);
    case 5:
        CALL(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, send, recv, 2, MPI_INT, MPI_SUM);
    case 6:
        CALL(MPI_Reduce_scatter, MPI_Ireduce_scatter, send, recv, counts, MPI_INT, MPI_MIN);
    case 7:
        CALL(MPI_Gather, MPI_Igather, send, 2, MPI_INT, recv, 2, MPI_INT, root);
    case 8:
        CALL(MPI_Gatherv, MPI_Igatherv, send, counts[rank], MPI_INT, recv, counts, places, MPI_INT,
             root);
    case 9:
        CALL(MPI_Scatter, MPI_Iscatter, send, 2, MPI_INT, recv, 2, MPI_INT, root);
    case 10:
        CALL(MPI_Scatterv, MPI_Iscatterv, send, counts, places, MPI_INT, recv, counts[rank],
             MPI_INT, root);
    case 11:
        CALL(MPI_Allgather, MPI_Iallgather, send, 2, MPI_INT, recv, 2, MPI_INT);
    case 12:
        CALL(MPI_Allgatherv, MPI_Iallgatherv, send, counts[rank], MPI_INT, recv, counts, places,
             MPI_INT);
    case 13:
        CALL(MPI_Alltoall, MPI_Ialltoall, send, 2, MPI_INT, recv, 2, MPI_INT);
    case 14:
        CALL(MPI_Alltoallv, MPI_Ialltoallv, send, pairs, places, MPI_INT, recv, pairs, places,
             MPI_INT);
    case 15:
        CALL(MPI_Alltoallw, MPI_Ialltoallw, send, pairs, offsets, types, recv, pairs, offsets,
             types);
    case 16:
        CALL(MPI_Allreduce, MPI_Iallreduce, MPI_IN_PLACE, recv, 2, MPI_2INT, MPI_MAXLOC);
    case 17:
        CALL(MPI_Allgatherv, MPI_Iallgatherv, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, recv, counts,
             places, MPI_INT);
    case 18:
        CALL(MPI_Gatherv, MPI_Igatherv, rank == root ? MPI_IN_PLACE : send, counts[rank], MPI_INT,
             rank == root ? recv : NULL, rank == root ? counts : NULL, rank == root ? places : NULL,
             MPI_INT, root);
    case 19:
        CALL(MPI_Scatter, MPI_Iscatter, rank == root ? send : NULL, 2, MPI_INT,
             rank == root ? MPI_IN_PLACE : recv, 2, MPI_INT, root);
    default:
        return request ? MPI_Ibarrier(MPI_COMM_WORLD, request) : MPI_Barrier(MPI_COMM_WORLD);
    }
}

/* One line for each process, so that the lines of processes cannot mix. */
static void run_all(const char *where, int *send, int *recv)
{
    char line[2 * COLLECTIVES * 12];
    size_t length = 0;
    for (int step = 0; step < 2 * COLLECTIVES; step++) {
        for (int i = 0; i < LENGTH; i++) {
            send[i] = 100 * (rank + 1) + i;
            recv[i] = -send[i];
        }
        MPI_Request request = MPI_REQUEST_NULL;
        start(step / 2, send, recv, step % 2 ? &request : NULL);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        unsigned digest = 0;
        for (int i = 0; i < LENGTH; i++)
            digest = 31 * digest + (unsigned)recv[i];
        length += (size_t)snprintf(line + length, sizeof line - length, " %x", digest);
    }
    printf("rank %d of %d, %s:%s\n", rank, size, where, line);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size > MOST_RANKS)
        MPI_Abort(MPI_COMM_WORLD, 1);
    for (int i = 0; i < size; i++) {
        counts[i] = (i + 1) % 3;
        pairs[i] = (i + rank) % 3;
        places[i] = 4 * (size - 1 - i);
        offsets[i] = places[i] * (int)sizeof(int);
        types[i] = MPI_INT;
    }
    int send[LENGTH];
    int recv[LENGTH];
    int *heap = malloc(sizeof send + sizeof recv);
    run_all("stack", send, recv);
    run_all("heap", heap, heap + LENGTH);
    run_all("globals", global_send, global_recv);
    free(heap);
    MPI_Finalize();
    return 0;
}
