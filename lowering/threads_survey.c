/* Finds what each function may do that matters to threads, and which functions threads may call.
 * A call through a pointer or to external code may reach any function whose address is taken. */
#include "lowering/threads.h"

#include "ir/global_memory.h"

struct surveyed_function {
    const struct spmd_op *op;
    const struct spmd_op *visited; /* How far the search for its callees has come. */
    unsigned effects;
    bool is_taken;
    bool is_in_threads;
};

/* Callees come before their callers, so that a chain of calls settles in one sweep. */
typedef VECTOR(struct surveyed_function *) function_list;

/* NULL unless it is a function with a body. */
static struct surveyed_function *surveyed(const struct emitter *emitter, const struct spmd_op *op)
{
    return op ? spmd_map_get(&emitter->threads->functions, address_key(op)) : NULL;
}

bool spmd_uses_library(const struct emitter *emitter, const struct spmd_op *op)
{
    switch (op->kind) {
    case OP_ALLOC:
        return c_value_of(emitter, op_result(op, 0))->allocator != NULL;
    case OP_DEALLOC:
        return c_value_of(emitter, op_operand(op, 0))->deallocator != NULL;
    /* These may be waiting for another process's store, and then poll the library. */
    case OP_LOAD:
        return emitter->remote.models && spmd_is_global_view(op_operand(op, 0)->type) &&
               spmd_find_ancestor(&emitter->threads->whiles, op);
    case OP_LLVM_LOAD:
        return emitter->remote.models && op_attr(op, "volatile_");
    case OP_RANK:
    case OP_SIZE:
        return emitter->needs.subsets;
    case OP_TO_CODE:
    case OP_FROM_CODE:
        return true;
    case OP_COMM_WORLD:
    case OP_COMM_SELF:
        return !emitter->entry && emitter->needs.implicit_models;
    case OP_ABORT:
        /* There the first thread would hold the lock for as long as it waits. */
        return !emitter->threads->uses_nccl;
    case OP_REQUIRE:
    case OP_UNREACHABLE:
    case OP_ASSUME_SAME:
        return false;
    default:
        break;
    }
    if (!op_has_trait(op, CALLS))
        return (op_is_spmd(op) && !op_has_trait(op, PURE)) || op_has_trait(op, REMOTE);
    const struct spmd_op *callee = spmd_find_referenced(emitter, op);
    return emitter->threads->uses_nccl && emitter->uses_streams && callee && !op_body(callee, 0) &&
           spmd_may_use_cuda(spmd_symbol_name(callee));
}

bool spmd_may_wait(const struct threads *threads, unsigned effects)
{
    return effects & (THREAD_WAITS | THREAD_POLLS) ||
           (effects & THREAD_LOCKS && threads->locks_wait);
}

bool spmd_suits_team(const struct threads *threads, unsigned effects)
{
    return !spmd_may_wait(threads, effects) &&
           !(effects & (THREAD_SIGNALS | THREAD_USES_LIBRARY)) &&
           !(effects & THREAD_LOCKS && threads->locks_signal);
}

/* Whether the operation may call a function that it does not name. An external function that is
 * given no address is taken to have none. */
static bool calls_by_address(const struct emitter *emitter, const struct spmd_op *op)
{
    if (!spmd_find_referenced(emitter, op))
        return true;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (op_operand(op, i)->type->kind == TYPE_POINTER ||
            op_operand(op, i)->type->kind == TYPE_FUNCTION)
            return true;
    return false;
}

