/* Operations on memory: memrefs and their views, pointers, and aggregates. */
#include "analyses/flow/state.h"
#include "analyses/proof/null_comms.h"
#include "analyses/values/varying.h"

enum {
    VIEW_BASE,
    VIEW_OFFSET,
    VIEW_FIRST_SIZE,
    SELECTION_DEPTH = 4,
    MOST_ELEMENTS_SPELLED_OUT = 64,
};

/* A memref taken apart. Offset and strides count elements. */
struct view {
    struct expr *base;
    struct expr *offset;
    struct expr *sizes[MAX_MEMREF_RANK];
    struct expr *strides[MAX_MEMREF_RANK];
    uint32_t rank;
    int64_t element_size;
};

static struct expr *number(struct flow *flow, int64_t value)
{
    return spmd_integer_expr(flow->pool, 64, value);
}

static struct expr *sum(struct flow *flow, struct expr *first, struct expr *second)
{
    return spmd_binary(flow->pool, OP_ADDI, first, second);
}

static struct expr *product(struct flow *flow, struct expr *first, struct expr *second)
{
    return spmd_binary(flow->pool, OP_MULI, first, second);
}

static struct expr *index_of(struct flow *flow, const struct spmd_op *op, uint32_t operand)
{
    return spmd_widen(flow->pool, spmd_number_of(flow, op_operand(op, operand), op));
}

static struct expr *mixed(struct flow *flow, const struct spmd_op *op, struct mixed_value entry)
{
    return entry.value ? spmd_number_of(flow, entry.value, op) : number(flow, entry.constant);
}

/* A number that nothing is known of but that it follows from `source`. */
static struct expr *opaque_part(struct flow *flow, struct expr *source, uint32_t part)
{
    return spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                            .tag = FUNCTION_VIEW_PART,
                                                            .number = part,
                                                            .width = 64,
                                                            OPERANDS(source)});
}

static struct expr *view_part(struct flow *flow, struct expr *memref, uint32_t part, unsigned depth)
{
    if (memref->kind == EXPR_VIEW && part < memref->count)
        return memref->operands[part];
    if (memref->kind == EXPR_SELECT && depth)
        return spmd_select(flow->pool, memref->operands[0],
                           view_part(flow, memref->operands[1], part, depth - 1),
                           view_part(flow, memref->operands[2], part, depth - 1));
    return part == VIEW_BASE ? memref : opaque_part(flow, memref, part);
}

static struct expr *known_or_part(struct flow *flow, int64_t known, struct expr *memref,
                                  uint32_t part)
{
    return known != DYNAMIC ? number(flow, known) : view_part(flow, memref, part, SELECTION_DEPTH);
}

static void set_dense_strides(struct flow *flow, struct view *view)
{
    struct expr *stride = number(flow, 1);
    for (uint32_t i = view->rank; i-- > 0;) {
        view->strides[i] = stride;
        if (i)
            stride = product(flow, stride, view->sizes[i]);
    }
}

static void open_view(struct flow *flow, const struct spmd_value *value, struct view *view)
{
    const struct spmd_type *type = value->type;
    struct expr *memref = spmd_expr_of(flow, value);
    int64_t strides[MAX_MEMREF_RANK];
    int64_t offset = DYNAMIC;
    bool is_strided = spmd_memref_strides(type, strides, &offset);
    view->rank = type->rank;
    view->element_size = type->element->size;
    view->base = view_part(flow, memref, VIEW_BASE, SELECTION_DEPTH);
    view->offset = known_or_part(flow, offset, memref, VIEW_OFFSET);
    for (uint32_t i = 0; i < type->rank; i++)
        view->sizes[i] = known_or_part(flow, type->shape[i], memref, VIEW_FIRST_SIZE + i);
    if (!type->layout)
        set_dense_strides(flow, view);
    for (uint32_t i = 0; type->layout && i < type->rank; i++)
        view->strides[i] =
            is_strided ? known_or_part(flow, strides[i], memref, VIEW_FIRST_SIZE + type->rank + i)
                       : opaque_part(flow, memref, VIEW_FIRST_SIZE + type->rank + i);
}

