/* Which doubts have one cause.
 *
 * In a large program one multi-value spreads: it decides how many levels are built, and so every
 * loop over the levels. Doubts are taken in the order of the program. Each that is left gets a
 * finding, and the values on its way back to the source are then taken to be single. A doubt that
 * this removes is a consequence. Plain arithmetic on ranks is never taken so: each test of the
 * rank is a cause of its own. */
#ifndef SPMD_ANALYSES_PROOF_CAUSES_H
#define SPMD_ANALYSES_PROOF_CAUSES_H

#include "analyses/proof/proof.h"

/* For each doubt, the one that it follows from, which may be itself. */
const struct mismatch **spmd_find_causes(struct spmd_arena *arena, struct proof *proof);

#endif
