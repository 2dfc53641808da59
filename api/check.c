/* The verifier's pipeline. */
#include "analyses/analysis.h"
#include "api/module.h"
#include "api/options.h"
#include "api/report.h"
#include "simulator/simulator.h"

/* Returns false after adding an error to the context. */
static bool verify(const struct spmd_module *module, const struct check_options *options,
                   struct check_result *result)
{
    struct spmd_arena *scratch = spmd_create_arena(&module->context->heap);
    struct spmd_analysis *analysis = spmd_analyse(scratch, module, options);
    if (analysis) {
        spmd_prove_collectives(analysis, result);
        spmd_search_witnesses(module, analysis, options, result);
    }
    spmd_destroy_arena(scratch);
    return analysis != NULL;
}

struct checking {
    struct check_options options;
    spmd_report *report;
};

static spmd_status check(spmd_module *module, void *argument)
{
    struct checking *checking = argument;
    struct spmd_context *context = module->ir->context;
    if (spmd_require_state(module, MODULE_NORMAL))
        return SPMD_ERROR_INPUT;
    struct check_result result = {.findings.arena = spmd_create_arena(&context->heap)};
    if (!verify(module->ir, &checking->options, &result)) {
        spmd_destroy_arena(result.findings.arena);
        return SPMD_ERROR_INPUT;
    }
    checking->report = spmd_publish_report(context, &result);
    return SPMD_OK;
}

spmd_report *spmd_module_check(spmd_module *module, const spmd_options *options)
{
    struct checking checking = {.options = spmd_get_check_options(options)};
    spmd_run_module_call(module, check, &checking);
    return checking.report;
}
