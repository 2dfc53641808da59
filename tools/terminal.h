/* Showing text that came from users: in colour where wanted, and never as control sequences. */
#ifndef SPMD_TOOLS_TERMINAL_H
#define SPMD_TOOLS_TERMINAL_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* U+FFFD */
#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

enum style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_ERROR,
    STYLE_WARNING,
    STYLE_NOTE,
    STYLE_GOOD,
};

/* Whether the stream is a terminal that understands escape sequences. */
bool is_terminal(FILE *stream);

/* The length of the UTF-8 character at `bytes`, or 0 if there is no valid one. */
size_t decode_character(const char *bytes, size_t length, uint32_t *character);

/* Control characters other than tabs, and bytes that are not UTF-8, show as U+FFFD. */
void put_visible(FILE *stream, const char *bytes, size_t length);
/* White space as wide as put_visible() shows the same bytes. */
void put_blanks(FILE *stream, const char *bytes, size_t length);
void put_styled(FILE *stream, enum style style, const char *text);

#endif
