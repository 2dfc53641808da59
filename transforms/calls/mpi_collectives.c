/* MPI's collectives. The IR says "in place" with equal buffers, which MPI forbids. */
#include "transforms/calls/mpi_calls.h"

/* The arguments of the send side, each with its like on the receive side. */
static const enum role sides[][2] = {
    {ROLE_SEND, ROLE_RECV},
    {ROLE_COUNT, ROLE_RECV_COUNT},
    {ROLE_DATATYPE, ROLE_RECV_DATATYPE},
    {ROLE_COUNTS, ROLE_RECV_COUNTS},
    {ROLE_DISPLACEMENTS, ROLE_RECV_DISPLACEMENTS},
    {ROLE_DATATYPES, ROLE_RECV_DATATYPES},
};

/* The side whose buffer may be MPI_IN_PLACE: 0 for send and 1 for receive. */
static int in_place_side(const struct call *call)
{
    return call->row->kind == OP_SCATTER || call->row->kind == OP_SCATTERV;
}

static struct spmd_value *is_in_place(struct call *call, struct spmd_value *buffer)
{
    int64_t number = 0;
    if (spmd_object_of(buffer) ||
        (mpi_state_of(call)->has_only_constant_in_place && !spmd_known_number(buffer, &number)))
        return spmd_make_number(call, call_integer(call, 1), false);
    return spmd_make_compare_with(call, CMP_EQ, buffer, spmd_mpi_abi(call)->in_place);
}

/* Compares the process's rank with the root. Without a root, every process is one. */
static struct spmd_value *compare_root(struct call *call, enum integer_predicate predicate)
{
    if (!spmd_argument_for(call, 0, ROLE_ROOT))
        return spmd_make_number(call, call_integer(call, 1), predicate == CMP_EQ);
    struct spmd_value *comm = spmd_mpi_operand(call, ROLE_COMM);
    struct spmd_value *rank = spmd_make_value(call, OP_RANK, &comm, 1);
    return spmd_make_compare(call, predicate, rank, spmd_mpi_operand(call, ROLE_ROOT));
}

/* Whether the side that could be in place is known to have no data. */
static struct spmd_value *has_no_data(struct call *call, struct spmd_value *buffer)
{
    struct spmd_value **count = spmd_argument_for(call, 0, sides[1][in_place_side(call)]);
    if (count)
        return spmd_make_compare_with(call, CMP_SLE, *count, 0);
    if (call->row->kind == OP_ALLTOALLW) /* There, null is MPI_BOTTOM. */
        return spmd_make_number(call, call_integer(call, 1), false);
    return spmd_make_compare_with(call, CMP_EQ, buffer, 0);
}

static void require_apart(struct call *call, struct spmd_value *send, struct spmd_value *recv)
{
    struct spmd_value *is_valid = spmd_make_compare(call, CMP_NE, send, recv);
    if (spmd_is_number(is_valid, -1))
        return;
    is_valid = spmd_make_binary(call, OP_ORI, is_valid, has_no_data(call, send));
    is_valid = spmd_make_binary(call, OP_ORI, is_valid, compare_root(call, CMP_NE));
    spmd_make_require(call, is_valid,
                      "the send and receive buffers are the same, which needs MPI_IN_PLACE");
}

static void resolve_in_place(struct call *call)
{
    int side = in_place_side(call);
    struct spmd_value *buffers[2];
    for (int i = 0; i < 2; i++)
        buffers[i] = spmd_make_pointer(call, *spmd_argument_for(call, 0, sides[0][i]));
    struct spmd_value *in_place = is_in_place(call, buffers[side]);
    if (!spmd_is_number(in_place, -1))
        require_apart(call, buffers[0], buffers[1]);
    if (spmd_is_number(in_place, 0))
        return;
    struct spmd_value *is_plain = spmd_make_binary_with(call, OP_XORI, in_place, true);
    spmd_make_require(call, spmd_make_binary(call, OP_ORI, is_plain, compare_root(call, CMP_EQ)),
                      "only the root may pass MPI_IN_PLACE");
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        struct spmd_value **ignored = spmd_argument_for(call, 0, sides[i][side]);
        struct spmd_value **other = spmd_argument_for(call, 0, sides[i][!side]);
        if (ignored && other)
            *ignored = spmd_make_select(call, in_place, *other, *ignored);
    }
}

