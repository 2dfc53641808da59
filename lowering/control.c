/* Structured control flow. A value that a region yields is assigned to a variable outside it. */
#include "lowering/threads.h"

#include "support/checked.h"

enum {
    /* Deeper conditionals are written with jumps, since clang takes only 256 nested braces. */
    DEEPEST_NESTED_CONDITIONAL = 16
};

struct loop_range {
    const struct spmd_value *counter;
    const struct spmd_value *from;
    const struct spmd_value *to;
    const struct spmd_value *step;
    bool is_unsigned;
};

static void assign(struct emitter *emitter, const struct spmd_value *variable, const char *text)
{
    spmd_emit_line(emitter, "%s = %s;", c_value_of(emitter, variable)->text, text);
}

static void declare_results(struct emitter *emitter, const struct spmd_op *op)
{
    for (uint32_t i = 0; i < op->result_count; i++)
        if (op_result(op, i)->first_use)
            spmd_emit_variable(emitter, op_result(op, i), NULL);
}

static void emit_branch(struct emitter *emitter, const struct spmd_op *op, uint32_t region)
{
    const struct spmd_block *block = op_body(op, region);
    size_t first_variable = emitter->variables.count;
    spmd_emit_operations(emitter, block);
    for (uint32_t i = 0; i < op->result_count; i++)
        if (op_result(op, i)->first_use)
            assign(emitter, op_result(op, i), spell_operand(emitter, block->last, i));
    spmd_close_variables(emitter, first_variable);
}

static bool is_too_deep(const struct emitter *emitter)
{
    return emitter->function.depth >= DEEPEST_NESTED_CONDITIONAL;
}

static bool has_else(const struct spmd_op *op)
{
    const struct spmd_block *otherwise = op_body(op, 1);
    return otherwise && (op->result_count || otherwise->first != otherwise->last);
}

/* The jumps pass declarations, which C allows since no array has a variable length. */
static void emit_flat_if(struct emitter *emitter, const struct spmd_op *op)
{
    const char *end = spmd_name_local(emitter, "end_if");
    const char *otherwise = has_else(op) ? spmd_name_local(emitter, "otherwise") : end;
    spmd_emit_line(emitter, "if (!%s) goto %s;", spell_operand(emitter, op, 0), otherwise);
    emit_branch(emitter, op, 0);
    if (has_else(op)) {
        spmd_emit_line(emitter, "goto %s;", end);
        spmd_emit_line(emitter, "%s:;", otherwise);
        emit_branch(emitter, op, 1);
    }
    spmd_emit_line(emitter, "%s:;", end);
}

void spmd_emit_if(struct emitter *emitter, const struct spmd_op *op)
{
    declare_results(emitter, op);
    if (is_too_deep(emitter)) {
        emit_flat_if(emitter, op);
        return;
    }
    spmd_emit_line(emitter, "if (%s) {", spell_operand(emitter, op, 0));
    emit_branch(emitter, op, 0);
    if (has_else(op)) {
        spmd_emit_line(emitter, "} else {");
        emit_branch(emitter, op, 1);
    }
    spmd_emit_line(emitter, "}");
}

/* From within the braces of the `switch`. The default follows them. */
static void emit_flat_cases(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_attr *cases = op_attr(op, "cases");
    const char *end = spmd_name_local(emitter, "end_switch");
    const char **labels = NEW_ARRAY(emitter->arena, const char *, cases->count);
    for (uint32_t i = 0; i < cases->count; i++) {
        labels[i] = spmd_name_local(emitter, "choice");
        spmd_emit_line(emitter, "case %s: goto %s;",
                       spmd_spell_scalar(emitter, op_operand(op, 0)->type, cases->integers[i]),
                       labels[i]);
    }
    spmd_emit_line(emitter, "}");
    for (uint32_t i = 0; i <= cases->count; i++) {
        emit_branch(emitter, op, i);
        spmd_emit_line(emitter, "goto %s;", end);
        spmd_emit_line(emitter, "%s:;", i < cases->count ? labels[i] : end);
    }
}

