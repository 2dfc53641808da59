/* Output to C++ streams, and input from them, in the C locale. */
#include "simulator/libc/cxx_streams.h"
#include "support/symbols.h"

#include <inttypes.h>

enum {
    WIDEST_FIELD = 1 << 20,
    COUNT_IN_ISTREAM = 8,
};

/* Returns false if nothing is to be written: the stream has failed, or nobody will see it. */
static bool begin_output(const struct cxx_stream *stream)
{
    struct call *call = stream->call;
    if (stream->file && spmd_use_file(call, stream->file))
        return !spmd_read_ios(stream, IOS_STATE);
    if (!stream->file)
        spmd_add_ios_state(stream, IOS_BAD);
    return false;
}

static void put_piece(const struct cxx_stream *stream, struct piece piece)
{
    struct call *call = stream->call;
    spmd_warn_if_uninitialised(call->process, call->mark);
    if (is_guessing(call))
        stream->file->mark = call->mark;
    else if (!spmd_put_bytes(call, stream->file, text_at(call, piece.start), piece.length))
        spmd_add_ios_state(stream, IOS_BAD);
}

/* Writes the machine's text as one field. Internal padding goes after `prefix` characters. */
static void put_field(const struct cxx_stream *stream, size_t prefix)
{
    struct call *call = stream->call;
    struct piece whole = piece_since(call, 0);
    int64_t flags = spmd_read_ios(stream, IOS_FLAGS);
    int64_t width = spmd_read_ios(stream, IOS_WIDTH);
    char fill = (char)spmd_read_ios(stream, IOS_FILL);
    for (int64_t i = (int64_t)whole.length; i < width && i < WIDEST_FIELD; i++)
        append_char(&call->process->machine->text, fill);
    size_t before = flags & IOS_LEFT ? whole.length : flags & IOS_INTERNAL ? prefix : 0;
    put_piece(stream, (struct piece){0, before});
    put_piece(stream, piece_since(call, whole.length));
    put_piece(stream, (struct piece){before, whole.length - before});
    spmd_write_ios(stream, IOS_WIDTH, 0);
}

static void append_real(const struct cxx_stream *stream, int64_t flags, int64_t bits)
{
    int64_t precision = spmd_read_ios(stream, IOS_PRECISION);
    size_t style = !!(flags & IOS_FIXED) + 2U * !!(flags & IOS_SCIENTIFIC);
    const char *format = spmd_format(
        stream->call->process->machine->arena, "%%%s%s.*%c", flags & IOS_SHOWPOS ? "+" : "",
        flags & IOS_SHOWPOINT ? "#" : "", (flags & IOS_UPPERCASE ? "GFEA" : "gfea")[style]);
    spmd_append_real(&stream->call->process->machine->text, format,
                     style == 3 || precision < 0 || precision > WIDEST_FIELD ? -1 : (int)precision,
                     bits);
}

static void append_integer(struct spmd_text *text, struct number_type type, int64_t flags,
                           int64_t bits)
{
    uint64_t magnitude = zero_extend(bits, 8 * (uint32_t)type.size);
    bool is_upper = flags & IOS_UPPERCASE;
    if (flags & IOS_SHOWBASE && magnitude && flags & (IOS_HEXADECIMAL | IOS_OCTAL))
        append_string(text, flags & IOS_OCTAL ? "0" : is_upper ? "0X" : "0x");
    if (flags & IOS_HEXADECIMAL)
        spmd_append_format(text, is_upper ? "%" PRIX64 : "%" PRIx64, magnitude);
    else if (flags & IOS_OCTAL)
        spmd_append_format(text, "%" PRIo64, magnitude);
    else if (type.kind == NUMBER_SIGNED)
        spmd_append_format(text, flags & IOS_SHOWPOS ? "%+" PRId64 : "%" PRId64, bits);
    else
        spmd_append_format(text, "%" PRIu64, magnitude);
}

static void call_put_number(struct call *call)
{
    struct spmd_text *text = &call->process->machine->text;
    struct cxx_stream stream = spmd_find_cxx_stream(call);
    char letter = call->name[variant_of(call) ? (size_t)variant_of(call) : strlen(call->name) - 1];
    struct number_type type = spmd_find_number_type(letter);
    if (!begin_output(&stream))
        return;
    int64_t flags = spmd_read_ios(&stream, IOS_FLAGS);
    int64_t bits = spmd_integer_argument(call, 1);
    if (letter == 'v')
        append_integer(text, spmd_find_number_type('m'), IOS_HEXADECIMAL | IOS_SHOWBASE, bits);
    else if (!type.size)
        spmd_call_opaque(call);
    else if (letter == 'b')
        append_string(text, flags & IOS_BOOLALPHA ? (bits ? "true" : "false") : (bits ? "1" : "0"));
    else if (type.kind >= NUMBER_DOUBLE)
        append_real(&stream, flags, bits);
    else
        append_integer(text, type, flags, bits);
    put_field(&stream, strspn(text_at(call, 0), "+-"));
}

