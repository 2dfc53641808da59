/* Operations of the spmd dialect: which file follows each, and messages and requests. */
#include "analyses/flow/communication.h"

enum {
    COMM_SELECTION_DEPTH = 4,
};

struct expr *spmd_role_expr(struct flow *flow, const struct spmd_op *op, enum role role)
{
    const struct spmd_value *value = spmd_operand_for(op, role);
    return value ? spmd_number_of(flow, value, op) : NULL;
}

void spmd_give(struct flow *flow, const struct spmd_op *op, enum role role, struct expr *value)
{
    spmd_bind(flow, spmd_result_for(op, role), value);
}

struct expr *spmd_derive(struct flow *flow, const void *what, uint32_t width, struct expr *first,
                         struct expr *second)
{
    struct expr *operands[] = {first, second};
    return spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                            .data = what,
                                                            .width = width,
                                                            .operands = operands,
                                                            .count = second ? 2 : 1});
}

struct access spmd_array_access(struct flow *flow, const struct spmd_op *op,
                                const struct spmd_value *array, struct expr *count,
                                int64_t element_size)
{
    struct expr *bytes = spmd_binary(flow->pool, OP_MULI, spmd_widen(flow->pool, count),
                                     spmd_integer_expr(flow->pool, 64, element_size));
    return spmd_buffer_access(flow, array, bytes, op);
}

struct access spmd_integer_at(struct flow *flow, const struct spmd_op *op, uint32_t operand,
                              uint32_t index)
{
    struct expr *offset = spmd_integer_expr(flow->pool, 64, index * (int64_t)sizeof(int32_t));
    struct expr *array = spmd_buffer_address(flow, op_operand(op, operand));
    return (struct access){spmd_offset_pointer(flow->pool, array, offset), sizeof(int32_t), NULL,
                           op};
}

/* Binds each result that is still open to success, or to a multi-value. */
static void give_defaults(struct flow *flow, const struct spmd_op *op)
{
    enum seed seed = op->kind == OP_WTIME || op->kind == OP_DEVICE ? SEED_EXTERNAL
                     : op_has_trait(op, MESSAGE)                   ? SEED_RECEIVED
                                                                   : SEED_COMPLETION;
    for (uint32_t i = 0; i < op->result_count; i++) {
        const struct spmd_value *result = op_result(op, i);
        if (spmd_result_role(op, i) == ROLE_ERROR)
            spmd_bind(flow, result, spmd_integer_expr(flow->pool, 0, 0));
        else if (!flow->values[result->id])
            spmd_bind(flow, result,
                      spmd_seed_expr(flow->pool, seed, op, tracked_width(result->type), NULL));
    }
}

static void forget_results(struct flow *flow, const struct spmd_op *op)
{
    for (uint32_t i = 0; i < op->result_count; i++)
        flow->values[op_result(op, i)->id] = NULL;
}

/* The user's word that the members hold equal bytes. */
static void assume_same(struct flow *flow, const struct spmd_op *op, const struct comm *comm)
{
    if (comm->kind != COMM_ORDINARY)
        return;
    struct access access = spmd_buffer_access(flow, spmd_operand_for(op, ROLE_BUFFER),
                                              spmd_role_expr(flow, op, ROLE_BYTES), op);
    struct expr *held = spmd_load(&flow->memory, access);
    struct expr *same = spmd_fresh_expr(
        flow->pool,
        (struct expr_parts){.kind = EXPR_SHARED, .data = comm->group, .targets = held->targets});
    spmd_fill_buffer(flow, spmd_operand_for(op, ROLE_BUFFER), spmd_role_expr(flow, op, ROLE_BYTES),
                     same, op);
}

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
        {.condition = name->operands[0], .follow = spmd_follow_on_comm, .data = name->operands[1]},
        {.follow = spmd_follow_on_comm, .data = name->operands[2]}};
    spmd_follow_arms(flow, op, arms, COUNT_OF(arms));
    return true;
}

