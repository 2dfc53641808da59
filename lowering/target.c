/* The table of targets, and the reading of `--target`. */
#include "lowering/target.h"

#include "support/limits.h"

/* A target without a run time is known by name only. */
static const struct target starpu = {.name = "starpu"};

static const struct target *const known_targets[] = {&spmd_mpi_target, &spmd_shmem_target,
                                                     &spmd_nccl_target, &starpu};

static const struct target *find_target(struct spmd_context *context, const char *name,
                                        size_t length)
{
    const struct target *found = NULL;
    for (size_t i = 0; i < COUNT_OF(known_targets); i++)
        if (strlen(known_targets[i]->name) == length &&
            !memcmp(known_targets[i]->name, name, length))
            found = known_targets[i];
    if (found && found->runtime)
        return found;
    spmd_error(context, (struct spmd_location){0},
               found ? "the target '%.*s' is not part of this build; use mpi, shmem or nccl"
                     : "unknown target '%.*s'; use mpi, shmem or nccl",
               (int)length, name);
    return NULL;
}

uint32_t spmd_choose_targets(struct spmd_context *context, const char *names,
                             const struct target **targets)
{
    uint32_t count = 0;
    for (const char *name = names; count < MAX_MODELS; name++) {
        size_t length = strcspn(name, ",");
        targets[count] = find_target(context, name, length);
        if (!targets[count++])
            return 0;
        name += length;
        if (*name)
            continue;
        for (uint32_t model = count; model < MAX_MODELS; model++)
            targets[model] = targets[0];
        return count == 1 ? MAX_MODELS : count;
    }
    spmd_error(context, (struct spmd_location){0}, "too many targets: the limit is %d", MAX_MODELS);
    return 0;
}
