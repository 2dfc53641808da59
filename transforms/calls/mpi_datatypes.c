/* MPI's derived datatypes, packing, and the program's own operators. */
#include "transforms/calls/mpi_calls.h"

#include "ir/handle_codes.h"
#include "ir/query.h"

/* How the arguments of a constructor differ from those of the IR's operation. */
enum shape {
    IN_EXTENTS = 1 << 0, /* Strides and displacements count extents of the datatype, not bytes. */
    ONE_LENGTH = 1 << 1, /* Argument 2 is the length of every block. */
};

static unsigned shape_of(const struct call *call)
{
    const unsigned *shape = call->row->detail;
    return shape ? *shape : 0;
}

/* ---- Constructors ---- */

static struct spmd_value *make_contiguous(struct call *call, struct spmd_value *count)
{
    struct spmd_value *operands[4];
    operands[0] = spmd_make_i64(call, 1);
    operands[1] = count;
    operands[2] = spmd_make_i64(call, 0);
    operands[3] = spmd_mpi_operand(call, ROLE_DATATYPE);
    return spmd_make_value(call, OP_TYPE_VECTOR, operands, COUNT_OF(operands));
}

static void convert_contiguous(struct call *call)
{
    struct spmd_value *datatype = make_contiguous(call, spmd_mpi_operand(call, ROLE_COUNT));
    spmd_make_answer(call, 2, spmd_encode_handle(call, datatype));
}

/* The copy of a committed datatype is committed. */
static void convert_duplicate(struct call *call)
{
    struct spmd_value *datatype = make_contiguous(call, spmd_make_i64(call, 1));
    spmd_make(call, OP_TYPE_COMMIT, NULL, &datatype, 1);
    spmd_make_answer(call, 1, spmd_encode_handle(call, datatype));
}

static void convert_vector(struct call *call)
{
    struct spmd_value *extent = spmd_mpi_type_extent(call);
    call->given[ROLE_BYTES] =
        spmd_make_binary(call, OP_MULI, extent, spmd_mpi_operand(call, ROLE_BYTES));
    spmd_convert_row(call);
}

static void describe_block(struct call *call, struct spmd_value *index, const void *data)
{
    struct spmd_value *const *extent = data;
    const struct spmd_type *integer = call_integer(call, 32);
    spmd_make_set(call, call->given[ROLE_DATATYPES], index, call->given[ROLE_DATATYPE]);
    if (shape_of(call) & ONE_LENGTH)
        spmd_make_set(call, call->given[ROLE_INTEGERS], index,
                      spmd_make_cast(call, call->arguments[1], integer));
    if (shape_of(call) & IN_EXTENTS) {
        struct spmd_value *address =
            spmd_make_element(call, call->arguments[2], index, integer->size);
        spmd_make_set(
            call, call->given[ROLE_OFFSETS], index,
            spmd_make_binary(call, OP_MULI, *extent, spmd_make_load(call, integer, address, 0)));
    }
}

static void convert_indexed(struct call *call)
{
    static const enum role arrays[] = {ROLE_INTEGERS, ROLE_OFFSETS, ROLE_DATATYPES};
    struct spmd_value *count = spmd_mpi_operand(call, ROLE_INTEGER);
    struct spmd_value *datatype = spmd_mpi_operand(call, ROLE_DATATYPE);
    struct spmd_value *extent = NULL;
    if (shape_of(call) & ONE_LENGTH)
        call->given[ROLE_INTEGERS] = spmd_make_temporary(call, call_integer(call, 32), count);
    if (shape_of(call) & IN_EXTENTS) {
        call->given[ROLE_OFFSETS] = spmd_make_temporary(call, call_integer(call, 64), count);
        extent = spmd_mpi_type_extent(call);
    }
    call->given[ROLE_DATATYPES] = spmd_make_temporary(call, datatype->type, count);
    spmd_make_each(call, count, describe_block, &extent);
    spmd_convert_row(call);
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        if (call->given[arrays[i]])
            spmd_release_temporary(call, call->given[arrays[i]]);
}

static void convert_struct(struct call *call)
{
    struct spmd_value *count = spmd_mpi_operand(call, ROLE_INTEGER);
    call->given[ROLE_DATATYPES] = spmd_mpi_decode_array(
        call, ROLE_DATATYPE, *spmd_argument_for(call, 0, ROLE_DATATYPES), count);
    spmd_convert_row(call);
    spmd_release_temporary(call, call->given[ROLE_DATATYPES]);
}

