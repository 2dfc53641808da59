/* The OpenSHMEM target. */
#include "lowering/runtime.h"
#include "lowering/target.h"

static const char *const runtime[] = {
    spmd_runtime_shmem_state,
    spmd_runtime_shmem_transport,
    spmd_runtime_shmem_tasks,
    spmd_runtime_shmem_messages,
    spmd_runtime_shmem_plans,
    spmd_runtime_shmem_library,
    spmd_runtime_shmem_collectives,
    spmd_runtime_shmem_communicators,
    spmd_runtime_shmem_lifecycle,
    spmd_runtime_shmem_memory,
    spmd_runtime_shmem_primitives,
    spmd_runtime_shmem_windows,
    NULL,
};

static bool needs_driving(const struct spmd_op *op, enum model_rules rules)
{
    (void)rules;
    const struct spmd_attr *buffered = op_attr(op, "isBuffered");
    return !spmd_is_blocking(op) || (buffered && buffered->integer);
}

const struct target spmd_shmem_target = {
    .name = "shmem",
    .compiler = "oshcc",
    .has_main_compiler = true,
    .runtime = runtime,
    .separates_forms = true,
    .has_symmetric_heap = true,
    .has_windows = true,
    .needs_driving = needs_driving,
};
