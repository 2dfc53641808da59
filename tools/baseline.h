/* The file of findings that a project has accepted for now. Both return false after complaining. */
#ifndef SPMD_TOOLS_BASELINE_H
#define SPMD_TOOLS_BASELINE_H

#include "tools/command.h"

/* Adds the entries to the request's options. */
bool read_baseline(const struct request *request, const char *path);
/* Writes every finding that no comment silences. */
bool write_baseline(const spmd_report *report, const char *path);

#endif
