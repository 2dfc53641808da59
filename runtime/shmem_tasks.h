/* The SHMEM target: operations under way, and the engine that moves them on.
 *
 * A task is a list of steps, planned in full before it starts. Every wait of the run time drives
 * all tasks of the process, so that none of them waits for the program to ask for it. */
#ifndef SPMD_RUNTIME_SHMEM_TASKS_H
#define SPMD_RUNTIME_SHMEM_TASKS_H

#include "runtime/shmem_transport.h"

/* Sends and receives start at once. The others wait for all messages before them. */
enum spmd_shmem_action {
    SPMD_SHMEM_SEND,
    SPMD_SHMEM_RECEIVE,
    SPMD_SHMEM_COPY,
    SPMD_SHMEM_COMBINE,
};

typedef struct {
    enum spmd_shmem_action action;
    const char *from;
    spmd_shmem_message message; /* A local step has only its `data` and `packet.bytes`. */
} spmd_shmem_step;

/* A request points to one. */
typedef struct {
    const void *owner;
    const spmd_shmem_comm *comm; /* Only while it is planned. */
    int64_t context;
    int32_t tag;
    spmd_shmem_step *steps;
    int64_t step_count;
    int64_t next_step;
    int64_t open_messages;
    spmd_datatype type;
    spmd_reduction reduction;
    spmd_staging send;
    spmd_staging recv;
    char *scratch;
    spmd_status status;
    bool reports_status;
    bool is_detached; /* Nobody waits for it, so it frees itself. */
    bool is_done;
} spmd_shmem_task;

static inline spmd_status spmd_shmem_empty_status(void)
{
    return (spmd_status){SPMD_ANY, SPMD_ANY, 0, 0};
}

static inline spmd_shmem_task *spmd_shmem_new_task(const spmd_shmem_comm *comm, int64_t context,
                                                   int32_t tag)
{
    spmd_shmem_task *task = spmd_new(1, sizeof *task);
    *task = (spmd_shmem_task){.owner = &spmd_shmem,
                              .comm = comm,
                              .context = context,
                              .tag = tag,
                              .status = spmd_shmem_empty_status()};
    return task;
}

static inline spmd_shmem_step *
spmd_shmem_add_step(spmd_shmem_task *task, enum spmd_shmem_action action, void *data, int64_t bytes)
{
    int64_t count = task->step_count++;
    if (!(count & (count - 1)))
        task->steps = spmd_allocated(
            realloc(task->steps, (size_t)(count ? 2 * count : 1) * sizeof *task->steps));
    spmd_shmem_packet packet = {.tag = task->tag, .context = task->context, .bytes = bytes};
    task->steps[count] =
        (spmd_shmem_step){action, NULL, {.owner = task, .packet = packet, .data = data}};
    return &task->steps[count];
}

static inline void spmd_shmem_plan_send(spmd_shmem_task *task, int64_t peer, void *data,
                                        int64_t bytes)
{
    spmd_shmem_message *send = &spmd_shmem_add_step(task, SPMD_SHMEM_SEND, data, bytes)->message;
    send->packet.source = task->comm->rank;
    send->pe = task->comm->pes[peer];
}

static inline void spmd_shmem_plan_receive(spmd_shmem_task *task, int64_t peer, void *data,
                                           int64_t bytes)
{
    spmd_shmem_add_step(task, SPMD_SHMEM_RECEIVE, data, bytes)->message.packet.source =
        (int32_t)peer;
}

static inline void spmd_shmem_plan_copy(spmd_shmem_task *task, void *to, const void *from,
                                        int64_t bytes)
{
    spmd_shmem_add_step(task, SPMD_SHMEM_COPY, to, bytes)->from = from;
}

static inline void spmd_shmem_plan_combine(spmd_shmem_task *task, void *kept, const void *offered,
                                           int64_t bytes)
{
    spmd_shmem_add_step(task, SPMD_SHMEM_COMBINE, kept, bytes)->from = offered;
}

/* Later steps start once the messages so far are complete. */
static inline void spmd_shmem_plan_pause(spmd_shmem_task *task)
{
    spmd_shmem_plan_copy(task, NULL, NULL, 0);
}

