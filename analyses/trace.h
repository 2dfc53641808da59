/* The collectives of a region as a term: a sequence of collectives, choices and repetitions.
 * analyses/flow/ writes these terms, and analyses/proof/ judges them. */
#ifndef SPMD_ANALYSES_TRACE_H
#define SPMD_ANALYSES_TRACE_H

#include "analyses/values/communicator.h"

/* A chain of calls from the entry. NULL is the entry itself. */
struct call_site {
    const struct spmd_op *op;
    const struct spmd_op *callee; /* The first function that it was seen to reach. */
    const struct call_site *caller;
    uint32_t id;
};

enum item_kind {
    ITEM_COLLECTIVE,
    ITEM_CHOICE, /* `condition` picks parts[0] or parts[1]. */
    /* With a `step`, parts[0] runs ceil(condition / step) times. Without, parts[0] runs, and then
     * parts[1] and all of it again as long as `condition` holds. */
    ITEM_LOOP,
    /* A recursion, whose body parts[0] stands for each activation; or, without one, a call inside
     * the body that starts another. */
    ITEM_RECURSION,
    /* A summarised call. Its body, parts[0], speaks of other values than its caller's,
     * so it is judged by itself, and compared only by its key. */
    ITEM_CALL,
    ITEM_EXIT,  /* The process calls no more collectives. */
    ITEM_ABORT, /* The job ends. */
};

/* What the members of a collective must agree on. */
enum argument {
    ARGUMENT_ROOT,
    ARGUMENT_OPERATOR,
    ARGUMENT_TYPE,
    ARGUMENT_COUNT,
    ARGUMENT_BALANCE, /* Not shared, but must be false: the process sends other than it receives. */
    ARGUMENT_BYTES,
    ARGUMENT_START,
    ARGUMENT_STRIDE,
    ARGUMENT_TEAM_SIZE,
    ARGUMENT_SHAPE,
    ARGUMENT_KEY,
    /* Of task operations. */
    ARGUMENT_SIZES,
    ARGUMENT_MAPPING,
    ARGUMENT_TREE,
    ARGUMENT_KERNEL,
    ARGUMENT_MODES,
    ARGUMENT_DATA,
    ARGUMENT_TILE,
    ARGUMENT_VALUES,
    ARGUMENT_RANK,
    ARGUMENT_KINDS,
};

struct collective {
    const struct comm *comm;
    bool is_blocking; /* Always true where both forms match each other. */
    const struct spmd_string *variant;
    struct expr *arguments[ARGUMENT_KINDS]; /* NULL for those that it does not have. */
    struct expr *result;                    /* The shared data or new communicator, or NULL. */
};

struct item;

/* Never empty: NULL stands for that. */
struct trace {
    struct item **items;
    uint32_t count;
    struct expr *key;
    const struct group_set *groups;
    uint32_t weight;
    /* The proof's. */
    uint32_t closed; /* This many items are known to match. */
    struct item *owner;
};

struct item {
    enum item_kind kind;
    const struct spmd_op *op;
    const struct call_site *site;
    struct fact *facts;
    struct expr *history; /* Where it starts. */
    struct expr *key;     /* Equal for equal terms. */
    /* Those that it communicates in. One made inside a loop counts as its parent, and an exit as
     * the world. */
    const struct group_set *groups;
    uint32_t weight; /* About how many collectives it holds. */
    struct collective *collective;
    struct expr *condition;
    struct expr *step;
    const struct cycle *cycle;
    struct trace *parts[2];
    /* The proof's. A closed item matches itself on all processes that enter it together. */
    bool is_closed;
    uint8_t open_depth;
    uint32_t mark;
    struct trace *parent;
};

#endif
