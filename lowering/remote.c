/* Emits the operations on partitioned global memory. Each call starts with the spmd_window_library
 * of the target that holds the memory. */
#include "lowering/remote.h"

#include "analyses/findings.h"
#include "ir/global_memory.h"

#include <inttypes.h>

struct access {
    struct emitter *emitter;
    const struct spmd_op *op;
    const struct spmd_value *view;
    const struct spmd_type *element;
    const char *library;
};

static const char *spell_target(const struct access *access)
{
    return spmd_spell_c_value(access->emitter, spmd_target_of(access->op));
}

static void emit_element(const struct access *access)
{
    struct emitter *emitter = access->emitter;
    const struct spmd_op *op = access->op;
    const char *type = spmd_spell_stored_type(emitter, access->element);
    const char *arguments =
        FORMAT(emitter, "%s, &%s, %s", access->library,
               spmd_spell_element(emitter, op, spmd_remote_position(op)), spell_target(access));
    if (op->kind == OP_REMOTE_STORE)
        spmd_emit_line(emitter, "spmd_store_remote(%s, (%s[]){%s}, sizeof(%s));", arguments, type,
                       spmd_spell_data(emitter, op_operand(op, 0)), type);
    else
        spmd_emit_from_stored(emitter, op_result(op, 0),
                              FORMAT(emitter, "(*(%s)spmd_load_remote(%s, &(%s){0}, sizeof(%s)))",
                                     spmd_spell_pointer_to(emitter, type), arguments, type, type));
}

static const char *spell_byte_stride(const struct access *access, const struct spmd_value *view,
                                     uint32_t axis)
{
    struct emitter *emitter = access->emitter;
    return spmd_spell_amount(emitter,
                             spmd_multiply_amounts(emitter, spmd_stride_of(emitter, view, axis),
                                                   constant_amount(access->element->size)));
}

static void emit_transfer(const struct access *access)
{
    struct emitter *emitter = access->emitter;
    const struct spmd_op *op = access->op;
    const struct spmd_value *remote = access->view;
    const struct spmd_value *local = op_operand(op, op->kind == OP_PUT);
    struct spmd_text spans = {.arena = emitter->arena};
    for (uint32_t i = 0; i < remote->type->rank; i++)
        spmd_append_item(&spans,
                         FORMAT(emitter, "{spmd_common_size(%s, %s), %s, %s}",
                                spmd_spell_amount(emitter, spmd_held_size(emitter, remote, i)),
                                spmd_spell_amount(emitter, spmd_held_size(emitter, local, i)),
                                spell_byte_stride(access, remote, i),
                                spell_byte_stride(access, local, i)));
    spmd_emit_line(emitter,
                   "spmd_move_remote(%s, %s, %s, %s, (spmd_runs){%" PRId64
                   ", %u, (spmd_span[]){%s}}, %s%s);",
                   access->library, spmd_spell_data(emitter, remote), spell_target(access),
                   spmd_spell_data(emitter, local), access->element->size, remote->type->rank,
                   spans.length ? spmd_finish_text(&spans) : "{0}",
                   op->kind == OP_PUT ? "SPMD_PUT" : "SPMD_GET",
                   spmd_has_flag(op, "isDeferred") ? " | SPMD_DEFERRED" : "");
}

/* The element's size in bytes, and then in bits. */
static const char *spell_widths(const struct access *access)
{
    const struct spmd_type *element = access->element;
    return FORMAT(access->emitter, "%" PRId64 ", %" PRId64, element->size,
                  element->kind == TYPE_INTEGER ? (int64_t)element->width : 8 * element->size);
}

static const char *spell_bits(const struct access *access, uint32_t operand)
{
    struct emitter *emitter = access->emitter;
    const char *value = spmd_spell_data(emitter, op_operand(access->op, operand));
    if (type_is_integer_like(access->element))
        return FORMAT(emitter, "(uint64_t)(%s)", value);
    return FORMAT(emitter, "SPMD_LOAD(uint%" PRId64 "_t, (%s[]){%s})", 8 * access->element->size,
                  spmd_spell_stored_type(emitter, access->element), value);
}

static void emit_atomic(const struct access *access)
{
    struct emitter *emitter = access->emitter;
    const struct spmd_op *op = access->op;
    const struct spmd_type *element = access->element;
    if (element->size > 8 || element->size & (element->size - 1)) {
        spmd_refuse_op(emitter, "an atomic needs an element of 1, 2, 4 or 8 bytes");
        return;
    }
    bool compares = op->kind == OP_COMPARE_SWAP;
    const char *old =
        FORMAT(emitter, "spmd_update_remote(%s, %s, %s, %s, SPMD_UPDATE_%s, %s, %s)",
               access->library, spmd_spell_data(emitter, access->view), spell_target(access),
               spell_widths(access), compares ? "IF_EQUAL" : spmd_update_names[spmd_update_of(op)],
               spell_bits(access, op->operand_count - 1), compares ? spell_bits(access, 2) : "0");
    const struct spmd_value *result = op_result(op, 0);
    if (!result->first_use)
        spmd_emit_line(emitter, "%s;", old);
    else if (type_is_integer_like(element))
        spmd_emit_variable(emitter, result, spmd_spell_wrapped(emitter, element, old));
    else
        spmd_emit_from_stored(emitter, result,
                              FORMAT(emitter,
                                     "SPMD_LOAD(%s, &(int%" PRId64 "_t){(int%" PRId64 "_t)%s})",
                                     spmd_spell_stored_type(emitter, element), 8 * element->size,
                                     8 * element->size, old));
}

