/* Control-flow graphs as scf regions. */
#ifndef SPMD_TRANSFORMS_STRUCTURE_H
#define SPMD_TRANSFORMS_STRUCTURE_H

#include "ir/ir.h"

/* Leaves every function with at most one block and no scf.execute_region. Returns false after
 * adding an error to the context; the module is valid either way. */
bool spmd_structure(struct spmd_module *module);

#endif
