#include "ir/handle_codes.h"

static const struct handle_code codes[] = {
#define CODE(code, name, kind, meaning, detail) {name, code, HANDLE_##kind, CODE_##meaning, detail},
#include "ir/handle_codes.def"
#undef CODE
};

const struct handle_code *spmd_handle_code_at(size_t index)
{
    return index < COUNT_OF(codes) ? &codes[index] : NULL;
}

const struct handle_code *spmd_find_handle_code(uint32_t code)
{
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (codes[i].code == code)
            return &codes[i];
    return NULL;
}

uint32_t spmd_null_code(enum handle_kind kind)
{
    const struct handle_code *code = NULL;
    for (size_t i = 0; (code = spmd_handle_code_at(i)); i++)
        if (code->kind == kind && code->meaning == CODE_NULL)
            return code->code;
    return 0;
}

static const struct spmd_type *array_of(struct spmd_context *context,
                                        const struct spmd_type *element, int64_t length)
{
    return spmd_intern_type(context,
                            &(struct spmd_type){TYPE_ARRAY, .element = element, .length = length});
}

static const struct spmd_type *pair_of(struct spmd_context *context, const struct spmd_type *value)
{
    const struct spmd_type *members[] = {value, spmd_integer_type(context, 32)};
    return spmd_intern_type(
        context, &(struct spmd_type){TYPE_STRUCT, .members = members, .member_count = 2});
}

const struct spmd_type *spmd_type_of_code(struct spmd_context *context,
                                          const struct handle_code *code)
{
    switch (code->meaning) {
    case CODE_SIGNED:
        return spmd_integer_type(context, code->detail);
    case CODE_UNSIGNED:
        return spmd_intern_type(context, &(struct spmd_type){TYPE_INTEGER, .signedness = UNSIGNED,
                                                             .width = code->detail});
    case CODE_FLOAT:
        return spmd_float_type(context, code->detail);
    case CODE_COMPLEX:
        return array_of(context, spmd_float_type(context, code->detail), 2);
    case CODE_SIGNED_PAIR:
        return pair_of(context, spmd_integer_type(context, code->detail));
    case CODE_FLOAT_PAIR:
        return pair_of(context, spmd_float_type(context, code->detail));
    case CODE_PACKED:
        return array_of(context, spmd_integer_type(context, code->detail), 1);
    default:
        return NULL;
    }
}

bool spmd_type_has_codes(const struct spmd_type *type)
{
    return type_is_handle(type, HANDLE_COMM) || type_is_handle(type, HANDLE_GROUP) ||
           type_is_handle(type, HANDLE_DATATYPE) || type_is_handle(type, HANDLE_REDUCE_OP) ||
           type_is_handle(type, HANDLE_REQUEST);
}
