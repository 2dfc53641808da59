/* Library functions that call the program back: now, later, or from threads. */
#include "analyses/libraries/calls.h"
#include "support/symbols.h"

enum {
    MOST_HELPERS = 16,
    /* The second pass sees what other threads may have written in the first. */
    PASSES_OF_A_FORK = 2,
};

static const struct function_node *function_at(const struct flow *flow, const struct expr *pointer,
                                               uint32_t target)
{
    return spmd_function_node(flow->graph, pointer->targets->items[target].object->op);
}

static bool is_local_variable(const struct spmd_value *address)
{
    const struct spmd_op *op = defining_op(address);
    while (op && op->kind == OP_LLVM_GEP)
        op = defining_op(op_operand(op, 0));
    return op && op->kind == OP_LLVM_ALLOCA;
}

static bool only_reads(const struct spmd_op *declaration)
{
    const struct external *row = spmd_find_external(spmd_symbol_name(declaration));
    return row && (row->kind == EXTERNAL_ABORT ||
                   (row->kind == EXTERNAL_PURE &&
                    !row->arguments[strspn(row->arguments, "vnrRs0123456789")] &&
                    !(row->flags & (ENVIRONMENT | DIRECTORY | RETURNS_ERRNO))));
}

static bool only_computes(const struct spmd_op *op)
{
    if (op->kind == OP_LLVM_STORE)
        return is_local_variable(op_operand(op, 1));
    if (op_has_trait(op, ENDS_PATH))
        return true;
    if (op->kind == OP_LLVM_LOAD)
        return !op_attr(op, "volatile_");
    if (op_has_trait(op, CALLS))
        return spmd_referenced_name(op) != NULL;
    return op->kind != OP_UNKNOWN && op->kind != OP_LLVM_PTRTOINT && !op_is_spmd(op) &&
           (op_has_trait(op, PURE | TERMINATOR) || op->region_count || op->kind == OP_LLVM_ALLOCA);
}

/* Whether a function and its helpers only read. The outcome then depends on their globals. */
static bool consult_function(struct library_call *call, const struct spmd_op *function)
{
    struct flow *flow = call->flow;
    const struct spmd_op *helpers[MOST_HELPERS] = {function};
    size_t count = 1;
    for (size_t i = 0; i < count; i++) {
        if (!op_body(helpers[i], 0) && !only_reads(helpers[i]))
            return false;
        FOR_EACH_NESTED_OP (op, helpers[i]) {
            const struct spmd_string *name = spmd_referenced_name(op);
            const struct spmd_op *symbol = name ? spmd_find_symbol(flow->module, name) : NULL;
            if (!only_computes(op) || (name && !symbol) || count == MOST_HELPERS)
                return false;
            size_t at = 0;
            while (at < count && helpers[at] != symbol)
                at++;
            if (symbol && !op_is_function(symbol))
                depend_on(call, spmd_read_reachable(call, spmd_address_of_symbol(flow, symbol), 0));
            else if (symbol && at == count)
                helpers[count++] = symbol;
        }
    }
    return true;
}

bool spmd_consult_callback(struct library_call *call, uint32_t index)
{
    struct expr *pointer = argument_address(call, index);
    for (uint32_t i = 0; i < target_count(pointer->targets); i++) {
        const struct function_node *function = function_at(call->flow, pointer, i);
        bool is_standard =
            function && spmd_matches_pattern("_ZSt*", spmd_symbol_name(function->op)->text);
        if (!is_standard && (!function || !consult_function(call, function->op)))
            return false;
    }
    uint32_t array = spmd_find_lettered(call->row, "RU");
    if (array < call->count)
        depend_on(call,
                  spmd_read_reachable(
                      call, spmd_load(&call->flow->memory, spmd_argument_access(call, array)), 0));
    return pointer->targets != NULL;
}

void spmd_register_callback(const struct library_call *call, uint32_t index)
{
    struct expr *all = spmd_read_reachable(call, argument_address(call, index), 2);
    for (uint32_t i = 0; i < target_count(all->targets); i++) {
        const struct function_node *function = function_at(call->flow, all, i);
        if (function && function->effects & MAY_COMMUNICATE)
            spmd_add_gap(call->flow, call->op,
                         "'%s', which communicates, is not followed when the library calls it back",
                         spmd_symbol_name(function->op)->text);
    }
}

struct fork {
    struct frame frame;
    struct flow *flow;
    const struct function_node *function;
    struct expr **arguments;
    size_t mark;
    unsigned passes;
};

static struct expr *raced_value(void *user, struct expr *before, struct expr *after)
{
    const struct fork *fork = user;
    struct flow *flow = fork->flow;
    if (before == after)
        return before;
    return spmd_seed_expr(flow->pool, SEED_EXTERNAL, fork->frame.op, 0,
                          spmd_join_targets(flow->arena, before->targets, after->targets));
}

/* What threads write depends on their number and their order. */
static void resume_fork(struct flow *flow, struct frame *frame)
{
    struct fork *fork = (struct fork *)frame;
    struct changes changes = spmd_changes_since(&flow->memory, fork->mark);
    for (size_t i = 0; i < changes.count && !flow->has_ended; i++) {
        const struct change *change = &changes.items[i];
        if (change->before && change->after)
            spmd_set_contents(
                &flow->memory, change->object,
                spmd_merge_contents(flow->pool, change->before, change->after, raced_value, fork));
    }
    if (flow->has_ended || fork->passes++ == PASSES_OF_A_FORK)
        flow->frames.count--;
    else
        spmd_follow_function(flow, frame->op, fork->function, fork->arguments);
}

bool spmd_follow_fork(const struct library_call *call)
{
    struct flow *flow = call->flow;
    struct expr *pointer = argument_address(call, 2);
    const struct function_node *function =
        target_count(pointer->targets) == 1 ? function_at(flow, pointer, 0) : NULL;
    const struct spmd_block *body = function ? op_body(function->op, 0) : NULL;
    if (!body || body->argument_count + 1 != call->count || call->op->result_count ||
        function->effects & MAY_COMMUNICATE || flow->functions[function->index].active)
        return false;
    struct fork *fork = NEW(flow->arena, struct fork);
    *fork = (struct fork){.frame = {.op = call->op, .resume = resume_fork},
                          .flow = flow,
                          .function = function,
                          .arguments = spmd_exprs_of(flow, call->op, call->first + 1),
                          .mark = spmd_mark_memory(&flow->memory)};
    /* The first two point to the thread's numbers. */
    fork->arguments[0] = outside_pointer(call);
    fork->arguments[1] = fork->arguments[0];
    spmd_push_frame(flow, &fork->frame);
    return true;
}

void spmd_follow_join(const struct library_call *call)
{
    /* Not OpenMP's threads, which have ended when their region has. */
    static const char *const starters[] = {
        "pthread_create", "thrd_create",
        "_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE"};
    bool has_threads = false;
    for (size_t i = 0; i < COUNT_OF(starters); i++)
        has_threads |= symbol_named(call, starters[i]) != NULL;
    if (has_threads)
        spmd_assume_the_worst(call->flow, call->op, true);
}
