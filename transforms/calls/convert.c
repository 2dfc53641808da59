/* Finds the calls of declared functions that a library has a row for, and replaces them. */
#include "transforms/calls/convert.h"

#include "ir/query.h"
#include "transforms/calls/make.h"
#include "transforms/unify_models.h"

#define IS_MODELLED "spmd.is_modelled"

/* In the order in which they take model numbers. */
static const struct call_library *const libraries[] = {
    &spmd_mpi_library,
    &spmd_shmem_library,
    &spmd_nccl_library,
    &spmd_annotation_library,
};

struct declaration {
    const struct spmd_op *op;
    const struct call_row *row;
    const struct spmd_string
        *wrapper; /* The function that stands for it where it has an address. */
};

/* ---- Cleaning up ---- */

static void note_orphan(struct conversion *conversion, const struct spmd_op *op)
{
    const struct spmd_string *name = spmd_referenced_name(op);
    if (name)
        spmd_map_put(conversion->arena, &conversion->orphans, address_key(name), name);
}

void spmd_discard_op(struct conversion *conversion, struct spmd_op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (defining_op(op_operand(op, i)))
            PUSH(conversion->arena, conversion->leftovers, op_operand(op, i)->op);
    note_orphan(conversion, op);
    spmd_erase_op(op);
}

static void note_built(struct conversion *conversion, struct spmd_op *op)
{
    PUSH(conversion->arena, conversion->leftovers, op);
    FOR_EACH_NESTED_OP (inner, op)
        PUSH(conversion->arena, conversion->leftovers, inner);
}

void spmd_erase_leftovers(struct conversion *conversion)
{
    while (conversion->leftovers.count) {
        struct spmd_op *op = POP(conversion->leftovers);
        bool is_removable = op_has_trait(op, PURE) || op->kind == OP_ALLOCA;
        if (op->block && is_removable && op->result_count == 1 && !op_result(op, 0)->first_use &&
            (!op->operand_count || op_operand(op, 0)))
            spmd_discard_op(conversion, op);
    }
}

static bool is_declaration(const struct spmd_op *op)
{
    return (op_is_function(op) || op->kind == OP_LLVM_GLOBAL) && !op_body(op, 0) &&
           !op_attr(op, "value");
}

static void keep_named(struct spmd_map *orphans, const struct spmd_attr *attr)
{
    if (attr && attr->kind == ATTR_SYMBOL)
        spmd_map_remove(orphans, address_key(attr->text));
    for (uint32_t i = 0; attr && attr->kind == ATTR_ARRAY && i < attr->count; i++)
        keep_named(orphans, attr->elements[i]);
    for (uint32_t i = 0; attr && attr->kind == ATTR_DICTIONARY && i < attr->count; i++)
        keep_named(orphans, attr->entries[i].value);
}

static void erase_orphans(struct conversion *conversion)
{
    struct spmd_module *module = conversion->module;
    FOR_EACH_NESTED_OP (op, module->op) {
        keep_named(&conversion->orphans, op->attributes);
        keep_named(&conversion->orphans, op->extra ? op->extra->properties : NULL);
    }
    for (struct spmd_op *op = module_body(module)->first, *next = NULL; op; op = next) {
        next = op->next;
        if (is_declaration(op) &&
            spmd_map_get(&conversion->orphans, address_key(spmd_symbol_name(op))))
            spmd_erase_op(op);
    }
    spmd_index_symbols(module);
}

/* ---- One call ---- */

struct call spmd_start_call(struct conversion *conversion, struct spmd_op *op)
{
    return (struct call){.conversion = conversion,
                         .context = conversion->context,
                         .builder = spmd_builder_before(conversion->module, op),
                         .op = op,
                         .name = spmd_referenced_name(op),
                         .code_type = conversion->code_type};
}

/* NULL if the program does not use the result. */
static struct spmd_value *returned_value(struct call *call)
{
    if (!call->op->result_count || !op_result(call->op, 0)->first_use)
        return NULL;
    const struct spmd_type *type = op_result(call->op, 0)->type;
    return call->returned ? spmd_make_cast(call, call->returned, type)
                          : spmd_make_number(call, type, 0);
}

