/* Turns the library's diagnostics into public ones, and reads those. */
#include "api/diagnostic.h"

/* Where the lines of one source start, as far as it has been searched. With it, and with each line
 * copied once, many findings in a large file cost one pass over it. */
struct line_index {
    VECTOR(const char *) starts;
};

struct publisher {
    const struct spmd_context *context;
    struct spmd_arena *arena;
    struct spmd_arena *scratch;
    struct spmd_map index_by_source;
    struct spmd_map copy_by_start;
};

static const char *find_line(struct publisher *publisher, const struct spmd_source *source,
                             uint32_t line)
{
    struct line_index *index = spmd_map_get(&publisher->index_by_source, address_key(source));
    if (!index) {
        index = NEW(publisher->scratch, struct line_index);
        bool has_mark = source->length >= 3 && !memcmp(source->text, "\xef\xbb\xbf", 3);
        PUSH(publisher->scratch, index->starts, source->text + (has_mark ? 3 : 0));
        spmd_map_put(publisher->scratch, &publisher->index_by_source, address_key(source), index);
    }
    const char *end = source->text + source->length;
    while (index->starts.count < line) {
        const char *stop = memchr(LAST(index->starts), '\n', (size_t)(end - LAST(index->starts)));
        if (!stop)
            return NULL;
        PUSH(publisher->scratch, index->starts, stop + 1);
    }
    return index->starts.items[line - 1];
}

static const struct spmd_string *copy_line(struct publisher *publisher,
                                           const struct spmd_source *source, uint32_t line)
{
    const char *start = source->text && line ? find_line(publisher, source, line) : NULL;
    if (!start)
        return NULL;
    struct spmd_string *copy = spmd_map_get(&publisher->copy_by_start, address_key(start));
    if (copy)
        return copy;
    size_t rest = source->length - (size_t)(start - source->text);
    const char *stop = memchr(start, '\n', rest);
    size_t length = stop ? (size_t)(stop - start) : rest;
    if (length && start[length - 1] == '\r')
        length--;
    copy = spmd_allocate(publisher->arena, sizeof *copy + length + 1);
    copy->length = length;
    memcpy(copy->text, start, length);
    spmd_map_put(publisher->scratch, &publisher->copy_by_start, address_key(start), copy);
    return copy;
}

static spmd_diagnostic locate(struct publisher *publisher, struct spmd_location location,
                              const char *message)
{
    spmd_diagnostic made = {.severity = SPMD_SEVERITY_NOTE, .message = message};
    const struct spmd_source *source = spmd_source_of(publisher->context, location);
    if (source) {
        made.file = source->path->text;
        made.line = location.line;
        made.column = location.column;
        made.source_line = copy_line(publisher, source, location.line);
    }
    return made;
}

static spmd_diagnostic publish(struct publisher *publisher, const struct spmd_diagnostic *from)
{
    spmd_diagnostic *notes = NEW_ARRAY(publisher->arena, spmd_diagnostic, from->notes.count);
    for (size_t i = 0; i < from->notes.count; i++)
        notes[i] = locate(publisher, from->notes.items[i].location, from->notes.items[i].message);
    spmd_diagnostic made = locate(publisher, from->location, from->message);
    made.severity = from->severity == SEVERITY_ERROR ? SPMD_SEVERITY_ERROR : SPMD_SEVERITY_WARNING;
    made.rule = from->rule;
    made.processes = from->processes;
    made.notes = notes;
    made.note_count = from->notes.count;
    made.cause_count = from->cause_count;
    return made;
}

const spmd_diagnostic *spmd_publish_diagnostics(struct spmd_context *context,
                                                const struct spmd_diagnostics *diagnostics)
{
    struct publisher publisher = {.context = context,
                                  .arena = diagnostics->arena,
                                  .scratch = spmd_create_arena(&context->heap)};
    spmd_diagnostic *all = NEW_ARRAY(publisher.arena, spmd_diagnostic, diagnostics->list.count);
    for (size_t i = 0; i < diagnostics->list.count; i++)
        all[i] = publish(&publisher, diagnostics->list.items[i]);
    spmd_destroy_arena(publisher.scratch);
    return all;
}

const char *spmd_diagnostic_get_source_line(const spmd_diagnostic *diagnostic, size_t *length)
{
    const struct spmd_string *line = diagnostic ? diagnostic->source_line : NULL;
    if (length)
        *length = line ? line->length : 0;
    return line ? line->text : NULL;
}

const spmd_diagnostic *spmd_diagnostic_get_note(const spmd_diagnostic *diagnostic, size_t index)
{
    return index < spmd_diagnostic_get_note_count(diagnostic) ? &diagnostic->notes[index] : NULL;
}

spmd_severity spmd_diagnostic_get_severity(const spmd_diagnostic *diagnostic)
{
    return diagnostic ? diagnostic->severity : SPMD_SEVERITY_NOTE;
}

const char *spmd_diagnostic_get_message(const spmd_diagnostic *diagnostic)
{
    return diagnostic ? diagnostic->message : NULL;
}

const char *spmd_diagnostic_get_file(const spmd_diagnostic *diagnostic)
{
    return diagnostic ? diagnostic->file : NULL;
}

uint32_t spmd_diagnostic_get_line(const spmd_diagnostic *diagnostic)
{
    return diagnostic ? diagnostic->line : 0;
}

uint32_t spmd_diagnostic_get_column(const spmd_diagnostic *diagnostic)
{
    return diagnostic ? diagnostic->column : 0;
}

const char *spmd_diagnostic_get_rule(const spmd_diagnostic *diagnostic)
{
    return diagnostic ? diagnostic->rule : NULL;
}

uint32_t spmd_diagnostic_get_processes(const spmd_diagnostic *diagnostic)
{
    return diagnostic ? diagnostic->processes : 0;
}

size_t spmd_diagnostic_get_note_count(const spmd_diagnostic *diagnostic)
{
    return diagnostic ? diagnostic->note_count : 0;
}

size_t spmd_diagnostic_get_cause_count(const spmd_diagnostic *diagnostic)
{
    return diagnostic ? diagnostic->cause_count : 0;
}
