/* Types and attributes as text. */
#include "ir/printer.h"

#include "support/decimal.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DOUBLE_FRACTION_BITS = DBL_MANT_DIG - 1,
    NUMBER_BYTES = 64,
};

static const char *const handle_names[] = {
#define X(enumerator, name, size) [enumerator] = (name),
    HANDLE_TYPES(X)
#undef X
};

static void append_interned(struct spmd_text *text, const struct spmd_string *string)
{
    append_bytes(text, string->text, string->length);
}

void spmd_append_escaped(struct spmd_text *text, const char *bytes, size_t length)
{
    static const char digits[] = "0123456789ABCDEF";
    size_t plain = 0; /* Where the bytes begin that are still to be copied. */
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\')
            continue;
        append_bytes(text, bytes + plain, i - plain);
        plain = i + 1;
        if (byte == '\\')
            append_string(text, "\\\\");
        else
            append_bytes(text, (const char[]){'\\', digits[byte >> 4], digits[byte & 15]}, 3);
    }
    append_bytes(text, bytes + plain, length - plain);
}

void spmd_append_quoted(struct spmd_text *text, const struct spmd_string *string)
{
    append_char(text, '"');
    spmd_append_escaped(text, string->text, string->length);
    append_char(text, '"');
}

static void append_identifier(struct spmd_text *text, const struct spmd_string *name)
{
    bool is_bare = name->length > 0;
    for (size_t i = 0; is_bare && i < name->length; i++) {
        char next = name->text[i];
        is_bare = (next >= 'a' && next <= 'z') || (next >= 'A' && next <= 'Z') || next == '_' ||
                  (i > 0 && ((next >= '0' && next <= '9') || next == '$' || next == '.'));
    }
    if (is_bare)
        append_interned(text, name);
    else
        spmd_append_quoted(text, name);
}

void spmd_append_symbol(struct spmd_text *text, const struct spmd_string *name)
{
    append_char(text, '@');
    append_identifier(text, name);
}

/* Infinities and NaNs are written as the bits of their own format. */
static void append_float_bits(struct spmd_text *text, uint32_t width, int64_t bits)
{
    uint64_t sign = bits < 0;
    uint64_t fraction = zero_extend(bits, DOUBLE_FRACTION_BITS);
    uint64_t top = sign << 15 | 0x7FFF;
    if (width == 128) {
        spmd_append_format(text, "0x%" PRIX64 "%013" PRIX64 "%015d", top, fraction, 0);
    } else if (width == 80) {
        spmd_append_format(text, "0x%" PRIX64 "%" PRIX64, top, UINT64_C(1) << 63 | fraction << 11);
    } else {
        uint32_t kept = width == 16 ? 10 : width == 32 ? FLT_MANT_DIG - 1 : DOUBLE_FRACTION_BITS;
        uint64_t narrow = fraction >> (DOUBLE_FRACTION_BITS - kept);
        uint64_t exponent = zero_extend(-1, width - 1) >> kept << kept;
        spmd_append_format(text, "0x%" PRIX64,
                           sign << (width - 1) | exponent | narrow | (fraction && !narrow));
    }
}

static bool reads_back(const char *digits, uint32_t width, double value)
{
    if (width != 32)
        return strtod(digits, NULL) == value;
    return strtof(digits, NULL) == value && (float)strtod(digits, NULL) == value;
}

/* Copies a number, with a full stop for whatever the locale has. Returns whether it had one. */
static bool append_with_point(struct spmd_text *text, const char *digits)
{
    size_t whole = strspn(digits, "-0123456789");
    if (digits[whole] == '\0' || digits[whole] == 'e')
        return false;
    append_bytes(text, digits, whole);
    append_char(text, '.');
    append_string(text, digits + whole + strcspn(digits + whole, "0123456789"));
    return true;
}

