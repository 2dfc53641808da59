/* MPI as a library: finding its rows, and translating the special values of their arguments. */
#include "transforms/calls/mpi_calls.h"

#include "ir/handle_codes.h"
#include "ir/query.h"

static const struct row_table *const tables[] = {
    &spmd_mpi_environment,   &spmd_mpi_collectives, &spmd_mpi_messages, &spmd_mpi_requests,
    &spmd_mpi_communicators, &spmd_mpi_datatypes,   &spmd_mpi_variants,
};

static const char *const variable_names[] = {
    [VARIABLE_INITIALISED] = "mpi.initialised",
    [VARIABLE_FINALISED] = "mpi.finalised",
    [VARIABLE_THREAD_LEVEL] = "mpi.thread_level",
    [VARIABLE_BUFFER] = "mpi.buffer",
    [VARIABLE_BUFFER_SIZE] = "mpi.buffer_size",
    [VARIABLE_FIRST_KEY + (int) KEY_TAG_UB] = "mpi.tag_ub",
    [VARIABLE_FIRST_KEY + (int) KEY_HOST] = "mpi.host",
    [VARIABLE_FIRST_KEY + (int) KEY_IO] = "mpi.io",
    [VARIABLE_FIRST_KEY + (int) KEY_WTIME_IS_GLOBAL] = "mpi.wtime_is_global",
};

static const struct call_row *find_named(const char *name)
{
    const struct call_row *row = NULL;
    for (size_t i = 0; !row && i < COUNT_OF(tables); i++)
        row = spmd_find_row(tables[i]->rows, tables[i]->count, name);
    return row;
}

static const struct call_row *find(struct conversion *conversion, const char *name)
{
    if (!strncmp(name, "PMPI_", strlen("PMPI_")))
        name++;
    if (strncmp(name, "MPI_", strlen("MPI_")) != 0 && strcmp(name, "__spmd_collective") != 0 &&
        strcmp(name, "__spmd_same_on") != 0)
        return NULL;
    const struct call_row *row = find_named(name);
    size_t stem = strlen(name) - strlen("_c");
    if (row || strcmp(name + stem, "_c") != 0)
        return row;
    row = find_named(spmd_intern(conversion->context, name, stem)->text);
    return row && (row->flags & HAS_LARGE_FORM) ? row : NULL;
}

static bool makes_all_calls(const struct spmd_module *module)
{
    FOR_EACH_NESTED_OP (op, module->op)
        if (op_is_spmd(op))
            return false;
    const struct spmd_op *entry = spmd_find_symbol(module, intern_string(module->context, "main"));
    return entry && op_is_function(entry) && op_body(entry, 0);
}

static bool prepare(struct conversion *conversion)
{
    struct mpi_state *state = NEW(conversion->arena, struct mpi_state);
    conversion->state = state;
    for (size_t i = 0; i < conversion->sites.count; i++)
        state->flags |= conversion->sites.items[i].row->flags;
    state->is_whole_program = makes_all_calls(conversion->module);
    if (!state->is_whole_program)
        state->flags |= MAKES_PERSISTENT | CANCELS | MAKES_GRAPH;
    return spmd_prepare_mpi_abi(conversion);
}

/* ---- Special values ---- */

/* The ABI's any source and null peer are the IR's, or else each is the other. */
static struct spmd_value *swap_peer(struct call *call, struct spmd_value *peer)
{
    peer = spmd_make_cast(call, peer, call_integer(call, 32));
    int64_t number = 0;
    if (spmd_known_number(peer, &number) && number >= 0)
        return peer;
    const struct mpi_abi *abi = spmd_mpi_abi(call);
    return spmd_make_replacement(
        call, peer, abi->any_source, ANY_SOURCE,
        spmd_make_replacement(call, peer, abi->null_peer, NULL_PEER, peer));
}

/* Reading or writing a code needs its size. */
static bool is_coded(struct call *call, const struct spmd_type *type)
{
    if (!type || !spmd_type_has_codes(type))
        return false;
    if (!mpi_state_of(call)->has_pointer_handles)
        spmd_mpi_abi(call);
    return true;
}

