/* Calls: direct, through pointers, and recursive.
 *
 * A recursion is a cycle with two heads: the state in which any activation starts, and the one in
 * which any returns. A recursive call widens the first and goes on from the second. */
#include "analyses/flow/state.h"
#include "analyses/flow/threads.h"
#include "analyses/flow/widening.h"
#include "analyses/values/varying.h"

/* Budgets, in operations followed.  */
enum {

    COST_OF_A_HOT_FUNCTION = 4000,
    COST_OF_A_HOT_COLLECTIVE = 1000000,
    COST_OF_A_TRIVIAL_CALL = 60,
    COST_OF_A_HOPELESS_RECURSION = 1000000,
    STEPS_BEFORE_SKIPPING = 8000000,
    STEPS_FOR_EACH_OP = 16,
};

struct activation {
    struct frame frame;
    const struct function_node *function;
    const struct call_site *caller_site;
    uint32_t caller_named_calls;

    size_t first_local;
    uint64_t first_step;
    /* Of a function that may be recursive. */
    struct checkpoint start;
    struct widening *entries;
    struct widening *returns; /* NULL until some activation has returned. */
    const struct group_set *groups;
    struct expr *gate; /* Whether a process makes the present activation. */
    bool has_recursed;
};

static const struct call_site *site_of(struct flow *flow, const struct spmd_op *call,
                                       const struct spmd_op *callee)
{
    uint64_t key = (uint64_t)call->id << 32 | (flow->site ? flow->site->id : 0);
    struct call_site *site = spmd_map_get(&flow->sites, key);
    if (!site) {
        site = NEW(flow->arena, struct call_site);
        *site = (struct call_site){call, callee, flow->site, (uint32_t)flow->sites.count + 1};
        spmd_map_put(flow->arena, &flow->sites, key, site);
    }
    return site;
}

static struct expr *some_instance(struct flow *flow, struct expr *first, struct expr *second)
{
    struct expr_parts parts = spmd_merged_parts(flow->pool, first, second);
    struct expr *operands[] = {first, second};
    parts.kind = EXPR_SYMBOL;
    parts.operands = operands;
    parts.count = COUNT_OF(operands);
    return spmd_fresh_expr(flow->pool, parts);
}

static struct expr *after_recursion(void *flow, struct expr *present, struct expr *returned)
{
    bool is_kept =
        present == returned && (present->kind != EXPR_CARRIED || spmd_is_pooled(present));
    return is_kept ? present : some_instance(flow, present, returned);
}

/* The same in an object with pooled parts. The next return is to leave all of it as it is. */
static struct expr *after_pooled_recursion(void *user, struct expr *present, struct expr *returned)
{
    struct flow *flow = user;
    if (present == returned && (present->kind != EXPR_CARRIED || spmd_is_pooled(present)))
        return present;
    if (present->is_varying || returned->is_varying)
        return spmd_absorb(flow->pool, present, returned);
    struct expr *pooled = spmd_pool_either(flow->pool, flow->memory.stretch, present, returned);
    return pooled ? pooled : some_instance(flow, present, returned);
}

static void apply_returns(struct flow *flow, const struct spmd_op *call,
                          const struct widening *returns)
{
    flow->memory.round++;
    for (size_t i = 0; i < returns->objects.count; i++) {
        const struct change *head = returns->objects.items[i];
        const struct contents *present = spmd_contents_of(&flow->memory, head->object);
        struct contents *merged = spmd_merge_contents(
            flow->pool, present ? present : spmd_filled_contents(flow->pool, flow->pool->undefined),
            head->after,
            flow->memory.stretch && head->object->has_pooled ? after_pooled_recursion
                                                             : after_recursion,
            flow);
        if (present && merged == present && !present->recent && (present->is_many || head->before))
            continue;
        merged = spmd_copy_contents(flow->pool, merged);
        merged->recent = NULL;
        merged->is_many |= present && !head->before;
        spmd_set_contents(&flow->memory, head->object, merged);
    }
    for (uint32_t i = 0; i < call->result_count; i++) {
        struct expr *value = returns->values[i];
        spmd_bind(flow, op_result(call, i),
                  value->kind == EXPR_CONSTANT ? value : some_instance(flow, value, value));
    }
}

