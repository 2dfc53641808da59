/* Branches: each arm is followed from the same state, and the outcomes merge into selections. */
#include "analyses/flow/branches.h"

#include "analyses/flow/packing.h"
#include "analyses/flow/threads.h"

enum {
    USUAL_ARMS = 2,
    MOST_FACTS_SEEN = 8,
    MOST_SOLVER_WORK = 1000000, /* In the whole program. */
};

struct selection {
    struct expr_pool *pool;
    struct expr *condition;
    const struct kept_array *kept;
};

static struct expr *select_value(void *user, struct expr *first, struct expr *second)
{
    const struct selection *selection = user;
    struct expr *pointer =
        selection->kept ? spmd_merge_kept_pointers(selection->kept, first, second) : NULL;
    return pointer ? pointer
                   : spmd_merge_values(selection->pool, selection->condition, first, second);
}

static struct contents *select_contents(struct selection *selection, struct contents *first,
                                        struct contents *second)
{
    if (!first || !second || first == second)
        return first ? first : second;
    return spmd_merge_contents(selection->pool, first, second, select_value, selection);
}

struct contents *spmd_select_contents(struct flow *flow, struct expr *condition,
                                      struct contents *first, struct contents *second)
{
    return select_contents(&(struct selection){flow->pool, condition, NULL}, first, second);
}

static struct contents *select_for(struct flow *flow, struct selection *selection,
                                   const struct object *object, struct contents *first,
                                   struct contents *second)
{
    struct contents *covering = spmd_covering_contents(&flow->memory, object, first, second);
    return covering ? covering : select_contents(selection, first, second);
}

/* The present state is the one that both sets of changes start from. */
static struct changes select_changes(struct flow *flow, struct selection *selection,
                                     const struct changes *then, const struct changes *otherwise)
{
    struct changes merged = {0};
    merged.capacity = then->count + otherwise->count;
    merged.items = NEW_ARRAY(flow->arena, struct change, merged.capacity);
    size_t mark = spmd_mark_memory(&flow->memory);
    uint32_t done = spmd_new_mark(flow->pool);
    spmd_apply_changes(&flow->memory, otherwise);
    for (size_t i = 0; i < then->count; i++) {
        struct change change = then->items[i];
        change.after =
            select_for(flow, selection, change.object, change.after, change.object->contents);
        change.object->mark = done;
        PUSH(flow->arena, merged, change);
    }
    spmd_undo_memory(&flow->memory, mark);
    for (size_t i = 0; i < otherwise->count; i++) {
        struct change change = otherwise->items[i];
        if (change.object->mark == done)
            continue;
        change.after = select_for(flow, selection, change.object, change.before, change.after);
        PUSH(flow->arena, merged, change);
    }
    return merged;
}

static struct outcome merge_outcomes(struct flow *flow, const struct spmd_op *op,
                                     struct expr *condition, struct outcome then,
                                     struct outcome otherwise)
{
    struct outcome merged = then.has_ended ? otherwise : then;
    if (!then.has_ended && !otherwise.has_ended) {
        struct selection selection = {
            flow->pool, condition,
            spmd_find_kept_arrays(flow, condition, &then.changes, &otherwise.changes)};
        for (uint32_t i = 0; i < op->result_count; i++)
            merged.values[i] = select_value(&selection, then.values[i], otherwise.values[i]);
        merged.history = select_value(&selection, then.history, otherwise.history);
        merged.changes = select_changes(flow, &selection, &then.changes, &otherwise.changes);
        spmd_settle_kept_arrays(flow, selection.kept, &merged.changes);
        spmd_keep_packings(flow, condition, &then.changes, &otherwise.changes, &merged.changes);
    }
    if (then.stays || otherwise.stays) {
        struct expr *always = spmd_truth_expr(flow->pool, true);
        merged.stays = spmd_select(flow->pool, condition, then.stays ? then.stays : always,
                                   otherwise.stays ? otherwise.stays : always);
    }
    if (then.trace || otherwise.trace) {
        size_t first_item = flow->items.count;
        struct item *item = spmd_new_item(flow, ITEM_CHOICE, op);
        item->condition = condition;
        item->parts[0] = then.trace;
        item->parts[1] = otherwise.trace;
        spmd_add_item(flow, item);
        merged.trace = spmd_take_trace(flow, first_item);
    }
    return merged;
}

static bool has_aborted(const struct outcome *outcome)
{
    return outcome->has_ended && !outcome->stays;
}

