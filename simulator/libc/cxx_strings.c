/* The members of std::string that the C++ library compiles itself. */
#include "simulator/inputs.h"
#include "simulator/libc/cxx.h"
#include "support/symbols.h"

enum {
    STRING_DATA = 0,
    STRING_LENGTH = 8,
    STRING_CAPACITY = 16, /* Or the characters themselves, up to LOCAL_CAPACITY. */
    LOCAL_CAPACITY = 15,
    LONGEST_REPETITION = 1 << 28,
};

/* What an edit does with its source. */
enum edit {
    EDIT_CONSTRUCT,
    EDIT_ASSIGN,
    EDIT_APPEND,
    EDIT_INSERT,  /* At a position. */
    EDIT_REPLACE, /* A position and a count of characters. */
};

enum search {
    SEARCH_BACKWARDS = 1 << 0,
    SEARCH_SET = 1 << 1,
    SEARCH_OTHERS = 1 << 2,
};

struct piece spmd_read_counted(struct call *call, struct cell address, struct cell length)
{
    struct spmd_text *text = &call->process->machine->text;
    size_t start = text->length;
    call->mark = mix_marks(call->mark, length.mark);
    if (is_guessing(call))
        return piece_since(call, start);
    struct place place = spmd_access(call->process, address, length.bits, MEMORY_READ);
    call->mark = mix_marks(call->mark, place.mark);
    for (int64_t i = 0; place.bytes && i < length.bits; i++) {
        call->mark = mix_marks(call->mark, place.marks[i]);
        append_char(text, (char)place.bytes[i]);
    }
    call->process->machine->steps += (int64_t)(text->length - start) / 8;
    return piece_since(call, start);
}

struct piece spmd_read_cxx_string(struct call *call, struct cell string)
{
    return spmd_read_counted(call, load_word(call, string, STRING_DATA),
                             load_word(call, string, STRING_LENGTH));
}

static bool is_local(struct call *call, struct cell string)
{
    return load_word(call, string, STRING_DATA).bits == string.bits + STRING_CAPACITY;
}

static struct cell capacity_of(struct call *call, struct cell string)
{
    struct cell data = load_word(call, string, STRING_DATA);
    if (is_doubtful(data.mark))
        return make_cell(0, mix_marks(data.mark, MARK_PLAIN));
    return is_local(call, string) ? plain_cell(LOCAL_CAPACITY)
                                  : load_word(call, string, STRING_CAPACITY);
}

static void dispose(struct call *call, struct cell string)
{
    if (!is_local(call, string))
        spmd_free_allocation(call->process, load_word(call, string, STRING_DATA));
}

static void set_length(struct call *call, struct cell string, struct cell length)
{
    struct cell data = load_word(call, string, STRING_DATA);
    store_word(call, string, STRING_LENGTH, length);
    if (data.mark <= MARK_FOREIGN)
        spmd_store_integer(call->process, spmd_advance(data, length, 1), 1, plain_cell(0));
}

void spmd_construct_cxx_string(struct call *call, struct cell string)
{
    store_word(call, string, STRING_DATA, address_after(string, STRING_CAPACITY));
    set_length(call, string, plain_cell(0));
}

/* Returns the storage, which may have lost its contents. */
static struct cell make_room(struct call *call, struct cell string, int64_t length)
{
    struct cell capacity = capacity_of(call, string);
    if (length <= capacity.bits && !is_doubtful(capacity.mark))
        return load_word(call, string, STRING_DATA);
    int64_t room =
        !is_doubtful(capacity.mark) && length / 2 < capacity.bits ? 2 * capacity.bits : length;
    struct cell data =
        spmd_create_object(call->process, OBJECT_HEAP, plain_cell(room + 1), MARK_UNINITIALISED);
    dispose(call, string);
    store_word(call, string, STRING_DATA, data);
    store_word(call, string, STRING_CAPACITY, plain_cell(room));
    return data;
}

