/* An array that a root packs in a loop, broadcasts and keeps, and that the others unpack in a loop.
 *
 * Where the two ways meet, the fields that made the whole trip unchanged are single-valued. */
#ifndef SPMD_ANALYSES_FLOW_PACKING_H
#define SPMD_ANALYSES_FLOW_PACKING_H

#include "analyses/flow/state.h"

struct kept_array;

/* For a broadcast: before it writes the buffer, and after. */
void spmd_note_sending(struct flow *flow, struct expr *buffer, struct expr *shared,
                       struct expr *is_root);
void spmd_note_delivery(struct flow *flow, struct expr *buffer, struct expr *bytes,
                        struct expr *shared);

/* For the end of a branch, in the state that both of its sets of changes start from. Returns a
 * list, or NULL. */
const struct kept_array *spmd_find_kept_arrays(struct flow *flow, struct expr *condition,
                                               const struct changes *then,
                                               const struct changes *otherwise);
/* One pointer for the two that the arms have to such an array, or NULL for any other values. */
struct expr *spmd_merge_kept_pointers(const struct kept_array *arrays, const struct expr *then,
                                      const struct expr *otherwise);
/* The outcome of a comparison, if an operand may be such a pointer and the root may have had a null
 * pointer for an empty array; or else NULL. */
struct expr *spmd_compare_partly_null(struct flow *flow, const struct spmd_op *op,
                                      struct expr *first, struct expr *second);
void spmd_settle_kept_arrays(struct flow *flow, const struct kept_array *arrays,
                             struct changes *merged);
/* Carries what the root has packed in its arm on to a broadcast after the branch. */
void spmd_keep_packings(struct flow *flow, struct expr *condition, const struct changes *then,
                        const struct changes *otherwise, struct changes *merged);

#endif
