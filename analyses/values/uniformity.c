#include "analyses/values/uniformity.h"

#include "analyses/values/range.h"

enum answer {
    UNASKED,
    ON_STACK,
    PENDING, /* Single if everything on the stack is. */
    SINGLE,
    MULTIPLE,
};

struct verdict {
    struct expr *expr;
    struct group *group;
    struct verdict *cause;
    uint32_t next_operand;
    uint8_t answer;
    bool leans_on_stack;
};

enum {
    COLOUR_DEPTH = 8,
};

static struct verdict *verdict_for(struct uniformity *uniformity, struct expr *expr,
                                   struct group *group)
{
    uint64_t key = (uint64_t)group->id << 32 | expr->id;
    while (!group->parent && uniformity->over_world.count <= expr->id)
        PUSH(uniformity->arena, uniformity->over_world, NULL);
    struct verdict *verdict = group->parent ? spmd_map_get(&uniformity->over_others, key)
                                            : uniformity->over_world.items[expr->id];
    if (verdict)
        return verdict;
    verdict = NEW(uniformity->arena, struct verdict);
    *verdict = (struct verdict){.expr = expr, .group = group};
    if (group->parent)
        spmd_map_put(uniformity->arena, &uniformity->over_others, key, verdict);
    else
        uniformity->over_world.items[expr->id] = verdict;
    return verdict;
}

/* Whether processes that agree on `colour` also agree on `expr`. */
static bool determines(const struct expr *colour, const struct expr *expr, unsigned depth)
{
    if (colour == expr)
        return true;
    if (!depth--)
        return false;
    if (colour->kind == EXPR_SELECT) {
        const struct expr *then = colour->operands[1];
        const struct expr *otherwise = colour->operands[2];
        /* Members have no negative colour, so they all took the other arm. */
        if (colour->operands[0] != expr && (then->high < 0 || otherwise->high < 0))
            return determines(then->high < 0 ? otherwise : then, expr, depth);
        return colour->operands[0] == expr &&
               (then->high < otherwise->low || otherwise->high < then->low);
    }
    for (uint32_t i = 0; expr_is_function(colour, FUNCTION_TUPLE) && i < colour->count; i++)
        if (colour->operands[i] == expr)
            return true;
    bool adds = expr_is_scalar(colour, OP_ADDI) && expr_is_integer(colour->operands[1]);
    bool keeps = spmd_is_integer_cast(colour) && spmd_is_exact(colour);
    return (adds || keeps) && determines(colour->operands[0], expr, depth);
}

/* The answer where it does not depend on the operands. */
static enum answer answer_at_sight(const struct expr *expr, const struct group *group)
{
    for (const struct group *outer = group; outer; outer = outer->parent)
        if (outer->colour && determines(outer->colour, expr, COLOUR_DEPTH))
            return SINGLE;
    if (expr->kind == EXPR_SEED || expr->kind == EXPR_RANK || expr->is_misaligned)
        return MULTIPLE;
    if (expr->kind == EXPR_SIZE || expr->kind == EXPR_SHARED)
        return spmd_is_within(group, expr->data) ? SINGLE : MULTIPLE;
    return expr->kind == EXPR_HISTORY || !expr->count ? SINGLE : UNASKED;
}

static void visit(struct uniformity *uniformity, struct verdict *verdict)
{
    bool is_trusted = uniformity->trusted && spmd_map_get(uniformity->trusted, verdict->expr->id);
    verdict->answer =
        (uint8_t)(is_trusted ? SINGLE : answer_at_sight(verdict->expr, verdict->group));
    uniformity->visits++;
    if (uniformity->trusted && verdict->answer == MULTIPLE)
        PUSH(uniformity->arena, uniformity->multi_values, verdict);
    if (verdict->answer != UNASKED)
        return;
    verdict->answer = ON_STACK;
    verdict->next_operand = 0;
    verdict->leans_on_stack = false;
    PUSH(uniformity->arena, uniformity->stack, verdict);
}

/* Ends a search: `cause` is the multi-value that it found, or NULL. */
static void settle(struct uniformity *uniformity, struct verdict *cause)
{
    while (uniformity->pending.count)
        POP(uniformity->pending)->answer = cause ? UNASKED : SINGLE;
    while (uniformity->stack.count) {
        struct verdict *verdict = POP(uniformity->stack);
        verdict->answer = MULTIPLE;
        verdict->cause = cause;
        cause = verdict;
        if (uniformity->trusted)
            PUSH(uniformity->arena, uniformity->multi_values, verdict);
    }
}

void spmd_forget_multi_values(struct uniformity *uniformity)
{
    while (uniformity->multi_values.count) {
        struct verdict *verdict = POP(uniformity->multi_values);
        verdict->answer = UNASKED;
        verdict->cause = NULL;
    }
}

static void finish_top(struct uniformity *uniformity)
{
    struct verdict *top = POP(uniformity->stack);
    top->answer = top->leans_on_stack ? PENDING : SINGLE;
    if (!top->leans_on_stack)
        return;
    PUSH(uniformity->arena, uniformity->pending, top);
    if (uniformity->stack.count)
        LAST(uniformity->stack)->leans_on_stack = true;
}

static bool search(struct uniformity *uniformity, struct expr *expr, struct group *group)
{
    struct verdict *root = verdict_for(uniformity, expr, group);
    if (root->answer != UNASKED)
        return root->answer == SINGLE;
    visit(uniformity, root);
    while (uniformity->stack.count) {
        struct verdict *top = LAST(uniformity->stack);
        if (top->next_operand == top->expr->count) {
            finish_top(uniformity);
            continue;
        }
        /* What a cycle carries is from an earlier round, whose communicators were other ones. */
        struct group *over = top->expr->kind == EXPR_CARRIED
                                 ? spmd_group_outside(top->group, top->expr->data)
                                 : top->group;
        struct verdict *operand =
            verdict_for(uniformity, top->expr->operands[top->next_operand++], over);
        if (operand->answer == ON_STACK || operand->answer == PENDING)
            top->leans_on_stack = true;
        else if (operand->answer == UNASKED)
            visit(uniformity, operand);
        if (operand->answer == MULTIPLE)
            settle(uniformity, operand);
    }
    settle(uniformity, NULL);
    return root->answer == SINGLE;
}

bool spmd_is_single(struct uniformity *uniformity, struct expr *expr, struct group *group)
{
    /* Asking about the world first lets all groups share the answers for most values. */
    struct group *world = group;
    while (world->parent)
        world = world->parent;
    return search(uniformity, expr, world) || (group != world && search(uniformity, expr, group));
}

bool spmd_follow_dependence(struct uniformity *uniformity, struct dependence *step)
{
    const struct verdict *cause = verdict_for(uniformity, step->expr, step->group)->cause;
    if (cause)
        *step = (struct dependence){cause->expr, cause->group};
    return cause != NULL;
}
