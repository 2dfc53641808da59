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

/* A symbol of a nested module or an unknown operation, while the check is within that. */
struct inner_symbol {
    const struct spmd_op *op;
    const struct spmd_op *module;
    struct inner_symbol *hidden;
};

/* Looks in the nearest module, and in any unknown operation on the way there. */
static const struct spmd_op *look_up(const struct validator *validator,
                                     const struct spmd_string *name)
{
    const struct inner_symbol *inner = spmd_map_get(&validator->inner_symbols, address_key(name));
    if (inner && inner->module == validator->nearest_module)
        return inner->op;
    bool is_outermost = validator->nearest_module == validator->module->op;
    return is_outermost ? spmd_find_symbol(validator->module, name) : NULL;
}

const struct spmd_op *spmd_resolve_symbol(struct validator *validator, const struct spmd_op *user)
{
    const struct spmd_string *name = spmd_referenced_name(user);
    const struct spmd_op *found = look_up(validator, name);
    if (!found)
        spmd_refuse(validator, user, "refers to %s, which is not defined",
                    spmd_spell_symbol(validator, name));
    return found;
}

static void declare_symbol(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_string *name = spmd_symbol_name(op);
    if (!name)
        return;
    const struct spmd_op *scope = op_parent(op);
    const struct spmd_op *first = look_up(validator, name);
    if (!first || op_parent(first) != scope) {
        struct inner_symbol *symbol = NEW(validator->arena, struct inner_symbol);
        *symbol = (struct inner_symbol){op, validator->nearest_module,
                                        spmd_map_get(&validator->inner_symbols, address_key(name))};
        spmd_map_put(validator->arena, &validator->inner_symbols, address_key(name), symbol);
    } else if (first != op && (scope->kind == OP_MODULE || op_has_trait(op, SYMBOL))) {
        spmd_refuse(validator, op, "defines %s a second time", spmd_spell_symbol(validator, name));
        spmd_explain(validator, first, "the first definition is here");
    }
}

static void forget_symbol(struct validator *validator, const struct spmd_op *op)
{
    uint64_t key = address_key(spmd_symbol_name(op));
    const struct inner_symbol *symbol = spmd_map_get(&validator->inner_symbols, key);
    if (symbol && symbol->op == op && symbol->hidden)
        spmd_map_put(validator->arena, &validator->inner_symbols, key, symbol->hidden);
    else if (symbol && symbol->op == op)
        spmd_map_remove(&validator->inner_symbols, key);
}

static void visit_children(struct validator *validator, const struct spmd_op *scope,
                           void (*visit)(struct validator *, const struct spmd_op *))
{
    for (uint32_t i = 0; i < scope->region_count; i++)
        FOR_EACH_BLOCK (block, op_region(scope, i))
            for (const struct spmd_op *op = block->first; op && !spmd_has_enough_errors(validator);
                 op = op->next)
                visit(validator, op);
}

static void check_tree(struct validator *validator, const struct spmd_op *root);

static void check_scope(struct validator *validator, const struct spmd_op *scope)
{
    const struct spmd_op *outer = validator->nearest_module;
    if (scope->kind == OP_MODULE)
        validator->nearest_module = scope;
    visit_children(validator, scope, declare_symbol);
    visit_children(validator, scope, check_tree);
    if (validator->inner_symbols.count)
        visit_children(validator, scope, forget_symbol);
    validator->nearest_module = outer;
}

static void check_tree(struct validator *validator, const struct spmd_op *root)
{
    spmd_check_op(validator, root);
    if (root->kind == OP_MODULE || root->kind == OP_UNKNOWN) {
        check_scope(validator, root);
        return;
    }
    /* Functions hold most operations, and no symbols. */
    FOR_EACH_NESTED_OP (op, root)
        if (!spmd_check_op(validator, op) && spmd_has_enough_errors(validator))
            break;
}

static void check_meaning(struct validator *validator)
{
    const struct spmd_op *root = validator->module->op;
    if (!spmd_check_op(validator, root) && !module_body(validator->module))
        return;
    spmd_index_symbols(validator->module);
    check_scope(validator, root);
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
