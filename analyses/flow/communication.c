/* Operations of the spmd dialect: what they give, what they write, and their items. */
#include "analyses/flow/state.h"

enum {
    COMM_SELECTION_DEPTH = 4,
};

/* A count with its datatype. */
struct amount {
    struct expr *count;
    struct expr *type;
};

static struct expr *operand(struct flow *flow, const struct spmd_op *op, enum role role)
{
    const struct spmd_value *value = spmd_operand_for(op, role);
    return value ? spmd_number_of(flow, value, op) : NULL;
}

static void give(struct flow *flow, const struct spmd_op *op, enum role role, struct expr *value)
{
    spmd_bind(flow, spmd_result_for(op, role), value);
}

static struct expr *handle(struct flow *flow, const void *identity)
{
    return spmd_intern_expr(
        flow->pool,
        (struct expr_parts){.kind = EXPR_CONSTANT, .data = identity, .is_handle = true});
}

static struct expr *integer(struct flow *flow, int64_t value)
{
    return spmd_integer_expr(flow->pool, 32, value);
}

static struct expr *rank_in(struct flow *flow, const struct comm *comm)
{
    return comm->kind == COMM_ORDINARY ? spmd_rank_in(flow->pool, comm->group) : integer(flow, 0);
}

static struct expr *size_of(struct flow *flow, const struct comm *comm)
{
    return comm->kind == COMM_ORDINARY ? spmd_size_of(flow->pool, comm->group) : integer(flow, 1);
}

static struct expr *is_null(struct flow *flow, const struct comm *comm)
{
    const struct group *group = comm->group;
    if (comm->kind != COMM_ORDINARY || !group->parent)
        return spmd_truth_expr(flow->pool, comm->kind == COMM_NULL);
    if (group->colour)
        return spmd_compare(flow->pool, CMP_SLT, group->colour, integer(flow, 0));
    /* Like the size, it is the same on all members, and on nobody else for certain. */
    return spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                            .width = 1,
                                                            .data = group,
                                                            OPERANDS(size_of(flow, comm))});
}

static struct amount amount_of(struct flow *flow, const struct spmd_op *op, enum role count,
                               enum role type)
{
    const struct spmd_value *measure = spmd_measuring_buffer(op);
    if (measure)
        return (struct amount){spmd_memref_length(flow, measure),
                               handle(flow, measure->type->element)};
    return (struct amount){spmd_number_of(flow, spmd_operand_for(op, count), op),
                           spmd_number_of(flow, spmd_operand_for(op, type), op)};
}

static struct amount select_amount(struct flow *flow, struct expr *condition, struct amount then,
                                   struct amount otherwise)
{
    return (struct amount){spmd_select(flow->pool, condition, then.count, otherwise.count),
                           spmd_select(flow->pool, condition, then.type, otherwise.type)};
}

static struct expr *bytes_in(struct flow *flow, struct amount amount)
{
    const struct spmd_type *type = amount.type->kind == EXPR_CONSTANT ? amount.type->data : NULL;
    struct expr *each = type && type->size >= 0 ? spmd_integer_expr(flow->pool, 64, type->size)
                                                : spmd_retype(flow->pool, amount.type, 64);
    return spmd_binary(flow->pool, OP_MULI, amount.count, each);
}

static struct expr *is_root(struct flow *flow, const struct spmd_op *op, const struct comm *comm)
{
    struct expr *root = operand(flow, op, ROLE_ROOT);
    return root ? spmd_compare(flow->pool, CMP_EQ, rank_in(flow, comm), root)
                : spmd_truth_expr(flow->pool, true);
}

/* Of the two amounts of a gather, scatter or all-to-all, one may be ignored on a process: the
 * root's side away from the root, and the other side in place. The rest must all be equal. */
static struct amount balance_amounts(struct flow *flow, const struct spmd_op *op,
                                     struct collective *collective, struct amount sent)
{
    struct expr_pool *pool = flow->pool;
    struct amount received = amount_of(flow, op, ROLE_RECV_COUNT, ROLE_RECV_DATATYPE);
    struct amount roots = op->kind == OP_SCATTER ? sent : received;
    struct amount others = op->kind == OP_SCATTER ? received : sent;
    struct expr *at_root = is_root(flow, op, collective->comm);
    if (spmd_buffer_address(flow, spmd_operand_for(op, ROLE_SEND)) ==
        spmd_buffer_address(flow, spmd_operand_for(op, ROLE_RECV)))
        return select_amount(flow, at_root, roots, others);
    struct expr *zero = spmd_integer_expr(pool, 64, 0);
    struct expr *same_type =
        spmd_select(pool, spmd_compare(pool, CMP_EQ, others.count, zero),
                    spmd_truth_expr(pool, true), spmd_same_address(pool, roots.type, others.type));
    struct expr *equal =
        spmd_and(pool, spmd_compare(pool, CMP_EQ, roots.count, others.count), same_type);
    collective->arguments[ARGUMENT_BALANCE] = spmd_and(pool, at_root, spmd_not(pool, equal));
    return others;
}

