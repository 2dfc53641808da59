#include "analyses/values/broadcast.h"

enum {
    DEEPEST_UNPACKING = 8,
};

struct broadcast {
    const struct expr *is_root; /* NULL if the root may have sent either of two values. */
    struct expr *sent;
};

/* In the root's own branch, what it sent is called as the others will call it. */
static void rename_sent(struct expr_pool *pool, struct expr *sent, struct expr *shared)
{
    for (; sent->kind == EXPR_INSERT; sent = sent->operands[0])
        if (sent->operands[1]->kind != EXPR_INSERT)
            rename_sent(pool, sent->operands[1],
                        spmd_slice(pool, shared, sent->number, sent->operands[2]->number));
    sent = spmd_refine(pool, sent);
    if (sent->kind != EXPR_CONSTANT && sent->kind != EXPR_UNDEFINED && !sent->is_about_ranks &&
        !sent->targets && sent->kind != EXPR_SHARED && sent->width)
        spmd_assume_equal(pool, sent, spmd_retype(pool, shared, sent->width));
}

void spmd_note_broadcast(struct expr_pool *pool, struct expr *shared, struct expr *is_root,
                         struct expr *sent)
{
    if (spmd_truth_of(pool, is_root) == KNOWN_FALSE)
        return;
    if (spmd_truth_of(pool, is_root) == KNOWN_TRUE && is_root->kind != EXPR_CONSTANT)
        rename_sent(pool, sent, shared);
    struct broadcast *broadcast = spmd_map_get(&pool->broadcasts, shared->id);
    if (broadcast) {
        broadcast->is_root = NULL;
        return;
    }
    broadcast = spmd_copy(pool->arena, &(struct broadcast){is_root, sent}, sizeof *broadcast);
    spmd_map_put(pool->arena, &pool->broadcasts, shared->id, broadcast);
    spmd_map_put(pool->arena, &pool->broadcasts, is_root->id, broadcast);
}

/* The expression with the broadcast data replaced by what the root sent. */
static struct expr *at_root(struct expr_pool *pool, const struct expr *is_root, struct expr *expr,
                            unsigned depth)
{
    expr = spmd_refine(pool, expr);
    if (expr->kind == EXPR_SHARED) {
        const struct broadcast *broadcast = spmd_map_get(&pool->broadcasts, expr->id);
        return broadcast && broadcast->is_root == is_root ? spmd_refine(pool, broadcast->sent)
                                                          : expr;
    }
    bool retypes = expr->kind == EXPR_FUNCTION && expr->tag == FUNCTION_RETYPE;
    bool converts = expr->kind == EXPR_SCALAR && spmd_op_table[expr->tag].syntax == SYNTAX_CAST;
    if (!depth || (!retypes && !converts && expr->kind != EXPR_SLICE))
        return expr;
    struct expr *inner = at_root(pool, is_root, expr->operands[0], depth - 1);
    if (inner == expr->operands[0])
        return expr;
    if (retypes)
        return spmd_retype(pool, inner, expr->width);
    if (!converts)
        return spmd_refine(pool, spmd_slice(pool, inner, expr->number, expr->operands[1]->number));
    struct scalar_op cast = {
        .kind = (enum op_kind)expr->tag,
        .result_type = expr->width ? spmd_integer_type(pool->context, expr->width) : expr->data};
    cast.operand_type = inner->width ? spmd_integer_type(pool->context, inner->width) : NULL;
    return spmd_apply(pool, &cast, 0, &inner, 1);
}

/* Where both made the same choice, as whether to broadcast at all, they may agree in one case. */
static struct expr *merge_cases(struct expr_pool *pool, struct expr *merged)
{
    struct expr *const *then = merged->operands[1]->operands;
    struct expr *const *otherwise = merged->operands[2]->operands;
    if (merged->operands[1]->kind != EXPR_SELECT || merged->operands[2]->kind != EXPR_SELECT ||
        then[0] != otherwise[0] || (then[1] != otherwise[1] && then[2] != otherwise[2]))
        return merged;
    return spmd_select(pool, then[0], spmd_select(pool, merged->operands[0], then[1], otherwise[1]),
                       spmd_select(pool, merged->operands[0], then[2], otherwise[2]));
}

struct expr *spmd_merge_values(struct expr_pool *pool, struct expr *condition, struct expr *then,
                               struct expr *otherwise)
{
    if (condition->kind == EXPR_NOT)
        return spmd_merge_values(pool, condition->operands[0], otherwise, then);
    struct expr *merged = spmd_select(pool, condition, then, otherwise);
    if (merged->kind != EXPR_SELECT || merged->operands[0] != condition ||
        !spmd_map_get(&pool->broadcasts, condition->id))
        return merged;
    struct expr *unpacked = merged->operands[2];
    struct path_mark path = spmd_mark_path(pool);
    spmd_assume(pool, FACT_BRANCH, condition);
    bool is_kept = at_root(pool, condition, unpacked, DEEPEST_UNPACKING) ==
                   spmd_refine(pool, merged->operands[1]);
    spmd_retract(pool, path);
    return is_kept ? unpacked : merge_cases(pool, merged);
}