static void emit_watch(const struct access *access)
{
    static const char *const outcomes[COMPARISON_COUNT] = {
        [CMP_EQ] = "SPMD_EQUAL",
        [CMP_NE] = "SPMD_BELOW | SPMD_ABOVE",
        [CMP_SLT] = "SPMD_BELOW",
        [CMP_SLE] = "SPMD_BELOW | SPMD_EQUAL",
        [CMP_SGT] = "SPMD_ABOVE",
        [CMP_SGE] = "SPMD_ABOVE | SPMD_EQUAL",
        [CMP_ULT] = "SPMD_WITHOUT_SIGN | SPMD_BELOW",
        [CMP_ULE] = "SPMD_WITHOUT_SIGN | SPMD_BELOW | SPMD_EQUAL",
        [CMP_UGT] = "SPMD_WITHOUT_SIGN | SPMD_ABOVE",
        [CMP_UGE] = "SPMD_WITHOUT_SIGN | SPMD_ABOVE | SPMD_EQUAL",
    };
    struct emitter *emitter = access->emitter;
    const struct spmd_op *op = access->op;
    bool is_test = op->kind == OP_TEST_UNTIL;
    const char *text =
        FORMAT(emitter, "spmd_%s_until(%s, %s, %s, %s, %s)", is_test ? "test" : "wait",
               access->library, spmd_spell_data(emitter, access->view), spell_widths(access),
               outcomes[spmd_comparison_of(op)], spell_bits(access, 1));
    if (is_test && op_result(op, 0)->first_use)
        spmd_emit_variable(emitter, op_result(op, 0), text);
    else
        spmd_emit_line(emitter, "%s;", text);
}

/* NULL after a refusal. */
static const struct target *choose_target(struct emitter *emitter, const struct spmd_op *op)
{
    uint32_t model = spmd_model_of_access(emitter, op);
    if (model == MAX_MODELS)
        spmd_refuse_op(emitter,
                       "'%s' cannot be compiled: its memory may be that of several libraries; say "
                       "which with its 'usedModel'",
                       spmd_display_name(op));
    else if (model >= emitter->targeted_models)
        spmd_refuse_op(emitter,
                       "'%s' cannot be compiled: --target names no library for its model, %u",
                       spmd_display_name(op), model);
    else if (!emitter->targets[model]->has_windows)
        spmd_refuse_op(emitter,
                       "the %s target cannot run '%s': it has no one-sided access to the memory of "
                       "other processes; use --target=shmem or --target=mpi",
                       emitter->targets[model]->name, spmd_display_name(op));
    else
        return emitter->targets[model];
    return NULL;
}

/* A fence or quiet covers all the process's writes, whichever library has its communicator. */
static void emit_quiet(struct emitter *emitter, bool only_held_back)
{
    for (uint32_t model = 0; emitter->remote.models >> model; model++)
        if (emitter->remote.models >> model & 1 &&
            (!only_held_back || emitter->targets[model]->holds_writes_back))
            spmd_emit_line(emitter, "spmd_%s_quiet();", emitter->targets[model]->name);
}

void spmd_emit_write_flush(struct emitter *emitter, const struct spmd_op *op)
{
    if (op_has_trait(op, COLLECTIVE | MESSAGE | COMPLETES) && spmd_is_blocking(op))
        emit_quiet(emitter, true);
}

static void emit_empty_access(struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_value *result = op->result_count ? op_result(op, 0) : NULL;
    if (result && (op->kind == OP_REMOTE_LOAD || op->kind == OP_ATOMIC))
        spmd_emit_variable(emitter, result, spmd_spell_zero(emitter, result->type));
}

void spmd_emit_remote(struct emitter *emitter, const struct spmd_op *op)
{
    if (op->kind == OP_FENCE || op->kind == OP_QUIET) {
        emit_quiet(emitter, false);
        return;
    }
    const struct target *target = choose_target(emitter, op);
    if (!target)
        return;
    const struct spmd_value *view = op_operand(op, spmd_remote_position(op));
    struct access access = {emitter, op, view, view->type->element,
                            FORMAT(emitter, "&spmd_%s_windows", target->name)};
    if (access.element->size <= 0) {
        emit_empty_access(emitter, op);
    } else if (op->kind == OP_REMOTE_LOAD || op->kind == OP_REMOTE_STORE) {
        emit_element(&access);
    } else if (op->kind == OP_PUT || op->kind == OP_GET) {
        emit_transfer(&access);
    } else if (op->kind == OP_COMPLETE) {
        spmd_emit_line(emitter, "spmd_complete_remote(%s, %s);", access.library,
                       spmd_spell_data(emitter, view));
    } else if (op->kind == OP_ATOMIC || op->kind == OP_COMPARE_SWAP) {
        emit_atomic(&access);
    } else {
        if (!target->holds_writes_back)
            emit_quiet(emitter, true);
        emit_watch(&access);
    }
}

/* A counted loop ends whatever other processes do. */
static bool may_spin(struct emitter *emitter, const struct spmd_op *load)
{
    if (load->kind == OP_LLVM_LOAD)
        return op_attr(load, "volatile_") != NULL;
    const struct spmd_op *loop = spmd_find_ancestor(&emitter->loops, load);
    return loop && loop->kind == OP_WHILE && spmd_is_global_view(op_operand(load, 0)->type);
}

void spmd_emit_poll(struct emitter *emitter, const struct spmd_op *load)
{
    if (!emitter->remote.models || !may_spin(emitter, load))
        return;
    const char *address = load->kind == OP_LOAD
                              ? FORMAT(emitter, "&%s", spmd_spell_element(emitter, load, 0))
                              : spell_operand(emitter, load, 0);
    for (uint32_t model = 0; emitter->remote.models >> model; model++)
        if (emitter->remote.models >> model & 1)
            spmd_emit_line(emitter, "spmd_poll(&spmd_%s_windows, %s);",
                           emitter->targets[model]->name, address);
}
