/* Numbers read from text: strtol, strtod, their short forms and sscanf, in the C locale. */
#include "simulator/libc/library.h"

#include <stdlib.h>

enum number_kind {
    NUMBER_SIGNED,
    NUMBER_UNSIGNED,
    NUMBER_DOUBLE,
    NUMBER_FLOAT,
};

enum {
    LONGEST_NUMBER = 1100 /* More than the digits of any double. */
};

struct number {
    int64_t bits;
    size_t length; /* Of its text; 0 if there is no number. */
};

/* The host reads a copy in which the full stop is its locale's decimal point. */
static struct number parse_number(const char *text, size_t limit, enum number_kind kind, int base)
{
    struct decimal_point point = spmd_find_decimal_point();
    char copy[LONGEST_NUMBER + sizeof point.text];
    size_t length = 0;
    size_t after_point = SIZE_MAX;
    for (size_t i = 0; i < limit && i < LONGEST_NUMBER && text[i] && text[i] != ',' &&
                       (uint8_t)text[i] < 0x80 && (text[i] != '.' || after_point == SIZE_MAX);
         i++) {
        size_t size = text[i] == '.' ? strlen(point.text) : 1;
        memcpy(copy + length, text[i] == '.' ? point.text : text + i, size);
        length += size;
        after_point = text[i] == '.' ? length : after_point;
    }
    copy[length] = '\0';
    char *end = copy;
    int64_t bits = kind == NUMBER_SIGNED     ? strtoll(copy, &end, base)
                   : kind == NUMBER_UNSIGNED ? (int64_t)strtoull(copy, &end, base)
                   : kind == NUMBER_DOUBLE   ? bits_of_real(strtod(copy, &end))
                                             : bits_of_real(strtof(copy, &end));
    length = (size_t)(end - copy);
    return (struct number){bits, length < after_point ? length : length + 1 - strlen(point.text)};
}

/* Also atoi and its like, which have only the first argument. */
static void call_strto(struct call *call)
{
    const char *letters = call->callee->external->arguments;
    int base = strchr(letters, 'v') ? (int)spmd_integer_argument(call, 2) : 10;
    const char *text = text_at(call, spmd_string_argument(call, 0, INT64_MAX));
    if (spmd_yields_to_doubt(call))
        return;
    struct number number = parse_number(text, SIZE_MAX, (enum number_kind)variant_of(call), base);
    if (strchr(letters, 'e') && spmd_argument(call, 1).bits)
        spmd_store_integer(call->process, spmd_argument(call, 1), 8,
                           address_after(spmd_argument(call, 0), (int64_t)number.length));
    return_integer(call, number.bits);
}

struct scanner {
    struct call *call;
    const char *start;
    const char *input;
    char *format;
    uint32_t argument;
    int64_t assigned;
    bool is_unsupported;
};

static void skip_space(struct scanner *scanner)
{
    while (is_white_space(*scanner->input))
        scanner->input++;
}

/* Like the next, returns how much it has read, and takes NULL for a target that is suppressed. */
static size_t scan_characters(struct scanner *scanner, bool is_word, size_t width,
                              const struct cell *target)
{
    size_t length = 0;
    while (length < width && scanner->input[length] &&
           !(is_word && is_white_space(scanner->input[length])))
        length++;
    if (target)
        spmd_write_bytes(scanner->call, *target, scanner->input, length);
    if (target && length && is_word)
        spmd_write_bytes(scanner->call, address_after(*target, (int64_t)length), "", 1);
    return length;
}

static size_t scan_number(struct scanner *scanner, char letter, size_t width, int64_t size,
                          const struct cell *target)
{
    enum number_kind kind = strchr("di", letter)     ? NUMBER_SIGNED
                            : strchr("ouxX", letter) ? NUMBER_UNSIGNED
                            : size == 8              ? NUMBER_DOUBLE
                                                     : NUMBER_FLOAT;
    int base = letter == 'i' ? 0 : letter == 'o' ? 8 : strchr("xX", letter) ? 16 : 10;
    struct number number = parse_number(scanner->input, width, kind, base);
    struct spmd_type type = {.kind = kind == NUMBER_FLOAT ? TYPE_FLOAT : TYPE_INTEGER,
                             .width = 8 * (uint32_t)size,
                             .size = size};
    struct cell value = make_cell(number.bits, scanner->call->mark);
    if (target && number.length)
        spmd_store_value(scanner->call->process, *target, &type, &value);
    return number.length;
}

/* Takes the conversion after a `%`. Returns false if the scan ends here. */
static bool scan_field(struct scanner *scanner)
{
    bool assigns = *scanner->format != '*';
    scanner->format += !assigns;
    size_t width =
        strspn(scanner->format, "0123456789") ? strtoul(scanner->format, &scanner->format, 10) : 0;
    int64_t size = 4;
    for (; *scanner->format && strchr("hljzt", *scanner->format); scanner->format++)
        size = *scanner->format != 'h' ? 8 : size == 4 ? 2 : 1;
    char letter = *scanner->format;
    scanner->is_unsupported = !letter || !strchr("diouxXaefgEGcsn", letter);
    if (scanner->is_unsupported)
        return false;
    struct cell target = spmd_argument(scanner->call, scanner->argument);
    scanner->argument += assigns;
    if (letter == 'n') {
        if (assigns)
            spmd_store_integer(scanner->call->process, target, size,
                               plain_cell(scanner->input - scanner->start));
        return true;
    }
    if (letter != 'c')
        skip_space(scanner);
    width = width ? width : letter == 'c' ? 1 : SIZE_MAX;
    size_t length = strchr("cs", letter)
                        ? scan_characters(scanner, letter == 's', width, assigns ? &target : NULL)
                        : scan_number(scanner, letter, width, size, assigns ? &target : NULL);
    scanner->input += length;
    scanner->assigned += assigns && length;
    return length != 0;
}

static bool scan_directive(struct scanner *scanner)
{
    char wanted = *scanner->format;
    if (wanted == '%' && *++scanner->format != '%')
        return scan_field(scanner);
    if (wanted == '%' || is_white_space(wanted))
        skip_space(scanner);
    bool matches = *scanner->input == wanted;
    scanner->input += matches;
    return matches || is_white_space(wanted);
}

static void call_sscanf(struct call *call)
{
    spmd_string_argument(call, 0, INT64_MAX);
    char *format = text_at(call, spmd_string_argument(call, 1, INT64_MAX));
    if (spmd_yields_to_doubt(call))
        return;
    struct scanner scanner = {call, text_at(call, 0), text_at(call, 0), format, 2, 0, false};
    bool goes_on = true;
    for (; goes_on && *scanner.format; scanner.format++)
        goes_on = scan_directive(&scanner);
    if (scanner.is_unsupported)
        spmd_call_opaque(call);
    else
        return_integer(call,
                       !goes_on && !scanner.assigned && !*scanner.input ? -1 : scanner.assigned);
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
    {"sscanf", call_sscanf, 0, NULL},
    {"__isoc99_sscanf", call_sscanf, 0, NULL},
    {"__isoc23_sscanf", call_sscanf, 0, NULL},
    {0},
};
