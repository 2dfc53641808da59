#include "analyses/values/targets.h"

#include "support/checked.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_PLACES = 128, /* In one object. */
    /* Moves by less are remembered. */
    OFFSET_BITS = 16,
    STRIDE_BITS = 13,
};

enum computation {
    JOIN,
    WIDENING,
    SHIFT,
    ENCLOSING,
};

/* No object is this large, so sums and differences of offsets cannot overflow. */
static const int64_t largest_offset = INT64_C(1) << 56;

int64_t spmd_gcd(int64_t first, int64_t second)
{
    uint64_t divisor = magnitude(first);
    for (uint64_t rest = magnitude(second); rest;) {
        uint64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return divisor > INT64_MAX ? 1 : (int64_t)divisor;
}

static struct progression reduced(int64_t offset, int64_t stride)
{
    if (magnitude(offset) > (uint64_t)largest_offset || stride > largest_offset)
        return ANY_OFFSET;
    return (struct progression){stride ? (offset % stride + stride) % stride : offset, stride};
}

struct progression spmd_join_progressions(struct progression first, struct progression second)
{
    int64_t stride = spmd_gcd(first.stride, second.stride);
    return reduced(first.offset, spmd_gcd(stride, first.offset - second.offset));
}

struct progression spmd_add_progressions(struct progression first, struct progression second)
{
    return reduced(first.offset + second.offset, spmd_gcd(first.stride, second.stride));
}

struct progression spmd_scale_progression(struct progression progression, int64_t factor)
{
    int64_t offset = 0;
    int64_t stride = 0;
    if (!checked_multiply(progression.offset, factor, &offset) ||
        !checked_multiply(progression.stride, factor, &stride))
        return ANY_OFFSET;
    return reduced(offset, stride < 0 ? -stride : stride);
}

static int compare_targets(const void *first, const void *second)
{
    uint32_t left = ((const struct target *)first)->object_id;
    uint32_t right = ((const struct target *)second)->object_id;
    return (left > right) - (left < right);
}

static bool same_progression(struct progression first, struct progression second)
{
    return first.offset == second.offset && first.stride == second.stride;
}

static struct enclosure enclosure_at(struct progression start, int64_t length)
{
    if (magnitude(start.offset) > INT32_MAX || start.stride > INT32_MAX || length > INT32_MAX ||
        (start.stride && start.stride <= length))
        return (struct enclosure){0};
    return (struct enclosure){(int32_t)start.offset, (int32_t)start.stride, (int32_t)length};
}

static struct enclosure join_enclosures(struct enclosure first, struct enclosure second)
{
    if (first.length != second.length || !first.length)
        return (struct enclosure){0};
    return enclosure_at(spmd_join_progressions((struct progression){first.offset, first.stride},
                                               (struct progression){second.offset, second.stride}),
                        first.length);
}

static bool same_place(const struct target *first, const struct target *second)
{
    return same_progression(first->at, second->at) && same_enclosure(first->within, second->within);
}

static struct target join_places(struct target first, const struct target *second)
{
    first.at = spmd_join_progressions(first.at, second->at);
    first.within = join_enclosures(first.within, second->within);
    return first;
}

static bool is_draft(const void *item, const void *wanted)
{
    const struct targets *targets = item;
    const struct target_table *table = wanted;
    for (uint32_t i = 0; targets->count == table->draft.count && i < targets->count; i++)
        if (targets->items[i].object != table->draft.items[i].object ||
            !same_place(&targets->items[i], &table->draft.items[i]))
            return false;
    return targets->count == table->draft.count;
}

/* Returns the set that is in the draft, and empties that. */
static const struct targets *finish_draft(struct target_table *table)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < table->draft.count; i++) {
        const struct target *target = &table->draft.items[i];
        hash = hash_word(hash, (uint64_t)target->at.offset + ((uint64_t)target->object_id << 32));
        hash =
            hash_word(hash, (uint64_t)target->at.stride + ((uint64_t)target->within.length << 32) +
                                (uint64_t)target->within.offset);
    }
    struct targets *targets = spmd_set_find(&table->sets, hash, is_draft, table);
    if (!targets) {
        size_t bytes = table->draft.count * sizeof(struct target);
        targets = spmd_allocate(table->arena, sizeof *targets + bytes);
        targets->table = table;
        targets->id = (uint32_t)table->sets.by_hash.count + 1;
        targets->count = (uint32_t)table->draft.count;
        memcpy(targets->items, table->draft.items, bytes);
        spmd_set_add(table->arena, &table->sets, hash, targets);
    }
    table->draft.count = 0;
    return targets;
}

