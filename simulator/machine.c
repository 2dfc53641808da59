/* The scheduler. Processes take turns in a fixed order, and what could go several ways is put off
 * until none of them can go on. */
#include "simulator/actions.h"
#include "simulator/faults.h"
#include "simulator/inputs.h"
#include "simulator/long_doubles.h"
#include "simulator/remote.h"
#include "simulator/task_flow.h"
#include "simulator/threads.h"

enum {
    TURN = 1 << 14,
    STEPS_AFTER_ABORT = 1 << 20, /* For the output of the others, which a search does not need. */
    PATIENT_POLLS = 1 << 10,
    MOST_SEARCHED_POLLS = 1 << 12,
    MOST_POLLS = 1 << 20,
};

void spmd_wake(struct process *process)
{
    if (process->team)
        spmd_wake_parked(process);
    if (process->team || process->state == PROCESS_READY || process->state == PROCESS_ENDED)
        return;
    process->state = PROCESS_READY;
    PUSH(process->machine->arena, process->machine->ready, process);
}

void spmd_suspend(struct process *process, enum process_state state)
{
    if (process->is_in_operator)
        spmd_give_up(process, process->task_function ? "a task waits for a thread"
                                                     : "an operator waits for another process");
    if (!is_running(process))
        return;
    process->state = state;
    process->next = process->current;
}

uint32_t spmd_decide(struct machine *machine, uint32_t options)
{
    if (options < 2 || !machine->exploration)
        return 0;
    if (machine->decided == machine->decisions.count)
        PUSH(machine->arena, machine->decisions, (struct decision){0, options});
    return machine->decisions.items[machine->decided++].taken % options;
}

static bool is_in_system_header(const struct spmd_context *context, const struct spmd_op *op)
{
    const struct spmd_source *source = spmd_source_of(context, op->location);
    return source && strstr(source->path->text, "/include/c++/");
}

const struct spmd_op *spmd_find_users_op(const struct process *process)
{
    const struct spmd_context *context = process->machine->program->module->context;
    const struct step *step = process->current;
    for (size_t i = process->frames.count; i > 1 && step && is_in_system_header(context, step->op);)
        step = process->frames.items[--i].call;
    return step ? step->op : NULL;
}

void spmd_rely_on(struct process *process, uint8_t mark)
{
    struct machine *machine = process->machine;
    if (!is_doubtful(mark) || !is_searching(process) || mix_marks(mark, 0) <= machine->guess_mark)
        return;
    machine->guess = process->current;
    machine->users_guess = spmd_find_users_op(process);
    machine->guess_mark = mix_marks(mark, 0);
    if ((machine->guess_mark == MARK_SKIPPED || machine->drawing) &&
        machine->step_limit - machine->steps > machine->blind_steps)
        machine->step_limit = machine->steps + machine->blind_steps;
}

static void stop(struct process *process, enum ending ending)
{
    process->state = PROCESS_ENDED;
    if (!process->machine->ending)
        process->machine->ending = ending;
}

void spmd_end_job(struct process *process, int status)
{
    struct machine *machine = process->machine;
    if (process->skips.count) {
        process->state = PROCESS_ABANDONING;
        return;
    }
    if (!machine->ending) {
        machine->exit_status = status;
        machine->aborter = process;
        machine->step_limit = machine->steps + (is_searching(process) ? TURN : STEPS_AFTER_ABORT);
    }
    stop(process, ENDING_ABORTED);
}

static void note_stop(struct process *process, const char *prefix, const char *format,
                      va_list arguments) PRINTF_LIKE(3, 0);

static void note_stop(struct process *process, const char *prefix, const char *format,
                      va_list arguments)
{
    struct machine *machine = process->machine;
    struct spmd_text text = {.arena = machine->arena};
    append_string(&text, prefix);
    spmd_append_format_list(&text, format, arguments);
    machine->stop_reason = spmd_finish_text(&text);
    machine->stopped_at = spmd_find_users_op(process);
}

