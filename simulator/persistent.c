/* Persistent requests, and the other ways to be done with a request: freeing and cancelling.
 *
 * While a persistent request is inactive, its handle stands for a pattern. Each start copies that,
 * since the message of an earlier start may still be on its way. */
#include "simulator/actions.h"
#include "simulator/faults.h"

void spmd_keep_pattern(struct request *pattern)
{
    struct process *process = pattern->process;
    pattern->pattern = pattern;
    pattern->position = process->patterns.count;
    PUSH(process->machine->arena, process->patterns, pattern);
    spmd_name_request(pattern);
}

/* The operand, which may be an inactive request but not null. NULL after a fault. */
static struct request *read_request(struct process *process)
{
    struct cell handle = *operand_of(process, process->current, 0);
    if (!spmd_require_running(process))
        return NULL;
    if (process->skips.count) {
        spmd_rely_on(process, MARK_SKIPPED);
        return NULL;
    }
    if (!handle.bits) {
        spmd_reject_handle(process, RULE_REQUEST, handle, "request");
        return NULL;
    }
    return spmd_find_request(process, handle);
}

static void reject_request(struct process *process, const struct request *request, const char *flaw)
{
    spmd_note_fault(spmd_blame_process(process, RULE_REQUEST, "passes %s a request that %s",
                                       name_of(process->current), flaw),
                    request->step->op, "the request is made here");
    spmd_stop_at_fault(process);
}

void spmd_run_start(struct process *process, struct step *step)
{
    struct request *pattern = read_request(process);
    (void)step;
    if (pattern && !is_inactive(pattern))
        reject_request(process, pattern,
                       pattern->pattern ? "has been started already, and not completed"
                                        : "is not persistent");
    if (!pattern || !is_inactive(pattern))
        return;
    struct request *request = spmd_create_request(
        process, pattern->kind, (struct membership){pattern->comm, pattern->rank});
    pattern->was_started = true;
    pattern->trace_length = request->trace_length;
    *request = *pattern;
    spmd_unshare_buffer(process->machine, &request->send);
    spmd_unshare_buffer(process->machine, &request->recv);
    if (!spmd_claim_message(request))
        return;
    spmd_activate_request(request);
    spmd_post_message(request);
}

static void free_pattern(struct request *pattern)
{
    struct process *process = pattern->process;
    if (pattern->was_awaited && !pattern->was_started)
        spmd_make_warning(spmd_add_fault(process->machine, RULE_REQUEST, pattern->step,
                                         "rank %u waits for the request of %s, but never starts it",
                                         process->rank, name_of(pattern->step)));
    LAST(process->patterns)->position = pattern->position;
    process->patterns.items[pattern->position] = LAST(process->patterns);
    process->patterns.count--;
    spmd_map_remove(&process->requests, (uint64_t)pattern->handle);
    pattern->is_complete = true;
    spmd_retire_request(pattern);
}

void spmd_run_request_free(struct process *process, struct step *step)
{
    struct request *request = read_request(process);
    if (!request)
        return;
    struct request *pattern = request->pattern;
    if (request->kind == REQUEST_COLLECTIVE) {
        reject_request(process, request, "belongs to a collective, which must be completed");
        return;
    }
    if (request->recv.bytes && !request->is_cancelled) {
        struct fault *fault = spmd_blame_process(
            process, RULE_REQUEST,
            "passes %s an active receive, so it cannot learn when the data has come",
            name_of(step));
        spmd_note_fault(fault, request->step->op, "the request is made here");
        spmd_make_warning(fault);
    }
    if (request->send.bytes && !request->is_cancelled)
        process->unconfirmed = request->step;
    if (!is_inactive(request))
        spmd_take_back_request(request);
    if (pattern)
        free_pattern(pattern);
}

void spmd_run_cancel(struct process *process, struct step *step)
{
    struct request *request = read_request(process);
    (void)step;
    if (!request)
        return;
    if (request->kind == REQUEST_COLLECTIVE || is_inactive(request)) {
        reject_request(process, request,
                       is_inactive(request) ? "is not active" : "belongs to a collective");
        return;
    }
    request->is_cancelled = true;
    if (request->is_queued) {
        spmd_withdraw_message(request);
        request->status.was_withdrawn = true;
        spmd_complete_request(request);
    }
}

void spmd_run_is_persistent(struct process *process, struct step *step)
{
    struct cell handle = *operand_of(process, step, 0);
    const struct request *request = spmd_map_get(&process->requests, (uint64_t)handle.bits);
    *results_of(process, step) = make_cell(request && request->pattern ? -1 : 0,
                                           handle.mark == MARK_UNINITIALISED ? 0 : handle.mark);
}

void spmd_report_unfinished_requests(struct process *process, uint32_t model)
{
    if (process->unconfirmed && process->unconfirmed->model == model)
        spmd_make_warning(spmd_add_fault(
            process->machine, RULE_REQUEST, process->unconfirmed,
            "rank %u frees the request of %s, and finalizes with no sign that it has completed",
            process->rank, name_of(process->unconfirmed)));
    for (size_t i = 0; i < process->patterns.count; i++) {
        const struct request *pattern = process->patterns.items[i];
        if (pattern->step->model == model)
            spmd_make_warning(spmd_add_fault(process->machine, RULE_REQUEST, pattern->step,
                                             "rank %u never %s the request of %s", process->rank,
                                             pattern->was_started ? "frees" : "starts or frees",
                                             name_of(pattern->step)));
    }
}
