/* OpenSHMEM: starting and ending, queries, and the symmetric heap. */
#include "ir/query.h"
#include "transforms/calls/shmem_calls.h"

#define THREAD_LEVEL_GLOBAL "shmem.thread_level"

struct spmd_value *spmd_make_own_pe(struct call *call)
{
    return spmd_make_value(call, OP_RANK, OPERANDS(spmd_make_world(call)));
}

void spmd_make_quiet(struct call *call)
{
    if (shmem_state_of(call)->has_puts)
        spmd_make(call, call->row->kind == OP_FENCE ? OP_FENCE : OP_QUIET, NULL,
                  OPERANDS(spmd_make_world(call)));
}

static void make_barrier(struct call *call)
{
    spmd_make(call, OP_BARRIER, NULL, OPERANDS(spmd_make_world(call)));
}

/* ---- Starting and ending ---- */

static void convert_init(struct call *call)
{
    spmd_make(call, OP_INIT, call->attributes, NULL, 0);
    if (!shmem_state_of(call)->uses_shared_team)
        return;
    struct spmd_value *operands[3] = {spmd_make_world(call)};
    operands[1] = spmd_make_number(call, call_integer(call, 1), 1);
    operands[2] = spmd_make_i32(call, 0);
    struct spmd_value *team = spmd_make_value(call, OP_COMM_SPLIT_SHARED, operands, 3);
    struct spmd_value *code = spmd_encode_handle(call, team);
    spmd_make_store(call, code, spmd_make_private_global(call, SHARED_TEAM_GLOBAL, code->type), 0);
}

static struct spmd_value *thread_level(struct call *call)
{
    return spmd_make_private_global(call, THREAD_LEVEL_GLOBAL, call_integer(call, 32));
}

static void convert_init_thread(struct call *call)
{
    struct spmd_value *level = spmd_make_cast(call, call->arguments[0], call_integer(call, 32));
    spmd_note_thread_level(call, level);
    convert_init(call);
    spmd_make_answer(call, 1, level);
    if (shmem_state_of(call)->has_thread_query)
        spmd_make_store(call, level, thread_level(call), 0);
}

static void convert_query_thread(struct call *call)
{
    spmd_make_answer(call, 0, spmd_make_load(call, call_integer(call, 32), thread_level(call), 0));
}

static bool ends_program_well(const struct spmd_op *op)
{
    if (op->kind == OP_RETURN || op->kind == OP_LLVM_RETURN)
        return string_is(spmd_symbol_name(op_parent(op)), "main");
    const struct spmd_string *callee = op_has_trait(op, CALLS) ? spmd_referenced_name(op) : NULL;
    return callee && string_is(callee, "exit") && op->operand_count == 1 &&
           spmd_is_number(op_operand(op, 0), 0);
}

/* A program that starts in the old way is finalized for it when it ends. */
static void convert_start_pes(struct call *call)
{
    struct shmem_state *state = shmem_state_of(call);
    convert_init(call);
    if (state->has_finalize)
        return;
    state->has_finalize = true;
    FOR_EACH_NESTED_OP (op, call->builder.module->op) {
        if (!ends_program_well(op))
            continue;
        struct call ending = spmd_start_call(call->conversion, op);
        spmd_make(&ending, OP_FINALIZE, NULL, NULL, 0);
    }
}

/* ---- Queries ---- */

static void convert_version(struct call *call)
{
    spmd_make_answer(call, 0, spmd_make_i32(call, 1));
    spmd_make_answer(call, 1, spmd_make_i32(call, shmem_state_of(call)->vendor->minor_version));
}

static void convert_name(struct call *call)
{
    const char *name = shmem_state_of(call)->vendor->name;
    spmd_require_address(call, 0);
    for (size_t i = 0; i <= strlen(name); i++)
        spmd_make_store(call, spmd_make_number(call, call_integer(call, 8), name[i]),
                        call->arguments[0], (int64_t)i);
}

static void convert_accessible(struct call *call)
{
    const struct spmd_value *address = argument_with(call, ROLE_BUFFER);
    const struct spmd_op *object = address ? spmd_object_of(address) : NULL;
    if (object && object->kind != OP_LLVM_ADDRESSOF && object->kind != OP_GET_GLOBAL)
        return;
    struct spmd_value *size = spmd_make_value(call, OP_SIZE, OPERANDS(spmd_make_world(call)));
    call->returned = spmd_make_compare(call, CMP_UGT, size, argument_with(call, ROLE_PEER));
}

