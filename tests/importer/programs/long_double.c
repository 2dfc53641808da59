/* Floats of 80 bits, and conversions between floats and integers of 128. */
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static long double thirds[] = {1.0L / 3, 2.0L / 3, LDBL_MAX};

static long double second(int count, ...)
{
    va_list list;
    va_start(list, count);
    count += va_arg(list, int);
    long double value = va_arg(list, long double);
    va_end(list);
    return value * count;
}

int main(int count, char **arguments)
{
    (void)arguments;
    long double value = second(count, 2, thirds[count]) - 0.1L;
    printf("%.20Lg %.20Lg %Lg\n", value, fabsl(-thirds[0]), thirds[2]);
    printf("%d %d %ld\n", !!signbit(-value), !!isnormal(value), (long)(value * 1e18L));
    __int128 large = (__int128)(-1e30 * count);
    printf("%g %g\n", (double)(large / 7), (float)(unsigned __int128)large);
    return 0;
}
