/* Starting and ending MPI, and the questions that a program asks about it; also our annotations
 * that take a communicator. */
#include "transforms/calls/mpi_calls.h"

#include "ir/query.h"

enum {
    LEAST_TAG_BOUND = 32767
};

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
                 ASKS_PHASE, spmd_make_i32(call, 1));
}

static void convert_init_thread(struct call *call)
{
    spmd_note_thread_level(call, call->arguments[2]);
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

/* Of the keys that MPI sets itself; any other stays a call. */
static void convert_get_attribute(struct call *call)
{
    const struct mpi_abi *abi = mpi_state_of(call)->abi;
    int key = 0;
    while (abi && key < KEY_COUNT && !spmd_is_number(call->arguments[1], abi->keys[key]))
        key++;
    if (!abi || key == KEY_COUNT) {
        call->is_unfit = true;
        return;
    }
    const int64_t values[KEY_COUNT] = {
        [KEY_TAG_UB] = LEAST_TAG_BOUND, [KEY_HOST] = abi->null_peer, [KEY_IO] = abi->any_source};
    struct spmd_value *variable =
        spmd_mpi_variable(call, (enum mpi_variable)(VARIABLE_FIRST_KEY + key));
    if (call->is_unfit)
        return;
    struct spmd_module *module = call->builder.module;
    spmd_set_attr(module, spmd_find_symbol(module, spmd_referenced_name(variable->op)), "value",
                  spmd_integer_attr(call->context, call_integer(call, 32), values[key]));
    spmd_make_answer(call, 2, variable);
    spmd_make_answer(call, 3, spmd_make_i32(call, 1));
}

static void convert_allocate(struct call *call)
{
    struct spmd_value *size = spmd_make_cast(call, call->arguments[0], call_integer(call, 64));
    spmd_make_answer(call, 2,
                     spmd_make_call(call, "malloc", spmd_pointer_type(call->context), size));
}

static void convert_free(struct call *call)
{
    spmd_make_call(call, "free", NULL, spmd_make_pointer(call, call->arguments[0]));
}

/* The text of a string literal, or NULL. */
static const char *literal_at(struct call *call, struct spmd_value *address)
{
    const struct spmd_op *op = defining_op(spmd_make_pointer(call, address));
    if (op && op->kind == OP_LLVM_GEP && op->operand_count == 1) {
        const struct spmd_attr *indices = op_attr(op, "rawConstantIndices");
        for (uint32_t i = 0; i < indices->count; i++)
            if (indices->integers[i])
                return NULL;
        op = defining_op(op_operand(op, 0));
    }
    if (!op || op->kind != OP_LLVM_ADDRESSOF)
        return NULL;
    const struct spmd_op *global = spmd_find_symbol(call->builder.module, spmd_referenced_name(op));
    const struct spmd_attr *value = global ? op_attr(global, "value") : NULL;
    return value && value->kind == ATTR_STRING ? value->text->text : NULL;
}

static void convert_annotation(struct call *call)
{
    const char *name = literal_at(call, call->arguments[1]);
    if (!name) {
        spmd_error(call->context, call->op->location, "'%s' needs a string literal as the name",
                   call->name->text);
        call->conversion->has_failed = call->is_unfit = true;
        return;
    }
    call->name = intern_string(call->context, name);
    call->attributes =
        spmd_with_entry(call->context, NULL, "spmd.is_annotation", spmd_unit_attr(call->context));
    spmd_set_call_text(call, "variant", name);
    spmd_convert_row(call);
}

#define ASKS(variable, flag)                                                                       \
    OP_UNKNOWN, "-", NULL, convert_question, flag, &(const enum mpi_variable)                      \
    {                                                                                              \
        variable                                                                                   \
    }

/* A name matters only to a program that asks for one. */
static void convert_naming(struct call *call)
{
    call->stays = spmd_find_symbol(call->conversion->module,
                                   intern_string(call->context, "MPI_Comm_get_name")) != NULL;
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
    {"MPI_Comm_get_attr", OP_UNKNOWN, "c - - -", .convert = convert_get_attribute},
    {"MPI_Attr_get", OP_UNKNOWN, "c - - -", .convert = convert_get_attribute},
    {"MPI_Alloc_mem", OP_UNKNOWN, "- - -", .convert = convert_allocate},
    {"MPI_Free_mem", OP_UNKNOWN, "-", .convert = convert_free},

    /* These change nothing in a program whose calls succeed. */
    {"MPI_Comm_set_errhandler", OP_UNKNOWN, .arguments = "c -"},
    {"MPI_Errhandler_set", OP_UNKNOWN, .arguments = "c -"},
    {"MPI_Comm_set_name", OP_UNKNOWN, "c -", .convert = convert_naming},
    {"MPI_Type_set_name", OP_UNKNOWN, .arguments = "d -"},
    {"MPI_Pcontrol", OP_UNKNOWN, .arguments = "-"},

    {"__spmd_collective", OP_BARRIER, "c -", .convert = convert_annotation},
    {"__spmd_same_on", OP_ASSUME_SAME, .arguments = "c B y"},
};

const struct row_table spmd_mpi_environment = {rows, COUNT_OF(rows)};
