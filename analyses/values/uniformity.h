/* The multi-value analysis proper: over which groups an expression is single-valued.
 *
 * It is, unless a seed or a rank can be reached from it without passing through something that the
 * group's members are known to share: a colour, a size, or the result of a collective. Cycles are
 * resolved optimistically, which is induction over the iterations. */
#ifndef SPMD_ANALYSES_VALUES_UNIFORMITY_H
#define SPMD_ANALYSES_VALUES_UNIFORMITY_H

#include "analyses/values/colours.h"

struct verdict;

/* Start one with `arena` set. It remembers answers, so the expressions must be complete. */
struct uniformity {
    struct spmd_arena *arena;
    const struct spmd_map *trusted;      /* Expressions to take as single, by id. May be NULL. */
    VECTOR(struct verdict *) over_world; /* By expression. */
    struct spmd_map over_others;
    /* By expression: a group in which all groups agree on it, as far as they have been asked. */
    struct spmd_map bases;
    struct colour_index colours;
    VECTOR(struct verdict *) stack;
    VECTOR(struct verdict *) pending;
    VECTOR(struct verdict *) multi_values; /* Kept only with `trusted`. */
    uint64_t visits;
};

/* To be called when more has come to be trusted. */
void spmd_forget_multi_values(struct uniformity *uniformity);

bool spmd_is_single(struct uniformity *uniformity, struct expr *expr, struct group *group);

/* A step on the way from a multi-value to its source. */
struct dependence {
    struct expr *expr;
    struct group *group;
};

/* Moves to the operand that makes a multi-value one. Returns false at the source. */
bool spmd_follow_dependence(struct uniformity *uniformity, struct dependence *step);

#endif
