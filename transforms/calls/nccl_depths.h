/* Within how many groups of NCCL each operation of a module may run. */
#ifndef SPMD_TRANSFORMS_CALLS_NCCL_DEPTHS_H
#define SPMD_TRANSFORMS_CALLS_NCCL_DEPTHS_H

#include "ir/ir.h"

/* Bit n stands for n open groups, and the highest bit for any greater number too. */
typedef uint8_t depth_set;

enum {
    OUTSIDE_GROUPS = 1
};

/* `changes` is 1 for a call that opens a group and -1 for one that closes it. Both arrays go by the
 * id of an operation. The set is empty for one that nothing reaches. */
const depth_set *spmd_find_group_depths(struct spmd_arena *arena, const struct spmd_module *module,
                                        const int8_t *changes);

#endif
