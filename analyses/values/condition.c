#include "analyses/values/condition.h"

enum {
    TRUTH_DEPTH = 4,
    ASSUME_DEPTH = 32,
};

struct expr *spmd_truth_expr(struct expr_pool *pool, bool value)
{
    return spmd_integer_expr(pool, 1, value);
}

struct expr *spmd_not(struct expr_pool *pool, struct expr *condition)
{
    if (condition->kind == EXPR_CONSTANT)
        return spmd_truth_expr(pool, !condition->number);
    if (condition->kind == EXPR_NOT)
        return condition->operands[0];
    return spmd_intern_expr(pool,
                            (struct expr_parts){.kind = EXPR_NOT, .width = 1, OPERANDS(condition)});
}

struct expr *spmd_and(struct expr_pool *pool, struct expr *first, struct expr *second)
{
    return spmd_select(pool, first, second, spmd_truth_expr(pool, false));
}

/* `expr`, where `condition` is known to be `value`. */
static struct expr *given(struct expr_pool *pool, struct expr *expr, const struct expr *condition,
                          bool value)
{
    if (expr == condition)
        return spmd_truth_expr(pool, value);
    if (expr->kind == EXPR_NOT && expr->operands[0] == condition)
        return spmd_truth_expr(pool, !value);
    if (expr->kind == EXPR_SELECT && expr->operands[0] == condition)
        return expr->operands[value ? 1 : 2];
    return expr;
}

static bool are_opposite(const struct expr *first, const struct expr *second)
{
    return (first->kind == EXPR_NOT && first->operands[0] == second) ||
           (second->kind == EXPR_NOT && second->operands[0] == first);
}

/* `(a and b) or (a and not b)` is `a`, as where the flags of a branch's two ways meet again.
 * Returns NULL for any other two conditions. */
static struct expr *rejoined(struct expr_pool *pool, const struct expr *first,
                             const struct expr *second)
{
    if (first->kind != EXPR_SELECT || second->kind != EXPR_SELECT ||
        first->operands[0] != second->operands[0])
        return NULL;
    for (unsigned arm = 1; arm <= 2; arm++)
        if (are_opposite(first->operands[arm], second->operands[arm]) &&
            expr_is_zero(first->operands[3 - arm]) && expr_is_zero(second->operands[3 - arm]))
            return arm == 1 ? first->operands[0] : spmd_not(pool, first->operands[0]);
    return NULL;
}

struct expr *spmd_select(struct expr_pool *pool, struct expr *condition, struct expr *then,
                         struct expr *otherwise)
{
    if (then == otherwise)
        return then;
    if (condition->kind == EXPR_CONSTANT)
        return condition->number ? then : otherwise;
    if (condition->kind == EXPR_NOT)
        return spmd_select(pool, condition->operands[0], otherwise, then);
    then = given(pool, then, condition, true);
    otherwise = given(pool, otherwise, condition, false);
    if (then == otherwise)
        return then;
    struct expr_parts parts = spmd_merged_parts(pool, then, otherwise);
    if (parts.width == 1 && expr_is_integer(then) && expr_is_integer(otherwise))
        return then->number ? condition : spmd_not(pool, condition);
    bool is_either = parts.width == 1 && expr_is_integer(then) && then->number;
    struct expr *whole = is_either ? rejoined(pool, condition, otherwise) : NULL;
    if (whole)
        return whole;
    struct expr *operands[] = {condition, then, otherwise};
    parts.kind = EXPR_SELECT;
    parts.operands = operands;
    parts.count = COUNT_OF(operands);
    return spmd_intern_expr(pool, parts);
}

static enum truth truth_at(const struct expr_pool *pool, const struct expr *condition,
                           unsigned depth)
{
    if (condition->kind == EXPR_CONSTANT)
        return condition->number ? KNOWN_TRUE : KNOWN_FALSE;
    if (condition->assumed_in == pool->scope)
        return condition->assumed_true ? KNOWN_TRUE : KNOWN_FALSE;
    if (condition->kind == EXPR_NOT) {
        enum truth inner = truth_at(pool, condition->operands[0], depth);
        return inner == NOT_KNOWN ? inner : inner == KNOWN_TRUE ? KNOWN_FALSE : KNOWN_TRUE;
    }
    if (condition->kind != EXPR_SELECT || !depth--)
        return NOT_KNOWN;
    enum truth chooser = truth_at(pool, condition->operands[0], depth);
    enum truth arm = truth_at(pool, condition->operands[chooser == KNOWN_FALSE ? 2 : 1], depth);
    if (chooser != NOT_KNOWN || arm == NOT_KNOWN)
        return arm;
    return arm == truth_at(pool, condition->operands[2], depth) ? arm : NOT_KNOWN;
}

