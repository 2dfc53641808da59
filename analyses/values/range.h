/* What the form of an integer expression says about its values. */
#ifndef SPMD_ANALYSES_VALUES_RANGE_H
#define SPMD_ANALYSES_VALUES_RANGE_H

#include "analyses/values/expression.h"

struct range {
    int64_t low;
    int64_t high;
};

struct range spmd_full_range(uint32_t width);
/* From the ranges of the operands. */
struct range spmd_range_of(const struct expr *expr);
/* Whether a sum, difference, product or integer cast has its mathematical value: it cannot wrap. */
bool spmd_is_exact(const struct expr *expr);
bool spmd_is_integer_cast(const struct expr *expr);
struct progression spmd_progression_of(const struct expr *expr);
/* Whether two numbers of bytes are the same product, or the first has a larger constant factor. */
bool spmd_is_at_least(const struct expr *amount, const struct expr *needed);

#endif
