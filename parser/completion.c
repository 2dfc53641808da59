/* Completing drafts, so that they have what their generic form would give them. */
#include "parser/completion.h"

#include "ir/spmd_ops.h"
#include "parser/attributes.h"
#include "parser/dense.h"
#include "parser/errors.h"
#include "parser/literals.h"
#include "parser/modifiers.h"
#include "parser/names.h"
#include "parser/operations.h"
#include "parser/types.h"

static _Noreturn void reject_draft(struct parser *parser, const char *problem)
{
    spmd_reject(parser, current_draft(parser)->at, "'%s' %s", draft_name(parser), problem);
}

/* The type of a result that the short form does not write. */
static const struct spmd_type *implied_result(struct parser *parser, enum role role,
                                              struct span operands)
{
    const struct spmd_type *type = spmd_role_type(parser->context, role);
    if (type)
        return type;
    const char *roles = spmd_op_table[current_draft(parser)->kind].operand_roles;
    const char *source = strchr(roles, role == ROLE_ELEMENT ? ROLE_REMOTE : (int)role);
    const struct spmd_value *buffer =
        source && source - roles < operands.count
            ? spmd_find_value(parser,
                              parser->operands.items[operands.first + (source - roles)].name)
            : NULL;
    if (!buffer && role != ROLE_BUFFER)
        reject_draft(parser, "needs the type of its result");
    if (!buffer)
        reject_draft(parser, "needs the type of its buffer, as in ': memref<?xf64>'");
    /* The validity check says what is wrong with a remote view that is no memref. */
    bool is_element = role == ROLE_ELEMENT && buffer->type->kind == TYPE_MEMREF;
    return is_element ? buffer->type->element : buffer->type;
}

void spmd_complete_short_form(struct parser *parser, struct span operands, struct span types)
{
    const struct draft *draft = current_draft(parser);
    if (types.count == 1 && LAST(parser->types)->kind == TYPE_FUNCTION)
        spmd_apply_function_type(parser, operands, LAST(parser->types));
    else
        spmd_add_results(parser, types);
    /* The roles of the results depend on nothing but the kind and this attribute. */
    struct spmd_named_attr *is_blocking = spmd_find_attribute(parser, "isBlocking");
    struct spmd_op model = {.kind = draft->kind};
    if (is_blocking && is_blocking->value->kind != ATTR_INTEGER)
        reject_draft(parser, "needs 'isBlocking' to be true or false");
    if (is_blocking)
        model.attributes = spmd_dictionary_attr(parser->context, is_blocking, 1);
    for (uint32_t i = HEIGHT(parser->results) - draft->base.results; spmd_result_role(&model, i);
         i++)
        PUSH(parser->arena, parser->results,
             implied_result(parser, spmd_result_role(&model, i), operands));
}

void spmd_add_symbol_name(struct parser *parser, struct token symbol)
{
    spmd_add_string(parser, "sym_name", symbol);
}

void spmd_add_symbol_use(struct parser *parser, struct token symbol)
{
    struct draft *draft = current_draft(parser);
    draft->symbol_use = symbol.text;
    spmd_add_attribute(parser, spmd_symbol_property(draft->kind),
                       spmd_symbol_attr(parser->context, spmd_read_name(parser, symbol)));
}

void spmd_make_variadic(struct parser *parser)
{
    if (current_draft(parser)->kind != OP_LLVM_FUNC)
        spmd_reject(parser, parser->token.text, "only an 'llvm.func' can have '...'");
    current_draft(parser)->is_variadic = true;
}

/* Pushes the parameters' types, and adds their dictionaries under `name` if any has entries. */
static struct span take_parameters(struct parser *parser, struct span list, const char *name)
{
    const struct parameter *parameters = parser->parameters.items + list.first;
    bool has_attributes = false;
    for (uint32_t i = 0; i < list.count; i++) {
        PUSH(parser->arena, parser->types, parameters[i].type);
        has_attributes |= parameters[i].attributes && parameters[i].attributes->count;
    }
    if (has_attributes) {
        const struct spmd_attr *empty = spmd_dictionary_attr(parser->context, NULL, 0);
        struct span elements = {HEIGHT(parser->elements), list.count};
        for (uint32_t i = 0; i < list.count; i++)
            PUSH(parser->arena, parser->elements,
                 parameters[i].attributes ? parameters[i].attributes : empty);
        spmd_add_attribute(parser, name, spmd_read_array_attribute(parser, elements));
    }
    return (struct span){HEIGHT(parser->types) - list.count, list.count};
}

static uint32_t count_named(const struct parser *parser, struct span parameters)
{
    uint32_t named = 0;
    for (uint32_t i = 0; i < parameters.count; i++)
        named += parser->parameters.items[parameters.first + i].name.length > 0;
    return named;
}

