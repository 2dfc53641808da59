#include "support/vector.h"

#include "support/limits.h"

void *spmd_reserve_items(struct spmd_arena *arena, void *items, size_t *capacity, size_t wanted,
                         size_t item_size)
{
    if (wanted > SIZE_MAX / 4 / item_size)
        spmd_out_of_memory(spmd_arena_heap(arena));
    if (wanted > MAX_COUNT)
        spmd_refuse_count(spmd_arena_heap(arena));
    size_t grown = *capacity ? *capacity : 4;
    while (grown < wanted)
        grown *= 2;
    items = spmd_grow(arena, items, *capacity * item_size, grown * item_size);
    *capacity = grown;
    return items;
}
