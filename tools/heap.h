/* Sparing a command the page faults of a large heap, which are up to half of its time. */
#ifndef SPMD_TOOLS_HEAP_H
#define SPMD_TOOLS_HEAP_H

#include <pthread.h>

/* To be called before the thread that does the work starts. */
void tune_heap(void);
/* Waits for that thread to end, and meanwhile maps the pages that it is about to use. */
void join_and_map_heap(pthread_t worker);

#endif
