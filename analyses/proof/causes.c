#include "analyses/proof/causes.h"

#include "analyses/proof/explain.h"
#include "analyses/values/varying.h"
#include "ir/query.h"

#include <stdlib.h>

enum {
    /* With no more places in doubt than this, each gets a finding. */
    FEW_PLACES = 5,
    MOST_CHAINS_OF_A_CAUSE = 64,
    MOST_VISITS = 4000000,
};

struct suspect {
    const struct mismatch *doubt;
    struct dependence
        value; /* What processes may disagree on; NULL where that is not the trouble. */
};

struct inquiry {
    struct spmd_arena *arena;
    struct proof *proof;
    struct spmd_map trusted; /* The doubt that explains each expression, by its id. */
    struct spmd_map tests;   /* The same for comparisons in the source, by test_of(). */
    struct uniformity uniformity;
};

static struct dependence value_in_doubt(struct proof *proof, const struct mismatch *doubt)
{
    struct expr_pool *pool = proof->solver.pool;
    const struct item *head = doubt->heads[0];
    if (!doubt->culprit_count && head->collective) {
        const struct comm *comm = head->collective->comm;
        if (doubt->kind == MISMATCH_COMM)
            return (struct dependence){comm->name, proof->solver.world};
        return (struct dependence){head->collective->arguments[doubt->argument], comm->group};
    }
    struct expr *control =
        doubt->culprit_count ? NULL : spmd_both(pool, head->condition, head->step);
    for (uint32_t i = 0; i < doubt->culprit_count; i++)
        control =
            spmd_both(pool, control,
                      spmd_both(pool, doubt->culprits[i]->condition, doubt->culprits[i]->step));
    return (struct dependence){control, doubt->group};
}

/* Older values are explained first. But a branch that decides a loop comes after the loop, so that
 * the two make one finding. */
static uint64_t age_of(const struct suspect *suspect)
{
    uint64_t age = suspect->value.expr ? suspect->value.expr->newest : 0;
    const struct item *branch = suspect->doubt->culprit_count ? suspect->doubt->culprits[0] : NULL;
    const struct item *loop = branch && branch->kind == ITEM_CHOICE ? branch->parent->owner : NULL;
    bool may_decide = loop && loop->kind == ITEM_LOOP && !loop->step &&
                      branch->parent == loop->parts[0] && op_parent(branch->op) == loop->op;
    return may_decide && loop->condition->newest >= age ? loop->condition->newest + UINT64_C(1)
                                                        : age;
}

static int compare_suspects(const void *first, const void *second)
{
    const struct suspect *left = first;
    const struct suspect *right = second;
    if (age_of(left) != age_of(right))
        return age_of(left) < age_of(right) ? -1 : 1;
    return (left->doubt > right->doubt) - (left->doubt < right->doubt);
}

/* Names the comparison that a multi-value is the outcome of, together with the operation that makes
 * it one. It is 0 for anything else, and where that is a rank. */
static uint64_t test_of(struct inquiry *inquiry, struct dependence step)
{
    const struct spmd_op *op = step.expr->origin ? defining_op(step.expr->origin) : NULL;
    if (!op || (op->kind != OP_CMPI && op->kind != OP_CMPF) ||
        spmd_is_single(&inquiry->proof->uniformity, step.expr, step.group))
        return 0;
    while (spmd_follow_dependence(&inquiry->proof->uniformity, &step))
        continue;
    const struct spmd_op *source = step.expr->kind == EXPR_SEED ? step.expr->data : NULL;
    return source ? (uint64_t)op->id << 32 | source->id : 0;
}

/* A rank times an amount is data, such as an offset, and no longer picks processes. */
static bool is_scaled(const struct expr *value)
{
    return expr_is_scalar(value, OP_MULI) && !expr_is_integer(value->operands[1]);
}

/* Trusts the values on one way to a source. With `keeps_start` only its end, so that the other
 * ways can still be found. Returns false if there is nothing to trust. */
