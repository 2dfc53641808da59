/* The operations that make communicators. Each collective one comes down to a split. */
#include "simulator/actions.h"
#include "simulator/faults.h"
#include "simulator/resources.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SIZE_OF_JOIN_ID = 128
};

static bool read_subgroup(struct process *process, const struct comm *comm,
                          const struct group **group)
{
    struct group whole = group_of(comm);
    *group = spmd_read_group(process, 1);
    return *group && (spmd_is_subgroup(process->machine, *group, &whole) ||
                      spmd_reject_arguments(process, "a group with a process that is not in the "
                                                     "communicator"));
}

/* The communicator that processes find by a key, and not by a handle. `is_new` tells that it
 * needs its members. */
static struct comm *find_venue(struct process *process, uint64_t key, uint32_t size, bool *is_new)
{
    struct machine *machine = process->machine;
    key = hash_word(hash_word(key, process->current->op->kind), process->current->model);
    struct comm *comm = spmd_map_get(&machine->venues, key);
    *is_new = !comm || (comm->completed && process->current->op->kind == OP_COMM_JOIN);
    if (*is_new) {
        comm = spmd_create_comm(machine, process->current->model, size);
        spmd_map_put(machine->arena, &machine->venues, key, comm);
    }
    return comm;
}

bool spmd_find_group_venue(struct process *process, struct membership *membership)
{
    const struct group *group = NULL;
    int64_t tag = 0;
    if (!spmd_read_comm(process, membership) || !read_subgroup(process, membership->comm, &group) ||
        !spmd_read_in_range(process, ROLE_TAG, "tag", 0, INT32_MAX, &tag))
        return false;
    int64_t rank = spmd_rank_in_group(group, process->rank);
    if (rank < 0) {
        *results_of(process, process->current) = plain_cell(0);
        process->left_out_at = process->current;
        return false;
    }
    bool is_new = false;
    uint64_t key = hash_word(spmd_hash_group(group), address_key(membership->comm));
    *membership = (struct membership){
        find_venue(process, hash_word(key, (uint64_t)tag), group->size, &is_new), (uint32_t)rank};
    if (is_new)
        memcpy(membership->comm->members, group->members, group->size * sizeof *group->members);
    return true;
}

static bool read_join_id(struct process *process, uint64_t *key)
{
    struct array words;
    if (!spmd_open_array(process, 0, "bytes", SIZE_OF_JOIN_ID / 4, &words))
        return false;
    for (int64_t i = 0; i < SIZE_OF_JOIN_ID / 4; i++)
        *key = hash_word(*key, (uint64_t)spmd_relied_entry(&words, i));
    return is_running(process);
}

bool spmd_find_join_venue(struct process *process, struct membership *membership)
{
    struct machine *machine = process->machine;
    struct cell size = *operand_of(process, process->current, 1);
    struct cell rank = *operand_of(process, process->current, 2);
    uint64_t key = 0;
    if (!spmd_require_running(process) || !spmd_check_range(process, size, "size", 1, INT32_MAX) ||
        !spmd_check_rank(process, rank, "rank", size.bits) || !read_join_id(process, &key))
        return false;
    if (size.bits > machine->process_count) {
        spmd_give_up(process, "the communicator has more members than there are processes");
        return false;
    }
    bool is_new = false;
    struct comm *comm = find_venue(process, key, (uint32_t)size.bits, &is_new);
    /* Until they come, the others are taken to be its neighbours. */
    for (uint32_t i = 0; is_new && i < comm->size; i++)
        comm->members[i] = (process->rank + machine->process_count - (uint32_t)rank.bits + i) %
                           machine->process_count;
    if (comm->size != size.bits || comm->joined[rank.bits]) {
        spmd_blame_process(process, RULE_COLLECTIVE_ARGUMENT, "passes %s the %s %" PRId64 ", %s",
                           name_of(process->current), comm->size != size.bits ? "size" : "rank",
                           comm->size != size.bits ? size.bits : rank.bits,
                           comm->size != size.bits ? "unlike another process"
                                                   : "as another process does");
        spmd_stop_at_fault(process);
        return false;
    }
    comm->members[rank.bits] = process->rank;
    *membership = (struct membership){comm, (uint32_t)rank.bits};
    return true;
}

static bool read_group_as_split(struct request *call)
{
    if (!read_subgroup(call->process, call->comm, &call->group))
        return false;
    int64_t rank = spmd_rank_in_group(call->group, call->process->rank);
    call->arguments[0] = plain_cell(rank < 0 ? rank : call->group->members[0]);
    call->arguments[1] = plain_cell(rank);
    call->arguments[2] = plain_cell((int64_t)spmd_hash_group(call->group));
    return true;
}

