/* Comments that silence a finding: `// spmd-verify: ignore RULE: REASON`. */
#ifndef SPMD_API_SILENCE_H
#define SPMD_API_SILENCE_H

#include "analyses/findings.h"
#include "api/lines.h"

#define SILENCING_MARKER "spmd-verify:"

/* Returns the reason for each finding, or NULL for one that is not silenced. Adds a warning to
 * `remarks` for each comment that is malformed or silences nothing. The reasons are in the arena of
 * the remarks. */
const char **spmd_silence_findings(struct line_finder *finder, const struct spmd_module *module,
                                   const struct spmd_diagnostics *findings,
                                   struct spmd_diagnostics *remarks);

#endif
