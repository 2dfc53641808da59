/* Running a module on the simulator. */
#include "api/passes.h"
#include "api/report.h"

struct running {
    struct run_options options;
    const struct pass_options *passes;
    spmd_report *report;
    spmd_writer *writer; /* Of the task graph. */
    void *user;
    bool draws;
};

static spmd_status run(spmd_module *module, void *argument)
{
    struct running *running = argument;
    struct spmd_context *context = module->ir->context;
    uint32_t processes = running->options.process_count;
    if (processes < 1 || processes > MAX_SIMULATED_PROCESSES)
        return spmd_fail(module->context, SPMD_ERROR_MISUSE,
                         "the simulator runs from 1 to %d processes", MAX_SIMULATED_PROCESSES);
    if (running->draws && !running->writer)
        return spmd_refuse_null(module->context, "writer");
    if (spmd_run_chosen_passes(module, running->passes, false) ||
        spmd_require_state(module, MODULE_NORMAL))
        return SPMD_ERROR_INPUT;
    enter_phase(module->ir->context, "running");
    struct check_result result = {.findings.arena = spmd_create_arena(&context->heap)};
    int exit_status = 0;
    struct spmd_text graph = {.arena = running->draws ? spmd_create_arena(&context->heap) : NULL};
    struct run_options options = running->options;
    options.graph = running->draws ? &graph : NULL;
    enum run_outcome outcome = spmd_simulate(module->ir, &options, &result, &exit_status);
    spmd_status status = outcome == RUN_REFUSED ? SPMD_ERROR_INPUT : SPMD_OK;
    if (running->draws && outcome == RUN_ENDED)
        status = spmd_write_text(module->context, &graph, running->writer, running->user);
    if (running->draws)
        spmd_destroy_arena(graph.arena);
    if (status != SPMD_OK) {
        spmd_destroy_arena(result.findings.arena);
        return status;
    }
    if (!result.counts_tried.count)
        PUSH(result.findings.arena, result.counts_tried, processes);
    running->report = spmd_publish_run_report(context, &result, exit_status);
    return SPMD_OK;
}

spmd_report *spmd_module_run(spmd_module *module, const spmd_options *options, uint32_t processes,
                             spmd_output_handler *handler, void *user)
{
    struct running running = {.options = spmd_get_run_options(options),
                              .passes = spmd_get_pass_options(options)};
    running.options.process_count = processes;
    running.options.write = handler;
    running.options.user_data = user;
    spmd_run_module_call(module, run, &running);
    return running.report;
}

spmd_report *spmd_module_draw_tasks(spmd_module *module, const spmd_options *options,
                                    uint32_t processes, spmd_writer *writer, void *user)
{
    struct running running = {.options = spmd_get_run_options(options),
                              .passes = spmd_get_pass_options(options),
                              .writer = writer,
                              .user = user,
                              .draws = true};
    running.options.process_count = processes;
    spmd_run_module_call(module, run, &running);
    return running.report;
}
