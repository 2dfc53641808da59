/* Custom forms: which rule of the grammar reads an operation, and the parts that its text implies.
 */
#ifndef SPMD_PARSER_FORMS_H
#define SPMD_PARSER_FORMS_H

#include "parser/state.h"

/* The grammar's token for the operation's name. */
int spmd_form_token(enum op_kind kind);
/* OP_UNKNOWN if the operation's regions spell theirs out. */
enum op_kind spmd_implicit_terminator(enum op_kind kind);
/* Gives the draft the operand and result types that its row derives from the written types. */
void spmd_apply_form(struct parser *parser);

#endif