void spmd_assign_cxx_string(struct call *call, struct cell string, struct piece piece)
{
    if (is_guessing(call)) {
        struct cell data =
            spmd_create_object(call->process, OBJECT_FOREIGN, make_cell(0, call->mark), call->mark);
        store_word(call, string, STRING_DATA, make_cell(data.bits, MARK_FOREIGN));
        store_word(call, string, STRING_LENGTH, make_cell(0, call->mark));
        store_word(call, string, STRING_CAPACITY, make_cell(0, call->mark));
        return;
    }
    struct cell data = make_room(call, string, (int64_t)piece.length);
    spmd_write_bytes(call, data, text_at(call, piece.start), piece.length);
    set_length(call, string, plain_cell((int64_t)piece.length));
}

/* The mangled types of the parameters after `this`. */
static const char *parameters_of(const struct call *call)
{
    const char *end_of_name = strchr(call->name + strlen(CONST_STRING), 'E');
    return end_of_name ? end_of_name + 1 : "";
}

static bool check_position(struct call *call, uint64_t position, size_t length)
{
    if (position > length && !is_guessing(call))
        spmd_give_up(call->process, "a position in a string is out of range");
    return position <= length;
}

/* The part of a piece that a position and a count name. Without the count it is the rest. */
static struct piece read_part(struct call *call, struct piece whole, uint32_t index, bool has_count)
{
    uint64_t position = (uint64_t)spmd_integer_argument(call, index);
    uint64_t count = has_count ? (uint64_t)spmd_integer_argument(call, index + 1) : UINT64_MAX;
    if (!check_position(call, position, whole.length))
        return (struct piece){whole.start, 0};
    size_t rest = whole.length - position;
    return (struct piece){whole.start + position, count < rest ? count : rest};
}

static struct piece repeat_character(struct call *call, int64_t count, int64_t character)
{
    struct spmd_text *text = &call->process->machine->text;
    size_t start = text->length;
    if (is_searching(call->process) && count > LARGEST_KEPT)
        call->mark = mix_marks(call->mark, MARK_SKIPPED);
    if (!is_guessing(call) && (uint64_t)count > LONGEST_REPETITION)
        spmd_give_up(call->process, "a string is longer than the limit of %d characters",
                     LONGEST_REPETITION);
    else if (!is_guessing(call))
        for (int64_t i = 0; i < count; i++)
            append_char(text, (char)character);
    call->process->machine->steps += (int64_t)(text->length - start) / 8;
    return piece_since(call, start);
}

/* The characters that the arguments from `index` on stand for, by their mangled types. */
static struct piece read_source(struct call *call, uint32_t index, const char *types)
{
    struct cell first = spmd_argument(call, index);
    size_t start = call->process->machine->text.length;
    if (spmd_matches_pattern("RKS4_m*", types))
        return read_part(call, spmd_read_cxx_string(call, first), index + 1,
                         spmd_matches_pattern("RKS4_mm*", types));
    if (spmd_matches_pattern("RKS4_*", types) || spmd_matches_pattern("OS4_*", types))
        return spmd_read_cxx_string(call, first);
    if (spmd_matches_pattern("PKcm*", types) || spmd_matches_pattern("St16initializer*", types))
        return spmd_read_counted(call, first, spmd_argument(call, index + 1));
    if (spmd_matches_pattern("mc*", types))
        return repeat_character(call, spmd_integer_argument(call, index),
                                spmd_integer_argument(call, index + 1));
    if (types[0] == 'c')
        return repeat_character(call, 1, spmd_integer_argument(call, index));
    if (types[0] == 'P')
        spmd_append_string_at(call, first, INT64_MAX);
    return piece_since(call, start);
}

static void append_piece(struct call *call, struct piece piece)
{
    struct spmd_text *text = &call->process->machine->text;
    spmd_reserve_text(text, piece.length + 1);
    append_bytes(text, text->bytes + piece.start, piece.length);
}

/* Gives `this` the old text, with the source in the place of a part of it. */
static void splice(struct call *call, struct piece old, struct piece part, struct piece source)
{
    size_t start = call->process->machine->text.length;
    size_t end = part.start + part.length;
    append_piece(call, (struct piece){old.start, part.start - old.start});
    append_piece(call, source);
    append_piece(call, (struct piece){end, old.start + old.length - end});
    spmd_assign_cxx_string(call, spmd_argument(call, 0), piece_since(call, start));
    spmd_return_cell(call, spmd_argument(call, 0));
}

