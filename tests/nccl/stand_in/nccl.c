/* A strict NCCL on the CPU, over MPI. A group is one task on a stream, which it blocks until every
 * peer has reached the matching operation. In a collective, all members exchange all their data. */
#include "nccl.h"

#include "device.h"

#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum kind {
    SEND,
    RECV,
    BROADCAST,
    REDUCE,
    ALLREDUCE,
    REDUCE_SCATTER,
    ALLGATHER,
    ALLTOALL,
    GATHER,
    SCATTER
};

/* For how many processes a buffer holds values, and on which members. */
enum extent {
    NONE,
    ONE,
    ALL,
    ONE_ON_ROOT,
    ALL_ON_ROOT
};

static const struct {
    const char *name;
    enum extent sent;
    enum extent received;
    bool reduces;
} kinds[] = {
    [SEND] = {"ncclSend", ONE, NONE, false},
    [RECV] = {"ncclRecv", NONE, ONE, false},
    [BROADCAST] = {"ncclBroadcast", ONE_ON_ROOT, ONE, false},
    [REDUCE] = {"ncclReduce", ONE, ONE_ON_ROOT, true},
    [ALLREDUCE] = {"ncclAllReduce", ONE, ONE, true},
    [REDUCE_SCATTER] = {"ncclReduceScatter", ALL, ONE, true},
    [ALLGATHER] = {"ncclAllGather", ONE, ALL, false},
    [ALLTOALL] = {"ncclAlltoAll", ALL, ALL, false},
    [GATHER] = {"ncclGather", ONE, ALL_ON_ROOT, false},
    [SCATTER] = {"ncclScatter", ALL_ON_ROOT, ONE, false},
};

enum {
    HEADER_TAG,
    DATA_TAG,
    PATIENCE_SECONDS = 100
};

struct stand_in_comm {
    MPI_Comm members;
    int rank;
    int size;
    int device;
    int unfinished;
    bool has_run_collective;
    bool is_connected[]; /* For each peer, in each direction. */
};

/* What the two ends must agree on. */
struct header {
    uint64_t count;
    enum kind kind;
    ncclDataType_t type;
    ncclRedOp_t reduction;
    int peer; /* Or the root. */
};

/* The traffic of one operation with one process. */
struct link {
    struct header header;
    char *data;
    MPI_Request requests[4]; /* The first receives the header. */
};

struct operation {
    struct operation *next;
    struct header header;
    ncclComm_t comm;
    cudaStream_t stream;
    const char *send;
    char *recv;
    struct link *links;
};

struct group {
    struct operation *first;
    double started;
};

static struct {
    int depth;
    struct operation *first;
    struct operation **end;
} open_group;

/* The latest operation, if it was a message outside a group. */
static struct {
    bool exists;
    enum kind kind;
    cudaStream_t stream;
} lone_message;

const char *ncclGetErrorString(ncclResult_t result)
{
    return result == ncclSuccess ? "no error" : "an error of the stand-in";
}

/* An id names the process that made it, which tells the members about each other. */
struct id_contents {
    char mark[16];
    int maker;
};
static const char id_mark[] = "stand-in";

ncclResult_t ncclGetUniqueId(ncclUniqueId *id)
{
    struct id_contents contents = {{0}, 0};
    memcpy(contents.mark, id_mark, sizeof id_mark);
    MPI_Comm_rank(MPI_COMM_WORLD, &contents.maker);
    *id = (ncclUniqueId){{0}};
    memcpy(id, &contents, sizeof contents);
    return ncclSuccess;
}

/* The maker of the id is rank 0. A hybrid's own messages on the world could be mistaken for these,
 * so its first communicator, which is of all processes, leaves a copy of the world. */
