/* A barrier that depends on what the idiom CHOSEN returns. */
#include "idioms.h"

#include <mpi.h>

IDIOM(CHOSEN);

int main(int count, char **words)
{
    int rank = 0;
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (CHOSEN(count, words, rank))
        MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
