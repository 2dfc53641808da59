/* The compiler's pipeline. */
#include "api/passes.h"

struct lowering_call {
    struct lowering_options options;
    const struct pass_options *passes;
    spmd_writer *writer;
    void *user;
};

static spmd_status lower(spmd_module *module, void *argument)
{
    const struct lowering_call *call = argument;
    /* A target that refuses remote accesses should name those that the user wrote. */
    bool optimises = call->options.optimisation && spmd_has_global_memory(call->options.target);
    if (spmd_run_chosen_passes(module, call->passes, optimises) ||
        spmd_require_state(module, MODULE_NORMAL))
        return SPMD_ERROR_INPUT;
    enter_phase(module->ir->context, "lowering");
    struct spmd_text code = {.arena = spmd_create_arena(&module->ir->context->heap)};
    spmd_status status = SPMD_ERROR_INPUT;
    if (spmd_lower_module(module->ir, &call->options, &code))
        status = spmd_write_text(module->context, &code, call->writer, call->user);
    spmd_destroy_arena(code.arena);
    return status;
}

spmd_status spmd_module_lower(spmd_module *module, const spmd_options *options, spmd_writer *writer,
                              void *user)
{
    struct lowering_call call = {spmd_get_lowering_options(options), spmd_get_pass_options(options),
                                 writer, user};
    return spmd_run_module_call(module, lower, &call);
}
