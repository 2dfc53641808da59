/* The arguments of the run time's function for an `spmd` operation.
 *
 * They follow the operation's roles, with three changes: a buffer carries its counts and
 * datatypes, configurations are left out as are streams where the target has none, and some
 * attributes follow the operands. Results after the first come back through pointers. */
#include "lowering/communication.h"

#include <inttypes.h>

const char *spmd_spell_array(struct emitter *emitter, const struct spmd_value *array)
{
    if (!array)
        return "NULL";
    if (!spmd_is_dense_buffer(array))
        spmd_refuse_op(emitter, "an array of requests, statuses or indices must have no gaps, "
                                "like any operand that is not sent or received");
    return spmd_spell_data(emitter, array);
}

static const char *spell_parts(struct emitter *emitter, const struct spmd_op *op,
                               const struct spmd_value *buffer, bool is_received)
{
    const struct spmd_value *type = spmd_operand_for(op, ROLE_RECV_DATATYPE);
    if (!is_received || !type)
        type = spmd_operand_for(op, ROLE_DATATYPE);
    const char *whole =
        spmd_spell_buffer(emitter, buffer, "0", type ? spmd_spell_c_value(emitter, type) : "0");
    struct spmd_text arguments = {.arena = emitter->arena};
    for (const char *role = is_received ? "VJZ" : "vjY"; *role; role++)
        spmd_append_item(&arguments,
                         spmd_spell_array(emitter, spmd_operand_for(op, (enum role) * role)));
    return FORMAT(emitter, "spmd_parts_of(%s, %s)", whole, spmd_finish_text(&arguments));
}

/* A target's own functions take no derived datatype. */
static const char *spell_data_buffer(const struct call *call, const struct spmd_value *buffer,
                                     bool is_received)
{
    struct emitter *emitter = call->emitter;
    const struct spmd_op *op = call->op;
    if (spmd_operand_for(op, is_received ? ROLE_RECV_COUNTS : ROLE_COUNTS))
        return spell_parts(emitter, op, buffer, is_received);
    const struct spmd_value *measure = spmd_measuring_buffer(op);
    bool has_own = is_received && spmd_operand_for(op, ROLE_RECV_COUNT);
    const struct spmd_value *count = spmd_operand_for(op, has_own ? ROLE_RECV_COUNT : ROLE_COUNT);
    const struct spmd_value *type =
        spmd_operand_for(op, has_own ? ROLE_RECV_DATATYPE : ROLE_DATATYPE);
    const char *text =
        measure
            ? spmd_spell_buffer(emitter, buffer,
                                spmd_spell_amount(emitter, spmd_element_count(emitter, measure)),
                                spmd_spell_datatype(emitter, measure->type->element))
            : spmd_spell_buffer(emitter, buffer, count ? spmd_spell_c_value(emitter, count) : "0",
                                spmd_spell_c_value(emitter, type));
    bool takes_any = call->provider == COMPOSED || spmd_operand_for(op, ROLE_REDUCE_OP);
    const struct spmd_type *known = measure ? measure->type->element : spmd_known_datatype(type);
    return takes_any || !spmd_may_have_gaps(emitter, known)
               ? text
               : FORMAT(emitter, "SPMD_TYPED(%s)", text);
}

static const char *spell_comm(const struct call *call, const struct spmd_value *comm)
{
    const struct spmd_op *op = call->op;
    const char *text = spmd_spell_c_value(call->emitter, comm);
    if (!call->emitter->needs.subsets || op->kind == OP_RANK || op->kind == OP_SIZE ||
        op->kind == OP_ABORT || op->kind == OP_CART_DIMENSIONS)
        return text;
    bool is_met =
        op_has_trait(op, COLLECTIVE) && spmd_is_blocking(op) && op->kind != OP_COMM_CREATE_GROUP;
    return FORMAT(call->emitter, "spmd_formed(%s, %s)", text, is_met ? "true" : "false");
}

static const char *spell_request(const struct call *call, const struct spmd_value *request)
{
    const char *text = spmd_spell_c_value(call->emitter, request);
    if (call->emitter->needs.wrappers && call->op->kind == OP_CANCEL)
        return FORMAT(call->emitter, "spmd_unwrap(%s)", text);
    if (call->emitter->needs.wrappers && call->op->kind == OP_REQUEST_FREE)
        return FORMAT(call->emitter, "spmd_discard_wrapper(%s)", text);
    return text;
}

