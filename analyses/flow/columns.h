/* What a loop touches that goes through an array, element by element. */
#ifndef SPMD_ANALYSES_FLOW_COLUMNS_H
#define SPMD_ANALYSES_FLOW_COLUMNS_H

#include "analyses/flow/state.h"

/* One field of each element: `size` bytes, from `base + offset + round * stride` on. */
struct column {
    struct expr *base; /* It points to the start of `object`. */
    struct object *object;
    int64_t offset;
    int64_t stride;
    int64_t size;
    struct expr *value; /* What decides all of its bytes, where that is needed. */
};

/* Of one object, with one stride, and apart from each other. */
struct columns {
    struct column *items;
    size_t count;
    size_t capacity;
};

/* Whether so many rounds reach the end of the object. */
bool spmd_is_whole_column(struct flow *flow, const struct column *column, struct expr *rounds);
/* The contents after whole columns have got their values. */
struct contents *spmd_replace_columns(struct flow *flow, const struct contents *contents,
                                      const struct columns *columns);

static inline struct expr *bytes_of_rounds(struct flow *flow, struct expr *rounds, int64_t stride)
{
    return spmd_binary(flow->pool, OP_MULI, rounds, spmd_integer_expr(flow->pool, 64, stride));
}

#endif
