/* Runs the functions that task operations name, and holds them to their access modes. A function
 * gets a copy of each tile, in the memory of its process. */
#include "simulator/actions.h"
#include "simulator/libc/library.h"
#include "simulator/task_flow.h"
#include "simulator/threads.h"

#include <inttypes.h>

enum {
    STEPS_OF_A_KERNEL = 20000, /* In a search, before its loops are skipped. */
    STEPS_OF_ALL_KERNELS = 100000,
};

/* What a process was doing before it ran a function on the side. */
struct interruption {
    struct team *team;
    struct thread *thread;
    struct step *current;
    enum process_state state;
    VECTOR(struct skip) skips;
    size_t trace_length;
    bool has_lost_trace;
    bool has_skipped;
    int64_t skip_at;
    int64_t quiet_steps;
};

static struct interruption interrupt(struct process *process, struct task_function *function)
{
    struct thread *loaded = process->team ? process->team->loaded : NULL;
    /* Callbacks of the library are filed under the first thread's stack. */
    if (loaded)
        spmd_load_thread(process, process->team->threads.items[0]);
    struct interruption before = {
        .team = process->team,
        .thread = loaded,
        .current = process->current,
        .state = process->state,
        .skips = {process->skips.items, process->skips.count, process->skips.capacity},
        .trace_length = process->trace.count,
        .has_lost_trace = process->has_lost_trace,
        .has_skipped = process->has_skipped,
        .skip_at = process->skip_at,
        .quiet_steps = process->quiet_steps};
    if (process->skips.count)
        memset(&process->skips, 0, sizeof process->skips);
    process->team = process->task_team;
    process->state = PROCESS_READY;
    process->current = (struct step *)function->step;
    process->task_function = function;
    process->quiet_steps = 0;
    return before;
}

static void resume(struct process *process, const struct interruption *before)
{
    process->task_function = NULL;
    process->task_team = process->team;
    process->team = before->team;
    process->current = before->current;
    process->state = before->state;
    if (before->skips.count)
        memcpy(&process->skips, &before->skips, sizeof process->skips);
    process->trace.count = before->trace_length;
    process->has_lost_trace = before->has_lost_trace;
    process->has_skipped = before->has_skipped;
    process->skip_at = before->skip_at;
    process->quiet_steps = before->quiet_steps;
    if (before->thread)
        spmd_load_thread(process, before->thread);
}

static const char *name_of_function(const struct process *process)
{
    return spmd_display_name(process->task_function->symbol->op);
}

bool spmd_may_take_step(struct process *process)
{
    const struct spmd_op *op = process->next->op;
    bool uses_event = process->next->run == spmd_run_event;
    if (!uses_event && !op_has_trait(op, TASK | COLLECTIVE | MESSAGE | COMPLETES | REMOTE))
        return true;
    process->current = process->next;
    if (uses_event) {
        spmd_give_up(process, "a task uses an event");
        return false;
    }
    spmd_blame_process(process, RULE_COLLECTIVE_ORDER,
                       "calls %s in '%s', which %s names, so it must not communicate or use tasks",
                       name_of(process->current), name_of_function(process),
                       name_of(process->task_function->step));
    spmd_stop_at_fault(process);
    return false;
}

static void report_misuse(struct process *process, const struct object *object, const char *deed)
{
    const struct task_function *function = process->task_function;
    uint32_t index = 0;
    while (spmd_object_at(process, function->loans[index].address.bits) != object)
        index++;
    const struct task_operand *tile = &function->loans[index].operand;
    spmd_blame_process(
        process, RULE_INVALID_ARGUMENT, "runs '%s', which %s its parameter %u, the '%s' tile %s",
        name_of_function(process), deed, index + 1, spmd_access_mode_names[tile->mode],
        spmd_describe_tile(process->machine, tile));
}

void spmd_check_access_mode(struct process *process, const struct object *object,
                            const uint8_t *marks, int64_t size, bool writes)
{
    if (writes && object->lent_as == ACCESS_READ)
        report_misuse(process, object, "writes to");
    else if (!writes && object->lent_as == ACCESS_WRITE && marks &&
             memchr(marks, MARK_UNINITIALISED, (size_t)size))
        report_misuse(process, object, "reads an element that it has not set of");
}

/* A tile that is passed twice is one piece of memory. */
static const struct loan *find_first_loan(const struct task_function *function, uint32_t index)
{
    const struct loan *first = function->loans;
    while (first->contents != function->loans[index].contents)
        first++;
    return first;
}

static enum access_mode join_modes(const struct task_function *function, const struct loan *first)
{
    for (uint32_t i = 0; i < function->count; i++)
        if (function->loans[i].contents == first->contents &&
            function->loans[i].operand.mode != first->operand.mode)
            return ACCESS_READ_WRITE;
    return first->operand.mode;
}

static bool has_spent_budget(const struct machine *machine)
{
    return machine->exploration && machine->kernel_steps >= STEPS_OF_ALL_KERNELS;
}

static void copy_in(struct process *process, const struct task_function *function,
                    struct loan *loan)
{
    enum access_mode mode = join_modes(function, loan);
    struct parcel contents = *loan->contents;
    bool is_kept = !has_spent_budget(process->machine) &&
                   (contents.place.bytes || contents.place.mark != MARK_SKIPPED);
    uint8_t fill = !is_kept               ? MARK_SKIPPED
                   : mode == ACCESS_WRITE ? MARK_UNINITIALISED
                                          : contents.place.mark;
    loan->address = spmd_create_object(process, OBJECT_LIBRARY, plain_cell(contents.size), fill);
    struct object *object = spmd_object_at(process, loan->address.bits);
    if (!object)
        return;
    object->is_blurred = !is_kept;
    if (mode != ACCESS_WRITE && contents.place.bytes)
        spmd_copy_bytes(spmd_access(process, loan->address, contents.size, MEMORY_DELIVER),
                        contents.place, contents.size);
    object->lent_as = (uint8_t)mode;
}