static inline void spmd_shmem_run_step(spmd_shmem_task *task, spmd_shmem_step *step)
{
    spmd_shmem_message *message = &step->message;
    int64_t bytes = message->packet.bytes;
    task->open_messages += step->action <= SPMD_SHMEM_RECEIVE;
    if (step->action == SPMD_SHMEM_SEND)
        spmd_shmem_start_send(message);
    else if (step->action == SPMD_SHMEM_RECEIVE)
        spmd_shmem_start_receive(message);
    else if (bytes && step->action == SPMD_SHMEM_COMBINE)
        spmd_combine(message->data, step->from, bytes / spmd_size_of(task->type), task->type,
                     task->reduction);
    else if (bytes && message->data != step->from)
        memmove(message->data, step->from, (size_t)bytes);
}

static inline void spmd_shmem_advance(spmd_shmem_task *task)
{
    for (; task->next_step < task->step_count; task->next_step++) {
        spmd_shmem_step *step = &task->steps[task->next_step];
        if (task->open_messages && step->action > SPMD_SHMEM_RECEIVE)
            return;
        spmd_shmem_run_step(task, step);
    }
    if (task->open_messages)
        return;
    if (task->reports_status) {
        const spmd_shmem_packet *packet = &task->steps->message.packet;
        task->status = (spmd_status){packet->source, packet->tag, packet->bytes, 0};
    }
    spmd_unstage(&task->send);
    spmd_unstage(&task->recv);
    free(task->scratch);
    free(task->steps);
    task->is_done = true;
}

/* Afterwards, a task that is not done has a message pending. */
static inline void spmd_shmem_resume_tasks(void)
{
    while (spmd_shmem_mail.finished.first) {
        spmd_shmem_task *task = spmd_shmem_dequeue(&spmd_shmem_mail.finished, NULL)->owner;
        task->open_messages--;
        spmd_shmem_advance(task);
        if (task->is_done && task->is_detached)
            free(task);
    }
}

extern int spmd_shmem_yield(void) SPMD_SYMBOL("sched_yield");

/* Open MPI serves other processes' puts over TCP, and its own MPI requests, only in this function,
 * which shmem_test fails to call. With other libraries it is null. */
extern int spmd_shmem_serve_network(void) SPMD_SYMBOL("opal_progress") __attribute__((weak));

/* One round of the engine. If nothing moves, the library and other processes get their turn. */
static inline void spmd_shmem_progress(void)
{
    static unsigned idle_rounds;
    bool has_moved = false;
    for (int pe = 0; pe < spmd_shmem_mail.pes; pe++) {
        has_moved |= spmd_shmem_pull(&spmd_shmem_mail.links[pe], pe);
        has_moved |= spmd_shmem_push(&spmd_shmem_mail.links[pe]);
    }
    spmd_shmem_resume_tasks();
    if (spmd_hybrid.serve)
        spmd_hybrid.serve();
    if (has_moved || ++idle_rounds % 16)
        return;
    if (spmd_shmem_serve_network)
        spmd_shmem_serve_network();
    spmd_shmem_yield();
}

/* Frees a request that is done, and makes it null. */
static inline spmd_status spmd_shmem_complete(spmd_request *request)
{
    spmd_shmem_task *task = *request;
    spmd_status status = task ? task->status : spmd_shmem_empty_status();
    free(task);
    *request = NULL;
    return status;
}

static inline spmd_status spmd_shmem_wait(spmd_request request)
{
    spmd_check_owner(request, &spmd_shmem);
    while (request && !((spmd_shmem_task *)request)->is_done)
        spmd_shmem_progress();
    return spmd_shmem_complete(&request);
}

/* Runs a blocking task to its end, and returns the request of any other. */
static inline spmd_request spmd_shmem_start(spmd_shmem_task *task, enum spmd_form form)
{
    spmd_shmem_advance(task);
    spmd_shmem_resume_tasks();
    if (form == SPMD_NONBLOCKING)
        return task;
    spmd_shmem_wait(task);
    return NULL;
}

#endif