/* As "%.6e", for a number that those seven digits give exactly. Returns false for most others. */
static bool append_short_float(struct spmd_text *text, double value)
{
    enum {
        DECIMALS = 6,
        ONE = 1000000,
    };
    double size = fabs(value);
    int64_t exponent = size > 0 ? (int64_t)floor(log10(size)) : 0;
    double scaled = 0;
    double back = 0;
    if (!scale_by_ten(size, DECIMALS - exponent, &scaled))
        return false;
    int64_t digits = (int64_t)(scaled + 0.5);
    if (!scale_by_ten((double)digits, exponent - DECIMALS, &back) || back != size ||
        (digits && (digits < ONE || digits / ONE > 9)))
        return false;
    char spelt[] = "-0.000000e+00";
    for (int at = 2 + DECIMALS; at > 2; at--, digits /= 10)
        spelt[at] = (char)('0' + digits % 10);
    spelt[1] = (char)('0' + digits);
    spelt[10] = exponent < 0 ? '-' : '+';
    spelt[11] = (char)('0' + llabs(exponent) / 10);
    spelt[12] = (char)('0' + llabs(exponent) % 10);
    append_string(text, signbit(value) ? spelt : spelt + 1);
    return true;
}

static void append_float(struct spmd_text *text, uint32_t width, int64_t bits)
{
    double value = real_of_bits(bits);
    if (!isfinite(value)) {
        append_float_bits(text, width, bits);
        return;
    }
    if (append_short_float(text, value))
        return;
    int precision = width == 32 ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    char digits[NUMBER_BYTES];
    (void)snprintf(digits, sizeof digits, "%.6e", value);
    if (!reads_back(digits, width, value))
        (void)snprintf(digits, sizeof digits, "%.*g", precision, value);
    if (append_with_point(text, digits))
        return;
    (void)snprintf(digits, sizeof digits, "%.*e", precision - 1, value);
    append_with_point(text, digits);
}

static bool is_boolean(const struct spmd_type *type)
{
    return type_is_integer(type, 1) && type->signedness == SIGNLESS;
}

static void append_scalar(struct spmd_text *text, const struct spmd_type *type, int64_t bits)
{
    if (type->kind == TYPE_FLOAT)
        append_float(text, type->width, bits);
    else if (is_boolean(type))
        append_string(text, bits ? "true" : "false");
    else if (type->signedness == UNSIGNED)
        spmd_append_format(text, "%" PRIu64, zero_extend(bits, type->width));
    else
        spmd_append_integer(text, bits);
}

static void append_extent(struct spmd_text *text, int64_t extent)
{
    if (extent == DYNAMIC)
        append_char(text, '?');
    else
        spmd_append_integer(text, extent);
}

/* `4x?xf32` */
static void append_shape(struct spmd_text *text, const struct spmd_type *type)
{
    if (type->is_unranked)
        append_string(text, "*x");
    for (uint32_t i = 0; i < type->rank; i++) {
        append_extent(text, type->shape[i]);
        append_char(text, 'x');
    }
    spmd_append_type(text, type->element);
}

/* Where a number stands in an array or a type, i64 and f64 go without saying. */
static void append_nested_attr(struct spmd_text *text, const struct spmd_attr *attr)
{
    bool is_plain =
        (attr->kind == ATTR_INTEGER && type_is_integer(attr->type, 64) &&
         attr->type->signedness == SIGNLESS) ||
        (attr->kind == ATTR_FLOAT && attr->type->width == 64 && isfinite(attr_real(attr)));
    if (is_plain)
        append_scalar(text, attr->type, attr->integer);
    else
        spmd_append_attr(text, attr);
}

static void append_memref(struct spmd_text *text, const struct spmd_type *type)
{
    append_string(text, "memref<");
    append_shape(text, type);
    if (type->layout) {
        append_string(text, ", ");
        spmd_append_attr(text, type->layout);
    }
    if (type->space) {
        append_string(text, ", ");
        append_nested_attr(text, type->space);
    }
    append_char(text, '>');
}

static void append_llvm_type(struct spmd_text *text, const struct spmd_type *type);

