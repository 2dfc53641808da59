/* The environment in which a job is launched. */
#ifndef SPMD_TOOLS_LAUNCHER_H
#define SPMD_TOOLS_LAUNCHER_H

#include "tools/cli.h"

#include <stdint.h>

/* The NAME=VALUE settings that make the launcher just work, less those that the user has set. */
struct string_list launch_settings(const char *launcher, uint32_t processes, bool has_threads,
                                   bool has_tasks, const char *workspace);

#endif
