/* The scanf family. */
#include "simulator/libc/files.h"

#include <stdlib.h>

enum scan_variant {
    FROM_STRING = 1 << 0,
    FROM_FILE = 1 << 1,
    TAKES_LIST = 1 << 2,
};

struct scanner {
    struct call *call;
    struct file *file;
    int64_t start;
    char *format;
    uint32_t argument;
    int64_t assigned;
    bool is_unsupported;
};

/* One conversion. */
struct conversion {
    char letter;
    size_t width;
    int64_t size;
    const struct cell *target; /* NULL if the assignment is suppressed. */
    bool accepts[UINT8_MAX + 1];
};

struct number spmd_scan_number(struct file *file, size_t width, enum number_kind kind, int base)
{
    char word[LONGEST_NUMBER + 1];
    size_t length = 0;
    for (int byte = 0; length < width && length < LONGEST_NUMBER &&
                       (byte = spmd_peek_byte(file, (int64_t)length)) > ' ';)
        word[length++] = (char)byte;
    word[length] = '\0';
    struct number number = spmd_parse_number(word, kind, base);
    file->position += (int64_t)number.length;
    if (number.length < width)
        spmd_peek_byte(file, 0);
    return number;
}

void spmd_store_number(struct call *call, struct cell target, enum number_kind kind, int64_t size,
                       int64_t bits)
{
    struct spmd_type type = {.kind = kind == NUMBER_FLOAT ? TYPE_FLOAT : TYPE_INTEGER,
                             .width = 8 * (uint32_t)size,
                             .size = size};
    struct cell value = make_cell(bits, call->mark);
    spmd_store_value(call->process, target, &type, &value);
}

/* Leaves the format at the closing bracket. Returns false if there is none. */
static bool read_set(struct scanner *scanner, struct conversion *conversion)
{
    bool is_complement = scanner->format[1] == '^';
    const uint8_t *first = (const uint8_t *)scanner->format + 1 + is_complement;
    const uint8_t *at = first;
    memset(conversion->accepts, is_complement, sizeof conversion->accepts);
    for (; *at && (*at != ']' || at == first); at++) {
        bool is_range = at[1] == '-' && at[2] != ']' && at[2] >= at[0];
        memset(&conversion->accepts[*at], !is_complement, is_range ? at[2] - at[0] + 1U : 1);
        at += is_range ? 2 : 0;
    }
    scanner->format += at - (const uint8_t *)scanner->format;
    return *at != 0;
}

/* Like the next, returns how much it has read. */
static size_t scan_characters(struct scanner *scanner, const struct conversion *conversion)
{
    size_t length = 0;
    for (; length < conversion->width && is_running(scanner->call->process); length++) {
        int byte = spmd_peek_byte(scanner->file, 0);
        if (byte == END_OF_FILE || (conversion->letter == 's' && is_white_space(byte)) ||
            (conversion->letter == '[' && !conversion->accepts[byte]))
            break;
        scanner->file->position++;
        if (conversion->target)
            spmd_write_bytes(scanner->call, address_after(*conversion->target, (int64_t)length),
                             &(char){(char)byte}, 1);
    }
    if (conversion->target && length && conversion->letter != 'c')
        spmd_write_bytes(scanner->call, address_after(*conversion->target, (int64_t)length), "", 1);
    return length;
}

static size_t scan_number(struct scanner *scanner, const struct conversion *conversion)
{
    char letter = conversion->letter;
    enum number_kind kind = strchr("di", letter)     ? NUMBER_SIGNED
                            : strchr("ouxX", letter) ? NUMBER_UNSIGNED
                            : conversion->size == 8  ? NUMBER_DOUBLE
                                                     : NUMBER_FLOAT;
    int base = letter == 'i' ? 0 : letter == 'o' ? 8 : strchr("xX", letter) ? 16 : 10;
    struct number number = spmd_scan_number(scanner->file, conversion->width, kind, base);
    if (conversion->target && number.length)
        spmd_store_number(scanner->call, *conversion->target, kind, conversion->size, number.bits);
    return number.length;
}

