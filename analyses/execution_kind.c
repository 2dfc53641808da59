#include "analyses/execution_kind.h"

#include "analyses/flow/flow.h"
#include "analyses/solver/solver.h"

enum {
    FIRST_UNLISTED_RANK = 4096,
    CONJUNCT_DEPTH = 16,
};

static const struct execution plain_kinds[] = {
#define X(enumerator, name) [enumerator] = {.kind = (enumerator)},
    EXECUTION_KINDS(X)
#undef X
};

/* Runs on no process, which says nothing about the other visits of the operation. */
static const struct execution never = {.kind = EXECUTION_ALL};

const char *spmd_name_of_execution(enum execution_kind kind)
{
    static const char *const names[] = {
#define X(enumerator, name) [enumerator] = (name),
        EXECUTION_KINDS(X)
#undef X
    };
    return names[kind];
}

/* Adds the parts of a conjunction that processes may disagree on. */
static struct expr *conjoin(struct solver *solver, struct expr *all, struct expr *condition,
                            unsigned depth)
{
    struct expr_pool *pool = solver->pool;
    if (spmd_is_single(solver->uniformity, condition, solver->world))
        return all;
    bool is_negated = condition->kind == EXPR_NOT;
    const struct expr *selection = is_negated ? condition->operands[0] : condition;
    for (unsigned arm = 1; selection->kind == EXPR_SELECT && depth && arm <= 2; arm++) {
        const struct expr *excluded = selection->operands[arm];
        if (!expr_is_integer(excluded) || (excluded->number != 0) != is_negated)
            continue;
        struct expr *chooser = selection->operands[0];
        struct expr *rest = selection->operands[3 - arm];
        all = conjoin(solver, all, arm == 1 ? spmd_not(pool, chooser) : chooser, depth - 1);
        return conjoin(solver, all, is_negated ? spmd_not(pool, rest) : rest, depth - 1);
    }
    return spmd_and(pool, condition, all);
}

static struct expr *condition_of(struct classifier *classifier, const struct fact *facts)
{
    struct expr_pool *pool = classifier->solver->pool;
    VECTOR(const struct fact *) fresh = {0};
    struct expr *all = NULL;
    for (; facts && !all; facts = facts->outer) {
        all = spmd_map_get(&classifier->by_fact, address_key(facts));
        if (!all)
            PUSH(pool->arena, fresh, facts);
    }
    if (!all)
        all = spmd_truth_expr(pool, true);
    while (fresh.count) {
        const struct fact *fact = POP(fresh);
        if (fact->kind != FACT_NO_ABORT)
            all = conjoin(classifier->solver, all, fact->condition, CONJUNCT_DEPTH);
        spmd_map_put(pool->arena, &classifier->by_fact, address_key(fact), all);
    }
    return all;
}

/* Whether the condition can hold on a rank from `low` up to, but without, `high`. */
static bool can_hold(struct solver *solver, struct expr *condition, int64_t low, int64_t high)
{
    struct expr_pool *pool = solver->pool;
    struct expr *rank = spmd_rank_in(pool, solver->world);
    struct claim below = {.kind = CLAIM_TRUE,
                          .expr =
                              spmd_compare(pool, CMP_SLT, rank, spmd_integer_expr(pool, 32, high))};
    struct claim above = {.kind = CLAIM_TRUE,
                          .expr =
                              spmd_compare(pool, CMP_SGE, rank, spmd_integer_expr(pool, 32, low)),
                          .next = &below};
    return spmd_process_can(solver, NULL,
                            &(struct claim){.kind = CLAIM_TRUE, .expr = condition, .next = &above});
}

struct rank_list {
    VECTOR(int64_t) ranks;
};

static void list_ranks(struct solver *solver, struct expr *condition, int64_t low, int64_t high,
                       struct rank_list *list)
{
    if (!can_hold(solver, condition, low, high))
        return;
    if (high - low == 1) {
        PUSH(solver->pool->arena, list->ranks, low);
        return;
    }
    list_ranks(solver, condition, low, (low + high) / 2, list);
    list_ranks(solver, condition, (low + high) / 2, high, list);
}

static const struct execution *with_ranks(struct spmd_arena *arena, enum execution_kind kind,
                                          const struct rank_list *list)
{
    struct execution execution = {kind, (uint32_t)list->ranks.count, list->ranks.items};
    return spmd_copy(arena, &execution, sizeof execution);
}

