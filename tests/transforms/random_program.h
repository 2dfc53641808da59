/* Random functions with branches, scf regions and local memory. */
#ifndef SPMD_TESTS_TRANSFORMS_RANDOM_PROGRAM_H
#define SPMD_TESTS_TRANSFORMS_RANDOM_PROGRAM_H

#include "support/text.h"

/* A module whose first function takes nothing and returns an i32. It shows what it computes by
 * calling `@note(%value) {site = N}`, which answers with a number, `@peek(%memory)` and `@exit`.
 * Each call has its own site, and no undefined value is ever used. */
const char *random_program(struct spmd_arena *arena, uint64_t seed);

#endif
