/* The passes that make the normal form, in their order. */
#include "transforms/normalise.h"

#include "transforms/promote.h"
#include "transforms/structure.h"
#include "transforms/unify.h"

bool spmd_normalise(struct spmd_module *module)
{
    return spmd_unify(module) && spmd_structure(module) && spmd_promote(module);
}