static bool trust_chain(struct inquiry *inquiry, struct dependence step,
                        const struct mismatch *cause, bool keeps_start)
{
    const struct expr *last = NULL;
    size_t trusted = inquiry->trusted.count;
    do {
        bool tests_rank =
            step.expr->is_about_ranks && step.expr->kind != EXPR_SIZE && !is_scaled(step.expr);
        if (tests_rank || step.expr == inquiry->proof->solver.pool->blur)
            continue;
        last = step.expr;
        uint64_t test = test_of(inquiry, step);
        if (test && !spmd_map_get(&inquiry->tests, test))
            spmd_map_put(inquiry->arena, &inquiry->tests, test, cause);
        if (!keeps_start || is_given_up(last))
            spmd_map_put(inquiry->arena, &inquiry->trusted, last->id, cause);
    } while (spmd_follow_dependence(&inquiry->uniformity, &step));
    if (last)
        spmd_map_put(inquiry->arena, &inquiry->trusted, last->id, cause);
    spmd_forget_multi_values(&inquiry->uniformity);
    return inquiry->trusted.count > trusted;
}

/* The doubt that explains the first trusted value on the way to a source, or NULL. */
static const struct mismatch *explanation_of(struct inquiry *inquiry, struct dependence step)
{
    const struct mismatch *cause = NULL;
    do
        cause = spmd_map_get(&inquiry->trusted, step.expr->id);
    while (!cause && spmd_follow_dependence(&inquiry->proof->uniformity, &step));
    return cause;
}

static bool has_time(const struct inquiry *inquiry)
{
    return inquiry->uniformity.visits < MOST_VISITS;
}

/* Trusts a comparison on the way to a source that explains a finding in another of its calls, as
 * one of the clock does. Returns false if there is none. */
static bool trust_known_test(struct inquiry *inquiry, struct dependence step)
{
    do {
        const struct mismatch *cause = spmd_map_get(&inquiry->tests, test_of(inquiry, step));
        if (cause) {
            spmd_map_put(inquiry->arena, &inquiry->trusted, step.expr->id, cause);
            spmd_forget_multi_values(&inquiry->uniformity);
            return true;
        }
    } while (spmd_follow_dependence(&inquiry->uniformity, &step));
    return false;
}

static const struct mismatch *find_cause(struct inquiry *inquiry, const struct suspect *suspect)
{
    struct dependence value = suspect->value;
    if (!value.expr || !has_time(inquiry) ||
        spmd_is_single(&inquiry->proof->uniformity, value.expr, value.group))
        return suspect->doubt;
    for (unsigned i = 0; i < MOST_CHAINS_OF_A_CAUSE && has_time(inquiry); i++)
        if (spmd_is_single(&inquiry->uniformity, value.expr, value.group) ||
            !trust_known_test(inquiry, value))
            break;
    if (spmd_is_single(&inquiry->uniformity, value.expr, value.group)) {
        const struct mismatch *cause = explanation_of(inquiry, value);
        return cause ? cause : suspect->doubt;
    }
    for (unsigned i = 0; i < MOST_CHAINS_OF_A_CAUSE && has_time(inquiry); i++)
        if (spmd_is_single(&inquiry->uniformity, value.expr, value.group) ||
            !trust_chain(inquiry, value, suspect->doubt, i + 1 < MOST_CHAINS_OF_A_CAUSE))
            break;
    return suspect->doubt;
}

const struct mismatch **spmd_find_causes(struct spmd_arena *arena, struct proof *proof)
{
    size_t count = proof->doubts.count;
    const struct mismatch **causes = NEW_ARRAY(arena, const struct mismatch *, count);
    struct suspect *suspects = NEW_ARRAY(arena, struct suspect, count);
    struct spmd_map places = {0};
    for (size_t i = 0; i < count; i++) {
        const struct mismatch *doubt = causes[i] = &proof->doubts.items[i];
        suspects[i] = (struct suspect){doubt, value_in_doubt(proof, doubt)};
        spmd_map_put(arena, &places, spmd_cause_of(doubt)->id, doubt);
    }
    if (places.count <= FEW_PLACES)
        return causes;
    qsort(suspects, count, sizeof *suspects, compare_suspects);
    struct inquiry inquiry = {.arena = arena, .proof = proof};
    inquiry.uniformity = (struct uniformity){.arena = spmd_create_arena(spmd_arena_heap(arena)),
                                             .trusted = &inquiry.trusted};
    for (size_t i = 0; i < count; i++)
        causes[suspects[i].doubt - proof->doubts.items] = find_cause(&inquiry, &suspects[i]);
    spmd_destroy_arena(inquiry.uniformity.arena);
    return causes;
}
