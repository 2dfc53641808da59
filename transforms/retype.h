/* Replacing types throughout a module. */
#ifndef SPMD_TRANSFORMS_RETYPE_H
#define SPMD_TRANSFORMS_RETYPE_H

#include "ir/ir.h"

/* Gives the type that is to stand for an opaque one, which may be itself. */
typedef const struct spmd_type *type_replacer(struct spmd_context *context,
                                              const struct spmd_type *opaque);

/* Changes the types of values and of operations' attributes, and the types within those. A
 * conversion cast that is thereby left with nothing to convert is removed. */
void spmd_replace_opaque_types(struct spmd_module *module, type_replacer *replace);

#endif
