/* Whether the members of a group agree on one item, whatever is inside it. */
#ifndef SPMD_ANALYSES_PROOF_AGREEMENT_H
#define SPMD_ANALYSES_PROOF_AGREEMENT_H

#include "analyses/solver/solver.h"
#include "analyses/trace.h"

/* On a condition or a trip count, in each run that uses the group in one of the `around` items.
 * The first of those is reached whenever `item` is. */
bool spmd_agree_on_control(struct solver *solver, const struct item *item, struct group *group,
                           struct item *const *around, uint32_t count);
/* On which communicator it is. */
bool spmd_agree_on_comm(const struct solver *solver, const struct comm *comm);
/* On the communicator and the arguments of a collective. */
bool spmd_agree_on_collective(struct solver *solver, const struct item *item);

#endif