/* Keeps or erases what was built for the call, and returns the first of it. */
static struct spmd_op *settle(struct call *call, uint32_t first_id)
{
    struct spmd_op *first = call->op;
    for (struct spmd_op *built = first->previous, *earlier = NULL; built && built->id >= first_id;
         built = earlier) {
        earlier = built->previous;
        first = built;
        if (call->is_unfit)
            spmd_erase_op(built);
        else
            note_built(call->conversion, built);
    }
    return first;
}

static void keep_call(struct call *call, struct spmd_op *first_built)
{
    spmd_set_attr(call->builder.module, call->op, IS_MODELLED, spmd_unit_attr(call->context));
    if (first_built == call->op)
        return;
    spmd_detach_op(call->op);
    spmd_insert_op(first_built->block, first_built, call->op);
}

static void convert_site(struct conversion *conversion, struct call_site site)
{
    struct spmd_op *op = site.op;
    if (op->operand_count != spmd_count_row_arguments(site.row) || op->result_count > 1)
        return;
    struct call call = spmd_start_call(conversion, op);
    call.row = site.row;
    for (uint32_t i = 0; i < op->operand_count; i++)
        call.arguments[i] = op_operand(op, i);
    uint32_t first_id = conversion->module->op_count;
    if (site.row->convert)
        site.row->convert(&call);
    else
        spmd_convert_row(&call);
    struct spmd_value *returned = returned_value(&call);
    struct spmd_op *first_built = settle(&call, first_id);
    if (call.is_unfit)
        return;
    if (returned && !returned->name)
        returned->name = op_result(op, 0)->name;
    if (returned)
        spmd_replace_uses(op_result(op, 0), returned);
    if (call.stays)
        keep_call(&call, first_built);
    else
        spmd_discard_op(conversion, op);
}

/* ---- Declarations whose address is taken ---- */

static const struct spmd_string *unused_symbol(struct conversion *conversion, const char *stem)
{
    for (unsigned number = 1;; number++) {
        const struct spmd_string *name = intern_string(
            conversion->context, spmd_format(conversion->arena, "%s.%u", stem, number));
        if (!spmd_find_symbol(conversion->module, name))
            return name;
    }
}

static void build_forwarding(struct ir_builder *builder, const struct spmd_op *callee)
{
    struct spmd_context *context = builder->module->context;
    const struct spmd_type *type = function_type(callee);
    uint32_t input_count = type_input_count(type);
    for (uint32_t i = 0; i < input_count; i++)
        spmd_add_argument(builder->module, builder->block, type->members[i]);
    struct op_parts parts = {.operands = builder->block->arguments,
                             .operand_count = input_count,
                             .result_types =
                                 type->result_count ? &type->members[input_count] : NULL,
                             .result_count = type->result_count};
    parts.attributes = spmd_with_entry(context, NULL, "callee",
                                       spmd_symbol_attr(context, spmd_symbol_name(callee)));
    bool is_func = callee->kind == OP_FUNC;
    const struct spmd_op *call = spmd_build(builder, is_func ? OP_CALL : OP_LLVM_CALL, &parts);
    struct spmd_value *result = op_result(call, 0);
    spmd_build(builder, is_func ? OP_RETURN : OP_LLVM_RETURN,
               &(struct op_parts){.operands = &result, .operand_count = call->result_count});
}

/* Adds a private function that only calls the declared one, at the end of the module. It has a name
 * of its own, since generated code may call the library's function. */
static const struct spmd_string *add_wrapper(struct conversion *conversion,
                                             const struct spmd_op *callee, struct spmd_op *user)
{
    struct spmd_module *module = conversion->module;
    struct spmd_context *context = conversion->context;
    const struct spmd_string *name = unused_symbol(conversion, spmd_symbol_name(callee)->text);
    struct ir_builder builder = spmd_builder_before(module, user);
    builder.block = module_body(module);
    builder.before = NULL;
    struct spmd_op *wrapper =
        spmd_build(&builder, callee->kind, &(struct op_parts){.region_count = 1});
    spmd_set_attr(module, wrapper, "function_type", op_attr(callee, "function_type"));
    spmd_set_attr(module, wrapper, "sym_name", spmd_string_attr(context, name));
    spmd_set_attr(module, wrapper, "sym_visibility",
                  spmd_string_attr(context, intern_string(context, "private")));
    builder.block = spmd_create_block(module);
    spmd_append_block(op_region(wrapper, 0), builder.block);
    build_forwarding(&builder, callee);
    spmd_map_put(module->arena, &module->symbols, address_key(name), wrapper);
    return name;
}

