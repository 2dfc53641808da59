/* The MPI target: the arguments of a call in MPI's terms, and the completion of requests. */
#ifndef SPMD_RUNTIME_MPI_CALLS_H
#define SPMD_RUNTIME_MPI_CALLS_H

#include "runtime/mpi_communicators.h"

static inline MPI_Datatype spmd_mpi_type(spmd_datatype type)
{
    switch (type) {
    case SPMD_I8:
        return MPI_INT8_T;
    case SPMD_I16:
        return MPI_INT16_T;
    case SPMD_I32:
        return MPI_INT32_T;
    case SPMD_I64:
        return MPI_INT64_T;
    case SPMD_I1:
    case SPMD_U8:
        return MPI_UINT8_T;
    case SPMD_U16:
        return MPI_UINT16_T;
    case SPMD_U32:
        return MPI_UINT32_T;
    case SPMD_U64:
        return MPI_UINT64_T;
    case SPMD_F32:
        return MPI_FLOAT;
    case SPMD_F64:
        return MPI_DOUBLE;
    default:
        return MPI_BYTE;
    }
}

static inline int spmd_mpi_int(int64_t count)
{
    if (count < 0)
        spmd_stop("a count is negative");
    if (count > INT32_MAX)
        spmd_stop("a count is above 2147483647, the most that the mpi target moves in one call");
    return (int)count;
}

/* One buffer as MPI takes it. */
typedef struct {
    void *data;
    int count;
    MPI_Datatype type;
} spmd_mpi_side;

/* `processes` says for how many the buffer holds values: 0 where this process does not use it. */
static SPMD_INLINE spmd_mpi_side spmd_mpi_dense_side(spmd_buffer buffer, int processes)
{
    spmd_mpi_side side = {buffer.data, 0, spmd_mpi_type(buffer.type)};
    if (processes)
        side.count = spmd_mpi_int(side.type == MPI_BYTE ? spmd_bytes_of(buffer) : buffer.count);
    return side;
}

/* The same for any buffer, which is packed if it has gaps. */
static inline spmd_mpi_side spmd_mpi_side_of(spmd_staging *staging, spmd_buffer buffer,
                                             int processes, bool is_written)
{
    spmd_mpi_side side = spmd_mpi_dense_side(buffer, processes);
    side.data = spmd_stage(staging, buffer, processes, is_written);
    return side;
}

/* An operation under way. A request points to one. */
typedef struct {
    const void *owner;
    MPI_Request request;
    spmd_staging send;
    spmd_staging recv;
    spmd_datatype received_type; /* 0 unless a message is received. */
    bool has_null_source;
    bool is_withdrawn;
} spmd_mpi_call;

/* Calls one of the two forms of an MPI function. */
#define SPMD_MPI_START(call, form, blocking, nonblocking, ...)                                     \
    ((form) == SPMD_BLOCKING ? blocking(__VA_ARGS__) : nonblocking(__VA_ARGS__, &(call).request))

static inline void spmd_mpi_unstage(spmd_mpi_call *call)
{
    spmd_unstage(&call->send);
    spmd_unstage(&call->recv);
}

/* Ends a blocking call, and makes the request of any other. */
static inline spmd_request spmd_mpi_started(spmd_mpi_call *call, enum spmd_form form)
{
    call->owner = &spmd_mpi;
    if (form == SPMD_NONBLOCKING)
        return memcpy(spmd_new(1, sizeof *call), call, sizeof *call);
    spmd_mpi_unstage(call);
    return NULL;
}

static inline spmd_status spmd_mpi_status(const spmd_mpi_call *call, MPI_Status *status)
{
    if (!call || !call->received_type)
        return (spmd_status){SPMD_ANY, SPMD_ANY, 0, 0};
    if (call->has_null_source)
        return (spmd_status){SPMD_NULL_PEER, SPMD_ANY, 0, 0};
    int is_cancelled = 0;
    if (call->is_withdrawn)
        MPI_Test_cancelled(status, &is_cancelled);
    if (is_cancelled)
        return (spmd_status){SPMD_ANY, SPMD_ANY, 0, 1};
    MPI_Datatype type = spmd_mpi_type(call->received_type);
    int64_t size = type == MPI_BYTE ? 1 : spmd_size_of(call->received_type);
    int count = 0;
    MPI_Get_count(status, type, &count);
    if (count == MPI_UNDEFINED) {
        MPI_Get_count(status, MPI_BYTE, &count);
        size = 1;
    }
    return (spmd_status){status->MPI_SOURCE, status->MPI_TAG, count * size, 0};
}

/* Frees a request that MPI has completed, and makes it null. */
static inline spmd_status spmd_mpi_complete(spmd_request *request, MPI_Status *status)
{
    spmd_mpi_call *call = *request;
    spmd_status result = spmd_mpi_status(call, status);
    if (call)
        spmd_mpi_unstage(call);
    free(call);
    *request = NULL;
    return result;
}

