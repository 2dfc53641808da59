/* The custom forms and the types of the mpi dialect. */
#ifndef SPMD_PARSER_MPI_FORMS_H
#define SPMD_PARSER_MPI_FORMS_H

#include "parser/state.h"

/* The spans are the types after the colon and those after the arrow. */
void spmd_complete_mpi_form(struct parser *parser, struct span types, struct span results);
/* A word or a string among the operands. */
void spmd_add_mpi_operator(struct parser *parser, struct token name);
void spmd_add_error_class(struct parser *parser, struct token name);
/* For a `(` after the colon, which marks the dialect's first proposal. */
_Noreturn void spmd_reject_mpi_parentheses(struct parser *parser);
/* The one spelling of a type that starts with `!mpi.` or `!mpi<`. */
const struct spmd_string *spmd_read_mpi_type_name(struct parser *parser, struct token text);

#endif
