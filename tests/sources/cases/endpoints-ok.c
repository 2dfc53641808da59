/* Gives every rank the endpoint descriptor of every other rank. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TAG_DESC = 5
};
typedef struct {
    MPI_Comm comm;
    int me, n;
} Group;

static void post(const Group *g, const char *desc, int len)
{
    for (int p = 0; p < g->n; p++)
        if (p != g->me)
            MPI_Bsend(desc, len, MPI_BYTE, p, TAG_DESC, g->comm);
}

static void fetch(const Group *g, int from, char *desc, int len)
{
    if (from == g->me)
        return;
    MPI_Recv(desc, len, MPI_BYTE, from, TAG_DESC, g->comm, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    Group g = {.comm = MPI_COMM_WORLD};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(g.comm, &g.me);
    MPI_Comm_size(g.comm, &g.n);
    int len = argc > 1 ? atoi(argv[1]) : 128;
    if (len < 1)
        MPI_Abort(g.comm, 1);
    char *book = calloc(g.n, len);
    if (!book)
        MPI_Abort(g.comm, 1);
    int room;
    MPI_Pack_size(len, MPI_BYTE, g.comm, &room);
    room = g.n * (room + MPI_BSEND_OVERHEAD);
    void *pool = malloc(room);
    if (!pool)
        MPI_Abort(g.comm, 1);
    MPI_Buffer_attach(pool, room);
    char *mine = book + (size_t)g.me * len;
    memset(mine, 'a' + g.me % 26, len);
    post(&g, mine, len);
    for (int p = 0; p < g.n; p++)
        fetch(&g, p, book + (size_t)p * len, len);
    if (g.me == 0)
        printf("last descriptor starts with %c\n", book[(size_t)(g.n - 1) * len]);
    MPI_Buffer_detach(&pool, &room);
    free(pool);
    free(book);
    MPI_Finalize();
    return 0;
}
