/* What the stand-in's NCCL needs of its CUDA. */
#ifndef STAND_IN_DEVICE_H
#define STAND_IN_DEVICE_H

#include "cuda_runtime_api.h"

#include <stdbool.h>

/* Does what it can of a piece of work without blocking. Returns whether that is finished. */
typedef bool stand_in_step(void *work);

/* The work is freed once it is finished. */
void stand_in_enqueue(cudaStream_t stream, stand_in_step *step, void *work);
/* Makes `stream` wait for all that is now on `other`. */
void stand_in_follow(cudaStream_t stream, cudaStream_t other);
bool stand_in_is_idle(cudaStream_t stream);
/* Where the host can reach device-accessible memory. Fails on any other. */
char *stand_in_reach(const void *pointer, size_t bytes, const char *function);

_Noreturn void stand_in_fail(const char *function, const char *reason);
void *stand_in_allocate(size_t bytes);
/* Prints a line if STAND_IN_TRACE is set. */
void stand_in_trace(const char *text);
/* Whether STAND_IN_FAIL names the function, which should then return an error. */
bool stand_in_should_fail(const char *function);

#endif
