/* What the two peers of the matrix product share: the operands, and a check of the result. */
#ifndef BENCH_DIRECT_PRODUCT_H
#define BENCH_DIRECT_PRODUCT_H

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static inline void fail(const char *reason)
{
    fprintf(stderr, "%s\n", reason);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    exit(EXIT_FAILURE);
}

static inline int read_positive(const char *text)
{
    char *end = NULL;
    long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > 32768)
        fail("each argument must be a number from 1 to 32768");
    return (int)number;
}

static inline double *allocate_matrix(int rows, int columns)
{
    double *matrix = malloc(((size_t)rows * (size_t)columns + 1) * sizeof *matrix);
    if (!matrix)
        fail("out of memory");
    return matrix;
}

/* Both operands. Small whole numbers keep the product exact in any order of summation. */
static inline double entry(int row, int column)
{
    return (3 * row + 5 * column) % 17 - 8;
}

static inline void check_product(double found, int order, int row, int column)
{
    for (int l = 0; l < order; l++)
        found -= entry(row, l) * entry(l, column);
    if (found != 0)
        fail("the product is wrong");
}

#endif
