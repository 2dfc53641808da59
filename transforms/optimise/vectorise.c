/* Communication vectorisation: the remote loads and stores of a loop become gets and puts. */
#include "ir/spmd_ops.h"
#include "transforms/optimise/plan.h"

/* The elements of so many iterations, from that numbered `first` of the outermost loop. */
static struct spmd_value *put_side(struct nest *nest, const struct planned_access *planned,
                                   struct spmd_value *first, struct spmd_value *const *counts)
{
    struct ir_builder *builder = &nest->builder;
    struct spmd_value *start = planned->address->first;
    for (uint32_t i = 0; i < nest->depth; i++) {
        struct spmd_value *lowest = i ? spmd_put_number(builder, 0) : first;
        if (planned->is_reversed[i])
            lowest = spmd_put_binary(builder, OP_ADDI, lowest,
                                     spmd_put_with_number(builder, OP_SUBI, counts[i], 1));
        start = spmd_put_advanced(
            builder, start, spmd_put_binary(builder, OP_MULI, lowest, planned->address->steps[i]));
    }
    return spmd_put_view(builder, start,
                         (struct view_shape){planned->access.element, planned->access.is_remote,
                                             nest->depth, counts, planned->strides});
}

static void put_transfer(struct nest *nest, const struct planned_access *planned,
                         struct spmd_value *remote, struct spmd_value *local)
{
    const struct spmd_op *access = planned->access.op;
    bool is_put = planned->access.writes;
    struct spmd_value *operands[] = {is_put ? remote : local, is_put ? local : remote,
                                     planned->target};
    struct spmd_op *op =
        spmd_put_spmd_op(&nest->builder, is_put ? OP_PUT : OP_GET, access, operands, 3);
    op->location = access->location;
    op->has_written_location = access->has_written_location;
    spmd_set_attr(nest->builder.module, op, SOURCE_NAME, op_attr(access, SOURCE_NAME));
}

static const char *copy_directly(struct plan *plan, struct spmd_value **state)
{
    struct nest *nest = &plan->nest;
    struct ir_builder *builder = &nest->builder;
    bool is_put = plan->destination->access.is_remote;
    const struct planned_access *remote = is_put ? plan->destination : plan->source;
    const struct planned_access *local = is_put ? plan->source : plan->destination;
    struct spmd_value *zero = spmd_put_number(builder, 0);
    struct spmd_value *remote_view = put_side(nest, remote, zero, nest->counts);
    struct spmd_value *local_view = put_side(nest, local, zero, nest->counts);
    put_transfer(nest, remote, remote_view, local_view);
    const struct counted_loop *loop = &nest->loops[0];
    for (uint32_t i = !loop->head; i < loop->state_count; i++) {
        struct mixed_value written = loop->inductions[i].step;
        struct spmd_value *step =
            written.value
                ? spmd_put_as_index(builder, spmd_find_invariant(nest, written.value), true)
                : spmd_put_number(builder, written.constant);
        state[i] = spmd_put_advanced(builder, state[i],
                                     spmd_put_binary(builder, OP_MULI, nest->counts[0], step));
    }
    const char *name = is_put ? "put" : "get";
    if (nest->depth > 1)
        return spmd_format(nest->optimiser->arena, "one %s for a nest of %u loops", name,
                           nest->depth);
    bool is_bulk = !remote_view->type->layout && !local_view->type->layout;
    return spmd_format(nest->optimiser->arena, "one %s %s", is_bulk ? "bulk" : "strided", name);
}

/* Returns how many there are. */
static uint32_t transfer_buffers(struct plan *plan, bool writes, struct spmd_value *first,
                                 struct spmd_value *length)
{
    struct nest *nest = &plan->nest;
    uint32_t count = 0;
    for (size_t i = 0; i < plan->accesses.count; i++) {
        const struct planned_access *planned = &plan->accesses.items[i];
        if (!planned->buffer || planned->access.writes != writes)
            continue;
        struct spmd_value *one = spmd_put_number(&nest->builder, 1);
        struct view_shape shape = {planned->access.element, false, 1, &length, &one};
        struct spmd_value *local = spmd_put_view(&nest->builder, planned->buffer, shape);
        put_transfer(nest, planned, put_side(nest, planned, first, &length), local);
        count++;
    }
    return count;
}

