/* Calls and returns, on each process's own stack. */
#include "simulator/actions.h"
#include "simulator/communication.h"
#include "simulator/libc/library.h"
#include "simulator/threads.h"

enum {
    MOST_CELLS = 1 << 25,
    DEEPEST_SKIPS = 256,
};

size_t spmd_gather_operands(struct process *process, const struct step *step, uint32_t first)
{
    struct machine *machine = process->machine;
    size_t count = 0;
    for (uint32_t i = first; i < step->op->operand_count; i++) {
        size_t slots = slots_for(op_operand(step->op, i)->type);
        RESERVE(machine->arena, machine->scratch, count + slots);
        for (size_t j = 0; j < slots; j++)
            machine->scratch.items[count++] = operand_of(process, step, i)[j];
    }
    return count;
}

bool spmd_open_frame(struct process *process, struct symbol *function, struct step *call)
{
    struct machine *machine = process->machine;
    size_t first = process->stack.count;
    if (!spmd_decode_symbol(machine->program, function) ||
        first + function->slot_count > MOST_CELLS || process->skips.count > DEEPEST_SKIPS) {
        spmd_give_up(process, "the stack is too large");
        return false;
    }
    process->stack.count += function->slot_count;
    RESERVE(machine->arena, process->stack, process->stack.count);
    process->cells =
        memset(&process->stack.items[first], 0, function->slot_count * sizeof(struct cell));
    machine->steps += function->slot_count / 8;
    PUSH(machine->arena, process->frames,
         (struct frame){function, call, first, process->locals.count});
    process->next = function->body.first;
    return true;
}

void spmd_close_frame(struct process *process)
{
    struct frame frame = LAST(process->frames);
    spmd_end_locals(process, frame.first_local);
    process->frames.count--;
    process->stack.count = frame.first_cell;
    process->cells = &process->stack.items[LAST(process->frames).first_cell];
    process->next = frame.call + 1;
}

static bool fits_call(const struct step *step, const struct spmd_type *type)
{
    const struct spmd_op *op = step->op;
    bool fits =
        type_input_count(type) + 1 <= op->operand_count && op->result_count <= type->result_count;
    for (uint32_t i = 0; fits && i < type_input_count(type); i++)
        fits = slots_for(type->members[i]) == slots_for(op_operand(op, i + 1)->type);
    for (uint32_t i = 0; fits && i < op->result_count; i++)
        fits = slots_for(type_result(type, i)) == slots_for(op_result(op, i)->type);
    return fits;
}

static struct symbol *find_callee(struct process *process, struct step *step)
{
    struct cell pointer = *operand_of(process, step, 0);
    struct symbol *callee = spmd_symbol_at(process->machine->program, pointer.bits);
    spmd_rely_on(process, pointer.mark);
    if (!callee || !op_is_function(callee->op) || !fits_call(step, function_type(callee->op))) {
        spmd_give_up(process, "this pointer is not to a function of the call's type");
        return NULL;
    }
    if (op_body(callee->op, 0))
        spmd_record_event(process, (struct event){.step = step, .outcome = callee->index});
    return callee;
}

void spmd_run_function_call(struct process *process, struct step *step)
{
    struct symbol *callee = step->symbol ? step->symbol : find_callee(process, step);
    if (!callee)
        return;
    if (!op_body(callee->op, 0)) {
        spmd_run_external(process, step, callee);
        return;
    }
    size_t count = spmd_gather_operands(process, step, !step->symbol);
    if (spmd_open_frame(process, callee, step) && count)
        memcpy(process->cells, process->machine->scratch.items,
               (count < callee->slot_count ? count : callee->slot_count) * sizeof(struct cell));
}

/* Whether a frame that this step has opened is one of a function that the library calls back. */
static bool is_in_library(const struct step *call)
{
    return !op_has_trait(call->op, CALLS) || (call->symbol && call->symbol->external);
}

void spmd_run_return(struct process *process, struct step *step)
{
    const struct step *call = LAST(process->frames).call;
    if (!call && (!spmd_join_loose_tasks(process) || spmd_run_exit_handler(process, step)))
        return;
    if (call && is_in_library(call)) {
        struct cell result =
            step->op->operand_count ? *operand_of(process, step, 0) : plain_cell(0);
        spmd_close_frame(process);
        spmd_resume_library(process, result);
        return;
    }
    if (!call) {
        bool has_status =
            step->op->operand_count && type_is_integer(op_operand(step->op, 0)->type, 32);
        spmd_end_process(process, has_status ? *operand_of(process, step, 0) : plain_cell(0), true);
        return;
    }
    size_t count =
        spmd_gather_operands(process, step, step->op->operand_count - call->op->result_count);
    spmd_close_frame(process);
    if (count)
        memcpy(results_of(process, call), process->machine->scratch.items,
               count * sizeof(struct cell));
    if (!call->symbol)
        spmd_record_event(process, (struct event){.step = call, .kind = EVENT_LEAVE});
}

void spmd_run_unknown(struct process *process, struct step *step)
{
    spmd_run_opaque(process, step, op_name(step->op));
}
