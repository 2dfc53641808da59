/* All that a function and its callees may do with the memory behind one pointer or memref. It is
 * followed through views, branches, loops, calls and local variables, whatever the conditions. */
#ifndef SPMD_ANALYSES_TASKS_USES_H
#define SPMD_ANALYSES_TASKS_USES_H

#include "analyses/call_graph.h"

enum use_kind {
    USE_READ,
    USE_WRITE, /* It may read too. */
    USE_FREE,
    USE_ESCAPE,  /* The address goes where it cannot be followed. */
    USE_UNKNOWN, /* By a function without a body, of which nothing is known. */
    USE_PASS,    /* To a function with a body, whose uses are listed too. */
};

struct memory_use {
    enum use_kind kind;
    const struct spmd_op *op;
    const struct spmd_op *callee; /* NULL unless the operation is a call. */
};

struct memory_uses {
    VECTOR(struct memory_use) list;
};

/* With `is_deep`, the memory includes all that pointers in it lead to. */
struct memory_uses spmd_find_uses(struct spmd_arena *arena, const struct call_graph *graph,
                                  const struct spmd_value *address, bool is_deep);
/* What a function without a body does with one of its `count` arguments. */
enum use_kind spmd_external_use(const struct spmd_op *declaration, uint32_t argument,
                                uint32_t count);

#endif
