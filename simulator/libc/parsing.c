/* strtok and getopt, as glibc has them. */
#include "simulator/inputs.h"
#include "simulator/libc/files.h"

enum token_variant {
    OWN_POSITION,
    POSITION_LAST,
    POSITION_FIRST, /* strsep, which also gives empty tokens. */
};

static void call_strtok(struct call *call)
{
    struct process *process = call->process;
    bool separates = variant_of(call) == POSITION_FIRST;
    struct cell position = variant_of(call) == OWN_POSITION
                               ? spmd_library_state(call, "=strtok", 8, NULL)
                               : spmd_argument(call, separates ? 0 : 2);
    struct cell start = spmd_argument(call, 0);
    if (separates || (!start.bits && !is_doubtful(start.mark)))
        start = spmd_load_integer(process, position, 8);
    if (separates && !start.bits && !is_doubtful(start.mark)) {
        spmd_return_cell(call, start);
        return;
    }
    spmd_string_argument(call, 1, INT64_MAX);
    size_t at = process->machine->text.length;
    spmd_append_string_at(call, start, INT64_MAX);
    if (is_doubtful(call->mark) && is_searching(process)) {
        spmd_blur(process, start, INT64_MAX, call->mark);
        spmd_blur(process, position, 8, call->mark);
        spmd_call_opaque(call);
        return;
    }
    const char *text = text_at(call, at);
    size_t first = separates ? 0 : strspn(text, text_at(call, 0));
    size_t end = first + strcspn(text + first, text_at(call, 0));
    if (text[end])
        spmd_write_bytes(call, address_after(start, (int64_t)end), "", 1);
    spmd_store_integer(process, position, 8,
                       separates && !text[end] ? plain_cell(0)
                                               : address_after(start, (int64_t)end + !!text[end]));
    spmd_return_cell(call, separates || end > first ? address_after(start, (int64_t)first)
                                                    : plain_cell(0));
}

/* What getopt keeps between calls, in 4 bytes each. */
enum option_state {
    STATE_LETTER = 0,  /* Where the next option lies in a group such as -abc, or 0. */
    STATE_SKIPPED = 4, /* How many operands lie before `optind`, to be moved behind the options. */
    STATE_INDEX = 8,   /* `optind` less 1, if the program does not name it. */
    STATE_SIZE = 12,
};

enum {
    NO_MORE_OPTIONS = -1,
    /* struct option */
    OPTION_HAS_ARGUMENT = 8,
    OPTION_FLAG = 16,
    OPTION_VALUE = 24,
    OPTION_SIZE = 32,
};

enum argument_need {
    NEEDS_NONE,
    NEEDS_ONE,
    MAY_HAVE_ONE,
};

struct option_parser {
    struct call *call;
    const char *letters;
    int64_t count;
    int64_t index;
    int64_t letter;
    int64_t skipped;
    struct cell argument; /* For `optarg`. */
};

static struct cell read_cell(struct call *call, struct cell address, int64_t size)
{
    struct cell value = spmd_load_integer(call->process, address, size);
    call->mark = mix_marks(call->mark, value.mark);
    return value;
}

/* A copy that lasts. */
static const char *read_text(struct call *call, struct cell address)
{
    struct machine *machine = call->process->machine;
    scratch_text(call->process);
    spmd_append_string_at(call, address, INT64_MAX);
    return spmd_format(machine->arena, "%s", text_at(call, 0));
}

static struct cell place_of_word(const struct option_parser *parser, int64_t index)
{
    return address_after(spmd_argument(parser->call, 1), 8 * index);
}

static struct cell word_at(const struct option_parser *parser, int64_t index)
{
    return read_cell(parser->call, place_of_word(parser, index), 8);
}

/* A null pointer if the program does not name the variable. */
static struct cell locate_variable(const struct call *call, const char *name)
{
    struct program *program = call->process->machine->program;
    const struct spmd_op *global =
        spmd_find_symbol(program->module, intern_string(program->module->context, name));
    return plain_cell(global ? spmd_locate_symbol(spmd_symbol_for(program, global)) : 0);
}

static void set_variable(struct call *call, const char *name, int64_t size, struct cell value)
{
    struct cell address = locate_variable(call, name);
    if (address.bits)
        spmd_store_integer(call->process, address, size, value);
}

