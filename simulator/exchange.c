/* The data of a collective: which buffers its members pass, and how it moves between them. */
#include "simulator/faults.h"

/* For how many processes a buffer holds data: 0, 1, or ALL. */
enum {
    ALL = 2
};
static const struct {
    uint8_t send[2]; /* On other members, and on the root. */
    uint8_t recv[2];
} shapes[OP_KIND_COUNT] = {
    [OP_BCAST] = {{0, 1}, {1, 1}},
    [OP_REDUCE] = {{1, 1}, {0, 1}},
    [OP_ALLREDUCE] = {{1, 1}, {1, 1}},
    [OP_SCAN] = {{1, 1}, {1, 1}},
    [OP_EXSCAN] = {{1, 1}, {1, 1}},
    [OP_REDUCE_SCATTER] = {{ALL, ALL}, {1, 1}},
    [OP_REDUCE_SCATTERV] = {{ALL, ALL}, {1, 1}},
    [OP_SCATTER] = {{0, ALL}, {1, 1}},
    [OP_SCATTERV] = {{0, ALL}, {1, 1}},
    [OP_GATHER] = {{1, 1}, {0, ALL}},
    [OP_GATHERV] = {{1, 1}, {0, ALL}},
    [OP_ALLGATHER] = {{1, 1}, {ALL, ALL}},
    [OP_ALLGATHERV] = {{1, 1}, {ALL, ALL}},
    [OP_ALLTOALL] = {{ALL, ALL}, {ALL, ALL}},
    [OP_ALLTOALLV] = {{ALL, ALL}, {ALL, ALL}},
    [OP_ALLTOALLW] = {{ALL, ALL}, {ALL, ALL}},
};

static bool scatters(enum op_kind kind)
{
    return shapes[kind].send[1] == ALL;
}

static bool gathers(enum op_kind kind)
{
    return shapes[kind].recv[1] == ALL;
}

static bool reduces(const struct step *step)
{
    return has_role(step, ROLE_REDUCE_OP);
}

static bool read_side(struct request *call, enum role role)
{
    struct process *process = call->process;
    struct buffer *buffer = role == ROLE_SEND ? &call->send : &call->recv;
    if (!has_role(call->step,
                  role == ROLE_SEND && !reduces(call->step) ? ROLE_COUNTS : ROLE_RECV_COUNTS))
        return spmd_read_buffer(process, role, buffer);
    if (role == ROLE_SEND || !reduces(call->step))
        return spmd_read_parts(process, role, call->comm->size, buffer);
    spmd_view_buffer(process, spmd_find_role(process, call->step, role),
                     spmd_operand_for(call->step->op, role)->type, buffer);
    buffer->datatype = call->send.datatype->blocks[call->rank].datatype;
    buffer->count = call->send.datatype->blocks[call->rank].length;
    return true;
}

bool spmd_read_collective_data(struct request *call)
{
    struct process *process = call->process;
    const struct step *step = call->step;
    enum op_kind kind = step->op->kind;
    bool has_root = has_role(step, ROLE_ROOT);
    if (has_root && !spmd_read_in_range(process, ROLE_ROOT, "root", 0,
                                        (int64_t)call->comm->size - 1, &call->peer))
        return false;
    bool is_root = has_root && call->peer == call->rank;
    int64_t sent = shapes[kind].send[is_root];
    int64_t received = shapes[kind].recv[is_root];
    call->is_in_place = sent && received &&
                        spmd_find_role(process, step, ROLE_SEND)->bits ==
                            spmd_find_role(process, step, ROLE_RECV)->bits;
    /* In place, only one side's counts and datatypes are read. */
    if (call->is_in_place && !reduces(step) && kind != OP_BCAST)
        *(gathers(kind) ? &sent : &received) = 0;
    if ((sent && !read_side(call, ROLE_SEND)) || (received && !read_side(call, ROLE_RECV)) ||
        (reduces(step) &&
         !spmd_read_reduction(process, (received ? call->recv : call->send).datatype,
                              &call->reduction)))
        return false;
    if (sent)
        spmd_claim_buffer(call, &call->send, sent == ALL ? call->comm->size : 1);
    if (call->is_in_place && sent && received)
        spmd_check_same_layout(process, &call->send, &call->recv);
    if (kind == OP_BCAST && call->is_in_place && call->send.axes == call->recv.axes)
        return is_running(process);
    if (received && !(kind == OP_EXSCAN && !call->rank))
        spmd_claim_buffer(call, &call->recv, received == ALL ? call->comm->size : 1);
    if (kind != OP_BCAST)
        spmd_check_aliasing(process, &call->send, &call->recv);
    return is_running(process);
}

static const struct buffer *source_of(const struct request *call)
{
    return call->is_in_place && !call->send.datatype ? &call->recv : &call->send;
}

