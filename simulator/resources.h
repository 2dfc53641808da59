/* What a process makes and should free: communicators, groups, datatypes, operators and tiles. */
#ifndef SPMD_SIMULATOR_RESOURCES_H
#define SPMD_SIMULATOR_RESOURCES_H

#include "simulator/communication.h"

struct resource {
    enum handle_tag tag;
    const struct step *origin; /* NULL if it is never freed. */
    const struct step *freed_at;
    union {
        struct membership membership;
        const struct group *group;
        const struct datatype *datatype;
        struct symbol *function;
        struct tiled *tiled;
    };
    bool is_committed;
    bool is_out_of_sight; /* Code that the run did not follow may keep or free it. */
};

/* Returns its handle. */
struct cell spmd_add_resource(struct process *process, struct resource resource);
/* Stops the process, and returns NULL, unless the handle is of a live resource with this tag. */
struct resource *spmd_find_resource(struct process *process, struct cell handle,
                                    enum handle_tag tag);
/* Notes that such code has got these bits, which may be a handle or its code. */
void spmd_lose_sight_of(struct process *process, int64_t bits);
/* Reports what the process has not freed, and no longer could. */
void spmd_report_lost_resources(struct process *process, uint32_t model);

#endif