/* Region 0 is the default. */
void spmd_emit_switch(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_attr *cases = op_attr(op, "cases");
    const struct spmd_value *selector = op_operand(op, 0);
    bool is_flat = is_too_deep(emitter);
    declare_results(emitter, op);
    spmd_emit_line(emitter, "switch (%s%s) {",
                   spmd_find_scalar_constant(selector, &(int64_t){0}) ? "(int64_t)" : "",
                   spmd_spell_c_value(emitter, selector));
    if (is_flat) {
        emit_flat_cases(emitter, op);
        return;
    }
    for (uint32_t i = 0; i <= cases->count; i++) {
        if (i < cases->count)
            spmd_emit_line(emitter, "case %s: {",
                           spmd_spell_scalar(emitter, selector->type, cases->integers[i]));
        else
            spmd_emit_line(emitter, "default: {");
        emit_branch(emitter, op, i < cases->count ? i + 1 : 0);
        spmd_emit_line(emitter, "break;");
        spmd_emit_line(emitter, "}");
    }
    spmd_emit_line(emitter, "}");
}

/* Whether a plain `counter += step` can neither overflow nor stand still. */
static bool can_count_plainly(const struct loop_range *range)
{
    const struct spmd_type *type = range->counter->type;
    int64_t step = 0;
    int64_t end = 0;
    if (range->is_unsigned || type->width < 32 || !spmd_constant_integer(range->step, &step) ||
        step < 1)
        return false;
    return step == 1 || (spmd_constant_integer(range->to, &end) &&
                         checked_add(end, step - 1, &end) && sign_extend(end, type->width) == end);
}

/* Any other loop counts its iterations, which compilers vectorise just as well. */
static void open_counted_loop(struct emitter *emitter, const struct loop_range *range)
{
    const char *(*spell)(struct emitter *, const struct spmd_value *) =
        range->is_unsigned ? spmd_spell_unsigned : spmd_spell_signed;
    const char *trip = spmd_name_helper(emitter, range->counter, "trip");
    const char *trips = spmd_name_helper(emitter, range->counter, "trips");
    spmd_emit_line(emitter, "for (uint64_t %s = 0, %s = %s(%s, %s, %s); %s < %s; %s++) {", trip,
                   trips, range->is_unsigned ? "spmd_trips_unsigned" : "spmd_trips",
                   spell(emitter, range->from), spell(emitter, range->to),
                   spell(emitter, range->step), trip, trips, trip);
    const char *position =
        FORMAT(emitter, "%s + %s * %s", spmd_spell_unsigned(emitter, range->from), trip,
               spmd_spell_unsigned(emitter, range->step));
    spmd_emit_variable(emitter, range->counter,
                       spmd_spell_wrapped(emitter, range->counter->type, position));
}

static void open_loop(struct emitter *emitter, const struct loop_range *range)
{
    emitter->function.loop_depth++;
    if (!can_count_plainly(range)) {
        open_counted_loop(emitter, range);
        return;
    }
    spmd_name_variable(emitter, range->counter);
    const char *counter = spmd_spell_c_value(emitter, range->counter);
    const char *step = spmd_spell_c_value(emitter, range->step);
    spmd_emit_line(emitter, "for (%s %s = %s; %s < %s; %s%s%s) {",
                   spmd_spell_c_type(emitter, range->counter->type), counter,
                   spmd_spell_c_value(emitter, range->from), counter,
                   spmd_spell_c_value(emitter, range->to), counter,
                   strcmp(step, "1") ? " += " : "++", strcmp(step, "1") ? step : "");
}

static void close_loop(struct emitter *emitter)
{
    emitter->function.loop_depth--;
    spmd_emit_line(emitter, "}");
}

/* Assigns what `yield` passes to the arguments of `block` from `first` on, all at once. */
static void emit_next_values(struct emitter *emitter, const struct spmd_op *yield,
                             const struct spmd_block *block, uint32_t first)
{
    const char **texts = NEW_ARRAY(emitter->arena, const char *, yield->operand_count);
    for (uint32_t i = 0; i < yield->operand_count; i++) {
        const struct spmd_value *next = op_operand(yield, i);
        if (next == block->arguments[first + i])
            continue;
        texts[i] = spmd_spell_c_value(emitter, next);
        bool is_overwritten_first = next->is_argument && next->block == block &&
                                    next->index >= first && next->index < first + i;
        if (!is_overwritten_first)
            continue;
        const char *copy = spmd_name_helper(emitter, next, "before");
        spmd_emit_line(
            emitter, "%s = %s;",
            spmd_spell_declaration(emitter, spmd_spell_c_type(emitter, next->type), copy),
            texts[i]);
        texts[i] = copy;
    }
    for (uint32_t i = 0; i < yield->operand_count; i++)
        if (texts[i])
            assign(emitter, block->arguments[first + i], texts[i]);
}

