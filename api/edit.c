/* Changing the parts of a module. Each change keeps the links between the parts sound, and leaves
 * the rest to the validity check. */
#include "api/module.h"

/* The arguments and the outcome of any edit. */
struct edit {
    spmd_op *op;
    spmd_region *region;
    spmd_block *block;
    spmd_value *value;
    spmd_value *replacement;
    const spmd_type *type;
    const spmd_attr *attr;
    const char *name;
    size_t index;
};

/* None of the edits can be interrupted half done. */
static spmd_status note_change(spmd_module *module)
{
    spmd_forget_analysis(module);
    module->state = MODULE_UNCHECKED;
    return SPMD_OK;
}

static spmd_status add_block(spmd_module *module, void *argument)
{
    struct edit *edit = argument;
    if (!edit->region)
        return spmd_refuse_null(module->context, "region");
    if (spmd_require_op(module, edit->region->op))
        return SPMD_ERROR_MISUSE;
    if (edit->region->op == module->ir->op)
        return spmd_fail(module->context, SPMD_ERROR_MISUSE, "a module has only one block");
    edit->block = spmd_create_block(module->ir);
    spmd_append_block(edit->region, edit->block);
    return note_change(module);
}

spmd_block *spmd_region_add_block(spmd_module *module, spmd_region *region)
{
    struct edit edit = {.region = region};
    spmd_run_module_call(module, add_block, &edit);
    return edit.block;
}

static spmd_status add_argument(spmd_module *module, void *argument)
{
    struct edit *edit = argument;
    if (!edit->type)
        return spmd_refuse_null(module->context, "argument's type");
    if (spmd_require_block(module, edit->block))
        return SPMD_ERROR_MISUSE;
    edit->value = spmd_add_argument(module->ir, edit->block, edit->type);
    return note_change(module);
}

spmd_value *spmd_block_add_argument(spmd_module *module, spmd_block *block, const spmd_type *type)
{
    struct edit edit = {.block = block, .type = type};
    spmd_run_module_call(module, add_argument, &edit);
    return edit.value;
}

static spmd_status set_attr(spmd_module *module, void *argument)
{
    const struct edit *edit = argument;
    if (!edit->name || !*edit->name)
        return spmd_fail(module->context, SPMD_ERROR_MISUSE, "an attribute needs a name");
    if (spmd_require_op(module, edit->op))
        return SPMD_ERROR_MISUSE;
    struct spmd_op_extra *extra = edit->op->extra;
    if (extra && spmd_find_entry(extra->properties, edit->name))
        extra->properties =
            spmd_with_entry(module->ir->context, extra->properties, edit->name, edit->attr);
    else
        spmd_set_attr(module->ir, edit->op, edit->name, edit->attr);
    return note_change(module);
}

spmd_status spmd_op_set_attr(spmd_module *module, spmd_op *op, const char *name,
                             const spmd_attr *value)
{
    return spmd_run_module_call(module, set_attr,
                                &(struct edit){.op = op, .name = name, .attr = value});
}

static spmd_status set_operand(spmd_module *module, void *argument)
{
    const struct edit *edit = argument;
    if (spmd_require_op(module, edit->op) || spmd_require_value(module, edit->value))
        return SPMD_ERROR_MISUSE;
    if (edit->index >= edit->op->operand_count)
        return spmd_fail(module->context, SPMD_ERROR_MISUSE, "this '%s' has no operand %zu",
                         op_name(edit->op), edit->index);
    spmd_set_operand(edit->op, (uint32_t)edit->index, edit->value);
    return note_change(module);
}

spmd_status spmd_op_set_operand(spmd_module *module, spmd_op *op, size_t index, spmd_value *value)
{
    return spmd_run_module_call(module, set_operand,
                                &(struct edit){.op = op, .index = index, .value = value});
}

static spmd_status replace_uses(spmd_module *module, void *argument)
{
    const struct edit *edit = argument;
    if (spmd_require_value(module, edit->value) || spmd_require_value(module, edit->replacement))
        return SPMD_ERROR_MISUSE;
    spmd_replace_uses(edit->value, edit->replacement);
    return note_change(module);
}

spmd_status spmd_value_replace_uses(spmd_module *module, spmd_value *from, spmd_value *to)
{
    return spmd_run_module_call(module, replace_uses,
                                &(struct edit){.value = from, .replacement = to});
}

static bool is_used_outside(const struct spmd_op *root, const struct spmd_value *value)
{
    FOR_EACH_USE (use, value)
        if (!spmd_holds_op(root, use->op))
            return true;
    return false;
}

/* In a module that is invalid for now, even the arguments of inner blocks can be used outside. */
static bool defines_used_value(const struct spmd_op *root, const struct spmd_op *op)
{
    for (uint32_t i = 0; i < op->result_count; i++)
        if (is_used_outside(root, op_result(op, i)))
            return true;
    for (uint32_t region = 0; region < op->region_count; region++)
        FOR_EACH_BLOCK (block, op_region(op, region))
            for (uint32_t i = 0; i < block->argument_count; i++)
                if (is_used_outside(root, block->arguments[i]))
                    return true;
    return false;
}

static spmd_status erase(spmd_module *module, void *argument)
{
    spmd_op *root = argument;
    if (spmd_require_op(module, root))
        return SPMD_ERROR_MISUSE;
    if (root == module->ir->op)
        return spmd_fail(module->context, SPMD_ERROR_MISUSE,
                         "the module's own operation cannot be erased");
    for (const struct spmd_op *op = root; op; op = spmd_next_nested_op(root, op))
        if (defines_used_value(root, op))
            return spmd_fail(module->context, SPMD_ERROR_MISUSE,
                             "a value that this '%s' defines is still used", op_name(root));
    spmd_erase_op(root);
    return note_change(module);
}

spmd_status spmd_op_erase(spmd_module *module, spmd_op *op)
{
    return spmd_run_module_call(module, erase, op);
}
