#include "ir/query.h"

#include "support/checked.h"
#include "support/limits.h"

void spmd_index_symbols(struct spmd_module *module)
{
    spmd_map_clear(module->arena, &module->symbols);
    FOR_EACH_OP (op, module_body(module)) {
        const struct spmd_string *name = spmd_symbol_name(op);
        if (name && !spmd_find_symbol(module, name))
            spmd_map_put(module->arena, &module->symbols, address_key(name), op);
    }
}

struct spmd_op *spmd_find_symbol(const struct spmd_module *module, const struct spmd_string *name)
{
    return spmd_map_get(&module->symbols, address_key(name));
}

const struct spmd_string *spmd_symbol_name(const struct spmd_op *op)
{
    const struct spmd_attr *name = op_attr(op, "sym_name");
    if (!name && op->extra)
        name = spmd_find_entry(op->extra->properties, "sym_name");
    return name && name->kind == ATTR_STRING ? name->text : NULL;
}

const struct spmd_string *spmd_referenced_name(const struct spmd_op *op)
{
    const struct spmd_attr *name = NULL;
    if (op->kind == OP_CALL || op->kind == OP_LLVM_CALL)
        name = op_attr(op, "callee");
    else if (op->kind == OP_FUNC_CONSTANT)
        name = op_attr(op, "value");
    else if (op->kind == OP_GET_GLOBAL)
        name = op_attr(op, "name");
    else if (op->kind == OP_LLVM_ADDRESSOF)
        name = op_attr(op, "global_name");
    return name && name->kind == ATTR_SYMBOL ? name->text : NULL;
}

bool spmd_symbol_is_public(const struct spmd_op *op)
{
    const struct spmd_attr *visibility = op_attr(op, "sym_visibility");
    if (visibility && !string_is(visibility->text, "public"))
        return false;
    const struct spmd_attr *linkage = op_attr(op, "linkage");
    if (!linkage)
        linkage = op_attr(op, "llvm.linkage");
    return !linkage || !(string_is(linkage->text, "#llvm.linkage<internal>") ||
                         string_is(linkage->text, "#llvm.linkage<private>"));
}

struct spmd_op *spmd_enclosing_function(const struct spmd_op *op)
{
    struct spmd_op *parent = op_parent(op);
    while (parent && !op_is_function(parent))
        parent = op_parent(parent);
    return parent;
}

static struct operand_range segment_of(const struct spmd_attr *sizes, uint32_t segment)
{
    struct operand_range range = {0, (uint32_t)sizes->integers[segment]};
    for (uint32_t i = 0; i < segment; i++)
        range.first += (uint32_t)sizes->integers[i];
    return range;
}

struct operand_range spmd_operand_segment(const struct spmd_op *op, uint32_t segment)
{
    return segment_of(op_attr(op, "operandSegmentSizes"), segment);
}

struct operand_range spmd_successor_operands(const struct spmd_op *op, uint32_t successor)
{
    if (op->kind == OP_BR)
        return (struct operand_range){0, op->operand_count};
    if (op->kind == OP_COND_BR || successor == 0)
        return spmd_operand_segment(op, successor + 1);
    struct operand_range range = segment_of(op_attr(op, "case_operand_segments"), successor - 1);
    range.first += spmd_operand_segment(op, 2).first;
    return range;
}

bool spmd_constant_integer(const struct spmd_value *value, int64_t *result)
{
    const struct spmd_op *op = defining_op(value);
    if (!op || (op->kind != OP_CONSTANT && op->kind != OP_LLVM_CONSTANT))
        return false;
    const struct spmd_attr *attr = op_attr(op, "value");
    if (!attr || attr->kind != ATTR_INTEGER || !type_is_integer_like(value->type))
        return false;
    *result = sign_extend(attr->integer, value->type->width);
    return true;
}

struct mixed_value spmd_view_entry(const struct spmd_op *op, enum view_list list, uint32_t index)
{
    static const char *const names[] = {"static_offsets", "static_sizes", "static_strides"};
    const int64_t *constants = op_attr(op, names[list])->integers;
    if (constants[index] != DYNAMIC)
        return (struct mixed_value){NULL, constants[index]};
    uint32_t position = spmd_operand_segment(op, (uint32_t)list + 1).first;
    for (uint32_t i = 0; i < index; i++)
        position += constants[i] == DYNAMIC;
    return (struct mixed_value){op_operand(op, position), 0};
}

int spmd_gep_terms(const struct spmd_op *op, struct mixed_value *terms)
{
    const struct spmd_attr *indices = op_attr(op, "rawConstantIndices");
    const struct spmd_type *type = op_attr(op, "elem_type")->type;
    uint32_t operand = 1;
    for (uint32_t i = 0; i < indices->count; i++) {
        int64_t index = indices->integers[i];
        bool is_dynamic = index == INT32_MIN;
        if (i > MAX_TYPE_DEPTH || (is_dynamic && operand >= op->operand_count))
            return -1;
        if (i > 0 && type->kind == TYPE_STRUCT) {
            if (index < 0 || index >= type->member_count)
                return -1;
            terms[i] = (struct mixed_value){NULL, spmd_member_offset(type, (uint32_t)index)};
            if (terms[i].constant < 0)
                return -1;
            type = type->members[index];
            continue;
        }
        if (i > 0 && type->kind != TYPE_ARRAY)
            return -1;
        if (i > 0)
            type = type->element;
        terms[i] = (struct mixed_value){is_dynamic ? op_operand(op, operand++) : NULL, type->size};
        if (type->size < 0 ||
            (!is_dynamic && !checked_multiply(index, type->size, &terms[i].constant)))
            return -1;
    }
    return (int)indices->count;
}
