/* Compares the arguments that the members of a collective pass. */
#include "simulator/faults.h"

#include <inttypes.h>

static void explain_difference(struct fault *fault, const struct request *left,
                               const struct request *right, enum role role)
{
    if (!fault)
        return;
    if (left->step == right->step) {
        fault->value = spmd_operand_for(left->step->op, role);
    } else {
        struct traveller travellers[] = {{left->process, left->trace_length},
                                         {right->process, right->trace_length}};
        struct divergence divergence = spmd_find_divergence(travellers, left->comm);
        spmd_explain_divergence(fault, travellers, &divergence);
        spmd_note_fault(fault, right->step->op, "rank %u calls it here", right->process->rank);
        PUSH(left->process->machine->arena, fault->involved, right->step->op);
    }
    if (left->step->is_blocking)
        spmd_note_call_path(fault->finding, left->process);
}

/* Returns false, as do the comparisons that have reported a difference. */
static bool report_argument(const struct request *left, const struct request *right, enum role role,
                            const char *what, const char *first, const char *second)
{
    explain_difference(spmd_add_fault(left->process->machine, RULE_COLLECTIVE_ARGUMENT, left->step,
                                      "%s gets the %s %s on rank %u but %s on rank %u",
                                      name_of(left->step), what, first, left->process->rank, second,
                                      right->process->rank),
                       left, right, role);
    return false;
}

static bool numbers_agree(const struct request *left, const struct request *right, enum role role,
                          const char *what, int64_t first, int64_t second)
{
    struct spmd_arena *arena = left->process->machine->arena;
    return first == second ||
           report_argument(left, right, role, what, spmd_format(arena, "%" PRId64, first),
                           spmd_format(arena, "%" PRId64, second));
}

/* SHMEM's heaps stay symmetric only if all members release the same allocation. */
static bool allocations_agree(const struct request *first, const struct request *call)
{
    const struct request *calls[] = {first, call};
    const int64_t *numbers[2];
    for (unsigned i = 0; i < 2; i++) {
        const struct cell *address = spmd_find_role(calls[i]->process, calls[i]->step, ROLE_BUFFER);
        if (!address || !address->bits || is_doubtful(address->mark))
            return true;
        numbers[i] = spmd_map_get(&calls[i]->process->allocations, (uint64_t)address->bits);
    }
    return !numbers[0] || !numbers[1] ||
           numbers_agree(first, call, ROLE_BUFFER, "allocation numbered", *numbers[0], *numbers[1]);
}

static bool parts_match(struct part left, struct part right)
{
    return left.bytes == right.bytes &&
           spmd_have_same_signature(left.datatype, right.datatype, left.bytes);
}

static bool has_count_for_each(const struct step *step)
{
    return has_role(step, ROLE_COUNTS) || has_role(step, ROLE_RECV_COUNTS);
}

/* With one count for all, every buffer must match any one of them. */
static bool data_agrees(const struct request *first, const struct request *call)
{
    struct machine *machine = call->process->machine;
    struct part expected = spmd_part_of(first->send.datatype ? &first->send : &first->recv, 0);
    for (unsigned side = 0; side < 2; side++) {
        struct part part = spmd_part_of(side ? &call->recv : &call->send, 0);
        if (part.datatype && !parts_match(expected, part))
            return report_argument(first, call, ROLE_COUNT, "data",
                                   spmd_describe_data(machine, expected),
                                   spmd_describe_data(machine, part));
    }
    return true;
}

