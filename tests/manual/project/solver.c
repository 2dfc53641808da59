/* The user's program in the manual's commands. `-i FILE` gives the number of steps. */
#include "grid.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int read_steps(const char *path)
{
    char line[16] = "0";
    FILE *file = fopen(path, "r");
    if (!file || !fgets(line, sizeof line, file))
        MPI_Abort(MPI_COMM_WORLD, 1);
    fclose(file);
    return (int)strtol(line, NULL, 10);
}

int main(int argc, char **argv)
{
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int steps = argc == 3 && !strcmp(argv[1], "-i") ? read_steps(argv[2]) : 3;
    double total = 0;
    for (int step = 0; step < steps; step++) {
        double residual = relax(rank, step);
        MPI_Allreduce(&residual, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("residual %g\n", total);
    MPI_Finalize();
    return 0;
}
