/* Datatypes: where the bytes of their values lie, and which scalars those are.
 *
 * A datatype is a tree that is never expanded, so a huge one costs no more than a small one. A
 * position counts the bytes of data, without gaps, in a row of values. */
#ifndef SPMD_SIMULATOR_DATATYPES_H
#define SPMD_SIMULATOR_DATATYPES_H

#include "ir/type.h"

/* A polynomial hash of the kind of scalar that each byte belongs to. */
struct signature {
    uint32_t hash;
    uint32_t weight; /* The base to the power of the number of bytes. */
};

/* `repeats` rows of `length` values, the first at `offset` and each `stride` bytes after that. */
struct type_block {
    const struct datatype *datatype;
    int64_t length;
    int64_t offset;
    int64_t repeats;
    int64_t stride;
    int64_t position;        /* Of its first byte. */
    struct signature before; /* Of the earlier blocks. */
};

struct datatype {
    const struct spmd_type *type; /* NULL for a derived one. */
    const char *name;             /* NULL if the type is its name. */
    struct type_block *blocks;    /* None for a scalar. */
    uint32_t block_count;
    uint32_t index; /* In the program, unless it is derived. */
    int64_t size;   /* Of the data; -1 if unknown. */
    int64_t lower_bound;
    int64_t extent;
    int64_t first_byte; /* The data lies from here up to `end_byte`. */
    int64_t end_byte;
    int64_t alignment;
    int64_t depth;
    uint32_t scalar_kind; /* Of all its scalars; 0 if they differ. */
    struct signature signature;
    bool is_dense; /* The data of one value is in order, without gaps. */
    bool has_set_bounds;
    bool has_packed_bytes;
};

/* Each fills in a zeroed datatype. The second needs its blocks, down to their strides, and returns
 * false if the type is too large. */
void spmd_lay_out_scalar(struct datatype *datatype, const struct spmd_type *type);
bool spmd_lay_out_blocks(struct datatype *datatype);

/* Where the byte at `position` lies. Shortens `length` to the bytes that follow it directly. */
int64_t spmd_locate_data(const struct datatype *datatype, int64_t position, int64_t *length);
/* Whether the first `bytes` of two rows of values have the same type signature. */
bool spmd_have_same_signature(const struct datatype *left, const struct datatype *right,
                              int64_t bytes);

/* Whether a row of its values is just the bytes from their address on. */
static inline bool is_contiguous(const struct datatype *datatype)
{
    return datatype->is_dense && datatype->extent == datatype->size && !datatype->first_byte;
}

#endif
