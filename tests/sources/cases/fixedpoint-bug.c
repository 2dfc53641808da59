/* Solves a distributed diagonal system by damped fixed-point iteration. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Solver {
    MPI_Comm comm;
    int n, maxit;
    double atol, steptol;
    double (*norm)(const struct Solver *, const double *);
} Solver;

static double l2(const double *v, int n)
{
    double s = 0.0;
    for (int i = 0; i < n; i++)
        s += v[i] * v[i];
    return sqrt(s);
}

static double vec_norm(const Solver *s, const double *v)
{
    double t = l2(v, s->n);
    t *= t;
    MPI_Allreduce(MPI_IN_PLACE, &t, 1, MPI_DOUBLE, MPI_SUM, s->comm);
    return sqrt(t);
}

static int finished(const Solver *s, const double *r, const double *du)
{
    if (s->norm(s, r) < s->atol)
        return 1;
    return l2(du, s->n) < s->steptol;
}

int main(int argc, char **argv)
{
    int rank, it;
    MPI_Init(&argc, &argv);
    Solver s = {MPI_COMM_WORLD, 32, argc > 1 ? atoi(argv[1]) : 60, 1e-12, 1e-4, vec_norm};
    MPI_Comm_rank(s.comm, &rank);
    double *u = calloc(3 * s.n, sizeof *u);
    if (!u)
        MPI_Abort(s.comm, 1);
    double *r = u + s.n, *du = r + s.n;
    for (it = 0; it < s.maxit; it++) {
        for (int i = 0; i < s.n; i++) {
            r[i] = (rank * s.n + i) - 2.0 * u[i];
            du[i] = 0.3 * r[i];
            u[i] += du[i];
        }
        if (finished(&s, r, du))
            break;
    }
    if (rank == 0)
        printf("%d iterations\n", it);
    free(u);
    MPI_Finalize();
    return 0;
}
