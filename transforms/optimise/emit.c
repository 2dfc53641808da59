#include "transforms/optimise/emit.h"

#include "ir/global_memory.h"
#include "support/limits.h"

static struct spmd_context *context_of(const struct ir_builder *builder)
{
    return builder->module->context;
}

struct spmd_value *spmd_put_number(struct ir_builder *builder, int64_t number)
{
    return spmd_build_integer(builder, spmd_index_type(context_of(builder)), number);
}

struct spmd_value *spmd_put_flag(struct ir_builder *builder, bool flag)
{
    return spmd_build_integer(builder, spmd_integer_type(context_of(builder), 1), flag);
}

struct spmd_value *spmd_put_with_number(struct ir_builder *builder, enum op_kind kind,
                                        struct spmd_value *left, int64_t right)
{
    return spmd_put_binary(builder, kind, left, spmd_build_integer(builder, left->type, right));
}

struct spmd_value *spmd_put_bound_test(struct ir_builder *builder, enum integer_predicate predicate,
                                       struct spmd_value *left, int64_t right)
{
    return spmd_put_comparison(builder, predicate, left, spmd_put_number(builder, right));
}

struct spmd_value *spmd_put_as_index(struct ir_builder *builder, struct spmd_value *value,
                                     bool is_signed)
{
    struct spmd_context *context = context_of(builder);
    if (value->type->kind == TYPE_INDEX)
        return value;
    if (value->type->kind == TYPE_POINTER)
        value =
            spmd_build_value(builder, OP_LLVM_PTRTOINT, spmd_integer_type(context, 64), &value, 1);
    return spmd_fold_result(builder,
                            spmd_build_value(builder, is_signed ? OP_INDEX_CAST : OP_INDEX_CASTUI,
                                             spmd_index_type(context), &value, 1));
}

struct spmd_value *spmd_put_narrowed(struct ir_builder *builder, struct spmd_value *number,
                                     const struct spmd_type *type)
{
    return type == number->type ? number
                                : spmd_fold_result(builder, spmd_build_value(builder, OP_INDEX_CAST,
                                                                             type, &number, 1));
}

static void set_integers(struct ir_builder *builder, struct spmd_op *op, const char *name,
                         uint32_t width, const int64_t *values, uint32_t count)
{
    struct spmd_context *context = context_of(builder);
    spmd_set_attr(builder->module, op, name,
                  spmd_dense_array_attr(context, spmd_integer_type(context, width), values, count));
}

struct spmd_value *spmd_put_advanced(struct ir_builder *builder, struct spmd_value *value,
                                     struct spmd_value *distance)
{
    struct spmd_context *context = context_of(builder);
    if (spmd_is_number(distance, 0))
        return value;
    if (value->type->kind != TYPE_POINTER)
        return spmd_put_binary(builder, OP_ADDI, value,
                               spmd_put_narrowed(builder, distance, value->type));
    struct spmd_value *operands[] = {
        value, spmd_put_narrowed(builder, distance, spmd_integer_type(context, 64))};
    struct spmd_value *result = spmd_build_value(builder, OP_LLVM_GEP, value->type, operands, 2);
    spmd_set_attr(builder->module, result->op, "elem_type",
                  spmd_type_attr(context, spmd_integer_type(context, 8)));
    set_integers(builder, result->op, "rawConstantIndices", 32, (int64_t[]){INT32_MIN}, 1);
    return result;
}

/* The operands and constants of a subview or reinterpret_cast. */
struct view_lists {
    struct spmd_value *operands[1 + 3 * MAX_MEMREF_RANK];
    uint32_t operand_count;
    int64_t segments[4];
    int64_t entries[3][MAX_MEMREF_RANK];
    uint32_t lengths[3];
};

/* A NULL value stands for the constant. */
static void add_entry(struct view_lists *lists, enum view_list list, struct spmd_value *value,
                      int64_t constant)
{
    lists->entries[list][lists->lengths[list]++] = value ? DYNAMIC : constant;
    if (value) {
        lists->operands[lists->operand_count++] = value;
        lists->segments[1 + list]++;
    }
}