/* A memref whose type says all else is just its address. */
static struct expr *close_view(struct flow *flow, const struct spmd_type *type,
                               const struct view *view)
{
    if (!type->layout && spmd_memref_elements(type) != DYNAMIC)
        return view->base;
    struct expr *parts[VIEW_FIRST_SIZE + 2 * MAX_MEMREF_RANK] = {view->base, view->offset};
    for (uint32_t i = 0; i < view->rank; i++) {
        parts[VIEW_FIRST_SIZE + i] = view->sizes[i];
        parts[VIEW_FIRST_SIZE + view->rank + i] = view->strides[i];
    }
    return spmd_intern_expr(flow->pool,
                            (struct expr_parts){.kind = EXPR_VIEW,
                                                .targets = view->base->targets,
                                                .operands = parts,
                                                .count = VIEW_FIRST_SIZE + 2 * view->rank});
}

static struct expr *bytes_of(struct flow *flow, struct expr *elements, int64_t element_size)
{
    if (element_size < 0)
        return opaque_part(flow, elements, 0);
    return product(flow, elements, number(flow, element_size));
}

static struct expr *element_address(struct flow *flow, const struct view *view,
                                    struct expr *position)
{
    return spmd_offset_pointer(flow->pool, view->base,
                               bytes_of(flow, position, view->element_size));
}

static struct expr *elements_in(struct flow *flow, const struct view *view)
{
    struct expr *count = number(flow, 1);
    for (uint32_t i = 0; i < view->rank; i++)
        count = product(flow, count, view->sizes[i]);
    return count;
}

struct expr *spmd_buffer_address(struct flow *flow, const struct spmd_value *buffer)
{
    if (buffer->type->kind != TYPE_MEMREF)
        return spmd_expr_of(flow, buffer);
    struct view view;
    open_view(flow, buffer, &view);
    return element_address(flow, &view, view.offset);
}

struct expr *spmd_memref_length(struct flow *flow, const struct spmd_value *memref)
{
    if (memref->type->is_unranked)
        return opaque_part(flow, spmd_expr_of(flow, memref), VIEW_FIRST_SIZE);
    struct view view;
    open_view(flow, memref, &view);
    return elements_in(flow, &view);
}

/* An access of unknown length is taken to stay in the array member where it starts, unless the
 * length is one of a few constants, or has a least value, that goes beyond it. */
static struct access contiguous_access(struct expr *address, struct expr *bytes,
                                       const struct spmd_op *op)
{
    struct access access = spmd_access_of(address, bytes, op);
    int64_t reached = bytes->leaves ? bytes->high : bytes->low;
    for (uint32_t i = 0; access.extent && i < target_count(address->targets); i++) {
        int32_t length = address->targets->items[i].within.length;
        if (length && reached > length)
            access.size = bytes->high < UNBOUNDED ? bytes->high : UNBOUNDED - 1;
    }
    return access;
}

struct access spmd_buffer_access(struct flow *flow, const struct spmd_value *buffer,
                                 struct expr *bytes, const struct spmd_op *op)
{
    struct expr *address = spmd_buffer_address(flow, buffer);
    const struct spmd_type *type = buffer->type;
    if (type->kind != TYPE_MEMREF || spmd_memref_is_contiguous(type))
        return bytes ? contiguous_access(address, bytes, op)
                     : (struct access){address, UNBOUNDED, flow->pool->undefined, op};
    struct expr *layout = spmd_both(flow->pool, spmd_expr_of(flow, buffer), bytes);
    struct expr *somewhere = spmd_intern_expr(
        flow->pool,
        (struct expr_parts){.kind = EXPR_FUNCTION, .width = 64, .data = type, OPERANDS(layout)});
    return (struct access){spmd_offset_pointer(flow->pool, address, somewhere), 1, NULL, op};
}

