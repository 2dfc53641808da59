/* The NCCL target: start-up, shut-down, communicators and memory. MPI's own errors end the job. */
#ifndef SPMD_RUNTIME_NCCL_COMMUNICATORS_H
#define SPMD_RUNTIME_NCCL_COMMUNICATORS_H

#include "runtime/nccl_requests.h"

/* Each model has a world and a self of its own. A self is set up when it is first used. */
enum {
    SPMD_NCCL_MODELS = 16
};
static struct {
    spmd_nccl_comm worlds[SPMD_NCCL_MODELS];
    spmd_nccl_comm selves[SPMD_NCCL_MODELS];
    unsigned finalized_models;
    int64_t contexts;
} spmd_nccl_models;

/* Takes over `members`, which has the ranks of the NCCL communicator. */
static inline void spmd_nccl_set_up(spmd_nccl_comm *comm, MPI_Comm members)
{
    comm->owner = &spmd_nccl;
    comm->arrivals = members;
    MPI_Comm_rank(members, &comm->rank);
    MPI_Comm_size(members, &comm->size);
    if (!spmd_nccl_agrees_on_order)
        return;
    MPI_Comm_dup(members, &comm->votes);
    comm->world_ranks = spmd_new(comm->size, sizeof(int));
    MPI_Allgather(&spmd_nccl.rank, 1, MPI_INT, comm->world_ranks, 1, MPI_INT, members);
    MPI_Allreduce(&spmd_nccl_models.contexts, &comm->context, 1, MPI_INT64_T, MPI_MAX, members);
    spmd_nccl_models.contexts = comm->context + 1;
}

/* NCCL connects two processes in their first message, and blocks the host until both are there.
 * A blocked host answers no offer and joins no vote, so all connect while they are together. */
static inline void spmd_nccl_connect(const spmd_nccl_comm *comm)
{
    if (!spmd_nccl_agrees_on_order || comm->size == 1)
        return;
    spmd_nccl_side bytes = {.bytes = comm->size};
    spmd_nccl_place(&bytes, true);
    SPMD_NCCL(ncclGroupStart());
    for (int peer = 0; peer < comm->size; peer++) {
        if (peer == comm->rank)
            continue;
        SPMD_NCCL(ncclSend(bytes.memory + comm->rank, 1, ncclUint8, peer, comm->handle,
                           spmd_nccl.stream));
        SPMD_NCCL(
            ncclRecv(bytes.memory + peer, 1, ncclUint8, peer, comm->handle, spmd_nccl.stream));
    }
    SPMD_NCCL(ncclGroupEnd());
    SPMD_CUDA(cudaStreamSynchronize(spmd_nccl.stream));
    spmd_nccl_release(&bytes);
}

static inline void spmd_nccl_bootstrap(spmd_nccl_comm *comm, MPI_Comm model)
{
    MPI_Comm members = MPI_COMM_NULL;
    MPI_Comm_dup(model, &members);
    spmd_nccl_set_up(comm, members);
    ncclUniqueId id = {{0}};
    if (comm->rank == 0)
        SPMD_NCCL(ncclGetUniqueId(&id));
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, members);
    SPMD_NCCL(ncclCommInitRank(&comm->handle, comm->size, id, comm->rank));
    spmd_nccl_connect(comm);
    comm->is_predefined = true;
}

static inline void spmd_nccl_tear_down(spmd_nccl_comm *comm)
{
    if (!comm->handle)
        return;
    SPMD_NCCL(ncclCommDestroy(comm->handle));
    MPI_Comm_free(&comm->arrivals);
    if (comm->world_ranks)
        MPI_Comm_free(&comm->votes);
    free(comm->world_ranks);
    *comm = (spmd_nccl_comm){0};
}

static inline spmd_nccl_comm *spmd_nccl_open(spmd_comm comm)
{
    spmd_nccl_comm *own = comm;
    if (!own)
        spmd_stop("a null communicator is used");
    if (!spmd_nccl.is_running)
        spmd_stop("a communicator is used before init or after finalize");
    spmd_check_owner(own, &spmd_nccl);
    if (!own->handle) {
        spmd_nccl_await_idle();
        spmd_nccl_bootstrap(own, MPI_COMM_SELF);
    }
    return own;
}

/* Also until nothing is left that others could be waiting for. */
static inline void spmd_nccl_serve_until(MPI_Request *arrival)
{
    for (int is_done = 0; !is_done || spmd_nccl.open_votes || spmd_nccl.agreed.first;) {
        spmd_nccl_progress();
        MPI_Test(arrival, &is_done, MPI_STATUS_IGNORE);
    }
}

