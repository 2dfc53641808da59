/* Lets each rank of a river network learn which ranks drain into it. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(x)                                                                                   \
    do {                                                                                           \
        if ((x) != MPI_SUCCESS)                                                                    \
            MPI_Abort(MPI_COMM_WORLD, 2);                                                          \
    } while (0)
enum {
    TAG_HELLO = 21,
    FANOUT = 2
};
typedef struct {
    MPI_Comm comm;
    int rank, size;
} Basin;

static int find_sources(const Basin *b, const int *dest, int ndest, int *src)
{
    MPI_Request req[FANOUT];
    MPI_Status st[FANOUT];
    int nsrc, *mark = calloc(b->size, sizeof *mark);
    if (!mark)
        MPI_Abort(b->comm, 1);
    for (int i = 0; i < ndest; i++)
        mark[dest[i]]++;
    CHECK(MPI_Reduce_scatter_block(mark, &nsrc, 1, MPI_INT, MPI_SUM, b->comm));
    free(mark);
    for (int i = 0; i < ndest; i++)
        CHECK(MPI_Isend(&b->rank, 1, MPI_INT, dest[i], TAG_HELLO, b->comm, &req[i]));
    for (int i = 0; i < nsrc; i++)
        CHECK(MPI_Recv(&src[i], 1, MPI_INT, MPI_ANY_SOURCE, TAG_HELLO, b->comm, MPI_STATUS_IGNORE));
    if (ndest > 0)
        CHECK(MPI_Waitall(ndest, req, st));
    return nsrc;
}

int main(int argc, char **argv)
{
    Basin b = {.comm = MPI_COMM_WORLD};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(b.comm, &b.rank);
    MPI_Comm_size(b.comm, &b.size);
    int dest[FANOUT] = {0}, ndest = 0, *src = malloc(b.size * sizeof *src);
    if (!src)
        MPI_Abort(b.comm, 1);
    for (int k = 1; k <= FANOUT && b.rank + k < b.size; k++)
        dest[ndest++] = b.rank + k;
    int nsrc = find_sources(&b, dest, ndest, src);
    printf("rank %d has %d sources\n", b.rank, nsrc);
    free(src);
    MPI_Finalize();
    return 0;
}
