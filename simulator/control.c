/* Branches and loops. A terminator knows its construct, so they need no stack. */
#include "simulator/actions.h"
#include "simulator/inputs.h"
#include "simulator/threads.h"

enum {
    LONGEST_TRACE = 1 << 18,
    /* In a flattened chain each flag comes from all before it, and each branch would walk them. */
    MOST_FLAGS_FOLLOWED = 32,
};

void spmd_record_event(struct process *process, struct event event)
{
    process->has_lost_trace |= process->trace.count >= LONGEST_TRACE;
    event.depth = (uint32_t)process->frames.count & 0x3fffffff;
    if (!process->has_lost_trace && !process->skips.count)
        PUSH(process->machine->arena, process->trace, event);
}

static int64_t bits_of(const struct process *process, const struct spmd_value *value)
{
    return process->cells[process->machine->program->slot_of[value->id]].bits;
}

static bool is_literal(const struct spmd_value *value)
{
    const struct spmd_op *op = defining_op(value);
    return op && (op->kind == OP_CONSTANT || op->kind == OP_LLVM_CONSTANT);
}

/* What an scf.if or a select has just passed on as this result, or else its condition. */
static const struct spmd_value *find_passed(const struct process *process,
                                            const struct spmd_value *result)
{
    const struct spmd_op *op = result->op;
    uint32_t arm = !bits_of(process, op_operand(op, 0));
    uint32_t index = 0;
    while (op_result(op, index) != result)
        index++;
    const struct spmd_value *passed =
        op->kind == OP_IF ? op_operand(op_body(op, arm)->last, index) : op_operand(op, 1 + arm);
    return passed && !is_literal(passed) ? passed : op_operand(op, 0);
}

/* Looks through flags, such as structuring makes, and then through a comparison. */
static const struct spmd_value *find_decisive(const struct process *process,
                                              const struct spmd_value *value)
{
    for (int i = 0; i < MOST_FLAGS_FOLLOWED; i++) {
        if (!value || !type_is_integer(value->type, 1) || !defining_op(value))
            break;
        const struct spmd_op *op = value->op;
        if (op->kind == OP_IF || op->kind == OP_SELECT)
            value = find_passed(process, value);
        else if (op->kind == OP_XORI && is_literal(op_operand(op, 1)))
            value = op_operand(op, 0);
        else if (op->kind == OP_CMPI || op->kind == OP_CMPF)
            return op_operand(op, is_literal(op_operand(op, 0)));
        else
            break;
    }
    return value;
}

static void record(struct process *process, const struct construct *construct, uint32_t outcome)
{
    if (!construct->is_traced)
        return;
    const struct spmd_value *tested = find_decisive(process, construct->tested);
    spmd_record_event(process, (struct event){.step = construct->step,
                                              .tested = tested,
                                              .outcome = outcome,
                                              .value = tested ? bits_of(process, tested) : 0});
}

static void leave(struct process *process, const struct construct *construct)
{
    if (spmd_find_skip(process, construct))
        process->skips.count--;
    else if (construct->is_traced)
        spmd_record_event(process, (struct event){.step = construct->step, .kind = EVENT_LEAVE});
    process->next = construct->step + 1;
}

/* Assigns the step's operands from `first` on to the slots from `slot` on, all at once. */
static void pass(struct process *process, const struct step *step, uint32_t first, uint32_t slot)
{
    size_t count = spmd_gather_operands(process, step, first);
    if (count)
        memcpy(&process->cells[slot], process->machine->scratch.items, count * sizeof(struct cell));
}

static bool join(struct process *process, const struct step *step, uint32_t first, uint32_t slot)
{
    bool has_changed = false;
    for (uint32_t i = first; i < step->op->operand_count; i++) {
        const struct spmd_type *type = op_operand(step->op, i)->type;
        has_changed |=
            spmd_join_value(process, &process->cells[slot], operand_of(process, step, i), type);
        slot += (uint32_t)slots_for(type);
    }
    return has_changed;
}

