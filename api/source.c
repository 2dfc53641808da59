/* Getting source text into memory, and freeing it. */
#include "api/source.h"

#include "parser/parse.h"
#include "support/limits.h"

#include <errno.h>

enum {
    FIRST_READ = 32 * 1024,
};

struct source_text *spmd_create_source(struct spmd_context *context)
{
    struct spmd_arena *arena = spmd_create_arena(&context->heap);
    struct source_text *source = NEW(arena, struct source_text);
    source->text.arena = arena;
    source->owners = 1;
    source->first_entry = context->sources.count;
    spmd_keep_arena(arena);
    return source;
}

void spmd_release_source(struct spmd_context *context, struct source_text *source)
{
    if (--source->owners)
        return;
    for (size_t i = source->first_entry; i < source->end_entry; i++) {
        context->sources.items[i].text = NULL;
        context->sources.items[i].length = 0;
    }
    spmd_destroy_arena(source->text.arena);
}

static spmd_status refuse_length(spmd_context *context, const char *name)
{
    return spmd_fail(context, SPMD_ERROR_INPUT, "'%s' is longer than the limit of %d bytes", name,
                     MAX_SOURCE_BYTES);
}

spmd_status spmd_report_unreadable(spmd_context *context, const char *name)
{
    return spmd_fail(context, SPMD_ERROR_IO, "cannot read '%s': %s", name, strerror(errno));
}

/* Binary files show themselves early, and a device such as /dev/zero must not be read to the limit.
 * The lexer deals with a NUL further on. */
static spmd_status require_text(spmd_context *context, const char *name, const char *bytes,
                                size_t length)
{
    if (!length)
        return spmd_fail(context, SPMD_ERROR_INPUT, "'%s' is empty", name);
    const char *foreign = spmd_describe_foreign_file(bytes, length);
    if (foreign)
        return spmd_fail(context, SPMD_ERROR_INPUT, "cannot read '%s': %s", name, foreign);
    const char *nul = memchr(bytes, '\0', length < FIRST_READ ? length : FIRST_READ);
    if (nul)
        return spmd_fail(context, SPMD_ERROR_INPUT,
                         "'%s' is binary, not IR text: byte %td of it is NUL", name,
                         nul - bytes + 1);
    return SPMD_OK;
}

spmd_status spmd_copy_source(spmd_context *context, struct source_text *source, const char *name,
                             const char *bytes, size_t length)
{
    if (length > MAX_SOURCE_BYTES)
        return refuse_length(context, name);
    append_bytes(&source->text, bytes, length);
    return require_text(context, name, bytes, length);
}

/* The bytes left in a stream that can seek, otherwise 0. Negative if its position was lost. */
static long bytes_left(FILE *stream)
{
    long here = ftell(stream);
    if (here < 0 || fseek(stream, 0, SEEK_END))
        return 0;
    long end = ftell(stream);
    if (fseek(stream, here, SEEK_SET))
        return -1;
    return end > here ? end - here : 0;
}

static void read_more(struct spmd_text *text, FILE *stream, size_t wanted)
{
    spmd_reserve_text(text, wanted);
    text->length += fread(text->bytes + text->length, 1, wanted, stream);
}

spmd_status spmd_read_source(spmd_context *context, struct source_text *source, const char *name,
                             FILE *stream)
{
    struct spmd_text *text = &source->text;
    read_more(text, stream, FIRST_READ);
    if (ferror(stream))
        return spmd_report_unreadable(context, name);
    if (require_text(context, name, text->bytes, text->length))
        return SPMD_ERROR_INPUT;
    while (!feof(stream)) {
        long left = bytes_left(stream);
        if (left > MAX_SOURCE_BYTES - (long)text->length)
            return refuse_length(context, name);
        /* One byte more than is left, so that the same read meets the end. */
        if (left >= 0)
            read_more(text, stream, left ? (size_t)left + 1 : FIRST_READ);
        if (left < 0 || ferror(stream))
            return spmd_report_unreadable(context, name);
    }
    return text->length > MAX_SOURCE_BYTES ? refuse_length(context, name) : SPMD_OK;
}
