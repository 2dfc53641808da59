/* Collectives: what the members must agree on, what they get, and the item. */
#include "analyses/flow/communication.h"
#include "analyses/flow/packing.h"
#include "analyses/flow/threads.h"

static struct amount select_amount(struct flow *flow, struct expr *condition, struct amount then,
                                   struct amount otherwise)
{
    return (struct amount){spmd_select(flow->pool, condition, then.count, otherwise.count),
                           spmd_select(flow->pool, condition, then.type, otherwise.type)};
}

static struct expr *is_root(struct flow *flow, const struct spmd_op *op, const struct comm *comm)
{
    struct expr *root = spmd_role_expr(flow, op, ROLE_ROOT);
    return root ? spmd_compare(flow->pool, CMP_EQ, spmd_rank_in_comm(flow, comm), root)
                : spmd_truth_expr(flow->pool, true);
}

static struct expr *is_in_place(struct flow *flow, const struct spmd_op *op)
{
    struct expr *send = spmd_buffer_address(flow, spmd_operand_for(op, ROLE_SEND));
    struct expr *recv = spmd_buffer_address(flow, spmd_operand_for(op, ROLE_RECV));
    if (send->kind != EXPR_SELECT && recv->kind != EXPR_SELECT)
        return spmd_truth_expr(flow->pool, send == recv);
    const struct expr *chosen = send->kind == EXPR_SELECT ? send : recv;
    const struct expr *other = chosen == send ? recv : send;
    return spmd_select(flow->pool, chosen->operands[0],
                       spmd_truth_expr(flow->pool, chosen->operands[1] == other),
                       spmd_truth_expr(flow->pool, chosen->operands[2] == other));
}

/* Of the two amounts of a gather, scatter or all-to-all, one may be ignored on a process: the
 * root's side away from the root, and the other side in place. The rest must all be equal. */
static struct amount balance_amounts(struct flow *flow, const struct spmd_op *op,
                                     struct collective *collective, struct amount sent)
{
    struct expr_pool *pool = flow->pool;
    struct amount received =
        spmd_signature_of(flow, spmd_data_of(flow, op, ROLE_RECV_COUNT, ROLE_RECV_DATATYPE));
    struct amount roots = op->kind == OP_SCATTER ? sent : received;
    struct amount others = op->kind == OP_SCATTER ? received : sent;
    struct expr *at_root = is_root(flow, op, collective->comm);
    struct expr *in_place = spmd_and(pool, is_in_place(flow, op), at_root);
    struct expr *zero = spmd_integer_expr(pool, 64, 0);
    struct expr *same_type =
        spmd_select(pool, spmd_compare(pool, CMP_EQ, others.count, zero),
                    spmd_truth_expr(pool, true), spmd_same_address(pool, roots.type, others.type));
    struct expr *equal =
        spmd_and(pool, spmd_compare(pool, CMP_EQ, roots.count, others.count), same_type);
    collective->arguments[ARGUMENT_BALANCE] =
        spmd_and(pool, spmd_not(pool, in_place), spmd_and(pool, at_root, spmd_not(pool, equal)));
    return select_amount(flow, in_place, roots, others);
}

static void set_amount(struct flow *flow, const struct spmd_op *op, struct collective *collective)
{
    struct amount amount =
        spmd_signature_of(flow, spmd_data_of(flow, op, ROLE_COUNT, ROLE_DATATYPE));
    if (spmd_operand_for(op, ROLE_RECV_COUNT))
        amount = balance_amounts(flow, op, collective, amount);
    collective->arguments[ARGUMENT_COUNT] = amount.count;
    /* Nothing of one type is nothing of another. */
    collective->arguments[ARGUMENT_TYPE] = expr_is_zero(amount.count) ? amount.count : amount.type;
}

static bool shares_result(const struct spmd_op *op, const struct collective *collective)
{
    return op_has_trait(op, SHARES_RESULT) && collective->comm->kind == COMM_ORDINARY;
}

static struct expr *result_of(struct flow *flow, const struct spmd_op *op,
                              struct collective *collective, const struct targets *targets)
{
    if (!shares_result(op, collective))
        return spmd_seed_expr(flow->pool, SEED_COLLECTIVE, op, 0, targets);
    collective->result =
        spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_SHARED,
                                                         .data = collective->comm->group,
                                                         .targets = targets,
                                                         OPERANDS(flow->history)});
    if (!collective->result->origin)
        collective->result->origin = spmd_result_for(op, ROLE_ERROR);
    return collective->result;
}

