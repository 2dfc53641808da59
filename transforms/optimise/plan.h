/* Deciding whether and how the accesses of a loop can become transfers. */
#ifndef SPMD_TRANSFORMS_OPTIMISE_PLAN_H
#define SPMD_TRANSFORMS_OPTIMISE_PLAN_H

#include "transforms/optimise/nest.h"

struct planned_access {
    struct element_access access;
    bool is_located;              /* The address has been looked for. */
    const struct affine *address; /* NULL where it is not affine. */
    struct spmd_value *target;    /* Of a remote one. */
    /* Of one that becomes a side of a transfer: positive, and in elements. */
    struct spmd_value *strides[DEEPEST_NEST];
    bool is_reversed[DEEPEST_NEST];
    struct spmd_value *buffer;
};

struct plan {
    struct nest nest;
    VECTOR(struct planned_access) accesses; /* In the order of the text. */
    /* Both are set if the loop only copies from one to the other, which needs no buffer. */
    struct planned_access *source;
    struct planned_access *destination;
};

/* On success the nest has all its tests, and must be finished or abandoned. Otherwise it has an
 * obstacle, and nothing has changed. */
bool spmd_plan_transfers(struct plan *plan, struct optimiser *optimiser, struct remote_loop loop);

/* Adds the tests under which remote loads may come first and remote stores last. */
bool spmd_test_dependences(struct plan *plan);
const struct affine *spmd_locate_access(struct nest *nest, struct planned_access *planned);

#endif
