/* The operations on partitioned global memory, as calls of runtime/remote.h. */
#ifndef SPMD_LOWERING_REMOTE_H
#define SPMD_LOWERING_REMOTE_H

#include "lowering/memref.h"

/* remote_plan.c */

void spmd_plan_global_memory(struct emitter *emitter);
/* The model whose library holds the operation's memory, or MAX_MODELS if that cannot be told. */
uint32_t spmd_model_of_access(const struct emitter *emitter, const struct spmd_op *op);
/* Whether the module accesses global memory through this target. */
bool spmd_has_windows_on(const struct emitter *emitter, const struct target *target);
/* The constructor that tells the run time of the symmetric globals. */
void spmd_emit_exposure(struct emitter *emitter);

/* remote.c */

void spmd_emit_remote(struct emitter *emitter, const struct spmd_op *op);
/* Sends off the writes that a library holds back, if others may wait for them while this operation
 * waits for those others. */
void spmd_emit_write_flush(struct emitter *emitter, const struct spmd_op *op);
/* Goes before a plain load, in case that its loop waits for another process's write. */
void spmd_emit_poll(struct emitter *emitter, const struct spmd_op *load);

#endif
