/* The conversions of the unify pass, in their order. */
#include "transforms/unify.h"

#include "transforms/calls/convert.h"
#include "transforms/unify_dialect.h"

bool spmd_unify(struct spmd_module *module)
{
    return spmd_unify_mpi_dialect(module) && spmd_unify_calls(module);
}
