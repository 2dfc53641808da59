/* The rules of the memref dialect, and of the llvm dialect's memory and aggregates. */
#include "ir/validator.h"

#include "support/checked.h"
#include "support/limits.h"

static uint32_t count_equal(const int64_t *values, uint32_t count, int64_t wanted)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        found += values[i] == wanted;
    return found;
}

static bool check_dynamic_sizes(struct validator *validator, const struct spmd_op *op,
                                uint32_t given)
{
    const struct spmd_type *type = op_result(op, 0)->type;
    return spmd_expect_count(validator, op, "dynamic size", given,
                             count_equal(type->shape, type->rank, DYNAMIC));
}

bool spmd_check_alloc(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_attr *layout = op_result(op, 0)->type->layout;
    if (!check_segments(validator, op, 2) ||
        !check_dynamic_sizes(validator, op, spmd_operand_segment(op, 0).count))
        return false;
    if (layout && layout->kind != ATTR_STRIDED)
        return true;
    uint32_t symbols = layout ? count_equal(layout->integers, layout->count, DYNAMIC) +
                                    (layout->integer == DYNAMIC)
                              : 0;
    return spmd_expect_count(validator, op, "layout symbol", spmd_operand_segment(op, 1).count,
                             symbols);
}

bool spmd_check_access(struct validator *validator, const struct spmd_op *op)
{
    bool is_store = op->kind == OP_STORE;
    const struct spmd_type *type = op_operand(op, is_store)->type;
    const struct spmd_value *value = is_store ? op_operand(op, 0) : op_result(op, 0);
    return spmd_expect_count(validator, op, "index", op->operand_count - 1 - is_store,
                             type->rank) &&
           spmd_expect_type(validator, op, is_store ? "a value" : "a result", value->type,
                            type->element);
}

static bool may_be_equal(int64_t left, int64_t right)
{
    return left == right || left == DYNAMIC || right == DYNAMIC;
}

/* Whether a type that says `claimed` describes a view that has `actual`. */
static bool describes(int64_t claimed, int64_t actual)
{
    return claimed == actual || claimed == DYNAMIC;
}

static bool shapes_may_be_equal(const struct spmd_type *left, const struct spmd_type *right)
{
    if (left->is_unranked || right->is_unranked)
        return true;
    bool agrees = left->rank == right->rank;
    for (uint32_t i = 0; agrees && i < left->rank; i++)
        agrees = may_be_equal(left->shape[i], right->shape[i]);
    return agrees;
}

static bool refuse_types(struct validator *validator, const struct spmd_op *op,
                         const struct spmd_type *from, const struct spmd_type *to, const char *why)
{
    return spmd_refuse(validator, op, "cannot go from %s to %s: %s",
                       spmd_spell_type(validator, from), spmd_spell_type(validator, to), why);
}

static bool refuse_pair(struct validator *validator, const struct spmd_op *op, const char *why)
{
    return refuse_types(validator, op, op_operand(op, 0)->type, op_result(op, 0)->type, why);
}

bool spmd_check_alike(struct validator *validator, const struct spmd_op *op,
                      const struct spmd_type *from, const struct spmd_type *to)
{
    if (from->element != to->element)
        return refuse_types(validator, op, from, to, "the element types differ");
    return shapes_may_be_equal(from, to) ||
           refuse_types(validator, op, from, to, "the shapes differ");
}

bool spmd_check_copy(struct validator *validator, const struct spmd_op *op)
{
    return spmd_check_alike(validator, op, op_operand(op, 0)->type, op_operand(op, 1)->type);
}

static bool check_same_memory(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_type *from = op_operand(op, 0)->type;
    const struct spmd_type *to = op_result(op, 0)->type;
    if (from->element != to->element && op->kind != OP_VIEW)
        return refuse_pair(validator, op, "the element types differ");
    return from->space == to->space || refuse_pair(validator, op, "the memory spaces differ");
}

struct layout {
    int64_t strides[MAX_MEMREF_RANK];
    int64_t offset;
};

