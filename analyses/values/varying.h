/* Memory that has been given up on.
 *
 * Most of a real program's memory is arrays of data that differ between processes, and no write to
 * some of their elements can change that. Such a part of an object holds a FUNCTION_VARYING, which
 * keeps only where its bytes may point and why they differ. Writing to it changes nothing, so the
 * loops that compute are stable at once. It stands for many values, and must never leave memory:
 * a read wraps it in an expression of its own. */
#ifndef SPMD_ANALYSES_VALUES_VARYING_H
#define SPMD_ANALYSES_VALUES_VARYING_H

#include "analyses/values/expression.h"

static inline bool is_given_up(const struct expr *part)
{
    return expr_is_function(part, FUNCTION_VARYING);
}

/* The part for bytes that differ because of `cause`. It is `cause` itself if that will do. */
struct expr *spmd_give_up_on(struct expr_pool *pool, struct expr *cause,
                             const struct targets *targets);
/* The part that covers both. One of them must be varying. */
struct expr *spmd_absorb(struct expr_pool *pool, struct expr *first, struct expr *second);
/* One value out of a part, equal to no other. */
struct expr *spmd_some_value(struct expr_pool *pool, struct expr *part);

#endif
