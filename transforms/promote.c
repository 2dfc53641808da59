/* Finds the local memory that can be a set of variables: one for each offset that is accessed. */
#include "transforms/promote.h"

#include "ir/ancestors.h"
#include "ir/query.h"
#include "support/checked.h"
#include "support/limits.h"
#include "transforms/variables.h"

enum {
    MAX_FIELDS = 32,
    /* Promoting a pointer or an index can make the memory that it reaches promotable in turn. */
    MAX_ROUNDS = 4,
    /* A variable needs a value from each region of each operation that it is written in. Thousands
     * of them in as many nested arms would need millions, so some of those stay in memory. */
    JOINS_PER_ACCESS = 64,
    SPARE_JOINS_PER_OP = 4,
};

/* A pointer or memref into the allocation, and the byte offset of its first element. */
struct address {
    struct spmd_value *value;
    int64_t offset;
};

struct field {
    int64_t offset;
    const struct spmd_type *type;
    struct variable *variable;
};

struct access {
    struct spmd_op *op;
    struct field *field;
};

struct promoter {
    struct spmd_arena *arena;
    /* The allocation being looked at. */
    const struct spmd_op *allocation;
    int64_t size; /* Negative for one element of a type whose size is unknown. */
    struct field fields[MAX_FIELDS];
    size_t field_count;
    VECTOR(struct address) addresses;
    VECTOR(struct access) accesses;
    /* The function being looked at. Operations come before their users. */
    VECTOR(struct spmd_op *) allocations;
    VECTOR(struct spmd_op *) leftovers;
    uint64_t spare_joins;
    struct ancestor_search borders;
    struct spmd_map last_written; /* By operation and field: the allocation last counted. */
};

/* Adds `index` times `stride` elements to the offset. */
static bool advance(int64_t *offset, struct mixed_value index, int64_t stride, int64_t element_size)
{
    int64_t bytes = index.constant;
    if (index.value && !spmd_constant_integer(index.value, &bytes))
        return false;
    return bytes == 0 ||
           (stride != DYNAMIC && element_size >= 0 && checked_multiply(bytes, stride, &bytes) &&
            checked_multiply(bytes, element_size, &bytes) && checked_add(*offset, bytes, offset));
}

static struct mixed_value operand_index(const struct spmd_op *op, uint32_t operand)
{
    return (struct mixed_value){op_operand(op, operand), 0};
}

/* Applies the indices that follow the memref among the operands, or the offsets of a subview. */
static bool advance_in_memref(int64_t *offset, const struct spmd_op *op, uint32_t memref)
{
    const struct spmd_type *type = op_operand(op, memref)->type;
    int64_t strides[MAX_MEMREF_RANK];
    int64_t start = 0;
    if (type->kind != TYPE_MEMREF || type->is_unranked ||
        !spmd_memref_strides(type, strides, &start))
        return false;
    uint32_t count = op->kind == OP_SUBVIEW ? type->rank : op->operand_count - memref - 1;
    if (count > type->rank)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        struct mixed_value index = op->kind == OP_SUBVIEW ? spmd_view_entry(op, VIEW_OFFSETS, i)
                                                          : operand_index(op, memref + 1 + i);
        if (!advance(offset, index, strides[i], type->element->size))
            return false;
    }
    return true;
}

static bool advance_by_gep(int64_t *offset, const struct spmd_op *op)
{
    struct mixed_value terms[MAX_TYPE_DEPTH + 1];
    int count = spmd_gep_terms(op, terms);
    for (int i = 0; i < count; i++)
        if (!advance(offset, (struct mixed_value){terms[i].value, 1}, terms[i].constant, 1))
            return false;
    return count >= 0;
}

/* Moves the offset to the first element of a view, if that is a constant distance away. */
static bool advance_by_view(int64_t *offset, const struct promoter *promoter,
                            const struct spmd_op *op)
{
    const struct spmd_type *source = op_operand(op, 0)->type;
    const struct spmd_type *result = op_result(op, 0)->type;
    switch (op->kind) {
    case OP_MEMREF_CAST:
    case OP_MEMREF_TO_POINTER:
        return true;
    case OP_POINTER_TO_MEMREF:
        return !result->layout;
    case OP_SUBVIEW:
        return advance_in_memref(offset, op, 0);
    case OP_SUBINDEX:
        return source->element == result->element && !result->layout &&
               advance_in_memref(offset, op, 0);
    case OP_VIEW:
        return advance(offset, operand_index(op, 1), 1, 1);
    case OP_REINTERPRET_CAST:
        /* Its offset counts from the source's base, which only the allocation itself shows. */
        return defining_op(op_operand(op, 0)) == promoter->allocation &&
               advance(offset, spmd_view_entry(op, VIEW_OFFSETS, 0), 1, result->element->size);
    case OP_LLVM_GEP:
        return advance_by_gep(offset, op);
    default:
        return false;
    }
}

