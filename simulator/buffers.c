/* The bytes of a buffer in logical order, and who may touch them. */
#include "simulator/faults.h"
#include "support/checked.h"

#include <stdlib.h>

enum {
    LARGEST_SEARCHED_PARCEL = 4 << 20,
    MOST_SPANS = 1 << 16,
};

void spmd_view_buffer(struct process *process, const struct cell *value,
                      const struct spmd_type *type, struct buffer *buffer)
{
    *buffer = (struct buffer){.address = *value, .capacity = -1};
    if (type->kind != TYPE_MEMREF || type->is_unranked)
        return;
    struct axis axes[MAX_MEMREF_RANK];
    int64_t span = buffer->element_size = type->element->size;
    bool is_dense = true;
    for (uint32_t i = type->rank; i--;) {
        const struct cell *size = &value[MEMREF_SIZES + i];
        axes[i] = (struct axis){size->bits, 0};
        checked_multiply(size[type->rank].bits, buffer->element_size, &axes[i].stride);
        is_dense &= size->bits == 1 || axes[i].stride == span;
        if (span < 0 || size->bits < 0 || is_doubtful(size->mark) ||
            !checked_multiply(span, size->bits, &span))
            span = -1;
    }
    buffer->capacity = span;
    if (is_dense || span <= 0)
        return;
    buffer->rank = type->rank;
    buffer->axes = memcpy(spmd_take_block(process->machine, type->rank * sizeof *axes), axes,
                          type->rank * sizeof *axes);
}

void spmd_unshare_buffer(struct machine *machine, struct buffer *buffer)
{
    size_t size = buffer->rank * sizeof *buffer->axes;
    if (buffer->axes)
        buffer->axes = memcpy(spmd_take_block(machine, size), buffer->axes, size);
}

void spmd_drop_buffer(struct machine *machine, struct buffer *buffer)
{
    spmd_return_block(machine, buffer->axes, buffer->rank * sizeof *buffer->axes);
    spmd_return_block(machine, buffer->spans, buffer->span_count * sizeof *buffer->spans);
    if (buffer->layout)
        spmd_return_block(machine, buffer->layout->blocks,
                          buffer->layout->block_count * sizeof *buffer->layout->blocks);
    spmd_return_block(machine, buffer->layout, sizeof *buffer->layout);
    *buffer = (struct buffer){0};
}

struct part spmd_part_of(const struct buffer *buffer, uint32_t index)
{
    if (buffer->layout) {
        const struct type_block *block = &buffer->layout->blocks[index];
        return (struct part){block->datatype, block->length, block->position,
                             block->length * block->datatype->size};
    }
    struct part part = {buffer->datatype, buffer->count, 0, MOST_BUFFER_BYTES};
    int64_t bytes = 0;
    if (!part.datatype ||
        (checked_multiply(part.count, part.datatype->size, &bytes) && bytes < MOST_BUFFER_BYTES))
        part.bytes = bytes;
    part.start = buffer->parts > 1 ? index * part.bytes : 0;
    return part;
}

struct span spmd_find_reach(const struct datatype *datatype, int64_t count)
{
    struct span reach = {datatype->first_byte, datatype->end_byte};
    int64_t *bound = datatype->extent < 0 ? &reach.start : &reach.end;
    int64_t distance = 0;
    if (!checked_multiply(count - 1, datatype->extent, &distance) ||
        !checked_add(*bound, distance, bound))
        reach.end = INT64_MAX;
    return reach;
}

struct parcel spmd_create_parcel(struct machine *machine, int64_t size)
{
    if (!size || (machine->exploration && size > LARGEST_SEARCHED_PARCEL) || size > INT64_MAX / 2)
        return (struct parcel){{.mark = MARK_SKIPPED}, size};
    uint8_t *block = spmd_take_block(machine, 2 * (size_t)size);
    return (struct parcel){{block, block + size, 0}, size};
}

void spmd_drop_parcel(struct machine *machine, struct parcel *parcel)
{
    spmd_return_block(machine, parcel->place.bytes, 2 * (size_t)parcel->size);
    parcel->place.bytes = NULL;
}

/* Where the byte at `position` lies, and how many of the next `*length` follow it directly. */
static int64_t locate(const struct buffer *buffer, int64_t position, int64_t *length)
{
    if (buffer->datatype)
        position = spmd_locate_data(buffer->datatype, position, length);
    if (!buffer->axes)
        return position;
    int64_t element = position / buffer->element_size;
    int64_t offset = position % buffer->element_size;
    if (*length > buffer->element_size - offset)
        *length = buffer->element_size - offset;
    for (uint32_t i = buffer->rank; i--; element /= buffer->axes[i].size)
        offset = (int64_t)((uint64_t)offset + (uint64_t)(element % buffer->axes[i].size) *
                                                  (uint64_t)buffer->axes[i].stride);
    return offset;
}

static int compare_spans(const void *left, const void *right)
{
    int64_t first = ((const struct span *)left)->start;
    int64_t second = ((const struct span *)right)->start;
    return first < second ? -1 : first > second;
}