bool spmd_read_split(struct request *call)
{
    const struct step *step = call->step;
    enum op_kind kind = step->op->kind;
    if (kind == OP_COMM_CREATE)
        return read_group_as_split(call);
    if (kind == OP_CART_CREATE || kind == OP_CART_SUB)
        return kind == OP_CART_CREATE ? spmd_read_new_grid(call) : spmd_read_subgrid(call);
    if (kind == OP_COMM_CREATE_GROUP || kind == OP_COMM_JOIN)
        return true;
    for (uint32_t i = 1; i < step->op->operand_count && step->roles[i] != ROLE_CONFIG; i++)
        call->arguments[i - 1] = plain_cell(spmd_relied_operand(call->process, i));
    if (kind == OP_COMM_SPLIT_SHARED)
        call->arguments[0].bits = call->arguments[0].bits ? 0 : -1;
    if (kind == OP_COMM_DUP)
        call->grid = call->comm->grid;
    return true;
}

/* The arguments of each call have become its colour and key. */
static int compare_calls(const void *left, const void *right)
{
    const struct request *first = *(struct request *const *)left;
    const struct request *second = *(struct request *const *)right;
    for (unsigned i = 0; i < 2; i++)
        if (first->arguments[i].bits != second->arguments[i].bits)
            return first->arguments[i].bits < second->arguments[i].bits ? -1 : 1;
    return first->rank < second->rank ? -1 : first->rank > second->rank;
}

/* In the set of a start, a stride and a size; -1 outside it. */
static int64_t position_in_set(const struct cell *set, int64_t rank)
{
    int64_t distance = rank - set[0].bits;
    int64_t position = set[1].bits ? distance / set[1].bits : 0;
    return position * set[1].bits == distance && position >= 0 && position < set[2].bits ? position
                                                                                         : -1;
}

static void place_in_team(struct request *call)
{
    int64_t position = position_in_set(call->arguments, call->rank);
    call->arguments[0].bits = position < 0 ? -1 : 0;
    call->arguments[1].bits = position;
}

void spmd_make_comms(struct machine *machine, const struct meeting *meeting)
{
    uint32_t size = meeting->comm->size;
    struct request **calls = spmd_copy(machine->arena, meeting->calls, size * sizeof *calls);
    for (uint32_t i = 0; i < size && calls[0]->step->op->kind == OP_COMM_SPLIT_STRIDED; i++)
        place_in_team(calls[i]);
    qsort(calls, size, sizeof *calls, compare_calls);
    for (uint32_t first = 0, end = 0; first < size; first = end) {
        while (end < size && calls[end]->arguments[0].bits == calls[first]->arguments[0].bits)
            end++;
        if (calls[first]->arguments[0].bits < 0)
            continue;
        struct comm *comm = spmd_create_comm(machine, meeting->comm->model, end - first);
        comm->origin = calls[first]->step;
        comm->grid = calls[first]->grid;
        for (uint32_t i = first; i < end; i++) {
            struct process *process = calls[i]->process;
            comm->members[i - first] = process->rank;
            calls[i]->result =
                spmd_add_resource(process, (struct resource){.tag = TAG_COMM,
                                                             .origin = calls[i]->step,
                                                             .membership = {comm, i - first}});
        }
    }
}

static struct cell subset_handle(struct process *process, const struct comm *whole,
                                 const struct cell *set, uint32_t rank)
{
    struct machine *machine = process->machine;
    uint64_t key = address_key(whole);
    for (unsigned i = 0; i < 3; i++)
        key = hash_word(key, (uint64_t)set[i].bits);
    bool is_new = false;
    struct comm *comm = find_venue(process, key, (uint32_t)set[2].bits, &is_new);
    for (uint32_t i = 0; is_new && i < comm->size; i++)
        comm->members[i] = whole->members[set[0].bits + i * set[1].bits];
    if (is_new)
        comm->handles = NEW_ARRAY(machine->arena, struct cell, comm->size);
    if (!comm->handles[rank].bits)
        comm->handles[rank] = spmd_add_resource(
            process, (struct resource){.tag = TAG_COMM, .membership = {comm, rank}});
    return comm->handles[rank];
}

void spmd_run_comm_subset(struct process *process, struct step *step)
{
    struct membership membership;
    struct cell set[3];
    for (uint32_t i = 0; i < 3; i++)
        set[i] = *operand_of(process, step, 1 + i);
    if (!spmd_read_comm(process, &membership))
        return;
    uint32_t size = membership.comm->size;
    if (set[2].bits == 1)
        set[1] = plain_cell(1);
    struct cell last = make_cell(set[0].bits + (set[2].bits - 1) * set[1].bits,
                                 mix_marks(mix_marks(set[0].mark, set[1].mark), set[2].mark));
    if (!spmd_check_rank(process, set[0], "start", size) ||
        !spmd_check_range(process, set[2], "size", 1, size) ||
        !spmd_check_rank(process, last, "set that ends at the rank", size) ||
        (!set[1].bits && !spmd_reject_arguments(process, "the stride 0")))
        return;
    int64_t rank = position_in_set(set, membership.rank);
    if (rank < 0)
        process->left_out_at = step;
    *results_of(process, step) = rank < 0 ? plain_cell(0)
                                 : set[2].bits == size && set[1].bits == 1
                                     ? *operand_of(process, step, 0)
                                     : subset_handle(process, membership.comm, set, (uint32_t)rank);
}
