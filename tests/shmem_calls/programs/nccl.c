/* NCCL's collectives, messages, splits and groups, on four processes. */
#include "gpus.h"

static void apart(void)
{
    for (int reduction = ncclSum; reduction <= ncclMin; reduction++)
        ncclAllReduce(in, out + reduction, 1, ncclInt32, (ncclRedOp_t)reduction, world, stream);
    ncclBroadcast(in, out + 4, 1, ncclInt32, 2, world, stream);
    ncclReduce(in, out + 5, 1, ncclInt32, ncclSum, 1, world, stream);
    ncclReduceScatter(in, out + 6, 2, ncclInt32, ncclSum, world, stream);
    show_device("reductions", out);
    ncclAlltoAll(in, out, 1, ncclInt32, world, stream);
    ncclGather(in, out + 4, 1, ncclInt32, 3, world, stream);
    show_device("alltoall and gather", out);
}

static void in_place(ncclDataType_t type, size_t count)
{
    ncclAllGather(in + 2 * me, in, count, type, world, stream);
    show_device("allgather in place", in);
    ncclReduceScatter(in, in + 2 * me, 2, ncclInt32, ncclSum, world, stream);
    show_device("reduce-scatter in place", in);
    ncclGather(in + 2 * me, in, count, type, 1, world, stream);
    show_device("gather in place", in);
    ncclScatter(in, in + 2 * me, count, type, 2, world, stream);
    show_device("scatter in place", in);
}

/* Runs both inside and outside a group. */
static void add_up(int *sum)
{
    ncclAllReduce(in, sum, 1, ncclInt32, ncclSum, world, stream);
}

static void exchange_with(int peer)
{
    ncclGroupStart();
    ncclSend(in + peer, 1, ncclInt32, (me + peer) % size, world, stream);
    ncclRecv(out + peer, 1, ncclInt32, (me + size - peer) % size, world, stream);
    ncclGroupEnd();
}

static void begin(void)
{
    ncclGroupStart();
}

static void in_groups(void)
{
    add_up(out + 4);
    exchange_with(1);
    begin();
    for (int peer = 2; peer < size; peer++)
        exchange_with(peer);
    ncclGroupEnd();
    begin();
    add_up(out + 5);
    ncclGroupEnd();
    show_device("groups", out);
}

static void split(void)
{
    ncclComm_t part;
    ncclCommSplit(world, me ? 0 : NCCL_SPLIT_NOCOLOR, -me, &part, NULL);
    if (part != NULL) {
        ncclAllGather(in, out, 1, ncclInt32, part, stream);
        cudaStreamSynchronize(stream);
        ncclCommDestroy(part);
    }
    show_device("split", out);
}

int main(void)
{
    start();
    reset();
    apart();
    in_place(ncclUint8, 8);
    in_groups();
    split();
    return finish();
}
