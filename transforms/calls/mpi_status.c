/* An MPI_Status keeps the library's own layout, since the program reads some of its fields. */
#include "transforms/calls/mpi_calls.h"

enum {
    WORD_BITS = 32
};

struct spmd_value *spmd_mpi_wants_status(struct call *call, struct spmd_value *address)
{
    struct spmd_value *pointer = spmd_make_pointer(call, address);
    if (spmd_object_of(pointer))
        return spmd_make_number(call, call_integer(call, 1), true);
    return spmd_make_compare_with(call, CMP_NE, pointer, spmd_mpi_abi(call)->status_ignore);
}

static void store_count(struct call *call, struct spmd_value *status, struct spmd_value *address)
{
    const struct status_layout *layout = &spmd_mpi_abi(call)->status;
    const struct spmd_type *word = call_integer(call, WORD_BITS);
    struct spmd_value *byte = spmd_make_datatype(
        call,
        spmd_intern_type(call->context, &(struct spmd_type){TYPE_INTEGER, UNSIGNED, .width = 8}));
    struct spmd_value *bytes = spmd_make_value(call, OP_STATUS_COUNT, OPERANDS(status, byte));
    struct spmd_value *cancelled =
        mpi_state_of(call)->flags & CANCELS
            ? spmd_make_cast(call, spmd_make_value(call, OP_STATUS_CANCELLED, &status, 1), word)
            : spmd_make_number(call, word, 0);
    if (layout->is_count_split) {
        struct spmd_value *high =
            spmd_make_cast(call, spmd_make_binary_with(call, OP_SHRUI, bytes, WORD_BITS), word);
        cancelled = spmd_make_binary(call, OP_ORI, spmd_make_binary_with(call, OP_SHLI, high, 1),
                                     cancelled);
        bytes = spmd_make_cast(call, bytes, word);
    }
    spmd_make_store(call, bytes, address, layout->bytes);
    spmd_make_store(call, cancelled, address, layout->cancelled);
}

void spmd_mpi_store_status(struct call *call, struct spmd_value *status, struct spmd_value *address)
{
    const struct status_layout *layout = &spmd_mpi_abi(call)->status;
    address = spmd_make_pointer(call, address);
    struct spmd_value *source = spmd_make_value(call, OP_STATUS_SOURCE, &status, 1);
    spmd_make_store(call, spmd_from_result(call, ROLE_PEER, source), address, layout->source);
    spmd_make_store(call, spmd_make_value(call, OP_STATUS_TAG, &status, 1), address, layout->tag);
    spmd_make_store(call, spmd_make_number(call, source->type, 0), address, layout->error);
    store_count(call, status, address);
}

void spmd_mpi_deliver_status(struct call *call, const struct spmd_op *op)
{
    struct spmd_value *address = *spmd_argument_for(call, 0, ROLE_STATUS);
    struct spmd_value *is_wanted = spmd_mpi_wants_status(call, address);
    struct spmd_value *flag = spmd_result_for(op, ROLE_FLAG);
    spmd_begin_if(call, flag ? spmd_make_binary(call, OP_ANDI, is_wanted, flag) : is_wanted);
    spmd_mpi_store_status(call, spmd_result_for(op, ROLE_STATUS), address);
    spmd_end_region(call);
}

static struct spmd_value *load_unsigned(struct call *call, struct spmd_value *address,
                                        int64_t offset)
{
    struct spmd_value *word = spmd_make_load(call, call_integer(call, WORD_BITS), address, offset);
    return spmd_build_value(&call->builder, OP_EXTUI, call_integer(call, 64), &word, 1);
}

struct spmd_value *spmd_mpi_load_bytes(struct call *call, struct spmd_value *address)
{
    const struct status_layout *layout = &spmd_mpi_abi(call)->status;
    if (!layout->is_count_split)
        return spmd_make_load(call, call_integer(call, 64), address, layout->bytes);
    struct spmd_value *high =
        spmd_make_binary_with(call, OP_SHRUI, load_unsigned(call, address, layout->cancelled), 1);
    high = spmd_make_binary_with(call, OP_SHLI, high, WORD_BITS);
    return spmd_make_binary(call, OP_ORI, high, load_unsigned(call, address, layout->bytes));
}

struct spmd_value *spmd_mpi_load_cancelled(struct call *call, struct spmd_value *address)
{
    struct spmd_value *word = spmd_make_load(call, call_integer(call, WORD_BITS), address,
                                             spmd_mpi_abi(call)->status.cancelled);
    return spmd_make_binary_with(call, OP_ANDI, word, 1);
}
