/* The StarPU target: the operations of the task dialect. A vector is a matrix of one column. */
#ifndef SPMD_RUNTIME_STARPU_TASKS_H
#define SPMD_RUNTIME_STARPU_TASKS_H

#include "runtime/starpu_trees.h"

static inline _Noreturn __attribute__((format(printf, 1, 2))) void
spmd_stop_tasks(const char *format, ...)
{
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    spmd_stop(message);
}

static inline void spmd_check_submitter(void)
{
    if (!spmd_starpu.is_running)
        spmd_stop("a task operation is used before init or after finalize");
    if (starpu_worker_get_id() >= 0)
        spmd_stop("a task operation is used in a kernel");
}

static inline spmd_task_data *spmd_open_data(spmd_tiled tiled)
{
    spmd_task_data *data = tiled;
    spmd_check_submitter();
    if (!data || !data->tiles)
        spmd_stop("a matrix or vector is used before task.create or after task.free");
    return data;
}

static inline spmd_tile *spmd_tile_at(const spmd_task_data *data, int64_t row, int64_t column)
{
    const int64_t *counts = data->tile_counts;
    if (row >= 0 && row < counts[0] && column >= 0 && column < counts[1])
        return &data->tiles[row * counts[1] + column];
    if (data->dimensions == 1)
        spmd_stop_tasks("tile %lld is outside a vector of %lld tiles", (long long)row,
                        (long long)counts[0]);
    spmd_stop_tasks("tile (%lld, %lld) is outside a matrix of %lld x %lld tiles", (long long)row,
                    (long long)column, (long long)counts[0], (long long)counts[1]);
}

static inline int spmd_checked_rank(const spmd_task_data *data, int64_t rank, const char *role)
{
    if (rank < 0 || rank >= data->team->size)
        spmd_stop_tasks("%s is %lld, but the communicator has the ranks 0 to %d", role,
                        (long long)rank, data->team->size - 1);
    return (int)rank;
}

static inline void spmd_task_wait(spmd_tiled tiled)
{
    spmd_task_data *data = spmd_open_data(tiled);
    spmd_settle_data(data);
    spmd_await_pending(data);
}

/* The description itself stays, so that a later use is noticed. */
static inline void spmd_task_free(spmd_tiled tiled)
{
    spmd_task_data *data = tiled;
    spmd_task_wait(data);
    for (int64_t i = 0; i < data->tile_counts[0] * data->tile_counts[1]; i++) {
        if (data->tiles[i].value)
            starpu_data_unregister_no_coherency(data->tiles[i].value);
        free(data->tiles[i].holders.items);
        free(data->tiles[i].contributors.items);
    }
    free(data->tiles);
    data->tiles = NULL;
}

static spmd_task_data *spmd_newest_data;

static inline void spmd_free_all_data(void)
{
    for (spmd_task_data *data = spmd_newest_data; data; data = data->next)
        spmd_settle_data(data);
    for (spmd_task_data *data = spmd_newest_data; data; data = data->next)
        if (data->tiles)
            spmd_task_free(data);
}

static inline uint32_t spmd_comm_number(const spmd_mpi_comm *comm, int rank)
{
    if (comm->numbers)
        return comm->numbers[rank];
    return comm->size > 1 ? (uint32_t)(comm - spmd_mpi.worlds) : 0;
}

static inline spmd_task_team *spmd_team_of(spmd_mpi_comm *comm)
{
    if (comm->team)
        return comm->team;
    spmd_task_team *team =
        spmd_allocated(calloc(1, sizeof *team + (size_t)comm->size * sizeof *team->peers));
    team->size = comm->size;
    MPI_Group members = MPI_GROUP_NULL;
    MPI_Group world = MPI_GROUP_NULL;
    MPI_Comm_group(comm->handle, &members);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    for (int rank = 0; rank < comm->size; rank++) {
        MPI_Group_translate_ranks(members, 1, &rank, world, &team->peers[rank].world_rank);
        team->peers[rank].comm_number = spmd_comm_number(comm, rank);
    }
    MPI_Group_free(&members);
    MPI_Group_free(&world);
    return comm->team = team;
}

