/* Back ends behind tables of functions, and lists of records that some processes skip. */
#include "large.h"

#include <stdint.h>

struct backend {
    void (*prepare)(int setting);
    void (*run)(void);
};

static int setting;

static void keep(int value)
{
    setting = value;
}

static void run_together(void)
{
    AGREE(setting > 0);
}

static void run_alone(void)
{
}

static struct backend together = {keep, run_together};
static struct backend alone = {NULL, run_alone};
static struct backend unprepared = {NULL, run_together};
static struct backend *backends[] = {&together, &alone};

CASE(one_back_end_for_all_calls)
{
    setting = rank;
    if (FAULT(1))
        backends[0] = &unprepared;
    const struct backend *backend = backends[(count + 1 + (FAULT(2) ? rank : 0)) % 2];
    const struct backend *preparer = FAULT(3) ? backends[count % 2] : backend;
    if (preparer->prepare)
        preparer->prepare(count);
    backend->run();
}

struct job {
    MPI_Comm comm;
    int rounds;
    int done;
    struct job *next;
};

static struct job *make_jobs(int count, int rounds)
{
    struct job *jobs = NULL;
    for (int i = 0; i < count; i++) {
        struct job *job = malloc(sizeof *job);
        *job = (struct job){.rounds = rounds, .next = jobs};
        jobs = job;
    }
    return jobs;
}

static int takes_part(struct job *job, int rank, int count)
{
    if (rank % 2)
        return FAULT(1);
    if (!FAULT(2) || rank)
        job->rounds = count;
    return 1;
}

CASE(written_by_those_that_take_part)
{
    MPI_Comm comm;
    MPI_Comm_split(WORLD, rank % 2, 0, &comm);
    struct job *jobs = make_jobs(count, rank);
    for (struct job *job = jobs; job; job = job->next) {
        if (!takes_part(job, rank, count))
            continue;
        if (FAULT(3))
            jobs->rounds = rank;
        AGREE_ON(comm, job->rounds > 1 - FAULT(2));
    }
    MPI_Comm_free(&comm);
}

static void account(struct job *job, int rank, int is_last)
{
    MANY_TIMES(job->done = job->done * 3 % 7);
    if (is_last && FAULT(1))
        job->rounds = rank;
}

static void account_for_all(struct job *job, int rank, int is_last)
{
    account(job, rank, is_last);
    MANY_TIMES(job->done = job->done * 5 % 7);
}

CASE(written_before_a_summarised_call)
{
    become_large(count);
    struct job *jobs = make_jobs(count, rank);
    for (struct job *job = jobs; job; job = job->next) {
        MANY_TIMES(account_for_all(jobs, rank, count));
        job->rounds = count;
        account_for_all(jobs, rank, count);
        AGREE(job->rounds > 0);
    }
}

static char *allocate_aligned(int rank)
{
    char *block = malloc(128);
    char *aligned = block + 64 - (uintptr_t)block % 64 + rank % 2;
    return FAULT(1) && rank ? NULL : aligned;
}

CASE(aligned_address_is_not_null)
{
    become_large(count);
    AGREE(allocate_aligned(rank) != NULL);
}
