#include "ir/ancestors.h"

enum {
    /* A shorter walk is cheaper to repeat than to remember. */
    LONG_WALK = 16
};

static struct spmd_block *block_around(const struct spmd_block *block)
{
    return block->region->op->block;
}

struct spmd_block *spmd_find_outer_block(struct ancestor_search *search, const struct spmd_op *op)
{
    struct spmd_block *found = op->block;
    uint32_t steps = 0;
    for (; block_around(found) && !search->is_wanted(found->region->op); steps++) {
        struct spmd_block *known = spmd_map_get(&search->by_block, found->id);
        found = known ? known : block_around(found);
    }
    const struct spmd_block *block = op->block;
    for (uint32_t i = 1; steps >= LONG_WALK && i < steps; i++, block = block_around(block))
        spmd_map_put(search->arena, &search->by_block, block->id, found);
    return found;
}

struct spmd_op *spmd_find_ancestor(struct ancestor_search *search, const struct spmd_op *op)
{
    struct spmd_op *ancestor = op->block ? spmd_find_outer_block(search, op)->region->op : NULL;
    return ancestor && search->is_wanted(ancestor) ? ancestor : NULL;
}

/* Also walks from `root`, since a value from outside is often defined just before it. */
bool spmd_is_defined_in(const struct spmd_op *root, const struct spmd_value *value)
{
    const struct spmd_block *home = value->is_argument ? value->block : value->op->block;
    const struct spmd_block *outer = root->block;
    for (const struct spmd_block *block = home; block && block->region && outer != home;
         block = block->region->op->block) {
        if (block->region->op == root)
            return true;
        outer = outer && outer->region ? outer->region->op->block : NULL;
    }
    return false;
}
