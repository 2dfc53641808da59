/* Operations on partitioned global memory.
 *
 * On a path that a search only approximates (see skipping.c), what they read and write becomes
 * doubtful, and nothing waits. */
#include "ir/global_memory.h"
#include "simulator/actions.h"
#include "simulator/faults.h"
#include "simulator/symmetric.h"

#include <inttypes.h>

static const struct spmd_type *element_of(const struct step *step)
{
    return op_operand(step->op, spmd_remote_position(step->op))->type->element;
}

static bool reach(struct process *process, bool writes, struct remote_view *view)
{
    const struct spmd_value *target = spmd_target_of(process->current->op);
    const uint32_t *slot_of = process->machine->program->slot_of;
    if (!is_running(process) ||
        !spmd_reach(process, target ? &process->cells[slot_of[target->id]] : NULL, writes, view))
        return false;
    if (!process->skips.count || !view->owner)
        return true;
    if (writes) {
        spmd_blur(view->owner, view->buffer.address, view->buffer.axes ? INT64_MAX : view->size,
                  MARK_SKIPPED);
        spmd_notify_owner(view->owner);
    }
    view->owner = NULL;
    return true;
}

/* The element that a load or store names, and otherwise the first of the view. */
static bool reach_element(struct process *process, const struct step *step, bool writes,
                          struct remote_view *view)
{
    struct cell address = op_is_spmd(step->op)
                              ? *operand_of(process, step, 0)
                              : spmd_element_address(process, step, spmd_remote_position(step->op));
    *view = (struct remote_view){.buffer = {.address = address}, .size = element_of(step)->size};
    return reach(process, writes, view);
}

static struct place place_of(const struct remote_view *view, enum access access)
{
    return view->owner ? spmd_access(view->owner, view->buffer.address, view->size, access)
                       : (struct place){.mark = MARK_SKIPPED};
}

static void run_load(struct process *process, const struct step *step)
{
    struct remote_view view;
    if (reach_element(process, step, false, &view))
        spmd_decode_value(process, place_of(&view, MEMORY_COLLECT), element_of(step),
                          results_of(process, step));
}

static void run_store(struct process *process, const struct step *step)
{
    struct remote_view view;
    if (!reach_element(process, step, true, &view) || !view.owner)
        return;
    struct parcel data = spmd_create_parcel(process->machine, view.size);
    spmd_encode_value(data.place, element_of(step), operand_of(process, step, 0));
    spmd_post_write(process, &view, data);
}

/* A view of a bare pointer has lost its size, and then takes that of the other side. */
static bool measure_transfer(struct process *process, const struct step *step,
                             const struct buffer *local, struct remote_view *view)
{
    uint32_t rank = op_operand(step->op, 0)->type->rank;
    for (uint32_t i = 0; i < rank; i++) {
        struct cell to = operand_of(process, step, 0)[MEMREF_SIZES + i];
        struct cell from = operand_of(process, step, 1)[MEMREF_SIZES + i];
        if (to.bits == from.bits || to.bits == DYNAMIC || from.bits == DYNAMIC ||
            is_doubtful(mix_marks(to.mark, from.mark)))
            continue;
        spmd_blame_process(process, RULE_INVALID_ARGUMENT,
                           "passes %s views of different shapes: %" PRId64 " elements to %" PRId64,
                           name_of(step), from.bits, to.bits);
        spmd_stop_at_fault(process);
        return false;
    }
    view->size = view->buffer.capacity >= 0 ? view->buffer.capacity : local->capacity;
    if (view->size >= 0)
        return true;
    if (!is_searching(process)) {
        spmd_give_up(process, "the size of this memref is negative or lost");
        return false;
    }
    /* Some unknown part of both objects. */
    view->size = 1;
    view->buffer.address = spmd_advance(view->buffer.address, make_cell(0, MARK_UNKNOWN), 1);
    return true;
}

static void put_view(struct process *process, const struct buffer *local, struct remote_view *view)
{
    if (!view->owner)
        return;
    struct parcel data = spmd_create_parcel(process->machine, view->size);
    spmd_transfer(process, local, 0, view->size, data.place, MEMORY_READ);
    spmd_post_write(process, view, data);
}

