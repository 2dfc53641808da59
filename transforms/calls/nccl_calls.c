/* The calls of NCCL. */
#include "transforms/calls/nccl_calls.h"

#include "ir/query.h"

enum {
    ID_BYTES = 128
};

enum row_flag {
    /* The call is in place if that buffer is the process's own part of the other. */
    SEND_IS_PART = 1 << 0,
    RECV_IS_PART = 1 << 1,
};

static struct spmd_value *give(struct call *call, enum role role)
{
    struct spmd_value **argument = spmd_argument_for(call, 0, role);
    if (argument)
        call->given[role] = spmd_to_operand(call, role, *argument);
    return call->given[role];
}

/* ---- Communicators ---- */

/* An id is the rank of its maker and a count of those that it has made. */
static void convert_unique_id(struct call *call)
{
    const struct spmd_type *i64 = call_integer(call, 64);
    struct spmd_value *counter = spmd_make_private_global(call, "nccl.ids_made", i64);
    struct spmd_value *count =
        spmd_make_binary_with(call, OP_ADDI, spmd_make_load(call, i64, counter, 0), 1);
    struct spmd_value *rank = spmd_make_value(call, OP_RANK, OPERANDS(spmd_make_world(call)));
    struct spmd_value *words[] = {count, spmd_make_cast(call, rank, i64), NULL};
    words[2] = spmd_make_i64(call, 0);
    spmd_make_store(call, count, counter, 0);
    spmd_require_address(call, 0);
    for (int64_t i = 0; i < ID_BYTES / i64->size; i++)
        spmd_make_store(call, words[i < 2 ? i : 2], call->arguments[0], i * i64->size);
}

static void convert_join(struct call *call)
{
    /* In a group, one process makes the communicators of several devices at once. */
    call->is_unfit |= spmd_is_always_grouped(call);
    struct spmd_value **id = spmd_argument_for(call, 0, ROLE_BUFFER);
    if (!type_is_buffer((*id)->type) && (*id)->type->size == ID_BYTES)
        *id = spmd_make_local(call, *id);
    spmd_convert_row(call);
}

static void convert_async_error(struct call *call)
{
    spmd_make_answer(call, 1, spmd_make_i32(call, 0));
}

static void convert_registration(struct call *call)
{
    spmd_convert_row(call);
    spmd_make_answer(call, 3, spmd_make_pointer(call, call->arguments[1]));
}

/* ---- Communication ---- */

static void recognise_in_place(struct call *call, enum role part, enum role whole)
{
    struct spmd_value **given = call->given;
    struct spmd_value *type = *spmd_argument_for(call, 0, ROLE_DATATYPE);
    if (spmd_is_number(spmd_make_compare(call, CMP_EQ, given[part], given[whole]), -1) ||
        (spmd_object_of(given[part]) && spmd_object_of(given[whole]) &&
         spmd_object_of(given[part]) != spmd_object_of(given[whole])))
        return;
    struct spmd_value *rank = spmd_make_value(call, OP_RANK, OPERANDS(given[ROLE_COMM]));
    struct spmd_value *bytes =
        spmd_make_binary(call, OP_MULI, given[ROLE_COUNT], spmd_nccl_type_size(call, type));
    struct spmd_value *own =
        spmd_make_element(call, given[whole], spmd_make_binary(call, OP_MULI, bytes, rank), 1);
    struct spmd_value *is_in_place = spmd_make_compare(call, CMP_EQ, given[part], own);
    if (given[ROLE_ROOT])
        is_in_place = spmd_make_binary(call, OP_ANDI, is_in_place,
                                       spmd_make_compare(call, CMP_EQ, rank, given[ROLE_ROOT]));
    given[part] = spmd_make_select(call, is_in_place, given[whole], given[part]);
}

