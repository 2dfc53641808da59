#include "analyses/proof/match.h"

#include "analyses/proof/equivalence.h"

enum {

    DEEPEST_SPLIT = 128,
    MOST_MOVES = 200000,
    MOST_OPEN_ITEMS = 512,
};

/* What one process has yet to do. */
struct cursor {
    struct item **next;
    struct item **end;
    const struct cursor *outer;
};

struct choice_made {
    struct item *item;
    const struct choice_made *earlier;
    bool value;
};

/* A process passed the point that `history` names when `step` items had been matched. */
struct passage {
    const struct expr *history;
    unsigned process;
    uint32_t step;
    const struct passage *earlier;
};

/* One way through the window for the two processes. Copies of it share their lists. */
struct way {
    struct cursor cursors[2];
    const struct claim *claims;
    const struct choice_made *choices;
    const struct passage *passages;
    const struct pairing *cycles;
    uint32_t step;
    uint32_t depth;
};

struct matcher {
    struct spmd_arena *arena;
    struct solver *solver;
    const struct fact *facts;
    const struct group_set *private_groups;
    struct equivalence equivalence;
    uint64_t last_work;
    uint32_t moves;
    struct mismatch result;
};

static bool follow(struct matcher *matcher, struct way way);

static bool is_single(const struct solver *solver, struct expr *expr, struct group *group)
{
    return spmd_is_single(solver->uniformity, expr, group);
}

static bool is_inside(const struct item *item, const struct item *outer)
{
    while (item && item != outer)
        item = item->parent ? item->parent->owner : NULL;
    return item != NULL;
}

static bool has_collectives(const struct trace *trace)
{
    return trace && trace->groups;
}

static const struct item *find_bypass(struct matcher *matcher, const struct way *way)
{
    const struct mismatch *result = &matcher->result;
    if (result->kind != MISMATCH_ORDER || !result->culprit_count)
        return NULL;
    for (const struct choice_made *choice = way->choices; choice; choice = choice->earlier) {
        const struct item *item = choice->item;
        if (!has_collectives(item->parts[!choice->value]) &&
            has_collectives(item->parts[choice->value]) && is_inside(item, result->culprits[0]) &&
            is_single(matcher->solver, item->condition, result->group))
            return item;
    }
    return NULL;
}

static bool fail(struct matcher *matcher, const struct way *way, enum mismatch_kind kind,
                 struct item *first, struct item *second)
{
    struct mismatch *result = &matcher->result;
    result->kind = kind;
    result->is_unfinished = kind == MISMATCH_ORDER && (!first || !second);
    result->heads[0] = first;
    result->heads[1] = second;
    result->culprit_count = 0;
    for (const struct choice_made *choice = way->choices; choice; choice = choice->earlier) {
        bool is_new = !choice->item->is_closed &&
                      !is_single(matcher->solver, choice->item->condition, result->group);
        for (uint32_t i = 0; i < result->culprit_count; i++)
            is_new &= result->culprits[i] != choice->item;
        if (!is_new)
            continue;
        result->culprit_count -= result->culprit_count == MOST_CULPRITS;
        memmove(result->culprits + 1, result->culprits,
                result->culprit_count++ * sizeof(struct item *));
        result->culprits[0] = choice->item;
    }
    result->bypass = find_bypass(matcher, way);

    return false;
}

static bool is_private(const struct matcher *matcher, const struct item *item)
{
    for (uint32_t i = 0; i < group_count(item->groups); i++)
        if (!spmd_has_group(matcher->private_groups, item->groups->items[i]))
            return false;
    bool only_aborts = item->kind == ITEM_CHOICE && !item->groups;
    return item->kind != ITEM_ABORT && !only_aborts;
}

static void pass(struct matcher *matcher, struct way *way, unsigned process)
{
    const struct item *item = *way->cursors[process].next++;
    matcher->moves++;
    if (!item->is_closed && item->kind == ITEM_CHOICE)
        return;
    struct passage passage = {item->history, process, way->step, way->passages};
    way->passages = spmd_copy(matcher->arena, &passage, sizeof passage);
}

