/* Mutations of words and lines. */
#include "dictionary.h"
#include "mutate.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct span {
    size_t start;
    size_t end;
};

enum word_kind {
    WORD_NONE,
    WORD_VALUE,
    WORD_BLOCK,
    WORD_SYMBOL,
    WORD_NUMBER,
    WORD_TYPE,
    WORD_OPERATION,
    WORD_OTHER,
};

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || (letter && strchr("%^@!#_.$", letter));
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static enum word_kind classify(const char *word, size_t length)
{
    if (!length)
        return WORD_NONE;
    if (*word == '%' || *word == '^' || *word == '@')
        return *word == '%' ? WORD_VALUE : *word == '^' ? WORD_BLOCK : WORD_SYMBOL;
    if (is_digit(*word))
        return WORD_NUMBER;
    if (*word == '!' || (strchr("if", *word) && is_digit(word[1])) || !strncmp(word, "index", 5) ||
        !strncmp(word, "memref<", 7))
        return WORD_TYPE;
    return memchr(word, '.', length) ? WORD_OPERATION : WORD_OTHER;
}

/* Where the brackets that are open at `at` or open before `stop` have all closed. */
static size_t skip_brackets(const struct text *text, size_t at, const char *pair, char stop)
{
    for (int depth = 0; at < text->length;) {
        char letter = text->bytes[at++];
        depth += (letter == pair[0]) - (letter == pair[1]);
        if (letter == stop && depth <= 0)
            break;
    }
    return at;
}

/* A word of the kind that starts before `limit`, or an empty span. A type has its parameters. */
static struct span pick_word(uint64_t *dice, const struct text *text, enum word_kind kind,
                             size_t limit)
{
    for (int attempt = 0; attempt < 200; attempt++) {
        size_t at = roll(dice, limit);
        struct span word = {at, at};
        while (word.start && is_in_word(text->bytes[word.start - 1]))
            word.start--;
        while (is_in_word(text->bytes[word.end]))
            word.end++;
        if (classify(text->bytes + word.start, word.end - word.start) != kind)
            continue;
        if (kind == WORD_TYPE && text->bytes[word.end] == '<')
            word.end = skip_brackets(text, word.end, "<>", '>');
        const char *shape = memchr(text->bytes + word.start, 'x', word.end - word.start);
        if (kind == WORD_NUMBER && shape)
            word.end = (size_t)(shape - text->bytes);
        return word;
    }
    return (struct span){0};
}

static struct text copy_span(const struct text *text, struct span span)
{
    struct text copy = {0};
    write_text(&copy, text->bytes + span.start, span.end - span.start);
    return copy;
}

static void replace_everywhere(struct text *text, const struct text *old, const char *new)
{
    struct text result = {0};
    size_t done = 0;
    for (const char *at = text->bytes; old->length && (at = strstr(at, old->bytes)); at++) {
        size_t start = (size_t)(at - text->bytes);
        if (start < done || start + old->length > text->length || is_in_word(at[old->length]) ||
            (start && is_in_word(at[-1]) && at[-1] != 'x'))
            continue;
        write_text(&result, text->bytes + done, start - done);
        write_text(&result, new, strlen(new));
        done = start + old->length;
    }
    write_text(&result, text->bytes + done, text->length - done);
    free(text->bytes);
    *text = result;
}

static void write_new_word(uint64_t *dice, enum word_kind kind, const struct text *old,
                           struct text *new)
{
    const char *word = kind == WORD_NUMBER      ? pick_number(dice)
                       : kind == WORD_TYPE      ? pick_type(dice)
                       : kind == WORD_OPERATION ? pick_operation(dice, old->bytes, old->length)
                       : kind == WORD_SYMBOL    ? pick_function(dice)
                                                : pick_keyword(dice);
    write_text(new, "@", kind == WORD_SYMBOL);
    write_text(new, word, strlen(word));
}

static void change_word(uint64_t *dice, struct text *text)
{
    static const enum word_kind kinds[] = {
        WORD_VALUE, WORD_BLOCK, WORD_SYMBOL, WORD_NUMBER,    WORD_NUMBER, WORD_NUMBER,
        WORD_TYPE,  WORD_TYPE,  WORD_OTHER,  WORD_OPERATION, WORD_NUMBER, WORD_OPERATION};
    enum word_kind kind = PICK(dice, kinds);
    struct span word = pick_word(dice, text, kind, text->length);
    struct text old = copy_span(text, word);
    struct text new = {0};
    bool is_local = kind == WORD_VALUE || kind == WORD_BLOCK;
    bool is_borrowed = is_local || !roll(dice, 4);
    if (is_borrowed)
        new = copy_span(
            text, pick_word(dice, text, kind, kind == WORD_VALUE ? word.start : text->length));
    else
        write_new_word(dice, kind, &old, &new);
    /* A type or a symbol must mostly agree with its other uses. */
    if (kind == WORD_TYPE ? roll(dice, 4) : kind == WORD_SYMBOL && !is_borrowed)
        replace_everywhere(text, &old, new.bytes);
    else if (word.end)
        overwrite(text, word.start, word.end, new.bytes, new.length);
    free(old.bytes);
    free(new.bytes);
}

/* A dimension, in every type that has it. */
static void change_shape(uint64_t *dice, struct text *text)
{
    struct text old = copy_span(text, pick_word(dice, text, WORD_TYPE, text->length));
    struct span number = pick_word(dice, &old, WORD_NUMBER, old.length);
    struct text new = copy_span(&old, (struct span){0, old.length});
    const char *size = pick_number(dice);
    overwrite(&new, number.start, number.end, size, number.end ? strlen(size) : 0);
    replace_everywhere(text, &old, new.bytes);
    free(old.bytes);
    free(new.bytes);
}