/* What is unknown in a layout that is not strided counts as dynamic. */
static struct layout layout_of(const struct spmd_type *type)
{
    struct layout layout = {.offset = DYNAMIC};
    if (!spmd_memref_strides(type, layout.strides, &layout.offset))
        for (uint32_t i = 0; i < MAX_MEMREF_RANK; i++)
            layout.strides[i] = DYNAMIC;
    return layout;
}

bool spmd_check_memref_cast(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_type *from = op_operand(op, 0)->type;
    const struct spmd_type *to = op_result(op, 0)->type;
    if (!check_same_memory(validator, op))
        return false;
    if (!shapes_may_be_equal(from, to))
        return refuse_pair(validator, op, "the shapes differ");
    struct layout before = layout_of(from);
    struct layout after = layout_of(to);
    bool agrees = may_be_equal(before.offset, after.offset);
    for (uint32_t i = 0; agrees && i < from->rank; i++)
        agrees = from->shape[i] == 1 || may_be_equal(before.strides[i], after.strides[i]);
    return agrees || refuse_pair(validator, op, "the layouts differ");
}

bool spmd_check_dim(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_type *type = op_operand(op, 0)->type;
    int64_t dimension = 0;
    spmd_constant_integer(op_operand(op, 1), &dimension);
    return type->is_unranked || (dimension >= 0 && dimension < type->rank) ||
           spmd_refuse(validator, op, "asks for a dimension that %s does not have",
                       spmd_spell_type(validator, type));
}

/* Checks the lengths of the three lists and their operands, and hands back their constants. */
static bool check_view_lists(struct validator *validator, const struct spmd_op *op,
                             uint32_t offsets, uint32_t rank, const int64_t **lists)
{
    static const char *const words[][3] = {{"static_offsets", "offset", "dynamic offset"},
                                           {"static_sizes", "size", "dynamic size"},
                                           {"static_strides", "stride", "dynamic stride"}};
    for (uint32_t i = 0; i < COUNT_OF(words); i++)
        lists[i] = op_attr(op, words[i][0])->integers;
    if (!check_segments(validator, op, 4) ||
        !spmd_expect_count(validator, op, "source", spmd_operand_segment(op, 0).count, 1))
        return false;
    for (uint32_t i = 0; i < COUNT_OF(words); i++) {
        uint32_t count = op_attr(op, words[i][0])->count;
        if (!spmd_expect_count(validator, op, words[i][1], count, i ? rank : offsets) ||
            !spmd_expect_count(validator, op, words[i][2], spmd_operand_segment(op, i + 1).count,
                               count_equal(lists[i], count, DYNAMIC)))
            return false;
        for (uint32_t at = 0; i != VIEW_STRIDES && at < count; at++)
            if (lists[i][at] < 0 && lists[i][at] != DYNAMIC)
                return spmd_refuse(validator, op, "has a negative %s", words[i][1]);
    }
    return check_same_memory(validator, op);
}

/* `sum + left * right`, or DYNAMIC where that is unknown or too large. */
static int64_t add_product(int64_t sum, int64_t left, int64_t right)
{
    int64_t product = 0;
    if (!left || !right)
        return sum;
    if (sum == DYNAMIC || left == DYNAMIC || right == DYNAMIC ||
        !checked_multiply(left, right, &product) || !checked_add(sum, product, &sum))
        return DYNAMIC;
    return sum;
}

static bool slice_fits(int64_t extent, int64_t offset, int64_t size, int64_t stride)
{
    if (extent == DYNAMIC || offset == DYNAMIC || size == 0)
        return true;
    int64_t last = size == DYNAMIC ? DYNAMIC : add_product(offset, size - 1, stride);
    return offset < extent && (last == DYNAMIC || (last >= 0 && last < extent));
}