static struct item *new_recursion_item(struct flow *flow, const struct spmd_op *op,
                                       const struct activation *active)
{
    struct item *item = spmd_new_item(flow, ITEM_RECURSION, op);
    item->cycle = &active->entries->cycle;
    spmd_restart_history(flow);
    item->key = flow->history;
    return item;
}

static void call_recursively(struct flow *flow, const struct spmd_op *call,
                             struct activation *active, struct expr **arguments)
{
    struct changes changes = spmd_changes_since(&flow->memory, active->start.memory);
    active->has_recursed = true;
    spmd_log_deed(flow,
                  (struct deed){.kind = DEED_RECURSION, .op = call, .activation = &active->frame});
    spmd_gate_by_path(flow, active->gate, active->start.path.facts);
    spmd_widen_with(active->entries, arguments, &changes);
    for (size_t i = 0; i < active->entries->objects.count; i++)
        spmd_forget_recent(&flow->memory, active->entries->objects.items[i]->object);
    if (active->groups) {
        struct item *item = new_recursion_item(flow, call, active);
        item->groups = active->groups;
        spmd_add_item(flow, item);
    }
    if (active->returns)
        apply_returns(flow, call, active->returns);
    else
        flow->has_ended = true;
}

/* Returns whether the pass needs no repeating. */
static bool settle_recursion(struct flow *flow, struct activation *active, struct expr **values,
                             const struct trace *body)
{
    bool is_stable =
        active->entries->is_stable && active->entries->exposures == flow->memory.exposures;
    const struct group_set *groups = spmd_join_groups(
        flow->arena, active->groups,
        spmd_groups_outside(flow, body ? body->groups : NULL, &active->entries->cycle));
    is_stable &= group_count(groups) == group_count(active->groups);
    active->groups = groups;
    if (!values)
        return is_stable;
    if (!active->returns) {
        active->returns = spmd_new_widening(&flow->memory, values,
                                            function_type(active->function->op)->result_count);
        active->returns->in_use = active->entries;
        active->returns->cycle = active->entries->cycle;
        is_stable = false;
    }
    struct changes changes = spmd_changes_since(&flow->memory, active->start.memory);
    active->returns->pass++;
    active->returns->exposures = active->entries->exposures;
    active->returns->is_stable = true;
    spmd_widen_with(active->returns, values, &changes);
    return is_stable && active->returns->is_stable;
}

static void start_pass(struct flow *flow, struct activation *active)
{
    spmd_start_pass(active->entries);
    spmd_forget_visits(flow, &active->start);
    active->gate = spmd_new_gate(flow);
    spmd_assume(flow->pool, FACT_BRANCH, active->gate);
}

/* Returns false if it has started another pass instead. */
static bool finish_recursion(struct flow *flow, struct activation *active, struct expr **values)
{
    struct trace *body = spmd_take_trace(flow, active->start.items);
    if (!settle_recursion(flow, active, values, body)) {
        spmd_rewind(flow, active->start, NULL);
        start_pass(flow, active);
        spmd_restart_history(flow);
        spmd_enter_block(flow, &active->frame, active->frame.block, active->entries->values);
        return false;
    }
    /* The facts of the body speak of any activation, not of this one. */
    bool may_exit = active->function->effects & MAY_EXIT;
    if (may_exit)
        spmd_gate_by_path(flow, active->gate, active->start.path.facts);
    spmd_retract(flow->pool, active->start.path);
    if (may_exit)
        spmd_assume(flow->pool, FACT_NO_EXIT, active->gate);
    flow->history = active->start.history;
    if (body) {
        struct item *item = new_recursion_item(flow, active->function->op, active);
        item->parts[0] = body;
        spmd_add_item(flow, item);
    }
    return true;
}

