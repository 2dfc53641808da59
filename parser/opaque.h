/* Text that is kept without being understood, and the aliases that are expanded in it. */
#ifndef SPMD_PARSER_OPAQUE_H
#define SPMD_PARSER_OPAQUE_H

#include "parser/state.h"

/* Moves the lexer past the bracket that closes `opening`, and returns that. */
struct token spmd_skip_body(struct parser *parser, struct token opening);
/* The text with aliases replaced, and one space for each run of white space. It is in the parser's
 * buffer, with a NUL after it. */
struct token spmd_expand(struct parser *parser, struct token text);
const struct spmd_string *spmd_intern_expanded(struct parser *parser, struct token text);

/* The type may be NULL. */
const struct spmd_attr *spmd_read_opaque_attribute(struct parser *parser, struct token text,
                                                   const struct spmd_type *type);

/* The value of a type alias is a type attribute. */
void spmd_define_alias(struct parser *parser, struct token name, struct token equals,
                       struct token last, const struct spmd_attr *value);
const struct spmd_attr *spmd_find_alias(struct parser *parser, struct token name);

#endif
