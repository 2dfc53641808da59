/* Loops. A short counted one is unrolled; any other is followed until its head is stable. */
#include "analyses/flow/copies.h"
#include "analyses/flow/threads.h"
#include "analyses/flow/widening.h"
#include "analyses/values/range.h"
#include "support/checked.h"

enum {
    MOST_UNROLLED_TRIPS = 8,
    MOST_UNROLLED_NESTED = 32,
};

struct loop {
    struct frame frame;
    struct checkpoint start;
    struct widening *head;
    struct expr **arguments; /* Of the body: induction variables, then what is carried. */
    uint32_t induction_count;
    struct expr *condition; /* Or for a counted loop the distance between its bounds. */
    struct expr *step;
    struct expr *gate; /* Whether a process makes the present round. */
    bool may_exit;
    /* Those of the present pass; in an unrolled loop, of the one around it. May be NULL. */
    struct moves *moves;
    /* Of an unrolled loop. */
    uint32_t trips;
    uint32_t trips_done;
    /* Of a while loop, at its test. */
    struct outcome exit;
};

static struct loop *new_loop(struct flow *flow, const struct spmd_op *op, uint32_t induction_count,
                             uint32_t first_carried)
{
    struct loop *loop = NEW(flow->arena, struct loop);
    uint32_t carried = op->operand_count - first_carried;
    loop->frame.op = op;
    loop->induction_count = induction_count;
    loop->arguments = NEW_ARRAY(flow->arena, struct expr *, (size_t)induction_count + carried);
    for (uint32_t i = 0; i < carried; i++)
        loop->arguments[induction_count + i] =
            spmd_expr_of(flow, op_operand(op, first_carried + i));
    const struct frame *outer = flow->frames.count ? LAST(flow->frames) : NULL;
    if (outer && outer->op && (outer->op->kind == OP_FOR || outer->op->kind == OP_WHILE))
        loop->moves = ((const struct loop *)outer)->moves;
    spmd_push_frame(flow, &loop->frame);
    spmd_choose_coarseness(flow, op);
    return loop;
}

static void open_head(struct flow *flow, struct loop *loop, uint32_t carried)
{
    if (loop->moves)
        loop->moves->is_incomplete = true;
    loop->moves = loop->trips_done ? NULL : spmd_watch_moves(flow, loop->frame.op);
    loop->frame.repeats = true;
    loop->start = spmd_checkpoint(flow);
    loop->head = spmd_new_widening(&flow->memory, loop->arguments + loop->induction_count, carried);
    loop->frame.rounds =
        (struct rounds){loop->head->cycle.first_id, loop->induction_count, loop->arguments};
    uint64_t key = (uint64_t)loop->frame.op->id << 32 | (flow->site ? flow->site->id : 0);
    const struct widening *earlier = spmd_map_get(&flow->loop_hints, key);
    spmd_map_put(flow->arena, &flow->loop_hints, key, loop->head);
    if (earlier)
        spmd_widen_like(loop->head, earlier);
}

static void start_pass(struct flow *flow, struct loop *loop)
{
    if (loop->moves)
        *loop->moves = (struct moves){0};
    spmd_start_pass(loop->head);
    spmd_restart_history(flow);
    spmd_forget_visits(flow, &loop->start);
    loop->gate = spmd_new_gate(flow);
    spmd_assume(flow->pool, FACT_BRANCH, loop->gate);
    const struct spmd_op *op = loop->frame.op;
    if (op->kind == OP_FOR && !op_attr(op, "unsignedCmp"))
        spmd_assume_quietly(flow->pool, spmd_compare(flow->pool, CMP_SLT, loop->arguments[0],
                                                     spmd_number_of(flow, op_operand(op, 1), op)));
    for (uint32_t i = 0; i < loop->head->count; i++)
        loop->arguments[loop->induction_count + i] = loop->head->values[i];
    spmd_enter_block(flow, &loop->frame, op_body(loop->frame.op, 0), loop->arguments);
}

static void add_moves(struct flow *flow, const struct loop *loop)
{
    if (loop->moves && !flow->has_ended)
        spmd_add_moves(flow, loop->moves, loop->frame.op);
}

