/* Coarse following, for the functions and loops of a large program that call no collective.
 *
 * There, what a varying value is made of does not matter. Each SSA value has one expression that
 * stands for whatever varying value it has at present, so computing with such values makes no new
 * expressions. That expression means another value the next time, so it must not outlive its
 * binding: memory gets a part that is given up on, and conditions and callers get fresh symbols. */
#include "analyses/flow/state.h"
#include "analyses/values/varying.h"

/* By the id of an operation: whether it, or one inside it, has one of the effects. */
static bool *find_holders(const struct flow *flow, unsigned effects)
{
    bool *holds = NEW_ARRAY(flow->arena, bool, flow->module->op_count);
    for (size_t i = 0; i < flow->graph->notable.count; i++) {
        const struct notable_op *notable = &flow->graph->notable.items[i];
        if (!(notable->effects & effects))
            continue;
        for (const struct spmd_op *holder = notable->op; holder && !holds[holder->id];
             holder = op_parent(holder))
            holds[holder->id] = true;
    }
    return holds;
}

/* Lies under the outermost frame of a stretch, and so is resumed when that has ended. */
struct stretch_frame {
    struct frame frame;
    struct stretch stretch;
    uint32_t outer_pooled_since;
};

static void close_stretch(struct flow *flow, struct frame *frame)
{
    struct stretch_frame *closed = (struct stretch_frame *)frame;
    closed->stretch.is_open = false;
    flow->memory.stretch = NULL;
    flow->memory.pooled_since = closed->outer_pooled_since;
    flow->frames.count--;
}

static void open_stretch(struct flow *flow)
{
    struct stretch_frame *opened = NEW(flow->arena, struct stretch_frame);
    struct frame *inner = LAST(flow->frames);
    *opened = (struct stretch_frame){
        .frame = {.op = inner->op, .resume = close_stretch, .is_in_cycle = inner->is_in_cycle},
        .stretch = {.cycle = {flow->pool->count},
                    .is_open = true,
                    .outer_facts = flow->pool->facts},
        .outer_pooled_since = flow->memory.pooled_since};
    inner->nesting = 0;
    LAST(flow->frames) = &opened->frame;
    PUSH(flow->arena, flow->frames, inner);
    flow->memory.stretch = &opened->stretch;
    if (!flow->memory.pooled_since)
        flow->memory.pooled_since = flow->pool->count;
}

void spmd_choose_coarseness(struct flow *flow, const struct spmd_op *op)
{
    if (!flow->memory.names_collective)
        flow->memory.names_collective = find_holders(flow, MAY_JOIN_BY_NAME);
    if (!flow->memory.stretch && !flow->memory.names_collective[op->id])
        open_stretch(flow);
    if (flow->steps <= flow->steps_before_haste)
        return;
    flow->memory.is_in_haste = true;
    if (!flow->holds_collective)
        flow->holds_collective = find_holders(flow, MAY_JOIN | MAY_EXIT);
    flow->is_coarse = LAST(flow->frames)->is_coarse = !flow->holds_collective[op->id];
}

static bool is_present_value(const struct expr *expr)
{
    return expr_is_function(expr, FUNCTION_PRESENT);
}

/* A choice between two values that do not vary is kept: it may be a flag, or a pointer or null. */
static bool is_dispensable(const struct expr *expr)
{
    bool is_plain_choice =
        expr->kind == EXPR_SELECT &&
        (expr->leaves || (!expr->operands[1]->is_varying && !expr->operands[2]->is_varying));
    return expr->is_varying && expr->kind != EXPR_RANK && !is_plain_choice &&
           expr->kind != EXPR_INSERT;
}

/* The `data` for a value in place of this one: an address of an allocation stays one, and not null.
 */
static const struct allocation *allocation_of(struct expr *expr)
{
    const struct expr *base = expr->kind == EXPR_POINTER ? expr->operands[0] : expr;
    bool is_allocated = spmd_is_allocated(expr) || (is_present_value(base) && base->data);
    return is_allocated ? &spmd_unsized_allocation : NULL;
}

/* Gives the parts their operands. */
static struct expr *fresh_like(struct flow *flow, struct expr_parts parts, struct expr *cause)
{
    struct expr *operands[] = {is_present_value(cause) || is_given_up(cause) ? cause->operands[0]
                                                                             : cause,
                               flow->pool->blur};
    parts.operands = operands;
    parts.count = COUNT_OF(operands);
    return spmd_fresh_expr(flow->pool, parts);
}

static struct expr *present_value(struct flow *flow, const struct spmd_value *value,
                                  struct expr *cause, const struct targets *targets,
                                  const struct allocation *allocation)
{
    struct expr_parts parts = {.kind = EXPR_SYMBOL,
                               .width = tracked_width(value->type),
                               .data = allocation,
                               .targets = targets};
    bool is_scalar =
        parts.width > 1 || value->type->kind == TYPE_FLOAT || value->type->kind == TYPE_POINTER;
    if (!is_scalar || !flow->is_coarse)
        return fresh_like(flow, parts, cause);
    struct expr **present = &flow->present_values[value->id];
    parts.kind = EXPR_FUNCTION;
    parts.tag = FUNCTION_PRESENT;
    if (!*present || (*present)->targets != targets || (*present)->data != allocation)
        *present = fresh_like(flow, parts, cause);
    return *present;
}

struct expr *spmd_coarsen(struct flow *flow, const struct spmd_value *value, struct expr *expr)
{
    bool is_kept = !flow->is_coarse || !is_dispensable(expr) ||
                   (expr->width == 1 && type_is_integer(value->type, 1));
    if (is_kept && !expr->is_fleeting && !is_given_up(expr))
        return expr;
    return present_value(flow, value, expr, expr->targets, allocation_of(expr));
}

struct expr *spmd_coarsen_stored(struct flow *flow, struct expr *value)
{
    return flow->is_coarse && is_dispensable(value)
               ? spmd_give_up_on(flow->pool, value, value->targets)
               : value;
}

struct expr *spmd_materialise(struct flow *flow, struct expr *expr)
{
    struct expr_parts parts = {.kind = EXPR_SYMBOL,
                               .width = expr->width,
                               .data = allocation_of(expr),
                               .targets = expr->targets};
    return expr->is_fleeting ? fresh_like(flow, parts, expr) : expr;
}

bool spmd_compute_coarsely(struct flow *flow, const struct spmd_op *op,
                           struct expr *const *operands)
{
    struct expr *cause = NULL;
    for (uint32_t i = 0; i < op->operand_count && flow->is_coarse; i++)
        cause = is_dispensable(operands[i]) && operands[i]->width != 1 ? operands[i] : cause;
    if (!cause)
        return false;
    const struct targets *targets = NULL;
    for (uint32_t i = 0; i < op->operand_count && !type_is_integer(op_result(op, 0)->type, 1); i++)
        targets =
            spmd_join_targets(flow->arena, targets,
                              spmd_shift_targets(flow->arena, operands[i]->targets, ANY_OFFSET));
    for (uint32_t i = 0; i < op->result_count; i++)
        spmd_bind(flow, op_result(op, i),
                  present_value(flow, op_result(op, i), cause, targets, NULL));
    return true;
}