static struct item *head(struct matcher *matcher, struct way *way, unsigned process)
{
    struct cursor *cursor = &way->cursors[process];
    for (;;) {
        while (cursor->next == cursor->end) {
            if (!cursor->outer)
                return NULL;
            *cursor = *cursor->outer;
        }
        if (is_private(matcher, *cursor->next))
            pass(matcher, way, process);
        else
            return *cursor->next;
    }
}

static struct cursor cursor_over(const struct trace *trace, const struct cursor *outer)
{
    return trace ? (struct cursor){trace->items, trace->items + trace->count, outer}
                 : (struct cursor){.outer = outer};
}

static void enter_arm(struct matcher *matcher, struct way *way, unsigned process, bool value)
{
    struct cursor *cursor = &way->cursors[process];
    struct item *item = *cursor->next;
    pass(matcher, way, process);
    *cursor = cursor_over(item->parts[!value], spmd_copy(matcher->arena, cursor, sizeof *cursor));
}

static void choose(struct matcher *matcher, struct way *way, unsigned process, bool value)
{
    struct item *item = *way->cursors[process].next;
    struct claim claim = {value ? CLAIM_TRUE : CLAIM_FALSE, process, item->condition, NULL,
                          way->claims};
    struct choice_made choice = {item, way->choices, value};
    way->claims = spmd_copy(matcher->arena, &claim, sizeof claim);
    way->choices = spmd_copy(matcher->arena, &choice, sizeof choice);
    enter_arm(matcher, way, process, value);
}

static bool is_possible(struct matcher *matcher, const struct claim *claims)
{
    return spmd_pair_can(matcher->solver, matcher->result.group, matcher->facts, claims);
}

/* Follows both arms of the choice that a process stands at, or that both do if `in_step`. */
static bool split(struct matcher *matcher, const struct way *way, unsigned process, bool in_step)
{
    if (spmd_solver_work(matcher->solver) > matcher->last_work || way->depth == DEEPEST_SPLIT)
        return fail(matcher, way, MISMATCH_TOO_HARD, *way->cursors[process].next, NULL);
    for (unsigned arm = 0; arm < 2; arm++) {
        struct way taken = *way;
        taken.depth++;
        choose(matcher, &taken, process, arm == 0);
        if (in_step)
            choose(matcher, &taken, !process, arm == 0);
        if (is_possible(matcher, taken.claims) && !follow(matcher, taken))
            return false;
    }
    return true;
}

static bool are_equal(struct matcher *matcher, const struct way *way, struct group *group,
                      struct expr *first, struct expr *second)
{
    struct claim differs = {CLAIM_DIFFERS, 0, first, second, way->claims};
    return spmd_are_equivalent(&matcher->equivalence, way->cycles, group, first, second) ||
           !spmd_pair_can(matcher->solver, group, matcher->facts, &differs);
}

/* The smallest group that two processes must share for an item to concern them both. */
static struct group *group_of(const struct matcher *matcher, const struct item *item)
{
    struct group *common = NULL;
    for (uint32_t i = 0; i < group_count(item->groups); i++) {
        struct group *group = item->groups->items[i];
        if (!spmd_has_group(matcher->private_groups, group))
            common = common ? spmd_common_group(common, group) : group;
    }
    return common && spmd_is_within(common, matcher->result.group) ? common : matcher->result.group;
}

static bool match_collectives(struct matcher *matcher, const struct way *way, struct item *first,
                              struct item *second)
{
    const struct collective *left = first->collective;
    const struct collective *right = second->collective;
    if (first->op->kind != second->op->kind || left->is_blocking != right->is_blocking ||
        left->comm != right->comm || left->variant != right->variant ||
        (left->result && left->result->kind == EXPR_COMM && left->result != right->result))
        return fail(matcher, way, MISMATCH_ORDER, first, second);
    if (!spmd_agree_on_comm(matcher->solver, left->comm))
        return fail(matcher, way, MISMATCH_COMM, first, second);
    for (unsigned i = 0; i < ARGUMENT_KINDS; i++) {
        if (i == ARGUMENT_BALANCE || !left->arguments[i] ||
            are_equal(matcher, way, group_of(matcher, first), left->arguments[i],
                      right->arguments[i]))
            continue;
        matcher->result.argument = (enum argument)i;
        return fail(matcher, way, MISMATCH_ARGUMENT, first, second);
    }
    return true;
}