bool spmd_check_subview(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_type *from = op_operand(op, 0)->type;
    const struct spmd_type *to = op_result(op, 0)->type;
    const int64_t *lists[3];
    if (!check_view_lists(validator, op, from->rank, from->rank, lists))
        return false;
    struct layout source = layout_of(from);
    struct layout result = layout_of(to);
    bool is_known = !from->layout || from->layout->kind == ATTR_STRIDED;
    bool agrees = true;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < from->rank; i++) {
        int64_t size = lists[VIEW_SIZES][i];
        int64_t stride = add_product(0, source.strides[i], lists[VIEW_STRIDES][i]);
        if (!slice_fits(from->shape[i], lists[VIEW_OFFSETS][i], size, lists[VIEW_STRIDES][i]))
            return spmd_refuse(validator, op, "reaches outside dimension %u of %s", i,
                               spmd_spell_type(validator, from));
        source.offset = add_product(source.offset, source.strides[i], lists[VIEW_OFFSETS][i]);
        /* Dimensions of size 1 may be dropped. */
        if (kept < to->rank && to->shape[kept] == size &&
            (!is_known || describes(result.strides[kept], stride)))
            kept++;
        else if (size != 1)
            agrees = false;
    }
    if (!agrees || kept != to->rank)
        return refuse_pair(validator, op, "the sizes or strides are not those of the slice");
    return !is_known || describes(result.offset, source.offset) ||
           refuse_pair(validator, op,
                       source.offset == DYNAMIC
                           ? "the slice's offset is ?"
                           : spmd_format(validator->arena, "the slice's offset is %lld",
                                         (long long)source.offset));
}

static bool has_plain_layout(const struct spmd_type *type)
{
    return spmd_memref_is_contiguous(type) && layout_of(type).offset == 0;
}

bool spmd_check_view(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_type *from = op_operand(op, 0)->type;
    if (from->rank != 1 || !type_is_integer(from->element, 8))
        return refuse_pair(validator, op, "the source must be one row of i8");
    if (!has_plain_layout(from) || !has_plain_layout(op_result(op, 0)->type))
        return refuse_pair(validator, op, "neither may have gaps or an offset");
    return check_same_memory(validator, op) &&
           check_dynamic_sizes(validator, op, op->operand_count - 2);
}

bool spmd_check_reinterpret_cast(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_type *to = op_result(op, 0)->type;
    const int64_t *lists[3];
    if (!check_view_lists(validator, op, 1, to->rank, lists))
        return false;
    struct layout result = layout_of(to);
    bool agrees = describes(result.offset, lists[VIEW_OFFSETS][0]);
    for (uint32_t i = 0; agrees && i < to->rank; i++)
        agrees = describes(to->shape[i], lists[VIEW_SIZES][i]) &&
                 describes(result.strides[i], lists[VIEW_STRIDES][i]);
    return agrees || refuse_pair(validator, op, "the offset, sizes or strides are not those given");
}

static bool refuse_initial_value(struct validator *validator, const struct spmd_op *op,
                                 const struct spmd_type *type)
{
    return spmd_refuse(validator, op, "has an initial value that does not fit its type %s",
                       spmd_spell_type(validator, type));
}

bool spmd_check_global(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_type *type = op_attr(op, "type")->type;
    const struct spmd_attr *value = op_attr(op, "initial_value");
    if (type->kind != TYPE_MEMREF || spmd_memref_elements(type) == DYNAMIC)
        return spmd_refuse(validator, op, "needs a memref of static shape as its type, not %s",
                           spmd_spell_type(validator, type));
    return !value || value->kind == ATTR_UNIT || value->kind == ATTR_OPAQUE ||
           (value->kind == ATTR_DENSE && value->type->element == type->element &&
            shapes_may_be_equal(value->type, type)) ||
           refuse_initial_value(validator, op, type);
}

static bool initialises(const struct spmd_attr *value, const struct spmd_type *type)
{
    int64_t elements = 1;
    switch (value->kind) {
    case ATTR_STRING:
        return type->kind == TYPE_ARRAY && type_is_integer(type->element, 8) &&
               (uint64_t)type->length == value->text->length;
    case ATTR_INTEGER:
        return type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER;
    case ATTR_FLOAT:
        return type->kind == TYPE_FLOAT;
    case ATTR_DENSE:
        for (; type->kind == TYPE_ARRAY; type = type->element)
            elements = add_product(0, elements, type->length);
        return type->kind == TYPE_OPAQUE ||
               (type == value->type->element && elements == spmd_memref_elements(value->type));
    default:
        return true;
    }
}

