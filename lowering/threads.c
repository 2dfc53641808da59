/* The par dialect, and what threads mean for communication.
 *
 * Where other threads than the first use a library, one lock is taken around every such use. */
#include "lowering/threads.h"

#include "analyses/findings.h"
#include "lowering/runtime.h"

struct named_lock {
    const struct spmd_string *name;
    const char *variable;
};

void spmd_emit_plain_block(struct emitter *emitter, const struct spmd_block *block)
{
    size_t first_variable = emitter->variables.count;
    spmd_emit_operations(emitter, block);
    spmd_close_variables(emitter, first_variable);
}

static void emit_outlined(struct emitter *emitter, const struct spmd_op *op)
{
    bool is_task = op->kind == OP_SPAWN;
    unsigned effects = spmd_effects_inside(emitter, op);
    struct outline outline;
    spmd_begin_outline(emitter, &outline, op, is_task ? "task" : "barrier");
    spmd_emit_operations(emitter, op_body(op, 0));
    spmd_end_outline(emitter, &outline, "", "");
    /* A finalize could not wait for the tasks of a team. */
    bool wants_team = effects & THREAD_LEAVES_TEAM_TASKS && !(effects & THREAD_FINALIZES);
    if (is_task)
        spmd_emit_line(emitter, "spmd_spawn_%s(%s, &%s, sizeof %s);",
                       spmd_suits_team(emitter->threads, effects) ? "in_team" : "thread",
                       outline.name, outline.captures, outline.captures);
    else
        spmd_emit_line(emitter, "spmd_run_barrier(%s, &%s, %s);", outline.name, outline.captures,
                       wants_team ? "true" : "false");
}

static bool is_lock_named(const void *item, const void *wanted)
{
    const struct spmd_string *known = ((const struct named_lock *)item)->name;
    const struct spmd_string *name = wanted;
    return known->length == name->length && !memcmp(known->text, name->text, name->length);
}

static const char *declare_lock(struct emitter *emitter, const struct spmd_string *name)
{
    uint64_t hash = spmd_hash_bytes(0, name->text, name->length);
    struct named_lock *lock = spmd_set_find(&emitter->threads->locks, hash, is_lock_named, name);
    if (lock)
        return lock->variable;
    lock = NEW(emitter->arena, struct named_lock);
    *lock = (struct named_lock){name, spmd_claim_c_name(&emitter->names, SCOPE_FILE,
                                                        FORMAT(emitter, "lock_%s", name->text))};
    spmd_set_add(emitter->arena, &emitter->threads->locks, hash, lock);
    spmd_append_format(&emitter->declarations, "static spmd_lock %s;\n", lock->variable);
    return lock->variable;
}

/* The region shares the C block around it. */
static void emit_atomic(struct emitter *emitter, const struct spmd_op *op)
{
    const char *lock = declare_lock(emitter, op_attr(op, "lock")->text);
    const struct spmd_block *body = op_body(op, 0);
    spmd_emit_line(emitter, "spmd_%s_lock(&%s);",
                   emitter->threads->locks_wait ? "wait_for" : "take", lock);
    spmd_emit_operations(emitter, body);
    spmd_emit_line(emitter, "spmd_release_lock(&%s);", lock);
    for (uint32_t i = 0; i < op->result_count; i++)
        spmd_emit_variable(emitter, op_result(op, i), spell_operand(emitter, body->last, i));
}

void spmd_emit_thread_op(struct emitter *emitter, const struct spmd_op *op)
{
    switch (op->kind) {
    case OP_SECTIONS:
        if (spmd_starts_threads(op))
            spmd_emit_shared_parts(emitter, op);
        else
            for (uint32_t i = 0; i < op->region_count; i++)
                spmd_emit_plain_block(emitter, op_body(op, i));
        break;
    case OP_SPAWN:
    case OP_TASK_BARRIER:
        emit_outlined(emitter, op);
        break;
    case OP_ATOMIC_REGION:
        emit_atomic(emitter, op);
        break;
    case OP_NEW_EVENT:
        spmd_emit_variable(emitter, op_result(op, 0),
                           FORMAT(emitter, "spmd_new_event(%s)", spell_operand(emitter, op, 0)));
        break;
    default:
        spmd_emit_line(emitter, "%s(%s);",
                       op->kind == OP_SIGNAL_EVENT ? "spmd_signal_event"
                       : op->kind == OP_WAIT_EVENT ? "spmd_wait_event"
                                                   : "free",
                       spell_operand(emitter, op, 0));
    }
}

void spmd_emit_thread_level(struct emitter *emitter, uint32_t model)
{
    if (emitter->uses_tasks)
        spmd_emit_line(emitter, "spmd_starpu_start();");
    else if (emitter->threads && emitter->threads->starts_threads &&
             emitter->targets[model] != &spmd_shmem_target)
        spmd_emit_line(emitter, "spmd_mpi_start_threads();");
}

/* A collective that cannot be started and then polled keeps the lock until it ends. Two threads
 * could enter such collectives in one order on one process, and in the other on the next. */
static bool keeps_lock(const struct spmd_op *op)
{
    return op_has_trait(op, COLLECTIVE) && spmd_op_table[op->kind].result_roles[0] != ROLE_REQUEST;
}

static bool is_refused(struct emitter *emitter, const struct spmd_op *op)
{
    bool is_beyond_nccl = emitter->threads->uses_nccl && op->kind != OP_WTIME;
    if (!(keeps_lock(op) || is_beyond_nccl) || !spmd_may_run_in_thread(emitter, op))
        return false;
    spmd_refuse_op(emitter, "'%s' cannot be compiled in a parallel loop, a section or a task%s",
                   op_is_spmd(op) ? spmd_display_name(op) : op_name(op),
                   keeps_lock(op) ? "; move it out of them"
                                  : ": with the nccl target, only the first thread communicates");
    return true;
}

void spmd_emit_among_threads(struct emitter *emitter, const struct spmd_op *op,
                             void (*emit)(struct emitter *, const struct spmd_op *))
{
    const struct threads *threads = emitter->threads;
    bool is_locked = threads && threads->communicate && spmd_uses_library(emitter, op);
    if (is_locked && is_refused(emitter, op))
        return;
    if (threads && threads->has_tasks && op->kind == OP_FINALIZE)
        spmd_emit_line(emitter, "spmd_join_tasks();");
    if (op->kind == OP_INIT)
        spmd_emit_thread_level(emitter, spmd_model_of(op));
    if (is_locked)
        spmd_emit_line(emitter, "spmd_enter_%slibrary();",
                       emitter->needs.shared_waits ? "shared_" : "");
    emit(emitter, op);
    if (is_locked)
        spmd_emit_line(emitter, "spmd_leave_library();");
}

/* The first two are there for any module, since a type alone may name an event. */
const char *const *spmd_thread_parts(const struct emitter *emitter)
{
    bool has_shmem = false;
    bool has_mpi = false;
    for (uint32_t model = 0; emitter->used_models >> model; model++)
        if (emitter->used_models >> model & 1 && emitter->needs.openmp)
            *(emitter->targets[model] == &spmd_shmem_target ? &has_shmem : &has_mpi) = true;
    const char **parts = NEW_ARRAY(emitter->arena, const char *, 5);
    size_t count = 0;
    parts[count++] = spmd_runtime_threads;
    parts[count++] = spmd_runtime_threads_loops;
    if (has_mpi)
        parts[count++] = spmd_runtime_threads_mpi;
    if (has_shmem)
        parts[count] = spmd_runtime_threads_shmem;
    return parts;
}
