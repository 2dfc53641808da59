/* Derived datatypes, and pairs with padding. To a target they are buffers with gaps, so it packs
 * them. A derived datatype is the negated address of its map. */
#ifndef SPMD_RUNTIME_DATATYPES_H
#define SPMD_RUNTIME_DATATYPES_H

#include "runtime/buffers.h"

typedef struct {
    spmd_layout layout;
    int64_t lower_bound;
    int64_t alignment;
    spmd_datatype element; /* The predefined datatype of all its data, or 0 if there are several. */
    bool is_resized;
    int holders;
    struct spmd_axis own_runs[2]; /* Those of a predefined datatype. */
} spmd_type_map;

static inline int64_t spmd_align_up(int64_t bytes, int64_t alignment)
{
    return bytes + (alignment - bytes % alignment) % alignment;
}

static inline spmd_type_map *spmd_derived_map(spmd_datatype type)
{
    return (spmd_type_map *)(intptr_t)-type;
}

/* The map of a predefined datatype is made in `room`. */
static inline const spmd_type_map *spmd_map_of(spmd_datatype type, spmd_type_map *room)
{
    if (type < 0)
        return spmd_derived_map(type);
    int64_t size = spmd_size_of(type);
    int64_t kind = type % SPMD_CLASSES;
    *room = (spmd_type_map){.layout = {1, size, room->own_runs, size, true},
                            .alignment = kind == SPMD_OPAQUE    ? 1
                                         : kind == SPMD_COMPLEX ? size / 2
                                                                : size,
                            .element = type,
                            .own_runs = {{size, 0}}};
    if (kind >= SPMD_SIGNED_PAIR) {
        int64_t value = size - (int64_t)sizeof(int32_t);
        room->alignment = spmd_align_up(value, sizeof(int32_t));
        room->layout.extent = 2 * room->alignment;
        if (value < room->alignment) {
            room->layout.rank = 2;
            room->own_runs[0].size = value;
            room->own_runs[1] = (struct spmd_axis){sizeof(int32_t), room->alignment};
        }
    }
    return room;
}

static inline bool spmd_has_gaps(const spmd_layout *map)
{
    return map->element_bytes &&
           (map->rank > 1 || map->axes->stride || map->extent != map->element_bytes);
}

static inline int64_t spmd_type_size(spmd_datatype type)
{
    return type < 0 ? spmd_derived_map(type)->layout.element_bytes : spmd_size_of(type);
}

static inline int64_t spmd_type_extent(spmd_datatype type, int64_t *extent)
{
    spmd_type_map room;
    const spmd_type_map *map = spmd_map_of(type, &room);
    *extent = map->layout.extent;
    return map->lower_bound;
}

static inline int64_t spmd_typed_status_count(spmd_status status, spmd_datatype type)
{
    int64_t size = spmd_type_size(type);
    return size || status.bytes ? spmd_status_count(status, SPMD_TYPE(SPMD_OPAQUE, size)) : 0;
}

/* A buffer of any datatype as one that targets take. It may point into `room`, or into the map. */
static inline spmd_buffer spmd_typed_in(spmd_type_map *room, spmd_buffer buffer)
{
    if (buffer.type >= 0 && buffer.type % SPMD_CLASSES < SPMD_SIGNED_PAIR)
        return buffer;
    const spmd_type_map *map = spmd_map_of(buffer.type, room);
    buffer.type = map->element && map->element % SPMD_CLASSES < SPMD_SIGNED_PAIR
                      ? map->element
                      : SPMD_TYPE(SPMD_OPAQUE, 1);
    /* The count may be one that is ignored. Any other is refused when it is used. */
    if (__builtin_mul_overflow(buffer.count, map->layout.element_bytes / spmd_size_of(buffer.type),
                               &buffer.count))
        buffer.count = -1;
    if (!spmd_has_gaps(&map->layout))
        return buffer;
    if (buffer.layout)
        spmd_stop("a buffer and its datatype cannot both have gaps");
    buffer.layout = &map->layout;
    return buffer;
}
#define SPMD_TYPED(...) spmd_typed_in(&(spmd_type_map){.holders = 0}, __VA_ARGS__)

/* Keeps a datatype until a further spmd_type_free. */
static inline void spmd_hold_type(spmd_datatype type)
{
    if (type < 0)
        spmd_derived_map(type)->holders++;
}

static inline void spmd_type_free(spmd_datatype type)
{
    if (type < 0 && --spmd_derived_map(type)->holders == 0)
        free(spmd_derived_map(type));
}

/* A datatype that is being made. */
typedef struct {
    spmd_type_map map;
    struct spmd_axis *runs;
    int64_t upper_bound;
    bool has_bounds;
} spmd_type_draft;

static inline void spmd_add_run(spmd_type_draft *draft, int64_t bytes, int64_t offset)
{
    int count = draft->map.layout.rank;
    if (count && draft->runs[count - 1].stride + draft->runs[count - 1].size == offset) {
        draft->runs[count - 1].size += bytes;
        return;
    }
    if (count == INT32_MAX)
        spmd_stop("a datatype has too many blocks");
    if (!(count & (count - 1)))
        draft->runs = spmd_allocated(
            realloc(draft->runs, (count ? 2 * (size_t)count : 1) * sizeof *draft->runs));
    draft->runs[draft->map.layout.rank++] = (struct spmd_axis){bytes, offset};
}

