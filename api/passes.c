/* Listing the passes, and running them. */
#include "api/passes.h"

const char *spmd_pass_get_name(size_t index)
{
    const struct spmd_pass *pass = spmd_pass_at(index);
    return pass ? pass->name : NULL;
}

const char *spmd_pass_get_summary(size_t index)
{
    const struct spmd_pass *pass = spmd_pass_at(index);
    return pass ? pass->summary : NULL;
}

const struct spmd_pass *spmd_require_pass(spmd_context *context, const char *name)
{
    if (!name) {
        spmd_refuse_null(context, "pass's name");
        return NULL;
    }
    for (size_t i = 0; spmd_pass_at(i); i++)
        if (!strcmp(spmd_pass_at(i)->name, name))
            return spmd_pass_at(i);
    spmd_fail(context, SPMD_ERROR_MISUSE, "there is no pass '%s'", name);
    return NULL;
}

static void deliver_remarks(const struct optimiser *optimiser, const struct spmd_pass *pass,
                            const struct pass_options *options)
{
    spmd_diagnostic *remarks =
        spmd_publish_diagnostics(optimiser->module->context, &optimiser->remarks);
    for (size_t i = 0; i < optimiser->remarks.list.count; i++) {
        remarks[i].severity = SPMD_SEVERITY_NOTE;
        options->handle_remark(options->user, pass->name, &remarks[i]);
    }
}

static spmd_status optimise(spmd_module *module, const struct spmd_pass *pass,
                            const struct pass_options *options)
{
    struct spmd_context *context = module->ir->context;
    if (spmd_require_state(module, MODULE_NORMAL))
        return SPMD_ERROR_INPUT;
    if (!spmd_holds_remote_op(module->ir->op))
        return SPMD_OK;
    enter_phase(context, pass->name);
    struct optimiser optimiser =
        spmd_start_optimiser(module->ir, options->tuning, spmd_create_arena(&context->heap));
    spmd_begin_change(module);
    pass->optimise(&optimiser);
    spmd_end_change(module, MODULE_UNCHECKED);
    if (options->handle_remark)
        deliver_remarks(&optimiser, pass, options);
    spmd_destroy_arena(optimiser.arena);
    return SPMD_OK;
}

static spmd_status run_pass(spmd_module *module, const struct spmd_pass *pass,
                            const struct pass_options *options)
{
    if (pass->optimise)
        return optimise(module, pass, options);
    if (spmd_require_state(module, MODULE_VALID))
        return SPMD_ERROR_INPUT;
    enter_phase(module->ir->context, pass->name);
    spmd_begin_change(module);
    bool succeeded = pass->run(module->ir);
    /* Checked again before its next use, so that a faulty pass shows as an error. */
    spmd_end_change(module, MODULE_UNCHECKED);
    return succeeded ? SPMD_OK : SPMD_ERROR_INPUT;
}

spmd_status spmd_run_chosen_passes(spmd_module *module, const struct pass_options *options,
                                   bool optimises)
{
    spmd_status status = SPMD_OK;
    for (size_t i = 0; !status && i < options->passes.count; i++)
        status = run_pass(module, options->passes.items[i], options);
    for (size_t i = 0; !status && optimises && !options->passes.count && spmd_pass_at(i); i++)
        if (spmd_pass_at(i)->is_standard)
            status = run_pass(module, spmd_pass_at(i), options);
    return status;
}

static spmd_status run_named_pass(spmd_module *module, void *argument)
{
    const struct spmd_pass *pass = spmd_require_pass(module->context, *(const char **)argument);
    return pass ? run_pass(module, pass, spmd_get_pass_options(NULL)) : SPMD_ERROR_MISUSE;
}

spmd_status spmd_module_run_pass(spmd_module *module, const char *name)
{
    return spmd_run_module_call(module, run_named_pass, &name);
}

static spmd_status run_passes(spmd_module *module, void *argument)
{
    return spmd_run_chosen_passes(module, *(const struct pass_options **)argument, false);
}

spmd_status spmd_module_run_passes(spmd_module *module, const spmd_options *options)
{
    const struct pass_options *chosen = spmd_get_pass_options(options);
    return spmd_run_module_call(module, run_passes, &chosen);
}
