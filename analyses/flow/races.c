/* Finds the conflicts among deeds that may overlap: races on memory, and collectives that clash. */
#include "analyses/flow/threads.h"

enum {
    MOST_CALLS_IN_KEY = 8,
    MOST_COMPARISONS = 200000000,
};

struct search {
    struct flow *flow;
    struct spmd_map expanded;
    struct spmd_map clashing;  /* By the id of an operation. */
    struct spmd_map long_held; /* By the name of a lock, a region that blocks while it holds it. */
    uint64_t comparisons;
};

uint64_t spmd_key_of_access(const struct deed *access)
{
    uint64_t key = hash_word(hash_word(access->object->key, access->op->id), access->kind);
    const struct call_site *site = access->site;
    for (unsigned i = 0; site && i < MOST_CALLS_IN_KEY; i++, site = site->caller)
        key = hash_word(key, site->op->id);
    return key;
}

/* Whether the value may point to an object of the program. */
static bool is_address(const struct flow *flow, const struct expr *value)
{
    for (uint32_t i = 0; i < target_count(value->targets); i++) {
        const struct object *object = value->targets->items[i].object;
        bool is_marker = object->comm || (object->is_constant && !object->op);
        if (!is_marker && object != flow->memory.outside && object != flow->foreign)
            return true;
    }
    return false;
}

/* What `access` reads or leaves depends on whether `write` comes first. */
static void mark_race(struct flow *flow, const struct deed *access, const struct deed *write)
{
    if (write->kind != DEED_WRITE)
        return;
    if (is_address(flow, write->stored))
        spmd_add_gap(flow, write->op,
                     "the address that is stored here is not followed: another thread may use "
                     "the same place at the same time");
    uint64_t key = spmd_key_of_access(access);
    if (spmd_map_get(flow->memory.races, key))
        return;
    spmd_map_put(flow->arena, flow->memory.races, key, write->op);
    spmd_map_put(flow->arena, flow->memory.races, access->object->key, write->op);
    flow->must_repeat = true;
}

static bool store_the_same(const struct deed *first, const struct deed *second)
{
    return first->stored == second->stored && first->stored->kind == EXPR_CONSTANT &&
           first->stored->width && first->stored->width <= 8 * first->span.size &&
           first->span.size == second->span.size && first->span.size <= (int64_t)sizeof(int64_t) &&
           same_span(first->span, second->span);
}

static void compare_accesses(struct flow *flow, const struct deed *first, const struct deed *second,
                             const struct rounds *rounds)
{
    if ((first->kind == DEED_READ && second->kind == DEED_READ) || store_the_same(first, second) ||
        spmd_are_disjoint(first, second, rounds) || spmd_exclude_each_other(first, second, rounds))
        return;
    mark_race(flow, first, second);
    mark_race(flow, second, first);
}

static bool may_be_one_comm(const struct comm *first, const struct comm *second,
                            const struct rounds *rounds)
{
    if (first->name->kind != EXPR_COMM || second->name->kind != EXPR_COMM)
        return true;
    return first == second && !(first->is_many && first->name->id >= rounds->first_id);
}

/* An atomic region around the first deed whose lock keeps the second out, or NULL. */
static const struct spmd_op *find_common_lock(const struct deed *first, const struct deed *second,
                                              const struct rounds *rounds)
{
    for (const struct held_lock *left = first->locks; left; left = left->outer)
        for (const struct held_lock *right = second->locks; right; right = right->outer)
            if (op_attr(left->op, "lock")->text == op_attr(right->op, "lock")->text &&
                (left != right || left->first_id > rounds->first_id))
                return left->op;
    return NULL;
}

static void compare_collectives(struct search *search, const struct deed *first,
                                const struct deed *second, const struct overlap *overlap)
{
    if (second->kind == DEED_EXIT) {
        const struct deed *exit = second;
        second = first;
        first = exit;
    }
    if (second->kind == DEED_EXIT || spmd_map_get(&search->clashing, second->op->id) ||
        (overlap->is_of_loose_task && second->joins_loose_tasks) ||
        spmd_exclude_each_other(first, second, &overlap->rounds))
        return;
    bool exits = first->kind == DEED_EXIT;
    const struct spmd_op *lock = exits ? NULL : find_common_lock(second, first, &overlap->rounds);
    bool are_apart =
        !exits && !lock && !may_be_one_comm(first->comm, second->comm, &overlap->rounds);
    /* Processes can come to opposite orders only if each thread may wait for another. */
    if (are_apart && !(overlap->waits[0] && overlap->waits[1]))
        return;
    struct flow *flow = search->flow;
    spmd_map_put(flow->arena, &search->clashing, second->op->id, second->op);
    PUSH(flow->arena, flow->result->clashes,
         (struct clash){.ops = {second->op, first->op},
                        .sites = {second->site, first->site},
                        .lock = lock,
                        .wait = are_apart ? overlap->waits[1] : NULL,
                        .is_with_exit = exits,
                        .is_one_comm = first->comm == second->comm});
}