/* Drives another library of a hybrid until `wanted` requests are complete, or it needs no more. */
static inline void spmd_mpi_drive(int count, const spmd_request *requests, int wanted)
{
    while (spmd_drive_others()) {
        int active = 0;
        int done = 0;
        for (int i = 0; i < count; i++) {
            int is_done = 0;
            if (requests[i])
                MPI_Request_get_status(((spmd_mpi_call *)requests[i])->request, &is_done,
                                       MPI_STATUS_IGNORE);
            active += requests[i] != NULL;
            done += is_done != 0;
        }
        if (done >= wanted || done == active)
            return;
    }
}

static inline spmd_status spmd_mpi_wait(spmd_request request)
{
    MPI_Status status = {0};
    spmd_check_owner(request, &spmd_mpi);
    spmd_mpi_drive(1, &request, 1);
    if (request)
        MPI_Wait(&((spmd_mpi_call *)request)->request, &status);
    return spmd_mpi_complete(&request, &status);
}

/* MPI's own handles for an array of requests, with room for their statuses. `wanted` says for
 * how many of them the caller will wait. */
typedef struct {
    MPI_Status *statuses;
    MPI_Request *requests;
} spmd_mpi_batch;

static inline spmd_mpi_batch spmd_mpi_batch_of(int count, const spmd_request *requests, int wanted)
{
    for (int i = 0; i < count; i++)
        spmd_check_owner(requests[i], &spmd_mpi);
    spmd_mpi_drive(count, requests, wanted);
    spmd_mpi_batch batch;
    batch.statuses = spmd_new((int64_t)spmd_mpi_int(count) + 1, sizeof(MPI_Status));
    batch.requests = spmd_allocated(calloc((size_t)count + 1, sizeof(MPI_Request)));
    for (int i = 0; i < count; i++)
        batch.requests[i] =
            requests[i] ? ((spmd_mpi_call *)requests[i])->request : MPI_REQUEST_NULL;
    return batch;
}

/* Completes `done` requests: those at `positions`, or the first ones if that is NULL. */
static inline void spmd_mpi_end_batch(spmd_mpi_batch batch, spmd_request *requests, int done,
                                      const int *positions, spmd_status *statuses)
{
    for (int i = 0; i < done; i++) {
        spmd_request *request = &requests[positions ? positions[i] : i];
        spmd_status status = spmd_mpi_complete(request, &batch.statuses[i]);
        if (statuses)
            statuses[i] = status;
    }
    free(batch.statuses);
    free(batch.requests);
}

static inline void spmd_mpi_wait_all(int count, void *requests, void *statuses)
{
    spmd_mpi_batch batch = spmd_mpi_batch_of(count, requests, count);
    MPI_Waitall(count, batch.requests, batch.statuses);
    spmd_mpi_end_batch(batch, requests, count, NULL, statuses);
}

static inline bool spmd_mpi_test_all(int count, void *requests, void *statuses)
{
    spmd_mpi_batch batch = spmd_mpi_batch_of(count, requests, 0);
    int are_done = 0;
    MPI_Testall(count, batch.requests, &are_done, batch.statuses);
    spmd_mpi_end_batch(batch, requests, are_done ? count : 0, NULL, statuses);
    return are_done;
}

static inline int spmd_mpi_end_any(spmd_mpi_batch batch, void *requests, int position,
                                   spmd_status *status)
{
    *status = spmd_mpi_status(NULL, NULL);
    spmd_mpi_end_batch(batch, requests, position != MPI_UNDEFINED, &position, status);
    return position == MPI_UNDEFINED ? SPMD_NO_POSITION : position;
}

static inline int spmd_mpi_wait_any(int count, void *requests, spmd_status *status)
{
    spmd_mpi_batch batch = spmd_mpi_batch_of(count, requests, 1);
    int position = MPI_UNDEFINED;
    MPI_Waitany(count, batch.requests, &position, batch.statuses);
    return spmd_mpi_end_any(batch, requests, position, status);
}

static inline int spmd_mpi_test_any(int count, void *requests, bool *is_done, spmd_status *status)
{
    spmd_mpi_batch batch = spmd_mpi_batch_of(count, requests, 0);
    int position = MPI_UNDEFINED;
    int flag = 0;
    MPI_Testany(count, batch.requests, &position, &flag, batch.statuses);
    *is_done = flag;
    return spmd_mpi_end_any(batch, requests, flag ? position : MPI_UNDEFINED, status);
}

static inline int spmd_mpi_some(bool waits, int count, void *requests, void *positions,
                                void *statuses)
{
    spmd_mpi_batch batch = spmd_mpi_batch_of(count, requests, waits);
    int done = MPI_UNDEFINED;
    if (count && waits)
        MPI_Waitsome(count, batch.requests, &done, positions, batch.statuses);
    else if (count)
        MPI_Testsome(count, batch.requests, &done, positions, batch.statuses);
    done = done == MPI_UNDEFINED ? SPMD_NO_POSITION : done;
    spmd_mpi_end_batch(batch, requests, done, positions, statuses);
    return done;
}

static inline int spmd_mpi_wait_some(int count, void *requests, void *positions, void *statuses)
{
    return spmd_mpi_some(true, count, requests, positions, statuses);
}

static inline int spmd_mpi_test_some(int count, void *requests, void *positions, void *statuses)
{
    return spmd_mpi_some(false, count, requests, positions, statuses);
}

#endif
