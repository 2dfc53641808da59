/* The quoting rules of the POSIX shell. */
#include "tools/words.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

static bool escapes(const char *at, char quote)
{
    return at[0] == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`\n", at[1])));
}

/* Returns the end of the word, or NULL if a quote is not closed. */
static const char *take_word(const char *at, char *word)
{
    char quote = '\0';
    for (; *at && (quote || !strchr(BLANKS, *at)); at++) {
        if (escapes(at, quote)) {
            if (*++at != '\n')
                *word++ = *at;
        } else if (*at == quote) {
            quote = '\0';
        } else if (!quote && (*at == '"' || *at == '\'')) {
            quote = *at;
        } else {
            *word++ = *at;
        }
    }
    *word = '\0';
    return quote ? NULL : at;
}

bool split_words(const char *text, struct string_list *words)
{
    char *word = resize(NULL, strlen(text) + 1);
    while (text && text[strspn(text, BLANKS)]) {
        text = take_word(text + strspn(text, BLANKS), word);
        add_string(words, "%s", word);
    }
    free(word);
    return text != NULL;
}
