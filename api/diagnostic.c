/* Turns the library's diagnostics into public ones, and reads those. */
#include "api/diagnostic.h"

/* Each line is copied once, so many findings on a long line cost no more than one. */
struct publisher {
    struct spmd_arena *arena;
    struct line_finder finder;
    struct spmd_map copy_by_line;
};

static const struct spmd_string *copy_line(struct publisher *publisher,
                                           struct spmd_location location)
{
    struct spmd_string *copy = spmd_map_get(&publisher->copy_by_line, line_key(location));
    struct text_span line = spmd_find_line_text(&publisher->finder, location);
    if (copy || !line.start)
        return copy;
    copy = spmd_allocate(publisher->arena, sizeof *copy + line.length + 1);
    copy->length = line.length;
    memcpy(copy->text, line.start, line.length);
    spmd_map_put(publisher->finder.arena, &publisher->copy_by_line, line_key(location), copy);
    return copy;
}

static spmd_diagnostic locate(struct publisher *publisher, struct spmd_location location,
                              const char *message)
{
    spmd_diagnostic made = {.severity = SPMD_SEVERITY_NOTE, .message = message};
    const struct spmd_source *source = spmd_source_of(publisher->finder.context, location);
    if (source) {
        made.file = source->path->text;
        made.line = location.line;
        made.column = location.column;
        made.source_line = copy_line(publisher, location);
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

spmd_diagnostic *spmd_publish_diagnostics(struct spmd_context *context,
                                          const struct spmd_diagnostics *diagnostics)
{
    struct publisher publisher = {
        .arena = diagnostics->arena,
        .finder = {.context = context, .arena = spmd_create_arena(&context->heap)}};
    spmd_diagnostic *all = NEW_ARRAY(publisher.arena, spmd_diagnostic, diagnostics->list.count);
    for (size_t i = 0; i < diagnostics->list.count; i++)
        all[i] = publish(&publisher, diagnostics->list.items[i]);
    spmd_destroy_arena(publisher.finder.arena);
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

const char *spmd_diagnostic_get_function(const spmd_diagnostic *diagnostic)
{
    return diagnostic ? diagnostic->function : NULL;
}

const char *spmd_diagnostic_get_fingerprint(const spmd_diagnostic *diagnostic)
{
    return diagnostic ? diagnostic->fingerprint : NULL;
}

const char *spmd_diagnostic_get_place(const spmd_diagnostic *diagnostic, size_t index)
{
    return diagnostic && index < diagnostic->place_count ? diagnostic->places[index] : NULL;
}

const char *spmd_diagnostic_get_reason(const spmd_diagnostic *diagnostic)
{
    return diagnostic ? diagnostic->reason : NULL;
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
