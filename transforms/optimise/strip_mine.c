/* Strip mining, which bounds the buffers of vectorisation. It may come before or after that. */
#include "transforms/optimise/plan.h"

static bool fits_one_strip(struct optimiser *optimiser, const struct spmd_op *op,
                           const struct spmd_value *count)
{
    int64_t number = 0;
    if (!spmd_constant_integer(count, &number) || number > optimiser->tuning.strip_size)
        return false;
    spmd_remark(optimiser, op, "loop not strip-mined: it fits in one strip");
    return true;
}

static void remark_strips(struct optimiser *optimiser, const struct spmd_op *op)
{
    spmd_remark(optimiser, op,
                spmd_format(optimiser->arena, "loop strip-mined: at most %u elements at a time",
                            optimiser->tuning.strip_size));
}

static void shorten_strips(struct optimiser *optimiser, struct spmd_op *length)
{
    if (fits_one_strip(optimiser, length, op_operand(length, 0)))
        return;
    struct ir_builder builder = spmd_builder_before(optimiser->module, length);
    struct spmd_value *old = op_operand(length, 1);
    spmd_set_operand(length, 1, spmd_put_number(&builder, optimiser->tuning.strip_size));
    if (!old->first_use && defining_op(old) && old->op->kind == OP_CONSTANT)
        spmd_erase_op(old->op);
    remark_strips(optimiser, length);
}

static void put_strips(struct nest *nest)
{
    struct ir_builder *builder = &nest->builder;
    const struct counted_loop *loop = &nest->loops[0];
    struct spmd_value **state = spmd_pass_tests(nest);
    struct spmd_value *count = nest->counts[0];
    struct spmd_value *strip = spmd_put_number(builder, nest->optimiser->tuning.strip_size);
    struct spmd_value *first = spmd_open_loop(builder, count, strip, state, loop->state_count);
    struct spmd_value *length =
        spmd_put_binary(builder, OP_MINSI, spmd_put_binary(builder, OP_SUBI, count, first), strip);
    spmd_open_loop(builder, length, spmd_put_number(builder, 1), state, loop->state_count);
    spmd_put_iteration(builder, nest->optimiser->arena, loop, state, &(struct spmd_map){0});
    spmd_yield_state(builder, state, loop->state_count);
    spmd_yield_state(builder, state, loop->state_count);
    spmd_finish_nest(nest, state, spmd_put_flag(builder, true));
}

/* Splits a loop that vectorisation would give a buffer, under the same tests. */
static void split_loop(struct optimiser *optimiser, struct remote_loop loop)
{
    struct plan plan;
    if (!loop.is_innermost || !spmd_plan_transfers(&plan, optimiser, loop))
        return;
    if (plan.source)
        spmd_remark(optimiser, loop.op, "loop not strip-mined: its transfer needs no buffer");
    if (plan.source || fits_one_strip(optimiser, loop.op, plan.nest.counts[0])) {
        spmd_abandon_nest(&plan.nest);
        return;
    }
    remark_strips(optimiser, loop.op);
    put_strips(&plan.nest);
}

void spmd_strip_mine(struct optimiser *optimiser)
{
    FOR_EACH_NESTED_OP (op, optimiser->module->op)
        if (op->kind == OP_MINSI && op_attr(op, STRIP_ATTRIBUTE) &&
            op_result(op, 0)->type->kind == TYPE_INDEX)
            shorten_strips(optimiser, op);
    spmd_visit_remote_loops(optimiser, false, split_loop);
}
