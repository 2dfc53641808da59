/* Values, frames and checkpoints: the machinery under each construct. */
#include "analyses/flow/state.h"
#include "analyses/flow/threads.h"
#include "analyses/names.h"

struct expr *spmd_expr_of(struct flow *flow, const struct spmd_value *value)
{
    struct expr *expr = flow->values[value->id];
    /* A region that is a graph may use a value before defining it. */
    if (!expr)
        return spmd_seed_expr(flow->pool, SEED_UNKNOWN, flow->module->op,
                              tracked_width(value->type), NULL);
    if (expr->is_fleeting && !flow->is_coarse)
        expr = flow->values[value->id] = spmd_materialise(flow, expr);
    return spmd_refine(flow->pool, expr);
}

struct expr **spmd_exprs_of(struct flow *flow, const struct spmd_op *op, uint32_t first)
{
    struct expr **exprs = NEW_ARRAY(flow->arena, struct expr *, op->operand_count - first);
    for (uint32_t i = first; i < op->operand_count; i++)
        exprs[i - first] = spmd_expr_of(flow, op_operand(op, i));
    return exprs;
}

struct expr *spmd_number_of(struct flow *flow, const struct spmd_value *value,
                            const struct spmd_op *user)
{
    struct expr *expr = spmd_expr_of(flow, value);
    uint32_t width = tracked_width(value->type);
    if (expr->kind == EXPR_UNDEFINED)
        return spmd_seed_expr(flow->pool, SEED_UNINITIALISED, user, width, NULL);
    return spmd_retype(flow->pool, expr, width);
}

void spmd_bind(struct flow *flow, const struct spmd_value *value, struct expr *expr)
{
    expr = spmd_retype(flow->pool, spmd_coarsen(flow, value, expr), tracked_width(value->type));
    flow->values[value->id] = expr;
    /* A load gives a value the name of the variable that it was put in. */
    if (!expr->origin ||
        (!flow->is_coarse && expr->kind != EXPR_CONSTANT && !spmd_has_name(expr->origin) &&
         expr->kind != EXPR_RANK && expr->kind != EXPR_SIZE && expr->kind != EXPR_SHARED &&
         spmd_has_name(value)))
        expr->origin = value;
    struct expr **seen = flow->result->values;
    if (seen && !(seen[value->id] && expr->is_fleeting && seen[value->id]->is_fleeting))
        seen[value->id] = spmd_both(flow->pool, seen[value->id], expr);
}

void spmd_bind_results(struct flow *flow, const struct spmd_op *op, struct expr *const *exprs)
{
    for (uint32_t i = 0; i < op->result_count; i++)
        spmd_bind(flow, op_result(op, i), exprs ? exprs[i] : flow->pool->undefined);
}

void spmd_record_control(struct flow *flow, const struct spmd_op *op, struct expr *control)
{
    struct expr **seen = flow->result->controls;
    if (seen)
        seen[op->id] = spmd_both(flow->pool, seen[op->id], control);
}

void spmd_push_frame(struct flow *flow, struct frame *frame)
{
    frame->is_coarse = flow->is_coarse;
    frame->is_in_cycle = spmd_is_in_cycle(flow);
    frame->rounds = NO_ROUNDS;
    frame->first_deed = flow->log->deeds.count;
    PUSH(flow->arena, flow->frames, frame);
}

bool spmd_is_in_cycle(const struct flow *flow)
{
    return flow->frames.count && (LAST(flow->frames)->repeats || LAST(flow->frames)->is_in_cycle);
}

void spmd_enter_block(struct flow *flow, struct frame *frame, const struct spmd_block *block,
                      struct expr *const *arguments)
{
    frame->block = block;
    frame->next = block ? block->first : NULL;
    for (uint32_t i = 0; block && i < block->argument_count; i++)
        spmd_bind(flow, block->arguments[i], arguments[i]);
}

struct expr **spmd_yielded(struct flow *flow, const struct frame *frame)
{
    if (flow->has_ended || !frame->block)
        return NULL;
    return spmd_exprs_of(flow, frame->block->last, 0);
}

