#include "analyses/values/targets.h"

#include "support/checked.h"

#include <stdlib.h>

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

static struct targets *room_for(struct spmd_arena *arena, size_t count)
{
    return spmd_allocate(arena, sizeof(struct targets) + count * sizeof(struct target));
}

static int compare_targets(const void *first, const void *second)
{
    uint32_t left = ((const struct target *)first)->object_id;
    uint32_t right = ((const struct target *)second)->object_id;
    return (left > right) - (left < right);
}

const struct targets *spmd_make_targets(struct spmd_arena *arena, struct target *items,
                                        size_t count)
{
    if (!count)
        return NULL;
    qsort(items, count, sizeof *items, compare_targets);
    struct targets *targets = room_for(arena, count);
    for (; targets->count < count; targets->count++)
        targets->items[targets->count] = items[targets->count];
    return targets;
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

bool spmd_same_targets(const struct targets *first, const struct targets *second)
{
    if (first == second)
        return true;
    if (!first || !second || first->count != second->count)
        return false;
    for (uint32_t i = 0; i < first->count; i++)
        if (first->items[i].object != second->items[i].object ||
            !same_place(&first->items[i], &second->items[i]))
            return false;
    return true;
}

static bool includes(const struct targets *whole, const struct targets *part)
{
    uint32_t at = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        while (at < whole->count && whole->items[at].object_id < part->items[i].object_id)
            at++;
        if (at == whole->count || whole->items[at].object != part->items[i].object)
            return false;
        if (same_place(&whole->items[at], &part->items[i]))
            continue;
        struct target joined = join_places(whole->items[at], &part->items[i]);
        if (!same_place(&whole->items[at], &joined))
            return false;
    }
    return true;
}

const struct targets *spmd_join_targets(struct spmd_arena *arena, const struct targets *first,
                                        const struct targets *second)
{
    if (!second || first == second || (first && includes(first, second)))
        return first;
    if (!first || includes(second, first))
        return second;
    struct targets *joined = room_for(arena, (size_t)first->count + second->count);
    for (uint32_t i = 0, j = 0; i < first->count || j < second->count;) {
        int order = i == first->count    ? 1
                    : j == second->count ? -1
                                         : compare_targets(&first->items[i], &second->items[j]);
        struct target target = order <= 0 ? first->items[i++] : second->items[j++];
        if (order == 0)
            target = join_places(target, &second->items[j++]);
        joined->items[joined->count++] = target;
    }
    return joined;
}

/* The targets with each place changed by `move`. They are copied only if that changes one. */
static const struct targets *move_targets(struct spmd_arena *arena, const struct targets *targets,
                                          void (*move)(struct target *, struct progression),
                                          struct progression by)
{
    struct targets *moved = NULL;
    for (uint32_t i = 0; targets && i < targets->count; i++) {
        struct target target = targets->items[i];
        move(&target, by);
        if (same_place(&target, &targets->items[i]))
            continue;
        if (!moved)
            moved =
                spmd_copy(arena, targets, sizeof *targets + targets->count * sizeof(struct target));
        moved->items[i] = target;
    }
    return moved ? moved : targets;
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
    }
}

const struct targets *spmd_shift_targets(struct spmd_arena *arena, const struct targets *targets,
                                         struct progression by)
{
    return move_targets(arena, targets, shift, by);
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
    return move_targets(arena, targets, enclose, (struct progression){length, 0});
}
