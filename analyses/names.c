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

static const struct spmd_op *owner_of(const struct spmd_value *value)
{
    return value->is_argument ? value->block->region->op : value->op;
}

/* Truth values in imported code are flags of the structuring: C's own are wider in variables. */
static bool is_variable(const struct spmd_value *value)
{
    return value->name && (value->name->text[0] < '0' || value->name->text[0] > '9') &&
           !(type_is_integer(value->type, 1) && owner_of(value)->has_written_location);
}

bool spmd_has_name(const struct spmd_value *value)
{
    return is_variable(value) || expression_of(value);
}

const char *spmd_quote_value(struct spmd_arena *arena, const struct spmd_value *value)
{
    const struct spmd_attr *expression = expression_of(value);
    if (expression)
        return spmd_format(arena, "'%s'", expression->text->text);
    if (!is_variable(value))
        return NULL;
    const char *name = value->name->text;
    /* The importer tells the values of one variable apart by a number after a dot. */
    return owner_of(value)->has_written_location
               ? spmd_format(arena, "'%.*s'", (int)strcspn(name, "."), name)
               : spmd_format(arena, "'%%%s'", name);
}
