#include "simulator/resources.h"

#include "simulator/actions.h"
#include "simulator/faults.h"

static const char *noun_of(enum handle_tag tag)
{
    return tag == TAG_COMM               ? "communicator"
           : tag == TAG_GROUP            ? "group"
           : tag == TAG_TILED            ? "matrix or vector"
           : tag == TAG_DERIVED_DATATYPE ? "datatype"
                                         : "operator";
}

struct cell spmd_add_resource(struct process *process, struct resource resource)
{
    if (process->resources.count == MOST_HANDLES)
        spmd_give_up(process, "the program has made too many handles");
    resource.is_out_of_sight = process->skips.count || process->has_failed_to_open;
    process->has_failed_to_open = false;
    PUSH(process->machine->arena, process->resources, resource);
    return plain_cell(make_handle(resource.tag, process->resources.count - 1));
}

static struct resource *resource_of(const struct process *process, int64_t handle)
{
    uint64_t index = handle_index(handle);
    return index < process->resources.count && has_tag(handle, process->resources.items[index].tag)
               ? &process->resources.items[index]
               : NULL;
}

struct resource *spmd_find_resource(struct process *process, struct cell handle,
                                    enum handle_tag tag)
{
    struct resource *resource = resource_of(process, handle.bits);
    if (!resource || resource->tag != tag) {
        struct fault *fault =
            spmd_reject_handle(process, RULE_INVALID_ARGUMENT, handle, noun_of(tag));
        if (tag == TAG_COMM && !handle.bits && !is_doubtful(handle.mark) && process->left_out_at)
            spmd_note_fault(fault, process->left_out_at->op,
                            "this split leaves rank %u out, and gives it the null communicator",
                            process->rank);
        return NULL;
    }
    spmd_rely_on(process, handle.mark);
    if (!resource->freed_at)
        return resource;
    spmd_note_fault(spmd_blame_process(process, RULE_INVALID_ARGUMENT, "passes a freed %s to %s",
                                       noun_of(tag), name_of(process->current)),
                    resource->freed_at->op, "it is freed here");
    spmd_stop_at_fault(process);
    return NULL;
}

void spmd_run_resource_free(struct process *process, struct step *step)
{
    struct cell handle = *operand_of(process, step, 0);
    enum handle_tag tag = step->op->kind == OP_GROUP_FREE  ? TAG_GROUP
                          : step->op->kind == OP_TYPE_FREE ? TAG_DERIVED_DATATYPE
                                                           : TAG_USER_OPERATOR;
    /* Operations return the empty group, so that a program cannot tell that it is predefined. */
    if (!spmd_require_running(process) || has_tag(handle.bits, TAG_EMPTY_GROUP))
        return;
    if (process->skips.count || (is_doubtful(handle.mark) && handle.mark != MARK_UNINITIALISED)) {
        spmd_lose_sight_of(process, handle.bits);
    } else if (has_tag(handle.bits, TAG_DATATYPE) || has_tag(handle.bits, TAG_OPERATOR)) {
        spmd_reject_arguments(process, "a predefined %s", noun_of(tag));
    } else {
        struct resource *resource = spmd_find_resource(process, handle, tag);
        if (resource)
            resource->freed_at = step;
    }
}

void spmd_lose_sight_of(struct process *process, int64_t bits)
{
    const int64_t handles[] = {bits, spmd_made_handle_of((uint32_t)bits),
                               spmd_made_handle_of((uint32_t)((uint64_t)bits >> 32))};
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        struct resource *resource = resource_of(process, handles[i]);
        if (resource)
            resource->is_out_of_sight = true;
    }
}

static bool is_stored_value(const struct spmd_use *use)
{
    return (use->op->kind == OP_STORE || use->op->kind == OP_LLVM_STORE) &&
           use == &use->op->operands[0];
}

/* Such a value is no variable of the program, but only on its way into one. */
static bool is_only_stored(const struct spmd_value *value)
{
    const struct spmd_use *use = value->first_use;
    if (use && !use->next && use->op->kind == OP_TO_CODE)
        use = op_result(use->op, 0)->first_use;
    return use && !use->next && is_stored_value(use);
}

static void spare_those_in_frame(struct process *process, const struct frame *frame)
{
    struct machine *machine = process->machine;
    size_t count = frame->function->slot_count;
    bool *is_passing = memset(spmd_take_block(machine, count), 0, count);
    FOR_EACH_NESTED_OP (op, frame->function->op) {
        /* The regions of an unknown operation have no slots. */
        if (op_is_spmd(op) && op->result_count && is_only_stored(op_result(op, 0)) &&
            machine->program->slot_of[op_result(op, 0)->id] < count)
            is_passing[machine->program->slot_of[op_result(op, 0)->id]] = true;
    }
    for (size_t i = 0; i < count; i++)
        if (!is_passing[i])
            spmd_lose_sight_of(process, process->stack.items[frame->first_cell + i].bits);
    spmd_return_block(machine, is_passing, count);
}

/* Returns false if the object may hold anything. */
static bool spare_those_in_object(struct process *process, const struct object *object)
{
    if (!object || object->is_dead)
        return true;
    int64_t size = object->bytes ? object->size - object->overrun : 0;
    for (int64_t offset = 0; offset + 4 <= size; offset += 4) {
        int64_t bits = 0;
        memcpy(&bits, object->bytes + offset, offset + 8 <= size ? 8 : 4);
        if (bits)
            spmd_lose_sight_of(process, bits);
    }
    return !object->is_blurred && !object->has_escaped;
}

static bool spare_those_held(struct process *process)
{
    for (size_t i = 0; i < process->objects.count; i++)
        if (!spare_those_in_object(process, process->objects.items[i]))
            return false;
    for (size_t i = 0; i < process->globals.count; i++)
        if (!spare_those_in_object(process, process->globals.items[i]))
            return false;
    for (size_t i = 0; i < process->frames.count; i++)
        spare_those_in_frame(process, &process->frames.items[i]);
    return true;
}

/* The mpi dialect has no operation that frees a communicator. */
static bool should_be_freed(const struct resource *resource, uint32_t model)
{
    if (!resource->origin || resource->freed_at || resource->is_out_of_sight ||
        resource->origin->model != model)
        return false;
    const struct spmd_attr *name = op_attr(resource->origin->op, SOURCE_NAME);
    return !name || !string_is(name->text, spmd_op_table[OP_MPI_COMM_SPLIT].name);
}

void spmd_report_lost_resources(struct process *process, uint32_t model)
{
    bool has_searched = false;
    for (size_t i = 0; i < process->resources.count; i++) {
        const struct resource *resource = &process->resources.items[i];
        if (!has_searched && should_be_freed(resource, model)) {
            has_searched = true;
            if (!spare_those_held(process))
                return;
        }
        if (should_be_freed(resource, model))
            spmd_make_warning(spmd_add_fault(
                process->machine, RULE_LIFECYCLE, resource->origin,
                "rank %u loses the last handle of the %s that %s makes, without freeing it",
                process->rank, noun_of(resource->tag), name_of(resource->origin)));
    }
}
