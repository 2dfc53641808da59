/* The passes that make the normal form, in their order. */
#include "transforms/normalise.h"

#include "transforms/calls/convert.h"
#include "transforms/promote.h"
#include "transforms/structure.h"
#include "transforms/unify.h"

bool spmd_normalise(struct spmd_module *module)
{
    uint32_t first_id = module->op_count;
    if (!spmd_unify(module))
        return false;
    uint32_t end_id = module->op_count;
    if (!spmd_structure(module) || !spmd_promote(module))
        return false;
    spmd_simplify_calls(module, first_id, end_id);
    return true;
}
