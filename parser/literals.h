/* The values of strings and numbers, whatever the C locale. */
#ifndef SPMD_PARSER_LITERALS_H
#define SPMD_PARSER_LITERALS_H

#include "parser/state.h"

/* The text of a string, of a symbol without its `@`, or of a word. */
const struct spmd_string *spmd_read_name(struct parser *parser, struct token token);

/* Reads decimal digits and moves past them. Returns false if the number is above INT64_MAX. */
bool spmd_read_digits(const char **cursor, int64_t *value);
int64_t spmd_read_int64(struct parser *parser, struct token token);
/* A size, stride or offset: any int64 but the one that stands for `?`. */
int64_t spmd_read_extent(struct parser *parser, struct token token);
/* Whether every constant of the type can be encoded in an attribute's integer. */
bool spmd_is_encodable(const struct spmd_type *type);
/* A number or truth value of such a type, encoded. */
int64_t spmd_read_scalar(struct parser *parser, struct token token, const struct spmd_type *type);
/* Encodes the constant that has these bits in memory. */
int64_t spmd_encode_bits(uint64_t bits, const struct spmd_type *type);
/* The type may be NULL, for i64 or f64. */
const struct spmd_attr *spmd_read_number(struct parser *parser, struct token token,
                                         const struct spmd_type *type);

/* The value of a hexadecimal digit, or -1. */
static inline int digit_value(char digit)
{
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    int letter = digit | ('a' - 'A');
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

#endif
