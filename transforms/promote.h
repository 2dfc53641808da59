/* Local memory as SSA values. */
#ifndef SPMD_TRANSFORMS_PROMOTE_H
#define SPMD_TRANSFORMS_PROMOTE_H

#include "ir/ir.h"

/* Replaces each alloca that is only loaded and stored, at a few constant offsets and within the
 * scf regions of its own block, by the values that it holds. Always returns true. */
bool spmd_promote(struct spmd_module *module);

#endif