static void add_default_linkage(struct parser *parser)
{
    if (!spmd_find_attribute(parser, "linkage"))
        spmd_add_modifier(parser, (struct token){"external", sizeof "external" - 1, TOKEN_WORD});
}

void spmd_complete_signature(struct parser *parser, struct span inputs, struct span results)
{
    const struct draft *draft = current_draft(parser);
    uint32_t named = count_named(parser, inputs);
    if (named && named != inputs.count)
        reject_draft(parser, "needs a name for each of its arguments, or for none");
    if (count_named(parser, results))
        reject_draft(parser, "cannot name its results");
    struct span input_types = take_parameters(parser, inputs, "arg_attrs");
    struct span result_types = take_parameters(parser, results, "res_attrs");
    parser->parameters.count = inputs.first + named;
    if (draft->kind == OP_FUNC) {
        spmd_add_type(parser, "function_type",
                      spmd_read_function_type(parser, input_types, result_types));
        return;
    }
    if (results.count > 1)
        reject_draft(parser, "can have only one result");
    const struct spmd_type *result = results.count ? POP(parser->types) : NULL;
    spmd_add_type(parser, "function_type",
                  spmd_read_llvm_function(parser, result, input_types, draft->is_variadic));
    add_default_linkage(parser);
}

/* Each case leaves two integers: its value, and the number of operands up to its last. */
void spmd_add_switch_case(struct parser *parser, struct token value)
{
    const struct spmd_type *flag = parser->types.items[current_draft(parser)->base.types];
    if (flag->kind != TYPE_INTEGER || !spmd_is_encodable(flag))
        reject_draft(parser, "needs an integer of up to 64 bits");
    PUSH(parser->arena, parser->integers, spmd_read_scalar(parser, value, flag));
    PUSH(parser->arena, parser->integers, draft_operands(parser).count);
}

void spmd_complete_switch(struct parser *parser)
{
    const struct draft *draft = current_draft(parser);
    const struct spmd_type *flag = parser->types.items[draft->base.types];
    uint32_t first = draft->base.integers;
    uint32_t end = HEIGHT(parser->integers);
    int64_t cases = (end - first) / 2;
    int64_t operands_before = draft->segments[0] + draft->segments[1];
    for (uint32_t i = first; i < end; i += 2) {
        int64_t size = parser->integers.items[i + 1] - operands_before;
        operands_before += size;
        PUSH(parser->arena, parser->integers, size);
        parser->integers.items[first + (i - first) / 2] = parser->integers.items[i];
    }
    spmd_add_integers(parser, "case_operand_segments", parser->i32_type, end);
    spmd_type_first_operand(parser, flag);
    if (!cases)
        return;
    parser->integers.count = first + (size_t)cases;
    struct spmd_type shape = {.kind = TYPE_MEMREF, .element = flag, .rank = 1, .shape = &cases};
    struct spmd_attr values = {.kind = ATTR_DENSE, .type = spmd_make_type(parser, &shape)};
    spmd_add_attribute(parser, "case_values", spmd_make_with_integers(parser, values, first));
}

/* The last operands are the first values of the last parameters. */
static void type_carried_parameters(struct parser *parser, uint32_t count)
{
    for (uint32_t i = 1; i <= count; i++)
        parser->parameters.items[parser->parameters.count - i].type =
            parser->operands.items[parser->operands.count - i].type;
}

/* Types a loop's bounds and steps, and by its results the initial values that follow them. */
static void type_loop_operands(struct parser *parser, uint32_t bounds,
                               const struct spmd_type *induction, struct span results)
{
    struct span operands = draft_operands(parser);
    for (uint32_t i = 0; i < bounds; i++)
        parser->operands.items[operands.first + i].type = induction;
    struct span initial = {operands.first + bounds, operands.count - bounds};
    if (initial.count != results.count)
        reject_draft(parser, "needs one result type for each initial value");
    spmd_type_operands(parser, initial, results);
    spmd_add_results(parser, results);
}

void spmd_complete_for(struct parser *parser, struct span results,
                       const struct spmd_type *induction)
{
    induction = induction ? induction : parser->index_type;
    type_loop_operands(parser, 3, induction, results);
    parser->parameters.items[current_draft(parser)->base.parameters].type = induction;
    type_carried_parameters(parser, results.count);
}

void spmd_complete_while(struct parser *parser, const struct spmd_type *type)
{
    spmd_apply_function_type(parser, draft_operands(parser), type);
    type_carried_parameters(parser, draft_operands(parser).count);
}

void spmd_complete_parallel(struct parser *parser, struct span results)
{
    const struct draft *draft = current_draft(parser);
    uint32_t dimensions = HEIGHT(parser->parameters) - draft->base.parameters;
    for (int i = 0; i < 3; i++)
        if (draft->segments[i] != dimensions)
            reject_draft(parser, "needs two bounds and a step for each induction variable");
    type_loop_operands(parser, 3 * dimensions, parser->index_type, results);
}

