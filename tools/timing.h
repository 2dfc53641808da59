/* The time that each phase takes, for --time-report. */
#ifndef SPMD_TOOLS_TIMING_H
#define SPMD_TOOLS_TIMING_H

/* Ends the current phase, and starts the one with this constant name unless it is NULL. */
void time_phase(const char *name);
/* On standard error. */
void print_times(void);

#endif
