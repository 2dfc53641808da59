/* Open addressing with linear probing. */
#include "support/map.h"

#include "support/limits.h"

#include <assert.h>
#include <string.h>

static size_t home_of(const struct spmd_map *map, uint64_t key)
{
    return (size_t)hash_word(0, key) & (map->capacity - 1);
}

static size_t after(const struct spmd_map *map, size_t slot)
{
    return (slot + 1) & (map->capacity - 1);
}

static struct map_slot *find_slot(const struct spmd_map *map, uint64_t key)
{
    if (!map->count)
        return NULL;
    for (size_t at = home_of(map, key); map->slots[at].value; at = after(map, at))
        if (map->slots[at].key == key)
            return &map->slots[at];
    return NULL;
}

static void place(struct spmd_map *map, struct map_slot slot)
{
    size_t at = home_of(map, slot.key);
    while (map->slots[at].value)
        at = after(map, at);
    map->slots[at] = slot;
    map->count++;
}

static void add(struct spmd_arena *arena, struct spmd_map *map, uint64_t key, const void *value)
{
    assert(value);
    if (map->count * 3 >= map->capacity * 2) {
        struct spmd_map grown = {.capacity = map->capacity ? map->capacity * 2 : 8};
        grown.slots = NEW_ARRAY(arena, struct map_slot, grown.capacity);
        for (size_t at = 0; at < map->capacity; at++)
            if (map->slots[at].value)
                place(&grown, map->slots[at]);
        spmd_map_clear(arena, map);
        *map = grown;
    }
    place(map, (struct map_slot){key, (void *)value});
}

void *spmd_map_get(const struct spmd_map *map, uint64_t key)
{
    const struct map_slot *slot = find_slot(map, key);
    return slot ? slot->value : NULL;
}

void spmd_map_put(struct spmd_arena *arena, struct spmd_map *map, uint64_t key, const void *value)
{
    assert(value);
    struct map_slot *slot = find_slot(map, key);
    if (slot)
        slot->value = (void *)value;
    else
        add(arena, map, key, value);
}

void spmd_map_remove(struct spmd_map *map, uint64_t key)
{
    const struct map_slot *slot = find_slot(map, key);
    if (!slot)
        return;
    /* Close the gap with each later entry whose probe sequence passes through it. */
    size_t mask = map->capacity - 1;
    size_t gap = (size_t)(slot - map->slots);
    for (size_t at = after(map, gap); map->slots[at].value; at = after(map, at)) {
        if (((at - home_of(map, map->slots[at].key)) & mask) >= ((at - gap) & mask)) {
            map->slots[gap] = map->slots[at];
            gap = at;
        }
    }
    map->slots[gap].value = NULL;
    map->count--;
}

void spmd_map_clear(struct spmd_arena *arena, struct spmd_map *map)
{
    spmd_release(arena, map->slots, map->capacity * sizeof *map->slots);
    *map = (struct spmd_map){0};
}

void *spmd_set_find(const struct spmd_set *set, uint64_t hash, set_matches *matches,
                    const void *wanted)
{
    const struct spmd_map *map = &set->by_hash;
    if (!map->count)
        return NULL;
    for (size_t at = home_of(map, hash); map->slots[at].value; at = after(map, at))
        if (map->slots[at].key == hash && matches(map->slots[at].value, wanted))
            return map->slots[at].value;
    return NULL;
}

void spmd_set_add(struct spmd_arena *arena, struct spmd_set *set, uint64_t hash, const void *item)
{
    if (set->by_hash.count >= MAX_COUNT)
        spmd_refuse_count(spmd_arena_heap(arena));
    add(arena, &set->by_hash, hash, item);
}

uint64_t spmd_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    const unsigned char *at = bytes;
    uint64_t word = 0;
    hash = hash_word(hash, size);
    for (; size >= sizeof word; size -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = hash_word(hash, word);
    }
    for (word = 0; size; size--)
        word = word << 8 | *at++;
    return hash_word(hash, word);
}
