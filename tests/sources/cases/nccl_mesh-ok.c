/* Sums embeddings within shard groups and gradients within replica groups. */
#include <cuda_runtime.h>
#include <mpi.h>
#include <nccl.h>
#include <stdio.h>
#include <stdlib.h>

#define CU(x)                                                                                      \
    do {                                                                                           \
        if ((x) != cudaSuccess)                                                                    \
            MPI_Abort(MPI_COMM_WORLD, 1);                                                          \
    } while (0)
#define NC(x)                                                                                      \
    do {                                                                                           \
        if ((x) != ncclSuccess)                                                                    \
            MPI_Abort(MPI_COMM_WORLD, 2);                                                          \
    } while (0)
enum {
    SHARDS = 2
};
typedef struct {
    ncclComm_t world, shard, replica;
    cudaStream_t stream;
    int row, col;
} Mesh;

static void sum_over(const Mesh *m, ncclComm_t comm, float *v, size_t n)
{
    NC(ncclAllReduce(v, v, n, ncclFloat, ncclSum, comm, m->stream));
    CU(cudaStreamSynchronize(m->stream));
}

static void train_step(const Mesh *m, int step, float *emb, float *grad, size_t n)
{
    int dense_first = step % 2;
    if (dense_first)
        sum_over(m, m->replica, grad, n);
    sum_over(m, m->shard, emb, n);
    if (!dense_first)
        sum_over(m, m->replica, grad, n);
}

int main(int argc, char **argv)
{
    int rank, size, ndev;
    ncclUniqueId id;
    Mesh m;
    float *v;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    CU(cudaGetDeviceCount(&ndev));
    CU(cudaSetDevice(rank % ndev));
    CU(cudaStreamCreate(&m.stream));
    if (rank == 0)
        NC(ncclGetUniqueId(&id));
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    NC(ncclCommInitRank(&m.world, size, id, rank));
    m.row = rank / SHARDS;
    m.col = rank % SHARDS;
    NC(ncclCommSplit(m.world, m.row, rank, &m.shard, NULL));
    NC(ncclCommSplit(m.world, m.col, rank, &m.replica, NULL));
    size_t n = argc > 1 ? strtoul(argv[1], NULL, 10) : 4096;
    CU(cudaMalloc((void **)&v, 2 * n * sizeof *v));
    CU(cudaMemset(v, 0, 2 * n * sizeof *v));
    for (int step = 0; step < 4; step++)
        train_step(&m, step, v, v + n, n);
    if (rank == 0)
        printf("4 steps on %d GPUs\n", size);
    CU(cudaFree(v));
    NC(ncclCommDestroy(m.shard));
    NC(ncclCommDestroy(m.replica));
    NC(ncclCommDestroy(m.world));
    MPI_Finalize();
    return 0;
}