static void draft(struct target_table *table, struct target target)
{
    PUSH(table->arena, table->draft, target);
}

const struct targets *spmd_make_targets(struct target_table *table, struct target *items,
                                        size_t count)
{
    if (!count)
        return NULL;
    qsort(items, count, sizeof *items, compare_targets);
    for (size_t i = 0; i < count; i++)
        draft(table, items[i]);
    return finish_draft(table);
}

/* The places of one object. */
struct run {
    const struct target *first;
    const struct target *end;
};

/* Takes the places of the object from the front of a run over several. */
static struct run take_object(struct run *all, uint32_t object_id)
{
    while (all->first < all->end && all->first->object_id < object_id)
        all->first++;
    struct run taken = {all->first, all->first};
    while (taken.end < all->end && taken.end->object_id == object_id)
        taken.end++;
    all->first = taken.end;
    return taken;
}

static struct run run_over(const struct targets *targets)
{
    return (struct run){targets->items, targets->items + targets->count};
}

static bool covers(const struct target *whole, const struct target *part)
{
    if (same_place(whole, part))
        return true;
    if (!whole->at.stride && whole->at.offset != part->at.offset)
        return false;
    struct target joined = join_places(*whole, part);
    return same_place(whole, &joined);
}

static bool run_covers(struct run whole, struct run part)
{
    for (; part.first < part.end; part.first++) {
        while (whole.first < whole.end && !covers(whole.first, part.first))
            whole.first++;
        if (whole.first == whole.end)
            return false;
    }
    return true;
}

/* Makes one place of those from `start` on. */
static void collapse(struct target_table *table, size_t start)
{
    while (table->draft.count > start + 1) {
        struct target last = POP(table->draft);
        table->draft.items[start] = join_places(table->draft.items[start], &last);
    }
}

static void draft_runs(struct target_table *table, struct run first, struct run second, bool widens)
{
    size_t start = table->draft.count;
    bool collapses = widens && first.first < first.end && !run_covers(first, second);
    while (first.first < first.end || second.first < second.end) {
        bool takes_first =
            second.first == second.end ||
            (first.first < first.end && first.first->at.offset <= second.first->at.offset);
        const struct target *next = takes_first ? first.first++ : second.first++;
        collapses |= next->at.stride != 0;
        if (table->draft.count > start && LAST(table->draft).at.offset == next->at.offset)
            LAST(table->draft) = join_places(LAST(table->draft), next);
        else
            draft(table, *next);
    }
    if (collapses || table->draft.count - start > MOST_PLACES)
        collapse(table, start);
}

/* Names a computation on a set. Its detail must fit 29 bits. */
static uint64_t result_key(enum computation computation, const struct targets *targets,
                           uint32_t detail)
{
    return (uint64_t)targets->id << 32 | detail << 3 | computation;
}

static const struct targets *unite(struct spmd_arena *arena, const struct targets *first,
                                   const struct targets *second, bool widens)
{
    if (!first || !second || first == second)
        return first ? first : second;
    struct target_table *table = first->table;
    uint64_t key = result_key(widens ? WIDENING : JOIN, first, second->id);
    const struct targets *joined = spmd_map_get(&table->results, key);
    if (joined)
        return joined;
    struct run left = run_over(first);
    struct run right = run_over(second);
    while (left.first < left.end || right.first < right.end) {
        bool takes_left = right.first == right.end ||
                          (left.first < left.end && left.first->object_id < right.first->object_id);
        uint32_t object_id = takes_left ? left.first->object_id : right.first->object_id;
        draft_runs(table, take_object(&left, object_id), take_object(&right, object_id), widens);
    }
    joined = finish_draft(table);
    spmd_map_put(arena, &table->results, key, joined);
    return joined;
}

