/* Steps that make, view and access memrefs, and that compute addresses. */
#include "simulator/actions.h"
#include "simulator/communication.h"
#include "support/checked.h"

#include <inttypes.h>

static struct cell multiply(struct cell left, struct cell right)
{
    int64_t product = -1;
    checked_multiply(left.bits, right.bits, &product);
    return make_cell(product, mix_marks(left.mark, right.mark));
}

void spmd_set_dense_strides(struct cell *memref, uint32_t rank)
{
    struct cell stride = plain_cell(1);
    for (uint32_t i = rank; i--;) {
        memref[MEMREF_SIZES + rank + i] = stride;
        stride = multiply(stride, memref[MEMREF_SIZES + i]);
    }
}

/* Makes the result a memref whose dynamic sizes are the operands from `operand` on. */
static void shape_result(struct process *process, struct step *step, struct cell address,
                         uint32_t operand)
{
    const struct spmd_type *type = op_result(step->op, 0)->type;
    struct cell *memref = results_of(process, step);
    spmd_set_value(memref, type, address);
    for (uint32_t i = 0; i < type->rank; i++)
        if (type->shape[i] == DYNAMIC)
            memref[MEMREF_SIZES + i] = *operand_of(process, step, operand++);
    if (!type->layout)
        spmd_set_dense_strides(memref, type->rank);
}

static struct cell allocated_size(struct process *process, struct step *step)
{
    if (step->op->kind == OP_LLVM_ALLOCA)
        return multiply(*operand_of(process, step, 0),
                        plain_cell(op_attr(step->op, "elem_type")->type->size));
    const struct spmd_type *type = op_result(step->op, 0)->type;
    const struct cell *memref = results_of(process, step);
    shape_result(process, step, plain_cell(0), 0);
    struct cell elements = plain_cell(1);
    for (uint32_t i = 0; i < type->rank; i++) {
        struct cell size = memref[MEMREF_SIZES + i];
        struct cell span = multiply(address_after(size, -1), memref[MEMREF_SIZES + type->rank + i]);
        if (size.bits <= 0 || span.bits < 0)
            return size.bits > 0 ? span : size;
        elements =
            address_after(make_cell(elements.bits, mix_marks(elements.mark, span.mark)), span.bits);
    }
    return multiply(address_after(elements, memref[MEMREF_OFFSET].bits),
                    plain_cell(type->element->size));
}

void spmd_run_allocation(struct process *process, struct step *step)
{
    const struct spmd_type *type = op_result(step->op, 0)->type;
    bool is_local = step->op->kind != OP_ALLOC;
    struct cell address = spmd_create_object(process, is_local ? OBJECT_STACK : OBJECT_HEAP,
                                             allocated_size(process, step), MARK_UNINITIALISED);
    if (is_local && address.bits)
        PUSH(process->machine->arena, process->locals, spmd_object_at(process, address.bits));
    struct cell *result = results_of(process, step);
    *result = type->kind == TYPE_MEMREF
                  ? spmd_advance(address, result[MEMREF_OFFSET], type->element->size)
                  : address;
}

void spmd_run_dealloc(struct process *process, struct step *step)
{
    const struct cell *memref = operand_of(process, step, 0);
    spmd_free_allocation(process, spmd_advance(*memref, memref[MEMREF_OFFSET],
                                               -op_operand(step->op, 0)->type->element->size));
}

struct cell spmd_element_address(struct process *process, const struct step *step, uint32_t first)
{
    const struct spmd_type *type = op_operand(step->op, first)->type;
    const struct cell *memref = operand_of(process, step, first);
    struct cell address = *memref;
    for (uint32_t i = 0; i < type->rank; i++) {
        struct cell index = *operand_of(process, step, first + 1 + i);
        int64_t size = memref[MEMREF_SIZES + i].bits;
        if (size != DYNAMIC && (index.bits < 0 || index.bits >= size) && !is_searching(process))
            spmd_crash(process,
                       "uses the index %" PRId64 ", which is out of bounds for a size of %" PRId64,
                       index.bits, size);
        address = spmd_advance(address, multiply(index, memref[MEMREF_SIZES + type->rank + i]),
                               type->element->size);
    }
    return address;
}

void spmd_run_load(struct process *process, struct step *step)
{
    spmd_load_value(process, spmd_element_address(process, step, 0), op_result(step->op, 0)->type,
                    results_of(process, step));
}

void spmd_run_store(struct process *process, struct step *step)
{
    spmd_store_value(process, spmd_element_address(process, step, 1), op_operand(step->op, 0)->type,
                     operand_of(process, step, 0));
}

void spmd_run_copy(struct process *process, struct step *step)
{
    struct buffer sides[2];
    for (uint32_t i = 0; i < 2; i++)
        spmd_view_buffer(process, operand_of(process, step, i), op_operand(step->op, i)->type,
                         &sides[i]);
    int64_t size = sides[sides[1].capacity >= 0].capacity;
    if (size < 0 && is_searching(process)) {
        spmd_blur(process, sides[1].address, INT64_MAX, MARK_SKIPPED);
    } else if (size < 0) {
        spmd_give_up(process, "the size of this memref is lost");
    } else {
        struct parcel parcel = spmd_create_parcel(process->machine, size);
        spmd_transfer(process, &sides[0], 0, size, parcel.place, MEMORY_READ);
        spmd_transfer(process, &sides[1], 0, size, parcel.place, MEMORY_WRITE);
        spmd_drop_parcel(process->machine, &parcel);
    }
    for (uint32_t i = 0; i < 2; i++)
        spmd_drop_buffer(process->machine, &sides[i]);
}