void spmd_fill_buffer(struct flow *flow, const struct spmd_value *buffer, struct expr *bytes,
                      struct expr *value, const struct spmd_op *op)
{
    const struct spmd_type *type = buffer->type;
    int64_t count = type->kind == TYPE_MEMREF && !spmd_memref_is_contiguous(type)
                        ? spmd_memref_elements(type)
                        : DYNAMIC;
    if (count < 0 || count > MOST_ELEMENTS_SPELLED_OUT || !expr_is_integer(bytes) ||
        bytes->number != count * type->element->size) {
        struct access access = spmd_buffer_access(flow, buffer, bytes, op);
        spmd_store(&flow->memory, access, value);
        /* Of an amount that is not known, the least that it can be is written for certain. */
        if (bytes && access.extent == bytes && bytes->low > 0 && bytes->low < UNBOUNDED)
            spmd_store(&flow->memory, (struct access){access.address, bytes->low, NULL, op},
                       spmd_slice(flow->pool, value, 0, bytes->low));
        if (bytes && (type->kind != TYPE_MEMREF || spmd_memref_is_contiguous(type)))
            spmd_note_filling(&flow->memory, access, bytes, value);
        return;
    }
    struct view view;
    open_view(flow, buffer, &view);
    for (int64_t element = 0; element < count; element++) {
        struct expr *position = view.offset;
        int64_t rest = element;
        for (uint32_t i = view.rank; i-- > 0; rest /= type->shape[i])
            position = sum(flow, position,
                           product(flow, view.strides[i], number(flow, rest % type->shape[i])));
        spmd_store(
            &flow->memory,
            (struct access){element_address(flow, &view, position), view.element_size, NULL, op},
            spmd_slice(flow->pool, value, element * view.element_size, view.element_size));
    }
}

/* Gives a dense view the type's sizes, with operands from `first` on for the dynamic ones. */
static void shape_view(struct flow *flow, const struct spmd_op *op, uint32_t first,
                       struct view *view)
{
    const struct spmd_type *type = op_result(op, 0)->type;
    view->rank = type->rank;
    view->element_size = type->element->size;
    view->offset = number(flow, 0);
    for (uint32_t i = 0; i < type->rank; i++)
        view->sizes[i] =
            type->shape[i] == DYNAMIC ? index_of(flow, op, first++) : number(flow, type->shape[i]);
    set_dense_strides(flow, view);
}

struct expr *spmd_buffer_at(struct flow *flow, const struct spmd_type *type, struct expr *address,
                            struct expr *bytes)
{
    if (type->kind != TYPE_MEMREF)
        return address;
    struct view view = {.base = address, .offset = number(flow, 0), .rank = type->rank};
    bool is_plain = type->rank == 1 && type->element->size > 0;
    for (uint32_t i = 0; i < type->rank; i++)
        view.sizes[i] =
            is_plain ? spmd_binary(flow->pool, OP_DIVSI, bytes, number(flow, type->element->size))
                     : opaque_part(flow, bytes, i);
    set_dense_strides(flow, &view);
    return close_view(flow, type, &view);
}

static struct expr *allocate_memref(struct flow *flow, const struct spmd_op *op)
{
    const struct spmd_type *type = op_result(op, 0)->type;
    struct view view;
    shape_view(flow, op, 0, &view);
    struct expr *size =
        type->layout ? NULL : bytes_of(flow, elements_in(flow, &view), view.element_size);
    view.base = spmd_allocate_object(flow, op, size, flow->pool->undefined);
    return close_view(flow, type, &view);
}

static struct access typed_access(struct flow *flow, struct expr *address,
                                  const struct spmd_type *type, const struct spmd_op *op)
{
    bool is_sized = type->size >= 0 && type->size < UNBOUNDED;
    return (struct access){address, is_sized ? type->size : UNBOUNDED,
                           is_sized ? NULL : flow->pool->undefined, op};
}

struct access spmd_element_access(struct flow *flow, const struct spmd_op *op, uint32_t memref)
{
    struct view view;
    open_view(flow, op_operand(op, memref), &view);
    struct expr *position = view.offset;
    for (uint32_t i = 0; i < view.rank; i++)
        position =
            sum(flow, position, product(flow, index_of(flow, op, memref + 1 + i), view.strides[i]));
    return typed_access(flow, element_address(flow, &view, position),
                        op_operand(op, memref)->type->element, op);
}

static bool is_from_address(const struct expr *value, unsigned depth)
{
    if (!value->targets)
        return false;
    if (value->kind == EXPR_SELECT && depth)
        return is_from_address(value->operands[1], depth - 1) ||
               is_from_address(value->operands[2], depth - 1);
    if ((value->kind == EXPR_SLICE || value->kind == EXPR_CARRIED) && depth)
        return is_from_address(value->operands[0], depth - 1);
    return value->kind == EXPR_POINTER || value->kind == EXPR_VIEW ||
           ((value->kind == EXPR_CONSTANT || value->kind == EXPR_SYMBOL) && value->data);
}