static void release_locals(struct flow *flow, const struct activation *active)
{
    while (flow->locals.count > active->first_local) {
        struct object *local = POP(flow->locals);
        const struct contents *contents = spmd_contents_of(&flow->memory, local);
        if (contents && !(contents->is_many && active->function->is_recursive))
            spmd_set_contents(&flow->memory, local, NULL);
    }
}

static void return_from(struct flow *flow, struct frame *frame)
{
    struct activation *active = (struct activation *)frame;
    struct function_state *state = &flow->functions[active->function->index];
    if (!flow->has_ended && frame->block->last->kind == OP_LLVM_UNREACHABLE)
        spmd_end_path(flow, ITEM_ABORT, frame->block->last);
    struct expr **values = spmd_yielded(flow, frame);
    release_locals(flow, active);
    if (active->has_recursed && !finish_recursion(flow, active, values))
        return;
    flow->frames.count--;
    frame->last_deed = flow->log->deeds.count;
    flow->recursions -= active->function->is_recursive;
    state->active = NULL;
    state->calls++;
    state->cost += flow->steps - active->first_step;
    flow->site = active->caller_site;

    if (flow->named_calls <= active->caller_named_calls)
        flow->named_calls = active->caller_named_calls;
    else
        flow->named_calls--;
    if (frame->op)
        spmd_bind_results(flow, frame->op, values);
}

void spmd_follow_function(struct flow *flow, const struct spmd_op *call,
                          const struct function_node *function, struct expr **arguments)
{
    const struct spmd_block *body = op_body(function->op, 0);
    struct activation *active = NEW(flow->arena, struct activation);
    *active = (struct activation){
        .frame = {.op = call, .resume = return_from, .repeats = function->is_recursive},
        .function = function,
        .caller_site = flow->site,
        .caller_named_calls = flow->named_calls,

        .first_local = flow->locals.count,
        .first_step = flow->steps};
    flow->functions[function->index].active = active;
    flow->site = call ? site_of(flow, call, function->op) : NULL;
    flow->named_calls = 0;
    if (flow->memory.stretch && call && spmd_referenced_name(call) &&
        spmd_callee_of(flow->graph, call) != function)
        flow->memory.stretch->has_callback = true;

    if (function->is_recursive) {
        active->start = spmd_checkpoint(flow);
        active->entries = spmd_new_widening(&flow->memory, arguments, body->argument_count);
        start_pass(flow, active);
    }
    flow->recursions += function->is_recursive;
    active->frame.nesting = flow->frames.count ? LAST(flow->frames)->nesting : 0;
    spmd_push_frame(flow, &active->frame);
    if (function->is_recursive)
        active->frame.rounds.first_id = active->entries->cycle.first_id;
    spmd_choose_coarseness(flow, function->op);
    spmd_enter_block(flow, &active->frame, body, arguments);
}

static bool is_too_costly(const struct flow *flow, const struct function_node *function)
{
    uint64_t budget = STEPS_BEFORE_SKIPPING + (uint64_t)STEPS_FOR_EACH_OP * flow->module->op_count;
    if (function->effects)
        return flow->steps > 2 * budget;
    return flow->steps > budget ||
           (function->is_recursive &&
            flow->functions[function->index].cost > COST_OF_A_HOPELESS_RECURSION);
}

static bool is_hot(const struct flow *flow, const struct function_node *function)
{
    const struct function_state *state = &flow->functions[function->index];
    /* What leaves or enters a summary loses its ties to communicators, so that comes last. */
    uint64_t hot = function->effects & MAY_JOIN ? COST_OF_A_HOT_COLLECTIVE : COST_OF_A_HOT_FUNCTION;
    uint64_t cost_of_summary =
        COST_OF_A_TRIVIAL_CALL + (state->sees_outside ? flow->memory.escapes.all.count : 0);
    return flow->steps > flow->steps_before_haste && state->calls > 1 && state->cost > hot &&
           state->cost > cost_of_summary * state->calls;
}

