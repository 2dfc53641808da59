/* Conditions, and what is known of them on the path being followed. */
#ifndef SPMD_ANALYSES_VALUES_CONDITION_H
#define SPMD_ANALYSES_VALUES_CONDITION_H

#include "analyses/values/expression.h"

enum truth {
    KNOWN_FALSE,
    KNOWN_TRUE,
    NOT_KNOWN,
};

enum fact_kind {
    FACT_BRANCH,   /* Other processes may have gone another way. */
    FACT_NO_EXIT,  /* Other processes may have left. */
    FACT_NO_ABORT, /* It holds on all processes, or the job has ended. */
};

/* The conditions that hold at a point, innermost first. Lists share their tails. */
struct fact {
    enum fact_kind kind;
    struct expr *condition;
    struct fact *outer;
};

struct assumption {
    struct expr *condition;
    uint32_t was_in;
    bool was_true;
};

struct path_mark {
    size_t assumptions;
    struct fact *facts;
};

struct expr *spmd_truth_expr(struct expr_pool *pool, bool value);
struct expr *spmd_not(struct expr_pool *pool, struct expr *condition);
struct expr *spmd_and(struct expr_pool *pool, struct expr *first, struct expr *second);
struct expr *spmd_select(struct expr_pool *pool, struct expr *condition, struct expr *then,
                         struct expr *otherwise);

enum truth spmd_truth_of(const struct expr_pool *pool, const struct expr *condition);
/* The simplest expression that has the same value on this path. */
struct expr *spmd_refine(struct expr_pool *pool, struct expr *expr);
/* Takes the condition to hold until spmd_retract(), and adds it to the facts. */
void spmd_assume(struct expr_pool *pool, enum fact_kind kind, struct expr *condition);
/* The same without a fact, for what a fact that is there implies. */
void spmd_assume_quietly(struct expr_pool *pool, struct expr *condition);
/* The same, also for the conditions that it is made of, as far as it decides them. */
void spmd_assume_with_parts(struct expr_pool *pool, struct expr *condition);
/* Makes spmd_refine() give `equal` for a value that is no condition, until spmd_retract(). */
void spmd_assume_equal(struct expr_pool *pool, struct expr *value, struct expr *equal);
struct path_mark spmd_mark_path(const struct expr_pool *pool);
void spmd_retract(struct expr_pool *pool, struct path_mark mark);

#endif
