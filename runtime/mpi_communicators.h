/* The MPI target: start-up, shut-down, communicators and memory. MPI's own errors end the job. */
#ifndef SPMD_RUNTIME_MPI_COMMUNICATORS_H
#define SPMD_RUNTIME_MPI_COMMUNICATORS_H

#include "runtime/buffers.h"

#include <mpi.h>

typedef struct {
    const void *owner;
    MPI_Comm handle;
    int rank;
    int size; /* 0 before start-up and after shut-down. */
    bool is_predefined;
    /* For tasks: each member's number for it, unless it is predefined, and what its data share. */
    uint32_t *numbers;
    void *team;
} spmd_mpi_comm;

/* Each model has a world and a self of its own, so that its messages meet no other model's. */
enum {
    SPMD_MPI_MODELS = 16
};
static struct {
    spmd_mpi_comm worlds[SPMD_MPI_MODELS];
    spmd_mpi_comm selves[SPMD_MPI_MODELS];
    bool is_running;
    unsigned finalized_models;
    void (*number_for_tasks)(spmd_mpi_comm *comm);
    void (*finish_tasks)(void);
    void (*finish_sends)(void);
    void (*free_datatypes)(void);
    void (*make_silent_world)(void);
    void (*open_globals)(void);
    bool (*leave_windows)(void);
} spmd_mpi;

static inline spmd_mpi_comm spmd_mpi_describe(MPI_Comm handle, bool is_predefined)
{
    spmd_mpi_comm comm = {.owner = &spmd_mpi, .handle = handle, .is_predefined = is_predefined};
    MPI_Comm_rank(handle, &comm.rank);
    MPI_Comm_size(handle, &comm.size);
    return comm;
}

static inline spmd_mpi_comm *spmd_mpi_open(spmd_comm comm)
{
    if (!comm)
        spmd_stop("a null communicator is used");
    if (!spmd_mpi.is_running)
        spmd_stop("a communicator is used before init or after finalize");
    spmd_check_owner(comm, &spmd_mpi);
    return comm;
}

/* `models` has one bit for each model of the program. The first call starts them all. */
static inline void spmd_mpi_init(unsigned models)
{
    if (spmd_mpi.is_running)
        return;
    int is_started = 0;
    MPI_Initialized(&is_started);
    if (!is_started)
        MPI_Init(NULL, NULL);
    for (int model = 0; model < SPMD_MPI_MODELS; model++) {
        if (!(models >> model & 1))
            continue;
        MPI_Comm world = MPI_COMM_WORLD;
        MPI_Comm self = MPI_COMM_SELF;
        if (spmd_mpi.is_running) {
            MPI_Comm_dup(MPI_COMM_WORLD, &world);
            MPI_Comm_dup(MPI_COMM_SELF, &self);
        }
        spmd_mpi.worlds[model] = spmd_mpi_describe(world, true);
        spmd_mpi.selves[model] = spmd_mpi_describe(self, true);
        spmd_mpi.is_running = true;
    }
    if (spmd_mpi.make_silent_world)
        spmd_mpi.make_silent_world();
    if (spmd_mpi.open_globals)
        spmd_mpi.open_globals();
}

/* Open MPI's shmem_finalize ends MPI too. */
static inline bool spmd_mpi_has_ended(void)
{
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    return has_ended;
}

static inline void spmd_mpi_end(void)
{
    if (spmd_hybrid.close_windows)
        spmd_hybrid.close_windows();
    if (!spmd_mpi_has_ended())
        MPI_Finalize();
}

/* The program may go on using the memory of its windows, so MPI then lasts until exit. */
static inline void spmd_mpi_shut_down(void)
{
    if (!spmd_mpi.is_running || spmd_mpi_has_ended())
        return;
    if (spmd_mpi.finish_tasks)
        spmd_mpi.finish_tasks();
    spmd_mpi.is_running = false;
    if (spmd_mpi.finish_sends)
        spmd_mpi.finish_sends();
    bool has_windows = spmd_mpi.leave_windows && spmd_mpi.leave_windows();
    if (spmd_mpi.free_datatypes)
        spmd_mpi.free_datatypes();
    fflush(stdout);
    spmd_hybrid.end_mpi = spmd_mpi_end;
    if (!spmd_hybrid.needs_mpi && (!has_windows || atexit(spmd_mpi_end)))
        spmd_mpi_end();
}

