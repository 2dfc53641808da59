/* The NCCL target: how an operation begins and returns, and the completion of requests. */
#ifndef SPMD_RUNTIME_NCCL_REQUESTS_H
#define SPMD_RUNTIME_NCCL_REQUESTS_H

#include "runtime/nccl_calls.h"

/* See spmd_stream_in. */
static inline cudaStream_t spmd_nccl_resolve(spmd_stream stream)
{
    if (!stream)
        return spmd_nccl.stream;
    if ((uintptr_t)stream % 2 && (uintptr_t)stream > 1)
        return SPMD_LOAD(void *, (char *)stream - 1);
    return stream;
}

static inline void spmd_nccl_await_stream(cudaStream_t stream)
{
    while (!SPMD_CUDA_READY(cudaStreamQuery(stream)))
        spmd_nccl_progress();
}

/* Loads a buffer that earlier work on the program's stream may still be writing. */
static inline void spmd_nccl_load_after(spmd_nccl_side *side, bool copies, spmd_stream stream)
{
    if (stream && side->is_on_host)
        spmd_nccl_await_stream(spmd_nccl_resolve(stream));
    spmd_nccl_load(side, copies, spmd_nccl_resolve(stream));
}

/* Counts what spmd_nccl_flush has to wait for. */
static inline void spmd_nccl_leave_to_stream(spmd_nccl_call *call)
{
    if (call->is_on_stream || call->state == SPMD_NCCL_COMPLETE)
        return;
    call->is_on_stream = true;
    spmd_nccl.unlaunched_on_streams += call->state < SPMD_NCCL_LAUNCHED;
    spmd_nccl.host_work_on_streams += call->recv.is_on_host;
}

/* Gives up a request. The calls that pile up in this way hold memory, so they are reaped. */
static inline void spmd_nccl_forget(spmd_request request)
{
    enum {
        SPMD_NCCL_MOST_UNREAPED = 64
    };
    spmd_nccl_call *call = request;
    if (call->claim != MPI_REQUEST_NULL)
        MPI_Request_free(&call->claim);
    if (call->state == SPMD_NCCL_COMPLETE)
        free(call);
    else
        call->is_forgotten = true;
    if (spmd_nccl.launched_count > SPMD_NCCL_MOST_UNREAPED)
        spmd_nccl_reap();
}

static inline void spmd_nccl_release_request(spmd_request request)
{
    spmd_check_owner(request, &spmd_nccl);
    if (request)
        spmd_nccl_forget(request);
}

/* For an unused request of an operation with a stream, which may be the default stream, NULL. */
static inline void spmd_nccl_detach(spmd_request request)
{
    spmd_nccl_leave_to_stream(request);
    spmd_nccl_forget(request);
}

static inline bool spmd_nccl_is_complete(spmd_nccl_call *call)
{
    spmd_check_owner(call, &spmd_nccl);
    int is_claimed = 1;
    if (call->claim != MPI_REQUEST_NULL)
        MPI_Test(&call->claim, &is_claimed, MPI_STATUS_IGNORE);
    return is_claimed && call->state == SPMD_NCCL_COMPLETE;
}

/* Frees a request that is complete or null, and makes it null. */
static inline spmd_status spmd_nccl_consume(spmd_request *request)
{
    spmd_nccl_call *call = *request;
    spmd_status status = {SPMD_ANY, SPMD_ANY, 0, call && call->is_cancelled};
    if (call && call->is_receive && !call->is_cancelled)
        status = (spmd_status){call->envelope.source, call->envelope.tag, call->envelope.bytes, 0};
    free(call);
    *request = NULL;
    return status;
}

static inline spmd_status spmd_nccl_wait(spmd_request request)
{
    while (request && !spmd_nccl_is_complete(request))
        spmd_nccl_progress();
    return spmd_nccl_consume(&request);
}

/* Returns from an operation. With a stream the host waits only for what the stream cannot do, and
 * a non-blocking message is not even launched, so that those after it can join its group. */
static inline spmd_request spmd_nccl_started(spmd_nccl_call *call, spmd_stream stream,
                                             enum spmd_form form)
{
    if (stream && (call->comm || form == SPMD_BLOCKING)) {
        while (call->state < SPMD_NCCL_LAUNCHED)
            spmd_nccl_launch();
        while (!spmd_nccl_is_complete(call) && spmd_nccl_needs_host(call))
            spmd_nccl_progress();
    } else if (stream) {
        spmd_nccl_leave_to_stream(call);
    }
    if (form == SPMD_NONBLOCKING)
        return call;
    if (stream)
        spmd_nccl_forget(call);
    else
        spmd_nccl_wait(call);
    return NULL;
}

static inline int spmd_nccl_request_count(int count)
{
    if (count < 0)
        spmd_stop("a count is negative");
    return count;
}

static inline void spmd_nccl_wait_all(int count, void *requests, void *statuses)
{
    spmd_request *all = requests;
    for (int i = 0; i < spmd_nccl_request_count(count); i++) {
        spmd_status status = spmd_nccl_wait(all[i]);
        all[i] = NULL;
        if (statuses)
            ((spmd_status *)statuses)[i] = status;
    }
}

static inline bool spmd_nccl_test_all(int count, void *requests, void *statuses)
{
    spmd_request *all = requests;
    spmd_nccl_progress();
    for (int i = 0; i < count; i++)
        if (all[i] && !spmd_nccl_is_complete(all[i]))
            return false;
    spmd_nccl_wait_all(count, requests, statuses);
    return true;
}

/* Consumes up to `most` complete requests. Returns SPMD_NO_POSITION if all are null. */
static inline int spmd_nccl_collect(int count, spmd_request *requests, int most, int *positions,
                                    spmd_status *statuses)
{
    int done = 0;
    bool is_any_active = false;
    spmd_nccl_progress();
    for (int i = 0; i < spmd_nccl_request_count(count) && done < most; i++) {
        is_any_active |= requests[i] != NULL;
        if (!requests[i] || !spmd_nccl_is_complete(requests[i]))
            continue;
        spmd_status status = spmd_nccl_consume(&requests[i]);
        if (statuses)
            statuses[done] = status;
        positions[done++] = i;
    }
    return is_any_active ? done : SPMD_NO_POSITION;
}

static inline int spmd_nccl_test_any(int count, void *requests, bool *is_done, spmd_status *status)
{
    int position = SPMD_NO_POSITION;
    *status = spmd_nccl_wait(NULL);
    *is_done = spmd_nccl_collect(count, requests, 1, &position, status) != 0;
    return position;
}

static inline int spmd_nccl_wait_any(int count, void *requests, spmd_status *status)
{
    int position = SPMD_NO_POSITION;
    for (bool is_done = false; !is_done;)
        position = spmd_nccl_test_any(count, requests, &is_done, status);
    return position;
}

static inline int spmd_nccl_test_some(int count, void *requests, void *positions, void *statuses)
{
    return spmd_nccl_collect(count, requests, count, positions, statuses);
}

static inline int spmd_nccl_wait_some(int count, void *requests, void *positions, void *statuses)
{
    int done = 0;
    while (!done)
        done = spmd_nccl_test_some(count, requests, positions, statuses);
    return done;
}

#endif
