/* The passes that make one-sided communication faster, and what they share. */
#ifndef SPMD_TRANSFORMS_OPTIMISE_OPTIMISER_H
#define SPMD_TRANSFORMS_OPTIMISE_OPTIMISER_H

#include "ir/ir.h"

/* On a loop that only runs what the faster code before it has left. */
#define REMAINDER_ATTRIBUTE "spmd.remainder"
/* On the `arith.minsi` that gives the length of a buffer; any positive second operand is right. */
#define STRIP_ATTRIBUTE "spmd.strip"

enum {
    DEFAULT_STRIP_SIZE = 2048,
    DEFAULT_UNROLL_FACTOR = 4,
    LARGEST_UNROLL_FACTOR = 64,
};

struct tuning {
    uint32_t strip_size;
    uint32_t unroll_factor; /* 0 lets the pass choose. */
};

struct optimiser {
    struct spmd_module *module;
    struct tuning tuning;
    struct spmd_diagnostics remarks; /* Its arena is the pass's scratch memory too. */
    struct spmd_arena *arena;
    bool targets_are_world_ranks;
};

/* Each takes a module in normal form. */
void spmd_vectorise(struct optimiser *optimiser);
void spmd_strip_mine(struct optimiser *optimiser);
void spmd_unroll(struct optimiser *optimiser);
void spmd_overlap(struct optimiser *optimiser);

struct optimiser spmd_start_optimiser(struct spmd_module *module, struct tuning tuning,
                                      struct spmd_arena *arena);
bool spmd_holds_remote_op(const struct spmd_op *root);

/* Why something is left as it is. */
struct obstacle {
    const char *reason;
    const struct spmd_op *op; /* What is in the way, or NULL. */
};

static inline bool obstruct(struct obstacle *obstacle, const struct spmd_op *op, const char *reason)
{
    *obstacle = (struct obstacle){reason, op};
    return false;
}

void spmd_remark(struct optimiser *optimiser, const struct spmd_op *op, const char *message);
void spmd_remark_obstacle(struct optimiser *optimiser, const struct spmd_op *op,
                          const char *outcome, struct obstacle obstacle);

struct remote_loop {
    struct spmd_op *op;
    bool is_innermost; /* It is the nearest loop around some remote access. */
};

typedef void loop_visitor(struct optimiser *optimiser, struct remote_loop loop);

/* Visits the loops around remote loads and stores, and with `with_transfers` around puts, gets and
 * atomics too; outer loops first. Skips remainders. */
void spmd_visit_remote_loops(struct optimiser *optimiser, bool with_transfers, loop_visitor *visit);

#endif
