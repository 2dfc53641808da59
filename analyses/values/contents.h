/* What one object holds.
 *
 * Cells give the value of exact ranges of bytes, and do not overlap. The bytes outside them are a
 * function of the layers that overlap them: layer 0 is what the object held at first, and each
 * other one stands for all that was written at one offset and stride. */
#ifndef SPMD_ANALYSES_VALUES_CONTENTS_H
#define SPMD_ANALYSES_VALUES_CONTENTS_H

#include "analyses/values/algebra.h"
#include "analyses/values/pooling.h"

/* The size of an access that may reach to the object's end. */
#define UNBOUNDED (INT64_C(1) << 60)

struct span {
    struct progression at;
    int64_t size;
    struct enclosure within; /* No byte lies outside it. An exact span has none. */
};

#define EVERYWHERE ((struct span){.at = {0, 1}, .size = 1})

struct cell {
    struct span span;
    struct expr *value;
};

struct cell_list {
    struct cell *items;
    size_t count;
    size_t capacity;
};

struct recent_write;
struct reading;

struct contents {
    struct cell_list cells;
    struct cell_list layers;
    const struct recent_write *recent; /* See analyses/values/recent.h. */
    const struct reading
        *readings;  /* Strided reads of many cells, as long as nothing is written. */
    bool is_many;   /* It stands for several allocations, so that no write replaces anything. */
    uint64_t epoch; /* It may be changed in place only in the epoch that made it. */
};

static inline bool span_is_exact(struct span span)
{
    return !span.at.stride && span.size < UNBOUNDED;
}

static inline bool same_span(struct span first, struct span second)
{
    return first.at.offset == second.at.offset && first.at.stride == second.at.stride &&
           first.size == second.size && same_enclosure(first.within, second.within);
}

static inline size_t part_count(const struct contents *contents)
{
    return contents ? contents->cells.count + contents->layers.count : 0;
}

/* Counts through the cells, then the layers. */
static inline struct cell *part_at(const struct contents *contents, size_t index)
{
    size_t cells = contents->cells.count;
    return index < cells ? &contents->cells.items[index] : &contents->layers.items[index - cells];
}

uint64_t spmd_hash_span(uint64_t hash, struct span span);
bool spmd_spans_overlap(struct span first, struct span second);
struct contents *spmd_filled_contents(struct expr_pool *pool, struct expr *fill);
struct contents *spmd_copy_contents(struct expr_pool *pool, const struct contents *contents);

/* `choice` is NULL if the span is exactly what is accessed. Otherwise it is what decides the place
 * and the amount, and a write may leave any byte of the span as it was. Reads of parts that are
 * given up on are equal only if their `stamp` is; with NULL, the part itself is returned. */
struct expr *spmd_read_contents(struct expr_pool *pool, const struct contents *contents,
                                struct span span, struct expr *choice, struct expr *stamp);
void spmd_write_contents(struct expr_pool *pool, struct contents *contents, struct span span,
                         struct expr *value, struct expr *choice);
/* Whether a write with a choice would leave every part as it is. `stretch` is the one that the
 * write has been added to, or NULL. */
bool spmd_absorbs(struct expr_pool *pool, const struct contents *contents, struct span span,
                  const struct expr *value, const struct stretch *stretch);
/* Makes the parts that such a write has just blended pooled ones. */
void spmd_pool_parts(struct expr_pool *pool, const struct stretch *stretch,
                     struct contents *contents, struct span span);
/* The first cell that ends after the offset. */
size_t spmd_find_cell(const struct cell_list *cells, int64_t offset);
struct cell *spmd_find_layer(const struct cell_list *layers, struct span span);

/* merging.c */
typedef struct expr *value_merger(void *user, struct expr *first, struct expr *second);

/* Cuts both into the same parts, and merges each pair of values. Both functions return `first`
 * itself if that changes nothing. */
struct contents *spmd_merge_contents(struct expr_pool *pool, const struct contents *first,
                                     const struct contents *second, value_merger *merge,
                                     void *user);
/* The same for the head of a cycle and what returns to it. Clears `is_stable` where it makes the
 * head more general by itself. */
struct contents *spmd_widen_contents(struct expr_pool *pool, const struct contents *head,
                                     const struct contents *next, value_merger *merge, void *user,
                                     bool *is_stable);

#endif
