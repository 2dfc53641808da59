/* Handles as the numbers that C programs keep. A predefined handle becomes its constant, and any
 * other a FUNCTION_CODE, from which the handle can be had back. */
#include "analyses/flow/communication.h"
#include "ir/handle_codes.h"

enum {
    SELECTION_DEPTH = 6,
};

struct expr *spmd_constant_handle(struct flow *flow, const void *identity)
{
    return spmd_intern_expr(
        flow->pool,
        (struct expr_parts){.kind = EXPR_CONSTANT, .data = identity, .is_handle = true});
}

/* NULL for one that is known by its code alone. */
static struct expr *predefined(struct flow *flow, const struct spmd_op *op,
                               const struct handle_code *code)
{
    struct spmd_context *context = flow->module->context;
    struct comm_table *comms = &flow->result->comms;
    if (code->meaning == CODE_WORLD)
        return spmd_world_comm(comms, spmd_model_of(op));
    if (code->kind == HANDLE_COMM)
        return spmd_special_comm(comms, code->meaning == CODE_SELF ? COMM_SELF : COMM_NULL);
    if (code->meaning == CODE_OPERATOR)
        return spmd_constant_handle(
            flow,
            intern_string(context, spmd_reduce_operator_name((enum reduce_operator)code->detail)));
    const struct spmd_type *type = spmd_type_of_code(context, code);
    return type ? spmd_constant_handle(flow, type) : NULL;
}

static struct expr *code_of(struct flow *flow, struct expr *handle, uint32_t width)
{
    return spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                            .tag = FUNCTION_CODE,
                                                            .width = width,
                                                            .is_handle = true,
                                                            OPERANDS(handle)});
}

/* The code of a handle that is known not to be predefined. */
static struct expr *made_code(struct flow *flow, struct expr *handle, uint32_t width)
{
    struct expr *code = code_of(flow, handle, width);
    code->leaves = 1;
    code->low = FIRST_MADE_CODE;
    code->high = LAST_MADE_CODE;
    return code;
}

static struct expr *predefined_code(struct flow *flow, const struct spmd_op *op,
                                    const struct expr *handle, uint32_t width)
{
    for (size_t i = 0; spmd_handle_code_at(i); i++) {
        const struct handle_code *code = spmd_handle_code_at(i);
        if (code->kind == op_operand(op, 0)->type->handle && predefined(flow, op, code) == handle)
            return spmd_bits_expr(flow->pool, width, code->code);
    }
    return NULL;
}

static struct expr *encode(struct flow *flow, const struct spmd_op *op, struct expr *handle,
                           unsigned depth)
{
    uint32_t width = tracked_width(op_result(op, 0)->type);
    if (handle->kind == EXPR_SELECT && depth)
        return spmd_select(flow->pool, handle->operands[0],
                           encode(flow, op, handle->operands[1], depth - 1),
                           encode(flow, op, handle->operands[2], depth - 1));
    bool may_be_predefined = handle->kind == EXPR_COMM || handle->kind == EXPR_CONSTANT;
    struct expr *code = may_be_predefined ? predefined_code(flow, op, handle, width) : NULL;
    if (code)
        return code;
    if (!type_is_handle(op_operand(op, 0)->type, HANDLE_COMM))
        return expr_is_function(handle, FUNCTION_DATATYPE) ? made_code(flow, handle, width)
                                                           : code_of(flow, handle, width);
    struct comm_table *comms = &flow->result->comms;
    return spmd_select(flow->pool, spmd_comm_is_null(flow, spmd_comm_of(comms, handle)),
                       predefined_code(flow, op, spmd_special_comm(comms, COMM_NULL), width),
                       handle->kind == EXPR_COMM ? made_code(flow, handle, width)
                                                 : code_of(flow, handle, width));
}

static struct expr *decode_constant(struct flow *flow, const struct spmd_op *op, struct expr *code)
{
    enum handle_kind kind = op_result(op, 0)->type->handle;
    const struct handle_code *known = spmd_find_handle_code((uint32_t)code->number);
    struct expr *handle = known && known->kind == kind ? predefined(flow, op, known) : NULL;
    if (handle)
        return handle;
    /* A process that uses a number which is no communicator stops, as at a null one. */
    return kind == HANDLE_COMM ? spmd_special_comm(&flow->result->comms, COMM_NULL)
                               : spmd_derive(flow, op_result(op, 0)->type, 0, code, NULL);
}

/* A communicator's name already stands for null on the processes that are not in it. */
static struct expr *select_handle(struct flow *flow, struct expr *condition, struct expr *then,
                                  struct expr *otherwise)
{
    struct expr *null = spmd_special_comm(&flow->result->comms, COMM_NULL);
    struct expr *other = then == null ? otherwise : then;
    if ((then == null || otherwise == null) && other->kind != EXPR_SELECT &&
        other->kind != EXPR_UNDEFINED &&
        spmd_comm_is_null(flow, spmd_comm_of(&flow->result->comms, other)) ==
            (then == null ? condition : spmd_not(flow->pool, condition)))
        return other;
    return spmd_select(flow->pool, condition, then, otherwise);
}

static struct expr *decode(struct flow *flow, const struct spmd_op *op, struct expr *code,
                           unsigned depth)
{
    code = spmd_refine(flow->pool, code);
    if (expr_is_function(code, FUNCTION_RETYPE))
        code = code->operands[0];
    if (code->kind == EXPR_SELECT && depth)
        return select_handle(flow, code->operands[0],
                             decode(flow, op, code->operands[1], depth - 1),
                             decode(flow, op, code->operands[2], depth - 1));
    if (expr_is_function(code, FUNCTION_CODE))
        return code->operands[0];
    if (code->kind == EXPR_CONSTANT && !code->data)
        return decode_constant(flow, op, code);
    if (code->kind == EXPR_UNDEFINED)
        return code;
    return spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                            .data = op_result(op, 0)->type,
                                                            .number = spmd_model_of(op),
                                                            .is_handle = true,
                                                            OPERANDS(code)});
}

void spmd_follow_code(struct flow *flow, const struct spmd_op *op)
{
    struct expr *given = spmd_expr_of(flow, op_operand(op, 0));
    if (op->kind == OP_FROM_CODE)
        given = decode(flow, op, given, SELECTION_DEPTH);
    else if (given->kind != EXPR_UNDEFINED)
        given = encode(flow, op, given, SELECTION_DEPTH);
    spmd_bind(flow, op_result(op, 0), given);
}
