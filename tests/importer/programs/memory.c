/* Globals of every shape, structs in and out of registers, and arrays of variable length. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node {
    const char *name;
    struct node *next;
    int (*apply)(int);
    short weights[3];
};
struct colour {
    unsigned char red, green, blue;
};
struct point {
    float x, y, z;
};
struct large {
    long items[5];
};
struct flags {
    unsigned low : 3;
    int middle : 17;
    unsigned long high : 40;
};
union word {
    float real;
    uint32_t bits;
};

static int twice(int value)
{
    return 2 * value;
}

static struct node last = {"last", NULL, twice, {1, 2, 3}};
static struct node first = {"first", &last, twice, {[2] = -4}};
static const double matrix[2][3] = {{1.5, -0.0, 1e300}, {0.1, 5e-324, 3}};
static const double *corner = &matrix[1][2];
static int sparse[100000] = {7, 8, 9};
static union word one = {.bits = 0x3f800000};
static _Thread_local int counter = 5;
static const char *const words[] = {"", "quote\"d", "tab\t\\", "\xff"};
static int started;
int aliased = 11;
extern int other_name __attribute__((alias("aliased")));

__attribute__((constructor(102))) static void start_second(void)
{
    started = started * 10 + 2;
}

__attribute__((constructor(101))) static void start_first(void)
{
    started = started * 10 + 1;
}

static struct colour darken(struct colour colour)
{
    return (struct colour){colour.red / 2, colour.green / 2, colour.blue / 2};
}

static struct point scale(struct point point, float factor)
{
    point.x *= factor;
    point.z += point.y;
    return point;
}

static struct large spoil(struct large large)
{
    large.items[4] = -large.items[0];
    return large;
}

static long sum_rows(int rounds, int length)
{
    long sum = 0;
    for (int round = 0; round < rounds; round++) {
        int row[length + round % 2];
        row[length - 1] = round;
        sum += row[length - 1];
    }
    return sum;
}

int main(int count, char **arguments)
{
    (void)arguments;
    for (const struct node *node = &first; node; node = node->next)
        printf("%s %d\n", node->name, node->apply(node->weights[2]));
    printf("%g %g %g %.17g %g\n", *corner, matrix[0][1], matrix[0][2], matrix[1][0], matrix[1][1]);
    printf("%d %d %g %d\n", sparse[count + 1], sparse[99999], one.real, ++counter);
    printf("%s %s %zu %d %d\n", words[1], words[2], strlen(words[3]), started, other_name);

    struct colour colours[2] = {{10, 20, 250}, {1, 2, 3}};
    colours[count - 1] = darken(colours[count - 1]);
    printf("%d %d %d\n", colours[0].red, colours[0].blue, colours[1].red);
    struct point point = scale((struct point){1, 2, 3}, 2.5F);
    printf("%g %g %g\n", point.x, point.y, point.z);
    struct large large = {{1, 2, 3, 4, 5}};
    struct large (*through)(struct large) = spoil;
    printf("%ld %ld %ld\n", spoil(large).items[4], through(large).items[4], large.items[4]);
    struct flags flags = {5, -70, 1UL << 39};
    flags.middle -= count;
    printf("%u %d %lu\n", flags.low, flags.middle, (unsigned long)flags.high);
    printf("%ld\n", sum_rows(3000, 2000));
    return 0;
}
