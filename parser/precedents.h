/* Most lines of a large module repeat an earlier one, but for the names in them. An operation that
 * does is copied from its precedent, and the grammar sees it as one token. */
#ifndef SPMD_PARSER_PRECEDENTS_H
#define SPMD_PARSER_PRECEDENTS_H

#include "parser/state.h"

void spmd_create_precedents(struct parser *parser);
/* Whether the current token, which may name an operation, begins one that has a precedent. If so,
 * the token grows to the whole operation without its location. */
bool spmd_find_precedent(struct parser *parser);
/* Begins the operation that was just found, and completes its draft. */
void spmd_follow_precedent(struct parser *parser);
/* Whether the operation that begins here has been seen often enough to become a precedent. */
bool spmd_is_repeated(const struct parser *parser, const char *at);
/* Keeps the current draft, which ends at `end` and has become `op`, if its text alone decides what
 * it means. */
void spmd_keep_precedent(struct parser *parser, const struct spmd_op *op, const char *end);

#endif
