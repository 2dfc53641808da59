/* The options of checking, analysing, running and lowering. */
#ifndef SPMD_API_OPTIONS_H
#define SPMD_API_OPTIONS_H

#include "analyses/findings.h"
#include "api/context.h"
#include "api/report.h"
#include "lowering/lower.h"
#include "simulator/simulator.h"
#include "transforms/passes.h"

struct pass_options {
    VECTOR(const struct spmd_pass *) passes;
    struct tuning tuning;
    spmd_remark_handler *handle_remark;
    void *user;
};

/* These take NULL for the defaults. The result points into the options. */
struct check_options spmd_get_check_options(const spmd_options *options);
const struct report_options *spmd_get_report_options(const spmd_options *options);
const struct pass_options *spmd_get_pass_options(const spmd_options *options);
struct run_options spmd_get_run_options(const spmd_options *options);
struct lowering_options spmd_get_lowering_options(const spmd_options *options);

#endif