static void add_folded_entry(struct view_lists *lists, enum view_list list,
                             struct spmd_value *value)
{
    int64_t constant = 0;
    bool is_static = spmd_constant_integer(value, &constant) && constant > 0;
    add_entry(lists, list, is_static ? NULL : value, constant);
}

static struct spmd_value *put_listed_view(struct ir_builder *builder, enum op_kind kind,
                                          const struct view_lists *lists,
                                          const struct spmd_attr *layout)
{
    static const char *const names[] = {"static_offsets", "static_sizes", "static_strides"};
    struct spmd_context *context = context_of(builder);
    const struct spmd_type *source = lists->operands[0]->type;
    struct spmd_type type = {TYPE_MEMREF,
                             .rank = lists->lengths[VIEW_SIZES],
                             .element = source->element,
                             .shape = lists->entries[VIEW_SIZES],
                             .layout = layout ? spmd_intern_attr(context, layout) : NULL,
                             .space = source->space};
    struct spmd_value *view = spmd_build_value(builder, kind, spmd_intern_type(context, &type),
                                               lists->operands, lists->operand_count);
    set_integers(builder, view->op, "operandSegmentSizes", 32, lists->segments, 4);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        set_integers(builder, view->op, names[i], 64, lists->entries[i], lists->lengths[i]);
    return view;
}

static struct spmd_value *put_address(struct ir_builder *builder, struct spmd_value *memref)
{
    const struct spmd_type *pointer = spmd_pointer_type(context_of(builder));
    return spmd_put_as_index(
        builder, spmd_build_value(builder, OP_MEMREF_TO_POINTER, pointer, &memref, 1), true);
}

/* No operation reads a stride, so this subtracts the addresses of two neighbours. */
static struct spmd_value *measure_stride(struct ir_builder *builder, struct spmd_value *memref,
                                         uint32_t axis, const int64_t *strides)
{
    uint32_t rank = memref->type->rank;
    struct view_lists lists = {.operands = {memref}, .operand_count = 1, .segments = {1}};
    for (uint32_t i = 0; i < rank; i++) {
        add_entry(&lists, VIEW_OFFSETS, spmd_put_number(builder, i == axis), 0);
        add_entry(&lists, VIEW_SIZES, NULL, 1);
        add_entry(&lists, VIEW_STRIDES, NULL, 1);
    }
    struct spmd_attr layout = {ATTR_STRIDED, rank, .integer = DYNAMIC, .integers = strides};
    struct spmd_value *next =
        put_address(builder, put_listed_view(builder, OP_SUBVIEW, &lists, &layout));
    struct spmd_value *bytes =
        spmd_put_binary(builder, OP_SUBI, next, put_address(builder, memref));
    return spmd_put_with_number(builder, OP_DIVSI, bytes, memref->type->element->size);
}

struct spmd_value *spmd_put_stride(struct ir_builder *builder, struct spmd_value *memref,
                                   uint32_t axis)
{
    int64_t strides[MAX_MEMREF_RANK];
    int64_t offset = 0;
    spmd_memref_strides(memref->type, strides, &offset);
    return strides[axis] == DYNAMIC ? measure_stride(builder, memref, axis, strides)
                                    : spmd_put_number(builder, strides[axis]);
}

static const struct spmd_type *row_type(struct spmd_context *context,
                                        const struct spmd_type *element, bool is_remote)
{
    const int64_t unknown = DYNAMIC;
    struct spmd_type type = {TYPE_MEMREF, .rank = 1, .element = element, .shape = &unknown,
                             .space = is_remote ? spmd_global_space(context) : NULL};
    return spmd_intern_type(context, &type);
}

