/* Merges per-rank feature sums onto rank 0 along a binary tree. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TAG_PARTIAL = 40
};
typedef struct {
    MPI_Comm comm;
    int rank, size;
} Net;

static void merge(double *acc, const double *part, int n)
{
    for (int i = 0; i < n; i++)
        acc[i] += part[i];
}

static void tree_merge(const Net *net, double *acc, int n)
{
    double *part = malloc(n * sizeof *part);
    if (!part)
        MPI_Abort(net->comm, 1);
    int span = 1;
    while (span < net->size)
        span *= 2;
    for (int half = span / 2; half > 0; half /= 2) {
        if (net->rank >= half) {
            MPI_Send(acc, n, MPI_DOUBLE, net->rank - half, TAG_PARTIAL, net->comm);
            break;
        } else if (net->rank + half < net->size) {
            MPI_Recv(part, n, MPI_DOUBLE, net->rank + half, TAG_PARTIAL, net->comm,
                     MPI_STATUS_IGNORE);
            merge(acc, part, n);
        }
    }
    free(part);
}

int main(int argc, char **argv)
{
    Net net = {.comm = MPI_COMM_WORLD};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(net.comm, &net.rank);
    MPI_Comm_size(net.comm, &net.size);
    int n = argc > 1 ? atoi(argv[1]) : 4096;
    if (n < 1)
        MPI_Abort(net.comm, 1);
    double *acc = malloc(n * sizeof *acc);
    if (!acc)
        MPI_Abort(net.comm, 1);
    for (int i = 0; i < n; i++)
        acc[i] = net.rank + 1;
    tree_merge(&net, acc, n);
    if (net.rank == 0)
        printf("mean %g\n", acc[n - 1] / net.size);
    free(acc);
    MPI_Finalize();
    return 0;
}
