/* Starting and ending MPI, and the questions that a program asks about it. */
#include "transforms/calls/mpi_calls.h"

static void set_variable(struct call *call, enum mpi_variable variable, enum mpi_flag reader,
                         struct spmd_value *value)
{
    if (mpi_state_of(call)->flags & reader)
        spmd_make_store(call, value, spmd_mpi_variable(call, variable), 0);
}

static void convert_phase(struct call *call)
{
    spmd_convert_row(call);
    set_variable(call, call->row->kind == OP_INIT ? VARIABLE_INITIALISED : VARIABLE_FINALISED,
                 ASKS_PHASE, spmd_make_number(call, call_integer(call, 32), 1));
}

static void convert_init_thread(struct call *call)
{
    convert_phase(call);
    struct spmd_value *level = spmd_make_cast(call, call->arguments[2], call_integer(call, 32));
    spmd_make_answer(call, 3, level);
    set_variable(call, VARIABLE_THREAD_LEVEL, ASKS_THREAD_LEVEL, level);
}

static void convert_question(struct call *call)
{
    const enum mpi_variable *variable = call->row->detail;
    /* In a part of a program, the answer depends on what the rest has done. */
    call->is_unfit = !mpi_state_of(call)->is_whole_program;
    spmd_make_answer(
        call, 0,
        spmd_make_load(call, call_integer(call, 32), spmd_mpi_variable(call, *variable), 0));
}

#define ASKS(variable, flag)                                                                       \
    OP_UNKNOWN, "-", NULL, convert_question, flag, &(const enum mpi_variable)                      \
    {                                                                                              \
        variable                                                                                   \
    }

static const struct call_row rows[] = {
    {"MPI_Init", OP_INIT, "- -", .convert = convert_phase},
    {"MPI_Init_thread", OP_INIT, "- - - -", .convert = convert_init_thread},
    {"MPI_Finalize", OP_FINALIZE, "", .convert = convert_phase},
    {"MPI_Initialized", ASKS(VARIABLE_INITIALISED, ASKS_PHASE)},
    {"MPI_Finalized", ASKS(VARIABLE_FINALISED, ASKS_PHASE)},
    {"MPI_Query_thread", ASKS(VARIABLE_THREAD_LEVEL, ASKS_THREAD_LEVEL)},
    {"MPI_Abort", OP_ABORT, .arguments = "c x"},
    {"MPI_Wtime", OP_WTIME, .arguments = "=w"},
};

const struct row_table spmd_mpi_environment = {rows, COUNT_OF(rows)};