static void append_types(struct spmd_text *text, const struct spmd_type *const *types,
                         uint32_t count,
                         void (*append)(struct spmd_text *, const struct spmd_type *))
{
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            append_string(text, ", ");
        append(text, types[i]);
    }
}

static void append_function(struct spmd_text *text, const struct spmd_type *type)
{
    uint32_t inputs = type_input_count(type);
    bool is_bare = type->result_count == 1 && type_result(type, 0)->kind != TYPE_FUNCTION;
    append_char(text, '(');
    append_types(text, type->members, inputs, spmd_append_type);
    append_string(text, is_bare ? ") -> " : ") -> (");
    append_types(text, type->members + inputs, type->result_count, spmd_append_type);
    append_string(text, is_bare ? "" : ")");
}

static void append_llvm_function(struct spmd_text *text, const struct spmd_type *type)
{
    append_string(text, "func<");
    if (type->result_count)
        append_llvm_type(text, type_result(type, 0));
    else
        append_string(text, "void");
    append_string(text, " (");
    append_types(text, type->members, type_input_count(type), append_llvm_type);
    if (type->is_variadic)
        append_string(text, type_input_count(type) ? ", ..." : "...");
    append_string(text, ")>");
}

/* A type, without the `!llvm.` if it is of that dialect. */
static void append_llvm_type(struct spmd_text *text, const struct spmd_type *type)
{
    switch (type->kind) {
    case TYPE_POINTER:
        append_string(text, "ptr");
        if (type->length)
            spmd_append_format(text, "<%" PRId64 ">", type->length);
        break;
    case TYPE_ARRAY:
        spmd_append_format(text, "array<%" PRId64 " x ", type->length);
        append_llvm_type(text, type->element);
        append_char(text, '>');
        break;
    case TYPE_STRUCT:
        append_string(text, "struct<");
        if (type->text) {
            spmd_append_quoted(text, type->text);
            append_string(text, ", ");
        }
        append_string(text, type->is_packed ? "packed (" : "(");
        append_types(text, type->members, type->member_count, append_llvm_type);
        append_string(text, ")>");
        break;
    case TYPE_LLVM_FUNCTION:
        append_llvm_function(text, type);
        break;
    default:
        spmd_append_type(text, type);
    }
}

void spmd_append_type(struct spmd_text *text, const struct spmd_type *type)
{
    switch (type->kind) {
    case TYPE_INTEGER:
        if (type->signedness != SIGNLESS)
            append_char(text, type->signedness == SIGNED ? 's' : 'u');
        append_char(text, 'i');
        spmd_append_integer(text, type->width);
        break;
    case TYPE_INDEX:
        append_string(text, "index");
        break;
    case TYPE_FLOAT:
        append_char(text, 'f');
        spmd_append_integer(text, type->width);
        break;
    case TYPE_MEMREF:
        append_memref(text, type);
        break;
    case TYPE_FUNCTION:
        append_function(text, type);
        break;
    case TYPE_HANDLE:
        append_string(text, "!");
        append_string(text, handle_names[type->handle]);
        if (type->element) {
            append_char(text, '<');
            spmd_append_type(text, type->element);
            append_char(text, '>');
        }
        break;
    case TYPE_POINTER:
    case TYPE_ARRAY:
    case TYPE_STRUCT:
    case TYPE_LLVM_FUNCTION:
        append_string(text, "!llvm.");
        append_llvm_type(text, type);
        break;
    case TYPE_OPAQUE:
        append_interned(text, type->text);
        break;
    }
}

/* One bracket for each dimension of which a row starts at the element `position`. */
static void append_brackets(struct spmd_text *text, const struct spmd_type *type, int64_t position,
                            char bracket)
{
    for (uint32_t i = type->rank; i-- > 0 && position % type->shape[i] == 0;) {
        append_char(text, bracket);
        position /= type->shape[i];
    }
}

