#include "analyses/values/uniformity.h"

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
    union {
        struct verdict *cause; /* Of a multi-value. */
        struct group *basis;   /* Else the largest group around that is known to agree on it. */
    };
    uint32_t next_operand;
    uint8_t answer;
    bool leans_on_stack;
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

/* The group or one around it, if that agrees on the value whatever its operands are; or NULL. */
static struct group *basis_at_sight(struct uniformity *uniformity, const struct expr *expr,
                                    struct group *group)
{
    bool is_shared = expr->kind == EXPR_SIZE || expr->kind == EXPR_SHARED;
    bool is_source = expr->kind == EXPR_SEED || expr->kind == EXPR_RANK || is_shared;
    if ((!is_source && (expr->kind == EXPR_HISTORY || !expr->count)) ||
        (uniformity->trusted && spmd_map_get(uniformity->trusted, expr->id)))
        return spmd_group_at(group, 0);
    if (is_shared && !expr->is_misaligned && spmd_is_within(group, expr->data))
        return (struct group *)expr->data;
    if (!group->parent)
        return NULL;
    const struct verdict *everywhere =
        expr->id < uniformity->over_world.count ? uniformity->over_world.items[expr->id] : NULL;
    if (everywhere && everywhere->answer == SINGLE)
        return everywhere->group;
    struct group *known = spmd_map_get(&uniformity->bases, expr->id);
    return known && spmd_is_within(group, known)
               ? known
               : spmd_find_colouring(uniformity->arena, &uniformity->colours, expr, group);
}

static void visit(struct uniformity *uniformity, struct verdict *verdict)
{
    enum expr_kind kind = verdict->expr->kind;
    verdict->basis = basis_at_sight(uniformity, verdict->expr, verdict->group);
    if (verdict->basis)
        verdict->answer = SINGLE;
    else if (kind == EXPR_SEED || kind == EXPR_RANK || kind == EXPR_SIZE || kind == EXPR_SHARED)
        verdict->answer = MULTIPLE;
    uniformity->visits++;
    if (uniformity->trusted && verdict->answer == MULTIPLE)
        PUSH(uniformity->arena, uniformity->multi_values, verdict);
    if (verdict->answer != UNASKED)
        return;
    verdict->answer = ON_STACK;
    verdict->basis = spmd_group_at(verdict->group, 0);
    verdict->next_operand = 0;
    verdict->leans_on_stack = false;
    PUSH(uniformity->arena, uniformity->stack, verdict);
}

static void accept(struct uniformity *uniformity, struct verdict *verdict)
{
    verdict->answer = SINGLE;
    if (verdict->group->parent)
        spmd_map_put(uniformity->arena, &uniformity->bases, verdict->expr->id, verdict->basis);
}

/* Both are around the verdict's group, so the deeper lies in the other. */
static void narrow_basis(struct verdict *verdict, struct group *basis)
{
    if (basis->depth > verdict->basis->depth)
        verdict->basis = basis;
}

/* Ends a search: `cause` is the multi-value that it found, or NULL. */
static void settle(struct uniformity *uniformity, struct verdict *cause)
{
    while (uniformity->pending.count) {
        struct verdict *verdict = POP(uniformity->pending);
        verdict->answer = UNASKED;
        if (!cause)
            accept(uniformity, verdict);
    }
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
    if (top->leans_on_stack) {
        top->answer = PENDING;
        top->basis = top->group;
        PUSH(uniformity->arena, uniformity->pending, top);
    } else {
        accept(uniformity, top);
    }
    if (!uniformity->stack.count)
        return;
    LAST(uniformity->stack)->leans_on_stack |= top->leans_on_stack;
    narrow_basis(LAST(uniformity->stack), top->basis);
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
        if (operand->answer == SINGLE)
            narrow_basis(top, operand->basis);
        else if (operand->answer == MULTIPLE)
            settle(uniformity, operand);
    }
    settle(uniformity, NULL);
    return root->answer == SINGLE;
}

bool spmd_is_single(struct uniformity *uniformity, struct expr *expr, struct group *group)
{
    /* Asking about the world first lets all groups share the answers for most values. */
    struct group *world = spmd_group_at(group, 0);
    return search(uniformity, expr, world) || (group != world && search(uniformity, expr, group));
}

bool spmd_follow_dependence(struct uniformity *uniformity, struct dependence *step)
{
    const struct verdict *verdict = verdict_for(uniformity, step->expr, step->group);
    const struct verdict *cause = verdict->answer == MULTIPLE ? verdict->cause : NULL;
    if (cause)
        *step = (struct dependence){cause->expr, cause->group};
    return cause != NULL;
}
