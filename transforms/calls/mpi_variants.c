/* The collective calls of MPI whose effect the IR does not know. Each becomes a barrier, or makes
 * or frees a communicator, with its name as the variant. Files and windows are such communicators.
 */
#include "transforms/calls/mpi_calls.h"

enum {
    NULL_WINDOW = 0x20000000
};

/* Calls on files return their errors. The call is made anew, since what replaces its result may
 * need that result. */
static struct spmd_value *make_file_call(struct call *call)
{
    struct spmd_value *status =
        spmd_make_call_with(call, call->name->text, op_result(call->op, 0)->type, call->arguments,
                            call->op->operand_count);
    if (defining_op(status))
        spmd_set_attr(call->builder.module, status->op, "spmd.is_modelled",
                      spmd_unit_attr(call->context));
    return status;
}

static void convert_variant(struct call *call)
{
    if ((call->row->flags & ON_FILE) && call->op->result_count && op_result(call->op, 0)->first_use)
        call->returned = make_file_call(call);
    /* The only handle that a barrier gives is a request. */
    if ((call->row->flags & ON_FILE) && call->row->kind != OP_BARRIER)
        call->code_type = spmd_pointer_type(call->context);
    call->stays = (call->row->flags & STAYS) && !call->returned;
    spmd_set_call_text(call, "variant", call->row->name);
    spmd_convert_row(call);
}

/* All members of the communicator get the same result. */
static void convert_open(struct call *call)
{
    struct spmd_value *comm = spmd_to_operand(call, ROLE_COMM, call->arguments[0]);
    convert_variant(call);
    if (!call->returned)
        return;
    const struct spmd_type *type = call->returned->type;
    struct spmd_value *first = spmd_make_number(call, type, 0);
    struct spmd_value *status = spmd_make_temporary(call, type, spmd_make_number(call, type, 1));
    spmd_make_set(call, status, first, call->returned);
    spmd_make(
        call, OP_ASSUME_SAME, NULL,
        OPERANDS(comm, spmd_plain_operand(call, ROLE_BUFFER, status),
                 spmd_plain_operand(call, ROLE_BYTES, spmd_make_number(call, type, type->size))));
    call->returned = spmd_make_get(call, status, first);
}

static void convert_close(struct call *call)
{
    convert_variant(call);
    int64_t null = call->row->flags & ON_FILE ? 0 : NULL_WINDOW;
    spmd_make_store(call, spmd_make_number(call, call->code_type, null), call->arguments[0], 0);
}

/* The communicator is made at once, so the request has nothing left to wait for. */
static void convert_started_duplicate(struct call *call)
{
    convert_variant(call);
    spmd_make_answer(call, call->op->operand_count - 1,
                     spmd_make_number(call, call->code_type, spmd_null_code(HANDLE_REQUEST)));
}

#define MAKES(name, arguments, flags)                                                              \
    {                                                                                              \
        name, OP_COMM_DUP, arguments, NULL, convert_variant, flags, NULL                           \
    }
#define JOINS(name, arguments, flags)                                                              \
    {                                                                                              \
        name, OP_BARRIER, arguments, NULL, convert_variant, flags, NULL                            \
    }
#define FREES(name, flags)                                                                         \
    {                                                                                              \
        name, OP_COMM_DESTROY, "&c", NULL, convert_close, flags, NULL                              \
    }

