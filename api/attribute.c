/* Making, reading and printing types and attributes. */
#include "api/context.h"
#include "ir/print.h"
#include "parser/parse.h"

/* What a type or attribute is made from, and the outcome. */
struct making {
    enum attr_kind kind;
    const char *text;
    size_t length;
    int64_t integer;
    double real;
    const spmd_type *type;
    const spmd_attr *attr;
};

static spmd_status parse_type(spmd_context *context, void *argument)
{
    struct making *making = argument;
    if (!making->text)
        return spmd_refuse_null(context, "type's text");
    making->type = spmd_parse_type(context->core, making->text);
    return making->type ? SPMD_OK : SPMD_ERROR_INPUT;
}

const spmd_type *spmd_type_parse(spmd_context *context, const char *text)
{
    struct making making = {.text = text};
    spmd_run_call(context, parse_type, &making);
    return making.type;
}

static const spmd_attr *make_attr(spmd_context *context, call_work *work, struct making making)
{
    spmd_run_call(context, work, &making);
    return making.attr;
}

static spmd_status parse_attr(spmd_context *context, void *argument)
{
    struct making *making = argument;
    if (!making->text)
        return spmd_refuse_null(context, "attribute's text");
    making->attr = spmd_parse_attr(context->core, making->text);
    return making->attr ? SPMD_OK : SPMD_ERROR_INPUT;
}

const spmd_attr *spmd_attr_parse(spmd_context *context, const char *text)
{
    return make_attr(context, parse_attr, (struct making){.text = text});
}

static spmd_status make_integer(spmd_context *context, void *argument)
{
    struct making *making = argument;
    if (!making->type || !type_is_integer_like(making->type) || making->type->width > 64)
        return spmd_fail(context, SPMD_ERROR_MISUSE,
                         "an integer attribute needs index or an integer type of up to 64 bits");
    making->attr = spmd_integer_attr(context->core, making->type, making->integer);
    return SPMD_OK;
}

const spmd_attr *spmd_attr_create_integer(spmd_context *context, const spmd_type *type,
                                          int64_t value)
{
    return make_attr(context, make_integer, (struct making){.type = type, .integer = value});
}

static spmd_status make_float(spmd_context *context, void *argument)
{
    struct making *making = argument;
    const spmd_type *type = making->type;
    if (!type || type->kind != TYPE_FLOAT || (type->width != 32 && type->width != 64))
        return spmd_fail(context, SPMD_ERROR_MISUSE, "a float attribute needs f32 or f64");
    making->attr = spmd_float_attr(context->core, type, making->real);
    return SPMD_OK;
}

const spmd_attr *spmd_attr_create_float(spmd_context *context, const spmd_type *type, double value)
{
    return make_attr(context, make_float, (struct making){.type = type, .real = value});
}

static spmd_status make_from_text(spmd_context *context, void *argument)
{
    struct making *making = argument;
    if (!making->text)
        return spmd_refuse_null(context, "text");
    spmd_attr description = {.kind = making->kind,
                             .text = spmd_intern(context->core, making->text, making->length)};
    making->attr = spmd_intern_attr(context->core, &description);
    return SPMD_OK;
}

const spmd_attr *spmd_attr_create_string(spmd_context *context, const char *bytes, size_t length)
{
    struct making making = {.kind = ATTR_STRING, .text = bytes, .length = length};
    return make_attr(context, make_from_text, making);
}

const spmd_attr *spmd_attr_create_symbol(spmd_context *context, const char *name)
{
    struct making making = {.kind = ATTR_SYMBOL, .text = name, .length = name ? strlen(name) : 0};
    return make_attr(context, make_from_text, making);
}

static spmd_status make_from_type(spmd_context *context, void *argument)
{
    struct making *making = argument;
    if (!making->type)
        return spmd_refuse_null(context, "type");
    making->attr = spmd_type_attr(context->core, making->type);
    return SPMD_OK;
}

