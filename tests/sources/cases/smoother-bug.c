/* Moves the free nodes of a 1-D mesh towards uniform spacing. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    NNODE = 120,
    NPINNED = 30
};
typedef struct {
    MPI_Comm comm;
    int first, n;
    double *x;
} Mesh;

static int pinned(const Mesh *m, int i)
{
    return m->first + i < NPINNED;
}

static double smooth(Mesh *m, int sweeps)
{
    int nfree = 0;
    double shift = 0.0;
    for (int i = 0; i < m->n; i++)
        nfree += !pinned(m, i);
    if (nfree == 0)
        return 0.0;
    for (int s = 0; s < sweeps; s++) {
        double mine = 0.0;
        for (int i = 0; i < m->n; i++) {
            if (pinned(m, i))
                continue;
            double d = 0.5 * (m->first + i - m->x[i]);
            m->x[i] += d;
            if (fabs(d) > mine)
                mine = fabs(d);
        }
        MPI_Allreduce(&mine, &shift, 1, MPI_DOUBLE, MPI_MAX, m->comm);
        if (shift < 1e-3)
            break;
    }
    return shift;
}

int main(int argc, char **argv)
{
    int rank, size;
    Mesh m = {.comm = MPI_COMM_WORLD};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(m.comm, &rank);
    MPI_Comm_size(m.comm, &size);
    m.first = (int)((long)NNODE * rank / size);
    m.n = (int)((long)NNODE * (rank + 1) / size) - m.first;
    m.x = malloc((m.n + 1) * sizeof *m.x);
    if (!m.x)
        MPI_Abort(m.comm, 1);
    for (int i = 0; i < m.n; i++)
        m.x[i] = m.first + i + 0.3 * sin(m.first + i);
    double shift = smooth(&m, argc > 1 ? atoi(argv[1]) : 20);
    if (rank == 0)
        printf("last shift %g\n", shift);
    free(m.x);
    MPI_Finalize();
    return 0;
}
