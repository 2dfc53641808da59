/* Operations lie in memory roughly in their order, but too irregularly for a processor to see it.
 */
#ifndef SPMD_IR_PREFETCH_H
#define SPMD_IR_PREFETCH_H

#include "ir/ir.h"

/* For a walk over a whole module: starts to load the operations that come some time after `op`. */
static inline void prefetch_later_ops(const struct spmd_op *op)
{
#ifdef __GNUC__
    enum {
        CACHE_LINE = 64,
        DISTANCE = 96 * CACHE_LINE,
        LINES = 4, /* An operation with its results and operands takes about this many. */
    };
    for (uintptr_t line = 0; line < LINES; line++)
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the address may be past the arena's chunk. */
        __builtin_prefetch((const void *)((uintptr_t)op + DISTANCE + line * CACHE_LINE));
#else
    (void)op;
#endif
}

#endif
