/* A plain run: one count, the user's arguments, and no limit on steps. */
#include "simulator/inputs.h"
#include "simulator/task_flow.h"

#include <stdlib.h>

static const struct spmd_op *find_entry(const struct spmd_module *module,
                                        const struct run_options *options)
{
    const char *name = options->entry ? options->entry : "main";
    const struct spmd_op *entry = spmd_find_symbol(module, intern_string(module->context, name));
    if (entry && op_is_function(entry) && op_body(entry, 0))
        return entry;
    spmd_error(module->context, (struct spmd_location){0},
               "the program defines no function '%s' to run", name);
    return NULL;
}

static struct machine create_machine(const struct spmd_module *module,
                                     const struct run_options *options)
{
    struct spmd_arena *arena = spmd_create_arena(&module->context->heap);
    struct machine machine = {.arena = arena,
                              .program =
                                  spmd_create_program(arena, spmd_build_call_graph(arena, module)),
                              .options = options,
                              .process_count = options->process_count,
                              .step_limit = INT64_MAX};
    if (options->graph) {
        machine.drawing = NEW(arena, struct drawing);
        machine.drawing->text = options->graph;
        options->graph->length = 0;
        append_string(options->graph, "digraph tasks {\n  node [shape=box, style=filled];\n");
    }
    return machine;
}

/* Runs as a search does, which skips heavy computation and unknown functions. Returns whether the
 * graph is certain. If it is not for a value that was skipped, `*doubt` is where that matters. */
static bool sketch_graph(const struct spmd_module *module, const struct run_options *options,
                         const struct spmd_op *entry, const struct spmd_op **doubt)
{
    struct machine machine = create_machine(module, options);
    struct exploration exploration = {.arena = machine.arena};
    PUSH(machine.arena, exploration.plans, NULL);
    machine.exploration = &exploration;
    spmd_run_machine(&machine, spmd_symbol_for(machine.program, entry));
    bool is_certain = machine.ending == ENDING_COMPLETE && !machine.guess &&
                      machine.drawing->latest_successors.count;
    for (size_t i = 0; i < machine.faults.count; i++)
        is_certain &= machine.faults.items[i]->finding->severity != SEVERITY_ERROR;
    for (size_t i = 0; i < exploration.inputs.count; i++) {
        const struct input *input = exploration.inputs.items[i];
        is_certain &= input->kind != INPUT_VARIABLE || !getenv(input->name);
    }
    *doubt = machine.users_guess;
    spmd_destroy_arena(machine.arena);
    return is_certain;
}

static bool has_whole_graph(const struct machine *machine)
{
    struct spmd_context *context = machine->program->module->context;
    if (machine->ending == ENDING_ABORTED)
        spmd_error(context, spmd_find_users_op(machine->aborter)->location,
                   "the program ends the job here with status %d, so its graph is not complete",
                   machine->exit_status);
    else if (!machine->drawing->latest_successors.count)
        spmd_error(context, (struct spmd_location){0}, "the program submits no task in this run");
    return machine->ending != ENDING_ABORTED && machine->drawing->latest_successors.count;
}

static enum run_outcome run_in_full(const struct spmd_module *module,
                                    const struct run_options *options, const struct spmd_op *entry,
                                    struct check_result *result, int *exit_status)
{
    struct machine machine = create_machine(module, options);
    spmd_run_machine(&machine, spmd_symbol_for(machine.program, entry));
    enum run_outcome outcome =
        machine.ending == ENDING_UNFINISHED && !machine.has_crashed ? RUN_REFUSED : RUN_ENDED;
    for (size_t i = 0; i < machine.faults.count; i++)
        if (spmd_publish_fault(machine.faults.items[i], NULL, result)->severity == SEVERITY_ERROR &&
            outcome == RUN_ENDED)
            outcome = RUN_FAULTY;
    if (options->graph && outcome == RUN_ENDED && !has_whole_graph(&machine))
        outcome = RUN_REFUSED;
    *exit_status = options->graph ? 0 : machine.exit_status;
    spmd_destroy_arena(machine.arena);
    return outcome;
}

enum run_outcome spmd_simulate(const struct spmd_module *module, const struct run_options *options,
                               struct check_result *result, int *exit_status)
{
    const struct spmd_op *entry = find_entry(module, options);
    const struct spmd_op *doubt = NULL;
    if (!entry)
        return RUN_REFUSED;
    *exit_status = 0;
    enum run_outcome outcome = options->graph && sketch_graph(module, options, entry, &doubt)
                                   ? RUN_ENDED
                                   : run_in_full(module, options, entry, result, exit_status);
    if (outcome == RUN_REFUSED && doubt)
        spmd_error(module->context, doubt->location,
                   "the graph needs a full run, since it may depend on a computed value here");
    if (options->graph)
        append_string(options->graph, "}\n");
    return outcome;
}
