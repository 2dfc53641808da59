/* Atomic regions and events, and the faults of threads that get in each other's way. */
#include "simulator/actions.h"
#include "simulator/threads.h"

enum {
    MOST_PLACES = 6
};

static const struct spmd_string *name_of_lock(const struct step *step)
{
    return op_attr(step->op, "lock")->text;
}

static struct lock *lock_of(struct process *process, const struct step *step)
{
    struct team *team = spmd_team_of(process);
    uint64_t key = address_key(name_of_lock(step));
    struct lock *lock = spmd_map_get(&team->locks, key);
    if (!lock) {
        lock = NEW(process->machine->arena, struct lock);
        spmd_map_put(process->machine->arena, &team->locks, key, lock);
    }
    return lock;
}

bool spmd_take_lock(struct process *process, struct lock *lock)
{
    struct thread *thread = process->team->loaded;
    if (lock->holder) {
        thread->wanted = lock;
        spmd_wait_in(process, &lock->waiters);
        return false;
    }
    lock->holder = thread;
    lock->taken_at = process->current;
    return true;
}

void spmd_release_lock(struct process *process, struct lock *lock)
{
    lock->holder = spmd_wake_first(process, &lock->waiters);
    if (!lock->holder)
        return;
    lock->holder->wanted = NULL;
    lock->taken_at = lock->holder->current;
}

static void stop_blocked(struct process *process, struct fault *fault)
{
    if (fault)
        fault->blocks = true;
    spmd_stop_at_fault(process);
}

void spmd_run_atomic_region(struct process *process, struct step *step)
{
    process->next = step->construct->bodies[0].first;
    if (process->skips.count)
        return;
    struct lock *lock = lock_of(process, step);
    struct thread *thread = process->team->loaded;
    if (lock->holder == thread) {
        struct fault *fault = spmd_blame_process(process, RULE_DEADLOCK,
                                                 "takes the lock \"%s\", which it holds already",
                                                 name_of_lock(step)->text);
        spmd_note_fault(fault, lock->taken_at->op, "it takes the lock here first");
        stop_blocked(process, fault);
        return;
    }
    /* Between two locks the others get a turn, so that an opposite order shows as a deadlock. */
    thread->has_let_others_go = thread->locks_held && !thread->has_let_others_go &&
                                process->team->ready.first && !process->is_in_operator;
    if (thread->has_let_others_go) {
        spmd_suspend(process, PROCESS_YIELDING);
        return;
    }
    thread->locks_held++;
    spmd_take_lock(process, lock);
    process->next = step->construct->bodies[0].first;
}

void spmd_run_atomic_region_end(struct process *process, struct step *step)
{
    const struct step *region = step->owner->step;
    size_t count = spmd_gather_operands(process, step, 0);
    if (count)
        memcpy(results_of(process, region), process->machine->scratch.items,
               count * sizeof(struct cell));
    process->next = step->owner->step + 1;
    if (process->skips.count)
        return;
    process->team->loaded->locks_held--;
    spmd_release_lock(process, lock_of(process, region));
}

void spmd_run_new_event(struct process *process, struct step *step)
{
    struct team *team = spmd_team_of(process);
    struct cell count = *operand_of(process, step, 0);
    if (team->counters.count == MOST_HANDLES)
        spmd_give_up(process, "the program has made too many events");
    if (!is_running(process) || !spmd_check_range(process, count, "count", 0, INT32_MAX))
        return;
    *results_of(process, step) = plain_cell(make_handle(TAG_EVENT, team->counters.count));
    PUSH(process->machine->arena, team->counters,
         (struct counter){.count = count.bits, .origin = step});
}

/* NULL if the process has stopped. */
static struct counter *find_counter(struct process *process)
{
    struct team *team = spmd_team_of(process);
    struct cell handle = *operand_of(process, process->current, 0);
    if (!has_tag(handle.bits, TAG_EVENT) || handle_index(handle.bits) >= team->counters.count) {
        spmd_reject_handle(process, RULE_INVALID_ARGUMENT, handle, "event");
        return NULL;
    }
    spmd_rely_on(process, handle.mark);
    struct counter *counter = &team->counters.items[handle_index(handle.bits)];
    if (!counter->freed_at)
        return counter;
    spmd_note_fault(spmd_blame_process(process, RULE_INVALID_ARGUMENT, "passes a freed event to %s",
                                       name_of(process->current)),
                    counter->freed_at->op, "it is freed here");
    spmd_stop_at_fault(process);
    return NULL;
}