static bool match_bodies(struct matcher *matcher, const struct way *way, struct item *first,
                         struct item *second)
{
    if (way->depth == DEEPEST_SPLIT)
        return fail(matcher, way, MISMATCH_TOO_HARD, first, second);
    for (unsigned part = 0; part < 2 && first != second; part++) {
        struct way body = {.cursors = {cursor_over(first->parts[part], NULL),
                                       cursor_over(second->parts[part], NULL)},
                           .claims = way->claims,
                           .choices = way->choices,
                           .cycles = way->cycles,
                           .depth = way->depth + 1};
        if (follow(matcher, body))
            continue;
        matcher->result.is_unfinished = false;
        return false;
    }
    return true;
}

static bool match_loops(struct matcher *matcher, struct way *way, struct item *first,
                        struct item *second)
{
    if (!first->step != !second->step)
        return fail(matcher, way, MISMATCH_ORDER, first, second);
    if (first != second)
        way->cycles = spmd_add_pairing(matcher->arena, way->cycles, first->cycle, second->cycle);
    struct group *group = group_of(matcher, first);
    bool have_equal_trips =
        first->step ? are_equal(matcher, way, group, first->condition, second->condition) &&
                          are_equal(matcher, way, group, first->step, second->step)
                    : spmd_are_equivalent(&matcher->equivalence, way->cycles, group,
                                          first->condition, second->condition);
    if (!have_equal_trips)
        return fail(matcher, way, MISMATCH_TRIPS, first, second);
    return match_bodies(matcher, way, first, second);
}

/* Two recursions of one function run in step if each recursive call meets its like. */
static bool match_recursions(struct matcher *matcher, struct way *way, struct item *first,
                             struct item *second)
{
    if (first->op != second->op ||
        (!first->parts[0] && !spmd_are_paired(way->cycles, first->cycle, second->cycle)))
        return fail(matcher, way, MISMATCH_ORDER, first, second);
    way->cycles = spmd_add_pairing(matcher->arena, way->cycles, first->cycle, second->cycle);
    return match_bodies(matcher, way, first, second);
}

static bool never_runs(struct matcher *matcher, const struct way *way, const struct item *item,
                       unsigned process)
{
    if (!item || item->kind != ITEM_LOOP || !item->step || !item->condition->width)
        return false;
    struct expr_pool *pool = matcher->solver->pool;
    struct expr *runs = spmd_compare(pool, CMP_SGT, item->condition,
                                     spmd_integer_expr(pool, item->condition->width, 0));
    return !is_possible(matcher, &(struct claim){CLAIM_TRUE, process, runs, NULL, way->claims});
}

/* Results are named by the point at which they arise, which is right only if all processes that
 * pass a point do so at the same step. */
static bool finish(struct matcher *matcher, const struct way *way)
{
    struct spmd_map first_steps = {0};
    for (const struct passage *passage = way->passages; passage; passage = passage->earlier)
        if (passage->process == 0)
            spmd_map_put(matcher->arena, &first_steps, passage->history->id, passage);
    for (const struct passage *passage = way->passages; passage; passage = passage->earlier) {
        const struct passage *first = spmd_map_get(&first_steps, passage->history->id);
        matcher->result.is_misaligned |= passage->process && first && first->step != passage->step;
    }
    matcher->moves += (uint32_t)first_steps.count;
    spmd_map_clear(matcher->arena, &first_steps);
    return true;
}

static bool is_kind(const struct item *item, enum item_kind kind)
{
    return item && item->kind == kind;
}

static bool has_equal_arms(const struct item *item)
{
    return is_kind(item, ITEM_CHOICE) && item->is_closed && item->parts[0] && item->parts[1] &&
           item->parts[0]->key == item->parts[1]->key;
}

static bool split_choices(struct matcher *matcher, const struct way *way, struct item *const *heads)
{
    bool both = is_kind(heads[0], ITEM_CHOICE) && is_kind(heads[1], ITEM_CHOICE);
    if (both && spmd_are_equivalent(&matcher->equivalence, way->cycles, matcher->result.group,
                                    heads[0]->condition, heads[1]->condition))
        return split(matcher, way, 0, true);
    /* A closed choice is left whole for as long as it may still meet its like. */
    bool second_first =
        both ? heads[0]->is_closed && !heads[1]->is_closed : !is_kind(heads[0], ITEM_CHOICE);
    return split(matcher, way, second_first, false);
}

