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

bool spmd_same_targets(const struct targets *first, const struct targets *second)
{
    if (first == second)
        return true;
    if (!first || !second || first->count != second->count)
        return false;
    for (uint32_t i = 0; i < first->count; i++)
        if (first->items[i].object != second->items[i].object ||
            !same_progression(first->items[i].at, second->items[i].at))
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
        struct progression held = whole->items[at].at;
        if (!same_progression(held, spmd_join_progressions(held, part->items[i].at)))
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
            target.at = spmd_join_progressions(target.at, second->items[j++].at);
        joined->items[joined->count++] = target;
    }
    return joined;
}

const struct targets *spmd_shift_targets(struct spmd_arena *arena, const struct targets *targets,
                                         struct progression by)
{
    struct targets *shifted = NULL;
    for (uint32_t i = 0; targets && i < targets->count; i++) {
        struct progression at = spmd_add_progressions(targets->items[i].at, by);
        if (same_progression(at, targets->items[i].at))
            continue;
        if (!shifted)
            shifted =
                spmd_copy(arena, targets, sizeof *targets + targets->count * sizeof(struct target));
        shifted->items[i].at = at;
    }
    return shifted ? shifted : targets;
}
