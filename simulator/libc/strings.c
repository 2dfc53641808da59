/* The functions of string.h and ctype.h, in the C locale. */
#include "simulator/inputs.h"
#include "simulator/libc/library.h"

enum string_variant {
    BOUNDED = 1 << 0, /* The last argument limits the length. */
    FOLDED = 1 << 1,  /* Case does not matter. */
    APPENDS = 1 << 2,
    FROM_END = 1 << 3,
    COMPLEMENT = 1 << 4,
    GIVES_POINTER = 1 << 5,
};

/* With glibc's values, which the tests of characters return. */
enum character_class {
    UPPER = 1 << 8,
    LOWER = 1 << 9,
    LETTER = 1 << 10,
    DIGIT = 1 << 11,
    HEXADECIMAL = 1 << 12,
    SPACE = 1 << 13,
    PRINTABLE = 1 << 14,
    VISIBLE = 1 << 15,
    BLANK = 1 << 0,
    CONTROL = 1 << 1,
    PUNCTUATION = 1 << 2,
    LETTER_OR_DIGIT = 1 << 3,
};

/* A table of glibc's has entries for these characters, after a pointer to that of 0. */
enum {
    FIRST_IN_TABLE = -128,
    TABLE_LENGTH = 384,
};

static int classes_of(int64_t character)
{
    if (character < 0 || character > INT8_MAX)
        return 0;
    int kind = character >= 'A' && character <= 'Z'   ? UPPER | LETTER | LETTER_OR_DIGIT
               : character >= 'a' && character <= 'z' ? LOWER | LETTER | LETTER_OR_DIGIT
               : character >= '0' && character <= '9' ? DIGIT | LETTER_OR_DIGIT
               : character < ' ' || character > '~'   ? CONTROL
               : character == ' '                     ? PRINTABLE
                                                      : PUNCTUATION;
    return kind | (kind & (LETTER_OR_DIGIT | PUNCTUATION) ? VISIBLE | PRINTABLE : 0) |
           (kind & DIGIT || (kind & LETTER && (character | ' ') <= 'f') ? HEXADECIMAL : 0) |
           (is_white_space(character) ? SPACE : 0) |
           (character == ' ' || character == '\t' ? BLANK : 0);
}

/* Gives a letter of the class the other case. */
static int64_t swap_case(int64_t character, int from)
{
    return classes_of(character) & from ? character ^ ('a' - 'A') : character;
}

static void call_classify(struct call *call)
{
    return_integer(call, classes_of(spmd_integer_argument(call, 0)) & variant_of(call));
}

static void call_change_case(struct call *call)
{
    return_integer(call, swap_case(spmd_integer_argument(call, 0), variant_of(call)));
}

/* The variant is the class whose case the table swaps, or 0 for the table of classes. */
static void fill_table(struct call *call, struct cell table)
{
    int64_t size = variant_of(call) ? 4 : 2;
    struct cell middle = address_after(table, 8 - FIRST_IN_TABLE * size);
    spmd_store_integer(call->process, table, 8, middle);
    for (int64_t i = FIRST_IN_TABLE; i < FIRST_IN_TABLE + TABLE_LENGTH; i++)
        spmd_store_integer(
            call->process, address_after(middle, i * size), size,
            plain_cell(variant_of(call) ? swap_case(i, variant_of(call)) : classes_of(i)));
}

static void call_locate_table(struct call *call)
{
    const char *name = !variant_of(call)           ? "=classes"
                       : variant_of(call) == UPPER ? "=lower"
                                                   : "=upper";
    spmd_return_cell(call, spmd_library_state(call, name, 8 + 4 * TABLE_LENGTH, fill_table));
}

static int64_t read_limit(struct call *call, uint32_t index)
{
    return variant_of(call) & BOUNDED ? limit_argument(call, index) : INT64_MAX;
}

/* Reads the first two arguments, and suggests each as the value of the other if that is an input.
 * Returns false if the call has been dealt with. */