/* The term that a counted loop repeats, if it is the same in each round. */
static const struct expr *repeated_key(const struct item *item)
{
    bool repeats = is_kind(item, ITEM_LOOP) && item->step && expr_is_integer(item->step) &&
                   item->step->number == 1 && item->condition->width == 64 &&
                   item->parts[0]->key->newest < item->cycle->first_id;
    return repeats ? item->parts[0]->key : NULL;
}

/* Passes all that repeats one term, and returns how often that runs. */
static struct expr *pass_repetitions(struct matcher *matcher, struct way *way, unsigned process,
                                     const struct expr *key)
{
    struct expr_pool *pool = matcher->solver->pool;
    struct expr *zero = spmd_integer_expr(pool, 64, 0);
    struct expr *total = zero;
    for (const struct item *item = head(matcher, way, process); item;
         item = head(matcher, way, process)) {
        if (repeated_key(item) != key && (!item->is_closed || item->key != key))
            break;
        total = spmd_binary(pool, OP_ADDI, total,
                            item->key == key ? spmd_integer_expr(pool, 64, 1)
                                             : spmd_binary(pool, OP_MAXSI, item->condition, zero));
        pass(matcher, way, process);
    }
    return total;
}

/* Loops that do not match one for one may add up, as when processes take turns between barriers. */
static bool match_repetitions(struct matcher *matcher, struct way *way, struct item *const *heads)
{
    const struct expr *key =
        repeated_key(heads[0]) ? repeated_key(heads[0]) : repeated_key(heads[1]);
    if (!key)
        return false;
    struct group *group = group_of(matcher, heads[!repeated_key(heads[0])]);
    struct expr *first = pass_repetitions(matcher, way, 0, key);
    struct expr *second = pass_repetitions(matcher, way, 1, key);
    if (!are_equal(matcher, way, group, first, second)) {
        matcher->result.is_unfinished = !head(matcher, way, 0) || !head(matcher, way, 1);
        return false;
    }
    matcher->result.kind = MATCHED;
    matcher->result.is_misaligned = true;
    way->step++;
    return true;
}

static bool match_heads(struct matcher *matcher, struct way *way, struct item *const *heads)
{

    if (is_kind(heads[0], ITEM_COLLECTIVE) && is_kind(heads[1], ITEM_COLLECTIVE))
        return match_collectives(matcher, way, heads[0], heads[1]);
    if (is_kind(heads[0], ITEM_LOOP) && is_kind(heads[1], ITEM_LOOP))
        return match_loops(matcher, way, heads[0], heads[1]);
    if (is_kind(heads[0], ITEM_RECURSION) && is_kind(heads[1], ITEM_RECURSION))
        return match_recursions(matcher, way, heads[0], heads[1]);
    return fail(matcher, way, MISMATCH_ORDER, heads[0], heads[1]);
}

static void pass_both(struct matcher *matcher, struct way *way)
{
    const struct collective *first = (*way->cursors[0].next)->collective;
    const struct collective *second = (*way->cursors[1].next)->collective;
    if (first && second && first->result && way->cycles)
        matcher->equivalence.met = spmd_add_pairing(matcher->arena, matcher->equivalence.met,
                                                    first->result, second->result);
    pass(matcher, way, 0);
    pass(matcher, way, 1);
    way->step++;
}

