/* The par dialect. */
#include "lowering/threads.h"

void spmd_emit_thread_op(struct emitter *emitter, const struct spmd_op *op)
{
    spmd_refuse_op(emitter, "the operation '%s' cannot be compiled to C", op_name(op));
}

void spmd_emit_among_threads(struct emitter *emitter, const struct spmd_op *op,
                             void (*emit)(struct emitter *, const struct spmd_op *))
{
    emit(emitter, op);
}

void spmd_survey_threads(struct emitter *emitter)
{
    emitter->threads = NULL;
}

const char *const *spmd_thread_parts(const struct emitter *emitter)
{
    static const char *const none[] = {NULL};
    (void)emitter;
    return none;
}