void spmd_run_dim(struct process *process, struct step *step)
{
    uint64_t axis = (uint64_t)operand_of(process, step, 1)->bits;
    if (axis >= op_operand(step->op, 0)->type->rank) {
        spmd_crash(process, "asks for an axis that the memref does not have");
        return;
    }
    struct cell size = operand_of(process, step, 0)[MEMREF_SIZES + axis];
    if (size.bits == DYNAMIC && !is_searching(process))
        spmd_give_up(process, "the size of this memref is lost");
    *results_of(process, step) = size.bits == DYNAMIC ? make_cell(1, MARK_UNKNOWN) : size;
}

static struct cell view_entry(const struct process *process, const struct step *step,
                              enum view_list list, uint32_t axis)
{
    struct mixed_value entry = spmd_view_entry(step->op, list, axis);
    return entry.value ? process->cells[process->machine->program->slot_of[entry.value->id]]
                       : plain_cell(entry.constant);
}

static void move_start(struct cell *memref, struct cell elements, const struct spmd_type *type)
{
    memref[MEMREF_ADDRESS] = spmd_advance(memref[MEMREF_ADDRESS], elements, type->element->size);
    memref[MEMREF_OFFSET] = spmd_advance(memref[MEMREF_OFFSET], elements, 1);
}

void spmd_run_subview(struct process *process, struct step *step)
{
    const struct spmd_type *type = op_result(step->op, 0)->type;
    uint32_t rank = op_operand(step->op, 0)->type->rank;
    const struct cell *source = operand_of(process, step, 0);
    struct cell *view = memcpy(results_of(process, step), source, MEMREF_SIZES * sizeof *source);
    for (uint32_t i = 0, kept = 0; i < rank; i++) {
        struct cell stride = source[MEMREF_SIZES + rank + i];
        move_start(view, multiply(view_entry(process, step, VIEW_OFFSETS, i), stride), type);
        struct mixed_value size = spmd_view_entry(step->op, VIEW_SIZES, i);
        bool may_drop = rank - i > type->rank - kept && !size.value && size.constant == 1;
        if (kept == type->rank || (may_drop && type->shape[kept] != 1))
            continue;
        view[MEMREF_SIZES + kept] = view_entry(process, step, VIEW_SIZES, i);
        view[MEMREF_SIZES + type->rank + kept++] =
            multiply(view_entry(process, step, VIEW_STRIDES, i), stride);
    }
}

void spmd_run_reinterpretation(struct process *process, struct step *step)
{
    const struct spmd_type *type = op_result(step->op, 0)->type;
    const struct cell *source = operand_of(process, step, 0);
    struct cell *view = results_of(process, step);
    view[MEMREF_ADDRESS] = spmd_advance(*source, source[MEMREF_OFFSET], -type->element->size);
    view[MEMREF_OFFSET] = plain_cell(0);
    move_start(view, view_entry(process, step, VIEW_OFFSETS, 0), type);
    for (uint32_t i = 0; i < type->rank; i++) {
        view[MEMREF_SIZES + i] = view_entry(process, step, VIEW_SIZES, i);
        view[MEMREF_SIZES + type->rank + i] = view_entry(process, step, VIEW_STRIDES, i);
    }
}

void spmd_run_view(struct process *process, struct step *step)
{
    shape_result(process, step,
                 spmd_advance(*operand_of(process, step, 0), *operand_of(process, step, 1), 1), 2);
}

void spmd_run_subindex(struct process *process, struct step *step)
{
    const struct spmd_type *from = op_operand(step->op, 0)->type;
    const struct spmd_type *type = op_result(step->op, 0)->type;
    uint32_t dropped = from->rank - type->rank;
    if (!from->rank || dropped > 1 || from->element != type->element) {
        spmd_give_up(process, "this form of %s is not supported", op_name(step->op));
        return;
    }
    const struct cell *source = operand_of(process, step, 0);
    struct cell index = *operand_of(process, step, 1);
    struct cell *view = memcpy(results_of(process, step), source, MEMREF_SIZES * sizeof *source);
    move_start(view, multiply(index, source[MEMREF_SIZES + from->rank]), type);
    for (uint32_t i = 0; i < type->rank; i++) {
        view[MEMREF_SIZES + i] = source[MEMREF_SIZES + dropped + i];
        view[MEMREF_SIZES + type->rank + i] = source[MEMREF_SIZES + from->rank + dropped + i];
    }
    if (!dropped && view[MEMREF_SIZES].bits != DYNAMIC)
        view[MEMREF_SIZES] = spmd_advance(view[MEMREF_SIZES], index, -1);
}

void spmd_run_element_address(struct process *process, struct step *step)
{
    struct cell address = address_after(*operand_of(process, step, 0), step->offset);
    for (uint32_t i = 0; i < step->term_count; i++)
        address = spmd_advance(address, process->cells[step->terms[i].slot], step->terms[i].scale);
    *results_of(process, step) = address;
}

void spmd_run_symbol_address(struct process *process, struct step *step)
{
    spmd_set_value(results_of(process, step), op_result(step->op, 0)->type,
                   plain_cell(spmd_locate_symbol(step->symbol)));
}
