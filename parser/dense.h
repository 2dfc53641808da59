/* Constants written `dense<...>`. Their elements are read once their type is known. */
#ifndef SPMD_PARSER_DENSE_H
#define SPMD_PARSER_DENSE_H

#include "parser/state.h"

/* ATTR_DENSE for a tensor of scalars that an attribute can encode; any other stays opaque. */
const struct spmd_attr *spmd_read_dense(struct parser *parser, struct token text,
                                        const struct spmd_type *type);
/* The opaque tensor type with a memref's static shape and its element. */
const struct spmd_type *spmd_tensor_like(struct parser *parser, const struct spmd_type *memref);
/* The value of a memref.global, which has the tensor type of the memref's shape. */
const struct spmd_attr *spmd_read_initial_value(struct parser *parser, struct token text,
                                                const struct spmd_type *memref);
/* An opaque `dense<...> : vector<...>` as ATTR_DENSE; any other attribute as it is. */
const struct spmd_attr *spmd_decode_dense_vector(struct parser *parser,
                                                 const struct spmd_attr *attr);

#endif
