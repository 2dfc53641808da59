/* The text and lines of source files, also of those that the library knows only by name. */
#ifndef SPMD_API_LINES_H
#define SPMD_API_LINES_H

#include "support/context.h"

#include <spmd/spmd.h>

struct text_span {
    const char *start; /* NULL where the text is not at hand. */
    size_t length;
};

/* Start with all but the map set. `read` may be NULL. Each file is read and searched only once. */
struct line_finder {
    const struct spmd_context *context;
    struct spmd_arena *arena;
    spmd_source_reader *read;
    void *user;
    struct spmd_map file_by_source;
};

/* The whole of the location's file. */
struct text_span spmd_find_file_text(struct line_finder *finder, struct spmd_location location);
/* Its line, without the end. */
struct text_span spmd_find_line_text(struct line_finder *finder, struct spmd_location location);

/* Whether the library has read the file, but has not kept its text. */
static inline bool is_given_up(const struct spmd_source *source)
{
    return source && !source->text && source->length;
}

/* Equal for the locations of one line. */
static inline uint64_t line_key(struct spmd_location location)
{
    return (uint64_t)location.source << 32 | location.line;
}

#endif