static void call_edit(struct call *call)
{
    enum edit edit = (enum edit)variant_of(call);
    uint32_t places = edit == EDIT_REPLACE ? 2 : edit == EDIT_INSERT;
    struct cell string = spmd_argument(call, 0);
    const char *types = parameters_of(call);
    if (strspn(types, "m") < places || strstr(types, "__gnu_cxx") ||
        strstr(types, "__sv_wrapper")) {
        spmd_call_opaque(call);
        return;
    }
    if (edit == EDIT_CONSTRUCT)
        spmd_construct_cxx_string(call, string);
    struct piece old = edit > EDIT_ASSIGN ? spmd_read_cxx_string(call, string) : (struct piece){0};
    struct piece part =
        places ? read_part(call, old, 1, places == 2) : piece_since(call, old.length);
    part.length = places == 2 ? part.length : 0;
    struct piece source = read_source(call, 1 + places, types + places);
    if (types[0] == 'O')
        set_length(call, spmd_argument(call, 1), plain_cell(0));
    splice(call, old, part, source);
}

/* Erases one character or a range, by iterators. */
static void call_erase_range(struct call *call)
{
    struct cell string = spmd_argument(call, 0);
    struct piece old = spmd_read_cxx_string(call, string);
    uint64_t data = (uint64_t)load_word(call, string, STRING_DATA).bits;
    uint64_t first = (uint64_t)spmd_integer_argument(call, 1) - data;
    uint64_t last = call->count > 2 ? (uint64_t)spmd_integer_argument(call, 2) - data : first + 1;
    bool is_inside = check_position(call, last, old.length) && check_position(call, first, last);
    splice(call, old, is_inside ? (struct piece){first, last - first} : old, (struct piece){0});
    spmd_return_cell(call, spmd_argument(call, 1));
}

/* Also pop_back, which has no argument. */
static void call_resize(struct call *call)
{
    struct piece old = spmd_read_cxx_string(call, spmd_argument(call, 0));
    size_t length = call->count > 1 ? (size_t)spmd_integer_argument(call, 1) : old.length - 1;
    size_t kept = length < old.length ? length : old.length;
    struct piece added = repeat_character(call, (int64_t)(length - kept),
                                          call->count > 2 ? spmd_integer_argument(call, 2) : 0);
    splice(call, old, (struct piece){kept, old.length - kept}, added);
}

static void call_reserve(struct call *call)
{
    struct cell string = spmd_argument(call, 0);
    struct piece old = spmd_read_cxx_string(call, string);
    struct cell room = spmd_argument(call, 1);
    if (is_guessing(call) || is_doubtful(room.mark) || room.bits > INT32_MAX)
        return;
    make_room(call, string, room.bits);
    spmd_assign_cxx_string(call, string, old);
}

static void call_swap(struct call *call)
{
    struct piece first = spmd_read_cxx_string(call, spmd_argument(call, 0));
    struct piece second = spmd_read_cxx_string(call, spmd_argument(call, 1));
    spmd_assign_cxx_string(call, spmd_argument(call, 0), second);
    spmd_assign_cxx_string(call, spmd_argument(call, 1), first);
}

static void call_substr(struct call *call)
{
    struct piece part =
        read_part(call, spmd_read_cxx_string(call, spmd_argument(call, 1)), 2, true);
    spmd_construct_cxx_string(call, spmd_argument(call, 0));
    spmd_assign_cxx_string(call, spmd_argument(call, 0), part);
}

static void call_copy_out(struct call *call)
{
    struct piece whole = spmd_read_cxx_string(call, spmd_argument(call, 0));
    struct piece part = read_part(call, whole, 3, false);
    size_t count = (size_t)limit_argument(call, 2);
    part.length = count < part.length ? count : part.length;
    if (spmd_yields_to_doubt(call))
        return;
    spmd_write_bytes(call, spmd_argument(call, 1), text_at(call, part.start), part.length);
    return_integer(call, (int64_t)part.length);
}

