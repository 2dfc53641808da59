/* Reading IR text. */
#ifndef SPMD_PARSER_PARSE_H
#define SPMD_PARSER_PARSE_H

#include "ir/ir.h"

/* Returns a module whose validity has not been checked yet, or NULL after adding errors to the
 * context. `text[length]` must be NUL. The text is not copied: it is registered as a source of the
 * context for showing lines in messages, and the module itself does not point into it. */
struct spmd_module *spmd_parse_module(struct spmd_context *context, const char *path,
                                      const char *text, size_t length);
/* The same, but text that has been read may be overwritten with operations, so it must outlive the
 * module. If that happens, the source is left with its length and no text. */
struct spmd_module *spmd_parse_module_in_place(struct spmd_context *context, const char *path,
                                               char *text, size_t length);

/* What a file is that begins like this and may be taken for IR text, or else NULL. */
const char *spmd_describe_foreign_file(const char *text, size_t length);

/* One type or attribute, from a NUL-terminated text that need not outlive the call. */
const struct spmd_type *spmd_parse_type(struct spmd_context *context, const char *text);
const struct spmd_attr *spmd_parse_attr(struct spmd_context *context, const char *text);

#endif
