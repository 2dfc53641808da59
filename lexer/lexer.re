/* The scanners of lexer/lexer.h. No rule reads past a NUL, so the one after the text ends them. */
#include "lexer/lexer.h"

#include <stddef.h>

/*!re2c
    re2c:yyfill:enable = 0;
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = cursor;
    re2c:define:YYMARKER = marker;

    blank = [ \t\r\n];
    comment = "//" [^\r\n\x00]*;
    digits = [0-9]+;
    hex = [0-9a-fA-F];
    word = [a-zA-Z_] [a-zA-Z0-9_$.]*;
    suffix = digits | [a-zA-Z_$.-] [a-zA-Z0-9_$.-]*;
    alias = [a-zA-Z0-9_$.]+ ("-" [a-zA-Z0-9_$.]+)*;
    open_string = ["] ([^"\\\n\x00] | "\\" (["\\nt] | hex hex))*;
    string = open_string ["];
    dimension = blank* (digits | "?" | "*") blank* "x";
*/

static struct token take(struct lexer *lexer, const unsigned char *start,
                         const unsigned char *stop, int kind)
{
    lexer->cursor = (const char *)stop;
    return (struct token){(const char *)start, (uint32_t)(stop - start), kind};
}

static struct token refuse(struct lexer *lexer, const unsigned char *at, const char *problem)
{
    lexer->problem = problem;
    return take(lexer, at, at + 1, TOKEN_INVALID);
}

static struct token take_nul(struct lexer *lexer, const unsigned char *at)
{
    return (const char *)at == lexer->end ? take(lexer, at, at, TOKEN_END)
                                          : refuse(lexer, at, NULL);
}

static struct token refuse_string(struct lexer *lexer, const unsigned char *start,
                                  const unsigned char *stop)
{
    if (*stop == '\\')
        return refuse(lexer, stop,
                      "unknown escape in a string; the escapes are \\n, \\t, \\\", \\\\ "
                      "and two hexadecimal digits, such as \\0D");
    return refuse(lexer, start, "this string has no closing quote on its line");
}

/* The place after the `#-}` that closes file metadata, or NULL. */
static const unsigned char *skip_metadata(const unsigned char *cursor)
{
    const unsigned char *marker = NULL;
    for (;;) {
        /*!re2c
            "#-}"            { return cursor; }
            [\x00]           { return NULL; }
            string | comment { continue; }
            *                { continue; }
        */
    }
}

struct token spmd_scan_token(struct lexer *lexer)
{
    const unsigned char *cursor = (const unsigned char *)lexer->cursor;
    const unsigned char *marker = NULL;
    for (;;) {
        const unsigned char *start = cursor;
        /*!re2c
            blank+ | comment          { continue; }
            [(){}[\]<>,:=?|]          { return take(lexer, start, cursor, *start); }
            word                      { return take(lexer, start, cursor, TOKEN_WORD); }
            "%" suffix ("#" digits)?  { return take(lexer, start, cursor, TOKEN_VALUE); }
            "^" suffix                { return take(lexer, start, cursor, TOKEN_LABEL); }
            "@" (word | string)       { return take(lexer, start, cursor, TOKEN_SYMBOL); }
            "#" alias                 { return take(lexer, start, cursor, TOKEN_HASH_NAME); }
            "!" alias                 { return take(lexer, start, cursor, TOKEN_BANG_NAME); }
            "-"? (digits | "0x" hex+) { return take(lexer, start, cursor, TOKEN_INTEGER); }
            "-"? digits "." [0-9]* ([eE] [+-]? digits)?
                                      { return take(lexer, start, cursor, TOKEN_FLOAT); }
            "-"? digits [eE] [+-]? digits
                { return refuse(lexer, start, "this number needs a decimal point, as in 1.0e5"); }
            string                    { return take(lexer, start, cursor, TOKEN_STRING); }
            "memref" blank* "<" dimension*
                                      { return take(lexer, start, cursor, TOKEN_MEMREF); }
            "!llvm."? "array" blank* "<" blank* digits blank* "x"
                                      { return take(lexer, start, cursor, TOKEN_LLVM_ARRAY); }
            "->"                      { return take(lexer, start, cursor, TOKEN_ARROW); }
            "::"                      { return take(lexer, start, cursor, TOKEN_SCOPE); }
            "..."                     { return take(lexer, start, cursor, TOKEN_ELLIPSIS); }
            "{-#" {
                cursor = skip_metadata(cursor);
                if (!cursor)
                    return refuse(lexer, start, "this file metadata has no closing '#-}'");
                continue;
            }
            "@"? open_string          { return refuse_string(lexer, start, cursor); }
            [%^@#!]
                { return refuse(lexer, start, "expected a name after this mark"); }
            [\x00]                    { return take_nul(lexer, start); }
            *                         { return refuse(lexer, start, NULL); }
        */
    }
}

struct token spmd_scan_piece(struct lexer *lexer)
{
    const unsigned char *start = (const unsigned char *)lexer->cursor;
    const unsigned char *cursor = start;
    const unsigned char *marker = NULL;
    /*!re2c
        (blank | comment [\r\n])+ { return take(lexer, start, cursor, ' '); }
        [a-zA-Z0-9_$.]+         { return take(lexer, start, cursor, TOKEN_WORD); }
        "#" alias               { return take(lexer, start, cursor, TOKEN_HASH_NAME); }
        "!" alias               { return take(lexer, start, cursor, TOKEN_BANG_NAME); }
        string                  { return take(lexer, start, cursor, TOKEN_STRING); }
        open_string             { return refuse_string(lexer, start, cursor); }
        "->"                    { return take(lexer, start, cursor, TOKEN_ARROW); }
        [\x80-\xff]+ | comment  { return take(lexer, start, cursor, TOKEN_WORD); }
        [\x00]                  { return take_nul(lexer, start); }
        *                       { return take(lexer, start, cursor, *start); }
    */
}