/* The value with no other targets than communicators. */
static struct expr *without_pointers(struct flow *flow, struct expr *value)
{
    const struct targets *kept = NULL;
    for (uint32_t i = 0; i < value->targets->count; i++) {
        const struct object *object = value->targets->items[i].object;
        if (object->comm || object == flow->memory.outside)
            kept =
                spmd_join_targets(flow->arena, kept, object->comm ? object->start : flow->any_comm);
    }
    if (kept == value->targets)
        return value;
    if (is_given_up(value))
        return spmd_give_up_on(flow->pool, value, kept);
    return spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                            .width = value->width,
                                                            .targets = kept,
                                                            .excluded = value->excluded,
                                                            OPERANDS(value)});
}

static struct expr *load(struct flow *flow, const struct spmd_op *op, struct access access)
{
    const struct spmd_type *type = op_result(op, 0)->type;
    bool takes_part =
        flow->is_coarse && type->size <= (int64_t)sizeof(int64_t) && type->kind != TYPE_STRUCT;
    struct expr *value =
        spmd_refine(flow->pool, (takes_part ? spmd_load_part : spmd_load)(&flow->memory, access));
    if (value->kind == EXPR_UNDEFINED && type_is_buffer(type))
        return spmd_allocate_object(flow, op, NULL, value);
    if (op_attr(op, "volatile_"))
        return spmd_seed_expr(flow->pool, SEED_UNKNOWN, op, tracked_width(type), value->targets);
    if (is_from_address(value, SELECTION_DEPTH) && !type_is_buffer(type) &&
        type->kind != TYPE_STRUCT && type->kind != TYPE_ARRAY)
        value = spmd_seed_expr(flow->pool, SEED_ADDRESS, op, tracked_width(type), value->targets);
    /* Programs copy pointers whole or by bytes. */
    bool holds_no_pointer = type->kind == TYPE_FLOAT || type->size == 2 || type->size == 4;
    return holds_no_pointer && value->targets && !value->is_handle ? without_pointers(flow, value)
                                                                   : value;
}

static void copy_memref(struct flow *flow, const struct spmd_op *op)
{
    const struct spmd_value *source = op_operand(op, 0);
    const struct spmd_value *target = op_operand(op, 1);
    struct expr *bytes =
        bytes_of(flow, spmd_memref_length(flow, target), target->type->element->size);
    struct expr *value = spmd_load(&flow->memory, spmd_buffer_access(flow, source, bytes, op));
    spmd_store(&flow->memory, spmd_buffer_access(flow, target, bytes, op), value);
}

static struct expr *dimension(struct flow *flow, const struct spmd_op *op)
{
    struct view view;
    open_view(flow, op_operand(op, 0), &view);
    struct expr *which = index_of(flow, op, 1);
    if (expr_is_integer(which) && which->number >= 0 && which->number < view.rank)
        return view.sizes[which->number];
    struct expr *memref = spmd_expr_of(flow, op_operand(op, 0));
    return spmd_intern_expr(
        flow->pool,
        (struct expr_parts){.kind = EXPR_FUNCTION, .data = op, OPERANDS(memref, which)});
}

/* Whether a subview's result lacks this dimension of size 1, given that it keeps `kept` before. */
static bool drops(const struct spmd_op *op, uint32_t dimension, uint32_t kept)
{
    const struct spmd_type *type = op_result(op, 0)->type;
    uint32_t rank = op_operand(op, 0)->type->rank;
    if (spmd_view_entry(op, VIEW_SIZES, dimension).constant != 1 ||
        rank - dimension == type->rank - kept)
        return false;
    return kept == type->rank || type->shape[kept] != 1;
}

static struct expr *subview(struct flow *flow, const struct spmd_op *op)
{
    struct view view;
    open_view(flow, op_operand(op, 0), &view);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < view.rank; i++) {
        struct expr *start = mixed(flow, op, spmd_view_entry(op, VIEW_OFFSETS, i));
        view.offset = sum(flow, view.offset, product(flow, start, view.strides[i]));
        if (drops(op, i, kept))
            continue;
        view.sizes[kept] = mixed(flow, op, spmd_view_entry(op, VIEW_SIZES, i));
        view.strides[kept++] =
            product(flow, view.strides[i], mixed(flow, op, spmd_view_entry(op, VIEW_STRIDES, i)));
    }
    view.rank = kept;
    return close_view(flow, op_result(op, 0)->type, &view);
}