static struct spmd_value *translate_operand(struct call *call, enum role role,
                                            struct spmd_value *argument)
{
    const struct spmd_type *type = spmd_role_type(call->context, role);
    if (is_coded(call, type) && spmd_mpi_lacks_code(argument))
        return spmd_misfit(call, type);
    return role == ROLE_PEER || role == ROLE_RECV_PEER ? swap_peer(call, argument) : NULL;
}

static struct spmd_value *translate_result(struct call *call, enum role role,
                                           struct spmd_value *result)
{
    if (is_coded(call, result->type))
        return NULL;
    unsigned flags = role == ROLE_INTEGER ? call->row->flags : 0;
    if (role == ROLE_PEER || (flags & GIVES_PEERS))
        return swap_peer(call, result);
    return flags & GIVES_POSITION ? spmd_mpi_position(call, result) : NULL;
}

const struct call_library spmd_mpi_library = {RULES_MPI, .find = find, .prepare = prepare,
                                              .operand = translate_operand,
                                              .result = translate_result};

struct spmd_value *spmd_mpi_position(struct call *call, struct spmd_value *position)
{
    return spmd_make_replacement(call, position, NO_POSITION, MPI_UNDEFINED_VALUE, position);
}

/* ---- Help for rows with a function ---- */

struct spmd_value *spmd_mpi_variable(struct call *call, enum mpi_variable variable)
{
    const struct spmd_type *type =
        variable == VARIABLE_BUFFER
            ? spmd_pointer_type(call->context)
            : call_integer(call, variable == VARIABLE_BUFFER_SIZE ? 64 : 32);
    return spmd_make_private_global(call, variable_names[variable], type);
}

struct spmd_value *spmd_mpi_operand(struct call *call, enum role role)
{
    if (!call->given[role])
        call->given[role] = spmd_to_operand(call, role, *spmd_argument_for(call, 0, role));
    return call->given[role];
}

struct decoding {
    enum role role;
    struct spmd_value *array;
    struct spmd_value *handles;
};

static void decode_element(struct call *call, struct spmd_value *index, const void *data)
{
    const struct decoding *decoding = data;
    struct spmd_value *address =
        spmd_make_element(call, decoding->array, index, call->code_type->size);
    struct spmd_value *code = spmd_make_load(call, call->code_type, address, 0);
    spmd_make_set(call, decoding->handles, index, spmd_to_operand(call, decoding->role, code));
}

struct spmd_value *spmd_mpi_decode_array(struct call *call, enum role role,
                                         struct spmd_value *array, struct spmd_value *count)
{
    struct decoding decoding = {
        role, array, spmd_make_temporary(call, spmd_role_type(call->context, role), count)};
    spmd_make_each(call, count, decode_element, &decoding);
    return decoding.handles;
}

const struct spmd_type *spmd_mpi_simple_type(const struct spmd_value *datatype)
{
    if (datatype->op->kind != OP_DATATYPE)
        return NULL;
    const struct spmd_type *element = op_attr(datatype->op, "typeAttr")->type;
    return element->kind == TYPE_STRUCT ? NULL : element;
}

static struct spmd_value *measure(struct call *call, enum op_kind kind, uint32_t result)
{
    struct spmd_value *datatype = spmd_mpi_operand(call, ROLE_DATATYPE);
    const struct spmd_type *element = spmd_mpi_simple_type(datatype);
    if (element)
        return spmd_make_i64(call, element->size);
    return op_result(spmd_make(call, kind, NULL, &datatype, 1), result);
}

struct spmd_value *spmd_mpi_type_size(struct call *call)
{
    return measure(call, OP_TYPE_SIZE, 0);
}

struct spmd_value *spmd_mpi_type_extent(struct call *call)
{
    return measure(call, OP_TYPE_EXTENT, 1);
}

struct spmd_value *spmd_mpi_data_bytes(struct call *call)
{
    struct spmd_value *size = spmd_mpi_type_size(call);
    return spmd_make_binary(call, OP_MULI, size, spmd_mpi_operand(call, ROLE_COUNT));
}
