/* Regions and blocks, and what the names of values and blocks mean in them. */
#ifndef SPMD_PARSER_NAMES_H
#define SPMD_PARSER_NAMES_H

#include "parser/state.h"

/* Opens the scope of the file, whose operations go to the module's body. */
void spmd_open_file_scope(struct parser *parser);
void spmd_close_file_scope(struct parser *parser);

/* The draft's parameters, if it has any, become the arguments of the region's first block. */
void spmd_open_region(struct parser *parser);
/* These leave the region on the stack of regions. */
void spmd_close_region(struct parser *parser);
void spmd_add_empty_region(struct parser *parser);
/* The block that takes the next operation. */
struct spmd_block *spmd_current_block(struct parser *parser);

void spmd_define_label(struct parser *parser, struct token name);
void spmd_add_successor(struct parser *parser, struct token name);

void spmd_define_argument(struct parser *parser, struct token name, const struct spmd_type *type);
/* Names `first` and the results that follow it. */
void spmd_define_values(struct parser *parser, struct token name, struct spmd_value *first,
                        uint32_t count);
/* NULL if the value has not been defined so far. */
struct spmd_value *spmd_find_value(struct parser *parser, struct token name);
/* Sets the operand now, or when its value is defined. */
void spmd_resolve_operand(struct parser *parser, struct spmd_op *op, uint32_t index,
                          struct operand operand);

#endif
