/* Decoding strings and numbers. */
#include "parser/literals.h"

#include "parser/errors.h"
#include "parser/opaque.h"
#include "support/decimal.h"

#include <math.h>
#include <stdlib.h>

enum {
    DOUBLE_FRACTION_BITS = 52,
    HALF_PRECISION = 11,
    HALF_LEAST_EXPONENT = -24,
    HALF_LARGEST = 65504,
};

const struct spmd_string *spmd_read_name(struct parser *parser, struct token token)
{
    const char *at = token.text + (token.text[0] == '@');
    const char *end = token_end(token);
    if (*at == '"') {
        at++;
        end--;
    }
    if (!memchr(at, '\\', (size_t)(end - at)))
        return spmd_intern(parser->context, at, (size_t)(end - at));
    struct spmd_text *text = &parser->buffer;
    for (text->length = 0; at < end; at++) {
        char byte = *at;
        if (byte == '\\') {
            byte = *++at;
            if (digit_value(byte) >= 0)
                byte = (char)(digit_value(byte) * 16 + digit_value(*++at));
            else if (byte == 'n' || byte == 't')
                byte = byte == 'n' ? '\n' : '\t';
        }
        append_char(text, byte);
    }
    return spmd_intern(parser->context, text->bytes, text->length);
}

bool spmd_read_digits(const char **cursor, int64_t *value)
{
    bool fits = true;
    for (*value = 0; **cursor >= '0' && **cursor <= '9'; ++*cursor) {
        int digit = **cursor - '0';
        fits = fits && *value <= (INT64_MAX - digit) / 10;
        *value = fits ? *value * 10 + digit : INT64_MAX;
    }
    return fits;
}

struct integer_literal {
    uint64_t magnitude;
    bool is_negative;
    bool is_hexadecimal;
    bool is_huge; /* The magnitude needs more than 64 bits. */
};

static struct integer_literal decode_integer(struct token token)
{
    struct integer_literal literal = {.is_negative = token.text[0] == '-'};
    const char *at = token.text + literal.is_negative;
    literal.is_hexadecimal = token_end(token) - at > 2 && at[1] == 'x';
    uint64_t base = literal.is_hexadecimal ? 16 : 10;
    uint64_t limit = literal.is_hexadecimal ? UINT64_MAX / 16 : UINT64_MAX / 10;
    for (at += literal.is_hexadecimal ? 2 : 0; at < token_end(token); at++) {
        uint64_t digit = (uint64_t)digit_value(*at);
        literal.is_huge |= literal.magnitude > limit || literal.magnitude * base > ~digit;
        literal.magnitude = literal.magnitude * base + digit;
    }
    return literal;
}

/* A signless integer may be written as a signed or as an unsigned one. */
static bool fits(struct integer_literal literal, uint32_t width, enum signedness signedness)
{
    if (literal.is_huge || !literal.magnitude || !width)
        return !literal.is_huge && !literal.magnitude;
    uint64_t half = UINT64_C(1) << (width - 1);
    if (literal.is_negative)
        return signedness != UNSIGNED && literal.magnitude <= half;
    return literal.magnitude <= (signedness == SIGNED ? half - 1 : half - 1 + half);
}

static int64_t wrapped(struct integer_literal literal)
{
    return (int64_t)(literal.is_negative ? 0 - literal.magnitude : literal.magnitude);
}

int64_t spmd_read_int64(struct parser *parser, struct token token)
{
    struct integer_literal literal = decode_integer(token);
    if (!fits(literal, 64, SIGNED))
        spmd_reject(parser, token.text, "%.*s does not fit in 64 bits", SHOWN(token));
    return wrapped(literal);
}

int64_t spmd_read_extent(struct parser *parser, struct token token)
{
    int64_t extent = spmd_read_int64(parser, token);
    if (extent == DYNAMIC)
        spmd_reject(parser, token.text, "%.*s is too small for a size, stride or offset",
                    SHOWN(token));
    return extent;
}

/* strtod takes its decimal point from the locale, so it gets a number without one. */
static double decode_decimal(struct parser *parser, struct token token)
{
    const char *end = token_end(token);
    const char *point = memchr(token.text, '.', token.length);
    const char *at = point + 1;
    while (at < end && *at != 'e' && *at != 'E')
        at++;
    struct spmd_text *text = &parser->buffer;
    text->length = 0;
    append_bytes(text, token.text, (size_t)(point - token.text));
    append_bytes(text, point + 1, (size_t)(at - point - 1));
    int64_t shift = at - point - 1;
    int64_t exponent = 0;
    if (at < end) {
        bool is_negative = *++at == '-';
        at += *at == '-' || *at == '+';
        spmd_read_digits(&at, &exponent);
        exponent = exponent > UINT32_MAX ? UINT32_MAX : exponent;
        exponent = is_negative ? -exponent : exponent;
    }
    const char *digits = spmd_finish_text(text) + (token.text[0] == '-');
    int64_t whole = 0;
    double value = 0;
    if (spmd_read_digits(&digits, &whole) && whole <= INT64_C(1) << DBL_MANT_DIG &&
        scale_by_ten((double)whole, exponent - shift, &value))
        return token.text[0] == '-' ? -value : value;
    append_char(text, 'e');
    spmd_append_integer(text, exponent - shift);
    return strtod(spmd_finish_text(text), NULL);
}