const struct targets *spmd_join_targets(struct spmd_arena *arena, const struct targets *first,
                                        const struct targets *second)
{
    return unite(arena, first, second, false);
}

const struct targets *spmd_widen_targets(struct spmd_arena *arena, const struct targets *first,
                                         const struct targets *second)
{
    return unite(arena, first, second, true);
}

bool spmd_share_object(const struct targets *first, const struct targets *second)
{
    for (uint32_t i = 0, j = 0; i < target_count(first) && j < target_count(second);) {
        if (first->items[i].object_id == second->items[j].object_id)
            return true;
        if (first->items[i].object_id < second->items[j].object_id)
            i++;
        else
            j++;
    }
    return false;
}

const struct targets *spmd_enclose_like(const struct targets *targets, const struct targets *model)
{
    if (!targets)
        return NULL;
    struct run rest = run_over(model);
    for (uint32_t i = 0; i < targets->count; i++) {
        struct run places = take_object(&rest, targets->items[i].object_id);
        draft(targets->table, targets->items[i]);
        if (places.end - places.first == 1)
            LAST(targets->table->draft).within = places.first->within;
    }
    return finish_draft(targets->table);
}

/* The targets with each place changed by `move`. */
static const struct targets *move_targets(struct spmd_arena *arena, const struct targets *targets,
                                          enum computation computation,
                                          void (*move)(struct target *, struct progression),
                                          struct progression by)
{
    if (!targets)
        return NULL;
    struct target_table *table = targets->table;
    bool is_small = by.offset >= 0 && by.offset < 1 << OFFSET_BITS && by.stride < 1 << STRIDE_BITS;
    uint64_t key = result_key(computation, targets,
                              (uint32_t)(is_small ? by.offset << STRIDE_BITS | by.stride : 0));
    const struct targets *moved = is_small ? spmd_map_get(&table->results, key) : NULL;
    if (moved)
        return moved;
    for (uint32_t i = 0; i < targets->count; i++) {
        struct target target = targets->items[i];
        move(&target, by);
        /* Places of one object that now have strides become one. */
        if (i && LAST(table->draft).object == target.object &&
            (LAST(table->draft).at.stride || target.at.stride))
            LAST(table->draft) = join_places(LAST(table->draft), &target);
        else
            draft(table, target);
    }
    moved = finish_draft(table);
    if (is_small)
        spmd_map_put(arena, &table->results, key, moved);
    return moved;
}

static void shift(struct target *target, struct progression by)
{
    struct enclosure array = target->within;
    target->at = spmd_add_progressions(target->at, by);
    /* A constant step out of the array, as to the struct around it, is taken at its word. */
    int64_t inside = target->at.offset - array.offset;
    if (array.length && target->at.stride == array.stride && !by.stride) {
        inside = array.stride ? (inside % array.stride + array.stride) % array.stride : inside;
        if (inside < 0 || inside > array.length)
            target->within = (struct enclosure){0};
    } else if (!by.stride && (by.offset < 0 || by.offset > array.length)) {
        target->within = (struct enclosure){0};
    }
}

const struct targets *spmd_shift_targets(struct spmd_arena *arena, const struct targets *targets,
                                         struct progression by)
{
    return move_targets(arena, targets, SHIFT, shift, by);
}

static void enclose(struct target *target, struct progression length)
{
    struct enclosure array = enclosure_at(target->at, length.offset);
    /* Of an array in an element of another, the outer one keeps more of the object apart. */
    if (array.length && (!target->within.length || target->at.stride == target->within.stride))
        target->within = array;
}

const struct targets *spmd_enclose_targets(struct spmd_arena *arena, const struct targets *targets,
                                           int64_t length)
{
    return move_targets(arena, targets, ENCLOSING, enclose, (struct progression){length, 0});
}