static MPI_Comm find_members(int maker, int size, int rank)
{
    static MPI_Comm everyone = MPI_COMM_NULL;
    if (everyone == MPI_COMM_NULL)
        MPI_Comm_dup(MPI_COMM_WORLD, &everyone);
    int *members = stand_in_allocate((size_t)size * sizeof *members);
    if (rank) {
        MPI_Send(NULL, 0, MPI_BYTE, maker, rank, everyone);
        MPI_Recv(members, size, MPI_INT, maker, 0, everyone, MPI_STATUS_IGNORE);
    }
    members[0] = maker;
    for (int i = 1; !rank && i < size; i++) {
        MPI_Status status;
        MPI_Recv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, i, everyone, &status);
        members[i] = status.MPI_SOURCE;
    }
    for (int i = 1; !rank && i < size; i++)
        MPI_Send(members, size, MPI_INT, members[i], 0, everyone);
    MPI_Group all = MPI_GROUP_NULL;
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Comm result = MPI_COMM_NULL;
    MPI_Comm_group(everyone, &all);
    MPI_Group_incl(all, size, members, &group);
    MPI_Comm_create_group(everyone, group, size, &result);
    MPI_Group_free(&group);
    MPI_Group_free(&all);
    free(members);
    return result;
}

static ncclComm_t split(MPI_Comm parent, int colour, int key)
{
    cudaDeviceSynchronize();
    MPI_Comm members = MPI_COMM_NULL;
    MPI_Comm_split(parent, colour, key, &members);
    if (members == MPI_COMM_NULL)
        return NULL;
    int size = 0;
    MPI_Comm_size(members, &size);
    ncclComm_t comm = stand_in_allocate(sizeof *comm + 2 * (size_t)size * sizeof(bool));
    comm->members = members;
    comm->size = size;
    /* A message that is too long is reported from its header. */
    MPI_Comm_set_errhandler(members, MPI_ERRORS_RETURN);
    MPI_Comm_rank(members, &comm->rank);
    cudaGetDevice(&comm->device);
    return comm;
}

ncclResult_t ncclCommInitRank(ncclComm_t *comm, int size, ncclUniqueId id, int rank)
{
    if (stand_in_should_fail(__func__))
        return ncclSystemError;
    struct id_contents contents;
    memcpy(&contents, &id, sizeof contents);
    if (memcmp(contents.mark, id_mark, sizeof id_mark) != 0)
        stand_in_fail(__func__, "the id is not from ncclGetUniqueId");
    if (rank < 0 || rank >= size)
        stand_in_fail(__func__, "the rank is not below the size");
    MPI_Comm members = find_members(contents.maker, size, rank);
    *comm = split(members, 0, rank);
    MPI_Comm_free(&members);
    return ncclSuccess;
}

ncclResult_t ncclCommSplit(ncclComm_t comm, int colour, int key, ncclComm_t *part,
                           ncclConfig_t *config)
{
    if (config || colour < NCCL_SPLIT_NOCOLOR || comm->unfinished)
        stand_in_fail(__func__, "an argument is invalid, or operations are outstanding");
    *part = split(comm->members, colour < 0 ? MPI_UNDEFINED : colour, key);
    return ncclSuccess;
}

ncclResult_t ncclCommDestroy(ncclComm_t comm)
{
    if (comm->unfinished)
        stand_in_fail(__func__, "operations are outstanding");
    int is_finalized = 0;
    MPI_Finalized(&is_finalized);
    if (!is_finalized)
        MPI_Comm_free(&comm->members);
    free(comm);
    return ncclSuccess;
}

ncclResult_t ncclCommCuDevice(ncclComm_t comm, int *device)
{
    *device = comm->device;
    return ncclSuccess;
}

ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t *result)
{
    *result = comm->unfinished && stand_in_should_fail(__func__) ? ncclSystemError : ncclSuccess;
    return ncclSuccess;
}

static size_t size_of(ncclDataType_t type)
{
    static const size_t sizes[] = {
        [ncclInt8] = 1,  [ncclUint8] = 1,  [ncclInt32] = 4,   [ncclUint32] = 4,
        [ncclInt64] = 8, [ncclUint64] = 8, [ncclFloat32] = 4, [ncclFloat64] = 8};
    if (type >= ncclNumTypes || !sizes[type])
        stand_in_fail("a datatype", "NCCL has no such");
    return sizes[type];
}

static size_t share_of(const struct operation *operation)
{
    return operation->header.count * size_of(operation->header.type);
}

