/* Whether two accesses of a loop may change places. Symmetric objects lie alike on all processes,
 * so this process's addresses can stand for the target's. */
#include "ir/spmd_ops.h"
#include "transforms/optimise/plan.h"

static struct spmd_value *either(struct nest *nest, struct spmd_value *left,
                                 struct spmd_value *right)
{
    return spmd_put_binary(&nest->builder, OP_ORI, left, right);
}

static struct spmd_value *test_other_process(struct nest *nest, const struct planned_access *remote,
                                             const struct planned_access *other)
{
    struct ir_builder *builder = &nest->builder;
    const struct spmd_op *op = remote->access.op;
    if (other->access.is_remote)
        return spmd_put_comparison(builder, CMP_NE, remote->target, other->target);
    if (!nest->optimiser->targets_are_world_ranks)
        return spmd_put_flag(builder, false);
    struct spmd_value *world = op_result(spmd_put_spmd_op(builder, OP_COMM_WORLD, op, NULL, 0), 0);
    struct spmd_value *rank = op_result(spmd_put_spmd_op(builder, OP_RANK, op, &world, 1), 0);
    return spmd_put_comparison(builder, CMP_NE, remote->target, rank);
}

static struct spmd_value *test_disjoint(struct nest *nest, struct planned_access *const *pair)
{
    struct ir_builder *builder = &nest->builder;
    struct spmd_value *ends[2][2];
    for (size_t i = 0; i < 2; i++) {
        const struct affine *address = pair[i]->address;
        spmd_put_extremes(nest, spmd_put_as_index(builder, address->first, false), address->steps,
                          ends[i]);
        ends[i][1] =
            spmd_put_with_number(builder, OP_ADDI, ends[i][1], pair[i]->access.element->size);
    }
    struct spmd_value *is_before = spmd_put_comparison(builder, CMP_ULE, ends[0][1], ends[1][0]);
    return either(nest, is_before, spmd_put_comparison(builder, CMP_ULE, ends[1][1], ends[0][0]));
}

/* Gets come first, then the loop's local accesses, then puts. */
static int phase_of(const struct planned_access *planned)
{
    return !planned->access.is_remote ? 1 : planned->access.writes ? 2 : 0;
}

/* Accesses with one step never meet if each falls in the other's gaps. If they start together, they
 * meet only within an iteration, which is harmless where their order is kept. */
static struct spmd_value *test_lockstep(struct nest *nest, struct planned_access *const *pair)
{
    struct ir_builder *builder = &nest->builder;
    struct spmd_value *starts[2];
    int64_t steps[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        struct spmd_value *step = pair[i]->address->steps[0];
        if (!step || !spmd_constant_integer(step, &steps[i]) || steps[i] == INT64_MIN)
            return spmd_put_flag(builder, false);
        starts[i] = spmd_put_as_index(builder, pair[i]->address->first, false);
    }
    int64_t period = steps[0] < 0 ? -steps[0] : steps[0];
    int64_t sizes[] = {pair[0]->access.element->size, pair[1]->access.element->size};
    if (steps[0] != steps[1] || period < sizes[0] || period < sizes[1])
        return spmd_put_flag(builder, false);
    struct spmd_value *distance = spmd_put_binary(builder, OP_SUBI, starts[1], starts[0]);
    struct spmd_value *is_harmless = phase_of(pair[0]) <= phase_of(pair[1])
                                         ? spmd_put_bound_test(builder, CMP_EQ, distance, 0)
                                         : spmd_put_flag(builder, false);
    if (period - sizes[0] < sizes[1])
        return is_harmless;
    struct spmd_value *place = spmd_put_with_number(builder, OP_REMSI, distance, period);
    place = spmd_put_with_number(builder, OP_ADDI, place, period);
    place = spmd_put_with_number(builder, OP_REMUI, place, period);
    struct spmd_value *is_after = spmd_put_bound_test(builder, CMP_SGE, place, sizes[0]);
    struct spmd_value *is_before = spmd_put_bound_test(builder, CMP_SLE, place, period - sizes[1]);
    return either(nest, is_harmless, spmd_put_binary(builder, OP_ANDI, is_after, is_before));
}

/* `pair` is in the order of the text. */
static bool test_pair(struct plan *plan, struct planned_access *const *pair)
{
    struct nest *nest = &plan->nest;
    const struct planned_access *moved = pair[!pair[0]->access.is_remote];
    const struct planned_access *other = pair[pair[0]->access.is_remote];
    if (spmd_are_apart(nest->optimiser->module, accessed_memory(&moved->access),
                       moved->access.is_remote, accessed_memory(&other->access)))
        return true;
    struct spmd_value *is_safe = moved->access.is_remote ? test_other_process(nest, moved, other)
                                                         : spmd_put_flag(&nest->builder, false);
    if (spmd_locate_access(nest, pair[0]) && spmd_locate_access(nest, pair[1])) {
        is_safe = either(nest, is_safe, test_disjoint(nest, pair));
        if (!plan->source)
            is_safe = either(nest, is_safe, test_lockstep(nest, pair));
    }
    spmd_add_test(nest, is_safe);
    return !spmd_is_number(is_safe, 0) ||
           obstruct(&nest->obstacle, other->access.op, "two accesses may touch the same memory");
}

/* Testing one load may fix more, whose turn then comes. */
static bool test_fixed_loads(struct plan *plan)
{
    struct nest *nest = &plan->nest;
    struct spmd_map tested = {0};
    for (size_t i = 0; i < nest->fixed_loads.count; i++) {
        struct spmd_op *op = nest->fixed_loads.items[i];
        struct planned_access load = {0};
        if (spmd_map_get(&tested, op->id) || !spmd_read_access(op, &load.access))
            continue;
        spmd_map_put(nest->optimiser->arena, &tested, op->id, op);
        for (size_t j = 0; j < plan->accesses.count; j++) {
            struct planned_access *pair[] = {&plan->accesses.items[j], &load};
            if (pair[0]->access.writes && !pair[0]->access.is_remote && !test_pair(plan, pair))
                return false;
        }
    }
    return true;
}

bool spmd_test_dependences(struct plan *plan)
{
    for (size_t later = 0; later < plan->accesses.count; later++) {
        for (size_t earlier = 0; earlier < later; earlier++) {
            struct planned_access *pair[] = {&plan->accesses.items[earlier],
                                             &plan->accesses.items[later]};
            if ((pair[0]->access.is_remote || pair[1]->access.is_remote) &&
                (pair[0]->access.writes || pair[1]->access.writes) && !test_pair(plan, pair))
                return false;
        }
    }
    return test_fixed_loads(plan);
}
