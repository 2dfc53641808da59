/* What the functions that task operations name may change, besides their tiles and what they
 * allocate. They are given only tiles and numbers, so all else is reached from globals. */
#ifndef SPMD_ANALYSES_TASKS_FOOTPRINT_H
#define SPMD_ANALYSES_TASKS_FOOTPRINT_H

#include "analyses/call_graph.h"

struct footprint {
    VECTOR(const struct spmd_op *) globals; /* With what they lead to. */
    bool calls_unknown_functions;           /* Which reach the public globals. */
    bool changes_library_state;
    bool reaches_everything;
    const struct spmd_op *callback; /* Takes the address of a function that communicates. */
};

/* Of all such functions of the module together. */
struct footprint spmd_find_footprint(struct spmd_arena *arena, const struct call_graph *graph);

#endif