static void call_compare(struct call *call)
{
    const char *types = parameters_of(call);
    uint32_t places = types[0] == 'm' ? 2 : 0;
    struct piece own = spmd_read_cxx_string(call, spmd_argument(call, 0));
    uint8_t mark = call->mark;
    if (places)
        own = read_part(call, own, 1, true);
    struct piece other = read_source(call, 1 + places, types + places);
    if (spmd_yields_to_doubt(call))
        return;
    if (!places && types[0] == 'P')
        spmd_suggest_text(call->process, mark, text_at(call, other.start));
    int order = memcmp(text_at(call, own.start), text_at(call, other.start),
                       own.length < other.length ? own.length : other.length);
    spmd_return_cell(call, plain_cell(order ? order : (int64_t)own.length - (int64_t)other.length));
}

static bool is_found_at(struct call *call, struct piece whole, size_t at, struct piece wanted)
{
    const char *text = text_at(call, whole.start + at);
    if (!(variant_of(call) & SEARCH_SET))
        return wanted.length <= whole.length - at &&
               !memcmp(text, text_at(call, wanted.start), wanted.length);
    return at < whole.length && !memchr(text_at(call, wanted.start), *text, wanted.length) ==
                                    !!(variant_of(call) & SEARCH_OTHERS);
}

static void call_find(struct call *call)
{
    const char *types = parameters_of(call);
    struct piece whole = spmd_read_cxx_string(call, spmd_argument(call, 0));
    struct piece wanted = !strcmp(types, "PKcmm") ? spmd_read_counted(call, spmd_argument(call, 1),
                                                                      spmd_argument(call, 3))
                                                  : read_source(call, 1,
                                                                types[0] == 'R'   ? "RKS4_"
                                                                : types[0] == 'P' ? "P"
                                                                                  : "c");
    size_t at = (size_t)spmd_integer_argument(call, 2);
    bool goes_back = variant_of(call) & SEARCH_BACKWARDS;
    if (goes_back && at > whole.length)
        at = whole.length;
    while (at <= whole.length && !is_found_at(call, whole, at, wanted))
        at = goes_back ? at - 1 : at + 1;
    call->mark = is_doubtful(call->mark) ? call->mark : MARK_PLAIN;
    return_integer(call, at <= whole.length ? (int64_t)at : -1);
}

/* In these two the variant is the offset of the word. */
static void call_get_word(struct call *call)
{
    spmd_return_cell(call, load_word(call, spmd_argument(call, 0), variant_of(call)));
}

static void call_set_word(struct call *call)
{
    store_word(call, spmd_argument(call, 0), variant_of(call), spmd_argument(call, 1));
}

static void call_locate_member(struct call *call)
{
    spmd_return_cell(call, address_after(spmd_argument(call, 0), variant_of(call)));
}

/* The variant is the distance from the end. */
static void call_end(struct call *call)
{
    struct cell string = spmd_argument(call, 0);
    struct cell end = spmd_advance(load_word(call, string, STRING_DATA),
                                   load_word(call, string, STRING_LENGTH), 1);
    spmd_return_cell(call, address_after(end, variant_of(call)));
}

/* The variant says whether it is rbegin. The iterator is returned through the first argument. */
static void call_reverse(struct call *call)
{
    struct cell string = spmd_argument(call, 1);
    store_word(call, spmd_argument(call, 0), 0,
               spmd_advance(load_word(call, string, STRING_DATA),
                            load_word(call, string, STRING_LENGTH), variant_of(call)));
}

/* The variant says whether the index is checked. */
static void call_index(struct call *call)
{
    struct cell string = spmd_argument(call, 0);
    struct cell length = load_word(call, string, STRING_LENGTH);
    call->mark = length.mark;
    if (variant_of(call))
        check_position(call, (uint64_t)spmd_integer_argument(call, 1) + 1, (size_t)length.bits);
    spmd_return_cell(call,
                     spmd_advance(load_word(call, string, STRING_DATA), spmd_argument(call, 1), 1));
}

