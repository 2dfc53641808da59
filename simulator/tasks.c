/* Sections, tasks, barrier regions, and the parallel loops whose iterations may have to wait. */
#include "ir/threads.h"
#include "simulator/actions.h"
#include "simulator/threads.h"

enum {
    LONGEST_LOOP_FOR_LOCKS = 256,
};

static bool may_start_threads(const struct process *process, const struct step *step)
{
    return !process->skips.count && !process->is_in_operator && spmd_starts_threads(step->op);
}

bool spmd_is_thread_of(const struct process *process, const struct construct *construct)
{
    return process->team && process->team->loaded->origin == construct &&
           process->team->loaded->depth == process->frames.count;
}

static struct scope *open_scope(struct machine *machine, struct scope *outer)
{
    struct scope *scope = spmd_take_block(machine, sizeof *scope);
    *scope = (struct scope){.outer = outer};
    return scope;
}

/* Goes on after the current step when the scope's threads have finished. */
static void await_parts(struct process *process, struct scope *scope)
{
    spmd_wait_in(process, &scope->waiters);
    process->next = process->current + 1;
}

void spmd_run_sections(struct process *process, struct step *step)
{
    const struct body *bodies = step->construct->bodies;
    process->next = bodies[0].first;
    if (!may_start_threads(process, step))
        return;
    bool is_contrary = spmd_team_of(process)->is_contrary;
    struct scope *parts = open_scope(process->machine, NULL);
    for (uint32_t i = 0, count = step->op->region_count; i < count && is_running(process); i++)
        spmd_start_thread(process, step->construct, bodies[is_contrary ? count - 1 - i : i].first,
                          parts);
    await_parts(process, parts);
}

void spmd_run_section_end(struct process *process, struct step *step)
{
    const struct construct *sections = step->owner;
    if (!spmd_is_thread_of(process, sections)) {
        bool is_last = step->region + 1 == sections->step->op->region_count;
        process->next = is_last ? sections->step + 1 : sections->bodies[step->region + 1].first;
        return;
    }
    struct scope *parts = process->team->loaded->counted_in;
    spmd_finish_thread(process);
    if (!parts->pending)
        spmd_return_block(process->machine, parts, sizeof *parts);
}

void spmd_run_spawn(struct process *process, struct step *step)
{
    const struct team *team = spmd_team_of(process);
    if (process->is_in_operator)
        spmd_give_up(process, "an operator spawns a task");
    else if (spmd_start_thread(process, step->construct, step->construct->bodies[0].first,
                               team->loaded->barrier) &&
             team->is_contrary)
        process->state = PROCESS_YIELDING;
}

void spmd_run_task_end(struct process *process, struct step *step)
{
    (void)step;
    spmd_finish_thread(process);
}

void spmd_run_task_barrier(struct process *process, struct step *step)
{
    process->next = step->construct->bodies[0].first;
    if (process->skips.count)
        return;
    struct thread *thread = spmd_team_of(process)->loaded;
    thread->barrier = open_scope(process->machine, thread->barrier);
}

void spmd_run_task_barrier_end(struct process *process, struct step *step)
{
    process->next = step->owner->step + 1;
    if (process->skips.count)
        return;
    struct thread *thread = process->team->loaded;
    struct scope *tasks = thread->barrier;
    if (tasks->pending) {
        spmd_wait_in(process, &tasks->waiters);
        return;
    }
    thread->barrier = tasks->outer;
    spmd_return_block(process->machine, tasks, sizeof *tasks);
}

bool spmd_join_loose_tasks(struct process *process)
{
    struct team *team = process->team;
    if (!team || !team->loose_tasks.pending || team->loaded->is_in_task || process->skips.count)
        return true;
    spmd_wait_in(process, &team->loose_tasks.waiters);
    return false;
}

/* The next iteration is left to a spare worker, which gets to it only if the others have to wait.
 * The loaded thread must be the loop's parent. */
static void add_spare(struct process *process, struct shared_loop *shared, struct construct *loop)
{
    struct thread *worker = spmd_start_thread(process, loop, &shared->start, &shared->workers);
    if (!worker)
        return;
    worker->loop = shared;
    shared->has_spare = true;
}

static bool lacks_spare(const struct team *team, const struct shared_loop *shared)
{
    return shared->has_more && !shared->has_spare && shared->workers.pending < team->most_workers;
}

