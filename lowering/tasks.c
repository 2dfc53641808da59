/* The run time calls a kernel or a mapping through its entry: a small function that takes the
 * arguments from an array. */
#include "lowering/tasks.h"

#include "ir/tasks.h"
#include "lowering/memref.h"
#include "lowering/threads.h"

#include <inttypes.h>

bool spmd_has_task_operations(const struct spmd_module *module)
{
    FOR_EACH_NESTED_OP (op, module->op)
        if (op_has_trait(op, TASK))
            return true;
    return false;
}

void spmd_name_task_entries(struct emitter *emitter)
{
    static const char *const attributes[] = {"kernel", "owner", "init", "combine"};
    FOR_EACH_NESTED_OP (op, emitter->module->op) {
        for (size_t i = 0; op_has_trait(op, TASK) && i < COUNT_OF(attributes); i++) {
            const struct spmd_op *function = spmd_task_function(emitter->module, op, attributes[i]);
            struct c_symbol *symbol = function ? spmd_find_c_symbol(emitter, function) : NULL;
            if (!symbol || symbol->task_entry)
                continue;
            symbol->is_referenced = true;
            symbol->task_entry =
                spmd_claim_c_name(&emitter->names, SCOPE_FILE,
                                  FORMAT(emitter, "%s_entry", spmd_symbol_name(function)->text));
        }
    }
}

/* The member of an spmd_task_value that holds a number. */
static const char *member_for(const struct spmd_type *type)
{
    if (type->kind != TYPE_FLOAT)
        return "integer";
    return type->width == 32 ? "f32" : "f64";
}

static const char *spell_parameter(struct emitter *emitter, const struct spmd_op *function,
                                   const char *values, uint32_t index)
{
    const struct spmd_type *type = function_type(function)->members[index];
    const char *value = FORMAT(emitter, "%s[%u]", values, index);
    if (type->kind == TYPE_POINTER || (type->kind == TYPE_MEMREF && !op_body(function, 0)))
        return FORMAT(emitter, "%s.data", value);
    const char *c_type = spmd_spell_c_type(emitter, type);
    if (type->kind != TYPE_MEMREF)
        return FORMAT(emitter, "(%s)%s.%s", c_type, value, member_for(type));
    return FORMAT(emitter, "(%s){%s.data, %s.rows%s}", c_type, value, value,
                  type->rank == 2 ? FORMAT(emitter, ", %s.columns", value) : "");
}

void spmd_emit_task_entry(struct emitter *emitter, const struct spmd_op *function)
{
    const struct c_symbol *symbol = spmd_find_c_symbol(emitter, function);
    if (!symbol->task_entry)
        return;
    emitter->op = function;
    if (spmd_is_library_symbol(function))
        spmd_refuse_op(emitter, "'%s' belongs to a communication library, so no task can call it",
                       spmd_symbol_name(function)->text);
    const struct spmd_type *type = function_type(function);
    spmd_begin_c_function(emitter);
    const char *values = spmd_claim_c_name(&emitter->names, SCOPE_FUNCTION, "values");
    struct spmd_text arguments = {.arena = emitter->arena};
    for (uint32_t i = 0; i < type_input_count(type); i++)
        spmd_append_item(&arguments, spell_parameter(emitter, function, values, i));
    spmd_emit_line(emitter, "%s%s(%s);", type->result_count ? "return " : "", symbol->name,
                   spmd_finish_text(&arguments));
    const char *heading =
        FORMAT(emitter, "static %s %s(const spmd_task_value *%s)",
               type->result_count ? "int32_t" : "void", symbol->task_entry, values);
    spmd_append_format(&emitter->declarations, "%s;\n", heading);
    spmd_end_c_function(emitter, heading);
}

static const char *spell_entry(struct emitter *emitter, const struct spmd_op *op,
                               const char *attribute)
{
    const struct spmd_op *function = spmd_task_function(emitter->module, op, attribute);
    return function ? spmd_find_c_symbol(emitter, function)->task_entry : "NULL";
}

static const char *spell_number(struct emitter *emitter, const struct spmd_value *value)
{
    return FORMAT(emitter, "{.%s = %s}", member_for(value->type),
                  spmd_spell_c_value(emitter, value));
}

/* One operand for each dimension from `first` on, and `missing` for a vector's second. */
static const char *spell_pair(struct emitter *emitter, const struct spmd_op *op, uint32_t first,
                              uint32_t rank, const char *missing)
{
    return FORMAT(emitter, "%s, %s", spell_operand(emitter, op, first),
                  rank == 2 ? spell_operand(emitter, op, first + 1) : missing);
}

/* The data at this position, its row and its column. */
static const char *spell_tile(struct emitter *emitter, const struct spmd_op *op, uint32_t position)
{
    uint32_t rank = tiled_rank(op_operand(op, position)->type);
    return FORMAT(emitter, "%s, %s", spell_operand(emitter, op, position),
                  spell_pair(emitter, op, position + 1, rank, "0"));
}

