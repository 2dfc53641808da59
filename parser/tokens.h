/* The meanings of words. The generated header declares the function that feeds the grammar. */
#ifndef SPMD_PARSER_TOKENS_H
#define SPMD_PARSER_TOKENS_H

#include "parser/state.h"

/* The operation with exactly this name, or OP_UNKNOWN. The answer is remembered. */
enum op_kind spmd_operation_named(struct parser *parser, const struct spmd_string *name);
/* Whether what comes next at `at` is a location, or else cannot be a part of the operation before.
 */
bool spmd_ends_operation(struct parser *parser, const char *at);

#endif
