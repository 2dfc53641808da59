/* The static analyses, as the rest of the library sees them. They never change the IR. */
#ifndef SPMD_ANALYSES_ANALYSIS_H
#define SPMD_ANALYSES_ANALYSIS_H

#include "analyses/call_graph.h"
#include "analyses/execution_kind.h"
#include "analyses/findings.h"

/* Results for one module, until that changes. */
struct spmd_analysis;

/* Follows the values, memory and collectives of a valid, normalised module. The analysis lives in
 * `arena`, and keeps no pointer into `options`. Returns NULL after adding an error to the context,
 * if the entry that was asked for is not defined. */
struct spmd_analysis *spmd_analyse(struct spmd_arena *arena, const struct spmd_module *module,
                                   const struct check_options *options);

const struct call_graph *spmd_call_graph_of(const struct spmd_analysis *analysis);

/* Whether the value may differ between the processes that compute it, in any call. True also in a
 * function that the entry does not reach, where nothing is known. */
bool spmd_is_multi_valued(struct spmd_analysis *analysis, const struct spmd_value *value);
/* The same for the condition of a conditional or the trip count of a loop. */
bool spmd_has_multi_valued_control(struct spmd_analysis *analysis, const struct spmd_op *op);

/* Whether an entry may lead to a message operation. */
bool spmd_is_reachable(struct spmd_analysis *analysis, const struct spmd_op *message);
/* Which processes run an operation of a function, over all calls. */
const struct execution *spmd_execution_of(struct spmd_analysis *analysis, const struct spmd_op *op);

/* Proves that the collectives match, and adds a warning for each place where it cannot. */
void spmd_prove_collectives(struct spmd_analysis *analysis, struct check_result *result);

/* Adds notes that lead from the condition of a conditional or loop, or from a value, back to what
 * makes it differ between processes. Adds none if it does not differ. */
void spmd_trace_control(struct spmd_analysis *analysis, const struct spmd_op *op,
                        struct spmd_diagnostic *finding);
void spmd_trace_value(struct spmd_analysis *analysis, const struct spmd_value *value,
                      struct spmd_diagnostic *finding);

#endif
