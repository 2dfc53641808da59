/* Accumulates the production rates of well groups and prints them at each step. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define NGROUP 3
typedef struct {
    MPI_Comm comm;
    int rank, size, nwell;
    double *rate;
} Field;

static double field_total(const Field *f, double v)
{
    double t;
    MPI_Allreduce(&v, &t, 1, MPI_DOUBLE, MPI_SUM, f->comm);
    return t;
}

static double group_rate(const Field *f, int g)
{
    double s = 0.0;
    for (int w = 0; w < f->nwell; w++)
        if ((w + f->rank) % NGROUP == g)
            s += f->rate[w];
    return field_total(f, s);
}

static int is_io_rank(const Field *f)
{
    return f->rank == 0;
}

static void publish(const Field *f, int step)
{
    double r[NGROUP];
    for (int g = 0; g < NGROUP; g++)
        r[g] = group_rate(f, g);
    if (!is_io_rank(f))
        return;
    printf("step %d: %g %g %g\n", step, r[0], r[1], r[2]);
}

int main(int argc, char **argv)
{
    Field f = {.comm = MPI_COMM_WORLD};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(f.comm, &f.rank);
    MPI_Comm_size(f.comm, &f.size);
    int nsteps = argc > 1 ? atoi(argv[1]) : 4;
    f.nwell = 5 + f.rank % 3;
    f.rate = calloc(f.nwell, sizeof *f.rate);
    if (!f.rate)
        MPI_Abort(f.comm, 1);
    for (int step = 0; step < nsteps; step++) {
        for (int w = 0; w < f.nwell; w++)
            f.rate[w] = 0.9 * f.rate[w] + w + 1;
        publish(&f, step);
    }
    free(f.rate);
    MPI_Finalize();
    return 0;
}
