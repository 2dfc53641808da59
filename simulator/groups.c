/* Groups: ordered sets of processes. */
#include "simulator/actions.h"
#include "simulator/faults.h"
#include "simulator/resources.h"

#include <inttypes.h>

enum likeness {
    IDENTICAL,
    CONGRUENT,
    SIMILAR,
    UNEQUAL,
};

const struct group *spmd_read_group(struct process *process, uint32_t operand)
{
    static const struct group empty = {0};
    struct cell handle = *operand_of(process, process->current, operand);
    if (!spmd_require_running(process))
        return NULL;
    if (has_tag(handle.bits, TAG_EMPTY_GROUP)) {
        spmd_rely_on(process, handle.mark);
        return &empty;
    }
    const struct resource *resource = spmd_find_resource(process, handle, TAG_GROUP);
    return resource ? resource->group : NULL;
}

int64_t spmd_rank_in_group(const struct group *group, uint32_t process)
{
    if (process < group->size && group->members[process] == process)
        return process;
    for (uint32_t i = 0; i < group->size; i++)
        if (group->members[i] == process)
            return i;
    return NO_POSITION;
}

uint64_t spmd_hash_group(const struct group *group)
{
    return group->size ? spmd_hash_bytes(0, group->members, group->size * sizeof(uint32_t)) : 0;
}

/* A flag for each process, in a block of the machine. */
static bool *take_flags(struct machine *machine, const struct group *set)
{
    size_t count = machine->process_count;
    bool *flags = memset(spmd_take_block(machine, count), 0, count);
    for (uint32_t i = 0; set && i < set->size; i++)
        flags[set->members[i]] = true;
    return flags;
}

bool spmd_is_subgroup(struct machine *machine, const struct group *part, const struct group *whole)
{
    bool *is_in_whole = take_flags(machine, whole);
    bool is_subgroup = true;
    for (uint32_t i = 0; i < part->size; i++)
        is_subgroup &= is_in_whole[part->members[i]];
    spmd_return_block(machine, is_in_whole, machine->process_count);
    return is_subgroup;
}

static void return_group(struct process *process, struct group group)
{
    const struct step *step = process->current;
    if (!is_running(process))
        return;
    process->machine->steps += group.size / 8;
    *results_of(process, step) =
        !group.size ? plain_cell(make_handle(TAG_EMPTY_GROUP, 0))
                    : spmd_add_resource(
                          process, (struct resource){.tag = TAG_GROUP,
                                                     .origin = step,
                                                     .group = spmd_copy(process->machine->arena,
                                                                        &group, sizeof group)});
}

void spmd_run_comm_group(struct process *process, struct step *step)
{
    struct membership membership;
    (void)step;
    if (spmd_read_comm(process, &membership))
        return_group(process, group_of(membership.comm));
}

/* The process that has this rank, or NULL if the current one has stopped. */
static const uint32_t *find_member(struct process *process, const struct group *group,
                                   struct cell rank)
{
    return spmd_check_rank(process, rank, "rank", group->size) && group->members
               ? &group->members[rank.bits]
               : NULL;
}

struct selection {
    struct process *process;
    const struct group *from;
    struct group chosen;
    bool *is_chosen; /* By process. */
};

static bool select_rank(struct selection *selection, struct cell rank)
{
    const uint32_t *member = find_member(selection->process, selection->from, rank);
    if (!member)
        return false;
    if (selection->is_chosen[*member])
        return spmd_reject_arguments(selection->process, "the rank %" PRId64 " twice", rank.bits);
    selection->is_chosen[*member] = true;
    selection->chosen.members[selection->chosen.size++] = *member;
    return true;
}

static bool select_range(struct selection *selection, const struct array *entries, int64_t index)
{
    struct cell rank = spmd_entry_of(entries, 3 * index);
    int64_t last = spmd_relied_entry(entries, 3 * index + 1);
    int64_t stride = spmd_relied_entry(entries, 3 * index + 2);
    spmd_rely_on(selection->process, rank.mark);
    if (!stride || (stride > 0 ? rank.bits > last : rank.bits < last))
        return spmd_reject_arguments(
            selection->process, "the stride %" PRId64 " for a range from %" PRId64 " to %" PRId64,
            stride, rank.bits, last);
    for (; stride > 0 ? rank.bits <= last : rank.bits >= last; rank.bits += stride)
        if (!select_rank(selection, rank))
            return false;
    return true;
}

