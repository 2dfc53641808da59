/* Says why the processes of a run cannot go on. */
#include "simulator/faults.h"

#include <inttypes.h>

enum {
    MOST_PLACES = 6
};

static bool is_done(const struct process *process)
{
    return process->state == PROCESS_ENDED || process->current->op->kind == OP_FINALIZE;
}

static struct traveller traveller_of(const struct process *process, const struct request *call)
{
    return (struct traveller){process, call ? call->trace_length : process->trace.count};
}

/* `comm` is that of the collective at fault, or NULL. */
static void note_places(struct machine *machine, struct fault *fault, bool *is_noted,
                        const struct comm *comm, const char *suffix)
{
    for (uint32_t i = 0, places = 0; i < machine->process_count && places < MOST_PLACES; i++) {
        const struct process *process = &machine->processes[i];
        if (is_noted[i])
            continue;
        bool *is_here = NEW_ARRAY(machine->arena, bool, machine->process_count);
        uint32_t count = 0;
        for (uint32_t j = i; j < machine->process_count; j++) {
            is_here[j] = !is_noted[j] && machine->processes[j].current == process->current;
            is_noted[j] |= is_here[j];
            count += is_here[j];
        }
        const char *ranks = spmd_describe_ranks(machine, is_here);
        bool is_elsewhere = comm && !is_done(process) &&
                            process->blocker->kind == REQUEST_COLLECTIVE &&
                            process->blocker->comm != comm;
        if (process->state == PROCESS_ENDED)
            spmd_note_fault(fault, process->current->op, "%s end%s here%s", ranks,
                            count == 1 ? "s" : "", suffix);
        else
            spmd_note_fault(fault, process->current->op, "%s wait%s in %s%s%s", ranks,
                            count == 1 ? "s" : "", name_of(process->current),
                            is_elsewhere ? " on another communicator" : "", suffix);
        places++;
    }
}

/* Whether the process made this very call as the same collective of the communicator. */
static bool has_made(const struct process *process, const struct event *call)
{
    for (size_t i = process->trace.count; i--;)
        if (process->trace.items[i].comm == call->comm &&
            process->trace.items[i].value == call->value)
            return process->trace.items[i].step == call->step;
    return false;
}

static void report_order(struct machine *machine, const struct meeting *meeting,
                         const struct request *call, uint32_t astray)
{
    const struct comm *comm = meeting->comm;
    const struct request *other = meeting->calls[astray];
    struct traveller travellers[] = {
        traveller_of(call->process, call),
        traveller_of(&machine->processes[comm->members[astray]], other)};
    struct divergence divergence = spmd_find_divergence(travellers, comm);
    /* An extra call in the branch is the fault, even if it met a later one of the other process. */
    const struct event *extra = divergence.first_calls[1] ? NULL : divergence.first_calls[0];
    if (extra && has_made(travellers[1].process, extra))
        extra = NULL;
    const struct step *subject = extra ? extra->step : call->step;
    bool *reached = NEW_ARRAY(machine->arena, bool, machine->process_count);
    bool *missing = NEW_ARRAY(machine->arena, bool, machine->process_count);
    for (uint32_t i = 0; i < comm->size; i++) {
        uint32_t rank = comm->members[i];
        reached[rank] = extra ? has_made(&machine->processes[rank], extra)
                              : meeting->calls[i] &&
                                    spmd_calls_match(machine, subject, meeting->calls[i]->step);
        missing[rank] = !reached[rank];
    }
    struct fault *fault =
        spmd_add_fault(machine, RULE_COLLECTIVE_ORDER, subject, "%s is reached by %s but not by %s",
                       name_of(subject), spmd_describe_ranks(machine, reached),
                       spmd_describe_ranks(machine, missing));
    if (!fault)
        return;
    fault->blocks = true;
    spmd_explain_divergence(fault, travellers, &divergence);
    if (call->process->current == subject)
        spmd_note_call_path(fault->finding, call->process);
    if (other && other->step->op->kind == call->step->op->kind &&
        other->step->is_blocking != call->step->is_blocking)
        spmd_note_fault(fault, other->step->op,
                        "rank %u calls the %sblocking form, which does not match",
                        other->process->rank, other->step->is_blocking ? "" : "non-");
    if (other && other->task && !other->step->is_blocking)
        spmd_note_fault(fault, other->step->op, "rank %u calls %s in its place",
                        other->process->rank, name_of(other->step));
    if (other)
        PUSH(machine->arena, fault->involved, other->step->op);
    for (uint32_t i = 0; i < machine->process_count; i++)
        reached[i] = !missing[i];
    note_places(machine, fault, reached, comm, " instead");
}

