/* Handles as the numbers that C programs keep. A predefined handle becomes its constant, and any
 * other a FUNCTION_CODE, from which the handle can be had back.
 *
 * The code of a communicator points to an object that stands for it. Targets survive where values
 * are blended, so they still tell which communicators a field of many objects may hold. */
#include "analyses/flow/communication.h"
#include "ir/handle_codes.h"

enum {
    SELECTION_DEPTH = 6,
};

/* Its address tells a function apart. */
static const char as_number;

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

static const struct targets *stand_in(struct flow *flow, struct expr *comm)
{
    struct object *object = spmd_new_object(&flow->memory, 0);
    object->is_constant = true;
    object->comm = comm;
    object->start = spmd_shift_targets(flow->arena, object->start, ANY_OFFSET);
    return object->start;
}

const struct targets *spmd_new_marker(struct flow *flow)
{
    return stand_in(flow, spmd_integer_expr(flow->pool, 32, 0));
}

static bool is_marker(const struct object *object)
{
    return object->comm && expr_is_zero(object->comm);
}

void spmd_prepare_codes(struct flow *flow)
{
    struct expr_pool *pool = flow->pool;
    flow->any_comm = stand_in(flow, pool->undefined);
    flow->result->travel_marker = spmd_new_marker(flow);
    for (size_t i = 0; spmd_handle_code_at(i); i++) {
        const struct handle_code *code = spmd_handle_code_at(i);
        if (code->meaning == CODE_WORLD || code->meaning == CODE_SELF)
            pool->pointing[code->meaning == CODE_WORLD ? POINTING_WORLD : POINTING_SELF] =
                (struct pointing_number){code->code,
                                         stand_in(flow, spmd_integer_expr(pool, 32, code->code))};
    }
}

static const struct targets *targets_of(struct flow *flow, struct expr *name)
{
    const struct comm *comm = name->kind == EXPR_COMM ? name->data : NULL;
    if (!comm || comm->is_many)
        return flow->any_comm;
    const struct targets *targets = spmd_map_get(&flow->comm_targets, name->id);
    if (!targets) {
        targets = stand_in(flow, name);
        spmd_map_put(flow->arena, &flow->comm_targets, name->id, targets);
    }
    return targets;
}

/* The one communicator that a code can stand for, if it is valid; as a name or as a constant. */
static struct expr *sole_candidate(const struct flow *flow, const struct expr *code)
{
    struct expr *found = NULL;
    for (uint32_t i = 0; i < target_count(code->targets); i++) {
        const struct object *object = code->targets->items[i].object;
        if (is_marker(object))
            continue;
        if (object == flow->memory.outside || object->comm == flow->pool->undefined ||
            (found && object->comm))
            return NULL;
        found = object->comm ? object->comm : found;
    }
    return flow->is_whole_program ? found : NULL;
}

static struct expr *code_of(struct flow *flow, const struct spmd_op *op, struct expr *handle)
{
    bool is_comm = type_is_handle(op_operand(op, 0)->type, HANDLE_COMM);
    return spmd_intern_expr(
        flow->pool,
        (struct expr_parts){.kind = EXPR_FUNCTION,
                            .tag = FUNCTION_CODE,
                            .width = tracked_width(op_result(op, 0)->type),
                            .targets = spmd_join_targets(flow->arena, handle->targets,
                                                         is_comm ? targets_of(flow, handle) : NULL),
                            .is_handle = true,
                            OPERANDS(handle)});
}

/* The code of a handle that is known not to be predefined. A communicator may still be null on some
 * processes, which spmd_compare_codes() sees to. */
static struct expr *made_code(struct flow *flow, const struct spmd_op *op, struct expr *handle)
{
    struct expr *code = code_of(flow, op, handle);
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
    bool is_made = handle->kind == EXPR_COMM || expr_is_function(handle, FUNCTION_DATATYPE);
    return is_made ? made_code(flow, op, handle) : code_of(flow, op, handle);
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

static struct expr *unknown_handle(struct flow *flow, struct expr *code,
                                   const struct targets *targets)
{
    return spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                            .data = flow,
                                                            .targets = targets,
                                                            .is_handle = true,
                                                            OPERANDS(code)});
}

