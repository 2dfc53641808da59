/* Listing the passes, and running one by name. */
#include "transforms/passes.h"
#include "api/module.h"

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

static spmd_status run_pass(spmd_module *module, void *argument)
{
    const char *name = *(const char **)argument;
    if (!name)
        return spmd_refuse_null(module->context, "pass's name");
    const struct spmd_pass *pass = spmd_pass_at(0);
    for (size_t next = 1; pass && strcmp(pass->name, name) != 0; next++)
        pass = spmd_pass_at(next);
    if (!pass)
        return spmd_fail(module->context, SPMD_ERROR_MISUSE, "there is no pass '%s'", name);
    if (spmd_require_state(module, MODULE_VALID))
        return SPMD_ERROR_INPUT;
    enter_phase(module->ir->context, pass->name);
    spmd_begin_change(module);
    bool succeeded = pass->run(module->ir);
    /* Checked again before its next use, so that a faulty pass shows as an error. */
    spmd_end_change(module, MODULE_UNCHECKED);
    return succeeded ? SPMD_OK : SPMD_ERROR_INPUT;
}

spmd_status spmd_module_run_pass(spmd_module *module, const char *name)
{
    return spmd_run_module_call(module, run_pass, &name);
}
