/* The MPI target, which refuses nothing. */
#include "lowering/runtime.h"
#include "lowering/target.h"

static const char *const runtime[] = {
    spmd_runtime_mpi_communicators, spmd_runtime_mpi_calls,       spmd_runtime_mpi_datatypes,
    spmd_runtime_mpi_messages,      spmd_runtime_mpi_collectives, spmd_runtime_mpi_groups,
    spmd_runtime_mpi_primitives,    spmd_runtime_mpi_windows,     NULL,
};

const struct target spmd_mpi_target = {
    .name = "mpi",
    .compiler = "mpicc",
    .runtime = runtime,
    .separates_forms = true,
    .has_windows = true,
    .holds_writes_back = true,
    .drives_in_waits = true,
};
