#include "analyses/proof/equivalence.h"

enum {
    MOST_PAIRS = 256,
};

struct comparison {
    struct equivalence *equivalence;
    const struct pairing *cycles;
    const struct pairing *assumed;
    const struct pairing *seen;
    unsigned pairs;
};

const struct pairing *spmd_add_pairing(struct spmd_arena *arena, const struct pairing *list,
                                       const void *first, const void *second)
{
    return spmd_copy(arena, &(struct pairing){first, second, list}, sizeof *list);
}

bool spmd_are_paired(const struct pairing *list, const void *first, const void *second)
{
    while (list && (list->first != first || list->second != second))
        list = list->next;
    return list != NULL;
}

static bool have_one_form(const struct comparison *comparison, const struct expr *first,
                          const struct expr *second)
{
    if (first->kind != second->kind || first->tag != second->tag || first->width != second->width ||
        first->count != second->count || !first->count || first->kind == EXPR_SYMBOL)
        return false;
    if (first->kind == EXPR_CARRIED)
        return spmd_are_paired(comparison->cycles, first->data, second->data);
    return first->number == second->number && first->data == second->data;
}

static bool compare(struct comparison *comparison, struct group *group, struct expr *first,
                    struct expr *second)
{
    struct spmd_arena *arena = comparison->equivalence->arena;
    if (first == second)
        return spmd_is_single(comparison->equivalence->uniformity, first, group);
    if (!have_one_form(comparison, first, second) || ++comparison->pairs > MOST_PAIRS)
        return false;
    if (first->kind == EXPR_SHARED) {
        comparison->assumed = spmd_add_pairing(arena, comparison->assumed, first, second);
        return spmd_is_within(group, first->data) && !first->is_misaligned &&
               !second->is_misaligned;
    }
    /* Values that were equal in each earlier round may be taken to be so in this one. */
    if (first->kind == EXPR_CARRIED) {
        if (spmd_are_paired(comparison->seen, first, second))
            return true;
        comparison->seen = spmd_add_pairing(arena, comparison->seen, first, second);
        group = spmd_group_outside(spmd_group_outside(group, first->data), second->data);
    }
    for (uint32_t i = 0; i < first->count; i++)
        if (!compare(comparison, group, first->operands[i], second->operands[i]))
            return false;
    return true;
}

bool spmd_are_equivalent(struct equivalence *equivalence, const struct pairing *cycles,
                         struct group *group, struct expr *first, struct expr *second)
{
    if (!cycles && first != second)
        return false;
    struct comparison comparison = {equivalence, cycles, equivalence->assumed, NULL, 0};
    if (!compare(&comparison, group, first, second))
        return false;
    equivalence->assumed = comparison.assumed;
    return true;
}

bool spmd_assumptions_hold(const struct equivalence *equivalence)
{
    for (const struct pairing *pair = equivalence->assumed; pair; pair = pair->next) {
        if (!spmd_are_paired(equivalence->met, pair->first, pair->second))
            return false;
        for (const struct pairing *met = equivalence->met; met; met = met->next)
            if ((met->first == pair->first) != (met->second == pair->second))
                return false;
    }
    return true;
}
