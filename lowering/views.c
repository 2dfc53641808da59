/* Operations that look at the same memory in another way, and conversions of addresses. */
#include "lowering/memref.h"

static struct amount amount_of_sum(struct emitter *emitter, struct amount_sum *sum)
{
    return (struct amount){1, spmd_spell_sum(emitter, sum)};
}

static struct amount view_amount(struct emitter *emitter, const struct spmd_op *op,
                                 enum view_list list, uint32_t axis)
{
    return spmd_amount_of_mixed(emitter, spmd_view_entry(op, list, axis));
}

/* Starts the view `distance` elements after the first element of its source. */
static void start_at(struct emitter *emitter, const struct spmd_op *op, struct amount_sum *distance,
                     struct memref_parts *parts)
{
    const struct spmd_value *source = op_operand(op, 0);
    parts->data = spmd_spell_advanced(emitter, spmd_spell_data(emitter, source), distance);
    if (needs_offset(op_result(op, 0)->type)) {
        spmd_add_amount(emitter, distance, spmd_offset_of(emitter, source));
        parts->offset = amount_of_sum(emitter, distance);
    }
}

/* Where axes of size 1 are dropped, it does not matter which: their strides are never used. */
static void emit_subview(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_value *source = op_operand(op, 0);
    const struct spmd_type *type = op_result(op, 0)->type;
    struct memref_parts parts = {0};
    struct amount_sum distance = {0};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < source->type->rank; i++) {
        spmd_add_steps(emitter, &distance, source, i, spmd_view_entry(op, VIEW_OFFSETS, i));
        struct mixed_value size = spmd_view_entry(op, VIEW_SIZES, i);
        bool may_drop =
            source->type->rank - i > type->rank - kept && !size.value && size.constant == 1;
        if (kept == type->rank || (may_drop && type->shape[kept] != 1))
            continue;
        if (needs_size(type, kept))
            parts.sizes[kept] = spmd_amount_of_mixed(emitter, size);
        if (needs_stride(type, kept))
            parts.strides[kept] =
                spmd_multiply_amounts(emitter, view_amount(emitter, op, VIEW_STRIDES, i),
                                      spmd_stride_of(emitter, source, i));
        kept++;
    }
    start_at(emitter, op, &distance, &parts);
    spmd_emit_memref(emitter, op_result(op, 0), &parts);
}

static void emit_reinterpretation(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_type *type = op_result(op, 0)->type;
    struct memref_parts parts = {.offset = view_amount(emitter, op, VIEW_OFFSETS, 0)};
    struct amount_sum distance = {0};
    spmd_add_amount(emitter, &distance, parts.offset);
    parts.data =
        spmd_spell_advanced(emitter, spmd_spell_base(emitter, op_operand(op, 0)), &distance);
    for (uint32_t i = 0; i < type->rank; i++) {
        if (needs_size(type, i))
            parts.sizes[i] = view_amount(emitter, op, VIEW_SIZES, i);
        if (needs_stride(type, i))
            parts.strides[i] = view_amount(emitter, op, VIEW_STRIDES, i);
    }
    spmd_emit_memref(emitter, op_result(op, 0), &parts);
}

static void emit_view_of_bytes(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_type *type = op_result(op, 0)->type;
    struct memref_parts parts = {
        .data = FORMAT(emitter, "(void *)(%s + %s)", spmd_spell_data(emitter, op_operand(op, 0)),
                       spell_operand(emitter, op, 1)),
    };
    for (uint32_t i = 0, operand = 2; i < type->rank; i++)
        if (needs_size(type, i))
            parts.sizes[i] = spmd_amount_of(emitter, op_operand(op, operand++));
    spmd_emit_memref(emitter, op_result(op, 0), &parts);
}

/* Copies the sizes and strides of the source's last axes. */
static void inherit_axes(struct emitter *emitter, const struct spmd_op *op,
                         struct memref_parts *parts)
{
    const struct spmd_value *source = op_operand(op, 0);
    const struct spmd_type *type = op_result(op, 0)->type;
    uint32_t dropped = source->type->rank - type->rank;
    for (uint32_t i = 0; i < type->rank; i++) {
        if (needs_size(type, i))
            parts->sizes[i] = spmd_held_size(emitter, source, dropped + i);
        if (needs_stride(type, i))
            parts->strides[i] = spmd_stride_of(emitter, source, dropped + i);
    }
}

static enum first_size first_size_of(const struct emitter *emitter, const struct spmd_value *memref)
{
    return memref->type->rank && needs_size(memref->type, 0)
               ? c_value_of(emitter, memref)->first_size
               : SIZE_KNOWN;
}

static void emit_cast(struct emitter *emitter, const struct spmd_op *op)
{
    struct memref_parts parts = {0};
    inherit_axes(emitter, op, &parts);
    start_at(emitter, op, &(struct amount_sum){0}, &parts);
    spmd_emit_memref(emitter, op_result(op, 0), &parts);
    c_value_of(emitter, op_result(op, 0))->first_size = first_size_of(emitter, op_operand(op, 0));
}