/* Bounds that typeResized has set take precedence over those of the data. */
static inline void spmd_add_bounds(spmd_type_draft *draft, const spmd_type_map *map, int64_t offset)
{
    if (!map->is_resized && (draft->map.is_resized || !map->layout.element_bytes))
        return;
    bool is_first = !draft->has_bounds || map->is_resized != draft->map.is_resized;
    int64_t lower = offset + map->lower_bound;
    if (is_first || lower < draft->map.lower_bound)
        draft->map.lower_bound = lower;
    if (is_first || lower + map->layout.extent > draft->upper_bound)
        draft->upper_bound = lower + map->layout.extent;
    draft->has_bounds = true;
    draft->map.is_resized = map->is_resized;
}

static inline void spmd_add_block(spmd_type_draft *draft, int64_t length, int64_t offset,
                                  spmd_datatype type)
{
    if (!type)
        spmd_stop("a datatype is made from a null one");
    spmd_type_map room;
    const spmd_type_map *map = spmd_map_of(type, &room);
    const spmd_layout *layout = &map->layout;
    int64_t bytes = spmd_product(length, layout->element_bytes);
    if (!length)
        return;
    spmd_add_bounds(draft, map, offset);
    spmd_add_bounds(draft, map, offset + (length - 1) * layout->extent);
    if (!bytes)
        return;
    bool is_alike = !draft->map.layout.element_bytes || draft->map.element == map->element;
    draft->map.element = is_alike ? map->element : 0;
    draft->map.layout.element_bytes += bytes;
    if (map->alignment > draft->map.alignment)
        draft->map.alignment = map->alignment;
    if (!spmd_has_gaps(layout)) {
        spmd_add_run(draft, bytes, offset);
        return;
    }
    for (int64_t i = 0; i < length; i++, offset += layout->extent)
        for (int run = 0; run < layout->rank; run++)
            spmd_add_run(draft, layout->axes[run].size, offset + layout->axes[run].stride);
}

static inline spmd_datatype spmd_finish_type(spmd_type_draft *draft)
{
    size_t bytes = (size_t)draft->map.layout.rank * sizeof *draft->runs;
    spmd_type_map *map = spmd_new(1, (int64_t)(sizeof *map + bytes));
    *map = draft->map;
    map->layout.axes = bytes ? memcpy(map + 1, draft->runs, bytes) : map->own_runs;
    map->layout.extent = draft->upper_bound - map->lower_bound;
    map->layout.is_map = true;
    map->holders = 1;
    free(draft->runs);
    return -(intptr_t)map;
}

static inline spmd_datatype spmd_type_vector(int64_t blocks, int64_t length, int64_t stride,
                                             spmd_datatype type)
{
    spmd_type_draft draft = {.runs = NULL};
    int64_t extent = 0;
    spmd_type_extent(type, &extent);
    if (stride == spmd_product(length, 1) * extent)
        spmd_add_block(&draft, spmd_product(blocks, length), 0, type);
    else
        for (int64_t i = 0; i < spmd_product(blocks, 1); i++)
            spmd_add_block(&draft, length, i * stride, type);
    return spmd_finish_type(&draft);
}

static inline spmd_datatype spmd_type_struct(int blocks, const void *lengths, const void *offsets,
                                             const void *types)
{
    spmd_type_draft draft = {.map.alignment = 1};
    for (int i = 0; i < spmd_product(blocks, 1); i++)
        spmd_add_block(&draft, ((const int32_t *)lengths)[i], ((const int64_t *)offsets)[i],
                       ((const spmd_datatype *)types)[i]);
    if (!draft.map.is_resized)
        draft.upper_bound =
            draft.map.lower_bound +
            spmd_align_up(draft.upper_bound - draft.map.lower_bound, draft.map.alignment);
    return spmd_finish_type(&draft);
}

static inline spmd_datatype spmd_place_type(spmd_datatype type, int64_t offset, int64_t lower_bound,
                                            int64_t extent)
{
    spmd_type_draft draft = {.runs = NULL};
    spmd_add_block(&draft, 1, offset, type);
    draft.map.is_resized = true;
    draft.map.lower_bound = lower_bound;
    draft.upper_bound = lower_bound + extent;
    return spmd_finish_type(&draft);
}

static inline spmd_datatype spmd_type_resized(spmd_datatype type, int64_t lower_bound,
                                              int64_t extent)
{
    return spmd_place_type(type, 0, lower_bound, extent);
}

static inline spmd_datatype spmd_type_subarray(int dimensions, const void *sizes,
                                               const void *subsizes, const void *starts,
                                               bool is_row_major, spmd_datatype type)
{
    int64_t stride = 0;
    int64_t offset = 0;
    spmd_type_extent(type, &stride);
    spmd_hold_type(type);
    for (int i = 0; i < spmd_product(dimensions, 1); i++) {
        int axis = is_row_major ? dimensions - 1 - i : i;
        int64_t size = ((const int32_t *)sizes)[axis];
        int64_t subsize = ((const int32_t *)subsizes)[axis];
        int64_t start = ((const int32_t *)starts)[axis];
        if (start < 0 || subsize < 0 || start + subsize > size)
            spmd_stop("a subarray does not lie within its array");
        spmd_datatype inner = type;
        type = spmd_type_vector(subsize, 1, stride, inner);
        spmd_type_free(inner);
        offset += start * stride;
        stride = spmd_product(stride, size);
    }
    spmd_datatype result = spmd_place_type(type, offset, 0, stride);
    spmd_type_free(type);
    return result;
}

static inline void spmd_pack_values(spmd_buffer send, void *bytes)
{
    spmd_transfer(send, bytes, spmd_bytes_of(send), true);
}

static inline void spmd_unpack_values(void *bytes, spmd_buffer recv)
{
    spmd_transfer(recv, bytes, spmd_bytes_of(recv), false);
}

#endif
