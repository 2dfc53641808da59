/* The SHMEM target: tagged messages, made of puts and gets.
 *
 * Each process has a symmetric ring for each sender. A short message is one packet. A long one is
 * first offered, and moves once a receive matches it: by one get if it lies in symmetric memory,
 * and otherwise through the ring in fragments. Nothing here waits for another process. */
#ifndef SPMD_RUNTIME_SHMEM_TRANSPORT_H
#define SPMD_RUNTIME_SHMEM_TRANSPORT_H

#include "runtime/shmem_state.h"

enum spmd_shmem_packet_kind {
    SPMD_SHMEM_WHOLE,
    SPMD_SHMEM_OFFER,
    SPMD_SHMEM_TAKEN,  /* Answers an offer: the receiver has fetched the bytes. */
    SPMD_SHMEM_WANTED, /* Answers an offer: the sender is to send fragments. */
    SPMD_SHMEM_FRAGMENT,
};

/* Fills one line of a ring. Its payload follows. */
typedef struct {
    enum spmd_shmem_packet_kind kind;
    int32_t payload;
    int32_t source; /* A rank in the communicator. */
    int32_t tag;
    int64_t context;
    int64_t bytes;
    int64_t place;
    /* The two ends of a long message. Each is an address on its own process. */
    struct spmd_shmem_message *send;
    struct spmd_shmem_message *receive;
} spmd_shmem_packet;
/* A send, a receive, or an arrival that no receive has matched. It is in at most one queue. */
typedef struct spmd_shmem_message {
    struct spmd_shmem_message *next;
    void *owner;
    spmd_shmem_packet packet; /* Of a receive: first what it asks for, then what it got. */
    char *data;
    int64_t moved;
    int pe;
    bool is_synchronous; /* Offered, however short it is. */
} spmd_shmem_message;

typedef struct {
    spmd_shmem_message *first;
    spmd_shmem_message *last;
} spmd_shmem_queue;

/* This process's side of its two rings with another. The numbers count bytes since start-up. */
typedef struct {
    spmd_shmem_queue outgoing;
    long written;
    long read;
    long reported;
} spmd_shmem_link;

static struct {
    int me;
    int pes;
    long ring_bytes;
    /* Symmetric, by the other process: its ring, how much it has written to that, and how much it
     * has read of what this process wrote. */
    char *rings;
    long *delivered;
    long *consumed;
    spmd_shmem_link *links;
    spmd_shmem_queue posted;
    spmd_shmem_queue unmatched;
    spmd_shmem_queue finished;
    int64_t pending; /* Sends and receives that have started and not finished. */
} spmd_shmem_mail;

/* Rings shrink as the job grows, so that together they keep to 8 MiB up to 2048 processes. */
static inline void spmd_shmem_open_mail(void)
{
    int pes = shmem_n_pes();
    long ring_bytes = 256L * 1024;
    while (ring_bytes > 4096 && ring_bytes * pes > 8L * 1024 * 1024)
        ring_bytes /= 2;
    int64_t counter_bytes = 2 * (int64_t)sizeof(long) * pes;
    spmd_shmem_mail.me = shmem_my_pe();
    spmd_shmem_mail.pes = pes;
    spmd_shmem_mail.ring_bytes = ring_bytes;
    spmd_shmem_mail.rings = spmd_shmem_reserve(ring_bytes * pes);
    spmd_shmem_mail.delivered = memset(spmd_shmem_reserve(counter_bytes), 0, (size_t)counter_bytes);
    spmd_shmem_mail.consumed = spmd_shmem_mail.delivered + pes;
    spmd_shmem_mail.links = spmd_allocated(calloc((size_t)pes, sizeof(spmd_shmem_link)));
}

static inline long spmd_shmem_largest_payload(void)
{
    return spmd_shmem_mail.ring_bytes / 4;
}

static inline void spmd_shmem_enqueue(spmd_shmem_queue *queue, spmd_shmem_message *message)
{
    message->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = message;
    queue->last = message;
}

/* Removes the message after `previous`, or the first if that is NULL. */
static inline spmd_shmem_message *spmd_shmem_dequeue(spmd_shmem_queue *queue,
                                                     spmd_shmem_message *previous)
{
    spmd_shmem_message **link = previous ? &previous->next : &queue->first;
    spmd_shmem_message *message = *link;
    *link = message->next;
    if (queue->last == message)
        queue->last = previous;
    return message;
}

