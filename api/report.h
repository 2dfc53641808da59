/* The outcome of a check or a run, as users see it. */
#ifndef SPMD_API_REPORT_H
#define SPMD_API_REPORT_H

#include "analyses/findings.h"
#include "api/diagnostic.h"

/* The report takes over the result's arena. */
spmd_report *spmd_publish_report(struct spmd_context *context, const struct check_result *result);
spmd_report *spmd_publish_run_report(struct spmd_context *context,
                                     const struct check_result *result, int exit_status);

#endif
