/* Linking: everything is checked first, so that a refused module changes nothing. */
#include "transforms/link.h"

#include "ir/print.h"
#include "ir/query.h"
#include "transforms/copy.h"

/* Of two symbols with one name, the stronger is kept. */
enum strength {
    STRENGTH_DECLARED,
    STRENGTH_BORROWED, /* A copy of a definition that exists elsewhere. */
    STRENGTH_WEAK,
    STRENGTH_DEFINED,
};

static const struct {
    const char *spelling;
    enum strength strength;
} linkages[] = {
    {"#llvm.linkage<available_externally>", STRENGTH_BORROWED},
    {"#llvm.linkage<common>", STRENGTH_WEAK},
    {"#llvm.linkage<linkonce>", STRENGTH_WEAK},
    {"#llvm.linkage<linkonce_odr>", STRENGTH_WEAK},
    {"#llvm.linkage<weak>", STRENGTH_WEAK},
    {"#llvm.linkage<weak_odr>", STRENGTH_WEAK},
};

struct linker {
    struct spmd_module *into;
    const struct spmd_module *from;
    struct spmd_arena *arena;
    /* From old names to new ones. */
    struct spmd_map renamed_in_into;
    struct spmd_map renamed_in_from;
};

static bool is_declaration(const struct spmd_op *op)
{
    if (op->kind == OP_GLOBAL)
        return !op_attr(op, "initial_value");
    if (op->kind == OP_LLVM_GLOBAL)
        return !op_attr(op, "value") && !op_body(op, 0) && spmd_symbol_is_public(op);
    return op_is_function(op) && !op_body(op, 0);
}

/* MLIR has declarations marked private, though they name another module's symbol. */
static bool is_local(const struct spmd_op *op)
{
    return !is_declaration(op) && !spmd_symbol_is_public(op);
}

static enum strength strength_of(const struct spmd_op *op)
{
    const struct spmd_attr *linkage = op_attr(op, "linkage");
    if (!linkage)
        linkage = op_attr(op, "llvm.linkage");
    if (is_declaration(op))
        return STRENGTH_DECLARED;
    for (size_t i = 0; linkage && i < COUNT_OF(linkages); i++)
        if (string_is(linkage->text, linkages[i].spelling))
            return linkages[i].strength;
    return STRENGTH_DEFINED;
}

static const struct spmd_type *symbol_type(const struct spmd_op *op)
{
    if (op_is_function(op))
        return function_type(op);
    if (op->kind == OP_GLOBAL || op->kind == OP_LLVM_GLOBAL)
        return op_attr(op, op->kind == OP_GLOBAL ? "type" : "global_type")->type;
    return NULL;
}

static const char *describe_symbol(struct linker *linker, const struct spmd_op *op)
{
    struct spmd_text text = {.arena = linker->arena};
    spmd_append_format(&text, "'%s'", op_name(op));
    if (symbol_type(op)) {
        append_string(&text, " of type '");
        spmd_append_type(&text, symbol_type(op));
        append_char(&text, '\'');
    }
    return spmd_finish_text(&text);
}

static bool types_agree(const struct spmd_op *old, const struct spmd_op *added)
{
    /* Users of an LLVM global see only its address, and C may declare it without its size. */
    bool is_loose = old->kind == OP_LLVM_GLOBAL && (is_declaration(old) || is_declaration(added));
    return old->kind == added->kind && (is_loose || symbol_type(old) == symbol_type(added));
}

static bool check_pair(struct linker *linker, const struct spmd_op *old,
                       const struct spmd_op *added)
{
    struct spmd_context *context = linker->into->context;
    const char *name = spmd_symbol_name(added)->text;
    if (strength_of(old) == STRENGTH_DEFINED && strength_of(added) == STRENGTH_DEFINED) {
        spmd_add_note(spmd_error(context, added->location, "'@%s' is defined twice", name),
                      old->location, "the other definition is here");
        return false;
    }
    if (!types_agree(old, added)) {
        spmd_add_note(spmd_error(context, added->location,
                                 "'@%s' is a %s here, which does not match another module", name,
                                 describe_symbol(linker, added)),
                      old->location, "there it is a %s", describe_symbol(linker, old));
        return false;
    }
    return true;
}

/* The part before the number tells names apart, so only those of the two modules can be taken. The
 * numbers start high enough that linking many modules does not try the same ones again. */
static const struct spmd_string *fresh_name(struct linker *linker, const struct spmd_string *name)
{
    struct spmd_text text = {.arena = linker->arena};
    for (int64_t number = (int64_t)linker->into->symbols.count;; number++) {
        text.length = 0;
        append_bytes(&text, name->text, name->length);
        append_char(&text, '.');
        spmd_append_integer(&text, number);
        const struct spmd_string *fresh =
            spmd_intern(linker->into->context, text.bytes, text.length);
        if (!spmd_find_symbol(linker->into, fresh) && !spmd_find_symbol(linker->from, fresh))
            return fresh;
    }
}

