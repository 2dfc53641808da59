/* Prints a process's numbers as one line. */
#include <stdio.h>

static inline void show(int rank, const char *what, const int *values, int count)
{
    char line[400];
    int length = sprintf(line, "%s %d:", what, rank);
    for (int i = 0; i < count; i++)
        length += sprintf(line + length, " %d", values[i]);
    printf("%s\n", line);
    fflush(stdout);
}

#define SHOW(rank, what, ...)                                                                      \
    show((rank), (what), (int[]){__VA_ARGS__}, sizeof((int[]){__VA_ARGS__}) / sizeof(int))
