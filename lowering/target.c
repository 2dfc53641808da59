/* The table of targets, and the reading of `--target`. */
#include "lowering/target.h"

#include "lowering/lower.h"
#include "support/limits.h"

static const struct target *const known_targets[] = {&spmd_mpi_target, &spmd_shmem_target,
                                                     &spmd_nccl_target};

static bool is_named(const char *known, const char *name, size_t length)
{
    return strlen(known) == length && !memcmp(known, name, length);
}

static const struct target *find_target(const char *name, size_t length)
{
    if (is_named("starpu", name, length))
        return &spmd_mpi_target;
    for (size_t i = 0; i < COUNT_OF(known_targets); i++)
        if (is_named(known_targets[i]->name, name, length))
            return known_targets[i];
    return NULL;
}

bool spmd_has_global_memory(const char *targets)
{
    for (const char *name = targets;; name++) {
        size_t length = strcspn(name, ",");
        const struct target *target = find_target(name, length);
        if (target && target->has_windows)
            return true;
        name += length;
        if (!*name)
            return false;
    }
}

uint32_t spmd_choose_targets(struct spmd_context *context, const char *names,
                             const struct target **targets, bool *has_starpu)
{
    uint32_t count = 0;
    for (const char *name = names; count < MAX_MODELS; name++) {
        size_t length = strcspn(name, ",");
        *has_starpu |= is_named("starpu", name, length);
        targets[count] = find_target(name, length);
        if (!targets[count++]) {
            spmd_error(context, (struct spmd_location){0},
                       "unknown target '%.*s'; use mpi, shmem, nccl or starpu", (int)length, name);
            return 0;
        }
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