static size_t bytes_on(const struct operation *operation, enum extent extent, int rank)
{
    if (extent == NONE || (extent >= ONE_ON_ROOT && rank != operation->header.peer))
        return 0;
    bool is_for_all = extent == ALL || extent == ALL_ON_ROOT;
    return share_of(operation) * (is_for_all ? (size_t)operation->comm->size : 1);
}

static int count_links(const struct operation *operation)
{
    return operation->header.kind <= RECV ? 1 : operation->comm->size;
}

static void start(struct operation *operation)
{
    enum kind kind = operation->header.kind;
    MPI_Comm members = operation->comm->members;
    enum extent extent = kind == RECV ? ONE : kinds[kind].sent;
    operation->links = stand_in_allocate((size_t)count_links(operation) * sizeof(struct link));
    for (int i = 0; i < count_links(operation); i++) {
        struct link *link = &operation->links[i];
        int peer = kind <= RECV ? operation->header.peer : i;
        int source = kind == SEND ? MPI_PROC_NULL : peer;
        int target = kind == RECV ? MPI_PROC_NULL : peer;
        size_t incoming = kind == SEND ? 0 : bytes_on(operation, extent, peer);
        size_t outgoing = bytes_on(operation, kinds[kind].sent, operation->comm->rank);
        link->data = stand_in_allocate(incoming);
        MPI_Irecv(&link->header, sizeof link->header, MPI_BYTE, source, HEADER_TAG, members,
                  &link->requests[0]);
        MPI_Irecv(link->data, (int)incoming, MPI_BYTE, source, DATA_TAG, members,
                  &link->requests[1]);
        MPI_Issend(&operation->header, sizeof link->header, MPI_BYTE, target, HEADER_TAG, members,
                   &link->requests[2]);
        MPI_Issend(operation->send, (int)outgoing, MPI_BYTE, target, DATA_TAG, members,
                   &link->requests[3]);
    }
}

static void check_header(struct header own, struct header other)
{
    const char *name = kinds[own.kind].name;
    if (other.kind != (own.kind == RECV ? SEND : own.kind))
        stand_in_fail(name, "the peer is in another operation");
    if (other.count != own.count || other.type != own.type)
        stand_in_fail(name, "unequal counts or datatypes");
    if (own.kind != RECV && (other.peer != own.peer || other.reduction != own.reduction))
        stand_in_fail(name, "unequal roots or operators");
}

static bool has_arrived(struct operation *operation)
{
    for (int i = 0; i < count_links(operation); i++) {
        struct link *link = &operation->links[i];
        int is_done = 0;
        MPI_Test(&link->requests[0], &is_done, MPI_STATUS_IGNORE);
        if (!is_done)
            return false;
        if (operation->header.kind != SEND)
            check_header(operation->header, link->header);
        MPI_Status statuses[4];
        MPI_Testall(4, link->requests, &is_done, statuses);
        if (!is_done)
            return false;
    }
    return true;
}

#define COMBINE(type, wide)                                                                        \
    do {                                                                                           \
        type left;                                                                                 \
        type right;                                                                                \
        memcpy(&left, kept, sizeof left);                                                          \
        memcpy(&right, offered, sizeof right);                                                     \
        type results[] = {[ncclSum] = (type)((wide)left + (wide)right),                            \
                          [ncclProd] = (type)((wide)left * (wide)right),                           \
                          [ncclMax] = (type)(left > right ? left : right),                         \
                          [ncclMin] = (type)(left < right ? left : right)};                        \
        memcpy(kept, &results[header.reduction], sizeof left);                                     \
    } while (0)

static void combine(char *kept, const char *offered, struct header header)
{
    if (header.type == ncclInt8)
        COMBINE(int8_t, uint64_t);
    else if (header.type == ncclUint8)
        COMBINE(uint8_t, uint64_t);
    else if (header.type == ncclInt32)
        COMBINE(int32_t, uint64_t);
    else if (header.type == ncclUint32)
        COMBINE(uint32_t, uint64_t);
    else if (header.type == ncclInt64)
        COMBINE(int64_t, uint64_t);
    else if (header.type == ncclUint64)
        COMBINE(uint64_t, uint64_t);
    else if (header.type == ncclFloat32)
        COMBINE(float, float);
    else
        COMBINE(double, double);
}

