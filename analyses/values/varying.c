#include "analyses/values/varying.h"

struct expr *spmd_give_up_on(struct expr_pool *pool, struct expr *cause,
                             const struct targets *targets)
{
    if (is_given_up(cause) && cause->targets == targets)
        return cause;
    /* The seed makes it a multi-value also over a group that happens to agree on the cause. */
    struct expr *why = is_given_up(cause) ? cause->operands[0] : cause;
    return spmd_intern_expr(pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                      .tag = FUNCTION_VARYING,
                                                      .targets = targets,
                                                      OPERANDS(why, pool->blur)});
}

struct expr *spmd_absorb(struct expr_pool *pool, struct expr *first, struct expr *second)
{
    bool keeps_first = is_given_up(first) || (first->is_varying && !is_given_up(second));
    return spmd_give_up_on(pool, keeps_first ? first : second,
                           spmd_join_targets(pool->arena, first->targets, second->targets));
}

struct expr *spmd_some_value(struct expr_pool *pool, struct expr *part)
{
    if (!is_given_up(part))
        return part;
    return spmd_fresh_expr(
        pool, (struct expr_parts){.kind = EXPR_SYMBOL, .targets = part->targets, OPERANDS(part)});
}
