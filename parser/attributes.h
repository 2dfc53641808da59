/* Making the attributes that the grammar has read. Those that take spans or marks pop them. */
#ifndef SPMD_PARSER_ATTRIBUTES_H
#define SPMD_PARSER_ATTRIBUTES_H

#include "parser/state.h"

/* Interns the attribute, if it is within the limit on nesting. */
const struct spmd_attr *spmd_make_attribute(struct parser *parser,
                                            const struct spmd_attr *description);
/* Likewise, with the integers from `mark` on. */
const struct spmd_attr *spmd_make_with_integers(struct parser *parser, struct spmd_attr description,
                                                uint32_t mark);

const struct spmd_attr *spmd_read_type_attribute(struct parser *parser,
                                                 const struct spmd_type *type);
const struct spmd_attr *spmd_read_string_attribute(struct parser *parser, struct token text,
                                                   const struct spmd_type *type);
const struct spmd_attr *spmd_read_symbol(struct parser *parser, struct token root,
                                         struct span path);
const struct spmd_attr *spmd_read_array_attribute(struct parser *parser, struct span elements);
const struct spmd_attr *spmd_read_strided(struct parser *parser, uint32_t mark, int64_t offset);

void spmd_read_entry(struct parser *parser, struct token key, const struct spmd_attr *value);
const struct spmd_attr *spmd_read_dictionary(struct parser *parser, struct span entries,
                                             const char *at);

/* The element type stays on the stack of types until the array is read. */
void spmd_begin_dense_array(struct parser *parser, const struct spmd_type *element);
void spmd_add_dense_array_value(struct parser *parser, struct token value);
const struct spmd_attr *spmd_read_dense_array(struct parser *parser, uint32_t mark);

#endif
