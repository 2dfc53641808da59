/* Types. They are interned in their context, so equal types have one address. */
#ifndef SPMD_IR_TYPE_H
#define SPMD_IR_TYPE_H

#include "support/context.h"

struct spmd_attr;

/* A size, stride or offset written `?`. */
#define DYNAMIC INT64_MIN

/* X(enumerator, the name after "!", bytes that one takes in memory on every target) */
#define HANDLE_TYPES(X)                                                                            \
    X(HANDLE_COMM, "spmd.comm", 8)                                                                 \
    X(HANDLE_COMM_CONFIG, "spmd.commConfig", 8)                                                    \
    X(HANDLE_ERROR, "spmd.error", 4)                                                               \
    X(HANDLE_REQUEST, "spmd.req", 8)                                                               \
    X(HANDLE_STATUS, "spmd.status", 24)                                                            \
    X(HANDLE_STREAM, "spmd.stream", 8)                                                             \
    X(HANDLE_DATATYPE, "spmd.datatype", 8)                                                         \
    X(HANDLE_REDUCE_OP, "spmd.reduceOp", 8)                                                        \
    X(HANDLE_GROUP, "spmd.group", 8)                                                               \
    X(HANDLE_EVENT, "par.event", 8)                                                                \
    X(HANDLE_MATRIX, "task.matrix", 8)                                                             \
    X(HANDLE_VECTOR, "task.vector", 8)

enum handle_kind {
#define X(enumerator, name, size) enumerator,
    HANDLE_TYPES(X)
#undef X
};

enum type_kind {
    TYPE_INTEGER,  /* width, signedness */
    TYPE_INDEX,    /* width is 64 */
    TYPE_FLOAT,    /* width: f16, f32, f64, f80 or f128. Other formats are opaque. */
    TYPE_MEMREF,   /* element, rank, shape, layout, space; or is_unranked */
    TYPE_FUNCTION, /* members: the inputs, then result_count results */
    TYPE_HANDLE,   /* handle: a type of our own dialects; element for tiled data */
    TYPE_POINTER,  /* !llvm.ptr; length is the address space */
    TYPE_ARRAY,    /* !llvm.array: element, length */
    TYPE_STRUCT,   /* !llvm.struct: members, is_packed, and text for a named one */
    /* !llvm.func: as TYPE_FUNCTION with no result for void, and is_variadic */
    TYPE_LLVM_FUNCTION,
    TYPE_OPAQUE, /* Any other type: text is its whole spelling. */
};

enum signedness {
    SIGNLESS,
    SIGNED,
    UNSIGNED,
};

/* Fields that the kind does not name are zero. */
struct spmd_type {
    enum type_kind kind;
    enum signedness signedness;
    enum handle_kind handle;
    uint32_t width;
    uint32_t rank;
    uint32_t member_count;
    uint32_t result_count;
    bool is_unranked;
    bool is_packed;
    bool is_variadic;
    int64_t length;
    const struct spmd_type *element;
    const int64_t *shape;
    const struct spmd_attr *layout; /* NULL for row-major with no gaps. */
    const struct spmd_attr *space;  /* NULL for private memory. */
    const struct spmd_type *const *members;
    const struct spmd_string *text;

    /* Filled in by interning: the layout in memory on a 64-bit machine. A memref in memory is one
     * pointer, as Polygeist has it. The size is -1 where unknown or too large. */
    int64_t size;
    int64_t alignment;
    uint32_t depth;
    uint32_t id; /* Below the count of the context's types, for side tables. */
};

/* Copies the description and its arrays if the type is new. */
const struct spmd_type *spmd_intern_type(struct spmd_context *context,
                                         const struct spmd_type *description);

const struct spmd_type *spmd_integer_type(struct spmd_context *context, uint32_t width);
const struct spmd_type *spmd_index_type(struct spmd_context *context);
const struct spmd_type *spmd_float_type(struct spmd_context *context, uint32_t width);
const struct spmd_type *spmd_pointer_type(struct spmd_context *context);
const struct spmd_type *spmd_handle_type(struct spmd_context *context, enum handle_kind handle);

/* The byte offset of a struct's member, or -1 where unknown. */
int64_t spmd_member_offset(const struct spmd_type *type, uint32_t member);
/* A ranked memref's strides and offset in elements, each possibly DYNAMIC. Returns false for a
 * layout that is not strided. */
bool spmd_memref_strides(const struct spmd_type *type, int64_t *strides, int64_t *offset);
/* The number of a memref's elements, or DYNAMIC. */
int64_t spmd_memref_elements(const struct spmd_type *type);
/* Whether the type alone shows that a memref's elements follow each other without gaps. */
bool spmd_memref_is_contiguous(const struct spmd_type *type);

static inline bool type_is_integer_like(const struct spmd_type *type)
{
    return type->kind == TYPE_INTEGER || type->kind == TYPE_INDEX;
}

static inline bool type_is_integer(const struct spmd_type *type, uint32_t width)
{
    return type->kind == TYPE_INTEGER && type->width == width;
}

static inline bool type_is_handle(const struct spmd_type *type, enum handle_kind handle)
{
    return type->kind == TYPE_HANDLE && type->handle == handle;
}

static inline bool type_is_tiled(const struct spmd_type *type)
{
    return type_is_handle(type, HANDLE_MATRIX) || type_is_handle(type, HANDLE_VECTOR);
}

static inline bool type_is_buffer(const struct spmd_type *type)
{
    return type->kind == TYPE_MEMREF || type->kind == TYPE_POINTER;
}

static inline uint32_t type_input_count(const struct spmd_type *function)
{
    return function->member_count - function->result_count;
}

static inline const struct spmd_type *type_result(const struct spmd_type *function, uint32_t index)
{
    return function->members[type_input_count(function) + index];
}

#endif
