/* What the members of a group agree on because their colours are equal. */
#ifndef SPMD_ANALYSES_VALUES_COLOURS_H
#define SPMD_ANALYSES_VALUES_COLOURS_H

#include "analyses/values/communicator.h"

/* Spares the walk through all groups around a deep one. Start one zeroed. */
struct colour_index {
    struct spmd_map by_value; /* The groups whose colour determines it, by its id. */
    struct spmd_map indexed;  /* By the address of a group. */
    VECTOR(struct group *) path;
};

/* The group, or one around it, whose colour determines the value; or NULL. */
struct group *spmd_find_colouring(struct spmd_arena *arena, struct colour_index *index,
                                  const struct expr *value, struct group *group);

#endif
