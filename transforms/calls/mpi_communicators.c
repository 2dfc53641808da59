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

static void convert_split_type(struct call *call)
{
    struct spmd_value *kind = call->arguments[1];
    int64_t shared = spmd_mpi_abi(call)->split_shared;
    int64_t known = 0;
    if (spmd_known_number(kind, &known) && known != shared && known != MPI_UNDEFINED_VALUE)
        call->is_unfit = true;
    call->given[ROLE_FLAG] = spmd_make_compare_with(call, CMP_NE, kind, MPI_UNDEFINED_VALUE);
    spmd_convert_row(call);
}

/* Only a call that is not converted can make an intercommunicator. */
static void convert_test_inter(struct call *call)
{
    call->is_unfit = !mpi_state_of(call)->is_whole_program;
    spmd_make_answer(call, 1, spmd_make_i32(call, 0));
}

static void convert_topology_test(struct call *call)
{
    call->is_unfit = mpi_state_of(call)->flags & MAKES_GRAPH;
    struct spmd_value *dimensions = op_result(spmd_convert_row(call), 0);
    struct spmd_value *grid =
        spmd_make_number(call, dimensions->type, spmd_mpi_abi(call)->cartesian);
    spmd_make_answer(
        call, 1, spmd_make_replacement(call, dimensions, NO_POSITION, MPI_UNDEFINED_VALUE, grid));
}

static void convert_grid(struct call *call)
{
    if (!spmd_is_number(call->arguments[4], 0))
        spmd_set_call_flag(call, "spmd.may_reorder", true);
    spmd_convert_row(call);
}

static void convert_dimensions(struct call *call)
{
    struct spmd_value *dimensions = op_result(spmd_convert_row(call), 0);
    spmd_make_require(call, spmd_make_compare_with(call, CMP_NE, dimensions, NO_POSITION),
                      "the communicator has no Cartesian topology");
}

static void translate_rank(struct call *call, struct spmd_value *index, const void *data)
{
    struct spmd_value *const *groups = data;
    const struct spmd_type *integer = call_integer(call, 32);
    struct spmd_value *from = spmd_make_element(call, call->arguments[2], index, integer->size);
    struct spmd_value *rank =
        spmd_to_operand(call, ROLE_PEER, spmd_make_load(call, integer, from, 0));
    rank = spmd_make_value(call, OP_GROUP_TRANSLATE, OPERANDS(groups[0], rank, groups[1]));
    rank = spmd_make_replacement(call, rank, NULL_PEER, spmd_mpi_abi(call)->null_peer,
                                 spmd_mpi_position(call, rank));
    spmd_make_store(call, rank, spmd_make_element(call, call->arguments[4], index, integer->size),
                    0);
}

static void convert_translate_ranks(struct call *call)
{
    struct spmd_value *groups[2];
    groups[0] = spmd_to_operand(call, ROLE_GROUP, call->arguments[0]);
    groups[1] = spmd_to_operand(call, ROLE_GROUP, call->arguments[3]);
    spmd_make_each(call, spmd_mpi_operand(call, ROLE_INTEGER), translate_rank, groups);
}

/* clang-format off */
static const struct call_row rows[] = {
    {"MPI_Comm_rank", OP_RANK, .arguments = "c >i"},
    {"MPI_Comm_size", OP_SIZE, .arguments = "c >i"},
    {"MPI_Comm_dup", OP_COMM_DUP, .arguments = "c >c"},
    {"MPI_Comm_dup_with_info", OP_COMM_DUP, .arguments = "c - >c"},
    {"MPI_Comm_split", OP_COMM_SPLIT, "c k K >c", .convert = convert_split},
    {"MPI_Comm_split_type", OP_COMM_SPLIT_SHARED, "c - K - >c", .convert = convert_split_type},
    {"MPI_Comm_create", OP_COMM_CREATE, .arguments = "c G >c"},
    {"MPI_Comm_create_group", OP_COMM_CREATE_GROUP, .arguments = "c G t >c"},
    {"MPI_Comm_free", OP_COMM_DESTROY, .arguments = "*c"},
    {"MPI_Comm_disconnect", OP_COMM_DESTROY, .arguments = "*c"},
    {"MPI_Comm_compare", OP_COMM_COMPARE, .arguments = "c c >i"},
    {"MPI_Comm_test_inter", OP_UNKNOWN, "c -", .convert = convert_test_inter},
    {"MPI_Comm_group", OP_COMM_GROUP, .arguments = "c >G"},

    {"MPI_Group_incl", OP_GROUP_SELECT, .arguments = "G i A >G"},
    {"MPI_Group_excl", OP_GROUP_SELECT, "G i A >G", .attributes = "isExcluding"},
    {"MPI_Group_range_incl", OP_GROUP_SELECT, "G i A >G", .attributes = "hasRanges"},
    {"MPI_Group_range_excl", OP_GROUP_SELECT, "G i A >G", .attributes = "hasRanges isExcluding"},
    {"MPI_Group_union", OP_GROUP_COMBINE, "G G >G", .attributes = "stringAttr=UNION"},
    {"MPI_Group_intersection", OP_GROUP_COMBINE, "G G >G", .attributes = "stringAttr=INTERSECTION"},
    {"MPI_Group_difference", OP_GROUP_COMBINE, "G G >G", .attributes = "stringAttr=DIFFERENCE"},
    {"MPI_Group_rank", OP_GROUP_RANK, "G >i", .flags = GIVES_POSITION},
    {"MPI_Group_size", OP_GROUP_SIZE, .arguments = "G >i"},
    {"MPI_Group_translate_ranks", OP_UNKNOWN, "- i - - -", .convert = convert_translate_ranks},
    {"MPI_Group_compare", OP_GROUP_COMPARE, .arguments = "G G >i"},
    {"MPI_Group_free", OP_GROUP_FREE, .arguments = "*G"},

    {"MPI_Cart_create", OP_CART_CREATE, "c i A A - >c", .convert = convert_grid},
    {"MPI_Cart_sub", OP_CART_SUB, .arguments = "c A >c"},
    {"MPI_Cart_get", OP_CART_GET, .arguments = "c i O O O"},
    {"MPI_Cart_rank", OP_CART_RANK, .arguments = "c A >i"},
    {"MPI_Cart_coords", OP_CART_COORDS, .arguments = "c i i O"},
    {"MPI_Cart_shift", OP_CART_SHIFT, "c i i >i >i", .flags = GIVES_PEERS},
    {"MPI_Cartdim_get", OP_CART_DIMENSIONS, "c >i", .convert = convert_dimensions},
    {"MPI_Topo_test", OP_CART_DIMENSIONS, "c -", .convert = convert_topology_test},
    {"MPI_Dims_create", OP_DIMS_CREATE, .arguments = "i i O"},
};
/* clang-format on */

const struct row_table spmd_mpi_communicators = {rows, COUNT_OF(rows)};