void spmd_complete_index_switch(struct parser *parser, uint32_t cases)
{
    spmd_type_first_operand(parser, parser->index_type);
    spmd_add_integers(parser, "cases", parser->i64_type, cases);
    /* The default is written last, but is the first region. */
    struct span default_region = LAST(parser->regions);
    uint32_t first = current_draft(parser)->base.regions;
    struct span *regions = parser->regions.items + first;
    memmove(regions + 1, regions, (parser->regions.count - first - 1) * sizeof *regions);
    regions[0] = default_region;
}

void spmd_complete_constant(struct parser *parser, const struct spmd_attr *value)
{
    if (!value->type || value->kind == ATTR_TYPE || value->kind == ATTR_DENSE_ARRAY)
        reject_draft(parser, "needs a number and its type");
    spmd_add_attribute(parser, "value", value);
    PUSH(parser->arena, parser->results,
         value->kind == ATTR_DENSE ? spmd_tensor_like(parser, value->type) : value->type);
}

void spmd_complete_global(struct parser *parser, const struct spmd_type *type,
                          const struct spmd_attr *value)
{
    spmd_add_type(parser, "type", type);
    if (value)
        spmd_add_attribute(parser, "initial_value", value);
}

void spmd_complete_llvm_call(struct parser *parser, struct span arguments,
                             const struct spmd_type *callee, struct span inputs,
                             struct span results)
{
    bool is_indirect = draft_operands(parser).count > arguments.count;
    if (is_indirect != (callee != NULL))
        reject_draft(parser, "has a pointer type before its function type only if it is indirect");
    if (is_indirect)
        spmd_type_first_operand(parser, callee);
    spmd_type_operands(parser, arguments, take_parameters(parser, inputs, "arg_attrs"));
    spmd_add_results(parser, take_parameters(parser, results, "res_attrs"));
    /* The second group would hold the operands of bundles. */
    spmd_end_segment(parser);
    spmd_end_segment(parser);
    spmd_add_integers(parser, "op_bundle_sizes", parser->i32_type, HEIGHT(parser->integers));
}

void spmd_complete_llvm_global(struct parser *parser, const struct spmd_type *type)
{
    if (!type) {
        const struct spmd_named_attr *entry = spmd_find_attribute(parser, "value");
        if (!entry || entry->value->kind != ATTR_STRING)
            reject_draft(parser, "needs a type unless its value is a string");
        struct spmd_type array = {.kind = TYPE_ARRAY,
                                  .element = spmd_integer_type(parser->context, 8),
                                  .length = (int64_t)entry->value->text->length};
        type = spmd_make_type(parser, &array);
    }
    spmd_add_type(parser, "global_type", type);
    add_default_linkage(parser);
}

void spmd_complete_gep(struct parser *parser, uint32_t indices, const struct spmd_type *type)
{
    for (size_t i = indices; i < parser->integers.count; i++) {
        if (parser->integers.items[i] == INT32_MIN)
            reject_draft(parser, "cannot have -2147483648 as a constant index");
        if (parser->integers.items[i] == DYNAMIC)
            parser->integers.items[i] = INT32_MIN;
    }
    spmd_add_integers(parser, "rawConstantIndices", parser->i32_type, indices);
    spmd_apply_function_type(parser, draft_operands(parser), type);
}

static const struct spmd_type *member_at(struct parser *parser, const struct spmd_type *type,
                                         int64_t index)
{
    if (index >= 0 && type->kind == TYPE_STRUCT && index < type->member_count)
        return type->members[index];
    if (index >= 0 && type->kind == TYPE_ARRAY && index < type->length)
        return type->element;
    spmd_reject(parser, current_draft(parser)->at, "%s has no member %lld",
                spmd_type_text(parser, type), (long long)index);
}

void spmd_complete_member_access(struct parser *parser, uint32_t position,
                                 const struct spmd_type *aggregate)
{
    const struct spmd_type *member = aggregate;
    for (size_t i = position; i < parser->integers.count; i++)
        member = member_at(parser, member, parser->integers.items[i]);
    spmd_add_integers(parser, "position", parser->i64_type, position);
    struct operand *operands = parser->operands.items + draft_operands(parser).first;
    bool inserts = current_draft(parser)->kind == OP_LLVM_INSERTVALUE;
    if (inserts) {
        /* The value is written first, but is the second operand. */
        struct operand value = {operands[0].name, member};
        operands[0] = operands[1];
        operands[1] = value;
    }
    operands[0].type = aggregate;
    PUSH(parser->arena, parser->results, inserts ? aggregate : member);
}
