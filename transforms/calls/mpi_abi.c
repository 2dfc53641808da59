/* The constants that an `mpi.h` leaves in a program, and how to tell whose header it was. */
#include "ir/handle_codes.h"
#include "ir/query.h"
#include "transforms/calls/mpi_calls.h"

#define ABI_ATTRIBUTE "spmd.mpi_abi"
#define OPEN_MPI_PREFIX "ompi_"

static const struct mpi_abi open_mpi = {
    .name = "openmpi",
    .has_pointer_handles = true,
    .any_source = -1,
    .null_peer = -2,
    .in_place = 1,
    .status_ignore = 0,
    .order_c = 0,
    .cartesian = 1,
    .split_shared = 0,
    .keys = {0, 1, 2, 3},
    .status = {.size = 24, .source = 0, .tag = 4, .error = 8, .cancelled = 12, .bytes = 16},
};

static const struct mpi_abi mpich = {
    .name = "mpich",
    .any_source = -2,
    .null_peer = -1,
    .in_place = -1,
    .status_ignore = 1,
    .order_c = 56,
    .cartesian = 2,
    .split_shared = 1,
    .keys = {0x64400001, 0x64400003, 0x64400005, 0x64400007},
    .status = {.size = 20,
               .bytes = 0,
               .cancelled = 4,
               .source = 8,
               .tag = 12,
               .error = 16,
               .is_count_split = true},
};

enum {
    MPICH_KIND_SHIFT = 26,
    MPICH_PREDEFINED_DATATYPE = 0x4c000000 >> MPICH_KIND_SHIFT,
};

/* Any other handle MPI_NAME is `ompi_mpi_name` or `ompi_mpi_op_name`. */
static const struct {
    const char *symbol;
    const char *name;
} irregular_symbols[] = {
    {"ompi_request_null", "MPI_REQUEST_NULL"},
    {"ompi_mpi_longdbl_int", "MPI_LONG_DOUBLE_INT"},
    {"ompi_mpi_dblprec", "MPI_DOUBLE_PRECISION"},
    {"ompi_mpi_cplex", "MPI_COMPLEX"},
    {"ompi_mpi_dblcplex", "MPI_DOUBLE_COMPLEX"},
    {"ompi_mpi_c_complex", "MPI_C_FLOAT_COMPLEX"},
    {"ompi_mpi_cxx_cplex", "MPI_CXX_FLOAT_COMPLEX"},
    {"ompi_mpi_cxx_dblcplex", "MPI_CXX_DOUBLE_COMPLEX"},
    {"ompi_mpi_cxx_ldblcplex", "MPI_CXX_LONG_DOUBLE_COMPLEX"},
};

/* ---- Open MPI's handles ---- */

static bool is_of_open_mpi(const struct spmd_string *symbol)
{
    return symbol && !strncmp(symbol->text, OPEN_MPI_PREFIX, strlen(OPEN_MPI_PREFIX));
}

static bool spells(const char *symbol, const char *prefix, const char *name)
{
    if (strncmp(symbol, prefix, strlen(prefix)) != 0)
        return false;
    symbol += strlen(prefix);
    for (name += strlen("MPI_"); *name; name++, symbol++)
        if (*symbol != (*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name))
            return false;
    return !*symbol;
}

static bool stands_for(const char *symbol, const struct handle_code *code)
{
    for (size_t i = 0; i < COUNT_OF(irregular_symbols); i++)
        if (!strcmp(symbol, irregular_symbols[i].symbol))
            return !strcmp(code->name, irregular_symbols[i].name);
    return spells(symbol, code->meaning == CODE_OPERATOR ? "ompi_mpi_op_" : "ompi_mpi_",
                  code->name);
}

static bool find_code(const char *symbol, uint32_t *number)
{
    const struct handle_code *code = NULL;
    for (size_t i = 0; (code = spmd_handle_code_at(i)) && !stands_for(symbol, code); i++)
        continue;
    *number = code ? code->code : 0;
    return code || !strcmp(symbol, "ompi_mpi_file_null");
}

static const struct spmd_string *handle_symbol(const struct spmd_op *op)
{
    bool is_address = op && (op->kind == OP_LLVM_ADDRESSOF || op->kind == OP_GET_GLOBAL);
    return is_address && is_of_open_mpi(spmd_referenced_name(op)) ? spmd_referenced_name(op) : NULL;
}

static void replace_handles(struct conversion *conversion)
{
    VECTOR(struct spmd_op *) addresses = {0};
    FOR_EACH_NESTED_OP (op, conversion->module->op)
        if (handle_symbol(op))
            PUSH(conversion->arena, addresses, op);
    for (size_t i = 0; i < addresses.count; i++) {
        struct spmd_op *op = addresses.items[i];
        uint32_t code = 0;
        if (!find_code(spmd_referenced_name(op)->text, &code))
            continue;
        struct call call = spmd_start_call(conversion, op);
        struct spmd_value *value = spmd_make_number(&call, op_result(op, 0)->type, code);
        spmd_replace_uses(op_result(op, 0), value);
        spmd_discard_op(conversion, op);
    }
}

bool spmd_mpi_lacks_code(const struct spmd_value *argument)
{
    int64_t number = 0;
    if (spmd_known_number(argument, &number))
        return number >> MPICH_KIND_SHIFT == MPICH_PREDEFINED_DATATYPE &&
               !spmd_find_handle_code((uint32_t)number);
    return handle_symbol(spmd_object_of(argument)) != NULL;
}

