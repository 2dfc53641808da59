/* Formatted output: printf.print_format and the printf family, whatever the host's locale. */
#include "simulator/actions.h"
#include "simulator/faults.h"
#include "simulator/libc/files.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WIDEST_FIELD = 1 << 20,
};

/* A variant holds the position of the format, and these. */
enum print_variant {
    FORMAT_POSITION = 7,
    TAKES_LIST = 1 << 3,
    TAKES_FILE = 1 << 4, /* As the first argument. */
    TAKES_ROOM = 1 << 5, /* As the second. */
    ALLOCATES = 1 << 6,
};

/* One conversion of a format. */
struct field {
    char flags[6];
    int64_t width;
    int64_t precision; /* Negative if there is none. */
    uint32_t bits;     /* Of an integer. */
    char letter;
};

struct decimal_point spmd_find_decimal_point(void)
{
    struct decimal_point point = {"."};
    char half[sizeof point.text];
    int length = snprintf(half, sizeof half, "%.1f", 0.5);
    if (length > 2 && (size_t)length < sizeof half)
        memcpy(point.text, half + 1, (size_t)length - 2);
    return point;
}

static void restore_full_stop(struct spmd_text *text, size_t start)
{
    struct decimal_point point = spmd_find_decimal_point();
    char *found = strstr(spmd_finish_text(text) + start, point.text);
    if (!found)
        return;
    size_t length = strlen(point.text);
    *found = '.';
    memmove(found + 1, found + length, strlen(found + length));
    text->length -= length - 1;
}

void spmd_append_real(struct spmd_text *text, const char *format, int precision, int64_t bits)
{
    size_t start = text->length;
    spmd_append_format(text, format, precision, real_of_bits(bits));
    restore_full_stop(text, start);
}

void spmd_warn_if_uninitialised(struct process *process, uint8_t mark)
{
    struct fault *fault =
        mark == MARK_UNINITIALISED && !is_searching(process) && is_running(process)
            ? spmd_blame_process(process, RULE_COUNT, "prints a value that is not initialised")
            : NULL;
    if (fault)
        fault->finding->severity = SEVERITY_WARNING;
}

static void append_text(struct process *process, struct spmd_text *text, const struct cell *value,
                        const struct spmd_type *type)
{
    struct buffer buffer;
    spmd_view_buffer(process, value, type, &buffer);
    for (int64_t i = 0; (buffer.capacity < 0 || i < buffer.capacity) && is_running(process); i++) {
        uint8_t byte = 0;
        uint8_t mark = 0;
        spmd_transfer(process, &buffer, i, 1, (struct place){&byte, &mark, 0}, MEMORY_READ);
        if (!byte)
            break;
        append_char(text, (char)byte);
    }
    spmd_drop_buffer(process->machine, &buffer);
}

void spmd_run_print(struct process *process, struct step *step)
{
    const struct spmd_string *format = op_attr(step->op, "format_str")->text;
    struct spmd_text *text = scratch_text(process);
    uint32_t printed = 0;
    for (size_t i = 0; i < format->length; i++) {
        if (format->text[i] != '{' || format->text[i + 1] != '}' ||
            printed == step->op->operand_count) {
            append_char(text, format->text[i]);
            continue;
        }
        const struct spmd_type *type = op_operand(step->op, printed)->type;
        const struct cell *value = operand_of(process, step, printed++);
        size_t start = text->length;
        spmd_warn_if_uninitialised(process, value->mark);
        if (type->kind == TYPE_MEMREF)
            append_text(process, text, value, type);
        else if (type->kind == TYPE_FLOAT)
            spmd_append_format(text, "%g", real_of_bits(value->bits));
        else
            spmd_append_integer(text, type_is_integer(type, 1) ? value->bits & 1 : value->bits);
        if (type->kind == TYPE_FLOAT)
            restore_full_stop(text, start);
        i++;
    }
    spmd_write_output(process, 1, text->bytes, text->length);
}

static bool has_flag(const struct field *field, char flag)
{
    return strchr(field->flags, flag) != NULL;
}

static void add_flag(struct field *field, char flag)
{
    if (flag != '\'' && !has_flag(field, flag))
        field->flags[strlen(field->flags)] = flag;
}

