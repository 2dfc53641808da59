/* Conversions between floats and integers of 128 bits. */
#include <stdio.h>

int main(int count, char **arguments)
{
    (void)arguments;
    __int128 large = (__int128)(-1e30 * count);
    unsigned __int128 positive = (unsigned __int128)(3e38F * (float)count);
    printf("%.17g %g %.17g\n", (double)(large / 7), (float)(positive >> 3), (double)positive);
    return 0;
}