static void set_amount(struct flow *flow, const struct spmd_op *op, struct collective *collective)
{
    struct amount amount = amount_of(flow, op, ROLE_COUNT, ROLE_DATATYPE);
    if (spmd_operand_for(op, ROLE_RECV_COUNT))
        amount = balance_amounts(flow, op, collective, amount);
    collective->arguments[ARGUMENT_COUNT] = amount.count;
    /* Nothing of one type is nothing of another. */
    collective->arguments[ARGUMENT_TYPE] = expr_is_zero(amount.count) ? amount.count : amount.type;
}

static void write_result(struct flow *flow, const struct spmd_op *op, struct collective *collective,
                         struct expr *history)
{
    struct expr_pool *pool = flow->pool;
    const struct comm *comm = collective->comm;
    bool has_two_counts = spmd_operand_for(op, ROLE_RECV_COUNT) != NULL;
    struct expr *bytes =
        bytes_in(flow, has_two_counts ? amount_of(flow, op, ROLE_RECV_COUNT, ROLE_RECV_DATATYPE)
                                      : amount_of(flow, op, ROLE_COUNT, ROLE_DATATYPE));
    if (has_two_counts && op->kind != OP_SCATTER)
        bytes = spmd_binary(pool, OP_MULI, bytes, spmd_widen(pool, size_of(flow, comm)));
    struct access access = spmd_buffer_access(flow, spmd_operand_for(op, ROLE_RECV), bytes, op);
    /* Pointers that are copied along still point where they did, on the process that they are from.
     */
    struct access source = spmd_buffer_access(flow, spmd_operand_for(op, ROLE_SEND), bytes, op);
    bool copies = source.address->targets && !collective->arguments[ARGUMENT_OPERATOR];
    struct expr *sent = copies ? spmd_load(&flow->memory, source) : pool->undefined;
    const struct targets *targets = sent->targets;
    if (!op_has_trait(op, SHARES_RESULT) || comm->kind != COMM_ORDINARY) {
        /* Some processes get nothing, and keep what they had. */
        if (op->kind == OP_REDUCE || op->kind == OP_GATHER || op->kind == OP_EXSCAN)
            access.extent = spmd_both(pool, access.extent, bytes);
        spmd_store(&flow->memory, access, spmd_seed_expr(pool, SEED_COLLECTIVE, op, 0, targets));
        return;
    }
    collective->result = spmd_intern_expr(
        pool, (struct expr_parts){
                  .kind = EXPR_SHARED, .data = comm->group, .targets = targets, OPERANDS(history)});
    if (op->kind == OP_BCAST && copies)
        spmd_note_broadcast(pool, collective->result, is_root(flow, op, comm), sent);
    if (!collective->result->origin)
        collective->result->origin = spmd_result_for(op, ROLE_ERROR);
    spmd_fill_buffer(flow, spmd_operand_for(op, ROLE_RECV), bytes, collective->result, op);
}

/* 0 on the processes that a strided split takes, and -1 on the others. */
static struct expr *strided_colour(struct flow *flow, const struct collective *collective)
{
    struct expr_pool *pool = flow->pool;
    struct expr *stride = collective->arguments[ARGUMENT_STRIDE];
    struct expr *size = collective->arguments[ARGUMENT_TEAM_SIZE];
    struct expr *past = spmd_binary(pool, OP_SUBI, rank_in(flow, collective->comm),
                                    collective->arguments[ARGUMENT_START]);
    struct expr *is_member = spmd_intern_expr(
        pool, (struct expr_parts){.kind = EXPR_FUNCTION, .width = 1, OPERANDS(past, stride, size)});
    if (stride->low > 0) {
        struct expr *rest = spmd_binary(pool, OP_REMSI, past, stride);
        struct expr *position = spmd_binary(pool, OP_DIVSI, past, stride);
        is_member = spmd_and(pool, spmd_compare(pool, CMP_SGE, past, integer(flow, 0)),
                             spmd_and(pool, spmd_compare(pool, CMP_EQ, rest, integer(flow, 0)),
                                      spmd_compare(pool, CMP_SLT, position, size)));
    }
    return spmd_select(pool, is_member, integer(flow, 0), integer(flow, -1));
}

