#include "analyses/values/colours.h"

#include "analyses/values/range.h"

enum {
    COLOUR_DEPTH = 8,
    SHALLOW_DEPTH = 8, /* Of a group that needs no index. */
};

struct colourings {
    VECTOR(struct group *) groups;
};

/* Returns true to end the listing. */
typedef bool part_visitor(void *user, const struct expr *part);

/* Lists what processes agree on if they agree on `colour`. Returns whether a visit ended that. */
static bool list_determined(const struct expr *colour, part_visitor *visit, void *user)
{
    for (unsigned depth = 0; colour; depth++) {
        if (visit(user, colour))
            return true;
        if (depth == COLOUR_DEPTH)
            return false;
        if (colour->kind == EXPR_SELECT) {
            const struct expr *then = colour->operands[1];
            const struct expr *otherwise = colour->operands[2];
            if ((then->high < otherwise->low || otherwise->high < then->low) &&
                visit(user, colour->operands[0]))
                return true;
            /* Members have no negative colour, so they all took the other arm. */
            colour = then->high < 0 ? otherwise : otherwise->high < 0 ? then : NULL;
            continue;
        }
        for (uint32_t i = 0; expr_is_function(colour, FUNCTION_TUPLE) && i < colour->count; i++)
            if (visit(user, colour->operands[i]))
                return true;
        bool adds = expr_is_scalar(colour, OP_ADDI) && expr_is_integer(colour->operands[1]);
        bool keeps = spmd_is_integer_cast(colour) && spmd_is_exact(colour);
        colour = adds || keeps ? colour->operands[0] : NULL;
    }
    return false;
}

static bool is_wanted(void *wanted, const struct expr *part)
{
    return part == wanted;
}

static struct group *walk_outwards(const struct expr *value, struct group *group)
{
    while (group && !list_determined(group->colour, is_wanted, (void *)value))
        group = group->parent;
    return group;
}

static struct group *look_up(const struct colour_index *index, const struct expr *value,
                             struct group *group)
{
    const struct colourings *known = spmd_map_get(&index->by_value, value->id);
    if (known && known->groups.count > group->depth)
        return walk_outwards(value, group);
    for (size_t i = known ? known->groups.count : 0; i-- > 0;)
        if (spmd_is_within(group, known->groups.items[i]))
            return known->groups.items[i];
    return NULL;
}

struct entry {
    struct spmd_arena *arena;
    struct colour_index *index;
    struct group *group;
};

static bool add_entry(void *user, const struct expr *part)
{
    const struct entry *entry = user;
    struct colourings *known = spmd_map_get(&entry->index->by_value, part->id);
    if (!known) {
        known = NEW(entry->arena, struct colourings);
        spmd_map_put(entry->arena, &entry->index->by_value, part->id, known);
    }
    if (!known->groups.count || !spmd_is_within(entry->group, LAST(known->groups)))
        PUSH(entry->arena, known->groups, entry->group);
    return false;
}

struct group *spmd_find_colouring(struct spmd_arena *arena, struct colour_index *index,
                                  const struct expr *value, struct group *group)
{
    if (group->depth <= SHALLOW_DEPTH)
        return walk_outwards(value, group);
    for (struct group *outer = group; outer && !spmd_map_get(&index->indexed, address_key(outer));
         outer = outer->parent)
        PUSH(arena, index->path, outer);
    while (index->path.count) {
        struct entry entry = {arena, index, POP(index->path)};
        spmd_map_put(arena, &index->indexed, address_key(entry.group), entry.group);
        list_determined(entry.group->colour, add_entry, &entry);
    }
    return look_up(index, value, group);
}
