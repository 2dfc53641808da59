/* Making, opening and asking C++ streams. */
#include "simulator/libc/cxx_streams.h"
#include "support/symbols.h"

enum {
    BASE_OFFSET_IN_TABLE = 24, /* Before the address that an object holds. */
    OUTPUT_HALF = 16,          /* Of an iostream. */
    DEFAULT_PRECISION = 6,
};

enum open_mode {
    OPEN_APPEND = 1 << 0,
    OPEN_AT_END = 1 << 1,
    OPEN_IN = 1 << 3,
    OPEN_OUT = 1 << 4,
    OPEN_TRUNCATE = 1 << 5,
};

static const struct stream_class {
    const char *pattern;
    int64_t base;
    int64_t mode; /* That it always has. With none, it has both halves. */
} classes[] = {
    {"*19basic_ostringstream*", 112, OPEN_OUT}, {"*19basic_istringstream*", 120, OPEN_IN},
    {"*18basic_stringstream*", 128, 0},         {"*14basic_ofstream*", 248, OPEN_OUT},
    {"*14basic_ifstream*", 256, OPEN_IN},       {"*", 264, 0},
};

static const struct stream_class *class_of(const struct call *call)
{
    const struct stream_class *class = classes;
    while (!spmd_matches_pattern(class->pattern, call->name))
        class ++;
    return class;
}

static int64_t size_of_field(enum ios_field field)
{
    return field == IOS_FILL ? 1 : field >= IOS_FLAGS && field <= IOS_STATE ? 4 : 8;
}

int64_t spmd_read_ios(const struct cxx_stream *stream, enum ios_field field)
{
    struct call *call = stream->call;
    struct cell value =
        spmd_load_integer(call->process, address_after(stream->base, field), size_of_field(field));
    call->mark = mix_marks(call->mark, value.mark);
    return value.bits;
}

void spmd_write_ios(const struct cxx_stream *stream, enum ios_field field, int64_t value)
{
    const struct call *call = stream->call;
    if (stream->base.mark <= MARK_FOREIGN)
        spmd_store_integer(call->process, address_after(stream->base, field), size_of_field(field),
                           make_cell(value, is_guessing(call) ? call->mark : MARK_PLAIN));
}

void spmd_add_ios_state(const struct cxx_stream *stream, int64_t state)
{
    spmd_write_ios(stream, IOS_STATE, spmd_read_ios(stream, IOS_STATE) | state);
}

struct number_type spmd_find_number_type(char letter)
{
    static const char letters[] = "sitjlxmyfd";
    static const struct number_type types[] = {
        {NUMBER_SIGNED, 2}, {NUMBER_SIGNED, 4}, {NUMBER_UNSIGNED, 2}, {NUMBER_UNSIGNED, 4},
        {NUMBER_SIGNED, 8}, {NUMBER_SIGNED, 8}, {NUMBER_UNSIGNED, 8}, {NUMBER_UNSIGNED, 8},
        {NUMBER_FLOAT, 4},  {NUMBER_DOUBLE, 8}};
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? types[found - letters] : (struct number_type){NUMBER_UNSIGNED, letter == 'b'};
}

static struct cxx_stream stream_at(struct call *call, struct cell object)
{
    struct cell table = load_word(call, object, 0);
    struct cxx_stream stream = {
        call, spmd_advance(object, load_word(call, table, -BASE_OFFSET_IN_TABLE), 1), NULL};
    struct cell handle = load_word(call, stream.base, IOS_FILE);
    call->mark = mix_marks(call->mark, handle.mark);
    stream.file = spmd_find_file(call->process, handle);
    return stream;
}

struct cxx_stream spmd_find_cxx_stream(struct call *call)
{
    if (call->callee->external->flags & RETURNS_SAME)
        spmd_return_cell(call, spmd_argument(call, 0));
    return stream_at(call, spmd_argument(call, 0));
}

/* Gives the object a virtual table that holds only the offset of its base. */
static void set_table(struct call *call, struct cell object, int64_t base)
{
    const char *name = spmd_format(call->process->machine->arena, "=table %d", (int)base);
    struct cell table = spmd_library_state(call, name, BASE_OFFSET_IN_TABLE, NULL);
    struct object *storage = spmd_object_at(call->process, table.bits);
    if (storage && !storage->is_constant) {
        storage->birth = UINT32_MAX;
        store_word(call, table, 0, plain_cell(base));
        storage->is_constant = true;
    }
    store_word(call, object, 0, address_after(table, BASE_OFFSET_IN_TABLE));
}

static struct cxx_stream construct(struct call *call, struct cell object, int64_t base)
{
    struct cxx_stream stream = {call, address_after(object, base), NULL};
    set_table(call, object, base);
    spmd_fill_memory(call->process, stream.base, plain_cell(0), IOS_FILE + sizeof(int64_t));
    spmd_write_ios(&stream, IOS_PRECISION, DEFAULT_PRECISION);
    spmd_write_ios(&stream, IOS_FLAGS, IOS_DECIMAL | IOS_SKIPWS);
    spmd_write_ios(&stream, IOS_FILL, ' ');
    return stream;
}