/* Adds the members of `from` whose flag is as wanted. */
static void add_members(struct group *group, const struct group *from, const bool *flags,
                        bool wanted)
{
    for (uint32_t i = 0; i < from->size; i++)
        if (flags[from->members[i]] == wanted)
            group->members[group->size++] = from->members[i];
}

void spmd_run_group_select(struct process *process, struct step *step)
{
    struct machine *machine = process->machine;
    const struct group *from = spmd_read_group(process, 0);
    struct cell count = *operand_of(process, step, 1);
    bool has_ranges = spmd_has_flag(step->op, "hasRanges");
    struct array entries;
    if (!from || !spmd_check_range(process, count, "count", 0, from->size) ||
        !spmd_open_array(process, 2, "ranks", count.bits * (has_ranges ? 3 : 1), &entries))
        return;
    struct selection selection = {process,
                                  from,
                                  {NEW_ARRAY(machine->arena, uint32_t, from->size), 0},
                                  take_flags(machine, NULL)};
    for (int64_t i = 0; i < count.bits; i++)
        if (has_ranges ? !select_range(&selection, &entries, i)
                       : !select_rank(&selection, spmd_entry_of(&entries, i)))
            break;
    if (spmd_has_flag(step->op, "isExcluding")) {
        selection.chosen.size = 0;
        add_members(&selection.chosen, from, selection.is_chosen, false);
    }
    spmd_return_block(machine, selection.is_chosen, machine->process_count);
    return_group(process, selection.chosen);
}

void spmd_run_group_combine(struct process *process, struct step *step)
{
    struct machine *machine = process->machine;
    const struct group *first = spmd_read_group(process, 0);
    const struct group *second = first ? spmd_read_group(process, 1) : NULL;
    if (!second)
        return;
    const struct spmd_string *way = op_attr(step->op, "stringAttr")->text;
    bool is_union = string_is(way, "UNION");
    bool *flags = take_flags(machine, is_union ? first : second);
    struct group group = {NEW_ARRAY(machine->arena, uint32_t, first->size + second->size), 0};
    add_members(&group, first, flags, !string_is(way, "DIFFERENCE"));
    if (is_union)
        add_members(&group, second, flags, false);
    spmd_return_block(machine, flags, machine->process_count);
    return_group(process, group);
}

void spmd_run_group_query(struct process *process, struct step *step)
{
    const struct group *group = spmd_read_group(process, 0);
    if (group)
        *results_of(process, step) =
            plain_cell(step->op->kind == OP_GROUP_SIZE ? group->size
                                                       : spmd_rank_in_group(group, process->rank));
}

void spmd_run_group_translate(struct process *process, struct step *step)
{
    const struct group *from = spmd_read_group(process, 0);
    const struct group *to = from ? spmd_read_group(process, 2) : NULL;
    struct cell rank = *operand_of(process, step, 1);
    if (!to)
        return;
    const uint32_t *member = rank.bits == NULL_PEER ? NULL : find_member(process, from, rank);
    if (member)
        rank.bits = spmd_rank_in_group(to, *member);
    process->machine->steps += to->size / 8;
    *results_of(process, step) = rank;
}

static enum likeness compare(struct machine *machine, struct group first, struct group second,
                             enum likeness if_equal)
{
    if (first.size != second.size || !spmd_is_subgroup(machine, &first, &second))
        return UNEQUAL;
    return first.size && memcmp(first.members, second.members, first.size * sizeof(uint32_t)) != 0
               ? SIMILAR
               : if_equal;
}

void spmd_run_group_compare(struct process *process, struct step *step)
{
    const struct group *first = spmd_read_group(process, 0);
    const struct group *second = first ? spmd_read_group(process, 1) : NULL;
    if (second)
        *results_of(process, step) =
            plain_cell(compare(process->machine, *first, *second, IDENTICAL));
}

void spmd_run_comm_compare(struct process *process, struct step *step)
{
    struct membership first;
    struct membership second;
    if (spmd_read_comm(process, &first) &&
        spmd_find_comm(process, *operand_of(process, step, 1), &second))
        *results_of(process, step) =
            plain_cell(compare(process->machine, group_of(first.comm), group_of(second.comm),
                               first.comm == second.comm ? IDENTICAL : CONGRUENT));
}