/* Passes a word, which goes in front of the operands that were skipped. */
static void consume_word(struct option_parser *parser)
{
    struct process *process = parser->call->process;
    struct cell word = word_at(parser, parser->index);
    struct cell first = place_of_word(parser, parser->index - parser->skipped);
    if (parser->skipped) {
        spmd_move_memory(process, address_after(first, 8), first, 8 * parser->skipped);
        spmd_store_integer(process, first, 8, word);
    }
    parser->index++;
    parser->letter = 0;
}

static int64_t complain(struct option_parser *parser, int64_t option, bool lacks_argument,
                        const char *message)
{
    struct call *call = parser->call;
    struct cell opterr = locate_variable(call, "opterr");
    bool is_quiet = parser->letters[strspn(parser->letters, "+-")] == ':';
    set_variable(call, "optopt", 4, plain_cell(option));
    if (!is_quiet && (!opterr.bits || spmd_load_integer(call->process, opterr, 4).bits)) {
        const char *line = spmd_format(call->process->machine->arena, "%s: %s\n",
                                       read_text(call, word_at(parser, 0)), message);
        spmd_write_output(call->process, FILE_ERRORS, line, strlen(line));
    }
    return is_quiet && lacks_argument ? ':' : '?';
}

/* Consumes the word, and the next if that is the argument. False if one is missing. */
static bool take_argument(struct option_parser *parser, int64_t need, struct cell attached)
{
    consume_word(parser);
    parser->argument = attached;
    if (attached.bits || need != NEEDS_ONE)
        return true;
    if (parser->index >= parser->count)
        return false;
    parser->argument = word_at(parser, parser->index);
    consume_word(parser);
    return true;
}

static int64_t read_short_option(struct option_parser *parser, const char *word)
{
    struct spmd_arena *arena = parser->call->process->machine->arena;
    char option = word[parser->letter++];
    const char *known = option == ':' ? NULL : strchr(parser->letters, option);
    struct cell rest = word[parser->letter]
                           ? address_after(word_at(parser, parser->index), parser->letter)
                           : plain_cell(0);
    if (known && known[1] == ':') {
        if (take_argument(parser, known[2] == ':' ? MAY_HAVE_ONE : NEEDS_ONE, rest))
            return option;
        return complain(parser, option, true,
                        spmd_format(arena, "option requires an argument -- '%c'", option));
    }
    if (!rest.bits)
        consume_word(parser);
    return known ? option
                 : complain(parser, option, false,
                            spmd_format(arena, "invalid option -- '%c'", option));
}

/* The index of the option with this name, or of the only one that starts so; or -1. */
static int64_t find_long_option(struct call *call, const char *name, size_t length)
{
    int64_t found = -1;
    int64_t matches = 0;
    for (int64_t i = 0; is_running(call->process) && !is_doubtful(call->mark); i++) {
        struct cell text =
            read_cell(call, address_after(spmd_argument(call, 3), i * OPTION_SIZE), 8);
        if (!text.bits)
            break;
        const char *candidate = read_text(call, text);
        if (strncmp(candidate, name, length) != 0)
            continue;
        if (!candidate[length])
            return i;
        found = i;
        matches++;
    }
    return matches == 1 ? found : -1;
}

static int64_t read_long_option(struct option_parser *parser, const char *word, int64_t which)
{
    struct call *call = parser->call;
    struct spmd_arena *arena = call->process->machine->arena;
    int64_t end = (int64_t)strcspn(word, "=");
    struct cell attached =
        word[end] ? address_after(word_at(parser, parser->index), end + 1) : plain_cell(0);
    if (which < 0) {
        consume_word(parser);
        return complain(parser, 0, false, spmd_format(arena, "unrecognized option '%s'", word));
    }
    struct cell option = address_after(spmd_argument(call, 3), which * OPTION_SIZE);
    int64_t need = read_cell(call, address_after(option, OPTION_HAS_ARGUMENT), 4).bits;
    struct cell flag = read_cell(call, address_after(option, OPTION_FLAG), 8);
    struct cell value = read_cell(call, address_after(option, OPTION_VALUE), 4);
    if (!take_argument(parser, need, attached) || (attached.bits && need == NEEDS_NONE))
        return complain(parser, value.bits, !attached.bits,
                        spmd_format(arena, "option '%.*s' %s an argument", (int)end, word,
                                    attached.bits ? "doesn't allow" : "requires"));
    if (spmd_argument(call, 4).bits)
        spmd_store_integer(call->process, spmd_argument(call, 4), 4, plain_cell(which));
    if (flag.bits)
        spmd_store_integer(call->process, flag, 4, value);
    return flag.bits ? 0 : value.bits;
}

