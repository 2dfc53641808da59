/* `spmd` operations as calls of a target's run time.
 *
 * The arguments follow the operation's roles, with three changes: a buffer carries its count and
 * datatype, configurations are left out as are streams where the target has none, and an operation
 * that may be non-blocking ends with its form. The first result is returned and the others come
 * back through pointers. A failure stops the program, so every error result is 0. */
#include "lowering/communication.h"

#include "analyses/findings.h"

#include <inttypes.h>

static const char *const function_names[OP_KIND_COUNT] = {
    [OP_INIT] = "init",
    [OP_FINALIZE] = "finalize",
    [OP_ABORT] = "abort",
    [OP_COMM_WORLD] = "world",
    [OP_COMM_SELF] = "self",
    [OP_RANK] = "rank",
    [OP_SIZE] = "size",
    [OP_DEVICE] = "device",
    [OP_COMM_SPLIT] = "split",
    [OP_COMM_SPLIT_STRIDED] = "split_strided",
    [OP_COMM_DUP] = "duplicate",
    [OP_COMM_DESTROY] = "destroy",
    [OP_MALLOC] = "malloc",
    [OP_REALLOC] = "realloc",
    [OP_FREE] = "free",
    [OP_BARRIER] = "barrier",
    [OP_BCAST] = "bcast",
    [OP_REDUCE] = "reduce",
    [OP_ALLREDUCE] = "allreduce",
    [OP_SCAN] = "scan",
    [OP_EXSCAN] = "exscan",
    [OP_REDUCE_SCATTER] = "reduce_scatter",
    [OP_SCATTER] = "scatter",
    [OP_GATHER] = "gather",
    [OP_ALLGATHER] = "allgather",
    [OP_ALLTOALL] = "alltoall",
    [OP_SEND] = "send",
    [OP_RECV] = "recv",
    [OP_SENDRECV] = "sendrecv",
    [OP_WAIT] = "wait",
    [OP_WAIT_STATUS] = "wait",
    [OP_WAIT_ALL] = "wait_all",
    [OP_TEST_ALL] = "test_all",
    [OP_WAIT_ANY] = "wait_any",
    [OP_TEST_ANY] = "test_any",
    [OP_WAIT_SOME] = "wait_some",
    [OP_TEST_SOME] = "test_some",
    [OP_WTIME] = "time",
    [OP_REQUEST_FREE] = "release_request",
};

/* What is the same on every target, as a format for its operands. */
static const char *const shared_expressions[OP_KIND_COUNT] = {
    [OP_COMM_NULL] = "NULL",
    [OP_REQUEST_NULL] = "NULL",
    [OP_COMM_IS_NULL] = "%s == NULL",
    [OP_REQUEST_IS_NULL] = "%s == NULL",
    [OP_STATUS_SOURCE] = "%s.source",
    [OP_REQUEST_IS_PERSISTENT] = "((void)%s, false)",
    [OP_STATUS_CANCELLED] = "%s.is_cancelled != 0",
    [OP_STATUS_TAG] = "%s.tag",
    [OP_STATUS_COUNT] = "spmd_status_count(%s, %s)",
};

/* The type of the values that the operation moves, where the IR shows it. */
static const struct spmd_type *moved_type(const struct spmd_op *op)
{
    const struct spmd_value *measure = spmd_measuring_buffer(op);
    if (measure)
        return measure->type->element;
    const struct spmd_op *origin = defining_op(spmd_operand_for(op, ROLE_DATATYPE));
    return origin && origin->kind == OP_DATATYPE ? op_attr(origin, "typeAttr")->type : NULL;
}

static void check_reduction(struct emitter *emitter, const struct spmd_op *op,
                            const struct spmd_value *reduction)
{
    const struct spmd_type *type = moved_type(op);
    const struct spmd_op *origin = defining_op(reduction);
    enum reduce_operator known =
        origin && origin->kind == OP_REDUCE_OP ? spmd_reduce_operator_of(origin) : REDUCE_SUM;
    if (type && !spmd_is_library_number(type))
        spmd_refuse_op(emitter, "values of type '%s' cannot be reduced",
                       spmd_spell_ir_type(emitter, type));
    else if (type && type->kind == TYPE_FLOAT && known > REDUCE_MAX && known != REDUCE_UNKNOWN)
        spmd_refuse_op(emitter, "the operator %s needs integers, not '%s'",
                       spmd_reduce_operator_name(known), spmd_spell_ir_type(emitter, type));
}

