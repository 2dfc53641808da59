/* The outcome of a check or a run, as users see it. */
#ifndef SPMD_API_REPORT_H
#define SPMD_API_REPORT_H

#include "analyses/findings.h"
#include "api/diagnostic.h"

struct baseline_entry {
    const char *fingerprint;
    spmd_severity severity;
};

/* What decides which findings are set aside. */
struct report_options {
    spmd_source_reader *read_source;
    void *user;
    struct spmd_set baseline;
    size_t baseline_count;
};

/* The entry is copied. Of two with one fingerprint, the more severe counts. */
void spmd_add_baseline_entry(struct spmd_arena *arena, struct report_options *options,
                             struct baseline_entry entry);

/* The report takes over the result's arena. */
spmd_report *spmd_publish_check_report(const struct spmd_module *module,
                                       const struct check_result *result,
                                       const struct report_options *options);
spmd_report *spmd_publish_run_report(struct spmd_context *context,
                                     const struct check_result *result, int exit_status);

#endif
