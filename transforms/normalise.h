/* The one form that analyses, the simulator and lowering see. */
#ifndef SPMD_TRANSFORMS_NORMALISE_H
#define SPMD_TRANSFORMS_NORMALISE_H

#include "ir/ir.h"

/* Afterwards nothing of the `mpi` dialect is left, and every region of a known operation has at
 * most one block. Control flow is scf.if, for, while, index_switch and parallel; there is no branch
 * of `cf` and no scf.execute_region. A path that does not return stays in its branch, ending in
 * spmd.unreachable and a yield of undefined values. Local scalars whose address goes nowhere are
 * SSA values. No operation with an effect is copied. The module must be valid, and stays so.
 * Returns false after adding an error to the context, for what it cannot bring into this form. */
bool spmd_normalise(struct spmd_module *module);

#endif
