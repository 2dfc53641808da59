/* From a draft to an operation. */
#include "parser/operations.h"

#include "parser/attributes.h"
#include "parser/dense.h"
#include "parser/errors.h"
#include "parser/forms.h"
#include "parser/literals.h"
#include "parser/locations.h"
#include "parser/modifiers.h"
#include "parser/names.h"
#include "parser/precedents.h"
#include "parser/recycle.h"
#include "parser/tokens.h"
#include "parser/words.h"

void spmd_add_result_name(struct parser *parser, struct token name, struct token count)
{
    int64_t number = count.length ? spmd_read_int64(parser, count) : 1;
    if (number < 1 || number > INT32_MAX)
        spmd_reject(parser, count.text, "%.*s is not a number of results", SHOWN(count));
    PUSH(parser->arena, parser->names, (struct result_name){name, (uint32_t)number});
}

void spmd_begin_operation(struct parser *parser, struct token name)
{
    struct span outer = parser->drafts.count ? current_draft(parser)->names : (struct span){0};
    /* The block that holds the operation lies below those of its regions. */
    spmd_current_block(parser);
    RESERVE(parser->arena, parser->drafts, parser->drafts.count + 1);
    struct draft *draft = &parser->drafts.items[parser->drafts.count++];
    draft->kind = (enum op_kind)name.kind;
    draft->at = name.text;
    draft->location = spmd_locate(parser, name.text);
    draft->symbol_use = NULL;
    draft->name = NULL;
    draft->properties = NULL;
    draft->names = SPAN_FROM(parser->names, outer.first + outer.count);
    draft->segment_count = 0;
    draft->is_generic = draft->is_variadic = draft->is_complete = false;
    draft->may_be_precedent = spmd_is_repeated(parser, name.text);
    draft->base = (struct marks){.operands = HEIGHT(parser->operands),
                                 .types = HEIGHT(parser->types),
                                 .results = HEIGHT(parser->results),
                                 .entries = HEIGHT(parser->entries),
                                 .parameters = HEIGHT(parser->parameters),
                                 .integers = HEIGHT(parser->integers),
                                 .successors = HEIGHT(parser->successors),
                                 .regions = HEIGHT(parser->regions),
                                 .blocks = HEIGHT(parser->blocks)};
}

void spmd_begin_generic_operation(struct parser *parser, struct token name)
{
    const struct spmd_string *text = spmd_read_name(parser, name);
    if (!text->length || strlen(text->text) != text->length)
        spmd_reject(parser, name.text, "%.*s is not the name of an operation", SHOWN(name));
    enum op_kind kind = spmd_operation_named(parser, text);
    struct token word = {text->text, (uint32_t)text->length, TOKEN_WORD};
    if (kind == OP_UNKNOWN && spmd_is_of_own_dialect(word.text, word.length))
        spmd_reject_operation(parser, name.text, word);
    name.kind = (int)kind;
    spmd_begin_operation(parser, name);
    current_draft(parser)->is_generic = true;
    current_draft(parser)->name = kind == OP_UNKNOWN ? text : NULL;
}

/* An operation that takes an address has the symbol as its only property. */
const char *spmd_symbol_property(enum op_kind kind)
{
    return spmd_op_table[kind].traits & CALLS ? "callee" : spmd_op_table[kind].properties;
}

void spmd_set_properties(struct parser *parser, struct span entries)
{
    struct draft *draft = current_draft(parser);
    if (draft->kind == OP_UNKNOWN)
        draft->properties = spmd_read_dictionary(parser, entries, draft->at);
}

void spmd_add_attribute(struct parser *parser, const char *name, const struct spmd_attr *value)
{
    PUSH(parser->arena, parser->entries,
         (struct spmd_named_attr){spmd_find_word(parser, name, strlen(name))->string, value});
}

void spmd_add_string(struct parser *parser, const char *name, struct token text)
{
    spmd_add_attribute(parser, name, spmd_read_string_attribute(parser, text, NULL));
}

void spmd_add_type(struct parser *parser, const char *name, const struct spmd_type *type)
{
    spmd_add_attribute(parser, name, spmd_read_type_attribute(parser, type));
}

