/* Child processes, and the temporary directory that they work in. */
#ifndef SPMD_TOOLS_PROCESS_H
#define SPMD_TOOLS_PROCESS_H

#include "tools/cli.h"

/* The path of a program, searched for in PATH unless the name has a slash. NULL if there is none.
 * To be freed. */
char *find_program(const char *name);

/* Makes a private directory, and holds interrupts until it is removed. NULL after complaining. */
char *create_workspace(void);
/* Removes it with all that it holds, and frees the path. */
void remove_workspace(char *path);

/* Runs a program, given by its path and arguments, without a shell. `settings` are NAME=VALUE, and
 * go before the tool's own environment. Interrupts must be held; one ends the child and all that it
 * started. Returns the status as a shell gives it, or -1 if interrupted or after complaining. */
int run_process(const struct string_list *command, const struct string_list *settings);

#endif