/* Takes the conversion after a `%`. Returns false if the scan ends here. */
static bool scan_field(struct scanner *scanner)
{
    struct conversion conversion = {.size = 4};
    bool assigns = *scanner->format != '*';
    scanner->format += !assigns;
    if (strspn(scanner->format, "0123456789"))
        conversion.width = strtoul(scanner->format, &scanner->format, 10);
    for (; *scanner->format && strchr("hljzt", *scanner->format); scanner->format++)
        conversion.size = *scanner->format != 'h' ? 8 : conversion.size == 4 ? 2 : 1;
    char letter = conversion.letter = *scanner->format;
    scanner->is_unsupported = !letter || !strchr("diouxXaefgEGcsn[", letter) ||
                              (letter == '[' && !read_set(scanner, &conversion));
    if (scanner->is_unsupported)
        return false;
    struct cell target =
        assigns ? spmd_variable_argument(scanner->call, scanner->argument++, 8) : plain_cell(0);
    conversion.target = assigns ? &target : NULL;
    if (letter == 'n') {
        if (assigns)
            spmd_store_integer(scanner->call->process, target, conversion.size,
                               plain_cell(scanner->file->position - scanner->start));
        return true;
    }
    if (letter != 'c' && letter != '[')
        spmd_skip_space(scanner->file);
    if (!conversion.width)
        conversion.width = letter == 'c' ? 1 : SIZE_MAX;
    size_t length = strchr("cs[", letter) ? scan_characters(scanner, &conversion)
                                          : scan_number(scanner, &conversion);
    scanner->assigned += assigns && length;
    return length != 0;
}

static bool scan_directive(struct scanner *scanner)
{
    char wanted = *scanner->format;
    if (wanted == '%' && *++scanner->format != '%')
        return scan_field(scanner);
    if (wanted == '%' || is_white_space(wanted))
        spmd_skip_space(scanner->file);
    bool matches = spmd_peek_byte(scanner->file, 0) == (uint8_t)wanted;
    scanner->file->position += matches;
    return matches || is_white_space(wanted);
}

static void call_scanf(struct call *call)
{
    int variant = variant_of(call);
    uint32_t position = variant & (FROM_STRING | FROM_FILE) ? 1 : 0;
    struct file string = {.kind = FILE_TEXT, .mode = MODE_READS};
    struct file *file = &string;
    if (variant & FROM_STRING)
        spmd_string_argument(call, 0, INT64_MAX);
    else
        file =
            spmd_file_argument(call, position ? spmd_argument(call, 0) : standard_file(FILE_INPUT));
    char *format = text_at(call, spmd_string_argument(call, position, INT64_MAX));
    if (!file || spmd_yields_to_doubt(call))
        return;
    string.held.bytes = text_at(call, 0);
    string.held.length = strlen(string.held.bytes);
    if (variant & TAKES_LIST)
        spmd_open_argument_list(call, position + 1);
    struct scanner scanner = {call, file, file->position, format, position + 1, 0, false};
    bool goes_on = true;
    for (; goes_on && *scanner.format; scanner.format++)
        goes_on = scan_directive(&scanner);
    bool has_run_out = !goes_on && !scanner.assigned && spmd_peek_byte(file, 0) == END_OF_FILE;
    if (scanner.is_unsupported)
        spmd_call_opaque(call);
    else
        return_integer(call, has_run_out ? END_OF_FILE : scanner.assigned);
}

const struct library_function spmd_scan_functions[] = {
    {"scanf", call_scanf, 0, NULL},
    {"sscanf", call_scanf, FROM_STRING, NULL},
    {"fscanf", call_scanf, FROM_FILE, NULL},
    {"vsscanf", call_scanf, FROM_STRING | TAKES_LIST, NULL},
    {"vfscanf", call_scanf, FROM_FILE | TAKES_LIST, NULL},
    {0},
};