static bool may_initialise(const struct spmd_op *op)
{
    if (op_is_spmd(op) || !strncmp(op_name(op), "mpi.", strlen("mpi.")))
        return false;
    return op->kind == OP_UNKNOWN || op_has_trait(op, PURE);
}

bool spmd_check_llvm_global(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_type *type = op_attr(op, "global_type")->type;
    const struct spmd_attr *value = op_attr(op, "value");
    const struct spmd_block *body = op_body(op, 0);
    if (value && body)
        return spmd_refuse(validator, op, "cannot have both an initial value and a region");
    if (!body)
        return !value || initialises(value, type) || refuse_initial_value(validator, op, type);
    if (body->next || body->argument_count || body->last->kind != OP_LLVM_RETURN ||
        body->last->operand_count != 1)
        return spmd_refuse(validator, op, "needs a region of one block that returns its value");
    for (const struct spmd_op *inner = body->first; inner != body->last; inner = inner->next)
        if (!may_initialise(inner))
            return spmd_refuse(validator, inner, "cannot stand in the initial value of a global");
    return spmd_expect_type(validator, body->last, "a value", op_operand(body->last, 0)->type,
                            type);
}

bool spmd_check_llvm_access(struct validator *validator, const struct spmd_op *op)
{
    enum {
        UNUSED_ORDERING = 3
    };
    const struct spmd_attr *ordering = op_attr(op, "ordering");
    return !ordering || ordering->integer != UNUSED_ORDERING ||
           spmd_refuse(validator, op, "has an unknown 'ordering'");
}

/* The part of an aggregate at a position, or NULL after an error. */
static const struct spmd_type *part_at(struct validator *validator, const struct spmd_op *op,
                                       const struct spmd_type *type, int64_t position)
{
    if (type->kind == TYPE_STRUCT && position >= 0 && position < type->member_count)
        return type->members[position];
    if (type->kind == TYPE_ARRAY &&
        (op->kind == OP_LLVM_GEP || (position >= 0 && position < type->length)))
        return type->element;
    if (position == INT32_MIN && type->kind == TYPE_STRUCT)
        spmd_refuse(validator, op, "needs a constant to choose a member of %s",
                    spmd_spell_type(validator, type));
    else
        spmd_refuse(validator, op, "has an index that is not within %s",
                    spmd_spell_type(validator, type));
    return NULL;
}

bool spmd_check_gep(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_attr *indices = op_attr(op, "rawConstantIndices");
    const struct spmd_attr *flags = op_attr(op, "noWrapFlags");
    const struct spmd_type *type = op_attr(op, "elem_type")->type;
    if (!indices->count)
        return spmd_refuse(validator, op, "needs at least one index");
    if (flags && (flags->integer & 3) == 1)
        return spmd_refuse(validator, op, "has 'noWrapFlags' that say inbounds but not nusw");
    if (!spmd_expect_count(validator, op, "dynamic index", op->operand_count - 1,
                           count_equal(indices->integers, indices->count, INT32_MIN)))
        return false;
    for (uint32_t i = 1; type && type->kind != TYPE_OPAQUE && i < indices->count; i++)
        type = part_at(validator, op, type, indices->integers[i]);
    return type;
}

bool spmd_check_aggregate(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_attr *position = op_attr(op, "position");
    const struct spmd_type *type = op_operand(op, 0)->type;
    bool inserts = op->kind == OP_LLVM_INSERTVALUE;
    if (!position->count)
        return spmd_refuse(validator, op, "needs a position");
    for (uint32_t i = 0; type && i < position->count; i++)
        type = part_at(validator, op, type, position->integers[i]);
    return type && spmd_expect_type(validator, op, inserts ? "a value" : "a result",
                                    (inserts ? op_operand(op, 1) : op_result(op, 0))->type, type);
}
