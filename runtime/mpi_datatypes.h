/* The MPI target: strided buffers as derived datatypes, so that they move without a copy. */
#ifndef SPMD_RUNTIME_MPI_DATATYPES_H
#define SPMD_RUNTIME_MPI_DATATYPES_H

#include "runtime/mpi_calls.h"

/* A memref's dimensions, and one for the parts of an element. */
enum {
    SPMD_MPI_MOST_AXES = 33
};

/* What a derived datatype is made from. The innermost axis comes first, and strides count bytes. */
typedef struct {
    MPI_Datatype element;
    int64_t extent; /* From one value of the datatype to the next, or 0 where there is no next. */
    int rank;
    struct spmd_axis axes[SPMD_MPI_MOST_AXES];
} spmd_mpi_shape;

/* An axis that only continues the last one is merged with it. */
static inline void spmd_mpi_add_axis(spmd_mpi_shape *shape, int64_t size, int64_t stride)
{
    struct spmd_axis *last = shape->rank ? &shape->axes[shape->rank - 1] : NULL;
    if (last && stride == last->size * last->stride)
        last->size = spmd_product(last->size, size);
    else if (size != 1)
        shape->axes[shape->rank++] = (struct spmd_axis){size, stride};
}

/* Reduces the shape to its first `count` elements. Returns false unless these have a shape, and the
 * parts of the other processes repeat it at even steps. */
static inline bool spmd_mpi_cut(spmd_mpi_shape *shape, int64_t count, int processes)
{
    int whole = 0;
    while (whole < shape->rank && count % shape->axes[whole].size == 0)
        count /= shape->axes[whole++].size;
    if (whole == shape->rank)
        return count == 1 && processes == 1;
    struct spmd_axis outer = shape->axes[whole];
    if (outer.size / count < processes)
        return false;
    shape->axes[whole].size = count;
    shape->rank = whole + (count > 1);
    shape->extent = processes > 1 ? count * outer.stride : 0;
    return processes == 1 || shape->extent > 0;
}

/* Fills a zeroed shape with one process's part of a strided buffer. Returns false if it has none.
 */
static inline bool spmd_mpi_find_shape(spmd_buffer buffer, int processes, spmd_mpi_shape *shape)
{
    const spmd_layout *layout = buffer.layout;
    if (layout->is_map || layout->rank >= SPMD_MPI_MOST_AXES)
        return false;
    shape->element = spmd_mpi_type(buffer.type);
    int64_t unit = shape->element == MPI_BYTE ? 1 : spmd_size_of(buffer.type);
    int count = spmd_mpi_int(shape->element == MPI_BYTE ? spmd_bytes_of(buffer) : buffer.count);
    if (!count || !layout->element_bytes || layout->element_bytes % unit)
        return false;
    spmd_mpi_add_axis(shape, layout->element_bytes / unit, unit);
    for (int i = layout->rank - 1; i >= 0; i--) {
        int64_t stride = layout->axes[i].stride * layout->element_bytes;
        /* Open MPI takes a stride of -1 byte to mean that there are no gaps. */
        if (layout->axes[i].size <= 0 || stride == -1)
            return false;
        spmd_mpi_add_axis(shape, layout->axes[i].size, stride);
    }
    return spmd_mpi_cut(shape, count, processes);
}

static inline MPI_Datatype spmd_mpi_make_datatype(const spmd_mpi_shape *shape)
{
    MPI_Datatype type = shape->element;
    for (int i = 0; i < shape->rank + (shape->extent != 0); i++) {
        MPI_Datatype inner = type;
        if (i < shape->rank)
            MPI_Type_create_hvector((int)shape->axes[i].size, 1, (MPI_Aint)shape->axes[i].stride,
                                    inner, &type);
        else
            MPI_Type_create_resized(inner, 0, (MPI_Aint)shape->extent, &type);
        if (i > 0)
            MPI_Type_free(&inner);
    }
    MPI_Type_commit(&type);
    return type;
}

/* The derived datatypes used last, so the second of a call never evicts the first. MPI lets one be
 * freed while an operation that has started still uses it. */
enum {
    SPMD_MPI_CACHED_TYPES = 64
};
static struct {
    struct spmd_mpi_cached_type {
        uint64_t last_use;
        MPI_Datatype derived;
        spmd_mpi_shape shape;
    } entries[SPMD_MPI_CACHED_TYPES];
    int count;
    uint64_t uses;
} spmd_mpi_cache;

