/* Uses the stand-in directly, on two processes, in the way that its argument names. */
#include <mpi.h>
#include <nccl.h>
#include <stdio.h>
#include <string.h>

static ncclComm_t comm;
static cudaStream_t stream;
static int rank;
static int *managed;
static int *device;

static void read_early(void)
{
    ncclAllReduce(managed, managed, 1, ncclInt32, ncclSum, comm, stream);
    MPI_Barrier(MPI_COMM_WORLD);
    int before = managed[0];
    cudaStreamSynchronize(stream);
    printf("before %d, after %d\n", before, managed[0]);
}

static void host_buffer(void)
{
    int value = 0;
    ncclAllReduce(&value, device, 1, ncclInt32, ncclSum, comm, stream);
}

static void short_buffer(void)
{
    ncclAllGather(managed, device, 3, ncclInt32, comm, stream);
}

static void overlap(void)
{
    ncclAllReduce(device, device + 1, 2, ncclInt32, ncclSum, comm, stream);
}

static void host_access(void)
{
    printf("%d\n", device[0]);
}

static void ungrouped(void)
{
    ncclSend(managed, 1, ncclInt32, 1 - rank, comm, stream);
    ncclRecv(managed + 1, 1, ncclInt32, 1 - rank, comm, stream);
}

static void grouped(void)
{
    ncclGroupStart();
    ungrouped();
    ncclGroupEnd();
    cudaStreamSynchronize(stream);
    printf("got %d\n", managed[1]);
}

static void pass(size_t sent, size_t received)
{
    if (rank == 0)
        ncclSend(device, sent, ncclInt32, 1, comm, stream);
    else
        ncclRecv(device, received, ncclInt32, 0, comm, stream);
}

static void shorter_message(void)
{
    pass(1, 2);
}

static void longer_message(void)
{
    pass(2, 1);
}

static void unequal_collective(void)
{
    ncclBroadcast(device, device, (size_t)rank + 1, ncclInt32, 0, comm, stream);
}

#define USE(name)                                                                                  \
    {                                                                                              \
#name, name                                                                                \
    }
static const struct {
    const char *name;
    void (*run)(void);
} uses[] = {
    USE(read_early),     USE(host_buffer),        USE(short_buffer), USE(overlap),
    USE(host_access),    USE(ungrouped),          USE(grouped),      USE(shorter_message),
    USE(longer_message), USE(unequal_collective),
};

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    ncclUniqueId id;
    ncclGetUniqueId(&id);
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    ncclCommInitRank(&comm, 2, id, rank);
    cudaStreamCreate(&stream);
    cudaMalloc((void **)&device, 4 * sizeof(int));
    cudaMallocManaged((void **)&managed, 4 * sizeof(int), cudaMemAttachGlobal);
    managed[0] = rank + 1;
    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++)
        if (!strcmp(argv[1], uses[i].name))
            uses[i].run();
    cudaStreamSynchronize(stream);
    ncclCommDestroy(comm);
    return MPI_Finalize();
}
