/* What each rule means, for `spmd-verify explain` and the help in SARIF. */
#ifndef SPMD_TOOLS_EXPLAIN_H
#define SPMD_TOOLS_EXPLAIN_H

#include "tools/command.h"

struct explanation {
    const char *rule;
    spmd_severity severity; /* The worst that a finding can have. */
    const char *reason;     /* Why it matters. */
    const char *remedy;
    const char *faulty;
    const char *mended;
};

/* For the rule with that index in the library. */
const struct explanation *find_explanation(size_t index);
int explain_command(struct request *request);

#endif
