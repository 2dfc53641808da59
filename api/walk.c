/* Reading operations, regions, blocks and values. */
#include "analyses/call_graph.h"
#include "api/module.h"

spmd_op *spmd_module_get_op(const spmd_module *module)
{
    return module && !module->ir->is_broken ? module->ir->op : NULL;
}

spmd_block *spmd_module_get_body(const spmd_module *module)
{
    return spmd_module_get_op(module) ? module_body(module->ir) : NULL;
}

spmd_op *spmd_op_walk(const spmd_op *root, const spmd_op *op)
{
    return spmd_holds_op(root, op) ? spmd_next_nested_op(root, op) : NULL;
}

const char *spmd_op_get_name(const spmd_op *op)
{
    return op ? op_name(op) : NULL;
}

bool spmd_op_is_collective(const spmd_op *op)
{
    return op && spmd_is_collective(op);
}

const char *spmd_op_get_location(const spmd_module *module, const spmd_op *op, uint32_t *line,
                                 uint32_t *column)
{
    struct spmd_location location = module && op ? op->location : (struct spmd_location){0};
    if (line)
        *line = location.line;
    if (column)
        *column = location.column;
    return location.source ? spmd_source_of(module->ir->context, location)->path->text : NULL;
}

spmd_block *spmd_op_get_block(const spmd_op *op)
{
    return op ? op->block : NULL;
}

spmd_op *spmd_op_get_parent(const spmd_op *op)
{
    return op ? op_parent(op) : NULL;
}

spmd_op *spmd_op_get_next(const spmd_op *op)
{
    return op ? op->next : NULL;
}

size_t spmd_op_get_operand_count(const spmd_op *op)
{
    return op ? op->operand_count : 0;
}

spmd_value *spmd_op_get_operand(const spmd_op *op, size_t index)
{
    return index < spmd_op_get_operand_count(op) ? op_operand(op, (uint32_t)index) : NULL;
}

size_t spmd_op_get_result_count(const spmd_op *op)
{
    return op ? op->result_count : 0;
}

spmd_value *spmd_op_get_result(const spmd_op *op, size_t index)
{
    return index < spmd_op_get_result_count(op) ? op_result(op, (uint32_t)index) : NULL;
}

size_t spmd_op_get_region_count(const spmd_op *op)
{
    return op ? op->region_count : 0;
}

spmd_region *spmd_op_get_region(const spmd_op *op, size_t index)
{
    return index < spmd_op_get_region_count(op) ? op_region(op, (uint32_t)index) : NULL;
}

size_t spmd_op_get_successor_count(const spmd_op *op)
{
    return op ? op->successor_count : 0;
}

spmd_block *spmd_op_get_successor(const spmd_op *op, size_t index)
{
    return index < spmd_op_get_successor_count(op) ? op_successors(op)[index] : NULL;
}

const spmd_attr *spmd_op_get_attr(const spmd_op *op, const char *name)
{
    if (!op || !name)
        return NULL;
    const spmd_attr *attr = op_attr(op, name);
    return attr || !op->extra ? attr : spmd_find_entry(op->extra->properties, name);
}

const spmd_attr *spmd_op_get_attrs(const spmd_op *op)
{
    return op ? op->attributes : NULL;
}

spmd_block *spmd_region_get_first_block(const spmd_region *region)
{
    return region ? region->first : NULL;
}

spmd_block *spmd_block_get_next(const spmd_block *block)
{
    return block ? block->next : NULL;
}

spmd_op *spmd_block_get_parent(const spmd_block *block)
{
    return block && block->region ? block->region->op : NULL;
}

spmd_op *spmd_block_get_first_op(const spmd_block *block)
{
    return block ? block->first : NULL;
}

spmd_op *spmd_block_get_last_op(const spmd_block *block)
{
    return block ? block->last : NULL;
}

size_t spmd_block_get_argument_count(const spmd_block *block)
{
    return block ? block->argument_count : 0;
}

spmd_value *spmd_block_get_argument(const spmd_block *block, size_t index)
{
    return index < spmd_block_get_argument_count(block) ? block->arguments[index] : NULL;
}

const spmd_type *spmd_value_get_type(const spmd_value *value)
{
    return value ? value->type : NULL;
}

const char *spmd_value_get_name(const spmd_value *value)
{
    return value && value->name ? value->name->text : NULL;
}

spmd_op *spmd_value_get_defining_op(const spmd_value *value)
{
    return value ? defining_op(value) : NULL;
}

size_t spmd_value_get_users(const spmd_value *value, spmd_op **users, size_t capacity)
{
    if (!value)
        return 0;
    size_t count = 0;
    FOR_EACH_USE (use, value) {
        if (users && count < capacity)
            users[count] = use->op;
        count++;
    }
    return count;
}