static bool read_pair(struct call *call, int64_t limit, const char **strings)
{
    uint8_t mark = call->mark;
    uint8_t marks[2];
    size_t starts[2];
    for (uint32_t i = 0; i < 2; i++) {
        call->mark = MARK_PLAIN;
        starts[i] = spmd_string_argument(call, i, limit);
        marks[i] = call->mark;
    }
    call->mark = mix_marks(mark, mix_marks(marks[0], marks[1]));
    if (spmd_yields_to_doubt(call))
        return false;
    for (uint32_t i = 0; i < 2; i++) {
        strings[i] = text_at(call, starts[i]);
        if (!is_input(marks[i]))
            spmd_suggest_text(call->process, marks[!i], strings[i]);
    }
    /* No nearby number would change the outcome. */
    call->mark = is_doubtful(call->mark) ? call->mark : MARK_PLAIN;
    return true;
}

/* Points into the first argument, or is null for a negative offset. */
static void return_position(struct call *call, int64_t offset)
{
    spmd_return_cell(call,
                     offset < 0 ? plain_cell(0) : address_after(spmd_argument(call, 0), offset));
}

static void call_strcmp(struct call *call)
{
    const char *strings[2];
    if (!read_pair(call, read_limit(call, 2), strings))
        return;
    int from = variant_of(call) & FOLDED ? UPPER : 0;
    int64_t difference = 0;
    size_t i = 0;
    do
        difference =
            swap_case((uint8_t)strings[0][i], from) - swap_case((uint8_t)strings[1][i], from);
    while (!difference && strings[0][i++]);
    return_integer(call, difference);
}

static void call_strstr(struct call *call)
{
    const char *strings[2];
    if (!read_pair(call, INT64_MAX, strings))
        return;
    for (size_t i = 0; variant_of(call) & FOLDED && i < call->process->machine->text.length; i++)
        *text_at(call, i) = (char)swap_case(*text_at(call, i), UPPER);
    const char *found = strstr(strings[0], strings[1]);
    return_position(call, found ? found - strings[0] : -1);
}

static void call_strspn(struct call *call)
{
    const char *strings[2];
    if (!read_pair(call, INT64_MAX, strings))
        return;
    size_t span = (variant_of(call) & COMPLEMENT ? strcspn : strspn)(strings[0], strings[1]);
    if (variant_of(call) & GIVES_POINTER)
        return_position(call, strings[0][span] ? (int64_t)span : -1);
    else
        return_integer(call, (int64_t)span);
}

static void call_strchr(struct call *call)
{
    int wanted = (int)spmd_integer_argument(call, 1);
    const char *string = text_at(call, spmd_string_argument(call, 0, INT64_MAX));
    const char *found =
        variant_of(call) & FROM_END ? strrchr(string, wanted) : strchr(string, wanted);
    if (!spmd_yields_to_doubt(call))
        return_position(call, found ? found - string : -1);
}

static int64_t measure(struct call *call, int64_t limit)
{
    return (int64_t)strlen(text_at(call, spmd_string_argument(call, 0, limit)));
}

static void call_strlen(struct call *call)
{
    return_integer(call, measure(call, read_limit(call, 1)));
}

static void call_strcpy(struct call *call)
{
    int64_t limit = read_limit(call, 2);
    bool appends = variant_of(call) & APPENDS;
    struct cell target =
        address_after(spmd_argument(call, 0), appends ? measure(call, INT64_MAX) : 0);
    const char *source = text_at(call, spmd_string_argument(call, 1, limit));
    if (spmd_yields_to_doubt(call))
        return;
    int64_t length = (int64_t)strlen(source);
    spmd_write_bytes(call, target, source, (size_t)length);
    spmd_fill_memory(call->process, address_after(target, length), make_cell(0, call->mark),
                     variant_of(call) == BOUNDED ? limit - length : 1);
    return_position(call, variant_of(call) & FROM_END ? length : 0);
}

static void call_strdup(struct call *call)
{
    int64_t size = measure(call, read_limit(call, 1)) + 1;
    struct cell copy = spmd_create_object(call->process, OBJECT_HEAP, make_cell(size, call->mark),
                                          MARK_UNINITIALISED);
    if (!is_doubtful(call->mark) || !is_searching(call->process))
        spmd_write_bytes(call, copy, text_at(call, 0), (size_t)size);
    spmd_return_cell(call, copy);
}

