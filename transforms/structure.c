/* Finds the regions that need structuring, and takes each through the steps of flow_graph.h. */
#include "transforms/structure.h"

#include "support/limits.h"
#include "transforms/flow_graph.h"

static bool has_branches(const struct spmd_op *op)
{
    const struct spmd_region *region = op_region(op, 0);
    return region->first &&
           (region->first != region->last || region->first->last->successor_count ||
            region->first->last->kind == OP_LLVM_UNREACHABLE ||
            region->first->last->kind == OP_UNKNOWN);
}

static bool refuse_depth(struct spmd_module *module, const struct spmd_op *op)
{
    spmd_error(module->context, op->location,
               "structuring this control flow would nest regions more than %u deep",
               module->context->max_region_depth);
    return false;
}

static bool refuse_loops(struct spmd_module *module, const struct spmd_op *op)
{
    spmd_error(module->context, op->location,
               "these branches make loops that nest deeper than the limit of %d",
               MAX_BRANCH_LOOP_DEPTH);
    return false;
}

/* `depth` counts the graph's region and those around it. */
static bool structure_graph(struct flow_graph *graph, uint32_t depth)
{
    if (!spmd_build_flow_graph(graph))
        return false;
    if (!spmd_find_loops(graph))
        return refuse_loops(graph->module, graph->region->op);
    spmd_merge_conditions(graph);
    uint32_t limit = graph->module->context->max_region_depth;
    if (depth + spmd_place_nodes(graph, depth < limit ? limit - depth : 0) > limit)
        return refuse_depth(graph->module, graph->region->op);
    spmd_write_structured(graph);
    return true;
}

static void inline_region(struct spmd_op *op)
{
    struct spmd_block *body = op_body(op, 0);
    while (body->first != body->last) {
        struct spmd_op *inner = body->first;
        spmd_detach_op(inner);
        spmd_insert_op(op->block, op, inner);
    }
    for (uint32_t i = 0; i < op->result_count; i++)
        spmd_replace_uses(op_result(op, i), op_operand(body->last, i));
    spmd_erase_op(op);
}

static bool structure_op(struct spmd_module *module, struct spmd_op *op, uint32_t depth)
{
    bool is_inlined = op->kind == OP_EXECUTE_REGION;
    if (has_branches(op) || op_body(op, 0)->last->kind != OP_YIELD) {
        struct flow_graph graph = {.module = module,
                                   .arena = spmd_create_arena(&module->context->heap),
                                   .region = op_region(op, 0)};
        bool succeeded = structure_graph(&graph, depth);
        spmd_destroy_arena(graph.arena);
        if (!succeeded)
            return false;
    }
    if (is_inlined)
        inline_region(op);
    return true;
}

bool spmd_structure(struct spmd_module *module)
{
    struct spmd_arena *arena = spmd_create_arena(&module->context->heap);
    VECTOR(struct spmd_op *) found = {0};
    bool succeeded = true;
    uint32_t *depths = NEW_ARRAY(arena, uint32_t, module->op_count);
    depths[module->op->id] = 1;
    FOR_EACH_NESTED_OP (op, module->op) {
        if (op->region_count)
            depths[op->id] = depths[op_parent(op)->id] + 1;
        if (op->kind == OP_EXECUTE_REGION || (op_is_function(op) && has_branches(op))) {
            PUSH(arena, found, op);
        } else if (op->kind == OP_LLVM_GLOBAL && has_branches(op)) {
            spmd_error(module->context, op->location,
                       "the initialiser of a global must be one block that returns");
            succeeded = false;
        }
    }
    /* Inner regions go first, since structuring moves or erases the operations that hold them. */
    while (succeeded && found.count) {
        struct spmd_op *op = POP(found);
        succeeded = structure_op(module, op, depths[op->id]);
    }
    spmd_destroy_arena(arena);
    return succeeded;
}