void spmd_crash(struct process *process, const char *format, ...)
{
    struct machine *machine = process->machine;
    if (process->skips.count) {
        process->state = PROCESS_ABANDONING;
        return;
    }
    if (!machine->ending) {
        va_list arguments;
        va_start(arguments, format);
        note_stop(process, is_searching(process) ? "a process " : "", format, arguments);
        va_end(arguments);
        if (!is_searching(process))
            spmd_blame_process(process, RULE_COUNT, "%s", machine->stop_reason);
    }
    machine->has_crashed = true;
    stop(process, ENDING_UNFINISHED);
}

void spmd_give_up(struct process *process, const char *format, ...)
{
    struct machine *machine = process->machine;
    if (!machine->ending) {
        va_list arguments;
        va_start(arguments, format);
        note_stop(process, "", format, arguments);
        va_end(arguments);
        if (!is_searching(process))
            spmd_error(machine->program->module->context,
                       machine->stopped_at ? machine->stopped_at->location
                                           : (struct spmd_location){0},
                       "the simulator cannot go on: %s%s", machine->stop_reason,
                       process->current && spmd_uses_long_double(process->current->op)
                           ? " on a long double"
                           : "");
    }
    stop(process, ENDING_UNFINISHED);
}

void spmd_write_output(struct process *process, int stream, const char *bytes, size_t length)
{
    const struct run_options *options = process->machine->options;
    if (options && options->write && length && is_running(process))
        options->write(options->user_data, process->rank, stream, bytes, length);
}

static void take_step(struct process *process)
{
    struct step *step = process->current = process->next++;
    step->run(process, step);
    process->quiet_steps++;
    if (process->state == PROCESS_ABANDONING)
        spmd_abandon_path(process);
}

bool spmd_finish_call(struct process *process, struct step *next, struct cell *result)
{
    struct machine *machine = process->machine;
    struct step *current = process->current;
    size_t depth = process->frames.count;
    if (process->is_in_operator)
        spmd_give_up(process, "an operator applies another");
    process->is_in_operator = true;
    while (is_running(process) && process->frames.count >= depth &&
           (process->frames.count > depth || process->next->run != spmd_run_return)) {
        if (!process->task_function || spmd_may_take_step(process))
            take_step(process);
        if (++machine->steps >= machine->step_limit)
            stop(process, ENDING_UNFINISHED);
    }
    /* The return counts too, or calls of an empty function would have no end. */
    if (is_running(process) && ++machine->steps >= machine->step_limit)
        stop(process, ENDING_UNFINISHED);
    process->is_in_operator = false;
    if (!is_running(process) || process->frames.count < depth)
        return false;
    if (result)
        *result = *operand_of(process, process->next, 0);
    spmd_close_frame(process);
    process->current = current;
    process->next = next;
    return true;
}

bool spmd_call_at_once(struct process *process, struct symbol *function,
                       const struct cell *arguments, size_t count)
{
    struct step *next = process->next;
    if (!is_running(process) || !spmd_open_frame(process, function, process->current))
        return false;
    const struct spmd_block *block = op_body(function->op, 0);
    for (uint32_t i = 0; i < block->argument_count && i < count; i++)
        spmd_set_value(&process->cells[process->machine->program->slot_of[block->arguments[i]->id]],
                       block->arguments[i]->type, arguments[i]);
    return spmd_finish_call(process, next, NULL);
}

struct patience {
    enum process_state state;
    uint64_t most_failures;
};

static bool may_be_released(const struct process *process, const void *data)
{
    const struct patience *patience = data;
    const struct polling *polling = &process->polling;
    return process->state == patience->state &&
           (process->state != PROCESS_POLLING || polling->progress != process->machine->progress ||
            (!polling->is_spinning && polling->failures <= patience->most_failures));
}

static bool waits_for_standstill(const struct process *process, const void *data)
{
    (void)data;
    return process->state == PROCESS_CHOOSING || process->state == PROCESS_POLLING;
}

/* A thread that keeps running may wait for what a sibling does after a choice or a test. */
static void serve_siblings(struct process *process)
{
    if (!process->team || !process->team->parked.count || process->skips.count)
        return;
    spmd_match_wildcard(process->machine);
    spmd_release_waiters(process, waits_for_standstill, NULL);
}