void spmd_add_integers(struct parser *parser, const char *name, const struct spmd_type *type,
                       uint32_t mark)
{
    for (size_t i = mark; i < parser->integers.count; i++)
        if (parser->integers.items[i] != sign_extend(parser->integers.items[i], type->width))
            spmd_reject(parser, current_draft(parser)->at, "%lld does not fit in i%u",
                        (long long)parser->integers.items[i], type->width);
    struct spmd_attr array = {.kind = ATTR_DENSE_ARRAY, .type = type};
    spmd_add_attribute(parser, name, spmd_make_with_integers(parser, array, mark));
}

struct spmd_named_attr *spmd_find_attribute(struct parser *parser, const char *name)
{
    for (size_t i = current_draft(parser)->base.entries; i < parser->entries.count; i++)
        if (string_is(parser->entries.items[i].name, name))
            return &parser->entries.items[i];
    return NULL;
}

static void type_operands(struct parser *parser, struct span operands,
                          const struct spmd_type *const *types, uint32_t count)
{
    if (operands.count != count)
        spmd_reject(parser, current_draft(parser)->at,
                    "'%s' is written with %u operand%s, but %u operand type%s", draft_name(parser),
                    operands.count, plural(operands.count), count, plural(count));
    for (uint32_t i = 0; i < count; i++)
        parser->operands.items[operands.first + i].type = types[i];
}

void spmd_type_operands(struct parser *parser, struct span operands, struct span types)
{
    type_operands(parser, operands, parser->types.items + types.first, types.count);
}

void spmd_type_first_operand(struct parser *parser, const struct spmd_type *type)
{
    parser->operands.items[draft_operands(parser).first].type = type;
}

void spmd_add_results(struct parser *parser, struct span types)
{
    for (uint32_t i = 0; i < types.count; i++)
        PUSH(parser->arena, parser->results, parser->types.items[types.first + i]);
}

void spmd_apply_function_type(struct parser *parser, struct span operands,
                              const struct spmd_type *type)
{
    if (type->kind != TYPE_FUNCTION)
        spmd_reject(parser, current_draft(parser)->at,
                    "'%s' needs a function type, '(operand types) -> result types', not %s",
                    draft_name(parser), spmd_type_text(parser, type));
    type_operands(parser, operands, type->members, type_input_count(type));
    for (uint32_t i = 0; i < type->result_count; i++)
        PUSH(parser->arena, parser->results, type_result(type, i));
}

void spmd_end_segment(struct parser *parser)
{
    struct draft *draft = current_draft(parser);
    int64_t size = draft_operands(parser).count;
    for (uint32_t i = 0; i < draft->segment_count; i++)
        size -= draft->segments[i];
    draft->segments[draft->segment_count++] = size;
}

void spmd_add_implicit_terminator(struct parser *parser, struct spmd_block *block)
{
    const struct draft *draft = current_draft(parser);
    enum op_kind kind = spmd_implicit_terminator(draft->kind);
    if (kind == OP_UNKNOWN || (block->last && op_has_trait(block->last, TERMINATOR)))
        return;
    struct spmd_op *op = spmd_create_op(parser->module, kind, 0, 0, 0, 0);
    op->location = draft->location;
    spmd_insert_op(block, NULL, op);
}

/* Brings the attributes of a known operation to the one spelling that the library uses. */
static void normalise_attributes(struct parser *parser, const struct draft *draft)
{
    size_t kept = draft->base.entries;
    for (size_t i = kept; i < parser->entries.count; i++) {
        struct spmd_named_attr entry = parser->entries.items[i];
        if (string_is(entry.name, "operand_segment_sizes"))
            entry.name = intern_string(parser->context, "operandSegmentSizes");
        if (draft->kind == OP_SWITCH && string_is(entry.name, "case_values"))
            entry.value = spmd_decode_dense_vector(parser, entry.value);
        entry.value = spmd_respell_keywords(parser, entry);
        if (entry.value)
            parser->entries.items[kept++] = entry;
    }
    parser->entries.count = kept;
}

