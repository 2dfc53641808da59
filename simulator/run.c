/* A plain run: one count, the user's arguments, and no limit on steps. */
#include "simulator/faults.h"

enum run_outcome spmd_simulate(const struct spmd_module *module, const struct run_options *options,
                               struct check_result *result, int *exit_status)
{
    const char *name = options->entry ? options->entry : "main";
    const struct spmd_op *entry = spmd_find_symbol(module, intern_string(module->context, name));
    if (!entry || !op_is_function(entry) || !op_body(entry, 0)) {
        spmd_error(module->context, (struct spmd_location){0},
                   "the program defines no function '%s' to run", name);
        return RUN_REFUSED;
    }
    struct spmd_arena *arena = spmd_create_arena(&module->context->heap);
    struct machine machine = {.arena = arena,
                              .program = spmd_create_program(arena, module),
                              .options = options,
                              .process_count = options->process_count,
                              .step_limit = INT64_MAX};
    spmd_run_machine(&machine, spmd_symbol_for(machine.program, entry));
    enum run_outcome outcome =
        machine.ending == ENDING_UNFINISHED && !machine.has_crashed ? RUN_REFUSED : RUN_ENDED;
    for (size_t i = 0; i < machine.faults.count; i++)
        if (spmd_publish_fault(machine.faults.items[i], NULL, result)->severity == SEVERITY_ERROR &&
            outcome == RUN_ENDED)
            outcome = RUN_FAULTY;
    *exit_status = machine.exit_status;
    spmd_destroy_arena(arena);
    return outcome;
}