enum text_source {
    SOURCE_CHARACTER,
    SOURCE_TERMINATED,
    SOURCE_COUNTED,
    SOURCE_STRING,
    UNFORMATTED = 1 << 2,
};

static void call_put_text(struct call *call)
{
    struct cxx_stream stream = spmd_find_cxx_stream(call);
    int source = variant_of(call) & ~UNFORMATTED;
    if (!begin_output(&stream))
        return;
    if (source == SOURCE_CHARACTER)
        append_char(&call->process->machine->text, (char)spmd_integer_argument(call, 1));
    else if (source == SOURCE_TERMINATED)
        spmd_append_string_at(call, spmd_argument(call, 1), INT64_MAX);
    else if (source == SOURCE_COUNTED)
        spmd_read_counted(call, spmd_argument(call, 1), spmd_argument(call, 2));
    else
        spmd_read_cxx_string(call, spmd_argument(call, 1));
    if (variant_of(call) & UNFORMATTED)
        put_piece(&stream, piece_since(call, 0));
    else
        put_field(&stream, 0);
}

static void call_put_buffer(struct call *call)
{
    struct cxx_stream stream = spmd_find_cxx_stream(call);
    struct cell buffer = spmd_argument(call, 1);
    if (!has_tag(spmd_integer_argument(call, 1), TAG_FILE)) {
        spmd_call_opaque(call);
        return;
    }
    struct file *source = spmd_find_file(call->process, buffer);
    bool is_empty = !source || !spmd_use_file(call, source) ||
                    !spmd_take_bytes(call, source, INT64_MAX, END_OF_FILE);
    if (begin_output(&stream))
        put_piece(&stream, piece_since(call, 0));
    if (is_empty)
        spmd_add_ios_state(&stream, IOS_FAILED);
}

/* Returns false if nothing can be read. The call's mark tells whether that is only not known. */
static bool begin_input(const struct cxx_stream *stream, bool skips_space)
{
    struct call *call = stream->call;
    bool is_good = !spmd_read_ios(stream, IOS_STATE) && stream->file;
    if (stream->file && (!spmd_use_file(call, stream->file) || is_guessing(call))) {
        stream->file->mark = call->mark;
        is_good = false;
    }
    if (is_good && skips_space && spmd_read_ios(stream, IOS_FLAGS) & IOS_SKIPWS)
        spmd_skip_space(stream->file);
    if (is_good)
        stream->file->has_met_end = false;
    if (is_good && (!skips_space || spmd_peek_byte(stream->file, 0) != END_OF_FILE))
        return true;
    spmd_add_ios_state(stream, is_good ? IOS_FAILED | IOS_END : IOS_FAILED);
    return false;
}

static void end_input(const struct cxx_stream *stream, bool has_failed)
{
    spmd_add_ios_state(stream,
                       (stream->file->has_met_end ? IOS_END : 0) | (has_failed ? IOS_FAILED : 0));
}

static void apply_manipulator(struct call *call, const char *name)
{
    struct cxx_stream stream = spmd_find_cxx_stream(call);
    bool ends_line = spmd_matches_pattern("_ZSt4endl*", name);
    if ((ends_line || spmd_matches_pattern("_ZSt4ends*", name)) && begin_output(&stream)) {
        append_char(&call->process->machine->text, ends_line ? '\n' : '\0');
        put_piece(&stream, piece_since(call, 0));
    } else if (spmd_matches_pattern("_ZSt2ws*", name) && begin_input(&stream, false)) {
        spmd_skip_space(stream.file);
        end_input(&stream, false);
    }
}

static void call_manipulator(struct call *call)
{
    apply_manipulator(call, call->name);
}

static void call_manipulate(struct call *call)
{
    struct cell function = spmd_argument(call, 1);
    const struct symbol *symbol = spmd_symbol_at(call->process->machine->program, function.bits);
    struct cxx_stream stream = spmd_find_cxx_stream(call);
    struct cell argument = strstr(call->name, "ios") ? stream.base : spmd_argument(call, 0);
    if (spmd_call_back(call, function, &argument, 1, NULL, NULL))
        return;
    if (symbol && spmd_find_external(spmd_symbol_name(symbol->op)))
        apply_manipulator(call, spmd_symbol_name(symbol->op)->text);
    else
        spmd_call_opaque(call);
}

