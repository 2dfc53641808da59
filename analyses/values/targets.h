/* Where a pointer may point: objects, each with a byte offset and a stride. */
#ifndef SPMD_ANALYSES_VALUES_TARGETS_H
#define SPMD_ANALYSES_VALUES_TARGETS_H

#include "support/map.h"
#include "support/vector.h"

struct object;

/* The numbers `offset` plus any multiple of `stride`. With a stride of 0 it is one number. */
struct progression {
    int64_t offset;
    int64_t stride;
};

/* The array that a pointer was made from, and that C does not let it leave: `length` bytes, from
 * `offset` plus any multiple of `stride` on. Without a length there is none. */
struct enclosure {
    int32_t offset;
    int32_t stride;
    int32_t length;
};

struct target {
    struct object *object;
    struct progression at;
    uint32_t object_id;
    struct enclosure within;
};

/* Holds each set once, and remembers what was computed from them. Start one with `arena` set. */
struct target_table {
    struct spmd_arena *arena;
    struct spmd_set sets;
    struct spmd_map results;
    VECTOR(struct target) draft;
};

/* Interned, and sorted by object and offset. An object is there once, or at several exact offsets,
 * as where a table points to the fields of a struct. NULL is the empty set. */
struct targets {
    struct target_table *table;
    uint32_t id;
    uint32_t count;
    struct target items[];
};

#define ANY_OFFSET ((struct progression){0, 1})

int64_t spmd_gcd(int64_t first, int64_t second);
struct progression spmd_join_progressions(struct progression first, struct progression second);
struct progression spmd_add_progressions(struct progression first, struct progression second);
struct progression spmd_scale_progression(struct progression progression, int64_t factor);

/* Sorts `items`, whose objects must differ. */
const struct targets *spmd_make_targets(struct target_table *table, struct target *items,
                                        size_t count);

/* Returns `first` itself if it holds all of `second`. */
const struct targets *spmd_join_targets(struct spmd_arena *arena, const struct targets *first,
                                        const struct targets *second);
/* The same, but an object that gets a new place has only one from then on, so that cycles end. */
const struct targets *spmd_widen_targets(struct spmd_arena *arena, const struct targets *first,
                                         const struct targets *second);
bool spmd_share_object(const struct targets *first, const struct targets *second);
/* The targets, with the enclosures that `model`, which covers them, has for their places. */
const struct targets *spmd_enclose_like(const struct targets *targets, const struct targets *model);
const struct targets *spmd_shift_targets(struct spmd_arena *arena, const struct targets *targets,
                                         struct progression by);

const struct targets *spmd_enclose_targets(struct spmd_arena *arena, const struct targets *targets,
                                           int64_t length);

static inline bool spmd_same_targets(const struct targets *first, const struct targets *second)
{
    return first == second;
}

static inline bool same_enclosure(struct enclosure first, struct enclosure second)
{
    return first.offset == second.offset && first.stride == second.stride &&
           first.length == second.length;
}

static inline uint32_t target_count(const struct targets *targets)
{
    return targets ? targets->count : 0;
}

#endif