void spmd_construct_standard_stream(struct process *process, struct cell object,
                                    enum file_kind kind)
{
    struct call call = {.process = process};
    struct cxx_stream stream = construct(&call, object, kind == FILE_INPUT ? 16 : 8);
    spmd_write_ios(&stream, IOS_FILE, standard_file(kind).bits);
}

static struct cxx_stream construct_by_name(struct call *call)
{
    const struct stream_class *class = class_of(call);
    if (!class->mode)
        set_table(call, address_after(spmd_argument(call, 0), OUTPUT_HALF),
                  class->base - OUTPUT_HALF);
    return construct(call, spmd_argument(call, 0), class->base);
}

static unsigned file_mode_of(int64_t mode)
{
    bool truncates = mode & OPEN_TRUNCATE || !(mode & (OPEN_IN | OPEN_APPEND));
    return (mode & OPEN_IN ? MODE_READS : 0) | (mode & (OPEN_OUT | OPEN_APPEND) ? MODE_WRITES : 0) |
           (mode & OPEN_APPEND ? MODE_APPENDS | MODE_CREATES : 0) |
           (truncates ? MODE_TRUNCATES | MODE_CREATES : 0);
}

static int64_t read_mode(struct call *call)
{
    int64_t own = class_of(call)->mode;
    if (strstr(call->name, "Openmode"))
        return own | spmd_integer_argument(call, call->count - 1);
    return own ? own : OPEN_IN | OPEN_OUT;
}

static void set_text(struct call *call, struct file *file, struct piece text)
{
    file->held.length = 0;
    append_bytes(&file->held, text_at(call, text.start), text.length);
    file->position = file->write_position = 0;
    file->has_met_end = false;
    file->mark = call->process->skips.count ? MARK_SKIPPED : call->mark;
}

static void call_construct_text(struct call *call)
{
    struct cxx_stream stream = construct_by_name(call);
    int64_t mode = read_mode(call);
    struct file *file = spmd_create_file(
        call->process, FILE_TEXT, file_mode_of(mode) | (mode & OPEN_AT_END ? MODE_APPENDS : 0));
    spmd_write_ios(&stream, IOS_FILE, file->handle);
    if (call->count > 2)
        set_text(call, file, spmd_read_cxx_string(call, spmd_argument(call, 1)));
}

static void call_set_text(struct call *call)
{
    struct cxx_stream stream = spmd_find_cxx_stream(call);
    if (stream.file)
        set_text(call, stream.file, spmd_read_cxx_string(call, spmd_argument(call, 1)));
}

static void call_get_text(struct call *call)
{
    struct spmd_text *text = &call->process->machine->text;
    struct cxx_stream stream = stream_at(call, spmd_argument(call, 1));
    if (stream.file && spmd_use_file(call, stream.file) && stream.file->held.length)
        append_bytes(text, stream.file->held.bytes, stream.file->held.length);
    spmd_construct_cxx_string(call, spmd_argument(call, 0));
    spmd_assign_cxx_string(call, spmd_argument(call, 0), piece_since(call, 0));
}

/* The variant says whether it is the constructor. */
static void call_open(struct call *call)
{
    struct cxx_stream stream =
        variant_of(call) ? construct_by_name(call) : spmd_find_cxx_stream(call);
    if (call->count < 3)
        return;
    if (strstr(call->name, "EPKc"))
        spmd_string_argument(call, 1, INT64_MAX);
    else
        spmd_read_cxx_string(call, spmd_argument(call, 1));
    int64_t mode = read_mode(call);
    struct file *file = spmd_open_file(call, 0, file_mode_of(mode));
    if (file && mode & OPEN_AT_END && !is_doubtful(file->mark))
        spmd_seek_file(file, 0, 2);
    spmd_write_ios(&stream, IOS_FILE, file ? file->handle : 0);
    spmd_write_ios(&stream, IOS_STATE, file ? 0 : IOS_FAILED);
}

static void call_close(struct call *call)
{
    struct cxx_stream stream = spmd_find_cxx_stream(call);
    if (!stream.file)
        spmd_add_ios_state(&stream, IOS_FAILED);
    spmd_write_ios(&stream, IOS_FILE, 0);
}

static void call_is_open(struct call *call)
{
    bool is_open = spmd_find_cxx_stream(call).file != NULL;
    return_integer(call, is_open);
}

/* The handle of the file stands for its buffer. */
static void call_get_buffer(struct call *call)
{
    const struct file *file = spmd_find_cxx_stream(call).file;
    return_integer(call, file ? file->handle : make_handle(TAG_FILE, UINT32_MAX));
}