static void call_function(struct flow *flow, const struct spmd_op *call, const void *callee)
{
    const struct function_node *function = callee;

    if (!op_body(function->op, 0)) {
        size_t frames = flow->frames.count;
        spmd_call_external(flow, call, function->op);
        for (uint32_t i = 0;
             i < call->result_count && frames == flow->frames.count && !flow->has_ended; i++)
            if (type_is_buffer(op_result(call, i)->type))
                spmd_bind(flow, op_result(call, i),
                          spmd_or_foreign(flow, spmd_expr_of(flow, op_result(call, i))));
        return;
    }
    bool is_variadic = function_type(function->op)->is_variadic;
    if (is_variadic || is_too_costly(flow, function)) {
        if (function->effects)
            spmd_add_gap(flow, call, "the call of '%s', which communicates, is not followed: %s",
                         spmd_display_name(function->op),
                         is_variadic ? "it takes a variable number of arguments"
                                     : "the analysis has used up its budget of steps");
        spmd_assume_the_worst(flow, call, true);
        return;
    }
    struct expr **arguments = spmd_exprs_of(flow, call, first_argument(call));
    struct activation *active = flow->functions[function->index].active;
    if (active)
        call_recursively(flow, call, active, arguments);
    else if (is_hot(flow, function) && !function->is_recursive && !function->threading &&
             !is_beside_threads(flow))
        spmd_call_summarised(flow, call, function, arguments);
    else
        spmd_follow_function(flow, call, function, arguments);
}

static void call_unknown_target(struct flow *flow, const struct spmd_op *call, const void *unused)
{
    (void)unused;
    bool passes_comm = false;
    for (uint32_t i = 0; i < call->operand_count; i++)
        passes_comm |= type_is_handle(op_operand(call, i)->type, HANDLE_COMM) ||
                       type_is_tiled(op_operand(call, i)->type);
    if (flow->graph->effects_of_taken || passes_comm)
        spmd_add_gap(flow, call,
                     "the target of this call is not known, and may be a function that "
                     "communicates");
    spmd_assume_the_worst(flow, call, true);
}

static void crash(struct flow *flow, const struct spmd_op *call, const void *unused)
{
    (void)unused;
    spmd_end_path(flow, ITEM_ABORT, call);
}

static void call_through_pointer(struct flow *flow, const struct spmd_op *call)
{
    struct expr *pointer = spmd_expr_of(flow, op_operand(call, 0));
    struct arm *arms = NEW_ARRAY(flow->arena, struct arm, target_count(pointer->targets) + 1U);
    uint32_t count = 0;
    bool may_be_unknown =
        !pointer->targets && (pointer->kind == EXPR_SEED || !flow->is_whole_program);
    bool has_misfit = false;
    for (uint32_t i = 0; i < target_count(pointer->targets); i++) {
        const struct object *object = pointer->targets->items[i].object;
        const struct function_node *function = spmd_function_node(flow->graph, object->op);
        may_be_unknown |= object == flow->memory.outside;
        has_misfit |= function || object == flow->foreign || !flow->is_whole_program;
        if (!function || !spmd_call_fits(call, function->op) ||
            (count && arms[count - 1].data == function))
            continue;
        struct expr *address = spmd_address_of_symbol(flow, function->op);
        arms[count++] = (struct arm){.condition = spmd_same_address(flow->pool, pointer, address),
                                     .follow = call_function,
                                     .data = function};
    }
    if (may_be_unknown || !count)
        arms[count++] =
            (struct arm){.follow = may_be_unknown || has_misfit ? call_unknown_target : crash};
    spmd_follow_arms(flow, call, arms, count);
}

void spmd_follow_call(struct flow *flow, const struct spmd_op *op)
{
    const struct spmd_string *name = spmd_referenced_name(op);
    if (!name) {
        call_through_pointer(flow, op);
        return;
    }
    const struct function_node *function =
        spmd_function_node(flow->graph, spmd_find_symbol(flow->module, name));
    if (function)
        call_function(flow, op, function);
    else
        call_unknown_target(flow, op, NULL);
}
