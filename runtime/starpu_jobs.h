/* The StarPU target: tiled data, and the tasks and transfers that one process hands to StarPU.
 * StarPU orders them by the handles that they use. */
#ifndef SPMD_RUNTIME_STARPU_JOBS_H
#define SPMD_RUNTIME_STARPU_JOBS_H

#include "runtime/starpu_lifecycle.h"

/* What a kernel gets for one parameter. A vector's tile has one column. */
typedef union {
    struct {
        void *data;
        int64_t rows;
        int64_t columns;
    };
    int64_t integer;
    float f32;
    double f64;
} spmd_task_value;

typedef void spmd_kernel(const spmd_task_value *values);

enum spmd_tree {
    SPMD_BINOMIAL,
    SPMD_CHAIN,
    SPMD_FLAT
};

typedef struct {
    int *items;
    int count;
} spmd_ranks;

/* Every process sees every submission, so all agree on the two lists. */
typedef struct {
    int owner;
    spmd_ranks holders;       /* Of its value, as they got it. Empty until its first use. */
    spmd_ranks contributors;  /* Those with a partial result. */
    bool is_reduced_in_place; /* The value serves as the owner's partial result. */
    /* Both are null until this process needs them, and StarPU allocates them later still. */
    starpu_data_handle_t value;
    starpu_data_handle_t partial;
} spmd_tile;

/* Both ends of a transfer count it, which gives it a tag of its own. */
typedef struct {
    int world_rank;
    uint32_t comm_number; /* What this member calls the communicator. */
    uint32_t sent;
    uint32_t received;
} spmd_task_peer;

/* What all data of one communicator shares, even after that is destroyed. Its members agree on the
 * order of their transfers, but not on how those of another communicator fall between them. */
typedef struct {
    int size;
    spmd_task_peer peers[];
} spmd_task_team;

typedef struct spmd_task_data {
    struct spmd_task_data *next;
    int dimensions;
    int64_t sizes[2];
    int64_t tile_sizes[2];
    int64_t tile_counts[2];
    size_t element_size;
    enum spmd_tree tree;
    spmd_kernel *init;
    spmd_kernel *combine;
    int rank;
    spmd_task_team *team;
    spmd_tile *tiles; /* Null once it is freed. */
    int64_t open_reductions;
    int64_t pending; /* Tasks and transfers of this process. */
} spmd_task_data;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_drained;
} spmd_pending = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

static inline void spmd_add_pending(spmd_task_data *data, int change)
{
    pthread_mutex_lock(&spmd_pending.lock);
    data->pending += change;
    if (!data->pending)
        pthread_cond_broadcast(&spmd_pending.has_drained);
    pthread_mutex_unlock(&spmd_pending.lock);
}

static inline void spmd_await_pending(const spmd_task_data *data)
{
    pthread_mutex_lock(&spmd_pending.lock);
    while (data->pending)
        pthread_cond_wait(&spmd_pending.has_drained, &spmd_pending.lock);
    pthread_mutex_unlock(&spmd_pending.lock);
}

static inline int64_t spmd_tile_extent(const spmd_task_data *data, const spmd_tile *tile, int axis)
{
    int64_t number = tile - data->tiles;
    int64_t index = axis ? number % data->tile_counts[1] : number / data->tile_counts[1];
    int64_t left = data->sizes[axis] - index * data->tile_sizes[axis];
    return left < data->tile_sizes[axis] ? left : data->tile_sizes[axis];
}

/* Registers room for the tile in `*handle`, unless that has been done. */
static inline starpu_data_handle_t spmd_tile_room(const spmd_task_data *data, const spmd_tile *tile,
                                                  starpu_data_handle_t *handle)
{
    if (!*handle)
        starpu_vector_data_register(
            handle, -1, 0,
            (uint32_t)(spmd_tile_extent(data, tile, 0) * spmd_tile_extent(data, tile, 1)),
            data->element_size);
    return *handle;
}

/* One parameter of a task of this process. Without `data`, it is the number in `value`. */
typedef struct {
    spmd_task_data *data;
    const spmd_tile *tile;
    starpu_data_handle_t handle;
    enum starpu_data_access_mode mode;
    spmd_task_value value;
} spmd_job_part;