static void emit_creation(struct emitter *emitter, const struct spmd_op *op)
{
    static const char *const trees[] = {
        [TREE_BINOMIAL] = "SPMD_BINOMIAL", [TREE_CHAIN] = "SPMD_CHAIN", [TREE_FLAT] = "SPMD_FLAT"};
    const struct spmd_type *type = op_result(op, 0)->type;
    uint32_t rank = tiled_rank(type);
    struct spmd_text values = {.arena = emitter->arena};
    for (uint32_t i = 0; i < rank; i++)
        spmd_append_item(&values, "{.integer = 0}");
    for (uint32_t i = 1 + 2 * rank; i < op->operand_count; i++)
        spmd_append_item(&values, spell_number(emitter, op_operand(op, i)));
    const char *comm = spell_operand(emitter, op, 0);
    if (emitter->needs.subsets)
        comm = FORMAT(emitter, "spmd_formed(%s, true)", comm);
    const char *shape = FORMAT(emitter,
                               "(spmd_task_data){.dimensions = %u, .sizes = {%s}, .tile_sizes = "
                               "{%s}, .element_size = %" PRId64 ", .tree = %s}",
                               rank, spell_pair(emitter, op, 1, rank, "1"),
                               spell_pair(emitter, op, 1 + rank, rank, "1"), type->element->size,
                               trees[spmd_tree_of(op)]);
    spmd_emit_variable(emitter, op_result(op, 0),
                       FORMAT(emitter, "spmd_task_create(%s, %s, %s, (spmd_task_value[]){%s})",
                              comm, shape, spell_entry(emitter, op, "owner"),
                              spmd_finish_text(&values)));
}

static void emit_submission(struct emitter *emitter, const struct spmd_op *op)
{
    static const char *const accesses[ACCESS_MODE_COUNT] = {
        [ACCESS_READ] = "SPMD_READ",
        [ACCESS_WRITE] = "SPMD_WRITE",
        [ACCESS_READ_WRITE] = "SPMD_READ_WRITE",
        [ACCESS_COMMUTE] = "SPMD_COMMUTE",
        [ACCESS_REDUCE] = "SPMD_REDUCE",
    };
    spmd_emit_line(emitter, "spmd_task_submit(%s, %u, (spmd_task_argument[]){",
                   spell_entry(emitter, op, "kernel"), op_attr(op, "modes")->count);
    FOR_EACH_TASK_ARGUMENT (argument, op) {
        if (argument.mode == ACCESS_VALUE)
            spmd_emit_line(emitter, "{.value = %s},",
                           spell_number(emitter, op_operand(op, argument.operand)));
        else
            spmd_emit_line(emitter, "{%s, %s, {.integer = 0}},", accesses[argument.mode],
                           spell_tile(emitter, op, argument.operand));
    }
    const struct spmd_value *rank = spmd_task_rank(op);
    spmd_emit_line(emitter, "}, %s);",
                   rank ? FORMAT(emitter, "&(int32_t){%s}", spmd_spell_c_value(emitter, rank))
                        : "NULL");
}

static void emit_fetch(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_value *copy = op_operand(op, op->operand_count - 1);
    const char *sizes[] = {"1", "1"};
    const char *strides[] = {"1", "1"};
    for (uint32_t i = 0; i < copy->type->rank && i < COUNT_OF(sizes); i++) {
        sizes[i] = spmd_spell_amount(emitter, spmd_needed_size(emitter, copy, i));
        strides[i] = spmd_spell_amount(emitter, spmd_stride_of(emitter, copy, i));
    }
    spmd_emit_line(emitter, "spmd_task_fetch(%s, (spmd_tile_copy){%s, {%s, %s}, {%s, %s}});",
                   spell_tile(emitter, op, 0), spmd_spell_data(emitter, copy), sizes[0], sizes[1],
                   strides[0], strides[1]);
}

/* Why the operation cannot be compiled, or NULL. */
static const char *find_obstacle(const struct emitter *emitter, const struct spmd_op *op)
{
    if (!emitter->has_starpu)
        return "needs --target=starpu, or the simulator";
    for (uint32_t model = 0; emitter->used_models >> model; model++)
        if (emitter->used_models >> model & 1 && emitter->targets[model] != &spmd_mpi_target)
            return "cannot be compiled for a hybrid with shmem or nccl; use --target=starpu";
    if (emitter->threads && op->kind != OP_TASK_OWNER && spmd_may_run_in_thread(emitter, op))
        return "cannot be compiled in a parallel loop, a section or a spawned task, where "
               "submissions have no order; move it out of them";
    return NULL;
}

void spmd_emit_task_op(struct emitter *emitter, const struct spmd_op *op)
{
    const char *obstacle = find_obstacle(emitter, op);
    if (obstacle)
        spmd_refuse_op(emitter, "'%s' %s", op_name(op), obstacle);
    else if (op->kind == OP_TASK_CREATE)
        emit_creation(emitter, op);
    else if (op->kind == OP_TASK_SUBMIT)
        emit_submission(emitter, op);
    else if (op->kind == OP_TASK_FETCH)
        emit_fetch(emitter, op);
    else if (op->kind == OP_TASK_OWNER)
        spmd_emit_variable(emitter, op_result(op, 0),
                           FORMAT(emitter, "spmd_task_owner(%s)", spell_tile(emitter, op, 0)));
    else if (op->kind == OP_TASK_REDUCTION)
        spmd_emit_line(emitter, "spmd_task_reduction(%s, %s, %s);", spell_operand(emitter, op, 0),
                       spell_entry(emitter, op, "init"), spell_entry(emitter, op, "combine"));
    else
        spmd_emit_line(emitter, "spmd_task_%s(%s);", op->kind == OP_TASK_WAIT ? "wait" : "free",
                       spell_operand(emitter, op, 0));
}
