/* Times an unchanged MPI program from the end of MPI_Init to the start of MPI_Finalize, through
 * MPI's profiling interface. */
#include <mpi.h>
#include <stdio.h>

static double start;

int MPI_Init(int *argc, char ***argv)
{
    int error = PMPI_Init(argc, argv);
    PMPI_Barrier(MPI_COMM_WORLD);
    start = PMPI_Wtime();
    return error;
}

int MPI_Finalize(void)
{
    PMPI_Barrier(MPI_COMM_WORLD);
    double seconds = PMPI_Wtime() - start;
    int rank = 0;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        printf("%.9f\n", seconds);
    return PMPI_Finalize();
}
