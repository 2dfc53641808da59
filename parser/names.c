/* Name resolution. As in MLIR, a value's name lasts to the end of its region and may be used before
 * its definition; a block's name belongs to one region. */
#include "parser/names.h"

#include "parser/errors.h"
#include "parser/literals.h"
#include "parser/operations.h"
#include "parser/words.h"
#include "support/limits.h"

/* The token without its `#1`, whose number goes to `index`. */
static struct token split_index(struct token name, int64_t *index)
{
    const char *digits = token_end(name);
    while (digits[-1] >= '0' && digits[-1] <= '9')
        digits--;
    *index = 0;
    if (digits[-1] == '#') {
        name.length = (uint32_t)(digits - name.text) - 1;
        spmd_read_digits(&digits, index);
    }
    return name;
}

static struct word *word_of(struct parser *parser, struct token name)
{
    return spmd_find_word(parser, name.text + 1, name.length - 1);
}

static bool is_visible(const struct parser *parser, const struct word *word)
{
    return word->binding > LAST(parser->scopes).first_visible;
}

static const struct binding *binding_of(const struct parser *parser, const struct word *word)
{
    return &parser->bindings.items[word->binding - 1];
}

static struct spmd_value *bound_value(struct parser *parser, const struct binding *binding,
                                      struct token name, int64_t index)
{
    if (index >= binding->count)
        spmd_reject(parser, name.text, "there is no '%.*s': '%%%s' has %u value%s", SHOWN(name),
                    binding->name->string->text, binding->count, plural(binding->count));
    return binding->first + index;
}

static struct spmd_value *find_value(struct parser *parser, struct token name)
{
    int64_t index = 0;
    const struct word *word = word_of(parser, split_index(name, &index));
    return is_visible(parser, word) ? bound_value(parser, binding_of(parser, word), name, index)
                                    : NULL;
}

struct spmd_value *spmd_find_value(struct parser *parser, struct token name)
{
    /* What the operation means now depends on more than its text. */
    current_draft(parser)->may_be_precedent = false;
    return find_value(parser, name);
}

static void connect(struct parser *parser, struct spmd_op *op, uint32_t index,
                    struct operand operand, struct spmd_value *value)
{
    if (operand.type && operand.type != value->type)
        spmd_reject(parser, operand.name.text, "'%.*s' has type %s, but is used here as %s",
                    SHOWN(operand.name), spmd_type_text(parser, value->type),
                    spmd_type_text(parser, operand.type));
    spmd_set_operand(op, index, value);
}

void spmd_resolve_operand(struct parser *parser, struct spmd_op *op, uint32_t index,
                          struct operand operand)
{
    struct spmd_value *value = find_value(parser, operand.name);
    if (value) {
        connect(parser, op, index, operand, value);
        return;
    }
    int64_t unused = 0;
    struct word *word = word_of(parser, split_index(operand.name, &unused));
    PUSH(parser->arena, parser->forward_uses,
         (struct forward_use){operand, op, index, word->forward_use});
    word->forward_use = HEIGHT(parser->forward_uses);
}

static void resolve_forward_uses(struct parser *parser, struct word *word)
{
    while (word->forward_use > LAST(parser->scopes).first_forward_use) {
        struct forward_use *use = &parser->forward_uses.items[word->forward_use - 1];
        connect(parser, use->op, use->index, use->operand, find_value(parser, use->operand.name));
        use->op = NULL;
        word->forward_use = use->earlier;
    }
}

void spmd_define_values(struct parser *parser, struct token name, struct spmd_value *first,
                        uint32_t count)
{
    int64_t index = 0;
    if (split_index(name, &index).length != name.length)
        spmd_reject(parser, name.text, "a definition cannot have a '#' in its name");
    struct word *word = word_of(parser, name);
    if (is_visible(parser, word))
        spmd_reject_redefinition(parser, name, spmd_locate(parser, binding_of(parser, word)->at));
    for (uint32_t i = 0; i < count; i++)
        first[i].name = word->string;
    PUSH(parser->arena, parser->bindings,
         (struct binding){word, first, count, word->binding, name.text});
    word->binding = HEIGHT(parser->bindings);
    resolve_forward_uses(parser, word);
}

void spmd_define_argument(struct parser *parser, struct token name, const struct spmd_type *type)
{
    struct spmd_value *value = spmd_add_argument(parser->module, spmd_current_block(parser), type);
    spmd_define_values(parser, name, value, 1);
}

static void start_block(struct parser *parser, struct spmd_block *block)
{
    PUSH(parser->arena, parser->blocks, block);
    LAST(parser->scopes).block = block;
}

struct spmd_block *spmd_current_block(struct parser *parser)
{
    if (!LAST(parser->scopes).block)
        start_block(parser, spmd_create_block(parser->module));
    return LAST(parser->scopes).block;
}

