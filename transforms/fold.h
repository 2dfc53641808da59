/* Building integer arithmetic, where what is known at once becomes a constant or an operand. */
#ifndef SPMD_TRANSFORMS_FOLD_H
#define SPMD_TRANSFORMS_FOLD_H

#include "ir/builder.h"
#include "ir/evaluate.h"

/* Whether the integer or address is a constant, also through casts. A true flag is -1. */
bool spmd_known_number(const struct spmd_value *value, int64_t *number);
bool spmd_is_number(const struct spmd_value *value, int64_t number);

/* The constant that a new operation on one or two integers comes to, or else its result. */
struct spmd_value *spmd_fold_result(struct ir_builder *builder, struct spmd_value *result);

/* An operation of `arith` on two integers of one type. */
struct spmd_value *spmd_put_binary(struct ir_builder *builder, enum op_kind kind,
                                   struct spmd_value *left, struct spmd_value *right);
/* Of two integers of one type, or two pointers. */
struct spmd_value *spmd_put_comparison(struct ir_builder *builder, enum integer_predicate predicate,
                                       struct spmd_value *left, struct spmd_value *right);
struct spmd_value *spmd_put_choice(struct ir_builder *builder, struct spmd_value *flag,
                                   struct spmd_value *chosen, struct spmd_value *other);

#endif
