/* Most tokens repeat a recent word, so a small cache stands before the context's large table. */
#include "parser/words.h"

static uint64_t load(const char *text, size_t size)
{
    uint64_t bytes = 0;
    memcpy(&bytes, text, size);
    return bytes;
}

/* With its length, the two ends of a text of up to 16 bytes are all of it. */
static struct recent_word ends_of(const char *text, size_t length)
{
    if (length >= 8)
        return (struct recent_word){load(text, 8), load(text + length - 8, 8), length, NULL};
    if (length >= 4)
        return (struct recent_word){load(text, 4), load(text + length - 4, 4), length, NULL};
    uint64_t tail = load(text + length / 2, 1) << 8 | load(text + length - 1, 1);
    return (struct recent_word){load(text, 1), tail, length, NULL};
}

struct word *spmd_find_word(struct parser *parser, const char *text, size_t length)
{
    struct recent_word wanted = ends_of(text, length);
    struct recent_word *recent =
        &parser
             ->recent_words[hash_word(hash_word(length, wanted.head), wanted.tail) % RECENT_WORDS];
    if (recent->length == length && recent->head == wanted.head && recent->tail == wanted.tail &&
        (length <= 16 || !memcmp(recent->word->string->text, text, length)))
        return recent->word;
    const struct spmd_string *string = spmd_intern(parser->context, text, length);
    wanted.word = SIDE_RECORD(parser->arena, &parser->words, struct word, string->id);
    wanted.word->string = string;
    *recent = wanted;
    return wanted.word;
}