static void finish_branch(struct flow *flow, struct branch *branch)
{
    const struct spmd_op *op = branch->frame.op;
    uint32_t last = branch->count - 1;
    struct outcome merged = branch->outcomes[last];
    spmd_admit_hoisted(flow, branch);
    for (uint32_t i = last; i-- > 0;) {
        spmd_hoist_from_arms(flow, branch, i + 1, &merged.changes);
        merged = merge_outcomes(flow, op, branch->arms[i].condition, branch->outcomes[i], merged);
    }
    spmd_add_trace(flow, merged.trace);
    flow->has_ended = merged.has_ended;
    if (merged.has_ended)
        return;
    spmd_hoist_from_nest(flow, &merged.changes);
    spmd_apply_changes(&flow->memory, &merged.changes);
    flow->history = merged.history;
    for (uint32_t i = 0; i < last; i++)
        if (has_aborted(&branch->outcomes[i]))
            spmd_assume(flow->pool, FACT_NO_ABORT, spmd_not(flow->pool, branch->arms[i].condition));
    if (last == 1 && has_aborted(&branch->outcomes[last]))
        spmd_assume(flow->pool, FACT_NO_ABORT, branch->arms[0].condition);
    if (merged.stays)
        spmd_assume(flow->pool, FACT_NO_EXIT, merged.stays);
    spmd_bind_results(flow, op, merged.values);
}

/* The code before a `break` comes after its loop, under a test of how that was left. So it may use
 * what held in the last round. */
static void assume_arm(struct flow *flow, struct expr *condition)
{
    struct expr_pool *pool = flow->pool;
    spmd_assume(pool, FACT_BRANCH, condition);
    bool holds = condition->kind != EXPR_NOT;
    struct expr *test = holds ? condition : condition->operands[0];
    bool is_equality = expr_is_scalar(test, OP_CMPI) &&
                       (test->number & SCALAR_PREDICATE) == CMP_EQ &&
                       expr_is_integer(test->operands[1]);
    const struct expr *last = is_equality ? test->operands[0] : test;
    if (!expr_is_function(last, FUNCTION_LAST_VALUE) || last->operands[0]->is_fleeting ||
        last->operands[0]->width != last->width || (is_equality && !last->operands[0]->leaves))
        return;
    struct expr *inner = is_equality
                             ? spmd_compare(pool, CMP_EQ, last->operands[0], test->operands[1])
                             : last->operands[0];
    spmd_assume_with_parts(pool, holds ? inner : spmd_not(pool, inner));
}

static void enter_arm(struct flow *flow, struct branch *branch)
{
    const struct arm *arm = &branch->arms[branch->current];
    branch->path = NULL;
    if (branch->current + 1 < branch->count)
        assume_arm(flow, arm->condition);
    else
        for (uint32_t i = 0; i < branch->current; i++)
            assume_arm(flow, spmd_not(flow->pool, branch->arms[i].condition));
    spmd_enter_block(flow, &branch->frame, arm->block, NULL);
    if (arm->follow)
        arm->follow(flow, branch->frame.op, arm->data);
}

static void keep_for_reuse(struct flow *flow, struct branch *branch)
{
    /* An overlap of threads may name the frame. */
    if (!flow->log->overlaps.count)
        PUSH(flow->arena, flow->spare_branches, branch);
}

static struct branch *new_branch(struct flow *flow, uint32_t count)
{
    if (count <= USUAL_ARMS && flow->spare_branches.count) {
        struct branch *branch = POP(flow->spare_branches);
        *branch = (struct branch){.arms = branch->arms, .outcomes = branch->outcomes};
        return branch;
    }
    struct branch *branch = NEW(flow->arena, struct branch);
    uint32_t room = count > USUAL_ARMS ? count : USUAL_ARMS;
    branch->arms = NEW_ARRAY(flow->arena, struct arm, room);
    branch->outcomes = NEW_ARRAY(flow->arena, struct outcome, room);
    return branch;
}

static void leave_arm(struct flow *flow, struct frame *frame)
{
    struct branch *branch = (struct branch *)frame;
    const struct spmd_op *op = frame->op;
    struct expr **values = spmd_yielded(flow, frame);
    if (!values && !flow->has_ended) {
        values = NEW_ARRAY(flow->arena, struct expr *, op->result_count);
        for (uint32_t i = 0; i < op->result_count; i++)
            values[i] = spmd_expr_of(flow, op_result(op, i));
    }
    if (branch->count == 1) {
        flow->frames.count--;
        spmd_bind_results(flow, op, values);
        keep_for_reuse(flow, branch);
        return;
    }
    branch->outcomes[branch->current++] = spmd_rewind(flow, branch->start, values);
    if (branch->current < branch->count) {
        enter_arm(flow, branch);
        return;
    }
    flow->frames.count--;
    flow->branches.count--;
    finish_branch(flow, branch);
    keep_for_reuse(flow, branch);
}

static bool is_worth_asking(const struct flow *flow, const struct expr *condition)
{
    return condition->is_about_ranks && spmd_solver_work(&flow->solver) < MOST_SOLVER_WORK;
}

/* A condition that is the opposite of the last one over collectives is written as that, so that
 * what the two branches compute merges as if they were one. */
