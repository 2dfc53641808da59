/* Schedules the threads of a process. One runs until it waits or the process's turn ends. */
#include "simulator/threads.h"

enum {
    MOST_THREADS = 1 << 18,
    CROWD = 256, /* Among more threads the newest goes first, so a tree of tasks stays narrow. */
    FIRST_WORKERS = 64,
    INHERITED_FRAMES = 10, /* Enough for the call path of a finding. */
};

#define COPY_FIELD(to, from, field) memcpy(&(to)->field, &(from)->field, sizeof(to)->field)
#define COPY_CONTEXT(to, from)                                                                     \
    (COPY_FIELD(to, from, next), COPY_FIELD(to, from, current), COPY_FIELD(to, from, cells),       \
     COPY_FIELD(to, from, state), COPY_FIELD(to, from, stack), COPY_FIELD(to, from, frames),       \
     COPY_FIELD(to, from, locals), COPY_FIELD(to, from, awaited), COPY_FIELD(to, from, blocker),   \
     COPY_FIELD(to, from, polling), COPY_FIELD(to, from, is_released))

static void enqueue(struct thread_queue *queue, struct thread *thread)
{
    thread->behind = NULL;
    *(queue->first ? &queue->last->behind : &queue->first) = thread;
    queue->last = thread;
}

static void put_first(struct thread_queue *queue, struct thread *thread)
{
    thread->behind = queue->first;
    if (!queue->first)
        queue->last = thread;
    queue->first = thread;
}

static struct thread *dequeue(struct thread_queue *queue)
{
    struct thread *thread = queue->first;
    if (thread)
        queue->first = thread->behind;
    return thread;
}

static struct thread *add_thread(struct machine *machine, struct team *team)
{
    struct thread *thread = dequeue(&team->finished);
    team->live++;
    if (thread) {
        struct thread fresh = {.number = thread->number};
        COPY_FIELD(&fresh, thread, stack);
        COPY_FIELD(&fresh, thread, frames);
        COPY_FIELD(&fresh, thread, locals);
        *thread = fresh;
        return thread;
    }
    thread = NEW(machine->arena, struct thread);
    thread->number = (uint32_t)team->threads.count;
    PUSH(machine->arena, team->threads, thread);
    return thread;
}

struct team *spmd_team_of(struct process *process)
{
    struct machine *machine = process->machine;
    if (process->team)
        return process->team;
    struct team *team = process->team = NEW(machine->arena, struct team);
    team->loaded = add_thread(machine, team);
    team->loaded->barrier = &team->loose_tasks;
    team->most_workers = FIRST_WORKERS;
    team->is_scheduled = true;
    team->is_contrary = process->rank + 1 == machine->process_count && spmd_decide(machine, 2);
    machine->has_threads = true;
    return team;
}

static void make_ready(struct process *process, struct thread *thread)
{
    struct team *team = process->team;
    if (process->state == PROCESS_ENDED)
        return;
    *(thread == team->loaded ? &process->state : &thread->state) = PROCESS_READY;
    (team->live > CROWD ? put_first : enqueue)(&team->ready, thread);
    if (!team->is_scheduled)
        PUSH(process->machine->arena, process->machine->ready, process);
    team->is_scheduled = true;
}

static void inherit_frames(const struct process *process, struct thread *thread)
{
    struct machine *machine = process->machine;
    size_t count = process->frames.count;
    thread->frames.count = 0;
    for (size_t i = count > INHERITED_FRAMES ? count - INHERITED_FRAMES : 0; i < count; i++)
        PUSH(
            machine->arena, thread->frames,
            (struct frame){process->frames.items[i].function, process->frames.items[i].call, 0, 0});
    thread->depth = thread->frames.count;
    size_t slots = LAST(process->frames).function->slot_count;
    RESERVE(machine->arena, thread->stack, slots);
    thread->stack.count = slots;
    thread->cells = memcpy(thread->stack.items, process->cells, slots * sizeof(struct cell));
    machine->steps += (int64_t)slots / 8;
}

struct thread *spmd_start_thread(struct process *process, struct construct *origin,
                                 struct step *first, struct scope *counted_in)
{
    struct team *team = spmd_team_of(process);
    if (team->live == MOST_THREADS) {
        spmd_give_up(process, "a process has more than %d threads", MOST_THREADS);
        return NULL;
    }
    struct thread *thread = add_thread(process->machine, team);
    inherit_frames(process, thread);
    thread->current = origin->step;
    thread->next = first;
    thread->origin = origin;
    thread->counted_in = counted_in;
    thread->barrier = team->loaded->barrier;
    thread->is_in_task = team->loaded->is_in_task || origin->step->op->kind == OP_SPAWN;
    team->loaded->shared_locals = process->locals.count;
    counted_in->pending++;
    make_ready(process, thread);
    return thread;
}

