#include "ir/type.h"

#include "ir/attribute.h"
#include "support/checked.h"
#include "support/limits.h"

enum {
    POINTER_SIZE = 8,
    LARGEST_ALIGNMENT = 16,
    KEY_WORDS = 8,
};

static const int64_t handle_sizes[] = {
#define X(enumerator, name, size) [enumerator] = (size),
    HANDLE_TYPES(X)
#undef X
};

/* Everything that tells types apart, but for their arrays. */
static void key_of(const struct spmd_type *type, uint64_t key[KEY_WORDS])
{
    key[0] = (uint64_t)type->width << 32 | (uint64_t)type->kind << 24 |
             (uint64_t)type->handle << 16 | (uint64_t)type->signedness << 8 |
             (uint64_t)type->is_unranked << 2 | (uint64_t)type->is_packed << 1 | type->is_variadic;
    key[1] = (uint64_t)type->member_count << 32 | type->result_count;
    key[2] = type->rank;
    key[3] = (uint64_t)type->length;
    key[4] = address_key(type->element);
    key[5] = address_key(type->layout);
    key[6] = address_key(type->space);
    key[7] = address_key(type->text);
}

static size_t shape_bytes(const struct spmd_type *type)
{
    return type->rank * sizeof(int64_t);
}

static size_t member_bytes(const struct spmd_type *type)
{
    return type->member_count * sizeof(const struct spmd_type *);
}

static bool type_matches(const void *item, const void *wanted)
{
    const struct spmd_type *left = item;
    const struct spmd_type *right = wanted;
    uint64_t keys[2][KEY_WORDS];
    key_of(left, keys[0]);
    key_of(right, keys[1]);
    return !memcmp(keys[0], keys[1], sizeof keys[0]) &&
           (!left->rank || !memcmp(left->shape, right->shape, shape_bytes(left))) &&
           (!left->member_count || !memcmp(left->members, right->members, member_bytes(left)));
}

static int64_t align_up(int64_t offset, int64_t alignment)
{
    return checked_add(offset, alignment - 1, &offset) ? offset / alignment * alignment : -1;
}

int64_t spmd_member_offset(const struct spmd_type *type, uint32_t member)
{
    int64_t offset = 0;
    for (uint32_t i = 0; i < type->member_count; i++) {
        const struct spmd_type *field = type->members[i];
        offset = align_up(offset, type->is_packed ? 1 : field->alignment);
        if (i == member || offset < 0)
            break;
        if (field->size < 0 || !checked_add(offset, field->size, &offset))
            return -1;
    }
    return offset;
}

static void lay_out_struct(struct spmd_type *type)
{
    for (uint32_t i = 0; i < type->member_count && !type->is_packed; i++)
        if (type->members[i]->alignment > type->alignment)
            type->alignment = type->members[i]->alignment;
    int64_t end = spmd_member_offset(type, type->member_count);
    type->size = end < 0 ? -1 : align_up(end, type->alignment);
}

static void lay_out(struct spmd_type *type)
{
    type->size = -1;
    type->alignment = 1;
    switch (type->kind) {
    case TYPE_INTEGER:
    case TYPE_INDEX:
    case TYPE_FLOAT:
        for (type->size = 1; type->size * 8 < type->width;)
            type->size *= 2;
        type->alignment = type->size < LARGEST_ALIGNMENT ? type->size : LARGEST_ALIGNMENT;
        break;
    case TYPE_MEMREF:
    case TYPE_FUNCTION:
    case TYPE_POINTER:
        type->size = type->alignment = POINTER_SIZE;
        break;
    case TYPE_HANDLE:
        type->size = handle_sizes[type->handle];
        type->alignment = type->size < POINTER_SIZE ? type->size : POINTER_SIZE;
        break;
    case TYPE_ARRAY:
        type->alignment = type->element->alignment;
        if (type->element->size >= 0)
            checked_multiply(type->element->size, type->length, &type->size);
        break;
    case TYPE_STRUCT:
        lay_out_struct(type);
        break;
    case TYPE_OPAQUE:
        if (string_is(type->text, "bf16"))
            type->size = type->alignment = 2;
        else if (type->text && !strncmp(type->text->text, "f8E", strlen("f8E")))
            type->size = 1;
        break;
    case TYPE_LLVM_FUNCTION:
        break;
    }
}