/* Replaces the copy of a remote access by an access to its buffer. */
static void redirect_access(struct spmd_module *module, const struct planned_access *planned,
                            struct spmd_op *copy, struct spmd_value *place,
                            struct spmd_value *length)
{
    struct ir_builder builder = spmd_builder_before(module, copy);
    if (planned->is_reversed[0])
        place = spmd_put_binary(&builder, OP_SUBI,
                                spmd_put_with_number(&builder, OP_SUBI, length, 1), place);
    struct spmd_value *operands[] = {op_operand(copy, 0), planned->buffer, place};
    if (planned->access.writes)
        spmd_build(&builder, OP_STORE, &(struct op_parts){operands, .operand_count = 3});
    else
        spmd_replace_uses(
            op_result(copy, 0),
            spmd_build_value(&builder, OP_LOAD, planned->access.element, operands + 1, 2));
    spmd_erase_op(copy);
}

static void compute_on_buffers(struct plan *plan, struct spmd_value **state,
                               struct spmd_value *length)
{
    struct nest *nest = &plan->nest;
    struct ir_builder *builder = &nest->builder;
    const struct counted_loop *loop = &nest->loops[0];
    struct spmd_map copies = {0};
    struct spmd_value *place =
        spmd_open_loop(builder, length, spmd_put_number(builder, 1), state, loop->state_count);
    spmd_put_iteration(builder, nest->optimiser->arena, loop, state, &copies);
    spmd_yield_state(builder, state, loop->state_count);
    for (size_t i = 0; i < plan->accesses.count; i++) {
        const struct planned_access *planned = &plan->accesses.items[i];
        if (planned->buffer)
            redirect_access(builder->module, planned,
                            spmd_map_get(&copies, address_key(planned->access.op)), place, length);
    }
}

/* The loop becomes one strip of all its iterations, which strip mining then shortens. */
static const char *go_through_buffers(struct plan *plan, struct spmd_value **state)
{
    struct nest *nest = &plan->nest;
    struct ir_builder *builder = &nest->builder;
    struct spmd_context *context = builder->module->context;
    uint32_t state_count = nest->loops[0].state_count;
    struct spmd_value *count = nest->counts[0];
    struct spmd_value *limits[] = {count, spmd_put_number(builder, INT64_MAX)};
    struct spmd_value *strip = spmd_build_value(builder, OP_MINSI, count->type, limits, 2);
    strip->name = intern_string(context, "strip");
    spmd_set_attr(builder->module, strip->op, STRIP_ATTRIBUTE, spmd_unit_attr(context));
    for (size_t i = 0; i < plan->accesses.count; i++) {
        struct planned_access *planned = &plan->accesses.items[i];
        if (planned->access.is_remote)
            planned->buffer = spmd_put_buffer(builder, planned->access.element, strip);
    }
    struct spmd_value *first = spmd_open_loop(builder, count, strip, state, state_count);
    struct spmd_value *length =
        spmd_put_binary(builder, OP_MINSI, strip, spmd_put_binary(builder, OP_SUBI, count, first));
    uint32_t gets = transfer_buffers(plan, false, first, length);
    compute_on_buffers(plan, state, length);
    uint32_t puts = transfer_buffers(plan, true, first, length);
    spmd_yield_state(builder, state, state_count);
    for (size_t i = 0; i < plan->accesses.count; i++)
        if (plan->accesses.items[i].buffer)
            spmd_build(builder, OP_DEALLOC,
                       &(struct op_parts){&plan->accesses.items[i].buffer, .operand_count = 1});
    if (gets + puts == 1)
        return gets ? "one get through a buffer" : "one put through a buffer";
    return spmd_format(nest->optimiser->arena, "%u get%s and %u put%s through buffers", gets,
                       gets == 1 ? "" : "s", puts, puts == 1 ? "" : "s");
}

static void vectorise_loop(struct optimiser *optimiser, struct remote_loop loop)
{
    struct plan plan;
    struct nest *nest = &plan.nest;
    if (!spmd_plan_transfers(&plan, optimiser, loop)) {
        if (loop.is_innermost)
            spmd_remark_obstacle(optimiser, loop.op, "loop not vectorised", nest->obstacle);
        return;
    }
    bool is_tested = !is_true(nest->is_safe);
    struct spmd_value **state = spmd_pass_tests(nest);
    const char *outcome =
        plan.source ? copy_directly(&plan, state) : go_through_buffers(&plan, state);
    spmd_remark(optimiser, loop.op,
                spmd_format(optimiser->arena, "loop vectorised: %s%s", outcome,
                            is_tested ? ", if a test at run time allows it" : ""));
    spmd_finish_nest(nest, state, spmd_put_flag(&nest->builder, true));
}

void spmd_vectorise(struct optimiser *optimiser)
{
    spmd_visit_remote_loops(optimiser, false, vectorise_loop);
}
