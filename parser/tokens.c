/* Between the lexer and the grammar: what words mean, and which of them have an opaque body. */
#include "parser/tokens.h"

#include "parser/errors.h"
#include "parser/forms.h"
#include "parser/grammar.h"
#include "parser/opaque.h"
#include "parser/precedents.h"
#include "parser/types.h"
#include "parser/words.h"

static const struct keyword {
    const char *word;
    int token;
    char body;
} keywords[] = {
    {"!llvm.func", T_LLVM_FUNCTION, 0},
    {"!llvm.ptr", T_LLVM_POINTER, 0},
    {"!llvm.struct", T_LLVM_STRUCT, 0},
    {"!task.matrix", T_TILED, 0},
    {"!task.vector", T_TILED, 0},
    {"affine_map", T_OPAQUE_ATTRIBUTE, '<'},
    {"affine_set", T_OPAQUE_ATTRIBUTE, '<'},
    {"array", T_ARRAY, 0},
    {"attributes", T_ATTRIBUTES, 0},
    {"case", T_CASE, 0},
    {"complex", T_OPAQUE_TYPE, '<'},
    {"constant", T_CONSTANT, 0},
    {"default", T_DEFAULT, 0},
    {"dense", T_DENSE, '<'},
    {"dense_resource", T_DENSE, '<'},
    {"distinct", T_OPAQUE_ATTRIBUTE, '['},
    {"do", T_DO, 0},
    {"else", T_ELSE, 0},
    {"false", T_BOOLEAN, 0},
    {"func", T_LLVM_FUNCTION, 0},
    {"init", T_INIT, 0},
    {"iter_args", T_ITER_ARGS, 0},
    {"label", T_LLVM_OTHER, 0},
    {"loc", T_LOCATION, '('},
    {"metadata", T_LLVM_OTHER, 0},
    {"offset", T_OFFSET, 0},
    {"on", T_ON, 0},
    {"opaque", T_OPAQUE, 0},
    {"packed", T_PACKED, 0},
    {"ppc_fp128", T_LLVM_OTHER, 0},
    {"ptr", T_LLVM_POINTER, 0},
    {"sizes", T_SIZES, 0},
    {"sparse", T_DENSE, '<'},
    {"step", T_STEP, 0},
    {"strided", T_STRIDED, 0},
    {"strides", T_STRIDES, 0},
    {"struct", T_LLVM_STRUCT, 0},
    {"target", T_LLVM_OTHER, '<'},
    {"tensor", T_OPAQUE_TYPE, '<'},
    {"to", T_TO, 0},
    {"token", T_LLVM_OTHER, 0},
    {"true", T_BOOLEAN, 0},
    {"tuple", T_OPAQUE_TYPE, '<'},
    {"uninitialized", T_UNINITIALIZED, 0},
    {"unit", T_UNIT, 0},
    {"vararg", T_VARARG, 0},
    {"vec", T_LLVM_OTHER, '<'},
    {"vector", T_OPAQUE_TYPE, '<'},
    {"void", T_LLVM_OTHER, 0},
    {"weights", T_WEIGHTS, 0},
    {"x", T_X, 0},
    {"x86_amx", T_LLVM_OTHER, 0},
};

/* The grammar's names for the tokens that need no closer look. */
static const int plain_tokens[TOKEN_KIND_COUNT] = {
    [TOKEN_VALUE] = T_VALUE,     [TOKEN_LABEL] = T_LABEL,           [TOKEN_SYMBOL] = T_SYMBOL,
    [TOKEN_INTEGER] = T_INTEGER, [TOKEN_FLOAT] = T_FLOAT,           [TOKEN_STRING] = T_STRING,
    [TOKEN_MEMREF] = T_MEMREF,   [TOKEN_LLVM_ARRAY] = T_LLVM_ARRAY, [TOKEN_ARROW] = T_ARROW,
    [TOKEN_SCOPE] = T_SCOPE,     [TOKEN_ELLIPSIS] = T_ELLIPSIS,
};

/* The operations of `builtin` and `func` may be written without their dialect. */
static enum op_kind operation_named(struct parser *parser, const struct spmd_string *word)
{
    if (memchr(word->text, '.', word->length))
        return spmd_op_kind_named(word->text, word->length);
    static const char *const dialects[] = {"func.", "builtin."};
    enum op_kind kind = OP_UNKNOWN;
    for (size_t i = 0; kind == OP_UNKNOWN && i < COUNT_OF(dialects); i++) {
        parser->buffer.length = 0;
        append_string(&parser->buffer, dialects[i]);
        append_bytes(&parser->buffer, word->text, word->length);
        kind = spmd_op_kind_named(parser->buffer.bytes, parser->buffer.length);
    }
    return kind;
}