static struct spmd_op *namesake(const struct linker *linker, const struct spmd_op *added)
{
    const struct spmd_string *name = spmd_symbol_name(added);
    return name ? spmd_find_symbol(linker->into, name) : NULL;
}

static bool resolve_symbols(struct linker *linker)
{
    bool succeeded = true;
    FOR_EACH_OP (added, module_body(linker->from)) {
        const struct spmd_op *old = namesake(linker, added);
        const struct spmd_string *name = spmd_symbol_name(added);
        if (old && (is_local(added) || is_local(old)))
            spmd_map_put(linker->arena,
                         is_local(added) ? &linker->renamed_in_from : &linker->renamed_in_into,
                         address_key(name), fresh_name(linker, name));
        else if (old && !check_pair(linker, old, added))
            succeeded = false;
    }
    return succeeded;
}

static const char *describe_attr(struct linker *linker, const struct spmd_attr *attr)
{
    struct spmd_text text = {.arena = linker->arena};
    spmd_append_attr(&text, attr);
    return spmd_finish_text(&text);
}

static bool check_models(struct linker *linker)
{
    const struct spmd_attr *old = op_attr(linker->into->op, "spmd.models");
    const struct spmd_attr *added = op_attr(linker->from->op, "spmd.models");
    if (!old || !added || old == added)
        return true;
    spmd_add_note(spmd_error(linker->into->context, linker->from->op->location,
                             "'spmd.models' is %s here, which does not match another module",
                             describe_attr(linker, added)),
                  linker->into->op->location, "there it is %s", describe_attr(linker, old));
    return false;
}

static const struct spmd_attr *unite_lists(struct linker *linker, const struct spmd_attr *old,
                                           const struct spmd_attr *added)
{
    const struct spmd_attr *lists[] = {old, added};
    VECTOR(const struct spmd_attr *) united = {0};
    struct spmd_map seen = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (uint32_t j = 0; lists[i]->kind == ATTR_ARRAY && j < lists[i]->count; j++) {
            const struct spmd_attr *element = lists[i]->elements[j];
            if (!spmd_map_get(&seen, address_key(element)))
                PUSH(linker->arena, united, element);
            spmd_map_put(linker->arena, &seen, address_key(element), element);
        }
    struct spmd_attr list = {
        .kind = ATTR_ARRAY, .count = (uint32_t)united.count, .elements = united.items};
    return spmd_intern_attr(linker->into->context, &list);
}

/* Of any other attribute that both modules have, the first module's stays. */
static void merge_attributes(struct linker *linker)
{
    const struct spmd_attr *attributes = linker->from->op->attributes;
    for (uint32_t i = 0; attributes && i < attributes->count; i++) {
        const struct spmd_named_attr *entry = &attributes->entries[i];
        const struct spmd_attr *value = op_attr(linker->into->op, entry->name->text);
        if (!value)
            value = entry->value;
        else if (string_is(entry->name, "spmd.link"))
            value = unite_lists(linker, value, entry->value);
        spmd_set_attr(linker->into, linker->into->op, entry->name->text, value);
    }
}

static void copy_symbols(struct linker *linker)
{
    struct spmd_module *into = linker->into;
    struct copier *copier = spmd_create_copier(linker->arena, into, linker->from);
    if (linker->renamed_in_into.count)
        FOR_EACH_OP (op, module_body(into))
            spmd_rename_symbols(into, linker->arena, op, &linker->renamed_in_into);
    FOR_EACH_OP (added, module_body(linker->from)) {
        struct spmd_op *old = namesake(linker, added);
        bool meets = old && !is_local(old) && !is_local(added);
        if (meets && strength_of(old) >= strength_of(added))
            continue;
        struct spmd_op *copy = spmd_copy_op(copier, added);
        if (linker->renamed_in_from.count)
            spmd_rename_symbols(into, linker->arena, copy, &linker->renamed_in_from);
        spmd_insert_op(module_body(into), meets ? old : NULL, copy);
        if (meets)
            spmd_erase_op(old);
    }
    spmd_connect_copies(copier);
    spmd_index_symbols(into);
}

bool spmd_link_modules(struct spmd_module *into, const struct spmd_module *from)
{
    struct linker linker = {
        .into = into, .from = from, .arena = spmd_create_arena(&into->context->heap)};
    bool succeeded = check_models(&linker);
    succeeded &= resolve_symbols(&linker);
    if (succeeded) {
        merge_attributes(&linker);
        copy_symbols(&linker);
    }
    spmd_destroy_arena(linker.arena);
    return succeeded;
}
