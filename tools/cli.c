/* The small helpers that every part of the tools uses. */
#include "tools/cli.h"

#include "tools/progress.h"
#include "tools/terminal.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LARGEST_FILE = 1 << 30,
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

bool complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = format_list(format, arguments);
    va_end(arguments);
    stop_progress();
    put_styled(stderr, STYLE_BOLD, tool_name);
    fputs(": ", stderr);
    put_styled(stderr, STYLE_ERROR, "error:");
    fputc(' ', stderr);
    put_styled(stderr, STYLE_PLAIN, message);
    fputc('\n', stderr);
    free(message);
    return false;
}

bool starts_with(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *sibling_path(const char *path, const char *name)
{
    return format_text("%.*s%s", name[0] == '/' ? 0 : (int)(base_name(path) - path), path, name);
}

char *join_path(const char *folder, const char *name)
{
    return name[0] == '/' ? format_text("%s", name) : format_text("%s/%s", folder, name);
}

bool exists(const char *path)
{
    return !access(path, F_OK);
}

char *follow_link(const char *path)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target - 1);
    if (length < 0)
        return NULL;
    target[length] = '\0';
    return sibling_path(path, target);
}

char *read_file(const char *path, size_t *length)
{
    struct stat status;
    if (stat(path, &status))
        return NULL;
    /* The name may come from an input, and a pipe or a device could block. */
    if (!S_ISREG(status.st_mode) || status.st_size > LARGEST_FILE) {
        errno = S_ISREG(status.st_mode) ? EFBIG : S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
        return NULL;
    }
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return NULL;
    char *text = resize(NULL, (size_t)status.st_size + 1);
    *length = fread(text, 1, (size_t)status.st_size, stream);
    text[*length] = '\0';
    fclose(stream);
    return text;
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

void free_strings(struct string_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct string_list){0};
}
