#include "transforms/optimise/nest.h"

void spmd_start_nest(struct nest *nest, struct optimiser *optimiser, struct spmd_op *loop)
{
    *nest = (struct nest){.optimiser = optimiser,
                          .builder = spmd_builder_before(optimiser->module, loop),
                          .previous = loop->previous,
                          .loops[0].op = loop};
    nest->is_safe = spmd_put_flag(&nest->builder, true);
}

/* Up to where the counter passes the bound. */
static struct spmd_value *put_count(struct ir_builder *builder, const struct counted_loop *loop,
                                    struct spmd_value *first, struct spmd_value *bound,
                                    struct spmd_value *step)
{
    static const enum integer_predicate tests[2][2] = {{CMP_ULT, CMP_ULE}, {CMP_SLT, CMP_SLE}};
    int64_t constant = loop->inductions[loop->counter].step.constant;
    bool descends = !step && constant < 0;
    struct spmd_value *ends[] = {
        spmd_put_as_index(builder, first, loop->is_signed || loop->is_widened),
        spmd_put_as_index(builder, bound, loop->is_signed)};
    struct spmd_value *low = ends[descends];
    struct spmd_value *high = ends[!descends];
    struct spmd_value *runs =
        spmd_put_comparison(builder, tests[loop->is_signed][loop->is_inclusive], low, high);
    struct spmd_value *stride = step ? spmd_put_as_index(builder, step, true)
                                     : spmd_put_number(builder, descends ? -constant : constant);
    runs =
        spmd_put_binary(builder, OP_ANDI, runs, spmd_put_bound_test(builder, CMP_SGT, stride, 0));
    stride = spmd_put_with_number(builder, OP_MAXSI, stride, 1);
    struct spmd_value *count = spmd_put_binary(builder, OP_SUBI, high, low);
    if (loop->is_inclusive || !spmd_is_number(stride, 1)) {
        count = spmd_put_with_number(builder, OP_SUBI, count, !loop->is_inclusive);
        count = spmd_put_binary(builder, OP_DIVUI, count, stride);
        count = spmd_put_with_number(builder, OP_ADDI, count, 1);
    }
    return spmd_put_choice(builder, runs, count, spmd_put_number(builder, 0));
}

static void open_guard(struct nest *nest, struct spmd_value *flag)
{
    if (is_true(flag))
        return;
    spmd_open_guard(&nest->builder, flag, nest->loops[0].initial, nest->loops[0].state_count);
    nest->open_guards++;
}

bool spmd_enter_loop(struct nest *nest, struct spmd_op *op)
{
    struct counted_loop *loop = &nest->loops[nest->depth];
    if (!spmd_read_loop(nest->optimiser, op, loop, &nest->obstacle))
        return false;
    nest->depth++;
    struct spmd_value *written_step = loop->inductions[loop->counter].step.value;
    struct spmd_value *step = written_step ? spmd_find_invariant(nest, written_step) : NULL;
    struct spmd_value *first = spmd_find_invariant(nest, loop->initial[loop->counter]);
    struct spmd_value *bound = spmd_find_invariant(nest, loop->bound);
    if (!first || !bound || (written_step && !step))
        return obstruct(&nest->obstacle, NULL, "its bound may change while it runs");
    struct spmd_value *count = put_count(&nest->builder, loop, first, bound, step);
    if (spmd_is_number(count, 0))
        return obstruct(&nest->obstacle, NULL, "it has no iterations");
    struct spmd_value *runs = spmd_put_bound_test(&nest->builder, CMP_SGT, count, 0);
    nest->counts[nest->depth - 1] = count;
    nest->needs_remainder |= !loop->is_exhaustive || (nest->depth > 1 && !is_true(runs));
    open_guard(nest, runs);
    return true;
}

void spmd_add_test(struct nest *nest, struct spmd_value *flag)
{
    nest->is_safe = spmd_put_binary(&nest->builder, OP_ANDI, nest->is_safe, flag);
}

struct spmd_value **spmd_pass_tests(struct nest *nest)
{
    const struct counted_loop *loop = &nest->loops[0];
    nest->needs_remainder |= !is_true(nest->is_safe);
    open_guard(nest, nest->is_safe);
    return spmd_copy(nest->optimiser->arena, loop->initial,
                     loop->state_count * sizeof(struct spmd_value *));
}

static bool is_dead(struct spmd_op *op)
{
    struct element_access access;
    for (uint32_t i = 0; i < op->result_count; i++)
        if (op_result(op, i)->first_use)
            return false;
    return spmd_only_computes(op) ||
           (spmd_read_access(op, &access) && !access.writes && !access.is_remote);
}

/* From `op` back to just after `end`. */
static void erase_dead_ops(struct spmd_op *op, const struct spmd_op *end)
{
    while (op != end) {
        struct spmd_op *previous = op->previous;
        for (uint32_t i = op->region_count; i--;)
            if (op_body(op, i))
                erase_dead_ops(op_body(op, i)->last, NULL);
        if (is_dead(op))
            spmd_erase_op(op);
        op = previous;
    }
}

void spmd_finish_nest(struct nest *nest, struct spmd_value **state, struct spmd_value *is_done)
{
    struct spmd_module *module = nest->optimiser->module;
    const struct counted_loop *loop = &nest->loops[0];
    /* The counter of an scf.for may wrap after the last iteration. */
    if (!loop->head)
        state[0] = spmd_put_choice(&nest->builder, is_done, loop->bound, state[0]);
    for (; nest->open_guards; nest->open_guards--)
        spmd_yield_state(&nest->builder, state, loop->state_count);
    /* Where a test may fail, the inner loops are still worth improving. */
    for (uint32_t i = 0; i < (is_true(nest->is_safe) ? nest->depth : 1); i++)
        spmd_set_attr(module, nest->loops[i].op, REMAINDER_ATTRIBUTE,
                      spmd_unit_attr(module->context));
    struct spmd_op *next = loop->op;
    if (nest->needs_remainder || !is_true(is_done)) {
        spmd_resume_loop(loop, state);
    } else {
        next = loop->op->next;
        spmd_drop_loop(nest->optimiser, loop, state);
    }
    erase_dead_ops(next->previous, nest->previous);
}

void spmd_abandon_nest(struct nest *nest)
{
    const struct spmd_op *loop = nest->loops[0].op;
    while (loop->previous != nest->previous)
        spmd_erase_op(loop->previous);
}