static inline void spmd_count_tiles(spmd_task_data *data)
{
    int64_t bytes = (int64_t)data->element_size;
    for (int axis = 0; axis < 2; axis++) {
        int64_t size = data->sizes[axis];
        int64_t tile = data->tile_sizes[axis];
        if (size < 0)
            spmd_stop("a size of a matrix or vector is negative");
        if (tile <= 0)
            spmd_stop("a size of a tile is not positive");
        data->tile_counts[axis] = size / tile + (size % tile != 0);
        bytes = spmd_product(bytes, size < tile ? size : tile);
    }
    if (bytes > INT32_MAX)
        spmd_stop("a tile has more than 2147483647 bytes, the most that StarPU moves at once");
}

/* Gets the indices of a tile, and then the operands of the mapping. */
typedef int32_t spmd_mapping(const spmd_task_value *values);

static inline int64_t spmd_cyclic_owner(int dimensions, const spmd_task_value *values)
{
    int64_t row = values[0].integer % values[dimensions].integer;
    if (dimensions == 1)
        return row;
    return values[1].integer % values[3].integer + spmd_product(values[3].integer, row);
}

/* `shape` has the sizes, the element and the tree. `values` starts with room for the indices.
 * Without a mapping, the rest is the grid of a cyclic one. */
static inline spmd_tiled spmd_task_create(spmd_comm comm, spmd_task_data shape,
                                          spmd_mapping *mapping, spmd_task_value *values)
{
    spmd_mpi_comm *members = spmd_mpi_open(comm);
    spmd_check_submitter();
    spmd_task_data *data = spmd_new(1, sizeof *data);
    *data = shape;
    data->rank = members->rank;
    data->team = spmd_team_of(members);
    spmd_count_tiles(data);
    for (int axis = 0; !mapping && axis < data->dimensions; axis++)
        if (values[data->dimensions + axis].integer <= 0)
            spmd_stop("a size of a cyclic mapping's grid is not positive");
    int64_t count = spmd_product(data->tile_counts[0], data->tile_counts[1]);
    data->tiles = spmd_allocated(calloc((size_t)count + 1, sizeof *data->tiles));
    for (int64_t i = 0; i < count; i++) {
        values[0].integer = i / data->tile_counts[1];
        if (data->dimensions == 2)
            values[1].integer = i % data->tile_counts[1];
        int64_t owner = mapping ? mapping(values) : spmd_cyclic_owner(data->dimensions, values);
        data->tiles[i].owner = spmd_checked_rank(data, owner, "the owner of a tile");
    }
    data->next = spmd_newest_data;
    spmd_starpu.free_data = spmd_free_all_data;
    return spmd_newest_data = data;
}

static inline void spmd_task_reduction(spmd_tiled tiled, spmd_kernel *init, spmd_kernel *combine)
{
    spmd_task_data *data = spmd_open_data(tiled);
    spmd_settle_data(data);
    data->init = init;
    data->combine = combine;
}

static inline int32_t spmd_task_owner(spmd_tiled tiled, int64_t row, int64_t column)
{
    const spmd_task_data *data = tiled;
    return spmd_tile_at(data && data->tiles ? data : spmd_open_data(tiled), row, column)->owner;
}

enum spmd_access {
    SPMD_VALUE,
    SPMD_READ,
    SPMD_WRITE,
    SPMD_READ_WRITE,
    SPMD_COMMUTE,
    SPMD_REDUCE
};

typedef struct {
    enum spmd_access access;
    spmd_tiled data;
    int64_t row;
    int64_t column;
    spmd_task_value value;
} spmd_task_argument;

static inline spmd_tile *spmd_tile_of(const spmd_task_argument *argument)
{
    return spmd_tile_at(argument->data, argument->row, argument->column);
}

/* Checks the arguments, and returns the rank that runs the task. */
static inline int spmd_place_task(int count, const spmd_task_argument *arguments,
                                  const int32_t *chosen)
{
    const spmd_task_data *first = NULL;
    int rank = -1;
    for (int i = 0; i < count; i++) {
        if (arguments[i].access == SPMD_VALUE)
            continue;
        spmd_task_data *data = spmd_open_data(arguments[i].data);
        const spmd_tile *tile = spmd_tile_of(&arguments[i]);
        first = first ? first : data;
        if (data->team != first->team)
            spmd_stop("the tiles of a task belong to different communicators");
        if (arguments[i].access == SPMD_REDUCE && !data->combine)
            spmd_stop("a task reduces into a matrix or vector that has no task.reduction");
        if (chosen)
            rank = spmd_checked_rank(data, *chosen, "the rank of a task");
        else if (rank < 0 && arguments[i].access != SPMD_READ)
            rank = tile->owner;
    }
    return rank;
}