static struct expr *relate_to_history(struct flow *flow, struct expr *condition)
{
    const struct expr *history = spmd_refine(flow->pool, flow->history);
    struct expr *last = history->kind == EXPR_SELECT ? history->operands[0] : NULL;
    if (!last || last == condition || !last->is_about_ranks || !is_worth_asking(flow, condition))
        return condition;
    for (unsigned is_opposite = 0; is_opposite < 2; is_opposite++) {
        struct expr *form = is_opposite ? spmd_not(flow->pool, last) : last;
        struct expr *agree =
            spmd_select(flow->pool, form, condition, spmd_not(flow->pool, condition));
        if (!spmd_process_can(&flow->solver, flow->pool->facts,
                              &(struct claim){.kind = CLAIM_FALSE, .expr = agree}))
            return form;
    }
    return condition;
}

/* What the path says of a condition. One on ranks may follow from others without being one. */
static enum truth decide(struct flow *flow, struct expr *condition)
{
    enum truth truth = spmd_truth_of(flow->pool, condition);
    if (truth != NOT_KNOWN || !is_worth_asking(flow, condition))
        return truth;
    const struct fact *fact = flow->pool->facts;
    for (unsigned seen = 1; fact && !fact->condition->is_about_ranks; seen++)
        fact = seen < MOST_FACTS_SEEN ? fact->outer : NULL;
    if (!fact && !flow->solver.process_count_count)
        return NOT_KNOWN;

    for (enum claim_kind kind = CLAIM_FALSE; kind <= CLAIM_TRUE; kind++)
        if (!spmd_process_can(&flow->solver, fact,
                              &(struct claim){.kind = kind, .expr = condition}))
            return kind == CLAIM_TRUE ? KNOWN_FALSE : KNOWN_TRUE;
    return NOT_KNOWN;
}

bool spmd_is_known_equal(struct flow *flow, struct expr *first, struct expr *second)
{
    if (decide(flow, spmd_compare(flow->pool, CMP_EQ, first, second)) == KNOWN_TRUE)
        return true;
    /* A product may have been tested with the promise not to wrap. */
    if (!expr_is_scalar(first, OP_MULI))
        return false;
    struct scalar_op product = {.kind = OP_MULI};
    product.operand_type = product.result_type =
        spmd_integer_type(flow->pool->context, first->width);
    first = spmd_apply(flow->pool, &product, SCALAR_NO_WRAP, first->operands, 2);
    return decide(flow, spmd_compare(flow->pool, CMP_EQ, first, second)) == KNOWN_TRUE;
}

void spmd_follow_arms(struct flow *flow, const struct spmd_op *op, const struct arm *arms,
                      uint32_t count)
{
    struct branch *branch = new_branch(flow, count);
    branch->frame = (struct frame){.op = op, .resume = leave_arm};
    for (uint32_t i = 0; i < count; i++) {
        enum truth truth = i + 1 < count ? decide(flow, arms[i].condition) : NOT_KNOWN;
        if (truth == KNOWN_TRUE)
            branch->count = 0;
        if (truth != KNOWN_FALSE)
            branch->arms[branch->count++] = arms[i];
        if (truth == KNOWN_TRUE)
            break;
    }
    branch->start = spmd_checkpoint(flow);
    branch->site = flow->site;
    branch->frame.nesting = LAST(flow->frames)->nesting + (branch->count > 1);
    if (branch->count > 1)
        PUSH(flow->arena, flow->branches, branch);
    spmd_push_frame(flow, &branch->frame);
    enter_arm(flow, branch);
}

void spmd_follow_if(struct flow *flow, const struct spmd_op *op)
{
    struct expr *condition = spmd_number_of(flow, op_operand(op, 0), op);
    const struct arm arms[] = {
        {.condition = relate_to_history(flow, condition), .block = op_body(op, 0)},
        {.block = op_body(op, 1)}};
    spmd_record_control(flow, op, condition);
    spmd_follow_arms(flow, op, arms, COUNT_OF(arms));
}

void spmd_follow_switch(struct flow *flow, const struct spmd_op *op)
{
    struct expr *selector = spmd_materialise(
        flow, spmd_code_as_number(flow, spmd_number_of(flow, op_operand(op, 0), op)));
    const struct spmd_attr *cases = op_attr(op, "cases");
    struct arm *arms = NEW_ARRAY(flow->arena, struct arm, op->region_count);
    for (uint32_t i = 0; i < cases->count; i++) {
        arms[i].block = op_body(op, i + 1);
        arms[i].condition = spmd_compare(flow->pool, CMP_EQ, selector,
                                         spmd_integer_expr(flow->pool, 64, cases->integers[i]));
    }
    arms[cases->count].block = op_body(op, 0);
    spmd_record_control(flow, op, selector);
    spmd_follow_arms(flow, op, arms, op->region_count);
}