/* NULL for an operand that is no argument of its own. */
static const char *spell_role(const struct call *call, uint32_t index)
{
    const struct spmd_op *op = call->op;
    const struct spmd_value *value = op_operand(op, index);
    enum role role = spmd_operand_role(op, index);
    bool moves_data = spmd_operand_for(op, ROLE_SEND) || spmd_operand_for(op, ROLE_RECV);
    if (role == ROLE_CONFIG || role == ROLE_STREAM ||
        (moves_data && strchr("ndNDvjYVJZ", (int)role)))
        return NULL;
    switch (role) {
    case ROLE_SEND:
    case ROLE_RECV:
        return spell_data_buffer(call, value, role == ROLE_RECV);
    case ROLE_COMM:
        return spell_comm(call, value);
    case ROLE_REQUEST:
        return spell_request(call, value);
    case ROLE_REQUESTS:
        return call->inner_requests ? call->inner_requests : spmd_spell_array(call->emitter, value);
    case ROLE_BUFFER:
        return call->provider == OF_TARGET ? spmd_spell_data(call->emitter, value)
                                           : spmd_spell_array(call->emitter, value);
    default:
        return spmd_spell_array(call->emitter, value);
    }
}

/* The models that share a start-up with this one. */
const char *spmd_spell_sibling_models(struct emitter *emitter, uint32_t model)
{
    uint32_t models = 0;
    for (uint32_t i = 0; i < MAX_MODELS; i++)
        if (emitter->targets[i] == emitter->targets[model])
            models |= emitter->used_models & 1U << i;
    return FORMAT(emitter, "0x%" PRIx32, models);
}

static const char *spell_flag(const struct spmd_op *op, const char *name)
{
    return spmd_has_flag(op, name) ? "true" : "false";
}

/* What follows the operands, or NULL. */
static const char *spell_extras(const struct call *call)
{
    struct emitter *emitter = call->emitter;
    const struct spmd_op *op = call->op;
    const char *target = call->target->name;
    switch (op->kind) {
    case OP_GROUP_SELECT:
        return FORMAT(emitter, "%s, %s", spell_flag(op, "hasRanges"),
                      spell_flag(op, "isExcluding"));
    case OP_GROUP_COMBINE: {
        const struct spmd_string *how = op_attr(op, "stringAttr")->text;
        return string_is(how, "UNION")          ? "SPMD_UNION"
               : string_is(how, "INTERSECTION") ? "SPMD_INTERSECTION"
                                                : "SPMD_DIFFERENCE";
    }
    case OP_REDUCE_OP_CREATE:
        return spmd_spell_predefined_handles(emitter, HANDLE_DATATYPE, 0);
    case OP_COMM_JOIN:
        return FORMAT(emitter, "spmd_%s_world(%u), spmd_%s_self(%u)", target, call->model, target,
                      call->model);
    default:
        break;
    }
    if (call->provider != OF_TARGET || !call->target->has_streams ||
        !strchr(spmd_op_table[op->kind].operand_roles, ROLE_STREAM))
        return NULL;
    const struct spmd_value *stream = spmd_operand_for(op, ROLE_STREAM);
    return stream ? spmd_spell_c_value(emitter, stream) : "NULL";
}

void spmd_append_arguments(const struct call *call, struct spmd_text *arguments)
{
    struct emitter *emitter = call->emitter;
    const struct spmd_op *op = call->op;
    if (call->provider == COMPOSED)
        spmd_append_item(arguments, FORMAT(emitter, "&spmd_%s_library", call->target->name));
    if (op->kind == OP_COMM_WORLD || op->kind == OP_COMM_SELF || op->kind == OP_FINALIZE)
        spmd_append_item(arguments, FORMAT(emitter, "%u", call->model));
    if (op->kind == OP_INIT || op->kind == OP_FINALIZE)
        spmd_append_item(arguments, spmd_spell_sibling_models(emitter, call->model));
    for (uint32_t i = 0; i <= op->operand_count; i++) {
        const char *argument = i < op->operand_count ? spell_role(call, i) : spell_extras(call);
        if (argument)
            spmd_append_item(arguments, argument);
    }
    for (uint32_t i = 1; i < op->result_count; i++) {
        if (spmd_result_role(op, i) == ROLE_ERROR)
            continue;
        spmd_emit_variable(emitter, op_result(op, i), NULL);
        spmd_append_item(arguments,
                         FORMAT(emitter, "&%s", spmd_spell_c_value(emitter, op_result(op, i))));
    }
}
