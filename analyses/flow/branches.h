/* What branches.c and hoisting.c share. */
#ifndef SPMD_ANALYSES_FLOW_BRANCHES_H
#define SPMD_ANALYSES_FLOW_BRANCHES_H

#include "analyses/flow/state.h"

struct branch {
    struct frame frame;
    struct checkpoint start;
    const struct call_site *site;
    struct arm *arms;
    struct outcome *outcomes;
    uint32_t count;
    uint32_t current;
    /* These two are made when hoisting first needs them. */
    struct expr *path;    /* That the branches around lead into the current arm. */
    struct expr **passed; /* For each arm: that none before it is taken. */
    struct changes hoisted;
};

/* branches.c */
/* What holds `first` if the condition does, and else `second`. Either may be NULL. */
struct contents *spmd_select_contents(struct flow *flow, struct expr *condition,
                                      struct contents *first, struct contents *second);

/* hoisting.c. These take changes out of the list where it is long and has many merges to come. */
/* The changes are those of the arms from `first_arm` on, and all arms have been followed. */
void spmd_hoist_from_arms(struct flow *flow, struct branch *branch, uint32_t first_arm,
                          struct changes *changes);
/* The changes are those of a whole branch, which has just been closed. */
void spmd_hoist_from_nest(struct flow *flow, struct changes *changes);
/* To be called when the last arm has been undone. */
void spmd_admit_hoisted(struct flow *flow, const struct branch *branch);

#endif
