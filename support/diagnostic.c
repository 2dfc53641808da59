#include "support/diagnostic.h"

struct spmd_diagnostic *spmd_add_diagnostic(struct spmd_diagnostics *diagnostics,
                                            enum severity severity, struct spmd_location location,
                                            const char *message)
{
    struct spmd_diagnostic *diagnostic = NEW(diagnostics->arena, struct spmd_diagnostic);
    *diagnostic = (struct spmd_diagnostic){.severity = severity,
                                           .location = location,
                                           .message = message,
                                           .arena = diagnostics->arena};
    PUSH(diagnostics->arena, diagnostics->list, diagnostic);
    return diagnostic;
}

void spmd_add_note(struct spmd_diagnostic *diagnostic, struct spmd_location location,
                   const char *format, ...)
{
    struct spmd_text message = {.arena = diagnostic->arena};
    va_list arguments;
    va_start(arguments, format);
    spmd_append_format_list(&message, format, arguments);
    va_end(arguments);
    struct spmd_note note = {location, spmd_finish_text(&message)};
    PUSH(diagnostic->arena, diagnostic->notes, note);
}
