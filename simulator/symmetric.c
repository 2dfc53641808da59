/* Writes arrive as late as progress allows, so that a missing `quiet` shows, and in the order in
 * which they were made, which honours every fence. */
#include "simulator/symmetric.h"

#include "simulator/faults.h"
#include "simulator/threads.h"
#include "support/checked.h"

#include <inttypes.h>

enum {
    MOST_PENDING_BYTES = 16 << 20
};

struct allocation {
    const struct comm *comm;
    int64_t *addresses; /* By rank; 0 until that member has returned from the call. */
};

struct pending_write {
    struct remote_view view;
    struct parcel data;
};

/* What one process has to do with global memory. */
struct participant {
    struct spmd_map allocations; /* By the number of its own object. */
    VECTOR(struct pending_write) writes;
    size_t fenced; /* So many of them come before its last fence. */
    int64_t pending_bytes;
    struct request wait;
};

struct global_memory {
    struct participant *participants;
    struct spmd_map heaps; /* By communicator, a map from its allocations' numbers to them. */
};

static struct participant *participant_of(const struct process *process)
{
    struct machine *machine = process->machine;
    if (!machine->global_memory) {
        machine->global_memory = NEW(machine->arena, struct global_memory);
        machine->global_memory->participants =
            NEW_ARRAY(machine->arena, struct participant, machine->process_count);
    }
    return &machine->global_memory->participants[process->rank];
}

static bool is_in_remote_step(const struct process *process)
{
    return process->current && op_has_trait(process->current->op, REMOTE);
}

void spmd_notify_owner(struct process *owner)
{
    owner->machine->progress++;
    if (owner->team || is_in_remote_step(owner))
        spmd_wake(owner);
}

void spmd_expect_write(struct process *process)
{
    process->blocker = &participant_of(process)->wait;
    *process->blocker =
        (struct request){.kind = REQUEST_RECEIVE,
                         .process = process,
                         .step = process->current,
                         .comm = spmd_world_of(process->machine, process->current->model),
                         .rank = process->rank,
                         .peer = ANY_SOURCE};
}

static struct allocation *find_allocation(struct machine *machine, const struct comm *comm,
                                          int64_t number)
{
    struct spmd_map *heap = spmd_map_get(&machine->global_memory->heaps, address_key(comm));
    if (!heap) {
        heap = NEW(machine->arena, struct spmd_map);
        spmd_map_put(machine->arena, &machine->global_memory->heaps, address_key(comm), heap);
    }
    struct allocation *allocation = spmd_map_get(heap, (uint64_t)number);
    if (!allocation) {
        allocation = NEW(machine->arena, struct allocation);
        *allocation = (struct allocation){comm, NEW_ARRAY(machine->arena, int64_t, comm->size)};
        spmd_map_put(machine->arena, heap, (uint64_t)number, allocation);
    }
    return allocation;
}

void spmd_register_symmetric(struct process *process, int64_t address, const struct comm *comm,
                             int64_t number)
{
    struct machine *machine = process->machine;
    struct participant *participant = participant_of(process);
    struct allocation *allocation = find_allocation(machine, comm, number);
    spmd_map_put(machine->arena, &participant->allocations,
                 spmd_object_at(process, address)->number, allocation);
    for (uint32_t i = 0; i < comm->size; i++) {
        if (comm->members[i] == process->rank)
            allocation->addresses[i] = address;
        else
            spmd_notify_owner(&machine->processes[comm->members[i]]);
    }
}

static const struct allocation *allocation_of(const struct process *process,
                                              const struct object *object)
{
    return object->kind == OBJECT_SYMMETRIC
               ? spmd_map_get(&participant_of(process)->allocations, object->number)
               : NULL;
}

static bool refuse_memory(struct process *process, const struct object *object, const char *flaw)
{
    struct fault *fault =
        spmd_blame_process(process, RULE_INVALID_ARGUMENT, "passes %s memory that %s",
                           name_of(process->current), flaw);
    spmd_note_fault(fault, object ? object->origin : NULL, "the memory is allocated here");
    spmd_stop_at_fault(process);
    return false;
}

static const char *find_flaw(const struct object *object, bool writes)
{
    if (!object)
        return "is null";
    if (object->is_dead)
        return "has been freed";
    if (object->kind != OBJECT_SYMMETRIC && object->kind != OBJECT_GLOBAL)
        return "is not symmetric";
    return writes && object->is_constant ? "is constant" : NULL;
}

static bool lies_within(const struct remote_view *view, int64_t room)
{
    const struct buffer *buffer = &view->buffer;
    int64_t first = spmd_offset_in_object(buffer->address.bits);
    int64_t last = first;
    for (uint32_t i = 0; buffer->axes && i < buffer->rank; i++) {
        int64_t span = 0;
        if (!checked_multiply(buffer->axes[i].size - 1, buffer->axes[i].stride, &span))
            return false;
        int64_t *end = span < 0 ? &first : &last;
        if (!checked_add(*end, span, end))
            return false;
    }
    return first >= 0 && last <= room &&
           (buffer->axes ? buffer->element_size : view->size) <= room - last;
}