static void convert_subarray(struct call *call)
{
    call->given[ROLE_FLAG] = spmd_make_compare_with(
        call, CMP_EQ, *spmd_argument_for(call, 0, ROLE_FLAG), spmd_mpi_abi(call)->order_c);
    spmd_convert_row(call);
}

/* ---- Questions ---- */

static void convert_size(struct call *call)
{
    struct spmd_value *size = spmd_mpi_type_size(call);
    struct spmd_value *fits = spmd_make_compare_with(call, CMP_SLE, size, INT32_MAX);
    size = spmd_make_select(call, fits, size, spmd_make_i64(call, MPI_UNDEFINED_VALUE));
    spmd_make_answer(call, 1, spmd_make_cast(call, size, call_integer(call, 32)));
}

static void convert_extent(struct call *call)
{
    spmd_make_answer(call, 1, spmd_mpi_type_extent(call));
}

static void convert_address(struct call *call)
{
    struct spmd_value *pointer = spmd_make_pointer(call, call->arguments[0]);
    spmd_make_answer(
        call, 1,
        spmd_build_value(&call->builder, OP_LLVM_PTRTOINT, call_integer(call, 64), &pointer, 1));
}

static void convert_add(struct call *call)
{
    call->returned = spmd_make_binary(call, OP_ADDI, call->arguments[0], call->arguments[1]);
}

static void convert_subtract(struct call *call)
{
    call->returned = spmd_make_binary(call, OP_SUBI, call->arguments[0], call->arguments[1]);
}

/* ---- Packing ---- */

/* The word `y` is the size of the packed buffer, and `i` points to the position in it. */
static void convert_packing(struct call *call)
{
    const struct spmd_type *integer = call_integer(call, 32);
    uint32_t argument = (uint32_t)spmd_find_row_argument(call->row, 0, ROLE_INTEGER);
    spmd_require_address(call, argument);
    struct spmd_value *position = spmd_make_load(call, integer, call->arguments[argument], 0);
    struct spmd_value *end = spmd_make_binary(call, OP_ADDI, spmd_mpi_data_bytes(call), position);
    spmd_make_require(call,
                      spmd_make_compare(call, CMP_SLE, end, spmd_mpi_operand(call, ROLE_BYTES)),
                      "the data goes past the end of the packed buffer");
    call->given[ROLE_BUFFER] =
        spmd_make_element(call, spmd_mpi_operand(call, ROLE_BUFFER), position, 1);
    spmd_convert_row(call);
    spmd_make_store(call, spmd_make_cast(call, end, integer), call->arguments[argument], 0);
}

static void convert_pack_size(struct call *call)
{
    spmd_make_answer(call, 3,
                     spmd_make_cast(call, spmd_mpi_data_bytes(call), call_integer(call, 32)));
}

/* ---- Operators ---- */

static uint32_t first_code_like(const struct handle_code *code)
{
    for (size_t i = 0;; i++) {
        const struct handle_code *first = spmd_handle_code_at(i);
        if (first->meaning == code->meaning && first->detail == code->detail)
            return first->code;
    }
}

static void compare_by_representation(struct conversion *conversion, struct spmd_op *comparison)
{
    for (uint32_t i = 0; i < comparison->operand_count; i++) {
        const struct spmd_value *operand = op_operand(comparison, i);
        int64_t number = 0;
        bool is_code =
            operand->type == conversion->code_type && spmd_known_number(operand, &number);
        const struct handle_code *code = is_code ? spmd_find_handle_code((uint32_t)number) : NULL;
        if (!code || code->kind != HANDLE_DATATYPE || first_code_like(code) == code->code)
            continue;
        struct call place = spmd_start_call(conversion, comparison);
        spmd_set_operand(comparison, i,
                         spmd_make_number(&place, operand->type, first_code_like(code)));
    }
}

/* The IR has one datatype for MPI_LONG and MPI_LONG_LONG, and tells an operator the first name.
 * So where its function asks for another, it must ask for that one. */