static struct expr *new_comm(struct flow *flow, const struct spmd_op *op,
                             const struct collective *collective, struct expr *history)
{
    struct comm_table *comms = &flow->result->comms;
    struct expr *colour = op->kind == OP_COMM_SPLIT_STRIDED ? strided_colour(flow, collective)
                                                            : operand(flow, op, ROLE_COLOUR);
    if (collective->comm->kind == COMM_ORDINARY)
        return spmd_child_comm(comms, collective->comm, history, colour);
    if (!colour)
        return collective->comm->name;
    return spmd_select(flow->pool, spmd_compare(flow->pool, CMP_SLT, colour, integer(flow, 0)),
                       spmd_special_comm(comms, COMM_NULL), collective->comm->name);
}

static void follow_allocation(struct flow *flow, const struct spmd_op *op, struct expr *bytes)
{
    const struct spmd_value *old = spmd_operand_for(op, ROLE_BUFFER);
    struct expr *fill = flow->pool->undefined;
    if (old && bytes)
        fill = spmd_load(&flow->memory, spmd_buffer_access(flow, old, NULL, op));
    if (old)
        spmd_free_object(flow, spmd_buffer_address(flow, old));
    if (bytes)
        give(flow, op, ROLE_BUFFER,
             spmd_buffer_at(flow, op_result(op, 0)->type,
                            spmd_allocate_object(flow, op, bytes, fill), bytes));
}

static void follow_collective(struct flow *flow, const struct spmd_op *op, const struct comm *comm)
{
    struct collective *collective = NEW(flow->arena, struct collective);
    *collective = (struct collective){
        .comm = comm,
        .is_blocking = spmd_is_blocking(op) || flow->rules[spmd_model_of(op)] == RULES_NCCL,
        .arguments = {[ARGUMENT_ROOT] = operand(flow, op, ROLE_ROOT),
                      [ARGUMENT_OPERATOR] = operand(flow, op, ROLE_REDUCE_OP),
                      [ARGUMENT_BYTES] = operand(flow, op, ROLE_BYTES),
                      [ARGUMENT_START] = operand(flow, op, ROLE_START),
                      [ARGUMENT_STRIDE] = operand(flow, op, ROLE_STRIDE),
                      [ARGUMENT_TEAM_SIZE] = operand(flow, op, ROLE_TEAM_SIZE)}};
    struct item *item = spmd_new_item(flow, ITEM_COLLECTIVE, op);
    item->collective = collective;
    if (comm->kind == COMM_ORDINARY)
        spmd_advance_history(
            flow, spmd_both(flow->pool, comm->name, spmd_integer_expr(flow->pool, 16, op->kind)));
    if (spmd_operand_for(op, ROLE_RECV)) {
        set_amount(flow, op, collective);
        write_result(flow, op, collective, flow->history);
    } else if (spmd_result_for(op, ROLE_COMM)) {
        collective->result = new_comm(flow, op, collective, flow->history);
        give(flow, op, ROLE_COMM, collective->result);
    } else {
        follow_allocation(flow, op, collective->arguments[ARGUMENT_BYTES]);
    }
    if (comm->kind == COMM_ORDINARY)
        spmd_add_item(flow, item);
}

/* Binds every result to what it is unless the operation says more: success, or a multi-value. */
static void give_defaults(struct flow *flow, const struct spmd_op *op)
{
    enum seed seed = op->kind == OP_WTIME || op->kind == OP_DEVICE ? SEED_EXTERNAL
                     : op_has_trait(op, MESSAGE)                   ? SEED_RECEIVED
                                                                   : SEED_COMPLETION;
    for (uint32_t i = 0; i < op->result_count; i++) {
        enum role role = spmd_result_role(op, i);
        const struct spmd_value *result = op_result(op, i);
        if (role == ROLE_ERROR)
            spmd_bind(flow, result, spmd_integer_expr(flow->pool, 0, 0));
        else if (role != ROLE_COMM && role != ROLE_BUFFER && op->kind != OP_RANK &&
                 op->kind != OP_SIZE && op->kind != OP_COMM_IS_NULL)
            spmd_bind(flow, result,
                      spmd_seed_expr(flow->pool, seed, op, tracked_width(result->type), NULL));
    }
}

static void follow_on_comm(struct flow *flow, const struct spmd_op *op, const void *name);

