/* `spmd-verify check --list-collectives`. */
#ifndef SPMD_TOOLS_LISTING_H
#define SPMD_TOOLS_LISTING_H

#include "tools/command.h"

/* Writes text or JSON to standard output. Returns false after saying why. */
bool list_collectives(const struct request *request, spmd_module *module, bool as_json);

#endif
