/* Follows a program from its entry, as one process that stands for all. It finds an expression for
 * each value and a trace of the collectives; it does not ask what differs between processes.
 *
 * Both arms of a branch are followed and merged, loops and recursions are widened until they are
 * stable, and each call is followed with its own arguments until a summary is cheaper. */
#ifndef SPMD_ANALYSES_FLOW_FLOW_H
#define SPMD_ANALYSES_FLOW_FLOW_H

#include "analyses/call_graph.h"
#include "analyses/findings.h"
#include "analyses/trace.h"

/* Communication that could not be followed. */
struct gap {
    const struct spmd_op *op;
    const struct call_site *site;
    const char *message;
};

/* The paths on which an operation was reached. */
struct visit_record {
    struct fact *facts;
    struct visit_record *earlier;
};

/* A collective, and one that another thread of the process may call at the same time. */
struct clash {
    const struct spmd_op *ops[2];
    const struct call_site *sites[2];
    const struct spmd_op *lock; /* An atomic region that keeps them apart, but not in order. */
    const struct spmd_op *wait; /* Where a thread waits for another, which may order them. */
    bool is_one_comm;           /* For certain. */
    bool is_with_exit;          /* The second is no collective: the thread never gets past it. */
};

struct null_comms;

struct flow_result {
    const struct call_graph *graph;
    struct expr_pool pool;
    struct comm_table comms;
    VECTOR(struct trace *) entries;
    VECTOR(struct gap) gaps;
    VECTOR(struct clash) clashes;
    struct null_comms *nulls;
    /* By the id of a communicator's name: the group whose ranks it has, if that is not its own. */
    struct spmd_map orders;
    struct spmd_map memberships;         /* By the id of a group, as conditions on the rank. */
    const struct targets *travel_marker; /* What a communicator's code has once it is sent. */
    struct spmd_map messages;            /* The operations that were reached, by id. */
    struct spmd_map annotations;         /* The same. */
    bool has_per_process_counts;
    bool calls_unknown_functions; /* Which are taken not to communicate. */
    /* Only if recording, by id, and NULL for what was not reached: an expression that depends on
     * all that a value stood for, the same for an operation's condition, and its visits. */
    struct expr **values;
    struct expr **controls;
    struct visit_record **visits;
};

/* The function to start from, or NULL to start from every public one. Recording also follows the
 * functions that no entry reaches. */
struct flow_result *spmd_follow_program(struct spmd_arena *arena, const struct call_graph *graph,
                                        const struct spmd_op *entry,
                                        const struct check_options *options, bool records);

#endif
