/* Constants as C literals. */
#include "lowering/emitter.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    /* How many more bits a double's fraction has than a float's. */
    FRACTION_GAP = DBL_MANT_DIG - FLT_MANT_DIG,
    FLOAT_FRACTION = 0x7fffff,
    FLOAT_EXPONENT = 0x7f800000,
};

/* The fewest digits from 6 that read back as the same number, with a point whatever the locale. */
static const char *spell_finite(struct emitter *emitter, double value, bool is_single)
{
    char digits[48];
    for (int precision = FLT_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if ((is_single ? strtof(digits, NULL) : strtod(digits, NULL)) == value)
            break;
    }
    int whole = (int)strspn(digits, "-0123456789");
    const char *rest = digits + whole + strcspn(digits + whole, "0123456789e");
    bool has_fraction = *rest && *rest != 'e';
    return FORMAT(emitter, "%.*s.%s%s%s", whole, digits, has_fraction ? "" : "0", rest,
                  is_single ? "f" : "");
}

const char *spmd_spell_scalar(struct emitter *emitter, const struct spmd_type *type, int64_t bits)
{
    if (type_is_integer(type, 1))
        return bits ? "true" : "false";
    if (type->kind != TYPE_FLOAT)
        return bits == INT64_MIN ? "INT64_MIN" : FORMAT(emitter, "%" PRId64, bits);
    double value = real_of_bits(bits);
    if (is_long_double(type))
        return FORMAT(
            emitter, "(spmd_f80)%s",
            spmd_spell_scalar(emitter, spmd_float_type(emitter->module->context, 64), bits));
    if (isfinite(value))
        return spell_finite(emitter, value, type->width == 32);
    return FORMAT(emitter, "%s%s%s", bits < 0 ? "-" : "", type->width == 32 ? "" : "(double)",
                  isnan(value) ? "NAN" : "INFINITY");
}

const char *spmd_spell_exact_scalar(struct emitter *emitter, const struct spmd_type *type,
                                    int64_t bits)
{
    if (type->kind != TYPE_FLOAT || is_long_double(type) || !isnan(real_of_bits(bits)) ||
        (bits & INT64_MAX) == (bits_of_real(NAN) & INT64_MAX))
        return spmd_spell_scalar(emitter, type, bits);
    uint64_t wide = (uint64_t)bits;
    if (type->width == 64)
        return FORMAT(emitter, "SPMD_LOAD(double, &(uint64_t){0x%" PRIx64 "})", wide);
    uint64_t narrow = wide >> 63 << 31 | FLOAT_EXPONENT | (wide >> FRACTION_GAP & FLOAT_FRACTION);
    return FORMAT(emitter, "SPMD_LOAD(float, &(uint32_t){0x%" PRIx64 "})", narrow);
}

static const char *spell_long_bits(struct emitter *emitter, const char *digits, const char *end)
{
    enum {
        SIGN = 0x8000,
        NOT_FINITE = 0x7fff,
        BIAS = 16383,
        SIGNIFICAND_BITS = 64
    };
    uint64_t head = 0;
    uint64_t significand = 0;
    for (const char *digit = digits; digit < end; digit++) {
        head = head << 4 | significand >> (SIGNIFICAND_BITS - 4);
        significand = significand << 4 | strtoul((char[]){*digit, 0}, NULL, 16);
    }
    const char *sign = head & SIGN ? "-" : "";
    int exponent = (int)(head & NOT_FINITE);
    if (exponent == NOT_FINITE)
        return FORMAT(emitter, "(spmd_f80)%s%s", sign, significand << 1 ? "NAN" : "INFINITY");
    return FORMAT(emitter, "(spmd_f80)%s0x%" PRIx64 "p%dL", sign, significand,
                  (exponent ? exponent : 1) - BIAS - (SIGNIFICAND_BITS - 1));
}