void spmd_follow_on_comm(struct flow *flow, const struct spmd_op *op, const void *name)
{
    struct expr *value = spmd_refine(flow->pool, (struct expr *)name);
    if (branch_over_comms(flow, op, value))
        return;
    if (value->kind == EXPR_UNDEFINED)
        value = spmd_seed_expr(flow->pool, SEED_UNINITIALISED, op, 0, NULL);
    const struct comm *comm = spmd_comm_of(&flow->result->comms, value);
    forget_results(flow, op);
    if (op->kind == OP_TASK_CREATE) {
        spmd_create_tiles(flow, op, comm);
        return;
    }
    if (op_has_trait(op, COLLECTIVE))
        spmd_follow_collective(flow, op, comm);
    else if (op->kind == OP_ASSUME_SAME)
        assume_same(flow, op, comm);
    else if (!spmd_query_comm(flow, op, comm))
        spmd_query_grid(flow, op, comm);
    give_defaults(flow, op);
}

static void receive(struct flow *flow, const struct spmd_op *op, const struct spmd_value *buffer)
{
    struct amount amount = op->kind == OP_RECV
                               ? spmd_data_of(flow, op, ROLE_COUNT, ROLE_DATATYPE)
                               : spmd_data_of(flow, op, ROLE_RECV_COUNT, ROLE_RECV_DATATYPE);
    struct access access = spmd_data_access(flow, op, buffer, amount);
    /* A message may be shorter than the buffer. */
    access.extent = spmd_both(flow->pool, access.extent, amount.count);
    if (spmd_has_flag(op, "isPersistent"))
        spmd_expose_memory(&flow->memory, access);
    spmd_store(&flow->memory, access, spmd_seed_expr(flow->pool, SEED_RECEIVED, op, 0, NULL));
}

/* Messages, waits and tests. */
static void write_multi_values(struct flow *flow, const struct spmd_op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++) {
        enum role role = spmd_operand_role(op, i);
        if (role == ROLE_RECV)
            receive(flow, op, op_operand(op, i));
        if (role != ROLE_REQUESTS && role != ROLE_STATUSES && role != ROLE_INDICES)
            continue;
        enum role element = role == ROLE_REQUESTS   ? ROLE_REQUEST
                            : role == ROLE_STATUSES ? ROLE_STATUS
                                                    : ROLE_INTEGER;
        struct expr *count = spmd_role_expr(flow, op, ROLE_REQUEST_COUNT);
        struct access access =
            spmd_array_access(flow, op, op_operand(op, i), count,
                              spmd_role_type(flow->module->context, element)->size);
        access.extent = count;
        spmd_store(&flow->memory, access, spmd_seed_expr(flow->pool, SEED_COMPLETION, op, 0, NULL));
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
        return spmd_constant_handle(flow, op_attr(op, "typeAttr")->type);
    if (op->kind == OP_REDUCE_OP)
        return spmd_constant_handle(flow, op_attr(op, "stringAttr")->text);
    return NULL;
}

static void follow_locally(struct flow *flow, const struct spmd_op *op)
{
    forget_results(flow, op);
    if (op_has_trait(op, MESSAGE))
        spmd_map_put(flow->arena, &flow->result->messages, op->id, op);
    if (op->kind == OP_DIMS_CREATE)
        spmd_follow_dims_create(flow, op);
    else if (!spmd_follow_datatype(flow, op) && !spmd_follow_group(flow, op))
        write_multi_values(flow, op);
    give_defaults(flow, op);
}

void spmd_follow_spmd(struct flow *flow, const struct spmd_op *op)
{
    struct expr *constant = constant_of(flow, op);
    const struct spmd_value *comm = spmd_operand_for(op, ROLE_COMM);
    /* Converted calls of MPI make promises too, which are not the user's. */
    if ((op->kind == OP_ASSUME_SAME && strncmp(spmd_display_name(op), "MPI_", 4) != 0) ||
        op_attr(op, "spmd.is_annotation"))
        spmd_map_put(flow->arena, &flow->result->annotations, op->id, op);
    if (constant)
        spmd_bind(flow, op_result(op, 0), constant);
    else if (op->kind == OP_TO_CODE || op->kind == OP_FROM_CODE)
        spmd_follow_code(flow, op);
    else if (op_has_trait(op, ENDS_PATH))
        spmd_end_path(flow, ITEM_ABORT, op);
    else if (comm && !op_has_trait(op, MESSAGE))
        spmd_follow_on_comm(flow, op, spmd_expr_of(flow, comm));
    else if (op_has_trait(op, COLLECTIVE))
        spmd_follow_on_comm(flow, op, spmd_world_comm(&flow->result->comms, spmd_model_of(op)));
    else
        follow_locally(flow, op);
}
