/* Rotates a block of activations around a ring of GPUs. */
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
typedef struct {
    ncclComm_t comm;
    cudaStream_t stream;
    int rank, size;
} Gpu;

static void gpu_init(Gpu *g)
{
    ncclUniqueId id;
    int ndev;
    MPI_Comm_rank(MPI_COMM_WORLD, &g->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &g->size);
    CU(cudaGetDeviceCount(&ndev));
    CU(cudaSetDevice(g->rank % ndev));
    CU(cudaStreamCreate(&g->stream));
    if (g->rank == 0)
        NC(ncclGetUniqueId(&id));
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    NC(ncclCommInitRank(&g->comm, g->size, id, g->rank));
}

static void rotate(const Gpu *g, const float *out, float *in, size_t n)
{
    int next = (g->rank + 1) % g->size, prev = (g->rank + g->size - 1) % g->size;
    NC(ncclGroupStart());
    NC(ncclSend(out, n, ncclFloat, next, g->comm, g->stream));
    NC(ncclRecv(in, n, ncclFloat, prev, g->comm, g->stream));
    NC(ncclGroupEnd());
}

int main(int argc, char **argv)
{
    Gpu g;
    float *buf[2];
    MPI_Init(&argc, &argv);
    gpu_init(&g);
    size_t n = argc > 1 ? strtoul(argv[1], NULL, 10) : 1 << 22;
    for (int i = 0; i < 2; i++)
        CU(cudaMalloc((void **)&buf[i], n * sizeof(float)));
    CU(cudaMemset(buf[0], 0, n * sizeof(float)));
    for (int hop = 0; hop < g.size - 1; hop++)
        rotate(&g, buf[hop % 2], buf[1 - hop % 2], n);
    CU(cudaStreamSynchronize(g.stream));
    if (g.rank == 0)
        printf("%d hops\n", g.size - 1);
    for (int i = 0; i < 2; i++)
        CU(cudaFree(buf[i]));
    NC(ncclCommDestroy(g.comm));
    MPI_Finalize();
    return 0;
}
