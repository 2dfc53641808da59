/* The arithmetic that C has no operator for, or leaves undefined where the IR does not. Narrower
 * integers come extended to 64 bits. A result that the IR calls poison is 0. */
#ifndef SPMD_RUNTIME_ARITHMETIC_H
#define SPMD_RUNTIME_ARITHMETIC_H

#include "runtime/base.h"

/* The low `width` bits as a signed number, for a width below 64. */
static inline int64_t spmd_wrap(uint64_t bits, int width)
{
    uint64_t sign = UINT64_C(1) << (width - 1);
    return (int64_t)((bits & (2 * sign - 1)) ^ sign) - (int64_t)sign;
}

static inline uint64_t spmd_shift_left(uint64_t value, uint64_t by, unsigned width)
{
    return by < width ? value << by : 0;
}

static inline uint64_t spmd_shift_right(uint64_t value, uint64_t by, unsigned width)
{
    return by < width ? value >> by : 0;
}

static inline int64_t spmd_shift_right_signed(int64_t value, uint64_t by, unsigned width)
{
    return by < width ? value >> by : 0;
}

static inline int64_t spmd_remainder(int64_t left, int64_t right)
{
    return right == -1 ? 0 : left % right;
}

static inline int64_t spmd_divide_up(int64_t left, int64_t right)
{
    return left / right + (left % right != 0 && (left < 0) == (right < 0));
}

static inline int64_t spmd_divide_down(int64_t left, int64_t right)
{
    return left / right - (left % right != 0 && (left < 0) != (right < 0));
}

static inline uint64_t spmd_divide_up_unsigned(uint64_t left, uint64_t right)
{
    return left / right + (left % right != 0);
}

static inline uint64_t spmd_magnitude(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

static inline bool spmd_carries(uint64_t left, uint64_t right, unsigned width)
{
    return left > (UINT64_MAX >> (64 - width)) - right;
}

static inline uint64_t spmd_top_of_product(uint64_t left, uint64_t right)
{
    uint64_t low = (left & UINT32_MAX) * (right & UINT32_MAX);
    uint64_t first = (left >> 32) * (right & UINT32_MAX) + (low >> 32);
    uint64_t second = (left & UINT32_MAX) * (right >> 32) + (first & UINT32_MAX);
    return (left >> 32) * (right >> 32) + (first >> 32) + (second >> 32);
}

/* The bits from `width` upwards of a number of 128 bits. */
static inline uint64_t spmd_bits_from(uint64_t top, uint64_t bottom, unsigned width)
{
    return width == 64 ? top : top << (64 - width) | bottom >> width;
}

static inline uint64_t spmd_multiply_high(uint64_t left, uint64_t right, unsigned width)
{
    return spmd_bits_from(spmd_top_of_product(left, right), left * right, width);
}

static inline uint64_t spmd_multiply_high_signed(int64_t left, int64_t right, unsigned width)
{
    uint64_t top = spmd_top_of_product((uint64_t)left, (uint64_t)right);
    top -= (left < 0 ? (uint64_t)right : 0) + (right < 0 ? (uint64_t)left : 0);
    return spmd_bits_from(top, (uint64_t)left * (uint64_t)right, width);
}

static inline unsigned spmd_leading_zeros(uint64_t value, unsigned width)
{
    for (; value; value >>= 1)
        width--;
    return width;
}

static inline unsigned spmd_count_ones(uint64_t value)
{
    unsigned count = 0;
    for (; value; value &= value - 1)
        count++;
    return count;
}

static inline unsigned spmd_trailing_zeros(uint64_t value, unsigned width)
{
    return value ? spmd_count_ones(~value & (value - 1)) : width;
}

static inline uint64_t spmd_power(int64_t base, int64_t exponent)
{
    if (exponent < 0 && base != 1 && base != -1)
        return 0;
    uint64_t result = 1;
    uint64_t factor = (uint64_t)base;
    for (uint64_t rest = spmd_magnitude(exponent); rest; rest >>= 1, factor *= factor)
        if (rest & 1)
            result *= factor;
    return result;
}

static inline int64_t spmd_to_signed(double value)
{
    return value >= -0x1p63 && value < 0x1p63 ? (int64_t)value : 0;
}

static inline uint64_t spmd_to_unsigned(double value)
{
    return value > -1 && value < 0x1p64 ? (uint64_t)value : 0;
}

/* A NaN wins, and -0 is less than +0. */
static inline double spmd_maximum(double left, double right)
{
    return isnan(left) || left > right || (left == right && signbit(right)) ? left : right;
}

static inline double spmd_minimum(double left, double right)
{
    return isnan(left) || left < right || (left == right && signbit(left)) ? left : right;
}

/* A number wins over a NaN. */
static inline double spmd_maximum_number(double left, double right)
{
    return isnan(left) ? right : isnan(right) ? left : spmd_maximum(left, right);
}

static inline double spmd_minimum_number(double left, double right)
{
    return isnan(left) ? right : isnan(right) ? left : spmd_minimum(left, right);
}

/* The sign comes from the integer, whose parity a double may lose. */
static inline double spmd_real_power(double base, int64_t exponent)
{
    return copysign(pow(fabs(base), (double)exponent), exponent % 2 ? base : 1);
}

static inline float spmd_round_down(double value)
{
    float nearest = (float)value;
    return nearest > value ? nextafterf(nearest, -INFINITY) : nearest;
}

static inline float spmd_round_up(double value)
{
    return -spmd_round_down(-value);
}

static inline float spmd_round_to_zero(double value)
{
    return value < 0 ? spmd_round_up(value) : spmd_round_down(value);
}

static inline float spmd_round_ties_away(double value)
{
    if (value - spmd_round_down(value) != spmd_round_up(value) - value)
        return (float)value;
    return value < 0 ? spmd_round_down(value) : spmd_round_up(value);
}

/* The iterations of a loop whose counter might overflow in its last step. */
static inline uint64_t spmd_trips_unsigned(uint64_t from, uint64_t to, uint64_t step)
{
    if (from >= to)
        return 0;
    if (step == 0)
        spmd_stop("the step of a loop is not positive");
    return (to - from - 1) / step + 1;
}

static inline uint64_t spmd_trips(int64_t from, int64_t to, int64_t step)
{
    uint64_t distance = from < to ? (uint64_t)to - (uint64_t)from : 0;
    return spmd_trips_unsigned(0, distance, step > 0 ? (uint64_t)step : 0);
}

/* Only x86 has this type. */
typedef long double spmd_f80;

typedef long double _Complex spmd_f80_complex;

static inline int64_t spmd_f80_to_signed(spmd_f80 value)
{
    return value >= -0x1p63L && value < 0x1p63L ? (int64_t)value : 0;
}

static inline uint64_t spmd_f80_to_unsigned(spmd_f80 value)
{
    return value > -1 && value < 0x1p64L ? (uint64_t)value : 0;
}

static inline spmd_f80 spmd_f80_extreme(spmd_f80 left, spmd_f80 right, bool is_greater)
{
    bool is_less = left < right || (left == right && signbit(left));
    return isnan(left) || (!isnan(right) && is_less != is_greater) ? left : right;
}

#endif
