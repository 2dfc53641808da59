/* Drafts of operations: what every form adds to one, and making the operation from it. */
#ifndef SPMD_PARSER_OPERATIONS_H
#define SPMD_PARSER_OPERATIONS_H

#include "parser/state.h"

/* The count is empty for a single result. */
void spmd_add_result_name(struct parser *parser, struct token name, struct token count);
/* The token's kind is the operation's. */
void spmd_begin_operation(struct parser *parser, struct token name);
void spmd_begin_generic_operation(struct parser *parser, struct token name);
/* The location is empty if none is written. */
void spmd_finish_operation(struct parser *parser, struct token location);

/* The attribute that holds the symbol which an operation's custom form refers to. */
const char *spmd_symbol_property(enum op_kind kind);
void spmd_set_properties(struct parser *parser, struct span entries);
void spmd_add_attribute(struct parser *parser, const char *name, const struct spmd_attr *value);
void spmd_add_string(struct parser *parser, const char *name, struct token text);
void spmd_add_type(struct parser *parser, const char *name, const struct spmd_type *type);
/* Pops the integers from `mark` on into an `array<...>`. */
void spmd_add_integers(struct parser *parser, const char *name, const struct spmd_type *type,
                       uint32_t mark);
/* The draft's entry of that name, or NULL. */
struct spmd_named_attr *spmd_find_attribute(struct parser *parser, const char *name);

void spmd_type_operands(struct parser *parser, struct span operands, struct span types);
void spmd_type_first_operand(struct parser *parser, const struct spmd_type *type);
void spmd_add_results(struct parser *parser, struct span types);
/* Types the operands and adds the results. */
void spmd_apply_function_type(struct parser *parser, struct span operands,
                              const struct spmd_type *type);
void spmd_end_segment(struct parser *parser);
/* Adds the terminator that the draft's custom form may leave out of the block, if it has. */
void spmd_add_implicit_terminator(struct parser *parser, struct spmd_block *block);

static inline struct span draft_operands(const struct parser *parser)
{
    return SPAN_FROM(parser->operands, current_draft(parser)->base.operands);
}

#endif