static struct meaning find_meaning(struct parser *parser, const struct spmd_string *word)
{
    enum op_kind op = operation_named(parser, word);
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (word->text[0] == keywords[i].word[0] && string_is(word, keywords[i].word))
            return (struct meaning){keywords[i].token, keywords[i].body, op, NULL};
    if (op != OP_UNKNOWN)
        return (struct meaning){.token = spmd_form_token(op), .op = op};
    const struct spmd_type *type =
        spmd_type_named(parser, (struct token){word->text, (uint32_t)word->length, TOKEN_WORD});
    return (struct meaning){.token = type ? T_TYPE : T_WORD, .type = type};
}

static const struct meaning *meaning_of(struct parser *parser, struct word *word)
{
    if (!word->meaning.token)
        word->meaning = find_meaning(parser, word->string);
    return &word->meaning;
}

enum op_kind spmd_operation_named(struct parser *parser, const struct spmd_string *name)
{
    enum op_kind kind = meaning_of(parser, spmd_find_word(parser, name->text, name->length))->op;
    return string_is(name, spmd_op_table[kind].name) ? kind : OP_UNKNOWN;
}

/* A keyword may also go on with another operation. */
static bool always_names_operation(const struct meaning *meaning)
{
    return meaning->op != OP_UNKNOWN && meaning->token != T_WORD &&
           meaning->token == spmd_form_token(meaning->op);
}

bool spmd_ends_operation(struct parser *parser, const char *at)
{
    while (*at == ' ' || *at == '\n')
        at++;
    if (*at == '%' || *at == '"' || *at == '}')
        return true;
    struct lexer ahead = {.cursor = at, .end = parser->lexer.end};
    struct token next = spmd_scan_token(&ahead);
    if (next.kind != TOKEN_WORD)
        return next.kind == TOKEN_VALUE || next.kind == TOKEN_STRING || next.kind == TOKEN_LABEL ||
               next.kind == '}';
    /* A word that has not been met yet has no meaning, and finding one may end in an error. */
    const struct meaning *meaning = &spmd_find_word(parser, next.text, next.length)->meaning;
    return meaning->token == T_LOCATION || always_names_operation(meaning);
}

/* Makes the bracketed text that comes next a part of the current token. */
static void take_body(struct parser *parser, char bracket)
{
    struct token opening = spmd_scan_token(&parser->lexer);
    if (opening.kind != bracket)
        spmd_reject(parser, token_end(parser->token), "expected '%c' after '%.*s'", bracket,
                    SHOWN(parser->token));
    parser->token = token_span(parser->token, spmd_skip_body(parser, opening));
}

/* A name after `#` or `!` is a dialect's if it has a dot or a body, and else an alias. */
static int classify_marked_name(struct parser *parser, int dialect_token, int alias_token)
{
    if (*parser->lexer.cursor == '<') {
        take_body(parser, '<');
        return dialect_token;
    }
    return memchr(parser->token.text, '.', parser->token.length) ? dialect_token : alias_token;
}

static int classify_word(struct parser *parser, SPMD_YYSTYPE *value)
{
    const struct meaning *meaning =
        meaning_of(parser, spmd_find_word(parser, parser->token.text, parser->token.length));
    int token = meaning->token;
    if (token == T_TYPE) {
        value->type = meaning->type;
        return token;
    }
    if (always_names_operation(meaning) && spmd_find_precedent(parser))
        return T_REPEATED_OPERATION;
    if (token == T_WORD && parser->token.kind == TOKEN_BANG_NAME)
        token = classify_marked_name(parser, T_OPAQUE_TYPE, T_TYPE_ALIAS);
    if (meaning->body)
        take_body(parser, meaning->body);
    if (meaning->body == '[') /* distinct[0]<...> */
        take_body(parser, '<');
    value->token = (struct token){parser->token.text, parser->token.length, (int)meaning->op};
    return token;
}

int spmd_yylex(SPMD_YYSTYPE *value, struct parser *parser)
{
    if (parser->goal) {
        int goal = parser->goal;
        parser->goal = 0;
        return goal;
    }
    bool key_is_due = parser->key_is_due;
    parser->key_is_due = false;
    parser->previous = parser->token;
    struct token next = spmd_scan_token(&parser->lexer);
    value->token = parser->token = next;
    int kind = next.kind;
    if (kind < TOKEN_WORD)
        return kind;
    if (key_is_due && (kind == TOKEN_WORD || kind == TOKEN_STRING))
        return T_KEY;
    if (kind == TOKEN_STRING && *parser->lexer.cursor == '(' && spmd_find_precedent(parser))
        return T_REPEATED_OPERATION;
    if (plain_tokens[kind])
        return plain_tokens[kind];
    if (kind == TOKEN_INVALID)
        spmd_reject_invalid_token(parser, &parser->lexer, parser->token);
    if (kind != TOKEN_HASH_NAME)
        return classify_word(parser, value);
    int token = classify_marked_name(parser, T_OPAQUE_ATTRIBUTE, T_ATTRIBUTE_ALIAS);
    value->token = parser->token;
    return token;
}
