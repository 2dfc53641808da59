/* Collectives with a count for each member, on any target. Parts with gaps are packed. */
#ifndef SPMD_RUNTIME_EXCHANGES_H
#define SPMD_RUNTIME_EXCHANGES_H

#include "runtime/datatypes.h"
#include "runtime/library.h"
#include "runtime/requests.h"

/* A buffer with a part for each member. With `types`, displacements count bytes. */
typedef struct {
    spmd_buffer whole;
    const int32_t *counts;
    const int32_t *displacements; /* NULL if the parts follow each other. */
    const spmd_datatype *types;
} spmd_parts;

static inline spmd_parts spmd_parts_of(spmd_buffer whole, const void *counts,
                                       const void *displacements, const void *types)
{
    return (spmd_parts){whole, counts, displacements, types};
}

/* One side of an exchange as the program has it. */
typedef struct {
    char *data;
    spmd_buffer *parts; /* By rank. None is strided, but their datatypes may have gaps. */
    spmd_staging staging;
    char *packed;
} spmd_spread;

/* An exchange under way. */
typedef struct {
    spmd_wrapper wrapper;
    const spmd_library *library;
    spmd_comm comm;
    int rank;
    int size;
    spmd_spread send;
    spmd_spread recv;
    spmd_exchange exchange;
} spmd_transaction;

static inline void spmd_free_spread(spmd_spread *spread, spmd_side *side)
{
    spmd_unstage(&spread->staging);
    free(spread->packed);
    free(spread->parts);
    free(side->parts);
}

static inline void spmd_finish_transaction(spmd_wrapper *wrapper)
{
    spmd_transaction *own = (spmd_transaction *)wrapper;
    for (int rank = 0; rank < own->size && own->recv.packed; rank++) {
        spmd_part part = own->exchange.recv.parts[rank];
        spmd_transfer(SPMD_TYPED(own->recv.parts[rank]), own->recv.packed + part.offset, part.bytes,
                      false);
        spmd_type_free(own->recv.parts[rank].type);
    }
    spmd_free_spread(&own->send, &own->exchange.send);
    spmd_free_spread(&own->recv, &own->exchange.recv);
    free(own);
}

/* `bytes` may leave room for more after the transaction. */
static inline spmd_transaction *spmd_new_transaction(size_t bytes, const spmd_library *library,
                                                     spmd_comm comm, enum spmd_pattern pattern,
                                                     int root)
{
    int size = library->size(comm);
    if (root < 0 || root >= size)
        spmd_stop("the root of a collective is not a rank of its communicator");
    spmd_transaction *own = spmd_allocated(calloc(1, bytes));
    *own = (spmd_transaction){.wrapper = {&spmd_wrapper_owner, NULL, spmd_finish_transaction},
                              .library = library,
                              .comm = comm,
                              .rank = library->rank(comm),
                              .size = size,
                              .exchange = {.pattern = pattern, .root = root}};
    own->send.parts = spmd_allocated(calloc((size_t)size, sizeof(spmd_buffer)));
    own->recv.parts = spmd_allocated(calloc((size_t)size, sizeof(spmd_buffer)));
    return own;
}

static inline void spmd_require_host(const spmd_library *library, const void *data)
{
    if (data && library->is_on_device && library->is_on_device(data))
        spmd_stop("a collective that is composed on the host cannot use a buffer on the device");
}

/* Dense memory with the first `count` values of a buffer. */
static inline char *spmd_stage_values(const spmd_transaction *own, spmd_staging *staging,
                                      spmd_buffer buffer, bool is_written)
{
    if (!buffer.layout)
        return buffer.data;
    spmd_require_host(own->library, buffer.data);
    return spmd_stage(staging, SPMD_TYPED(buffer), 1, is_written);
}

static inline void spmd_set_part(spmd_transaction *own, spmd_spread *spread, int rank,
                                 spmd_buffer buffer)
{
    spread->data = spmd_stage_values(own, &spread->staging, buffer, spread == &own->recv);
    spread->parts[rank] = spmd_dense(spread->data, buffer.count, buffer.type);
}

static inline void spmd_set_parts(spmd_transaction *own, spmd_spread *spread, spmd_parts parts)
{
    int64_t unit = 1;
    if (!parts.types)
        spmd_type_extent(parts.whole.type, &unit);
    int64_t *offsets = spmd_new(own->size, sizeof *offsets);
    int64_t end = 0;
    for (int rank = 0; rank < own->size; rank++) {
        int64_t count = spmd_product(parts.counts ? parts.counts[rank] : parts.whole.count, 1);
        spmd_datatype type = parts.types ? parts.types[rank] : parts.whole.type;
        spread->parts[rank] = spmd_dense(NULL, count, count || !parts.types ? type : 0);
        offsets[rank] = parts.displacements ? parts.displacements[rank] * unit : end;
        int64_t extent = 0;
        spmd_type_extent(spread->parts[rank].type, &extent);
        if (count && offsets[rank] + count * extent > end)
            end = offsets[rank] + count * extent;
        if (count && offsets[rank] < 0 && parts.whole.layout)
            spmd_stop("a displacement is negative, and its buffer is strided");
    }
    parts.whole.count = end;
    parts.whole.type = SPMD_U8;
    spread->data = spmd_stage_values(own, &spread->staging, parts.whole, spread == &own->recv);
    for (int rank = 0; rank < own->size; rank++)
        spread->parts[rank].data = (void *)((uintptr_t)spread->data + (uintptr_t)offsets[rank]);
    free(offsets);
}