/* A recursive call does again what its activation does, with allocations of its own. */
static void expand_recursions(struct search *search, struct overlap overlap, bool is_second)
{
    struct flow *flow = search->flow;
    struct deed_range range = is_second ? overlap.second : overlap.first;
    for (size_t i = range.start; i < range.end; i++) {
        const struct frame *activation = flow->log->deeds.items[i].activation;
        if (!activation)
            continue;
        *(is_second ? &overlap.second : &overlap.first) =
            (struct deed_range){activation->first_deed, activation->last_deed};
        overlap.rounds = activation->rounds;
        uint64_t key = hash_word(hash_word(overlap.first.start, overlap.first.end),
                                 hash_word(overlap.second.start, overlap.second.end));
        key = hash_word(key, overlap.rounds.first_id);
        key = hash_word(hash_word(key, !overlap.waits[0]), !overlap.waits[1]);
        if (spmd_map_get(&search->expanded, key))
            continue;
        spmd_map_put(flow->arena, &search->expanded, key, activation);
        PUSH(flow->arena, flow->log->overlaps, overlap);
    }
}

static bool concerns_others(const struct deed *deed)
{
    return deed->kind == DEED_COLLECTIVE || deed->kind == DEED_EXIT;
}

static void compare_ranges(struct search *search, const struct overlap *overlap)
{
    const struct deed *deeds = search->flow->log->deeds.items;
    for (size_t j = overlap->second.start; j < overlap->second.end; j++) {
        for (size_t i = overlap->first.start; i < overlap->first.end; i++) {
            if (deeds[i].object && deeds[i].object == deeds[j].object)
                compare_accesses(search->flow, &deeds[i], &deeds[j], &overlap->rounds);
            else if (concerns_others(&deeds[i]) && concerns_others(&deeds[j]))
                compare_collectives(search, &deeds[i], &deeds[j], overlap);
        }
    }
}

static uint64_t key_of_lock(const struct spmd_op *region)
{
    return address_key(op_attr(region, "lock")->text);
}

/* The module stands for several regions. A lock that is taken under another counts as blocking. */
static void find_long_held_locks(struct search *search)
{
    struct flow *flow = search->flow;
    for (size_t i = 0; i < flow->log->deeds.count; i++) {
        const struct deed *deed = &flow->log->deeds.items[i];
        for (const struct held_lock *held = deed->locks; held && !deed->object;
             held = held->outer) {
            const struct spmd_op *known = spmd_map_get(&search->long_held, key_of_lock(held->op));
            spmd_map_put(flow->arena, &search->long_held, key_of_lock(held->op),
                         known && known != held->op ? flow->module->op : held->op);
        }
    }
}

/* Where a thread may have to wait for another's progress, or NULL. */
static const struct spmd_op *find_wait(const struct search *search, struct deed_range range)
{
    const struct thread_log *log = search->flow->log;
    for (size_t i = range.start; log->has_synchronisation && i < range.end; i++) {
        const struct deed *deed = &log->deeds.items[i];
        const struct spmd_op *holder = deed->kind == DEED_LOCK
                                           ? spmd_map_get(&search->long_held, key_of_lock(deed->op))
                                           : NULL;
        if (deed->kind == DEED_WAIT || deed->kind == DEED_RECURSION ||
            (holder && holder != deed->op))
            return deed->op;
    }
    return NULL;
}

void spmd_find_conflicts(struct flow *flow)
{
    struct thread_log *log = flow->log;
    struct search search = {.flow = flow};
    find_long_held_locks(&search);
    for (size_t i = 0; i < log->overlaps.count; i++) {
        struct overlap overlap = log->overlaps.items[i];
        if (overlap.second.end == SIZE_MAX)
            overlap.second.end = overlap.until ? overlap.until->last_deed : log->deeds.count;
        search.comparisons +=
            (overlap.first.end - overlap.first.start) * (overlap.second.end - overlap.second.start);
        if (search.comparisons > MOST_COMPARISONS) {
            spmd_add_gap(flow, log->deeds.items[overlap.first.start].op,
                         "threads do too much at the same time to compare it all");
            break;
        }
        for (unsigned j = 0; j < COUNT_OF(overlap.waits); j++)
            if (!overlap.waits[j])
                overlap.waits[j] = find_wait(&search, j ? overlap.second : overlap.first);
        compare_ranges(&search, &overlap);
        expand_recursions(&search, overlap, false);
        expand_recursions(&search, overlap, true);
    }
    log->deeds.count = log->overlaps.count = 0;
}
