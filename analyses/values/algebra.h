/* Arithmetic on expressions, in a normal form so that values written in two ways meet.
 *
 * Comparisons are `eq`, `slt` and `ult`, or their negations. Integer casts are `extsi`, `extui` and
 * `trunci`. A constant is the second operand. Division of what is not negative is signed. */
#ifndef SPMD_ANALYSES_VALUES_ALGEBRA_H
#define SPMD_ANALYSES_VALUES_ALGEBRA_H

#include "analyses/values/condition.h"

/* `flags` are SCALAR_NO_WRAP and SCALAR_SECOND_RESULT. */
struct expr *spmd_apply(struct expr_pool *pool, const struct scalar_op *op, int64_t flags,
                        struct expr *const *operands, uint32_t count);
/* An operation on two integers of one width. */
struct expr *spmd_binary(struct expr_pool *pool, enum op_kind kind, struct expr *first,
                         struct expr *second);
struct expr *spmd_compare(struct expr_pool *pool, enum integer_predicate predicate,
                          struct expr *first, struct expr *second);
/* Sign-extends an integer to 64 bits. */
struct expr *spmd_widen(struct expr_pool *pool, struct expr *integer);

/* The same bits as an integer of `width`, or with a width of 0 as something else. */
struct expr *spmd_retype(struct expr_pool *pool, struct expr *expr, uint32_t width);

/* Bytes out of a value, and a value with some bytes replaced. */
struct expr *spmd_slice(struct expr_pool *pool, struct expr *whole, int64_t offset, int64_t size);
struct expr *spmd_insert(struct expr_pool *pool, struct expr *whole, struct expr *part,
                         int64_t offset, int64_t size);

/* addresses.c */
/* Whether the pointer is known to lie in some object, so that it is not null. */
bool spmd_is_allocated(struct expr *pointer);
/* Whether two pointers or handles are equal. */
struct expr *spmd_same_address(struct expr_pool *pool, struct expr *first, struct expr *second);
struct expr *spmd_offset_pointer(struct expr_pool *pool, struct expr *pointer, struct expr *bytes);
/* The same pointer, known to be at the start of an array of `bytes` that it will not leave. */
struct expr *spmd_confine_pointer(struct expr_pool *pool, struct expr *pointer, int64_t bytes);
/* The bytes from `second` to `first`; NULL if they are not known to lie in one object. */
struct expr *spmd_pointer_difference(struct expr_pool *pool, struct expr *first,
                                     struct expr *second);
/* Whether `first` is known to lie a constant number of bytes after `second`. */
bool spmd_is_constant_distance(const struct expr *first, const struct expr *second, int64_t *bytes);
/* If a condition chose the pointer's base, returns that, with the pointer in either case. */
struct expr *spmd_split_pointer(struct expr_pool *pool, struct expr *pointer, struct expr **arms);
/* `ptrtoint` and `inttoptr`. */
struct expr *spmd_address_as_number(struct expr_pool *pool, struct expr *pointer, uint32_t width,
                                    const struct spmd_op *op);
struct expr *spmd_number_as_address(struct expr_pool *pool, struct expr *number);

#endif
