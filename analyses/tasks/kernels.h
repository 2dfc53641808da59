/* Whether the functions that task operations name keep to their access modes, and to themselves. */
#ifndef SPMD_ANALYSES_TASKS_KERNELS_H
#define SPMD_ANALYSES_TASKS_KERNELS_H

#include "analyses/call_graph.h"
#include "analyses/findings.h"

/* Adds warnings, and what it had to assume. */
void spmd_check_kernels(struct spmd_arena *arena, const struct call_graph *graph,
                        struct check_result *result);

#endif
