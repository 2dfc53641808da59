/* The options of every command. */
#ifndef SPMD_TOOLS_OPTIONS_H
#define SPMD_TOOLS_OPTIONS_H

#include "tools/command.h"

/* Fills the request from the arguments after the command, which end with NULL. Returns false after
 * complaining. */
bool read_options(const struct command *command, char **arguments, struct request *request);
void print_options(const struct command *command);

#endif
