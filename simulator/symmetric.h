/* Symmetric memory: finding another process's copy, and the writes on their way to it. */
#ifndef SPMD_SIMULATOR_SYMMETRIC_H
#define SPMD_SIMULATOR_SYMMETRIC_H

#include "simulator/remote.h"

/* Some bytes of one process's symmetric memory. */
struct remote_view {
    struct buffer buffer; /* Its address is the owner's. */
    int64_t size;
    struct process *owner; /* NULL where a search cannot tell which memory is meant. */
    const struct allocation *allocation; /* NULL for a global. */
};

/* Turns a view of this process's memory into that of the rank `target`, or with NULL only checks
 * it. Returns false if the process has stopped, or must run the step again. */
bool spmd_reach(struct process *process, const struct cell *target, bool writes,
                struct remote_view *view);
/* Takes over the parcel, and empties the view. */
void spmd_post_write(struct process *process, struct remote_view *view, struct parcel data);
void spmd_fence_writes(struct process *process);
/* Completes the writes that a fence has put before whatever the process writes now. */
void spmd_complete_fenced_writes(struct process *process);
/* Lets a process that waits for its memory to change look again. */
void spmd_notify_owner(struct process *owner);
/* Records that the process waits for a write, for the report of a deadlock. */
void spmd_expect_write(struct process *process);

#endif