void spmd_run_event(struct process *process, struct step *step)
{
    struct counter *counter = find_counter(process);
    if (!counter)
        return;
    if (step->op->kind == OP_SIGNAL_EVENT) {
        process->machine->progress++;
        counter->count += !spmd_wake_first(process, &counter->waiters);
    } else if (step->op->kind == OP_WAIT_EVENT && counter->count) {
        counter->count--;
    } else if (step->op->kind == OP_WAIT_EVENT) {
        spmd_wait_in(process, &counter->waiters);
        process->next = step + 1;
    } else if (counter->waiters.first) {
        spmd_note_fault(spmd_blame_process(process, RULE_INVALID_ARGUMENT,
                                           "frees an event that another thread waits for"),
                        counter->waiters.first->current->op, "that thread waits here");
        spmd_stop_at_fault(process);
    } else {
        counter->freed_at = step;
    }
}

bool spmd_check_sole_caller(struct process *process, const struct comm *comm)
{
    const struct team *team = process->team;
    for (size_t i = 0; has_other_threads(process) && i < team->threads.count; i++) {
        const struct thread *other = team->threads.items[i];
        const struct request *call = other == team->loaded ? NULL : other->awaited[0];
        if (!call || call->kind != REQUEST_COLLECTIVE || call->comm != comm)
            continue;
        struct fault *fault = spmd_blame_process(
            process, RULE_COLLECTIVE_ORDER,
            "calls %s while another of its threads is in a collective on the same communicator",
            name_of(process->current));
        spmd_note_fault(fault, call->step->op, "the other thread is in %s here",
                        name_of(call->step));
        if (fault)
            PUSH(process->machine->arena, fault->involved, call->step->op);
        stop_blocked(process, fault);
        return false;
    }
    return true;
}

static const char *describe_wait(struct spmd_arena *arena, const struct step *step)
{
    switch (step->op->kind) {
    case OP_WAIT_EVENT:
        return "a signal of the event";
    case OP_ATOMIC_REGION:
        return spmd_format(arena, "the lock \"%s\"", name_of_lock(step)->text);
    case OP_SECTIONS:
        return "its sections";
    case OP_PARALLEL:
    case OP_SCF_REDUCE:
        return "the iterations of this loop";
    default:
        return "its tasks";
    }
}

/* Those that wait for a lock often only queue behind its holder, and so do those that join. */
static unsigned blame_of(const struct thread *thread)
{
    if (thread->current->op->kind == OP_WAIT_EVENT)
        return 2;
    if (thread->current->op->kind != OP_ATOMIC_REGION)
        return 0;
    const struct thread *holder = thread->wanted->holder;
    return holder->wanted && thread->locks_held ? 3 : 1;
}

static void note_other_threads(struct process *process, struct fault *fault)
{
    const struct team *team = process->team;
    const struct step *noted[MOST_PLACES] = {process->current};
    for (size_t i = 0, count = 1; i < team->threads.count && count < MOST_PLACES; i++) {
        const struct thread *thread = team->threads.items[i];
        bool is_new = !i || thread->origin;
        for (size_t j = 0; j < count; j++)
            is_new &= noted[j] != thread->current;
        if (!is_new)
            continue;
        noted[count++] = thread->current;
        const struct spmd_op *op = thread->current->op;
        spmd_note_fault(fault, op->kind == OP_YIELD ? op_parent(op) : op,
                        "another thread waits here for %s",
                        describe_wait(process->machine->arena, thread->current));
    }
}

static void report_waits(struct process *process)
{
    const struct team *team = process->team;
    struct thread *culprit = team->threads.items[0];
    team->loaded->current = process->current;
    for (size_t i = 1; i < team->threads.count; i++)
        if (team->threads.items[i]->origin && blame_of(team->threads.items[i]) > blame_of(culprit))
            culprit = team->threads.items[i];
    spmd_load_thread(process, culprit);
    struct fault *fault = spmd_blame_process(
        process, RULE_DEADLOCK, "waits for ever in %s for %s", name_of(process->current),
        describe_wait(process->machine->arena, process->current));
    if (!fault)
        return;
    fault->blocks = true;
    if (culprit->wanted)
        spmd_note_fault(fault, culprit->wanted->taken_at->op, "another thread has taken it here");
    if (process->current->op->kind == OP_WAIT_EVENT) {
        uint64_t index = handle_index(operand_of(process, process->current, 0)->bits);
        spmd_note_fault(fault, team->counters.items[index].origin->op, "the event is made here");
    }
    note_other_threads(process, fault);
}

bool spmd_diagnose_threads(struct machine *machine)
{
    for (uint32_t i = 0; machine->has_threads && i < machine->process_count; i++) {
        struct process *process = &machine->processes[i];
        if (!process->team || process->state == PROCESS_ENDED)
            continue;
        if (!process->team->parked.count) {
            report_waits(process);
            return true;
        }
        spmd_load_thread(process, process->team->parked.items[0]);
    }
    return false;
}