/* Only one of the two can hold a wildcard. */
static inline bool spmd_shmem_fits(const spmd_shmem_packet *one, const spmd_shmem_packet *other)
{
    return one->context == other->context &&
           (one->source == other->source || one->source == SPMD_ANY || other->source == SPMD_ANY) &&
           (one->tag == other->tag || one->tag == SPMD_ANY || other->tag == SPMD_ANY);
}

/* Removes the oldest message that fits. */
static inline spmd_shmem_message *spmd_shmem_match(spmd_shmem_queue *queue,
                                                   const spmd_shmem_packet *packet)
{
    spmd_shmem_message *previous = NULL;
    for (spmd_shmem_message *message = queue->first; message; message = message->next) {
        if (spmd_shmem_fits(&message->packet, packet))
            return spmd_shmem_dequeue(queue, previous);
        previous = message;
    }
    return NULL;
}

static inline void spmd_shmem_finish(spmd_shmem_message *message)
{
    spmd_shmem_mail.pending--;
    spmd_shmem_enqueue(&spmd_shmem_mail.finished, message);
}

/* Copies into this process's ring on `pe`, or out of that one's ring here, around its end. */
static inline void spmd_shmem_use_ring(int pe, long position, void *data, long bytes, bool writes)
{
    long size = spmd_shmem_mail.ring_bytes;
    char *ring = spmd_shmem_mail.rings + size * (writes ? spmd_shmem_mail.me : pe);
    for (long done = 0, part = 0; done < bytes; done += part) {
        long offset = (position + done) & (size - 1);
        part = spmd_shmem_least(bytes - done, size - offset);
        if (writes)
            shmem_putmem(ring + offset, (char *)data + done, (size_t)part, pe);
        else
            memcpy((char *)data + done, ring + offset, (size_t)part);
    }
}

/* Returns false if the ring has no room for the message's next packet. */
static inline bool spmd_shmem_write_packet(spmd_shmem_link *link, spmd_shmem_message *message)
{
    spmd_shmem_packet *packet = &message->packet;
    int pe = message->pe;
    bool has_payload = packet->kind == SPMD_SHMEM_WHOLE || packet->kind == SPMD_SHMEM_FRAGMENT;
    int64_t left = has_payload ? packet->bytes - message->moved : 0;
    packet->payload = (int32_t)spmd_shmem_least(left, spmd_shmem_largest_payload());
    long end = link->written + SPMD_SHMEM_LINE + spmd_shmem_whole_lines(packet->payload);
    if (!shmem_long_test(&spmd_shmem_mail.consumed[pe], SHMEM_CMP_GE,
                         end - spmd_shmem_mail.ring_bytes))
        return false;
    spmd_shmem_use_ring(pe, link->written, packet, sizeof *packet, true);
    if (packet->payload)
        spmd_shmem_use_ring(pe, link->written + SPMD_SHMEM_LINE, message->data + message->moved,
                            packet->payload, true);
    /* A fence would do, but UCX's may let an atomic overtake a put. */
    shmem_quiet();
    shmem_long_atomic_add(&spmd_shmem_mail.delivered[spmd_shmem_mail.me], end - link->written, pe);
    link->written = end;
    message->moved += packet->payload;
    return true;
}

/* Writes what fits of all that is due to one process. Returns whether anything did. */
static inline bool spmd_shmem_push(spmd_shmem_link *link)
{
    long before = link->written;
    while (link->outgoing.first && spmd_shmem_write_packet(link, link->outgoing.first)) {
        spmd_shmem_message *message = link->outgoing.first;
        enum spmd_shmem_packet_kind kind = message->packet.kind;
        if (kind == SPMD_SHMEM_FRAGMENT && message->moved < message->packet.bytes)
            continue;
        spmd_shmem_dequeue(&link->outgoing, NULL);
        if (kind != SPMD_SHMEM_OFFER && kind != SPMD_SHMEM_WANTED)
            spmd_shmem_finish(message);
    }
    /* Only a quiet makes sure that puts arrive while this process does other things. */
    if (link->written != before)
        shmem_quiet();
    return link->written != before;
}

static inline void spmd_shmem_post(spmd_shmem_message *message, enum spmd_shmem_packet_kind kind)
{
    spmd_shmem_link *link = &spmd_shmem_mail.links[message->pe];
    message->packet.kind = kind;
    spmd_shmem_enqueue(&link->outgoing, message);
    spmd_shmem_push(link);
}

static inline void spmd_shmem_start_send(spmd_shmem_message *send)
{
    spmd_shmem_mail.pending++;
    if (send->packet.bytes <= spmd_shmem_largest_payload() && !send->is_synchronous) {
        spmd_shmem_post(send, SPMD_SHMEM_WHOLE);
        return;
    }
    send->packet.send = send;
    send->packet.place = spmd_shmem_place_of(send->data, send->packet.bytes);
    spmd_shmem_post(send, SPMD_SHMEM_OFFER);
}

