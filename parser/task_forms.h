/* The custom forms of the task dialect. Operands have the types of their definitions. */
#ifndef SPMD_PARSER_TASK_FORMS_H
#define SPMD_PARSER_TASK_FORMS_H

#include "parser/state.h"

/* `function` is empty for a cyclic mapping. */
void spmd_add_mapping(struct parser *parser, struct token word, struct token function);
void spmd_complete_reduction(struct parser *parser, struct token init, struct token word,
                             struct token combine);
/* For the operands just read: a value if `mode` is empty, or else data and its `indices`. */
void spmd_add_task_argument(struct parser *parser, struct token mode, uint32_t indices);
/* The modes are the integers from `mark` on. */
void spmd_complete_submission(struct parser *parser, struct token kernel, uint32_t mark);
void spmd_complete_tile_form(struct parser *parser);

#endif
