/* The C names and the linkage of functions and globals. */
#include "lowering/emitter.h"

const struct spmd_op *spmd_find_referenced(const struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_string *name = spmd_referenced_name(op);
    return name ? spmd_find_symbol(emitter->module, name) : NULL;
}

struct c_symbol *spmd_find_c_symbol(const struct emitter *emitter, const struct spmd_op *symbol)
{
    return spmd_map_get(&emitter->symbols, address_key(symbol));
}

/* The name goes to the assembler, for which other characters have a meaning. */
static bool is_linker_name(const struct spmd_string *name)
{
    for (size_t i = 0; i < name->length; i++)
        if (!is_word_character(name->text[i]) && (i == 0 || name->text[i] != '.'))
            return false;
    return name->length && !(name->text[0] >= '0' && name->text[0] <= '9');
}

bool spmd_is_defined_here(const struct spmd_op *symbol)
{
    if (symbol->kind == OP_GLOBAL)
        return op_attr(symbol, "initial_value") != NULL;
    if (symbol->region_count && op_body(symbol, 0))
        return true;
    return symbol->kind == OP_LLVM_GLOBAL &&
           (op_attr(symbol, "value") || !spmd_symbol_is_public(symbol));
}

/* A whole program exports nothing, lest one of its functions replace one of libc's. */
bool spmd_is_file_local(const struct emitter *emitter, const struct spmd_op *symbol)
{
    return spmd_is_defined_here(symbol) && (emitter->entry || !spmd_symbol_is_public(symbol) ||
                                            !is_linker_name(spmd_symbol_name(symbol)));
}

static bool is_entry(const struct spmd_op *op)
{
    return op_is_function(op) && op_body(op, 0) && string_is(spmd_symbol_name(op), "main");
}

static void name_symbol(struct emitter *emitter, const struct spmd_op *op)
{
    const char *hint = is_entry(op) ? "program_main" : spmd_symbol_name(op)->text;
    struct c_symbol *symbol = NEW(emitter->arena, struct c_symbol);
    symbol->name = spmd_claim_c_name(&emitter->names, SCOPE_FILE, hint);
    if (op_is_function(op) && !op_body(op, 0))
        symbol->name =
            spmd_claim_c_name(&emitter->names, SCOPE_FILE, FORMAT(emitter, "c_%s", hint));
    symbol->is_referenced = is_entry(op);
    spmd_map_put(emitter->arena, &emitter->symbols, address_key(op), symbol);
}

/* Symbols that the linker sees come first, so that no static one gets their name and hides them. */
void spmd_name_symbols(struct emitter *emitter)
{
    const struct spmd_block *body = module_body(emitter->module);
    FOR_EACH_OP (op, body)
        if (is_entry(op))
            emitter->entry = op;
    FOR_EACH_OP (op, body)
        if (spmd_symbol_name(op) && !spmd_is_file_local(emitter, op))
            name_symbol(emitter, op);
    FOR_EACH_OP (op, body)
        if (spmd_symbol_name(op) && spmd_is_file_local(emitter, op))
            name_symbol(emitter, op);
}

const char *spmd_spell_linkage(struct emitter *emitter, const struct spmd_op *symbol,
                               const char *declarator)
{
    const struct c_symbol *known = spmd_find_c_symbol(emitter, symbol);
    const struct spmd_string *name = spmd_symbol_name(symbol);
    if (spmd_is_file_local(emitter, symbol))
        return FORMAT(emitter, "%sstatic %s", known->is_referenced ? "" : "SPMD_UNUSED ",
                      declarator);
    if (!is_linker_name(name))
        spmd_refuse_op(emitter,
                       "the name of an external symbol may hold only letters, digits, '_' and '.'");
    bool is_defined = spmd_is_defined_here(symbol);
    if (is_defined && string_is(name, known->name))
        return declarator;
    return FORMAT(emitter, "%s%s SPMD_SYMBOL(\"%s\")", is_defined ? "" : "extern ", declarator,
                  name->text);
}
