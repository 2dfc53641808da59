/* Numbers the programming models of converted operations. */
#ifndef SPMD_TRANSFORMS_UNIFY_MODELS_H
#define SPMD_TRANSFORMS_UNIFY_MODELS_H

#include "ir/spmd_ops.h"

/* Takes the first model that follows the rules, or else the first that is not in use, and records
 * it in `spmd.models`. If there is none, adds an error about `name` at `user` and returns false. */
bool spmd_claim_model(struct spmd_module *module, enum model_rules wanted,
                      const struct spmd_op *user, const char *name, uint32_t *model);

#endif
