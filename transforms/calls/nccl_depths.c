/* Carries the sets along blocks, regions and calls until none grows. A function has one set for all
 * its callers, but one that never opens or closes a group leaves each caller's as it was. */
#include "transforms/calls/nccl_depths.h"

#include "ir/ancestors.h"
#include "ir/query.h"
#include "support/vector.h"

enum {
    DEEPEST = 0x80,
    ANY_DEPTH = 0xff,
};

struct function {
    VECTOR(const struct spmd_op *) calls;
    bool changes_depth; /* Itself or through those that it calls. */
    bool has_address;
};

struct flow {
    struct spmd_arena *arena;
    const struct spmd_module *module;
    const int8_t *changes;
    depth_set *depths;
    struct spmd_map functions;
    bool indirect_calls_change_depth;
    VECTOR(const struct spmd_op *) pending;
};

static struct function *function_for(struct flow *flow, const struct spmd_op *op)
{
    struct function *function = spmd_map_get(&flow->functions, op->id);
    if (!function) {
        function = NEW(flow->arena, struct function);
        spmd_map_put(flow->arena, &flow->functions, op->id, function);
    }
    return function;
}

/* The function with a body that the operation calls or takes the address of, or NULL. */
static const struct spmd_op *named_function(const struct flow *flow, const struct spmd_op *op)
{
    const struct spmd_string *name = spmd_referenced_name(op);
    const struct spmd_op *target = name ? spmd_find_symbol(flow->module, name) : NULL;
    return target && op_is_function(target) && op_body(target, 0) ? target : NULL;
}

static void find_changing_functions(struct flow *flow)
{
    VECTOR(const struct spmd_op *) changing = {0};
    VECTOR(const struct spmd_op *) indirect = {0};
    FOR_EACH_NESTED_OP (op, flow->module->op) {
        const struct spmd_op *target = named_function(flow, op);
        struct function *function = target ? function_for(flow, target) : NULL;
        if (flow->changes[op->id])
            PUSH(flow->arena, changing, op);
        else if (function && op_has_trait(op, CALLS))
            PUSH(flow->arena, function->calls, op);
        else if (function)
            function->has_address = true;
        else if (op_has_trait(op, CALLS) && !spmd_referenced_name(op))
            PUSH(flow->arena, indirect, op);
    }
    struct ancestor_search functions = {flow->arena, .is_wanted = op_is_function};
    while (changing.count) {
        const struct spmd_op *outer = spmd_find_ancestor(&functions, POP(changing));
        struct function *function = outer ? function_for(flow, outer) : NULL;
        if (!function || function->changes_depth)
            continue;
        function->changes_depth = true;
        for (size_t i = 0; i < function->calls.count; i++)
            PUSH(flow->arena, changing, function->calls.items[i]);
        flow->indirect_calls_change_depth |= function->has_address;
        while (function->has_address && indirect.count)
            PUSH(flow->arena, changing, POP(indirect));
    }
}

static void reach(struct flow *flow, const struct spmd_op *op, unsigned depths)
{
    if (!op || !(depths & ~(unsigned)flow->depths[op->id]))
        return;
    flow->depths[op->id] |= (depth_set)depths;
    PUSH(flow->arena, flow->pending, op);
}

static void enter_regions(struct flow *flow, const struct spmd_op *op, unsigned depths)
{
    for (uint32_t i = 0; i < op->region_count; i++)
        reach(flow, op_body(op, i) ? op_body(op, i)->first : op->next, depths);
}

static void leave_block(struct flow *flow, const struct spmd_op *op, unsigned depths)
{
    const struct spmd_op *parent = op_parent(op);
    for (uint32_t i = 0; i < op->successor_count; i++)
        reach(flow, op_successors(op)[i]->first, depths);
    if (op->successor_count || op->kind == OP_LLVM_UNREACHABLE)
        return;
    if (op_is_function(parent)) {
        const struct function *function = function_for(flow, parent);
        for (size_t i = 0; function->changes_depth && i < function->calls.count; i++)
            reach(flow, function->calls.items[i]->next, depths);
        return;
    }
    reach(flow, parent->next, depths);
    if (parent->kind != OP_IF && parent->kind != OP_INDEX_SWITCH &&
        parent->kind != OP_EXECUTE_REGION)
        enter_regions(flow, parent, depths);
}

static unsigned depths_after(const struct flow *flow, const struct spmd_op *op)
{
    unsigned depths = flow->depths[op->id];
    if (flow->changes[op->id] > 0)
        return (depths << 1 | (depths & DEEPEST)) & ANY_DEPTH;
    if (flow->changes[op->id] < 0)
        return depths >> 1 | (depths & (DEEPEST | OUTSIDE_GROUPS));
    bool is_indirect = op_has_trait(op, CALLS) && !spmd_referenced_name(op);
    return is_indirect && flow->indirect_calls_change_depth ? ANY_DEPTH : depths;
}

static void follow(struct flow *flow, const struct spmd_op *op)
{
    unsigned depths = depths_after(flow, op);
    const struct spmd_op *callee = op_has_trait(op, CALLS) ? named_function(flow, op) : NULL;
    enter_regions(flow, callee ? callee : op, depths);
    if (!op->next)
        leave_block(flow, op, depths);
    else if (op->kind != OP_IF && !(callee && function_for(flow, callee)->changes_depth))
        reach(flow, op->next, depths);
}

const depth_set *spmd_find_group_depths(struct spmd_arena *arena, const struct spmd_module *module,
                                        const int8_t *changes)
{
    struct flow flow = {arena, module, changes,
                        .depths = NEW_ARRAY(arena, depth_set, module->op_count)};
    find_changing_functions(&flow);
    FOR_EACH_OP (op, module_body(module)) {
        if (!op_is_function(op) || !op_body(op, 0))
            continue;
        const struct function *function = function_for(&flow, op);
        if (function->has_address || !function->calls.count ||
            string_is(spmd_symbol_name(op), "main"))
            enter_regions(&flow, op, function->has_address ? ANY_DEPTH : OUTSIDE_GROUPS);
    }
    while (flow.pending.count)
        follow(&flow, POP(flow.pending));
    return flow.depths;
}
