/* A handle has the models of the operation that made it, or else of the origins in its
 * class. */
#include "lowering/models.h"

#include "ir/spmd_ops.h"
#include "lowering/classes.h"

static bool may_hold_handle(const struct spmd_type *type)
{
    while (type->element)
        type = type->element;
    return type_is_handle(type, HANDLE_COMM) || type_is_handle(type, HANDLE_REQUEST) ||
           type->kind == TYPE_POINTER || type->kind == TYPE_STRUCT;
}

/* Whether the operation gives a handle of its own model, out of no other handle. */
static bool is_origin(const struct spmd_op *op)
{
    return op->kind == OP_COMM_WORLD || op->kind == OP_COMM_SELF || op->kind == OP_COMM_JOIN ||
           op->kind == OP_FROM_CODE;
}

/* The `spmd` operation that made this one's communicator or request, or NULL. */
static const struct spmd_op *find_maker(const struct spmd_op *op)
{
    if (!op_is_spmd(op))
        return NULL;
    const struct spmd_value *handle = spmd_operand_for(op, ROLE_COMM);
    handle = handle ? handle : spmd_operand_for(op, ROLE_REQUEST);
    const struct spmd_op *maker = handle ? defining_op(handle) : NULL;
    return maker && op_is_spmd(maker) ? maker : NULL;
}

const uint32_t *spmd_trace_models(struct spmd_arena *arena, const struct spmd_module *module)
{
    struct value_classes classes = spmd_group_values(arena, module, may_hold_handle);
    uint32_t *by_class = NEW_ARRAY(arena, uint32_t, classes.count);
    FOR_EACH_NESTED_OP (op, module->op)
        if (is_origin(op))
            by_class[spmd_class_of_op(&classes, op)] |= 1U << spmd_model_of(op);
    uint32_t *models = NEW_ARRAY(arena, uint32_t, module->op_count);
    FOR_EACH_NESTED_OP (op, module->op) {
        const struct spmd_op *maker = find_maker(op);
        if (is_origin(op))
            models[op->id] = 1U << spmd_model_of(op);
        else
            models[op->id] = maker ? models[maker->id] : by_class[spmd_class_of_op(&classes, op)];
    }
    return models;
}
