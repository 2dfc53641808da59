/* `spmdc run --target=sim`. */
#ifndef SPMD_TOOLS_SIMULATE_H
#define SPMD_TOOLS_SIMULATE_H

#include "tools/command.h"

#define SIMULATOR_TARGET "sim"

/* Returns the exit status. Findings that `shown` has too are not printed again; it may be NULL. */
int simulate_program(const struct request *request, spmd_module *module, const spmd_report *shown);
int graph_command(struct request *request);

#endif