/* Returns true if the construct is being skipped from now on. */
static bool skips_for_doubt(struct process *process, struct construct *construct, uint8_t mark)
{
    if (!is_doubtful(mark) || !is_searching(process))
        return false;
    bool is_silent = spmd_may_skip(process, construct);
    if (is_silent)
        spmd_begin_skip(process, construct);
    else
        spmd_rely_on(process, mark);
    return is_silent;
}

static bool skips_loop(struct process *process, struct construct *loop, uint8_t mark)
{
    if (!spmd_should_skip(process, loop))
        return skips_for_doubt(process, loop, mark);
    spmd_begin_skip(process, loop);
    return true;
}

/* Starts another round of a skipped loop if the last one changed anything. */
static bool repeats(struct process *process, struct skip *skip)
{
    bool has_changed = skip->has_changed;
    skip->has_changed = false;
    skip->serial = ++process->skip_serial;
    process->next = skip->construct->bodies[0].first;
    return has_changed;
}

static void enter_next_arm(struct process *process, struct skip *skip)
{
    const struct construct *construct = skip->construct;
    skip->serial = ++process->skip_serial;
    if (skip->region < construct->step->op->region_count && construct->bodies[skip->region].first)
        process->next = construct->bodies[skip->region++].first;
    else
        leave(process, construct);
}

void spmd_run_branch(struct process *process, struct step *step)
{
    struct cell selector = *operand_of(process, step, 0);
    if (skips_for_doubt(process, step->construct, selector.mark)) {
        enter_next_arm(process, &LAST(process->skips));
        return;
    }
    uint32_t region = step->op->kind == OP_IF && !selector.bits;
    const struct spmd_attr *cases = step->op->kind == OP_IF ? NULL : op_attr(step->op, "cases");
    for (uint32_t i = 0; cases && i < cases->count; i++) {
        if (cases->integers[i] == selector.bits)
            region = i + 1;
        else if (selector.mark && is_searching(process) && !step->went[0] &&
                 step->construct->is_traced)
            spmd_suggest_distance(
                process, selector.mark,
                (int64_t)((uint64_t)cases->integers[i] - (uint64_t)selector.bits));
    }
    step->went[0] = true;
    record(process, step->construct, region);
    process->next = step->construct->bodies[region].first;
    if (!process->next)
        leave(process, step->construct);
}

void spmd_run_branch_end(struct process *process, struct step *step)
{
    struct skip *skip = spmd_find_skip(process, step->owner);
    if (skip && skip->has_results)
        join(process, step, 0, step->owner->step->result);
    else
        pass(process, step, 0, step->owner->step->result);
    if (skip) {
        skip->has_results = true;
        enter_next_arm(process, skip);
    } else {
        leave(process, step->owner);
    }
}

/* Whether `counter + distance` is below `end`, without overflow. */
static bool is_in_range(const struct step *loop, int64_t counter, uint64_t distance, int64_t end)
{
    if (loop->op->kind != OP_FOR || !loop->op->attributes || !op_attr(loop->op, "unsignedCmp"))
        return counter < end && distance < (uint64_t)end - (uint64_t)counter;
    uint32_t width = op_operand(loop->op, 0)->type->width;
    return zero_extend(counter, width) < zero_extend(end, width) &&
           distance < zero_extend(end, width) - zero_extend(counter, width);
}

static void leave_for(struct process *process, const struct construct *loop)
{
    size_t count = 0;
    for (uint32_t i = 0; i < loop->step->op->result_count; i++)
        count += slots_for(op_result(loop->step->op, i)->type);
    memcpy(results_of(process, loop->step), &process->cells[loop->bodies[0].arguments + 1],
           count * sizeof(struct cell));
    leave(process, loop);
}