static struct average plan_average(struct call *call, struct spmd_value *code)
{
    struct spmd_value **given = call->given;
    struct spmd_value *divides = spmd_nccl_is_average(call, code);
    if (given[ROLE_ROOT]) {
        struct spmd_value *rank = spmd_make_value(call, OP_RANK, OPERANDS(given[ROLE_COMM]));
        divides = spmd_make_binary(call, OP_ANDI, divides,
                                   spmd_make_compare(call, CMP_EQ, rank, given[ROLE_ROOT]));
    }
    struct average average = {.address = given[ROLE_RECV]};
    average.count = spmd_make_select(call, divides, given[ROLE_COUNT], spmd_make_i64(call, 0));
    average.type =
        spmd_make_cast(call, *spmd_argument_for(call, 0, ROLE_DATATYPE), call_integer(call, 32));
    average.divisor = spmd_make_value(call, OP_SIZE, OPERANDS(given[ROLE_COMM]));
    return average;
}

static void convert_communication(struct call *call)
{
    for (const char *roles = spmd_op_table[call->row->kind].operand_roles; *roles; roles++)
        give(call, (enum role)roles[0]);
    call->given[ROLE_RECV_COUNT] = call->given[ROLE_COUNT];
    call->given[ROLE_RECV_DATATYPE] = call->given[ROLE_DATATYPE];
    if (call->given[ROLE_PEER]) {
        /* NCCL has neither wildcards nor tags. */
        spmd_make_require(call, spmd_make_compare_with(call, CMP_SGE, call->given[ROLE_PEER], 0),
                          "the peer is negative");
        call->given[ROLE_TAG] = spmd_make_i32(call, 0);
    }
    if (call->row->flags & SEND_IS_PART)
        recognise_in_place(call, ROLE_SEND, ROLE_RECV);
    if (call->row->flags & RECV_IS_PART)
        recognise_in_place(call, ROLE_RECV, ROLE_SEND);
    struct spmd_value **code = spmd_argument_for(call, 0, ROLE_REDUCE_OP);
    struct average average = {0};
    if (code && spmd_nccl_may_average(*code))
        average = plan_average(call, *code);
    spmd_launch_nccl(call, average.address ? &average : NULL);
}

#define ROW(name, kind, words, convert)                                                            \
    {                                                                                              \
        (name), (kind), (words), NULL, (convert), 0, NULL                                          \
    }
#define COMMUNICATION(name, kind, words, flags)                                                    \
    {                                                                                              \
        (name), (kind), words " c m", NULL, convert_communication, (flags), NULL                   \
    }

