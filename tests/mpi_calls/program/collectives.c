/* Each collective four times: blocking or not, and in place or not. */
#include "parts.h"

#include <stdio.h>

enum {
    ROOM = 40,
    ROOT = 1
};

/* Handles in the initial values of globals. */
static MPI_Comm world = MPI_COMM_WORLD;
static MPI_Datatype integers[SIZE] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};

static const int counts[SIZE] = {1, 2, 0, 3};
static const int places[SIZE] = {9, 0, 3, 4};

static int is_blocking;
static int is_in_place;
static int sent[ROOM];
static int received[ROOM];
static MPI_Request request;

#define RUN(blocking, started, ...)                                                                \
    (begin(), is_blocking ? blocking(__VA_ARGS__) : started(__VA_ARGS__, &request), end(#blocking))

static void begin(void)
{
    request = MPI_REQUEST_NULL;
    fill(sent, ROOM);
    for (int i = 0; i < ROOM; i++)
        received[i] = 7 * sent[i];
}

static void end(const char *name)
{
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    show(name, received, ROOM);
}

static void *at_root(void *buffer)
{
    return is_in_place && rank == ROOT ? MPI_IN_PLACE : buffer;
}

static void run_rooted(void)
{
    int mine = counts[rank];
    RUN(MPI_Bcast, MPI_Ibcast, received, 3, MPI_INT, ROOT, world);
    RUN(MPI_Reduce, MPI_Ireduce, at_root(sent), rank == ROOT ? received : NULL, 3, MPI_INT, MPI_SUM,
        ROOT, world);
    RUN(MPI_Gather, MPI_Igather, at_root(sent), 2, MPI_INT, received, 2, MPI_INT, ROOT, world);
    RUN(MPI_Scatter, MPI_Iscatter, sent, 2, MPI_INT, at_root(received), 2, MPI_INT, ROOT, world);
    RUN(MPI_Gatherv, MPI_Igatherv, at_root(sent), mine, MPI_INT, received, counts, places, MPI_INT,
        ROOT, world);
    RUN(MPI_Scatterv, MPI_Iscatterv, sent, counts, places, MPI_INT, at_root(received), mine,
        MPI_INT, ROOT, world);
}

static void run_reductions(const void *source)
{
    RUN(MPI_Allreduce, MPI_Iallreduce, source, received, 3, MPI_INT, MPI_MAX, world);
    RUN(MPI_Scan, MPI_Iscan, source, received, 3, MPI_UNSIGNED, MPI_BXOR, world);
    int before[2] = {rank + 1, rank + 2};
    begin();
    if (is_blocking)
        MPI_Exscan(source, before, 2, MPI_INT, MPI_PROD, world);
    else
        MPI_Iexscan(source, before, 2, MPI_INT, MPI_PROD, world, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank)
        show("MPI_Exscan", before, 2);
}

/* In place, what follows a process's own part is left open. */
static void run_scattered_reductions(const void *source)
{
    begin();
    if (is_blocking)
        MPI_Reduce_scatter_block(source, received, 2, MPI_INT, MPI_SUM, world);
    else
        MPI_Ireduce_scatter_block(source, received, 2, MPI_INT, MPI_SUM, world, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    show("MPI_Reduce_scatter_block", received, 2);
    begin();
    if (is_blocking)
        MPI_Reduce_scatter(source, received, counts, MPI_INT, MPI_SUM, world);
    else
        MPI_Ireduce_scatter(source, received, counts, MPI_INT, MPI_SUM, world, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (counts[rank])
        show("MPI_Reduce_scatter", received, counts[rank]);
}

static void run_exchanges(const void *source)
{
    int lengths[SIZE];
    int starts[SIZE];
    int bytes[SIZE];
    for (int i = 0; i < SIZE; i++) {
        lengths[i] = (rank + i) % 3;
        starts[i] = 3 * (SIZE - i);
        bytes[i] = starts[i] * (int)sizeof(int);
    }
    RUN(MPI_Allgather, MPI_Iallgather, source, 2, MPI_INT, received, 2, MPI_INT, world);
    RUN(MPI_Allgatherv, MPI_Iallgatherv, source, counts[rank], MPI_INT, received, counts, places,
        MPI_INT, world);
    RUN(MPI_Alltoall, MPI_Ialltoall, source, 2, MPI_INT, received, 2, MPI_INT, world);
    RUN(MPI_Alltoallv, MPI_Ialltoallv, source, lengths, starts, MPI_INT, received, lengths, starts,
        MPI_INT, world);
    RUN(MPI_Alltoallw, MPI_Ialltoallw, source, lengths, bytes, integers, received, lengths, bytes,
        integers, world);
}

/* Arguments that MPI does not look at may be anything. */
static void run_ignored_arguments(void)
{
    begin();
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, received, 1, MPI_INT, MPI_COMM_WORLD);
    end("without a send type");
    if (rank == ROOT) {
        MPI_Gather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, received, 1, MPI_INT, ROOT, world);
        MPI_Reduce(MPI_IN_PLACE, received, 2, MPI_INT, MPI_SUM, ROOT, world);
        MPI_Scatter(received, 1, MPI_INT, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, ROOT, world);
    } else {
        MPI_Gather(received, 1, MPI_INT, received, 0, MPI_DATATYPE_NULL, ROOT, world);
        MPI_Reduce(received, received, 2, MPI_INT, MPI_SUM, ROOT, world);
        MPI_Scatter(received, 0, MPI_DATATYPE_NULL, received, 1, MPI_INT, ROOT, world);
    }
    end("one buffer away from the root");
}

static void run_other_types(void)
{
    struct {
        double value;
        int index;
    } best = {(rank * 5) % 3, rank};
    MPI_Allreduce(MPI_IN_PLACE, &best, 1, MPI_DOUBLE_INT, MPI_MAXLOC, world);
    printf("%d MPI_MAXLOC: %g at %d\n", rank, best.value, best.index);
    unsigned char large = (unsigned char)(60 * rank + 20);
    MPI_Allreduce(MPI_IN_PLACE, &large, 1, MPI_UNSIGNED_CHAR, MPI_MAX, world);
    show_one("unsigned", large);
}

void run_collectives(void)
{
    for (int form = 0; form < 4; form++) {
        is_blocking = form % 2;
        is_in_place = form / 2;
        const void *source = is_in_place ? MPI_IN_PLACE : sent;
        RUN(MPI_Barrier, MPI_Ibarrier, world);
        run_rooted();
        run_reductions(source);
        run_scattered_reductions(source);
        run_exchanges(source);
    }
    run_ignored_arguments();
    run_other_types();
}
