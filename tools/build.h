/* The commands of spmdc that make C, an executable or a running job. */
#ifndef SPMD_TOOLS_BUILD_H
#define SPMD_TOOLS_BUILD_H

#include "tools/command.h"

int compile_command(struct request *request);
int run_command(struct request *request);

#endif
