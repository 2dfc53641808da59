/* The text that a module was read from. It is kept for showing lines in diagnostics, and freed with
 * the last module that holds operations from it. */
#ifndef SPMD_API_SOURCE_H
#define SPMD_API_SOURCE_H

#include "api/context.h"

struct source_text {
    struct spmd_text text; /* Its arena holds this record too. */
    size_t owners;
    /* The entries that parsing added to the context's sources, some of which point to the text. */
    size_t first_entry;
    size_t end_entry;
};

/* An empty text with one owner, which outlives a failed guard. */
struct source_text *spmd_create_source(struct spmd_context *context);
void spmd_release_source(struct spmd_context *context, struct source_text *source);

/* Both fill an empty text, and refuse input that is too long. */
spmd_status spmd_copy_source(spmd_context *context, struct source_text *source, const char *name,
                             const char *bytes, size_t length);
spmd_status spmd_read_source(spmd_context *context, struct source_text *source, const char *name,
                             FILE *stream);
/* Fails with the cause that `errno` gives. */
spmd_status spmd_report_unreadable(spmd_context *context, const char *name);

#endif