/* C's `&source[index]`: the row at the index, or with the same rank all rows from there on. */
static void emit_subindex(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_value *source = op_operand(op, 0);
    const struct spmd_value *result = op_result(op, 0);
    const struct spmd_type *type = result->type;
    if (!source->type->rank || source->type->rank - type->rank > 1 ||
        source->type->element != type->element) {
        spmd_refuse_op(emitter,
                       "'%s' is compiled only where it keeps the element type, and drops at most "
                       "the first axis",
                       op_name(op));
        return;
    }
    struct memref_parts parts = {0};
    struct amount_sum distance = {0};
    spmd_add_steps(emitter, &distance, source, 0, (struct mixed_value){op_operand(op, 1), 0});
    start_at(emitter, op, &distance, &parts);
    inherit_axes(emitter, op, &parts);
    bool keeps_rank = source->type->rank == type->rank;
    enum first_size state = keeps_rank ? first_size_of(emitter, source) : SIZE_KNOWN;
    if (keeps_rank && needs_size(type, 0)) {
        const char *size = spmd_spell_amount(emitter, parts.sizes[0]);
        const char *rest = FORMAT(emitter, "%s - %s", size, spell_operand(emitter, op, 1));
        if (state != SIZE_KNOWN)
            rest = FORMAT(emitter, "%s == SPMD_UNKNOWN_SIZE ? SPMD_UNKNOWN_SIZE : %s", size, rest);
        parts.sizes[0] = (struct amount){1, rest};
    }
    spmd_emit_memref(emitter, result, &parts);
    c_value_of(emitter, result)->first_size = state;
}

void spmd_emit_view(struct emitter *emitter, const struct spmd_op *op)
{
    if (op->kind == OP_SUBVIEW)
        emit_subview(emitter, op);
    else if (op->kind == OP_REINTERPRET_CAST)
        emit_reinterpretation(emitter, op);
    else if (op->kind == OP_VIEW)
        emit_view_of_bytes(emitter, op);
    else if (op->kind == OP_SUBINDEX)
        emit_subindex(emitter, op);
    else
        emit_cast(emitter, op);
}

void spmd_emit_dimension(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_value *memref = op_operand(op, 0);
    struct amount axis = spmd_amount_of(emitter, op_operand(op, 1));
    uint32_t rank = memref->type->rank;
    if (!rank || (!axis.text && (axis.factor < 0 || axis.factor >= rank))) {
        spmd_refuse_op(emitter, "the memref has no such axis");
        return;
    }
    struct spmd_text choices = {.arena = emitter->arena};
    for (uint32_t i = 0; axis.text && i + 1 < rank; i++)
        spmd_append_format(&choices, "%s == %u ? %s : ", axis.text, i,
                           spmd_spell_amount(emitter, spmd_needed_size(emitter, memref, i)));
    if (axis.text && rank == 1)
        spmd_emit_line(emitter, "(void)%s;", axis.text);
    uint32_t last = axis.text ? rank - 1 : (uint32_t)axis.factor;
    append_string(&choices, spmd_spell_amount(emitter, spmd_needed_size(emitter, memref, last)));
    spmd_emit_variable(emitter, op_result(op, 0), spmd_finish_text(&choices));
}

/* Casts between addresses of any kind, and between types that are the same in C. */
void spmd_emit_conversion(struct emitter *emitter, const struct spmd_op *op)
{
    if (op->operand_count != 1 || op->result_count != 1) {
        spmd_refuse_op(emitter, "only a cast of one value to one value can be compiled to C");
        return;
    }
    const struct spmd_value *source = op_operand(op, 0);
    const struct spmd_value *result = op_result(op, 0);
    const struct spmd_type *from = source->type;
    const struct spmd_type *to = result->type;
    if (from == to ||
        (type_is_integer_like(from) && type_is_integer_like(to) && from->width == to->width))
        spmd_emit_variable(emitter, result, spmd_spell_c_value(emitter, source));
    else if (op->kind == OP_LLVM_PTRTOINT)
        spmd_emit_variable(emitter, result,
                           spmd_spell_wrapped(emitter, to, spmd_spell_unsigned(emitter, source)));
    else if (op->kind == OP_LLVM_INTTOPTR)
        spmd_emit_variable(
            emitter, result,
            FORMAT(emitter, "(void *)(uintptr_t)%s", spmd_spell_unsigned(emitter, source)));
    else if (type_is_buffer(from) && type_is_buffer(to) && from->kind != to->kind)
        spmd_emit_from_pointer(
            emitter, result, FORMAT(emitter, "(void *)%s", spmd_spell_data(emitter, source)), NULL);
    else
        spmd_refuse_op(emitter, "a cast from '%s' to '%s' cannot be compiled to C",
                       spmd_spell_ir_type(emitter, from), spmd_spell_ir_type(emitter, to));
}
