/* Handles, and the codes under which C keeps them. */
#include "ir/handle_codes.h"
#include "transforms/calls/make.h"

static struct spmd_value *make_constant(struct call *call, enum op_kind kind, const char *name,
                                        const struct spmd_attr *value)
{
    const struct spmd_attr *attributes = spmd_with_entry(call->context, NULL, name, value);
    return op_result(spmd_make(call, kind, attributes, NULL, 0), 0);
}

struct spmd_value *spmd_make_datatype(struct call *call, const struct spmd_type *element)
{
    return make_constant(call, OP_DATATYPE, "typeAttr", spmd_type_attr(call->context, element));
}

struct spmd_value *spmd_make_operator(struct call *call, enum reduce_operator reduction)
{
    const struct spmd_string *name =
        intern_string(call->context, spmd_reduce_operator_name(reduction));
    return make_constant(call, OP_REDUCE_OP, "stringAttr", spmd_string_attr(call->context, name));
}

struct spmd_value *spmd_predefined_handle(struct call *call, enum handle_kind kind, uint32_t code)
{
    const struct handle_code *known = spmd_find_handle_code(code ? code : spmd_null_code(kind));
    if (!known || known->kind != kind)
        return NULL;
    if (known->meaning == CODE_NULL && kind == HANDLE_REQUEST)
        return spmd_make_value(call, OP_REQUEST_NULL, NULL, 0);
    if (known->meaning == CODE_NULL)
        return kind == HANDLE_COMM ? spmd_make_value(call, OP_COMM_NULL, NULL, 0) : NULL;
    if (known->meaning == CODE_WORLD || known->meaning == CODE_SELF)
        return spmd_make_value(call, known->meaning == CODE_WORLD ? OP_COMM_WORLD : OP_COMM_SELF,
                               NULL, 0);
    if (known->meaning == CODE_OPERATOR)
        return spmd_make_operator(call, (enum reduce_operator)known->detail);
    const struct spmd_type *element = spmd_type_of_code(call->context, known);
    return element ? spmd_make_datatype(call, element) : NULL;
}

struct spmd_value *spmd_decode_handle(struct call *call, enum handle_kind kind,
                                      struct spmd_value *code)
{
    code = type_is_buffer(code->type) ? spmd_make_pointer(call, code)
                                      : spmd_make_cast(call, code, call_integer(call, 32));
    int64_t number = 0;
    struct spmd_value *handle = NULL;
    if (spmd_known_number(code, &number))
        handle = spmd_predefined_handle(call, kind, (uint32_t)number);
    if (!handle) {
        handle = spmd_make_value(call, OP_FROM_CODE, OPERANDS(code));
        handle->type = spmd_handle_type(call->context, kind);
    }
    return handle;
}

struct spmd_value *spmd_encode_handle(struct call *call, struct spmd_value *handle)
{
    struct spmd_value *code = spmd_make_value(call, OP_TO_CODE, OPERANDS(handle));
    code->type = call->code_type;
    return code;
}
