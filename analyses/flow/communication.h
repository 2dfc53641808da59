/* What the files that follow `spmd` operations share. */
#ifndef SPMD_ANALYSES_FLOW_COMMUNICATION_H
#define SPMD_ANALYSES_FLOW_COMMUNICATION_H

#include "analyses/flow/state.h"

/* A count with its datatype. */
struct amount {
    struct expr *count;
    struct expr *type;
};

/* communication.c */
/* NULL where the operation has no such operand. */
struct expr *spmd_role_expr(struct flow *flow, const struct spmd_op *op, enum role role);
void spmd_give(struct flow *flow, const struct spmd_op *op, enum role role, struct expr *value);
/* Some function of one or two values, which `what` tells from others. `second` may be NULL. */
struct expr *spmd_derive(struct flow *flow, const void *what, uint32_t width, struct expr *first,
                         struct expr *second);
/* `count` elements of an array that an operation reads or writes. */
struct access spmd_array_access(struct flow *flow, const struct spmd_op *op,
                                const struct spmd_value *array, struct expr *count,
                                int64_t element_size);
/* One element of an operand that is an array of 32-bit integers. */
struct access spmd_integer_at(struct flow *flow, const struct spmd_op *op, uint32_t operand,
                              uint32_t index);
/* Follows an operation on the communicator in the expression `name`. */
void spmd_follow_on_comm(struct flow *flow, const struct spmd_op *op, const void *name);

/* tasks.c */
void spmd_create_tiles(struct flow *flow, const struct spmd_op *op, const struct comm *comm);

/* collectives.c */
void spmd_follow_collective(struct flow *flow, const struct spmd_op *op, const struct comm *comm);

/* communicators.c */
struct expr *spmd_rank_in_comm(struct flow *flow, const struct comm *comm);
struct expr *spmd_size_of_comm(struct flow *flow, const struct comm *comm);
struct expr *spmd_comm_is_null(struct flow *flow, const struct comm *comm);
/* The communicator over which an operation is collective, given its operand or else the world.
 * Adds the arguments that only the makers of communicators have. */
const struct comm *spmd_prepare_maker(struct flow *flow, const struct spmd_op *op,
                                      struct collective *collective);
/* The name of the communicator that a collective makes. */
struct expr *spmd_make_comm(struct flow *flow, const struct spmd_op *op,
                            const struct collective *collective);
/* These two return false for an operation that is not theirs. */
bool spmd_query_comm(struct flow *flow, const struct spmd_op *op, const struct comm *comm);
bool spmd_follow_group(struct flow *flow, const struct spmd_op *op);

/* grids.c */
/* What the members must agree on, and the colour. That is NULL where all get one communicator. */
struct expr *spmd_grid_shape(struct flow *flow, const struct spmd_op *op,
                             const struct comm *parent);
struct expr *spmd_grid_colour(struct flow *flow, const struct spmd_op *op,
                              const struct comm *parent);
/* The dimensions of the grid that the operation makes, or 0 if that is not known. */
uint32_t spmd_grid_dimensions(struct flow *flow, const struct spmd_op *op,
                              const struct comm *parent);
bool spmd_query_grid(struct flow *flow, const struct spmd_op *op, const struct comm *comm);
void spmd_follow_dims_create(struct flow *flow, const struct spmd_op *op);

/* datatypes.c */
struct amount spmd_data_of(struct flow *flow, const struct spmd_op *op, enum role count,
                           enum role type);
/* The same data, counted in the element of a derived datatype. */
struct amount spmd_signature_of(struct flow *flow, struct amount amount);
/* A pointer to any byte of the objects of `address` and of `others`; `layout` decides which. */
struct expr *spmd_anywhere_around(struct flow *flow, struct expr *address,
                                  const struct targets *others, struct expr *layout);
/* The bytes that the data take in memory, or NULL if they may have gaps. */
struct expr *spmd_dense_bytes(struct flow *flow, struct amount amount);
struct access spmd_data_access(struct flow *flow, const struct spmd_op *op,
                               const struct spmd_value *buffer, struct amount amount);
/* Overwrites the data with the bytes of `value`, in the order in which they travel. */
void spmd_write_data(struct flow *flow, const struct spmd_op *op, const struct spmd_value *buffer,
                     struct amount amount, struct expr *value);
bool spmd_follow_datatype(struct flow *flow, const struct spmd_op *op);

/* codes.c */
/* A predefined datatype or operator, by its type or its name. */
struct expr *spmd_constant_handle(struct flow *flow, const void *identity);
/* A target that is no memory and no communicator, and only tells what a value is made from. */
const struct targets *spmd_new_marker(struct flow *flow);
/* The targets of data that other processes get a copy of. */
const struct targets *spmd_sent_targets(struct flow *flow, const struct targets *targets);
void spmd_follow_code(struct flow *flow, const struct spmd_op *op);

#endif