static struct cell read_value(struct call *call, uint32_t argument, int64_t size)
{
    struct cell value = spmd_variable_argument(call, argument, size);
    call->mark = mix_marks(call->mark, value.mark);
    return value;
}

static int64_t read_amount(struct call *call, char **format, uint32_t *argument)
{
    if (**format != '*')
        return **format >= '0' && **format <= '9' ? strtoll(*format, format, 10) : 0;
    ++*format;
    return sign_extend(read_value(call, (*argument)++, 4).bits, 32);
}

/* Reads what follows a `%`, and leaves `*position` at its letter. */
static struct field read_field(struct call *call, size_t *position, uint32_t *argument)
{
    struct field field = {.precision = -1, .bits = 32};
    char *format = text_at(call, *position);
    for (; *format && strchr("-+ #0'", *format); format++)
        add_flag(&field, *format);
    field.width = read_amount(call, &format, argument);
    if (field.width < 0)
        add_flag(&field, '-');
    field.width = llabs(field.width);
    if (*format == '.') {
        format++;
        field.precision = read_amount(call, &format, argument);
    }
    for (; *format && strchr("hljzt", *format); format++)
        field.bits = *format != 'h' ? 64 : field.bits == 32 ? 16 : 8;
    field.letter = *format;
    *position = (size_t)(format - text_at(call, 0));
    return field;
}

/* Widens the text from `start` on, with zeros after its sign and base or with spaces. */
static void pad(struct spmd_text *text, size_t start, const struct field *field, bool is_number)
{
    size_t length = text->length - start;
    if (length >= (size_t)field->width)
        return;
    size_t missing = (size_t)field->width - length;
    spmd_reserve_text(text, missing);
    char *at = spmd_finish_text(text) + start;
    bool has_zeros = is_number && has_flag(field, '0') && !has_flag(field, '-');
    if (has_flag(field, '-'))
        at += length;
    if (has_zeros)
        at += strspn(at, "+- ");
    if (has_zeros && at[0] == '0' && (at[1] == 'x' || at[1] == 'X'))
        at += 2;
    memmove(at + missing, at, (size_t)(text->bytes + text->length - at));
    memset(at, has_zeros ? '0' : ' ', missing);
    text->length += missing;
}

static void append_number(struct spmd_text *text, const struct field *field, int64_t bits)
{
    bool is_real = !strchr("diouxX", field->letter);
    size_t start = text->length;
    char format[16];
    (void)snprintf(format, sizeof format, "%%%s.*%s%c", field->flags, is_real ? "" : "j",
                   field->letter);
    int precision = (int)field->precision;
    if (is_real)
        spmd_append_real(text, format, precision, bits);
    else if (strchr("di", field->letter))
        spmd_append_format(text, format, precision, (intmax_t)sign_extend(bits, field->bits));
    else
        spmd_append_format(text, format, precision, (uintmax_t)zero_extend(bits, field->bits));
    pad(text, start, field, is_real ? isfinite(real_of_bits(bits)) : precision < 0);
}

/* Returns false for a conversion that is not supported. */
static bool append_field(struct call *call, const struct field *field, uint32_t argument)
{
    struct spmd_text *text = &call->process->machine->text;
    size_t start = text->length;
    if (!field->letter || !strchr("diouxXaAeEfFgGcsp", field->letter) ||
        field->width > WIDEST_FIELD || field->precision > WIDEST_FIELD ||
        (field->bits != 32 && strchr("cs", field->letter)))
        return false;
    bool is_narrow = strchr("diouxXc", field->letter) && field->bits < 64;
    struct cell value = read_value(call, argument, is_narrow ? 4 : 8);
    int64_t bits = value.bits;
    if (field->letter == 'c')
        append_char(text, (char)bits);
    else if (field->letter == 's' && bits)
        spmd_append_string_at(call, value, field->precision < 0 ? INT64_MAX : field->precision);
    else if (field->letter == 'p' && bits)
        spmd_append_format(text, "0x%" PRIx64, (uint64_t)bits);
    else if (strchr("sp", field->letter))
        append_string(text, field->letter == 's' ? "(null)" : "(nil)");
    else
        append_number(text, field, bits);
    pad(text, start, field, false);
    call->process->machine->steps += (int64_t)(text->length - start);
    return true;
}