static void renew_spare(struct process *process, struct thread *worker)
{
    if (!lacks_spare(process->team, worker->loop))
        return;
    spmd_load_thread(process, worker->loop->parent);
    add_spare(process, worker->loop, worker->origin);
    if (process->state != PROCESS_ENDED)
        spmd_load_thread(process, worker);
}

static void take_iteration(struct process *process)
{
    struct thread *worker = process->team->loaded;
    struct shared_loop *shared = worker->loop;
    const struct construct *loop = worker->origin;
    if (!shared->has_more) {
        spmd_finish_thread(process);
        if (!shared->workers.pending)
            spmd_return_block(process->machine, shared, sizeof *shared);
        return;
    }
    uint32_t first = loop->bodies[0].arguments;
    memcpy(&process->cells[first], &shared->parent->cells[first],
           op_body(loop->step->op, 0)->argument_count * sizeof(struct cell));
    shared->has_more = spmd_advance_counters(shared->parent->cells, loop);
    process->next = loop->bodies[0].first;
    renew_spare(process, worker);
}

static void start_worker(struct process *process, struct step *step)
{
    (void)step;
    process->team->loaded->loop->has_spare = false;
    process->current = process->team->loaded->origin->step;
    take_iteration(process);
}

static bool is_long(const struct process *process, const struct step *step)
{
    uint32_t rank = op_body(step->op, 0)->argument_count;
    double trips = 1;
    for (uint32_t i = 0; i < rank; i++) {
        int64_t stride = operand_of(process, step, 2 * rank + i)->bits;
        trips *= ((double)operand_of(process, step, rank + i)->bits -
                  (double)operand_of(process, step, i)->bits) /
                 (double)(stride > 0 ? stride : 1);
    }
    return trips > (double)LONGEST_LOOP_FOR_LOCKS;
}

bool spmd_share_loop(struct process *process, struct construct *loop)
{
    if (!loop->is_traced || !may_start_threads(process, loop->step))
        return false;
    /* A long loop that only takes locks runs in order, so that a search can skip it. */
    enum silence silence = spmd_find_silence(process->machine->program, loop);
    if (silence == SILENT || (silence == SILENT_ALONE && is_long(process, loop->step)))
        return false;
    struct shared_loop *shared = spmd_take_block(process->machine, sizeof *shared);
    *shared = (struct shared_loop){.parent = spmd_team_of(process)->loaded, .has_more = true};
    shared->start = (struct step){.run = start_worker, .op = loop->step->op};
    add_spare(process, shared, loop);
    await_parts(process, &shared->workers);
    return true;
}

static void copy_results(const struct construct *loop, struct cell *to, const struct cell *from)
{
    size_t count = 0;
    for (uint32_t i = 0; i < loop->step->op->result_count; i++)
        count += slots_for(op_result(loop->step->op, i)->type);
    memcpy(&to[loop->step->result], &from[loop->step->result], count * sizeof *to);
}

bool spmd_begin_reductions(struct process *process)
{
    struct thread *worker = process->team->loaded;
    struct lock *lock = &worker->loop->reduction;
    if (lock->holder != worker && !spmd_take_lock(process, lock))
        return false;
    copy_results(worker->origin, process->cells, worker->loop->parent->cells);
    return true;
}

void spmd_end_iteration(struct process *process)
{
    struct thread *worker = process->team->loaded;
    copy_results(worker->origin, worker->loop->parent->cells, process->cells);
    spmd_release_lock(process, &worker->loop->reduction);
    spmd_end_locals(process, 0);
    if (is_running(process))
        take_iteration(process);
}

bool spmd_add_workers(struct machine *machine)
{
    for (uint32_t i = 0; machine->has_threads && i < machine->process_count; i++) {
        struct process *process = &machine->processes[i];
        struct team *team = process->team;
        for (size_t j = 0; team && process->state != PROCESS_ENDED && j < team->threads.count;
             j++) {
            struct thread *worker = team->threads.items[j];
            if (!worker->origin || !worker->loop || !worker->loop->has_more)
                continue;
            if (worker->loop->workers.pending >= team->most_workers)
                team->most_workers = 2 * worker->loop->workers.pending;
            renew_spare(process, worker);
        }
    }
    return machine->ready.count != 0;
}
