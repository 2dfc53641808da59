/* Memory that is written through pointers with very many targets, as by an option parser.
 *
 * Such a write would make an expression for each target, and each merge after it another. Instead,
 * each part that it may touch gets a pooled value, which stands for whatever the part holds while
 * a stretch of code between collectives is followed. Further writes leave memory as it is, and add
 * their values, addresses and conditions to what the pooled values of the stretch depend on. Unlike
 * a part that is given up on, a pooled one is single-valued if all of those are.
 *
 * Until the stretch ends, a pooled value must not leave memory. From then on it is a plain one.
 */
#ifndef SPMD_ANALYSES_VALUES_POOLING_H
#define SPMD_ANALYSES_VALUES_POOLING_H

#include "analyses/values/condition.h"

struct addition;

struct stretch {
    struct cycle cycle; /* It carries the pooled values. */
    bool is_open;
    bool has_callback; /* Threads may run it, whose writes must show as changes. */
    const struct fact *outer_facts;
    struct spmd_map added_facts; /* Those that `sources` depends on, by address. */
    struct expr *sources;        /* NULL until something is pooled. */
    VECTOR(struct addition) additions;
};

bool spmd_is_pooled(const struct expr *part);
bool spmd_is_pooled_in(const struct expr *part, const struct stretch *stretch);
/* Makes the stretch's pooled values depend on the present path and on `source`, which may be NULL.
 * Returns false, and does nothing, if any of that is varying, or after a callback. */
bool spmd_add_to_stretch(struct expr_pool *pool, struct stretch *stretch, struct expr *source);
/* A new pooled value, for a part that has held `held`. */
struct expr *spmd_pool_value(struct expr_pool *pool, const struct stretch *stretch,
                             struct expr *held, const struct targets *targets);
/* Makes this one pooled value depend on `source`. */
void spmd_add_to_pooled(struct expr_pool *pool, struct expr *pooled, struct expr *source);
/* Takes back what earlier passes through the cycle have added. The next one adds all that holds. */
void spmd_forget_additions(struct expr_pool *pool, struct stretch *stretch,
                           const struct cycle *cycle);
/* What was read from memory, in a form that may leave it. Nothing before the expression `first_id`
 * is pooled. */
struct expr *spmd_without_pooled(struct expr_pool *pool, struct expr *value, uint32_t first_id);
/* What a part holds after a branch that has merged `first` and `second` into `merged`. */
struct expr *spmd_pool_merged(struct expr_pool *pool, struct expr *first, struct expr *second,
                              struct expr *merged);
/* What a part holds after a write that may have put `value` there, or NULL if it is not to be
 * pooled. */
struct expr *spmd_pool_either(struct expr_pool *pool, struct stretch *stretch, struct expr *held,
                              struct expr *value);
/* The head of a cycle that covers `head` and `next`, or NULL if it is not to be pooled. */
struct expr *spmd_widen_pooled(struct expr_pool *pool, const struct cycle *cycle, struct expr *head,
                               struct expr *next);

#endif
