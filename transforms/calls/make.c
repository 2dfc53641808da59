#include "transforms/calls/make.h"

#include "ir/query.h"

enum {
    MOST_RESULTS = 4,
    FIRST_PAGE = 4096, /* No object lies this close to address 0. */
};

struct spmd_value *spmd_misfit(struct call *call, const struct spmd_type *type)
{
    call->is_unfit = true;
    return spmd_build_undefined(&call->builder, type);
}

static struct spmd_value *build_unary(struct call *call, enum op_kind kind,
                                      const struct spmd_type *type, struct spmd_value *operand)
{
    return spmd_build_value(&call->builder, kind, type, &operand, 1);
}

static bool is_plain_integer(const struct spmd_type *type)
{
    return type_is_integer_like(type) && type->signedness == SIGNLESS && type->width <= 64;
}

struct spmd_value *spmd_make_number(struct call *call, const struct spmd_type *type, int64_t number)
{
    if (is_plain_integer(type))
        return spmd_build_integer(&call->builder, type, number);
    if (!type_is_buffer(type) || type->is_unranked)
        return spmd_misfit(call, type);
    const struct spmd_type *pointer =
        type->kind == TYPE_POINTER ? type : spmd_pointer_type(call->context);
    struct spmd_value *value =
        number ? build_unary(call, OP_LLVM_INTTOPTR, pointer,
                             spmd_build_integer(&call->builder, call_integer(call, 64), number))
               : spmd_build_value(&call->builder, OP_LLVM_ZERO, pointer, NULL, 0);
    return type == pointer ? value : build_unary(call, OP_POINTER_TO_MEMREF, type, value);
}

struct spmd_value *spmd_make_pointer(struct call *call, struct spmd_value *address)
{
    const struct spmd_type *pointer = spmd_pointer_type(call->context);
    const struct spmd_op *source = defining_op(address);
    if (address->type == pointer)
        return address;
    if (address->type->kind != TYPE_MEMREF || address->type->is_unranked)
        return spmd_misfit(call, pointer);
    if (source && source->kind == OP_POINTER_TO_MEMREF && op_operand(source, 0)->type == pointer)
        return op_operand(source, 0);
    return build_unary(call, OP_MEMREF_TO_POINTER, pointer, address);
}

struct spmd_value *spmd_make_cast(struct call *call, struct spmd_value *value,
                                  const struct spmd_type *type)
{
    const struct spmd_type *from = value->type;
    if (from == type)
        return value;
    if (type == spmd_pointer_type(call->context))
        return spmd_make_pointer(call, value);
    if (type->kind == TYPE_MEMREF && !type->is_unranked)
        return build_unary(call, OP_POINTER_TO_MEMREF, type, spmd_make_pointer(call, value));
    if (!is_plain_integer(from) || !is_plain_integer(type))
        return spmd_misfit(call, type);
    int64_t number = 0;
    if (spmd_known_number(value, &number))
        return spmd_make_number(call, type, from->width == 1 ? number & 1 : number);
    if (from->kind == TYPE_INDEX || type->kind == TYPE_INDEX)
        return build_unary(call, OP_INDEX_CAST, type, value);
    if (from->width > type->width)
        return build_unary(call, OP_TRUNCI, type, value);
    return build_unary(call, from->width == 1 ? OP_EXTUI : OP_EXTSI, type, value);
}

struct spmd_value *spmd_make_binary(struct call *call, enum op_kind kind, struct spmd_value *left,
                                    struct spmd_value *right)
{
    if (!is_plain_integer(left->type))
        return spmd_misfit(call, left->type);
    return spmd_put_binary(&call->builder, kind, left, spmd_make_cast(call, right, left->type));
}

struct spmd_value *spmd_make_binary_with(struct call *call, enum op_kind kind,
                                         struct spmd_value *left, int64_t right)
{
    return spmd_make_binary(call, kind, left, spmd_make_number(call, left->type, right));
}

