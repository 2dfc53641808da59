/* What the rest of the machine tells partitioned global memory. */
#ifndef SPMD_SIMULATOR_REMOTE_H
#define SPMD_SIMULATOR_REMOTE_H

#include "simulator/communication.h"

/* The object at `address` is this process's part of the communicator's n-th allocation. */
void spmd_register_symmetric(struct process *process, int64_t address, const struct comm *comm,
                             int64_t number);
/* Completes the pending writes of one process. */
void spmd_complete_writes(struct process *process);
/* The same for all processes. Returns whether that woke one. */
bool spmd_deliver_writes(struct machine *machine);
/* The process has used up its turn, so it may be spinning on memory that others write. */
void spmd_serve_spinner(struct process *process);

#endif