struct spmd_value *spmd_put_view(struct ir_builder *builder, struct spmd_value *start,
                                 struct view_shape shape)
{
    if (start->type->kind == TYPE_POINTER)
        start = spmd_build_value(builder, OP_POINTER_TO_MEMREF,
                                 row_type(context_of(builder), shape.element, shape.is_remote),
                                 &start, 1);
    struct view_lists lists = {.operands = {start}, .operand_count = 1, .segments = {1}};
    add_entry(&lists, VIEW_OFFSETS, NULL, 0);
    for (uint32_t i = 0; i < shape.rank; i++)
        add_folded_entry(&lists, VIEW_SIZES, shape.sizes[i]);
    for (uint32_t i = 0; i < shape.rank; i++)
        add_folded_entry(&lists, VIEW_STRIDES, shape.strides[i]);
    struct spmd_attr layout = {ATTR_STRIDED, shape.rank, .integers = lists.entries[VIEW_STRIDES]};
    bool is_plain = shape.rank == 1 && spmd_is_number(shape.strides[0], 1);
    return put_listed_view(builder, OP_REINTERPRET_CAST, &lists, is_plain ? NULL : &layout);
}

struct spmd_value *spmd_put_buffer(struct ir_builder *builder, const struct spmd_type *element,
                                   struct spmd_value *length)
{
    struct spmd_value *buffer = spmd_build_value(
        builder, OP_ALLOC, row_type(context_of(builder), element, false), &length, 1);
    set_integers(builder, buffer->op, "operandSegmentSizes", 32, (int64_t[]){1, 0}, 2);
    buffer->name = intern_string(context_of(builder), "buffer");
    return buffer;
}

struct spmd_op *spmd_put_spmd_op(struct ir_builder *builder, enum op_kind kind,
                                 const struct spmd_op *like, struct spmd_value *const *operands,
                                 uint32_t count)
{
    const char *roles = spmd_op_table[kind].result_roles;
    struct op_parts parts = {.operands = operands, .operand_count = count};
    const struct spmd_type *types[2];
    for (; roles[parts.result_count]; parts.result_count++)
        types[parts.result_count] =
            spmd_role_type(context_of(builder), (enum role)roles[parts.result_count]);
    parts.result_types = types;
    struct spmd_op *op = spmd_build(builder, kind, &parts);
    spmd_set_attr(builder->module, op, "usedModel", op_attr(like, "usedModel"));
    return op;
}

struct spmd_value *spmd_copy_of(const struct spmd_map *copies, struct spmd_value *value)
{
    struct spmd_value *copy = spmd_map_get(copies, address_key(value));
    return copy ? copy : value;
}

static void copy_value(struct spmd_arena *arena, struct spmd_map *copies,
                       const struct spmd_value *value, struct spmd_value *copy)
{
    copy->type = value->type;
    copy->name = value->name;
    spmd_map_put(arena, copies, address_key(value), copy);
}

struct spmd_op *spmd_put_copy(struct ir_builder *builder, struct spmd_arena *arena,
                              struct spmd_map *copies, const struct spmd_op *op)
{
    struct spmd_module *module = builder->module;
    struct spmd_op *copy =
        spmd_create_op(module, op->kind, op->operand_count, op->result_count, op->region_count, 0);
    copy->attributes = op->attributes;
    copy->location = op->location;
    copy->has_written_location = op->has_written_location;
    if (op->extra)
        *spmd_ensure_extra(module, copy) = *op->extra;
    spmd_map_put(arena, copies, address_key(op), copy);
    for (uint32_t i = 0; i < op->operand_count; i++)
        spmd_set_operand(copy, i, spmd_copy_of(copies, op_operand(op, i)));
    for (uint32_t i = 0; i < op->result_count; i++)
        copy_value(arena, copies, op_result(op, i), op_result(copy, i));
    for (uint32_t i = 0; i < op->region_count; i++) {
        const struct spmd_block *block = op_body(op, i);
        if (!block)
            continue;
        struct ir_builder inside = {.module = module, .block = spmd_create_block(module)};
        spmd_append_block(op_region(copy, i), inside.block);
        for (uint32_t j = 0; j < block->argument_count; j++)
            copy_value(arena, copies, block->arguments[j],
                       spmd_add_argument(module, inside.block, NULL));
        FOR_EACH_OP (inner, block)
            spmd_put_copy(&inside, arena, copies, inner);
    }
    spmd_insert_op(builder->block, builder->before, copy);
    return copy;
}