static struct label *label_named(struct parser *parser, struct token name)
{
    struct word *word = word_of(parser, name);
    if (word->label <= LAST(parser->scopes).first_label) {
        struct spmd_block *block = spmd_create_block(parser->module);
        block->name = word->string;
        PUSH(parser->arena, parser->labels,
             (struct label){word, block, name.text, word->label, false});
        word->label = HEIGHT(parser->labels);
    }
    return &parser->labels.items[word->label - 1];
}

void spmd_define_label(struct parser *parser, struct token name)
{
    struct label *label = label_named(parser, name);
    if (label->is_defined)
        spmd_reject_redefinition(parser, name, spmd_locate(parser, label->at));
    const struct spmd_block *entry = LAST(parser->scopes).block;
    if (entry && !entry->name && !entry->first)
        spmd_reject(parser, name.text,
                    "the first block cannot have a label here: '%s' has named its arguments",
                    draft_name(parser));
    label->is_defined = true;
    label->at = name.text;
    start_block(parser, label->block);
}

void spmd_add_successor(struct parser *parser, struct token name)
{
    struct spmd_block *block = label_named(parser, name)->block;
    PUSH(parser->arena, parser->successors, block);
}

static void open_scope(struct parser *parser, bool is_isolated)
{
    struct scope scope = {.first_block = HEIGHT(parser->blocks),
                          .first_binding = HEIGHT(parser->bindings),
                          .first_label = HEIGHT(parser->labels),
                          .first_visible = HEIGHT(parser->bindings),
                          .first_forward_use = HEIGHT(parser->forward_uses)};
    if (!is_isolated) {
        scope.first_visible = LAST(parser->scopes).first_visible;
        scope.first_forward_use = LAST(parser->scopes).first_forward_use;
    }
    PUSH(parser->arena, parser->scopes, scope);
}

static void check_forward_uses(struct parser *parser, uint32_t first)
{
    const struct token *earliest = NULL;
    for (size_t i = first; i < parser->forward_uses.count; i++) {
        const struct forward_use *use = &parser->forward_uses.items[i];
        if (use->op && (!earliest || use->operand.name.text < earliest->text))
            earliest = &use->operand.name;
    }
    if (earliest)
        spmd_reject(parser, earliest->text, "the value '%.*s' is not defined here",
                    SHOWN(*earliest));
    parser->forward_uses.count = first;
}

static struct scope close_scope(struct parser *parser, bool is_isolated)
{
    struct scope scope = POP(parser->scopes);
    for (size_t i = scope.first_label; i < parser->labels.count; i++) {
        const struct label *label = &parser->labels.items[i];
        if (!label->is_defined)
            spmd_reject(parser, label->at, "the block '^%s' is not defined in this region",
                        label->block->name->text);
        label->name->label = label->hidden;
    }
    parser->labels.count = scope.first_label;
    while (parser->bindings.count > scope.first_binding) {
        struct binding binding = POP(parser->bindings);
        binding.name->binding = binding.hidden;
    }
    if (is_isolated)
        check_forward_uses(parser, scope.first_forward_use);
    return scope;
}

void spmd_open_file_scope(struct parser *parser)
{
    open_scope(parser, true);
    LAST(parser->scopes).block = module_body(parser->module);
}

void spmd_close_file_scope(struct parser *parser)
{
    close_scope(parser, true);
}

static bool draft_is_isolated(const struct parser *parser)
{
    return (spmd_op_table[current_draft(parser)->kind].traits & ISOLATED) != 0;
}

void spmd_open_region(struct parser *parser)
{
    /* The module's region counts once, whether or not its wrapper is written. */
    uint32_t limit = parser->context->max_region_depth;
    if (parser->scopes.count - (parser->drafts.items[0].kind == OP_MODULE) >= limit)
        spmd_reject(parser, parser->token.text, "regions nest deeper than the limit of %u", limit);
    if (HEIGHT(parser->regions) - current_draft(parser)->base.regions >= MAX_OP_REGIONS)
        spmd_reject(parser, parser->token.text, "'%s' has more regions than the limit of %d",
                    draft_name(parser), MAX_OP_REGIONS);
    open_scope(parser, draft_is_isolated(parser));
    uint32_t first = current_draft(parser)->base.parameters;
    for (size_t i = first; i < parser->parameters.count; i++)
        spmd_define_argument(parser, parser->parameters.items[i].name,
                             parser->parameters.items[i].type);
    parser->parameters.count = first;
}

void spmd_close_region(struct parser *parser)
{
    if (!current_draft(parser)->is_generic)
        spmd_add_implicit_terminator(parser, spmd_current_block(parser));
    struct scope scope = close_scope(parser, draft_is_isolated(parser));
    PUSH(parser->arena, parser->regions, SPAN_FROM(parser->blocks, scope.first_block));
}

void spmd_add_empty_region(struct parser *parser)
{
    PUSH(parser->arena, parser->regions, (struct span){HEIGHT(parser->blocks), 0});
}