static void deliver(const struct operation *operation, int peer)
{
    struct header header = operation->header;
    enum extent sent = kinds[header.kind].sent;
    enum extent received = kinds[header.kind].received;
    size_t share = share_of(operation);
    if (!operation->recv || (header.kind != RECV && !bytes_on(operation, sent, peer)))
        return;
    const char *from = operation->links[peer].data;
    char *to = operation->recv;
    if (sent == ALL || sent == ALL_ON_ROOT)
        from += (size_t)operation->comm->rank * share;
    if (received == ALL || received == ALL_ON_ROOT)
        to += (size_t)peer * share;
    if (!kinds[header.kind].reduces || peer == 0)
        memcpy(to, from, share);
    else
        for (size_t at = 0; at < share; at += size_of(header.type))
            combine(to + at, from + at, header);
}

static bool run_group(void *work)
{
    struct group *group = work;
    if (stand_in_should_fail("ncclCommGetAsyncError"))
        return false;
    if (group->first && !group->first->links) {
        group->started = MPI_Wtime();
        stand_in_trace("run");
        for (struct operation *operation = group->first; operation; operation = operation->next)
            start(operation);
    }
    for (struct operation *operation; (operation = group->first);) {
        if (!has_arrived(operation)) {
            if (MPI_Wtime() - group->started > PATIENCE_SECONDS)
                stand_in_fail(kinds[operation->header.kind].name, "the peer never came");
            return false;
        }
        for (int i = 0; i < count_links(operation); i++) {
            deliver(operation, i);
            free(operation->links[i].data);
        }
        operation->comm->unfinished--;
        group->first = operation->next;
        free(operation->links);
        free(operation);
    }
    return true;
}

ncclResult_t ncclGroupStart(void)
{
    if (!open_group.depth++)
        open_group.end = &open_group.first;
    lone_message.exists = false;
    return ncclSuccess;
}

/* Whether the operation is the first to need a connection, for which NCCL blocks the host. */
static bool connects(const struct operation *operation)
{
    struct header header = operation->header;
    ncclComm_t comm = operation->comm;
    const char *setting = getenv("NCCL_RUNTIME_CONNECT");
    if (header.kind > RECV ? setting && !strcmp(setting, "0") : header.peer == comm->rank)
        return false;
    bool *is_connected = header.kind > RECV
                             ? &comm->has_run_collective
                             : &comm->is_connected[2 * header.peer + (int)header.kind];
    bool is_first = !*is_connected;
    *is_connected = true;
    return is_first;
}

/* A group waits for all of its streams, and then blocks them all. */
ncclResult_t ncclGroupEnd(void)
{
    if (!open_group.depth)
        stand_in_fail(__func__, "no group is open");
    struct operation *first = open_group.first;
    if (--open_group.depth || !first)
        return ncclSuccess;
    char names[256] = "group";
    bool blocks_host = false;
    for (const struct operation *operation = first; operation; operation = operation->next) {
        stand_in_follow(first->stream, operation->stream);
        blocks_host |= connects(operation);
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, " %s", kinds[operation->header.kind].name);
    }
    stand_in_trace(names);
    struct group *group = stand_in_allocate(sizeof *group);
    group->first = first;
    stand_in_enqueue(first->stream, run_group, group);
    for (const struct operation *operation = first; operation; operation = operation->next)
        stand_in_follow(operation->stream, first->stream);
    open_group.first = NULL;
    if (blocks_host && getenv("STAND_IN_CONNECTS"))
        cudaStreamSynchronize(first->stream);
    return ncclSuccess;
}

/* Buffers may overlap only in the way that NCCL calls in place. */
static void check_overlap(const struct operation *operation, size_t sent, size_t received)
{
    uintptr_t send = (uintptr_t)operation->send;
    uintptr_t recv = (uintptr_t)operation->recv;
    size_t own = (size_t)operation->comm->rank * share_of(operation);
    if (send >= recv + received || recv >= send + sent)
        return;
    if (operation->header.kind == ALLTOALL ||
        send + (sent > received ? own : 0) != recv + (received > sent ? own : 0))
        stand_in_fail(kinds[operation->header.kind].name, "the buffers overlap");
}

