/* What real applications do, and a plain taint analysis takes for a fault. */
#include "cases.h"

#include <assert.h>
#include <stdio.h>

struct settings {
    int steps;
    int rank;
    int verbose;
    double tolerance;
};

static struct settings settings;

static void share_settings(int rank)
{
    double packed[3];
    if (rank == (FAULT(1) ? 1 : 0)) {
        packed[0] = settings.steps;
        packed[1] = settings.verbose;
        packed[2] = settings.tolerance;
        settings.steps += FAULT(2);
        MPI_Bcast(packed, 3, MPI_DOUBLE, 0, WORLD);
    } else {
        packed[0] = packed[1] = packed[2] = 0;
        MPI_Bcast(packed, 3, MPI_DOUBLE, 0, WORLD);
        settings.steps = (int)packed[FAULT(3) ? 1 : 0];
        settings.verbose = (int)packed[1];
        settings.tolerance = FAULT(4) ? (float)packed[2] : packed[2];
    }
}

CASE(root_packs_and_keeps)
{
    settings = (struct settings){.steps = rank + 2, .tolerance = 0.1 + rank};
    share_settings(rank);
    for (int step = 0; step < settings.steps; step++)
        MPI_Barrier(WORLD);
    AGREE(settings.tolerance > 0.1);
}

static struct settings *parse_options(int count, char **words, int rank)
{
    struct settings *parsed = calloc(1, sizeof *parsed);
    parsed->rank = rank;
    parsed->steps = FAULT(1) ? rank : 2;
    for (int i = 1; i < count; i++) {
        if (strcmp(words[i], "-n") == 0 && i + 1 < count)
            parsed->steps = atoi(words[++i]);
        else if (strcmp(words[i], "-v") == 0)
            parsed->verbose = rank == 0;
    }
    return parsed;
}

CASE(options_on_the_heap)
{
    struct settings *parsed = parse_options(count, words, rank);
    for (int step = 0; step < parsed->steps; step++)
        MPI_Barrier(WORLD);
    AGREE(FAULT(2) ? parsed->rank : parsed->steps);
    free(parsed);
}

struct backend {
    int (*open)(int rank);
    void (*synchronise)(void);
};

static int open_shared(int rank)
{
    MPI_Bcast(&rank, 1, MPI_INT, 0, WORLD);
    return rank;
}

static int open_own(int rank)
{
    return FAULT(1) ? rank : 1;
}

static void wait_for_all(void)
{
    MPI_Barrier(WORLD);
}

static void do_nothing(void)
{
}

static const struct backend shared_backend = {open_shared, wait_for_all};
static const struct backend own_backend = {open_own, do_nothing};
static const struct backend *backends[] = {&shared_backend, &own_backend, NULL};

CASE(table_of_functions)
{
    const struct backend *backend = backends[(FAULT(2) ? rank : size) % 2];
    AGREE(backend->open(rank));
    for (const struct backend **each = backends; *each; each++)
        if (!FAULT(3) || rank)
            (*each)->synchronise();
}

CASE(bound_from_the_size)
{
    int rounds = 0;
    for (int reach = 1; reach < size; reach *= 2)
        rounds++;
    for (int left = FAULT(1) ? size - rank : size; left > 1; left = (left + 1) / 2)
        MPI_Barrier(WORLD);
    for (int round = FAULT(2) ? rank : 0; round < rounds; round++)
        MPI_Barrier(WORLD);
}

CASE(allreduce_with_parameters)
{
    double tolerance = rank + 0.5;
    double error = 4.0 * rank;
    double worst = 0;
    if (!FAULT(1))
        MPI_Bcast(&tolerance, 1, MPI_DOUBLE, 0, WORLD);
    do {
        error /= 2;
        if (FAULT(2))
            MPI_Scan(&error, &worst, 1, MPI_DOUBLE, MPI_MAX, WORLD);
        else
            MPI_Allreduce(&error, &worst, 1, MPI_DOUBLE, MPI_MAX, WORLD);
    } while ((FAULT(3) ? error : worst) > tolerance);
}

CASE(communicator_from_an_array)
{
    MPI_Comm comms[2];
    MPI_Comm_split(WORLD, rank / 2, rank, &comms[0]);
    MPI_Comm_split(WORLD, rank % 2, rank, &comms[1]);
    for (int way = 0; way < 2; way++) {
        int most = 0;
        MPI_Allreduce(&rank, &most, 1, MPI_INT, MPI_MAX, comms[way]);
        AGREE_ON(FAULT(1) ? WORLD : comms[FAULT(2) ? 1 - way : way], most > 2);
    }
    int picked = (FAULT(3) ? rank : size) % 2;
    int first = rank;
    MPI_Bcast(&first, 1, MPI_INT, 0, comms[picked]);
    AGREE_ON(comms[picked], first);
    MPI_Comm_free(&comms[0]);
    MPI_Comm_free(&comms[1]);
}

