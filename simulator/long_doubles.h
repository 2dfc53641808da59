/* Values of type f80, which take two cells. The host's long double computes with them. */
#ifndef SPMD_SIMULATOR_LONG_DOUBLES_H
#define SPMD_SIMULATOR_LONG_DOUBLES_H

#include "simulator/machine.h"

static inline bool is_f80(const struct spmd_type *type)
{
    return type->kind == TYPE_FLOAT && type->width == 80;
}

/* Whether an operand or a result has the type. */
bool spmd_uses_long_double(const struct spmd_op *op);
/* Adds the value's mark to `*mark`. */
long double spmd_read_long_double(const struct cell *value, uint8_t *mark);
void spmd_write_long_double(struct cell *value, long double number, uint8_t mark);
/* Runs a constant, or an operation of `arith` or `math`, that uses the type. */
step_action spmd_run_long_double;

#endif
