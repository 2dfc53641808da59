/* Each operator on integers of 128 bits, with values at the edges of both halves. */
#include <stdint.h>
#include <stdio.h>

typedef unsigned __int128 wide;
typedef __int128 signed_wide;

static struct {
    char tag;
    wide value;
} values[] = {{'a', 1},
              {'b', UINT64_MAX},
              {'c', (wide)1 << 64},
              {'d', ~(wide)0 - 6},
              {'e', (wide)0x8123456789abcdef << 64 | 0xfedcba9876543210},
              {'f', 67}};

static void show(wide value)
{
    printf(" %lx:%lx", (uint64_t)(value >> 64), (uint64_t)value);
}

static int classify(wide value)
{
    switch (value) {
    case 1:
        return 1;
    case (wide)1 << 64:
        return 2;
    default:
        return 0;
    }
}

int main(void)
{
    for (int i = 0; i < 36; i++) {
        wide left = values[i / 6].value;
        wide right = values[i % 6].value;
        unsigned count = (unsigned)right % 128;
        printf("%c%c", values[i / 6].tag, values[i % 6].tag);
        const wide results[] = {left + right,
                                left - right,
                                left * right,
                                left / right,
                                left % right,
                                (wide)((signed_wide)left / (signed_wide)right),
                                (wide)((signed_wide)left % (signed_wide)right),
                                (left & right) ^ (left | 5),
                                left << count,
                                left >> count,
                                (wide)((signed_wide)left >> count),
                                (wide)(signed_wide)(int)left};
        for (int j = 0; j < 12; j++)
            show(results[j]);
        printf(" %d%d%d%d%d\n", left == right, left < right, (signed_wide)left < (signed_wide)right,
               (signed_wide)left >= (signed_wide)right, classify(left));
    }
    return 0;
}
