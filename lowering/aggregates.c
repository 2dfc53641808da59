/* llvm.extractvalue and llvm.insertvalue, on the structs that types.c declares. */
#include "lowering/memref.h"

#include <inttypes.h>

static const char *spell_path(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_attr *position = op_attr(op, "position");
    const struct spmd_type *type = op_operand(op, 0)->type;
    struct spmd_text path = {.arena = emitter->arena};
    for (uint32_t i = 0; i < position->count; i++) {
        int64_t index = position->integers[i];
        bool is_array = type->kind == TYPE_ARRAY;
        spmd_append_format(&path, is_array ? ".items[%" PRId64 "]" : ".member%" PRId64, index);
        type = is_array ? type->element : type->members[index];
    }
    return spmd_finish_text(&path);
}

void spmd_emit_aggregate_access(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_value *result = op_result(op, 0);
    bool is_extracting = op->kind == OP_LLVM_EXTRACTVALUE;
    if ((is_extracting ? result : op_operand(op, 1))->type->size == 0) {
        spmd_emit_variable(emitter, result,
                           is_extracting ? spmd_spell_zero(emitter, result->type)
                                         : spell_operand(emitter, op, 0));
        return;
    }
    const char *aggregate = spell_operand(emitter, op, 0);
    const char *path = spell_path(emitter, op);
    if (is_extracting) {
        spmd_emit_from_stored(emitter, result, FORMAT(emitter, "%s%s", aggregate, path));
        return;
    }
    spmd_emit_variable(emitter, result, aggregate);
    spmd_emit_line(emitter, "%s%s = %s;", c_value_of(emitter, result)->text, path,
                   spmd_spell_data(emitter, op_operand(op, 1)));
}
