/* Communicators, by name.
 *
 * A name such as "the result of this split" stands, on each process, for the communicator that the
 * process got. A group is a name's set of members: all worlds have one, a duplicate has its
 * original's, and each split has its own, inside its parent's. */
#ifndef SPMD_ANALYSES_VALUES_COMMUNICATOR_H
#define SPMD_ANALYSES_VALUES_COMMUNICATOR_H

#include "analyses/values/algebra.h"

struct group {
    struct group *parent; /* NULL for the world. */
    struct group *leap;   /* Some group around it, so that any other is few steps away. */
    uint32_t depth;
    uint32_t id; /* That of its name, so it also tells when the group was made. */
    /* What members agree on, and what is negative on a process that is none. May be NULL. */
    struct expr *colour;
    /* For a communicator that was picked at run time: the value. Its members are known to have
     * picked the same one only if all processes agree on that value. */
    struct expr *picked;
};

enum comm_kind {
    COMM_ORDINARY,
    COMM_SELF,
    COMM_NULL,
};

struct comm {
    enum comm_kind kind;
    struct expr *name;
    struct group *group;
    bool is_many; /* It was made in a loop, a recursion or a summary, so it names one in each round.
                   */
    uint32_t dimensions; /* Of its Cartesian grid, where that is known; otherwise 0. */
};

struct comm_table {
    struct expr_pool *pool;
    struct group world;
    struct spmd_map by_key;
};

/* Immutable, and sorted by id. NULL is the empty set. */
struct group_set {
    uint32_t count;
    struct group *items[];
};

struct expr *spmd_world_comm(struct comm_table *table, uint32_t model);
struct expr *spmd_special_comm(struct comm_table *table, enum comm_kind kind);
/* The communicator that a collective on `parent` makes after `history`: a duplicate if `colour` is
 * NULL. Two branches that make it at the same point get the same name. */
struct comm *spmd_child_comm(struct comm_table *table, const struct comm *parent,
                             struct expr *history, struct expr *colour);
/* A communicator of a model over a group's processes, which no operation gives. */
const struct comm *spmd_comm_over(struct comm_table *table, struct group *group, uint32_t model);
/* What any value of communicator type stands for. */
const struct comm *spmd_comm_of(struct comm_table *table, struct expr *value);
struct expr *spmd_rank_in(struct expr_pool *pool, const struct group *group);
struct expr *spmd_size_of(struct expr_pool *pool, const struct group *group);

/* The group around this one at a depth, or itself if it lies no deeper. */
struct group *spmd_group_at(const struct group *group, uint32_t depth);
bool spmd_is_within(const struct group *inner, const struct group *outer);
struct group *spmd_common_group(struct group *first, struct group *second);
/* The smallest group around this one that was made before the cycle. */
struct group *spmd_group_outside(struct group *group, const struct cycle *cycle);

const struct group_set *spmd_add_group(struct spmd_arena *arena, const struct group_set *set,
                                       struct group *group);
const struct group_set *spmd_join_groups(struct spmd_arena *arena, const struct group_set *first,
                                         const struct group_set *second);
/* Whether the set may have taken the world in place of some groups. */
bool spmd_is_full(const struct group_set *set);
bool spmd_has_group(const struct group_set *set, const struct group *group);

static inline uint32_t group_count(const struct group_set *set)
{
    return set ? set->count : 0;
}

#endif