static void redirect_address(struct conversion *conversion, struct spmd_op *address,
                             struct declaration *declaration)
{
    const struct spmd_type *type = function_type(declaration->op);
    if (type->is_variadic || type->result_count > 1 ||
        type_input_count(type) != spmd_count_row_arguments(declaration->row))
        return;
    if (!declaration->wrapper)
        declaration->wrapper = add_wrapper(conversion, declaration->op, address);
    spmd_set_attr(conversion->module, address,
                  address->kind == OP_FUNC_CONSTANT ? "value" : "global_name",
                  spmd_symbol_attr(conversion->context, declaration->wrapper));
}

/* ---- One library ---- */

static bool is_symbol(const struct spmd_op *op)
{
    return op_has_trait(op, SYMBOL);
}

/* A nested module or an unknown operation may have symbols of its own, and is not followed. */
static bool is_in_inner_scope(const struct spmd_module *module, struct ancestor_search *symbols,
                              const struct spmd_op *op)
{
    const struct spmd_op *symbol = spmd_find_ancestor(symbols, op);
    return !symbol || op_parent(symbol) != module->op;
}

static void find_sites(struct conversion *conversion)
{
    struct spmd_map declarations = {0};
    struct ancestor_search symbols = {conversion->arena, .is_wanted = is_symbol};
    FOR_EACH_OP (op, module_body(conversion->module)) {
        if (!op_is_function(op) || op_body(op, 0))
            continue;
        struct declaration found = {
            op, conversion->library->find(conversion, spmd_symbol_name(op)->text), NULL};
        if (found.row)
            spmd_map_put(conversion->arena, &declarations, address_key(spmd_symbol_name(op)),
                         spmd_copy(conversion->arena, &found, sizeof found));
    }
    if (!declarations.count)
        return;
    FOR_EACH_NESTED_OP (op, conversion->module->op) {
        const struct spmd_string *name = spmd_referenced_name(op);
        struct declaration *found = name ? spmd_map_get(&declarations, address_key(name)) : NULL;
        if (!found || op_attr(op, IS_MODELLED) ||
            is_in_inner_scope(conversion->module, &symbols, op))
            continue;
        if (op_has_trait(op, CALLS))
            PUSH(conversion->arena, conversion->sites, (struct call_site){op, found->row});
        else
            redirect_address(conversion, op, found);
    }
}

static bool convert_sites(struct conversion *conversion)
{
    const struct call_library *library = conversion->library;
    const struct spmd_op *first = conversion->sites.items[0].op;
    if (library->prepare && !library->prepare(conversion))
        return false;
    if (!library->has_no_model &&
        !spmd_claim_model(conversion->module, library->rules, first,
                          spmd_referenced_name(first)->text, &conversion->model))
        return false;
    for (size_t i = 0; !conversion->has_failed && i < conversion->sites.count; i++)
        convert_site(conversion, conversion->sites.items[i]);
    spmd_erase_leftovers(conversion);
    erase_orphans(conversion);
    return !conversion->has_failed;
}

bool spmd_unify_calls(struct spmd_module *module)
{
    struct spmd_context *context = module->context;
    bool is_converted = true;
    for (size_t i = 0; is_converted && i < COUNT_OF(libraries); i++) {
        struct conversion conversion = {module, context, spmd_create_arena(&context->heap),
                                        libraries[i], .code_type = spmd_pointer_type(context)};
        find_sites(&conversion);
        is_converted = !conversion.sites.count || convert_sites(&conversion);
        spmd_destroy_arena(conversion.arena);
    }
    return is_converted;
}
