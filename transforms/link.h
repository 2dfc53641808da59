/* Several modules as one program. */
#ifndef SPMD_TRANSFORMS_LINK_H
#define SPMD_TRANSFORMS_LINK_H

#include "ir/ir.h"

/* Copies `from` into `into`, as a linker would: declarations meet their definitions, and private
 * symbols that clash are renamed. Both are valid and of one context. Returns false, with `into`
 * unchanged, after adding an error to the context. */
bool spmd_link_modules(struct spmd_module *into, const struct spmd_module *from);

#endif
