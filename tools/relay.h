/* Passing on a launcher's output. Launchers say nothing of output that they cannot write. */
#ifndef SPMD_TOOLS_RELAY_H
#define SPMD_TOOLS_RELAY_H

#include "tools/cli.h"

/* Runs a program, given by its path and arguments, with the `settings` of run_jobs. Returns the
 * status as a shell gives it, or -1 if interrupted or after complaining, as of lost output. */
int run_relayed(const struct string_list *command, const struct string_list *settings);

#endif