/* The variant is the least number of dashes before a long option, or 0 if there are none. */
static int64_t read_option(struct option_parser *parser, const char *word)
{
    int dashes = word[1] == '-' ? 2 : 1;
    if (!parser->letter && variant_of(parser->call) && dashes >= variant_of(parser->call)) {
        int64_t which = find_long_option(parser->call, word + dashes, strcspn(word + dashes, "="));
        if (dashes == 2 || !strchr(parser->letters, word[1]) || (which >= 0 && word[2]))
            return read_long_option(parser, word, which);
    }
    parser->letter += !parser->letter;
    return read_short_option(parser, word);
}

/* A search tries each short option in the place of an operand. */
static void suggest_options(const struct option_parser *parser, uint8_t mark)
{
    for (const char *letter = parser->letters; *letter; letter++)
        if (!strchr(":+-", *letter))
            spmd_suggest_text(parser->call->process, mark,
                              (char[]){'-', *letter, letter[1] == ':' ? '2' : '\0', '\0'});
}

static int64_t find_option(struct option_parser *parser)
{
    struct call *call = parser->call;
    while (parser->index < parser->count && is_running(call->process)) {
        struct cell address = word_at(parser, parser->index);
        const char *word = read_text(call, address);
        if (!strcmp(word, "--")) {
            consume_word(parser);
            break;
        }
        if (word[0] == '-' && word[1] && parser->letter < (int64_t)strlen(word))
            return read_option(parser, word);
        suggest_options(parser, spmd_load_integer(call->process, address, 1).mark);
        if (parser->letters[0] == '+')
            break;
        if (parser->letters[0] == '-')
            return take_argument(parser, NEEDS_NONE, address);
        parser->index++;
        parser->skipped++;
    }
    parser->index -= parser->skipped;
    parser->skipped = 0;
    return NO_MORE_OPTIONS;
}

static void call_getopt(struct call *call)
{
    struct process *process = call->process;
    struct cell state = spmd_library_state(call, "=getopt", STATE_SIZE, NULL);
    struct cell optind = locate_variable(call, "optind");
    struct option_parser parser = {
        .call = call,
        .letters = read_text(call, spmd_argument(call, 2)),
        .count = spmd_integer_argument(call, 0),
        .index = optind.bits ? read_cell(call, optind, 4).bits
                             : read_cell(call, address_after(state, STATE_INDEX), 4).bits + 1,
        .letter = read_cell(call, address_after(state, STATE_LETTER), 4).bits,
        .skipped = read_cell(call, address_after(state, STATE_SKIPPED), 4).bits};
    if (parser.index <= parser.skipped) {
        parser.index = 1;
        parser.skipped = parser.letter = 0;
    }
    if (parser.count == 1)
        spmd_suggest_distance(process, spmd_argument(call, 0).mark, 1);
    int64_t option = is_doubtful(call->mark) ? NO_MORE_OPTIONS : find_option(&parser);
    /* No nearby number would change the outcome. */
    uint8_t mark = call->mark = is_doubtful(call->mark) ? call->mark : MARK_PLAIN;
    spmd_store_integer(process, address_after(state, STATE_LETTER), 4,
                       make_cell(parser.letter, mark));
    spmd_store_integer(process, address_after(state, STATE_SKIPPED), 4, plain_cell(parser.skipped));
    spmd_store_integer(process, address_after(state, STATE_INDEX), 4, plain_cell(parser.index - 1));
    set_variable(call, "optind", 4, make_cell(parser.index, mark));
    set_variable(call, "optarg", 8, make_cell(parser.argument.bits, mark));
    return_integer(call, option);
}

const struct library_function spmd_parsing_functions[] = {
    {"strtok", call_strtok, OWN_POSITION, NULL},   {"strtok_r", call_strtok, POSITION_LAST, NULL},
    {"strsep", call_strtok, POSITION_FIRST, NULL}, {"getopt", call_getopt, 0, NULL},
    {"__posix_getopt", call_getopt, 0, NULL},      {"getopt_long", call_getopt, 2, NULL},
    {"getopt_long_only", call_getopt, 1, NULL},    {0},
};
