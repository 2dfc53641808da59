/* Diagnostics as a compiler shows them, with the source line and a caret. */
#ifndef SPMD_TOOLS_RENDER_H
#define SPMD_TOOLS_RENDER_H

#include "tools/command.h"

const char *severity_name(spmd_severity severity);
void print_findings(FILE *stream, const struct request *request, const spmd_report *report);
/* Leaves out the warnings that `shown`, which may be NULL, has too. */
void print_new_findings(FILE *stream, const struct request *request, const spmd_report *report,
                        const spmd_report *shown);
/* An spmd_remark_handler whose user is the request. */
void print_remark(void *request, const char *pass, const spmd_diagnostic *remark);
/* Prints why the library's latest call failed on standard error, and returns false. */
bool print_failure(const struct request *request);

#endif
