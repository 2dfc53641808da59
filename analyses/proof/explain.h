/* Doubts and gaps as findings that a person can act on. */
#ifndef SPMD_ANALYSES_PROOF_EXPLAIN_H
#define SPMD_ANALYSES_PROOF_EXPLAIN_H

#include "analyses/proof/proof.h"

/* Adds notes on the way from a multi-value back to its source. */
void spmd_explain_value(struct uniformity *uniformity, struct spmd_diagnostic *finding,
                        struct expr *value, struct group *group);
void spmd_explain_calls(struct spmd_diagnostic *finding, const struct call_site *site);
enum {
    MOST_EXITS = 16,
};

/* Of a loop with several ways out, the tests that processes may disagree on. Returns how many. */
unsigned spmd_find_exits(struct proof *proof, const struct item *loop, struct group *group,
                         const struct spmd_op *exits[MOST_EXITS]);
/* The operation that a doubt lays the blame on. Doubts that agree in it have one cause. */
const struct spmd_op *spmd_cause_of(const struct mismatch *doubt);
struct spmd_diagnostic *spmd_report_doubt(struct proof *proof, const struct mismatch *doubt,
                                          struct check_result *result);

void spmd_note_consequence(struct spmd_diagnostic *finding, const struct mismatch *doubt);

#endif