/* Reports the meeting if some member has called something else, or will never call anything. */
static bool diagnose_meeting(struct machine *machine, const struct meeting *meeting)
{
    const struct request *call = NULL;
    for (uint32_t i = 0; i < meeting->comm->size; i++)
        if (meeting->calls[i] && (!call || (call->step->op->kind == OP_FINALIZE &&
                                            meeting->calls[i]->step->op->kind != OP_FINALIZE)))
            call = meeting->calls[i];
    for (uint32_t i = 0; call && i < meeting->comm->size; i++) {
        const struct request *other = meeting->calls[i];
        const struct process *process = &machine->processes[meeting->comm->members[i]];
        bool is_gone = call->step->op->kind == OP_FINALIZE ? process->state == PROCESS_ENDED
                                                           : is_done(process);
        if (other ? !spmd_calls_match(machine, call->step, other->step) : is_gone) {
            report_order(machine, meeting, call, i);
            return true;
        }
    }
    return false;
}

const struct process *spmd_find_awaited(const struct process *process)
{
    const struct request *request = process->state == PROCESS_ENDED ? NULL : process->blocker;
    if (!request)
        return NULL;
    const struct process *all = process->machine->processes;
    const struct comm *comm = request->comm;
    if (request->kind != REQUEST_COLLECTIVE)
        return request->peer < 0 ? NULL : &all[comm->members[request->peer]];
    for (uint32_t i = 0; i < comm->size; i++)
        if (comm->joined[i] == comm->completed)
            return &all[comm->members[i]];
    return NULL;
}

const struct process *spmd_find_wait_cycle(const struct process *process)
{
    const struct process *milestone = NULL;
    for (uint32_t length = 1; process && process != milestone; length++) {
        if (!(length & (length - 1)))
            milestone = process;
        process = spmd_find_awaited(process);
    }
    return process;
}

/* Those that wait in a collective have usually only been held up by the others. */
static bool is_likelier_culprit(const struct process *process, const struct process *other)
{
    if (is_done(process) != is_done(other))
        return is_done(other);
    bool is_held_up = process->blocker->kind == REQUEST_COLLECTIVE;
    if (is_held_up != (other->blocker->kind == REQUEST_COLLECTIVE))
        return !is_held_up;
    return process->rank < other->rank;
}

/* Follows the waits, past those that merely queue behind the fault. */
static const struct process *find_culprit(const struct process *waiter)
{
    const struct process *first = spmd_find_wait_cycle(waiter);
    const struct process *culprit = waiter;
    const struct process *next = spmd_find_awaited(waiter);
    for (; next && !is_done(next) && culprit != first; next = spmd_find_awaited(next))
        culprit = next;
    if (culprit != first || !next || is_done(next))
        return culprit;
    for (; next && next != first; next = spmd_find_awaited(next))
        if (is_likelier_culprit(next, culprit))
            culprit = next;
    return culprit;
}

/* A message that has come but does not match is often the one that was meant. */
static void note_stray_message(struct fault *fault, const struct request *receive)
{
    for (const struct request *send = receive->process->sends.first; send; send = send->next) {
        bool is_on_comm = send->comm == receive->comm;
        if (receive->peer != ANY_SOURCE &&
            send->process->rank != receive->comm->members[receive->peer])
            continue;
        if (!is_on_comm)
            spmd_note_fault(fault, send->step->op,
                            "rank %u sends it a message here, but on another communicator",
                            send->process->rank);
        else
            spmd_note_fault(fault, send->step->op,
                            "rank %u sends it a message here, but with tag %d instead of %d",
                            send->process->rank, (int)send->tag, (int)receive->tag);
        return;
    }
}

