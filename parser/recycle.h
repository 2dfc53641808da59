/* Builds the operations to come in the text of those that are done, so that a large module and its
 * whole text are never in memory together. */
#ifndef SPMD_PARSER_RECYCLE_H
#define SPMD_PARSER_RECYCLE_H

#include "parser/state.h"

/* To be called after an operation. Lends the text so far to the module, if nothing points into it.
 */
void spmd_use_up_text(struct parser *parser);

#endif
