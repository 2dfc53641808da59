/* What the conversions of NCCL's calls share. */
#ifndef SPMD_TRANSFORMS_CALLS_NCCL_CALLS_H
#define SPMD_TRANSFORMS_CALLS_NCCL_CALLS_H

#include "transforms/calls/make_state.h"
#include "transforms/calls/nccl_depths.h"

struct nccl_state {
    const depth_set *depths; /* NULL in a module without groups. */
    bool may_average;
};

/* The division that turns a finished sum into ncclAvg. */
struct average {
    struct spmd_value *address;
    struct spmd_value *count; /* i64; 0 if there is nothing to divide. */
    struct spmd_value *type;  /* An ncclDataType_t. */
    struct spmd_value *divisor;
};

/* nccl_types.c */
struct spmd_value *spmd_nccl_datatype(struct call *call, struct spmd_value *type);
/* In bytes, as an i64. */
struct spmd_value *spmd_nccl_type_size(struct call *call, struct spmd_value *type);
struct spmd_value *spmd_nccl_operator(struct call *call, struct spmd_value *code);
/* Whether the operator is ncclAvg, or is not a constant. */
bool spmd_nccl_may_average(const struct spmd_value *code);
struct spmd_value *spmd_nccl_is_average(struct call *call, struct spmd_value *code);
void spmd_make_average(struct call *call, const struct average *average);

/* nccl_groups.c */
bool spmd_is_always_grouped(const struct call *call);
/* Builds the row's operation, which blocks unless a group is open. `average` may be NULL. */
void spmd_launch_nccl(struct call *call, const struct average *average);
void spmd_convert_group_start(struct call *call);
void spmd_convert_group_end(struct call *call);

#endif
