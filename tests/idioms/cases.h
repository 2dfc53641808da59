/* A file of cases is compiled once for each value of TWIN. With 0, every case is correct. With n,
 * each case whose text has FAULT(n) is faulty. A case's text includes the helpers before it. */
#ifndef SPMD_TESTS_IDIOMS_CASES_H
#define SPMD_TESTS_IDIOMS_CASES_H

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#ifndef TWIN
#define TWIN 0
#endif

#define FAULT(n) (TWIN == (n))
#define CASE(name) void name(int rank, int size, int count, char **words)
#define WORLD MPI_COMM_WORLD

/* Is faulty unless the members of `comm` agree on the condition. */
#define AGREE_ON(comm, condition) ((condition) ? (void)MPI_Barrier(comm) : (void)0)
#define AGREE(condition) AGREE_ON(WORLD, condition)

#endif