/* Appends what the format makes of the arguments after it, and returns where that
 * starts. Returns 0 if the call has been dealt with otherwise. */
static size_t expand_format(struct call *call)
{
    uint32_t argument = (uint32_t)variant_of(call) & FORMAT_POSITION;
    if (variant_of(call) & TAKES_LIST)
        spmd_open_argument_list(call, argument + 1);
    struct spmd_text *text = &call->process->machine->text;
    size_t position = spmd_string_argument(call, argument++, INT64_MAX);
    size_t start = text->length;
    for (; text->bytes[position]; position++) {
        if (text->bytes[position] != '%' || text->bytes[++position] == '%') {
            append_char(text, text->bytes[position]);
            continue;
        }
        struct field field = read_field(call, &position, &argument);
        if (append_field(call, &field, argument++))
            continue;
        if (is_searching(call->process))
            spmd_call_opaque(call);
        else
            spmd_give_up(call->process, "a conversion in the format \"%s\" is not supported",
                         text_at(call, 0));
        return 0;
    }
    return start;
}

static void call_printf(struct call *call)
{
    struct file *file = spmd_file_argument(
        call, variant_of(call) & TAKES_FILE ? spmd_argument(call, 0) : standard_file(FILE_OUTPUT));
    size_t start = file ? expand_format(call) : 0;
    if (!start)
        return;
    size_t length = call->process->machine->text.length - start;
    spmd_warn_if_uninitialised(call->process, call->mark);
    return_integer(call,
                   spmd_put_bytes(call, file, text_at(call, start), length) ? (int64_t)length : -1);
}

static void call_sprintf(struct call *call)
{
    int64_t room = variant_of(call) & TAKES_ROOM ? limit_argument(call, 1) : INT64_MAX;
    size_t start = expand_format(call);
    if (!start || spmd_yields_to_doubt(call))
        return;
    int64_t length = (int64_t)(call->process->machine->text.length - start);
    size_t kept = (size_t)(length < room ? length + 1 : room);
    struct cell target = spmd_argument(call, 0);
    if (variant_of(call) & ALLOCATES) {
        target = spmd_create_object(call->process, OBJECT_HEAP, plain_cell(length + 1), MARK_PLAIN);
        spmd_store_integer(call->process, spmd_argument(call, 0), 8, target);
    }
    char *bytes = text_at(call, start);
    if (kept)
        bytes[kept - 1] = '\0';
    spmd_write_bytes(call, target, bytes, kept);
    return_integer(call, length);
}

const struct library_function spmd_format_functions[] = {
    {"printf", call_printf, 0, NULL},
    {"vprintf", call_printf, TAKES_LIST, NULL},
    {"fprintf", call_printf, 1 | TAKES_FILE, NULL},
    {"vfprintf", call_printf, 1 | TAKES_FILE | TAKES_LIST, NULL},
    {"sprintf", call_sprintf, 1, NULL},
    {"vsprintf", call_sprintf, 1 | TAKES_LIST, NULL},
    {"snprintf", call_sprintf, 2 | TAKES_ROOM, NULL},
    {"vsnprintf", call_sprintf, 2 | TAKES_ROOM | TAKES_LIST, NULL},
    {"asprintf", call_sprintf, 1 | ALLOCATES, NULL},
    {"vasprintf", call_sprintf, 1 | ALLOCATES | TAKES_LIST, NULL},
    {"__printf_chk", call_printf, 1, NULL},
    {"__vprintf_chk", call_printf, 1 | TAKES_LIST, NULL},
    {"__fprintf_chk", call_printf, 2 | TAKES_FILE, NULL},
    {"__vfprintf_chk", call_printf, 2 | TAKES_FILE | TAKES_LIST, NULL},
    {"__sprintf_chk", call_sprintf, 3, NULL},
    {"__vsprintf_chk", call_sprintf, 3 | TAKES_LIST, NULL},
    {"__snprintf_chk", call_sprintf, 4 | TAKES_ROOM, NULL},
    {"__vsnprintf_chk", call_sprintf, 4 | TAKES_ROOM | TAKES_LIST, NULL},
    {0},
};
