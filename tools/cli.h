/* Error messages, memory and strings for the tools. */
#ifndef SPMD_TOOLS_CLI_H
#define SPMD_TOOLS_CLI_H

#include <stdbool.h>
#include <stddef.h>

#if defined(__GNUC__)
#define FORMAT_LIKE(string, first) __attribute__((format(printf, string, first)))
#else
#define FORMAT_LIKE(string, first)
#endif

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

enum exit_status {
    STATUS_CLEAN = 0,
    STATUS_FINDINGS = 1,
    STATUS_TROUBLE = 2, /* Wrong usage, or input or output that failed. */
};

/* Each tool defines its own. */
extern const char tool_name[];

/* Prints one line on standard error, and returns false. */
bool complain(const char *format, ...) FORMAT_LIKE(1, 2);
void warn_user(const char *format, ...) FORMAT_LIKE(1, 2);

/* These two end the tool if memory runs out. The caller frees the result. */
void *resize(void *block, size_t size);
char *format_text(const char *format, ...) FORMAT_LIKE(1, 2);

bool starts_with(const char *text, const char *prefix);
/* The value of an environment variable, or NULL if it is missing or empty. */
const char *setting_named(const char *name);

/* Copies of strings, with a NULL after the last. A zeroed list is empty. */
struct string_list {
    char **items;
    size_t count;
};

void add_string(struct string_list *list, const char *format, ...) FORMAT_LIKE(2, 3);
void add_strings(struct string_list *list, const struct string_list *more);
bool is_listed(const struct string_list *list, const char *text);
/* Warns with their names after the message, if there are any. */
void warn_of_files(const struct string_list *files, const char *message);
void free_strings(struct string_list *list);

#endif