bool spmd_list_spans(struct machine *machine, struct buffer *buffer)
{
    bool is_sorted = true;
    machine->spans.count = 0;
    for (int64_t done = 0, length = buffer->bytes;
         done < buffer->bytes && machine->spans.count < MOST_SPANS;
         done += length, length = buffer->bytes - done) {
        struct span span = {locate(buffer, done, &length), INT64_MAX};
        checked_add(span.start, length, &span.end);
        is_sorted &= !machine->spans.count || LAST(machine->spans).start <= span.start;
        PUSH(machine->arena, machine->spans, span);
    }
    size_t size = machine->spans.count * sizeof(struct span);
    struct span *spans = memcpy(spmd_take_block(machine, size), machine->spans.items, size);
    buffer->spans = spans;
    buffer->span_count = (uint32_t)machine->spans.count;
    machine->steps += buffer->span_count * (1 + buffer->datatype->depth / 8);
    if (!is_sorted)
        qsort(spans, buffer->span_count, sizeof *spans, compare_spans);
    bool overlap = false;
    for (uint32_t i = 1; i < buffer->span_count; i++) {
        overlap |= spans[i].start < spans[i - 1].end;
        if (spans[i].end < spans[i - 1].end)
            spans[i].end = spans[i - 1].end;
    }
    return overlap;
}

static void blur_buffer(struct process *process, const struct buffer *buffer, int64_t end)
{
    if (!buffer->spans)
        spmd_blur(process, buffer->address,
                  buffer->axes || (buffer->datatype && !is_contiguous(buffer->datatype)) ? INT64_MAX
                                                                                         : end,
                  MARK_SKIPPED);
    for (uint32_t i = 0; buffer->spans && i < buffer->span_count; i++) {
        struct span span = buffer->spans[i];
        struct cell address = address_after(buffer->address, span.start);
        if (buffer->span_count == MOST_SPANS)
            address.mark = MARK_ADRIFT;
        spmd_blur(process, address, span.end - span.start, MARK_SKIPPED);
    }
}

void spmd_transfer(struct process *process, const struct buffer *buffer, int64_t start,
                   int64_t size, struct place data, enum access access)
{
    bool writes = access == MEMORY_WRITE || access == MEMORY_DELIVER;
    if (buffer->is_faulty || !data.bytes) {
        if (writes && size)
            blur_buffer(process, buffer, start + size);
        else if (!writes)
            spmd_copy_bytes(data, (struct place){.mark = MARK_UNINITIALISED}, size);
        return;
    }
    for (int64_t done = 0, length = size; done < size && !process->machine->has_crashed;
         done += length, length = size - done) {
        struct cell address = address_after(buffer->address, locate(buffer, start + done, &length));
        struct place place = spmd_access(process, address, length, access);
        spmd_copy_bytes(writes ? place : place_after(data, done),
                        writes ? place_after(data, done) : place, length);
        process->machine->steps += 1 + length / 64;
    }
}

static bool spans_cover(const struct buffer *buffer, int64_t offset, int64_t size)
{
    uint32_t first = 0;
    for (uint32_t end = buffer->span_count; first < end;) {
        uint32_t middle = first + (end - first) / 2;
        if (buffer->spans[middle].end <= offset)
            first = middle + 1;
        else
            end = middle;
    }
    return first < buffer->span_count && buffer->spans[first].start < offset + size;
}

bool spmd_buffer_covers(const struct buffer *buffer, int64_t address, int64_t size)
{
    int64_t offset = (int64_t)((uint64_t)address - (uint64_t)buffer->address.bits);
    if (buffer->spans)
        return spans_cover(buffer, offset, size);
    if (!buffer->axes || offset < 0)
        return offset < buffer->bytes && offset + size > 0;
    int64_t element = 0;
    for (uint32_t i = 0; i < buffer->rank; i++) {
        struct axis axis = buffer->axes[i];
        int64_t index = axis.stride > 0 ? offset / axis.stride : 0;
        index = index < axis.size ? index : axis.size - 1;
        offset -= index * axis.stride;
        element = element * axis.size + index;
    }
    return offset < buffer->element_size && element * buffer->element_size < buffer->bytes;
}

/* One missing wait gives one finding, however often the buffer is touched. */
static void report_access(struct process *process, const struct request *owner, bool writes)
{
    if (spmd_has_fault(process->machine, RULE_REQUEST, owner->step))
        return;
    struct fault *fault =
        spmd_blame_process(process, RULE_REQUEST, "%s a buffer that %s still owns",
                           writes ? "overwrites or frees" : "reads", name_of(owner->step));
    spmd_note_fault(fault, owner->step->op,
                    "the operation starts here, and has not been completed");
    spmd_extend_fault(process->machine, fault, owner->step);
}

void spmd_check_ownership(struct process *process, const struct object *object, int64_t address,
                          int64_t size, bool writes)
{
    const struct request *owner =
        spmd_find_owner(process, (struct touch){object, address, size, writes});
    if (owner)
        report_access(process, owner, writes);
}
