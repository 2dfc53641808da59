/* Which models the communicators and requests of an operation may belong to. `usedModel` is 0
 * where it is left out, and a library must never be handed another's handle. */
#ifndef SPMD_LOWERING_MODELS_H
#define SPMD_LOWERING_MODELS_H

#include "ir/ir.h"

/* One bit for each model, by operation id; 0 where no handle's origin is seen. */
const uint32_t *spmd_trace_models(struct spmd_arena *arena, const struct spmd_module *module);

#endif