void spmd_emit_for(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_block *body = op_body(op, 0);
    for (uint32_t i = 0; i < op->result_count; i++)
        spmd_emit_variable(emitter, body->arguments[1 + i], spell_operand(emitter, op, 3 + i));
    size_t first_variable = emitter->variables.count;
    open_loop(emitter,
              &(struct loop_range){body->arguments[0], op_operand(op, 0), op_operand(op, 1),
                                   op_operand(op, 2), op_attr(op, "unsignedCmp") != NULL});
    spmd_emit_operations(emitter, body);
    emit_next_values(emitter, body->last, body, 1);
    spmd_close_variables(emitter, first_variable);
    close_loop(emitter);
    for (uint32_t i = 0; i < op->result_count; i++)
        if (op_result(op, i)->first_use)
            spmd_emit_variable(emitter, op_result(op, i),
                               spmd_spell_c_value(emitter, body->arguments[1 + i]));
}

void spmd_emit_while(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_block *before = op_body(op, 0);
    const struct spmd_block *after = op_body(op, 1);
    const struct spmd_op *condition = before->last;
    for (uint32_t i = 0; i < op->operand_count; i++)
        spmd_emit_variable(emitter, before->arguments[i], spell_operand(emitter, op, i));
    declare_results(emitter, op);
    size_t first_variable = emitter->variables.count;
    emitter->function.loop_depth++;
    spmd_emit_line(emitter, "for (;;) {");
    spmd_emit_operations(emitter, before);
    spmd_emit_line(emitter, "if (!%s) {", spell_operand(emitter, condition, 0));
    for (uint32_t i = 0; i < op->result_count; i++)
        if (op_result(op, i)->first_use)
            assign(emitter, op_result(op, i), spell_operand(emitter, condition, 1 + i));
    spmd_emit_line(emitter, "break;");
    spmd_emit_line(emitter, "}");
    for (uint32_t i = 0; i < after->argument_count; i++)
        if (after->arguments[i]->first_use)
            spmd_emit_variable(emitter, after->arguments[i],
                               spell_operand(emitter, condition, 1 + i));
    spmd_emit_operations(emitter, after);
    emit_next_values(emitter, after->last, before, 0);
    spmd_close_variables(emitter, first_variable);
    close_loop(emitter);
}

/* Folds each operand of scf.reduce into the loop's result. */
static void emit_reductions(struct emitter *emitter, const struct spmd_op *loop)
{
    const struct spmd_op *reduce = op_body(loop, 0)->last;
    for (uint32_t i = 0; i < loop->result_count; i++) {
        const struct spmd_block *block = op_body(reduce, i);
        spmd_emit_variable(emitter, block->arguments[0],
                           spmd_spell_c_value(emitter, op_result(loop, i)));
        spmd_emit_variable(emitter, block->arguments[1], spell_operand(emitter, reduce, i));
        spmd_emit_operations(emitter, block);
        assign(emitter, op_result(loop, i), spell_operand(emitter, block->last, 0));
    }
}

/* The iterations of a speculative loop run one after the other, in row-major order. */
void spmd_emit_parallel(struct emitter *emitter, const struct spmd_op *op)
{
    if (spmd_starts_threads(op)) {
        spmd_emit_shared_parts(emitter, op);
        return;
    }
    const struct spmd_block *body = op_body(op, 0);
    uint32_t rank = body->argument_count;
    for (uint32_t i = 0; i < op->result_count; i++)
        spmd_emit_variable(emitter, op_result(op, i), spell_operand(emitter, op, 3 * rank + i));
    size_t first_variable = emitter->variables.count;
    for (uint32_t i = 0; i < rank; i++)
        open_loop(emitter, &(struct loop_range){body->arguments[i], op_operand(op, i),
                                                op_operand(op, rank + i),
                                                op_operand(op, 2 * rank + i), false});
    spmd_emit_operations(emitter, body);
    emit_reductions(emitter, op);
    spmd_close_variables(emitter, first_variable);
    for (uint32_t i = 0; i < rank; i++)
        close_loop(emitter);
}
