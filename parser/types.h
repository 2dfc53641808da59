/* Making the types that the grammar has read. Those that take spans pop them. */
#ifndef SPMD_PARSER_TYPES_H
#define SPMD_PARSER_TYPES_H

#include "parser/state.h"

/* The type that one word names, such as `i32` or `!spmd.comm`; otherwise NULL. */
const struct spmd_type *spmd_type_named(struct parser *parser, struct token word);
/* Interns the type, if it is within the limit on nesting. */
const struct spmd_type *spmd_make_type(struct parser *parser, const struct spmd_type *description);

/* Reads the `4x?x` at `*cursor` into `shape`, which holds MAX_MEMREF_RANK, and returns the rank.
 * Errors are shown `at` a place in the text. */
uint32_t spmd_read_shape(struct parser *parser, const char **cursor, int64_t *shape,
                         const char *at);
/* The attributes are a layout, a memory space, or both; those not written are NULL. */
const struct spmd_type *spmd_read_memref(struct parser *parser, struct token start,
                                         const struct spmd_type *element,
                                         const struct spmd_attr *first,
                                         const struct spmd_attr *second);
const struct spmd_type *spmd_read_function_type(struct parser *parser, struct span inputs,
                                                struct span results);
const struct spmd_type *spmd_read_tiled_type(struct parser *parser, struct token name,
                                             const struct spmd_type *element);
const struct spmd_type *spmd_read_opaque_type(struct parser *parser, struct token text);

const struct spmd_type *spmd_read_pointer(struct parser *parser, struct token address_space);
const struct spmd_type *spmd_read_array(struct parser *parser, struct token start,
                                        const struct spmd_type *element);
const struct spmd_type *spmd_read_struct(struct parser *parser, struct token name, bool is_packed,
                                         struct span members);
/* The result is NULL or `void` for none. */
const struct spmd_type *spmd_read_llvm_function(struct parser *parser,
                                                const struct spmd_type *result, struct span inputs,
                                                bool is_variadic);
/* An opaque type, whose text may lack the `!llvm.`. */
const struct spmd_type *spmd_read_other_llvm_type(struct parser *parser, struct token text);

#endif
