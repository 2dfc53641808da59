/* The task dialect, as calls of the run time of the StarPU target. */
#ifndef SPMD_LOWERING_TASKS_H
#define SPMD_LOWERING_TASKS_H

#include "lowering/emitter.h"

bool spmd_has_task_operations(const struct spmd_module *module);
/* Gives an entry to each function that a task operation names. Follows the naming of symbols. */
void spmd_name_task_entries(struct emitter *emitter);
/* Emits nothing for a function without an entry. */
void spmd_emit_task_entry(struct emitter *emitter, const struct spmd_op *function);
void spmd_emit_task_op(struct emitter *emitter, const struct spmd_op *op);

#endif
