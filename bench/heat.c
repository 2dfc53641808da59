/* The stencil of examples/heat.mlir, written directly with MPI. It prints the same line. */
#include <inttypes.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct axis {
    long first;
    long length;
    int before;
    int after;
};

static struct axis share(MPI_Comm grid, int dimension, long cells, int parts, int part)
{
    long spare = cells % parts;
    struct axis axis = {.first = part * (cells / parts) + (part < spare ? part : spare),
                        .length = cells / parts + (part < spare)};
    MPI_Cart_shift(grid, dimension, 1, &axis.before, &axis.after);
    return axis;
}

static double *create_block(long size, struct axis rows, struct axis columns)
{
    long width = columns.length + 2;
    double *block = calloc((size_t)((rows.length + 2) * width), sizeof *block);
    if (!block)
        MPI_Abort(MPI_COMM_WORLD, 1);
    for (long i = 0; i < rows.length && 2 * (rows.first + i) < size; i++)
        for (long j = 0; j < columns.length && 3 * (columns.first + j) < size; j++)
            block[(i + 1) * width + j + 1] = 100;
    return block;
}

static void exchange_halos(MPI_Comm grid, double *u, struct axis rows, struct axis columns,
                           MPI_Datatype column)
{
    long width = columns.length + 2;
    int length = (int)columns.length;
    double *top = u + width + 1;
    double *bottom = u + rows.length * width + 1;
    MPI_Request requests[8];
    MPI_Irecv(top - width, length, MPI_DOUBLE, rows.before, 0, grid, &requests[0]);
    MPI_Isend(top, length, MPI_DOUBLE, rows.before, 0, grid, &requests[1]);
    MPI_Irecv(bottom + width, length, MPI_DOUBLE, rows.after, 0, grid, &requests[2]);
    MPI_Isend(bottom, length, MPI_DOUBLE, rows.after, 0, grid, &requests[3]);
    MPI_Irecv(top - 1, 1, column, columns.before, 0, grid, &requests[4]);
    MPI_Isend(top, 1, column, columns.before, 0, grid, &requests[5]);
    MPI_Irecv(top + length, 1, column, columns.after, 0, grid, &requests[6]);
    MPI_Isend(top + length - 1, 1, column, columns.after, 0, grid, &requests[7]);
    MPI_Waitall(8, requests, MPI_STATUSES_IGNORE);
}

static void diffuse(const double *restrict u, double *restrict next, long rows, long columns)
{
    long width = columns + 2;
    for (long i = 1; i <= rows; i++) {
        for (long j = 1; j <= columns; j++) {
            long at = i * width + j;
            next[at] = ((u[at - width] + u[at + width]) + (u[at - 1] + u[at + 1]) + u[at]) * 0.2;
        }
    }
}

static void report(MPI_Comm grid, const double *u, long size, struct axis rows, struct axis columns)
{
    double peak = 0;
    uint64_t checksum = 0;
    for (long i = 0; i < rows.length; i++) {
        for (long j = 0; j < columns.length; j++) {
            double cell = u[(i + 1) * (columns.length + 2) + j + 1];
            uint64_t bits = 0;
            memcpy(&bits, &cell, sizeof bits);
            peak = cell > peak ? cell : peak;
            checksum += bits * (uint64_t)(2 * ((rows.first + i) * size + columns.first + j) + 1);
        }
    }
    int rank = 0;
    double hottest = 0;
    uint64_t sum = 0;
    MPI_Comm_rank(grid, &rank);
    MPI_Reduce(&peak, &hottest, 1, MPI_DOUBLE, MPI_MAX, 0, grid);
    MPI_Reduce(&checksum, &sum, 1, MPI_UINT64_T, MPI_SUM, 0, grid);
    if (rank == 0)
        printf("hottest cell %g, checksum %" PRId64 "\n", hottest, (int64_t)sum);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: heat SIZE STEPS\n", stderr);
        return 2;
    }
    long size = strtol(argv[1], NULL, 10);
    long steps = strtol(argv[2], NULL, 10);
    int processes = 0;
    int rank = 0;
    int shape[2] = {0, 0};
    int place[2];
    MPI_Comm grid;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &processes);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Dims_create(processes, 2, shape);
    /* The longer side goes across, as in the example. */
    MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){shape[1], shape[0]}, (int[]){0, 0}, 0, &grid);
    MPI_Cart_coords(grid, rank, 2, place);
    struct axis rows = share(grid, 0, size, shape[1], place[0]);
    struct axis columns = share(grid, 1, size, shape[0], place[1]);
    MPI_Datatype column;
    MPI_Type_vector((int)rows.length, 1, (int)columns.length + 2, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);

    double *u = create_block(size, rows, columns);
    double *next = create_block(size, rows, columns);
    for (long step = 0; step < steps; step++) {
        exchange_halos(grid, u, rows, columns, column);
        diffuse(u, next, rows.length, columns.length);
        double *old = u;
        u = next;
        next = old;
    }
    report(grid, u, size, rows, columns);
    free(u);
    free(next);
    MPI_Type_free(&column);
    MPI_Comm_free(&grid);
    MPI_Finalize();
    return 0;
}
