/* MPI's sends, receives and probes, and the questions about a status. */
#include "transforms/calls/mpi_calls.h"

#include "ir/handle_codes.h"

/* ---- Sending and receiving ---- */

static void convert_with_status(struct call *call)
{
    spmd_mpi_deliver_status(call, spmd_convert_row(call));
}

static void convert_recv(struct call *call)
{
    struct spmd_value *address = *spmd_argument_for(call, 0, ROLE_STATUS);
    if (spmd_is_number(spmd_mpi_wants_status(call, address), 0)) {
        spmd_convert_row(call);
        return;
    }
    spmd_set_call_flag(call, "isBlocking", false);
    struct spmd_value *request = op_result(spmd_convert_row(call), 0);
    spmd_mpi_deliver_status(call, spmd_make(call, OP_WAIT_STATUS, NULL, &request, 1));
}

/* `condition`, or else the side moves no data. */
static struct spmd_value *or_idle(struct call *call, struct spmd_value *condition, enum role count,
                                  enum role peer)
{
    condition =
        spmd_make_binary(call, OP_ORI, condition,
                         spmd_make_compare_with(call, CMP_SLE, spmd_mpi_operand(call, count), 0));
    return spmd_make_binary(
        call, OP_ORI, condition,
        spmd_make_compare_with(call, CMP_EQ, spmd_mpi_operand(call, peer), NULL_PEER));
}

static void convert_sendrecv(struct call *call)
{
    struct spmd_value *send = spmd_mpi_operand(call, ROLE_SEND);
    struct spmd_value *is_valid =
        spmd_make_compare(call, CMP_NE, send, spmd_mpi_operand(call, ROLE_RECV));
    /* Derived datatypes can pick different elements from one start. */
    if (spmd_mpi_simple_type(spmd_mpi_operand(call, ROLE_RECV_DATATYPE)) &&
        spmd_mpi_simple_type(spmd_mpi_operand(call, ROLE_DATATYPE))) {
        is_valid = or_idle(call, is_valid, ROLE_COUNT, ROLE_PEER);
        spmd_make_require(
            call, or_idle(call, is_valid, ROLE_RECV_COUNT, ROLE_RECV_PEER),
            "the send and receive buffers are the same, which needs MPI_Sendrecv_replace");
    }
    convert_with_status(call);
}

static void convert_sendrecv_replace(struct call *call)
{
    struct spmd_value *buffer = spmd_mpi_operand(call, ROLE_SEND);
    struct spmd_value *count = spmd_mpi_operand(call, ROLE_COUNT);
    struct spmd_value *datatype = spmd_mpi_operand(call, ROLE_DATATYPE);
    struct spmd_value *bytes = spmd_mpi_data_bytes(call);
    struct spmd_value *copy = spmd_make_temporary(call, call_integer(call, 8), bytes);
    struct spmd_value *packed = spmd_make_pointer(call, copy);
    spmd_make(call, OP_PACK, NULL, OPERANDS(buffer, count, datatype, packed));
    const struct handle_code code = {.meaning = CODE_PACKED, .detail = 8};
    call->given[ROLE_SEND] = packed;
    call->given[ROLE_COUNT] = bytes;
    call->given[ROLE_DATATYPE] = spmd_make_datatype(call, spmd_type_of_code(call->context, &code));
    call->given[ROLE_RECV_DATATYPE] = datatype;
    convert_with_status(call);
    spmd_release_temporary(call, copy);
}

/* ---- The buffer for buffered sends. The IR needs none, so it is only accounted for. ---- */

static void convert_buffered(struct call *call)
{
    if (mpi_state_of(call)->is_whole_program) {
        struct spmd_value *room = spmd_make_load(call, call_integer(call, 64),
                                                 spmd_mpi_variable(call, VARIABLE_BUFFER_SIZE), 0);
        struct spmd_value *fits = spmd_make_compare(call, CMP_SLE, spmd_mpi_data_bytes(call), room);
        spmd_make_require(call, or_idle(call, fits, ROLE_COUNT, ROLE_PEER),
                          "the message does not fit a buffer given to MPI_Buffer_attach");
    }
    spmd_convert_row(call);
}

static void set_buffer(struct call *call, struct spmd_value *buffer, struct spmd_value *size)
{
    buffer = spmd_make_pointer(call, buffer);
    spmd_make_store(call, buffer, spmd_mpi_variable(call, VARIABLE_BUFFER), 0);
    size = spmd_make_cast(call, size, call_integer(call, 64));
    spmd_make_store(call, size, spmd_mpi_variable(call, VARIABLE_BUFFER_SIZE), 0);
}

static void convert_attach(struct call *call)
{
    set_buffer(call, call->arguments[0], call->arguments[1]);
}

static void convert_detach(struct call *call)
{
    struct spmd_value *buffer = spmd_make_load(call, spmd_pointer_type(call->context),
                                               spmd_mpi_variable(call, VARIABLE_BUFFER), 0);
    struct spmd_value *size = spmd_make_load(call, call_integer(call, 64),
                                             spmd_mpi_variable(call, VARIABLE_BUFFER_SIZE), 0);
    spmd_make_answer(call, 0, buffer);
    spmd_make_answer(call, 1, spmd_make_cast(call, size, call_integer(call, 32)));
    struct spmd_value *none = spmd_make_number(call, buffer->type, 0);
    set_buffer(call, none, spmd_make_number(call, size->type, 0));
}

