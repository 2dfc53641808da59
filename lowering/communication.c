/* `spmd` operations as calls of the run time. A failure stops the program, so every error result
 * is 0. */
#include "lowering/communication.h"

#include "analyses/externals.h"
#include "analyses/findings.h"
#include "lowering/remote.h"
#include "support/symbols.h"

static const struct {
    enum provider provider;
    const char *name;
} functions[OP_KIND_COUNT] = {
#define FUNCTION(kind, provider, name) [OP_##kind] = {provider, name},
#include "lowering/functions.def"
#undef FUNCTION
};

/* What is the same on every target, as a format for its operands. */
static const char *const shared_expressions[OP_KIND_COUNT] = {
    [OP_COMM_NULL] = "NULL",          [OP_REQUEST_NULL] = "NULL",
    [OP_COMM_IS_NULL] = "%s == NULL", [OP_REQUEST_IS_NULL] = "%s == NULL",
    [OP_STATUS_SOURCE] = "%s.source", [OP_STATUS_CANCELLED] = "%s.is_cancelled != 0",
    [OP_STATUS_TAG] = "%s.tag",       [OP_STATUS_COUNT] = "spmd_status_count(%s, %s)",
};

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

static bool has_two_forms(const struct spmd_op *op)
{
    return op_has_trait(op, COLLECTIVE | MESSAGE) &&
           spmd_op_table[op->kind].result_roles[0] == ROLE_REQUEST;
}

/* Whether only a stream could complete the operation. */
static bool is_left_to_stream(const struct spmd_op *op)
{
    const struct spmd_value *request = spmd_result_for(op, ROLE_REQUEST);
    return request && !request->first_use && !spmd_has_flag(op, "isPersistent") &&
           spmd_operand_for(op, ROLE_STREAM);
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
    bool must_drive =
        emitter->needs.shared_waits || drives_others(emitter, emitter->targets[model]);
    return (is_left_to_stream(op) && !emitter->targets[model]->has_streams) ||
           (must_drive && has_two_forms(op) && spmd_is_blocking(op)) ||
           (has_two_forms(op) && op_has_trait(op, COLLECTIVE) && spmd_is_blocking(op) &&
            emitter->targets[model]->separates_forms && emitter->rules[model] == RULES_NCCL);
}

static const char *spell_wait(const struct call *call, const char *request, bool may_be_wrapped)
{
    return FORMAT(call->emitter,
                  may_be_wrapped ? "spmd_wait_wrapped(spmd_%s_wait, %s)" : "spmd_%s_wait(%s)",
                  call->target->name, request);
}

static const char *spell_function(const struct call *call)
{
    const char *mode = spmd_has_flag(call->op, "isBuffered")      ? "_buffered"
                       : spmd_has_flag(call->op, "isSynchronous") ? "_synchronous"
                                                                  : "";
    return call->provider == OF_TARGET
               ? FORMAT(call->emitter, "spmd_%s_%s%s", call->target->name, call->name, mode)
               : FORMAT(call->emitter, "spmd_%s", call->name);
}

/* An operation that may be non-blocking ends with its form. */
static const char *spell_call(const struct call *call)
{
    struct emitter *emitter = call->emitter;
    const struct spmd_op *op = call->op;
    struct spmd_text arguments = {.arena = emitter->arena};
    spmd_append_arguments(call, &arguments);
    if (op->kind == OP_WAIT || op->kind == OP_WAIT_STATUS)
        return spell_wait(call, spmd_finish_text(&arguments), emitter->needs.wrappers);
    if (spmd_has_flag(op, "isPersistent"))
        return FORMAT(emitter, "spmd_persist%s(%s, %s)",
                      call->target->has_streams ? "_on_stream" : "", spell_function(call),
                      spmd_finish_text(&arguments));
    bool waits = starts_then_waits(emitter, op);
    if (has_two_forms(op))
        spmd_append_item(&arguments,
                         spmd_is_blocking(op) && !waits ? "SPMD_BLOCKING" : "SPMD_NONBLOCKING");
    const char *text =
        FORMAT(emitter, "%s(%s)", spell_function(call), spmd_finish_text(&arguments));
    if (op->kind == OP_COMM_DUP && emitter->needs.grids)
        return FORMAT(emitter, "spmd_copy_grid(%s, %s)", spell_operand(emitter, op, 0), text);
    return waits ? spell_wait(call, text, call->provider == COMPOSED) : text;
}

/* The target's own reduction where the operator and datatype turn out to allow it. */
static const char *spell_reduction(const struct call *call)
{
    struct emitter *emitter = call->emitter;
    const struct spmd_op *op = call->op;
    struct call fold = *call;
    fold.provider = COMPOSED;
    fold.name = FORMAT(emitter, "fold_%s", call->name);
    const struct spmd_type *known = spmd_moved_type(op);
    return FORMAT(emitter, "spmd_is_plain_reduction(%s, %s) ? %s : %s",
                  spmd_spell_c_value(emitter, spmd_operand_for(op, ROLE_REDUCE_OP)),
                  known ? spmd_spell_datatype(emitter, known)
                        : spmd_spell_c_value(emitter, spmd_operand_for(op, ROLE_DATATYPE)),
                  spell_call(call), spell_call(&fold));
}

static bool starts_threads(const struct spmd_module *module)
{
    FOR_EACH_OP (op, module_body(module))
        if (op_is_function(op) && spmd_is_thread_starter(spmd_symbol_name(op)->text))
            return true;
    return false;
}