/* `deferred`, unless it is NULL, keeps the data back. */
static void get_view(struct process *process, const struct buffer *local,
                     const struct remote_view *view, struct request *deferred)
{
    process->writes++;
    if (!view->owner || view->buffer.address.mark == MARK_ADRIFT) {
        spmd_blur(process, local->address,
                  local->axes || local->capacity < 0 ? INT64_MAX : local->capacity, MARK_SKIPPED);
        return;
    }
    struct parcel data = spmd_create_parcel(process->machine, view->size);
    spmd_transfer(view->owner, &view->buffer, 0, view->size, data.place, MEMORY_COLLECT);
    if (deferred) {
        deferred->parcel = data;
        return;
    }
    spmd_transfer(process, local, 0, view->size, data.place, MEMORY_WRITE);
    spmd_drop_parcel(process->machine, &data);
}

static uint32_t number_of_object(struct process *process, struct cell address)
{
    const struct object *object = spmd_object_at(process, address.bits);
    return object ? object->number : 0;
}

/* A deferred transfer is a request without a handle, whose tag is the number of the symmetric
 * object. Returns NULL where the transfer is not deferred, or the run cannot follow that. */
static struct request *defer(struct process *process, const struct step *step, int64_t size)
{
    bool is_put = step->op->kind == OP_PUT;
    const struct cell *local = operand_of(process, step, is_put);
    struct object *object = spmd_object_at(process, local->bits);
    if (!spmd_has_flag(step->op, "isDeferred") || process->skips.count || !object ||
        object->is_dead || local->mark > MARK_FOREIGN)
        return NULL;
    struct membership membership = {.comm = spmd_world_of(process->machine, step->model),
                                    .rank = process->rank};
    struct request *request =
        spmd_create_request(process, is_put ? REQUEST_SEND : REQUEST_RECEIVE, membership);
    struct buffer *buffer = is_put ? &request->send : &request->recv;
    spmd_view_buffer(process, local, op_operand(step->op, is_put)->type, buffer);
    if (!is_put && object->owners)
        spmd_check_ownership(process, object, local->bits,
                             buffer->axes ? buffer->element_size : size, true);
    buffer->bytes = size;
    buffer->owned = object;
    object->owners++;
    request->tag = number_of_object(process, *operand_of(process, step, !is_put));
    request->is_complete = true;
    spmd_list_as_active(request);
    return request;
}

/* Those on the memory at `remote`, or with NULL all. */
static void complete_deferred(struct process *process, const struct cell *remote)
{
    for (size_t i = process->active.count; i--;) {
        struct request *request = process->active.items[i];
        if (!op_has_trait(request->step->op, REMOTE) ||
            (remote && remote->mark <= MARK_ADRIFT &&
             request->tag != number_of_object(process, *remote)))
            continue;
        if (request->parcel.size)
            spmd_transfer(process, &request->recv, 0, request->parcel.size, request->parcel.place,
                          MEMORY_DELIVER);
        process->writes++;
        spmd_take_back_request(request);
    }
}

static void run_complete(struct process *process, const struct step *step)
{
    complete_deferred(process, operand_of(process, step, 0));
}

static void run_transfer(struct process *process, const struct step *step)
{
    bool is_put = step->op->kind == OP_PUT;
    struct buffer local;
    struct remote_view view = {0};
    spmd_view_buffer(process, operand_of(process, step, is_put), op_operand(step->op, is_put)->type,
                     &local);
    spmd_view_buffer(process, operand_of(process, step, !is_put),
                     op_operand(step->op, !is_put)->type, &view.buffer);
    if (measure_transfer(process, step, &local, &view) && view.size &&
        reach(process, is_put, &view)) {
        struct request *deferred = defer(process, step, view.size);
        if (is_put)
            put_view(process, &local, &view);
        else
            get_view(process, &local, &view, deferred);
    }
    spmd_drop_buffer(process->machine, &view.buffer);
    spmd_drop_buffer(process->machine, &local);
}

static struct cell apply_update(const struct process *process, const struct step *step,
                                struct cell old)
{
    struct cell value = *operand_of(process, step, step->op->operand_count - 1);
    uint8_t mark = mix_marks(old.mark, value.mark);
    if (step->op->kind == OP_COMPARE_SWAP) {
        struct cell expected = *operand_of(process, step, 2);
        return make_cell(old.bits == expected.bits ? value.bits : old.bits,
                         mix_marks(mark, expected.mark));
    }
    const int64_t results[] = {[UPDATE_ADD] = (int64_t)((uint64_t)old.bits + (uint64_t)value.bits),
                               [UPDATE_AND] = old.bits & value.bits,
                               [UPDATE_OR] = old.bits | value.bits,
                               [UPDATE_XOR] = old.bits ^ value.bits};
    enum atomic_update update = spmd_update_of(step->op);
    return update == UPDATE_FETCH  ? old
           : update == UPDATE_SWAP ? value
                                   : make_cell(results[update], mark);
}

