/* Numbers read from text: strtol, strtod and their short forms, in the C locale. */
#include "simulator/libc/library.h"

#include <errno.h>
#include <stdlib.h>

/* The host reads a copy in which the full stop is its locale's decimal point. */
struct number spmd_parse_number(const char *text, enum number_kind kind, int base)
{
    struct decimal_point point = spmd_find_decimal_point();
    char copy[LONGEST_NUMBER + sizeof point.text];
    size_t length = 0;
    size_t after_point = SIZE_MAX;
    for (size_t i = 0; i < LONGEST_NUMBER && text[i] && text[i] != ',' && (uint8_t)text[i] < 0x80 &&
                       (text[i] != '.' || after_point == SIZE_MAX);
         i++) {
        size_t size = text[i] == '.' ? strlen(point.text) : 1;
        memcpy(copy + length, text[i] == '.' ? point.text : text + i, size);
        length += size;
        after_point = text[i] == '.' ? length : after_point;
    }
    copy[length] = '\0';
    char *end = copy;
    errno = 0;
    int64_t bits = kind == NUMBER_SIGNED     ? strtoll(copy, &end, base)
                   : kind == NUMBER_UNSIGNED ? (int64_t)strtoull(copy, &end, base)
                   : kind == NUMBER_DOUBLE   ? bits_of_real(strtod(copy, &end))
                                             : bits_of_real(strtof(copy, &end));
    length = (size_t)(end - copy);
    return (struct number){bits, length < after_point ? length : length + 1 - strlen(point.text),
                           errno};
}

/* Also atoi and its like, which have only the first argument. */
static void call_strto(struct call *call)
{
    const char *letters = call->callee->external->arguments;
    int base = strchr(letters, 'v') ? (int)spmd_integer_argument(call, 2) : 10;
    const char *text = text_at(call, spmd_string_argument(call, 0, INT64_MAX));
    if (spmd_yields_to_doubt(call))
        return;
    struct number number = spmd_parse_number(text, (enum number_kind)variant_of(call), base);
    if (number.error)
        spmd_set_errno(call, number.error);
    if (strchr(letters, 'e') && spmd_argument(call, 1).bits)
        spmd_store_integer(call->process, spmd_argument(call, 1), 8,
                           address_after(spmd_argument(call, 0), (int64_t)number.length));
    return_integer(call, number.bits);
}

const struct library_function spmd_number_functions[] = {
    {"atoi", call_strto, NUMBER_SIGNED, NULL},
    {"atol", call_strto, NUMBER_SIGNED, NULL},
    {"atoll", call_strto, NUMBER_SIGNED, NULL},
    {"atof", call_strto, NUMBER_DOUBLE, NULL},
    {"strtol", call_strto, NUMBER_SIGNED, NULL},
    {"strtoll", call_strto, NUMBER_SIGNED, NULL},
    {"strtoul", call_strto, NUMBER_UNSIGNED, NULL},
    {"strtoull", call_strto, NUMBER_UNSIGNED, NULL},
    {"strtod", call_strto, NUMBER_DOUBLE, NULL},
    {"strtof", call_strto, NUMBER_FLOAT, NULL},
    {"strtoimax", call_strto, NUMBER_SIGNED, NULL},
    {"strtoumax", call_strto, NUMBER_UNSIGNED, NULL},
    {0},
};