/* A line, and those that its braces hold. */
static struct span pick_statement(uint64_t *dice, const struct text *text)
{
    size_t start = roll(dice, text->length);
    while (start && text->bytes[start - 1] != '\n')
        start--;
    return (struct span){start, skip_brackets(text, start, "{}", '\n')};
}

static void delete_statement(uint64_t *dice, struct text *text)
{
    struct span statement = pick_statement(dice, text);
    overwrite(text, statement.start, statement.end, "", 0);
}

/* Gives new names to the values that the text defines with ` =`. */
static void rename_definitions(uint64_t *dice, struct text *text)
{
    for (size_t at = 0; at < text->length; at++) {
        size_t end = at + 1;
        while (text->bytes[at] == '%' && is_in_word(text->bytes[end]))
            end++;
        if (end == at + 1 || strncmp(text->bytes + end, " =", 2) != 0)
            continue;
        char name[32];
        snprintf(name, sizeof name, "%%v%zu", roll(dice, 100000));
        struct text old = copy_span(text, (struct span){at, end});
        replace_everywhere(text, &old, name);
        free(old.bytes);
    }
}

void graft_text(uint64_t *dice, struct text *text, const struct text *donor)
{
    struct text copy = copy_span(donor, pick_statement(dice, donor));
    size_t place = pick_statement(dice, text).start;
    rename_definitions(dice, &copy);
    overwrite(text, place, place, copy.bytes, copy.length);
    free(copy.bytes);
}

static void copy_statement(uint64_t *dice, struct text *text)
{
    graft_text(dice, text, text);
}

static void move_statement(uint64_t *dice, struct text *text)
{
    struct span statement = pick_statement(dice, text);
    struct text copy = copy_span(text, statement);
    overwrite(text, statement.start, statement.end, "", 0);
    size_t place = pick_statement(dice, text).start;
    overwrite(text, place, place, copy.bytes, copy.length);
    free(copy.bytes);
}

static void wrap_statements(uint64_t *dice, struct text *text)
{
    /* %C is a condition and %N a count, both from the rank. %Z and %S are constants. */
    static const char *const wrappers[][2] = {
        {"scf.if %C {\n", "}\n"},
        {"scf.if %C {\n} else {\n", "}\n"},
        {"scf.for %I = %Z to %N step %S {\n", "}\n"},
        {"scf.for %I = %Z to %S step %S {\n", "}\n"},
        {"scf.parallel (%I) = (%Z) to (%N) step (%S) {\n", "}\n"},
        {"scf.while : () -> () {\n", "scf.condition(%C)\n} do {\nscf.yield\n}\n"},
        {"scf.index_switch %N\ncase 1 {\n", "scf.yield\n}\ndefault {\n}\n"},
        {"scf.execute_region {\n", "scf.yield\n}\n"},
        {"par.spawn {\n", "}\n"},
        {"\"other.op\"() ({\n", "}) : () -> ()\n"},
        {"par.atomic {\n", "}\n"},
        {"cf.cond_br %C, ^A, ^B\n^A:\n", "cf.br ^B\n^B:\n"},
        {"cf.br ^A\n^A:\n", "cf.cond_br %C, ^A, ^B\n^B:\n"},
    };
    static const char prelude[] =
        "%W = spmd.commWorld()\n%R = spmd.getRankInComm(%W)\n%Z = arith.constant 0 : index\n"
        "%S = arith.constant 2 : index\n%N = arith.index_cast %R : i32 to index\n"
        "%C = arith.cmpi slt, %N, %S : index\n";
    struct span span = pick_statement(dice, text);
    while (roll(dice, 2))
        span.end = skip_brackets(text, span.end, "{}", '\n');
    size_t choice = roll(dice, COUNT_OF(wrappers));
    overwrite(text, span.end, span.end, wrappers[choice][1], strlen(wrappers[choice][1]));
    overwrite(text, span.start, span.start, wrappers[choice][0], strlen(wrappers[choice][0]));
    overwrite(text, span.start, span.start, prelude, strlen(prelude));
    static const char *const names[] = {"%W", "%R", "%Z", "%S", "%N", "%C", "%I", "^A", "^B"};
    size_t serial = roll(dice, 1000);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char name[32];
        struct text old = {0};
        write_text(&old, names[i], 2);
        snprintf(name, sizeof name, "%s%zu", names[i], serial);
        replace_everywhere(text, &old, name);
        free(old.bytes);
    }
}

/* Adds a copy of the whole, or of one function, in a scope with symbols of its own. */
static void nest_copy(uint64_t *dice, struct text *text)
{
    bool is_module = roll(dice, 2);
    const char *opening = is_module ? "module {\n" : "\"other.op\"() ({\n";
    const char *closing = is_module ? "}\n" : "}) : () -> ()\n";
    struct span span = roll(dice, 4) ? pick_statement(dice, text) : (struct span){0, text->length};
    struct text copy = copy_span(text, span);
    overwrite(&copy, 0, 0, opening, strlen(opening));
    write_text(&copy, closing, strlen(closing));
    size_t place = pick_statement(dice, text).start;
    overwrite(text, place, place, copy.bytes, copy.length);
    free(copy.bytes);
}

void mutate_text(uint64_t *dice, struct text *text)
{
    static void (*const mutations[])(uint64_t *, struct text *) = {
        change_word,    change_word,     change_word,      change_word,
        change_word,    change_shape,    delete_statement, copy_statement,
        move_statement, wrap_statements, nest_copy,
    };
    PICK(dice, mutations)(dice, text);
}
