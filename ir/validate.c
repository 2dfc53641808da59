/* The stages of the validity check, its messages, and symbols. */
#include "ir/validate.h"

#include "ir/print.h"
#include "ir/validator.h"

enum {
    MAX_ERRORS = 20,
    LONGEST_SPELLING = 200,
};

/* An operation that a pass or the builder made may have no location of its own. */
static struct spmd_location nearest_location(const struct spmd_op *op)
{
    while (!op->location.source && op_parent(op))
        op = op_parent(op);
    return op->location;
}

bool spmd_refuse(struct validator *validator, const struct spmd_op *op, const char *format, ...)
{
    struct spmd_text message = {.arena = validator->arena};
    va_list arguments;
    va_start(arguments, format);
    spmd_append_format_list(&message, format, arguments);
    va_end(arguments);
    bool has_name = op->kind != OP_UNKNOWN || (op->extra && op->extra->name);
    validator->last_error = NULL;
    if (validator->errors++ < MAX_ERRORS)
        validator->last_error = spmd_error(validator->context, nearest_location(op), "'%s' %s",
                                           has_name ? op_name(op) : "", spmd_finish_text(&message));
    return false;
}

bool spmd_explain(struct validator *validator, const struct spmd_op *op, const char *note)
{
    if (validator->last_error && op->location.source)
        spmd_add_note(validator->last_error, op->location, "%s", note);
    return false;
}

bool spmd_has_enough_errors(const struct validator *validator)
{
    return validator->errors >= MAX_ERRORS;
}

static const char *abridged(struct spmd_text *text)
{
    if (text->length > LONGEST_SPELLING) {
        text->length = LONGEST_SPELLING;
        append_string(text, "...");
    }
    return spmd_finish_text(text);
}

const char *spmd_spell_type(struct validator *validator, const struct spmd_type *type)
{
    struct spmd_text text = {.arena = validator->arena};
    spmd_append_type(&text, type);
    return abridged(&text);
}

const char *spmd_spell_symbol(struct validator *validator, const struct spmd_string *name)
{
    struct spmd_text text = {.arena = validator->arena};
    spmd_append_attr(&text, &(struct spmd_attr){.kind = ATTR_SYMBOL, .text = name});
    return abridged(&text);
}

const char *spmd_spell_value(struct validator *validator, const struct spmd_value *value)
{
    return value->name ? spmd_format(validator->arena, "%%%s", value->name->text) : "a value";
}

const char *spmd_spell_count(struct validator *validator, uint64_t count, const char *noun)
{
    const char *index = count == 1 ? NULL : strstr(noun, "index");
    int stem = (int)(index ? (size_t)(index - noun) : strlen(noun));
    const char *ending = index ? "indices" : "s";
    return spmd_format(validator->arena, "%llu %.*s%s", (unsigned long long)count, stem, noun,
                       count == 1 ? "" : ending);
}

/* Looks in the nearest module around `user`, and in any unknown operation on the way there. */
static const struct spmd_op *look_up(const struct validator *validator, const struct spmd_op *user,
                                     const struct spmd_string *name)
{
    const struct spmd_op *scope = validator->inner_tables.count ? op_parent(user) : NULL;
    for (; scope && scope != validator->module->op; scope = op_parent(scope)) {
        const struct spmd_map *table = spmd_map_get(&validator->inner_tables, address_key(scope));
        const struct spmd_op *found = table ? spmd_map_get(table, address_key(name)) : NULL;
        if (found || scope->kind == OP_MODULE)
            return found;
    }
    return spmd_find_symbol(validator->module, name);
}

const struct spmd_op *spmd_resolve_symbol(struct validator *validator, const struct spmd_op *user)
{
    const struct spmd_string *name = spmd_referenced_name(user);
    const struct spmd_op *found = look_up(validator, user, name);
    if (!found)
        spmd_refuse(validator, user, "refers to %s, which is not defined",
                    spmd_spell_symbol(validator, name));
    return found;
}

/* The first of the symbols with this name beside `op`, which is recorded if it is that one. */
static const struct spmd_op *record_symbol(struct validator *validator, const struct spmd_op *op,
                                           const struct spmd_string *name)
{
    const struct spmd_op *parent = op_parent(op);
    if (parent == validator->module->op)
        return spmd_find_symbol(validator->module, name);
    struct spmd_map *table = spmd_map_get(&validator->inner_tables, address_key(parent));
    if (!table) {
        table = NEW(validator->arena, struct spmd_map);
        spmd_map_put(validator->arena, &validator->inner_tables, address_key(parent), table);
    }
    if (!spmd_map_get(table, address_key(name)))
        spmd_map_put(validator->arena, table, address_key(name), op);
    return spmd_map_get(table, address_key(name));
}

/* Skips functions, which hold most operations and no symbols. */
static void check_symbols(struct validator *validator, const struct spmd_op *scope)
{
    for (uint32_t i = 0; i < scope->region_count; i++) {
        FOR_EACH_BLOCK (block, op_region(scope, i)) {
            FOR_EACH_OP (op, block) {
                const struct spmd_string *name = spmd_symbol_name(op);
                const struct spmd_op *first = name ? record_symbol(validator, op, name) : op;
                if (first != op && (scope->kind == OP_MODULE || op_has_trait(op, SYMBOL))) {
                    spmd_refuse(validator, op, "defines %s a second time",
                                spmd_spell_symbol(validator, name));
                    spmd_explain(validator, first, "the first definition is here");
                }
                if (op->kind == OP_MODULE || op->kind == OP_UNKNOWN)
                    check_symbols(validator, op);
            }
        }
    }
}

static void check_meaning(struct validator *validator)
{
    const struct spmd_op *root = validator->module->op;
    if (!spmd_check_op(validator, root) && !module_body(validator->module))
        return;
    spmd_index_symbols(validator->module);
    check_symbols(validator, root);
    FOR_EACH_NESTED_OP (op, root)
        if (!spmd_check_op(validator, op) && spmd_has_enough_errors(validator))
            break;
}

bool spmd_validate(struct spmd_module *module)
{
    struct spmd_arena *arena = spmd_create_arena(&module->context->heap);
    struct validator validator = {.module = module,
                                  .context = module->context,
                                  .arena = arena,
                                  .properties = {.context = module->context, .arena = arena}};
    spmd_check_structure(&validator);
    if (!validator.errors)
        check_meaning(&validator);
    spmd_destroy_arena(arena);
    return !validator.errors;
}