static void call_view(struct call *call)
{
    if (call->step->op->result_count != 1 || op_result(call->step->op, 0)->type->size != 16) {
        spmd_call_opaque(call);
        return;
    }
    spmd_return_pair(call, load_word(call, spmd_argument(call, 0), STRING_LENGTH),
                     load_word(call, spmd_argument(call, 0), STRING_DATA));
}

static void call_empty(struct call *call)
{
    struct cell length = load_word(call, spmd_argument(call, 0), STRING_LENGTH);
    spmd_return_cell(call, make_cell(!length.bits, length.mark));
}

static void call_capacity(struct call *call)
{
    spmd_return_cell(call, capacity_of(call, spmd_argument(call, 0)));
}

static void call_is_local(struct call *call)
{
    call->mark = mix_marks(load_word(call, spmd_argument(call, 0), STRING_DATA).mark, MARK_PLAIN);
    return_integer(call, is_local(call, spmd_argument(call, 0)));
}

static void call_max_size(struct call *call)
{
    return_integer(call, INT64_MAX / 2);
}

static void call_dispose(struct call *call)
{
    dispose(call, spmd_argument(call, 0));
}

static void call_set_length(struct call *call)
{
    set_length(call, spmd_argument(call, 0), spmd_argument(call, 1));
}

static void call_create(struct call *call)
{
    struct cell size = address_after(load_word(call, spmd_argument(call, 1), 0), 1);
    spmd_return_cell(call,
                     spmd_create_object(call->process, OBJECT_HEAP, size, MARK_UNINITIALISED));
}

/* The variant says whether the source ends at a pointer rather than after a count. */
static void call_copy_characters(struct call *call)
{
    int64_t end = spmd_integer_argument(call, 2);
    int64_t count = variant_of(call) ? end - spmd_integer_argument(call, 1) : end;
    if (!spmd_yields_to_doubt(call))
        spmd_move_memory(call->process, spmd_argument(call, 0), spmd_argument(call, 1), count);
}

static void call_fill_characters(struct call *call)
{
    int64_t count = spmd_integer_argument(call, 1);
    if (!spmd_yields_to_doubt(call))
        spmd_fill_memory(call->process, spmd_argument(call, 0), spmd_argument(call, 2), count);
}

/* Members that are const or not. */
#define ANY_STRING "_ZN*St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"

