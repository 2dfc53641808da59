/* The SHMEM target: sends and receives, and the waits and tests of several requests. */
#ifndef SPMD_RUNTIME_SHMEM_MESSAGES_H
#define SPMD_RUNTIME_SHMEM_MESSAGES_H

#include "runtime/shmem_tasks.h"

static inline const spmd_shmem_comm *spmd_shmem_open_message(spmd_comm comm, int peer, int tag,
                                                             bool receives)
{
    const spmd_shmem_comm *own = spmd_shmem_open(comm);
    if (peer >= own->size ||
        (peer < 0 && peer != SPMD_NULL_PEER && !(receives && peer == SPMD_ANY)))
        spmd_stop("the peer of a message is not a rank of its communicator");
    if (tag < 0 && !(receives && tag == SPMD_ANY))
        spmd_stop("the tag of a message is negative");
    return own;
}

static inline spmd_shmem_task *spmd_shmem_message_task(spmd_comm comm, int peer, int tag,
                                                       bool receives)
{
    const spmd_shmem_comm *own = spmd_shmem_open_message(comm, peer, tag, receives);
    return spmd_shmem_new_task(own, own->context, tag);
}

static inline spmd_shmem_task *spmd_shmem_send_task(spmd_comm comm, spmd_buffer buffer, int peer,
                                                    int tag, bool copies)
{
    spmd_shmem_task *task = spmd_shmem_message_task(comm, peer, tag, false);
    int64_t bytes = spmd_bytes_of(buffer);
    if (peer == SPMD_NULL_PEER)
        return task;
    if (copies || buffer.layout)
        buffer.data = task->scratch = spmd_pack(buffer, bytes);
    spmd_shmem_plan_send(task, peer, buffer.data, bytes);
    return task;
}

static inline spmd_request spmd_shmem_send(spmd_comm comm, spmd_buffer buffer, int peer, int tag,
                                           enum spmd_form form)
{
    return spmd_shmem_start(spmd_shmem_send_task(comm, buffer, peer, tag, false), form);
}

static inline spmd_request spmd_shmem_send_synchronous(spmd_comm comm, spmd_buffer buffer, int peer,
                                                       int tag, enum spmd_form form)
{
    spmd_shmem_task *task = spmd_shmem_send_task(comm, buffer, peer, tag, false);
    if (task->steps)
        task->steps->message.is_synchronous = true;
    return spmd_shmem_start(task, form);
}

static inline void spmd_shmem_release_request(spmd_request request)
{
    spmd_shmem_task *task = request;
    spmd_check_owner(task, &spmd_shmem);
    if (task && !task->is_done)
        task->is_detached = true;
    else
        free(task);
}

static inline spmd_request spmd_shmem_send_buffered(spmd_comm comm, spmd_buffer buffer, int peer,
                                                    int tag, enum spmd_form form)
{
    spmd_shmem_task *task = spmd_shmem_send_task(comm, buffer, peer, tag, true);
    spmd_shmem_release_request(spmd_shmem_start(task, SPMD_NONBLOCKING));
    /* A send to nobody gives a request that is active, and complete at once. */
    return spmd_shmem_send(comm, buffer, SPMD_NULL_PEER, tag, form);
}

static inline spmd_request spmd_shmem_recv(spmd_comm comm, spmd_buffer buffer, int peer, int tag,
                                           enum spmd_form form)
{
    spmd_shmem_task *task = spmd_shmem_message_task(comm, peer, tag, true);
    int64_t bytes = spmd_bytes_of(buffer);
    task->reports_status = peer != SPMD_NULL_PEER;
    if (peer == SPMD_NULL_PEER)
        task->status.source = SPMD_NULL_PEER;
    else
        spmd_shmem_plan_receive(task, peer, spmd_stage(&task->recv, buffer, 1, true), bytes);
    return spmd_shmem_start(task, form);
}

static inline spmd_status spmd_shmem_sendrecv(spmd_comm comm, spmd_buffer send, int peer, int tag,
                                              spmd_buffer recv, int source, int source_tag)
{
    spmd_request sent = spmd_shmem_start(
        spmd_shmem_send_task(comm, send, peer, tag, send.data == recv.data), SPMD_NONBLOCKING);
    spmd_request received = spmd_shmem_recv(comm, recv, source, source_tag, SPMD_NONBLOCKING);
    spmd_shmem_wait(sent);
    return spmd_shmem_wait(received);
}