/* Ends a pass. Returns whether it was the last. */
static bool end_pass(struct flow *flow, struct loop *loop, struct outcome *round)
{
    add_moves(flow, loop);
    *round = spmd_rewind(flow, loop->start, spmd_yielded(flow, &loop->frame));
    spmd_extend_gate(flow, loop->gate, spmd_both(flow->pool, loop->condition, loop->step));
    spmd_extend_gate(flow, loop->gate, round->stays);
    loop->may_exit = round->stays != NULL;
    if (!round->has_ended)
        spmd_widen_with(loop->head, round->values, &round->changes);
    return loop->head->is_stable;
}

static void add_loop_item(struct flow *flow, struct loop *loop, struct trace *first,
                          struct trace *second)
{
    flow->frames.count--;
    loop->frame.last_deed = flow->log->deeds.count;
    flow->memory.round++;
    if (!first && !second)
        return;
    struct item *item = spmd_new_item(flow, ITEM_LOOP, loop->frame.op);
    item->condition = loop->condition;
    item->step = loop->step;
    item->cycle = &loop->head->cycle;
    item->parts[0] = first;
    item->parts[1] = second;
    spmd_add_item(flow, item);
    if (item->groups)
        spmd_advance_history(flow, flow->pool->undefined);
    if (loop->may_exit)
        spmd_assume(flow->pool, FACT_NO_EXIT, loop->gate);
}

static void conclude_moves(struct flow *flow, const struct loop *loop)
{
    if (loop->moves && loop->step && expr_is_integer(loop->step) && loop->step->number == 1 &&
        loop->condition->width)
        spmd_conclude_moves(flow, loop->moves, &loop->head->cycle,
                            loop->induction_count ? loop->arguments[0] : NULL, loop->condition);
}

static void end_counted_pass(struct flow *flow, struct frame *frame)
{
    struct loop *loop = (struct loop *)frame;
    struct expr *control = spmd_both(flow->pool, loop->condition, loop->step);
    struct outcome round;
    if (!end_pass(flow, loop, &round)) {
        start_pass(flow, loop);
        return;
    }
    add_loop_item(flow, loop, round.trace, NULL);
    for (size_t i = 0; i < loop->head->objects.count; i++)
        spmd_set_contents_after(loop->head, loop->head->objects.items[i], control);
    conclude_moves(flow, loop);
    if (frame->op->kind == OP_PARALLEL) {
        spmd_end_iterations(flow, frame);
        spmd_bind_reductions(flow, frame->op, spmd_add_reduced(flow, frame->op, control));
    }
    for (uint32_t i = 0; i < loop->head->count; i++)
        spmd_bind(flow, op_result(frame->op, i),
                  spmd_value_after(loop->head, loop->head->values[i], control));
}

/* Operands `first`, `first + apart` and `first + 2 * apart` are the bounds and the step. */
static struct expr *induction_variable(struct flow *flow, const struct loop *loop, uint32_t first,
                                       uint32_t apart)
{
    const struct spmd_op *op = loop->frame.op;
    struct expr *lower = spmd_number_of(flow, op_operand(op, first), op);
    struct expr *upper = spmd_number_of(flow, op_operand(op, first + apart), op);
    struct expr *variable = spmd_carried_expr(loop->head, lower);
    variable->operands[1] = spmd_number_of(flow, op_operand(op, first + 2 * apart), op);
    if (!op_attr(op, "unsignedCmp") && lower->low < upper->high) {
        variable->low = lower->low;
        variable->high = upper->high - 1;
    }
    return variable;
}

static void start_counted(struct flow *flow, struct loop *loop, uint32_t carried)
{
    open_head(flow, loop, carried);
    for (uint32_t i = 0; i < loop->induction_count; i++)
        loop->arguments[i] = induction_variable(flow, loop, i, loop->induction_count);
    loop->frame.resume = end_counted_pass;
    start_pass(flow, loop);
}

/* What a round allocated and left no pointer to must not count as one of many in the next. */
static void drop_garbage(struct flow *flow, const struct loop *loop, struct expr *const *values,
                         uint32_t count)
{
    struct changes changes = spmd_changes_since(&flow->memory, loop->start.memory);
    uint32_t referenced = spmd_mark_referenced(&flow->memory, &changes, values, count);
    for (size_t i = 0; i < changes.count; i++)
        if (!changes.items[i].before && changes.items[i].object->mark != referenced)
            spmd_set_contents(&flow->memory, changes.items[i].object, NULL);
}