/* The members of basic_ios are given the base itself. */
static struct cxx_stream base_argument(struct call *call)
{
    return (struct cxx_stream){call, spmd_argument(call, 0), NULL};
}

/* The variant is the bits that are asked for; negated, that none of them is set. */
static void call_test_state(struct call *call)
{
    struct cxx_stream stream = base_argument(call);
    int64_t state = spmd_read_ios(&stream, IOS_STATE);
    int bits = variant_of(call);
    return_integer(call, bits < 0 ? !(state & -bits) : (state & bits) != 0);
}

/* In these two the variant is the field. */
static void call_get_field(struct call *call)
{
    struct cxx_stream stream = base_argument(call);
    return_integer(call, spmd_read_ios(&stream, (enum ios_field)variant_of(call)));
}

static void call_set_field(struct call *call)
{
    struct cxx_stream stream = base_argument(call);
    if (call->step->op->result_count)
        call_get_field(call);
    call->mark = MARK_PLAIN;
    spmd_write_ios(&stream, (enum ios_field)variant_of(call), spmd_integer_argument(call, 1));
}

static void call_set_state(struct call *call)
{
    struct cxx_stream stream = base_argument(call);
    spmd_add_ios_state(&stream, spmd_integer_argument(call, 1));
}

static void call_apply_field(struct call *call)
{
    struct cxx_stream stream = spmd_find_cxx_stream(call);
    spmd_write_ios(&stream, (enum ios_field)variant_of(call), spmd_integer_argument(call, 1));
}

/* The variant says whether the flags are set or cleared. */
static void call_apply_flags(struct call *call)
{
    struct cxx_stream stream = spmd_find_cxx_stream(call);
    int64_t flags = spmd_read_ios(&stream, IOS_FLAGS);
    int64_t given = spmd_integer_argument(call, 1);
    spmd_write_ios(&stream, IOS_FLAGS, variant_of(call) ? flags | given : flags & ~given);
}

#define IOS "_ZN*St9basic_iosIcSt11char_traitsIcEE"

const struct library_function spmd_cxx_stream_functions[] = {
    {"_ZSt18uncaught_exceptionv", spmd_return_variant, 0, NULL},
    {"_ZNK*streamIc*EE5rdbufEv", call_get_buffer, 0, NULL},
    {"_ZNSt8ios_base4Init*", spmd_return_variant, 0, NULL},
    {"_ZNSt8ios_base15sync_with_stdioEb", spmd_return_variant, 1, NULL},
    {"_ZNSt*stringstreamIc*EEC1E*", call_construct_text, 0, NULL},
    {"_ZN*stringstreamIc*EE3strEv", call_get_text, 0, NULL},
    {"_ZN*stringstreamIc*EE3strERK*", call_set_text, 0, NULL},
    {"_ZNSt*fstreamIc*EEC1E*", call_open, true, NULL},
    {"_ZNSt*fstreamIc*EE4openE*", call_open, false, NULL},
    {"_ZNSt*fstreamIc*EE5closeEv", call_close, 0, NULL},
    {"_ZN*fstreamIc*EE7is_openEv", call_is_open, 0, NULL},
    {"_ZNSt*streamIc*EED1Ev", spmd_return_variant, 0, NULL},
    {IOS "cvbEv", call_test_state, -(IOS_BAD | IOS_FAILED), NULL},
    {IOS "ntEv", call_test_state, IOS_BAD | IOS_FAILED, NULL},
    {IOS "4failEv", call_test_state, IOS_BAD | IOS_FAILED, NULL},
    {IOS "4goodEv", call_test_state, -(IOS_BAD | IOS_END | IOS_FAILED), NULL},
    {IOS "3eofEv", call_test_state, IOS_END, NULL},
    {IOS "3badEv", call_test_state, IOS_BAD, NULL},
    {IOS "7rdstateEv", call_get_field, IOS_STATE, NULL},
    {IOS "5clearE*", call_set_field, IOS_STATE, NULL},
    {IOS "8setstateE*", call_set_state, 0, NULL},
    {IOS "10exceptionsEv", call_get_field, IOS_EXCEPTIONS, NULL},
    {IOS "10exceptionsESt*", call_set_field, IOS_EXCEPTIONS, NULL},
    {IOS "4fillEv", call_get_field, IOS_FILL, NULL},
    {IOS "4fillEc", call_set_field, IOS_FILL, NULL},
    {IOS "3tieEPSo", spmd_return_variant, 0, NULL},
    {"_ZSt*St5_Setw", call_apply_field, IOS_WIDTH, NULL},
    {"_ZSt*St13_Setprecision", call_apply_field, IOS_PRECISION, NULL},
    {"_ZSt*St8_Setfill*", call_apply_field, IOS_FILL, NULL},
    {"_ZSt*St12_Setiosflags", call_apply_flags, true, NULL},
    {"_ZSt*St14_Resetiosflags", call_apply_flags, false, NULL},
    {0},
};
