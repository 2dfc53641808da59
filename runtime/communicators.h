/* The ways to a communicator that are composed alike on every target. */
#ifndef SPMD_RUNTIME_COMMUNICATORS_H
#define SPMD_RUNTIME_COMMUNICATORS_H

#include "runtime/exchanges.h"
#include "runtime/groups.h"
#include "runtime/services.h"

static inline spmd_group spmd_comm_group(const spmd_library *library, spmd_comm comm)
{
    spmd_process_list *group = spmd_new_group(library->size(comm));
    group->size = library->size(comm);
    group->rank = library->rank(comm);
    library->list_members(comm, group->members);
    return group;
}

static inline int spmd_comm_compare(const spmd_library *library, spmd_comm first, spmd_comm second)
{
    spmd_group left = spmd_comm_group(library, first);
    spmd_group right = spmd_comm_group(library, second);
    int result = spmd_group_compare(left, right);
    free(left);
    free(right);
    return result == SPMD_IDENTICAL && first != second ? SPMD_CONGRUENT : result;
}

/* The ranks of a group's members in a communicator. The caller frees them. */
static inline int *spmd_ranks_in_comm(const spmd_library *library, spmd_comm comm,
                                      const spmd_process_list *group)
{
    spmd_group all = spmd_comm_group(library, comm);
    int *ranks = spmd_ranks_within(group, all);
    free(all);
    for (int i = 0; i < group->size; i++)
        if (ranks[i] == SPMD_NO_POSITION)
            spmd_stop("a group has a process that its communicator lacks");
    return ranks;
}

static inline spmd_comm spmd_comm_create(const spmd_library *library, spmd_comm comm,
                                         spmd_group group)
{
    const spmd_process_list *own = spmd_open_group(group);
    free(spmd_ranks_in_comm(library, comm, own));
    return library->split(comm, own->rank < 0 ? -1 : own->members[0], own->rank);
}

static inline spmd_comm spmd_comm_create_group(const spmd_library *library, spmd_comm comm,
                                               spmd_group group, int tag)
{
    const spmd_process_list *own = spmd_open_group(group);
    if (tag < 0)
        spmd_stop("the tag for a new communicator is negative");
    int *ranks = spmd_ranks_in_comm(library, comm, own);
    spmd_comm result = own->rank < 0 ? NULL : library->assemble(comm, ranks, own->size, tag);
    free(ranks);
    return result;
}

/* Processes with one host name share a machine. */
static inline spmd_comm spmd_split_shared(const spmd_library *library, spmd_comm comm, bool joins,
                                          int key)
{
    char own[SPMD_NAME_BYTES] = {0};
    spmd_get_processor_name(own, &(int32_t){0});
    char *names = spmd_new(library->size(comm), sizeof own);
    spmd_allgatherv(library, comm, spmd_dense(own, sizeof own, SPMD_U8),
                    spmd_parts_of(spmd_dense(names, sizeof own, SPMD_U8), NULL, NULL, NULL),
                    SPMD_BLOCKING);
    int first = 0;
    while (strcmp(names + (size_t)first * sizeof own, own) != 0)
        first++;
    free(names);
    return library->split(comm, joins ? first : -1, key);
}

/* Some of the processes could not find each other without the help of the others. */
static inline spmd_comm spmd_comm_join(const spmd_library *library, const void *id, int size,
                                       int rank, spmd_comm world, spmd_comm self)
{
    (void)id;
    if (rank < 0 || rank >= size)
        spmd_stop("a process joins a communicator with a rank outside it");
    if (size != 1 && size != library->size(world))
        spmd_stop(
            "only all processes, or one, can join a communicator by its id; split one instead");
    return library->split(size == 1 ? self : world, 0, rank);
}

/* Stands for a communicator until its first collective, in which the members make it. */
typedef struct spmd_subset {
    const void *owner;
    struct spmd_subset *next;
    const spmd_library *library;
    spmd_comm parent;
    int start;
    int stride;
    int size;
    int rank;
    spmd_comm formed;
} spmd_subset;
static spmd_subset *spmd_subsets;

static inline spmd_subset *spmd_subset_of(spmd_comm comm)
{
    return comm && SPMD_LOAD(const void *, comm) == &spmd_subsets ? comm : NULL;
}

static inline spmd_comm spmd_comm_subset(const spmd_library *library, spmd_comm comm, int start,
                                         int stride, int size)
{
    int all = library->size(comm);
    int64_t last = start + (int64_t)stride * (size - (int64_t)1);
    stride = size == 1 ? 1 : stride;
    if (size < 1 || !stride || start < 0 || start >= all || last < 0 || last >= all)
        spmd_stop("a subset does not lie within its communicator");
    if (size == all && stride == 1)
        return comm;
    int rank = spmd_strided_position(library->rank(comm), start, stride, size);
    if (rank < 0)
        return NULL;
    for (spmd_subset *known = spmd_subsets; known; known = known->next)
        if (known->parent == comm && known->start == start && known->stride == stride &&
            known->size == size)
            return known;
    spmd_subset *subset = spmd_new(1, sizeof *subset);
    *subset =
        (spmd_subset){&spmd_subsets, spmd_subsets, library, comm, start, stride, size, rank, NULL};
    return spmd_subsets = subset;
}

/* The target's own communicator. `is_met` says whether all members come here, and may block. */
static inline spmd_comm spmd_formed(spmd_comm comm, bool is_met)
{
    enum {
        SPMD_SUBSET_TAG = 32767
    };
    spmd_subset *subset = spmd_subset_of(comm);
    if (!subset || subset->formed)
        return subset ? subset->formed : comm;
    if (!is_met && subset->size > 1)
        spmd_stop("the first use of a subset of a communicator must be a blocking collective");
    int *ranks = spmd_new(subset->size, sizeof *ranks);
    for (int i = 0; i < subset->size; i++)
        ranks[i] = subset->start + i * subset->stride;
    subset->formed =
        subset->library->assemble(subset->parent, ranks, subset->size, SPMD_SUBSET_TAG);
    free(ranks);
    return subset->formed;
}

static inline int spmd_subset_rank(const spmd_library *library, spmd_comm comm)
{
    return spmd_subset_of(comm) ? spmd_subset_of(comm)->rank : library->rank(comm);
}

static inline int spmd_subset_size(const spmd_library *library, spmd_comm comm)
{
    return spmd_subset_of(comm) ? spmd_subset_of(comm)->size : library->size(comm);
}

/* For a communicator that is about to be destroyed, since another may get its address. */
static inline void spmd_forget_subsets(spmd_comm comm)
{
    for (spmd_subset *known = spmd_subsets; known; known = known->next)
        if (known->parent == comm)
            known->parent = NULL;
}

#endif