static void end_unrolled_trip(struct flow *flow, struct frame *frame)
{
    struct loop *loop = (struct loop *)frame;
    struct expr **values = spmd_yielded(flow, frame);
    add_moves(flow, loop);
    if (!values || ++loop->trips_done == loop->trips) {
        flow->frames.count--;
        flow->unrolled /= loop->trips;
        spmd_bind_results(flow, frame->op, values);
        return;
    }
    drop_garbage(flow, loop, values, frame->op->result_count);
    loop->arguments[0] = spmd_binary(flow->pool, OP_ADDI, loop->arguments[0],
                                     spmd_number_of(flow, op_operand(frame->op, 2), frame->op));
    memcpy(loop->arguments + 1, values, frame->op->result_count * sizeof(struct expr *));
    spmd_enter_block(flow, frame, frame->block, loop->arguments);
}

/* The number of trips, or -1 if it is not a constant. */
static int64_t trip_count(const struct expr *lower, const struct expr *upper,
                          const struct expr *distance, const struct expr *step)
{
    if (lower->low >= upper->high && distance->width)
        return 0;
    if (!expr_is_integer(distance) || !expr_is_integer(step) || step->number <= 0)
        return -1;
    if (distance->number <= 0)
        return lower->high < upper->low ? -1 : 0;
    return (distance->number - 1) / step->number + 1;
}

static bool may_unroll(const struct flow *flow, uint64_t trips)
{
    /* Where memory is pooled, each trip is costly and tells little. */
    const struct stretch *stretch = flow->memory.stretch;
    return trips <= MOST_UNROLLED_TRIPS && trips * flow->unrolled <= MOST_UNROLLED_NESTED &&
           !(stretch && stretch->sources && spmd_is_in_cycle(flow));
}

void spmd_follow_for(struct flow *flow, const struct spmd_op *op)
{
    struct loop *loop = new_loop(flow, op, 1, 3);
    struct expr *lower = spmd_number_of(flow, op_operand(op, 0), op);
    struct expr *upper = spmd_number_of(flow, op_operand(op, 1), op);
    bool is_signed = !op_attr(op, "unsignedCmp") || (lower->low >= 0 && upper->low >= 0);
    loop->step = spmd_widen(flow->pool, spmd_number_of(flow, op_operand(op, 2), op));
    loop->condition =
        is_signed ? spmd_binary(flow->pool, OP_SUBI, spmd_widen(flow->pool, upper),
                                spmd_widen(flow->pool, lower))
                  : spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                                     OPERANDS(lower, upper)});
    spmd_record_control(flow, op, spmd_both(flow->pool, loop->condition, loop->step));
    int64_t trips = trip_count(lower, upper, loop->condition, loop->step);
    if (trips == 0) {
        flow->frames.count--;
        spmd_bind_results(flow, op, loop->arguments + 1);
    } else if (trips > 0 && may_unroll(flow, (uint64_t)trips)) {
        loop->trips = (uint32_t)trips;
        flow->unrolled *= loop->trips;
        loop->start = spmd_checkpoint(flow);
        loop->frame.resume = end_unrolled_trip;
        loop->arguments[0] = lower;
        spmd_enter_block(flow, &loop->frame, op_body(op, 0), loop->arguments);
    } else {
        start_counted(flow, loop, op->result_count);
    }
}

void spmd_follow_parallel(struct flow *flow, const struct spmd_op *op)
{
    if (spmd_unroll_parallel(flow, op))
        return;
    spmd_begin_iterations(flow, op);
    uint32_t dimensions = op_body(op, 0)->argument_count;
    struct loop *loop = new_loop(flow, op, dimensions, op->operand_count);
    for (uint32_t i = 0; i < 3 * dimensions; i++)
        loop->condition =
            spmd_both(flow->pool, loop->condition, spmd_number_of(flow, op_operand(op, i), op));
    loop->condition = loop->step = spmd_intern_expr(
        flow->pool,
        (struct expr_parts){.kind = EXPR_FUNCTION, .data = op, OPERANDS(loop->condition)});
    spmd_record_control(flow, op, loop->condition);
    start_counted(flow, loop, 0);
}

static void reach_test(struct flow *flow, struct frame *frame);

