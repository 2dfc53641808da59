/* The StarPU target: how a tile reaches those that need it, and how partial results meet.
 * Every process runs all of this, and starts the tasks and transfers that are its own. */
#ifndef SPMD_RUNTIME_STARPU_TREES_H
#define SPMD_RUNTIME_STARPU_TREES_H

#include "runtime/starpu_jobs.h"

/* The position of the rank, or the count if it is not there. */
static inline int spmd_find_rank(spmd_ranks ranks, int rank)
{
    int position = 0;
    while (position < ranks.count && ranks.items[position] != rank)
        position++;
    return position;
}

/* Returns whether the rank is new. The room doubles at each power of two. */
static inline bool spmd_add_rank(spmd_ranks *ranks, int rank)
{
    if (spmd_find_rank(*ranks, rank) < ranks->count)
        return false;
    if (!(ranks->count & (ranks->count - 1)))
        ranks->items = spmd_allocated(
            realloc(ranks->items, (ranks->count ? 2 * (size_t)ranks->count : 1) * sizeof(int)));
    ranks->items[ranks->count++] = rank;
    return true;
}

/* It depends on no later position, so a tree can grow as tasks are submitted. */
static inline int spmd_tree_parent(enum spmd_tree tree, int position)
{
    if (tree != SPMD_BINOMIAL)
        return tree == SPMD_CHAIN ? position - 1 : 0;
    int highest_bit = 1;
    while (highest_bit <= position / 2)
        highest_bit *= 2;
    return position - highest_bit;
}

static inline void spmd_clear_tile(const spmd_task_value *values)
{
    memset(values[0].data, 0, (size_t)(values[0].rows * values[0].columns * values[1].integer));
}

/* Makes the process a holder of the tile's value. */
static inline void spmd_bring_tile(spmd_task_data *data, spmd_tile *tile, int rank)
{
    if (!tile->holders.count) {
        spmd_add_rank(&tile->holders, tile->owner);
        if (data->rank == tile->owner)
            spmd_start_job(spmd_clear_tile, 2,
                           (spmd_job_part[]){{data, tile, spmd_tile_room(data, tile, &tile->value),
                                              .mode = STARPU_W},
                                             {.value.integer = (int64_t)data->element_size}});
    }
    if (!spmd_add_rank(&tile->holders, rank))
        return;
    int sender = tile->holders.items[spmd_tree_parent(data->tree, tile->holders.count - 1)];
    if (data->rank == sender)
        spmd_send_tile(data, tile->value, rank);
    else if (data->rank == rank)
        spmd_receive_tile(data, spmd_tile_room(data, tile, &tile->value), sender);
}

/* Keeps the first holders. The others give their memory back when their tasks are done with it. */
static inline void spmd_drop_holders(const spmd_task_data *data, spmd_tile *tile, int kept)
{
    int position = spmd_find_rank(tile->holders, data->rank);
    if (position >= kept && position < tile->holders.count)
        starpu_data_invalidate_submit(tile->value);
    tile->holders.count = kept;
}

/* The process is about to change the tile, which outdates every other copy. */
static inline void spmd_claim_tile(const spmd_task_data *data, spmd_tile *tile, int rank)
{
    if (data->rank != rank)
        spmd_drop_holders(data, tile, 0);
    tile->holders.count = 0;
    spmd_add_rank(&tile->holders, rank);
}

static inline void spmd_do_nothing(const spmd_task_value *values)
{
    (void)values;
}

/* Reducing tasks commute with each other, but not with `commute` tasks before or after them. */
static inline void spmd_end_commuting(spmd_task_data *data, const spmd_tile *tile)
{
    if (data->rank == tile->owner)
        spmd_start_job(spmd_do_nothing, 1,
                       &(spmd_job_part){data, tile, tile->value, .mode = STARPU_RW});
}

/* The owner adds to the value itself, which saves a tile and two passes over it, unless the task
 * uses the value too. */
static inline void spmd_contribute(spmd_task_data *data, spmd_tile *tile, int rank, bool uses_value)
{
    data->open_reductions += !tile->contributors.count;
    if (!spmd_add_rank(&tile->contributors, rank))
        return;
    if (rank == tile->owner && !uses_value) {
        spmd_bring_tile(data, tile, rank);
        spmd_claim_tile(data, tile, rank);
        spmd_end_commuting(data, tile);
        tile->is_reduced_in_place = true;
    } else if (data->rank == rank) {
        spmd_start_job(data->init, 1,
                       &(spmd_job_part){data, tile, spmd_tile_room(data, tile, &tile->partial),
                                        .mode = STARPU_W});
    }
}

static inline starpu_data_handle_t spmd_own_partial(const spmd_task_data *data,
                                                    const spmd_tile *tile)
{
    return tile->is_reduced_in_place && data->rank == tile->owner ? tile->value : tile->partial;
}

/* Combines the partial result of `from` into a handle of `to`, and frees it. */
static inline void spmd_pass_partial(spmd_task_data *data, spmd_tile *tile, int from, int to,
                                     starpu_data_handle_t into)
{
    starpu_data_handle_t partial = NULL;
    if (data->rank == from) {
        partial = tile->partial;
        tile->partial = NULL;
    }
    if (from != to && data->rank == from)
        spmd_send_tile(data, partial, to);
    if (from != to && data->rank == to)
        spmd_receive_tile(data, spmd_tile_room(data, tile, &partial), from);
    if (data->rank == to)
        spmd_start_job(data->combine, 2,
                       (spmd_job_part[]){{data, tile, into, .mode = STARPU_RW},
                                         {data, tile, partial, .mode = STARPU_R}});
    if (partial)
        starpu_data_unregister_submit(partial);
}

/* The partial results meet at the root of a tree of the contributors, and the owner combines that
 * into the tile. It is the root itself if it has contributed. */
static inline void spmd_settle_tile(spmd_task_data *data, spmd_tile *tile)
{
    int *ranks = tile->contributors.items;
    int count = tile->contributors.count;
    if (!count)
        return;
    int position = spmd_find_rank(tile->contributors, tile->owner);
    if (position < count) {
        ranks[position] = ranks[0];
        ranks[0] = tile->owner;
    }
    for (int i = count - 1; i > 0; i--)
        spmd_pass_partial(data, tile, ranks[i], ranks[spmd_tree_parent(data->tree, i)],
                          spmd_own_partial(data, tile));
    if (tile->is_reduced_in_place) {
        spmd_end_commuting(data, tile);
    } else {
        spmd_bring_tile(data, tile, tile->owner);
        spmd_claim_tile(data, tile, tile->owner);
        spmd_pass_partial(data, tile, ranks[0], tile->owner, tile->value);
    }
    tile->is_reduced_in_place = false;
    tile->contributors.count = 0;
    data->open_reductions--;
}

static inline void spmd_settle_data(spmd_task_data *data)
{
    for (int64_t i = 0; data->open_reductions; i++)
        spmd_settle_tile(data, &data->tiles[i]);
}

#endif
