/* Requests that wrap one of a target's: persistent ones, and those of composed collectives. In a
 * program that has any, the waits and tests of a target are given what they wrap. */
#ifndef SPMD_RUNTIME_REQUESTS_H
#define SPMD_RUNTIME_REQUESTS_H

#include "runtime/buffers.h"

typedef struct spmd_wrapper {
    const void *owner;
    spmd_request inner; /* NULL if inactive. */
    /* Follows the inner request's completion, and frees the wrapper. NULL if it is persistent. */
    void (*finish)(struct spmd_wrapper *wrapper);
} spmd_wrapper;

/* Only its address counts. */
static char spmd_wrapper_owner;

/* NULL for a target's own request. */
static inline spmd_wrapper *spmd_wrapper_of(spmd_request request)
{
    return request && SPMD_LOAD(const void *, request) == &spmd_wrapper_owner ? request : NULL;
}

static inline spmd_request spmd_unwrap(spmd_request request)
{
    return spmd_wrapper_of(request) ? spmd_wrapper_of(request)->inner : request;
}

/* What becomes of a request once that which it wraps is complete. */
static inline spmd_request spmd_after_completion(spmd_wrapper *wrapper)
{
    if (!wrapper)
        return NULL;
    wrapper->inner = NULL;
    if (!wrapper->finish)
        return wrapper;
    wrapper->finish(wrapper);
    return NULL;
}

static inline spmd_status spmd_wait_wrapped(spmd_status (*wait)(spmd_request), spmd_request request)
{
    spmd_wrapper *wrapper = spmd_wrapper_of(request);
    spmd_status status = wait(spmd_unwrap(request));
    spmd_after_completion(wrapper);
    return status;
}

/* The inner requests are followed by the wrappers, since a target frees what it completes. */
static inline spmd_request *spmd_unwrap_all(int count, const void *requests)
{
    spmd_request *inner =
        spmd_allocated(calloc(2 * (size_t)spmd_product(count, 1) + 1, sizeof *inner));
    for (int i = 0; i < count; i++) {
        inner[i] = spmd_unwrap(((const spmd_request *)requests)[i]);
        inner[(int64_t)count + i] = spmd_wrapper_of(((const spmd_request *)requests)[i]);
    }
    return inner;
}

static inline void spmd_rewrap_all(int count, void *requests, spmd_request *inner)
{
    for (int i = 0; i < count; i++)
        if (!inner[i])
            ((spmd_request *)requests)[i] = spmd_after_completion(inner[(int64_t)count + i]);
    free(inner);
}

/* A target's send or receive. One with streams has the second form. */
typedef spmd_request spmd_message_start(spmd_comm, spmd_buffer, int, int, enum spmd_form);
typedef spmd_request spmd_stream_message_start(spmd_comm, spmd_buffer, int, int, spmd_stream,
                                               enum spmd_form);

typedef struct {
    spmd_wrapper wrapper;
    spmd_message_start *start;
    spmd_stream_message_start *start_on_stream;
    spmd_comm comm;
    spmd_buffer buffer;
    spmd_layout *layout;
    int peer;
    int tag;
    spmd_stream stream;
} spmd_persistent;

static inline spmd_request spmd_persist(spmd_message_start *start, spmd_comm comm,
                                        spmd_buffer buffer, int peer, int tag)
{
    spmd_layout *layout = buffer.layout ? spmd_copy_layout(buffer.layout) : NULL;
    buffer.layout = layout;
    spmd_persistent *request = spmd_new(1, sizeof *request);
    *request = (spmd_persistent){
        {&spmd_wrapper_owner, NULL, NULL}, start, NULL, comm, buffer, layout, peer, tag, NULL};
    return request;
}

static inline spmd_request spmd_persist_on_stream(spmd_stream_message_start *start, spmd_comm comm,
                                                  spmd_buffer buffer, int peer, int tag,
                                                  spmd_stream stream)
{
    spmd_persistent *request = spmd_persist(NULL, comm, buffer, peer, tag);
    request->start_on_stream = start;
    request->stream = stream;
    return request;
}

static inline bool spmd_is_persistent(spmd_request request)
{
    return spmd_wrapper_of(request) && !spmd_wrapper_of(request)->finish;
}

static inline void spmd_start(spmd_request request)
{
    spmd_persistent *own = request;
    if (!spmd_is_persistent(request) || own->wrapper.inner)
        spmd_stop("a request is started that is not persistent, or is already active");
    own->wrapper.inner =
        own->start ? own->start(own->comm, own->buffer, own->peer, own->tag, SPMD_NONBLOCKING)
                   : own->start_on_stream(own->comm, own->buffer, own->peer, own->tag, own->stream,
                                          SPMD_NONBLOCKING);
}

/* Frees a wrapper, and returns the request that its target has to give up. */
static inline spmd_request spmd_discard_wrapper(spmd_request request)
{
    if (!spmd_wrapper_of(request))
        return request;
    if (!spmd_is_persistent(request))
        spmd_stop("the request of a collective cannot be freed");
    spmd_request inner = spmd_unwrap(request);
    free(((spmd_persistent *)request)->layout);
    free(request);
    return inner;
}

#endif