static const char *spell_data_buffer(struct emitter *emitter, const struct spmd_op *op,
                                     const struct spmd_value *buffer, bool is_received)
{
    const struct spmd_value *measure = spmd_measuring_buffer(op);
    if (measure)
        return spmd_spell_buffer(emitter, buffer,
                                 spmd_spell_amount(emitter, spmd_element_count(emitter, measure)),
                                 spmd_spell_datatype(emitter, measure->type->element));
    bool has_own = is_received && spmd_operand_for(op, ROLE_RECV_COUNT);
    const struct spmd_value *count = spmd_operand_for(op, has_own ? ROLE_RECV_COUNT : ROLE_COUNT);
    const struct spmd_value *type =
        spmd_operand_for(op, has_own ? ROLE_RECV_DATATYPE : ROLE_DATATYPE);
    return spmd_spell_buffer(emitter, buffer, spmd_spell_c_value(emitter, count),
                             spmd_spell_c_value(emitter, type));
}

/* NULL for an operand that is no argument of its own. */
static const char *spell_role(struct emitter *emitter, const struct spmd_op *op, uint32_t index)
{
    const struct spmd_value *value = op_operand(op, index);
    enum role role = spmd_operand_role(op, index);
    switch (role) {
    case ROLE_SEND:
    case ROLE_RECV:
        return spell_data_buffer(emitter, op, value, role == ROLE_RECV);
    case ROLE_COUNT:
    case ROLE_DATATYPE:
    case ROLE_RECV_COUNT:
    case ROLE_RECV_DATATYPE:
    case ROLE_CONFIG:
    case ROLE_STREAM:
        return NULL;
    case ROLE_REQUESTS:
    case ROLE_STATUSES:
    case ROLE_INDICES:
        if (!spmd_is_dense_buffer(value))
            spmd_refuse_op(emitter, "an array of requests, statuses or indices must have no gaps");
        break;
    case ROLE_REDUCE_OP:
        check_reduction(emitter, op, value);
        break;
    default:
        break;
    }
    return spmd_spell_data(emitter, value);
}

/* The model of the operation's handles, where that is seen to be one. */
static uint32_t model_of(const struct emitter *emitter, const struct spmd_op *op)
{
    uint32_t traced = emitter->traced_models ? emitter->traced_models[op->id] : 0;
    uint32_t model = spmd_model_of(op);
    if (!traced || traced >> model & 1)
        return model;
    for (model = 0; !(traced >> model & 1);)
        model++;
    return model;
}

/* Why no one target can be chosen for the operation, or NULL. */
static const char *target_conflict(struct emitter *emitter, const struct spmd_op *op)
{
    uint32_t model = model_of(emitter, op);
    if (model >= emitter->targeted_models)
        return FORMAT(emitter, "--target names no library for its model, %u", model);
    uint32_t traced = emitter->traced_models ? emitter->traced_models[op->id] : 0;
    bool is_stated = op_attr(op, "usedModel") && model == spmd_model_of(op);
    for (uint32_t other = 0; other < MAX_MODELS && !is_stated; other++)
        if (traced >> other & 1 && emitter->targets[other] != emitter->targets[model] &&
            op->operand_count)
            return FORMAT(emitter,
                          "it may be given a handle of %s or of %s; give each its own operation, "
                          "with its 'usedModel'",
                          emitter->targets[model]->name, emitter->targets[other]->name);
    return NULL;
}

/* The models that share a start-up with this one. */
static const char *spell_sibling_models(struct emitter *emitter, uint32_t model)
{
    uint32_t models = 0;
    for (uint32_t i = 0; i < MAX_MODELS; i++)
        if (emitter->targets[i] == emitter->targets[model])
            models |= emitter->used_models & 1U << i;
    return FORMAT(emitter, "0x%" PRIx32, models);
}

