/* The start and end of programming models, and of processes. */
#include "simulator/actions.h"
#include "simulator/faults.h"
#include "simulator/remote.h"
#include "simulator/resources.h"
#include "simulator/threads.h"

bool spmd_require_running(struct process *process)
{
    uint32_t model = process->current->model;
    enum model_state state = process->models[model];
    bool has_init = process->machine->program->graph->models_with_init >> model & 1;
    bool is_started = state != MODEL_UNSTARTED ||
                      (!has_init && rules_of(process->machine, process->current) == RULES_NCCL);
    /* A model with no init of its own starts with any other. */
    for (uint32_t i = 0; !is_started && !has_init && i < MAX_MODELS; i++)
        is_started = process->models[i] != MODEL_UNSTARTED;
    if (is_started && state != MODEL_FINALIZED)
        return true;
    if (process->skips.count) {
        process->state = PROCESS_ABANDONING;
        return false;
    }
    if (process->has_called_unknown && !is_started)
        spmd_rely_on(process, MARK_UNKNOWN);
    struct fault *fault =
        spmd_blame_process(process, RULE_LIFECYCLE, "calls %s %s", name_of(process->current),
                           is_started ? "after finalize" : "before init");
    spmd_note_fault(fault, is_started ? process->finalized_at[model]->op : NULL,
                    "it finalizes here");
    spmd_stop_at_fault(process);
    return false;
}

static void report_requests(struct process *process, uint32_t models)
{
    for (size_t i = 0; i < process->active.count; i++) {
        const struct request *request = process->active.items[i];
        /* One on a stream needs no wait, and a send that is left over is reported as a message. */
        bool is_excused =
            request->has_stream && (request->is_complete || request->kind == REQUEST_SEND ||
                                    process->state != PROCESS_ENDED);
        if (models >> request->step->model & 1 && !is_excused)
            spmd_note_fault(spmd_add_fault(process->machine, RULE_REQUEST, request->step,
                                           "rank %u never completes the request of %s",
                                           process->rank, name_of(request->step)),
                            process->current->op, "the request is still active here");
    }
}

bool spmd_begin_lifecycle_call(struct process *process)
{
    const struct step *step = process->current;
    enum model_state state = process->models[step->model];
    if (step->op->kind == OP_FINALIZE) {
        if (!spmd_join_loose_tasks(process))
            return false;
        spmd_complete_writes(process);
        return spmd_require_running(process);
    }
    if (state < MODEL_RUNNING || rules_of(process->machine, step) != RULES_MPI)
        return true;
    spmd_blame_process(process, RULE_LIFECYCLE, "calls %s %s", name_of(step),
                       state == MODEL_RUNNING ? "a second time" : "after finalize");
    return false;
}

void spmd_end_lifecycle_call(struct process *process)
{
    const struct step *step = process->current;
    process->models[step->model] = step->op->kind == OP_INIT ? MODEL_RUNNING : MODEL_FINALIZED;
    if (step->op->kind == OP_INIT)
        return;
    process->finalized_at[step->model] = step;
    report_requests(process, 1U << step->model);
    spmd_report_unfinished_requests(process, step->model);
    if (!has_other_threads(process))
        spmd_report_lost_resources(process, step->model);
}

void spmd_end_process(struct process *process, struct cell status, bool has_returned)
{
    bool has_finalized = false;
    for (uint32_t i = 0; i < MAX_MODELS; i++)
        has_finalized |= process->models[i] == MODEL_FINALIZED;
    int code = (int)(status.bits & 0xff);
    if (!has_returned && !has_finalized && !process->skips.count)
        spmd_rely_on(process, status.mark);
    if (process->skips.count || (!has_returned && !has_finalized && code)) {
        spmd_end_job(process, code);
        return;
    }
    if (!process->machine->exit_status)
        process->machine->exit_status = code;
    process->state = PROCESS_ENDED;
}

void spmd_run_abort(struct process *process, struct step *step)
{
    spmd_end_job(process, (int)(operand_of(process, step, 1)->bits & 0xff));
}

static void report_missing_finalize(struct process *process)
{
    for (uint32_t model = 0; model < MAX_MODELS; model++) {
        if (process->models[model] != MODEL_RUNNING)
            continue;
        bool ends_with_other = false;
        for (uint32_t i = 0; i < MAX_MODELS; i++)
            ends_with_other |= process->models[i] == MODEL_FINALIZED;
        struct fault *fault = spmd_blame_process(
            process, RULE_LIFECYCLE, "ends without finalize%s",
            ends_with_other ? spmd_format(process->machine->arena, " for model %u", model) : "");
        if (ends_with_other)
            spmd_make_warning(fault);
    }
}

static void report_messages(struct process *process)
{
    for (const struct request *send = process->sends.first; send; send = send->next) {
        if (!process->machine->is_whole_program && send->handle && !send->is_retired)
            continue;
        struct fault *fault = spmd_add_fault(
            process->machine, RULE_MESSAGE, send->step,
            "the message that rank %u sends to rank %u with tag %d is never received",
            send->process->rank, process->rank, (int)send->tag);
        const struct step *end = process->finalized_at[send->step->model];
        spmd_note_fault(fault, (end ? end : process->current)->op,
                        "rank %u gets here without receiving it", process->rank);
    }
}

void spmd_check_ending(struct machine *machine)
{
    for (uint32_t i = 0; i < machine->process_count; i++) {
        struct process *process = &machine->processes[i];
        report_messages(process);
        if (!machine->is_whole_program)
            continue;
        report_requests(process, UINT32_MAX);
        report_missing_finalize(process);
    }
}
