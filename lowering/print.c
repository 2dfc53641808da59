/* printf.print_format, as one call of the run time's spmd_print(). */
#include "lowering/memref.h"

struct print {
    struct spmd_text format;
    struct spmd_text arguments;
    VECTOR(const char *) copies; /* Of strided texts, to be freed. */
};

static void add_text(struct emitter *emitter, struct print *print, const struct spmd_value *memref)
{
    bool is_dense = spmd_is_dense_buffer(memref);
    /* A lost size is negative, and then the text ends at its NUL. */
    struct amount size = is_dense && memref->type->rank == 1 ? spmd_held_size(emitter, memref, 0)
                                                             : spmd_element_count(emitter, memref);
    const char *length = spmd_spell_amount(emitter, size);
    const char *data = spmd_spell_data(emitter, memref);
    if (!is_dense) {
        data = spmd_name_helper(emitter, memref, "text");
        spmd_emit_line(emitter, "char *%s = spmd_pack(%s, %s);", data,
                       spmd_spell_buffer(emitter, memref, length, "SPMD_I8"), length);
        PUSH(emitter->arena, print->copies, data);
    }
    append_string(&print->format, "%.*s");
    spmd_append_format(&print->arguments, ", spmd_text_limit(%s), (char *)%s", length, data);
}

static void add_value(struct emitter *emitter, struct print *print, const struct spmd_value *value)
{
    const struct spmd_type *type = value->type;
    if (type->kind == TYPE_MEMREF && type_is_integer(type->element, 8)) {
        add_text(emitter, print, value);
        return;
    }
    bool is_long = type_is_integer_like(type) && type->width > 32;
    if (type->kind == TYPE_FLOAT)
        append_string(&print->format, is_long_double(type) ? "%Lg" : "%g");
    else if (type_is_integer_like(type) || type_is_handle(type, HANDLE_ERROR))
        append_string(&print->format, is_long ? "%lld" : "%d");
    else
        spmd_refuse_op(emitter, "a value of type '%s' cannot be printed",
                       spmd_spell_ir_type(emitter, type));
    int64_t constant = 0;
    bool is_long_literal = spmd_constant_integer(value, &constant) && constant == INT32_MIN;
    spmd_append_format(&print->arguments, ", %s%s",
                       is_long           ? "(long long)"
                       : is_long_literal ? "(int)"
                                         : "",
                       spmd_spell_c_value(emitter, value));
}

void spmd_emit_print(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_string *format = op_attr(op, "format_str")->text;
    struct print print = {.format.arena = emitter->arena, .arguments.arena = emitter->arena};
    uint32_t printed = 0;
    for (size_t i = 0; i < format->length; i++) {
        char character = format->text[i];
        if (character == '{' && format->text[i + 1] == '}' && printed < op->operand_count) {
            add_value(emitter, &print, op_operand(op, printed++));
            i++;
        } else if (character == '\0') {
            append_string(&print.format, "%c");
            append_string(&print.arguments, ", 0");
        } else {
            append_bytes(&print.format, character == '%' ? "%%" : &character,
                         character == '%' ? 2 : 1);
        }
    }
    spmd_emit_line(emitter, "spmd_print(%s%s);",
                   spmd_spell_string(emitter, print.format.bytes, print.format.length),
                   spmd_finish_text(&print.arguments));
    for (size_t i = 0; i < print.copies.count; i++)
        spmd_emit_line(emitter, "free(%s);", print.copies.items[i]);
}
