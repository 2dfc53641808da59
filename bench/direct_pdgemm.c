/* One product with ScaLAPACK's pdgemm, on the squarest grid of processes. Prints its speed in
 * GFLOP/s. */
#include "direct_product.h"

/* ScaLAPACK has no header. */
void Cblacs_get(int context, int what, int *value);
void Cblacs_gridinit(int *context, const char *order, int rows, int columns);
void Cblacs_gridinfo(int context, int *rows, int *columns, int *row, int *column);
void Cblacs_gridexit(int context);
int numroc_(const int *length, const int *block, const int *process, const int *first,
            const int *processes);
void pdgemm_(const char *transpose_a, const char *transpose_b, const int *m, const int *n,
             const int *k, const double *alpha, const double *a, const int *a_row,
             const int *a_column, const int *a_layout, const double *b, const int *b_row,
             const int *b_column, const int *b_layout, const double *beta, double *c,
             const int *c_row, const int *c_column, const int *c_layout);

/* One dimension of the block-cyclic layout, as this process sees it. */
struct axis {
    int block, processes, process, length;
};

static int global_index(struct axis axis, int local)
{
    return (local / axis.block * axis.processes + axis.process) * axis.block + local % axis.block;
}

static double time_product(int context, int order, int block)
{
    struct axis down = {.block = block};
    struct axis across = {.block = block};
    const int first = 0;
    Cblacs_gridinfo(context, &down.processes, &across.processes, &down.process, &across.process);
    down.length = numroc_(&order, &block, &down.process, &first, &down.processes);
    across.length = numroc_(&order, &block, &across.process, &first, &across.processes);
    int stride = down.length ? down.length : 1;
    const int layout[] = {1, context, order, order, block, block, first, first, stride};

    double *a = allocate_matrix(down.length, across.length);
    double *b = allocate_matrix(down.length, across.length);
    double *c = allocate_matrix(down.length, across.length);
    for (int j = 0; j < across.length; j++)
        for (int i = 0; i < down.length; i++) {
            int place = j * stride + i;
            a[place] = b[place] = entry(global_index(down, i), global_index(across, j));
            c[place] = 1;
        }
    const int corner = 1;
    const double one = 1;
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    pdgemm_("N", "N", &order, &order, &order, &one, a, &corner, &corner, layout, b, &corner,
            &corner, layout, &one, c, &corner, &corner, layout);
    MPI_Barrier(MPI_COMM_WORLD);
    double seconds = MPI_Wtime() - start;
    for (int i = 0; i < down.length && i / 2 < across.length; i++)
        check_product(c[i / 2 * stride + i] - 1, order, global_index(down, i),
                      global_index(across, i / 2));
    free(a);
    free(b);
    free(c);
    return seconds;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    if (argc != 3)
        fail("usage: direct_pdgemm N BLOCK");
    int order = read_positive(argv[1]);
    int rank = 0;
    int processes = 0;
    int sides[2] = {0};
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &processes);
    MPI_Dims_create(processes, 2, sides);
    int context = 0;
    Cblacs_get(-1, 0, &context);
    Cblacs_gridinit(&context, "Row", sides[1], sides[0]);
    double seconds = time_product(context, order, read_positive(argv[2]));
    if (rank == 0)
        printf("gflops %g\n", 2e-9 * order * order * order / seconds);
    Cblacs_gridexit(context);
    MPI_Finalize();
    return 0;
}