/* One step may be charged as many, such as one that copies a large message. */
static bool has_time(const struct machine *machine, int turn)
{
    return turn < TURN && machine->steps < machine->step_limit;
}

static void take_turn(struct process *process)
{
    int turn = 0;
    while (has_time(process->machine, turn) &&
           (process->team ? spmd_resume_thread(process) : is_running(process))) {
        for (; has_time(process->machine, turn) && is_running(process); turn++)
            take_step(process);
        if (process->team)
            spmd_file_thread(process);
    }
    process->machine->steps += turn;
    if (process->team ? process->team->is_scheduled : is_running(process)) {
        spmd_serve_spinner(process);
        serve_siblings(process);
        PUSH(process->machine->arena, process->machine->ready, process);
    }
}

static bool release(struct machine *machine, enum process_state state, uint64_t most_failures)
{
    for (uint32_t i = 0; i < machine->process_count; i++)
        spmd_release_waiters(&machine->processes[i], may_be_released,
                             &(struct patience){state, most_failures});
    return machine->ready.count != 0;
}

static bool may_give_up(const struct process *process, const void *data)
{
    (void)data;
    return process->state == PROCESS_POLLING && process->polling.may_give_up;
}

static bool has_poller_that_may_give_up(struct machine *machine)
{
    for (uint32_t i = 0; i < machine->process_count; i++)
        if (spmd_find_waiter(&machine->processes[i], may_give_up, NULL))
            return true;
    return false;
}

static bool resolve_standstill(struct machine *machine)
{
    machine->steps += machine->process_count;
    if (spmd_deliver_writes(machine) || spmd_match_wildcard(machine) ||
        release(machine, PROCESS_CHOOSING, 0) || release(machine, PROCESS_POLLING, PATIENT_POLLS) ||
        spmd_add_workers(machine))
        return true;
    bool may_end = has_poller_that_may_give_up(machine);
    uint64_t most_polls = !machine->exploration ? MOST_POLLS
                          : may_end             ? UINT64_MAX
                                                : MOST_SEARCHED_POLLS;
    return spmd_buffer_sends(machine, !may_end) || release(machine, PROCESS_POLLING, most_polls);
}

static void start_process(struct machine *machine, uint32_t rank, struct symbol *entry)
{
    struct process *process = &machine->processes[rank];
    process->machine = machine;
    process->rank = rank;
    for (uint32_t i = 0; !machine->is_whole_program && i < MAX_MODELS; i++)
        process->models[i] = MODEL_ASSUMED;
    spmd_renew_allowance(process);
    if (spmd_open_frame(process, entry, NULL))
        spmd_pass_entry_arguments(process, entry);
    PUSH(machine->arena, machine->ready, process);
}

void spmd_run_machine(struct machine *machine, struct symbol *entry)
{
    machine->text.arena = machine->found.findings.arena = machine->arena;
    machine->is_whole_program = string_is(spmd_symbol_name(entry->op), "main");
    machine->processes = NEW_ARRAY(machine->arena, struct process, machine->process_count);
    for (uint32_t i = 0; i < machine->process_count; i++)
        start_process(machine, i, entry);
    do {
        size_t count = machine->ready.count;
        for (size_t i = 0; i < count && machine->steps < machine->step_limit; i++)
            if (!machine->ending || machine->ending == ENDING_ABORTED)
                take_turn(machine->ready.items[i]);
        machine->ready.count -= count;
        memmove(machine->ready.items, machine->ready.items + count,
                machine->ready.count * sizeof(struct process *));
        if (machine->steps >= machine->step_limit && !machine->ending)
            machine->ending = ENDING_UNFINISHED;
    } while (machine->ready.count ? machine->steps < machine->step_limit
                                  : !machine->ending && resolve_standstill(machine));
    if (!machine->ending)
        machine->ending = spmd_diagnose_threads(machine) || spmd_diagnose_standstill(machine)
                              ? ENDING_FAULT
                              : ENDING_COMPLETE;
    if (machine->ending == ENDING_COMPLETE)
        spmd_check_ending(machine);
    if (machine->buffering && machine->ending != ENDING_FAULT)
        PUSH(machine->arena, machine->faults, machine->buffering);
}