static bool check_bounds(struct process *process, const struct remote_view *view)
{
    const struct object *object = spmd_object_at(view->owner, view->buffer.address.bits);
    /* A global that is only declared has no size. */
    if (view->buffer.address.mark == MARK_ADRIFT || lies_within(view, object->size) ||
        (object->kind == OBJECT_GLOBAL && !object->size))
        return true;
    return refuse_memory(process, object,
                         spmd_format(process->machine->arena,
                                     "is too small: it has %" PRId64
                                     " bytes on rank %u, and %" PRId64
                                     "%s are accessed from offset %" PRId64,
                                     object->size, view->owner->rank, view->size,
                                     view->buffer.axes ? " with gaps" : "",
                                     spmd_offset_in_object(view->buffer.address.bits)));
}

static bool check_target(struct process *process, struct cell target, uint32_t size)
{
    spmd_rely_on(process, target.mark);
    if (target.bits >= 0 && target.bits < size)
        return true;
    /* Nobody need run the program with the input that the search made up. */
    if (is_input(target.mark) || (is_doubtful(target.mark) && is_searching(process))) {
        spmd_give_up(process, "an input is out of range");
        return false;
    }
    spmd_blame_process(process, RULE_INVALID_ARGUMENT,
                       "passes the target %" PRId64 " to %s, but the ranks go from 0 to %u",
                       target.bits, name_of(process->current), size - 1);
    spmd_stop_at_fault(process);
    return false;
}

static bool move_to_target(struct process *process, struct cell target, struct remote_view *view)
{
    struct machine *machine = process->machine;
    const struct allocation *allocation = view->allocation;
    if (!check_target(process, target,
                      allocation ? allocation->comm->size : machine->process_count))
        return false;
    view->owner =
        &machine->processes[allocation ? allocation->comm->members[target.bits] : target.bits];
    if (!allocation)
        return true;
    if (!allocation->addresses[target.bits]) {
        spmd_expect_write(process);
        spmd_suspend(process, PROCESS_BLOCKED);
        return false;
    }
    view->buffer.address.bits =
        allocation->addresses[target.bits] + spmd_offset_in_object(view->buffer.address.bits);
    return true;
}

bool spmd_reach(struct process *process, const struct cell *target, bool writes,
                struct remote_view *view)
{
    struct cell address = view->buffer.address;
    const struct object *object = spmd_object_at(process, address.bits);
    bool is_unknown = (is_doubtful(address.mark) && address.mark != MARK_ADRIFT) ||
                      (object && object->kind == OBJECT_FOREIGN);
    if (is_unknown && is_searching(process)) {
        spmd_rely_on(process, writes ? MARK_UNKNOWN : MARK_PLAIN);
        return true;
    }
    const char *flaw = find_flaw(object, writes);
    if (flaw)
        return refuse_memory(process, object, flaw);
    view->allocation = allocation_of(process, object);
    view->owner = process;
    return (!target || move_to_target(process, *target, view)) && check_bounds(process, view);
}

static void deliver(struct machine *machine, struct pending_write *write)
{
    struct remote_view *view = &write->view;
    const struct object *object = spmd_object_at(view->owner, view->buffer.address.bits);
    if (!object->is_dead && allocation_of(view->owner, object) == view->allocation) {
        spmd_transfer(view->owner, &view->buffer, 0, view->size, write->data.place, MEMORY_DELIVER);
        spmd_notify_owner(view->owner);
    }
    spmd_drop_buffer(machine, &view->buffer);
    spmd_drop_parcel(machine, &write->data);
}

static void complete_first(struct process *process, size_t count)
{
    struct participant *participant = participant_of(process);
    if (!count)
        return;
    for (size_t i = 0; i < count; i++) {
        participant->pending_bytes -= participant->writes.items[i].view.size;
        deliver(process->machine, &participant->writes.items[i]);
    }
    participant->writes.count -= count;
    memmove(participant->writes.items, participant->writes.items + count,
            participant->writes.count * sizeof(struct pending_write));
    participant->fenced = 0;
}

void spmd_complete_writes(struct process *process)
{
    if (process->machine->global_memory)
        complete_first(process, participant_of(process)->writes.count);
}

void spmd_complete_fenced_writes(struct process *process)
{
    complete_first(process, participant_of(process)->fenced);
}

void spmd_fence_writes(struct process *process)
{
    struct participant *participant = participant_of(process);
    participant->fenced = participant->writes.count;
}

void spmd_post_write(struct process *process, struct remote_view *view, struct parcel data)
{
    struct participant *participant = participant_of(process);
    PUSH(process->machine->arena, participant->writes, (struct pending_write){*view, data});
    participant->pending_bytes += view->size;
    *view = (struct remote_view){0};
    if (participant->pending_bytes > MOST_PENDING_BYTES)
        spmd_complete_writes(process);
}

bool spmd_deliver_writes(struct machine *machine)
{
    for (uint32_t i = 0; machine->global_memory && i < machine->process_count; i++)
        spmd_complete_writes(&machine->processes[i]);
    return machine->ready.count != 0;
}

static bool polls_remote_memory(const struct process *process, const void *data)
{
    (void)data;
    return process->state == PROCESS_POLLING && is_in_remote_step(process);
}

void spmd_serve_spinner(struct process *process)
{
    struct machine *machine = process->machine;
    spmd_deliver_writes(machine);
    /* No standstill will come to let a test fail, and the spinner may wait for what follows it. */
    for (uint32_t i = 0; machine->global_memory && i < machine->process_count; i++)
        spmd_release_waiters(&machine->processes[i], polls_remote_memory, NULL);
}
