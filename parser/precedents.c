/* An operation's outline is its text up to its location or the end of its line, without the names
 * of values and symbols. Equal outlines are cut into equal tokens, so they are parsed alike. */
#include "parser/precedents.h"

#include "parser/literals.h"
#include "parser/operations.h"
#include "parser/tokens.h"

enum {
    LONGEST_LINE = 512,
    LONGEST_OUTLINE = 256,
    MOST_NAMES = 16,
    MOST_RESULTS = 4,
    TEXT_BYTES_PER_SLOT = 64,
    MOST_SLOTS = 4096,
};

struct outline {
    const char *start;
    const char *end;
    struct token symbol; /* Empty if it has none. */
    struct token names[MOST_NAMES];
    uint32_t name_count;
    uint32_t length;
    char text[LONGEST_OUTLINE];
};

struct precedent {
    enum op_kind kind;
    bool is_generic;
    uint32_t result_count;
    uint32_t length;
    size_t alias_count; /* A name in an opaque body means something else once it is an alias. */
    const struct spmd_string *name;
    const struct spmd_attr *properties;
    const struct spmd_attr *attributes;
    const struct spmd_type *results[MOST_RESULTS];
    const struct spmd_type *operand_types[MOST_NAMES];
    uint8_t name_of_operand[MOST_NAMES];
    char text[LONGEST_OUTLINE];
};

struct slot {
    uint64_t last_hash; /* Of the latest outline that did not match. */
    struct precedent *precedent;
};

struct precedents {
    struct slot *slots;
    size_t slot_count;
    struct outline latest;
    const struct precedent *found; /* Until it is followed. */
    const char *repeated;
};

void spmd_create_precedents(struct parser *parser)
{
    size_t length = (size_t)(parser->lexer.end - parser->lexer.cursor);
    size_t count = 1;
    while (count < MOST_SLOTS && count * TEXT_BYTES_PER_SLOT < length)
        count *= 2;
    parser->precedents = NEW(parser->arena, struct precedents);
    parser->precedents->slots = NEW_ARRAY(parser->arena, struct slot, count);
    parser->precedents->slot_count = count;
}

/* Where the operation ends if it takes one line. NULL if the line is long or opens a region. */
static const char *find_end(const struct parser *parser, const char *start)
{
    size_t left = (size_t)(parser->lexer.end - start);
    const char *end = memchr(start, '\n', left < LONGEST_LINE ? left : LONGEST_LINE);
    if (!end)
        return NULL;
    end -= end[-1] == '\r';
    if (end[-1] != ')')
        return end[-1] == '{' ? NULL : end;
    for (const char *at = start; (at = memchr(at, '(', (size_t)(end - at))); at++)
        if (at - start > 4 && !memcmp(at - 4, " loc", 4))
            return at - 4;
    return end;
}

static bool add_name(struct outline *outline, struct token name)
{
    if (name.kind == TOKEN_SYMBOL && !outline->symbol.length)
        outline->symbol = name;
    else if (name.kind == TOKEN_VALUE && outline->name_count < MOST_NAMES)
        outline->names[outline->name_count++] = name;
    else
        return false;
    return token_end(name) <= outline->end;
}

/* Returns false for an operation that cannot have a precedent. */
static bool draw_outline(const struct parser *parser, const char *start, struct outline *outline)
{
    outline->start = start;
    outline->end = find_end(parser, start);
    outline->symbol.length = outline->name_count = outline->length = 0;
    for (const char *at = start; outline->end;) {
        size_t left = (size_t)(outline->end - at);
        size_t plain = strcspn(at, "%@\n");
        size_t kept = plain < left ? plain + 1 : left;
        if (kept > LONGEST_OUTLINE - outline->length)
            break;
        memcpy(outline->text + outline->length, at, kept);
        outline->length += (uint32_t)kept;
        if (plain >= left)
            return true;
        struct lexer lexer = {.cursor = at + plain, .end = parser->lexer.end};
        if (!add_name(outline, spmd_scan_token(&lexer)))
            break;
        at = lexer.cursor;
    }
    return false;
}

static uint64_t hash_of(const struct outline *outline)
{
    return spmd_hash_bytes(0, outline->text, outline->length);
}

static struct slot *slot_for(const struct precedents *precedents, uint64_t hash)
{
    return &precedents->slots[hash & (precedents->slot_count - 1)];
}

