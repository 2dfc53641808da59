/* Who may call whom. A call through a pointer may reach any function that fits it and whose address
 * is taken. */
#ifndef SPMD_ANALYSES_CALL_GRAPH_H
#define SPMD_ANALYSES_CALL_GRAPH_H

#include "ir/spmd_ops.h"
#include "support/limits.h"

/* What a function may do, itself or through those that it calls. */
enum function_effect {
    MAY_COMMUNICATE = 1 << 0, /* Also by calls that are not understood. */
    MAY_MAKE_COMM = 1 << 1,
    MAY_JOIN = 1 << 3,         /* Calls a collective. */
    MAY_EXIT = 1 << 2,         /* Ends the process without ending the job. */
    MAY_JOIN_BY_NAME = 1 << 4, /* Calls a collective, and not only through a pointer. */
};

/* The same for its use of threads. */
enum threading {
    MAY_FORK = 1 << 0, /* Has a parallel loop or sections. */
    MAY_SPAWN = 1 << 1,
    MAY_LOCK = 1 << 2,
    MAY_USE_EVENT = 1 << 3,
};

struct function_node {
    const struct spmd_op *op;
    uint32_t index;
    unsigned effects;
    unsigned threading;
    bool is_recursive;
    bool serves_tasks; /* A task operation names it, and so counts as its caller. */
    VECTOR(struct function_node *) callees;
};

/* An operation that calls, communicates, or takes the address of a function. */
struct notable_op {
    const struct spmd_op *op;
    struct function_node *function; /* Around it, or NULL. */
    struct function_node *callee;
    uint16_t kind;   /* The operation's, at hand. */
    uint8_t effects; /* As spmd_effects_of() has them. */
};

struct call_graph {
    const struct spmd_module *module;
    struct spmd_map by_op;
    VECTOR(struct function_node *) functions; /* Declarations too, in the module's order. */
    /* Nodes without an operation, numbered after the functions: one for each shape of call through
     * a pointer, which calls the functions that fit. */
    VECTOR(struct function_node *) pointer_calls;
    struct spmd_map by_shape;
    unsigned effects_of_taken; /* Of all functions whose address is taken. */
    /* The rest spares others a walk through the module. */
    VECTOR(struct notable_op) notable; /* In the module's order. */
    enum model_rules rules[MAX_MODELS];
    uint32_t models_with_init; /* One bit for each. */
    bool is_from_c;            /* Its communication was calls of a library. */
};

static inline bool notable_has_trait(const struct notable_op *notable, unsigned traits)
{
    return (spmd_op_table[notable->kind].traits & traits) != 0;
}

struct call_graph *spmd_build_call_graph(struct spmd_arena *arena,
                                         const struct spmd_module *module);
struct function_node *spmd_function_node(const struct call_graph *graph,
                                         const struct spmd_op *function);
/* The functions that an operation names: a kernel, an owner function, or `init` and `combine`. */
struct task_functions {
    const struct spmd_op *items[2];
    uint32_t count;
};

struct task_functions spmd_task_functions(const struct spmd_module *module,
                                          const struct spmd_op *op);
/* Whether all members of a communicator must make the operation. */
bool spmd_is_collective(const struct spmd_op *op);
/* Whether a call through a pointer has the arguments and results of the function. */
bool spmd_call_fits(const struct spmd_op *call, const struct spmd_op *function);
/* The node whose effects the operation has, or NULL. */
const struct function_node *spmd_callee_of(const struct call_graph *graph,
                                           const struct spmd_op *op);
/* What one operation may do, with the functions that it calls but not the operations in it. */
unsigned spmd_effects_of(const struct call_graph *graph, const struct spmd_op *op);
unsigned spmd_threading_of(const struct call_graph *graph, const struct spmd_op *op);
/* The same without the functions that it calls. */
unsigned spmd_own_threading(const struct spmd_op *op);

#endif
