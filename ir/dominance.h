/* Which blocks of a region every path to another block must pass through. */
#ifndef SPMD_IR_DOMINANCE_H
#define SPMD_IR_DOMINANCE_H

#include "ir/ir.h"

/* A block's subtree of the dominator tree, as a range of numbers that starts with the block's own.
 * It is empty for a block that cannot be reached. */
struct dominance {
    uint32_t first;
    uint32_t count;
};

/* Fills in `by_block_id` for the region's blocks. The region must not be empty, and its branches
 * must stay in it. Takes time O(edges * log blocks), and does not recurse. */
void spmd_find_dominance(struct spmd_heap *heap, const struct spmd_region *region,
                         struct dominance *by_block_id);

/* Every block dominates one that cannot be reached. */
static inline bool dominates(struct dominance above, struct dominance below)
{
    return !below.count || (below.first >= above.first && below.first - above.first < above.count);
}

#endif
