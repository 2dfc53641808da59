/* Threads are followed one after the other, in the order of the program, and what they do goes
 * into a log. That order is as good as any unless two deeds that may overlap in time conflict.
 * Accesses that do are marked as races, and give multi-values when the program is followed again.
 */
#ifndef SPMD_ANALYSES_FLOW_THREADS_H
#define SPMD_ANALYSES_FLOW_THREADS_H

#include "analyses/flow/state.h"

/* An atomic region that is being followed. */
struct held_lock {
    const struct spmd_op *op;
    uint32_t first_id; /* Of the expressions made inside. */
    const struct held_lock *outer;
};

enum deed_kind {
    DEED_READ,
    DEED_WRITE,
    DEED_COLLECTIVE,
    DEED_EXIT,
    DEED_WAIT, /* For an event, or for what a loop polls under a lock. */
    DEED_LOCK,
    DEED_RECURSION, /* Stands for all deeds of an activation. */
};

struct deed {
    enum deed_kind kind;
    const struct spmd_op *op;
    const struct call_site *site;
    const struct fact *facts;
    /* Of an access. */
    struct object *object;
    struct span span;
    const struct expr *address;
    const struct expr *stored;
    struct expr **element; /* If it names one: the memref, then the indices. */
    uint32_t rank;
    /* Of a collective. */
    const struct comm *comm;
    const struct held_lock *locks;
    bool joins_loose_tasks;
    const struct frame *activation;
};

struct deed_range {
    size_t start;
    size_t end;
};

/* Two stretches of the log that may run at the same time. */
struct overlap {
    struct deed_range first;
    struct deed_range second;  /* Its end is SIZE_MAX if that was not known yet. */
    struct rounds rounds;      /* Of the cycle in whose different rounds they run, if any. */
    const struct frame *until; /* The barrier or cycle that then ends it, or NULL. */
    bool is_of_loose_task;
    const struct spmd_op *waits[2]; /* Where each may wait for another thread, once known. */
};

struct thread_log {
    VECTOR(struct deed) deeds;
    VECTOR(struct overlap) overlaps;
    const struct held_lock *locks;
    uint32_t depth;           /* Of the regions around that run on threads. */
    bool has_tasks;           /* Then any code may run beside one. */
    bool has_synchronisation; /* Then a thread may wait for one that is followed after it. */
};

/* threads.c */
void spmd_prepare_threads(struct flow *flow);
/* Whether deeds are logged here, so that no summary may stand for them. */
static inline bool is_beside_threads(const struct flow *flow)
{
    return flow->log->depth || flow->log->has_tasks;
}
void spmd_log_deed(struct flow *flow, struct deed deed);
void spmd_follow_sections(struct flow *flow, const struct spmd_op *op);
void spmd_follow_spawn(struct flow *flow, const struct spmd_op *op);
void spmd_follow_task_barrier(struct flow *flow, const struct spmd_op *op);
void spmd_follow_atomic_region(struct flow *flow, const struct spmd_op *op);
void spmd_follow_new_event(struct flow *flow, const struct spmd_op *op);
void spmd_follow_event_wait(struct flow *flow, const struct spmd_op *op);
/* Follows the iterations of a short parallel loop with collectives like sections, so that each has
 * its own communicator. Returns false if it is not such a loop. */
bool spmd_unroll_parallel(struct flow *flow, const struct spmd_op *op);
/* These two surround any other parallel loop. */
void spmd_begin_iterations(struct flow *flow, const struct spmd_op *op);
void spmd_end_iterations(struct flow *flow, const struct frame *loop);
/* `inputs`, which may be NULL, with all that the reductions have just been given or look at. */
struct expr *spmd_add_reduced(struct flow *flow, const struct spmd_op *loop, struct expr *inputs);
void spmd_bind_reductions(struct flow *flow, const struct spmd_op *loop, struct expr *inputs);

/* races.c */
/* What identifies an access each time that the program is followed. */
uint64_t spmd_key_of_access(const struct deed *access);
/* Compares the deeds that overlap, at the end of an entry, and empties the log. */
void spmd_find_conflicts(struct flow *flow);

/* disjoint.c */
/* Whether their paths rule out that both deeds happen, in different ones of the rounds. */
bool spmd_exclude_each_other(const struct deed *first, const struct deed *second,
                             const struct rounds *rounds);
/* Whether two accesses to one object, made in different ones of the rounds, share no byte. */
bool spmd_are_disjoint(const struct deed *first, const struct deed *second,
                       const struct rounds *rounds);

#endif
