/* MPI's waits and tests. Arrays of requests and statuses go through temporaries. */
#include "transforms/calls/mpi_calls.h"

/* One of the program's arrays, and the temporary that stands for it. */
struct arrays {
    struct spmd_value *array;
    struct spmd_value *temporary;
};

static struct spmd_value *null_request(struct call *call)
{
    return spmd_make_number(call, call->code_type, spmd_null_code(HANDLE_REQUEST));
}

static bool may_be_persistent(const struct call *call)
{
    return mpi_state_of(call)->flags & MAKES_PERSISTENT;
}

static void convert_wait(struct call *call)
{
    spmd_require_address(call, 0);
    struct spmd_value *code = spmd_make_load(call, call->code_type, call->arguments[0], 0);
    struct spmd_value *request = spmd_to_operand(call, ROLE_REQUEST, code);
    struct spmd_value *after = null_request(call);
    if (may_be_persistent(call))
        after = spmd_make_select(call, spmd_make_value(call, OP_REQUEST_IS_PERSISTENT, &request, 1),
                                 code, after);
    if (spmd_is_number(spmd_mpi_wants_status(call, call->arguments[1]), 0))
        spmd_make(call, OP_WAIT, NULL, &request, 1);
    else
        spmd_mpi_deliver_status(call, spmd_make(call, OP_WAIT_STATUS, NULL, &request, 1));
    spmd_make_store(call, after, call->arguments[0], 0);
}

static void give_request_back(struct call *call, struct spmd_value *index, const void *data)
{
    const struct arrays *requests = data;
    struct spmd_value *code =
        call->row->kind == OP_WAIT_ALL && !may_be_persistent(call)
            ? null_request(call)
            : spmd_encode_handle(call, spmd_make_get(call, requests->temporary, index));
    spmd_make_store(call, code,
                    spmd_make_element(call, requests->array, index, call->code_type->size), 0);
}

static void give_status_back(struct call *call, struct spmd_value *index, const void *data)
{
    const struct arrays *statuses = data;
    struct spmd_value *address =
        spmd_make_element(call, statuses->array, index, spmd_mpi_abi(call)->status.size);
    spmd_mpi_store_status(call, spmd_make_get(call, statuses->temporary, index), address);
}

/* Builds the row's operation, which has a buffer of statuses. */
static const struct spmd_op *build_with_statuses(struct call *call, struct spmd_value *count)
{
    struct arrays statuses = {*spmd_argument_for(call, 0, ROLE_STATUSES), NULL};
    struct spmd_value *is_wanted = spmd_mpi_wants_status(call, statuses.array);
    if (spmd_is_number(is_wanted, 0)) {
        call->given[ROLE_STATUSES] = spmd_make_number(call, spmd_pointer_type(call->context), 0);
        return spmd_convert_row(call);
    }
    statuses.temporary =
        spmd_make_temporary(call, spmd_role_type(call->context, ROLE_STATUS), count);
    call->given[ROLE_STATUSES] = statuses.temporary;
    const struct spmd_op *op = spmd_convert_row(call);
    struct spmd_value *flag = spmd_result_for(op, ROLE_FLAG);
    struct spmd_value *completed = spmd_result_for(op, ROLE_INTEGER);
    spmd_begin_if(call, flag ? spmd_make_binary(call, OP_ANDI, is_wanted, flag) : is_wanted);
    spmd_make_each(call, completed ? completed : count, give_status_back, &statuses);
    spmd_end_region(call);
    spmd_release_temporary(call, statuses.temporary);
    return op;
}

/* The word `i` is where a position or a number of requests goes. */
static void convert_several(struct call *call)
{
    if (!spmd_argument_for(call, 0, ROLE_REQUEST_COUNT)) {
        spmd_require_address(call, 0);
        call->given[ROLE_REQUEST_COUNT] = spmd_make_i32(call, 1);
    }
    struct spmd_value *count = spmd_mpi_operand(call, ROLE_REQUEST_COUNT);
    struct arrays requests = {*spmd_argument_for(call, 0, ROLE_REQUESTS), NULL};
    requests.temporary = spmd_mpi_decode_array(call, ROLE_REQUEST, requests.array, count);
    call->given[ROLE_REQUESTS] = requests.temporary;
    const struct spmd_op *op = spmd_argument_for(call, 0, ROLE_STATUSES)
                                   ? build_with_statuses(call, count)
                                   : spmd_convert_row(call);
    if (spmd_argument_for(call, 0, ROLE_STATUS))
        spmd_mpi_deliver_status(call, op);
    int answer = spmd_find_row_argument(call->row, 0, ROLE_INTEGER);
    if (answer >= 0)
        spmd_make_answer(call, (uint32_t)answer,
                         spmd_mpi_position(call, spmd_result_for(op, ROLE_INTEGER)));
    spmd_make_each(call, count, give_request_back, &requests);
    spmd_release_temporary(call, requests.temporary);
}

static void start_element(struct call *call, struct spmd_value *index, const void *data)
{
    (void)data;
    struct spmd_value *address =
        spmd_make_element(call, call->arguments[1], index, call->code_type->size);
    struct spmd_value *request =
        spmd_to_operand(call, ROLE_REQUEST, spmd_make_load(call, call->code_type, address, 0));
    spmd_make(call, OP_START, NULL, &request, 1);
}

static void convert_start_all(struct call *call)
{
    spmd_make_each(call, spmd_mpi_operand(call, ROLE_REQUEST_COUNT), start_element, NULL);
}

static const struct call_row rows[] = {
    {"MPI_Wait", OP_UNKNOWN, "- u", .convert = convert_wait},
    {"MPI_Test", OP_TEST_ANY, "Q >f u", .convert = convert_several},
    {"MPI_Waitall", OP_WAIT_ALL, "l Q U", .convert = convert_several},
    {"MPI_Testall", OP_TEST_ALL, "l Q >f U", .convert = convert_several},
    {"MPI_Waitany", OP_WAIT_ANY, "l Q i u", .convert = convert_several},
    {"MPI_Testany", OP_TEST_ANY, "l Q i >f u", .convert = convert_several},
    {"MPI_Waitsome", OP_WAIT_SOME, "l Q i I U", .convert = convert_several},
    {"MPI_Testsome", OP_TEST_SOME, "l Q i I U", .convert = convert_several},
    {"MPI_Start", OP_START, .arguments = "&q"},
    {"MPI_Startall", OP_UNKNOWN, "l -", .convert = convert_start_all},
    {"MPI_Cancel", OP_CANCEL, "&q", .flags = CANCELS},
    {"MPI_Request_free", OP_REQUEST_FREE, .arguments = "*q"},
};

const struct row_table spmd_mpi_requests = {rows, COUNT_OF(rows)};
