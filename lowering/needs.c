/* Finds what a module needs of the run time beyond its targets' own operations. */
#include "lowering/communication.h"
#include "lowering/threads.h"

static bool has_any_data(const struct spmd_op *op)
{
    switch (op->kind) {
    case OP_DATATYPE:
        return spmd_is_folded_type(op_attr(op, "typeAttr")->type);
    case OP_REDUCE_OP:
        return spmd_reduce_operator_of(op) >= REDUCE_MINLOC;
    case OP_TO_CODE:
        return type_is_handle(op_operand(op, 0)->type, HANDLE_DATATYPE);
    case OP_FROM_CODE:
        return op_result(op, 0)->first_use &&
               (type_is_handle(op_result(op, 0)->type, HANDLE_DATATYPE) ||
                type_is_handle(op_result(op, 0)->type, HANDLE_REDUCE_OP));
    case OP_TYPE_VECTOR:
    case OP_TYPE_STRUCT:
    case OP_TYPE_SUBARRAY:
    case OP_TYPE_RESIZED:
    case OP_TYPE_SIZE:
    case OP_TYPE_EXTENT:
    case OP_PACK:
    case OP_UNPACK:
    case OP_REDUCE_OP_CREATE:
        return true;
    default:
        return false;
    }
}

static bool may_wrap_request(const struct emitter *emitter, const struct spmd_op *op)
{
    return op_has_trait(op, COLLECTIVE | MESSAGE) && !spmd_is_blocking(op) &&
           (spmd_has_flag(op, "isPersistent") || spmd_operand_for(op, ROLE_COUNTS) ||
            spmd_operand_for(op, ROLE_RECV_COUNTS) || spmd_may_need_folding(emitter, op));
}

void spmd_find_runtime_needs(struct emitter *emitter)
{
    struct runtime_needs *needs = &emitter->needs;
    uint32_t started = 0;
    FOR_EACH_NESTED_OP (op, emitter->module->op) {
        needs->any_data |= has_any_data(op);
        needs->grids |= op->kind == OP_CART_CREATE;
        needs->subsets |= op->kind == OP_COMM_SUBSET;
        started |= op->kind == OP_INIT ? 1U << spmd_model_of(op) : 0;
    }
    FOR_EACH_NESTED_OP (op, emitter->module->op)
        needs->wrappers |= may_wrap_request(emitter, op);
    for (uint32_t model = 0; model < emitter->targeted_models; model++)
        if (emitter->rules[model] == RULES_NCCL)
            needs->implicit_models |= emitter->used_models & ~started & 1U << model;
}

void spmd_emit_implicit_start(struct emitter *emitter, uint32_t model)
{
    const char *target = emitter->targets[model]->name;
    if (!(emitter->needs.implicit_models >> model & 1))
        return;
    spmd_emit_thread_level(emitter, model);
    spmd_emit_line(emitter, "spmd_start_model(spmd_%s_init, spmd_%s_finalize, %u, %s);", target,
                   target, model, spmd_spell_sibling_models(emitter, model));
}
