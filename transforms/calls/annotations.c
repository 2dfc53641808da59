/* The annotation that needs no library. Those that take a communicator are among MPI's rows. */
#include "transforms/calls/call.h"

static const struct call_row rows[] = {
    {"__spmd_same", OP_ASSUME_SAME, .arguments = "B y"},
};

static const struct call_row *find(struct conversion *conversion, const char *name)
{
    (void)conversion;
    return spmd_find_row(rows, COUNT_OF(rows), name);
}

const struct call_library spmd_annotation_library = {.has_no_model = true, .find = find};