/* The standard lets any other process's memory be out of reach. */
static void convert_pointer(struct call *call)
{
    struct spmd_value *team = argument_with(call, ROLE_COMM);
    struct spmd_value *pe = argument_with(call, ROLE_PEER);
    if (team) {
        team = spmd_decode_handle(call, HANDLE_COMM, team);
        pe = spmd_translate_pe(call, team, pe, spmd_make_world(call));
    }
    struct spmd_value *is_own = spmd_make_compare(call, CMP_EQ, spmd_make_own_pe(call), pe);
    struct spmd_value *null = spmd_make_number(call, spmd_pointer_type(call->context), 0);
    call->returned = spmd_make_select(call, is_own, argument_with(call, ROLE_BUFFER), null);
}

/* ---- The heap. Each call includes a shmem_barrier_all. ---- */

static void convert_allocation(struct call *call)
{
    struct spmd_value *count = argument_with(call, ROLE_COUNT);
    struct spmd_value *bytes = spmd_to_operand(call, ROLE_BYTES, argument_with(call, ROLE_BYTES));
    if (count)
        bytes = spmd_make_binary(call, OP_MULI, bytes, count);
    spmd_make_quiet(call);
    if (call->row->kind == OP_REALLOC)
        make_barrier(call);
    call->given[ROLE_BYTES] = bytes;
    struct spmd_value *address = op_result(spmd_convert_row(call), 0);
    if (count)
        spmd_make_call_with(call, "memset", address->type,
                            OPERANDS(address, spmd_make_i32(call, 0), bytes));
    make_barrier(call);
    struct spmd_value *is_empty = spmd_make_compare_with(call, CMP_EQ, bytes, 0);
    call->returned =
        spmd_make_select(call, is_empty, spmd_make_number(call, address->type, 0), address);
}

static void convert_free(struct call *call)
{
    if (spmd_is_number(call->arguments[0], 0))
        return;
    spmd_make_quiet(call);
    make_barrier(call);
    spmd_convert_row(call);
}

#define ROW(name, kind, arguments, convert)                                                        \
    {                                                                                              \
        (name), (kind), (arguments), NULL, (convert), FORM_PLAIN, NULL                             \
    }

static const struct call_row rows[] = {
    ROW("init", OP_INIT, "", convert_init),
    ROW("init_thread", OP_INIT, "- -", convert_init_thread),
    ROW("start_pes", OP_INIT, "-", convert_start_pes),
    ROW("finalize", OP_FINALIZE, "", NULL),
    ROW("global_exit", OP_ABORT, "x", NULL),
    ROW("my_pe", OP_RANK, "=i", NULL),
    ROW("n_pes", OP_SIZE, "=i", NULL),
    ROW("query_thread", OP_UNKNOWN, "-", convert_query_thread),
    ROW("info_get_version", OP_UNKNOWN, "- -", convert_version),
    ROW("info_get_name", OP_UNKNOWN, "-", convert_name),
    ROW("pe_accessible", OP_UNKNOWN, "p", convert_accessible),
    ROW("addr_accessible", OP_UNKNOWN, "B p", convert_accessible),
    ROW("ptr", OP_UNKNOWN, "B p", convert_pointer),
    ROW("team_ptr", OP_UNKNOWN, "c B p", convert_pointer),
    ROW("malloc", OP_MALLOC, "y", convert_allocation),
    ROW("malloc_with_hints", OP_MALLOC, "y -", convert_allocation),
    ROW("calloc", OP_MALLOC, "n y", convert_allocation),
    ROW("align", OP_MALLOC, "- y", convert_allocation),
    ROW("realloc", OP_REALLOC, "B y", convert_allocation),
    ROW("free", OP_FREE, "B", convert_free),
    ROW("pcontrol", OP_UNKNOWN, "-", NULL),
    ROW("set_cache_inv", OP_UNKNOWN, "", NULL),
    ROW("set_cache_line_inv", OP_UNKNOWN, "-", NULL),
    ROW("clear_cache_inv", OP_UNKNOWN, "", NULL),
    ROW("clear_cache_line_inv", OP_UNKNOWN, "-", NULL),
    ROW("udcflush", OP_UNKNOWN, "", NULL),
    ROW("udcflush_line", OP_UNKNOWN, "-", NULL),
};

const struct shmem_family spmd_shmem_setup = {rows, COUNT_OF(rows)};
