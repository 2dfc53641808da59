/* Wording the reader's errors. */
#include "parser/errors.h"

#include "ir/print.h"
#include "support/limits.h"

enum {
    SHORTEST_COMPARED = 4,
    LONGEST_COMPARED = 48,
    MOST_LISTED = 6,
};

struct spmd_location spmd_locate(struct parser *parser, const char *at)
{
    /* Of the text that is used up, only the start of the module is still referred to. */
    if (at < parser->intact.at && parser->drafts.count)
        return parser->drafts.items[0].location;
    struct text_place place = at < parser->located.at ? parser->intact : parser->located;
    for (;;) {
        const char *newline = memchr(place.at, '\n', (size_t)(at - place.at));
        if (!newline)
            break;
        place.at = place.line_start = newline + 1;
        place.line++;
    }
    place.at = at;
    parser->located = place;
    if (!parser->source)
        return (struct spmd_location){0};
    return (struct spmd_location){parser->source, place.line,
                                  (uint32_t)(at - place.line_start) + 1};
}

_Noreturn void spmd_reject(struct parser *parser, const char *at, const char *format, ...)
{
    struct spmd_text message = {.arena = parser->arena};
    va_list arguments;
    va_start(arguments, format);
    spmd_append_format_list(&message, format, arguments);
    va_end(arguments);
    spmd_error(parser->context, spmd_locate(parser, at), "%s", spmd_finish_text(&message));
    longjmp(parser->failure, 1);
}

_Noreturn void spmd_reject_redefinition(struct parser *parser, struct token name,
                                        struct spmd_location first)
{
    struct spmd_diagnostic *error = spmd_error(parser->context, spmd_locate(parser, name.text),
                                               "'%.*s' is defined twice", SHOWN(name));
    spmd_add_note(error, first, "the first definition is here");
    longjmp(parser->failure, 1);
}

_Noreturn void spmd_reject_invalid_token(struct parser *parser, const struct lexer *lexer,
                                         struct token token)
{
    unsigned char byte = (unsigned char)token.text[0];
    if (lexer->problem)
        spmd_reject(parser, token.text, "%s", lexer->problem);
    if (byte >= 0x80)
        spmd_reject(parser, token.text,
                    "a character outside ASCII can stand only in a string or a comment");
    if (byte < ' ' || byte == 0x7F)
        spmd_reject(parser, token.text, "unexpected control character 0x%02X", byte);
    spmd_reject(parser, token.text, "unexpected character '%c'", byte);
}

_Noreturn void spmd_reject_nesting(struct parser *parser, const char *at)
{
    spmd_reject(parser, at, "types and attributes nest deeper than the limit of %d",
                MAX_TYPE_DEPTH);
}

static int folded(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static size_t least(size_t left, size_t right)
{
    return left < right ? left : right;
}

/* The number of letters to add, drop, change or swap, whatever their case. */
static size_t edit_distance(struct token word, const char *other, size_t length)
{
    size_t rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t j = 0; j <= length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= word.length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= length; j++) {
            bool differs = folded(word.text[i - 1]) != folded(other[j - 1]);
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + differs);
            if (i > 1 && j > 1 && word.text[i - 1] == other[j - 2] &&
                word.text[i - 2] == other[j - 1])
                row[j] = least(row[j], rows[(i - 2) % 3][j - 2] + 1);
        }
    }
    return rows[word.length % 3][length];
}

/* Whether the shorter text is the longer with letters left out, as `bcast` is of `broadcast`. */
static bool abbreviates(const char *first, size_t first_length, const char *second,
                        size_t second_length)
{
    const char *shorter = first_length < second_length ? first : second;
    const char *longer = first_length < second_length ? second : first;
    size_t wanted = least(first_length, second_length);
    size_t matched = 0;
    for (size_t i = 0; i < first_length + second_length - wanted && matched < wanted; i++)
        matched += folded(longer[i]) == folded(shorter[matched]);
    return matched == wanted;
}

static bool contains(const char *text, size_t length, const char *part, size_t part_length)
{
    for (size_t start = 0; start + part_length <= length; start++) {
        size_t matched = 0;
        while (matched < part_length && folded(text[start + matched]) == folded(part[matched]))
            matched++;
        if (matched == part_length)
            return true;
    }
    return false;
}

