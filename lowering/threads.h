/* Threads in a process: what the rest of the emitter calls. */
#ifndef SPMD_LOWERING_THREADS_H
#define SPMD_LOWERING_THREADS_H

#include "lowering/emitter.h"

/* Sets emitter->threads if the module has an operation on threads. */
void spmd_survey_threads(struct emitter *emitter);
/* The run-time parts that go before those of the targets, up to a NULL. */
const char *const *spmd_thread_parts(const struct emitter *emitter);
/* An operation of the par dialect. */
void spmd_emit_thread_op(struct emitter *emitter, const struct spmd_op *op);
/* Calls `emit`, with what the operation needs around it in a program with threads. */
void spmd_emit_among_threads(struct emitter *emitter, const struct spmd_op *op,
                             void (*emit)(struct emitter *, const struct spmd_op *));

#endif