/* The caller copies the payload of a whole message, before the receive's owner runs again. */
static inline void spmd_shmem_accept(spmd_shmem_message *receive, const spmd_shmem_packet *packet,
                                     int pe)
{
    if (packet->bytes > receive->packet.bytes)
        spmd_stop("a message is longer than the count of its receive");
    receive->packet = *packet;
    receive->packet.receive = receive;
    receive->pe = pe;
    if (packet->kind == SPMD_SHMEM_WHOLE) {
        spmd_shmem_finish(receive);
    } else if (!packet->bytes) {
        spmd_shmem_post(receive, SPMD_SHMEM_TAKEN);
    } else if (packet->place == SPMD_SHMEM_PRIVATE) {
        spmd_shmem_post(receive, SPMD_SHMEM_WANTED);
    } else {
        shmem_getmem(receive->data, spmd_shmem_address_of(packet->place), (size_t)packet->bytes,
                     pe);
        spmd_shmem_post(receive, SPMD_SHMEM_TAKEN);
    }
}

static inline void spmd_shmem_start_receive(spmd_shmem_message *receive)
{
    spmd_shmem_mail.pending++;
    spmd_shmem_message *arrival = spmd_shmem_match(&spmd_shmem_mail.unmatched, &receive->packet);
    if (!arrival) {
        spmd_shmem_enqueue(&spmd_shmem_mail.posted, receive);
        return;
    }
    spmd_shmem_accept(receive, &arrival->packet, arrival->pe);
    if (arrival->packet.payload)
        memcpy(receive->data, arrival->data, (size_t)arrival->packet.payload);
    free(arrival);
}

/* Returns where the payload of a new message goes. */
static inline char *spmd_shmem_admit(const spmd_shmem_packet *packet, int pe)
{
    spmd_shmem_message *message = spmd_shmem_match(&spmd_shmem_mail.posted, packet);
    if (message) {
        spmd_shmem_accept(message, packet, pe);
    } else {
        message = spmd_new(1, (int64_t)sizeof *message + packet->payload);
        *message = (spmd_shmem_message){.packet = *packet, .data = (char *)(message + 1), .pe = pe};
        spmd_shmem_enqueue(&spmd_shmem_mail.unmatched, message);
    }
    return message->data;
}

/* Acts on a packet, and returns where its payload goes. */
static inline char *spmd_shmem_handle(const spmd_shmem_packet *packet, int pe)
{
    switch (packet->kind) {
    case SPMD_SHMEM_TAKEN:
        spmd_shmem_finish(packet->send);
        return NULL;
    case SPMD_SHMEM_WANTED:
        packet->send->packet.receive = packet->receive;
        spmd_shmem_post(packet->send, SPMD_SHMEM_FRAGMENT);
        return NULL;
    case SPMD_SHMEM_FRAGMENT:
        packet->receive->moved += packet->payload;
        if (packet->receive->moved == packet->bytes)
            spmd_shmem_finish(packet->receive);
        return packet->receive->data + packet->receive->moved - packet->payload;
    default:
        return spmd_shmem_admit(packet, pe);
    }
}

/* Reads at most a ring's worth of packets from one process. Returns whether there were any. */
static inline bool spmd_shmem_pull(spmd_shmem_link *link, int pe)
{
    long before = link->read;
    while (link->read - before < spmd_shmem_mail.ring_bytes &&
           shmem_long_test(&spmd_shmem_mail.delivered[pe], SHMEM_CMP_GT, link->read)) {
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
        spmd_shmem_packet packet;
        spmd_shmem_use_ring(pe, link->read, &packet, sizeof packet, false);
        char *target = spmd_shmem_handle(&packet, pe);
        if (target)
            spmd_shmem_use_ring(pe, link->read + SPMD_SHMEM_LINE, target, packet.payload, false);
        link->read += SPMD_SHMEM_LINE + spmd_shmem_whole_lines(packet.payload);
        if (link->read - link->reported >= spmd_shmem_largest_payload()) {
            __atomic_thread_fence(__ATOMIC_RELEASE);
            shmem_long_atomic_add(&spmd_shmem_mail.consumed[spmd_shmem_mail.me],
                                  link->read - link->reported, pe);
            shmem_quiet();
            link->reported = link->read;
        }
    }
    return link->read != before;
}

#endif
