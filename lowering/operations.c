/* Hands each operation of a block to the file that emits it. */
#include "lowering/emitter.h"
#include "lowering/tasks.h"
#include "lowering/threads.h"

typedef void op_emitter(struct emitter *emitter, const struct spmd_op *op);

static void emit_select(struct emitter *emitter, const struct spmd_op *op)
{
    spmd_emit_variable(emitter, op_result(op, 0),
                       FORMAT(emitter, "%s ? %s : %s", spell_operand(emitter, op, 0),
                              spell_operand(emitter, op, 1), spell_operand(emitter, op, 2)));
}

static void emit_assertion(struct emitter *emitter, const struct spmd_op *op)
{
    const char *message = FORMAT(emitter, "assertion failed: %s", op_attr(op, "msg")->text->text);
    spmd_emit_line(emitter, "if (!%s) {", spell_operand(emitter, op, 0));
    spmd_emit_line(emitter, "spmd_stop(%s);", spmd_spell_string(emitter, message, strlen(message)));
    spmd_emit_line(emitter, "}");
}

/* For all but scalar, `spmd` and `task` operations. */
static op_emitter *const op_emitters[OP_KIND_COUNT] = {
    [OP_CONVERSION_CAST] = spmd_emit_conversion,
    [OP_CALL] = spmd_emit_call,
    [OP_CALL_INDIRECT] = spmd_emit_call,
    [OP_FUNC_CONSTANT] = spmd_emit_symbol_address,
    [OP_ASSERT] = emit_assertion,
    [OP_IF] = spmd_emit_if,
    [OP_FOR] = spmd_emit_for,
    [OP_WHILE] = spmd_emit_while,
    [OP_INDEX_SWITCH] = spmd_emit_switch,
    [OP_PARALLEL] = spmd_emit_parallel,
    [OP_SECTIONS] = spmd_emit_thread_op,
    [OP_SPAWN] = spmd_emit_thread_op,
    [OP_TASK_BARRIER] = spmd_emit_thread_op,
    [OP_ATOMIC_REGION] = spmd_emit_thread_op,
    [OP_NEW_EVENT] = spmd_emit_thread_op,
    [OP_SIGNAL_EVENT] = spmd_emit_thread_op,
    [OP_WAIT_EVENT] = spmd_emit_thread_op,
    [OP_FREE_EVENT] = spmd_emit_thread_op,
    [OP_CONSTANT] = spmd_emit_constant,
    [OP_SELECT] = emit_select,
    [OP_ALLOC] = spmd_emit_allocation,
    [OP_ALLOCA] = spmd_emit_allocation,
    [OP_DEALLOC] = spmd_emit_deallocation,
    [OP_LOAD] = spmd_emit_load,
    [OP_STORE] = spmd_emit_store,
    [OP_COPY] = spmd_emit_copy,
    [OP_MEMREF_CAST] = spmd_emit_view,
    [OP_DIM] = spmd_emit_dimension,
    [OP_SUBVIEW] = spmd_emit_view,
    [OP_VIEW] = spmd_emit_view,
    [OP_REINTERPRET_CAST] = spmd_emit_view,
    [OP_GET_GLOBAL] = spmd_emit_get_global,
    [OP_LLVM_CALL] = spmd_emit_call,
    [OP_LLVM_ADDRESSOF] = spmd_emit_symbol_address,
    [OP_LLVM_CONSTANT] = spmd_emit_constant,
    [OP_LLVM_UNDEF] = spmd_emit_constant,
    [OP_LLVM_POISON] = spmd_emit_constant,
    [OP_LLVM_ZERO] = spmd_emit_constant,
    [OP_LLVM_ALLOCA] = spmd_emit_allocation,
    [OP_LLVM_LOAD] = spmd_emit_load,
    [OP_LLVM_STORE] = spmd_emit_store,
    [OP_LLVM_GEP] = spmd_emit_element_address,
    [OP_LLVM_PTRTOINT] = spmd_emit_conversion,
    [OP_LLVM_INTTOPTR] = spmd_emit_conversion,
    [OP_LLVM_EXTRACTVALUE] = spmd_emit_aggregate_access,
    [OP_LLVM_INSERTVALUE] = spmd_emit_aggregate_access,
    [OP_MEMREF_TO_POINTER] = spmd_emit_conversion,
    [OP_POINTER_TO_MEMREF] = spmd_emit_conversion,
    [OP_SUBINDEX] = spmd_emit_view,
    [OP_PRINT] = spmd_emit_print,
};

static bool is_dead(const struct spmd_op *op)
{
    for (uint32_t i = 0; i < op->result_count; i++)
        if (op_result(op, i)->first_use)
            return false;
    return op_has_trait(op, PURE);
}

/* The emitters rely on types that C has. An operand without text comes from a refused operation,
 * whose error is enough. */
static bool has_c_types(struct emitter *emitter, const struct spmd_op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!c_value_of(emitter, op_operand(op, i))->text)
            return false;
    for (uint32_t i = 0; i < op->result_count; i++)
        spmd_spell_c_type(emitter, op_result(op, i)->type);
    for (uint32_t i = 0; i < op->region_count && op_body(op, i); i++)
        for (uint32_t j = 0; j < op_body(op, i)->argument_count; j++)
            spmd_spell_c_type(emitter, op_body(op, i)->arguments[j]->type);
    return emitter->last_refused != op;
}

void spmd_emit_operations(struct emitter *emitter, const struct spmd_block *block)
{
    FOR_EACH_OP (op, block) {
        if (op_has_trait(op, TERMINATOR) || is_dead(op))
            continue;
        emitter->op = op;
        op_emitter *emit = op_emitters[op->kind];
        if (op_is_spmd(op) || op_has_trait(op, REMOTE))
            emit = spmd_emit_communication;
        else if (op_has_trait(op, TASK))
            emit = spmd_emit_task_op;
        else if (op_has_trait(op, SCALAR))
            emit = spmd_emit_scalar;
        if (!emit)
            spmd_refuse_op(emitter, "the operation '%s' cannot be compiled to C", op_name(op));
        else if (has_c_types(emitter, op))
            spmd_emit_among_threads(emitter, op, emit);
    }
}