/* What was received is the same number on all members, whatever it stood for at the root. */
static bool is_received(const struct expr *value)
{
    while (value->kind == EXPR_SLICE || expr_is_function(value, FUNCTION_RETYPE))
        value = value->operands[0];
    return value->kind == EXPR_SHARED;
}

const struct targets *spmd_sent_targets(struct flow *flow, const struct targets *targets)
{
    for (uint32_t i = 0; i < target_count(targets); i++)
        if (targets->items[i].object->comm && !is_marker(targets->items[i].object))
            return spmd_join_targets(flow->arena, targets, flow->result->travel_marker);
    return targets;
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
    bool is_comm = type_is_handle(op_result(op, 0)->type, HANDLE_COMM);
    /* A handle means nothing to another process. */
    if (is_comm &&
        (is_received(code) || spmd_share_object(code->targets, flow->result->travel_marker)))
        return unknown_handle(flow, spmd_seed_expr(flow->pool, SEED_RECEIVED, op, 0, NULL), NULL);
    struct expr *sole = is_comm ? sole_candidate(flow, code) : NULL;
    if (sole)
        return sole->kind == EXPR_CONSTANT ? decode_constant(flow, op, sole) : sole;
    return unknown_handle(
        flow, code, type_is_handle(op_result(op, 0)->type, HANDLE_DATATYPE) ? code->targets : NULL);
}

static bool may_be_made_comm(const struct expr *value)
{
    for (uint32_t i = 0; i < target_count(value->targets); i++)
        if (value->targets->items[i].object->comm &&
            value->targets->items[i].object->comm->kind != EXPR_CONSTANT)
            return true;
    return false;
}

/* Whether the code is that of a null communicator, as far as the code itself does not say so. */
static struct expr *stands_for_null(struct flow *flow, struct expr *code)
{
    if (!may_be_made_comm(code))
        return spmd_truth_expr(flow->pool, false);
    struct expr *name =
        expr_is_function(code, FUNCTION_CODE) ? code->operands[0] : sole_candidate(flow, code);
    return spmd_comm_is_null(
        flow, spmd_comm_of(&flow->result->comms, name ? name : unknown_handle(flow, code, NULL)));
}

static struct expr *compare_codes(struct flow *flow, struct expr *first, struct expr *second,
                                  unsigned depth)
{
    struct expr_pool *pool = flow->pool;
    first = spmd_refine(pool, first);
    if (first->kind == EXPR_SELECT && depth)
        return spmd_select(pool, first->operands[0],
                           compare_codes(flow, first->operands[1], second, depth - 1),
                           compare_codes(flow, first->operands[2], second, depth - 1));
    struct expr *same = first->width ? spmd_compare(pool, CMP_EQ, first, second)
                                     : spmd_same_address(pool, first, second);
    if (expr_is_function(first, FUNCTION_RETYPE))
        first = first->operands[0];
    struct expr *is_null = stands_for_null(flow, first);
    if (second->kind != EXPR_CONSTANT)
        return spmd_derive(flow, flow, 1, same,
                           spmd_both(pool, is_null, stands_for_null(flow, second)));
    return spmd_select(pool, same, spmd_truth_expr(pool, true), is_null);
}

struct expr *spmd_code_as_number(struct flow *flow, struct expr *value)
{
    /* What has been through here, or is computed from such operands, needs no second test. */
    bool is_computed = (value->kind == EXPR_SCALAR && value->count == 2) ||
                       (value->kind == EXPR_FUNCTION && value->data == &as_number);
    if (!value->targets || is_computed || !may_be_made_comm(value) || is_received(value))
        return value;
    struct expr *is_null = stands_for_null(flow, value);
    return spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                            .data = &as_number,
                                                            .width = value->width,

                                                            .targets = value->targets,
                                                            OPERANDS(value, is_null)});
}

struct expr *spmd_compare_codes(struct flow *flow, struct expr *first, struct expr *second)
{
    if (!may_be_made_comm(first))
        return may_be_made_comm(second) ? spmd_compare_codes(flow, second, first) : NULL;
    const struct handle_code *code =
        second->kind == EXPR_CONSTANT ? spmd_find_handle_code((uint32_t)second->number) : NULL;
    bool is_null = code && code->meaning == CODE_NULL && code->kind == HANDLE_COMM;
    if (first == second || (second->kind == EXPR_CONSTANT && !is_null))
        return NULL;
    return compare_codes(flow, first, second, SELECTION_DEPTH);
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
