/* Signed arithmetic that reports overflow. Each returns false, leaving `result` alone, on it. */
#ifndef SPMD_SUPPORT_CHECKED_H
#define SPMD_SUPPORT_CHECKED_H

#include <stdbool.h>
#include <stdint.h>

static inline bool checked_add(int64_t left, int64_t right, int64_t *result)
{
    if (right > 0 ? left > INT64_MAX - right : left < INT64_MIN - right)
        return false;
    *result = left + right;
    return true;
}

static inline uint64_t magnitude(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

/* INT64_MIN counts as an overflow, so that a product can always be negated. */
static inline bool checked_multiply(int64_t left, int64_t right, int64_t *result)
{
    uint64_t first = magnitude(left);
    uint64_t second = magnitude(right);
    if ((first | second) > INT32_MAX && first && second > (uint64_t)INT64_MAX / first)
        return false;
    *result = left * right;
    return true;
}

#endif
