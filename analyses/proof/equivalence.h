/* Whether one expression on one process is another on a second process, where the two run different
 * loops in step. */
#ifndef SPMD_ANALYSES_PROOF_EQUIVALENCE_H
#define SPMD_ANALYSES_PROOF_EQUIVALENCE_H

#include "analyses/values/uniformity.h"

struct pairing {
    const void *first;
    const void *second;
    const struct pairing *next;
};

struct equivalence {
    struct spmd_arena *arena;
    struct uniformity *uniformity;
    /* Shared results that were taken to be equal, and those whose collectives did meet. */
    const struct pairing *assumed;
    const struct pairing *met;
};

const struct pairing *spmd_add_pairing(struct spmd_arena *arena, const struct pairing *list,
                                       const void *first, const void *second);
bool spmd_are_paired(const struct pairing *list, const void *first, const void *second);
/* `cycles` pairs the loops that run in step. The answer holds if spmd_assumptions_hold() does. */
bool spmd_are_equivalent(struct equivalence *equivalence, const struct pairing *cycles,
                         struct group *group, struct expr *first, struct expr *second);
bool spmd_assumptions_hold(const struct equivalence *equivalence);

#endif
