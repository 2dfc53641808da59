/* Annotations are for people and other tools. Nothing in the library reads them. */
#include "transforms/annotate.h"

#include "analyses/analysis.h"
#include "ir/ancestors.h"
#include "ir/query.h"
#include "transforms/normalise.h"

static bool is_conditional_or_loop(const struct spmd_op *op)
{
    return op->kind == OP_IF || op->kind == OP_INDEX_SWITCH || op->kind == OP_FOR ||
           op->kind == OP_WHILE || op->kind == OP_PARALLEL;
}

static void write_multi_values(struct spmd_module *module, struct spmd_analysis *analysis)
{
    static const char name[] = "spmd.isMultiValued";
    FOR_EACH_NESTED_OP (op, module->op) {
        if (is_conditional_or_loop(op))
            spmd_set_attr(
                module, op, name,
                spmd_bool_attr(module->context, spmd_has_multi_valued_control(analysis, op)));
        else if (op_attr(op, name))
            spmd_set_attr(module, op, name, NULL);
    }
}

static void write_execution_kinds(struct spmd_module *module, struct spmd_analysis *analysis)
{
    struct spmd_context *context = module->context;
    const struct spmd_type *i32 = spmd_integer_type(context, 32);
    struct ancestor_search functions = {spmd_create_arena(&context->heap),
                                        .is_wanted = op_is_function};
    FOR_EACH_NESTED_OP (op, module->op) {
        const struct spmd_attr *name = NULL;
        const struct spmd_attr *lists[EXECUTION_DYNAMIC + 1] = {NULL};
        if (spmd_find_ancestor(&functions, op)) {
            const struct execution *execution = spmd_execution_of(analysis, op);
            name = spmd_string_attr(
                context, intern_string(context, spmd_name_of_execution(execution->kind)));
            lists[execution->kind] =
                spmd_dense_array_attr(context, i32, execution->ranks, execution->count);
        }
        spmd_set_attr(module, op, "spmd.executionKind", name);
        spmd_set_attr(module, op, "spmd.executedBy", lists[EXECUTION_STATIC]);
        spmd_set_attr(module, op, "spmd.executedNotBy", lists[EXECUTION_ALL_BUT]);
    }
    spmd_destroy_arena(functions.arena);
}

static bool annotate(struct spmd_module *module,
                     void (*write)(struct spmd_module *, struct spmd_analysis *))
{
    if (!spmd_normalise(module))
        return false;
    struct spmd_arena *arena = spmd_create_arena(&module->context->heap);
    struct spmd_analysis *analysis = spmd_analyse(arena, module, &(struct check_options){0});
    if (analysis)
        write(module, analysis);
    spmd_destroy_arena(arena);
    return analysis != NULL;
}

bool spmd_annotate_multi_values(struct spmd_module *module)
{
    return annotate(module, write_multi_values);
}

bool spmd_annotate_execution_kinds(struct spmd_module *module)
{
    return annotate(module, write_execution_kinds);
}
