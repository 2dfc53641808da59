/* The rules of the task dialect. */
#include "ir/validator.h"

#include "ir/tasks.h"

static bool check_data(struct validator *validator, const struct spmd_op *op,
                       const struct spmd_type *type)
{
    return type_is_tiled(type) ||
           spmd_refuse(validator, op, "needs a !task.matrix or a !task.vector, not %s",
                       spmd_spell_type(validator, type));
}

static bool check_indices(struct validator *validator, const struct spmd_op *op, const char *what,
                          uint32_t first, uint32_t count)
{
    for (uint32_t i = first; i < first + count; i++)
        if (!spmd_expect_type(validator, op, what, op_operand(op, i)->type,
                              spmd_index_type(validator->context)))
            return false;
    return true;
}

/* That the data at this position is followed by its indices. */
static bool check_tile(struct validator *validator, const struct spmd_op *op, uint32_t position)
{
    const struct spmd_type *data = op_operand(op, position)->type;
    if (!check_data(validator, op, data))
        return false;
    if (position + tiled_rank(data) >= op->operand_count)
        return spmd_refuse(validator, op, "has too few indices for a tile of %s",
                           spmd_spell_type(validator, data));
    return check_indices(validator, op, "a tile's index", position + 1, tiled_rank(data));
}

static const struct spmd_op *resolve_function(struct validator *validator, const struct spmd_op *op,
                                              const char *attribute)
{
    const struct spmd_op *function = spmd_task_function(validator->module, op, attribute);
    if (function && op_is_function(function) && !function_type(function)->is_variadic)
        return function;
    spmd_refuse(validator, op, "refers to %s, which is %s",
                spmd_spell_symbol(validator, op_attr(op, attribute)->text),
                function ? "no function with fixed parameters" : "not defined");
    return NULL;
}

static bool check_counts(struct validator *validator, const struct spmd_op *op,
                         const struct spmd_op *function, uint32_t inputs, uint32_t results)
{
    const struct spmd_type *type = function_type(function);
    if (type_input_count(type) == inputs && type->result_count == results)
        return true;
    spmd_refuse(validator, op, "needs %s to have %s and %s",
                spmd_spell_symbol(validator, spmd_symbol_name(function)),
                spmd_spell_count(validator, inputs, "parameter"),
                spmd_spell_count(validator, results, "result"));
    return spmd_explain(validator, function, "the function is declared here");
}

static bool refuse_parameter(struct validator *validator, const struct spmd_op *op,
                             const struct spmd_op *function, uint32_t parameter, const char *wanted)
{
    spmd_refuse(validator, op, "needs parameter %u of %s to be %s, not %s", parameter + 1,
                spmd_spell_symbol(validator, spmd_symbol_name(function)), wanted,
                spmd_spell_type(validator, function_type(function)->members[parameter]));
    return spmd_explain(validator, function, "the function is declared here");
}

static bool check_value_parameter(struct validator *validator, const struct spmd_op *op,
                                  const struct spmd_op *function, uint32_t parameter,
                                  const struct spmd_type *type)
{
    if ((!type_is_integer_like(type) && type->kind != TYPE_FLOAT) || type->width > 64)
        return spmd_refuse(validator, op,
                           "can pass only tiles and numbers of up to 64 bits, not %s",
                           spmd_spell_type(validator, type));
    return function_type(function)->members[parameter] == type ||
           refuse_parameter(validator, op, function, parameter, spmd_spell_type(validator, type));
}

static bool check_tile_parameter(struct validator *validator, const struct spmd_op *op,
                                 const struct spmd_op *function, uint32_t parameter,
                                 const struct spmd_type *data)
{
    static const int64_t shape[] = {DYNAMIC, DYNAMIC};
    const struct spmd_type *tile =
        spmd_intern_type(validator->context, &(struct spmd_type){.kind = TYPE_MEMREF,
                                                                 .rank = tiled_rank(data),
                                                                 .shape = shape,
                                                                 .element = data->element});
    const struct spmd_type *type = function_type(function)->members[parameter];
    return type == tile || type == spmd_pointer_type(validator->context) ||
           refuse_parameter(
               validator, op, function, parameter,
               spmd_format(validator->arena, "%s or a pointer", spmd_spell_type(validator, tile)));
}

static bool check_mapping(struct validator *validator, const struct spmd_op *op, uint32_t rank)
{
    struct operand_range given = spmd_operand_segment(op, 1);
    if (!op_attr(op, "owner"))
        return spmd_expect_count(validator, op, "grid size", given.count, rank) &&
               check_indices(validator, op, "a grid size", given.first, rank);
    const struct spmd_op *owner = resolve_function(validator, op, "owner");
    if (!owner || !check_counts(validator, op, owner, rank + given.count, 1))
        return false;
    for (uint32_t i = 0; i < rank + given.count; i++)
        if (!check_value_parameter(validator, op, owner, i,
                                   i < rank ? spmd_index_type(validator->context)
                                            : op_operand(op, given.first + i - rank)->type))
            return false;
    return spmd_expect_type(validator, op, "an owner", type_result(function_type(owner), 0),
                            spmd_integer_type(validator->context, 32));
}