static bool calls_agree(const struct request *first, const struct request *call)
{
    struct machine *machine = call->process->machine;
    const struct step *step = call->step;
    if (!allocations_agree(first, call))
        return false;
    if (has_role(step, ROLE_BYTES))
        return numbers_agree(first, call, ROLE_BYTES, "size", first->arguments[0].bits,
                             call->arguments[0].bits);
    if (step->op->kind == OP_COMM_SPLIT_STRIDED)
        return numbers_agree(first, call, ROLE_START, "start", first->arguments[0].bits,
                             call->arguments[0].bits) &&
               numbers_agree(first, call, ROLE_STRIDE, "stride", first->arguments[1].bits,
                             call->arguments[1].bits) &&
               numbers_agree(first, call, ROLE_TEAM_SIZE, "team size", first->arguments[2].bits,
                             call->arguments[2].bits);
    if (call->shape && strcmp(first->shape, call->shape) != 0)
        return report_argument(first, call, ROLE_INTEGERS, "dimensions", first->shape, call->shape);
    if (!numbers_agree(first, call, ROLE_ROOT, "root", first->peer, call->peer))
        return false;
    if (first->reduction.kind != call->reduction.kind ||
        first->reduction.function != call->reduction.function)
        return report_argument(first, call, ROLE_REDUCE_OP, "operator",
                               spmd_describe_reduction(machine, &first->reduction),
                               spmd_describe_reduction(machine, &call->reduction));
    return has_count_for_each(step) || data_agrees(first, call);
}

static bool pair_agrees(const struct request *sender, const struct request *receiver)
{
    struct machine *machine = sender->process->machine;
    struct part sent = spmd_part_sent(sender, receiver->rank);
    struct part received = spmd_part_of(&receiver->recv, sender->rank);
    machine->steps++;
    if (parts_match(sent, received))
        return true;
    explain_difference(
        spmd_add_fault(machine, RULE_COLLECTIVE_ARGUMENT, receiver->step,
                       "in %s, rank %u sends %s to rank %u, which receives %s from it",
                       name_of(receiver->step), sender->process->rank,
                       spmd_describe_data(machine, sent), receiver->process->rank,
                       spmd_describe_data(machine, received)),
        receiver, sender, has_role(receiver->step, ROLE_COUNT) ? ROLE_COUNT : ROLE_RECV_COUNT);
    return false;
}

static bool pairs_agree(struct request *const *calls, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++) {
        bool has_one_sender = calls[i]->step->op->kind == OP_SCATTERV;
        uint32_t first = has_one_sender ? (uint32_t)calls[i]->peer : 0;
        uint32_t end = !calls[i]->recv.datatype ? 0 : has_one_sender ? first + 1 : size;
        for (uint32_t j = first; j < end; j++)
            if (!pair_agrees(calls[j], calls[i]))
                return false;
    }
    return true;
}

static const char *describe_group(struct machine *machine, const struct group *group)
{
    enum {
        MOST_LISTED = 8
    };
    struct spmd_text text = {.arena = machine->arena};
    append_char(&text, '{');
    for (uint32_t i = 0; i < group->size && i < MOST_LISTED; i++)
        spmd_append_format(&text, "%s%u", i ? ", " : "", group->members[i]);
    append_string(&text, group->size > MOST_LISTED ? ", ...}" : "}");
    return spmd_finish_text(&text);
}

static bool same_group(const struct request *left, const struct request *right)
{
    struct machine *machine = left->process->machine;
    return left->arguments[2].bits == right->arguments[2].bits ||
           report_argument(left, right, ROLE_GROUP, "group", describe_group(machine, left->group),
                           describe_group(machine, right->group));
}

/* Whoever passes a group must agree with its first member, and that one with all the others. */
static bool groups_agree(struct machine *machine, struct request *const *calls, uint32_t size)
{
    size_t bytes = machine->process_count * sizeof *calls;
    const struct request **by_process = spmd_take_block(machine, bytes);
    for (uint32_t i = 0; i < size; i++)
        by_process[calls[i]->process->rank] = calls[i];
    bool agree = true;
    for (uint32_t i = 0; agree && i < size; i++) {
        const struct group *group = calls[i]->group;
        bool is_first = group->size && group->members[0] == calls[i]->process->rank;
        for (uint32_t j = 0; agree && j < group->size && (is_first || !j); j++)
            agree = same_group(calls[i], by_process[group->members[j]]);
    }
    spmd_return_block(machine, by_process, bytes);
    return agree;
}

bool spmd_members_agree(struct machine *machine, const struct meeting *meeting)
{
    struct request *const *calls = meeting->calls;
    uint32_t size = meeting->comm->size;
    for (uint32_t i = 0; i < size; i++)
        if (!calls_agree(calls[0], calls[i]))
            return false;
    if (calls[0]->group)
        return groups_agree(machine, calls, size);
    return !has_count_for_each(calls[0]->step) || pairs_agree(calls, size);
}
