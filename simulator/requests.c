/* Requests, and the operations that wait for them or test them. */
#include "simulator/actions.h"
#include "simulator/faults.h"

enum {
    STEPS_PER_REQUEST = 16
};

static const struct status no_status = {.source = ANY_SOURCE, .tag = ANY_TAG};

static void note_site(struct machine *machine, const struct spmd_op *op)
{
    struct program *program = machine->program;
    bool checks = machine->process_count > 1 && machine->guess_mark != MARK_SKIPPED;
    machine->has_reached_new_site |=
        !program->has_communicated[op->id] || (checks && !program->was_checked[op->id]);
    program->has_communicated[op->id] = true;
    program->was_checked[op->id] |= checks;
}

struct request *spmd_create_request(struct process *process, enum request_kind kind,
                                    struct membership membership)
{
    struct machine *machine = process->machine;
    struct request *request = machine->free_requests;
    if (request)
        machine->free_requests = request->next;
    else
        request = NEW(machine->arena, struct request);
    *request = (struct request){.kind = kind,
                                .process = process,
                                .step = process->current,
                                .comm = membership.comm,
                                .rank = membership.rank,
                                .status = no_status};
    request->has_stream = spmd_read_stream(process, &request->stream);
    bool is_collective = kind == REQUEST_COLLECTIVE;
    spmd_record_event(
        process,
        (struct event){.step = request->step,
                       .kind = EVENT_JOIN,
                       .comm = is_collective ? request->comm : NULL,
                       .value = is_collective ? (int64_t)request->comm->joined[request->rank] : 0});
    note_site(machine, request->step->op);
    request->trace_length = process->trace.count;
    spmd_renew_allowance(process);
    machine->steps += STEPS_PER_REQUEST;
    machine->progress += request->step->op->kind != OP_TEST_PROBE;
    return request;
}

void spmd_retire_request(struct request *request)
{
    struct machine *machine = request->process->machine;
    if (request->kind != REQUEST_SEND && !is_inactive(request))
        request->process->unconfirmed = NULL;
    request->is_retired = true;
    if (request->is_queued || !request->is_complete)
        return;
    spmd_drop_buffer(machine, &request->send);
    spmd_drop_buffer(machine, &request->recv);
    spmd_drop_parcel(machine, &request->parcel);
    request->next = machine->free_requests;
    machine->free_requests = request;
}

void spmd_complete_request(struct request *request)
{
    request->is_complete = true;
    request->process->machine->progress++;
    if (request->is_retired)
        spmd_retire_request(request);
    else if (request->process->team || request->process->state != PROCESS_CHOOSING)
        spmd_wake(request->process);
}

bool spmd_await(struct process *process, struct request *request)
{
    process->blocker = request->is_complete ? NULL : request;
    if (request->is_complete)
        return true;
    spmd_suspend(process, PROCESS_BLOCKED);
    return false;
}

void spmd_name_request(struct request *request)
{
    struct process *process = request->process;
    struct machine *machine = process->machine;
    do
        request->handle = make_handle(TAG_REQUEST, ++machine->handles_made % MOST_HANDLES);
    while (spmd_map_get(&process->requests, (uint64_t)request->handle));
    spmd_map_put(machine->arena, &process->requests, (uint64_t)request->handle, request);
    *results_of(process, request->step) = plain_cell(request->handle);
}

void spmd_activate_request(struct request *request)
{
    struct process *process = request->process;
    spmd_list_as_active(request);
    spmd_map_put(process->machine->arena, &process->requests, (uint64_t)request->handle, request);
}

void spmd_take_back_request(struct request *request)
{
    struct process *process = request->process;
    spmd_deactivate_request(request);
    if (request->pattern)
        spmd_map_put(process->machine->arena, &process->requests, (uint64_t)request->handle,
                     request->pattern);
    else
        spmd_map_remove(&process->requests, (uint64_t)request->handle);
    if (request->send.owned)
        request->send.owned->owners--;
    if (request->recv.owned)
        request->recv.owned->owners--;
    process->polling = (struct polling){0};
    spmd_retire_request(request);
}

static struct status consume(struct request *request)
{
    struct status status = request ? request->status : no_status;
    if (request)
        spmd_take_back_request(request);
    return status;
}

void spmd_set_status(struct cell *value, struct status status)
{
    value[0] =
        plain_cell((int64_t)((uint64_t)(uint32_t)status.tag << 32 | (uint32_t)status.source));
    value[1] = plain_cell(status.bytes);
    value[2] = plain_cell(status.was_withdrawn);
    for (unsigned i = 0; i < 3; i++)
        memset(value[i].marks, MARK_PLAIN, sizeof value[i].marks);
}

