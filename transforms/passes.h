/* The passes that can be run by name. */
#ifndef SPMD_TRANSFORMS_PASSES_H
#define SPMD_TRANSFORMS_PASSES_H

#include "transforms/optimise/optimiser.h"

struct spmd_pass {
    const char *name;
    const char *summary;
    /* Takes a valid module, and first normalises it if it needs that. Returns false after adding
     * an error to the context. */
    bool (*run)(struct spmd_module *module);
    /* In place of `run`, for a pass that takes the normal form and makes remarks. */
    void (*optimise)(struct optimiser *optimiser);
    /* Whether -O2 runs it. Those passes run in the table's order. */
    bool is_standard;
};

/* NULL past the last. */
const struct spmd_pass *spmd_pass_at(size_t index);

#endif
