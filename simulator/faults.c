/* Records the faults of a run, and words them. */
#include "simulator/faults.h"

enum {
    MOST_CALLS = 8,
    MOST_RANGES = 6,
};

static const char *format_list(struct spmd_arena *arena, const char *format, va_list arguments)
    PRINTF_LIKE(2, 0);

static const char *format_list(struct spmd_arena *arena, const char *format, va_list arguments)
{
    struct spmd_text text = {.arena = arena};
    spmd_append_format_list(&text, format, arguments);
    return spmd_finish_text(&text);
}

static uint64_t key_of(enum rule rule, const struct step *step)
{
    return (uint64_t)step->op->id << 8 | rule;
}

bool spmd_has_fault(const struct machine *machine, enum rule rule, const struct step *step)
{
    return spmd_map_get(&machine->reported, key_of(rule, step)) != NULL;
}

void spmd_extend_fault(struct machine *machine, struct fault *fault, const struct step *step)
{
    if (fault)
        spmd_map_put(machine->arena, &machine->reported, key_of(fault->rule, step), fault);
}

void spmd_forget_fault(struct machine *machine, enum rule rule, const struct step *step)
{
    spmd_map_remove(&machine->reported, key_of(rule, step));
}

struct fault *spmd_add_fault(struct machine *machine, enum rule rule, const struct step *step,
                             const char *format, ...)
{
    if (machine->ending == ENDING_ABORTED || spmd_has_fault(machine, rule, step))
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    const char *message = spmd_format(
        machine->arena, "with %u process%s, %s", machine->process_count,
        machine->process_count == 1 ? "" : "es", format_list(machine->arena, format, arguments));
    va_end(arguments);
    struct fault *fault = NEW(machine->arena, struct fault);
    *fault = (struct fault){.rule = rule,
                            .op = step->op,
                            .guess = machine->guess,
                            .guess_mark = machine->guess_mark,
                            .finding = spmd_add_diagnostic(&machine->found.findings, SEVERITY_ERROR,
                                                           step->op->location, message)};
    fault->finding->rule = rule < RULE_COUNT ? spmd_name_of_rule(rule) : NULL;
    fault->finding->processes = machine->process_count;
    PUSH(machine->arena, fault->involved, step->op);
    PUSH(machine->arena, machine->faults, fault);
    spmd_extend_fault(machine, fault, step);
    return fault;
}

struct fault *spmd_blame_process(struct process *process, enum rule rule, const char *format, ...)
{
    struct machine *machine = process->machine;
    if (process->skips.count || spmd_has_fault(machine, rule, process->current))
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    struct fault *fault =
        spmd_add_fault(machine, rule, process->current, "rank %u %s", process->rank,
                       format_list(machine->arena, format, arguments));
    va_end(arguments);
    if (fault)
        spmd_note_call_path(fault->finding, process);
    return fault;
}

void spmd_stop_at_fault(struct process *process)
{
    process->state = process->skips.count ? PROCESS_ABANDONING : PROCESS_ENDED;
    if (!process->skips.count && !process->machine->ending)
        process->machine->ending = ENDING_FAULT;
}

bool spmd_reject_arguments(struct process *process, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    spmd_blame_process(process, RULE_INVALID_ARGUMENT, "passes %s %s", name_of(process->current),
                       format_list(process->machine->arena, format, arguments));
    va_end(arguments);
    spmd_stop_at_fault(process);
    return false;
}

void spmd_make_warning(struct fault *fault)
{
    if (fault)
        fault->finding->severity = SEVERITY_WARNING;
}

void spmd_note_fault(struct fault *fault, const struct spmd_op *op, const char *format, ...)
{
    if (!fault || !op)
        return;
    va_list arguments;
    va_start(arguments, format);
    spmd_add_note(fault->finding, op->location, "%s",
                  format_list(fault->finding->arena, format, arguments));
    va_end(arguments);
}

void spmd_note_memory(struct fault *fault, const struct object *object)
{
    const struct spmd_op *origin = object ? object->origin : NULL;
    bool is_variable = origin && (object->kind == OBJECT_STACK || object->kind == OBJECT_GLOBAL);
    if (is_variable && op_attr(origin, SOURCE_NAME))
        spmd_note_fault(fault, origin, "'%s' is declared here", spmd_display_name(origin));
    else
        spmd_note_fault(fault, origin, "the memory is allocated here");
}

void spmd_note_call_path(struct spmd_diagnostic *finding, const struct process *process)
{
    for (size_t i = process->frames.count; i-- > 1 && i + MOST_CALLS >= process->frames.count;) {
        const struct frame *frame = &process->frames.items[i];
        spmd_add_note(finding, frame->call->op->location, "'%s' is called here",
                      spmd_display_name(frame->function->op));
        /* A task runs apart from what its process is doing meanwhile. */
        if (op_has_trait(frame->call->op, TASK))
            return;
    }
}

const char *spmd_describe_ranks(struct machine *machine, const bool *is_listed)
{
    struct spmd_text text = {.arena = machine->arena};
    uint32_t listed = 0;
    for (uint32_t i = 0, ranges = 0; i < machine->process_count; i++) {
        uint32_t first = i;
        if (!is_listed[i])
            continue;
        while (i + 1 < machine->process_count && is_listed[i + 1])
            i++;
        listed += i + 1 - first;
        if (ranges++ >= MOST_RANGES) {
            append_string(&text, ranges == MOST_RANGES + 1 ? ", ..." : "");
            continue;
        }
        spmd_append_format(&text, "%s%u", text.length ? ", " : "", first);
        if (i > first)
            spmd_append_format(&text, "-%u", i);
    }
    return spmd_format(machine->arena, "rank%s %s", listed == 1 ? "" : "s",
                       spmd_finish_text(&text));
}

struct spmd_diagnostic *spmd_publish_fault(const struct fault *fault,
                                           struct spmd_analysis *analysis,
                                           struct check_result *result)
{
    const struct spmd_diagnostic *draft = fault->finding;
    struct spmd_diagnostic *finding =
        spmd_add_diagnostic(&result->findings, draft->severity, draft->location,
                            spmd_format(result->findings.arena, "%s", draft->message));
    finding->rule = draft->rule;
    finding->processes = draft->processes;
    if (fault->branch)
        finding->decider = fault->branch->location;
    for (size_t i = 0; i <= draft->notes.count; i++) {
        if (analysis && i == fault->chain_position && fault->branch)
            spmd_trace_control(analysis, fault->branch, finding);
        else if (analysis && i == fault->chain_position && fault->value)
            spmd_trace_value(analysis, fault->value, finding);
        if (i == fault->chain_position)
            finding->cause_count = finding->notes.count;
        if (i < draft->notes.count)
            spmd_add_note(finding, draft->notes.items[i].location, "%s",
                          draft->notes.items[i].message);
    }
    return finding;
}
