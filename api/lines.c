/* Asking for files, and indexing their lines as far as they are needed. */
#include "api/lines.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct indexed_file {
    struct text_span text;
    VECTOR(const char *) starts;
};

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
    else if (source && finder->read)
        text->start = finder->read(finder->user, source->path->text, &text->length);
    if (!text->start) {
        text->length = 0;
        return file;
    }
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (text->length >= mark && !memcmp(text->start, BYTE_ORDER_MARK, mark))
        *text = (struct text_span){text->start + mark, text->length - mark};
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
