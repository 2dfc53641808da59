/* Turns the calls of communication libraries into `spmd` operations. */
#ifndef SPMD_TRANSFORMS_CALLS_CONVERT_H
#define SPMD_TRANSFORMS_CALLS_CONVERT_H

#include "ir/ir.h"

/* Returns false after adding an error to the context. */
bool spmd_unify_calls(struct spmd_module *module);
/* Once memory is promoted, folds what the conversion could not: a handle that goes to a code and
 * back, requirements that hold, statuses that nobody reads. It starts from the operations that
 * the conversion made, whose ids are from `first_id` up to before `end_id`. */
void spmd_simplify_calls(struct spmd_module *module, uint32_t first_id, uint32_t end_id);

#endif