static inline void spmd_mpi_free_datatypes(void)
{
    while (spmd_mpi_cache.count)
        MPI_Type_free(&spmd_mpi_cache.entries[--spmd_mpi_cache.count].derived);
}

static inline bool spmd_mpi_same_shape(const spmd_mpi_shape *left, const spmd_mpi_shape *right)
{
    return left->element == right->element && left->extent == right->extent &&
           left->rank == right->rank &&
           !memcmp(left->axes, right->axes, (size_t)left->rank * sizeof *left->axes);
}

static inline MPI_Datatype spmd_mpi_derive(const spmd_mpi_shape *shape)
{
    if (!shape->rank && !shape->extent)
        return shape->element;
    struct spmd_mpi_cached_type *entry = spmd_mpi_cache.entries;
    for (int i = 0; i < spmd_mpi_cache.count; i++) {
        struct spmd_mpi_cached_type *known = &spmd_mpi_cache.entries[i];
        if (spmd_mpi_same_shape(&known->shape, shape)) {
            known->last_use = ++spmd_mpi_cache.uses;
            return known->derived;
        }
        entry = known->last_use < entry->last_use ? known : entry;
    }
    if (spmd_mpi_cache.count < SPMD_MPI_CACHED_TYPES)
        entry = &spmd_mpi_cache.entries[spmd_mpi_cache.count++];
    else
        MPI_Type_free(&entry->derived);
    *entry =
        (struct spmd_mpi_cached_type){++spmd_mpi_cache.uses, spmd_mpi_make_datatype(shape), *shape};
    spmd_mpi.free_datatypes = spmd_mpi_free_datatypes;
    return entry->derived;
}

/* A message without a shape, such as one that ends within a later row, is packed. */
static inline spmd_mpi_side spmd_mpi_message(spmd_staging *staging, spmd_buffer buffer,
                                             bool is_written)
{
    if (!buffer.layout)
        return spmd_mpi_side_of(staging, buffer, 1, is_written);
    spmd_mpi_shape shape = {0};
    if (spmd_mpi_find_shape(buffer, 1, &shape))
        return (spmd_mpi_side){buffer.data, 1, spmd_mpi_derive(&shape)};
    return spmd_mpi_side_of(staging, buffer, 1, is_written);
}

/* How far a collective can do without packing. */
enum spmd_mpi_freedom {
    SPMD_MPI_DENSE,
    SPMD_MPI_SAME_COUNT, /* Derived datatypes that leave the count as a dense buffer has it. */
    SPMD_MPI_ANY_DATATYPE
};

static inline spmd_mpi_side spmd_mpi_strided_parts(spmd_staging *staging, spmd_buffer buffer,
                                                   int processes, bool is_written,
                                                   enum spmd_mpi_freedom freedom)
{
    if (!processes || freedom == SPMD_MPI_DENSE)
        return spmd_mpi_side_of(staging, buffer, processes, is_written);
    spmd_mpi_shape shape = {0};
    if (!spmd_mpi_find_shape(buffer, processes, &shape))
        return spmd_mpi_side_of(staging, buffer, processes, is_written);
    int count = 1;
    if (shape.rank == 1 && shape.axes->stride > 0 &&
        (processes == 1 || shape.extent == shape.axes->size * shape.axes->stride)) {
        /* Evenly spaced elements are so many of one wider element. */
        count = (int)shape.axes->size;
        shape.extent = shape.axes->stride;
        shape.rank = 0;
    }
    if (shape.rank && freedom != SPMD_MPI_ANY_DATATYPE)
        return spmd_mpi_side_of(staging, buffer, processes, is_written);
    return (spmd_mpi_side){buffer.data, count, spmd_mpi_derive(&shape)};
}

/* One side of a collective. `processes` is as for spmd_mpi_side_of(). Inlined, so that a dense
 * buffer costs next to nothing. */
static SPMD_INLINE spmd_mpi_side spmd_mpi_parts(spmd_staging *staging, spmd_buffer buffer,
                                                int processes, bool is_written,
                                                enum spmd_mpi_freedom freedom)
{
    return buffer.layout ? spmd_mpi_strided_parts(staging, buffer, processes, is_written, freedom)
                         : spmd_mpi_dense_side(buffer, processes);
}

#endif