enum truth spmd_truth_of(const struct expr_pool *pool, const struct expr *condition)
{
    return truth_at(pool, condition, TRUTH_DEPTH);
}

struct expr *spmd_refine(struct expr_pool *pool, struct expr *expr)
{
    if (expr->width == 1 && expr->kind != EXPR_CONSTANT) {
        enum truth truth = spmd_truth_of(pool, expr);
        if (truth != NOT_KNOWN)
            return spmd_truth_expr(pool, truth == KNOWN_TRUE);
    }
    while (expr->kind == EXPR_SELECT && expr->assumed_in != pool->scope) {
        enum truth truth = spmd_truth_of(pool, expr->operands[0]);
        if (truth == NOT_KNOWN)
            break;
        expr = expr->operands[truth == KNOWN_TRUE ? 1 : 2];
    }
    return expr->assumed_in == pool->scope && expr->assumed_equal
               ? spmd_map_get(&pool->equals, expr->id)
               : expr;
}

static void assume_at(struct expr_pool *pool, struct expr *condition, bool value, unsigned depth)
{
    if (condition->kind == EXPR_NOT) {
        condition = condition->operands[0];
        value = !value;
    }
    if (condition->kind == EXPR_CONSTANT || condition->kind == EXPR_UNDEFINED ||
        condition->assumed_in == pool->scope)
        return;
    PUSH(pool->arena, pool->assumptions,
         (struct assumption){condition, condition->assumed_in, condition->assumed_true});
    condition->assumed_in = pool->scope;
    condition->assumed_true = value;
    if (condition->kind != EXPR_SELECT || !depth--)
        return;
    /* A selection that must be `value` cannot have taken an arm that is not. */
    enum truth wrong = value ? KNOWN_FALSE : KNOWN_TRUE;
    enum truth chooser = spmd_truth_of(pool, condition->operands[0]);
    if (chooser == NOT_KNOWN && spmd_truth_of(pool, condition->operands[1]) == wrong)
        chooser = KNOWN_FALSE;
    else if (chooser == NOT_KNOWN && spmd_truth_of(pool, condition->operands[2]) == wrong)
        chooser = KNOWN_TRUE;
    if (chooser == NOT_KNOWN)
        return;
    assume_at(pool, condition->operands[0], chooser == KNOWN_TRUE, depth);
    assume_at(pool, condition->operands[chooser == KNOWN_TRUE ? 1 : 2], value, depth);
}

void spmd_assume(struct expr_pool *pool, enum fact_kind kind, struct expr *condition)
{
    if (condition->kind == EXPR_CONSTANT)
        return;
    assume_at(pool, condition, true, ASSUME_DEPTH);
    struct fact *fact = NEW(pool->arena, struct fact);
    *fact = (struct fact){kind, condition, pool->facts};
    pool->facts = fact;
}

void spmd_assume_quietly(struct expr_pool *pool, struct expr *condition)
{
    assume_at(pool, condition, true, 0);
}

void spmd_assume_with_parts(struct expr_pool *pool, struct expr *condition)
{
    assume_at(pool, condition, true, ASSUME_DEPTH);
}

void spmd_assume_equal(struct expr_pool *pool, struct expr *value, struct expr *equal)
{
    if (value->assumed_in || value->width == 1 || value == equal)
        return;
    PUSH(pool->arena, pool->assumptions, (struct assumption){.condition = value});
    value->assumed_in = pool->scope;
    value->assumed_equal = true;
    spmd_map_put(pool->arena, &pool->equals, value->id, equal);
}

struct path_mark spmd_mark_path(const struct expr_pool *pool)
{
    return (struct path_mark){pool->assumptions.count, pool->facts};
}

void spmd_retract(struct expr_pool *pool, struct path_mark mark)
{
    while (pool->assumptions.count > mark.assumptions) {
        struct assumption undone = POP(pool->assumptions);
        undone.condition->assumed_in = undone.was_in;
        undone.condition->assumed_true = undone.was_true;
        undone.condition->assumed_equal = false;
    }
    pool->facts = mark.facts;
}
