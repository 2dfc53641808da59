/* What clang makes intrinsics, atomics, vectors and indirect branches of. */
#include <limits.h>
#include <math.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>

typedef int four __attribute__((vector_size(16)));
struct holder {
    char tag;
    four values;
    char end;
};

static void check_overflow(long left, long right)
{
    long wide = 0;
    unsigned long size = 0;
    signed char narrow = 0;
    printf("%d", __builtin_add_overflow(left, right, &wide));
    printf("%d", __builtin_sub_overflow(left, right, &wide));
    printf("%d", __builtin_mul_overflow(left, right, &wide));
    printf("%d", __builtin_add_overflow((unsigned long)left, (unsigned long)right, &size));
    printf("%d", __builtin_sub_overflow((unsigned long)left, (unsigned long)right, &size));
    printf("%d", __builtin_mul_overflow((unsigned long)left, (unsigned long)right, &size));
    printf("%d", __builtin_mul_overflow((unsigned long)left, 8UL, &size));
    printf("%d", __builtin_mul_overflow(left, (unsigned long)right, &size));
    printf("%d", __builtin_mul_overflow((signed char)left, (signed char)right, &narrow));
    printf(" %ld %lu %d %ld %lu\n", wide, size, narrow, __builtin_elementwise_add_sat(left, right),
           __builtin_elementwise_sub_sat((unsigned long)left, (unsigned long)right));
}

static int interpret(const unsigned char *code)
{
    static void *const actions[] = {&&stop, &&add, &&twice, &&add};
    int value = 0;
    goto *actions[*code++];
add:
    value++;
    goto *actions[*code++];
twice:
    value *= 2;
    goto *actions[*code++];
stop:
    return value;
}

static four rotate(four values)
{
    return __builtin_shufflevector(values, values, 1, 2, 3, 0) * 2 + (values > 2);
}

int main(int count, char **arguments)
{
    (void)arguments;
    const long edges[] = {0, 1, -1, 100, LONG_MAX, LONG_MIN, 1L << 32};
    for (int i = 0; i < 49; i++)
        check_overflow(edges[i / 7], edges[i % 7]);

    uint32_t bits = 0x12345670U + (uint32_t)count;
    printf("%x %x %x %x %x %d %d %d\n", __builtin_bswap32(bits), __builtin_bitreverse32(bits),
           __builtin_rotateleft32(bits, 8), __builtin_rotateright32(bits, 36),
           __builtin_rotateleft32(bits, 0), __builtin_clz(bits), __builtin_ctz(bits << 3),
           __builtin_popcount(bits));

    const double reals[] = {0.0, -0.0, 1e-310, -2.5, INFINITY, -INFINITY, NAN};
    for (int i = 0; i < 7; i++)
        printf("%d%d%d%d%d%d %g %g\n", !!isnan(reals[i]), isinf(reals[i]) + 1, !!isfinite(reals[i]),
               !!isnormal(reals[i]), !!signbit(reals[i]), __builtin_isfpclass(reals[i], 0x28),
               fmax(reals[i], 1), floor(fabs(reals[i])) * 2 + 1);

    atomic_int shared = 4;
    int expected = 7;
    printf("%d", atomic_fetch_add(&shared, 3));
    printf(" %d", atomic_compare_exchange_strong(&shared, &expected, 9));
    printf(" %d", atomic_compare_exchange_strong(&shared, &expected, 1));
    atomic_thread_fence(memory_order_seq_cst);
    __asm__ volatile("" ::: "memory");
    printf(" %d %d\n", expected, atomic_load(&shared));

    struct holder holders[2] = {{'a', {1, 2, 3, 4}, 'b'}, {'c', {5, 6, 7, 8}, 'd'}};
    holders[count].values = rotate(holders[0].values);
    printf("%d %d %c %d\n", holders[1].values[count], holders[1].values[3], holders[count].end,
           (int)(&holders[count].end - &holders[0].tag));
    if (__builtin_expect(count > 5, 0))
        __builtin_trap();
    printf("%d\n", interpret((const unsigned char[]){1, 3, 2, 2, 1, 0}));
    return 0;
}