struct checkpoint spmd_checkpoint(struct flow *flow)
{
    flow->history = spmd_refine(flow->pool, flow->history);
    return (struct checkpoint){spmd_mark_memory(&flow->memory),
                               flow->items.count,
                               flow->visited.count,
                               flow->log->deeds.count,
                               flow->log->overlaps.count,
                               spmd_mark_path(flow->pool),
                               flow->history};
}

struct outcome spmd_rewind(struct flow *flow, struct checkpoint checkpoint, struct expr **values)
{
    struct outcome outcome = {.has_ended = flow->has_ended,
                              .values = values,
                              .trace = spmd_take_trace(flow, checkpoint.items),
                              .history = flow->history};
    if (!flow->has_ended)
        outcome.changes = spmd_changes_since(&flow->memory, checkpoint.memory);
    for (const struct fact *fact = flow->pool->facts; fact != checkpoint.path.facts;
         fact = fact->outer)
        if (fact->kind == FACT_NO_EXIT)
            outcome.stays = outcome.stays ? spmd_and(flow->pool, fact->condition, outcome.stays)
                                          : fact->condition;
    if (flow->has_ended && outcome.trace && outcome.trace->groups)
        outcome.stays = spmd_truth_expr(flow->pool, false);
    spmd_undo_memory(&flow->memory, checkpoint.memory);
    spmd_retract(flow->pool, checkpoint.path);
    flow->history = checkpoint.history;
    flow->has_ended = false;
    return outcome;
}

struct expr *spmd_new_gate(struct flow *flow)
{
    return spmd_fresh_expr(
        flow->pool,
        (struct expr_parts){.kind = EXPR_SYMBOL, .width = 1, OPERANDS(flow->pool->undefined)});
}

void spmd_extend_gate(struct flow *flow, struct expr *gate, struct expr *condition)
{
    gate->operands[0] = spmd_both(flow->pool, gate->operands[0], condition);
}

void spmd_gate_by_path(struct flow *flow, struct expr *gate, const struct fact *oldest)
{
    /* Paths share their tails, so the gate has all that lies beyond a fact that it has. */
    for (const struct fact *fact = flow->pool->facts;
         fact != oldest && spmd_map_get(&flow->gated, address_key(fact)) != gate;
         fact = fact->outer) {
        spmd_map_put(flow->arena, &flow->gated, address_key(fact), gate);
        if (fact->kind != FACT_NO_ABORT)
            spmd_extend_gate(flow, gate, fact->condition);
    }
}

void spmd_record_visit(struct flow *flow, const struct spmd_op *op)
{
    struct visit_record **visits = &flow->result->visits[op->id];
    if (*visits && (*visits)->facts == flow->pool->facts)
        return;
    *visits =
        spmd_copy(flow->arena, &(struct visit_record){flow->pool->facts, *visits}, sizeof **visits);
    PUSH(flow->arena, flow->visited, op->id);
}

void spmd_forget_visits(struct flow *flow, const struct checkpoint *start)
{
    flow->log->deeds.count = start->deeds;
    flow->log->overlaps.count = start->overlaps;
    while (flow->visited.count > start->visits && LAST(flow->visited) != KEEP_VISITS) {
        struct visit_record **visits = &flow->result->visits[POP(flow->visited)];
        *visits = (*visits)->earlier;
    }
}

void spmd_add_gap(struct flow *flow, const struct spmd_op *op, const char *format, ...)
{
    if (spmd_map_get(&flow->reported, op->id))
        return;
    spmd_map_put(flow->arena, &flow->reported, op->id, op);
    struct spmd_text message = {.arena = flow->arena};
    va_list arguments;
    va_start(arguments, format);
    spmd_append_format_list(&message, format, arguments);
    va_end(arguments);
    struct gap gap = {op, flow->site, spmd_finish_text(&message)};
    PUSH(flow->arena, flow->result->gaps, gap);
}
