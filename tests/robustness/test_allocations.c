/* Fails each request to an arena in turn, in every job. With `--hasty`, for slow builds, it skips
 * most of the later requests of long jobs: those that index the text of a run time. */
#include "jobs.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Doing the job again costs more than failing it, so it follows only some of the failures. */
    FAILURES_PER_RETRY = 16,
    HASTE_FROM = 1500,
    HASTY_STEP = 17,
};

struct ledger {
    size_t requests;
    size_t fail_at; /* Counts from 1. All later requests fail too. */
    size_t live_blocks;
};

static void *allocate(void *user, void *block, size_t size)
{
    struct ledger *ledger = user;
    if (!size) {
        ledger->live_blocks -= block != NULL;
        free(block);
        return NULL;
    }
    if (++ledger->requests >= ledger->fail_at)
        return NULL;
    ledger->live_blocks += !block;
    return realloc(block, size);
}

static void require_recovery(const struct job *job, struct work *work, const struct text *expected)
{
    bool is_broken = !spmd_module_get_op(work->module);
    spmd_status status = spmd_module_validate(work->module);
    /* The builder's job passes through invalid modules. */
    bool is_half_built = status == SPMD_ERROR_INPUT && !strcmp(job->name, "build");
    require(is_half_built || status == (is_broken ? SPMD_ERROR_MISUSE : SPMD_OK), job,
            "the module is whole or refused");
    if (!expected)
        return;
    struct text output = do_job(job, work->context);
    require(!strcmp(output.bytes, expected->bytes), job, "the context still works");
    free(output.bytes);
}

/* Returns false if the job makes fewer requests than that. */
static bool fail_request(const struct job *job, size_t number, const struct text *expected)
{
    struct ledger ledger = {.fail_at = SIZE_MAX};
    spmd_context *context = spmd_context_create_with_allocator(allocate, &ledger);
    struct work work = prepare_job(job, context);
    ledger.fail_at = ledger.requests + number;
    spmd_status status = job->run(&work);
    bool has_failed = ledger.requests >= ledger.fail_at;
    ledger.fail_at = SIZE_MAX;
    require(status == (has_failed ? SPMD_ERROR_MEMORY : job->status), job, "a failure is reported");
    if (has_failed)
        require_recovery(job, &work, number % FAILURES_PER_RETRY ? NULL : expected);
    clear_work(&work);
    spmd_context_destroy(context);
    require(!ledger.live_blocks, job, "all memory is freed");
    return has_failed;
}

static bool sees_each_request(void)
{
    struct ledger ledger = {.fail_at = SIZE_MAX};
    spmd_context *context = spmd_context_create_with_allocator(allocate, &ledger);
    spmd_options *options = spmd_options_create(context);
    size_t before = ledger.requests;
    for (int i = 0; i < 10; i++)
        spmd_options_add_argument(options, "copied");
    spmd_context_destroy(context);
    return ledger.requests >= before + 10;
}

int main(int count, char **arguments)
{
    bool is_hasty = count > 1 && !strcmp(arguments[1], "--hasty");
    require(sees_each_request(), job_at(0), "the arenas pass on every request");
    const struct job *job = NULL;
    for (size_t i = 0; (job = job_at(i)); i++) {
        spmd_context *context = spmd_context_create();
        struct text expected = do_job(job, context);
        spmd_context_destroy(context);
        size_t failures = 0;
        for (size_t number = 1; fail_request(job, number, &expected); failures++)
            number += is_hasty && number >= HASTE_FROM ? HASTY_STEP : 1;
        require(failures, job, "it allocates");
        printf("%s: failed %zu requests\n", job->name, failures);
        fflush(stdout);
        free(expected.bytes);
    }
    return 0;
}
