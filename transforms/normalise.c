/* The passes that make the normal form, in their order. */
#include "transforms/normalise.h"

#include "transforms/calls/convert.h"
#include "transforms/promote.h"
#include "transforms/structure.h"
#include "transforms/unify.h"

static bool run(struct spmd_module *module, const char *name, bool (*pass)(struct spmd_module *))
{
    enter_phase(module->context, name);
    return pass(module);
}

bool spmd_normalise(struct spmd_module *module)
{
    uint32_t first_id = module->op_count;
    if (!run(module, "unify", spmd_unify))
        return false;
    uint32_t end_id = module->op_count;
    if (!run(module, "structure", spmd_structure) || !run(module, "promote", spmd_promote))
        return false;
    enter_phase(module->context, "simplifying calls");
    spmd_simplify_calls(module, first_id, end_id);
    return true;
}
