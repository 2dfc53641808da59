/* The verifier's pipeline. */
#include "analyses/analysis.h"
#include "api/module.h"
#include "api/options.h"
#include "api/report.h"
#include "simulator/simulator.h"

/* Returns false after adding an error to the context. */
static bool verify(spmd_module *module, const struct check_options *options,
                   struct check_result *result)
{
    struct spmd_arena *scratch = spmd_create_arena(&module->ir->context->heap);
    enter_phase(module->ir->context, "analysing");
    struct spmd_analysis *analysis = spmd_analyse(scratch, module->ir, options);
    if (analysis) {
        enter_phase(module->ir->context, "proving");
        spmd_prove_collectives(analysis, result);
        enter_phase(module->ir->context, "simulating");
        spmd_search_witnesses(module->ir, analysis, options, result);
    }
    spmd_destroy_arena(scratch);
    return analysis != NULL;
}

struct checking {
    struct check_options options;
    const struct report_options *report_options;
    spmd_report *report;
};

static spmd_status check(spmd_module *module, void *argument)
{
    struct checking *checking = argument;
    struct spmd_context *context = module->ir->context;
    if (spmd_require_state(module, MODULE_NORMAL))
        return SPMD_ERROR_INPUT;
    struct check_result result = {.findings.arena = spmd_create_arena(&context->heap)};
    if (!verify(module, &checking->options, &result)) {
        spmd_destroy_arena(result.findings.arena);
        return SPMD_ERROR_INPUT;
    }
    enter_phase(module->ir->context, "reporting");
    checking->report = spmd_publish_check_report(module->ir, &result, checking->report_options);
    return SPMD_OK;
}

spmd_report *spmd_module_check(spmd_module *module, const spmd_options *options)
{
    struct checking checking = {.options = spmd_get_check_options(options),
                                .report_options = spmd_get_report_options(options)};
    spmd_run_module_call(module, check, &checking);
    return checking.report;
}
