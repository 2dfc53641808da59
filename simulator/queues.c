/* The sends or receives that have not met their match, in order. Those with one communicator,
 * source and tag are also linked among themselves, so that a match needs no search of all. */
#include "simulator/communication.h"

static int64_t source_of(const struct request *request)
{
    return request->kind == REQUEST_SEND ? request->rank : request->peer;
}

static bool is_wildcard(const struct request *request)
{
    return source_of(request) == ANY_SOURCE || request->tag == ANY_TAG;
}

static uint64_t envelope_of(const struct request *request)
{
    return hash_word(hash_word(0, request->comm->number),
                     (uint64_t)source_of(request) << 32 | (uint32_t)request->tag);
}

void spmd_enqueue(struct request_queue *queue, struct request *request)
{
    request->next = request->next_alike = NULL;
    request->previous = queue->last;
    *(queue->last ? &queue->last->next : &queue->first) = request;
    queue->last = request;
    queue->wildcards += is_wildcard(request);
    request->is_queued = true;
    struct request *first = spmd_map_get(&queue->by_envelope, envelope_of(request));
    if (first)
        first->last_alike->next_alike = request;
    else
        spmd_map_put(request->process->machine->arena, &queue->by_envelope, envelope_of(request),
                     request);
    (first ? first : request)->last_alike = request;
}

static void unlink_alike(struct request_queue *queue, struct request *request)
{
    uint64_t envelope = envelope_of(request);
    struct request *first = spmd_map_get(&queue->by_envelope, envelope);
    if (first != request) {
        struct request *previous = first;
        while (previous->next_alike != request)
            previous = previous->next_alike;
        previous->next_alike = request->next_alike;
        if (first->last_alike == request)
            first->last_alike = previous;
    } else if (request->next_alike) {
        request->next_alike->last_alike = request->last_alike;
        spmd_map_put(request->process->machine->arena, &queue->by_envelope, envelope,
                     request->next_alike);
    } else {
        spmd_map_remove(&queue->by_envelope, envelope);
    }
}

void spmd_dequeue(struct request_queue *queue, struct request *request)
{
    *(request->previous ? &request->previous->next : &queue->first) = request->next;
    *(request->next ? &request->next->previous : &queue->last) = request->previous;
    queue->wildcards -= is_wildcard(request);
    request->is_queued = false;
    unlink_alike(queue, request);
}

struct request *spmd_next_partner(const struct request_queue *queue, const struct request *request,
                                  const struct request *after)
{
    if (queue->wildcards || is_wildcard(request))
        return after ? after->next : queue->first;
    return after ? after->next_alike : spmd_map_get(&queue->by_envelope, envelope_of(request));
}
