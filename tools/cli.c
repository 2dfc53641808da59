/* The small helpers that every part of the tools uses. */
#include "tools/cli.h"

#include "tools/progress.h"
#include "tools/terminal.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_NAMES_SHOWN = 8,
};

void *resize(void *block, size_t size)
{
    void *resized = realloc(block, size);
    if (!resized) {
        stop_progress();
        fprintf(stderr, "%s: error: out of memory\n", tool_name);
        exit(STATUS_TROUBLE);
    }
    return resized;
}

FORMAT_LIKE(1, 0) static char *format_list(const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t size = length < 0 ? 1 : (size_t)length + 1;
    char *text = resize(NULL, size);
    text[0] = '\0';
    vsnprintf(text, size, format, arguments);
    return text;
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

FORMAT_LIKE(3, 0)
static void say(enum style style, const char *label, const char *format, va_list arguments)
{
    char *message = format_list(format, arguments);
    stop_progress();
    put_styled(stderr, STYLE_BOLD, tool_name);
    fputs(": ", stderr);
    put_styled(stderr, style, label);
    fputc(' ', stderr);
    put_styled(stderr, STYLE_PLAIN, message);
    fputc('\n', stderr);
    free(message);
}

bool complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(STYLE_ERROR, "error:", format, arguments);
    va_end(arguments);
    return false;
}

void warn_user(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(STYLE_WARNING, "warning:", format, arguments);
    va_end(arguments);
}

bool starts_with(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

const char *setting_named(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

void add_string(struct string_list *list, const char *format, ...)
{
    list->items = resize(list->items, (list->count + 2) * sizeof *list->items);
    va_list arguments;
    va_start(arguments, format);
    list->items[list->count++] = format_list(format, arguments);
    va_end(arguments);
    list->items[list->count] = NULL;
}

void add_strings(struct string_list *list, const struct string_list *more)
{
    for (size_t i = 0; i < more->count; i++)
        add_string(list, "%s", more->items[i]);
}

bool is_listed(const struct string_list *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (!strcmp(list->items[i], text))
            return true;
    return false;
}

/* The first few, with commas, and how many more there are. To be freed. */
static char *list_names(const struct string_list *list)
{
    char *text = format_text("%s", list->count ? list->items[0] : "");
    for (size_t i = 1; i < list->count && i <= MOST_NAMES_SHOWN; i++) {
        char *longer = i < MOST_NAMES_SHOWN ? format_text("%s, %s", text, list->items[i])
                                            : format_text("%s and %zu more", text, list->count - i);
        free(text);
        text = longer;
    }
    return text;
}

void warn_of_files(const struct string_list *files, const char *message)
{
    char *names = list_names(files);
    if (files->count)
        warn_user("%s: %s", message, names);
    free(names);
}

void free_strings(struct string_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct string_list){0};
}