void spmd_end_locals(struct process *process, size_t first)
{
    struct thread *thread = process->team ? process->team->loaded : NULL;
    while (process->locals.count > first) {
        struct object *object = POP(process->locals);
        if (thread && process->locals.count < thread->shared_locals && thread->barrier->pending) {
            struct kept_local *kept = spmd_take_block(process->machine, sizeof *kept);
            *kept = (struct kept_local){object, thread->barrier->kept};
            thread->barrier->kept = kept;
        } else {
            spmd_end_object(process, object);
        }
    }
    if (thread && thread->shared_locals > first)
        thread->shared_locals = first;
}

static void end_kept_locals(struct process *process, struct scope *scope)
{
    while (scope->kept) {
        struct kept_local *kept = scope->kept;
        scope->kept = kept->next;
        spmd_end_object(process, kept->object);
        spmd_return_block(process->machine, kept, sizeof *kept);
    }
}

void spmd_finish_thread(struct process *process)
{
    struct scope *scope = process->team->loaded->counted_in;
    spmd_end_locals(process, 0);
    process->machine->progress++;
    if (!--scope->pending)
        end_kept_locals(process, scope);
    while (!scope->pending && scope->waiters.first)
        spmd_wake_first(process, &scope->waiters);
    if (is_running(process))
        process->state = PROCESS_FINISHED;
}

void spmd_load_thread(struct process *process, struct thread *thread)
{
    struct team *team = process->team;
    if (thread == team->loaded)
        return;
    COPY_CONTEXT(team->loaded, process);
    COPY_CONTEXT(process, thread);
    team->loaded = thread;
}

void spmd_wait_in(struct process *process, struct thread_queue *queue)
{
    spmd_suspend(process, PROCESS_WAITING);
    enqueue(queue, process->team->loaded);
}

struct thread *spmd_wake_first(struct process *process, struct thread_queue *queue)
{
    struct thread *thread = dequeue(queue);
    if (thread)
        make_ready(process, thread);
    return thread;
}

void spmd_file_thread(struct process *process)
{
    struct team *team = process->team;
    struct thread *thread = team->loaded;
    switch (process->state) {
    case PROCESS_READY:
    case PROCESS_YIELDING:
        process->state = PROCESS_READY;
        /* What is being skipped is the state of the whole process. */
        (process->skips.count ? put_first : enqueue)(&team->ready, thread);
        break;
    case PROCESS_FINISHED:
        spmd_load_thread(process, team->threads.items[0]);
        thread->origin = NULL;
        put_first(&team->finished, thread);
        team->live--;
        break;
    case PROCESS_BLOCKED:
    case PROCESS_CHOOSING:
    case PROCESS_POLLING:
        PUSH(process->machine->arena, team->parked, thread);
        break;
    default:
        break;
    }
}

bool spmd_resume_thread(struct process *process)
{
    struct team *team = process->team;
    struct thread *thread = process->state == PROCESS_ENDED ? NULL : dequeue(&team->ready);
    if (thread)
        spmd_load_thread(process, thread);
    team->is_scheduled = thread != NULL;
    return team->is_scheduled;
}

void spmd_wake_parked(struct process *process)
{
    struct team *team = process->team;
    size_t kept = 0;
    for (size_t i = 0; i < team->parked.count; i++) {
        struct thread *thread = team->parked.items[i];
        if ((thread == team->loaded ? process->state : thread->state) == PROCESS_CHOOSING)
            team->parked.items[kept++] = thread;
        else
            make_ready(process, thread);
    }
    team->parked.count = kept;
}

bool spmd_find_waiter(struct process *process, waiter_test *test, const void *data)
{
    const struct team *team = process->team;
    if (!team)
        return test(process, data);
    for (size_t i = 0; process->state != PROCESS_ENDED && i < team->parked.count; i++) {
        spmd_load_thread(process, team->parked.items[i]);
        if (test(process, data))
            return true;
    }
    return false;
}

void spmd_release_waiters(struct process *process, waiter_test *test, const void *data)
{
    struct team *team = process->team;
    if (!team && test(process, data)) {
        process->is_released = true;
        spmd_wake(process);
    }
    if (!team || process->state == PROCESS_ENDED)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < team->parked.count; i++) {
        spmd_load_thread(process, team->parked.items[i]);
        if (test(process, data)) {
            process->is_released = true;
            make_ready(process, team->loaded);
        } else {
            team->parked.items[kept++] = team->loaded;
        }
    }
    team->parked.count = kept;
}
