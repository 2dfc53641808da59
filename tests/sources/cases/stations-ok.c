/* Computes interpolation weights for output stations and applies them on each rank. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    NSTATION = 12
};
typedef struct {
    MPI_Comm comm;
    int proc, nproc, out_proc;
} Par;

static void par_init(Par *p, MPI_Comm comm)
{
    p->comm = comm;
    MPI_Comm_rank(comm, &p->proc);
    MPI_Comm_size(comm, &p->nproc);
    p->proc += 1;
    p->out_proc = 1;
}

static void load_weights(const Par *p, double *w)
{
    if (p->proc == p->out_proc)
        for (int i = 0; i < NSTATION; i++)
            w[i] = 1.0 / NSTATION;
    MPI_Bcast(w, NSTATION, MPI_DOUBLE, p->out_proc - 1, p->comm);
}

int main(int argc, char **argv)
{
    Par p;
    MPI_Init(&argc, &argv);
    par_init(&p, MPI_COMM_WORLD);
    double height = argc > 1 ? atof(argv[1]) : 2.0, norm = 0.0;
    double *w = calloc(NSTATION, sizeof *w);
    if (!w)
        MPI_Abort(p.comm, 1);
    load_weights(&p, w);
    for (int i = 0; i < NSTATION; i++)
        norm += w[i];
    if (norm < 0.999 || norm > 1.001) {
        fprintf(stderr, "process %d: weights sum to %g\n", p.proc, norm);
        MPI_Abort(p.comm, 3);
    }
    printf("process %d of %d: mean height %g\n", p.proc, p.nproc, norm * height);
    free(w);
    MPI_Finalize();
    return 0;
}
