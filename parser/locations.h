/* The `loc(...)` after an operation or an argument. */
#ifndef SPMD_PARSER_LOCATIONS_H
#define SPMD_PARSER_LOCATIONS_H

#include "parser/state.h"

/* The text may be empty. An argument's location, for which `op` is NULL, is checked and dropped. */
void spmd_attach_location(struct parser *parser, struct spmd_op *op, struct token text);
/* Attaches those that had to wait for the aliases at the end of the file. */
void spmd_attach_late_locations(struct parser *parser);

#endif