static void append_arguments(struct emitter *emitter, const struct spmd_op *op,
                             struct spmd_text *arguments)
{
    uint32_t model = model_of(emitter, op);
    if (op->kind == OP_COMM_WORLD || op->kind == OP_COMM_SELF || op->kind == OP_FINALIZE)
        spmd_append_item(arguments, FORMAT(emitter, "%u", model));
    if (op->kind == OP_INIT || op->kind == OP_FINALIZE)
        spmd_append_item(arguments, spell_sibling_models(emitter, model));
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const char *argument = spell_role(emitter, op, i);
        if (argument)
            spmd_append_item(arguments, argument);
    }
    if (emitter->targets[model]->has_streams &&
        strchr(spmd_op_table[op->kind].operand_roles, ROLE_STREAM)) {
        const struct spmd_value *stream = spmd_operand_for(op, ROLE_STREAM);
        spmd_append_item(arguments, stream ? spmd_spell_c_value(emitter, stream) : "NULL");
    }
    for (uint32_t i = 1; i < op->result_count; i++) {
        if (spmd_result_role(op, i) == ROLE_ERROR)
            continue;
        spmd_emit_variable(emitter, op_result(op, i), NULL);
        spmd_append_item(arguments,
                         FORMAT(emitter, "&%s", spmd_spell_c_value(emitter, op_result(op, i))));
    }
}

static bool has_two_forms(const struct spmd_op *op)
{
    return op_has_trait(op, COLLECTIVE | MESSAGE) &&
           spmd_op_table[op->kind].result_roles[0] == ROLE_REQUEST;
}

/* Whether only a stream could complete the operation. */
static bool is_left_to_stream(const struct spmd_op *op)
{
    const struct spmd_value *request = spmd_result_for(op, ROLE_REQUEST);
    return request && !request->first_use && spmd_operand_for(op, ROLE_STREAM);
}

static bool drives_others(const struct emitter *emitter, const struct target *target)
{
    for (uint32_t model = 0; emitter->driven_models >> model; model++)
        if (emitter->driven_models >> model & 1 && emitter->targets[model] != target)
            return target->drives_in_waits;
    return false;
}

/* Under NCCL's rules the two forms of a collective match, so both must become the same one.
 * And a blocking call would not drive what is pending on another target. */
static bool starts_then_waits(const struct emitter *emitter, const struct spmd_op *op)
{
    uint32_t model = model_of(emitter, op);
    bool must_drive = drives_others(emitter, emitter->targets[model]);
    return (is_left_to_stream(op) && !emitter->targets[model]->has_streams) ||
           (must_drive && has_two_forms(op) && spmd_is_blocking(op)) ||
           (has_two_forms(op) && op_has_trait(op, COLLECTIVE) && spmd_is_blocking(op) &&
            emitter->targets[model]->separates_forms && emitter->rules[model] == RULES_NCCL);
}

static const char *spell_call(struct emitter *emitter, const struct spmd_op *op)
{
    uint32_t model = model_of(emitter, op);
    const struct target *target = emitter->targets[model];
    struct spmd_text arguments = {.arena = emitter->arena};
    append_arguments(emitter, op, &arguments);
    bool waits = starts_then_waits(emitter, op);
    if (has_two_forms(op))
        spmd_append_item(&arguments,
                         spmd_is_blocking(op) && !waits ? "SPMD_BLOCKING" : "SPMD_NONBLOCKING");
    const struct spmd_attr *buffered = op->kind == OP_SEND ? op_attr(op, "isBuffered") : NULL;
    const char *call =
        FORMAT(emitter, "spmd_%s_%s%s(%s)", target->name, function_names[op->kind],
               buffered && buffered->integer ? "_buffered" : "", spmd_finish_text(&arguments));
    return waits ? FORMAT(emitter, "spmd_%s_wait(%s)", target->name, call) : call;
}

