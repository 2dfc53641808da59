/* Questions about symbols, calls, branches and views of a valid module. */
#ifndef SPMD_IR_QUERY_H
#define SPMD_IR_QUERY_H

#include "ir/ir.h"

/* Makes spmd_find_symbol() know the module's top-level symbols; of two with one name, the first.
 * The validity check calls it, and so must a pass that adds or removes a symbol. */
void spmd_index_symbols(struct spmd_module *module);
struct spmd_op *spmd_find_symbol(const struct spmd_module *module, const struct spmd_string *name);
/* The name that the operation defines, or NULL. */
const struct spmd_string *spmd_symbol_name(const struct spmd_op *op);
/* The name that a direct call or an address operation refers to, or NULL. */
const struct spmd_string *spmd_referenced_name(const struct spmd_op *op);
/* Whether code outside the module can name the symbol. */
bool spmd_symbol_is_public(const struct spmd_op *op);

static inline bool op_is_function(const struct spmd_op *op)
{
    return op->kind == OP_FUNC || op->kind == OP_LLVM_FUNC;
}

static inline const struct spmd_type *function_type(const struct spmd_op *function)
{
    return op_attr(function, "function_type")->type;
}

/* The position of a call's first argument: 1 where operand 0 is the callee. */
static inline uint32_t first_argument(const struct spmd_op *call)
{
    return spmd_referenced_name(call) ? 0 : 1;
}

struct spmd_op *spmd_enclosing_function(const struct spmd_op *op);

struct operand_range {
    uint32_t first;
    uint32_t count;
};

/* One of the groups that `operandSegmentSizes` describes. */
struct operand_range spmd_operand_segment(const struct spmd_op *op, uint32_t segment);
/* What a `cf` branch passes to a successor. A switch's successor 0 is its default. */
struct operand_range spmd_successor_operands(const struct spmd_op *op, uint32_t successor);

/* Whether an integer constant defines the value; `result` is sign-extended. */
bool spmd_constant_integer(const struct spmd_value *value, int64_t *result);

/* A number that is either a constant or an operand. */
struct mixed_value {
    struct spmd_value *value; /* NULL for a constant. */
    int64_t constant;
};

enum view_list {
    VIEW_OFFSETS,
    VIEW_SIZES,
    VIEW_STRIDES,
};

/* An entry of one of the three lists of a subview or reinterpret_cast. */
struct mixed_value spmd_view_entry(const struct spmd_op *op, enum view_list list, uint32_t index);

/* A getelementptr adds up one term for each of its indices: `constant` bytes, times `value` where
 * there is one. Fills `terms`, which holds MAX_TYPE_DEPTH + 1, and returns their number; or -1 if
 * a size is unknown or the indices do not fit the type. */
int spmd_gep_terms(const struct spmd_op *op, struct mixed_value *terms);

#endif