/* If the loop counts towards a fixed bound, returns the distance to that and sets `stride`. */
static struct expr *distance_to_bound(struct flow *flow, const struct loop *loop, int64_t *stride)
{
    bool is_strict = loop->condition->kind != EXPR_NOT;
    const struct expr *less = is_strict ? loop->condition : loop->condition->operands[0];
    if (!expr_is_scalar(less, OP_CMPI) || (less->number & SCALAR_PREDICATE) != CMP_SLT)
        return NULL;
    struct expr *low = less->operands[!is_strict];
    struct expr *high = less->operands[is_strict];
    bool ascends = high->newest < loop->head->cycle.first_id;
    const struct expr *counter = ascends ? low : high;
    struct expr *bound = ascends ? high : low;
    if (counter->kind != EXPR_CARRIED || counter->data != &loop->head->cycle || !counter->width ||
        bound->newest >= loop->head->cycle.first_id)
        return NULL;
    const struct expr *next = counter->operands[1];
    if (!expr_is_scalar(next, OP_ADDI) || next->operands[0] != counter ||
        !expr_is_integer(next->operands[1]) || magnitude(next->operands[1]->number) > INT32_MAX)
        return NULL;
    *stride = ascends ? next->operands[1]->number : -next->operands[1]->number;
    struct range full = spmd_full_range(counter->width);
    int64_t overshoot = *stride - is_strict;
    if (*stride <= 0 || !(spmd_is_exact(next) || (ascends ? bound->high <= full.high - overshoot
                                                          : bound->low >= full.low + overshoot)))
        return NULL;
    struct expr *first = spmd_widen(flow->pool, counter->operands[0]);
    bound = spmd_widen(flow->pool, bound);
    struct expr *distance =
        spmd_binary(flow->pool, OP_SUBI, ascends ? bound : first, ascends ? first : bound);
    return spmd_binary(flow->pool, OP_ADDI, distance,
                       spmd_integer_expr(flow->pool, 64, !is_strict));
}

static void leave_while(struct flow *flow, struct loop *loop, struct trace *body)
{
    const struct spmd_op *op = loop->frame.op;
    struct expr *test = loop->condition;
    int64_t stride = 0;
    struct expr *distance = loop->exit.trace ? NULL : distance_to_bound(flow, loop, &stride);
    if (distance) {
        loop->condition = distance;
        loop->step = spmd_integer_expr(flow->pool, 64, stride);
    }
    spmd_record_control(flow, op, loop->condition);
    add_loop_item(flow, loop, distance ? body : loop->exit.trace, distance ? NULL : body);
    if (test->kind == EXPR_CONSTANT && test->number) {
        spmd_end_path(flow, ITEM_EXIT, op);
        return;
    }
    struct path_mark path = spmd_mark_path(flow->pool);
    spmd_assume(flow->pool, FACT_BRANCH, spmd_not(flow->pool, test));
    for (size_t i = 0; i < loop->exit.changes.count; i++)
        spmd_set_contents_after(loop->head, &loop->exit.changes.items[i], loop->condition);
    for (uint32_t i = 0; i < op->result_count; i++)
        spmd_bind(flow, op_result(op, i),
                  spmd_value_after(loop->head, loop->exit.values[i], loop->condition));
    spmd_retract(flow->pool, path);
    conclude_moves(flow, loop);
}

static void end_while_pass(struct flow *flow, struct frame *frame)
{
    struct loop *loop = (struct loop *)frame;
    struct outcome round;
    if (end_pass(flow, loop, &round)) {
        leave_while(flow, loop, round.trace);
        return;
    }
    frame->resume = reach_test;
    start_pass(flow, loop);
}

static void reach_test(struct flow *flow, struct frame *frame)
{
    struct loop *loop = (struct loop *)frame;
    if (flow->has_ended) {
        flow->frames.count--;
        frame->last_deed = flow->log->deeds.count;
        return;
    }
    const struct spmd_op *test = frame->block->last;
    loop->condition = spmd_number_of(flow, op_operand(test, 0), test);

    loop->exit = (struct outcome){.values = spmd_exprs_of(flow, test, 1),
                                  .changes = spmd_changes_since(&flow->memory, loop->start.memory),
                                  .trace = spmd_take_trace(flow, loop->start.items)};
    frame->resume = end_while_pass;
    flow->has_ended = expr_is_zero(loop->condition);
    spmd_assume(flow->pool, FACT_BRANCH, loop->condition);
    spmd_enter_block(flow, frame, op_body(frame->op, 1), loop->exit.values);
}

