/* The outcome of a check or a run, as users see it. */
#ifndef SPMD_API_REPORT_H
#define SPMD_API_REPORT_H

#include "analyses/findings.h"
#include "api/baseline.h"

/* What decides which findings are set aside. */
struct report_options {
    spmd_source_reader *read_source;
    void *user;
    struct baseline baseline;
};

/* The report takes over the result's arena. */
spmd_report *spmd_publish_check_report(const struct spmd_module *module,
                                       const struct check_result *result,
                                       const struct report_options *options);
spmd_report *spmd_publish_run_report(struct spmd_context *context,
                                     const struct check_result *result, int exit_status);

#endif
