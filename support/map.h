/* Hash tables in an arena. A zeroed table is empty. Neither kind can be iterated, so that no output
 * comes to depend on addresses. */
#ifndef SPMD_SUPPORT_MAP_H
#define SPMD_SUPPORT_MAP_H

#include "support/memory.h"

struct map_slot {
    uint64_t key;
    void *value; /* NULL in a free slot. */
};

/* From integers or addresses to pointers that are not NULL. */
struct spmd_map {
    struct map_slot *slots;
    size_t count;
    size_t capacity;
};

void *spmd_map_get(const struct spmd_map *map, uint64_t key);
void spmd_map_put(struct spmd_arena *arena, struct spmd_map *map, uint64_t key, const void *value);
void spmd_map_remove(struct spmd_map *map, uint64_t key);
void spmd_map_clear(struct spmd_arena *arena, struct spmd_map *map);

static inline uint64_t address_key(const void *address)
{
    return (uint64_t)(uintptr_t)address;
}

/* A set of items that are compared by content, for interning. */
struct spmd_set {
    struct spmd_map by_hash;
};

typedef bool set_matches(const void *item, const void *wanted);

void *spmd_set_find(const struct spmd_set *set, uint64_t hash, set_matches *matches,
                    const void *wanted);
/* The item must not be in the set yet. */
void spmd_set_add(struct spmd_arena *arena, struct spmd_set *set, uint64_t hash, const void *item);

/* Items are never removed, so the count before an item is added can serve as its id. */
static inline uint32_t set_count(const struct spmd_set *set)
{
    return (uint32_t)set->by_hash.count;
}

static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 32);
}

uint64_t spmd_hash_bytes(uint64_t hash, const void *bytes, size_t size);

#endif