static void note_unstarted_request(struct fault *fault, const struct request *waiting,
                                   const struct process *other)
{
    for (size_t i = 0; i < other->patterns.count; i++) {
        const struct request *pattern = other->patterns.items[i];
        if (!pattern->was_started && pattern->comm == waiting->comm &&
            pattern->kind != waiting->kind &&
            (pattern->peer == waiting->rank || pattern->peer == ANY_SOURCE)) {
            spmd_note_fault(fault, pattern->step->op,
                            "rank %u makes a persistent request here, but has not started it",
                            other->rank);
            return;
        }
    }
}

/* A loop whose state keeps changing might have ended after more rounds than a search runs. */
static void doubt_endless_polling(const struct machine *machine, struct fault *fault)
{
    for (uint32_t i = 0; machine->exploration && i < machine->process_count; i++) {
        const struct process *process = &machine->processes[i];
        if (process->state != PROCESS_POLLING || process->polling.is_spinning)
            continue;
        fault->finding->severity = SEVERITY_WARNING;
        spmd_note_fault(fault, process->current->op,
                        "unless rank %u gives up, which it has not after %" PRIu64 " tests",
                        process->rank, process->polling.failures);
        return;
    }
}

static void report_deadlock(struct machine *machine, const struct process *process)
{
    const struct request *request = process->blocker;
    const struct process *other = spmd_find_awaited(process);
    bool is_remote = op_has_trait(process->current->op, REMOTE);
    const char *whom = other ? spmd_format(machine->arena, "rank %u", other->rank) : "any rank";
    struct fault *fault = spmd_add_fault(
        machine, RULE_DEADLOCK, process->current, "rank %u waits for ever in %s for %s%s%s",
        process->rank, name_of(process->current),
        is_remote                          ? "a write from "
        : request->kind == REQUEST_RECEIVE ? "a message from "
                                           : "",
        whom, request->kind == REQUEST_SEND ? " to receive its message" : "");
    if (!fault)
        return;
    fault->blocks = true;
    if (other && other != process) {
        struct traveller travellers[] = {traveller_of(process, NULL), traveller_of(other, NULL)};
        struct divergence divergence = spmd_find_divergence(travellers, NULL);
        spmd_explain_divergence(fault, travellers, &divergence);
        PUSH(machine->arena, fault->involved, other->current->op);
    }
    if (request->step != process->current)
        spmd_note_fault(fault, request->step->op, "the operation starts here");
    if (request->kind == REQUEST_RECEIVE && !is_remote)
        note_stray_message(fault, request);
    if (other && request->kind != REQUEST_COLLECTIVE)
        note_unstarted_request(fault, request, other);
    spmd_note_call_path(fault->finding, process);
    bool *is_noted = NEW_ARRAY(machine->arena, bool, machine->process_count);
    is_noted[process->rank] = true;
    note_places(machine, fault, is_noted,
                request->kind == REQUEST_COLLECTIVE ? request->comm : NULL, "");
    doubt_endless_polling(machine, fault);
}

bool spmd_diagnose_standstill(struct machine *machine)
{
    const struct process *waiter = NULL;
    for (uint32_t i = 0; i < machine->process_count; i++) {
        const struct process *process = &machine->processes[i];
        if (process->state != PROCESS_ENDED && (!waiter || (is_done(waiter) && !is_done(process))))
            waiter = process;
    }
    /* A call that differs explains more than a finalize that is waited in because of it. */
    for (size_t i = machine->comms.count; i--;) {
        const struct comm *comm = machine->comms.items[i];
        if (comm->meetings.count &&
            diagnose_meeting(machine, comm->meetings.items[comm->first_open]))
            return true;
    }
    if (waiter)
        report_deadlock(machine, find_culprit(waiter));
    return waiter != NULL;
}
