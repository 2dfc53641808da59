/* The parts of a memref, and arithmetic on sizes and strides. */
#include "lowering/memref.h"

#include "support/checked.h"

#include <inttypes.h>

bool spmd_is_strided_memref(const struct spmd_type *type)
{
    int64_t strides[MAX_MEMREF_RANK];
    int64_t offset = 0;
    return type->rank <= MAX_MEMREF_RANK && spmd_memref_strides(type, strides, &offset);
}

bool spmd_has_descriptor(const struct spmd_type *type)
{
    if (type->kind != TYPE_MEMREF || !spmd_is_strided_memref(type))
        return false;
    for (uint32_t i = 0; i < type->rank; i++)
        if (needs_size(type, i) || needs_stride(type, i))
            return true;
    return needs_offset(type);
}

struct amount spmd_amount_of(struct emitter *emitter, const struct spmd_value *value)
{
    int64_t constant = 0;
    if (spmd_constant_integer(value, &constant))
        return constant_amount(constant);
    const char *text = spmd_spell_signed(emitter, value);
    return (struct amount){1,
                           value->type->width == 64 ? text : FORMAT(emitter, "(int64_t)%s", text)};
}

struct amount spmd_amount_of_mixed(struct emitter *emitter, struct mixed_value mixed)
{
    return mixed.value ? spmd_amount_of(emitter, mixed.value) : constant_amount(mixed.constant);
}

struct amount spmd_multiply_amounts(struct emitter *emitter, struct amount left,
                                    struct amount right)
{
    struct amount product = {1, left.text ? left.text : right.text};
    if (left.text && right.text)
        product.text = FORMAT(emitter, "%s * %s", left.text, right.text);
    if (!checked_multiply(left.factor, right.factor, &product.factor))
        spmd_refuse_op(emitter, "a size or an address here needs more than 63 bits");
    return product;
}

const char *spmd_spell_amount(struct emitter *emitter, struct amount amount)
{
    if (amount.text && amount.factor == 1)
        return amount.text;
    const char *factor =
        amount.factor == INT64_MIN ? "INT64_MIN" : FORMAT(emitter, "%" PRId64, amount.factor);
    return amount.text ? FORMAT(emitter, "%s * %s", amount.text, factor) : factor;
}

static void append_term(struct emitter *emitter, struct amount_sum *sum, struct amount term)
{
    sum->terms.arena = emitter->arena;
    if (sum->terms.length)
        append_string(&sum->terms, " + ");
    append_string(&sum->terms, spmd_spell_amount(emitter, term));
}

void spmd_add_amount(struct emitter *emitter, struct amount_sum *sum, struct amount term)
{
    if (term.text)
        append_term(emitter, sum, term);
    else if (!checked_add(sum->constant, term.factor, &sum->constant))
        spmd_refuse_op(emitter, "an address here needs more than 63 bits");
}

const char *spmd_spell_sum(struct emitter *emitter, struct amount_sum *sum)
{
    if (sum->constant || !sum->terms.length)
        append_term(emitter, sum, constant_amount(sum->constant));
    sum->constant = 0;
    return spmd_finish_text(&sum->terms);
}

void spmd_add_steps(struct emitter *emitter, struct amount_sum *sum,
                    const struct spmd_value *memref, uint32_t axis, struct mixed_value index)
{
    struct amount steps = spmd_amount_of_mixed(emitter, index);
    if (steps.factor)
        spmd_add_amount(
            emitter, sum,
            spmd_multiply_amounts(emitter, steps, spmd_stride_of(emitter, memref, axis)));
}

const char *spmd_spell_advanced(struct emitter *emitter, const char *pointer,
                                struct amount_sum *sum)
{
    if (!sum->constant && !sum->terms.length)
        return pointer;
    const char *distance = spmd_spell_sum(emitter, sum);
    return FORMAT(emitter, strchr(distance, '+') ? "%s + (%s)" : "%s + %s", pointer, distance);
}

const char *spmd_spell_data(struct emitter *emitter, const struct spmd_value *buffer)
{
    const char *text = spmd_spell_c_value(emitter, buffer);
    return spmd_has_descriptor(buffer->type) ? FORMAT(emitter, "%s.data", text) : text;
}

const char *spmd_spell_base(struct emitter *emitter, const struct spmd_value *memref)
{
    const char *data = spmd_spell_data(emitter, memref);
    struct amount offset = spmd_offset_of(emitter, memref);
    return offset.factor ? FORMAT(emitter, "(%s - %s)", data, spmd_spell_amount(emitter, offset))
                         : data;
}

static struct amount member_of(struct emitter *emitter, const struct spmd_value *memref,
                               const char *member, uint32_t axis)
{
    return (struct amount){
        1, FORMAT(emitter, "%s.%s%u", spmd_spell_c_value(emitter, memref), member, axis)};
}

struct amount spmd_held_size(struct emitter *emitter, const struct spmd_value *memref,
                             uint32_t axis)
{
    return needs_size(memref->type, axis) ? member_of(emitter, memref, "size", axis)
                                          : constant_amount(memref->type->shape[axis]);
}

struct amount spmd_needed_size(struct emitter *emitter, const struct spmd_value *memref,
                               uint32_t axis)
{
    struct amount size = spmd_held_size(emitter, memref, axis);
    enum first_size state = c_value_of(emitter, memref)->first_size;
    if (axis > 0 || !size.text || state == SIZE_KNOWN)
        return size;
    if (state == SIZE_LOST)
        spmd_refuse_op(emitter,
                       "'%s' needs the size of a memref that has none, since it comes from a "
                       "pointer, from memory or from an external function; give it one with "
                       "memref.reinterpret_cast",
                       op_name(emitter->op));
    if (emitter->loses_sizes)
        size.text = FORMAT(emitter, "spmd_known_size(%s)", size.text);
    return size;
}