static void start_widening(struct flow *flow, struct loop *loop)
{
    open_head(flow, loop, loop->frame.op->operand_count);
    loop->frame.resume = reach_test;
    start_pass(flow, loop);
}

/* Follows the first region if it only computes, so that following it again does no harm. Returns
 * the test's condition, or NULL. */
static struct expr *peek_at_test(struct flow *flow, struct loop *loop)
{
    const struct spmd_block *head = op_body(loop->frame.op, 0);
    FOR_EACH_OP (op, head)
        if (!op_has_trait(op, PURE | TERMINATOR) && op->kind != OP_LLVM_LOAD && op->kind != OP_LOAD)
            return NULL;
    spmd_enter_block(flow, &loop->frame, head, loop->arguments);
    FOR_EACH_OP (op, head) {
        if (flow->result->visits)
            spmd_record_visit(flow, op);
        if (op != head->last)
            spmd_follow_op(flow, op);
    }
    return spmd_expr_of(flow, op_operand(head->last, 0));
}

/* How far apart the two constants are that the test compares, which bounds the rounds of a loop
 * that counts; or 0. */
static uint64_t distance_in_test(struct flow *flow, const struct loop *loop)
{
    const struct spmd_op *test = defining_op(op_operand(op_body(loop->frame.op, 0)->last, 0));
    if (!test || test->kind != OP_CMPI)
        return 0;
    const struct expr *first = spmd_expr_of(flow, op_operand(test, 0));
    const struct expr *second = spmd_expr_of(flow, op_operand(test, 1));
    if (!expr_is_integer(first) || !expr_is_integer(second))
        return 0;
    uint64_t distance = magnitude((int64_t)((uint64_t)first->number - (uint64_t)second->number));
    int predicate = spmd_decode_scalar(test).predicate;
    return distance + (predicate == CMP_SLE || predicate == CMP_SGE || predicate == CMP_ULE ||
                       predicate == CMP_UGE);
}

static void end_peeled_trip(struct flow *flow, struct frame *frame);

/* Goes on by the test's condition, which `peek_at_test` has found. */
static void peel_trip(struct flow *flow, struct loop *loop, const struct expr *condition)
{
    const struct spmd_op *op = loop->frame.op;
    bool is_decided = condition && expr_is_integer(condition);
    if (is_decided && condition->number && loop->trips_done < loop->trips) {
        loop->frame.resume = end_peeled_trip;
        spmd_record_control(flow, op, spmd_truth_expr(flow->pool, true));
        spmd_enter_block(flow, &loop->frame, op_body(op, 1),
                         spmd_exprs_of(flow, op_body(op, 0)->last, 1));
        return;
    }
    flow->unrolled /= loop->trips ? loop->trips : 1;
    if (!is_decided || condition->number) {
        start_widening(flow, loop);
        return;
    }
    flow->frames.count--;
    spmd_record_control(flow, op, spmd_truth_expr(flow->pool, false));
    spmd_bind_results(flow, op, spmd_exprs_of(flow, op_body(op, 0)->last, 1));
}

static void end_peeled_trip(struct flow *flow, struct frame *frame)
{
    struct loop *loop = (struct loop *)frame;
    struct expr **values = spmd_yielded(flow, frame);
    add_moves(flow, loop);
    if (!values) {
        flow->frames.count--;
        flow->unrolled /= loop->trips;
        return;
    }
    drop_garbage(flow, loop, values, frame->op->operand_count);
    loop->trips_done++;
    loop->arguments = values;
    peel_trip(flow, loop, peek_at_test(flow, loop));
}

void spmd_follow_while(struct flow *flow, const struct spmd_op *op)
{
    struct loop *loop = new_loop(flow, op, 0, 0);
    const struct expr *condition = peek_at_test(flow, loop);
    uint64_t trips = condition ? distance_in_test(flow, loop) : 0;
    if (trips && may_unroll(flow, trips)) {
        loop->trips = (uint32_t)trips;
        flow->unrolled *= loop->trips;
        loop->start = spmd_checkpoint(flow);
    }
    peel_trip(flow, loop, condition);
}