/* A communicator that was chosen among others is a branch over them. */
static bool branch_over_comms(struct flow *flow, const struct spmd_op *op, struct expr *name)
{
    const struct expr *chooser = name;
    unsigned depth = 0;
    for (; chooser->kind == EXPR_SELECT; depth++)
        chooser = chooser->operands[chooser->operands[1]->kind == EXPR_SELECT ? 1 : 2];
    if (!depth || depth > COMM_SELECTION_DEPTH)
        return false;
    const struct arm arms[] = {
        {.condition = name->operands[0], .follow = follow_on_comm, .data = name->operands[1]},
        {.follow = follow_on_comm, .data = name->operands[2]}};
    spmd_follow_arms(flow, op, arms, COUNT_OF(arms));
    return true;
}

static void follow_on_comm(struct flow *flow, const struct spmd_op *op, const void *name)
{
    struct expr *value = spmd_refine(flow->pool, (struct expr *)name);
    if (branch_over_comms(flow, op, value))
        return;
    if (value->kind == EXPR_UNDEFINED)
        value = spmd_seed_expr(flow->pool, SEED_UNINITIALISED, op, 0, NULL);
    const struct comm *comm = spmd_comm_of(&flow->result->comms, value);
    give_defaults(flow, op);
    if (op->kind == OP_RANK)
        give(flow, op, ROLE_INTEGER, rank_in(flow, comm));
    else if (op->kind == OP_SIZE)
        give(flow, op, ROLE_INTEGER, size_of(flow, comm));
    else if (op->kind == OP_COMM_IS_NULL)
        give(flow, op, ROLE_FLAG, is_null(flow, comm));
    else
        follow_collective(flow, op, comm);
}

/* Messages, waits and tests. */
static void write_multi_values(struct flow *flow, const struct spmd_op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++) {
        enum role role = spmd_operand_role(op, i);
        struct expr *bytes = NULL;
        if (role == ROLE_RECV) {
            bytes = bytes_in(flow, op->kind == OP_RECV
                                       ? amount_of(flow, op, ROLE_COUNT, ROLE_DATATYPE)
                                       : amount_of(flow, op, ROLE_RECV_COUNT, ROLE_RECV_DATATYPE));
        } else if (role == ROLE_REQUESTS || role == ROLE_STATUSES || role == ROLE_INDICES) {
            enum role element = role == ROLE_REQUESTS   ? ROLE_REQUEST
                                : role == ROLE_STATUSES ? ROLE_STATUS
                                                        : ROLE_INTEGER;
            struct expr *count = spmd_widen(flow->pool, operand(flow, op, ROLE_REQUEST_COUNT));
            bytes = bytes_in(
                flow, (struct amount){
                          count, handle(flow, spmd_role_type(flow->module->context, element))});
        } else {
            continue;
        }
        struct access access = spmd_buffer_access(flow, op_operand(op, i), bytes, op);
        /* A message may be shorter than the buffer. */
        access.extent = bytes;
        spmd_store(&flow->memory, access,
                   spmd_seed_expr(flow->pool, role == ROLE_RECV ? SEED_RECEIVED : SEED_COMPLETION,
                                  op, 0, NULL));
    }
}

/* The result of an operation that gives the same on all processes, or NULL for any other. */
static struct expr *constant_of(struct flow *flow, const struct spmd_op *op)
{
    struct comm_table *comms = &flow->result->comms;
    if (op->kind == OP_COMM_WORLD)
        return spmd_world_comm(comms, spmd_model_of(op));
    if (op->kind == OP_COMM_SELF || op->kind == OP_COMM_NULL)
        return spmd_special_comm(comms, op->kind == OP_COMM_SELF ? COMM_SELF : COMM_NULL);
    if (op->kind == OP_DATATYPE)
        return handle(flow, op_attr(op, "typeAttr")->type);
    if (op->kind == OP_REDUCE_OP)
        return handle(flow, op_attr(op, "stringAttr")->text);
    return NULL;
}

void spmd_follow_spmd(struct flow *flow, const struct spmd_op *op)
{
    struct expr *constant = constant_of(flow, op);
    const struct spmd_value *comm = spmd_operand_for(op, ROLE_COMM);
    if (constant) {
        spmd_bind(flow, op_result(op, 0), constant);
    } else if (op_has_trait(op, ENDS_PATH)) {
        spmd_end_path(flow, ITEM_ABORT, op);
    } else if (op_has_trait(op, COLLECTIVE) || op->kind == OP_RANK || op->kind == OP_SIZE ||
               op->kind == OP_COMM_IS_NULL) {
        follow_on_comm(flow, op,
                       comm ? spmd_expr_of(flow, comm)
                            : spmd_world_comm(&flow->result->comms, spmd_model_of(op)));
    } else {
        if (op_has_trait(op, MESSAGE))
            spmd_map_put(flow->arena, &flow->result->messages, op->id, op);
        give_defaults(flow, op);
        write_multi_values(flow, op);
    }
}
