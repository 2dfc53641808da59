/* Located messages: the reasons for refusing input, and the verifier's findings. */
#ifndef SPMD_SUPPORT_DIAGNOSTIC_H
#define SPMD_SUPPORT_DIAGNOSTIC_H

#include "support/text.h"
#include "support/vector.h"

/* Lines and columns (in bytes) count from 1. All zero means unknown. */
struct spmd_location {
    uint32_t source;
    uint32_t line;
    uint32_t column;
};

enum severity {
    SEVERITY_WARNING,
    SEVERITY_ERROR,
};

struct spmd_note {
    struct spmd_location location;
    const char *message;
};

/* Users' baselines hold these numbers. */
enum place_kind {
    PLACE_CONDITION,  /* A branch, loop or call that is in doubt. */
    PLACE_COLLECTIVE, /* A collective that is. */
    PLACE_BEFORE,     /* A call that leads to either. */
    PLACE_UNDER,      /* A collective, or a call that leads to one, under a condition in doubt. */
    PLACE_KINDS,
};

/* Something that a finding leaves unproven, whether or not it has a note. */
struct spmd_place {
    enum place_kind kind;
    struct spmd_location location;
    struct spmd_location doubted; /* What is in doubt, which may be the place itself. */
};

struct spmd_diagnostic {
    enum severity severity;
    struct spmd_location location;
    const char *message;
    const char *rule;   /* The rule's name in a finding, otherwise NULL. */
    uint32_t processes; /* The size of a finding's witness, or 0. */
    VECTOR(struct spmd_note) notes;
    size_t cause_count; /* The first notes, which lead from the fault back to its source. */
    /* What tells it from other findings at its location: its branch, or the call of a wrapper. */
    struct spmd_location decider;
    VECTOR(struct spmd_place) places;
    struct spmd_arena *arena;
};

struct spmd_diagnostics {
    struct spmd_arena *arena;
    VECTOR(struct spmd_diagnostic *) list;
};

/* The message is not copied: it must live as long as the list's arena. */
struct spmd_diagnostic *spmd_add_diagnostic(struct spmd_diagnostics *diagnostics,
                                            enum severity severity, struct spmd_location location,
                                            const char *message);
void spmd_add_note(struct spmd_diagnostic *diagnostic, struct spmd_location location,
                   const char *format, ...) PRINTF_LIKE(3, 4);

#endif