static void doubt_target(struct call *call, int64_t size)
{
    if (is_guessing(call))
        spmd_blur(call->process, spmd_argument(call, 1), size, call->mark);
}

static void call_get_number(struct call *call)
{
    struct cxx_stream stream = spmd_find_cxx_stream(call);
    struct number_type type = spmd_find_number_type(call->name[strlen(call->name) - 1]);
    if (!type.size) {
        spmd_call_opaque(call);
    } else if (begin_input(&stream, true)) {
        int64_t flags = spmd_read_ios(&stream, IOS_FLAGS);
        int base = flags & IOS_HEXADECIMAL ? 16 : flags & IOS_OCTAL ? 8 : 10;
        struct number number = spmd_scan_number(stream.file, SIZE_MAX, type.kind, base);
        spmd_store_number(call, spmd_argument(call, 1), type.kind, type.size, number.bits);
        end_input(&stream, !number.length);
    }
    doubt_target(call, type.size);
}

/* The variant says whether white space is skipped. Without a target, the byte is the result. */
static void call_get_character(struct call *call)
{
    struct cxx_stream stream = spmd_find_cxx_stream(call);
    int byte = END_OF_FILE;
    if (begin_input(&stream, variant_of(call))) {
        byte = spmd_take_byte(stream.file);
        end_input(&stream, byte == END_OF_FILE);
    }
    if (call->count < 2)
        return_integer(call, byte);
    else if (byte != END_OF_FILE || is_guessing(call))
        spmd_store_number(call, spmd_argument(call, 1), NUMBER_SIGNED, 1, byte);
}

static void call_peek(struct call *call)
{
    struct cxx_stream stream = spmd_find_cxx_stream(call);
    int byte = END_OF_FILE;
    if (begin_input(&stream, false)) {
        byte = spmd_peek_byte(stream.file, 0);
        end_input(&stream, false);
    }
    return_integer(call, byte);
}

static void call_get_word(struct call *call)
{
    struct cxx_stream stream = spmd_find_cxx_stream(call);
    bool reads = begin_input(&stream, true);
    for (int byte = 0;
         reads && (byte = spmd_peek_byte(stream.file, 0)) != END_OF_FILE && !is_white_space(byte);)
        spmd_take_bytes(call, stream.file, 1, END_OF_FILE);
    if (reads)
        end_input(&stream, false);
    if (reads || is_guessing(call))
        spmd_assign_cxx_string(call, spmd_argument(call, 1), piece_since(call, 0));
}

/* Reads into the machine's text, and drops the delimiter. Returns the bytes taken. */
static int64_t take_line(struct call *call, struct file *file, int64_t limit, uint32_t position)
{
    struct spmd_text *text = &call->process->machine->text;
    int delimiter = position < call->count ? (uint8_t)spmd_integer_argument(call, position) : '\n';
    int64_t count = spmd_take_bytes(call, file, limit, delimiter);
    if (count && (uint8_t)text->bytes[count - 1] == delimiter)
        text->length--;
    else if (count == limit && spmd_peek_byte(file, 0) == delimiter)
        count += spmd_take_byte(file) == delimiter;
    return count;
}

static void call_getline(struct call *call)
{
    struct cxx_stream stream = spmd_find_cxx_stream(call);
    bool reads = begin_input(&stream, false);
    if (reads)
        end_input(&stream, !take_line(call, stream.file, INT64_MAX, 2));
    if (reads || is_guessing(call))
        spmd_assign_cxx_string(call, spmd_argument(call, 1), piece_since(call, 0));
}

/* The variant says whether it reads a line, with a terminator. */
static void call_read(struct call *call)
{
    struct cxx_stream stream = spmd_find_cxx_stream(call);
    int64_t room = spmd_integer_argument(call, 2);
    int64_t count = 0;
    if (begin_input(&stream, false)) {
        count = variant_of(call) ? take_line(call, stream.file, room - 1, 3)
                                 : spmd_take_bytes(call, stream.file, room, END_OF_FILE);
        size_t length = call->process->machine->text.length;
        bool is_cut = (int64_t)length == count && !stream.file->has_met_end;
        spmd_write_bytes(call, spmd_argument(call, 1), text_at(call, 0),
                         length + !!variant_of(call));
        end_input(&stream, variant_of(call) ? !count || is_cut : count < room);
    }
    doubt_target(call, is_doubtful(spmd_argument(call, 2).mark) ? INT64_MAX : room);
    store_word(call, spmd_argument(call, 0), COUNT_IN_ISTREAM, make_cell(count, call->mark));
}

