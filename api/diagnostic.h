/* Diagnostics as users see them: with their file and source line, and free of any module. */
#ifndef SPMD_API_DIAGNOSTIC_H
#define SPMD_API_DIAGNOSTIC_H

#include "api/lines.h"

struct spmd_diagnostic_handle {
    spmd_severity severity;
    const char *message;
    const char *rule;
    const char *file;
    const char *function;
    const char *fingerprint;
    const char *reason;
    const struct spmd_string *source_line;
    uint32_t line;
    uint32_t column;
    uint32_t processes;
    const spmd_diagnostic *notes;
    size_t note_count;
    size_t cause_count;
    const char **places; /* Their fingerprints. */
    size_t place_count;
};

/* An array with one entry for each of the list, in the list's arena. */
spmd_diagnostic *spmd_publish_diagnostics(struct spmd_context *context,
                                          const struct spmd_diagnostics *diagnostics);

#endif
