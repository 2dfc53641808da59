/* From IR to one C11 file. */
#ifndef SPMD_LOWERING_LOWER_H
#define SPMD_LOWERING_LOWER_H

#include "ir/ir.h"

struct lowering_options {
    const char *target; /* As on the command line. */
    int optimisation;   /* 0 or 2 */
};

/* Whether any of the targets that an option names can access other processes' memory. */
bool spmd_has_global_memory(const char *targets);

/* Appends the C for a valid, normalised module to `output`. Returns false after adding errors to
 * the context: for an unknown target, or at each operation that the target cannot run. */
bool spmd_lower_module(const struct spmd_module *module, const struct lowering_options *options,
                       struct spmd_text *output);

#endif
