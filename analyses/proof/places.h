/* All that a warning leaves unproven, so that a baseline can tell when that grows. */
#ifndef SPMD_ANALYSES_PROOF_PLACES_H
#define SPMD_ANALYSES_PROOF_PLACES_H

#include "analyses/proof/proof.h"

/* Gives each finding its places: every condition or collective in doubt, the calls that lead to
 * it, and the collectives and calls under it. `findings` is by the id of each doubt's cause. */
void spmd_add_places(struct spmd_arena *arena, struct proof *proof,
                     const struct spmd_map *findings);

#endif
