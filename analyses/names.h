/* What to call values in messages. */
#ifndef SPMD_ANALYSES_NAMES_H
#define SPMD_ANALYSES_NAMES_H

#include "ir/ir.h"

bool spmd_has_name(const struct spmd_value *value);
/* The value as its user wrote it, in quotes: 'm->nodes' for C, '%nodes' for IR text. NULL if it
 * has no telling name. */
const char *spmd_quote_value(struct spmd_arena *arena, const struct spmd_value *value);

#endif