/* ---- Statuses ---- */

static struct spmd_value *status_count(struct call *call)
{
    spmd_make_require(call, spmd_mpi_wants_status(call, call->arguments[0]),
                      "the status is MPI_STATUS_IGNORE");
    struct spmd_value *bytes = spmd_mpi_load_bytes(call, call->arguments[0]);
    struct spmd_value *size = spmd_make_binary_with(call, OP_MAXSI, spmd_mpi_type_size(call), 1);
    struct spmd_value *is_whole =
        spmd_make_compare_with(call, CMP_EQ, spmd_make_binary(call, OP_REMSI, bytes, size), 0);
    struct spmd_value *count = spmd_make_binary(call, OP_DIVSI, bytes, size);
    return spmd_make_select(call, is_whole, count,
                            spmd_make_number(call, count->type, MPI_UNDEFINED_VALUE));
}

static void convert_get_count(struct call *call)
{
    spmd_make_answer(call, 2, spmd_make_cast(call, status_count(call), call_integer(call, 32)));
}

static void convert_get_large_count(struct call *call)
{
    spmd_make_answer(call, 2, status_count(call));
}

/* The IR cannot count the elements of a datatype that has several. */
static void convert_get_elements(struct call *call)
{
    if (!spmd_mpi_simple_type(spmd_mpi_operand(call, ROLE_DATATYPE)))
        call->is_unfit = true;
    convert_get_count(call);
}

static void convert_test_cancelled(struct call *call)
{
    spmd_make_answer(call, 1, spmd_mpi_load_cancelled(call, call->arguments[0]));
}

#define SEND "s n d p t c"
#define RECV "r n d p t c"

/* clang-format off */
static const struct call_row rows[] = {
    {"MPI_Send", OP_SEND, SEND, .flags = HAS_LARGE_FORM},
    {"MPI_Rsend", OP_SEND, SEND, .flags = HAS_LARGE_FORM},
    {"MPI_Ssend", OP_SEND, SEND, "isSynchronous", .flags = HAS_LARGE_FORM},
    {"MPI_Bsend", OP_SEND, SEND, "isBuffered", convert_buffered, .flags = HAS_LARGE_FORM},
    {"MPI_Isend", OP_SEND, SEND " >q", .flags = HAS_LARGE_FORM},
    {"MPI_Irsend", OP_SEND, SEND " >q", .flags = HAS_LARGE_FORM},
    {"MPI_Issend", OP_SEND, SEND " >q", "isSynchronous", .flags = HAS_LARGE_FORM},
    {"MPI_Ibsend", OP_SEND, SEND " >q", "isBuffered", convert_buffered, .flags = HAS_LARGE_FORM},
    {"MPI_Send_init", OP_SEND, SEND " >q", "isPersistent", .flags = MAKES_PERSISTENT | HAS_LARGE_FORM},
    {"MPI_Rsend_init", OP_SEND, SEND " >q", "isPersistent", .flags = MAKES_PERSISTENT | HAS_LARGE_FORM},
    {"MPI_Ssend_init", OP_SEND, SEND " >q", "isPersistent isSynchronous", .flags = MAKES_PERSISTENT | HAS_LARGE_FORM},
    {"MPI_Bsend_init", OP_SEND, SEND " >q", "isPersistent isBuffered", .flags = MAKES_PERSISTENT | HAS_LARGE_FORM},
    {"MPI_Recv", OP_RECV, RECV " u", NULL, convert_recv, .flags = HAS_LARGE_FORM},
    {"MPI_Irecv", OP_RECV, RECV " >q", .flags = HAS_LARGE_FORM},
    {"MPI_Recv_init", OP_RECV, RECV " >q", "isPersistent", .flags = MAKES_PERSISTENT | HAS_LARGE_FORM},
    {"MPI_Sendrecv", OP_SENDRECV, "s n d p t r N D P T c u", NULL, convert_sendrecv, .flags = HAS_LARGE_FORM},
    {"MPI_Sendrecv_replace", OP_SENDRECV, "sr nN d p t P T c u", NULL, convert_sendrecv_replace, .flags = HAS_LARGE_FORM},
    {"MPI_Probe", OP_PROBE, "p t c u", .convert = convert_with_status},
    {"MPI_Iprobe", OP_TEST_PROBE, "p t c >f u", .convert = convert_with_status},
    {"MPI_Buffer_attach", OP_UNKNOWN, "- -", NULL, convert_attach, .flags = HAS_LARGE_FORM},
    {"MPI_Buffer_detach", OP_UNKNOWN, "- -", .convert = convert_detach},
    {"MPI_Get_count", OP_UNKNOWN, "- d -", .convert = convert_get_count},
    {"MPI_Get_count_c", OP_UNKNOWN, "- d -", .convert = convert_get_large_count},
    {"MPI_Get_elements", OP_UNKNOWN, "- d -", .convert = convert_get_elements},
    {"MPI_Test_cancelled", OP_UNKNOWN, "- -", .convert = convert_test_cancelled},
};
/* clang-format on */

const struct row_table spmd_mpi_messages = {rows, COUNT_OF(rows)};
