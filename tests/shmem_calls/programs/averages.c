/* The calls of NCCL that its stand-in lacks, on four processes. */
#include "gpus.h"

ncclResult_t ncclCommCount(ncclComm_t, int *);
ncclResult_t ncclCommUserRank(ncclComm_t, int *);
ncclResult_t ncclCommFinalize(ncclComm_t);
ncclResult_t ncclBcast(void *, size_t, ncclDataType_t, int, ncclComm_t, cudaStream_t);

#define AVERAGE ((ncclRedOp_t)4)

static void average(void *values, ncclDataType_t type, ncclRedOp_t reduction)
{
    ncclAllReduce(values, values, 1, type, reduction, world, stream);
}

int main(void)
{
    int count = 0, rank = -1;
    double real = 0;
    start();
    reset();
    ncclCommCount(world, &count);
    ncclCommUserRank(world, &rank);
    ncclAllReduce(in, out, 2, ncclInt32, AVERAGE, world, stream);
    ncclGroupStart();
    ncclReduce(in, out + 2, 1, ncclInt32, AVERAGE, 1, world, stream);
    ncclAllReduce(in, out + 3, 1, ncclInt32, ncclSum, world, stream);
    ncclReduceScatter(in, out + 4, 1, ncclInt32, AVERAGE, world, stream);
    ncclGroupEnd();
    show_device("averages", out);
    real = me;
    cudaMemcpy(in, &real, sizeof real, cudaMemcpyHostToDevice);
    average(in, ncclFloat64, AVERAGE);
    cudaMemcpy(&real, in, sizeof real, cudaMemcpyDeviceToHost);
    SHOW(me, "queries and a real average", count, rank, (int)(10 * real));
    reset();
    ncclBcast(in, 1, ncclInt32, 3, world, stream);
    show_device("bcast", in);
    ncclCommFinalize(world);
    return finish();
}