const struct library_function spmd_cxx_string_functions[] = {
    {"_ZNSaIcE*", spmd_return_variant, 0, NULL},
    {STD_STRING "C?E*", call_edit, EDIT_CONSTRUCT, NULL},
    {STD_STRING "D?Ev", call_dispose, 0, NULL},
    {STD_STRING "aSE*", call_edit, EDIT_ASSIGN, NULL},
    {STD_STRING "6assignE*", call_edit, EDIT_ASSIGN, NULL},
    {STD_STRING "9_M_assignE*", call_edit, EDIT_ASSIGN, NULL},
    {STD_STRING "12_M_constructEmc", call_edit, EDIT_ASSIGN, NULL},
    {STD_STRING "5clearEv", call_edit, EDIT_ASSIGN, NULL},
    {STD_STRING "pLE*", call_edit, EDIT_APPEND, NULL},
    {STD_STRING "6appendE*", call_edit, EDIT_APPEND, NULL},
    {STD_STRING "9_M_appendE*", call_edit, EDIT_APPEND, NULL},
    {STD_STRING "9push_backEc", call_edit, EDIT_APPEND, NULL},
    {STD_STRING "6insertE*", call_edit, EDIT_INSERT, NULL},
    {STD_STRING "7replaceE*", call_edit, EDIT_REPLACE, NULL},
    {STD_STRING "*_M_replace*", call_edit, EDIT_REPLACE, NULL},
    {STD_STRING "*eraseEmm", call_edit, EDIT_REPLACE, NULL},
    {STD_STRING "5eraseEN*", call_erase_range, 0, NULL},
    {STD_STRING "6resizeE*", call_resize, 0, NULL},
    {STD_STRING "8pop_backEv", call_resize, 0, NULL},
    {STD_STRING "7reserveE*", call_reserve, 0, NULL},
    {STD_STRING "13shrink_to_fitEv", spmd_return_variant, 0, NULL},
    {STD_STRING "4swapERS4_", call_swap, 0, NULL},
    {STD_STRING "12_Alloc_hiderC?E*", call_set_word, STRING_DATA, NULL},
    {STD_STRING "7_M_dataEPc", call_set_word, STRING_DATA, NULL},
    {STD_STRING "9_M_lengthEm", call_set_word, STRING_LENGTH, NULL},
    {STD_STRING "11_M_capacityEm", call_set_word, STRING_CAPACITY, NULL},
    {STD_STRING "13_M_set_lengthEm", call_set_length, 0, NULL},
    {STD_STRING "9_M_createERmm", call_create, 0, NULL},
    {STD_STRING "10_M_disposeEv", call_dispose, 0, NULL},
    {STD_STRING "10_M_destroyEm", call_dispose, 0, NULL},
    {STD_STRING "13_S_copy_chars*", call_copy_characters, true, NULL},
    {STD_STRING "7_S_????EPcPKcm", call_copy_characters, false, NULL},
    {STD_STRING "9_S_assignEPcmc", call_fill_characters, 0, NULL},
    {ANY_STRING "13_M_local_dataEv", call_locate_member, STRING_CAPACITY, NULL},
    {ANY_STRING "16_M_get_allocatorEv", call_locate_member, 0, NULL},
    {ANY_STRING "7_M_dataEv", call_get_word, STRING_DATA, NULL},
    {ANY_STRING "4dataEv", call_get_word, STRING_DATA, NULL},
    {ANY_STRING "5c_strEv", call_get_word, STRING_DATA, NULL},
    {ANY_STRING "5frontEv", call_get_word, STRING_DATA, NULL},
    {ANY_STRING "*rbeginEv", call_reverse, true, NULL},
    {ANY_STRING "*rendEv", call_reverse, false, NULL},
    {ANY_STRING "*beginEv", call_get_word, STRING_DATA, NULL},
    {ANY_STRING "3endEv", call_end, 0, NULL},
    {ANY_STRING "4cendEv", call_end, 0, NULL},
    {ANY_STRING "4backEv", call_end, -1, NULL},
    {ANY_STRING "ixEm", call_index, false, NULL},
    {ANY_STRING "2atEm", call_index, true, NULL},
    {CONST_STRING "4sizeEv", call_get_word, STRING_LENGTH, NULL},
    {CONST_STRING "6lengthEv", call_get_word, STRING_LENGTH, NULL},
    {CONST_STRING "5emptyEv", call_empty, 0, NULL},
    {CONST_STRING "8capacityEv", call_capacity, 0, NULL},
    {CONST_STRING "8max_sizeEv", call_max_size, 0, NULL},
    {CONST_STRING "11_M_is_localEv", call_is_local, 0, NULL},
    {CONST_STRING "13get_allocatorEv", spmd_return_variant, 0, NULL},
    {CONST_STRING "15_M_check_length*", spmd_return_variant, 0, NULL},
    {CONST_STRING "cvSt17basic_string_view*", call_view, 0, NULL},
    {CONST_STRING "6substrEmm", call_substr, 0, NULL},
    {CONST_STRING "4copyEPcmm", call_copy_out, 0, NULL},
    {CONST_STRING "7compareE*", call_compare, 0, NULL},
    {CONST_STRING "4findE*", call_find, 0, NULL},
    {CONST_STRING "5rfindE*", call_find, SEARCH_BACKWARDS, NULL},
    {CONST_STRING "13find_first_ofE*", call_find, SEARCH_SET, NULL},
    {CONST_STRING "12find_last_ofE*", call_find, SEARCH_SET | SEARCH_BACKWARDS, NULL},
    {CONST_STRING "17find_first_not_ofE*", call_find, SEARCH_SET | SEARCH_OTHERS, NULL},
    {CONST_STRING "16find_last_not_ofE*", call_find, SEARCH_SET | SEARCH_OTHERS | SEARCH_BACKWARDS,
     NULL},
    {0},
};