static const struct call_row rows[] = {
    ROW("ncclGetUniqueId", OP_UNKNOWN, "-", convert_unique_id),
    ROW("ncclCommInitRank", OP_COMM_JOIN, ">c z B i", convert_join),
    ROW("ncclCommInitRankConfig", OP_COMM_JOIN, ">c z B i -", convert_join),
    ROW("ncclCommInitRankScalable", OP_COMM_JOIN, ">c z i - B -", convert_join),
    ROW("ncclCommSplit", OP_COMM_SPLIT, "c k K >c -", NULL),
    ROW("ncclCommDestroy", OP_COMM_DESTROY, "c", NULL),
    /* Nothing is in flight outside a group, and an abort needs no other process. */
    ROW("ncclCommFinalize", OP_UNKNOWN, "-", NULL),
    ROW("ncclCommAbort", OP_UNKNOWN, "-", NULL),
    ROW("ncclCommCount", OP_SIZE, "c >i", NULL),
    ROW("ncclCommUserRank", OP_RANK, "c >i", NULL),
    ROW("ncclCommCuDevice", OP_DEVICE, "c >i", NULL),
    ROW("ncclCommGetAsyncError", OP_UNKNOWN, "- -", convert_async_error),
    ROW("ncclCommRegister", OP_UNKNOWN, "- - - -", convert_registration),
    ROW("ncclCommDeregister", OP_UNKNOWN, "- -", NULL),
    {"ncclCommWindowRegister", OP_BARRIER, "c - - - -", "variant=ncclCommWindowRegister",
     convert_registration, 0, NULL},
    ROW("ncclCommWindowDeregister", OP_UNKNOWN, "- -", NULL),
    ROW("ncclGroupStart", OP_UNKNOWN, "", spmd_convert_group_start),
    ROW("ncclGroupEnd", OP_UNKNOWN, "", spmd_convert_group_end),
    COMMUNICATION("ncclBcast", OP_BCAST, "sr n d R", 0),
    COMMUNICATION("ncclBroadcast", OP_BCAST, "s r n d R", 0),
    COMMUNICATION("ncclReduce", OP_REDUCE, "s r n d o R", 0),
    COMMUNICATION("ncclAllReduce", OP_ALLREDUCE, "s r n d o", 0),
    COMMUNICATION("ncclReduceScatter", OP_REDUCE_SCATTER, "s r n d o", 0),
    COMMUNICATION("ncclAllGather", OP_ALLGATHER, "s r n d", SEND_IS_PART),
    COMMUNICATION("ncclGather", OP_GATHER, "s r n d R", SEND_IS_PART),
    COMMUNICATION("ncclScatter", OP_SCATTER, "s r n d R", RECV_IS_PART),
    COMMUNICATION("ncclAlltoAll", OP_ALLTOALL, "s r n d", 0),
    COMMUNICATION("ncclSend", OP_SEND, "s n d p", 0),
    COMMUNICATION("ncclRecv", OP_RECV, "r n d p", 0),
};

static const struct call_row *row_named(const char *name)
{
    return spmd_find_row(rows, COUNT_OF(rows), name + (*name == 'p'));
}

static bool declares_join(const struct spmd_module *module)
{
    FOR_EACH_OP (op, module_body(module)) {
        const struct call_row *row =
            op_is_function(op) ? row_named(spmd_symbol_name(op)->text) : NULL;
        if (row && row->kind == OP_COMM_JOIN)
            return true;
    }
    return false;
}

static const struct call_row *find(struct conversion *conversion, const char *name)
{
    const struct call_row *row = row_named(name);
    /* IR that starts NCCL with spmd.init asks for its id before that, when it has no rank yet. */
    return row && row->convert == convert_unique_id && !declares_join(conversion->module) ? NULL
                                                                                          : row;
}

static bool site_may_average(struct call_site site)
{
    int position = spmd_find_row_argument(site.row, 0, ROLE_REDUCE_OP);
    return position >= 0 && (uint32_t)position < site.op->operand_count &&
           spmd_nccl_may_average(op_operand(site.op, (uint32_t)position));
}

static bool prepare(struct conversion *conversion)
{
    struct nccl_state *state = conversion->state = NEW(conversion->arena, struct nccl_state);
    int8_t *changes = NEW_ARRAY(conversion->arena, int8_t, conversion->module->op_count);
    bool has_groups = false;
    for (size_t i = 0; i < conversion->sites.count; i++) {
        struct call_site site = conversion->sites.items[i];
        bool opens = site.row->convert == spmd_convert_group_start;
        changes[site.op->id] = (int8_t)(opens - (site.row->convert == spmd_convert_group_end));
        has_groups |= opens;
        state->may_average |= site_may_average(site);
    }
    if (has_groups)
        state->depths = spmd_find_group_depths(conversion->arena, conversion->module, changes);
    return true;
}

static struct spmd_value *to_operand(struct call *call, enum role role, struct spmd_value *argument)
{
    if (role == ROLE_DATATYPE)
        return spmd_nccl_datatype(call, argument);
    return role == ROLE_REDUCE_OP ? spmd_nccl_operator(call, argument) : NULL;
}

const struct call_library spmd_nccl_library = {RULES_NCCL, .find = find, .prepare = prepare,
                                               .operand = to_operand,
                                               .result = spmd_encode_nullable};
