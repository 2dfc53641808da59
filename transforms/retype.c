#include "transforms/retype.h"

struct retyper {
    struct spmd_module *module;
    struct spmd_arena *arena;
    type_replacer *replace;
    struct spmd_map known;
    VECTOR(struct spmd_op *) changed_casts;
};

static const struct spmd_type *new_type(struct retyper *retyper, const struct spmd_type *type);

static const struct spmd_type *with_new_parts(struct retyper *retyper, const struct spmd_type *type)
{
    const struct spmd_type **members =
        NEW_ARRAY(retyper->arena, const struct spmd_type *, type->member_count);
    for (uint32_t i = 0; i < type->member_count; i++)
        members[i] = new_type(retyper, type->members[i]);
    struct spmd_type description = *type;
    description.members = members;
    description.element = type->element ? new_type(retyper, type->element) : NULL;
    return spmd_intern_type(retyper->module->context, &description);
}

/* Recurses no deeper than MAX_TYPE_DEPTH. */
static const struct spmd_type *new_type(struct retyper *retyper, const struct spmd_type *type)
{
    if (type->kind != TYPE_OPAQUE && !type->element && !type->member_count)
        return type;
    const struct spmd_type *result = spmd_map_get(&retyper->known, address_key(type));
    if (result)
        return result;
    result = type->kind == TYPE_OPAQUE ? retyper->replace(retyper->module->context, type)
                                       : with_new_parts(retyper, type);
    spmd_map_put(retyper->arena, &retyper->known, address_key(type), result);
    return result;
}

static void retype_value(struct retyper *retyper, struct spmd_value *value)
{
    const struct spmd_type *type = new_type(retyper, value->type);
    if (type == value->type)
        return;
    value->type = type;
    if (defining_op(value) && value->op->kind == OP_CONVERSION_CAST)
        PUSH(retyper->arena, retyper->changed_casts, value->op);
    FOR_EACH_USE (use, value)
        if (use->op->kind == OP_CONVERSION_CAST)
            PUSH(retyper->arena, retyper->changed_casts, use->op);
}

static void retype_attributes(struct retyper *retyper, struct spmd_op *op)
{
    struct spmd_context *context = retyper->module->context;
    const struct spmd_attr *old = op->attributes;
    struct spmd_named_attr *entries = NULL;
    for (uint32_t i = 0; old && i < old->count; i++) {
        const struct spmd_attr *value = old->entries[i].value;
        if (!value->type || new_type(retyper, value->type) == value->type)
            continue;
        if (!entries)
            entries = spmd_copy(retyper->arena, old->entries, old->count * sizeof *entries);
        struct spmd_attr description = *value;
        description.type = new_type(retyper, value->type);
        entries[i].value = spmd_intern_attr(context, &description);
    }
    if (entries)
        op->attributes = spmd_dictionary_attr(context, entries, old->count);
}

static void retype_op(struct retyper *retyper, struct spmd_op *op)
{
    retype_attributes(retyper, op);
    for (uint32_t i = 0; i < op->result_count; i++)
        retype_value(retyper, op_result(op, i));
    for (uint32_t i = 0; i < op->region_count; i++)
        FOR_EACH_BLOCK (block, op_region(op, i))
            for (uint32_t j = 0; j < block->argument_count; j++)
                retype_value(retyper, block->arguments[j]);
}

static void remove_if_idle(struct spmd_op *cast)
{
    if (!cast->block || cast->operand_count != 1 || cast->result_count != 1)
        return;
    struct spmd_value *source = op_operand(cast, 0);
    /* In a block that nothing reaches, a cast may be its own operand. */
    if (source->type != op_result(cast, 0)->type || source == op_result(cast, 0))
        return;
    spmd_replace_uses(op_result(cast, 0), source);
    spmd_erase_op(cast);
}

void spmd_replace_opaque_types(struct spmd_module *module, type_replacer *replace)
{
    struct retyper retyper = {
        .module = module, .arena = spmd_create_arena(&module->context->heap), .replace = replace};
    FOR_EACH_NESTED_OP (op, module->op)
        retype_op(&retyper, op);
    for (size_t i = 0; i < retyper.changed_casts.count; i++)
        remove_if_idle(retyper.changed_casts.items[i]);
    spmd_destroy_arena(retyper.arena);
}