/* clang-format off */
static const struct call_row rows[] = {
    {"MPI_Comm_idup", OP_COMM_DUP, "c >c -", .convert = convert_started_duplicate},
    {"MPI_Comm_idup_with_info", OP_COMM_DUP, "c - >c -", .convert = convert_started_duplicate},
    JOINS("MPI_Comm_set_info", "c -", 0),

    MAKES("MPI_Graph_create", "c - - - - >c", MAKES_GRAPH),
    MAKES("MPI_Dist_graph_create", "c - - - - - - - >c", MAKES_GRAPH),
    MAKES("MPI_Dist_graph_create_adjacent", "c - - - - - - - - >c", MAKES_GRAPH),
    JOINS("MPI_Neighbor_allgather", "- - - - - - c", STAYS),
    JOINS("MPI_Neighbor_allgatherv", "- - - - - - - c", STAYS),
    JOINS("MPI_Neighbor_alltoall", "- - - - - - c", STAYS),
    JOINS("MPI_Neighbor_alltoallv", "- - - - - - - - c", STAYS),
    JOINS("MPI_Neighbor_alltoallw", "- - - - - - - - c", STAYS),
    JOINS("MPI_Ineighbor_allgather", "- - - - - - c >q", STAYS),
    JOINS("MPI_Ineighbor_allgatherv", "- - - - - - - c >q", STAYS),
    JOINS("MPI_Ineighbor_alltoall", "- - - - - - c >q", STAYS),
    JOINS("MPI_Ineighbor_alltoallv", "- - - - - - - - c >q", STAYS),
    JOINS("MPI_Ineighbor_alltoallw", "- - - - - - - - c >q", STAYS),

    MAKES("MPI_Win_create", "- - - - c >c", STAYS),
    MAKES("MPI_Win_allocate", "- - - c - >c", STAYS),
    MAKES("MPI_Win_allocate_shared", "- - - c - >c", STAYS),
    MAKES("MPI_Win_create_dynamic", "- c >c", STAYS),
    JOINS("MPI_Win_fence", "- c", STAYS),
    JOINS("MPI_Win_set_info", "c -", 0),
    FREES("MPI_Win_free", STAYS),

    {"MPI_File_open", OP_COMM_DUP, "c - - - >c", .convert = convert_open, .flags = ON_FILE},
    FREES("MPI_File_close", ON_FILE),
    JOINS("MPI_File_set_size", "c -", ON_FILE),
    JOINS("MPI_File_preallocate", "c -", ON_FILE),
    JOINS("MPI_File_set_info", "c -", ON_FILE),
    JOINS("MPI_File_set_view", "c - - - - -", ON_FILE),
    JOINS("MPI_File_set_atomicity", "c -", ON_FILE),
    JOINS("MPI_File_sync", "c", ON_FILE),
    JOINS("MPI_File_seek_shared", "c - -", ON_FILE),
    JOINS("MPI_File_read_all", "c - - - -", ON_FILE | STAYS),
    JOINS("MPI_File_read_all_begin", "c - - -", ON_FILE | STAYS),
    JOINS("MPI_File_read_all_end", "c - -", ON_FILE | STAYS),
    JOINS("MPI_File_read_at_all", "c - - - - -", ON_FILE | STAYS),
    JOINS("MPI_File_read_at_all_begin", "c - - - -", ON_FILE | STAYS),
    JOINS("MPI_File_read_at_all_end", "c - -", ON_FILE | STAYS),
    JOINS("MPI_File_read_ordered", "c - - - -", ON_FILE | STAYS),
    JOINS("MPI_File_read_ordered_begin", "c - - -", ON_FILE | STAYS),
    JOINS("MPI_File_read_ordered_end", "c - -", ON_FILE | STAYS),
    JOINS("MPI_File_iread_all", "c - - - >q", ON_FILE | STAYS),
    JOINS("MPI_File_iread_at_all", "c - - - - >q", ON_FILE | STAYS),
    JOINS("MPI_File_write_all", "c - - - -", ON_FILE | STAYS),
    JOINS("MPI_File_write_all_begin", "c - - -", ON_FILE),
    JOINS("MPI_File_write_all_end", "c - -", ON_FILE | STAYS),
    JOINS("MPI_File_write_at_all", "c - - - - -", ON_FILE | STAYS),
    JOINS("MPI_File_write_at_all_begin", "c - - - -", ON_FILE),
    JOINS("MPI_File_write_at_all_end", "c - -", ON_FILE | STAYS),
    JOINS("MPI_File_write_ordered", "c - - - -", ON_FILE | STAYS),
    JOINS("MPI_File_write_ordered_begin", "c - - -", ON_FILE),
    JOINS("MPI_File_write_ordered_end", "c - -", ON_FILE | STAYS),
    JOINS("MPI_File_iwrite_all", "c - - - >q", ON_FILE),
    JOINS("MPI_File_iwrite_at_all", "c - - - - >q", ON_FILE),
};
/* clang-format on */

const struct row_table spmd_mpi_variants = {rows, COUNT_OF(rows)};