static inline spmd_job_part spmd_part_for(const spmd_task_argument *argument)
{
    static const enum starpu_data_access_mode modes[] = {
        [SPMD_READ] = STARPU_R,
        [SPMD_WRITE] = STARPU_W,
        [SPMD_READ_WRITE] = STARPU_RW,
        [SPMD_COMMUTE] = STARPU_RW | STARPU_COMMUTE,
        [SPMD_REDUCE] = STARPU_RW | STARPU_COMMUTE,
    };
    if (argument->access == SPMD_VALUE)
        return (spmd_job_part){.value = argument->value};
    spmd_tile *tile = spmd_tile_of(argument);
    starpu_data_handle_t handle = argument->access == SPMD_REDUCE
                                      ? spmd_own_partial(argument->data, tile)
                                      : spmd_tile_room(argument->data, tile, &tile->value);
    return (spmd_job_part){argument->data, tile, handle, .mode = modes[argument->access]};
}

static inline bool spmd_uses_value(int count, const spmd_task_argument *arguments,
                                   const spmd_tile *tile)
{
    for (const spmd_task_argument *at = arguments; at < arguments + count; at++)
        if (at->access != SPMD_VALUE && at->access != SPMD_REDUCE && spmd_tile_of(at) == tile)
            return true;
    return false;
}

/* A task may name a tile twice, so it gets all that it reads before anything counts as changed. */
static inline void spmd_task_submit(spmd_kernel *kernel, int count,
                                    const spmd_task_argument *arguments, const int32_t *chosen)
{
    int rank = spmd_place_task(count, arguments, chosen);
    bool is_mine = false;
    for (const spmd_task_argument *at = arguments; at < arguments + count; at++) {
        if (at->access == SPMD_VALUE)
            continue;
        is_mine = ((const spmd_task_data *)at->data)->rank == rank;
        if (at->access != SPMD_REDUCE)
            spmd_settle_tile(at->data, spmd_tile_of(at));
        if (at->access != SPMD_REDUCE && at->access != SPMD_WRITE)
            spmd_bring_tile(at->data, spmd_tile_of(at), rank);
    }
    for (const spmd_task_argument *at = arguments; at < arguments + count; at++) {
        if (at->access == SPMD_REDUCE)
            spmd_contribute(at->data, spmd_tile_of(at), rank,
                            spmd_uses_value(count, arguments, spmd_tile_of(at)));
        else if (at->access != SPMD_VALUE && at->access != SPMD_READ)
            spmd_claim_tile(at->data, spmd_tile_of(at), rank);
    }
    if (!is_mine)
        return;
    spmd_job_part *parts = spmd_new(count, sizeof *parts);
    for (int i = 0; i < count; i++)
        parts[i] = spmd_part_for(&arguments[i]);
    spmd_start_job(kernel, count, parts);
    free(parts);
}

/* The memref that a tile is fetched to. */
typedef struct {
    void *data;
    int64_t sizes[2];
    int64_t strides[2];
} spmd_tile_copy;

/* The copies that this makes are dropped again, or a program that looks at a whole matrix would
 * hold it on every process. */
static inline void spmd_task_fetch(spmd_tiled tiled, int64_t row, int64_t column,
                                   spmd_tile_copy copy)
{
    spmd_task_data *data = spmd_open_data(tiled);
    spmd_tile *tile = spmd_tile_at(data, row, column);
    int64_t rows = spmd_tile_extent(data, tile, 0);
    int64_t columns = spmd_tile_extent(data, tile, 1);
    if (copy.sizes[0] < rows || copy.sizes[1] < columns)
        spmd_stop("the memref of a task.fetch is smaller than the tile");
    spmd_settle_tile(data, tile);
    int kept = tile->holders.count ? tile->holders.count : 1;
    for (int rank = 0; rank < data->team->size; rank++)
        spmd_bring_tile(data, tile, rank);
    spmd_starpu_check(starpu_data_acquire(tile->value, STARPU_R), "fetch a tile");
    const char *from = starpu_data_get_local_ptr(tile->value);
    int64_t size = (int64_t)data->element_size;
    int64_t run = copy.strides[1] == 1 ? columns : 1;
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < columns; j += run)
            memcpy((char *)copy.data + (i * copy.strides[0] + j * copy.strides[1]) * size,
                   from + (i * columns + j) * size, (size_t)(run * size));
    starpu_data_release(tile->value);
    spmd_drop_holders(data, tile, kept);
}

#endif