static bool follow(struct matcher *matcher, struct way way)
{
    for (;;) {
        struct item *heads[] = {head(matcher, &way, 0), head(matcher, &way, 1)};
        if (matcher->moves > MOST_MOVES)
            return fail(matcher, &way, MISMATCH_TOO_HARD, heads[0], heads[1]);
        if ((!heads[0] && !heads[1]) || is_kind(heads[0], ITEM_ABORT) ||
            is_kind(heads[1], ITEM_ABORT) ||
            (is_kind(heads[0], ITEM_EXIT) && is_kind(heads[1], ITEM_EXIT)))
            return finish(matcher, &way);
        bool are_same = heads[0] && heads[1] && heads[0]->is_closed && heads[1]->is_closed &&
                        heads[0]->key == heads[1]->key;
        if (!are_same && (has_equal_arms(heads[0]) || has_equal_arms(heads[1]))) {
            enter_arm(matcher, &way, !has_equal_arms(heads[0]), true);
        } else if (!are_same &&
                   (is_kind(heads[0], ITEM_CHOICE) || is_kind(heads[1], ITEM_CHOICE))) {
            return split_choices(matcher, &way, heads);
        } else if (!are_same && never_runs(matcher, &way, heads[0], 0)) {
            pass(matcher, &way, 0);
        } else if (!are_same && never_runs(matcher, &way, heads[1], 1)) {
            pass(matcher, &way, 1);
        } else if (are_same || match_heads(matcher, &way, heads)) {
            pass_both(matcher, &way);
        } else if (!match_repetitions(matcher, &way, heads)) {
            return false;
        }
    }
}

/* The items in the window, at any depth, on which processes may disagree. */
struct open_items {
    struct item *items[MOST_OPEN_ITEMS];
    uint32_t count;
    bool is_complete;
};

static void add_open_items(struct open_items *open, struct item *const *items, uint32_t count)
{
    for (uint32_t i = 0; i < count && open->is_complete; i++) {
        if (items[i]->is_closed)
            continue;
        open->is_complete = open->count < MOST_OPEN_ITEMS;
        if (open->is_complete)
            open->items[open->count++] = items[i];
    }
}

static bool is_crossed(struct solver *solver, struct window window, const struct open_items *open,
                       struct group *group)
{
    for (uint32_t i = 0; i < open->count; i++) {
        const struct item *item = open->items[i];
        if (spmd_solver_work(solver) > window.last_work ||
            (item->collective
                 ? item->collective->comm->group == group
                 : !spmd_agree_on_control(solver, item, group, window.items, window.count)))
            return true;
    }
    return !open->is_complete;
}

/* Returns the smallest group around those that are not private, or NULL if all are. */
static struct group *find_private_groups(struct matcher *matcher, struct window window)
{
    struct open_items open;
    open.count = 0;
    open.is_complete = true;
    add_open_items(&open, window.items, window.count);
    for (uint32_t i = 0; i < open.count; i++) {
        for (unsigned part = 0; part < 2; part++) {
            const struct trace *trace = open.items[i]->parts[part];
            if (trace)
                add_open_items(&open, trace->items + trace->closed, trace->count - trace->closed);
        }
    }
    const struct group_set *groups = NULL;
    for (uint32_t i = 0; i < window.count; i++)
        groups = spmd_join_groups(matcher->arena, groups, window.items[i]->groups);
    /* A full set has lost some of its groups, so none can be dropped. */
    if (spmd_is_full(groups))
        return matcher->solver->world;
    struct group *common = NULL;
    for (uint32_t i = 0; i < group_count(groups); i++) {
        struct group *group = groups->items[i];
        if (is_crossed(matcher->solver, window, &open, group))
            common = common ? spmd_common_group(common, group) : group;
        else
            matcher->private_groups =
                spmd_add_group(matcher->arena, matcher->private_groups, group);
    }
    return common;
}

struct mismatch spmd_match_window(struct solver *solver, struct window window)
{
    struct spmd_arena *arena = spmd_create_arena(spmd_arena_heap(solver->pool->arena));
    struct matcher matcher = {.arena = arena,
                              .solver = solver,
                              .facts = window.ignores_facts ? NULL : window.items[0]->facts,
                              .last_work = window.last_work,
                              .equivalence = {.arena = arena, .uniformity = solver->uniformity}};
    matcher.result.group = find_private_groups(&matcher, window);
    struct cursor start = {window.items, window.items + window.count, NULL};
    struct way way = {.cursors = {start, start}};
    if (matcher.result.group && follow(&matcher, way) &&
        !spmd_assumptions_hold(&matcher.equivalence))
        fail(&matcher, &way, MISMATCH_TOO_HARD, window.items[0], NULL);
    spmd_destroy_arena(arena);
    return matcher.result;
}