static ncclResult_t post(struct header header, const void *send, void *recv, ncclComm_t comm,
                         cudaStream_t stream)
{
    const char *name = kinds[header.kind].name;
    if (stand_in_should_fail(name))
        return ncclSystemError;
    if (header.peer < 0 || header.peer >= comm->size || header.reduction > ncclMin)
        stand_in_fail(name, "the peer, root or operator is invalid");
    bool is_lone_message = header.kind <= RECV && !open_group.depth;
    if (is_lone_message && lone_message.exists && lone_message.kind != header.kind &&
        lone_message.stream == stream && !stand_in_is_idle(stream))
        stand_in_fail(name, "an exchange is not in a group");
    struct operation *operation = stand_in_allocate(sizeof *operation);
    *operation = (struct operation){.header = header, .comm = comm, .stream = stream};
    size_t sent = bytes_on(operation, kinds[header.kind].sent, comm->rank);
    size_t received = bytes_on(operation, kinds[header.kind].received, comm->rank);
    if (sent > INT32_MAX || received > INT32_MAX)
        stand_in_fail(name, "the stand-in moves less than 2 GiB at once");
    operation->send = sent ? stand_in_reach(send, sent, name) : NULL;
    operation->recv = received ? stand_in_reach(recv, received, name) : NULL;
    check_overlap(operation, sent, received);
    comm->unfinished++;
    ncclGroupStart();
    *open_group.end = operation;
    open_group.end = &operation->next;
    ncclGroupEnd();
    lone_message.exists = is_lone_message;
    lone_message.kind = header.kind;
    lone_message.stream = stream;
    return ncclSuccess;
}

ncclResult_t ncclSend(const void *send, size_t count, ncclDataType_t type, int peer,
                      ncclComm_t comm, cudaStream_t stream)
{
    return post((struct header){count, SEND, type, ncclSum, peer}, send, NULL, comm, stream);
}

ncclResult_t ncclRecv(void *recv, size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
                      cudaStream_t stream)
{
    return post((struct header){count, RECV, type, ncclSum, peer}, NULL, recv, comm, stream);
}

ncclResult_t ncclReduce(const void *send, void *recv, size_t count, ncclDataType_t type,
                        ncclRedOp_t reduction, int root, ncclComm_t comm, cudaStream_t stream)
{
    return post((struct header){count, REDUCE, type, reduction, root}, send, recv, comm, stream);
}

#define DEFINE_REDUCTION(name, kind)                                                               \
    ncclResult_t name(const void *send, void *recv, size_t count, ncclDataType_t type,             \
                      ncclRedOp_t reduction, ncclComm_t comm, cudaStream_t stream)                 \
    {                                                                                              \
        return post((struct header){count, kind, type, reduction, 0}, send, recv, comm, stream);   \
    }

#define DEFINE_ROOTED(name, kind)                                                                  \
    ncclResult_t name(const void *send, void *recv, size_t count, ncclDataType_t type, int root,   \
                      ncclComm_t comm, cudaStream_t stream)                                        \
    {                                                                                              \
        return post((struct header){count, kind, type, ncclSum, root}, send, recv, comm, stream);  \
    }

#define DEFINE_ROOTLESS(name, kind)                                                                \
    ncclResult_t name(const void *send, void *recv, size_t count, ncclDataType_t type,             \
                      ncclComm_t comm, cudaStream_t stream)                                        \
    {                                                                                              \
        return post((struct header){count, kind, type, ncclSum, 0}, send, recv, comm, stream);     \
    }

DEFINE_REDUCTION(ncclAllReduce, ALLREDUCE)
DEFINE_REDUCTION(ncclReduceScatter, REDUCE_SCATTER)
DEFINE_ROOTED(ncclBroadcast, BROADCAST)
DEFINE_ROOTED(ncclGather, GATHER)
DEFINE_ROOTED(ncclScatter, SCATTER)
DEFINE_ROOTLESS(ncclAllGather, ALLGATHER)
DEFINE_ROOTLESS(ncclAlltoAll, ALLTOALL)
