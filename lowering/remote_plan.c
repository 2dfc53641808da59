/* Finds which libraries serve a module's global memory, and what they must expose at start-up. */
#include "lowering/remote.h"

#include "ir/global_memory.h"

static bool is_access(const struct spmd_op *op)
{
    return op_has_trait(op, REMOTE) && op->kind != OP_FENCE && op->kind != OP_QUIET;
}

static bool is_allocation(const struct spmd_op *op)
{
    return op->kind == OP_MALLOC || op->kind == OP_REALLOC;
}

/* The lowest of the models if they all have one target, and otherwise MAX_MODELS. */
static uint32_t common_model(const struct emitter *emitter, uint32_t models)
{
    uint32_t first = models ? (uint32_t)__builtin_ctz(models) : 0;
    for (uint32_t model = first; models >> model; model++)
        if (models >> model & 1 && emitter->targets[model] != emitter->targets[first])
            return MAX_MODELS;
    return first;
}

uint32_t spmd_model_of_access(const struct emitter *emitter, const struct spmd_op *op)
{
    if (op_attr(op, "usedModel"))
        return spmd_model_of(op);
    const struct spmd_op *origin = defining_op(op_operand(op, spmd_remote_position(op)));
    while (origin && op_has_trait(origin, VIEW))
        origin = defining_op(op_operand(origin, 0));
    return common_model(emitter, origin && is_allocation(origin)
                                     ? possible_models(emitter, origin)
                                     : emitter->remote.allocating_models);
}

bool spmd_has_windows_on(const struct emitter *emitter, const struct target *target)
{
    for (uint32_t model = 0; emitter->remote.models >> model; model++)
        if (emitter->remote.models >> model & 1 && emitter->targets[model] == target)
            return true;
    return false;
}

/* Whether the operation makes a global view of memory whose type does not say so. */
static bool views_any_memory(const struct spmd_op *op)
{
    return op->result_count && op->operand_count && !is_allocation(op) &&
           spmd_is_global_view(op_result(op, 0)->type) &&
           (op_has_trait(op, VIEW) || op->kind == OP_CONVERSION_CAST ||
            op->kind == OP_POINTER_TO_MEMREF || op->kind == OP_LLVM_LOAD) &&
           !spmd_is_global_view(op_operand(op, 0)->type);
}

void spmd_plan_global_memory(struct emitter *emitter)
{
    struct remote_plan *plan = &emitter->remote;
    FOR_EACH_NESTED_OP (op, emitter->module->op) {
        plan->views_any_memory |= views_any_memory(op);
        if (!is_allocation(op))
            continue;
        const struct spmd_op *maker = defining_op(spmd_operand_for(op, ROLE_COMM));
        plan->allocates_on_parts |=
            !maker || (maker->kind != OP_COMM_WORLD && maker->kind != OP_COMM_SELF);
        if (spmd_is_global_view(op_result(op, 0)->type))
            plan->allocating_models |= possible_models(emitter, op);
    }
    FOR_EACH_NESTED_OP (op, emitter->module->op) {
        uint32_t model = is_access(op) ? spmd_model_of_access(emitter, op) : MAX_MODELS;
        if (model < emitter->targeted_models && emitter->targets[model]->has_windows &&
            !spmd_has_windows_on(emitter, emitter->targets[model]))
            plan->models |= 1U << model;
    }
    emitter->used_models |= plan->models;
}

static bool is_symmetric_global(const struct emitter *emitter, const struct spmd_op *op)
{
    if ((op->kind != OP_GLOBAL && op->kind != OP_LLVM_GLOBAL) || !spmd_is_defined_here(op) ||
        op_attr(op, "thread_local_") ||
        (spmd_is_file_local(emitter, op) && !spmd_find_c_symbol(emitter, op)->is_referenced))
        return false;
    return emitter->remote.views_any_memory ||
           (op->kind == OP_GLOBAL && spmd_is_global_view(op_attr(op, "type")->type));
}

void spmd_emit_exposure(struct emitter *emitter)
{
    if (!emitter->remote.models)
        return;
    const char *name = spmd_claim_c_name(&emitter->names, SCOPE_FILE, "expose_memory");
    bool has_globals = false;
    spmd_begin_c_function(emitter);
    FOR_EACH_OP (op, module_body(emitter->module)) {
        if (!is_symmetric_global(emitter, op))
            continue;
        const char *global = spmd_find_c_symbol(emitter, op)->name;
        spmd_emit_line(emitter, "spmd_note_global(%s, sizeof %s);", global, global);
        has_globals = true;
    }
    for (uint32_t model = 0; emitter->remote.models >> model; model++) {
        const struct target *target = emitter->targets[model];
        if (!(emitter->remote.models >> model & 1))
            continue;
        if (has_globals)
            spmd_emit_line(emitter, "spmd_%s_expose_globals();", target->name);
        if (target->has_symmetric_heap && emitter->remote.allocates_on_parts)
            spmd_emit_line(emitter, "spmd_%s_ask_for_pool();", target->name);
    }
    spmd_end_c_function(emitter,
                        FORMAT(emitter, "__attribute__((constructor)) static void %s(void)", name));
}