static struct expr *reinterpret(struct flow *flow, const struct spmd_op *op)
{
    struct view view;
    open_view(flow, op_operand(op, 0), &view);
    view.rank = op_result(op, 0)->type->rank;
    view.offset = mixed(flow, op, spmd_view_entry(op, VIEW_OFFSETS, 0));
    for (uint32_t i = 0; i < view.rank; i++) {
        view.sizes[i] = mixed(flow, op, spmd_view_entry(op, VIEW_SIZES, i));
        view.strides[i] = mixed(flow, op, spmd_view_entry(op, VIEW_STRIDES, i));
    }
    return close_view(flow, op_result(op, 0)->type, &view);
}

static struct expr *shifted_view(struct flow *flow, const struct spmd_op *op)
{
    struct view view;
    shape_view(flow, op, 2, &view);
    view.base = spmd_offset_pointer(flow->pool, spmd_buffer_address(flow, op_operand(op, 0)),
                                    index_of(flow, op, 1));
    return close_view(flow, op_result(op, 0)->type, &view);
}

static struct expr *cast_memref(struct flow *flow, const struct spmd_op *op)
{
    if (op_operand(op, 0)->type->is_unranked)
        return spmd_expr_of(flow, op_operand(op, 0));
    struct view view;
    open_view(flow, op_operand(op, 0), &view);
    return close_view(flow, op_result(op, 0)->type, &view);
}

static struct expr *subindex(struct flow *flow, const struct spmd_op *op)
{
    struct view view;
    open_view(flow, op_operand(op, 0), &view);
    struct expr *index = index_of(flow, op, 1);
    struct expr *position = view.rank ? product(flow, index, view.strides[0]) : index;
    return element_address(flow, &view, sum(flow, view.offset, position));
}

/* Whether the pointer is into a global that is a struct. Compilers fold the steps to its members.
 */
static bool is_in_struct(const struct expr *pointer)
{
    const struct spmd_op *global =
        target_count(pointer->targets) == 1 ? pointer->targets->items[0].object->op : NULL;
    return global && global->kind == OP_LLVM_GLOBAL &&
           op_attr(global, "global_type")->type->kind == TYPE_STRUCT;
}

/* The size of the array that a getelementptr reaches with its term at `index`, if C keeps a
 * pointer inside it, and otherwise 0. `type` is the one reached before, and is moved on. */
static int64_t enter_member(const struct spmd_op *op, int index, const struct spmd_type **type)
{
    const struct spmd_type *outer = *type;
    if (!index || !outer)
        return 0;
    int64_t member = op_attr(op, "rawConstantIndices")->integers[index];
    *type = outer->kind == TYPE_STRUCT ? outer->members[member] : outer->element;
    /* A short array at the end of a struct often stands for a longer one. */
    bool is_member_array = outer->kind == TYPE_STRUCT && (*type)->kind == TYPE_ARRAY;
    return is_member_array && (*type)->length > 1 ? (*type)->size : 0;
}

static struct expr *element_pointer(struct flow *flow, const struct spmd_op *op)
{
    struct mixed_value terms[MAX_TYPE_DEPTH + 1];
    int count = spmd_gep_terms(op, terms);
    const struct spmd_type *type = op_attr(op, "elem_type")->type;
    struct expr *pointer = spmd_expr_of(flow, op_operand(op, 0));
    struct expr *offset = number(flow, 0);