const spmd_attr *spmd_attr_create_type(spmd_context *context, const spmd_type *type)
{
    return make_attr(context, make_from_type, (struct making){.type = type});
}

struct spelling {
    const spmd_type *type;
    const spmd_attr *attr;
    spmd_writer *writer;
    void *user;
};

static spmd_status spell(spmd_context *context, void *argument)
{
    const struct spelling *spelling = argument;
    if (!spelling->type && !spelling->attr)
        return spmd_refuse_null(context, "type or attribute to print");
    struct spmd_text text = {.arena = spmd_create_arena(&context->core->heap)};
    if (spelling->type)
        spmd_append_type(&text, spelling->type);
    else
        spmd_append_attr(&text, spelling->attr);
    spmd_status status = spmd_write_text(context, &text, spelling->writer, spelling->user);
    spmd_destroy_arena(text.arena);
    return status;
}

spmd_status spmd_type_print(spmd_context *context, const spmd_type *type, spmd_writer *writer,
                            void *user)
{
    return spmd_run_call(context, spell, &(struct spelling){type, NULL, writer, user});
}

spmd_status spmd_attr_print(spmd_context *context, const spmd_attr *attr, spmd_writer *writer,
                            void *user)
{
    return spmd_run_call(context, spell, &(struct spelling){NULL, attr, writer, user});
}

uint32_t spmd_type_get_width(const spmd_type *type)
{
    return type ? type->width : 0;
}

const spmd_type *spmd_type_get_element(const spmd_type *type)
{
    return type ? type->element : NULL;
}

static bool has_kind(const spmd_attr *attr, enum attr_kind kind)
{
    return attr && attr->kind == kind;
}

/* The IR keeps every integer sign-extended, which users do not expect of `true` or of `ui8`. */
static int64_t public_integer(const spmd_type *type, int64_t stored)
{
    bool is_unsigned =
        type->signedness == UNSIGNED || (type->width == 1 && type->signedness == SIGNLESS);
    return is_unsigned ? (int64_t)zero_extend(stored, type->width) : stored;
}

bool spmd_attr_get_integer(const spmd_attr *attr, int64_t *value)
{
    if (!has_kind(attr, ATTR_INTEGER) || !value)
        return false;
    *value = public_integer(attr->type, attr->integer);
    return true;
}

bool spmd_attr_get_integer_element(const spmd_attr *attr, size_t index, int64_t *value)
{
    if (!has_kind(attr, ATTR_DENSE_ARRAY) || !type_is_integer_like(attr->type) ||
        index >= attr->count || !value)
        return false;
    *value = public_integer(attr->type, attr->integers[index]);
    return true;
}

bool spmd_attr_get_float(const spmd_attr *attr, double *value)
{
    if (!has_kind(attr, ATTR_FLOAT) || !value)
        return false;
    *value = attr_real(attr);
    return true;
}

const char *spmd_attr_get_string(const spmd_attr *attr, size_t *length)
{
    bool has_text = has_kind(attr, ATTR_STRING) || has_kind(attr, ATTR_SYMBOL);
    if (length)
        *length = has_text ? attr->text->length : 0;
    return has_text ? attr->text->text : NULL;
}

const spmd_type *spmd_attr_get_type(const spmd_attr *attr)
{
    return attr ? attr->type : NULL;
}

const spmd_attr *spmd_attr_get_element(const spmd_attr *attr, size_t index)
{
    if (has_kind(attr, ATTR_ARRAY) && index < attr->count)
        return attr->elements[index];
    return spmd_attr_get_element_name(attr, index) ? attr->entries[index].value : NULL;
}

const char *spmd_attr_get_element_name(const spmd_attr *attr, size_t index)
{
    if (!has_kind(attr, ATTR_DICTIONARY) || index >= attr->count)
        return NULL;
    return attr->entries[index].name->text;
}