static bool is_refused(const struct call *call)
{
    struct emitter *emitter = call->emitter;
    const struct spmd_op *op = call->op;
    const char *conflict = call->provider == LOCAL ? NULL : target_conflict(emitter, op);
    const char *refusal = call->target->refusal ? call->target->refusal(op) : NULL;
    if (op_has_trait(op, MESSAGE) && is_left_to_stream(op) && !call->target->has_streams)
        refusal = "it has no streams, so the request must be waited for";
    if (conflict)
        spmd_refuse_op(emitter, "'%s' cannot be compiled: %s", op_name(op), conflict);
    else if (spmd_variant_of(op))
        spmd_refuse_op(emitter, "'%s' can be verified, but not yet compiled for any target",
                       spmd_display_name(op));
    else if (spmd_has_flag(op, "spmd.serves_threads") && starts_threads(emitter->module))
        spmd_refuse_op(emitter,
                       "only one thread of a compiled program may communicate, so '%s' must ask "
                       "for the level SINGLE or FUNNELED",
                       spmd_display_name(op));
    else if (refusal || !call->name)
        spmd_refuse_op(emitter, "the %s target cannot run '%s'%s%s", call->target->name,
                       spmd_display_name(op), refusal ? ": " : "", refusal ? refusal : "");
    else if (spmd_operand_for(op, ROLE_REDUCE_OP) && op->kind != OP_REDUCE_OP_FREE)
        spmd_check_reducible(emitter, op);
    return emitter->last_refused == op;
}

/* The statements that go before the call. */
static void prepare_call(struct call *call)
{
    struct emitter *emitter = call->emitter;
    const struct spmd_op *op = call->op;
    if (call->target->declare_needs)
        call->target->declare_needs(emitter, op, call->model);
    if (!emitter->entry &&
        (op->kind == OP_COMM_WORLD || op->kind == OP_COMM_SELF || op->kind == OP_COMM_JOIN))
        spmd_emit_implicit_start(emitter, call->model);
    if (op->kind == OP_COMM_DESTROY && emitter->needs.grids)
        spmd_emit_line(emitter, "spmd_forget_grid(%s);", spell_operand(emitter, op, 0));
    if (op->kind == OP_COMM_DESTROY && emitter->needs.subsets)
        spmd_emit_line(emitter, "spmd_forget_subsets(%s);", spell_operand(emitter, op, 0));
    if (emitter->needs.subsets && (op->kind == OP_RANK || op->kind == OP_SIZE)) {
        call->provider = COMPOSED;
        call->name = op->kind == OP_RANK ? "subset_rank" : "subset_size";
    }
    if ((op->kind == OP_MALLOC || op->kind == OP_REALLOC || op->kind == OP_FREE) &&
        spmd_has_windows_on(emitter, call->target))
        call->name = FORMAT(emitter, "window_%s", call->name);
    spmd_emit_write_flush(emitter, op);
    const struct spmd_value *requests = spmd_operand_for(op, ROLE_REQUESTS);
    if (requests && emitter->needs.wrappers) {
        call->inner_requests = spmd_name_helper(emitter, requests, "inner");
        spmd_emit_line(emitter, "spmd_request *%s = spmd_unwrap_all(%s, %s);", call->inner_requests,
                       spell_operand(emitter, op, 0), spmd_spell_array(emitter, requests));
    }
}

static void emit_call(struct emitter *emitter, const struct spmd_op *op)
{
    uint32_t model = model_of(emitter, op);
    struct call call = {emitter,
                        op,
                        model,
                        emitter->targets[model],
                        functions[op->kind].provider,
                        functions[op->kind].name,
                        NULL};
    if (is_refused(&call))
        return;
    prepare_call(&call);
    const char *text = call.provider == OF_TARGET && spmd_may_need_folding(emitter, op)
                           ? spell_reduction(&call)
                           : spell_call(&call);
    const struct spmd_value *result = op_result(op, 0);
    enum role role = spmd_result_role(op, 0);
    if (call.target->has_streams && is_left_to_stream(op))
        spmd_emit_line(emitter, "spmd_%s_detach(%s);", call.target->name, text);
    else if (role == ROLE_ERROR || !result->first_use)
        spmd_emit_line(emitter, "%s;", text);
    else if (role == ROLE_BUFFER)
        spmd_emit_from_pointer(emitter, result, text, spmd_operand_for(op, ROLE_BYTES));
    else
        spmd_emit_variable(emitter, result, text);
    if (call.inner_requests)
        spmd_emit_line(emitter, "spmd_rewrap_all(%s, %s, %s);", spell_operand(emitter, op, 0),
                       spmd_spell_data(emitter, spmd_operand_for(op, ROLE_REQUESTS)),
                       call.inner_requests);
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

static bool has_no_effect(const struct spmd_op *op)
{
    return op->kind == OP_ASSUME_SAME || op->kind == OP_TYPE_COMMIT ||
           (op->kind == OP_BARRIER && spmd_is_blocking(op) && op_attr(op, "spmd.is_annotation"));
}

void spmd_emit_communication(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_value *error = spmd_result_for(op, ROLE_ERROR);
    if (error)
        c_value_of(emitter, error)->text = "0";
    if (has_no_effect(op))
        return;
    if (op_has_trait(op, REMOTE)) {
        spmd_emit_remote(emitter, op);
    } else if (op->kind == OP_REQUIRE) {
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
    } else if (op->kind == OP_STATUS_COUNT && emitter->needs.any_data) {
        spmd_emit_variable(emitter, op_result(op, 0),
                           FORMAT(emitter, "spmd_typed_status_count(%s, %s)",
                                  spell_operand(emitter, op, 0), spell_operand(emitter, op, 1)));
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