static uint32_t depth_of(const struct spmd_type *type)
{
    uint32_t depth = type->element ? type->element->depth : 0;
    for (uint32_t i = 0; i < type->member_count; i++)
        if (type->members[i]->depth > depth)
            depth = type->members[i]->depth;
    if (type->layout && type->layout->depth > depth)
        depth = type->layout->depth;
    if (type->space && type->space->depth > depth)
        depth = type->space->depth;
    return depth + 1;
}

const struct spmd_type *spmd_intern_type(struct spmd_context *context,
                                         const struct spmd_type *description)
{
    uint64_t key[KEY_WORDS];
    key_of(description, key);
    uint64_t hash = spmd_hash_bytes(0, key, sizeof key);
    hash = spmd_hash_bytes(hash, description->shape, shape_bytes(description));
    hash = spmd_hash_bytes(hash, description->members, member_bytes(description));
    struct spmd_type *type = spmd_set_find(&context->types, hash, type_matches, description);
    if (type)
        return type;
    type = spmd_copy(context->arena, description, sizeof *type);
    type->shape = spmd_copy(context->arena, type->shape, shape_bytes(type));
    type->members = spmd_copy(context->arena, type->members, member_bytes(type));
    type->depth = depth_of(type);
    type->id = set_count(&context->types);
    lay_out(type);
    spmd_set_add(context->arena, &context->types, hash, type);
    return type;
}

/* A type that has no more to it than a kind and a width or handle. */
static const struct spmd_type *simple_type(struct spmd_context *context, enum type_kind kind,
                                           uint32_t width, enum handle_kind handle)
{
    size_t slot = ((size_t)kind * 9 + width / 8 + handle) % COUNT_OF(context->common_types);
    const struct spmd_type *type = context->common_types[slot];
    if (!type || type->kind != kind || type->width != width || type->handle != handle) {
        struct spmd_type description = {.kind = kind, .width = width, .handle = handle};
        type = context->common_types[slot] = spmd_intern_type(context, &description);
    }
    return type;
}

const struct spmd_type *spmd_integer_type(struct spmd_context *context, uint32_t width)
{
    return simple_type(context, TYPE_INTEGER, width, 0);
}

const struct spmd_type *spmd_index_type(struct spmd_context *context)
{
    return simple_type(context, TYPE_INDEX, 64, 0);
}

const struct spmd_type *spmd_float_type(struct spmd_context *context, uint32_t width)
{
    return simple_type(context, TYPE_FLOAT, width, 0);
}

const struct spmd_type *spmd_pointer_type(struct spmd_context *context)
{
    return simple_type(context, TYPE_POINTER, 0, 0);
}

const struct spmd_type *spmd_handle_type(struct spmd_context *context, enum handle_kind handle)
{
    return simple_type(context, TYPE_HANDLE, 0, handle);
}

static int64_t static_product(int64_t left, int64_t right)
{
    int64_t product = DYNAMIC;
    if (left != DYNAMIC && right != DYNAMIC)
        checked_multiply(left, right, &product);
    return product;
}

bool spmd_memref_strides(const struct spmd_type *type, int64_t *strides, int64_t *offset)
{
    const struct spmd_attr *layout = type->layout;
    if (type->is_unranked ||
        (layout && (layout->kind != ATTR_STRIDED || layout->count != type->rank)))
        return false;
    int64_t stride = 1;
    for (uint32_t i = type->rank; i-- > 0;) {
        strides[i] = layout ? layout->integers[i] : stride;
        stride = static_product(stride, type->shape[i]);
    }
    *offset = layout ? layout->integer : 0;
    return true;
}

int64_t spmd_memref_elements(const struct spmd_type *type)
{
    int64_t count = type->is_unranked ? DYNAMIC : 1;
    for (uint32_t i = 0; i < type->rank; i++)
        count = static_product(count, type->shape[i]);
    return count;
}

bool spmd_memref_is_contiguous(const struct spmd_type *type)
{
    if (!type->layout)
        return !type->is_unranked;
    int64_t strides[MAX_MEMREF_RANK];
    int64_t offset = 0;
    if (type->rank > MAX_MEMREF_RANK || !spmd_memref_strides(type, strides, &offset))
        return false;
    int64_t expected = 1;
    for (uint32_t i = type->rank; i-- > 0;) {
        if (type->shape[i] != 1 && (expected == DYNAMIC || strides[i] != expected))
            return false;
        expected = static_product(expected, type->shape[i]);
    }
    return true;
}
