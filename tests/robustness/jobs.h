/* Uses of the public API that between them call each function that allocates. */
#ifndef SPMD_TESTS_ROBUSTNESS_JOBS_H
#define SPMD_TESTS_ROBUSTNESS_JOBS_H

#include "tests/fuzz/text.h"

struct work {
    spmd_context *context;
    spmd_module *module; /* The job's file, or an empty module for a job that reads it itself. */
    const char *path;
    const char *argument;
    struct text output;
};

struct job {
    const char *name;
    /* Stops at the first call that fails, and returns its status. */
    spmd_status (*run)(struct work *work);
    const char *path; /* From the project's root. */
    const char *argument;
    spmd_status status;
    const char *shows; /* A piece of the output. */
};

/* NULL past the last. */
const struct job *job_at(size_t index);
/* Makes the module. Aborts on failure. */
struct work prepare_job(const struct job *job, spmd_context *context);
/* Frees the module and the output. */
void clear_work(struct work *work);
/* Does a job, aborts unless it ends as it should, and returns its output for the caller to free. */
struct text do_job(const struct job *job, spmd_context *context);
/* Aborts with a message unless the claim holds. */
void require(bool holds, const struct job *job, const char *claim);

#endif
