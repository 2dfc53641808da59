/* The validity check: types, operand counts, attributes, dominance, terminators and symbols. */
#ifndef SPMD_IR_VALIDATE_H
#define SPMD_IR_VALIDATE_H

#include "ir/ir.h"

/* Returns false after adding errors to the context. All other code may rely on what it checks.
 * Also indexes the module's symbols. */
bool spmd_validate(struct spmd_module *module);

#endif
