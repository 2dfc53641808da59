/* Steps that compute a value from values. */
#include "simulator/actions.h"
#include "simulator/inputs.h"

void spmd_run_constant(struct process *process, struct step *step)
{
    *results_of(process, step) = plain_cell(step->constant);
}

void spmd_run_scalar(struct process *process, struct step *step)
{
    int64_t operands[3] = {0};
    int64_t results[2];
    uint8_t mark = MARK_PLAIN;
    for (uint32_t i = 0; i < step->op->operand_count; i++) {
        operands[i] = operand_of(process, step, i)->bits;
        mark = mix_marks(mark, operand_of(process, step, i)->mark);
    }
    enum evaluation outcome = spmd_evaluate(&step->scalar, operands, results);
    if (outcome == EVALUATED_UNSUPPORTED) {
        spmd_run_unknown(process, step);
        return;
    }
    if (outcome == EVALUATED_UNDEFINED && !(is_doubtful(mark) && is_searching(process)))
        spmd_crash(process, "divides by zero, or overflows, in %s", op_name(step->op));
    if (outcome == EVALUATED_POISON)
        mark = mix_marks(mark, MARK_UNINITIALISED);
    /* False and anything is false, and true or anything is true. A plain run, which would blame
     * the use of a doubtful value, takes any mask for the setting of a bit-field. */
    if (is_doubtful(mark) && (step->scalar.kind == OP_ANDI || step->scalar.kind == OP_ORI))
        for (uint32_t i = 0; i < 2; i++)
            if (!is_doubtful(operand_of(process, step, i)->mark) &&
                (!is_searching(process) || operands[i] == (step->scalar.kind == OP_ORI ? -1 : 0)))
                mark = operand_of(process, step, i)->mark;
    for (uint32_t i = 0; i < step->op->result_count; i++)
        results_of(process, step)[i] = make_cell(results[i], mark);
}

void spmd_run_comparison(struct process *process, struct step *step)
{
    spmd_run_scalar(process, step);
    const struct cell *result = results_of(process, step);
    if (result->mark && !is_doubtful(result->mark) && is_searching(process))
        spmd_observe_comparison(process, step, step->scalar.predicate,
                                *operand_of(process, step, 0), *operand_of(process, step, 1),
                                result->bits != 0);
}

void spmd_run_select(struct process *process, struct step *step)
{
    const struct spmd_type *type = op_result(step->op, 0)->type;
    struct cell condition = *operand_of(process, step, 0);
    struct cell *result = results_of(process, step);
    memcpy(result, operand_of(process, step, condition.bits ? 1 : 2),
           slots_for(type) * sizeof *result);
    if (is_doubtful(condition.mark) && is_searching(process))
        spmd_join_value(process, result, operand_of(process, step, condition.bits ? 2 : 1), type);
}

void spmd_run_nullary(struct process *process, struct step *step)
{
    const struct spmd_type *type = op_result(step->op, 0)->type;
    if (step->op->kind == OP_LLVM_ZERO)
        spmd_set_value(results_of(process, step), type, plain_cell(0));
    else
        spmd_set_doubtful(process, results_of(process, step), type, MARK_UNINITIALISED);
}

void spmd_run_conversion(struct process *process, struct step *step)
{
    const struct spmd_op *op = step->op;
    if (op->operand_count != 1 || op->result_count != 1) {
        spmd_run_unknown(process, step);
        return;
    }
    const struct spmd_type *from = op_operand(op, 0)->type;
    const struct spmd_type *to = op_result(op, 0)->type;
    struct cell source = *operand_of(process, step, 0);
    if (op->kind == OP_LLVM_INTTOPTR)
        source.bits = (int64_t)zero_extend(source.bits, from->width);
    if (from == to ||
        (from->kind == TYPE_MEMREF && to->kind == TYPE_MEMREF && from->rank == to->rank))
        memcpy(results_of(process, step), operand_of(process, step, 0),
               slots_for(to) * sizeof source);
    else if ((type_is_buffer(from) || type_is_integer_like(from)) &&
             (type_is_buffer(to) || type_is_integer_like(to)))
        spmd_set_value(results_of(process, step), to, source);
    else
        spmd_run_unknown(process, step);
}

void spmd_run_assert(struct process *process, struct step *step)
{
    struct cell condition = *operand_of(process, step, 0);
    if (condition.bits || (is_doubtful(condition.mark) && is_searching(process)))
        return;
    const char *message =
        spmd_format(process->machine->arena, "error: %s\n", op_attr(step->op, "msg")->text->text);
    spmd_write_output(process, 2, message, strlen(message));
    spmd_end_job(process, 1);
}

void spmd_run_unreachable(struct process *process, struct step *step)
{
    (void)step;
    spmd_crash(process, "reaches code that is marked as unreachable");
}