/* ---- Evidence ---- */

struct evidence {
    bool has_integer_handles;
    bool has_pointer_handles;
    bool has_known_code;
    const struct spmd_op *strange_call; /* It takes a constant handle that is not MPICH's. */
};

static void weigh_constant(struct evidence *evidence, const struct spmd_op *call,
                           const struct spmd_value *handle)
{
    int64_t number = 0;
    if (!spmd_known_number(handle, &number) || !number)
        return;
    if (spmd_find_handle_code((uint32_t)number))
        evidence->has_known_code = true;
    else if (!evidence->strange_call)
        evidence->strange_call = call;
}

static void weigh_call(struct evidence *evidence, struct call_site site)
{
    static const enum role roles[] = {ROLE_COMM, ROLE_DATATYPE, ROLE_GROUP};
    if (((site.row->flags & ON_FILE) && site.row->kind != OP_COMM_DUP) ||
        site.op->operand_count != spmd_count_row_arguments(site.row))
        return;
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        int position = spmd_find_row_argument(site.row, 0, roles[i]);
        if (position < 0)
            continue;
        const struct spmd_value *handle = op_operand(site.op, (uint32_t)position);
        evidence->has_integer_handles |= type_is_integer(handle->type, 32);
        evidence->has_pointer_handles |= type_is_buffer(handle->type);
        if (!spmd_mpi_lacks_code(handle))
            weigh_constant(evidence, site.op, handle);
    }
}

static const struct mpi_abi *declared_abi(const struct spmd_module *module)
{
    const struct spmd_attr *named = op_attr(module->op, ABI_ATTRIBUTE);
    if (named && named->kind == ATTR_STRING && string_is(named->text, mpich.name))
        return &mpich;
    if (named && named->kind == ATTR_STRING && string_is(named->text, open_mpi.name))
        return &open_mpi;
    FOR_EACH_OP (op, module_body(module))
        if (is_of_open_mpi(spmd_symbol_name(op)))
            return &open_mpi;
    return NULL;
}

static bool may_be_in_place(const struct spmd_op *op, const struct mpi_abi *abi,
                            const struct spmd_module *module)
{
    int64_t number = 0;
    if (op->kind != OP_LLVM_INTTOPTR && op->kind != OP_POINTER_TO_MEMREF)
        return false;
    if (!spmd_known_number(op_result(op, 0), &number))
        return op->kind == OP_LLVM_INTTOPTR;
    if (number != abi->in_place)
        return false;
    FOR_EACH_USE (use, op_result(op, 0)) {
        const struct spmd_string *name = spmd_referenced_name(use->op);
        const struct spmd_op *callee = name ? spmd_find_symbol(module, name) : NULL;
        if (use->op->kind != OP_POINTER_TO_MEMREF && (!callee || op_body(callee, 0)))
            return true;
    }
    return false;
}

static bool in_place_escapes(const struct spmd_module *module, const struct mpi_abi *abi)
{
    FOR_EACH_NESTED_OP (op, module->op)
        if (may_be_in_place(op, abi, module))
            return true;
    return false;
}

/* The module keeps the name, since the evidence goes and some calls may stay. */
static void adopt(struct conversion *conversion, const struct mpi_abi *abi)
{
    struct spmd_context *context = conversion->context;
    struct spmd_module *module = conversion->module;
    struct mpi_state *state = conversion->state;
    state->abi = abi;
    state->has_only_constant_in_place = state->is_whole_program && !in_place_escapes(module, abi);
    spmd_set_attr(module, module->op, ABI_ATTRIBUTE,
                  spmd_string_attr(context, intern_string(context, abi->name)));
    if (abi->has_pointer_handles)
        replace_handles(conversion);
    else
        conversion->code_type = spmd_integer_type(context, 32);
}

bool spmd_prepare_mpi_abi(struct conversion *conversion)
{
    const struct mpi_abi *abi = declared_abi(conversion->module);
    struct evidence evidence = {0};
    for (size_t i = 0; !abi && i < conversion->sites.count; i++)
        weigh_call(&evidence, conversion->sites.items[i]);
    if (evidence.strange_call && !evidence.has_known_code) {
        spmd_error(conversion->context, evidence.strange_call->location,
                   "a handle of '%s' is a constant of neither Open MPI nor MPICH; compile "
                   "the program with the mpi.h of one of them",
                   spmd_referenced_name(evidence.strange_call)->text);
        return false;
    }
    struct mpi_state *state = conversion->state;
    state->has_pointer_handles = evidence.has_pointer_handles;
    if (abi || evidence.has_integer_handles)
        adopt(conversion, abi ? abi : &mpich);
    return true;
}

const struct mpi_abi *spmd_mpi_abi(struct call *call)
{
    const struct mpi_abi *abi = mpi_state_of(call)->abi;
    if (!abi && !call->conversion->has_failed && !call->is_unfit) {
        spmd_error(call->context, call->op->location,
                   "'%s' depends on the constants of mpi.h, but nothing shows whether it was Open "
                   "MPI's or MPICH's; add the file that uses MPI_COMM_WORLD to the inputs",
                   call->name->text);
        call->conversion->has_failed = true;
    }
    return abi ? abi : &open_mpi;
}
