/* Running the passes that the options ask for. For use in a call's work. */
#ifndef SPMD_API_PASSES_H
#define SPMD_API_PASSES_H

#include "api/module.h"
#include "api/options.h"

/* Returns NULL after failing as misuse. */
const struct spmd_pass *spmd_require_pass(spmd_context *context, const char *name);
/* If none are chosen, `optimises` runs those of -O2. */
spmd_status spmd_run_chosen_passes(spmd_module *module, const struct pass_options *options,
                                   bool optimises);

#endif
