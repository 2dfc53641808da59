/* The public context, and the frame in which every public call that can fail runs. */
#ifndef SPMD_API_CONTEXT_H
#define SPMD_API_CONTEXT_H

#include "api/diagnostic.h"

struct spmd_context_handle {
    struct spmd_context *core;
    /* The latest call's outcome. The diagnostics are in the arena of the core's. */
    spmd_status status;
    const spmd_diagnostic *diagnostics;
    size_t diagnostic_count;
};

/* Returns a failure only after adding an error to the core context. */
typedef spmd_status call_work(spmd_context *context, void *argument);

/* Runs `work` under a guard, and records its outcome in the context, which may be NULL. */
spmd_status spmd_run_call(spmd_context *context, call_work *work, void *argument);

/* For use in a call's work: adds an error without a location, and returns `status`. */
spmd_status spmd_fail(spmd_context *context, spmd_status status, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Fails for a NULL argument. */
spmd_status spmd_refuse_null(spmd_context *context, const char *what);
/* Hands finished text to a writer. */
spmd_status spmd_write_text(spmd_context *context, const struct spmd_text *text,
                            spmd_writer *writer, void *user);
spmd_status spmd_report_stopped_writer(spmd_context *context);

#endif