static void test_for(struct process *process, struct construct *loop, bool is_first)
{
    struct step *step = loop->step;
    struct cell *counter = &process->cells[loop->bodies[0].arguments];
    struct cell end = *operand_of(process, step, 1);
    struct cell stride = *operand_of(process, step, 2);
    uint32_t width = op_operand(step->op, 0)->type->width;
    uint8_t mark = mix_marks(mix_marks(counter->mark, end.mark), stride.mark);
    bool goes_on =
        is_in_range(step, counter->bits, is_first ? 0 : zero_extend(stride.bits, width), end.bits);
    process->next = loop->bodies[0].first;
    if ((goes_on || is_doubtful(mark)) && skips_loop(process, loop, mark)) {
        counter->mark = MARK_SKIPPED;
        return;
    }
    if (is_first && mark && !is_doubtful(mark) && is_searching(process))
        spmd_observe_comparison(process, step, CMP_SLT, *counter, end, goes_on);
    if (!is_first)
        counter->bits = sign_extend(address_after(*counter, stride.bits).bits, width);
    record(process, loop, goes_on);
    if (!goes_on)
        leave_for(process, loop);
    else if (!stride.bits)
        spmd_crash(process, "runs a loop whose step is 0");
}

void spmd_run_for(struct process *process, struct step *step)
{
    uint32_t counter = step->construct->bodies[0].arguments;
    process->cells[counter] = *operand_of(process, step, 0);
    pass(process, step, 3, counter + 1);
    test_for(process, step->construct, true);
}

void spmd_run_for_end(struct process *process, struct step *step)
{
    struct construct *loop = step->owner;
    struct skip *skip = spmd_find_skip(process, loop);
    if (!skip) {
        pass(process, step, 0, loop->bodies[0].arguments + 1);
        test_for(process, loop, false);
        return;
    }
    skip->has_changed |= join(process, step, 0, loop->bodies[0].arguments + 1);
    if (!repeats(process, skip))
        leave_for(process, loop);
}

void spmd_run_while(struct process *process, struct step *step)
{
    pass(process, step, 0, step->construct->bodies[0].arguments);
    process->next = step->construct->bodies[0].first;
}

void spmd_run_condition(struct process *process, struct step *step)
{
    struct construct *loop = step->owner;
    struct cell condition = *operand_of(process, step, 0);
    bool is_skipped =
        spmd_find_skip(process, loop) || ((condition.bits || is_doubtful(condition.mark)) &&
                                          skips_loop(process, loop, condition.mark));
    if (is_skipped && LAST(process->skips).has_results)
        join(process, step, 1, loop->step->result);
    else if (is_skipped || !condition.bits)
        pass(process, step, 1, loop->step->result);
    if (is_skipped) {
        /* The first region must run at least once as part of the skip. */
        LAST(process->skips).has_changed |= !LAST(process->skips).has_results;
        LAST(process->skips).has_results = true;
    }
    record(process, loop, condition.bits != 0);
    pass(process, step, 1, loop->bodies[1].arguments);
    process->next = loop->bodies[1].first;
    if (!is_skipped && !condition.bits)
        leave(process, loop);
}

void spmd_run_while_end(struct process *process, struct step *step)
{
    const struct construct *loop = step->owner;
    struct skip *skip = spmd_find_skip(process, loop);
    process->next = loop->bodies[0].first;
    if (!skip) {
        pass(process, step, 0, loop->bodies[0].arguments);
        return;
    }
    skip->has_changed |= join(process, step, 0, loop->bodies[0].arguments);
    if (!repeats(process, skip))
        leave(process, loop);
}

static void test_parallel(struct process *process, struct construct *loop, bool goes_on,
                          uint8_t mark)
{
    process->next = loop->bodies[0].first;
    if ((goes_on || is_doubtful(mark)) && skips_loop(process, loop, mark)) {
        for (uint32_t i = 0; i < op_body(loop->step->op, 0)->argument_count; i++)
            process->cells[loop->bodies[0].arguments + i].mark = MARK_SKIPPED;
        return;
    }
    record(process, loop, goes_on);
    if (!goes_on)
        leave(process, loop);
}

