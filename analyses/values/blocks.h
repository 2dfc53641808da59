/* The bounds of a process's block of indices, as from `rank * n` up to `rank * n + n`.
 *
 * Libraries check such bounds, and return early if they are wrong. The bounds differ between
 * processes, but whether they are wrong depends only on the length. */
#ifndef SPMD_ANALYSES_VALUES_BLOCKS_H
#define SPMD_ANALYSES_VALUES_BLOCKS_H

#include "analyses/values/algebra.h"

/* `first < second` as a test of the length, or NULL if it is none. */
struct expr *spmd_compare_bounds(struct expr_pool *pool, struct expr *first, struct expr *second);

#endif