static void emit_call(struct emitter *emitter, const struct spmd_op *op)
{
    const struct target *target = emitter->targets[model_of(emitter, op)];
    const char *conflict = target_conflict(emitter, op);
    if (conflict) {
        spmd_refuse_op(emitter, "'%s' cannot be compiled: %s", op_name(op), conflict);
        return;
    }
    const char *refusal = target->refusal ? target->refusal(op) : NULL;
    if (op_has_trait(op, MESSAGE) && is_left_to_stream(op) && !target->has_streams)
        refusal = "it has no streams, so the request must be waited for";
    if (refusal || !function_names[op->kind]) {
        spmd_refuse_op(emitter, "the %s target cannot run '%s'%s%s", target->name,
                       spmd_display_name(op), refusal ? ": " : "", refusal ? refusal : "");
        return;
    }
    if (target->declare_needs)
        target->declare_needs(emitter, op, model_of(emitter, op));
    const char *call = spell_call(emitter, op);
    const struct spmd_value *result = op_result(op, 0);
    enum role role = spmd_result_role(op, 0);
    if (target->has_streams && is_left_to_stream(op))
        spmd_emit_line(emitter, "spmd_%s_detach(%s);", target->name, call);
    else if (role == ROLE_ERROR || !result->first_use)
        spmd_emit_line(emitter, "%s;", call);
    else if (role == ROLE_BUFFER)
        spmd_emit_from_pointer(emitter, result, call, spmd_operand_for(op, ROLE_BYTES));
    else
        spmd_emit_variable(emitter, result, call);
}

static void emit_requirement(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_attr *reason = op_attr(op, "stringAttr");
    const char *message =
        FORMAT(emitter, "the arguments of %s are invalid%s%s", spmd_display_name(op),
               reason ? ": " : "", reason ? reason->text->text : "");
    spmd_emit_line(emitter, "if (!%s) {", spell_operand(emitter, op, 0));
    spmd_emit_line(emitter, "spmd_stop(%s);", spmd_spell_string(emitter, message, strlen(message)));
    spmd_emit_line(emitter, "}");
}

static bool has_no_effect(const struct emitter *emitter, const struct spmd_op *op)
{
    if (op->kind == OP_FENCE || op->kind == OP_QUIET)
        return !emitter->accesses_remote_memory;
    return op->kind == OP_ASSUME_SAME ||
           (op->kind == OP_BARRIER && spmd_is_blocking(op) && op_attr(op, "spmd.is_annotation"));
}

void spmd_emit_communication(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_value *error = spmd_result_for(op, ROLE_ERROR);
    if (error)
        c_value_of(emitter, error)->text = "0";
    if (has_no_effect(emitter, op))
        return;
    if (op->kind == OP_REQUIRE) {
        emit_requirement(emitter, op);
    } else if (op->kind == OP_TO_CODE || op->kind == OP_FROM_CODE) {
        spmd_emit_code_conversion(emitter, op);
    } else if (op->kind == OP_UNREACHABLE) {
        spmd_emit_line(emitter, "spmd_stop(\"unreachable code was reached\");");
    } else if (op->kind == OP_DATATYPE) {
        c_value_of(emitter, op_result(op, 0))->text =
            spmd_spell_datatype(emitter, op_attr(op, "typeAttr")->type);
    } else if (op->kind == OP_REDUCE_OP) {
        c_value_of(emitter, op_result(op, 0))->text =
            spmd_spell_operator(emitter, spmd_reduce_operator_of(op));
    } else if (op->kind == OP_CAST_STREAM) {
        spmd_emit_variable(emitter, op_result(op, 0),
                           spmd_spell_stream(emitter, op_operand(op, 0)));
    } else if (shared_expressions[op->kind]) {
        const char *operands[2] = {NULL, NULL};
        for (uint32_t i = 0; i < op->operand_count && i < COUNT_OF(operands); i++)
            operands[i] = spmd_spell_data(emitter, op_operand(op, i));
        spmd_emit_variable(emitter, op_result(op, 0),
                           FORMAT(emitter, shared_expressions[op->kind], operands[0], operands[1]));
    } else {
        emit_call(emitter, op);
    }
}