void spmd_append_dense(struct spmd_text *text, const struct spmd_attr *attr)
{
    append_string(text, "dense<");
    for (uint32_t i = 0; i < attr->count; i++) {
        append_string(text, i ? ", " : "");
        if (attr->count > 1)
            append_brackets(text, attr->type, i, '[');
        append_scalar(text, attr->type->element, attr->integers[i]);
        if (attr->count > 1)
            append_brackets(text, attr->type, (int64_t)i + 1, ']');
    }
    append_char(text, '>');
}

void spmd_append_dense_as(struct spmd_text *text, const struct spmd_attr *attr,
                          const char *container)
{
    spmd_append_dense(text, attr);
    spmd_append_format(text, " : %s<", container);
    append_shape(text, attr->type);
    append_char(text, '>');
}

static void append_dense_array(struct spmd_text *text, const struct spmd_attr *attr)
{
    append_string(text, "array<");
    spmd_append_type(text, attr->type);
    for (uint32_t i = 0; i < attr->count; i++) {
        append_string(text, i ? ", " : ": ");
        append_scalar(text, attr->type, attr->integers[i]);
    }
    append_char(text, '>');
}

static void append_strided(struct spmd_text *text, const struct spmd_attr *attr)
{
    append_string(text, "strided<[");
    for (uint32_t i = 0; i < attr->count; i++) {
        append_string(text, i ? ", " : "");
        append_extent(text, attr->integers[i]);
    }
    append_char(text, ']');
    if (attr->integer) {
        append_string(text, ", offset: ");
        append_extent(text, attr->integer);
    }
    append_char(text, '>');
}

void spmd_append_entry(struct spmd_text *text, const struct spmd_named_attr *entry)
{
    append_identifier(text, entry->name);
    if (entry->value->kind != ATTR_UNIT) {
        append_string(text, " = ");
        spmd_append_attr(text, entry->value);
    }
}

static void append_collection(struct spmd_text *text, const struct spmd_attr *attr)
{
    bool is_array = attr->kind == ATTR_ARRAY;
    append_char(text, is_array ? '[' : '{');
    for (uint32_t i = 0; i < attr->count; i++) {
        append_string(text, i ? ", " : "");
        if (is_array)
            append_nested_attr(text, attr->elements[i]);
        else
            spmd_append_entry(text, &attr->entries[i]);
    }
    append_char(text, is_array ? ']' : '}');
}

static void append_type_suffix(struct spmd_text *text, const struct spmd_type *type)
{
    if (type) {
        append_string(text, " : ");
        spmd_append_type(text, type);
    }
}

void spmd_append_attr(struct spmd_text *text, const struct spmd_attr *attr)
{
    switch (attr->kind) {
    case ATTR_UNIT:
        append_string(text, "unit");
        break;
    case ATTR_INTEGER:
    case ATTR_FLOAT:
        append_scalar(text, attr->type, attr->integer);
        append_type_suffix(text, is_boolean(attr->type) ? NULL : attr->type);
        break;
    case ATTR_STRING:
        spmd_append_quoted(text, attr->text);
        append_type_suffix(text, attr->type);
        break;
    case ATTR_TYPE:
        spmd_append_type(text, attr->type);
        break;
    case ATTR_SYMBOL:
        spmd_append_symbol(text, attr->text);
        for (uint32_t i = 0; i < attr->count; i++) {
            append_string(text, "::");
            spmd_append_symbol(text, attr->elements[i]->text);
        }
        break;
    case ATTR_ARRAY:
    case ATTR_DICTIONARY:
        append_collection(text, attr);
        break;
    case ATTR_DENSE_ARRAY:
        append_dense_array(text, attr);
        break;
    case ATTR_DENSE:
        spmd_append_dense_as(text, attr, "tensor");
        break;
    case ATTR_STRIDED:
        append_strided(text, attr);
        break;
    case ATTR_OPAQUE:
        append_interned(text, attr->text);
        append_type_suffix(text, attr->type);
        break;
    }
}
