/* Builds the operations that replace a call, and folds what is known at once.
 *
 * An address is a pointer or, as Polygeist has it, a memref. */
#ifndef SPMD_TRANSFORMS_CALLS_MAKE_H
#define SPMD_TRANSFORMS_CALLS_MAKE_H

#include "transforms/calls/call.h"
#include "transforms/fold.h"

/* A list of operands and its length. */
#define OPERANDS(...)                                                                              \
    (struct spmd_value *[]){__VA_ARGS__},                                                          \
        (uint32_t)(sizeof((struct spmd_value *[]){__VA_ARGS__}) / sizeof(struct spmd_value *))

static inline const struct spmd_type *call_integer(const struct call *call, uint32_t width)
{
    return spmd_integer_type(call->context, width);
}

/* ---- make.c: values ---- */

/* Marks the call unfit, and returns a stand-in of this type. */
struct spmd_value *spmd_misfit(struct call *call, const struct spmd_type *type);
/* A constant integer or address. */
struct spmd_value *spmd_make_number(struct call *call, const struct spmd_type *type,
                                    int64_t number);
/* From one integer type to another, keeping the sign, or from one kind of address to another. */
struct spmd_value *spmd_make_cast(struct call *call, struct spmd_value *value,
                                  const struct spmd_type *type);
struct spmd_value *spmd_make_pointer(struct call *call, struct spmd_value *address);
/* Integer arithmetic and logic. The right operand is cast to the type of the left. */
struct spmd_value *spmd_make_binary(struct call *call, enum op_kind kind, struct spmd_value *left,
                                    struct spmd_value *right);
struct spmd_value *spmd_make_binary_with(struct call *call, enum op_kind kind,
                                         struct spmd_value *left, int64_t right);
/* Of integers or addresses. */
struct spmd_value *spmd_make_compare(struct call *call, enum integer_predicate predicate,
                                     struct spmd_value *left, struct spmd_value *right);
struct spmd_value *spmd_make_compare_with(struct call *call, enum integer_predicate predicate,
                                          struct spmd_value *left, int64_t right);
struct spmd_value *spmd_make_select(struct call *call, struct spmd_value *condition,
                                    struct spmd_value *chosen, struct spmd_value *otherwise);
/* `to` if `tested` is `from`, and else `otherwise`. */
struct spmd_value *spmd_make_replacement(struct call *call, struct spmd_value *tested, int64_t from,
                                         int64_t to, struct spmd_value *otherwise);

/* An `spmd` operation of the call's model, with the call's name. A result whose role leaves the
 * type open is a pointer, unless the caller changes that. */
struct spmd_op *spmd_make(struct call *call, enum op_kind kind, const struct spmd_attr *attributes,
                          struct spmd_value *const *operands, uint32_t count);
/* The first result of such an operation without attributes. */
struct spmd_value *spmd_make_value(struct call *call, enum op_kind kind,
                                   struct spmd_value *const *operands, uint32_t count);
void spmd_make_require(struct call *call, struct spmd_value *condition, const char *reason);

/* ---- make_memory.c: memory and control flow ---- */

/* The operation that allocates or names the object that the address points into, or NULL. */
const struct spmd_op *spmd_object_of(const struct spmd_value *address);
/* A pointer `index` times `size` bytes further on. */
struct spmd_value *spmd_make_element(struct call *call, struct spmd_value *address,
                                     struct spmd_value *index, int64_t size);
/* Offsets are in bytes. */
struct spmd_value *spmd_make_load(struct call *call, const struct spmd_type *type,
                                  struct spmd_value *address, int64_t offset);
void spmd_make_store(struct call *call, struct spmd_value *value, struct spmd_value *address,
                     int64_t offset);
/* Requires that an argument of the call is no null pointer. */
void spmd_require_address(struct call *call, uint32_t argument);
/* Stores through an argument, which must not be null. */
void spmd_make_answer(struct call *call, uint32_t argument, struct spmd_value *value);

/* Calls a function of libc, and declares it if the module does not. The result type is NULL for
 * none. */
struct spmd_value *spmd_make_call_with(struct call *call, const char *name,
                                       const struct spmd_type *result,
                                       struct spmd_value *const *arguments, uint32_t count);

static inline struct spmd_value *spmd_make_call(struct call *call, const char *name,
                                                const struct spmd_type *result,
                                                struct spmd_value *argument)
{
    return spmd_make_call_with(call, name, result, &argument, 1);
}

/* A memref of `count` elements that lives until spmd_release_temporary(). */
struct spmd_value *spmd_make_temporary(struct call *call, const struct spmd_type *element,
                                       struct spmd_value *count);
void spmd_release_temporary(struct call *call, struct spmd_value *temporary);
struct spmd_value *spmd_make_get(struct call *call, struct spmd_value *temporary,
                                 struct spmd_value *index);
void spmd_make_set(struct call *call, struct spmd_value *temporary, struct spmd_value *index,
                   struct spmd_value *value);

/* What is built until spmd_end_region() runs only if the condition holds. */
void spmd_begin_if(struct call *call, struct spmd_value *condition);
/* The same for each index below `count`. Returns the index. */
struct spmd_value *spmd_begin_loop(struct call *call, struct spmd_value *count);
void spmd_end_region(struct call *call);
/* Builds `body` in such a loop, or once for each index if there are few, so that arrays can be
 * promoted. */
typedef void loop_body(struct call *call, struct spmd_value *index, const void *data);
void spmd_make_each(struct call *call, struct spmd_value *count, loop_body *body, const void *data);

#endif
