/* The options of every command. */
#ifndef SPMD_TOOLS_OPTIONS_H
#define SPMD_TOOLS_OPTIONS_H

#include "tools/command.h"

/* Fills the request from the arguments after the command, which end with NULL. Returns false after
 * complaining. */
bool read_options(const struct command *command, char **arguments, struct request *request);
bool is_help_option(const char *argument);
/* Whether one of those arguments is that option, and not the value of another. */
bool asks_for_help(const struct command *command, char **arguments);
void print_options(const struct command *command);

#endif