/* Serves the others until all members are here, so that the host may then block. */
static inline void spmd_nccl_meet(MPI_Comm members, const spmd_nccl_comm *comm)
{
    if (spmd_nccl_agrees_on_order || spmd_hybrid.drive) {
        while (spmd_nccl.offers.first || (comm && comm->votes_started < comm->collectives_started))
            spmd_nccl_progress();
        MPI_Request arrival = MPI_REQUEST_NULL;
        MPI_Ibarrier(members, &arrival);
        spmd_nccl_serve_until(&arrival);
    }
    spmd_nccl_await_idle();
}

static inline int spmd_nccl_count_devices(void)
{
    int count = 0;
    cudaError_t result = cudaGetDeviceCount(&count);
    if (result == cudaSuccess && count > 0)
        return count;
    char message[256];
    snprintf(message, sizeof message, "no GPU was found, and the nccl target needs one (%s)",
             cudaGetErrorString(result == cudaSuccess ? cudaErrorNoDevice : result));
    spmd_stop(message);
}

/* A launcher may show each process only its own device. */
static inline void spmd_nccl_choose_device(int devices)
{
    MPI_Comm host = MPI_COMM_NULL;
    MPI_Comm_split_type(spmd_nccl.envelopes, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    if (devices > 1)
        MPI_Comm_rank(host, &spmd_nccl.device);
    MPI_Comm_free(&host);
    if (spmd_nccl.device >= devices)
        spmd_stop("the nccl target needs a GPU for each process, and this host has too few");
    SPMD_CUDA(cudaSetDevice(spmd_nccl.device));
}

/* POSIX's setenv, which C11's headers do not declare. */
extern int spmd_nccl_set_variable(const char *name, const char *value, int replaces)
    SPMD_SYMBOL("setenv");

/* Open MPI's shmem_finalize ends MPI too. */
static inline bool spmd_nccl_has_mpi_ended(void)
{
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    return has_ended;
}

/* A program that ends with no finalize is left to the launcher, which ends the others. */
static inline void spmd_nccl_end_mpi(void)
{
    fflush(stdout);
    if ((spmd_nccl_models.finalized_models || spmd_hybrid.end_mpi) && !spmd_nccl_has_mpi_ended())
        MPI_Finalize();
}

/* Any library of a hybrid may start first and finalize last, so MPI ends after all other exit
 * handlers. `models` has one bit for each model of the program. The first call starts them all. */
static __attribute__((constructor)) void spmd_nccl_hold_mpi(void)
{
    spmd_hybrid.needs_mpi = true;
    atexit(spmd_nccl_end_mpi);
}
static inline void spmd_nccl_init(unsigned models)
{
    if (spmd_nccl.is_running)
        return;
    int devices = spmd_nccl_count_devices();
    /* As spmd_nccl_connect does for messages, this makes collectives connect at once. */
    if (spmd_nccl_agrees_on_order)
        spmd_nccl_set_variable("NCCL_RUNTIME_CONNECT", "0", 1);
    int is_started = 0;
    MPI_Initialized(&is_started);
    if (!is_started)
        MPI_Init(NULL, NULL);
    MPI_Comm_dup(MPI_COMM_WORLD, &spmd_nccl.envelopes);
    MPI_Comm_rank(spmd_nccl.envelopes, &spmd_nccl.rank);
    MPI_Comm_size(spmd_nccl.envelopes, &spmd_nccl.size);
    spmd_nccl_choose_device(devices);
    SPMD_CUDA(cudaStreamCreate(&spmd_nccl.stream));
    SPMD_CUDA(cudaEventCreateWithFlags(&spmd_nccl.latest_launch, cudaEventDisableTiming));
    spmd_nccl.latest_stream = spmd_nccl.stream;
    spmd_nccl_pool.await_idle = spmd_nccl_await_idle;
    spmd_nccl.is_running = true;
    for (int model = 0; model < SPMD_NCCL_MODELS; model++) {
        if (!(models >> model & 1))
            continue;
        spmd_nccl_models.selves[model].owner = &spmd_nccl;
        spmd_nccl_bootstrap(&spmd_nccl_models.worlds[model], spmd_nccl.envelopes);
        spmd_nccl.messages = spmd_nccl_models.worlds[model].handle;
    }
    if (spmd_nccl_agrees_on_order)
        spmd_hybrid.serve = spmd_nccl_serve;
}

static inline void spmd_nccl_shut_down(void)
{
    if (!spmd_nccl.is_running || spmd_nccl_has_mpi_ended())
        return;
    spmd_nccl_meet(spmd_nccl.envelopes, NULL);
    spmd_nccl.is_running = false;
    for (int model = 0; model < SPMD_NCCL_MODELS; model++) {
        spmd_nccl_tear_down(&spmd_nccl_models.worlds[model]);
        spmd_nccl_tear_down(&spmd_nccl_models.selves[model]);
    }
    spmd_nccl_empty_pool();
    SPMD_CUDA(cudaEventDestroy(spmd_nccl.latest_launch));
    SPMD_CUDA(cudaStreamDestroy(spmd_nccl.stream));
}

/* NCCL ends with the last model, or at exit if that model has no finalize. */
static inline void spmd_nccl_finalize(int model, unsigned models)
{
    if (!spmd_nccl_models.finalized_models)
        atexit(spmd_nccl_shut_down);
    spmd_nccl_models.finalized_models |= 1U << model;
    if (spmd_nccl_models.finalized_models == models)
        spmd_nccl_shut_down();
}

static inline _Noreturn void spmd_nccl_abort(spmd_comm comm, int code)
{
    (void)comm;
    fflush(NULL);
    if (spmd_nccl.is_running)
        MPI_Abort(MPI_COMM_WORLD, code);
    _Exit(code);
}

static inline spmd_comm spmd_nccl_world(int model)
{
    return &spmd_nccl_models.worlds[model];
}

static inline spmd_comm spmd_nccl_self(int model)
{
    return &spmd_nccl_models.selves[model];
}

static inline int spmd_nccl_rank(spmd_comm comm)
{
    return spmd_nccl_open(comm)->rank;
}

static inline int spmd_nccl_size(spmd_comm comm)
{
    return spmd_nccl_open(comm)->size;
}

static inline int spmd_nccl_device(spmd_comm comm)
{
    int device = 0;
    SPMD_NCCL(ncclCommCuDevice(spmd_nccl_open(comm)->handle, &device));
    return device;
}

/* MPI splits first, and its ranks are NCCL's keys, so that the two agree. */
static inline spmd_comm spmd_nccl_split(spmd_comm comm, int colour, int key)
{
    spmd_nccl_comm *parent = spmd_nccl_open(comm);
    spmd_nccl_meet(parent->arrivals, parent);
    MPI_Comm members = MPI_COMM_NULL;
    MPI_Comm_split(parent->arrivals, colour < 0 ? MPI_UNDEFINED : colour, key, &members);
    spmd_nccl_comm part = {0};
    if (colour >= 0)
        spmd_nccl_set_up(&part, members);
    SPMD_NCCL(ncclCommSplit(parent->handle, colour < 0 ? NCCL_SPLIT_NOCOLOR : colour, part.rank,
                            &part.handle, NULL));
    if (colour < 0)
        return NULL;
    spmd_nccl_connect(&part);
    return memcpy(spmd_new(1, sizeof part), &part, sizeof part);
}

static inline spmd_comm spmd_nccl_split_strided(spmd_comm comm, int start, int stride, int size)
{
    int position = spmd_strided_position(spmd_nccl_rank(comm), start, stride, size);
    return spmd_nccl_split(comm, position == SPMD_NO_POSITION ? -1 : 0, position);
}

static inline spmd_comm spmd_nccl_duplicate(spmd_comm comm)
{
    return spmd_nccl_split(comm, 0, 0);
}

/* A program may destroy a null communicator, or its world. */
static inline void spmd_nccl_destroy(spmd_comm comm)
{
    spmd_nccl_comm *own = comm;
    if (!own || !own->handle || own->is_predefined)
        return;
    spmd_nccl_meet(spmd_nccl_open(comm)->arrivals, own);
    spmd_nccl_tear_down(own);
    /* Through a volatile, or compilers warn of a path on which a world is freed. */
    void *volatile memory = own;
    free(memory);
}

/* Managed memory, which both the host and NCCL use as it is. Its size is kept in front of it, in
 * room that preserves CUDA's alignment. */
enum {
    SPMD_NCCL_HEADER_BYTES = 256
};
static inline void *spmd_nccl_malloc(spmd_comm comm, int64_t bytes)
{
    spmd_nccl_open(comm);
    spmd_nccl_await_idle();
    void *memory = NULL;
    SPMD_CUDA(cudaMallocManaged(&memory, (size_t)spmd_product(bytes, 1) + SPMD_NCCL_HEADER_BYTES,
                                cudaMemAttachGlobal));
    SPMD_STORE(int64_t, memory, bytes);
    return (char *)memory + SPMD_NCCL_HEADER_BYTES;
}

static inline void spmd_nccl_free(spmd_comm comm, void *memory)
{
    (void)comm;
    if (!memory)
        return;
    spmd_nccl_await_idle();
    SPMD_CUDA(cudaFree((char *)memory - SPMD_NCCL_HEADER_BYTES));
}

static inline void *spmd_nccl_realloc(spmd_comm comm, void *memory, int64_t bytes)
{
    void *larger = spmd_nccl_malloc(comm, bytes);
    if (memory) {
        int64_t old_bytes = SPMD_LOAD(int64_t, (char *)memory - SPMD_NCCL_HEADER_BYTES);
        memcpy(larger, memory, (size_t)(old_bytes < bytes ? old_bytes : bytes));
    }
    spmd_nccl_free(comm, memory);
    return larger;
}

static inline double spmd_nccl_time(void)
{
    return spmd_read_clock(spmd_nccl.is_running ? MPI_Wtime : NULL);
}

#endif
