/* What modules share: memory, interned strings, source files and pending diagnostics. A context
 * belongs to one thread at a time; nothing is shared between contexts. */
#ifndef SPMD_SUPPORT_CONTEXT_H
#define SPMD_SUPPORT_CONTEXT_H

#include "support/diagnostic.h"
#include "support/map.h"
#include "support/vector.h"

struct spmd_type;

/* Interned, so equal strings have one address. The text may hold NULs, and ends with one more. */
struct spmd_string {
    size_t length;
    uint32_t id; /* Below the count of the context's strings, for side tables. */
    char text[];
};

struct spmd_source {
    const struct spmd_string *path;
    const char *text; /* NULL for a file known only by name, from `loc(...)`. */
    size_t length;    /* Of a file whose text was given up, too: it can be read again. */
    uint64_t hash;    /* Of such a file. */
};

struct spmd_context {
    struct spmd_heap heap;
    struct spmd_arena *arena; /* Lives as long as the context. */
    struct spmd_set strings;
    struct spmd_set types;
    struct spmd_set attributes;
    const struct spmd_type *common_types[64]; /* Spares ir/type.c the search for them. */
    VECTOR(struct spmd_source) sources;
    struct spmd_map source_by_path;
    struct spmd_diagnostics diagnostics;                  /* Why input was refused. */
    void (*observe_phase)(void *user, const char *phase); /* May be NULL. */
    void *observer;
    bool is_in_phase;
    uint32_t max_region_depth;
};

/* Says what the library is doing, until the next phase. `name` is a constant, or NULL for nothing.
 */
static inline void enter_phase(struct spmd_context *context, const char *name)
{
    if (context->observe_phase && (name || context->is_in_phase))
        context->observe_phase(context->observer, name);
    context->is_in_phase = name != NULL;
}

/* Returns NULL when memory runs out. `reallocate` may be NULL. Needs no guard. */
struct spmd_context *spmd_create_context(heap_reallocate *reallocate, void *user);
/* Frees the context with every module and result made in it. */
void spmd_destroy_context(struct spmd_context *context);

const struct spmd_string *spmd_intern(struct spmd_context *context, const char *bytes,
                                      size_t length);

static inline const struct spmd_string *intern_string(struct spmd_context *context,
                                                      const char *string)
{
    return spmd_intern(context, string, strlen(string));
}

static inline bool string_is(const struct spmd_string *string, const char *text)
{
    return string && string->length == strlen(text) && !memcmp(string->text, text, string->length);
}

/* The length of the byte-order mark that the text starts with, or 0. */
static inline size_t length_of_mark(const char *text, size_t length)
{
    return length >= 3 && !memcmp(text, "\xEF\xBB\xBF", 3) ? 3 : 0;
}

/* Registers a text, which is not copied, and returns its number for locations. */
uint32_t spmd_add_source(struct spmd_context *context, const struct spmd_string *path,
                         const char *text, size_t length);
/* The number of the newest source with this path, which is registered without text if new. */
uint32_t spmd_source_named(struct spmd_context *context, const struct spmd_string *path);
/* NULL for an unknown location. */
const struct spmd_source *spmd_source_of(const struct spmd_context *context,
                                         struct spmd_location location);

/* Adds an error to the context's diagnostics. */
struct spmd_diagnostic *spmd_error(struct spmd_context *context, struct spmd_location location,
                                   const char *format, ...) PRINTF_LIKE(3, 4);

#endif
