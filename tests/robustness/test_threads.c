/* Two threads do every job at once, each in a context of its own.
 * With `--share`, they misuse one context instead, which ThreadSanitizer must notice. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */

#include "jobs.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct worker {
    pthread_t thread;
    pthread_barrier_t *start;
    spmd_context *shared;
    struct text output;
};

static void *work(void *argument)
{
    struct worker *worker = argument;
    spmd_context *context = spmd_context_create();
    const struct job *job = NULL;
    for (size_t i = 0; (job = job_at(i)); i++) {
        /* Both threads run the same code together, the first time that it runs at all. */
        pthread_barrier_wait(worker->start);
        spmd_context_set_phase_handler(worker->shared, NULL, NULL);
        struct text output = do_job(job, context);
        write_text(&worker->output, output.bytes, output.length);
        free(output.bytes);
    }
    spmd_context_destroy(context);
    return NULL;
}

int main(int count, char **arguments)
{
    spmd_context *shared =
        count > 1 && !strcmp(arguments[1], "--share") ? spmd_context_create() : NULL;
    pthread_barrier_t start;
    struct worker workers[2] = {{.start = &start, .shared = shared},
                                {.start = &start, .shared = shared}};
    pthread_barrier_init(&start, NULL, COUNT_OF(workers));
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]))
            abort();
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        pthread_join(workers[i].thread, NULL);
    bool agree = !strcmp(workers[0].output.bytes, workers[1].output.bytes);
    printf("the threads' outputs of %zu bytes %s\n", workers[0].output.length,
           agree ? "agree" : "differ");
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        free(workers[i].output.bytes);
    pthread_barrier_destroy(&start);
    spmd_context_destroy(shared);
    return !agree;
}
