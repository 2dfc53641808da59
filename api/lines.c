/* Asking for files, and indexing their lines as far as they are needed. */
#include "api/lines.h"

#include <stdio.h>

struct indexed_file {
    struct text_span text;
    VECTOR(const char *) starts;
};

static struct text_span skip_byte_order_mark(struct text_span text)
{
    size_t mark = length_of_mark(text.start, text.length);
    return (struct text_span){text.start + mark, text.length - mark};
}

/* Gives nothing for a file that is gone or has changed. */
static struct text_span read_again(struct spmd_arena *arena, const struct spmd_source *source)
{
    size_t room = source->length + 4; /* For a byte-order mark, and a byte that is too many. */
    char *bytes = spmd_grow(arena, NULL, 0, room);
    FILE *stream = fopen(source->path->text, "rb");
    if (!stream)
        return (struct text_span){0};
    struct text_span text = {bytes, fread(bytes, 1, room, stream)};
    (void)fclose(stream);
    struct text_span plain = skip_byte_order_mark(text);
    return spmd_hash_bytes(0, plain.start, plain.length) == source->hash ? text
                                                                         : (struct text_span){0};
}

static struct indexed_file *find_file(struct line_finder *finder, struct spmd_location location)
{
    struct indexed_file *file = spmd_map_get(&finder->file_by_source, location.source);
    if (file)
        return file;
    file = NEW(finder->arena, struct indexed_file);
    spmd_map_put(finder->arena, &finder->file_by_source, location.source, file);
    const struct spmd_source *source = spmd_source_of(finder->context, location);
    struct text_span *text = &file->text;
    if (source && source->text)
        *text = (struct text_span){source->text, source->length};
    else if (is_given_up(source))
        *text = read_again(finder->arena, source);
    else if (source && finder->read)
        text->start = finder->read(finder->user, source->path->text, &text->length);
    if (!text->start) {
        text->length = 0;
        return file;
    }
    *text = skip_byte_order_mark(*text);
    PUSH(finder->arena, file->starts, text->start);
    return file;
}

struct text_span spmd_find_file_text(struct line_finder *finder, struct spmd_location location)
{
    return find_file(finder, location)->text;
}

struct text_span spmd_find_line_text(struct line_finder *finder, struct spmd_location location)
{
    struct indexed_file *file = find_file(finder, location);
    if (!file->text.start || !location.line)
        return (struct text_span){0};
    const char *end = file->text.start + file->text.length;
    while (file->starts.count <= location.line) {
        const char *stop = memchr(LAST(file->starts), '\n', (size_t)(end - LAST(file->starts)));
        if (!stop)
            break;
        PUSH(finder->arena, file->starts, stop + 1);
    }
    if (file->starts.count < location.line)
        return (struct text_span){0};
    const char *start = file->starts.items[location.line - 1];
    if (file->starts.count > location.line)
        end = file->starts.items[location.line] - 1;
    if (end > start && end[-1] == '\r')
        end--;
    return (struct text_span){start, (size_t)(end - start)};
}