void spmd_run_parallel(struct process *process, struct step *step)
{
    uint32_t rank = op_body(step->op, 0)->argument_count;
    bool goes_on = true;
    uint8_t mark = MARK_PLAIN;
    for (uint32_t i = 0; i < 3 * rank; i++)
        mark = mix_marks(mark, operand_of(process, step, i)->mark);
    for (uint32_t i = 0; i < rank; i++) {
        process->cells[step->construct->bodies[0].arguments + i] = *operand_of(process, step, i);
        goes_on &= operand_of(process, step, i)->bits < operand_of(process, step, rank + i)->bits;
    }
    pass(process, step, 3 * rank, step->result);
    if (goes_on && !(is_doubtful(mark) && spmd_may_skip(process, step->construct)) &&
        spmd_share_loop(process, step->construct))
        spmd_rely_on(process, mark);
    else
        test_parallel(process, step->construct, goes_on, mark);
}

bool spmd_advance_counters(struct cell *cells, const struct construct *loop)
{
    const uint32_t *bounds = loop->step->operands;
    uint32_t rank = op_body(loop->step->op, 0)->argument_count;
    bool goes_on = false;
    for (uint32_t i = rank; i-- && !goes_on;) {
        struct cell *counter = &cells[loop->bodies[0].arguments + i];
        int64_t stride = cells[bounds[2 * rank + i]].bits;
        goes_on =
            is_in_range(loop->step, counter->bits, (uint64_t)stride, cells[bounds[rank + i]].bits);
        *counter = goes_on ? address_after(*counter, stride) : cells[bounds[i]];
    }
    return goes_on;
}

static void advance_parallel(struct process *process, struct construct *loop)
{
    struct skip *skip = spmd_find_skip(process, loop);
    if (skip) {
        if (!repeats(process, skip))
            leave(process, loop);
        return;
    }
    if (spmd_is_thread_of(process, loop))
        spmd_end_iteration(process);
    else
        test_parallel(process, loop, spmd_advance_counters(process->cells, loop), MARK_PLAIN);
}

static uint32_t slot_of_result(const struct process *process, const struct step *step,
                               uint32_t index)
{
    return process->machine->program->slot_of[op_result(step->op, index)->id];
}

static void enter_reduction(struct process *process, const struct step *reduce, uint32_t region)
{
    if (region == reduce->op->region_count) {
        advance_parallel(process, reduce->owner);
        return;
    }
    const struct body *body = &reduce->construct->bodies[region];
    size_t count = slots_for(op_operand(reduce->op, region)->type);
    struct cell *arguments = &process->cells[body->arguments];
    memcpy(arguments, &process->cells[slot_of_result(process, reduce->owner->step, region)],
           count * sizeof *arguments);
    memcpy(arguments + count, operand_of(process, reduce, region), count * sizeof *arguments);
    process->next = body->first;
}

void spmd_run_reduce(struct process *process, struct step *step)
{
    if (!spmd_is_thread_of(process, step->owner) || spmd_begin_reductions(process))
        enter_reduction(process, step, 0);
}

void spmd_run_reduce_return(struct process *process, struct step *step)
{
    const struct step *reduce = step->owner->step;
    struct skip *skip = spmd_find_skip(process, reduce->owner);
    uint32_t slot = slot_of_result(process, reduce->owner->step, step->region);
    if (skip)
        skip->has_changed |= join(process, step, 0, slot);
    else
        pass(process, step, 0, slot);
    enter_reduction(process, reduce, step->region + 1);
}

void spmd_abandon_path(struct process *process)
{
    struct skip *skip = &LAST(process->skips);
    const struct step *step = skip->construct->step;
    process->state = PROCESS_READY;
    while (process->frames.count > skip->depth)
        spmd_close_frame(process);
    for (uint32_t i = 0; !skip->has_results && i < step->op->result_count; i++)
        spmd_set_doubtful(process, &process->cells[slot_of_result(process, step, i)],
                          op_result(step->op, i)->type, MARK_SKIPPED);
    if (step->run == spmd_run_branch)
        enter_next_arm(process, skip);
    else
        leave(process, skip->construct);
}