/* NULL if the bytes lie outside the allocation, or are also accessed in another way. */
static struct field *field_at(struct promoter *promoter, int64_t offset,
                              const struct spmd_type *type)
{
    const struct spmd_type *whole = op_result(promoter->allocation, 0)->type->element;
    if (promoter->size < 0 ? offset != 0 || type != whole
                           : offset < 0 || type->size <= 0 || offset > promoter->size - type->size)
        return NULL;
    for (size_t i = 0; i < promoter->field_count; i++) {
        struct field *field = &promoter->fields[i];
        if (field->offset == offset)
            return field->type == type ? field : NULL;
        if (field->offset < offset + type->size && offset < field->offset + field->type->size)
            return NULL;
    }
    if (promoter->field_count == MAX_FIELDS)
        return NULL;
    promoter->fields[promoter->field_count] = (struct field){offset, type, NULL};
    return &promoter->fields[promoter->field_count++];
}

/* Whether no variable can be passed into the operation's regions. */
static bool is_border(const struct spmd_op *op)
{
    return op->kind != OP_IF && op->kind != OP_FOR && op->kind != OP_WHILE &&
           op->kind != OP_INDEX_SWITCH;
}

static bool is_plain_access(const struct spmd_op *op)
{
    const struct spmd_attr *ordering = op_attr(op, "ordering");
    return !op_attr(op, "volatile_") &&
           (!ordering || (ordering->kind == ATTR_INTEGER && !ordering->integer));
}

/* Returns false if the use keeps the allocation in memory. */
static bool follow_use(struct promoter *promoter, const struct spmd_use *use, int64_t offset)
{
    struct spmd_op *op = use->op;
    uint32_t position = (uint32_t)(use - op->operands);
    if (op_has_trait(op, VIEW)) {
        if (position != 0 || !advance_by_view(&offset, promoter, op))
            return false;
        PUSH(promoter->arena, promoter->addresses, (struct address){op_result(op, 0), offset});
        return true;
    }
    bool is_store = op->kind == OP_STORE || op->kind == OP_LLVM_STORE;
    bool is_memref = op->kind == OP_STORE || op->kind == OP_LOAD;
    if ((!is_store && !is_memref && op->kind != OP_LLVM_LOAD) || position != is_store ||
        !is_plain_access(op) || (is_memref && !advance_in_memref(&offset, op, position)) ||
        spmd_find_outer_block(&promoter->borders, op) !=
            spmd_find_outer_block(&promoter->borders, promoter->allocation))
        return false;
    const struct spmd_value *value = is_store ? op_operand(op, 0) : op_result(op, 0);
    struct field *field = field_at(promoter, offset, value->type);
    PUSH(promoter->arena, promoter->accesses, (struct access){op, field});
    return field != NULL;
}

static bool find_size(const struct spmd_op *allocation, int64_t *size)
{
    const struct spmd_type *type = op_result(allocation, 0)->type;
    int64_t count = 0;
    if (allocation->kind == OP_LLVM_ALLOCA) {
        const struct spmd_type *element = op_attr(allocation, "elem_type")->type;
        return spmd_constant_integer(op_operand(allocation, 0), &count) && count > 0 &&
               element->size >= 0 && checked_multiply(count, element->size, size);
    }
    count = spmd_memref_elements(type);
    return !type->layout && !type->space && count > 0 && (count == 1 || type->element->size >= 0) &&
           checked_multiply(count, type->element->size, size);
}