static bool is_apart_from_object(const struct spmd_op *object, const struct spmd_value *address)
{
    int64_t number = 0;
    if (spmd_known_number(address, &number)) /* A call that allocates may give null. */
        return number > -FIRST_PAGE && number < FIRST_PAGE &&
               (number || !op_has_trait(object, CALLS));
    const struct spmd_op *other = spmd_object_of(address);
    if (!other || other == object)
        return false;
    return op_has_trait(object, CALLS) || !spmd_referenced_name(object) ||
           spmd_referenced_name(object) != spmd_referenced_name(other);
}

static bool are_apart(const struct spmd_value *left, const struct spmd_value *right)
{
    const struct spmd_op *object = spmd_object_of(left);
    if (object)
        return is_apart_from_object(object, right);
    object = spmd_object_of(right);
    return object && is_apart_from_object(object, left);
}

struct spmd_value *spmd_make_compare(struct call *call, enum integer_predicate predicate,
                                     struct spmd_value *left, struct spmd_value *right)
{
    const struct spmd_type *flag = call_integer(call, 1);
    bool is_address = type_is_buffer(left->type);
    if (!is_address && !is_plain_integer(left->type))
        return spmd_misfit(call, flag);
    if (is_address)
        left = spmd_make_pointer(call, left);
    right = spmd_make_cast(call, right, left->type);
    if (is_address && (predicate == CMP_EQ || predicate == CMP_NE) && are_apart(left, right))
        return spmd_make_number(call, flag, predicate == CMP_NE);
    return spmd_put_comparison(&call->builder, predicate, left, right);
}

struct spmd_value *spmd_make_compare_with(struct call *call, enum integer_predicate predicate,
                                          struct spmd_value *left, int64_t right)
{
    return spmd_make_compare(call, predicate, left, spmd_make_number(call, left->type, right));
}

struct spmd_value *spmd_make_select(struct call *call, struct spmd_value *condition,
                                    struct spmd_value *chosen, struct spmd_value *otherwise)
{
    if (otherwise->type->kind == TYPE_MEMREF)
        otherwise = spmd_make_pointer(call, otherwise);
    return spmd_put_choice(&call->builder, condition, spmd_make_cast(call, chosen, otherwise->type),
                           otherwise);
}

struct spmd_value *spmd_make_replacement(struct call *call, struct spmd_value *tested, int64_t from,
                                         int64_t to, struct spmd_value *otherwise)
{
    if (from == to)
        return otherwise;
    struct spmd_value *is_met = spmd_make_compare_with(call, CMP_EQ, tested, from);
    return spmd_make_select(call, is_met, spmd_make_number(call, otherwise->type, to), otherwise);
}

struct spmd_op *spmd_make(struct call *call, enum op_kind kind, const struct spmd_attr *attributes,
                          struct spmd_value *const *operands, uint32_t count)
{
    struct spmd_context *context = call->context;
    uint32_t model = call->conversion->model;
    if (model)
        attributes = spmd_with_entry(context, attributes, "usedModel",
                                     spmd_integer_attr(context, call_integer(call, 32), model));
    if (call->name && !(spmd_op_table[kind].traits & PURE))
        attributes = spmd_with_entry(context, attributes, SOURCE_NAME,
                                     spmd_string_attr(context, call->name));
    const struct spmd_op outline = {.kind = kind, .attributes = attributes};
    const struct spmd_type *types[MOST_RESULTS];
    struct op_parts parts = {operands, count, types, .attributes = attributes};
    for (enum role role; (role = spmd_result_role(&outline, parts.result_count));) {
        const struct spmd_type *type = spmd_role_type(context, role);
        types[parts.result_count++] = type ? type : spmd_pointer_type(context);
    }
    struct spmd_op *op = spmd_build(&call->builder, kind, &parts);
    op->extra = call->op->extra;
    return op;
}

struct spmd_value *spmd_make_value(struct call *call, enum op_kind kind,
                                   struct spmd_value *const *operands, uint32_t count)
{
    return op_result(spmd_make(call, kind, NULL, operands, count), 0);
}

void spmd_make_require(struct call *call, struct spmd_value *condition, const char *reason)
{
    if (spmd_is_number(condition, -1))
        return;
    const struct spmd_attr *text =
        spmd_string_attr(call->context, intern_string(call->context, reason));
    spmd_make(call, OP_REQUIRE, spmd_with_entry(call->context, NULL, "stringAttr", text),
              OPERANDS(condition));
}
