/* The direct library calls that collectives.mlir times its own against. */
#ifndef BENCH_DIRECT_H
#define BENCH_DIRECT_H

#include <stdint.h>

/* Makes buffers of `count` doubles, and fills the one to send with the rank plus one. */
void direct_start(int64_t count);
void direct_stop(void);
void direct_barrier(void);

/* Each makes `calls` calls, and returns the last element of the result. */
double direct_allreduce(int64_t calls);
double direct_bcast(int64_t calls);

#endif
