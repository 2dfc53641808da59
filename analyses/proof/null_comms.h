/* The proof that no operation is given a null communicator.
 *
 * The null communicator, and each one that may be null on some process, points to a marker. So the
 * targets of any value tell whether it may be null, however it was stored or blended. Each use of
 * such a value is held against the facts of its path, while the program is followed. */
#ifndef SPMD_ANALYSES_PROOF_NULL_COMMS_H
#define SPMD_ANALYSES_PROOF_NULL_COMMS_H

#include "analyses/proof/proof.h"
#include "analyses/values/memory.h"

struct flow;

/* After spmd_prepare_codes(). */
void spmd_prepare_null_comms(struct flow *flow);
/* Marks a communicator that `op` has just made with this colour, if it may be null. */
void spmd_mark_if_nullable(struct flow *flow, const struct spmd_op *op, const struct comm *comm,
                           struct expr *colour);
/* Before an `spmd` operation is followed. */
void spmd_check_comm_uses(struct flow *flow, const struct spmd_op *op);
/* What to store in place of `value`. Freeing one of many handles sets it to null, and must not make
 * the others suspect: it becomes some number instead. */
struct expr *spmd_blur_freed_comm(struct flow *flow, struct access access, struct expr *value);
/* At a call that a summary serves, for the uses in it that only the caller's path can excuse.
 * `bound` has the values of the parameters. */
void spmd_check_summarised_uses(struct flow *flow, const struct expr *gate,
                                struct expr *const *parameters, struct expr *const *bound,
                                size_t count);
/* Adds one warning for each cause, and the process counts at which a run may show it. Where a
 * warning of the proof doubts who calls a collective on that communicator, adds notes to it. */
void spmd_report_null_comms(const struct flow_result *flow, const struct proof *proof,
                            struct check_result *result);

#endif