bool spmd_find_precedent(struct parser *parser)
{
    struct precedents *precedents = parser->precedents;
    struct outline *outline = &precedents->latest;
    if (!draw_outline(parser, parser->token.text, outline))
        return false;
    uint64_t hash = hash_of(outline);
    struct slot *slot = slot_for(precedents, hash);
    const struct precedent *precedent = slot->precedent;
    if (!precedent || precedent->length != outline->length ||
        precedent->alias_count != parser->aliases.count ||
        memcmp(precedent->text, outline->text, outline->length) != 0) {
        precedents->repeated = slot->last_hash == hash ? outline->start : NULL;
        slot->last_hash = hash;
        return false;
    }
    if (!spmd_ends_operation(parser, outline->end))
        return false;
    precedents->found = precedent;
    parser->token.length = (uint32_t)(outline->end - outline->start);
    parser->lexer.cursor = outline->end;
    return true;
}

void spmd_follow_precedent(struct parser *parser)
{
    const struct outline *outline = &parser->precedents->latest;
    const struct precedent *precedent = parser->precedents->found;
    parser->precedents->found = NULL;
    spmd_begin_operation(parser, (struct token){outline->start, 0, (int)precedent->kind});
    struct draft *draft = current_draft(parser);
    draft->is_complete = true;
    draft->is_generic = precedent->is_generic;
    draft->name = precedent->name;
    draft->properties = precedent->properties;
    draft->attributes = precedent->attributes;
    if (outline->symbol.length)
        draft->attributes = spmd_with_entry(
            parser->context, draft->attributes, spmd_symbol_property(draft->kind),
            spmd_symbol_attr(parser->context, spmd_read_name(parser, outline->symbol)));
    for (uint32_t i = 0; i < outline->name_count; i++)
        PUSH(parser->arena, parser->operands,
             (struct operand){outline->names[precedent->name_of_operand[i]],
                              precedent->operand_types[i]});
    for (uint32_t i = 0; i < precedent->result_count; i++)
        PUSH(parser->arena, parser->results, precedent->results[i]);
}

bool spmd_is_repeated(const struct parser *parser, const char *at)
{
    return at == parser->precedents->repeated;
}

/* Returns false unless the names of values are those of the operands. */
static bool match_operands(const struct parser *parser, const struct outline *outline,
                           struct precedent *precedent)
{
    struct span operands = draft_operands(parser);
    if (operands.count != outline->name_count)
        return false;
    for (uint32_t i = 0; i < operands.count; i++) {
        const struct operand *operand = &parser->operands.items[operands.first + i];
        uint8_t name = 0;
        while (name < operands.count && outline->names[name].text != operand->name.text)
            name++;
        if (name == operands.count)
            return false;
        precedent->name_of_operand[i] = name;
        precedent->operand_types[i] = operand->type;
    }
    return true;
}

void spmd_keep_precedent(struct parser *parser, const struct spmd_op *op, const char *end)
{
    const struct draft *draft = current_draft(parser);
    struct outline outline;
    /* A terminator may take a name on the next line for its operand. */
    if (op->region_count || op->successor_count || op->result_count > MOST_RESULTS ||
        op_has_trait(op, TERMINATOR) || !draw_outline(parser, draft->at, &outline) ||
        outline.end != end ||
        draft->symbol_use != (outline.symbol.length ? outline.symbol.text : NULL))
        return;
    struct precedent made = {.kind = op->kind,
                             .is_generic = draft->is_generic,
                             .result_count = op->result_count,
                             .length = outline.length,
                             .alias_count = parser->aliases.count,
                             .name = draft->name,
                             .properties = draft->properties,
                             .attributes = op->attributes};
    struct slot *slot = slot_for(parser->precedents, hash_of(&outline));
    /* The next operation has been scanned already, and may be about to follow this slot's. */
    bool is_in_use = slot->precedent && slot->precedent == parser->precedents->found;
    if (is_in_use || !match_operands(parser, &outline, &made))
        return;
    for (uint32_t i = 0; i < op->result_count; i++)
        made.results[i] = op_result(op, i)->type;
    memcpy(made.text, outline.text, outline.length);
    if (!slot->precedent)
        slot->precedent = NEW(parser->arena, struct precedent);
    *slot->precedent = made;
}