static void write_result(struct flow *flow, const struct spmd_op *op, struct collective *collective)
{
    struct expr_pool *pool = flow->pool;
    const struct spmd_value *recv = spmd_operand_for(op, ROLE_RECV);
    bool has_two_counts = spmd_operand_for(op, ROLE_RECV_COUNT) != NULL;
    struct amount amount = has_two_counts
                               ? spmd_data_of(flow, op, ROLE_RECV_COUNT, ROLE_RECV_DATATYPE)
                               : spmd_data_of(flow, op, ROLE_COUNT, ROLE_DATATYPE);
    if (has_two_counts && op->kind != OP_SCATTER && op->kind != OP_SCATTERV)
        amount.count = spmd_binary(pool, OP_MULI, amount.count,
                                   spmd_widen(pool, spmd_size_of_comm(flow, collective->comm)));
    /* Pointers that are copied along still point where they did, on the process that they are from.
     */
    struct access source = spmd_data_access(flow, op, spmd_operand_for(op, ROLE_SEND), amount);
    bool copies = source.address->targets && !collective->arguments[ARGUMENT_OPERATOR];
    struct expr *sent = copies ? spmd_load(&flow->memory, source) : pool->undefined;
    struct expr *result = result_of(flow, op, collective, spmd_sent_targets(flow, sent->targets));
    if (shares_result(op, collective)) {
        struct expr *bytes = op->kind == OP_BCAST && copies ? spmd_dense_bytes(flow, amount) : NULL;
        if (bytes) {
            struct expr *at_root = is_root(flow, op, collective->comm);
            spmd_note_sending(flow, source.address, result, at_root);
            spmd_note_broadcast(pool, result, at_root, sent);
        }
        spmd_write_data(flow, op, recv, amount, result);
        if (bytes && recv->type->kind != TYPE_MEMREF)
            spmd_note_delivery(flow, spmd_buffer_address(flow, recv), bytes, result);
        return;
    }
    struct access access = spmd_data_access(flow, op, recv, amount);
    /* Some processes get nothing, and keep what they had. */
    if (op->kind == OP_REDUCE || op->kind == OP_GATHER || op->kind == OP_EXSCAN)
        access.extent = spmd_both(pool, access.extent, amount.count);
    if (!expr_is_zero(access.address))
        spmd_store(&flow->memory, access, result);
}

/* With a count for each process, which bytes are written depends on the arrays. */
static void write_scattered_result(struct flow *flow, const struct spmd_op *op,
                                   struct collective *collective)
{
    struct expr *layout = spmd_role_expr(flow, op, ROLE_RECV_DATATYPE);
    struct expr *size = spmd_size_of_comm(flow, collective->comm);
    for (uint32_t i = 0; i < op->operand_count && shares_result(op, collective); i++) {
        enum role role = spmd_operand_role(op, i);
        if (role == ROLE_RECV_COUNTS || role == ROLE_RECV_DISPLACEMENTS)
            layout =
                spmd_both(flow->pool, layout,
                          spmd_load(&flow->memory, spmd_array_access(flow, op, op_operand(op, i),
                                                                     size, sizeof(int32_t))));
    }
    struct access access = spmd_buffer_access(flow, spmd_operand_for(op, ROLE_RECV), NULL, op);
    access.extent = spmd_both(flow->pool, access.extent, layout);
    if (expr_is_zero(access.address))
        return;
    /* A displacement may be negative. */
    if (spmd_operand_for(op, ROLE_RECV_DISPLACEMENTS))
        access.address = spmd_anywhere_around(flow, access.address, NULL, access.extent);
    spmd_store(&flow->memory, access, result_of(flow, op, collective, NULL));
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
        spmd_give(flow, op, ROLE_BUFFER,
                  spmd_buffer_at(flow, op_result(op, 0)->type,
                                 spmd_allocate_object(flow, op, bytes, fill), bytes));
}

static void perform(struct flow *flow, const struct spmd_op *op, struct collective *collective)
{
    bool has_many_counts =
        spmd_operand_for(op, ROLE_COUNTS) || spmd_operand_for(op, ROLE_RECV_COUNTS);
    flow->result->has_per_process_counts |= has_many_counts;
    if (spmd_operand_for(op, ROLE_RECV_COUNTS)) {
        write_scattered_result(flow, op, collective);
    } else if (spmd_operand_for(op, ROLE_RECV)) {
        if (!has_many_counts)
            set_amount(flow, op, collective);
        write_result(flow, op, collective);
    } else if (spmd_result_for(op, ROLE_COMM)) {
        collective->result = spmd_make_comm(flow, op, collective);
        spmd_give(flow, op, ROLE_COMM, collective->result);
    } else {
        follow_allocation(flow, op, collective->arguments[ARGUMENT_BYTES]);
    }
}

void spmd_follow_collective(struct flow *flow, const struct spmd_op *op, const struct comm *comm)
{
    struct collective *collective = NEW(flow->arena, struct collective);
    *collective = (struct collective){
        .comm = comm,
        .is_blocking = spmd_is_blocking(op) || flow->graph->rules[spmd_model_of(op)] == RULES_NCCL,
        .variant = spmd_variant_of(op),
        .arguments = {[ARGUMENT_ROOT] = spmd_role_expr(flow, op, ROLE_ROOT),
                      [ARGUMENT_OPERATOR] = spmd_role_expr(flow, op, ROLE_REDUCE_OP),
                      [ARGUMENT_BYTES] = spmd_role_expr(flow, op, ROLE_BYTES),
                      [ARGUMENT_START] = spmd_role_expr(flow, op, ROLE_START),
                      [ARGUMENT_STRIDE] = spmd_role_expr(flow, op, ROLE_STRIDE),
                      [ARGUMENT_TEAM_SIZE] = spmd_role_expr(flow, op, ROLE_TEAM_SIZE)}};
    if (comm->kind != COMM_NULL)
        spmd_log_deed(flow, (struct deed){.kind = DEED_COLLECTIVE, .op = op, .comm = comm});
    if (spmd_result_for(op, ROLE_COMM))
        comm = collective->comm = spmd_prepare_maker(flow, op, collective);
    struct item *item = spmd_new_item(flow, ITEM_COLLECTIVE, op);
    item->collective = collective;
    if (comm->kind == COMM_ORDINARY)
        spmd_advance_history(
            flow, spmd_both(flow->pool, comm->name, spmd_integer_expr(flow->pool, 16, op->kind)));
    perform(flow, op, collective);
    if (comm->kind == COMM_ORDINARY)
        spmd_add_item(flow, item);
}
