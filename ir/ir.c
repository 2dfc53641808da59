#include "ir/ir.h"

#include "ir/prefetch.h"
#include "support/limits.h"

#include <assert.h>

static_assert(OP_KIND_COUNT <= 1 << 9, "every kind must fit its bit-field, which may be signed");

struct spmd_module *spmd_create_module(struct spmd_context *context)
{
    struct spmd_arena *arena = spmd_create_arena(&context->heap);
    struct spmd_module *module = NEW(arena, struct spmd_module);
    module->context = context;
    module->arena = arena;
    module->op = spmd_create_op(module, OP_MODULE, 0, 0, 1, 0);
    spmd_append_block(op_region(module->op, 0), spmd_create_block(module));
    return module;
}

void spmd_destroy_module(struct spmd_module *module)
{
    if (module)
        spmd_destroy_arena(module->arena);
}

/* The first operation in `block`, in a later block of its region, or in a later region. */
static struct spmd_op *first_op_from(const struct spmd_region *region,
                                     const struct spmd_block *block)
{
    const struct spmd_region *last = op_region(region->op, region->op->region_count - 1);
    for (;; block = (++region)->first) {
        for (; block; block = block->next)
            if (block->first)
                return block->first;
        if (region == last)
            return NULL;
    }
}

struct spmd_op *spmd_next_nested_op(const struct spmd_op *root, const struct spmd_op *op)
{
    prefetch_later_ops(op);
    struct spmd_op *next =
        op->region_count ? first_op_from(op_region(op, 0), op_body(op, 0)) : NULL;
    for (; !next && op != root; op = op->block->region->op)
        next = op->next ? op->next : first_op_from(op->block->region, op->block->next);
    return next;
}

static uint32_t take_id(struct spmd_module *module, uint32_t *count)
{
    if (*count >= MAX_COUNT)
        spmd_refuse_count(&module->context->heap);
    return (*count)++;
}

struct spmd_op *spmd_create_op(struct spmd_module *module, enum op_kind kind,
                               uint32_t operand_count, uint32_t result_count, uint32_t region_count,
                               uint32_t successor_count)
{
    if (region_count > MAX_OP_REGIONS)
        spmd_out_of_memory(&module->context->heap);
    size_t size = sizeof(struct spmd_op) + result_count * sizeof(struct spmd_value) +
                  region_count * sizeof(struct spmd_region) +
                  successor_count * sizeof(struct spmd_block *) +
                  operand_count * sizeof(struct spmd_use);
    struct spmd_op *op = spmd_allocate(module->arena, size);
    op->kind = kind;
    op->id = take_id(module, &module->op_count);
    op->operand_count = operand_count;
    op->result_count = result_count;
    op->region_count = region_count & MAX_OP_REGIONS;
    op->successor_count = successor_count;
    op->operands = (struct spmd_use *)(op_successors(op) + successor_count);
    for (uint32_t i = 0; i < result_count; i++)
        *op_result(op, i) = (struct spmd_value){
            .op = op, .id = take_id(module, &module->value_count), .index = i & INT32_MAX};
    for (uint32_t i = 0; i < region_count; i++)
        op_region(op, i)->op = op;
    return op;
}

struct spmd_op_extra *spmd_ensure_extra(struct spmd_module *module, struct spmd_op *op)
{
    if (!op->extra)
        op->extra = NEW(module->arena, struct spmd_op_extra);
    return op->extra;
}

void spmd_set_operand(struct spmd_op *op, uint32_t index, struct spmd_value *value)
{
    struct spmd_use *use = &op->operands[index];
    if (use->value) {
        *use->link = use->next;
        if (use->next)
            use->next->link = use->link;
    }
    *use = (struct spmd_use){.value = value, .op = op};
    if (!value)
        return;
    use->next = value->first_use;
    use->link = &value->first_use;
    if (use->next)
        use->next->link = &use->next;
    value->first_use = use;
}

static void drop_operands(struct spmd_op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        spmd_set_operand(op, i, NULL);
}

void spmd_set_operands(struct spmd_module *module, struct spmd_op *op,
                       struct spmd_value *const *values, uint32_t count)
{
    struct spmd_use *operands =
        count > op->operand_count ? NEW_ARRAY(module->arena, struct spmd_use, count) : op->operands;
    drop_operands(op);
    op->operands = operands;
    op->operand_count = count;
    for (uint32_t i = 0; i < count; i++)
        spmd_set_operand(op, i, values[i]);
}

void spmd_set_attr(struct spmd_module *module, struct spmd_op *op, const char *name,
                   const struct spmd_attr *value)
{
    op->attributes = spmd_with_entry(module->context, op->attributes, name, value);
}

void spmd_replace_uses(struct spmd_value *from, struct spmd_value *to)
{
    while (from != to && from->first_use) {
        struct spmd_use *use = from->first_use;
        spmd_set_operand(use->op, (uint32_t)(use - use->op->operands), to);
    }
}

void spmd_insert_op(struct spmd_block *block, struct spmd_op *before, struct spmd_op *op)
{
    assert(!op->block && (!before || before->block == block));
    op->block = block;
    op->next = before;
    op->previous = before ? before->previous : block->last;
    *(op->previous ? &op->previous->next : &block->first) = op;
    *(before ? &before->previous : &block->last) = op;
}

void spmd_detach_op(struct spmd_op *op)
{
    if (!op->block)
        return;
    *(op->previous ? &op->previous->next : &op->block->first) = op->next;
    *(op->next ? &op->next->previous : &op->block->last) = op->previous;
    op->block = NULL;
    op->previous = op->next = NULL;
}

void spmd_erase_op(struct spmd_op *op)
{
    spmd_detach_op(op);
    drop_operands(op);
    FOR_EACH_NESTED_OP (inner, op)
        drop_operands(inner);
}

struct spmd_block *spmd_create_block(struct spmd_module *module)
{
    struct spmd_block *block = NEW(module->arena, struct spmd_block);
    block->id = take_id(module, &module->block_count);
    return block;
}

void spmd_append_block(struct spmd_region *region, struct spmd_block *block)
{
    assert(!block->region);
    block->region = region;
    block->previous = region->last;
    *(region->last ? &region->last->next : &region->first) = block;
    region->last = block;
}

void spmd_detach_block(struct spmd_block *block)
{
    if (!block->region)
        return;
    *(block->previous ? &block->previous->next : &block->region->first) = block->next;
    *(block->next ? &block->next->previous : &block->region->last) = block->previous;
    block->region = NULL;
    block->previous = block->next = NULL;
}

struct spmd_value *spmd_add_argument(struct spmd_module *module, struct spmd_block *block,
                                     const struct spmd_type *type)
{
    uint32_t count = block->argument_count;
    /* The capacity is the next power of two, so it need not be stored. */
    if ((count & (count - 1)) == 0) {
        struct spmd_value **arguments =
            NEW_ARRAY(module->arena, struct spmd_value *, count ? 2 * (size_t)count : 1);
        for (uint32_t i = 0; i < count; i++)
            arguments[i] = block->arguments[i];
        block->arguments = arguments;
    }
    struct spmd_value *value = NEW(module->arena, struct spmd_value);
    *value = (struct spmd_value){.type = type,
                                 .block = block,
                                 .id = take_id(module, &module->value_count),
                                 .index = count & INT32_MAX,
                                 .is_argument = true};
    block->arguments[block->argument_count++] = value;
    return value;
}

void spmd_move_blocks(struct spmd_region *to, struct spmd_region *from)
{
    while (from->first) {
        struct spmd_block *block = from->first;
        spmd_detach_block(block);
        spmd_append_block(to, block);
    }
}
