/* The temporary directory that child processes work in. */
#ifndef SPMD_TOOLS_WORKSPACE_H
#define SPMD_TOOLS_WORKSPACE_H

#include "tools/process.h"

/* Makes a private directory, and holds interrupts until it is removed. NULL after complaining. */
char *create_workspace(void);
/* Removes it with all that it holds, and frees the path. */
void remove_workspace(char *path);

/* Whether a job with its log there has failed for lack of space, which is then said in one line. */
bool complain_if_full(const struct job *job);

#endif
