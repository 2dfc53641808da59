/* Places in the text, and the reasons for refusing it. The first error ends the parse. */
#ifndef SPMD_PARSER_ERRORS_H
#define SPMD_PARSER_ERRORS_H

#include "parser/state.h"

/* Cheap as long as places are asked for in the order of the text. */
struct spmd_location spmd_locate(struct parser *parser, const char *at);

_Noreturn void spmd_reject(struct parser *parser, const char *at, const char *format, ...)
    PRINTF_LIKE(3, 4);
_Noreturn void spmd_reject_redefinition(struct parser *parser, struct token name,
                                        struct spmd_location first);
_Noreturn void spmd_reject_invalid_token(struct parser *parser, const struct lexer *lexer,
                                         struct token token);
_Noreturn void spmd_reject_nesting(struct parser *parser, const char *at);
_Noreturn void spmd_reject_operation(struct parser *parser, const char *at, struct token name);
/* The last token fits no rule. `expected` has the grammar's names for those that would. */
_Noreturn void spmd_reject_syntax(struct parser *parser, const char *const *expected, size_t count);

/* The candidate nearest to a misspelt word. Start one as `{.word = word}`. */
struct suggestion {
    struct token word;
    const char *best;
    size_t distance;
};

void spmd_consider(struct suggestion *suggestion, const char *candidate);
/* "; did you mean ...?", or nothing. */
const char *spmd_suggestion_text(struct parser *parser, const struct suggestion *suggestion);
const char *spmd_type_text(struct parser *parser, const struct spmd_type *type);

#endif
