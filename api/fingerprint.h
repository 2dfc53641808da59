/* Names for findings that last while lines move. */
#ifndef SPMD_API_FINGERPRINT_H
#define SPMD_API_FINGERPRINT_H

#include "analyses/findings.h"
#include "api/diagnostic.h"

/* Sets the function and the fingerprint of each published finding. */
void spmd_fingerprint_findings(struct line_finder *finder, const struct spmd_module *module,
                               const struct spmd_diagnostics *findings, spmd_diagnostic *published);

#endif