static const struct spmd_attr *take_attributes(struct parser *parser, const struct draft *draft)
{
    if (draft->segment_count) {
        spmd_add_attribute(parser, "operandSegmentSizes",
                           spmd_dense_array_attr(parser->context, parser->i32_type, draft->segments,
                                                 draft->segment_count));
    }
    if (draft->kind != OP_UNKNOWN)
        normalise_attributes(parser, draft);
    struct span entries = SPAN_FROM(parser->entries, draft->base.entries);
    return entries.count ? spmd_read_dictionary(parser, entries, draft->at) : NULL;
}

static void name_results(struct parser *parser, const struct draft *draft, struct spmd_op *op)
{
    const struct result_name *names = parser->names.items + draft->names.first;
    size_t named = 0;
    for (uint32_t i = 0; i < draft->names.count; i++)
        named += names[i].count;
    bool may_omit = !draft->is_generic && spmd_op_table[draft->kind].syntax == SYNTAX_SPMD;
    if (named > op->result_count || (named && named < op->result_count && !may_omit))
        spmd_reject(parser, names[0].name.text, "'%s' has %u result%s here, but %zu %s named",
                    draft_name(parser), op->result_count, plural(op->result_count), named,
                    named == 1 ? "is" : "are");
    for (uint32_t i = 0, index = 0; i < draft->names.count; index += names[i++].count)
        spmd_define_values(parser, names[i].name, op_result(op, index), names[i].count);
}

static struct spmd_op *create_operation(struct parser *parser, const struct draft *draft)
{
    const struct marks *base = &draft->base;
    struct spmd_op *op = spmd_create_op(
        parser->module, draft->kind, HEIGHT(parser->operands) - base->operands,
        HEIGHT(parser->results) - base->results, HEIGHT(parser->regions) - base->regions,
        HEIGHT(parser->successors) - base->successors);
    op->location = draft->location;
    op->attributes = draft->attributes;
    if (draft->kind == OP_UNKNOWN)
        *spmd_ensure_extra(parser->module, op) =
            (struct spmd_op_extra){.name = draft->name, .properties = draft->properties};
    for (uint32_t i = 0; i < op->operand_count; i++)
        spmd_resolve_operand(parser, op, i, parser->operands.items[base->operands + i]);
    for (uint32_t i = 0; i < op->result_count; i++)
        op_result(op, i)->type = parser->results.items[base->results + i];
    for (uint32_t i = 0; i < op->successor_count; i++)
        op_successors(op)[i] = parser->successors.items[base->successors + i];
    for (uint32_t i = 0; i < op->region_count; i++) {
        struct span blocks = parser->regions.items[base->regions + i];
        for (uint32_t j = 0; j < blocks.count; j++)
            spmd_append_block(op_region(op, i), parser->blocks.items[blocks.first + j]);
    }
    return op;
}

void spmd_finish_operation(struct parser *parser, struct token location)
{
    struct draft *draft = current_draft(parser);
    if (!draft->is_complete) {
        if (!draft->is_generic)
            spmd_apply_form(parser);
        draft->attributes = take_attributes(parser, draft);
    }
    struct spmd_op *op = create_operation(parser, draft);
    /* The last token that was scanned is the location, or else the one after the operation. */
    if (draft->may_be_precedent)
        spmd_keep_precedent(parser, op, token_end(parser->previous));
    spmd_insert_op(spmd_current_block(parser), NULL, op);
    name_results(parser, draft, op);
    spmd_attach_location(parser, op, location);

    parser->names.count = draft->names.first;
    parser->operands.count = draft->base.operands;
    parser->types.count = draft->base.types;
    parser->results.count = draft->base.results;
    parser->parameters.count = draft->base.parameters;
    parser->integers.count = draft->base.integers;
    parser->successors.count = draft->base.successors;
    parser->regions.count = draft->base.regions;
    parser->blocks.count = draft->base.blocks;
    parser->drafts.count--;
    if (parser->may_use_up_text)
        spmd_use_up_text(parser);
}
