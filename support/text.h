/* Text under construction. */
#ifndef SPMD_SUPPORT_TEXT_H
#define SPMD_SUPPORT_TEXT_H

#include "support/memory.h"

#include <stdarg.h>
#include <string.h>

#if defined(__GNUC__)
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#else
#define PRINTF_LIKE(string, first)
#endif

/* Start one as `{.arena = arena}`. `bytes` has no terminator until spmd_finish_text(). */
struct spmd_text {
    struct spmd_arena *arena;
    char *bytes;
    size_t length;
    size_t capacity;
};

/* Makes room for `more` bytes and a terminator. */
void spmd_reserve_text(struct spmd_text *text, size_t more);

static inline void append_bytes(struct spmd_text *text, const char *bytes, size_t length)
{
    if (length >= text->capacity - text->length)
        spmd_reserve_text(text, length);
    if (length)
        memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
}

static inline void append_string(struct spmd_text *text, const char *string)
{
    append_bytes(text, string, strlen(string));
}

static inline void append_char(struct spmd_text *text, char character)
{
    append_bytes(text, &character, 1);
}

void spmd_append_integer(struct spmd_text *text, int64_t value);
void spmd_append_format(struct spmd_text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void spmd_append_format_list(struct spmd_text *text, const char *format, va_list arguments)
    PRINTF_LIKE(2, 0);
/* Terminates the text and returns it. More may be appended, which may move it. */
char *spmd_finish_text(struct spmd_text *text);
char *spmd_format(struct spmd_arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
