/* The parts of the operations that run code on several threads of a process. */
#ifndef SPMD_IR_THREADS_H
#define SPMD_IR_THREADS_H

#include "ir/ir.h"

#define SCHEDULE_ATTRIBUTE "par.schedule"
#define CHUNK_ATTRIBUTE "par.chunk"

enum schedule {
    SCHEDULE_DEFAULT,
    SCHEDULE_STATIC,
    SCHEDULE_DYNAMIC,
    /* The parts may depend on each other, and the effect is that of running them in order. */
    SCHEDULE_SPECULATIVE,
    SCHEDULE_UNKNOWN,
};

/* Of an scf.parallel or par.sections. */
enum schedule spmd_schedule_of(const struct spmd_op *op);
/* Whether the operation's regions may run on other threads than its own. */
bool spmd_starts_threads(const struct spmd_op *op);

#endif
