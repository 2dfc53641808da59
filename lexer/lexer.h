/* Cutting IR text into tokens. The lexer allocates nothing and knows no keywords. */
#ifndef SPMD_LEXER_LEXER_H
#define SPMD_LEXER_LEXER_H

#include <stdbool.h>
#include <stdint.h>

/* A mark of one character has that character as its kind. */
enum token_kind {
    TOKEN_END = 0,
    TOKEN_WORD = 128,
    TOKEN_VALUE,     /* %name, or %name#1 */
    TOKEN_LABEL,     /* ^name */
    TOKEN_SYMBOL,    /* @name, or @"name" */
    TOKEN_HASH_NAME, /* #name */
    TOKEN_BANG_NAME, /* !name */
    TOKEN_INTEGER,   /* Decimal or hexadecimal, with its sign. */
    TOKEN_FLOAT,
    TOKEN_STRING,
    TOKEN_MEMREF,     /* memref<4x?x, up to the element type */
    TOKEN_LLVM_ARRAY, /* !llvm.array<4 x, likewise */
    TOKEN_ARROW,
    TOKEN_SCOPE, /* :: */
    TOKEN_ELLIPSIS,
    TOKEN_INVALID, /* The lexer's `problem` says why. */
    TOKEN_KIND_COUNT
};

struct token {
    const char *text;
    uint32_t length;
    int kind;
};

/* The text must have a NUL at `end`. */
struct lexer {
    const char *cursor;
    const char *end;
    const char *problem; /* NULL for a character that starts no token. */
};

static inline const char *token_end(struct token token)
{
    return token.text + token.length;
}

/* The text from the start of one token to the end of another. */
static inline struct token token_span(struct token first, struct token last)
{
    first.length = (uint32_t)(token_end(last) - first.text);
    return first;
}

/* Skips white space, comments and file metadata, and takes the next token. */
struct token spmd_scan_token(struct lexer *lexer);
/* Inside text that has no grammar here, where any character is allowed: the next piece, which is
 * a string, a `#` or `!` name, a word, an arrow, a single character or, with the kind ' ', a run
 * of white space and comments. */
struct token spmd_scan_piece(struct lexer *lexer);

#endif
