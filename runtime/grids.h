/* Cartesian grids, which are kept beside their communicators. */
#ifndef SPMD_RUNTIME_GRIDS_H
#define SPMD_RUNTIME_GRIDS_H

#include "runtime/library.h"

typedef struct spmd_grid {
    struct spmd_grid *next;
    spmd_comm comm;
    int rank;
    int dimensions;
    struct spmd_grid_axis {
        int size;
        int stride; /* From the rank of one neighbour to the next. */
        bool is_periodic;
    } axes[];
} spmd_grid;
static spmd_grid *spmd_grids;

static inline spmd_grid **spmd_find_grid(spmd_comm comm)
{
    spmd_grid **link = &spmd_grids;
    while (*link && (*link)->comm != comm)
        link = &(*link)->next;
    return link;
}

static inline const spmd_grid *spmd_open_grid(spmd_comm comm)
{
    const spmd_grid *grid = *spmd_find_grid(comm);
    if (!grid)
        spmd_stop("a communicator has no Cartesian grid");
    return grid;
}

static inline spmd_grid *spmd_new_grid(int dimensions)
{
    size_t bytes = (size_t)spmd_product(dimensions, sizeof(struct spmd_grid_axis));
    return spmd_allocated(calloc(1, sizeof(spmd_grid) + bytes));
}

static inline spmd_comm spmd_attach_grid(spmd_comm comm, spmd_grid *grid)
{
    if (!comm) {
        free(grid);
        return NULL;
    }
    for (int i = grid->dimensions - 1, stride = 1; i >= 0; stride *= grid->axes[i--].size)
        grid->axes[i].stride = stride;
    grid->comm = comm;
    grid->next = spmd_grids;
    spmd_grids = grid;
    return comm;
}

static inline spmd_comm spmd_copy_grid(spmd_comm from, spmd_comm to)
{
    const spmd_grid *grid = *spmd_find_grid(from);
    if (!grid)
        return to;
    size_t bytes = sizeof *grid + (size_t)grid->dimensions * sizeof *grid->axes;
    return spmd_attach_grid(to, memcpy(spmd_new_grid(grid->dimensions), grid, bytes));
}

static inline void spmd_forget_grid(spmd_comm comm)
{
    spmd_grid **link = spmd_find_grid(comm);
    spmd_grid *grid = *link;
    if (grid)
        *link = grid->next;
    free(grid);
}

static inline int spmd_coordinate(struct spmd_grid_axis axis, int rank)
{
    return rank / axis.stride % axis.size;
}

static inline spmd_comm spmd_cart_create(const spmd_library *library, spmd_comm comm,
                                         int dimensions, const void *sizes, const void *periods)
{
    spmd_grid *grid = spmd_new_grid(dimensions);
    int64_t places = 1;
    for (int i = 0; i < dimensions; i++) {
        grid->axes[i].size = ((const int32_t *)sizes)[i];
        grid->axes[i].is_periodic = ((const int32_t *)periods)[i];
        places *= grid->axes[i].size;
        if (places < 1 || places > library->size(comm))
            spmd_stop("a grid is empty, or has more places than its communicator has processes");
    }
    grid->dimensions = dimensions;
    grid->rank = library->rank(comm);
    return spmd_attach_grid(library->split(comm, grid->rank < places ? 0 : -1, 0), grid);
}

static inline spmd_comm spmd_cart_sub(const spmd_library *library, spmd_comm comm,
                                      const void *remains)
{
    const spmd_grid *whole = spmd_open_grid(comm);
    spmd_grid *grid = spmd_new_grid(whole->dimensions);
    int colour = 0;
    for (int i = 0; i < whole->dimensions; i++) {
        struct spmd_grid_axis axis = whole->axes[i];
        bool is_kept = ((const int32_t *)remains)[i];
        int *number = is_kept ? &grid->rank : &colour;
        *number = *number * axis.size + spmd_coordinate(axis, whole->rank);
        if (is_kept)
            grid->axes[grid->dimensions++] = axis;
    }
    return spmd_attach_grid(library->split(comm, colour, 0), grid);
}

