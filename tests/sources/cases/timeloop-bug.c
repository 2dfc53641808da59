/* Advances a decay model within a run-time budget, then prints a restart summary. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    MPI_Comm comm;
    int rank, cycle;
    double t0, time, u;
} Driver;

static void build_tables(Driver *d)
{
    usleep(60000 * (d->rank % 4));
    d->u = 1.0 + d->rank;
}

static double elapsed(const Driver *d)
{
    return MPI_Wtime() - d->t0;
}

static void advance(Driver *d)
{
    double dt = 0.01 / (1.0 + d->u);
    MPI_Allreduce(MPI_IN_PLACE, &dt, 1, MPI_DOUBLE, MPI_MIN, d->comm);
    usleep(5000);
    d->u -= dt * d->u;
    d->time += dt;
    d->cycle++;
}

static void write_restart(const Driver *d)
{
    double mass = 0.0;
    MPI_Barrier(d->comm);
    MPI_Reduce(&d->u, &mass, 1, MPI_DOUBLE, MPI_SUM, 0, d->comm);
    if (d->rank == 0)
        printf("cycle %d time %g mass %g\n", d->cycle, d->time, mass);
}

int main(int argc, char **argv)
{
    Driver d = {.comm = MPI_COMM_WORLD};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(d.comm, &d.rank);
    double budget = argc > 1 ? atof(argv[1]) : 0.3, tend = 100.0;
    build_tables(&d);
    d.t0 = MPI_Wtime();
    while (d.time < tend && elapsed(&d) < budget)
        advance(&d);
    write_restart(&d);
    MPI_Finalize();
    return 0;
}
