/* Each process multiplies two whole matrices of its own, all at the same time. Prints the sum of
 * their speeds in GFLOP/s. */
#include "direct_product.h"

#include <cblas.h>

static double time_product(int order)
{
    double *a = allocate_matrix(order, order);
    double *b = allocate_matrix(order, order);
    double *c = allocate_matrix(order, order);
    for (int i = 0; i < order; i++)
        for (int j = 0; j < order; j++) {
            a[i * order + j] = b[i * order + j] = entry(i, j);
            c[i * order + j] = 1;
        }
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, order, order, order, 1, a, order, b,
                order, 1, c, order);
    double seconds = MPI_Wtime() - start;
    for (int i = 0; i < order; i++)
        check_product(c[i * order + i / 2] - 1, order, i, i / 2);
    free(a);
    free(b);
    free(c);
    return seconds;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    if (argc != 2)
        fail("usage: direct_dgemm N");
    int order = read_positive(argv[1]);
    double speed = 2e-9 * order * order * order / time_product(order);
    double total = 0;
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Reduce(&speed, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("gflops %g\n", total);
    MPI_Finalize();
    return 0;
}