/* MPI ends with the last model, or at exit if that model has no finalize. */
static inline void spmd_mpi_finalize(int model, unsigned models)
{
    bool is_first = !spmd_mpi.finalized_models;
    spmd_mpi.finalized_models |= 1U << model;
    if (spmd_mpi.finalized_models == models)
        spmd_mpi_shut_down();
    else if (is_first)
        atexit(spmd_mpi_shut_down);
}

static inline _Noreturn void spmd_mpi_abort(spmd_comm comm, int code)
{
    (void)comm;
    fflush(NULL);
    if (spmd_mpi.is_running)
        MPI_Abort(MPI_COMM_WORLD, code);
    _Exit(code);
}

static inline spmd_comm spmd_mpi_world(int model)
{
    return &spmd_mpi.worlds[model];
}

static inline spmd_comm spmd_mpi_self(int model)
{
    return &spmd_mpi.selves[model];
}

static inline int spmd_mpi_rank(spmd_comm comm)
{
    return spmd_mpi_open(comm)->rank;
}

static inline int spmd_mpi_size(spmd_comm comm)
{
    return spmd_mpi_open(comm)->size;
}

/* MPI knows no devices. Each process counts as one, numbered as in the world. */
static inline int spmd_mpi_device(spmd_comm comm)
{
    spmd_mpi_open(comm);
    return spmd_mpi_describe(MPI_COMM_WORLD, true).rank;
}

static inline spmd_comm spmd_mpi_adopt(MPI_Comm handle)
{
    if (handle == MPI_COMM_NULL)
        return NULL;
    spmd_mpi_comm *comm = spmd_new(1, sizeof *comm);
    *comm = spmd_mpi_describe(handle, false);
    if (spmd_mpi.number_for_tasks)
        spmd_mpi.number_for_tasks(comm);
    return comm;
}

/* The handle for a call that has no non-blocking form. In a hybrid the members meet first, since
 * one of them may need the other library to be driven before it can come. */
static inline MPI_Comm spmd_mpi_assembled(spmd_comm comm)
{
    MPI_Comm handle = spmd_mpi_open(comm)->handle;
    MPI_Request meeting = MPI_REQUEST_NULL;
    if (spmd_hybrid.drive || spmd_hybrid.serve)
        MPI_Ibarrier(handle, &meeting);
    for (int has_met = 0; !has_met && spmd_drive_others();)
        MPI_Test(&meeting, &has_met, MPI_STATUS_IGNORE);
    MPI_Wait(&meeting, MPI_STATUS_IGNORE);
    return handle;
}

static inline spmd_comm spmd_mpi_split(spmd_comm comm, int colour, int key)
{
    MPI_Comm part = MPI_COMM_NULL;
    MPI_Comm_split(spmd_mpi_assembled(comm), colour < 0 ? MPI_UNDEFINED : colour, key, &part);
    return spmd_mpi_adopt(part);
}

static inline spmd_comm spmd_mpi_split_strided(spmd_comm comm, int start, int stride, int size)
{
    int position = spmd_strided_position(spmd_mpi_rank(comm), start, stride, size);
    return spmd_mpi_split(comm, position < 0 ? -1 : 0, position);
}

static inline spmd_comm spmd_mpi_duplicate(spmd_comm comm)
{
    MPI_Comm copy = MPI_COMM_NULL;
    MPI_Comm_dup(spmd_mpi_assembled(comm), &copy);
    return spmd_mpi_adopt(copy);
}

/* As in SHMEM and NCCL, a program may destroy a null communicator, or its world. */
static inline void spmd_mpi_destroy(spmd_comm comm)
{
    spmd_mpi_comm *own = comm;
    if (!own || own->is_predefined)
        return;
    MPI_Comm_free(&spmd_mpi_open(comm)->handle);
    free(own->numbers);
    /* Through a volatile, or compilers warn of a path on which a world is freed. */
    void *volatile memory = own;
    free(memory);
}

static inline void *spmd_mpi_malloc(spmd_comm comm, int64_t bytes)
{
    spmd_mpi_open(comm);
    return spmd_new(bytes, 1);
}

static inline void *spmd_mpi_realloc(spmd_comm comm, void *memory, int64_t bytes)
{
    spmd_mpi_open(comm);
    return spmd_allocated(realloc(memory, bytes ? (size_t)spmd_product(bytes, 1) : 1));
}

static inline void spmd_mpi_free(spmd_comm comm, void *memory)
{
    (void)comm;
    free(memory);
}

static inline double spmd_mpi_time(void)
{
    return spmd_read_clock(spmd_mpi.is_running ? MPI_Wtime : NULL);
}

#endif
