#include "analyses/values/communicator.h"

enum {
    MOST_GROUPS = 32,
    MOST_FACTS = 64,
};

/* The communicator under a key, which is made with a name but no group if it is new. */
static struct comm *comm_for(struct comm_table *table, const struct expr *key)
{
    struct comm *comm = spmd_map_get(&table->by_key, key->id);
    if (comm)
        return comm;
    comm = NEW(table->pool->arena, struct comm);
    comm->name = spmd_fresh_expr(
        table->pool, (struct expr_parts){.kind = EXPR_COMM, .data = comm, .is_handle = true});
    spmd_map_put(table->pool->arena, &table->by_key, key->id, comm);
    return comm;
}

static struct expr *predefined(struct comm_table *table, enum comm_kind kind, uint32_t model)
{
    struct expr_parts key = {.kind = EXPR_HISTORY, .tag = kind, .number = model, .data = table};
    struct comm *comm = comm_for(table, spmd_intern_expr(table->pool, key));
    comm->kind = kind;
    comm->group = &table->world;
    return comm->name;
}

struct expr *spmd_world_comm(struct comm_table *table, uint32_t model)
{
    return predefined(table, COMM_ORDINARY, model);
}

struct expr *spmd_special_comm(struct comm_table *table, enum comm_kind kind)
{
    return predefined(table, kind, 0);
}

static struct group *subgroup(struct comm_table *table, struct group *parent, uint32_t id)
{
    struct group *group = NEW(table->pool->arena, struct group);
    *group = (struct group){.parent = parent, .depth = parent->depth + 1, .id = id};
    /* Two leaps of one length make a longer one, as in a skew binary number. */
    const struct group *next = parent->leap;
    bool joins =
        next && next->leap && parent->depth - next->depth == next->depth - next->leap->depth;
    group->leap = joins ? next->leap : parent;
    return group;
}

/* Adds the colour of one more branch, which the path tells from the earlier ones. */
static void add_colour(struct expr_pool *pool, struct group *group, struct expr *colour)
{
    if (!group->colour || group->colour == colour)
        return;
    struct expr *path = spmd_truth_expr(pool, true);
    const struct fact *fact = pool->facts;
    for (unsigned i = 0; fact && i < MOST_FACTS; i++, fact = fact->outer)
        path = spmd_and(pool, fact->condition, path);
    group->colour = fact ? NULL : spmd_select(pool, path, colour, group->colour);
}

/* Members agree on a colour and on what it is plainly made of, so memory should keep those. */
static void mark_as_colour(struct expr *colour, unsigned depth)
{
    colour->is_varying &= colour->kind == EXPR_RANK;
    bool is_plain = colour->kind == EXPR_SELECT || expr_is_function(colour, FUNCTION_TUPLE) ||
                    expr_is_scalar(colour, OP_ADDI);
    for (uint32_t i = 0; depth && is_plain && i < colour->count; i++)
        mark_as_colour(colour->operands[i], depth - 1);
}

struct comm *spmd_child_comm(struct comm_table *table, const struct comm *parent,
                             struct expr *history, struct expr *colour)
{
    struct expr_parts key = {
        .kind = EXPR_HISTORY, .tag = colour != NULL, .data = parent, OPERANDS(history)};
    struct comm *comm = comm_for(table, spmd_intern_expr(table->pool, key));
    if (colour)
        mark_as_colour(colour, 2);
    if (!colour) {
        comm->group = parent->group;
    } else if (comm->group) {
        add_colour(table->pool, comm->group, colour);
    } else {
        comm->group = subgroup(table, parent->group, comm->name->id);
        comm->group->colour = colour;
    }
    return comm;
}

const struct comm *spmd_comm_over(struct comm_table *table, struct group *group, uint32_t model)
{
    struct expr_parts key = {.kind = EXPR_HISTORY, .number = model, .data = group};
    struct comm *comm = comm_for(table, spmd_intern_expr(table->pool, key));
    comm->group = group;
    return comm;
}

const struct comm *spmd_comm_of(struct comm_table *table, struct expr *value)
{
    if (value->kind == EXPR_COMM)
        return value->data;
    struct comm *comm = comm_for(table, value);
    if (!comm->group) {
        comm->name = value;
        comm->group = subgroup(table, &table->world, value->id);
        comm->group->picked = value;
    }
    return comm;
}

struct expr *spmd_rank_in(struct expr_pool *pool, const struct group *group)
{
    return spmd_intern_expr(
        pool,
        (struct expr_parts){.kind = EXPR_RANK, .width = 32, .data = group, .newest = group->id});
}

struct expr *spmd_size_of(struct expr_pool *pool, const struct group *group)
{
    return spmd_intern_expr(
        pool,
        (struct expr_parts){.kind = EXPR_SIZE, .width = 32, .data = group, .newest = group->id});
}

struct group *spmd_group_at(const struct group *group, uint32_t depth)
{
    while (group->depth > depth)
        group = group->leap->depth >= depth ? group->leap : group->parent;
    return (struct group *)group;
}

bool spmd_is_within(const struct group *inner, const struct group *outer)
{
    return !outer->parent || spmd_group_at(inner, outer->depth) == outer;
}

struct group *spmd_common_group(struct group *first, struct group *second)
{
    first = spmd_group_at(first, second->depth);
    second = spmd_group_at(second, first->depth);
    while (first != second) {
        bool may_leap = first->leap != second->leap;
        first = may_leap ? first->leap : first->parent;
        second = may_leap ? second->leap : second->parent;
    }
    return first;
}

struct group *spmd_group_outside(struct group *group, const struct cycle *cycle)
{
    while (group->parent && group->id >= cycle->first_id)
        group = group->leap->id >= cycle->first_id ? group->leap : group->parent;
    return group;
}

bool spmd_is_full(const struct group_set *set)
{
    return group_count(set) >= MOST_GROUPS;
}

bool spmd_has_group(const struct group_set *set, const struct group *group)
{
    for (uint32_t i = 0; i < group_count(set); i++)
        if (set->items[i] == group)
            return true;
    return false;
}

const struct group_set *spmd_add_group(struct spmd_arena *arena, const struct group_set *set,
                                       struct group *group)
{
    if (spmd_has_group(set, group))
        return set;
    uint32_t count = group_count(set);
    /* A full set takes the world instead, which can only make a proof harder. */
    if (spmd_is_full(set) && group->parent)
        return spmd_add_group(arena, set, spmd_group_at(group, 0));
    struct group_set *larger =
        spmd_allocate(arena, sizeof *larger + (count + 1) * sizeof(struct group *));
    larger->count = count + 1;
    for (; count && set->items[count - 1]->id > group->id; count--)
        larger->items[count] = set->items[count - 1];
    larger->items[count] = group;
    while (count--)
        larger->items[count] = set->items[count];
    return larger;
}

const struct group_set *spmd_join_groups(struct spmd_arena *arena, const struct group_set *first,
                                         const struct group_set *second)
{
    if (!first)
        return second;
    for (uint32_t i = 0; first != second && i < group_count(second); i++)
        first = spmd_add_group(arena, first, second->items[i]);
    return first;
}
