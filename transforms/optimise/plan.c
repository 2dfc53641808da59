#include "transforms/optimise/plan.h"

#include "ir/global_memory.h"

enum {
    /* Each pair may need a test. */
    MOST_ACCESSES = 256
};

static bool collect_accesses(struct plan *plan)
{
    struct nest *nest = &plan->nest;
    FOR_EACH_NESTED_OP (op, nest->loops[0].op) {
        struct planned_access planned = {0};
        if (!spmd_is_self_contained(nest->optimiser, op, &nest->obstacle))
            return false;
        if (spmd_read_access(op, &planned.access))
            PUSH(nest->optimiser->arena, plan->accesses, planned);
        if (plan->accesses.count > MOST_ACCESSES)
            return obstruct(&nest->obstacle, NULL, "it has too many accesses");
    }
    return true;
}

/* Of the operations in the body that do more than compute and load locally, the only one. */
static struct spmd_op *only_effect(const struct counted_loop *loop, const struct spmd_op *ignored)
{
    struct spmd_op *found = NULL;
    for (struct spmd_op *op = loop->body->first; op->next; op = op->next) {
        if (op == ignored || spmd_only_computes(op) || op->kind == OP_LOAD ||
            op->kind == OP_LLVM_LOAD)
            continue;
        if (found)
            return NULL;
        found = op;
    }
    return found;
}

static bool only_counts(const struct counted_loop *loop)
{
    for (uint32_t i = 0; i < loop->state_count; i++)
        if (!loop->inductions[i].exists)
            return false;
    return true;
}

/* Goes down through loops that hold nothing but the next. */
static bool enter_inner_loops(struct nest *nest)
{
    for (;;) {
        const struct counted_loop *outer = &nest->loops[nest->depth - 1];
        struct spmd_op *inner = only_effect(outer, NULL);
        if (!inner || (inner->kind != OP_FOR && inner->kind != OP_WHILE))
            return nest->depth > 1;
        if (nest->depth == DEEPEST_NEST || !only_counts(outer) || !spmd_enter_loop(nest, inner) ||
            !nest->loops[nest->depth - 1].is_exhaustive)
            return false;
    }
}

const struct affine *spmd_locate_access(struct nest *nest, struct planned_access *planned)
{
    if (!planned->is_located)
        planned->address = spmd_find_address(nest, &planned->access);
    planned->is_located = true;
    return planned->address;
}

/* Fills in the strides for the directions in `is_reversed`. Returns a test that they are positive
 * and whole. */
static struct spmd_value *put_strides(struct nest *nest, struct planned_access *planned)
{
    struct ir_builder *builder = &nest->builder;
    int64_t size = planned->access.element->size;
    struct spmd_value *fits = spmd_put_flag(builder, true);
    for (uint32_t i = 0; i < nest->depth; i++) {
        if (!planned->address->steps[i])
            return spmd_put_flag(builder, false);
        struct spmd_value *bytes = spmd_put_with_number(
            builder, OP_MULI, planned->address->steps[i], planned->is_reversed[i] ? -1 : 1);
        struct spmd_value *rest = spmd_put_with_number(builder, OP_REMSI, bytes, size);
        fits = spmd_put_binary(builder, OP_ANDI, fits,
                               spmd_put_bound_test(builder, CMP_SGT, bytes, 0));
        fits =
            spmd_put_binary(builder, OP_ANDI, fits, spmd_put_bound_test(builder, CMP_EQ, rest, 0));
        planned->strides[i] = spmd_put_with_number(builder, OP_DIVSI, bytes, size);
    }
    return fits;
}

static bool plan_remote_access(struct nest *nest, struct planned_access *planned)
{
    const struct spmd_op *op = planned->access.op;
    const struct spmd_type *element = planned->access.element;
    struct obstacle *obstacle = &nest->obstacle;
    if (op->block != nest->loops[nest->depth - 1].body)
        return obstruct(obstacle, op, "an access does not run once in each iteration");
    if ((!type_is_integer_like(element) && element->kind != TYPE_FLOAT) || element->width % 8)
        return obstruct(obstacle, op, "the elements are not numbers of whole bytes");
    planned->target = spmd_find_invariant(nest, spmd_target_of(op));
    if (!planned->target)
        return obstruct(obstacle, op, "the target may change with the iteration");
    if (!spmd_locate_access(nest, planned))
        return obstruct(obstacle, op, "an address does not advance by a fixed step");
    for (uint32_t i = 0; i < nest->depth; i++) {
        int64_t step = 0;
        if (!planned->address->steps[i])
            return obstruct(obstacle, op, "every iteration accesses the same remote element");
        planned->is_reversed[i] =
            spmd_constant_integer(planned->address->steps[i], &step) && step < 0;
    }
    struct spmd_value *fits = put_strides(nest, planned);
    spmd_add_test(nest, fits);
    return !spmd_is_number(fits, 0) ||
           obstruct(obstacle, op, "a step is not a whole number of elements");
}