struct amount spmd_stride_of(struct emitter *emitter, const struct spmd_value *memref,
                             uint32_t axis)
{
    const struct spmd_type *type = memref->type;
    if (needs_stride(type, axis))
        return member_of(emitter, memref, "stride", axis);
    if (type->layout)
        return constant_amount(type->layout->integers[axis]);
    struct amount stride = constant_amount(1);
    for (uint32_t i = axis + 1; i < type->rank; i++)
        stride = spmd_multiply_amounts(emitter, stride, spmd_held_size(emitter, memref, i));
    return stride;
}

struct amount spmd_offset_of(struct emitter *emitter, const struct spmd_value *memref)
{
    if (needs_offset(memref->type))
        return (struct amount){1,
                               FORMAT(emitter, "%s.offset", spmd_spell_c_value(emitter, memref))};
    return constant_amount(memref->type->layout ? memref->type->layout->integer : 0);
}

struct amount spmd_element_count(struct emitter *emitter, const struct spmd_value *memref)
{
    struct amount count = constant_amount(1);
    for (uint32_t i = 0; i < memref->type->rank; i++)
        count = spmd_multiply_amounts(emitter, count, spmd_needed_size(emitter, memref, i));
    return count;
}

bool spmd_is_dense_buffer(const struct spmd_value *buffer)
{
    return buffer->type->kind != TYPE_MEMREF || spmd_memref_is_contiguous(buffer->type);
}

const char *spmd_spell_buffer(struct emitter *emitter, const struct spmd_value *buffer,
                              const char *count, const char *datatype)
{
    const char *data = spmd_spell_data(emitter, buffer);
    if (spmd_is_dense_buffer(buffer))
        return FORMAT(emitter, "spmd_dense(%s, %s, %s)", data, count, datatype);
    struct spmd_text axes = {.arena = emitter->arena};
    for (uint32_t i = 0; i < buffer->type->rank; i++) {
        const char *size = spmd_spell_amount(emitter, spmd_needed_size(emitter, buffer, i));
        const char *stride = spmd_spell_amount(emitter, spmd_stride_of(emitter, buffer, i));
        spmd_append_item(&axes, FORMAT(emitter, "{%s, %s}", size, stride));
    }
    return FORMAT(emitter,
                  "spmd_strided(%s, %s, %s, &(spmd_layout){%u, %" PRId64
                  ", (struct spmd_axis[]){%s}, 0, false})",
                  data, count, datatype, buffer->type->rank, buffer->type->element->size,
                  spmd_finish_text(&axes));
}

void spmd_emit_memref(struct emitter *emitter, const struct spmd_value *value,
                      const struct memref_parts *parts)
{
    const struct spmd_type *type = value->type;
    c_value_of(emitter, value)->first_size = SIZE_KNOWN;
    if (!spmd_has_descriptor(type)) {
        spmd_emit_variable(emitter, value, parts->data);
        return;
    }
    struct spmd_text members = {.arena = emitter->arena};
    spmd_append_item(&members, parts->data);
    if (needs_offset(type))
        spmd_append_item(&members, spmd_spell_amount(emitter, parts->offset));
    for (uint32_t i = 0; i < type->rank; i++) {
        if (needs_size(type, i))
            spmd_append_item(&members, spmd_spell_amount(emitter, parts->sizes[i]));
        if (needs_stride(type, i))
            spmd_append_item(&members, spmd_spell_amount(emitter, parts->strides[i]));
    }
    spmd_emit_variable(emitter, value, FORMAT(emitter, "{%s}", spmd_finish_text(&members)));
}

/* How many rows of the memref's type fit in `bytes`. */
static struct amount rows_in(struct emitter *emitter, const struct spmd_type *type,
                             const struct spmd_value *bytes)
{
    struct amount row = constant_amount(type->element->size);
    for (uint32_t i = 1; i < type->rank; i++)
        row = spmd_multiply_amounts(emitter, row, constant_amount(type->shape[i]));
    if (type->layout && type->layout->integers[0] > 0)
        row = spmd_multiply_amounts(emitter, constant_amount(type->element->size),
                                    constant_amount(type->layout->integers[0]));
    if (row.factor <= 0)
        return constant_amount(0);
    return (struct amount){
        1, FORMAT(emitter, "%s / %" PRId64, spmd_spell_c_value(emitter, bytes), row.factor)};
}

void spmd_emit_from_pointer(struct emitter *emitter, const struct spmd_value *value,
                            const char *pointer, const struct spmd_value *bytes)
{
    const struct spmd_type *type = value->type;
    for (uint32_t i = 0; i < type->rank; i++) {
        if (needs_stride(type, i) || (i > 0 && needs_size(type, i))) {
            spmd_refuse_op(emitter,
                           "a bare pointer cannot give the strides of '%s'; only the first size "
                           "may be dynamic here",
                           spmd_spell_ir_type(emitter, type));
            return;
        }
    }
    struct memref_parts parts = {.data = pointer, .sizes = {{1, "SPMD_UNKNOWN_SIZE"}}};
    if (bytes && type->rank && needs_size(type, 0))
        parts.sizes[0] = rows_in(emitter, type, bytes);
    spmd_emit_memref(emitter, value, &parts);
    if (!bytes)
        c_value_of(emitter, value)->first_size = SIZE_LOST;
}