/* A process that synchronises through memory is making progress, and its loops are not skipped. */
static void note_synchronisation(struct process *process)
{
    if (process->skips.count)
        spmd_rely_on(process, MARK_SKIPPED);
    else
        spmd_renew_allowance(process);
}

static void run_atomic(struct process *process, const struct step *step)
{
    bool writes = step->op->kind != OP_ATOMIC || spmd_update_of(step->op) != UPDATE_FETCH;
    struct remote_view view;
    if (!reach_element(process, step, writes, &view))
        return;
    note_synchronisation(process);
    spmd_complete_fenced_writes(process);
    struct cell *old = results_of(process, step);
    spmd_decode_value(process, place_of(&view, MEMORY_COLLECT), element_of(step), old);
    struct cell updated = apply_update(process, step, *old);
    if (!view.owner || (updated.bits == old->bits && updated.mark == old->mark))
        return;
    spmd_encode_value(place_of(&view, MEMORY_DELIVER), element_of(step), &updated);
    spmd_notify_owner(view.owner);
}

static struct cell compare(struct process *process, const struct step *step,
                           const struct remote_view *view)
{
    const struct spmd_type *type = element_of(step);
    struct cell value;
    struct cell bound = *operand_of(process, step, 1);
    spmd_decode_value(process, place_of(view, MEMORY_COLLECT), type, &value);
    struct scalar_op comparison = {OP_CMPI, (int)spmd_comparison_of(step->op), type, type};
    int64_t operands[3] = {value.bits, bound.bits};
    int64_t results[2] = {0};
    spmd_evaluate(&comparison, operands, results);
    return make_cell(results[0] ? -1 : 0, mix_marks(value.mark, bound.mark));
}

static void run_watch(struct process *process, const struct step *step)
{
    bool is_test = step->op->kind == OP_TEST_UNTIL;
    bool is_released = process->is_released;
    struct remote_view view;
    process->is_released = false;
    if (!reach_element(process, step, false, &view))
        return;
    note_synchronisation(process);
    struct cell holds = compare(process, step, &view);
    bool is_guess = is_searching(process) && is_doubtful(holds.mark);
    spmd_expect_write(process);
    if (is_guess && (is_released || process->skips.count)) {
        /* Nothing else can happen, so the program is taken to be right. */
        spmd_rely_on(process, holds.mark);
        holds.bits = -1;
    } else if (is_guess) {
        spmd_suspend(process, PROCESS_CHOOSING);
    } else if (!holds.bits && is_test) {
        spmd_may_fail(process, is_released);
    } else if (!holds.bits) {
        spmd_suspend(process, PROCESS_BLOCKED);
    }
    if (is_running(process))
        process->blocker = NULL;
    if (is_test)
        *results_of(process, step) = holds;
}

static void run_fence(struct process *process, const struct step *step)
{
    struct membership membership;
    if (!spmd_read_comm(process, &membership))
        return;
    if (step->op->kind == OP_FENCE) {
        spmd_fence_writes(process);
        return;
    }
    complete_deferred(process, NULL);
    spmd_complete_writes(process);
}

void spmd_run_remote(struct process *process, struct step *step)
{
    static void (*const actions[OP_KIND_COUNT])(struct process *, const struct step *) = {
        [OP_REMOTE_LOAD] = run_load, [OP_REMOTE_STORE] = run_store, [OP_PUT] = run_transfer,
        [OP_GET] = run_transfer,     [OP_ATOMIC] = run_atomic,      [OP_COMPARE_SWAP] = run_atomic,
        [OP_WAIT_UNTIL] = run_watch, [OP_TEST_UNTIL] = run_watch,   [OP_FENCE] = run_fence,
        [OP_QUIET] = run_fence,      [OP_COMPLETE] = run_complete,
    };
    if (actions[step->op->kind] != run_fence && element_of(step)->size < 0)
        spmd_give_up(process, "the size of an element is unknown");
    else if (spmd_require_running(process))
        actions[step->op->kind](process, step);
}
