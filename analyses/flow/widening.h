/* The state at the head of a cycle, made general enough to hold in every round. What changes from
 * round to round becomes an EXPR_CARRIED. */
#ifndef SPMD_ANALYSES_FLOW_WIDENING_H
#define SPMD_ANALYSES_FLOW_WIDENING_H

#include "analyses/values/memory.h"

struct widening {
    struct memory *memory;
    struct cycle cycle;
    struct expr **values;
    uint32_t count;
    VECTOR(struct change *) objects; /* `after` is what each holds at the head. */
    struct spmd_map by_object;
    /* If not NULL, the objects of this head are in use even where no pointer to them is seen. */
    const struct widening *in_use;
    int64_t pass;
    uint32_t exposures; /* At the start of the pass. */
    bool is_stable;     /* Nothing in this pass called for a more general head. */
};

/* Copies the values of the first round. */
struct widening *spmd_new_widening(struct memory *memory, struct expr *const *values,
                                   uint32_t count);
/* A value that starts as `first`, and is known to change. */
struct expr *spmd_carried_expr(struct widening *widening, struct expr *first);
/* Guesses that the memory which changed in an earlier execution of the cycle changes again. This
 * spares nested loops a number of passes that is exponential in their depth. */
void spmd_widen_like(struct widening *widening, const struct widening *earlier);
/* Starts a pass, and puts the head's memory in place. */
void spmd_start_pass(struct widening *widening);
/* Makes the head cover a state that returns to it. The changes are from before the cycle. */
void spmd_widen_with(struct widening *widening, struct expr *const *values,
                     const struct changes *changes);

/* What a value of the last round is after the cycle, whose length `control` decides. */
struct expr *spmd_value_after(struct widening *widening, struct expr *value, struct expr *control);
void spmd_set_contents_after(struct widening *widening, const struct change *change,
                             struct expr *control);

#endif
