/* What all targets share: the handles, which have one form so that hybrids can mix them, and the
 * buffers of communication. */
#ifndef SPMD_RUNTIME_BUFFERS_H
#define SPMD_RUNTIME_BUFFERS_H

#include "runtime/base.h"

typedef void *spmd_comm;

typedef void *spmd_group;

typedef void *spmd_request;

typedef void *spmd_stream;

/* A stream that is read from its variable when it is used. An odd address tells it apart from a
 * stream itself, of which only cudaStreamLegacy, 1, is odd. */
static inline spmd_stream spmd_stream_in(void *variable)
{
    return (char *)variable + 1;
}

typedef void *spmd_config;

typedef void *spmd_tiled;

typedef struct {
    int32_t source;
    int32_t tag;
    int64_t bytes;
    int64_t is_cancelled;
} spmd_status;

enum {
    SPMD_ANY = -1,
    SPMD_NULL_PEER = -2,
    SPMD_NO_POSITION = -1
};

enum spmd_form {
    SPMD_BLOCKING,
    SPMD_NONBLOCKING
};

/* A predefined datatype is a size in bytes and a class. That of a pair leaves out its padding. */
typedef int64_t spmd_datatype;
enum {
    SPMD_OPAQUE,
    SPMD_SIGNED,
    SPMD_UNSIGNED,
    SPMD_FLOAT,
    SPMD_BOOL,
    SPMD_COMPLEX,
    SPMD_SIGNED_PAIR,
    SPMD_FLOAT_PAIR,
    SPMD_CLASSES
};
#define SPMD_TYPE(class, bytes) ((spmd_datatype)(bytes)*SPMD_CLASSES + (class))
enum {
    SPMD_I1 = SPMD_TYPE(SPMD_BOOL, 1),
    SPMD_I8 = SPMD_TYPE(SPMD_SIGNED, 1),
    SPMD_I16 = SPMD_TYPE(SPMD_SIGNED, 2),
    SPMD_I32 = SPMD_TYPE(SPMD_SIGNED, 4),
    SPMD_I64 = SPMD_TYPE(SPMD_SIGNED, 8),
    SPMD_U8 = SPMD_TYPE(SPMD_UNSIGNED, 1),
    SPMD_U16 = SPMD_TYPE(SPMD_UNSIGNED, 2),
    SPMD_U32 = SPMD_TYPE(SPMD_UNSIGNED, 4),
    SPMD_U64 = SPMD_TYPE(SPMD_UNSIGNED, 8),
    SPMD_F32 = SPMD_TYPE(SPMD_FLOAT, 4),
    SPMD_F64 = SPMD_TYPE(SPMD_FLOAT, 8),
};

typedef int64_t spmd_reduction;
enum {
    SPMD_SUM,
    SPMD_PROD,
    SPMD_MIN,
    SPMD_MAX
};
enum {
    SPMD_LAND = SPMD_MAX + 1,
    SPMD_LOR,
    SPMD_LXOR,
    SPMD_BAND,
    SPMD_BOR,
    SPMD_BXOR
};
enum {
    SPMD_MINLOC = SPMD_BXOR + 1,
    SPMD_MAXLOC,
    SPMD_NO_OPERATOR
};

static inline int64_t spmd_size_of(spmd_datatype type)
{
    return type / SPMD_CLASSES;
}

static inline int64_t spmd_status_count(spmd_status status, spmd_datatype type)
{
    int64_t size = spmd_size_of(type);
    return size == 0 || status.bytes % size ? SPMD_NO_POSITION : status.bytes / size;
}

/* A rank's position among `size` ranks from `start` on, or SPMD_NO_POSITION. */
static inline int spmd_strided_position(int rank, int start, int stride, int size)
{
    int64_t distance = (int64_t)rank - start;
    int64_t position = stride ? distance / stride : 0;
    bool is_member = position * stride == distance && position >= 0 && position < size;
    return is_member ? (int)position : SPMD_NO_POSITION;
}

/* What the libraries of a hybrid know of each other. */
static struct {
    bool needs_mpi; /* Another library may stand on MPI, and calls `end_mpi` after its own end. */
    void (*end_mpi)(void);
    void (*close_windows)(void); /* MPI's, which must go before whichever library ends it. */
    /* Moves on what is pending in SHMEM. Returns false if nothing is. */
    bool (*drive)(void);
    /* The same for NCCL, where others may need a process that has nothing pending itself. */
    bool (*serve)(void);
} spmd_hybrid;

/* A communicator or request starts with the address of its library's state. A `usedModel` that is
 * wrong, as it is for a mixed array of requests, is noticed by that. */
static inline void spmd_check_owner(const void *handle, const void *library)
{
    if (handle && SPMD_LOAD(const void *, handle) != library)
        spmd_stop("an operation's usedModel gives it to one library, but its communicator or "
                  "request is another's");
}

