/* The quick case of converting between decimals and doubles. */
#ifndef SPMD_SUPPORT_DECIMAL_H
#define SPMD_SUPPORT_DECIMAL_H

#include <float.h>
#include <stdbool.h>
#include <stdint.h>

/* Gives the double nearest to `value * 10^exponent`, where one operation on two exact doubles does.
 * Otherwise returns false. */
static inline bool scale_by_ten(double value, int64_t exponent, double *result)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const int64_t count = sizeof powers / sizeof *powers;
    if (FLT_EVAL_METHOD != 0 || exponent <= -count || exponent >= count)
        return false;
    *result = exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
    return true;
}

#endif
