/* The custom forms whose operands, results or attributes no pattern of parser/forms.c can give. */
#ifndef SPMD_PARSER_COMPLETION_H
#define SPMD_PARSER_COMPLETION_H

#include "parser/state.h"

/* `types` are those after the colon, if any. */
void spmd_complete_short_form(struct parser *parser, struct span operands, struct span types);

void spmd_add_symbol_name(struct parser *parser, struct token symbol);
void spmd_add_symbol_use(struct parser *parser, struct token symbol);
void spmd_make_variadic(struct parser *parser);
/* Both spans are of parameters. Inputs that have names stay, for the function's body. */
void spmd_complete_signature(struct parser *parser, struct span inputs, struct span results);

/* Follows the case's destination. The flag's type is the draft's first. */
void spmd_add_switch_case(struct parser *parser, struct token value);
void spmd_complete_switch(struct parser *parser);

/* The loops are completed before their regions, whose arguments they type. */
void spmd_complete_for(struct parser *parser, struct span results,
                       const struct spmd_type *induction);
void spmd_complete_while(struct parser *parser, const struct spmd_type *type);
void spmd_complete_parallel(struct parser *parser, struct span results);
void spmd_complete_index_switch(struct parser *parser, uint32_t cases);

void spmd_complete_constant(struct parser *parser, const struct spmd_attr *value);
void spmd_complete_global(struct parser *parser, const struct spmd_type *type,
                          const struct spmd_attr *value);

/* The callee's type is NULL if it is not written. */
void spmd_complete_llvm_call(struct parser *parser, struct span arguments,
                             const struct spmd_type *callee, struct span inputs,
                             struct span results);
/* Without a type, the value must be a string. */
void spmd_complete_llvm_global(struct parser *parser, const struct spmd_type *type);
void spmd_complete_gep(struct parser *parser, uint32_t indices, const struct spmd_type *type);
void spmd_complete_member_access(struct parser *parser, uint32_t position,
                                 const struct spmd_type *aggregate);

#endif