/* What the allocation's own accesses do not pay for comes out of the function's spare joins. */
static bool afford_joins(struct promoter *promoter)
{
    const struct spmd_op *allocation = promoter->allocation;
    uint64_t left = promoter->spare_joins + JOINS_PER_ACCESS * promoter->accesses.count;
    for (size_t i = 0; i < promoter->accesses.count; i++) {
        const struct spmd_op *op = promoter->accesses.items[i].op;
        uint64_t field = (uint64_t)(promoter->accesses.items[i].field - promoter->fields);
        if (op->result_count)
            continue;
        while (op->block != allocation->block) {
            op = op_parent(op);
            uint64_t key = field << 32 | op->id;
            if (spmd_map_get(&promoter->last_written, key) == allocation)
                break;
            uint64_t joins = op->region_count;
            if (joins > left) {
                promoter->spare_joins = 0;
                return false;
            }
            left -= joins;
            spmd_map_put(promoter->arena, &promoter->last_written, key, allocation);
        }
    }
    promoter->spare_joins = left < promoter->spare_joins ? left : promoter->spare_joins;
    return true;
}

static bool is_promotable(struct promoter *promoter, const struct spmd_op *allocation)
{
    promoter->allocation = allocation;
    promoter->field_count = promoter->addresses.count = promoter->accesses.count = 0;
    if (!find_size(allocation, &promoter->size))
        return false;
    PUSH(promoter->arena, promoter->addresses, (struct address){op_result(allocation, 0), 0});
    for (size_t i = 0; i < promoter->addresses.count; i++) {
        struct address address = promoter->addresses.items[i];
        FOR_EACH_USE (use, address.value)
            if (!follow_use(promoter, use, address.offset))
                return false;
    }
    return true;
}

/* Notes the constants among the operands from `first` on, which may soon have no use. */
static void note_constants(struct promoter *promoter, const struct spmd_op *op, uint32_t first)
{
    int64_t ignored = 0;
    for (uint32_t i = first; i < op->operand_count; i++)
        if (spmd_constant_integer(op_operand(op, i), &ignored))
            PUSH(promoter->arena, promoter->leftovers, op_operand(op, i)->op);
}

static void make_variables(struct promoter *promoter, struct variables *variables)
{
    const struct spmd_op *allocation = promoter->allocation;
    for (size_t i = 0; i < promoter->field_count; i++)
        promoter->fields[i].variable = spmd_create_variable(
            variables, promoter->fields[i].type, op_result(allocation, 0)->name, allocation->block);
    for (size_t i = 0; i < promoter->accesses.count; i++) {
        const struct access *access = &promoter->accesses.items[i];
        spmd_mark_access(variables, access->op, access->field->variable);
        note_constants(promoter, access->op, 1);
    }
    for (size_t i = 0; i < promoter->addresses.count; i++) {
        struct spmd_op *op = promoter->addresses.items[i].value->op;
        note_constants(promoter, op, 0);
        PUSH(promoter->arena, promoter->leftovers, op);
    }
}

/* Takes what it promotes off the list of allocations. Returns whether there was any. */
static bool promote_once(struct promoter *promoter, struct spmd_module *module,
                         struct spmd_op *root)
{
    struct variables variables = {.module = module};
    size_t kept = 0;
    for (size_t i = 0; i < promoter->allocations.count; i++) {
        struct spmd_op *allocation = promoter->allocations.items[i];
        if (!is_promotable(promoter, allocation)) {
            promoter->allocations.items[kept++] = allocation;
            continue;
        }
        if (!afford_joins(promoter))
            continue;
        if (!variables.arena)
            variables.arena = spmd_create_arena(&module->context->heap);
        make_variables(promoter, &variables);
    }
    promoter->allocations.count = kept;
    if (!variables.arena)
        return false;
    spmd_rewrite_variables(&variables, root);
    spmd_destroy_arena(variables.arena);
    while (promoter->leftovers.count) {
        struct spmd_op *op = POP(promoter->leftovers);
        if (!op_result(op, 0)->first_use)
            spmd_erase_op(op);
    }
    return true;
}

bool spmd_promote(struct spmd_module *module)
{
    struct promoter promoter = {.arena = spmd_create_arena(&module->context->heap)};
    promoter.borders = (struct ancestor_search){promoter.arena, .is_wanted = is_border};
    FOR_EACH_OP (root, module_body(module)) {
        promoter.allocations.count = promoter.spare_joins = 0;
        FOR_EACH_NESTED_OP (op, root) {
            promoter.spare_joins += SPARE_JOINS_PER_OP;
            if (op->kind == OP_ALLOCA || op->kind == OP_LLVM_ALLOCA)
                PUSH(promoter.arena, promoter.allocations, op);
        }
        for (int round = 0; round < MAX_ROUNDS; round++)
            if (!promote_once(&promoter, module, root))
                break;
    }
    spmd_destroy_arena(promoter.arena);
    return true;
}
