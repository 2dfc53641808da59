/* What a target gives the composed operations, which are written once for all targets. */
#ifndef SPMD_RUNTIME_LIBRARY_H
#define SPMD_RUNTIME_LIBRARY_H

#include "runtime/buffers.h"

/* What goes to one member or comes from it, at an offset in bytes. It has no gaps. */
typedef struct {
    int64_t offset;
    int64_t bytes;
    spmd_datatype type;
} spmd_part;

typedef struct {
    char *data;
    int64_t bytes;    /* Of all parts that differ. */
    spmd_part *parts; /* By rank. */
} spmd_side;

/* Which parts may have bytes. A target that has only messages need not look at it. */
enum spmd_pattern {
    SPMD_TO_ROOT,
    SPMD_FROM_ROOT,
    SPMD_SAME_TO_ALL,
    SPMD_EACH_TO_EACH,
    SPMD_EACH_TO_EACH_TYPED, /* Only here may the parts of a side have several datatypes. */
    SPMD_REDUCED_PARTS,      /* Each member receives, as its own part, the reduction of all. */
};

/* A collective with a count for each member. Its two sides do not overlap. */
typedef struct {
    enum spmd_pattern pattern;
    int root;
    spmd_reduction reduction;
    spmd_side send;
    spmd_side recv;
} spmd_exchange;

typedef struct {
    int (*rank)(spmd_comm comm);
    int (*size)(spmd_comm comm);
    void (*list_members)(spmd_comm comm, int *world_ranks);
    spmd_comm (*split)(spmd_comm comm, int colour, int key);
    /* A communicator of these ranks of `comm`, which alone call this. */
    spmd_comm (*assemble)(spmd_comm comm, const int *ranks, int size, int tag);
    /* The exchange lasts until the request is complete. */
    spmd_request (*exchange)(spmd_comm comm, const spmd_exchange *exchange, enum spmd_form form);
    bool reduces_parts;
    /* If there is this function, the parts of a side on the host follow each other from offset 0.
     */
    bool (*is_on_device)(const void *data);
} spmd_library;

#endif
