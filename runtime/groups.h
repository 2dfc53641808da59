/* Groups, which need nothing of a library. */
#ifndef SPMD_RUNTIME_GROUPS_H
#define SPMD_RUNTIME_GROUPS_H

#include "runtime/buffers.h"

/* Processes are named by their ranks in the world. */
typedef struct {
    int size;
    int rank; /* Of this process, or SPMD_NO_POSITION. */
    int *members;
} spmd_process_list;

static spmd_process_list spmd_empty_group = {0, SPMD_NO_POSITION, NULL};

static inline const spmd_process_list *spmd_open_group(spmd_group group)
{
    if (!group)
        spmd_stop("a null group is used");
    return group;
}

static inline spmd_process_list *spmd_new_group(int64_t room)
{
    spmd_process_list *group = spmd_new(1, (int64_t)sizeof *group + room * (int64_t)sizeof(int));
    *group = (spmd_process_list){0, SPMD_NO_POSITION, (int *)(group + 1)};
    return group;
}

static inline void spmd_add_member(spmd_process_list *group, const spmd_process_list *from,
                                   int rank)
{
    if (rank == from->rank)
        group->rank = group->size;
    group->members[group->size++] = from->members[rank];
}

static inline spmd_group spmd_close_group(spmd_process_list *group)
{
    if (group->size)
        return group;
    free(group);
    return &spmd_empty_group;
}

static inline void spmd_group_free(spmd_group group)
{
    /* Through a volatile, or compilers warn of a path on which the empty group is freed. */
    void *volatile memory = group;
    if (spmd_open_group(group) != &spmd_empty_group)
        free(memory);
}

static inline int spmd_group_rank(spmd_group group)
{
    return spmd_open_group(group)->rank;
}

static inline int spmd_group_size(spmd_group group)
{
    return spmd_open_group(group)->size;
}

/* For each member of `group`, its rank in `other` or SPMD_NO_POSITION. The caller frees them. */
static inline int *spmd_ranks_within(const spmd_process_list *group, const spmd_process_list *other)
{
    int end = 0;
    for (int i = 0; i < other->size; i++)
        end = other->members[i] >= end ? other->members[i] + 1 : end;
    int *above = spmd_allocated(calloc((size_t)end + 1, sizeof(int)));
    for (int i = 0; i < other->size; i++)
        above[other->members[i]] = i + 1;
    int *ranks = spmd_new(group->size, sizeof(int));
    for (int i = 0; i < group->size; i++)
        ranks[i] = group->members[i] < end ? above[group->members[i]] - 1 : SPMD_NO_POSITION;
    free(above);
    return ranks;
}

static inline spmd_group spmd_group_select(spmd_group group, int count, const void *entries,
                                           bool has_ranges, bool is_excluding)
{
    const spmd_process_list *from = spmd_open_group(group);
    spmd_process_list *result = spmd_new_group(from->size);
    bool *is_named = spmd_allocated(calloc((size_t)from->size + 1, sizeof(bool)));
    const int32_t *entry = entries;
    for (int i = 0; i < spmd_product(count, 1); i++, entry += has_ranges ? 3 : 1) {
        int64_t last = entry[has_ranges];
        int64_t stride = has_ranges ? entry[2] : 1;
        if (!stride)
            spmd_stop("a range of ranks has a stride of 0");
        for (int64_t rank = *entry; stride > 0 ? rank <= last : rank >= last; rank += stride) {
            if (rank < 0 || rank >= from->size || is_named[rank])
                spmd_stop("a rank is not in its group, or is selected twice");
            is_named[rank] = true;
            if (!is_excluding)
                spmd_add_member(result, from, (int)rank);
        }
    }
    for (int rank = 0; is_excluding && rank < from->size; rank++)
        if (!is_named[rank])
            spmd_add_member(result, from, rank);
    free(is_named);
    return spmd_close_group(result);
}

/* Adds the members of `from` that are also in `other`, or those that are not. */
static inline void spmd_add_members(spmd_process_list *group, const spmd_process_list *from,
                                    const spmd_process_list *other, bool are_shared)
{
    int *ranks = spmd_ranks_within(from, other);
    for (int i = 0; i < from->size; i++)
        if ((ranks[i] != SPMD_NO_POSITION) == are_shared)
            spmd_add_member(group, from, i);
    free(ranks);
}

enum spmd_set_operator {
    SPMD_UNION,
    SPMD_INTERSECTION,
    SPMD_DIFFERENCE
};

static inline spmd_group spmd_group_combine(spmd_group first, spmd_group second,
                                            enum spmd_set_operator how)
{
    spmd_process_list *result =
        spmd_new_group((int64_t)spmd_group_size(first) + spmd_group_size(second));
    spmd_add_members(result, first, how == SPMD_UNION ? &spmd_empty_group : second,
                     how == SPMD_INTERSECTION);
    if (how == SPMD_UNION)
        spmd_add_members(result, second, first, false);
    return spmd_close_group(result);
}

static inline int spmd_group_translate(spmd_group group, int rank, spmd_group other)
{
    const spmd_process_list *from = spmd_open_group(group);
    const spmd_process_list *to = spmd_open_group(other);
    if (rank == SPMD_NULL_PEER)
        return rank;
    if (rank < 0 || rank >= from->size)
        spmd_stop("a rank is not in its group");
    for (int i = 0; i < to->size; i++)
        if (to->members[i] == from->members[rank])
            return i;
    return SPMD_NO_POSITION;
}

enum {
    SPMD_IDENTICAL,
    SPMD_CONGRUENT,
    SPMD_SIMILAR,
    SPMD_UNEQUAL
};

static inline int spmd_group_compare(spmd_group first, spmd_group second)
{
    int size = spmd_group_size(first);
    if (size != spmd_group_size(second))
        return SPMD_UNEQUAL;
    int *ranks = spmd_ranks_within(first, second);
    int result = SPMD_IDENTICAL;
    for (int i = 0; i < size && result != SPMD_UNEQUAL; i++)
        if (ranks[i] != i)
            result = ranks[i] == SPMD_NO_POSITION ? SPMD_UNEQUAL : SPMD_SIMILAR;
    free(ranks);
    return result;
}

#endif