void spmd_consider(struct suggestion *suggestion, const char *candidate)
{
    struct token word = suggestion->word;
    size_t length = strlen(candidate);
    if (length > LONGEST_COMPARED || word.length > LONGEST_COMPARED ||
        word.length < SHORTEST_COMPARED)
        return;
    size_t distance = edit_distance(word, candidate, length);
    /* A dialect's name is in many candidates, so it earns no allowance. */
    const char *dot = strchr(candidate, '.');
    size_t dialect = dot ? (size_t)(dot - candidate) + 1 : 0;
    bool is_near = distance <= (length - dialect + 1) / 3 ||
                   (dot && least(word.length, length) >= dialect + SHORTEST_COMPARED &&
                    abbreviates(word.text, word.length, candidate, length));
    /* Of the names that hold the whole word, the first in the table is the commonest. */
    if (is_near && dot && distance > 2 && word.length > dialect &&
        contains(candidate, length, word.text + dialect, word.length - dialect))
        distance = 2;
    if (is_near && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *spmd_suggestion_text(struct parser *parser, const struct suggestion *suggestion)
{
    return suggestion->best ? spmd_format(parser->arena, "; did you mean '%s'?", suggestion->best)
                            : "";
}

const char *spmd_type_text(struct parser *parser, const struct spmd_type *type)
{
    struct spmd_text text = {.arena = parser->arena};
    spmd_append_type(&text, type);
    return spmd_finish_text(&text);
}

_Noreturn void spmd_reject_operation(struct parser *parser, const char *at, struct token name)
{
    if (spmd_op_kind_named(name.text, name.length) != OP_UNKNOWN)
        spmd_reject(parser, at, "'%.*s' has only a generic form, with its name in quotes",
                    SHOWN(name));
    bool has_dialect = memchr(name.text, '.', name.length) != NULL;
    struct suggestion suggestion = {.word = name};
    for (int kind = OP_UNKNOWN + 1; kind < OP_KIND_COUNT; kind++) {
        const char *known = spmd_op_table[kind].name;
        const char *last_part = strchr(known, '.') + 1;
        spmd_consider(&suggestion, has_dialect ? known : last_part);
        if (suggestion.best == last_part)
            suggestion.best = known;
    }
    const char *hint = spmd_suggestion_text(parser, &suggestion);
    if (!has_dialect || spmd_is_of_own_dialect(name.text, name.length) ||
        token_starts_with(name, "mpi."))
        spmd_reject(parser, at, "unknown operation '%.*s'%s", SHOWN(name), hint);
    spmd_reject(parser, at,
                "unknown operation '%.*s', which can be read only in its generic form "
                "(mlir-opt --mlir-print-op-generic)%s",
                SHOWN(name), hint);
}

static bool is_among(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!strcmp(names[i], name))
            return true;
    return false;
}

/* Where many tokens would do, one of them stands for its whole class. */
static const char *expected_class(const char *const *expected, size_t count)
{
    if (is_among("an operation", expected, count))
        return "an operation";
    if (is_among("a location", expected, count) && is_among("a type", expected, count))
        return "an attribute";
    if (is_among("a type", expected, count))
        return "a type";
    if (is_among("a dense constant", expected, count))
        return "a constant";
    return is_among("a keyword", expected, count) && count > MOST_LISTED ? "a keyword" : NULL;
}

static const char *expectation(struct parser *parser, const char *const *expected, size_t count)
{
    static const char *const beside_class[] = {"')'", "']'", "'}'"};
    const char *listed[MOST_LISTED];
    size_t length = 0;
    const char *class = expected_class(expected, count);
    if (class)
        listed[length++] = class;
    for (size_t i = 0; i < count && length < MOST_LISTED; i++)
        if (!class || is_among(expected[i], beside_class, COUNT_OF(beside_class)))
            listed[length++] = expected[i];
    struct spmd_text text = {.arena = parser->arena};
    for (size_t i = 0; i < length; i++) {
        append_string(&text, i == 0 ? "" : i + 1 < length ? ", " : " or ");
        append_string(&text, listed[i]);
    }
    return spmd_finish_text(&text);
}

/* The grammar ends a block at a terminator without operands, and takes a `%name` after one for its
 * operand. Either way, the error that follows is about what comes after the terminator. */
static void reject_if_after_terminator(struct parser *parser, bool block_may_end)
{
    const struct spmd_block *block = parser->scopes.count ? LAST(parser->scopes).block : NULL;
    const char *at = parser->token.text;
    const char *name = NULL;
    if (block_may_end && block && block->last && op_has_trait(block->last, TERMINATOR)) {
        name = op_name(block->last);
    } else if (parser->token.kind == '=' && parser->drafts.count &&
               spmd_op_table[current_draft(parser)->kind].syntax == SYNTAX_YIELD) {
        name = draft_name(parser);
        at = parser->previous.text;
    }
    if (name)
        spmd_reject(parser, at, "expected '}' or a block label: '%s' ends its block", name);
}

_Noreturn void spmd_reject_syntax(struct parser *parser, const char *const *expected, size_t count)
{
    struct token found = parser->token;
    const char *gap = token_end(parser->previous);
    /* Between operations, the grammar has closed its list of them before it finds the error. */
    bool is_in_block = count > 1 && is_among("a block label", expected, count);
    bool is_at_top = parser->module && is_among("the end of the text", expected, count);
    const char *wanted = is_in_block ? "an operation or '}'"
                         : is_at_top ? "an operation"
                                     : expectation(parser, expected, count);
    if (found.kind == TOKEN_END)
        spmd_reject(parser, gap, "expected %s, but the text ends here",
                    is_in_block ? "'}'" : wanted);
    reject_if_after_terminator(parser, is_in_block);
    /* What is missing at the end of a line is shown there, not at the next line's first word. */
    bool is_cut_short = !is_in_block && !is_at_top && memchr(gap, '\n', (size_t)(found.text - gap));
    if (is_cut_short)
        spmd_reject(parser, gap, "expected %s after '%.*s'", wanted, SHOWN(parser->previous));
    spmd_reject(parser, found.text, "expected %s, found '%.*s'", wanted, SHOWN(found));
}