static void convert_collective(struct call *call)
{
    resolve_in_place(call);
    spmd_convert_row(call);
}

static void convert_alltoallw(struct call *call)
{
    static const enum role arrays[] = {ROLE_DATATYPES, ROLE_RECV_DATATYPES};
    resolve_in_place(call);
    struct spmd_value *comm = spmd_mpi_operand(call, ROLE_COMM);
    struct spmd_value *size = spmd_make_value(call, OP_SIZE, &comm, 1);
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        call->given[arrays[i]] = spmd_mpi_decode_array(
            call, ROLE_DATATYPE, *spmd_argument_for(call, 0, arrays[i]), size);
    spmd_convert_row(call);
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        spmd_release_temporary(call, call->given[arrays[i]]);
}

/* A collective and its non-blocking form. */
#define BOTH(name, started, kind, arguments, convert, flags)                                       \
    {name, kind, arguments, NULL, convert, flags, NULL},                                           \
    {                                                                                              \
        started, kind, arguments " >q", NULL, convert, flags, NULL                                 \
    }

/* clang-format off */
static const struct call_row rows[] = {
    BOTH("MPI_Barrier", "MPI_Ibarrier", OP_BARRIER, "c", NULL, 0),
    BOTH("MPI_Bcast", "MPI_Ibcast", OP_BCAST, "sr n d R c", NULL, HAS_LARGE_FORM),
    BOTH("MPI_Reduce", "MPI_Ireduce", OP_REDUCE, "s r n d o R c", convert_collective, HAS_LARGE_FORM),
    BOTH("MPI_Allreduce", "MPI_Iallreduce", OP_ALLREDUCE, "s r n d o c", convert_collective, HAS_LARGE_FORM),
    BOTH("MPI_Scan", "MPI_Iscan", OP_SCAN, "s r n d o c", convert_collective, HAS_LARGE_FORM),
    BOTH("MPI_Exscan", "MPI_Iexscan", OP_EXSCAN, "s r n d o c", convert_collective, HAS_LARGE_FORM),
    BOTH("MPI_Reduce_scatter_block", "MPI_Ireduce_scatter_block", OP_REDUCE_SCATTER, "s r n d o c", convert_collective, HAS_LARGE_FORM),
    BOTH("MPI_Reduce_scatter", "MPI_Ireduce_scatter", OP_REDUCE_SCATTERV, "s r V d o c", convert_collective, 0),
    BOTH("MPI_Gather", "MPI_Igather", OP_GATHER, "s n d r N D R c", convert_collective, HAS_LARGE_FORM),
    BOTH("MPI_Scatter", "MPI_Iscatter", OP_SCATTER, "s n d r N D R c", convert_collective, HAS_LARGE_FORM),
    BOTH("MPI_Allgather", "MPI_Iallgather", OP_ALLGATHER, "s n d r N D c", convert_collective, HAS_LARGE_FORM),
    BOTH("MPI_Alltoall", "MPI_Ialltoall", OP_ALLTOALL, "s n d r N D c", convert_collective, HAS_LARGE_FORM),
    BOTH("MPI_Gatherv", "MPI_Igatherv", OP_GATHERV, "s n d r V J D R c", convert_collective, 0),
    BOTH("MPI_Scatterv", "MPI_Iscatterv", OP_SCATTERV, "s v j d r N D R c", convert_collective, 0),
    BOTH("MPI_Allgatherv", "MPI_Iallgatherv", OP_ALLGATHERV, "s n d r V J D c", convert_collective, 0),
    BOTH("MPI_Alltoallv", "MPI_Ialltoallv", OP_ALLTOALLV, "s v j d r V J D c", convert_collective, 0),
    BOTH("MPI_Alltoallw", "MPI_Ialltoallw", OP_ALLTOALLW, "s v j Y r V J Z c", convert_alltoallw, 0),
};
/* clang-format on */

const struct row_table spmd_mpi_collectives = {rows, COUNT_OF(rows)};
