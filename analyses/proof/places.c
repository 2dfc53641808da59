#include "analyses/proof/places.h"

#include "analyses/proof/explain.h"
#include "ir/query.h"

enum {
    MOST_CALLERS = 64, /* Of an item in doubt, that count as its places. */
};

/* An item to look at, with the one around it and the innermost one in doubt. */
struct descent {
    const struct item *item;
    const struct item *outer;
    const struct spmd_op *doubted;
};

struct survey {
    struct spmd_arena *arena;
    struct proof *proof;
    struct spmd_map blamed; /* The items that some doubt blames, by their address. */
    struct spmd_map seen;   /* For each operation in doubt, the items and calls seen under it. */
    struct spmd_map listed[PLACE_KINDS];
    VECTOR(struct descent) stack;
    struct spmd_diagnostic *finding;
};

static void add_place(struct survey *survey, enum place_kind kind, const struct spmd_op *op,
                      const struct spmd_op *doubted)
{
    uint64_t key = (uint64_t)op->id << 32 | doubted->id;
    if (spmd_map_get(&survey->listed[kind], key))
        return;
    spmd_map_put(survey->arena, &survey->listed[kind], key, op);
    PUSH(survey->finding->arena, survey->finding->places,
         (struct spmd_place){kind, op->location, doubted->location});
}

static void push_parts(struct survey *survey, const struct item *item,
                       const struct spmd_op *doubted)
{
    for (unsigned part = 2; part-- > 0;)
        for (uint32_t i = item->parts[part] ? item->parts[part]->count : 0; i-- > 0;)
            PUSH(survey->arena, survey->stack,
                 (struct descent){item->parts[part]->items[i], item, doubted});
}

static void add_doubted(struct survey *survey, const struct item *item)
{
    add_place(survey, item->collective ? PLACE_COLLECTIVE : PLACE_CONDITION, item->op, item->op);
    const struct call_site *site = item->site;
    for (unsigned i = 0; site && i < MOST_CALLERS; site = site->caller, i++)
        add_place(survey, PLACE_BEFORE, site->op, item->op);
    const struct spmd_op *exits[MOST_EXITS];
    for (uint32_t i = 0; i < group_count(item->groups); i++) {
        unsigned count = spmd_find_exits(survey->proof, item, item->groups->items[i], exits);
        for (unsigned j = 0; j < count; j++)
            add_place(survey, PLACE_CONDITION, exits[j], exits[j]);
    }
    push_parts(survey, item, item->op);
}

/* Whether the call was made before `outer`. The body of a summary knows only its first caller. */
static bool leads_to(const struct call_site *call, const struct item *outer)
{
    if (outer->kind == ITEM_CALL && spmd_referenced_name(outer->op) &&
        spmd_referenced_name(outer->op) == spmd_referenced_name(call->op))
        return true;
    for (const struct call_site *site = outer->site; site && site->id >= call->id;
         site = site->caller)
        if (site == call)
            return true;
    return false;
}

/* The proof does not go on inside what it has blamed, so an item there can be open unreported. */
static bool is_open(struct survey *survey, const struct item *item)
{
    if (item->is_closed || item->collective)
        return !item->is_closed;
    struct expr *control = spmd_both(survey->proof->solver.pool, item->condition, item->step);
    for (uint32_t i = 0; control && i < group_count(item->groups); i++)
        if (!spmd_is_single(&survey->proof->uniformity, control, item->groups->items[i]))
            return true;
    return false;
}

static bool is_first_visit(struct survey *survey, struct descent at, const void *place)
{
    struct spmd_map *seen = spmd_map_get(&survey->seen, at.doubted->id);
    if (!seen) {
        seen = NEW(survey->arena, struct spmd_map);
        spmd_map_put(survey->arena, &survey->seen, at.doubted->id, seen);
    }
    if (spmd_map_get(seen, address_key(place)))
        return false;
    spmd_map_put(survey->arena, seen, address_key(place), place);
    return true;
}

static void descend(struct survey *survey, struct descent at)
{
    const struct item *item = at.item;
    if (!item->groups || !is_first_visit(survey, at, item))
        return;
    bool is_blamed = spmd_map_get(&survey->blamed, (uintptr_t)item) != NULL;
    bool is_doubted = is_blamed || is_open(survey, item);
    if (is_doubted || (item->kind != ITEM_CHOICE && item->kind != ITEM_LOOP))
        add_place(survey, PLACE_UNDER, item->op, at.doubted);
    for (const struct call_site *site = item->site;
         site && !leads_to(site, at.outer) && is_first_visit(survey, at, site); site = site->caller)
        add_place(survey, PLACE_UNDER, site->op, at.doubted);
    if (!is_doubted)
        push_parts(survey, item, at.doubted);
    else if (!is_blamed)
        add_doubted(survey, item);
}

static uint32_t count_blamed(const struct mismatch *doubt)
{
    return doubt->culprit_count ? doubt->culprit_count : 1;
}

static const struct item *blamed_item(const struct mismatch *doubt, uint32_t index)
{
    return doubt->culprit_count ? doubt->culprits[index] : doubt->heads[0];
}

void spmd_add_places(struct spmd_arena *arena, struct proof *proof, const struct spmd_map *findings)
{
    struct survey survey = {.arena = arena, .proof = proof};
    for (size_t i = 0; i < proof->doubts.count; i++)
        for (uint32_t j = 0; j < count_blamed(&proof->doubts.items[i]); j++) {
            const struct item *item = blamed_item(&proof->doubts.items[i], j);
            spmd_map_put(arena, &survey.blamed, (uintptr_t)item, item);
        }
    for (size_t i = 0; i < proof->doubts.count; i++) {
        const struct mismatch *doubt = &proof->doubts.items[i];
        survey.finding = spmd_map_get(findings, spmd_cause_of(doubt)->id);
        for (uint32_t j = 0; j < count_blamed(doubt); j++)
            add_doubted(&survey, blamed_item(doubt, j));
        while (survey.stack.count)
            descend(&survey, POP(survey.stack));
    }
}