/* Static or AllBut, or NULL if the condition does not come down to such a list. */
static const struct execution *as_list(struct solver *solver, struct expr *runs,
                                       enum execution_kind kind)
{
    struct expr *listed = kind == EXECUTION_STATIC ? runs : spmd_not(solver->pool, runs);
    if (can_hold(solver, listed, FIRST_UNLISTED_RANK, MAX_PROCESSES))
        return NULL;
    struct rank_list list = {0};
    list_ranks(solver, listed, 0, FIRST_UNLISTED_RANK, &list);
    for (size_t i = 0; kind == EXECUTION_ALL_BUT && i < list.ranks.count; i++)
        if (can_hold(solver, runs, list.ranks.items[i], list.ranks.items[i] + 1))
            return NULL;
    return with_ranks(solver->pool->arena, kind, &list);
}

static bool two_can(struct solver *solver, struct expr *runs, enum claim_kind first,
                    enum claim_kind second)
{
    struct claim other = {.kind = second, .process = 1, .expr = runs};
    return spmd_pair_can(solver, solver->world, NULL,
                         &(struct claim){.kind = first, .expr = runs, .next = &other});
}

static const struct execution *classify_condition(struct solver *solver, struct expr *runs)
{
    if (!can_hold(solver, runs, 0, MAX_PROCESSES))
        return &never;
    if (!two_can(solver, runs, CLAIM_TRUE, CLAIM_FALSE))
        return &plain_kinds[EXECUTION_ALL];
    const struct execution *listed = as_list(solver, runs, EXECUTION_STATIC);
    if (!listed)
        listed = as_list(solver, runs, EXECUTION_ALL_BUT);
    if (listed)
        return listed;
    if (!two_can(solver, runs, CLAIM_TRUE, CLAIM_TRUE))
        return &plain_kinds[EXECUTION_ONE];
    return &plain_kinds[two_can(solver, runs, CLAIM_FALSE, CLAIM_FALSE) ? EXECUTION_DYNAMIC
                                                                        : EXECUTION_ALL_BUT_ONE];
}

static const struct execution *unite(struct spmd_arena *arena, const struct execution *first,
                                     const struct execution *second)
{
    struct rank_list list = {0};
    for (uint32_t i = 0, j = 0; i < first->count || j < second->count;) {
        int64_t left = i < first->count ? first->ranks[i] : INT64_MAX;
        int64_t right = j < second->count ? second->ranks[j] : INT64_MAX;
        PUSH(arena, list.ranks, left < right ? left : right);
        i += left <= right;
        j += right <= left;
    }
    return with_ranks(arena, first->kind, &list);
}

static bool is_at_most(const struct execution *execution, enum execution_kind listed,
                       enum execution_kind one)
{
    return execution->kind == one || (execution->kind == listed && execution->count == 1);
}

/* What holds of each of two visits. */
static const struct execution *join(struct spmd_arena *arena, const struct execution *first,
                                    const struct execution *second)
{
    if (first == second || first == &never || second == &never)
        return first == &never ? second : first;
    if (first->kind == second->kind && first->count) {
        const struct execution *both = unite(arena, first, second);
        if (first->kind == EXECUTION_STATIC ||
            (both->count == first->count && both->count == second->count))
            return both;
    }
    if (is_at_most(first, EXECUTION_STATIC, EXECUTION_ONE) &&
        is_at_most(second, EXECUTION_STATIC, EXECUTION_ONE))
        return &plain_kinds[EXECUTION_ONE];
    bool are_all_but_one = is_at_most(first, EXECUTION_ALL_BUT, EXECUTION_ALL_BUT_ONE) &&
                           is_at_most(second, EXECUTION_ALL_BUT, EXECUTION_ALL_BUT_ONE);
    return &plain_kinds[are_all_but_one ? EXECUTION_ALL_BUT_ONE : EXECUTION_DYNAMIC];
}

/* Whether the operation is in a region that is not followed, as opposed to one that never runs. */
static bool is_hidden(const struct spmd_op *op)
{
    do
        op = op_parent(op);
    while (op && op->kind != OP_UNKNOWN && op->kind != OP_SCF_REDUCE);
    return op != NULL;
}

const struct execution *spmd_classify(struct classifier *classifier, const struct spmd_op *op,
                                      const struct visit_record *visits)
{
    if (!visits && is_hidden(op))
        return &plain_kinds[EXECUTION_DYNAMIC];
    struct spmd_arena *arena = classifier->solver->pool->arena;
    const struct execution *all = &never;
    for (; visits; visits = visits->earlier) {
        struct expr *runs = condition_of(classifier, visits->facts);
        const struct execution *one = spmd_map_get(&classifier->by_condition, runs->id);
        if (!one)
            one = classify_condition(classifier->solver, runs);
        spmd_map_put(arena, &classifier->by_condition, runs->id, one);
        all = join(arena, all, one);
    }
    return all;
}