void spmd_run_status_query(struct process *process, struct step *step)
{
    const struct cell *status = operand_of(process, step, 0);
    struct cell *result = results_of(process, step);
    if (step->op->kind == OP_STATUS_CANCELLED) {
        *result = make_cell(status[2].bits ? -1 : 0, status[2].marks[0]);
        return;
    }
    if (step->op->kind != OP_STATUS_COUNT) {
        *result = make_cell(sign_extend(step->op->kind == OP_STATUS_TAG
                                            ? (int64_t)((uint64_t)status->bits >> 32)
                                            : status->bits,
                                        32),
                            status->marks[0]);
        return;
    }
    const struct datatype *datatype =
        spmd_find_datatype(process, *operand_of(process, step, 1), false);
    int64_t size = datatype ? datatype->size : 0;
    int64_t bytes = status[1].bits;
    *result = make_cell(!bytes                  ? 0
                        : !size || bytes % size ? NO_POSITION
                                                : bytes / size,
                        status[1].marks[0]);
}

struct request *spmd_find_request(struct process *process, struct cell handle)
{
    struct request *request =
        handle.bits ? spmd_map_get(&process->requests, (uint64_t)handle.bits) : NULL;
    if (request)
        spmd_rely_on(process, handle.mark);
    if (!request && has_tag(handle.bits, TAG_REQUEST) && !is_doubtful(handle.mark))
        spmd_blame_process(process, RULE_REQUEST,
                           "passes %s a request that has been completed already, or freed",
                           name_of(process->current));
    else if (!request && (handle.bits || is_doubtful(handle.mark)))
        spmd_reject_handle(process, RULE_REQUEST, handle, "request");
    return request;
}

/* Waits and tests pass over an inactive request as over a null one. */
static struct request *find_request(struct process *process, struct cell handle)
{
    struct request *request = spmd_find_request(process, handle);
    if (!request || !is_inactive(request))
        return request;
    request->was_awaited = true;
    return NULL;
}

void spmd_run_wait(struct process *process, struct step *step)
{
    struct request *request =
        spmd_require_running(process) ? find_request(process, *operand_of(process, step, 0)) : NULL;
    if (request && !spmd_await(process, request))
        return;
    struct status status = consume(request);
    if (step->op->kind == OP_WAIT_STATUS)
        spmd_set_status(results_of(process, step), status);
}

struct survey {
    int64_t count;
    uint32_t complete;
    struct request *pending; /* One that is not complete. */
};

static struct request *request_at(struct process *process, int64_t position)
{
    struct cell address = address_after(*operand_of(process, process->current, 1), 8 * position);
    return find_request(process, spmd_load_integer(process, address, 8));
}

static struct status consume_at(struct process *process, int64_t position)
{
    struct cell address = address_after(*operand_of(process, process->current, 1), 8 * position);
    struct cell handle = spmd_load_integer(process, address, 8);
    struct status status = consume(find_request(process, handle));
    if (!spmd_map_get(&process->requests, (uint64_t)handle.bits))
        spmd_store_integer(process, address, 8, plain_cell(0));
    return status;
}

static void store_status(struct process *process, int64_t index, struct status status)
{
    struct cell address = *spmd_find_role(process, process->current, ROLE_STATUSES);
    struct cell value[3];
    spmd_set_status(value, status);
    /* MPI_STATUSES_IGNORE is not null in every library. */
    for (int64_t i = 0; i < 3 && spmd_object_at(process, address.bits); i++)
        spmd_store_integer(process, address_after(address, 24 * index + 8 * i), 8, value[i]);
}

static uint64_t fingerprint_of(const struct process *process)
{
    uint64_t hash = hash_word(process->writes, address_key(process->current));
    hash = hash_word(hash, process->clock_readings);
    for (size_t i = 0; i < process->frames.count; i++)
        hash = hash_word(hash, address_key(process->frames.items[i].call));
    for (size_t i = 0; i < process->stack.count; i++)
        hash = hash_word(hash, (uint64_t)process->stack.items[i].bits);
    return hash;
}

static bool is_in_open_loop(const struct process *process)
{
    const struct step *step = process->current;
    for (size_t i = process->frames.count; step && i--; step = process->frames.items[i].call)
        for (const struct spmd_op *op = step->op; !op_is_function(op); op = op_parent(op))
            if (op->kind == OP_WHILE)
                return true;
    return false;
}

