/* Lines, variables and refusals. */
#include "lowering/emitter.h"

/* Deeper blocks are not indented further, which keeps the output linear in the input. */
enum {
    DEEPEST_INDENTATION = 24
};

void spmd_refuse_op(struct emitter *emitter, const char *format, ...)
{
    if (emitter->last_refused == emitter->op)
        return;
    emitter->last_refused = emitter->op;
    struct spmd_text message = {.arena = emitter->arena};
    va_list arguments;
    va_start(arguments, format);
    spmd_append_format_list(&message, format, arguments);
    va_end(arguments);
    spmd_error(emitter->module->context, emitter->op->location, "%s", spmd_finish_text(&message));
}

void spmd_emit_line(struct emitter *emitter, const char *format, ...)
{
    struct c_function *function = &emitter->function;
    function->depth -= format[0] == '}';
    for (uint32_t i = 0; i <= function->depth && i < DEEPEST_INDENTATION; i++)
        append_string(&function->body, "    ");
    va_list arguments;
    va_start(arguments, format);
    spmd_append_format_list(&function->body, format, arguments);
    va_end(arguments);
    append_char(&function->body, '\n');
    function->depth += format[strlen(format) - 1] == '{';
}

const char *spmd_spell_c_value(struct emitter *emitter, const struct spmd_value *value)
{
    struct c_value *known = c_value_of(emitter, value);
    known->is_read = true;
    return known->text ? known->text : "refused";
}

static const char *hint_of(const struct spmd_value *value)
{
    return value->name ? value->name->text : "v";
}

const char *spmd_name_variable(struct emitter *emitter, const struct spmd_value *value)
{
    PUSH(emitter->arena, emitter->variables, value);
    c_value_of(emitter, value)->is_variable = true;
    return c_value_of(emitter, value)->text =
               spmd_claim_c_name(&emitter->names, SCOPE_FUNCTION, hint_of(value));
}

const char *spmd_name_helper(struct emitter *emitter, const struct spmd_value *value,
                             const char *suffix)
{
    return spmd_claim_c_name(&emitter->names, SCOPE_FUNCTION,
                             FORMAT(emitter, "%s_%s", hint_of(value), suffix));
}

static const char *gap_after(const char *type)
{
    return type[strlen(type) - 1] == '*' ? "" : " ";
}

const char *spmd_spell_declaration(struct emitter *emitter, const char *type, const char *name)
{
    return FORMAT(emitter, "%s%s%s", type, gap_after(type), name);
}

void spmd_emit_variable(struct emitter *emitter, const struct spmd_value *value,
                        const char *initialiser)
{
    const char *type = spmd_spell_c_type(emitter, value->type);
    spmd_emit_line(emitter, "%s%s%s%s%s;", type, gap_after(type),
                   spmd_name_variable(emitter, value), initialiser ? " = " : "",
                   initialiser ? initialiser : "");
}

void spmd_close_variables(struct emitter *emitter, size_t first)
{
    for (size_t i = first; i < emitter->variables.count; i++) {
        const struct c_value *variable = c_value_of(emitter, emitter->variables.items[i]);
        if (!variable->is_read)
            spmd_emit_line(emitter, "(void)%s;", variable->text);
    }
    emitter->variables.count = first;
}

void spmd_append_item(struct spmd_text *list, const char *item)
{
    if (list->length)
        append_string(list, ", ");
    append_string(list, item);
}