CASE(one_rank_ends_the_job)
{
    assert(rank < 1000);
    if (rank == 5) {
        fprintf(stderr, "too many processes\n");
        if (FAULT(2))
            return;
        exit(FAULT(1) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    MPI_Barrier(WORLD);
}

static void work_on(MPI_Comm comm, int rank)
{
    if (comm == MPI_COMM_NULL || (FAULT(1) && rank == 1))
        return;
    MPI_Barrier(FAULT(2) ? WORLD : comm);
    MPI_Comm_free(&comm);
}

CASE(leaving_on_a_null_communicator)
{
    MPI_Comm workers;
    MPI_Comm_split(WORLD, rank < 3 ? 0 : MPI_UNDEFINED, rank, &workers);
    work_on(workers, rank);
    MPI_Barrier(WORLD);
}

CASE(same_sequence_on_root_and_others)
{
    int length = 0;
    if (rank == 0) {
        char text[] = "mesh";
        length = sizeof text;
        MPI_Bcast(&length, 1, MPI_INT, 0, WORLD);
        MPI_Bcast(text, length, MPI_CHAR, 0, WORLD);
        MPI_Barrier(WORLD);
    } else {
        MPI_Bcast(&length, 1, MPI_INT, 0, WORLD);
        char *text = malloc(length);
        if (FAULT(1))
            MPI_Barrier(WORLD);
        MPI_Bcast(text, length - FAULT(2), MPI_CHAR, FAULT(3), WORLD);
        if (!FAULT(1))
            MPI_Barrier(WORLD);
        free(text);
    }
}

CASE(reduce_then_broadcast)
{
    int total = 0;
    MPI_Reduce(&size, &total, 1, MPI_INT, MPI_SUM, 0, WORLD);
    if (!FAULT(1))
        MPI_Bcast(&total, FAULT(2) ? 0 : 1, MPI_INT, 0, WORLD);
    AGREE(total);
}

static int read_block(int rank)
{
    return rank == 2 ? 5 : 0;
}

static int read_mesh(int rank)
{
    int error = read_block(rank);
    if (error)
        return FAULT(1) ? 0 : error;
    MPI_Barrier(WORLD);
    return 0;
}

static int set_up(int rank)
{
    int error = read_mesh(rank);
    if (error)
        return error;
    MPI_Barrier(WORLD);
    return 0;
}

CASE(error_code_up_to_an_abort)
{
    int error = set_up(rank);
    if (FAULT(2) ? error < 0 : error != 0)
        MPI_Abort(WORLD, error);
    MPI_Barrier(WORLD);
}

static MPI_Comm everyone;
static int my_rank;

static void check(int status)
{
    if (status != MPI_SUCCESS)
        MPI_Abort(everyone, status);
}

static int combine(int value, MPI_Op op)
{
    int result = 0;
    check(MPI_Allreduce(&value, &result, 1, MPI_INT, op, everyone));
    return FAULT(1) ? value : result;
}

static void broadcast(void *data, int bytes, int root)
{
    check(MPI_Bcast(data, bytes, MPI_BYTE, root, everyone));
}

CASE(wrappers_and_globals)
{
    check(MPI_Comm_dup(WORLD, &everyone));
    check(MPI_Comm_rank(everyone, &my_rank));
    struct settings own = {.steps = my_rank, .rank = my_rank};
    broadcast(&own, sizeof own.steps, 0);
    AGREE_ON(everyone, FAULT(2) ? own.rank : own.steps);
    AGREE_ON(everyone, combine(my_rank, MPI_MAX));
    AGREE_ON(everyone, combine(my_rank, FAULT(3) && my_rank ? MPI_MAX : MPI_MIN));
    check(MPI_Comm_free(&everyone));
}

CASE(results_that_differ)
{
    int one = 1;
    int result = 0;
    int *sent = calloc(size, sizeof *sent);
    int *received = calloc(size, sizeof *received);
    sent[0] = 1;
    if (FAULT(1))
        MPI_Scan(&one, &result, 1, MPI_INT, MPI_SUM, WORLD);
    if (FAULT(2))
        MPI_Alltoall(sent, 1, MPI_INT, received, 1, MPI_INT, WORLD);
    if (FAULT(3))
        MPI_Scatter(sent, 1, MPI_INT, received, 1, MPI_INT, 0, WORLD);
    AGREE(result > 1 || received[0]);
}
