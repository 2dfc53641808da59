/* Finding the file position in a location. */
#include "parser/locations.h"

#include "parser/literals.h"
#include "parser/opaque.h"

struct position {
    struct token file;
    uint32_t line;
    uint32_t column;
    bool is_whole; /* The location is `loc("file":line:column)` and no more. */
};

/* Takes `:number`, if that comes next. */
static bool take_number(struct lexer *lexer, uint32_t *number)
{
    struct lexer ahead = *lexer;
    if (spmd_scan_token(&ahead).kind != ':')
        return false;
    const char *digits = spmd_scan_token(&ahead).text;
    const char *end = digits;
    int64_t value = 0;
    if (!spmd_read_digits(&end, &value) || end == digits || value > UINT32_MAX)
        return false;
    *number = (uint32_t)value;
    *lexer = ahead;
    return true;
}

/* The first `"file":line` outside the metadata of a fused location. */
static struct position find_position(struct token text)
{
    struct lexer lexer = {.cursor = text.text, .end = token_end(text)};
    int open_angles = 0;
    for (int pieces = 0; lexer.cursor < token_end(text);) {
        struct position position = {.file = spmd_scan_piece(&lexer)};
        int kind = position.file.kind;
        open_angles += (kind == '<') - (kind == '>');
        pieces += kind != ' ';
        if (kind != TOKEN_STRING || open_angles || !take_number(&lexer, &position.line))
            continue;
        position.is_whole = take_number(&lexer, &position.column) && pieces == 3 &&
                            spmd_scan_token(&lexer).kind == ')';
        return position;
    }
    return (struct position){0};
}

static void attach(struct parser *parser, struct spmd_op *op, struct token text, bool is_expanded)
{
    struct position position = find_position(text);
    if (!position.is_whole || !position.line) {
        struct spmd_attr location = {
            .kind = ATTR_OPAQUE,
            .text = is_expanded ? spmd_intern(parser->context, text.text, text.length)
                                : spmd_intern_expanded(parser, text)};
        spmd_ensure_extra(parser->module, op)->location =
            spmd_intern_attr(parser->context, &location);
    }
    if (!position.line)
        return;
    uint32_t source = spmd_source_named(parser->context, spmd_read_name(parser, position.file));
    op->location = (struct spmd_location){source, position.line, position.column};
    op->has_written_location = true;
}

void spmd_attach_location(struct parser *parser, struct spmd_op *op, struct token text)
{
    if (!text.length)
        return;
    if (memchr(text.text, '#', text.length) || memchr(text.text, '!', text.length))
        PUSH(parser->arena, parser->late_locations, (struct late_location){op, text});
    else if (op)
        attach(parser, op, text, false);
}

void spmd_attach_late_locations(struct parser *parser)
{
    /* Attaching needs the parser's buffer, so the expansion moves to another. */
    struct spmd_text copy = {.arena = parser->arena};
    for (size_t i = 0; i < parser->late_locations.count; i++) {
        struct late_location late = parser->late_locations.items[i];
        struct token text = spmd_expand(parser, late.text);
        copy.length = 0;
        append_bytes(&copy, text.text, text.length);
        text.text = spmd_finish_text(&copy);
        if (late.op)
            attach(parser, late.op, text, true);
    }
}
