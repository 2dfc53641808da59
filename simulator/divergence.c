/* Finds the branch that is to blame for a fault, by reading two processes' traces side by side. */
#include "analyses/names.h"
#include "simulator/faults.h"

#include <inttypes.h>

struct reader {
    const struct event *next;
    const struct event *end;
    const struct event *first_call;
    uint64_t calls;
};

static bool is_relevant(const struct event *event, const struct comm *comm)
{
    return event->kind == EVENT_JOIN && (!comm || event->comm == comm);
}

/* Reads on to the end of the construct whose decision is next. */
static void read_construct(struct reader *reader, const struct comm *comm)
{
    const struct event *decision = reader->next;
    reader->first_call = NULL;
    while (reader->next < reader->end) {
        const struct event *event = reader->next++;
        reader->calls += is_relevant(event, comm);
        if (is_relevant(event, comm) && !reader->first_call)
            reader->first_call = event;
        if (event->kind == EVENT_LEAVE && event->step == decision->step &&
            event->depth == decision->depth)
            return;
    }
}

struct divergence spmd_find_divergence(const struct traveller *travellers, const struct comm *comm)
{
    struct divergence found = {0};
    struct reader readers[2];
    for (unsigned i = 0; i < 2; i++) {
        const struct process *process = travellers[i].process;
        if (process->has_lost_trace || !travellers[i].trace_length)
            return found;
        readers[i] = (struct reader){process->trace.items,
                                     process->trace.items + travellers[i].trace_length, NULL, 0};
    }
    while (readers[0].next < readers[0].end && readers[1].next < readers[1].end &&
           readers[0].next->step == readers[1].next->step) {
        const struct event *decisions[] = {readers[0].next, readers[1].next};
        bool were_level = readers[0].calls == readers[1].calls;
        bool differ = decisions[0]->outcome != decisions[1]->outcome;
        for (unsigned i = 0; i < 2; i++) {
            if (differ)
                read_construct(&readers[i], comm);
            else
                readers[i].calls += is_relevant(readers[i].next++, comm);
        }
        bool is_last = readers[0].next == readers[0].end || readers[1].next == readers[1].end;
        bool are_level = readers[0].calls == readers[1].calls;
        if (differ && are_level && !is_last)
            found = (struct divergence){0};
        else if (differ && (were_level || !found.decisions[0]))
            found = (struct divergence){{decisions[0], decisions[1]},
                                        {readers[0].next, readers[1].next},
                                        {readers[0].first_call, readers[1].first_call}};
    }
    return found;
}

static const char *describe_way(const struct event *decision)
{
    switch (decision->step->op->kind) {
    case OP_IF:
        return decision->outcome ? "does not take this branch" : "takes this branch";
    case OP_INDEX_SWITCH:
        return "takes another case here";
    case OP_CALL_INDIRECT:
    case OP_LLVM_CALL:
        return "calls another function here";
    default:
        return decision->outcome ? "makes another round of this loop" : "leaves this loop";
    }
}

static bool is_exception_flag(const struct spmd_value *value)
{
    static const char name[] = "exception_in_flight";
    const struct spmd_attr *written = defining_op(value) ? op_attr(value->op, SOURCE_NAME) : NULL;
    return (value->name && !strncmp(value->name->text, name, strlen(name))) ||
           (written && written->kind == ATTR_STRING && string_is(written->text, name));
}

static const char *describe_reason(struct spmd_arena *arena, const struct event *decision)
{
    const struct spmd_value *tested = decision->tested;
    if (!tested || is_held_as_bytes(tested->type))
        return "";
    if (is_exception_flag(tested))
        return decision->value ? ", because an exception was thrown"
                               : ", because no exception was thrown";
    const char *name = spmd_quote_value(arena, tested);
    if (name && tested->type->kind == TYPE_FLOAT)
        return spmd_format(arena, ", because %s is %g", name, real_of_bits(decision->value));
    if (!type_is_integer_like(tested->type))
        return "";
    if (tested->type->width > 1)
        return spmd_format(arena, ", because %s is %" PRId64, name ? name : "the tested value",
                           decision->value);
    return name ? spmd_format(arena, ", because %s is %s", name, decision->value ? "true" : "false")
                : "";
}

void spmd_explain_divergence(struct fault *fault, const struct traveller *travellers,
                             const struct divergence *divergence)
{
    const struct event *decision = divergence->decisions[1];
    if (!decision)
        return;
    struct spmd_arena *arena = fault->finding->arena;
    fault->branch = decision->step->op;
    spmd_note_fault(fault, fault->branch, "rank %u %s%s", travellers[1].process->rank,
                    describe_way(decision), describe_reason(arena, decision));
    fault->chain_position = fault->finding->notes.count;
    for (unsigned i = 0; i < 2; i++)
        for (const struct event *event = divergence->decisions[i]; event < divergence->ends[i];
             event++)
            if (event->kind == EVENT_DECIDE)
                PUSH(arena, fault->involved, event->step->op);
}
