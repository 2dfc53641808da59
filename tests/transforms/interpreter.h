/* Runs the programs of random_program.h, before and after they are transformed. */
#ifndef SPMD_TESTS_TRANSFORMS_INTERPRETER_H
#define SPMD_TESTS_TRANSFORMS_INTERPRETER_H

#include "ir/ir.h"

/* The calls that the first function makes, with their arguments, and how it ends. The seed decides
 * what the calls answer. A run that does not end is cut off after a fixed number of calls, or when
 * it makes no more of them. */
const char *trace_program(struct spmd_arena *arena, const struct spmd_module *module,
                          uint64_t seed);

#endif
