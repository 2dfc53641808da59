/* MPI's communicators, groups and Cartesian grids. */
#include "transforms/calls/mpi_calls.h"

static void convert_split(struct call *call)
{
    struct spmd_value *colour = spmd_mpi_operand(call, ROLE_COLOUR);
    struct spmd_value *is_valid = spmd_make_compare_with(call, CMP_SGE, colour, 0);
    is_valid = spmd_make_binary(call, OP_ORI, is_valid,
                                spmd_make_compare_with(call, CMP_EQ, colour, MPI_UNDEFINED_VALUE));
    spmd_make_require(call, is_valid, "the colour is negative, but not MPI_UNDEFINED");
    spmd_convert_row(call);
}

static const struct call_row rows[] = {
    {"MPI_Comm_rank", OP_RANK, .arguments = "c >i"},
    {"MPI_Comm_size", OP_SIZE, .arguments = "c >i"},
    {"MPI_Comm_dup", OP_COMM_DUP, .arguments = "c >c"},
    {"MPI_Comm_split", OP_COMM_SPLIT, "c k K >c", .convert = convert_split},
    {"MPI_Comm_free", OP_COMM_DESTROY, .arguments = "*c"},
};

const struct row_table spmd_mpi_communicators = {rows, COUNT_OF(rows)};
