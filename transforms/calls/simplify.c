/* Folds converted calls again, now that values which went through local memory are known. */
#include "ir/handle_codes.h"
#include "transforms/calls/convert.h"
#include "transforms/calls/make.h"

/* ---- Values ---- */

static struct spmd_value *encoded_handle(const struct spmd_value *code)
{
    const struct spmd_op *source = defining_op(code);
    return source && source->kind == OP_TO_CODE ? op_operand(source, 0) : NULL;
}

static struct spmd_value *fold_decoding(struct call *call, const struct spmd_op *op)
{
    const struct spmd_type *type = op_result(op, 0)->type;
    const struct spmd_value *code = op_operand(op, 0);
    int64_t number = 0;
    if (spmd_known_number(code, &number))
        return spmd_predefined_handle(call, type->handle, (uint32_t)number);
    struct spmd_value *handle = encoded_handle(code);
    return handle && handle->type == type && spmd_model_of(code->op) == spmd_model_of(op) ? handle
                                                                                          : NULL;
}

/* The value that the operation gives, which may be from a new one like it; or NULL. */
static struct spmd_value *rebuild(struct call *call, const struct spmd_op *op)
{
    if (op->kind == OP_FROM_CODE)
        return fold_decoding(call, op);
    if (op->kind == OP_SELECT)
        return spmd_make_select(call, op_operand(op, 0), op_operand(op, 1), op_operand(op, 2));
    if (op->kind == OP_CMPI || op->kind == OP_LLVM_ICMP)
        return spmd_make_compare(call, (enum integer_predicate)op_attr(op, "predicate")->integer,
                                 op_operand(op, 0), op_operand(op, 1));
    if (spmd_op_table[op->kind].syntax == SYNTAX_INTEGER_BINARY)
        return spmd_make_binary(call, op->kind, op_operand(op, 0), op_operand(op, 1));
    if (op->kind == OP_EXTSI || op->kind == OP_TRUNCI || op->kind == OP_INDEX_CAST)
        return spmd_make_cast(call, op_operand(op, 0), op_result(op, 0)->type);
    return NULL;
}

static void replace(struct call *call, struct spmd_op *op, struct spmd_value *value)
{
    if (!value->name)
        value->name = op_result(op, 0)->name;
    spmd_replace_uses(op_result(op, 0), value);
    spmd_discard_op(call->conversion, op);
}

static void fold(struct conversion *conversion, struct spmd_op *op)
{
    struct call call = spmd_start_call(conversion, op);
    conversion->model = spmd_model_of(op);
    uint32_t first_id = conversion->module->op_count;
    if (op->kind == OP_REQUIRE && spmd_is_number(op_operand(op, 0), -1)) {
        spmd_discard_op(conversion, op);
        return;
    }
    struct spmd_value *value = rebuild(&call, op);
    for (struct spmd_op *built = op->previous; built && built->id >= first_id;
         built = built->previous)
        PUSH(conversion->arena, conversion->leftovers, built);
    const struct spmd_op *source = value ? defining_op(value) : NULL;
    bool is_alike = source && source->id >= first_id && source->kind == op->kind;
    if (value && !is_alike && !call.is_unfit && value->type == op_result(op, 0)->type)
        replace(&call, op, value);
    else
        PUSH(conversion->arena, conversion->leftovers, op);
}

/* ---- Statuses that nobody reads ---- */

/* The receive that was started only so that the wait after it gives a status; or NULL. */
static struct spmd_op *split_receive(const struct spmd_op *wait)
{
    const struct spmd_value *request = op_operand(wait, 0);
    struct spmd_op *start = defining_op(request);
    bool is_split = start && start == wait->previous && start->kind == OP_RECV &&
                    !request->first_use->next &&
                    op_attr(start, SOURCE_NAME) == op_attr(wait, SOURCE_NAME);
    return is_split ? start : NULL;
}

static void drop_status(struct conversion *conversion, struct spmd_op *wait)
{
    struct spmd_op *receive = split_receive(wait);
    struct spmd_op *model = receive ? receive : wait;
    struct spmd_value *operands[MAX_CALL_ARGUMENTS];
    for (uint32_t i = 0; i < model->operand_count; i++)
        operands[i] = op_operand(model, i);
    struct call call = spmd_start_call(conversion, model);
    conversion->model = spmd_model_of(model);
    spmd_make(&call, receive ? OP_RECV : OP_WAIT,
              spmd_with_entry(call.context, model->attributes, "isBlocking", NULL), operands,
              model->operand_count);
    spmd_erase_op(wait);
    if (receive)
        spmd_erase_op(receive);
}

void spmd_simplify_calls(struct spmd_module *module, uint32_t first_id, uint32_t end_id)
{
    if (first_id == end_id)
        return;
    struct conversion conversion = {module, module->context,
                                    .arena = spmd_create_arena(&module->context->heap)};
    VECTOR(struct spmd_op *) ops = {0};
    FOR_EACH_NESTED_OP (op, module->op)
        if (op->id >= first_id && op->id < end_id)
            PUSH(conversion.arena, ops, op);
    for (size_t i = 0; i < ops.count; i++)
        fold(&conversion, ops.items[i]);
    spmd_erase_leftovers(&conversion);
    for (size_t i = 0; i < ops.count; i++)
        if (ops.items[i]->kind == OP_WAIT_STATUS && !op_result(ops.items[i], 0)->first_use)
            drop_status(&conversion, ops.items[i]);
    spmd_destroy_arena(conversion.arena);
}
