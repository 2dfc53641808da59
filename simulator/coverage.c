#include "simulator/coverage.h"

enum {
    MOST_LIMITS = 3, /* Of each of the two sorts: runs that were cut short, and messages. */
};

static void add_limit(struct check_result *result, const struct spmd_op *op, const char *message)
{
    struct spmd_diagnostics *limits = &result->limits;
    spmd_add_diagnostic(limits, SEVERITY_WARNING, op->location,
                        spmd_format(limits->arena, "%s", message));
}

/* Runs differ in where they meet one limit, so only the first place is kept. */
static void add_new_limit(struct check_result *result, const struct spmd_op *op,
                          const char *message)
{
    for (size_t i = 0; i < result->limits.list.count; i++)
        if (!strcmp(result->limits.list.items[i]->message, message))
            return;
    if (op && result->limits.list.count < MOST_LIMITS)
        add_limit(result, op, message);
}

static const struct spmd_op *find_running_op(const struct machine *machine)
{
    const struct process *found = machine->processes;
    for (uint32_t i = machine->process_count; i--;)
        if (is_running(&machine->processes[i]))
            found = &machine->processes[i];
    return spmd_find_users_op(found);
}

void spmd_note_limits(const struct machine *machine, struct check_result *result)
{
    if (machine->guess_mark == MARK_SKIPPED)
        add_new_limit(result, machine->users_guess,
                      "a run checks nothing from here on: it needs a value from a long loop, or "
                      "from a branch on an unknown value, that it skipped");
    else if (machine->stop_reason)
        add_new_limit(result, machine->stopped_at,
                      spmd_format(machine->arena, "a run stops here: %s", machine->stop_reason));
    else if (machine->ending == ENDING_UNFINISHED)
        add_new_limit(result, find_running_op(machine), "a run uses up its steps here");
    else if (machine->ending == ENDING_ABORTED && !machine->plan)
        add_new_limit(result, spmd_find_users_op(machine->aborter),
                      "the program ends the job here, at some process counts or at all");
}

void spmd_count_messages(const struct program *program, struct spmd_analysis *analysis,
                         const struct spmd_op *guess, struct check_result *result)
{
    for (size_t i = 0; i < program->graph->notable.count; i++) {
        const struct spmd_op *op = program->graph->notable.items[i].op;
        if (!notable_has_trait(&program->graph->notable.items[i], MESSAGE) ||
            !(program->was_checked[op->id] || spmd_is_reachable(analysis, op)))
            continue;
        result->message_sites++;
        result->simulated_message_sites += program->was_checked[op->id];
        if (!program->was_checked[op->id] &&
            result->message_sites - result->simulated_message_sites <= MOST_LIMITS)
            add_limit(result, op,
                      spmd_format(program->arena, "no run of several processes checks this %s",
                                  spmd_display_name(op)));
    }
    if (guess && result->simulated_message_sites < result->message_sites)
        add_limit(result, guess, "a run guesses a value here, such as what a file holds");
}