static void copy_out(struct process *process, const struct loan *loan)
{
    struct object *object = spmd_object_at(process, loan->address.bits);
    struct parcel *contents = loan->contents;
    if (object->lent_as != ACCESS_READ) {
        struct place place = spmd_access(process, loan->address, contents->size, MEMORY_COLLECT);
        if (object->lent_as == ACCESS_WRITE && place.bytes &&
            memchr(place.marks, MARK_UNINITIALISED, (size_t)contents->size))
            report_misuse(process, object, "does not set all of");
        spmd_drop_parcel(process->machine, contents);
        *contents = spmd_create_parcel(process->machine, place.bytes ? contents->size : 0);
        contents->size = object->size - object->overrun;
        spmd_copy_bytes(contents->place, place, contents->size);
    }
    spmd_end_object(process, object);
}

static void pass_loans(struct process *process, const struct task_function *function)
{
    const struct spmd_type *signature = function_type(function->symbol->op);
    struct cell *value = process->cells;
    for (uint32_t i = 0; i < function->count; i++) {
        const struct loan *loan = &function->loans[i];
        const struct spmd_type *type = signature->members[i];
        spmd_set_value(value, type, loan->contents ? loan->address : loan->operand.value);
        if (type->kind == TYPE_MEMREF) {
            for (uint32_t axis = 0; axis < type->rank; axis++)
                value[MEMREF_SIZES + axis] = plain_cell(tile_size(&loan->operand, axis));
            spmd_set_dense_strides(value, type->rank);
        }
        value += slots_for(type);
    }
}

static void call_defined(struct process *process, const struct task_function *function)
{
    struct step *next = process->next;
    if (!spmd_open_frame(process, function->symbol, process->current))
        return;
    pass_loans(process, function);
    spmd_finish_call(process, next, NULL);
}

static void call_external(struct process *process, const struct task_function *function)
{
    struct cell *arguments = spmd_take_block(process->machine, function->count * sizeof *arguments);
    for (uint32_t i = 0; i < function->count; i++) {
        const struct loan *loan = &function->loans[i];
        arguments[i] = loan->contents ? loan->address : loan->operand.value;
        if (is_searching(process) && mode_writes(loan->operand.mode))
            spmd_blur(process, loan->address, INT64_MAX, MARK_UNKNOWN);
    }
    if (!is_searching(process))
        spmd_run_external_kernel(process, function->symbol, arguments, function->count);
    spmd_return_block(process->machine, arguments, function->count * sizeof *arguments);
}

static void report_exit(struct process *process)
{
    if (process->machine->ending)
        return;
    spmd_blame_process(process, RULE_COLLECTIVE_ORDER, "ends in '%s', which %s names",
                       name_of_function(process), name_of(process->task_function->step));
    spmd_stop_at_fault(process);
}

/* Each unknown function looks through all that have escaped. */
static void forget_dead_escapes(struct process *process, size_t first)
{
    size_t kept = first;
    for (size_t i = first; i < process->escaped.count; i++)
        if (!process->escaped.items[i]->is_dead)
            process->escaped.items[kept++] = process->escaped.items[i];
    process->escaped.count = kept;
}

bool spmd_run_task_function(struct process *process, struct task_function *function)
{
    struct machine *machine = process->machine;
    int64_t steps = machine->steps;
    size_t escapes = process->escaped.count;
    struct interruption before = interrupt(process, function);
    if (is_searching(process))
        process->skip_at = has_spent_budget(machine) ? -1 : STEPS_OF_A_KERNEL;
    for (uint32_t i = 0; i < function->count; i++) {
        struct loan *loan = &function->loans[i];
        if (loan->contents && find_first_loan(function, i) == loan)
            copy_in(process, function, loan);
        else if (loan->contents)
            loan->address = find_first_loan(function, i)->address;
    }
    if (is_running(process) && op_body(function->symbol->op, 0))
        call_defined(process, function);
    else if (is_running(process))
        call_external(process, function);
    if (!is_running(process)) {
        report_exit(process);
        return false;
    }
    for (uint32_t i = 0; i < function->count; i++)
        if (function->loans[i].contents && find_first_loan(function, i) == &function->loans[i])
            copy_out(process, &function->loans[i]);
    forget_dead_escapes(process, escapes);
    resume(process, &before);
    machine->kernel_steps += machine->steps - steps;
    return true;
}

bool spmd_call_owner(struct process *process, struct symbol *owner, const struct cell *arguments,
                     uint32_t count, struct cell *result)
{
    struct task_function function = {.step = process->current, .symbol = owner};
    struct step *next = process->next;
    size_t trace_length = process->trace.count;
    if (!op_body(owner->op, 0))
        spmd_give_up(process, "it cannot run '%s'", spmd_display_name(owner->op));
    if (!is_running(process) || !spmd_open_frame(process, owner, process->current))
        return false;
    memcpy(process->cells, arguments, count * sizeof *arguments);
    process->task_function = &function;
    bool has_returned = spmd_finish_call(process, next, result);
    if (!has_returned)
        report_exit(process);
    process->task_function = NULL;
    process->trace.count = trace_length;
    return has_returned;
}