    int64_t array_size =
        type->kind == TYPE_ARRAY && type->length > 1 && count == 2 ? type->size : 0;
    for (int i = 0; i < count; i++) {
        struct expr *term = number(flow, terms[i].constant);
        if (terms[i].value)
            term = product(flow, spmd_widen(flow->pool, mixed(flow, op, terms[i])), term);
        offset = sum(flow, offset, term);
        if (i)
            array_size = enter_member(op, i, &type);
        if (array_size <= 0 || (!i && !is_in_struct(pointer)))
            continue;
        pointer = spmd_confine_pointer(flow->pool, spmd_offset_pointer(flow->pool, pointer, offset),
                                       array_size);
        offset = number(flow, 0);
    }
    for (uint32_t i = 0; count < 0 && i < op->operand_count; i++)
        offset = spmd_intern_expr(
            flow->pool,
            (struct expr_parts){.kind = EXPR_FUNCTION,
                                .width = 64,
                                .data = op,
                                OPERANDS(offset, spmd_expr_of(flow, op_operand(op, i)))});
    return spmd_offset_pointer(flow->pool, pointer, offset);
}

/* extractvalue and insertvalue. Returns NULL if the member's place is not known. */
static struct expr *aggregate_member(struct flow *flow, const struct spmd_op *op)
{
    const struct spmd_type *type = op_operand(op, 0)->type;
    const struct spmd_attr *position = op_attr(op, "position");
    int64_t offset = 0;
    if (type->size < 0 || type->size >= UNBOUNDED)
        return NULL;
    for (uint32_t i = 0; i < position->count; i++) {
        int64_t index = position->integers[i];
        bool is_struct = type->kind == TYPE_STRUCT;
        offset +=
            is_struct ? spmd_member_offset(type, (uint32_t)index) : index * type->element->size;
        type = is_struct ? type->members[index] : type->element;
    }
    struct expr *whole = spmd_expr_of(flow, op_operand(op, 0));
    if (op->kind == OP_LLVM_EXTRACTVALUE)
        return spmd_slice(flow->pool, whole, offset, type->size);
    return spmd_insert(flow->pool, whole,
                       spmd_materialise(flow, spmd_expr_of(flow, op_operand(op, 1))), offset,
                       type->size);
}

static struct expr *result_of(struct flow *flow, const struct spmd_op *op)
{
    switch ((int)op->kind) {
    case OP_ALLOC:
    case OP_ALLOCA:
        return allocate_memref(flow, op);
    case OP_LLVM_ALLOCA:
        return spmd_allocate_object(
            flow, op, bytes_of(flow, index_of(flow, op, 0), op_attr(op, "elem_type")->type->size),
            flow->pool->undefined);
    case OP_LOAD:
        return load(flow, op, spmd_element_access(flow, op, 0));
    case OP_LLVM_LOAD:
        return load(
            flow, op,
            typed_access(flow, spmd_expr_of(flow, op_operand(op, 0)), op_result(op, 0)->type, op));
    case OP_DIM:
        return dimension(flow, op);
    case OP_MEMREF_CAST:
        return cast_memref(flow, op);
    case OP_SUBVIEW:
        return subview(flow, op);
    case OP_VIEW:
        return shifted_view(flow, op);
    case OP_REINTERPRET_CAST:
        return reinterpret(flow, op);
    case OP_SUBINDEX:
        return subindex(flow, op);
    case OP_MEMREF_TO_POINTER:
    case OP_POINTER_TO_MEMREF:
        return spmd_buffer_address(flow, op_operand(op, 0));
    case OP_LLVM_GEP:
        return element_pointer(flow, op);
    case OP_LLVM_EXTRACTVALUE:
    case OP_LLVM_INSERTVALUE:
        return aggregate_member(flow, op);
    default:
        return NULL;
    }
}

bool spmd_follow_access(struct flow *flow, const struct spmd_op *op)
{
    if (op->kind == OP_STORE || op->kind == OP_LLVM_STORE) {
        struct access access = op->kind == OP_STORE
                                   ? spmd_element_access(flow, op, 1)
                                   : typed_access(flow, spmd_expr_of(flow, op_operand(op, 1)),
                                                  op_operand(op, 0)->type, op);
        struct expr *value = spmd_coarsen_stored(flow, spmd_expr_of(flow, op_operand(op, 0)));
        spmd_store(&flow->memory, access, spmd_blur_freed_comm(flow, access, value));
    } else if (op->kind == OP_COPY) {
        copy_memref(flow, op);
    } else if (op->kind == OP_DEALLOC) {
        spmd_free_object(flow, spmd_expr_of(flow, op_operand(op, 0)));
    } else {
        struct expr *result = result_of(flow, op);
        if (!result)
            return false;
        spmd_bind(flow, op_result(op, 0), result);
    }
    return true;
}
