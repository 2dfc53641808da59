/* Finding the work of a pass, and its remarks. */
#include "transforms/optimise/optimiser.h"

#include "ir/ancestors.h"
#include "ir/global_memory.h"
#include "ir/query.h"

static bool is_world(const struct spmd_value *comm)
{
    return defining_op(comm) && comm->op->kind == OP_COMM_WORLD;
}

/* A target is a rank in the communicator of the allocation, which an access does not name. */
static bool allocates_only_in_world(const struct spmd_module *module)
{
    const struct spmd_op *entry = spmd_find_symbol(module, intern_string(module->context, "main"));
    bool has_other_comm = false;
    bool has_other_allocation = false;
    FOR_EACH_NESTED_OP (op, module->op) {
        for (uint32_t i = 0; i < op->result_count; i++)
            has_other_comm |=
                op->kind != OP_COMM_WORLD && type_is_handle(op_result(op, i)->type, HANDLE_COMM);
        if (op->kind == OP_MALLOC || op->kind == OP_REALLOC)
            has_other_allocation |= !is_world(spmd_operand_for(op, ROLE_COMM));
    }
    return entry && op_is_function(entry) && op_body(entry, 0) &&
           !(has_other_comm && has_other_allocation);
}

struct optimiser spmd_start_optimiser(struct spmd_module *module, struct tuning tuning,
                                      struct spmd_arena *arena)
{
    return (struct optimiser){.module = module,
                              .tuning = tuning,
                              .remarks.arena = arena,
                              .arena = arena,
                              .targets_are_world_ranks = allocates_only_in_world(module)};
}

bool spmd_holds_remote_op(const struct spmd_op *root)
{
    FOR_EACH_NESTED_OP (op, root)
        if (op_has_trait(op, REMOTE) && op->kind != OP_QUIET && op->kind != OP_FENCE)
            return true;
    return false;
}

void spmd_remark(struct optimiser *optimiser, const struct spmd_op *op, const char *message)
{
    spmd_add_diagnostic(&optimiser->remarks, SEVERITY_WARNING, op->location, message);
}

void spmd_remark_obstacle(struct optimiser *optimiser, const struct spmd_op *op,
                          const char *outcome, struct obstacle obstacle)
{
    spmd_remark(optimiser, op, spmd_format(optimiser->arena, "%s: %s", outcome, obstacle.reason));
    if (!obstacle.op)
        return;
    const struct spmd_attr *written = op_attr(obstacle.op, SOURCE_NAME);
    bool is_renamed = written && written->kind == ATTR_STRING;
    spmd_add_note(LAST(optimiser->remarks.list), obstacle.op->location, "because of '%s' here",
                  is_renamed ? written->text->text : op_name(obstacle.op));
}

static bool is_wanted(const struct spmd_op *op, bool with_transfers)
{
    return op->kind == OP_REMOTE_LOAD || op->kind == OP_REMOTE_STORE ||
           (with_transfers && op_has_trait(op, REMOTE) && spmd_operand_for(op, ROLE_PEER));
}

static void mark_loops_around(struct optimiser *optimiser, struct spmd_map *loops,
                              struct ancestor_search *search, const struct spmd_op *access)
{
    bool is_innermost = true;
    for (struct spmd_op *op = spmd_find_ancestor(search, access); op;
         op = spmd_find_ancestor(search, op)) {
        struct remote_loop *known = spmd_map_get(loops, op->id);
        if (known) {
            known->is_innermost |= is_innermost;
            return;
        }
        struct remote_loop loop = {op, is_innermost};
        spmd_map_put(optimiser->arena, loops, op->id,
                     spmd_copy(optimiser->arena, &loop, sizeof loop));
        is_innermost = false;
    }
}

void spmd_visit_remote_loops(struct optimiser *optimiser, bool with_transfers, loop_visitor *visit)
{
    struct spmd_map loops = {0};
    struct ancestor_search search = {optimiser->arena, .is_wanted = op_is_any_loop};
    FOR_EACH_NESTED_OP (op, optimiser->module->op)
        if (is_wanted(op, with_transfers))
            mark_loops_around(optimiser, &loops, &search, op);
    VECTOR(struct remote_loop) ordered = {0};
    FOR_EACH_NESTED_OP (op, optimiser->module->op) {
        const struct remote_loop *loop = spmd_map_get(&loops, op->id);
        if (loop)
            PUSH(optimiser->arena, ordered, *loop);
    }
    for (size_t i = 0; i < ordered.count; i++)
        if (!op_attr(ordered.items[i].op, REMAINDER_ATTRIBUTE))
            visit(optimiser, ordered.items[i]);
}
