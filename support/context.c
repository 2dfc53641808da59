#include "support/context.h"

#include "support/limits.h"

#include <stdlib.h>

static void open_arena(void *argument)
{
    struct spmd_context *context = argument;
    context->arena = spmd_create_arena(&context->heap);
    context->diagnostics.arena = context->arena;
    spmd_keep_arena(context->arena);
}

struct spmd_context *spmd_create_context(heap_reallocate *reallocate, void *user)
{
    struct spmd_context *context =
        reallocate ? reallocate(user, NULL, sizeof *context) : malloc(sizeof *context);
    if (!context)
        return NULL;
    *context = (struct spmd_context){.heap = {.reallocate = reallocate, .user = user}};
    context->max_region_depth = DEFAULT_REGION_DEPTH;
    if (spmd_guard(&context->heap, open_arena, context))
        return context;
    spmd_destroy_context(context);
    return NULL;
}

void spmd_destroy_context(struct spmd_context *context)
{
    if (!context)
        return;
    spmd_release_heap(&context->heap);
    if (context->heap.reallocate)
        context->heap.reallocate(context->heap.user, context, 0);
    else
        free(context);
}

struct bytes {
    const char *first;
    size_t length;
};

static bool string_matches(const void *item, const void *wanted)
{
    const struct spmd_string *string = item;
    const struct bytes *bytes = wanted;
    return string->length == bytes->length && !memcmp(string->text, bytes->first, bytes->length);
}

const struct spmd_string *spmd_intern(struct spmd_context *context, const char *bytes,
                                      size_t length)
{
    struct bytes wanted = {length ? bytes : "", length};
    uint64_t hash = spmd_hash_bytes(0, wanted.first, length);
    struct spmd_string *string = spmd_set_find(&context->strings, hash, string_matches, &wanted);
    if (string)
        return string;
    string = spmd_allocate(context->arena, offsetof(struct spmd_string, text) + length + 1);
    string->id = set_count(&context->strings);
    string->length = length;
    memcpy(string->text, wanted.first, length);
    spmd_set_add(context->arena, &context->strings, hash, string);
    return string;
}

uint32_t spmd_add_source(struct spmd_context *context, const struct spmd_string *path,
                         const char *text, size_t length)
{
    PUSH(context->arena, context->sources, (struct spmd_source){path, text, length, 0});
    uint32_t *number = NEW(context->arena, uint32_t);
    *number = (uint32_t)context->sources.count;
    spmd_map_put(context->arena, &context->source_by_path, address_key(path), number);
    return *number;
}

uint32_t spmd_source_named(struct spmd_context *context, const struct spmd_string *path)
{
    const uint32_t *number = spmd_map_get(&context->source_by_path, address_key(path));
    return number ? *number : spmd_add_source(context, path, NULL, 0);
}

const struct spmd_source *spmd_source_of(const struct spmd_context *context,
                                         struct spmd_location location)
{
    return location.source ? &context->sources.items[location.source - 1] : NULL;
}

struct spmd_diagnostic *spmd_error(struct spmd_context *context, struct spmd_location location,
                                   const char *format, ...)
{
    struct spmd_text message = {.arena = context->diagnostics.arena};
    va_list arguments;
    va_start(arguments, format);
    spmd_append_format_list(&message, format, arguments);
    va_end(arguments);
    return spmd_add_diagnostic(&context->diagnostics, SEVERITY_ERROR, location,
                               spmd_finish_text(&message));
}