static double round_to_width(double value, uint32_t width)
{
    if (width == 32)
        return (float)value;
    if (width != 16 || isinf(value))
        return value;
    int exponent = 0;
    (void)frexp(value, &exponent);
    exponent -= HALF_PRECISION;
    exponent = exponent < HALF_LEAST_EXPONENT ? HALF_LEAST_EXPONENT : exponent;
    value = ldexp(rint(ldexp(value, -exponent)), exponent);
    return fabs(value) > (double)HALF_LARGEST ? copysign(INFINITY, value) : value;
}

/* Done by hand, since a conversion by the processor may change a NaN's payload. */
static int64_t widen_float(uint64_t bits, int exponent_bits, int fraction_bits)
{
    uint64_t fraction = bits & ((UINT64_C(1) << fraction_bits) - 1);
    int all_ones = (1 << exponent_bits) - 1;
    int exponent = (int)(bits >> fraction_bits) & all_ones;
    uint64_t sign = (bits >> (exponent_bits + fraction_bits) & 1) << 63;
    if (exponent == all_ones)
        return (int64_t)(sign | (uint64_t)bits_of_real(INFINITY) |
                         fraction << (DOUBLE_FRACTION_BITS - fraction_bits));
    if (exponent)
        fraction |= UINT64_C(1) << fraction_bits;
    double value =
        ldexp((double)fraction, (exponent ? exponent : 1) - all_ones / 2 - fraction_bits);
    return bits_of_real(sign ? -value : value);
}

int64_t spmd_encode_bits(uint64_t bits, const struct spmd_type *type)
{
    if (type->kind != TYPE_FLOAT || type->width == 64)
        return sign_extend((int64_t)bits, type->width);
    return type->width == 32 ? widen_float(bits, 8, 23) : widen_float(bits, 5, 10);
}

bool spmd_is_encodable(const struct spmd_type *type)
{
    return (type_is_integer_like(type) || type->kind == TYPE_FLOAT) && type->width <= 64;
}

static _Noreturn void reject_constant(struct parser *parser, struct token token,
                                      const struct spmd_type *type, const char *hint)
{
    spmd_reject(parser, token.text, "'%.*s' is not a value of type %s%s", SHOWN(token),
                spmd_type_text(parser, type), hint);
}

int64_t spmd_read_scalar(struct parser *parser, struct token token, const struct spmd_type *type)
{
    if (token.kind == TOKEN_FLOAT && type->kind == TYPE_FLOAT)
        return bits_of_real(round_to_width(decode_decimal(parser, token), type->width));
    if (type_is_integer(type, 1) && (token_is(token, "true") || token_is(token, "false")))
        return token_is(token, "true") ? -1 : 0;
    if (token.kind != TOKEN_INTEGER)
        reject_constant(parser, token, type, "");
    struct integer_literal literal = decode_integer(token);
    if (type->kind == TYPE_FLOAT && (!literal.is_hexadecimal || literal.is_negative))
        reject_constant(parser, token, type, "; write it with a decimal point");
    if (!fits(literal, type->width, type->kind == TYPE_INDEX ? SIGNED : type->signedness))
        spmd_reject(parser, token.text, "%.*s does not fit in %s", SHOWN(token),
                    spmd_type_text(parser, type));
    return spmd_encode_bits((uint64_t)wrapped(literal), type);
}

/* A number of a type that has more than 64 bits, or that is opaque. */
static const struct spmd_attr *read_wide_number(struct parser *parser, struct token token,
                                                const struct spmd_type *type)
{
    if (type->kind == TYPE_FLOAT && token.kind == TOKEN_FLOAT)
        return spmd_float_attr(parser->context, type, decode_decimal(parser, token));
    if (type->kind == TYPE_OPAQUE)
        return spmd_read_opaque_attribute(parser, token, type);
    if (token.kind != TOKEN_INTEGER || (type->kind != TYPE_INTEGER && type->kind != TYPE_FLOAT))
        reject_constant(parser, token, type, "");
    struct integer_literal literal = decode_integer(token);
    if (type->kind == TYPE_FLOAT && !literal.is_hexadecimal)
        reject_constant(parser, token, type, "; write it with a decimal point");
    if (type->signedness == UNSIGNED && literal.is_negative)
        reject_constant(parser, token, type, "");
    if (type->kind == TYPE_INTEGER && fits(literal, 64, SIGNED))
        return spmd_integer_attr(parser->context, type, wrapped(literal));
    return spmd_read_opaque_attribute(parser, token, type);
}

const struct spmd_attr *spmd_read_number(struct parser *parser, struct token token,
                                         const struct spmd_type *type)
{
    if (!type)
        type = token.kind == TOKEN_FLOAT ? spmd_float_type(parser->context, 64) : parser->i64_type;
    if (!spmd_is_encodable(type))
        return read_wide_number(parser, token, type);
    struct spmd_attr attr = {.kind = type->kind == TYPE_FLOAT ? ATTR_FLOAT : ATTR_INTEGER,
                             .type = type,
                             .integer = spmd_read_scalar(parser, token, type)};
    return spmd_intern_attr(parser->context, &attr);
}