bool spmd_may_fail(struct process *process, bool is_released)
{
    struct polling *polling = &process->polling;
    if (!is_released) {
        spmd_suspend(process, PROCESS_POLLING);
        return false;
    }
    if (polling->progress != process->machine->progress)
        *polling = (struct polling){.progress = process->machine->progress};
    uint64_t fingerprint = fingerprint_of(process);
    process->machine->steps += (int64_t)process->stack.count / 4;
    polling->is_spinning = fingerprint == polling->fingerprint;
    if (!(polling->failures & (polling->failures + 1)))
        polling->fingerprint = fingerprint;
    polling->may_give_up =
        process->clock_readings != polling->clock_readings || !is_in_open_loop(process);
    polling->clock_readings = process->clock_readings;
    polling->failures++;
    return true;
}

bool spmd_declines(struct process *process)
{
    if (process->polling.has_declined || !spmd_decide(process->machine, 2))
        return false;
    process->polling.has_declined = true;
    return true;
}

static void finish_any(struct process *process, const struct survey *survey, bool succeeds)
{
    struct cell *results = results_of(process, process->current);
    bool is_test = process->current->op->kind == OP_TEST_ANY;
    struct status status = consume(NULL);
    uint32_t wanted = succeeds ? spmd_decide(process->machine, survey->complete) : 0;
    results[0] = plain_cell(NO_POSITION);
    for (int64_t i = 0; succeeds && i < survey->count && results[0].bits < 0; i++) {
        const struct request *request = request_at(process, i);
        if (request && request->is_complete && !wanted--) {
            results[0].bits = i;
            status = consume_at(process, i);
        }
    }
    if (is_test)
        results[1] = plain_cell(succeeds ? -1 : 0);
    spmd_set_status(results + 1 + is_test, status);
}

static void finish_some(struct process *process, const struct survey *survey, bool succeeds)
{
    int64_t done = 0;
    int64_t most = !succeeds                                                     ? 0
                   : spmd_decide(process->machine, survey->complete > 1 ? 2 : 1) ? 1
                                                                                 : survey->count;
    for (int64_t i = 0; i < survey->count && done < most; i++) {
        const struct request *request = request_at(process, i);
        if (!request || !request->is_complete)
            continue;
        spmd_store_integer(process,
                           address_after(*operand_of(process, process->current, 2), 4 * done), 4,
                           plain_cell(i));
        store_status(process, done++, consume_at(process, i));
    }
    *results_of(process, process->current) =
        plain_cell(survey->complete || survey->pending ? done : NO_POSITION);
}

static bool take_survey(struct process *process, bool needs_all, struct survey *survey)
{
    if (!spmd_require_running(process) ||
        !spmd_read_in_range(process, ROLE_REQUEST_COUNT, "count", 0, INT32_MAX, &survey->count) ||
        !spmd_check_array(process, ROLE_REQUESTS, "an array of requests", 8 * survey->count) ||
        (needs_all &&
         !spmd_check_array(process, ROLE_STATUSES, "an array of statuses", 24 * survey->count)))
        return false;
    for (int64_t i = 0; i < survey->count && is_running(process); i++) {
        struct request *request = request_at(process, i);
        survey->complete += request && request->is_complete;
        /* Where any one will do, buffering a send can end the wait. */
        if (request && !request->is_complete &&
            (!survey->pending || (!needs_all && spmd_may_be_buffered(request))))
            survey->pending = request;
    }
    process->machine->steps += survey->count;
    process->blocker = survey->pending;
    return is_running(process);
}

void spmd_run_completion(struct process *process, struct step *step)
{
    enum op_kind kind = step->op->kind;
    bool is_test = kind == OP_TEST_ALL || kind == OP_TEST_ANY || kind == OP_TEST_SOME;
    bool needs_all = kind == OP_WAIT_ALL || kind == OP_TEST_ALL;
    bool is_released = process->is_released;
    struct survey survey = {0};
    process->is_released = false;
    if (!take_survey(process, needs_all, &survey))
        return;
    bool succeeds = !survey.pending || (!needs_all && survey.complete);
    if (!succeeds &&
        (is_test ? !spmd_may_fail(process, is_released) : !spmd_await(process, survey.pending)))
        return;
    if (succeeds && survey.pending && !is_released && is_searching(process)) {
        spmd_suspend(process, PROCESS_CHOOSING);
        return;
    }
    if (succeeds && is_test && survey.complete && spmd_declines(process))
        succeeds = false;
    if (kind == OP_WAIT_ANY || kind == OP_TEST_ANY)
        finish_any(process, &survey, succeeds);
    else if (!needs_all)
        finish_some(process, &survey, succeeds);
    for (int64_t i = 0; needs_all && succeeds && i < survey.count; i++)
        store_status(process, i, consume_at(process, i));
    if (kind == OP_TEST_ALL)
        *results_of(process, step) = plain_cell(succeeds ? -1 : 0);
}