static void call_gcount(struct call *call)
{
    spmd_return_cell(call, load_word(call, spmd_argument(call, 0), COUNT_IN_ISTREAM));
}

static void call_ignore(struct call *call)
{
    struct cxx_stream stream = spmd_find_cxx_stream(call);
    int64_t limit = call->count > 1 ? spmd_integer_argument(call, 1) : 1;
    int delimiter = call->count > 2 ? (int)spmd_integer_argument(call, 2) : END_OF_FILE;
    if (!begin_input(&stream, false))
        return;
    spmd_take_bytes(call, stream.file, limit, delimiter);
    end_input(&stream, false);
}

static void call_unget(struct call *call)
{
    struct cxx_stream stream = spmd_find_cxx_stream(call);
    spmd_write_ios(&stream, IOS_STATE, spmd_read_ios(&stream, IOS_STATE) & ~IOS_END);
    if (begin_input(&stream, false))
        stream.file->position -= stream.file->position > 0;
}

static void call_seek(struct call *call)
{
    struct cxx_stream stream = spmd_find_cxx_stream(call);
    int64_t offset = spmd_integer_argument(call, 1);
    int64_t origin = strstr(call->name, "Seekdir") ? spmd_integer_argument(call, 2) : 0;
    spmd_write_ios(&stream, IOS_STATE, spmd_read_ios(&stream, IOS_STATE) & ~IOS_END);
    if (begin_input(&stream, false))
        end_input(&stream, !spmd_seek_file(stream.file, offset, origin));
}

static void call_tell(struct call *call)
{
    struct cxx_stream stream = spmd_find_cxx_stream(call);
    int64_t position = begin_input(&stream, false) ? stream.file->position : -1;
    spmd_return_pair(call, make_cell(position, call->mark), plain_cell(0));
}

const struct library_function spmd_cxx_transfer_functions[] = {
    {"_ZNS???EPFR*", call_manipulate, 0, NULL},
    {"_ZSt4end?I*", call_manipulator, 0, NULL},
    {"_ZSt5flushI*", call_manipulator, 0, NULL},
    {"_ZSt2wsI*", call_manipulator, 0, NULL},
    {"_ZNSo5flushEv", call_manipulator, 0, NULL},
    {"_ZNSolsEPSt15basic_streambuf*", call_put_buffer, 0, NULL},
    {"_ZNSolsE*", call_put_number, 0, NULL},
    /* The variant is where the name has the letter of the type. */
    {"_ZNSo9_M_insertI*", call_put_number, sizeof "_ZNSo9_M_insertI" - 1, NULL},
    {"_ZNSo3putEc", call_put_text, SOURCE_CHARACTER | UNFORMATTED, NULL},
    {"_ZNSo5writeEPKcl", call_put_text, SOURCE_COUNTED | UNFORMATTED, NULL},
    {"_ZSt16__ostream_insertI*", call_put_text, SOURCE_COUNTED, NULL},
    {"_ZStlsI*12basic_stringI*", call_put_text, SOURCE_STRING, NULL},
    {"_ZStlsI*ES5_PK?", call_put_text, SOURCE_TERMINATED, NULL},
    {"_ZStlsI*ES5_?", call_put_text, SOURCE_CHARACTER, NULL},
    {"_ZNSirsER?", call_get_number, 0, NULL},
    {"_ZStrsI*12basic_stringI*", call_get_word, 0, NULL},
    {"_ZStrsI*ES6_RS3_", call_get_character, true, NULL},
    {"_ZNSi3getEv", call_get_character, false, NULL},
    {"_ZNSi3getERc", call_get_character, false, NULL},
    {"_ZNSi4peekEv", call_peek, 0, NULL},
    {"_ZSt7getlineI*", call_getline, 0, NULL},
    {"_ZNSi7getlineEPcl*", call_read, true, NULL},
    {"_ZNSi4readEPcl", call_read, false, NULL},
    {"_ZNKSi6gcountEv", call_gcount, 0, NULL},
    {"_ZNSi6ignoreE*", call_ignore, 0, NULL},
    {"_ZNSi5ungetEv", call_unget, 0, NULL},
    {"_ZNSi7putbackEc", call_unget, 0, NULL},
    {"_ZNSi5seekgE*", call_seek, 0, NULL},
    {"_ZNSi5tellgEv", call_tell, 0, NULL},
    {0},
};