bool spmd_check_task_creation(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_type *data = op_result(op, 0)->type;
    if (!check_data(validator, op, data) || !check_segments(validator, op, 2))
        return false;
    uint32_t rank = tiled_rank(data);
    if (spmd_operand_segment(op, 0).count != 1 + 2 * rank)
        return spmd_refuse(validator, op, "needs a communicator, %s",
                           rank == 1 ? "a length, and the length of a tile"
                                     : "rows and columns, and the rows and columns of a tile");
    if (spmd_tree_of(op) == TREE_UNKNOWN)
        return spmd_refuse(validator, op, "needs 'tree' to be \"binomial\", \"chain\" or \"flat\"");
    return spmd_expect_type(validator, op, "a communicator", op_operand(op, 0)->type,
                            spmd_handle_type(validator->context, HANDLE_COMM)) &&
           check_indices(validator, op, "a size", 1, 2 * rank) &&
           check_mapping(validator, op, rank);
}

bool spmd_check_task_reduction(struct validator *validator, const struct spmd_op *op)
{
    static const char *const attributes[] = {"init", "combine"};
    const struct spmd_type *data = op_operand(op, 0)->type;
    if (!check_data(validator, op, data))
        return false;
    for (uint32_t tiles = 1; tiles <= COUNT_OF(attributes); tiles++) {
        const struct spmd_op *function = resolve_function(validator, op, attributes[tiles - 1]);
        if (!function || !check_counts(validator, op, function, tiles, 0))
            return false;
        for (uint32_t i = 0; i < tiles; i++)
            if (!check_tile_parameter(validator, op, function, i, data))
                return false;
    }
    return true;
}

static bool check_argument(struct validator *validator, const struct spmd_op *op,
                           const struct spmd_op *kernel, struct task_argument argument)
{
    if (argument.operand >= op->operand_count)
        return spmd_refuse(validator, op, "has too few operands for its 'modes'");
    const struct spmd_type *type = op_operand(op, argument.operand)->type;
    if (argument.mode == ACCESS_VALUE)
        return check_value_parameter(validator, op, kernel, argument.parameter, type);
    return check_tile(validator, op, argument.operand) &&
           check_tile_parameter(validator, op, kernel, argument.parameter, type);
}

bool spmd_check_submission(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_attr *modes = op_attr(op, "modes");
    bool has_tile = false;
    bool writes = false;
    for (uint32_t i = 0; i < modes->count; i++) {
        if (modes->integers[i] < 0 || modes->integers[i] >= ACCESS_MODE_COUNT)
            return spmd_refuse(validator, op, "needs its 'modes' to be from 0 to %d",
                               ACCESS_MODE_COUNT - 1);
        has_tile |= modes->integers[i] != ACCESS_VALUE;
        writes |= mode_writes((enum access_mode)modes->integers[i]);
    }
    const struct spmd_op *kernel = resolve_function(validator, op, "kernel");
    if (!kernel || !check_counts(validator, op, kernel, modes->count, 0))
        return false;
    FOR_EACH_TASK_ARGUMENT (argument, op)
        if (!check_argument(validator, op, kernel, argument))
            return false;
    if (spmd_count_kernel_operands(op) + 1 < op->operand_count)
        return spmd_refuse(validator, op, "has too many operands for its 'modes'");
    if (!has_tile)
        return spmd_refuse(validator, op, "needs at least one tile");
    const struct spmd_value *rank = spmd_task_rank(op);
    if (!rank)
        return writes ||
               spmd_refuse(validator, op, "writes no tile, so it needs a rank after 'on'");
    return spmd_expect_type(validator, op, "a rank", rank->type,
                            spmd_integer_type(validator->context, 32));
}

bool spmd_check_tile_access(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_type *data = op_operand(op, 0)->type;
    bool is_fetch = op->kind == OP_TASK_FETCH;
    if (!check_tile(validator, op, 0) ||
        !spmd_expect_count(validator, op, "operand", op->operand_count,
                           1 + tiled_rank(data) + is_fetch) ||
        !spmd_expect_count(validator, op, "result", op->result_count, !is_fetch))
        return false;
    if (!is_fetch)
        return spmd_expect_type(validator, op, "a result", op_result(op, 0)->type,
                                spmd_integer_type(validator->context, 32));
    const struct spmd_type *copy = op_operand(op, op->operand_count - 1)->type;
    return (copy->kind == TYPE_MEMREF && copy->rank == tiled_rank(data) &&
            copy->element == data->element) ||
           spmd_refuse(validator, op, "needs a memref with the rank and element of %s, not %s",
                       spmd_spell_type(validator, data), spmd_spell_type(validator, copy));
}

bool spmd_check_task_data(struct validator *validator, const struct spmd_op *op)
{
    return check_data(validator, op, op_operand(op, 0)->type);
}
