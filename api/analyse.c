/* Questions to the static analyses. */
#include "analyses/analysis.h"
#include "api/module.h"
#include "api/options.h"

static spmd_status analyse(spmd_module *module, void *argument)
{
    spmd_forget_analysis(module);
    if (spmd_require_state(module, MODULE_NORMAL))
        return SPMD_ERROR_INPUT;
    enter_phase(module->ir->context, "analysing");
    module->analysis_arena = spmd_create_arena(&module->ir->context->heap);
    spmd_keep_arena(module->analysis_arena);
    module->analysis = spmd_analyse(module->analysis_arena, module->ir, argument);
    return module->analysis ? SPMD_OK : SPMD_ERROR_INPUT;
}

/* An analysis that was interrupted may be half up to date, so it is dropped. */
static spmd_status run_analysis_call(spmd_module *module, module_work *work, void *argument)
{
    spmd_status status = spmd_run_module_call(module, work, argument);
    if (status == SPMD_ERROR_MEMORY)
        spmd_forget_analysis(module);
    return status;
}

spmd_status spmd_module_analyse(spmd_module *module, const spmd_options *options)
{
    struct check_options check_options = spmd_get_check_options(options);
    return run_analysis_call(module, analyse, &check_options);
}

struct question {
    const void *subject;
    bool *answer;
};

static spmd_status require_analysis(spmd_module *module, const void *answer)
{
    if (!answer)
        return spmd_refuse_null(module->context, "place for the answer");
    if (!module->analysis)
        return spmd_fail(module->context, SPMD_ERROR_MISUSE,
                         "the module has not been analysed since it was last changed");
    return SPMD_OK;
}

static spmd_status ask_about_value(spmd_module *module, void *argument)
{
    const struct question *question = argument;
    if (require_analysis(module, question->answer) || spmd_require_value(module, question->subject))
        return SPMD_ERROR_MISUSE;
    *question->answer = spmd_is_multi_valued(module->analysis, question->subject);
    return SPMD_OK;
}

spmd_status spmd_value_is_multi_valued(spmd_module *module, const spmd_value *value, bool *answer)
{
    return run_analysis_call(module, ask_about_value, &(struct question){value, answer});
}

static spmd_status ask_about_control(spmd_module *module, void *argument)
{
    const struct question *question = argument;
    const struct spmd_op *op = question->subject;
    if (require_analysis(module, question->answer) || spmd_require_op(module, op))
        return SPMD_ERROR_MISUSE;
    if (!op->region_count || op_has_trait(op, ISOLATED))
        return spmd_fail(module->context, SPMD_ERROR_MISUSE, "'%s' is not a conditional or a loop",
                         op_name(op));
    *question->answer = spmd_has_multi_valued_control(module->analysis, op);
    return SPMD_OK;
}

spmd_status spmd_op_has_multi_valued_control(spmd_module *module, const spmd_op *op, bool *answer)
{
    return run_analysis_call(module, ask_about_control, &(struct question){op, answer});
}

struct execution_question {
    const spmd_op *op;
    bool has_room;
    const struct execution *answer;
};

static spmd_status ask_about_execution(spmd_module *module, void *argument)
{
    struct execution_question *question = argument;
    if (require_analysis(module, question->has_room ? question : NULL) ||
        spmd_require_op(module, question->op))
        return SPMD_ERROR_MISUSE;
    question->answer = spmd_execution_of(module->analysis, question->op);
    return SPMD_OK;
}

spmd_status spmd_op_get_execution_kind(spmd_module *module, const spmd_op *op,
                                       spmd_execution_kind *answer)
{
    static const spmd_execution_kind public_kinds[] = {
#define X(enumerator, name) [enumerator] = SPMD_##enumerator,
        EXECUTION_KINDS(X)
#undef X
    };
    struct execution_question question = {op, answer != NULL, NULL};
    spmd_status status = run_analysis_call(module, ask_about_execution, &question);
    if (question.answer && answer)
        *answer = public_kinds[question.answer->kind];
    return status;
}

spmd_status spmd_op_get_execution_ranks(spmd_module *module, const spmd_op *op, int32_t *ranks,
                                        size_t capacity, size_t *count)
{
    struct execution_question question = {op, count && (ranks || !capacity), NULL};
    spmd_status status = run_analysis_call(module, ask_about_execution, &question);
    if (!question.answer || !count)
        return status;
    *count = question.answer->count;
    for (size_t i = 0; ranks && i < *count && i < capacity; i++)
        ranks[i] = (int32_t)question.answer->ranks[i];
    return status;
}
