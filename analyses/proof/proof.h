/* The proof that collectives match: items are closed from the inside out. One that cannot be
 * closed alone is tried with those after it, and then as part of the choice around it. What is left
 * is a doubt, and is then taken as closed so that one cause gives one doubt. */
#ifndef SPMD_ANALYSES_PROOF_PROOF_H
#define SPMD_ANALYSES_PROOF_PROOF_H

#include "analyses/flow/flow.h"
#include "analyses/proof/match.h"

enum site_state {
    SITE_UNREACHED,
    SITE_PROVED,
    SITE_DOUBTED,
};

struct proof {
    struct uniformity uniformity;
    struct solver solver;
    VECTOR(struct mismatch) doubts;
    uint8_t *sites; /* An `enum site_state` for each operation. */
};

/* Keeps the options' process counts, which must outlive it. */
struct proof *spmd_prove(struct spmd_arena *arena, const struct spmd_module *module,
                         struct flow_result *flow, const struct check_options *options);

#endif
