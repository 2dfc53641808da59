/* Moves and reduces the data of a collective whose members agree. */
#include "simulator/communication.h"

static enum op_kind operation_for(enum reduce_operator reduction, const struct spmd_type *type)
{
    /* For signed integers, unsigned ones, i1 and floats. */
    static const enum op_kind kinds[REDUCE_UNKNOWN + 1][4] = {
        [REDUCE_SUM] = {OP_ADDI, OP_ADDI, OP_XORI, OP_ADDF},
        [REDUCE_PROD] = {OP_MULI, OP_MULI, OP_ANDI, OP_MULF},
        [REDUCE_MIN] = {OP_MINSI, OP_MINUI, OP_ANDI, OP_MINNUMF},
        [REDUCE_MAX] = {OP_MAXSI, OP_MAXUI, OP_ORI, OP_MAXNUMF},
        [REDUCE_LAND] = {OP_ANDI, OP_ANDI, OP_ANDI},
        [REDUCE_LOR] = {OP_ORI, OP_ORI, OP_ORI},
        [REDUCE_LXOR] = {OP_XORI, OP_XORI, OP_XORI},
        [REDUCE_BAND] = {OP_ANDI, OP_ANDI, OP_ANDI},
        [REDUCE_BOR] = {OP_ORI, OP_ORI, OP_ORI},
        [REDUCE_BXOR] = {OP_XORI, OP_XORI, OP_XORI},
    };
    if (is_held_as_bytes(type) || (type->kind != TYPE_FLOAT && !type_is_integer_like(type)))
        return OP_UNKNOWN;
    return kinds[reduction][type->kind == TYPE_FLOAT ? 3
                            : type->width == 1       ? 2
                                                     : type->signedness == UNSIGNED];
}

static void fold(const struct request *call, struct parcel total, struct parcel part)
{
    const struct spmd_type *type = call->send.datatype->type;
    struct scalar_op operation = {operation_for(call->reduction, type), 0, type, type};
    bool is_logical =
        call->reduction >= REDUCE_LAND && call->reduction <= REDUCE_LXOR && type->width > 1;
    if (!operation.kind) {
        if (!is_searching(call->process))
            spmd_give_up(call->process, "the operator does not apply to the datatype");
        spmd_copy_bytes(total.place, (struct place){.mark = MARK_UNKNOWN}, total.size);
        return;
    }
    for (int64_t at = 0; total.place.bytes && at < total.size; at += type->size) {
        struct cell left;
        struct cell right;
        spmd_decode_value(call->process, place_after(total.place, at), type, &left);
        spmd_decode_value(call->process, place_after(part.place, at), type, &right);
        int64_t operands[] = {is_logical ? left.bits != 0 : left.bits,
                              is_logical ? right.bits != 0 : right.bits, 0};
        left.mark = spmd_evaluate(&operation, operands, &left.bits) == EVALUATED
                        ? mix_marks(left.mark, right.mark)
                        : MARK_UNKNOWN;
        spmd_encode_value(place_after(total.place, at), type, &left);
        call->process->machine->steps++;
    }
}

static void collect(const struct request *call, int64_t start, int64_t size, struct place data)
{
    spmd_transfer(call->process, &call->send, start, size, data, ACCESS_COLLECT);
}

static void deliver(const struct request *call, int64_t start, int64_t size, struct place data)
{
    if (start + size <= call->recv.bytes)
        spmd_transfer(call->process, &call->recv, start, size, data, ACCESS_DELIVER);
}

static void reduce(struct machine *machine, struct request **calls, uint32_t size)
{
    enum op_kind kind = calls[0]->step->op->kind;
    int64_t bytes = calls[0]->send.bytes;
    struct parcel total = spmd_create_parcel(machine, bytes);
    struct parcel part = spmd_create_parcel(machine, bytes);
    for (uint32_t i = 0; i < size; i++) {
        collect(calls[i], 0, bytes, i ? part.place : total.place);
        if (kind == OP_EXSCAN && i)
            deliver(calls[i], 0, bytes, total.place);
        if (i)
            fold(calls[i], total, part);
        if (kind == OP_SCAN)
            deliver(calls[i], 0, bytes, total.place);
    }
    for (uint32_t i = 0; i < size && kind != OP_SCAN && kind != OP_EXSCAN; i++)
        deliver(calls[i], 0, calls[i]->recv.bytes,
                place_after(total.place, kind == OP_REDUCE_SCATTER ? i * calls[i]->recv.bytes : 0));
    spmd_drop_parcel(machine, &total);
    spmd_drop_parcel(machine, &part);
}

void spmd_exchange_data(struct machine *machine, const struct meeting *meeting)
{
    struct request **calls = meeting->calls;
    uint32_t size = meeting->comm->size;
    const struct request *root = calls[calls[0]->peer];
    enum op_kind kind = root->step->op->kind;
    if (strchr(root->step->roles, ROLE_REDUCE_OP)) {
        reduce(machine, calls, size);
        return;
    }
    /* All that is sent is collected before anything is overwritten. */
    bool root_sends = kind == OP_BCAST || kind == OP_SCATTER;
    int64_t sent = root_sends || kind == OP_ALLTOALL ? root->send.bytes : root->recv.bytes / size;
    int64_t block = kind == OP_SCATTER || kind == OP_ALLTOALL ? sent / size : sent;
    struct parcel all = spmd_create_parcel(machine, root_sends ? sent : sent * size);
    if (root_sends)
        collect(root, 0, sent, all.place);
    for (uint32_t i = 0; !root_sends && i < size; i++)
        collect(calls[i], calls[i]->is_in_place && kind != OP_ALLTOALL ? i * block : 0, sent,
                place_after(all.place, i * sent));
    for (uint32_t i = 0; i < size; i++) {
        if (kind == OP_SCATTER)
            deliver(calls[i], 0, block, place_after(all.place, i * block));
        else if (kind != OP_ALLTOALL)
            deliver(calls[i], 0, all.size, all.place);
        for (uint32_t j = 0; kind == OP_ALLTOALL && j < size; j++)
            deliver(calls[i], j * block, block, place_after(all.place, j * sent + i * block));
    }
    spmd_drop_parcel(machine, &all);
}