static void convert_operator(struct call *call)
{
    spmd_convert_row(call);
    const struct spmd_op *address = spmd_object_of(call->arguments[0]);
    const struct spmd_string *name = address ? spmd_referenced_name(address) : NULL;
    const struct spmd_op *function = name ? spmd_find_symbol(call->builder.module, name) : NULL;
    if (!function || call->is_unfit)
        return;
    FOR_EACH_NESTED_OP (op, function)
        if (op->kind == OP_CMPI || op->kind == OP_LLVM_ICMP)
            compare_by_representation(call->conversion, op);
}

#define INDEXED(arguments, shape)                                                                  \
    OP_TYPE_STRUCT, arguments, NULL, convert_indexed, 0, &(const unsigned)                         \
    {                                                                                              \
        shape                                                                                      \
    }

/* clang-format off */
static const struct call_row rows[] = {
    {"MPI_Type_contiguous", OP_UNKNOWN, "n d -", NULL, convert_contiguous, .flags = HAS_LARGE_FORM},
    {"MPI_Type_dup", OP_UNKNOWN, "d -", .convert = convert_duplicate},
    {"MPI_Type_vector", OP_TYPE_VECTOR, "M M y d >d", NULL, convert_vector, .flags = HAS_LARGE_FORM},
    {"MPI_Type_create_hvector", OP_TYPE_VECTOR, "M M y d >d", .flags = HAS_LARGE_FORM},
    {"MPI_Type_hvector", OP_TYPE_VECTOR, .arguments = "M M y d >d"},
    {"MPI_Type_indexed", INDEXED("i A - d >d", IN_EXTENTS)},
    {"MPI_Type_create_hindexed", INDEXED("i A L d >d", 0)},
    {"MPI_Type_hindexed", INDEXED("i A L d >d", 0)},
    {"MPI_Type_create_indexed_block", INDEXED("i - - d >d", IN_EXTENTS | ONE_LENGTH)},
    {"MPI_Type_create_hindexed_block", INDEXED("i - L d >d", ONE_LENGTH)},
    {"MPI_Type_create_struct", OP_TYPE_STRUCT, "i A L Y >d", .convert = convert_struct},
    {"MPI_Type_struct", OP_TYPE_STRUCT, "i A L Y >d", .convert = convert_struct},
    {"MPI_Type_create_subarray", OP_TYPE_SUBARRAY, "i A A A f d >d", .convert = convert_subarray},
    {"MPI_Type_create_resized", OP_TYPE_RESIZED, "d y y >d", .flags = HAS_LARGE_FORM},
    {"MPI_Type_commit", OP_TYPE_COMMIT, .arguments = "&d"},
    {"MPI_Type_free", OP_TYPE_FREE, .arguments = "*d"},

    {"MPI_Type_size", OP_UNKNOWN, "d -", .convert = convert_size},
    {"MPI_Type_size_x", OP_TYPE_SIZE, .arguments = "d >y"},
    {"MPI_Type_size_c", OP_TYPE_SIZE, .arguments = "d >y"},
    {"MPI_Type_get_extent", OP_TYPE_EXTENT, "d >y >y", .flags = HAS_LARGE_FORM},
    {"MPI_Type_get_extent_x", OP_TYPE_EXTENT, .arguments = "d >y >y"},
    {"MPI_Type_extent", OP_UNKNOWN, "d -", .convert = convert_extent},
    {"MPI_Type_lb", OP_TYPE_EXTENT, .arguments = "d >y"},
    {"MPI_Get_address", OP_UNKNOWN, "- -", .convert = convert_address},
    {"MPI_Address", OP_UNKNOWN, "- -", .convert = convert_address},
    {"MPI_Aint_add", OP_UNKNOWN, "- -", .convert = convert_add},
    {"MPI_Aint_diff", OP_UNKNOWN, "- -", .convert = convert_subtract},

    {"MPI_Pack", OP_PACK, "s n d B y i c", .convert = convert_packing},
    {"MPI_Unpack", OP_UNPACK, "B y i r n d c", .convert = convert_packing},
    {"MPI_Pack_size", OP_UNKNOWN, "n d c -", .convert = convert_pack_size},

    {"MPI_Op_create", OP_REDUCE_OP_CREATE, "F f >o", .convert = convert_operator},
    {"MPI_Op_free", OP_REDUCE_OP_FREE, .arguments = "*o"},
    {"MPI_Reduce_local", OP_REDUCE_LOCAL, "s r n d o", .flags = HAS_LARGE_FORM},
};
/* clang-format on */

const struct row_table spmd_mpi_datatypes = {rows, COUNT_OF(rows)};
