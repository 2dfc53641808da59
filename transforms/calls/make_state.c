#include "transforms/calls/make_state.h"

#include "ir/query.h"

struct spmd_value *spmd_make_i32(struct call *call, int32_t number)
{
    return spmd_make_number(call, call_integer(call, 32), number);
}

struct spmd_value *spmd_make_i64(struct call *call, int64_t number)
{
    return spmd_make_number(call, call_integer(call, 64), number);
}

struct spmd_value *spmd_make_local(struct call *call, struct spmd_value *initial)
{
    struct spmd_value *local = spmd_make_temporary(call, initial->type, spmd_make_i64(call, 1));
    spmd_write_local(call, local, initial);
    return local;
}

struct spmd_value *spmd_read_local(struct call *call, struct spmd_value *local)
{
    return spmd_make_get(call, local, spmd_make_i64(call, 0));
}

void spmd_write_local(struct call *call, struct spmd_value *local, struct spmd_value *value)
{
    value = spmd_make_cast(call, value, local->type->element);
    spmd_make_set(call, local, spmd_make_i64(call, 0), value);
}

static void enter_new_block(struct ir_builder *builder, struct spmd_region *region)
{
    builder->block = spmd_create_block(builder->module);
    builder->before = NULL;
    spmd_append_block(region, builder->block);
}

static void define_global(struct call *call, const struct spmd_string *name,
                          const struct spmd_type *type)
{
    struct spmd_context *context = call->context;
    struct ir_builder builder = call->builder;
    struct spmd_module *module = builder.module;
    builder.block = module_body(module);
    builder.before = NULL;
    struct spmd_op *global =
        spmd_build(&builder, OP_LLVM_GLOBAL, &(struct op_parts){.region_count = 1});
    struct spmd_attr linkage = {ATTR_OPAQUE,
                                .text = intern_string(context, "#llvm.linkage<internal>")};
    spmd_set_attr(module, global, "sym_name", spmd_string_attr(context, name));
    spmd_set_attr(module, global, "global_type", spmd_type_attr(context, type));
    spmd_set_attr(module, global, "linkage", spmd_intern_attr(context, &linkage));
    if (type->kind == TYPE_POINTER) {
        enter_new_block(&builder, op_region(global, 0));
        struct spmd_value *null = spmd_build_value(&builder, OP_LLVM_ZERO, type, NULL, 0);
        spmd_build(&builder, OP_LLVM_RETURN, &(struct op_parts){&null, .operand_count = 1});
    } else {
        spmd_set_attr(module, global, "value", spmd_integer_attr(context, type, 0));
    }
    spmd_index_symbols(module);
}

struct spmd_value *spmd_make_private_global(struct call *call, const char *name,
                                            const struct spmd_type *type)
{
    const struct spmd_type *pointer = spmd_pointer_type(call->context);
    const struct spmd_string *symbol = intern_string(call->context, name);
    const struct spmd_op *global = spmd_find_symbol(call->builder.module, symbol);
    if (!global)
        define_global(call, symbol, type);
    else if (global->kind != OP_LLVM_GLOBAL || op_attr(global, "global_type")->type != type)
        return spmd_misfit(call, pointer);
    struct spmd_value *address =
        spmd_build_value(&call->builder, OP_LLVM_ADDRESSOF, pointer, NULL, 0);
    spmd_set_attr(call->builder.module, address->op, "global_name",
                  spmd_symbol_attr(call->context, symbol));
    return address;
}

void spmd_begin_repeat(struct call *call)
{
    struct spmd_op *loop =
        spmd_build(&call->builder, OP_WHILE, &(struct op_parts){.region_count = 2});
    enter_new_block(&call->builder, op_region(loop, 0));
}

void spmd_end_repeat(struct call *call, struct spmd_value *condition)
{
    struct spmd_op *loop = call->builder.block->region->op;
    spmd_build(&call->builder, OP_CONDITION, &(struct op_parts){&condition, .operand_count = 1});
    enter_new_block(&call->builder, op_region(loop, 1));
    spmd_end_region(call);
}

struct spmd_value *spmd_make_world(struct call *call)
{
    return spmd_make_value(call, OP_COMM_WORLD, NULL, 0);
}

struct spmd_value *spmd_make_is_member(struct call *call, struct spmd_value *comm)
{
    enum op_kind source = defining_op(comm) ? comm->op->kind : OP_UNKNOWN;
    if (source == OP_COMM_WORLD || source == OP_COMM_NULL)
        return spmd_make_number(call, call_integer(call, 1), source == OP_COMM_WORLD);
    struct spmd_value *is_null = spmd_make_value(call, OP_COMM_IS_NULL, OPERANDS(comm));
    return spmd_make_binary_with(call, OP_XORI, is_null, -1);
}

struct spmd_value *spmd_encode_nullable(struct call *call, enum role role,
                                        struct spmd_value *result)
{
    if (role != ROLE_COMM)
        return NULL;
    struct spmd_value *is_null = spmd_make_value(call, OP_COMM_IS_NULL, OPERANDS(result));
    struct spmd_value *null = spmd_make_number(call, call->code_type, 0);
    return spmd_make_select(call, is_null, null, spmd_encode_handle(call, result));
}

const struct spmd_type *spmd_stored_type(struct call *call, const struct number_type *number)
{
    struct spmd_type pair = {TYPE_ARRAY, .length = 2};
    switch (number->kind) {
    case NUMBER_SIGNED:
    case NUMBER_UNSIGNED:
        if (number->width <= 64)
            return call_integer(call, number->width);
        pair.element = call_integer(call, number->width / 2);
        break;
    case NUMBER_FLOAT:
        return spmd_float_type(call->context, number->width);
    case NUMBER_COMPLEX:
        pair.element = spmd_float_type(call->context, number->width);
        break;
    case NUMBER_OPAQUE:
        return spmd_intern_type(
            call->context,
            &(struct spmd_type){TYPE_OPAQUE, .text = intern_string(call->context, number->name)});
    }
    return spmd_intern_type(call->context, &pair);
}

const struct spmd_type *spmd_signed_type(struct call *call, const struct number_type *number)
{
    struct spmd_type type = {TYPE_INTEGER, UNSIGNED, .width = number->width};
    return number->kind == NUMBER_UNSIGNED ? spmd_intern_type(call->context, &type)
                                           : spmd_stored_type(call, number);
}
