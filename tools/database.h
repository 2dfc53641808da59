/* A build's compile_commands.json. */
#ifndef SPMD_TOOLS_DATABASE_H
#define SPMD_TOOLS_DATABASE_H

#include "tools/command.h"
#include "tools/units.h"

/* Whether an input chooses among the database's files, as a source file or a folder does. */
bool selects_entries(const char *input);
/* Adds the files that the request chooses. Returns false after complaining. */
bool read_database(const struct request *request, struct unit_list *units);

#endif
