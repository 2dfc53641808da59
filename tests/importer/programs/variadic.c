/* Functions with variable arguments: called by name and through pointers, and passing them on. */
#include <stdarg.h>
#include <stdio.h>

struct pair {
    long whole;
    double part;
};
struct triple {
    long items[3];
};

static double add_list(const char *kinds, va_list list)
{
    double sum = 0;
    for (; *kinds; kinds++) {
        if (*kinds == 'i') {
            sum += va_arg(list, int);
        } else if (*kinds == 'd') {
            sum += va_arg(list, double);
        } else if (*kinds == 'p') {
            struct pair pair = va_arg(list, struct pair);
            sum += (double)pair.whole + pair.part;
        } else {
            sum += (double)va_arg(list, struct triple).items[2];
        }
    }
    return sum;
}

static double add_twice(const char *kinds, ...)
{
    va_list list;
    va_list copy;
    va_start(list, kinds);
    va_copy(copy, list);
    double sum = add_list(kinds, list) + add_list(kinds, copy);
    va_end(copy);
    va_end(list);
    return sum;
}

static int report(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    printf("report: ");
    int length = vprintf(format, list);
    va_end(list);
    return length;
}

int main(void)
{
    printf("%g\n", add_twice(""));
    printf("%g\n", add_twice("idiiiiiiid", 1, 0.5, 2, 3, 4, 5, 6, 7, -8, 0.25));
    printf("%g\n", add_twice("ptip", (struct pair){1, 0.5}, (struct triple){{1, 2, 30}}, 'a',
                             (struct pair){200, 0.125}));
    int (*printers[])(const char *, ...) = {report, printf};
    for (int i = 0; i < 2; i++)
        printf("%d\n", printers[i]("%s %d %.2f %ld\n", "text", i, 1.5, 1L << 40));
    return 0;
}