static inline int spmd_cart_dimensions(spmd_comm comm)
{
    if (!comm)
        spmd_stop("a null communicator is used");
    const spmd_grid *grid = *spmd_find_grid(comm);
    return grid ? grid->dimensions : SPMD_NO_POSITION;
}

static inline void spmd_cart_coords(spmd_comm comm, int rank, int room, void *coordinates)
{
    const spmd_grid *grid = spmd_open_grid(comm);
    if (rank < 0 || rank >= (grid->dimensions ? grid->axes->size * grid->axes->stride : 1))
        spmd_stop("a rank is not in its grid");
    for (int i = 0; i < grid->dimensions && i < room; i++)
        ((int32_t *)coordinates)[i] = spmd_coordinate(grid->axes[i], rank);
}

static inline void spmd_cart_get(spmd_comm comm, int room, void *sizes, void *periods,
                                 void *coordinates)
{
    const spmd_grid *grid = spmd_open_grid(comm);
    for (int i = 0; i < grid->dimensions && i < room; i++) {
        ((int32_t *)sizes)[i] = grid->axes[i].size;
        ((int32_t *)periods)[i] = grid->axes[i].is_periodic;
    }
    spmd_cart_coords(comm, grid->rank, room, coordinates);
}

/* SPMD_NO_POSITION beyond an edge. */
static inline int spmd_wrap_coordinate(struct spmd_grid_axis axis, int64_t coordinate)
{
    if (!axis.is_periodic && (coordinate < 0 || coordinate >= axis.size))
        return SPMD_NO_POSITION;
    return (int)((coordinate % axis.size + axis.size) % axis.size);
}

static inline int spmd_cart_rank(spmd_comm comm, const void *coordinates)
{
    const spmd_grid *grid = spmd_open_grid(comm);
    int rank = 0;
    for (int i = 0; i < grid->dimensions; i++) {
        int coordinate = spmd_wrap_coordinate(grid->axes[i], ((const int32_t *)coordinates)[i]);
        if (coordinate == SPMD_NO_POSITION)
            spmd_stop("a coordinate lies outside its grid");
        rank += coordinate * grid->axes[i].stride;
    }
    return rank;
}

static inline int spmd_grid_neighbour(struct spmd_grid_axis axis, int rank, int64_t distance)
{
    int own = spmd_coordinate(axis, rank);
    int other = spmd_wrap_coordinate(axis, own + distance);
    return other == SPMD_NO_POSITION ? SPMD_NULL_PEER : rank + (other - own) * axis.stride;
}

static inline int spmd_cart_shift(spmd_comm comm, int dimension, int distance, int *destination)
{
    const spmd_grid *grid = spmd_open_grid(comm);
    if (dimension < 0 || dimension >= grid->dimensions)
        spmd_stop("a shift is along a dimension that its grid lacks");
    *destination = spmd_grid_neighbour(grid->axes[dimension], grid->rank, distance);
    return spmd_grid_neighbour(grid->axes[dimension], grid->rank, -(int64_t)distance);
}

/* Finds `count` factors up to `most`, each as small as it can be given those before it. Factors of
 * 1 are not written, so it recurses fewer than 32 times. */
static inline bool spmd_factorise(int number, int count, int most, int *factors)
{
    if (number == 1 || !count)
        return number == 1;
    for (int64_t factor = count == 1 ? number : 2; factor <= most && factor <= number; factor++) {
        if (number % factor == 0 &&
            spmd_factorise(number / (int)factor, count - 1, (int)factor, factors + 1)) {
            *factors = (int)factor;
            return true;
        }
    }
    return false;
}

static inline void spmd_dims_create(int processes, int dimensions, void *sizes)
{
    int32_t *size = sizes;
    int open = 0;
    for (int i = 0; i < spmd_product(dimensions, 1); i++) {
        open += size[i] == 0;
        if (size[i])
            processes = size[i] < 0 || processes % size[i] ? 0 : processes / size[i];
    }
    int factors[33] = {0};
    if (processes < 1 || !spmd_factorise(processes, open, processes, factors))
        spmd_stop("the given sizes of a grid do not fit its number of processes");
    const int *factor = factors;
    for (int i = 0; i < dimensions; i++)
        if (!size[i])
            size[i] = *factor ? *factor++ : 1;
}

#endif
