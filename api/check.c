/* The verifier's pipeline. */
#include "analyses/analysis.h"
#include "api/module.h"
#include "api/options.h"
#include "api/report.h"
#include "ir/query.h"
#include "simulator/simulator.h"

/* Turns a function's name in the source into its symbol. False, with an error, if several fit. */
static bool resolve_entry(const struct spmd_module *module, const char **entry)
{
    if (!*entry || spmd_find_symbol(module, intern_string(module->context, *entry)))
        return true;
    const char *found = NULL;
    FOR_EACH_OP (op, module_body(module)) {
        if (!op_is_function(op) || !op_body(op, 0) || strcmp(spmd_display_name(op), *entry) != 0)
            continue;
        if (found) {
            spmd_error(module->context, op->location,
                       "several functions are named '%s'; give the symbol, such as '%s' or '%s'",
                       *entry, found, spmd_symbol_name(op)->text);
            return false;
        }
        found = spmd_symbol_name(op)->text;
    }
    *entry = found ? found : *entry;
    return true;
}

/* For what was left out on the way from the source to the IR. */
static void add_assumptions(const struct call_graph *graph, struct check_result *result)
{
    if (op_attr(graph->module->op, "spmd.ignores_openmp"))
        PUSH(result->findings.arena, result->assumptions,
             "one thread runs each process: OpenMP's directives are ignored");
    for (size_t i = 0; graph->is_from_c && i < graph->notable.count; i++) {
        const struct notable_op *notable = &graph->notable.items[i];
        if (notable->kind == OP_BARRIER && strstr(spmd_display_name(notable->op), "eighbor_")) {
            PUSH(result->findings.arena, result->assumptions,
                 "the counts and types of neighbourhood collectives match");
            return;
        }
    }
}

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
        add_assumptions(spmd_call_graph_of(analysis), result);
        enter_phase(module->ir->context, "simulating");
        struct spmd_diagnostics doubts = {.arena = scratch};
        for (size_t i = 0; i < result->findings.list.count; i++)
            PUSH(scratch, doubts.list, result->findings.list.items[i]);
        spmd_search_witnesses(module->ir, analysis, options, result);
        spmd_pass_on_places(scratch, &doubts, &result->findings);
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
    struct spmd_arena *arena = spmd_create_arena(&context->heap);
    struct check_result result = {.findings.arena = arena};
    if (!resolve_entry(module->ir, &checking->options.entry) ||
        !verify(module, &checking->options, &result)) {
        spmd_destroy_arena(arena);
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
