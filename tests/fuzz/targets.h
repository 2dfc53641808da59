/* What the fuzzers try, through the public API. A broken promise ends in abort(). */
#ifndef SPMD_TESTS_FUZZ_TARGETS_H
#define SPMD_TESTS_FUZZ_TARGETS_H

#include "text.h"

/* A refused text has an error. An accepted one prints, in each form, as a text that reads
 * and prints the same again. */
void try_reading(const char *bytes, size_t length);

/* Links, runs passes, checks and lowers. Each step leaves valid IR, or fails with an error.
 * `choices` picks the passes, the options and the target. False if the text is refused. */
bool try_pipeline(const char *bytes, size_t length, uint64_t choices);

#endif