static int64_t read_byte(struct call *call, uint32_t argument, int64_t offset)
{
    struct cell byte =
        spmd_load_integer(call->process, address_after(spmd_argument(call, argument), offset), 1);
    call->mark = mix_marks(call->mark, byte.mark);
    call->process->machine->steps++;
    return byte.bits & 0xff;
}

static bool can_read_on(const struct call *call)
{
    return is_running(call->process) && !(is_doubtful(call->mark) && is_searching(call->process));
}

static void call_memcmp(struct call *call)
{
    int64_t size = limit_argument(call, 2);
    int64_t difference = 0;
    for (int64_t i = 0; i < size && !difference && can_read_on(call); i++) {
        difference = read_byte(call, 0, i);
        difference -= read_byte(call, 1, i);
    }
    return_integer(call, difference);
}

static void call_memchr(struct call *call)
{
    int64_t wanted = spmd_integer_argument(call, 1) & 0xff;
    int64_t size = limit_argument(call, 2);
    int64_t offset = 0;
    while (offset < size && can_read_on(call) && read_byte(call, 0, offset) != wanted)
        offset++;
    if (!spmd_yields_to_doubt(call))
        return_position(call, offset < size ? offset : -1);
}

const struct library_function spmd_string_functions[] = {
    {"isalnum", call_classify, LETTER_OR_DIGIT, NULL},
    {"isalpha", call_classify, LETTER, NULL},
    {"isdigit", call_classify, DIGIT, NULL},
    {"islower", call_classify, LOWER, NULL},
    {"isspace", call_classify, SPACE, NULL},
    {"isupper", call_classify, UPPER, NULL},
    {"isblank", call_classify, BLANK, NULL},
    {"iscntrl", call_classify, CONTROL, NULL},
    {"isgraph", call_classify, VISIBLE, NULL},
    {"isprint", call_classify, PRINTABLE, NULL},
    {"ispunct", call_classify, PUNCTUATION, NULL},
    {"isxdigit", call_classify, HEXADECIMAL, NULL},
    {"__ctype_b_loc", call_locate_table, 0, NULL},
    {"__ctype_tolower_loc", call_locate_table, UPPER, NULL},
    {"__ctype_toupper_loc", call_locate_table, LOWER, NULL},
    {"tolower", call_change_case, UPPER, NULL},
    {"toupper", call_change_case, LOWER, NULL},
    {"strcmp", call_strcmp, 0, NULL},
    {"strncmp", call_strcmp, BOUNDED, NULL},
    {"strcasecmp", call_strcmp, FOLDED, NULL},
    {"strncasecmp", call_strcmp, FOLDED | BOUNDED, NULL},
    {"strstr", call_strstr, 0, NULL},
    {"strspn", call_strspn, 0, NULL},
    {"strcspn", call_strspn, COMPLEMENT, NULL},
    {"strpbrk", call_strspn, COMPLEMENT | GIVES_POINTER, NULL},
    {"strchr", call_strchr, 0, NULL},
    {"strrchr", call_strchr, FROM_END, NULL},
    {"strlen", call_strlen, 0, NULL},
    {"strnlen", call_strlen, BOUNDED, NULL},
    {"strcpy", call_strcpy, 0, NULL},
    {"strncpy", call_strcpy, BOUNDED, NULL},
    {"strcat", call_strcpy, APPENDS, NULL},
    {"strncat", call_strcpy, APPENDS | BOUNDED, NULL},
    {"strdup", call_strdup, 0, NULL},
    {"strndup", call_strdup, BOUNDED, NULL},
    {"stpcpy", call_strcpy, FROM_END, NULL},
    {"__strcpy_chk", call_strcpy, 0, NULL},
    {"__strncpy_chk", call_strcpy, BOUNDED, NULL},
    {"__strcat_chk", call_strcpy, APPENDS, NULL},
    {"__strncat_chk", call_strcpy, APPENDS | BOUNDED, NULL},
    {"strcoll", call_strcmp, 0, NULL},
    {"strcasestr", call_strstr, FOLDED, NULL},
    {"index", call_strchr, 0, NULL},
    {"rindex", call_strchr, FROM_END, NULL},
    {"bcmp", call_memcmp, 0, NULL},
    {"memcmp", call_memcmp, 0, NULL},
    {"memchr", call_memchr, 0, NULL},
    {0},
};