static inline void spmd_shmem_cancel(spmd_request request)
{
    spmd_shmem_task *task = request;
    spmd_check_owner(task, &spmd_shmem);
    spmd_shmem_message *previous = NULL;
    spmd_shmem_message *message = spmd_shmem_mail.posted.first;
    for (; message && message->owner != task; message = message->next)
        previous = message;
    if (!task || !message || !task->reports_status)
        return;
    task->reports_status = false;
    task->status.is_cancelled = 1;
    spmd_shmem_finish(spmd_shmem_dequeue(&spmd_shmem_mail.posted, previous));
    spmd_shmem_resume_tasks();
}

static inline bool spmd_shmem_test_probe(spmd_comm comm, int source, int tag, spmd_status *status)
{
    const spmd_shmem_comm *own = spmd_shmem_open_message(comm, source, tag, true);
    spmd_shmem_packet wanted = {.source = source, .tag = tag, .context = own->context};
    spmd_shmem_progress();
    const spmd_shmem_message *message = spmd_shmem_mail.unmatched.first;
    while (message && !spmd_shmem_fits(&message->packet, &wanted))
        message = message->next;
    *status = spmd_shmem_empty_status();
    if (source == SPMD_NULL_PEER)
        status->source = source;
    else if (message)
        *status =
            (spmd_status){message->packet.source, message->packet.tag, message->packet.bytes, 0};
    return message || source == SPMD_NULL_PEER;
}

static inline spmd_status spmd_shmem_probe(spmd_comm comm, int source, int tag)
{
    spmd_status status;
    for (bool has_come = false; !has_come;)
        has_come = spmd_shmem_test_probe(comm, source, tag, &status);
    return status;
}

static inline int spmd_shmem_request_count(int count)
{
    if (count < 0)
        spmd_stop("a count is negative");
    return count;
}

static inline void spmd_shmem_wait_all(int count, void *requests, void *statuses)
{
    for (int i = 0; i < spmd_shmem_request_count(count); i++) {
        spmd_status status = spmd_shmem_wait(((spmd_request *)requests)[i]);
        ((spmd_request *)requests)[i] = NULL;
        if (statuses)
            ((spmd_status *)statuses)[i] = status;
    }
}

static inline bool spmd_shmem_test_all(int count, void *requests, void *statuses)
{
    spmd_shmem_progress();
    for (int i = 0; i < count; i++) {
        const spmd_shmem_task *task = ((spmd_request *)requests)[i];
        spmd_check_owner(task, &spmd_shmem);
        if (task && !task->is_done)
            return false;
    }
    spmd_shmem_wait_all(count, requests, statuses);
    return true;
}

/* Completes up to `most` requests. Returns how many, or SPMD_NO_POSITION if none is active. */
static inline int spmd_shmem_complete_some(bool waits, int most, int count, spmd_request *requests,
                                           int *positions, spmd_status *statuses)
{
    int done = 0;
    do {
        bool is_any_active = false;
        spmd_shmem_progress();
        for (int i = 0; i < spmd_shmem_request_count(count) && done < most; i++) {
            is_any_active |= requests[i] != NULL;
            spmd_check_owner(requests[i], &spmd_shmem);
            if (!requests[i] || !((spmd_shmem_task *)requests[i])->is_done)
                continue;
            spmd_status status = spmd_shmem_complete(&requests[i]);
            if (statuses)
                statuses[done] = status;
            positions[done++] = i;
        }
        if (!is_any_active)
            return SPMD_NO_POSITION;
    } while (waits && !done);
    return done;
}

static inline int spmd_shmem_complete_any(bool waits, int count, void *requests, bool *is_done,
                                          spmd_status *status)
{
    int position = SPMD_NO_POSITION;
    *status = spmd_shmem_empty_status();
    *is_done = spmd_shmem_complete_some(waits, 1, count, requests, &position, status) != 0;
    return position;
}

static inline int spmd_shmem_wait_any(int count, void *requests, spmd_status *status)
{
    bool is_done = false;
    return spmd_shmem_complete_any(true, count, requests, &is_done, status);
}

static inline int spmd_shmem_test_any(int count, void *requests, bool *is_done, spmd_status *status)
{
    return spmd_shmem_complete_any(false, count, requests, is_done, status);
}

static inline int spmd_shmem_wait_some(int count, void *requests, void *positions, void *statuses)
{
    return spmd_shmem_complete_some(true, count, count, requests, positions, statuses);
}

static inline int spmd_shmem_test_some(int count, void *requests, void *positions, void *statuses)
{
    return spmd_shmem_complete_some(false, count, count, requests, positions, statuses);
}

#endif