/* Returns false if the process may block, since no other library needs it. */
static inline bool spmd_drive_others(void)
{
    bool is_needed = spmd_hybrid.drive && spmd_hybrid.drive();
    return (spmd_hybrid.serve && spmd_hybrid.serve()) || is_needed;
}

/* POSIX's gettimeofday, whose header would take names from the program. */
extern int spmd_read_time_of_day(long time[2], void *zone) SPMD_SYMBOL("gettimeofday");

/* Seconds since about the first call. MPI's clock may be read only while MPI runs, so the caller
 * passes NULL at other times, and the time of day stands in. */
static inline double spmd_read_clock(double (*library_clock)(void))
{
    static long first_second;
    static double offset;
    static bool has_offset;
    if (library_clock && has_offset)
        return library_clock() + offset;
    long time[2] = {0, 0};
    spmd_read_time_of_day(time, NULL);
    first_second = first_second ? first_second : time[0];
    double seconds = (double)(time[0] - first_second) + (double)time[1] * 1e-6;
    if (library_clock) {
        offset = seconds - library_clock();
        has_offset = true;
    }
    return seconds;
}

/* Where the elements of a strided memref lie. Strides count elements. In the map of a
 * datatype, each axis is a run of `size` bytes at the offset `stride`, and they repeat without end.
 */
typedef struct {
    int rank;
    int64_t element_bytes;
    const struct spmd_axis {
        int64_t size;
        int64_t stride;
    } * axes;
    int64_t extent; /* From one value of a map to the next. */
    bool is_map;
} spmd_layout;

/* `count` values for each process, in row-major order. Without gaps, the layout is NULL. */
typedef struct {
    void *data;
    int64_t count;
    spmd_datatype type;
    const spmd_layout *layout;
} spmd_buffer;

static inline spmd_buffer spmd_dense(void *data, int64_t count, spmd_datatype type)
{
    return (spmd_buffer){data, count, type, NULL};
}

/* Strides that are known only at run time often leave no gaps, and then need no layout. */
static inline spmd_buffer spmd_strided(void *data, int64_t count, spmd_datatype type,
                                       const spmd_layout *layout)
{
    int64_t stride = 1;
    for (int i = layout->rank - 1; i >= 0 && stride; i--) {
        if (layout->axes[i].size != 1 && layout->axes[i].stride != stride)
            return (spmd_buffer){data, count, type, layout};
        stride *= layout->axes[i].size;
    }
    return spmd_dense(data, count, type);
}

static inline int64_t spmd_bytes_of(spmd_buffer buffer)
{
    return spmd_product(buffer.count, spmd_size_of(buffer.type));
}

/* How far from the buffer's start the byte at this position in row-major order lies. */
static inline int64_t spmd_offset_at(const spmd_layout *layout, int64_t position)
{
    if (!layout)
        return position;
    int64_t offset = position % layout->element_bytes;
    int64_t element = position / layout->element_bytes;
    for (int i = layout->rank - 1; i >= 0 && layout->axes[i].size > 0; i--) {
        offset += element % layout->axes[i].size * layout->axes[i].stride * layout->element_bytes;
        element /= layout->axes[i].size;
    }
    return offset;
}

static inline bool spmd_same_layout(const spmd_layout *left, const spmd_layout *right)
{
    if (!left || !right)
        return left == right;
    return left->rank == right->rank && left->element_bytes == right->element_bytes &&
           left->extent == right->extent &&
           !memcmp(left->axes, right->axes, (size_t)left->rank * sizeof *left->axes);
}

/* Whether two buffers have their first `bytes` in the same places, in the same order. */
static inline bool spmd_coincide(spmd_buffer left, spmd_buffer right, int64_t bytes)
{
    if (left.data != right.data || spmd_same_layout(left.layout, right.layout) ||
        (left.layout && left.layout->is_map) || (right.layout && right.layout->is_map))
        return left.data == right.data;
    /* A step may pass over the inside of an element, where neither buffer has a gap. */
    int64_t step = left.layout ? left.layout->element_bytes : 0;
    if (right.layout)
        step = !step || step == right.layout->element_bytes ? right.layout->element_bytes : 1;
    for (int64_t position = 0; position < bytes; position += step)
        if (spmd_offset_at(left.layout, position) != spmd_offset_at(right.layout, position))
            return false;
    return true;
}

/* Whether a collective is in place. The two numbers say for how many processes each buffer holds
 * values. A row and a column that start at one element are neither in place nor apart. */
