/* Balancing and expanding opaque text. */
#include "parser/opaque.h"

#include "parser/attributes.h"
#include "parser/errors.h"
#include "support/limits.h"

struct alias {
    const struct spmd_attr *value;
    struct token expansion;
    struct spmd_location location;
};

static int closer_of(int opener)
{
    static const char closers[TOKEN_KIND_COUNT] = {
        ['<'] = '>', ['('] = ')', ['['] = ']', ['{'] = '}'};
    return closers[opener];
}

struct token spmd_skip_body(struct parser *parser, struct token opening)
{
    int closers[MAX_TYPE_DEPTH];
    closers[0] = closer_of(opening.kind);
    for (size_t depth = 1;;) {
        struct token piece = spmd_scan_piece(&parser->lexer);
        if (piece.kind == TOKEN_INVALID)
            spmd_reject_invalid_token(parser, &parser->lexer, piece);
        if (piece.kind == TOKEN_END)
            spmd_reject(parser, opening.text, "this '%c' is never closed", opening.kind);
        /* An affine set compares with `<=` and `>=` inside its parentheses. */
        bool is_comparison = piece.kind == '<' && piece.text[1] == '=';
        if (piece.kind == closers[depth - 1]) {
            if (--depth == 0)
                return piece;
        } else if (piece.kind == ')' || piece.kind == ']' || piece.kind == '}') {
            spmd_reject(parser, piece.text, "expected '%c', found '%c'", closers[depth - 1],
                        piece.kind);
        } else if (closer_of(piece.kind) && !is_comparison) {
            if (depth == MAX_TYPE_DEPTH)
                spmd_reject_nesting(parser, piece.text);
            closers[depth++] = closer_of(piece.kind);
        }
    }
}

static struct alias *alias_named(struct parser *parser, struct token name)
{
    const struct spmd_string *key = spmd_intern(parser->context, name.text, name.length);
    return spmd_map_get(&parser->aliases, address_key(key));
}

static const struct alias *required_alias(struct parser *parser, struct token name)
{
    const struct alias *alias = alias_named(parser, name);
    if (!alias)
        spmd_reject(parser, name.text, "the alias '%.*s' is not defined", SHOWN(name));
    return alias;
}

const struct spmd_attr *spmd_find_alias(struct parser *parser, struct token name)
{
    return required_alias(parser, name)->value;
}

static bool is_alias_name(struct token piece)
{
    return (piece.kind == TOKEN_HASH_NAME || piece.kind == TOKEN_BANG_NAME) &&
           *token_end(piece) != '<' && !memchr(piece.text, '.', piece.length);
}

static bool is_location(struct token text)
{
    return token_starts_with(text, "loc(") || token_starts_with(text, "loc (");
}

/* Within a location, another one stands without its own `loc(...)`. */
static struct token inner_location(struct parser *parser, struct token name)
{
    struct token text = required_alias(parser, name)->expansion;
    if (!is_location(text))
        spmd_reject(parser, name.text, "the alias '%.*s' is not a location", SHOWN(name));
    const char *start = (const char *)memchr(text.text, '(', text.length) + 1;
    return (struct token){start, (uint32_t)(token_end(text) - start - 1), text.kind};
}

/* Elsewhere a name that is no alias may mean something to its dialect, and stays. */
static struct token replacement(struct parser *parser, struct token name, bool in_location)
{
    if (in_location)
        return inner_location(parser, name);
    const struct alias *alias = alias_named(parser, name);
    return alias ? alias->expansion : name;
}

struct token spmd_expand(struct parser *parser, struct token text)
{
    struct spmd_text *expanded = &parser->buffer;
    struct lexer lexer = {.cursor = text.text, .end = parser->lexer.end};
    bool in_location = is_location(text);
    int open_angles = 0;
    for (expanded->length = 0; lexer.cursor < token_end(text);) {
        struct token piece = spmd_scan_piece(&lexer);
        /* A number may end where a piece would go on. */
        if (lexer.cursor > token_end(text))
            piece = token_span(piece, text);
        open_angles += (piece.kind == '<') - (piece.kind == '>');
        if (piece.kind == ' ') {
            piece = (struct token){" ", 1, ' '};
        } else if (is_alias_name(piece)) {
            piece = replacement(parser, piece, in_location && !open_angles);
            parser->expanded_bytes += piece.length;
            if (parser->expanded_bytes > MAX_ALIAS_EXPANSION_BYTES)
                spmd_reject(parser, text.text, "aliases expand to more than the limit of %d bytes",
                            MAX_ALIAS_EXPANSION_BYTES);
        }
        append_bytes(expanded, piece.text, piece.length);
    }
    return (struct token){spmd_finish_text(expanded), (uint32_t)expanded->length, text.kind};
}

const struct spmd_string *spmd_intern_expanded(struct parser *parser, struct token text)
{
    text = spmd_expand(parser, text);
    return spmd_intern(parser->context, text.text, text.length);
}

const struct spmd_attr *spmd_read_opaque_attribute(struct parser *parser, struct token text,
                                                   const struct spmd_type *type)
{
    struct spmd_attr attr = {
        .kind = ATTR_OPAQUE, .text = spmd_intern_expanded(parser, text), .type = type};
    return spmd_make_attribute(parser, &attr);
}

void spmd_define_alias(struct parser *parser, struct token name, struct token equals,
                       struct token last, const struct spmd_attr *value)
{
    struct alias *alias = alias_named(parser, name);
    if (alias)
        spmd_reject_redefinition(parser, name, alias->location);
    alias = NEW(parser->arena, struct alias);
    *alias = (struct alias){.value = value, .location = spmd_locate(parser, name.text)};
    if (value->kind == ATTR_OPAQUE && !value->type) {
        alias->expansion = (struct token){value->text->text, (uint32_t)value->text->length, 0};
    } else {
        struct lexer lexer = {.cursor = token_end(equals), .end = parser->lexer.end};
        alias->expansion = spmd_expand(parser, token_span(spmd_scan_token(&lexer), last));
        alias->expansion.text =
            spmd_copy(parser->arena, alias->expansion.text, alias->expansion.length);
    }
    const struct spmd_string *key = spmd_intern(parser->context, name.text, name.length);
    spmd_map_put(parser->arena, &parser->aliases, address_key(key), alias);
}
