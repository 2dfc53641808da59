/* The results of analyses, written into the IR as attributes. */
#ifndef SPMD_TRANSFORMS_ANNOTATE_H
#define SPMD_TRANSFORMS_ANNOTATE_H

#include "ir/ir.h"

/* Normalises, then sets `spmd.isMultiValued` on every conditional and loop and removes it from
 * other operations. Returns false after adding an error to the context. */
bool spmd_annotate_multi_values(struct spmd_module *module);

/* The same for `spmd.executionKind` and its lists, on every operation in a function. */
bool spmd_annotate_execution_kinds(struct spmd_module *module);

#endif
