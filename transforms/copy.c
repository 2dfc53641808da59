/* Copies are made in two steps, because a value or block may be used before it is defined. */
#include "transforms/copy.h"

#include "ir/query.h"

struct copied_op {
    const struct spmd_op *original;
    struct spmd_op *copy;
};

struct copier {
    struct spmd_arena *arena;
    struct spmd_module *into;
    /* The copies, by the ids of their originals. */
    struct spmd_value **values;
    struct spmd_block **blocks;
    VECTOR(struct copied_op) unconnected;
};

struct copier *spmd_create_copier(struct spmd_arena *arena, struct spmd_module *into,
                                  const struct spmd_module *from)
{
    struct copier *copier = NEW(arena, struct copier);
    copier->arena = arena;
    copier->into = into;
    copier->values = NEW_ARRAY(arena, struct spmd_value *, from->value_count);
    copier->blocks = NEW_ARRAY(arena, struct spmd_block *, from->block_count);
    return copier;
}

static void note_value(struct copier *copier, const struct spmd_value *value,
                       struct spmd_value *copy)
{
    copy->type = value->type;
    copy->name = value->name;
    copier->values[value->id] = copy;
}

static struct spmd_block *copy_block(struct copier *copier, const struct spmd_block *block)
{
    struct spmd_block *copy = copier->blocks[block->id] = spmd_create_block(copier->into);
    copy->name = block->name;
    for (uint32_t i = 0; i < block->argument_count; i++)
        note_value(copier, block->arguments[i], spmd_add_argument(copier->into, copy, NULL));
    FOR_EACH_OP (op, block)
        spmd_insert_op(copy, NULL, spmd_copy_op(copier, op));
    return copy;
}

struct spmd_op *spmd_copy_op(struct copier *copier, const struct spmd_op *op)
{
    struct spmd_op *copy = spmd_create_op(copier->into, op->kind, op->operand_count,
                                          op->result_count, op->region_count, op->successor_count);
    copy->attributes = op->attributes;
    copy->location = op->location;
    copy->has_written_location = op->has_written_location;
    if (op->extra)
        *spmd_ensure_extra(copier->into, copy) = *op->extra;
    for (uint32_t i = 0; i < op->result_count; i++)
        note_value(copier, op_result(op, i), op_result(copy, i));
    for (uint32_t i = 0; i < op->region_count; i++)
        FOR_EACH_BLOCK (block, op_region(op, i))
            spmd_append_block(op_region(copy, i), copy_block(copier, block));
    PUSH(copier->arena, copier->unconnected, (struct copied_op){op, copy});
    return copy;
}

void spmd_connect_copies(struct copier *copier)
{
    while (copier->unconnected.count) {
        struct copied_op pair = POP(copier->unconnected);
        for (uint32_t i = 0; i < pair.copy->operand_count; i++)
            spmd_set_operand(pair.copy, i, copier->values[op_operand(pair.original, i)->id]);
        for (uint32_t i = 0; i < pair.copy->successor_count; i++)
            op_successors(pair.copy)[i] = copier->blocks[op_successors(pair.original)[i]->id];
    }
}

struct renamer {
    struct spmd_context *context;
    struct spmd_arena *arena;
    const struct spmd_map *names;
    struct spmd_map done; /* Attributes share their parts, so each is looked at once. */
};

static const struct spmd_attr *rename_in_attr(struct renamer *renamer, const struct spmd_attr *attr)
{
    if (!attr ||
        (attr->kind != ATTR_SYMBOL && attr->kind != ATTR_ARRAY && attr->kind != ATTR_DICTIONARY))
        return attr;
    const struct spmd_attr *result = spmd_map_get(&renamer->done, address_key(attr));
    if (result)
        return result;
    struct spmd_attr changed = *attr;
    if (attr->kind == ATTR_SYMBOL) {
        const struct spmd_string *name = spmd_map_get(renamer->names, address_key(attr->text));
        changed.text = name ? name : attr->text;
    } else if (attr->kind == ATTR_ARRAY) {
        const struct spmd_attr **elements =
            NEW_ARRAY(renamer->arena, const struct spmd_attr *, attr->count);
        for (uint32_t i = 0; i < attr->count; i++)
            elements[i] = rename_in_attr(renamer, attr->elements[i]);
        changed.elements = elements;
    } else {
        struct spmd_named_attr *entries =
            NEW_ARRAY(renamer->arena, struct spmd_named_attr, attr->count);
        for (uint32_t i = 0; i < attr->count; i++)
            entries[i] = (struct spmd_named_attr){attr->entries[i].name,
                                                  rename_in_attr(renamer, attr->entries[i].value)};
        changed.entries = entries;
    }
    result = spmd_intern_attr(renamer->context, &changed);
    spmd_map_put(renamer->arena, &renamer->done, address_key(attr), result);
    return result;
}

static void rename_references(struct renamer *renamer, struct spmd_op *op)
{
    op->attributes = rename_in_attr(renamer, op->attributes);
    if (op->extra)
        op->extra->properties = rename_in_attr(renamer, op->extra->properties);
}

void spmd_rename_symbols(struct spmd_module *module, struct spmd_arena *scratch, struct spmd_op *op,
                         const struct spmd_map *names)
{
    struct renamer renamer = {.context = module->context, .arena = scratch, .names = names};
    const struct spmd_string *name = spmd_map_get(names, address_key(spmd_symbol_name(op)));
    if (name) {
        const struct spmd_attr **holder =
            op_attr(op, "sym_name") ? &op->attributes : &op->extra->properties;
        *holder = spmd_with_entry(module->context, *holder, "sym_name",
                                  spmd_string_attr(module->context, name));
    }
    rename_references(&renamer, op);
    FOR_EACH_NESTED_OP (inner, op)
        rename_references(&renamer, inner);
}