const char *spmd_spell_long_doubles(struct emitter *emitter, const struct spmd_attr *attr,
                                    int64_t count)
{
    if (attr->kind != ATTR_OPAQUE)
        return NULL;
    const char *at = attr->text->text;
    at += strncmp(at, "dense<", strlen("dense<")) ? 0 : strlen("dense<");
    struct spmd_text list = {.arena = emitter->arena};
    for (; *(at += strspn(at, "[], >\r\n\t")); count--) {
        bool is_bits = !strncmp(at, "0x", 2);
        size_t length =
            is_bits ? 2 + strspn(at + 2, "0123456789abcdefABCDEF") : strspn(at, "0123456789.eE+-");
        if (!is_bits && !memchr(at, '.', length))
            return NULL;
        spmd_append_item(&list, is_bits ? spell_long_bits(emitter, at + 2, at + length)
                                        : FORMAT(emitter, "(spmd_f80)%.*s", (int)length, at));
        at += length;
    }
    return count ? NULL : spmd_finish_text(&list);
}

const char *spmd_spell_string(struct emitter *emitter, const char *bytes, size_t length)
{
    struct spmd_text text = {.arena = emitter->arena};
    append_char(&text, '"');
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        bool ends_trigraph_start = byte == '?' && i > 0 && bytes[i - 1] == '?';
        if (byte == '\n')
            append_string(&text, "\\n");
        else if (byte == '"' || byte == '\\' || ends_trigraph_start)
            spmd_append_format(&text, "\\%c", byte);
        else if (byte < ' ' || byte > '~')
            spmd_append_format(&text, "\\%03o", byte);
        else
            append_char(&text, (char)byte);
    }
    append_char(&text, '"');
    return spmd_finish_text(&text);
}

const char *spmd_spell_zero(struct emitter *emitter, const struct spmd_type *type)
{
    if (type_is_integer_like(type) || type->kind == TYPE_FLOAT)
        return spmd_spell_scalar(emitter, type, 0);
    if (type->kind == TYPE_POINTER)
        return "NULL";
    return FORMAT(emitter, "(%s){0}", spmd_spell_c_type(emitter, type));
}

static bool is_zero_or_undefined(const struct spmd_op *op)
{
    return spmd_op_table[op->kind].syntax == SYNTAX_TYPED_NULLARY;
}

bool spmd_find_scalar_constant(const struct spmd_value *value, int64_t *bits)
{
    const struct spmd_op *op = defining_op(value);
    const struct spmd_type *type = value->type;
    if (!op || !(type_is_integer_like(type) || type->kind == TYPE_FLOAT))
        return false;
    *bits = 0;
    if (is_zero_or_undefined(op) || spmd_constant_integer(value, bits))
        return true;
    if (op->kind != OP_CONSTANT && op->kind != OP_LLVM_CONSTANT)
        return false;
    const struct spmd_attr *attr = op_attr(op, "value");
    *bits = attr->integer;
    return attr->kind == ATTR_FLOAT && type->kind == TYPE_FLOAT;
}

static bool is_byte_array(const struct spmd_type *type, const struct spmd_attr *attr)
{
    return attr->kind == ATTR_STRING && type->kind == TYPE_ARRAY &&
           type_is_integer(type->element, 8) && attr->text->length == (size_t)type->length;
}

void spmd_emit_constant(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_value *result = op_result(op, 0);
    const struct spmd_attr *attr = op_attr(op, "value");
    struct c_value *known = c_value_of(emitter, result);
    int64_t bits = 0;
    if (spmd_find_scalar_constant(result, &bits))
        known->text = spmd_spell_exact_scalar(emitter, result->type, bits);
    else if (is_zero_or_undefined(op))
        known->text = spmd_spell_zero(emitter, result->type);
    else if (is_long_double(result->type) && spmd_spell_long_doubles(emitter, attr, 1))
        known->text = spmd_spell_long_doubles(emitter, attr, 1);
    else if (is_byte_array(result->type, attr))
        spmd_emit_variable(
            emitter, result,
            FORMAT(emitter, "SPMD_LOAD(%s, %s)", spmd_spell_c_type(emitter, result->type),
                   spmd_spell_string(emitter, attr->text->text, attr->text->length)));
    else
        spmd_refuse_op(emitter, "this constant of type '%s' cannot be compiled to C",
                       spmd_spell_ir_type(emitter, result->type));
}
