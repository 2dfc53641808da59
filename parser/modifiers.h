/* The words of custom forms that stand for properties: `private`, `slt`, `overflow<nsw>`, ... */
#ifndef SPMD_PARSER_MODIFIERS_H
#define SPMD_PARSER_MODIFIERS_H

#include "parser/state.h"

void spmd_add_modifier(struct parser *parser, struct token word);
/* `word("text")` */
void spmd_add_string_modifier(struct parser *parser, struct token word, struct token text);
/* The predicate of a comparison, bare or in quotes. */
void spmd_add_predicate(struct parser *parser, struct token word);

/* `group<flag, flag>`. The number passed along says which group it is and which flags are set. */
uint32_t spmd_first_flag(struct parser *parser, struct token group, struct token flag);
uint32_t spmd_next_flag(struct parser *parser, uint32_t flags, struct token flag);
void spmd_add_flags(struct parser *parser, uint32_t flags);

/* The entry's value. One such as `#arith.overflow<nuw,nsw>` is checked and gets MLIR's spelling;
 * flags of which none is set give NULL. */
const struct spmd_attr *spmd_respell_keywords(struct parser *parser, struct spmd_named_attr entry);

#endif
