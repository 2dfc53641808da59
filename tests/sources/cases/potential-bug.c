/* Tabulates a potential on rank 0 and hands it to every node. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    PER_NODE = 2,
    NCOEF = 64
};
typedef struct {
    MPI_Comm all, node, heads;
    int rank, node_rank, node_size;
} Layout;
typedef struct {
    int per_node;
    double *c;
} Table;

static void layout_init(Layout *l)
{
    l->all = MPI_COMM_WORLD;
    MPI_Comm_rank(l->all, &l->rank);
    MPI_Comm_split(l->all, l->rank / PER_NODE, l->rank, &l->node);
    MPI_Comm_rank(l->node, &l->node_rank);
    MPI_Comm_size(l->node, &l->node_size);
    MPI_Comm_split(l->all, l->node_rank == 0 ? 0 : MPI_UNDEFINED, l->rank, &l->heads);
}

static void table_init(Table *t, const Layout *l, int per_node)
{
    t->per_node = per_node && l->node_size > 1;
    t->c = calloc(NCOEF, sizeof *t->c);
    if (!t->c)
        MPI_Abort(l->all, 1);
}

static void table_spread(Table *t, const Layout *l)
{
    if (t->per_node) {
        if (l->node_rank == 0)
            MPI_Bcast(t->c, NCOEF, MPI_DOUBLE, 0, l->heads);
        if (l->node_size > 1)
            MPI_Bcast(t->c, NCOEF, MPI_DOUBLE, 0, l->node);
    } else {
        MPI_Bcast(t->c, NCOEF, MPI_DOUBLE, 0, l->all);
    }
}

int main(int argc, char **argv)
{
    Layout l;
    Table t;
    MPI_Init(&argc, &argv);
    layout_init(&l);
    table_init(&t, &l, argc > 1 ? atoi(argv[1]) : 1);
    if (l.rank == 0)
        for (int i = 0; i < NCOEF; i++)
            t.c[i] = -1.0 / (i + 1);
    table_spread(&t, &l);
    printf("rank %d: tail %g\n", l.rank, t.c[NCOEF - 1]);
    free(t.c);
    if (l.heads != MPI_COMM_NULL)
        MPI_Comm_free(&l.heads);
    MPI_Comm_free(&l.node);
    MPI_Finalize();
    return 0;
}
