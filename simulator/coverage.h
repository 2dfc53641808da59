/* What the runs of a search did not check, and why. */
#ifndef SPMD_SIMULATOR_COVERAGE_H
#define SPMD_SIMULATOR_COVERAGE_H

#include "simulator/machine.h"

/* Adds to the result's `limits` why a run that has ended checked less than the whole program. */
void spmd_note_limits(const struct machine *machine, struct check_result *result);
/* Counts the message sites. `guess` is where a run of several processes first guessed, or NULL. */
void spmd_count_messages(const struct program *program, struct spmd_analysis *analysis,
                         const struct spmd_op *guess, struct check_result *result);

#endif