/* Describes a side to the target. With `copies`, it is packed even if it has no gaps. */
static inline spmd_side spmd_lay_out(spmd_transaction *own, spmd_spread *spread, bool copies)
{
    spmd_side side = {spread->data, 0, spmd_new(own->size, sizeof(spmd_part))};
    bool is_in_order = true;
    for (int rank = 0; rank < own->size; rank++) {
        spmd_buffer part = SPMD_TYPED(spread->parts[rank]);
        int64_t bytes = spmd_bytes_of(part);
        int64_t offset = bytes ? (int64_t)((uintptr_t)part.data - (uintptr_t)side.data) : 0;
        side.parts[rank] = (spmd_part){offset, bytes, part.type};
        copies |= part.layout != NULL;
        is_in_order &= !bytes || offset == side.bytes;
        side.bytes += bytes;
    }
    if (!side.bytes)
        return side;
    if (own->library->is_on_device && !is_in_order)
        copies |= !own->library->is_on_device(side.data);
    if (!copies)
        return side;
    spmd_require_host(own->library, side.data);
    side.data = spread->packed = spmd_new(side.bytes, 1);
    for (int64_t rank = 0, offset = 0; rank < own->size; offset += side.parts[rank++].bytes) {
        side.parts[rank].offset = offset;
        if (spread == &own->recv)
            spmd_hold_type(spread->parts[rank].type);
        else
            spmd_transfer(SPMD_TYPED(spread->parts[rank]), side.data + offset,
                          side.parts[rank].bytes, true);
    }
    return side;
}

/* What is the same to all is given as the part of this process. */
static inline spmd_request spmd_transact(spmd_transaction *own, bool is_in_place,
                                         enum spmd_form form)
{
    spmd_exchange *exchange = &own->exchange;
    exchange->send = spmd_lay_out(own, &own->send, is_in_place);
    exchange->recv = spmd_lay_out(own, &own->recv, false);
    for (int rank = 0; rank < own->size && exchange->pattern == SPMD_SAME_TO_ALL; rank++)
        exchange->send.parts[rank] = exchange->send.parts[own->rank];
    own->wrapper.inner = own->library->exchange(own->comm, exchange, form);
    return form == SPMD_NONBLOCKING ? own : spmd_after_completion(&own->wrapper);
}

static inline spmd_request spmd_gatherv(const spmd_library *library, spmd_comm comm,
                                        spmd_buffer send, spmd_parts recv, int root,
                                        enum spmd_form form)
{
    spmd_transaction *own = spmd_new_transaction(sizeof *own, library, comm, SPMD_TO_ROOT, root);
    if (own->rank == root)
        spmd_set_parts(own, &own->recv, recv);
    if (own->rank == root && send.data == recv.whole.data)
        own->recv.parts[root].count = 0;
    else
        spmd_set_part(own, &own->send, root, send);
    return spmd_transact(own, false, form);
}

static inline spmd_request spmd_scatterv(const spmd_library *library, spmd_comm comm,
                                         spmd_parts send, spmd_buffer recv, int root,
                                         enum spmd_form form)
{
    spmd_transaction *own = spmd_new_transaction(sizeof *own, library, comm, SPMD_FROM_ROOT, root);
    if (own->rank == root)
        spmd_set_parts(own, &own->send, send);
    if (own->rank == root && send.whole.data == recv.data)
        own->send.parts[root].count = 0;
    else
        spmd_set_part(own, &own->recv, root, recv);
    return spmd_transact(own, false, form);
}

static inline spmd_request spmd_allgatherv(const spmd_library *library, spmd_comm comm,
                                           spmd_buffer send, spmd_parts recv, enum spmd_form form)
{
    spmd_transaction *own = spmd_new_transaction(sizeof *own, library, comm, SPMD_SAME_TO_ALL, 0);
    bool is_in_place = send.data == recv.whole.data;
    spmd_set_parts(own, &own->recv, recv);
    spmd_set_part(own, &own->send, own->rank, is_in_place ? own->recv.parts[own->rank] : send);
    return spmd_transact(own, is_in_place, form);
}

static inline spmd_request spmd_alltoallv(const spmd_library *library, spmd_comm comm,
                                          spmd_parts send, spmd_parts recv, enum spmd_form form)
{
    spmd_transaction *own = spmd_new_transaction(
        sizeof *own, library, comm, recv.types ? SPMD_EACH_TO_EACH_TYPED : SPMD_EACH_TO_EACH, 0);
    bool is_in_place = send.whole.data == recv.whole.data;
    spmd_set_parts(own, &own->send, is_in_place ? recv : send);
    spmd_set_parts(own, &own->recv, recv);
    return spmd_transact(own, is_in_place, form);
}

#endif
