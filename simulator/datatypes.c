#include "simulator/datatypes.h"

#include "support/checked.h"

#define MODULUS UINT64_C(4294967291)
#define BASE UINT32_C(2654435761)

static const struct signature no_bytes = {0, 1};

static struct signature concatenate(struct signature first, struct signature second)
{
    return (struct signature){
        (uint32_t)(((uint64_t)first.hash * second.weight + second.hash) % MODULUS),
        (uint32_t)((uint64_t)first.weight * second.weight % MODULUS)};
}

static struct signature repeat(struct signature signature, int64_t times)
{
    struct signature result = no_bytes;
    for (; times > 0; times /= 2, signature = concatenate(signature, signature))
        if (times % 2)
            result = concatenate(result, signature);
    return result;
}

static struct signature signature_of_scalars(uint32_t kind, int64_t bytes)
{
    return repeat((struct signature){kind, BASE}, bytes);
}

static uint32_t kind_of_scalar(const struct spmd_type *type)
{
    uint64_t hash = hash_word(hash_word(1, type_is_integer_like(type) ? TYPE_INTEGER : type->kind),
                              (uint64_t)type->width << 32 | type->handle);
    hash = hash_word(hash, type->signedness == UNSIGNED);
    if (type->text)
        hash = spmd_hash_bytes(hash, type->text->text, type->text->length);
    return (uint32_t)(hash % (MODULUS - 1)) + 1;
}

void spmd_lay_out_scalar(struct datatype *datatype, const struct spmd_type *type)
{
    datatype->size = datatype->extent = datatype->end_byte = type->size;
    datatype->alignment = type->alignment > 0 ? type->alignment : 1;
    datatype->scalar_kind = kind_of_scalar(type);
    datatype->signature = signature_of_scalars(datatype->scalar_kind, type->size);
    datatype->is_dense = true;
}

struct range {
    int64_t start;
    int64_t end;
    bool is_set;
};

static bool stretch(struct range *range, int64_t count, int64_t stride)
{
    int64_t distance = 0;
    if (!checked_multiply(count - 1, stride, &distance))
        return false;
    int64_t *bound = distance < 0 ? &range->start : &range->end;
    return checked_add(*bound, distance, bound);
}

/* Widens `total` by what is `one` for a single value of the block. */
static bool include(struct range *total, const struct type_block *block, struct range one)
{
    if (!checked_add(one.start, block->offset, &one.start) ||
        !checked_add(one.end, block->offset, &one.end) ||
        !stretch(&one, block->length, block->datatype->extent) ||
        !stretch(&one, block->repeats, block->stride))
        return false;
    total->start = total->is_set && total->start < one.start ? total->start : one.start;
    total->end = total->is_set && total->end > one.end ? total->end : one.end;
    total->is_set = true;
    return true;
}

static bool is_dense_block(const struct type_block *block)
{
    const struct datatype *element = block->datatype;
    return element->is_dense && (block->length == 1 || element->extent == element->size) &&
           (block->repeats == 1 || block->stride == block->length * element->size);
}

static bool add_data(struct datatype *datatype, const struct type_block *block, struct range *data)
{
    const struct datatype *element = block->datatype;
    struct range before = *data;
    int64_t values = 0;
    int64_t bytes = 0;
    if (!checked_multiply(block->length, block->repeats, &values) ||
        !checked_multiply(values, element->size, &bytes) ||
        !checked_add(datatype->size, bytes, &datatype->size) ||
        !include(data, block, (struct range){element->first_byte, element->end_byte, true}))
        return false;
    datatype->is_dense &= is_dense_block(block) &&
                          (!before.is_set || before.end == block->offset + element->first_byte);
    datatype->scalar_kind =
        !before.is_set || datatype->scalar_kind == element->scalar_kind ? element->scalar_kind : 0;
    datatype->signature = concatenate(datatype->signature, repeat(element->signature, values));
    datatype->has_packed_bytes |= element->has_packed_bytes;
    if (element->alignment > datatype->alignment)
        datatype->alignment = element->alignment;
    if (element->depth >= datatype->depth)
        datatype->depth = element->depth + 1;
    return true;
}

bool spmd_lay_out_blocks(struct datatype *datatype)
{
    struct range data = {0};
    struct range bounds[2] = {{0}}; /* Bounds that were set override the natural ones. */
    datatype->signature = no_bytes;
    datatype->alignment = 1;
    datatype->is_dense = true;
    for (uint32_t i = 0; i < datatype->block_count; i++) {
        struct type_block *block = &datatype->blocks[i];
        const struct datatype *element = block->datatype;
        struct range one = {element->lower_bound, 0, true};
        block->position = datatype->size;
        block->before = datatype->signature;
        if (!block->length || !block->repeats || (!element->size && !element->has_set_bounds))
            continue;
        if (!checked_add(one.start, element->extent, &one.end) ||
            !include(&bounds[element->has_set_bounds], block, one) ||
            (element->size && !add_data(datatype, block, &data)))
            return false;
    }
    datatype->has_set_bounds = bounds[1].is_set;
    struct range outer = bounds[datatype->has_set_bounds];
    datatype->first_byte = data.start;
    datatype->end_byte = data.end;
    datatype->lower_bound = outer.start;
    return outer.start != INT64_MIN && checked_add(outer.end, -outer.start, &datatype->extent);
}

static const struct type_block *block_at(const struct datatype *datatype, int64_t position)
{
    uint32_t first = 0;
    for (uint32_t end = datatype->block_count; end - first > 1;) {
        uint32_t middle = first + (end - first) / 2;
        *(datatype->blocks[middle].position <= position ? &first : &end) = middle;
    }
    return &datatype->blocks[first];
}

/* Finds the piece of `size` bytes that holds the position, and returns how far off it starts. */
static uint64_t enter_piece(int64_t *position, int64_t *length, int64_t size, int64_t stride)
{
    uint64_t offset = (uint64_t)(*position / size) * (uint64_t)stride;
    *position %= size;
    if (*length > size - *position)
        *length = size - *position;
    return offset;
}

int64_t spmd_locate_data(const struct datatype *datatype, int64_t position, int64_t *length)
{
    uint64_t offset = 0;
    while (!datatype->is_dense || datatype->extent != datatype->size) {
        offset += enter_piece(&position, length, datatype->size, datatype->extent);
        if (datatype->is_dense)
            break;
        const struct type_block *block = block_at(datatype, position);
        datatype = block->datatype;
        position -= block->position;
        offset += (uint64_t)block->offset +
                  enter_piece(&position, length, block->length * datatype->size, block->stride);
    }
    return (int64_t)(offset + (uint64_t)datatype->first_byte + (uint64_t)position);
}

static uint32_t hash_of_prefix(const struct datatype *datatype, int64_t bytes)
{
    struct signature prefix = no_bytes;
    while (bytes && !datatype->scalar_kind) {
        const struct type_block *block = block_at(datatype, bytes % datatype->size);
        prefix = concatenate(prefix, repeat(datatype->signature, bytes / datatype->size));
        prefix = concatenate(prefix, block->before);
        bytes = bytes % datatype->size - block->position;
        datatype = block->datatype;
    }
    return concatenate(prefix, signature_of_scalars(datatype->scalar_kind, bytes)).hash;
}

bool spmd_have_same_signature(const struct datatype *left, const struct datatype *right,
                              int64_t bytes)
{
    if (!bytes || left == right || left->has_packed_bytes || right->has_packed_bytes)
        return true;
    return left->scalar_kind && right->scalar_kind
               ? left->scalar_kind == right->scalar_kind
               : hash_of_prefix(left, bytes) == hash_of_prefix(right, bytes);
}
