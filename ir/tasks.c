#include "ir/tasks.h"

const char *const spmd_access_mode_names[ACCESS_MODE_COUNT] = {
    [ACCESS_VALUE] = "",          [ACCESS_READ] = "read",
    [ACCESS_WRITE] = "write",     [ACCESS_READ_WRITE] = "readwrite",
    [ACCESS_COMMUTE] = "commute", [ACCESS_REDUCE] = "reduce",
};

static struct task_argument argument_at(const struct spmd_op *submission, uint32_t parameter,
                                        uint32_t operand)
{
    const struct spmd_attr *modes = op_attr(submission, "modes");
    int64_t mode = parameter < modes->count ? modes->integers[parameter] : ACCESS_VALUE;
    return (struct task_argument){parameter, (enum access_mode)mode, operand};
}

struct task_argument spmd_first_task_argument(const struct spmd_op *submission)
{
    return argument_at(submission, 0, 0);
}

struct task_argument spmd_next_task_argument(const struct spmd_op *submission,
                                             struct task_argument argument)
{
    uint32_t indices = argument.mode == ACCESS_VALUE
                           ? 0
                           : tiled_rank(op_operand(submission, argument.operand)->type);
    return argument_at(submission, argument.parameter + 1, argument.operand + 1 + indices);
}

uint32_t spmd_count_kernel_operands(const struct spmd_op *submission)
{
    struct task_argument argument = spmd_first_task_argument(submission);
    while (argument.parameter < op_attr(submission, "modes")->count)
        argument = spmd_next_task_argument(submission, argument);
    return argument.operand;
}

struct spmd_value *spmd_task_rank(const struct spmd_op *submission)
{
    uint32_t position = spmd_count_kernel_operands(submission);
    return position < submission->operand_count ? op_operand(submission, position) : NULL;
}

enum tree_shape spmd_tree_of(const struct spmd_op *creation)
{
    static const char *const names[] = {
        [TREE_BINOMIAL] = "binomial", [TREE_CHAIN] = "chain", [TREE_FLAT] = "flat"};
    const struct spmd_attr *name = op_attr(creation, "tree");
    for (size_t i = 0; name && i < COUNT_OF(names); i++)
        if (string_is(name->text, names[i]))
            return (enum tree_shape)i;
    return name ? TREE_UNKNOWN : TREE_BINOMIAL;
}

struct spmd_op *spmd_task_function(const struct spmd_module *module, const struct spmd_op *op,
                                   const char *attribute)
{
    const struct spmd_attr *name = op_attr(op, attribute);
    return name && name->kind == ATTR_SYMBOL ? spmd_find_symbol(module, name->text) : NULL;
}

bool spmd_may_be_tiled(const struct spmd_type *element)
{
    if (!element || (element->kind != TYPE_FLOAT && element->kind != TYPE_INTEGER))
        return false;
    return element->width == 32 || element->width == 64 ||
           (element->kind == TYPE_INTEGER && (element->width == 8 || element->width == 16));
}
