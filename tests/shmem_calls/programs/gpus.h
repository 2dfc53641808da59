/* Starts and ends NCCL, and moves numbers to and from a device. */
#include "show.h"

#include <mpi.h>
#include <nccl.h>

enum {
    ROOM = 8
};

static int me, size;
static ncclComm_t world;
static cudaStream_t stream;
static int *in, *out;

static inline void start(void)
{
    ncclUniqueId id;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    cudaSetDevice(me);
    cudaStreamCreate(&stream);
    cudaMalloc((void **)&in, ROOM * sizeof *in);
    cudaMalloc((void **)&out, ROOM * sizeof *out);
    if (!me)
        ncclGetUniqueId(&id);
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    ncclCommInitRank(&world, size, id, me);
}

static inline void reset(void)
{
    int numbers[ROOM];
    for (int i = 0; i < ROOM; i++)
        numbers[i] = 10 * me + i + 1;
    cudaMemcpy(in, numbers, sizeof numbers, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, sizeof numbers);
}

static inline void show_device(const char *what, const int *device)
{
    int numbers[ROOM];
    cudaStreamSynchronize(stream);
    cudaMemcpy(numbers, device, sizeof numbers, cudaMemcpyDeviceToHost);
    show(me, what, numbers, ROOM);
    reset();
}

static inline int finish(void)
{
    ncclCommDestroy(world);
    return MPI_Finalize();
}