struct part spmd_part_sent(const struct request *call, uint32_t receiver)
{
    return spmd_part_of(source_of(call), scatters(call->step->op->kind) ? receiver : call->rank);
}

static void deliver(const struct request *call, int64_t start, int64_t size, struct place data)
{
    if (start + size <= call->recv.bytes)
        spmd_transfer(call->process, &call->recv, start, size, data, MEMORY_DELIVER);
}

/* A norm or a flag that all members get is a guess that they share, even if it comes from skipped
 * code. They go the same way on it, so what they do after a test of convergence is still checked.
 */
static void share_guess(const struct reduction *reduction, struct parcel total)
{
    const struct spmd_type *type = reduction->datatype->type;
    bool is_logical = reduction->kind >= REDUCE_LAND && reduction->kind <= REDUCE_LXOR;
    if (!total.place.bytes || !(is_logical || (type && type->kind == TYPE_FLOAT)))
        return;
    for (int64_t i = 0; i < total.size; i++)
        if (total.place.marks[i] == MARK_SKIPPED)
            total.place.marks[i] = MARK_UNKNOWN;
}

static void reduce(const struct request *host, struct request **calls, uint32_t size)
{
    struct machine *machine = host->process->machine;
    enum op_kind kind = host->step->op->kind;
    int64_t bytes = host->send.bytes;
    struct parcel total = spmd_create_parcel(machine, bytes);
    struct parcel part = spmd_create_parcel(machine, bytes);
    for (uint32_t i = 0; i < size; i++) {
        spmd_transfer(calls[i]->process, &calls[i]->send, 0, bytes, i ? part.place : total.place,
                      MEMORY_COLLECT);
        if (kind == OP_EXSCAN && i)
            deliver(calls[i], 0, bytes, total.place);
        if (i)
            spmd_fold(host->process, &host->reduction, total, part);
        if (kind == OP_SCAN)
            deliver(calls[i], 0, bytes, total.place);
    }
    if (kind == OP_ALLREDUCE)
        share_guess(&host->reduction, total);
    for (uint32_t i = 0; i < size && kind != OP_SCAN && kind != OP_EXSCAN; i++)
        deliver(calls[i], 0, calls[i]->recv.bytes,
                place_after(total.place, spmd_part_of(&host->send, i).start));
    spmd_drop_parcel(machine, &total);
    spmd_drop_parcel(machine, &part);
}

/* All that a member sends. */
static struct part contribution_of(const struct request *call)
{
    return scatters(call->step->op->kind) ? (struct part){.bytes = source_of(call)->bytes}
                                          : spmd_part_sent(call, 0);
}

/* All that is sent is collected before anything is overwritten. */
static void distribute(struct machine *machine, struct request **calls, uint32_t size)
{
    enum op_kind kind = calls[0]->step->op->kind;
    int64_t *starts = spmd_take_block(machine, (size + 1) * sizeof *starts);
    starts[0] = 0;
    for (uint32_t i = 0; i < size; i++)
        starts[i + 1] = starts[i] + contribution_of(calls[i]).bytes;
    struct parcel all = spmd_create_parcel(machine, starts[size]);
    for (uint32_t i = 0; i < size; i++)
        spmd_transfer(calls[i]->process, source_of(calls[i]), contribution_of(calls[i]).start,
                      starts[i + 1] - starts[i], place_after(all.place, starts[i]), MEMORY_COLLECT);
    for (uint32_t i = 0; i < size; i++) {
        uint32_t first = gathers(kind) ? 0 : (uint32_t)calls[i]->peer;
        uint32_t end = !scatters(kind) ? 0 : gathers(kind) ? size : first + 1;
        if (!scatters(kind))
            deliver(calls[i], 0, all.size, all.place);
        for (uint32_t j = first; j < end; j++) {
            struct part sent = spmd_part_sent(calls[j], i);
            deliver(calls[i], spmd_part_of(&calls[i]->recv, j).start, sent.bytes,
                    place_after(all.place, starts[j] + sent.start));
        }
    }
    spmd_drop_parcel(machine, &all);
    spmd_return_block(machine, starts, (size + 1) * sizeof *starts);
}

void spmd_exchange_data(const struct request *host, const struct meeting *meeting)
{
    for (uint32_t i = 0; i < meeting->comm->size; i++) {
        /* Their sizes need not add up. */
        if (meeting->calls[i]->send.bytes == MOST_BUFFER_BYTES ||
            meeting->calls[i]->recv.bytes == MOST_BUFFER_BYTES) {
            spmd_give_up(host->process, "the data is too large");
            return;
        }
    }
    if (reduces(host->step))
        reduce(host, meeting->calls, meeting->comm->size);
    else
        distribute(host->process->machine, meeting->calls, meeting->comm->size);
}
