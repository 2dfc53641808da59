/* Chooses the memref.alloc operations whose memory comes from the symmetric heap.
 *
 * One is placed if it may be a buffer of a target that has such a heap, all processes make it with
 * one size, and only memref.dealloc can free it. The second condition keeps the offsets of the
 * processes alike. Correctness does not rest on it, since the run time compares them. */
#include "analyses/analysis.h"
#include "lowering/classes.h"
#include "lowering/emitter.h"

enum {
    /* The run time copies buffers up to this size anyway, and aligns placed ones to a line. */
    LARGEST_COPIED = 8 * 1024,
    PLACED_ALIGNMENT = 64,
};

struct buffer_class {
    const struct target *user;
    bool escapes; /* Code that is not seen here might free it. */
    bool is_placed;
};

struct placement {
    struct emitter *emitter;
    struct value_classes classes;
    struct buffer_class *buffers;   /* By class. */
    struct spmd_analysis *analysis; /* Made when first needed. */
};

static bool is_address(const struct spmd_type *type)
{
    return type->kind == TYPE_MEMREF || type->kind == TYPE_POINTER;
}

static struct buffer_class *buffer_of(const struct placement *placement,
                                      const struct spmd_value *value)
{
    return &placement->buffers[spmd_class_of_value(&placement->classes, value)];
}

/* Whether the operation does no more with the address than use it, or pass it on in its class. */
static bool keeps_in_sight(const struct emitter *emitter, const struct spmd_op *op, uint32_t index)
{
    switch (op->kind) {
    case OP_DEALLOC:
    case OP_SELECT:
    case OP_FOR:
    case OP_WHILE:
    case OP_YIELD:
    case OP_CONDITION:
    case OP_RETURN:
    case OP_LLVM_RETURN:
        return true;
    case OP_CALL:
    case OP_LLVM_CALL: {
        const struct spmd_op *callee = spmd_find_referenced(emitter, op);
        return callee && op_body(callee, 0) &&
               op_body(callee, 0)->argument_count == op->operand_count;
    }
    case OP_FREE:
    case OP_REALLOC:
        return false;
    default:
        return op_has_trait(op, VIEW | COLLECTIVE | MESSAGE) ||
               spmd_only_accesses(&op->operands[index]);
    }
}

/* The target with a symmetric heap that may run the operation, or NULL. */
static const struct target *symmetric_target(const struct emitter *emitter,
                                             const struct spmd_op *op)
{
    uint32_t models = possible_models(emitter, op);
    for (uint32_t model = 0; model < MAX_MODELS; model++)
        if (models >> model & 1 && emitter->targets[model]->has_symmetric_heap)
            return emitter->targets[model];
    return NULL;
}

static void note_uses(const struct placement *placement, const struct spmd_op *op)
{
    const struct emitter *emitter = placement->emitter;
    const struct target *user =
        op_has_trait(op, COLLECTIVE | MESSAGE) ? symmetric_target(emitter, op) : NULL;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        if (!is_address(op_operand(op, i)->type))
            continue;
        struct buffer_class *buffer = buffer_of(placement, op_operand(op, i));
        buffer->escapes |= !keeps_in_sight(emitter, op, i);
        buffer->user = user ? user : buffer->user;
    }
    /* A function whose address is taken may return to any caller. */
    const struct spmd_op *taken =
        op_has_trait(op, CALLS) ? NULL : spmd_find_referenced(emitter, op);
    const struct spmd_block *body = taken && op_is_function(taken) ? op_body(taken, 0) : NULL;
    for (uint32_t i = 0; body && i < body->last->operand_count; i++)
        buffer_of(placement, op_operand(body->last, i))->escapes = true;
}

static bool is_made_alike(struct placement *placement, const struct spmd_op *op)
{
    const struct emitter *emitter = placement->emitter;
    if (!placement->analysis)
        placement->analysis =
            spmd_analyse(emitter->arena, emitter->module, &(struct check_options){0});
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (spmd_is_multi_valued(placement->analysis, op_operand(op, i)))
            return false;
    return spmd_execution_of(placement->analysis, op)->kind == EXECUTION_ALL;
}

static bool can_place(struct placement *placement, const struct spmd_op *op)
{
    const struct spmd_type *type = op_result(op, 0)->type;
    const struct buffer_class *buffer = buffer_of(placement, op_result(op, 0));
    if (!buffer->user || buffer->escapes || type->element->size <= 0 ||
        spmd_wanted_alignment(op, 1) > PLACED_ALIGNMENT)
        return false;
    int64_t elements = spmd_memref_elements(type);
    return (elements < 0 || elements > LARGEST_COPIED / type->element->size) &&
           is_made_alike(placement, op);
}

void spmd_place_buffers(struct emitter *emitter)
{
    const struct spmd_module *module = emitter->module;
    bool has_heap = false;
    for (uint32_t model = 0; model < MAX_MODELS; model++)
        has_heap |=
            emitter->used_models >> model & 1 && emitter->targets[model]->has_symmetric_heap;
    if (!has_heap || !emitter->entry)
        return;
    struct placement placement = {.emitter = emitter,
                                  .classes = spmd_group_values(emitter->arena, module, is_address)};
    placement.buffers = NEW_ARRAY(emitter->arena, struct buffer_class, placement.classes.count);
    FOR_EACH_NESTED_OP (op, module->op)
        note_uses(&placement, op);
    FOR_EACH_NESTED_OP (op, module->op) {
        if (op->kind != OP_ALLOC || !can_place(&placement, op))
            continue;
        struct buffer_class *buffer = buffer_of(&placement, op_result(op, 0));
        buffer->is_placed = true;
        c_value_of(emitter, op_result(op, 0))->allocator = buffer->user;
    }
    FOR_EACH_NESTED_OP (op, module->op) {
        const struct buffer_class *buffer =
            op->kind == OP_DEALLOC ? buffer_of(&placement, op_operand(op, 0)) : NULL;
        if (buffer && buffer->is_placed)
            c_value_of(emitter, op_operand(op, 0))->deallocator = buffer->user;
    }
}
