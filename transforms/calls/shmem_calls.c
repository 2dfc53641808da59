/* The calls of OpenSHMEM. */
#include "transforms/calls/call.h"

static const struct call_row *find(struct conversion *conversion, const char *name)
{
    (void)conversion;
    return spmd_find_row(NULL, 0, name);
}

const struct call_library spmd_shmem_library = {RULES_SHMEM, .find = find};
