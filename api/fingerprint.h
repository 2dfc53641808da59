/* Names for findings that last while lines move. */
#ifndef SPMD_API_FINGERPRINT_H
#define SPMD_API_FINGERPRINT_H

#include "analyses/findings.h"
#include "api/lines.h"

/* The strings, and the array of them, are in the findings' arena. */
struct finding_names {
    const char *function; /* NULL where unknown. */
    const char *fingerprint;
    const char **places; /* A fingerprint for each of the finding's places. */
};

/* An array with one entry for each finding, in the finder's arena. */
struct finding_names *spmd_name_findings(struct line_finder *finder,
                                         const struct spmd_module *module,
                                         const struct spmd_diagnostics *findings);

#endif
