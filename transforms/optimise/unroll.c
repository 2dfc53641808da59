/* Unrolling of loops that communicate. It keeps the order of all operations, so it needs nothing
 * but the number of iterations. */
#include "ir/global_memory.h"
#include "transforms/optimise/nest.h"

enum {
    LARGEST_BODY = 1024,
    LONGEST_TARGET_CHAIN = 4,
};

/* The constant C of a target such as `(i + 1) % C`, or 0. */
static int64_t find_period(const struct spmd_op *loop, const struct spmd_value *target, int chain)
{
    const struct spmd_op *op = defining_op(target);
    int64_t period = 0;
    if (!op || !chain || !op_has_trait(op, SCALAR) || !spmd_is_defined_in(loop, target))
        return 0;
    for (uint32_t i = 0; i < op->operand_count && !period; i++)
        period = find_period(loop, op_operand(op, i), chain - 1);
    bool is_mask = op->kind == OP_ANDI;
    if (period || (!is_mask && op->kind != OP_REMSI && op->kind != OP_REMUI) ||
        !spmd_is_defined_in(loop, op_operand(op, 0)) ||
        !spmd_constant_integer(op_operand(op, 1), &period))
        return period;
    return period > !is_mask && period <= LARGEST_UNROLL_FACTOR - is_mask ? period + is_mask : 0;
}

/* Where the target cycles, a whole cycle, so that each copy of an access keeps one target. */
static int64_t choose_factor(const struct optimiser *optimiser, const struct spmd_op *loop)
{
    if (optimiser->tuning.unroll_factor)
        return optimiser->tuning.unroll_factor;
    FOR_EACH_NESTED_OP (op, loop) {
        const struct spmd_value *target = op_has_trait(op, REMOTE) ? spmd_target_of(op) : NULL;
        int64_t period = target ? find_period(loop, target, LONGEST_TARGET_CHAIN) : 0;
        if (period)
            return period;
    }
    return DEFAULT_UNROLL_FACTOR;
}

static bool can_copy_body(struct nest *nest)
{
    size_t size = 0;
    FOR_EACH_NESTED_OP (op, nest->loops[0].op) {
        if (op->kind == OP_UNKNOWN)
            return obstruct(&nest->obstacle, op, "an unknown operation cannot be copied");
        if (op->kind != OP_IF && op->kind != OP_INDEX_SWITCH && op->kind != OP_ATOMIC_REGION &&
            op->region_count && spmd_holds_remote_op(op))
            return obstruct(&nest->obstacle, op, "it holds a loop or task that communicates");
        if (++size > LARGEST_BODY)
            return obstruct(&nest->obstacle, NULL, "its body is too large");
    }
    return true;
}

static void put_iterations(struct nest *nest, struct spmd_value **state, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        spmd_put_iteration(&nest->builder, nest->optimiser->arena, &nest->loops[0], state,
                           &(struct spmd_map){0});
}

static void put_unrolled(struct nest *nest, int64_t factor)
{
    struct optimiser *optimiser = nest->optimiser;
    struct ir_builder *builder = &nest->builder;
    const struct counted_loop *loop = &nest->loops[0];
    struct spmd_value **state = spmd_pass_tests(nest);
    int64_t count = 0;
    if (spmd_constant_integer(nest->counts[0], &count) && count > 0 && count <= factor) {
        spmd_remark(optimiser, loop->op, "loop unrolled: completely");
        put_iterations(nest, state, count);
        spmd_finish_nest(nest, state, spmd_put_flag(builder, true));
        return;
    }
    spmd_remark(optimiser, loop->op,
                spmd_format(optimiser->arena, "loop unrolled: %d times", (int)factor));
    struct spmd_value *rounds = spmd_put_with_number(builder, OP_DIVSI, nest->counts[0], factor);
    spmd_open_loop(builder, rounds, spmd_put_number(builder, 1), state, loop->state_count);
    put_iterations(nest, state, factor);
    spmd_yield_state(builder, state, loop->state_count);
    struct spmd_value *rest = spmd_put_with_number(builder, OP_REMSI, nest->counts[0], factor);
    /* A count of 2^63 or more looks negative, and is left to the loop. */
    nest->needs_remainder |= count <= 0;
    spmd_finish_nest(nest, state, spmd_put_bound_test(builder, CMP_EQ, rest, 0));
}

static void unroll_loop(struct optimiser *optimiser, struct remote_loop loop)
{
    if (!loop.is_innermost)
        return;
    struct nest nest;
    spmd_start_nest(&nest, optimiser, loop.op);
    if (spmd_enter_loop(&nest, loop.op) && can_copy_body(&nest) &&
        (!nest.fixed_loads.count ||
         obstruct(&nest.obstacle, nest.fixed_loads.items[0], "its bound is read from memory"))) {
        put_unrolled(&nest, choose_factor(optimiser, loop.op));
        return;
    }
    spmd_abandon_nest(&nest);
    spmd_remark_obstacle(optimiser, loop.op, "loop not unrolled", nest.obstacle);
}

void spmd_unroll(struct optimiser *optimiser)
{
    spmd_visit_remote_loops(optimiser, true, unroll_loop);
}
