#include "analyses/proof/agreement.h"

enum {
    MOST_ITEMS_SEEN = 64,
    MOST_FACTS_KEPT = 16,
};

static bool agree_on_number(struct solver *solver, const struct fact *facts, struct expr *number,
                            struct group *group)
{
    struct claim differs = {.kind = CLAIM_DIFFERS, .expr = number, .other = number};
    return spmd_is_single(solver->uniformity, number, group) ||
           !spmd_pair_can(solver, group, facts, &differs);
}

static bool agree_given(struct solver *solver, const struct fact *facts, const struct item *item,
                        struct group *group)
{
    if (item->step)
        return agree_on_number(solver, facts, item->condition, group) &&
               agree_on_number(solver, facts, item->step, group);
    struct claim fails = {CLAIM_FALSE, 1, item->condition, NULL, NULL};
    struct claim holds = {CLAIM_TRUE, 0, item->condition, NULL, &fails};
    return spmd_is_single(solver->uniformity, item->condition, group) ||
           !spmd_pair_can(solver, group, facts, &holds);
}

/* As above, given what holds at a use of the group in every round of the item. */
static bool agree_at_use(struct solver *solver, const struct item *use, const struct item *item,
                         struct group *group)
{
    struct fact kept[MOST_FACTS_KEPT];
    unsigned count = 0;
    const struct fact *fact = use->facts;
    for (unsigned seen = 0; fact && seen < MOST_FACTS_KEPT; fact = fact->outer, seen++) {
        if (item->cycle && fact->condition->newest >= item->cycle->first_id)
            continue;
        kept[count] = (struct fact){fact->kind, fact->condition, count ? &kept[count - 1] : NULL};
        count++;
    }
    return count && agree_given(solver, &kept[count - 1], item, group);
}

/* A communicator that was chosen among several is used only where the choice fell on it. */
static bool agree_at_uses(struct solver *solver, const struct item *item, struct group *group,
                          struct item *const *items, uint32_t count, unsigned *seen)
{
    for (uint32_t i = 0; i < count; i++) {
        const struct item *use = items[i];
        if (!spmd_has_group(use->groups, group) && !spmd_is_full(use->groups))
            continue;
        if (++*seen > MOST_ITEMS_SEEN)
            return false;
        /* Only what is inside choices, and inside the item itself, has facts that tell more. */
        if (use->kind != ITEM_CHOICE && use != item) {
            if (!agree_at_use(solver, use, item, group))
                return false;
            continue;
        }
        for (unsigned part = 0; part < 2; part++)
            if (use->parts[part] && !agree_at_uses(solver, item, group, use->parts[part]->items,
                                                   use->parts[part]->count, seen))
                return false;
    }
    return true;
}

bool spmd_agree_on_control(struct solver *solver, const struct item *item, struct group *group,
                           struct item *const *around, uint32_t count)
{
    unsigned seen = 0;
    /* A group made in the item's own rounds is not among its groups, so its uses are not found. */
    bool is_listed = group->parent && (!item->cycle || group->id < item->cycle->first_id);
    return agree_given(solver, around[0]->facts, item, group) ||
           (is_listed && agree_at_uses(solver, item, group, around, count, &seen));
}

bool spmd_agree_on_comm(const struct solver *solver, const struct comm *comm)
{
    struct expr *picked = comm->group->picked;
    return !picked || spmd_is_single(solver->uniformity, picked, solver->world);
}

bool spmd_agree_on_collective(struct solver *solver, const struct item *item)
{
    const struct collective *collective = item->collective;
    for (unsigned i = 0; i < ARGUMENT_KINDS; i++)
        if (i != ARGUMENT_BALANCE && collective->arguments[i] &&
            !agree_on_number(solver, item->facts, collective->arguments[i],
                             collective->comm->group))
            return false;
    return spmd_agree_on_comm(solver, collective->comm);
}
