#include "support/text.h"

#include "support/vector.h"

#include <stdio.h>

void spmd_reserve_text(struct spmd_text *text, size_t more)
{
    if (more >= text->capacity - text->length)
        text->bytes = spmd_reserve_items(text->arena, text->bytes, &text->capacity,
                                         text->length + more + 1, 1);
}

void spmd_append_integer(struct spmd_text *text, int64_t value)
{
    char digits[20];
    size_t first = sizeof digits;
    uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do {
        digits[--first] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0)
        digits[--first] = '-';
    append_bytes(text, digits + first, sizeof digits - first);
}

void spmd_append_format_list(struct spmd_text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        spmd_out_of_memory(spmd_arena_heap(text->arena));
    spmd_reserve_text(text, (size_t)length);
    (void)vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
    text->length += (size_t)length;
}

void spmd_append_format(struct spmd_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    spmd_append_format_list(text, format, arguments);
    va_end(arguments);
}

char *spmd_finish_text(struct spmd_text *text)
{
    spmd_reserve_text(text, 0);
    text->bytes[text->length] = '\0';
    return text->bytes;
}

char *spmd_format(struct spmd_arena *arena, const char *format, ...)
{
    struct spmd_text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    spmd_append_format_list(&text, format, arguments);
    va_end(arguments);
    return spmd_finish_text(&text);
}
