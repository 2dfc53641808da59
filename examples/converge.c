/* Faulty: each process decides alone when to stop. `total` would be the right thing to test. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double error = rank + 1;
    double total = 0;
    do {
        error /= 2;
        MPI_Allreduce(&error, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    } while (error > 0.01);
    printf("rank %d: the error is %g\n", rank, total);
    MPI_Finalize();
    return 0;
}