typedef struct {
    spmd_kernel *kernel;
    int count;
    struct spmd_job_source {
        spmd_task_data *data;
        int buffer;
    } * sources;
    spmd_task_value values[];
} spmd_job;

static inline void spmd_run_job(void *buffers[], void *argument)
{
    spmd_job *job = argument;
    for (int i = 0; i < job->count; i++)
        if (job->sources[i].data)
            job->values[i].data = (void *)STARPU_VECTOR_GET_PTR(buffers[job->sources[i].buffer]);
    job->kernel(job->values);
    spmd_starpu_idle.rounds = 0;
    spmd_starpu_idle.nanoseconds = 0;
    for (int i = 0; i < job->count; i++)
        if (job->sources[i].data)
            spmd_add_pending(job->sources[i].data, -1);
}

/* A tile that is passed twice is one buffer, with a mode that allows both uses. */
static inline int spmd_add_buffer(struct starpu_task *task, const spmd_job_part *part)
{
    starpu_data_handle_t *handles = task->dyn_handles ? task->dyn_handles : task->handles;
    enum starpu_data_access_mode *modes = task->dyn_modes ? task->dyn_modes : task->modes;
    int buffer = 0;
    while (buffer < task->nbuffers && handles[buffer] != part->handle)
        buffer++;
    bool is_new = buffer == task->nbuffers;
    task->nbuffers += is_new;
    handles[buffer] = part->handle;
    modes[buffer] = is_new || modes[buffer] == part->mode ? part->mode : STARPU_RW;
    return buffer;
}

static inline void spmd_start_job(spmd_kernel *kernel, int count, const spmd_job_part *parts)
{
    static struct starpu_codelet codelet = {
        .cpu_funcs = {spmd_run_job}, .nbuffers = STARPU_VARIABLE_NBUFFERS, .name = "kernel"};
    struct starpu_task *task = starpu_task_create();
    size_t each = sizeof(spmd_task_value) + sizeof(struct spmd_job_source);
    task->cl = &codelet;
    task->cl_arg_size = sizeof(spmd_job) + (size_t)count * each;
    task->cl_arg_free = 1;
    spmd_job *job = task->cl_arg = spmd_allocated(malloc(task->cl_arg_size));
    *job = (spmd_job){kernel, count, (void *)&job->values[count]};
    if (count > STARPU_NMAXBUFS) {
        task->dyn_handles = spmd_new(count, sizeof(starpu_data_handle_t));
        task->dyn_modes = spmd_new(count, sizeof *task->dyn_modes);
    }
    for (int i = 0; i < count; i++) {
        const spmd_job_part *part = &parts[i];
        job->values[i] = part->value;
        job->sources[i].data = part->data;
        if (!part->data)
            continue;
        job->values[i].rows = spmd_tile_extent(part->data, part->tile, 0);
        job->values[i].columns = spmd_tile_extent(part->data, part->tile, 1);
        job->sources[i].buffer = spmd_add_buffer(task, part);
        spmd_add_pending(part->data, 1);
    }
    spmd_starpu_check(starpu_task_submit(task), "submit a task");
}

static inline void spmd_end_transfer(void *data)
{
    spmd_add_pending(data, -1);
}

static inline starpu_mpi_tag_t spmd_transfer_tag(const spmd_task_peer *sender, uint32_t number)
{
    return (starpu_mpi_tag_t)(sender->comm_number & INT32_MAX) << 32 | number;
}

static inline void spmd_send_tile(spmd_task_data *data, starpu_data_handle_t handle, int to)
{
    spmd_task_peer *peer = &data->team->peers[to];
    starpu_mpi_tag_t tag = spmd_transfer_tag(&data->team->peers[data->rank], peer->sent++);
    spmd_add_pending(data, 1);
    spmd_starpu_check(starpu_mpi_isend_detached(handle, peer->world_rank, tag, spmd_starpu.world,
                                                spmd_end_transfer, data),
                      "send a tile");
}

static inline void spmd_receive_tile(spmd_task_data *data, starpu_data_handle_t handle, int from)
{
    spmd_task_peer *peer = &data->team->peers[from];
    spmd_add_pending(data, 1);
    spmd_starpu_check(starpu_mpi_irecv_detached(handle, peer->world_rank,
                                                spmd_transfer_tag(peer, peer->received++),
                                                spmd_starpu.world, spmd_end_transfer, data),
                      "receive a tile");
}

#endif
