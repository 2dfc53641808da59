#include "analyses/names.h"

#include "ir/spmd_ops.h"
#include "support/text.h"

static const struct spmd_attr *expression_of(const struct spmd_value *value)
{
    const struct spmd_op *op = defining_op(value);
    bool names_memory = op && (op->kind == OP_LLVM_LOAD || op->kind == OP_LLVM_ALLOCA);
    const struct spmd_attr *written = names_memory ? op_attr(op, SOURCE_NAME) : NULL;
    return written && written->kind == ATTR_STRING ? written : NULL;
}

bool spmd_has_name(const struct spmd_value *value)
{
    return (value->name && (value->name->text[0] < '0' || value->name->text[0] > '9')) ||
           expression_of(value);
}

const char *spmd_quote_value(struct spmd_arena *arena, const struct spmd_value *value)
{
    if (!spmd_has_name(value))
        return NULL;
    if (expression_of(value))
        return spmd_format(arena, "'%s'", expression_of(value)->text->text);
    const struct spmd_op *op = value->is_argument ? value->block->region->op : value->op;
    const char *name = value->name->text;
    /* The importer tells the values of one variable apart by a number after a dot. */
    return op->has_written_location ? spmd_format(arena, "'%.*s'", (int)strcspn(name, "."), name)
                                    : spmd_format(arena, "'%%%s'", name);
}
