/* The forms of a check's report. Each writes to standard output, and returns false after
 * complaining. */
#ifndef SPMD_TOOLS_REPORT_H
#define SPMD_TOOLS_REPORT_H

#include "tools/command.h"
#include "tools/json.h"

const char *verdict_name(const spmd_report *report);
/* The collective call sites that were followed, but not proved. */
size_t count_unproven_sites(const spmd_report *report);
/* An object with the verdict and what it rests on. */
json_t *summary_value(const spmd_report *report);

bool write_text_report(const struct request *request, const spmd_report *report);
bool write_json_report(const struct request *request, const spmd_report *report);
bool write_sarif_report(const struct request *request, const spmd_report *report);

#endif
