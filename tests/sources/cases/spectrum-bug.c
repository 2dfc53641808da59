/* Computes the power of a signal on the largest power-of-two subset of the ranks. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    MPI_Comm comm;
    int rank, size;
} Team;

static Team team_wrap(MPI_Comm comm)
{
    Team t = {comm, -1, 0};
    MPI_Comm_rank(comm, &t.rank);
    MPI_Comm_size(comm, &t.size);
    return t;
}

static Team team_subset(const Team *parent, int member)
{
    MPI_Comm sub;
    MPI_Comm_split(parent->comm, member ? 0 : MPI_UNDEFINED, parent->rank, &sub);
    return team_wrap(sub);
}

static double power(const Team *t, int n)
{
    double s = 0.0;
    for (int i = t->rank; i < n; i += t->size)
        s += (double)(i % 7) * (i % 7);
    MPI_Allreduce(MPI_IN_PLACE, &s, 1, MPI_DOUBLE, MPI_SUM, t->comm);
    return s;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    Team world = team_wrap(MPI_COMM_WORLD);
    int n = argc > 1 ? atoi(argv[1]) : 1024, width = 1;
    while (2 * width <= world.size)
        width *= 2;
    Team fft = team_subset(&world, world.rank < width);
    double p = 0.0;
    if (world.rank < width) {
        p = power(&fft, n);
        MPI_Comm_free(&fft.comm);
    }
    MPI_Bcast(&p, 1, MPI_DOUBLE, 0, world.comm);
    if (world.rank == world.size - 1)
        printf("power %g\n", p);
    MPI_Finalize();
    return 0;
}