static inline bool spmd_is_in_place(spmd_buffer send, int sent, spmd_buffer recv, int received)
{
    if (!sent || !received || send.data != recv.data)
        return false;
    if (spmd_same_layout(send.layout, recv.layout))
        return true;
    int64_t sent_bytes = spmd_product(spmd_bytes_of(send), sent);
    int64_t received_bytes = spmd_product(spmd_bytes_of(recv), received);
    if (!spmd_coincide(send, recv, sent_bytes < received_bytes ? sent_bytes : received_bytes))
        spmd_stop("the send and receive buffers of a collective overlap, but are not the same");
    return true;
}

/* Not by pointer arithmetic, since the offsets may be addresses and the buffer null. */
static inline int64_t spmd_move_runs(uintptr_t start, spmd_layout map, char *dense, int64_t bytes,
                                     bool packs)
{
    for (int64_t moved = 0; moved < bytes; start += (uintptr_t)map.extent) {
        for (int i = 0; i < map.rank && moved < bytes; i++) {
            char *place = (char *)(start + (uintptr_t)map.axes[i].stride);
            int64_t run = map.axes[i].size < bytes - moved ? map.axes[i].size : bytes - moved;
            memcpy(packs ? dense + moved : place, packs ? place : dense + moved, (size_t)run);
            moved += run;
        }
    }
    return bytes;
}

/* Moves up to `bytes` between a strided memref and dense memory. Returns how many it moved. */
static inline int64_t spmd_move(char *strided, spmd_layout layout, char *dense, int64_t bytes,
                                bool packs)
{
    if (layout.is_map)
        return spmd_move_runs((uintptr_t)strided, layout, dense, bytes, packs);
    int64_t run = layout.element_bytes;
    if (layout.rank == 1 && layout.axes->stride == 1) {
        run *= layout.axes->size;
    } else if (layout.rank > 0) {
        spmd_layout inner = {layout.rank - 1, run, layout.axes + 1, 0, false};
        int64_t moved = 0;
        for (int64_t i = 0; i < layout.axes->size && moved < bytes; i++)
            moved += spmd_move(strided + i * layout.axes->stride * run, inner, dense + moved,
                               bytes - moved, packs);
        return moved;
    }
    run = run < bytes ? run : bytes;
    memcpy(packs ? dense : strided, packs ? strided : dense, (size_t)run);
    return run;
}

static inline void spmd_transfer(spmd_buffer buffer, void *dense, int64_t bytes, bool packs)
{
    if (bytes && !buffer.layout)
        memmove(packs ? dense : buffer.data, packs ? buffer.data : dense, (size_t)bytes);
    else if (bytes && spmd_move(buffer.data, *buffer.layout, dense, bytes, packs) < bytes)
        spmd_stop("a count is larger than its strided buffer");
}

/* A dense copy of the buffer's first bytes, which the caller frees. */
static inline void *spmd_pack(spmd_buffer buffer, int64_t bytes)
{
    void *packed = spmd_new(bytes, 1);
    spmd_transfer(buffer, packed, bytes, true);
    return packed;
}

static inline void spmd_copy_buffer(spmd_buffer from, spmd_buffer to)
{
    int64_t bytes = spmd_bytes_of(from);
    void *packed = from.layout || to.layout ? spmd_pack(from, bytes) : NULL;
    spmd_transfer(to, packed ? packed : from.data, bytes, false);
    free(packed);
}

/* A copy of the layout in one block, which the caller frees. */
static inline spmd_layout *spmd_copy_layout(const spmd_layout *layout)
{
    size_t bytes = (size_t)layout->rank * sizeof *layout->axes;
    spmd_layout *copy = spmd_new(1, (int64_t)(sizeof *copy + bytes));
    *copy = *layout;
    copy->axes = memcpy(copy + 1, layout->axes, bytes);
    return copy;
}

/* The dense stand-in for a strided buffer during one operation. Zeroed, it holds nothing. */
typedef struct {
    void *packed;
    int64_t bytes;
    void *home;
    spmd_layout *home_layout; /* NULL if nothing is to be copied back. */
} spmd_staging;

/* Dense memory with the buffer's values for `processes` processes. */
static inline void *spmd_stage(spmd_staging *staging, spmd_buffer buffer, int processes,
                               bool is_written)
{
    if (!buffer.layout || !processes)
        return buffer.data;
    staging->bytes = spmd_product(spmd_bytes_of(buffer), processes);
    staging->packed = spmd_pack(buffer, staging->bytes);
    staging->home = buffer.data;
    staging->home_layout = is_written ? spmd_copy_layout(buffer.layout) : NULL;
    return staging->packed;
}

static inline void spmd_unstage(spmd_staging *staging)
{
    if (!staging->packed)
        return;
    if (staging->home_layout)
        spmd_move(staging->home, *staging->home_layout, staging->packed, staging->bytes, false);
    free(staging->home_layout);
    free(staging->packed);
}

#endif
