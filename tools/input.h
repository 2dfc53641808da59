/* From the inputs on the command line to one module, and its report. */
#ifndef SPMD_TOOLS_INPUT_H
#define SPMD_TOOLS_INPUT_H

#include "tools/command.h"

/* The file that diagnostics name for the input `-`. */
#define STANDARD_INPUT_NAME "<stdin>"

/* Both return NULL after saying why. The request's context owns the result. */
spmd_module *load_program(const struct request *request);
spmd_report *check_program(const struct request *request, spmd_module *module);
/* Returns false after complaining, if writing to the path, which may be NULL, would lose one. */
bool spares_inputs(const struct request *request, const char *path);

#endif
