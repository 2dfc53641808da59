/* Whether conditions can hold together, on one process or on two of one group.
 *
 * This is how sets of ranks are reasoned about: as linear constraints on ranks and sizes, with
 * division and remainder by constants. Whatever else a condition holds is an unknown, which the two
 * processes share if it is single-valued. Only "no" is a certain answer. */
#ifndef SPMD_ANALYSES_SOLVER_SOLVER_H
#define SPMD_ANALYSES_SOLVER_SOLVER_H

#include "analyses/values/uniformity.h"

enum claim_kind {
    CLAIM_FALSE,
    CLAIM_TRUE,
    CLAIM_DIFFERS, /* `expr` on process 0 is not `other` on process 1. */
};

struct claim {
    enum claim_kind kind;
    unsigned process; /* 0 or 1 */
    struct expr *expr;
    struct expr *other;
    const struct claim *next;
};

struct formula_space;

struct solver {
    struct expr_pool *pool;
    struct uniformity *uniformity;
    struct group *world;
    const uint32_t *process_counts; /* None means any. */
    size_t process_count_count;
    struct formula_space *space; /* Its own; starts as NULL. */
};

/* A measure of the time that all questions have taken, for budgets. */
uint64_t spmd_solver_work(const struct solver *solver);
/* On two different members of `group`. Of the facts it uses those that are single-valued. */
bool spmd_pair_can(struct solver *solver, struct group *group, const struct fact *facts,
                   const struct claim *claims);
/* On one process, on which the facts hold. */
bool spmd_process_can(struct solver *solver, const struct fact *facts, const struct claim *claims);

#endif
