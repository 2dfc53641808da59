/* run_cases.py puts the name of each case in place of `chosen_case`. */
#include "cases.h"

CASE(chosen_case);

int main(int count, char **words)
{
    int rank = 0;
    int size = 0;
    MPI_Init(&count, &words);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    chosen_case(rank, size, count, words);
    MPI_Finalize();
    return 0;
}
