/* Calls of functions outside the module. */
#ifndef SPMD_SIMULATOR_LIBRARY_H
#define SPMD_SIMULATOR_LIBRARY_H

#include "simulator/objects.h"

struct call {
    struct process *process;
    struct step *step;
    const struct symbol *callee;
    const char *name;
    uint32_t first; /* The operand that is the first argument. */
    uint32_t count;
    uint8_t mark; /* Of all that it has read so far. */
};

/* Sets `external` and `action` of a declared function. */
void spmd_bind_external(struct symbol *symbol);
void spmd_run_external(struct process *process, struct step *step, const struct symbol *callee);
/* For what is not computed: a search makes all its outputs doubtful, and a plain run stops. */
void spmd_call_opaque(struct call *call);
/* The same for an operation that may write whatever it can reach. */
void spmd_run_opaque(struct process *process, struct step *step, const char *name);

/* These add to the call's mark. A missing argument is a doubtful 0. */
int64_t spmd_integer_argument(struct call *call, uint32_t index);
/* Appends a string of at most `limit` bytes. */
void spmd_append_string_at(struct call *call, struct spmd_text *text, struct cell address,
                           int64_t limit);
struct cell spmd_argument(const struct call *call, uint32_t index);
void spmd_return_cell(struct call *call, struct cell value);

/* The machine's text, emptied. It lasts until the end of the step. */
static inline struct spmd_text *scratch_text(struct process *process)
{
    process->machine->text.length = 0;
    return &process->machine->text;
}

#endif