static unsigned effects_of(const struct emitter *emitter, const struct spmd_op *op)
{
    const struct threads *threads = emitter->threads;
    unsigned effects = spmd_effects_inside(emitter, op);
    if (spmd_uses_library(emitter, op))
        effects |= THREAD_USES_LIBRARY;
    if (op_has_trait(op, COLLECTIVE | MESSAGE | COMPLETES) || op->kind == OP_WAIT_UNTIL)
        effects |= THREAD_WAITS;
    if (spmd_starts_threads(op) || op->kind == OP_TASK_BARRIER)
        effects |= THREAD_SCHEDULES;
    if (op_has_trait(op, CALLS)) {
        const struct surveyed_function *callee =
            surveyed(emitter, spmd_find_referenced(emitter, op));
        if (callee || calls_by_address(emitter, op))
            effects |= callee ? callee->effects : threads->effects_of_taken;
    }
    switch (op->kind) {
    case OP_WAIT_EVENT:
        return THREAD_WAITS;
    case OP_SIGNAL_EVENT:
        return THREAD_SIGNALS;
    case OP_FINALIZE:
        return effects | THREAD_FINALIZES;
    case OP_ATOMIC_REGION:
        return effects | THREAD_LOCKS;
    case OP_WHILE:
        return effects | (effects & (THREAD_LOCKS | THREAD_USES_LIBRARY) ? THREAD_POLLS : 0);
    case OP_SPAWN:
        if (threads->knows_team_tasks && spmd_suits_team(threads, effects))
            effects |= THREAD_LEAVES_TEAM_TASKS;
        return effects | THREAD_LEAVES_TASKS;
    case OP_TASK_BARRIER:
        return effects & ~(unsigned)(THREAD_LEAVES_TASKS | THREAD_LEAVES_TEAM_TASKS);
    default:
        return effects;
    }
}

unsigned spmd_effects_inside(const struct emitter *emitter, const struct spmd_op *op)
{
    unsigned effects = 0;
    for (uint32_t i = 0; i < op->region_count; i++)
        FOR_EACH_BLOCK (block, op_region(op, i))
            FOR_EACH_OP (inner, block)
                effects |= effects_of(emitter, inner);
    return effects;
}

static void settle_effects(struct emitter *emitter, function_list functions)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = 0; i < functions.count; i++) {
            struct surveyed_function *function = functions.items[i];
            unsigned effects = function->effects | spmd_effects_inside(emitter, function->op);
            has_changed |= effects != function->effects;
            function->effects = effects;
            emitter->threads->effects_of_taken |= function->is_taken ? effects : 0;
        }
    }
}

bool spmd_may_run_in_thread(const struct emitter *emitter, const struct spmd_op *op)
{
    const struct spmd_op *outer = spmd_find_ancestor(&emitter->threads->starters_or_functions, op);
    if (outer && !op_is_function(outer))
        return true;
    const struct surveyed_function *function = surveyed(emitter, outer);
    return function && (function->is_in_threads ||
                        (function->is_taken && emitter->threads->are_taken_in_threads));
}

/* Returns whether it marked any. */
static bool mark_threaded_callees(struct emitter *emitter, const struct spmd_op *function)
{
    bool has_changed = false;
    FOR_EACH_NESTED_OP (op, function) {
        if (!op_has_trait(op, CALLS) || !spmd_may_run_in_thread(emitter, op))
            continue;
        struct surveyed_function *callee = surveyed(emitter, spmd_find_referenced(emitter, op));
        if (!callee && !calls_by_address(emitter, op))
            continue;
        bool *mark = callee ? &callee->is_in_threads : &emitter->threads->are_taken_in_threads;
        has_changed |= !*mark;
        *mark = true;
    }
    return has_changed;
}

static void find_threaded_functions(struct emitter *emitter, function_list functions)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = functions.count; i-- > 0;)
            has_changed |= mark_threaded_callees(emitter, functions.items[i]->op);
    }
}

static bool is_about_threads(const struct spmd_op *op)
{
    return spmd_starts_threads(op) || !strncmp(op_name(op), "par.", strlen("par."));
}

static void list_functions(struct emitter *emitter)
{
    struct threads *threads = emitter->threads;
    FOR_EACH_OP (op, module_body(emitter->module))
        if (op_is_function(op) && op_body(op, 0))
            spmd_map_put(emitter->arena, &threads->functions, address_key(op),
                         spmd_copy(emitter->arena, &(struct surveyed_function){.op = op},
                                   sizeof(struct surveyed_function)));
    FOR_EACH_NESTED_OP (op, emitter->module->op) {
        struct surveyed_function *named = surveyed(emitter, spmd_find_referenced(emitter, op));
        if (named && !op_has_trait(op, CALLS))
            named->is_taken = true;
        threads->has_tasks |= op->kind == OP_SPAWN;
        threads->starts_threads |= spmd_starts_threads(op);
    }
}