/* A test that each axis steps over all that the one after it covers, or the one before it. A
 * transfer does not say in which order it writes. */
static struct spmd_value *test_written_once(struct nest *nest, const struct planned_access *planned)
{
    struct ir_builder *builder = &nest->builder;
    struct spmd_value *is_nested[2];
    for (uint32_t order = 0; order < 2; order++) {
        is_nested[order] = spmd_put_flag(builder, true);
        for (uint32_t i = 0; i + 1 < nest->depth; i++) {
            uint32_t small = i + order;
            struct spmd_value *covered =
                spmd_put_binary(builder, OP_MULI, planned->strides[small], nest->counts[small]);
            is_nested[order] = spmd_put_binary(
                builder, OP_ANDI, is_nested[order],
                spmd_put_comparison(builder, CMP_SGE, planned->strides[i + 1 - order], covered));
        }
    }
    return spmd_put_binary(builder, OP_ORI, is_nested[0], is_nested[1]);
}

static bool is_aligned(const struct element_access *access)
{
    const struct spmd_attr *alignment = op_attr(access->op, "alignment");
    return !alignment || alignment->integer >= access->element->alignment;
}

/* Looks for a loop whose one effect is to store what it loads, with one side remote. */
static bool plan_copy(struct plan *plan)
{
    struct nest *nest = &plan->nest;
    const struct counted_loop *loop = &nest->loops[nest->depth - 1];
    struct planned_access *to = NULL;
    struct planned_access *from = NULL;
    for (size_t i = 0; i < plan->accesses.count; i++)
        if (plan->accesses.items[i].access.writes)
            to = &plan->accesses.items[i];
    for (size_t i = 0; to && i < plan->accesses.count; i++)
        if (plan->accesses.items[i].access.op == defining_op(op_operand(to->access.op, 0)))
            from = &plan->accesses.items[i];
    if (!from || from->access.is_remote == to->access.is_remote || !only_counts(loop) ||
        from->access.op->block != loop->body || only_effect(loop, from->access.op) != to->access.op)
        return false;
    struct planned_access *local = from->access.is_remote ? to : from;
    const struct planned_access *remote = from->access.is_remote ? from : to;
    if (!is_aligned(&local->access) || !spmd_locate_access(nest, local))
        return false;
    memcpy(local->is_reversed, remote->is_reversed, sizeof local->is_reversed);
    struct spmd_value *fits = put_strides(nest, local);
    if (!spmd_is_number(fits, 0))
        fits = spmd_put_binary(&nest->builder, OP_ANDI, fits, test_written_once(nest, to));
    if (spmd_is_number(fits, 0))
        return false;
    spmd_add_test(nest, fits);
    plan->source = from;
    plan->destination = to;
    return true;
}

static bool make_plan(struct plan *plan, struct remote_loop loop)
{
    struct nest *nest = &plan->nest;
    if (!spmd_enter_loop(nest, loop.op) || !collect_accesses(plan) ||
        (!loop.is_innermost && !enter_inner_loops(nest)))
        return false;
    if (nest->depth == 1 && spmd_is_number(nest->counts[0], 1))
        return obstruct(&nest->obstacle, NULL, "it has only one iteration");
    for (size_t i = 0; i < plan->accesses.count; i++)
        if (plan->accesses.items[i].access.is_remote &&
            !plan_remote_access(nest, &plan->accesses.items[i]))
            return false;
    return (plan_copy(plan) || nest->depth == 1) && spmd_test_dependences(plan) &&
           (!spmd_is_number(nest->is_safe, 0) ||
            obstruct(&nest->obstacle, NULL, "an index wraps around or changes its sign"));
}

bool spmd_plan_transfers(struct plan *plan, struct optimiser *optimiser, struct remote_loop loop)
{
    *plan = (struct plan){0};
    spmd_start_nest(&plan->nest, optimiser, loop.op);
    bool is_planned = make_plan(plan, loop);
    if (!is_planned)
        spmd_abandon_nest(&plan->nest);
    return is_planned;
}
