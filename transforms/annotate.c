/* Annotations are for people and other tools. Nothing in the library reads them. */
#include "transforms/annotate.h"

#include "analyses/analysis.h"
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

bool spmd_annotate_multi_values(struct spmd_module *module)
{
    if (!spmd_normalise(module))
        return false;
    struct spmd_arena *arena = spmd_create_arena(&module->context->heap);
    struct spmd_analysis *analysis = spmd_analyse(arena, module, &(struct check_options){0});
    if (analysis)
        write_multi_values(module, analysis);
    spmd_destroy_arena(arena);
    return analysis != NULL;
}
