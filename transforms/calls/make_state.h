/* For calls that need variables of their own, or a loop with no count. */
#ifndef SPMD_TRANSFORMS_CALLS_MAKE_STATE_H
#define SPMD_TRANSFORMS_CALLS_MAKE_STATE_H

#include "transforms/calls/make.h"

/* A local variable with a first value. The `promote` pass takes it out of memory. */
struct spmd_value *spmd_make_local(struct call *call, struct spmd_value *initial);
struct spmd_value *spmd_read_local(struct call *call, struct spmd_value *local);
void spmd_write_local(struct call *call, struct spmd_value *local, struct spmd_value *value);

/* The address of a private integer or pointer that starts as 0. It is made at its first use. */
struct spmd_value *spmd_make_private_global(struct call *call, const char *name,
                                            const struct spmd_type *type);

/* What is built between these two runs once, and again while the condition holds. */
void spmd_begin_repeat(struct call *call);
void spmd_end_repeat(struct call *call, struct spmd_value *condition);

struct spmd_value *spmd_make_world(struct call *call);
struct spmd_value *spmd_make_i32(struct call *call, int32_t number);
struct spmd_value *spmd_make_i64(struct call *call, int64_t number);
struct spmd_value *spmd_make_is_member(struct call *call, struct spmd_value *comm);
/* A `result` function for the libraries whose null communicator is a null pointer. */
struct spmd_value *spmd_encode_nullable(struct call *call, enum role role,
                                        struct spmd_value *result);

/* The C types that OpenSHMEM and NCCL name. */
enum number_kind {
    NUMBER_SIGNED,
    NUMBER_UNSIGNED,
    NUMBER_FLOAT,
    NUMBER_COMPLEX,
    NUMBER_OPAQUE, /* A float that the IR knows only by its name. */
};

struct number_type {
    const char *name;
    enum number_kind kind;
    uint32_t width;
};

/* As a value in memory, where integers have no sign; and as the `typeAttr` of a datatype. */
const struct spmd_type *spmd_stored_type(struct call *call, const struct number_type *number);
const struct spmd_type *spmd_signed_type(struct call *call, const struct number_type *number);

#endif