static function_list order_functions(const struct emitter *emitter)
{
    function_list order = {0};
    function_list path = {0};
    FOR_EACH_OP (root, module_body(emitter->module)) {
        struct surveyed_function *next = surveyed(emitter, root);
        do {
            if (next && !next->visited) {
                next->visited = next->op;
                PUSH(emitter->arena, path, next);
            }
            if (!path.count)
                break;
            struct surveyed_function *caller = LAST(path);
            const struct spmd_op *op = spmd_next_nested_op(caller->op, caller->visited);
            next = op ? surveyed(emitter, spmd_find_referenced(emitter, op)) : NULL;
            if (op)
                caller->visited = op;
            else
                PUSH(emitter->arena, order, POP(path));
        } while (path.count);
    }
    return order;
}

static void find_uses_of_locks(struct emitter *emitter)
{
    FOR_EACH_NESTED_OP (op, emitter->module->op) {
        if (op->kind == OP_WHILE && spmd_effects_inside(emitter, op) & THREAD_LOCKS)
            emitter->threads->locks_signal = true;
        if (op->kind == OP_ATOMIC_REGION &&
            spmd_effects_inside(emitter, op) & (THREAD_WAITS | THREAD_POLLS | THREAD_SCHEDULES))
            emitter->threads->locks_wait = true;
    }
}

static bool needs_posix_threads(const struct emitter *emitter, const struct spmd_op *op)
{
    unsigned effects = spmd_effects_inside(emitter, op);
    return op->kind == OP_SPAWN ? !spmd_suits_team(emitter->threads, effects)
                                : spmd_may_wait(emitter->threads, effects);
}

static bool is_while(const struct spmd_op *op)
{
    return op->kind == OP_WHILE;
}

static bool is_spawn(const struct spmd_op *op)
{
    return op->kind == OP_SPAWN;
}

static bool is_starter_or_function(const struct spmd_op *op)
{
    return op_is_function(op) || spmd_starts_threads(op);
}

static struct threads *create_threads(struct spmd_arena *arena)
{
    struct threads threads = {
        .whiles = {arena, .is_wanted = is_while},
        .spawns = {arena, .is_wanted = is_spawn},
        .starters_or_functions = {arena, .is_wanted = is_starter_or_function}};
    return spmd_copy(arena, &threads, sizeof threads);
}

void spmd_survey_threads(struct emitter *emitter)
{
    FOR_EACH_NESTED_OP (op, emitter->module->op)
        if (!emitter->threads && is_about_threads(op))
            emitter->threads = create_threads(emitter->arena);
    struct threads *threads = emitter->threads;
    if (!threads)
        return;
    for (uint32_t model = 0; emitter->used_models >> model; model++)
        threads->uses_nccl |=
            emitter->used_models >> model & 1 && emitter->targets[model] == &spmd_nccl_target;
    list_functions(emitter);
    function_list functions = order_functions(emitter);
    settle_effects(emitter, functions);
    find_uses_of_locks(emitter);
    threads->knows_team_tasks = true;
    settle_effects(emitter, functions);
    find_threaded_functions(emitter, functions);
    bool starts_posix_threads = false;
    FOR_EACH_NESTED_OP (op, emitter->module->op) {
        threads->communicate |=
            spmd_uses_library(emitter, op) && spmd_may_run_in_thread(emitter, op);
        starts_posix_threads |= spmd_starts_threads(op) && needs_posix_threads(emitter, op);
    }
    if (starts_posix_threads)
        append_string(&emitter->declarations,
                      "SPMD_UNUSED static bool spmd_starts_posix_threads = true;\n\n");
    emitter->needs.openmp = threads->starts_threads;
    emitter->needs.shared_waits = threads->communicate && !threads->uses_nccl;
    if (threads->communicate)
        append_string(&emitter->declarations,
                      "SPMD_UNUSED static bool spmd_threads_communicate = true;\n\n");
}
