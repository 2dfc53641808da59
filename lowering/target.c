/* The table of targets, and the reading of `--target`. */
#include "lowering/target.h"

#include "lowering/runtime.h"
#include "support/limits.h"

static const char *const mpi_runtime[] = {
    spmd_runtime_mpi_communicators,
    spmd_runtime_mpi_calls,
    spmd_runtime_mpi_messages,
    spmd_runtime_mpi_collectives,
    NULL,
};

/* A target without a run time is known by name only. */
static const struct target known_targets[] = {
    {.name = "mpi", .compiler = "mpicc", .runtime = mpi_runtime, .separates_forms = true},
    {.name = "shmem"},
    {.name = "nccl"},
    {.name = "starpu"},
};

static const struct target *find_target(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(known_targets); i++)
        if (strlen(known_targets[i].name) == length && !memcmp(known_targets[i].name, name, length))
            return &known_targets[i];
    return NULL;
}

bool spmd_choose_targets(struct spmd_context *context, const char *names,
                         const struct target **targets)
{
    const struct spmd_location nowhere = {0};
    const struct target *target = NULL;
    for (const char *name = names;; name++) {
        size_t length = strcspn(name, ",");
        target = find_target(name, length);
        if (!target) {
            spmd_error(context, nowhere, "unknown target '%s'; this build compiles for 'mpi'",
                       names);
            return false;
        }
        name += length;
        if (!*name)
            break;
    }
    if (!target->runtime || strchr(names, ',')) {
        spmd_error(context, nowhere, "the %starget '%s' is not part of this build; use 'mpi'",
                   strchr(names, ',') ? "hybrid " : "", names);
        return false;
    }
    for (int model = 0; model < MAX_MODELS; model++)
        targets[model] = target;
    return true;
}
