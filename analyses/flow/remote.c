/* Partitioned global memory. What a process reads remotely is a multi-value, and so is every byte
 * that any process may write remotely, at all times. A read may come before the write in the
 * program, so the program is followed again until no more such bytes are found. */
#include "analyses/flow/communication.h"

static void expose(struct flow *flow, struct access access)
{
    flow->must_repeat |= spmd_expose_memory(&flow->memory, access);
}

static struct access whole_view(struct flow *flow, const struct spmd_op *op, enum role role)
{
    const struct spmd_value *view = spmd_operand_for(op, role);
    struct expr *bytes = NULL;
    if (view->type->kind == TYPE_MEMREF && view->type->element->size >= 0)
        bytes = spmd_binary(flow->pool, OP_MULI, spmd_memref_length(flow, view),
                            spmd_integer_expr(flow->pool, 64, view->type->element->size));
    return spmd_buffer_access(flow, view, bytes, op);
}

void spmd_follow_remote(struct flow *flow, const struct spmd_op *op)
{
    if (op->kind == OP_REMOTE_STORE) {
        expose(flow, spmd_element_access(flow, op, 1));
    } else if (op->kind == OP_PUT) {
        expose(flow, whole_view(flow, op, ROLE_REMOTE));
    } else if (op->kind == OP_ATOMIC || op->kind == OP_COMPARE_SWAP) {
        const struct spmd_value *view = spmd_operand_for(op, ROLE_REMOTE);
        expose(flow, (struct access){spmd_buffer_address(flow, view), op_result(op, 0)->type->size,
                                     NULL, op});
    } else if (op->kind == OP_GET) {
        /* The data of a deferred one may arrive after whatever the process stores there next. */
        if (spmd_has_flag(op, "isDeferred"))
            expose(flow, whole_view(flow, op, ROLE_RECV));
        spmd_store(&flow->memory, whole_view(flow, op, ROLE_RECV),
                   spmd_seed_expr(flow->pool, SEED_REMOTE, op, 0, NULL));
    }
    for (uint32_t i = 0; i < op->result_count; i++) {
        const struct spmd_value *result = op_result(op, i);
        spmd_bind(
            flow, result,
            type_is_handle(result->type, HANDLE_ERROR)
                ? spmd_integer_expr(flow->pool, 0, 0)
                : spmd_seed_expr(flow->pool, SEED_REMOTE, op, tracked_width(result->type), NULL));
    }
}
