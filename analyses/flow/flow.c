/* The entries, the main loop, and the operations that only compute. */
#include "analyses/flow/packing.h"
#include "analyses/flow/state.h"
#include "analyses/flow/threads.h"
#include "analyses/proof/null_comms.h"

enum {
    STEPS_BEFORE_HASTE = 300000, /* Small programs never get there. */
};

struct expr *spmd_constant_expr(struct flow *flow, const struct spmd_type *type,
                                const struct spmd_attr *value)
{
    if (value->kind == ATTR_INTEGER && tracked_width(type))
        return spmd_integer_expr(flow->pool, type->width, value->integer);
    return spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                            .tag = FUNCTION_LITERAL,
                                                            .width = tracked_width(type),
                                                            .data = value});
}

static bool is_real_constant(const struct expr *expr, int64_t *bits)
{
    const struct spmd_attr *attr = expr_is_function(expr, FUNCTION_LITERAL) ? expr->data : NULL;
    *bits = attr ? attr->integer : 0;
    return attr ? attr->kind == ATTR_FLOAT : expr_is_zero(expr);
}

static struct expr *compare_reals(struct flow *flow, const struct scalar_op *test,
                                  const struct expr *first, const struct expr *second)
{
    int64_t inputs[3] = {0};
    int64_t outputs[2] = {0};
    bool is_known = is_real_constant(first, &inputs[0]) && is_real_constant(second, &inputs[1]) &&
                    spmd_evaluate(test, inputs, outputs) == EVALUATED;
    return is_known ? spmd_truth_expr(flow->pool, outputs[0] != 0) : NULL;
}

/* A comparison of real constants, of pointers or of codes, or NULL if it is one of plain numbers.
 */
static struct expr *compare_specially(struct flow *flow, const struct scalar_op *test,
                                      struct expr *first, struct expr *second)
{
    struct expr_pool *pool = flow->pool;
    if (test->kind == OP_CMPF)
        return compare_reals(flow, test, first, second);
    bool are_pointers = test->operand_type->kind == TYPE_POINTER;
    if (test->predicate > CMP_NE) {
        struct expr *distance = are_pointers ? spmd_pointer_difference(pool, first, second) : NULL;
        int predicate = test->predicate - (test->predicate >= CMP_ULT ? CMP_ULT - CMP_SLT : 0);
        return distance ? spmd_compare(pool, (enum integer_predicate)predicate, distance,
                                       spmd_integer_expr(pool, 64, 0))
                        : NULL;
    }
    struct expr *same = spmd_compare_codes(flow, first, second);
    if (!same && are_pointers)
        same = spmd_same_address(pool, first, second);
    return same && test->predicate == CMP_NE ? spmd_not(pool, same) : same;
}

static void follow_scalar(struct flow *flow, const struct spmd_op *op)
{
    struct scalar_op scalar = spmd_decode_scalar(op);
    struct expr *operands[3] = {NULL};
    for (uint32_t i = 0; i < op->operand_count; i++)
        operands[i] = spmd_number_of(flow, op_operand(op, i), op);
    if (spmd_compute_coarsely(flow, op, operands))
        return;
    bool compares_bits = op->kind == OP_CMPI || op->kind == OP_LLVM_ICMP;
    struct expr *truth =
        compares_bits ? spmd_compare_partly_null(flow, op, operands[0], operands[1]) : NULL;
    if (!truth && (compares_bits || op->kind == OP_CMPF))
        truth = compare_specially(flow, &scalar, operands[0], operands[1]);
    if (truth) {
        spmd_bind(flow, op_result(op, 0), truth);
        return;
    }
    bool is_equality = op->kind == OP_CMPI && scalar.predicate <= CMP_NE;
    for (uint32_t i = 0; i < op->operand_count && !is_equality; i++)
        operands[i] = spmd_code_as_number(flow, operands[i]);
    const struct spmd_attr *overflow = op_attr(op, "overflowFlags");
    int64_t flags =
        overflow && overflow->text && strstr(overflow->text->text, "nsw") ? SCALAR_NO_WRAP : 0;
    for (uint32_t i = 0; i < op->result_count; i++) {
        scalar.result_type = op_result(op, i)->type;
        spmd_bind(flow, op_result(op, i),
                  spmd_apply(flow->pool, &scalar, i ? SCALAR_SECOND_RESULT : flags, operands,
                             op->operand_count));
    }
}

static struct expr *follow_select(struct flow *flow, const struct spmd_op *op)
{
    struct expr *condition = spmd_number_of(flow, op_operand(op, 0), op);
    struct expr *then = spmd_expr_of(flow, op_operand(op, 1));
    struct expr *otherwise = spmd_expr_of(flow, op_operand(op, 2));
    if (condition->width == 1)
        return spmd_merge_values(flow->pool, condition, then, otherwise);
    return spmd_intern_expr(flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                            .data = op,
                                                            OPERANDS(condition, then, otherwise)});
}

/* A pointer that was never set, and is used all the same, gets an object of its own. */
static bool is_followed_pointer(const struct spmd_value *value)
{
    if (type_is_buffer(value->type))
        FOR_EACH_USE (use, value)
            if (op_has_trait(use->op, VIEW | CALLS) || use->op->kind == OP_LOAD ||
                use->op->kind == OP_LLVM_LOAD)
                return true;
    return false;
}

/* The one result of an operation that only computes, or NULL for any other. */
static struct expr *computed_value(struct flow *flow, const struct spmd_op *op)
{
    switch ((int)op->kind) {
    case OP_CONSTANT:
    case OP_LLVM_CONSTANT:
        return spmd_constant_expr(flow, op_result(op, 0)->type, op_attr(op, "value"));
    case OP_LLVM_UNDEF:
    case OP_LLVM_POISON:
        return is_followed_pointer(op_result(op, 0))
                   ? spmd_allocate_object(flow, op, NULL, flow->pool->undefined)
                   : flow->pool->undefined;
    case OP_LLVM_ZERO:
        return spmd_integer_expr(flow->pool, 0, 0);
    case OP_SELECT:
        return follow_select(flow, op);
    case OP_FUNC_CONSTANT:
    case OP_GET_GLOBAL:
    case OP_LLVM_ADDRESSOF: {
        const struct spmd_op *symbol = spmd_find_symbol(flow->module, spmd_referenced_name(op));
        return symbol ? spmd_address_of_symbol(flow, symbol) : NULL;
    }
    case OP_LLVM_PTRTOINT:
        return spmd_address_as_number(
            flow->pool, spmd_code_as_number(flow, spmd_expr_of(flow, op_operand(op, 0))),
            tracked_width(op_result(op, 0)->type), op);
    case OP_LLVM_INTTOPTR:
        return spmd_or_foreign(
            flow, spmd_number_as_address(flow->pool, spmd_expr_of(flow, op_operand(op, 0))));
    default:
        return NULL;
    }
}

static void follow_assertion(struct flow *flow, const struct spmd_op *op)
{
    struct expr *condition = spmd_number_of(flow, op_operand(op, 0), op);
    if (expr_is_zero(condition))
        spmd_end_path(flow, ITEM_ABORT, op);
    else
        spmd_assume(flow->pool, FACT_NO_ABORT, condition);
}

static void follow_nothing(struct flow *flow, const struct spmd_op *op)
{
    (void)flow;
    (void)op;
}

void spmd_follow_op(struct flow *flow, const struct spmd_op *op)
{
    static void (*const followers[OP_KIND_COUNT])(struct flow *, const struct spmd_op *) = {
        [OP_IF] = spmd_follow_if,
        [OP_INDEX_SWITCH] = spmd_follow_switch,
        [OP_FOR] = spmd_follow_for,
        [OP_WHILE] = spmd_follow_while,
        [OP_PARALLEL] = spmd_follow_parallel,
        [OP_SECTIONS] = spmd_follow_sections,
        [OP_SPAWN] = spmd_follow_spawn,
        [OP_TASK_BARRIER] = spmd_follow_task_barrier,
        [OP_ATOMIC_REGION] = spmd_follow_atomic_region,
        [OP_NEW_EVENT] = spmd_follow_new_event,
        [OP_SIGNAL_EVENT] = follow_nothing,
        [OP_WAIT_EVENT] = spmd_follow_event_wait,
        [OP_FREE_EVENT] = follow_nothing,
        [OP_CALL] = spmd_follow_call,
        [OP_CALL_INDIRECT] = spmd_follow_call,
        [OP_LLVM_CALL] = spmd_follow_call,
        [OP_ASSERT] = follow_assertion,
        [OP_PRINT] = follow_nothing,
    };
    if (followers[op->kind]) {
        followers[op->kind](flow, op);
    } else if (op_has_trait(op, SCALAR)) {
        follow_scalar(flow, op);
    } else if (op_has_trait(op, REMOTE)) {
        spmd_check_comm_uses(flow, op);
        spmd_follow_remote(flow, op);
    } else if (op_has_trait(op, TASK)) {
        spmd_follow_task(flow, op);
    } else if (op_is_spmd(op)) {
        spmd_check_comm_uses(flow, op);
        spmd_follow_spmd(flow, op);
    } else {
        struct expr *value = computed_value(flow, op);
        if (value)
            spmd_bind(flow, op_result(op, 0), value);
        else if (!spmd_follow_access(flow, op))
            spmd_follow_unknown(flow, op);
    }
}

static void run_frames(struct flow *flow)
{
    while (flow->frames.count) {
        struct frame *frame = LAST(flow->frames);
        flow->is_coarse = frame->is_coarse;
        const struct spmd_op *op = flow->has_ended ? NULL : frame->next;
        if (op && flow->result->visits)
            spmd_record_visit(flow, op);
        if (!op || op_has_trait(op, TERMINATOR)) {
            frame->resume(flow, frame);
            continue;
        }
        frame->next = op->next;
        flow->steps++;
        spmd_follow_op(flow, op);
    }
}

static struct expr *entry_argument(struct flow *flow, const struct spmd_op *function,
                                   const struct spmd_type *type)
{
    bool varies = flow->strict && string_is(spmd_symbol_name(function), "main");
    struct expr *seed =
        varies ? spmd_seed_expr(flow->pool, SEED_INPUT, function, tracked_width(type), NULL) : NULL;
    if (type_is_buffer(type))
        return spmd_given_memory(flow, seed);
    return seed ? seed
                : spmd_fresh_expr(flow->pool,
                                  (struct expr_parts){.kind = EXPR_SYMBOL,
                                                      .width = tracked_width(type),
                                                      .is_handle = type->kind == TYPE_HANDLE});
}

/* A function that is not `main` may be called with anything in the globals. */
static void forget_globals(struct flow *flow)
{
    for (size_t i = 0; i < flow->globals.count; i++) {
        struct object *global = flow->globals.items[i];
        if (global->is_constant || !global->contents)
            continue;
        struct expr *initial =
            spmd_load(&flow->memory, (struct access){spmd_address_of_symbol(flow, global->op),
                                                     UNBOUNDED, flow->pool->undefined, global->op});
        const struct targets *targets = spmd_join_targets(flow->arena, initial->targets,
                                                          spmd_given_memory(flow, NULL)->targets);
        struct expr *given = spmd_fresh_expr(
            flow->pool,
            (struct expr_parts){.kind = EXPR_SYMBOL, .targets = targets, OPERANDS(initial)});
        spmd_set_contents(&flow->memory, global, spmd_filled_contents(flow->pool, given));
    }
}

static struct trace *follow_entry(struct flow *flow, const struct function_node *function)
{
    const struct spmd_block *body = op_body(function->op, 0);
    struct checkpoint start = spmd_checkpoint(flow);
    struct expr **arguments = NEW_ARRAY(flow->arena, struct expr *, body->argument_count);
    for (uint32_t i = 0; i < body->argument_count; i++)
        arguments[i] = entry_argument(flow, function->op, body->arguments[i]->type);
    spmd_restart_history(flow);
    spmd_follow_function(flow, NULL, function, arguments);
    run_frames(flow);
    flow->is_coarse = false;
    spmd_find_conflicts(flow);
    if (!flow->has_ended)
        spmd_end_path(flow, ITEM_EXIT, body->last);
    return spmd_rewind(flow, start, NULL).trace;
}

static void follow_entries(struct flow *flow, const struct spmd_op *entry)
{
    bool is_program = entry && string_is(spmd_symbol_name(entry), "main");
    flow->is_whole_program = is_program;
    if (!is_program)
        forget_globals(flow);
    for (size_t i = 0; i < flow->graph->functions.count; i++) {
        const struct function_node *function = flow->graph->functions.items[i];
        if (entry ? function->op != entry
                  : !op_body(function->op, 0) || !spmd_symbol_is_public(function->op))
            continue;
        struct trace *trace = follow_entry(flow, function);
        if (trace)
            PUSH(flow->arena, flow->result->entries, trace);
    }
    for (size_t i = 0; !entry && !flow->result->entries.count && i < flow->graph->functions.count;
         i++)
        if (flow->graph->functions.items[i]->effects & MAY_COMMUNICATE && !flow->result->gaps.count)
            spmd_add_gap(
                flow, flow->graph->functions.items[i]->op,
                "nothing is checked: there is no 'main' and no public function to start from");
    flow->is_whole_program = false;
    if (is_program && flow->result->values)
        forget_globals(flow);
    for (size_t i = 0; flow->result->values && i < flow->graph->functions.count; i++)
        if (!flow->functions[i].calls && op_body(flow->graph->functions.items[i]->op, 0))
            follow_entry(flow, flow->graph->functions.items[i]);
}

/* Only functions at the top of the module are followed. A call elsewhere may be of a library. */
static void report_hidden_code(struct flow *flow)
{
    FOR_EACH_OP (top, module_body(flow->module)) {
        const struct spmd_op *op = op_is_function(top) ? NULL : top;
        while (op && !op_has_trait(op, CALLS) && !spmd_effects_of(flow->graph, op))
            op = spmd_next_nested_op(top, op);
        if (op)
            spmd_add_gap(flow, op,
                         "this is not followed: it is in no function of the outer module");
    }
}

static struct flow *start_flow(struct spmd_arena *arena, const struct call_graph *graph,
                               const struct check_options *options, bool records)
{
    const struct spmd_module *module = graph->module;
    struct flow_result *result = NEW(arena, struct flow_result);
    spmd_open_pool(&result->pool, arena, module->context);
    result->graph = graph;
    result->comms.pool = &result->pool;
    if (records) {
        result->values = NEW_ARRAY(arena, struct expr *, module->value_count);
        result->controls = NEW_ARRAY(arena, struct expr *, module->op_count);
        result->visits = NEW_ARRAY(arena, struct visit_record *, module->op_count);
    }
    struct flow *flow = NEW(arena, struct flow);
    *flow = (struct flow){
        .arena = arena,
        .module = module,
        .graph = graph,
        .strict = options->strict,
        .solver = {.pool = &result->pool,
                   .world = &result->comms.world,
                   .process_counts = options->process_counts,
                   .process_count_count = options->process_count_count},
        .result = result,
        .pool = &result->pool,
        .values = NEW_ARRAY(arena, struct expr *, module->value_count),
        .memory = {.pool = &result->pool, .epoch = 1, .import = spmd_import_object, .user = flow},
        .present_values = NEW_ARRAY(arena, struct expr *, module->value_count),
        .steps_before_haste = options->is_hasty ? 0 : STEPS_BEFORE_HASTE,
        .scopes_made = result->pool.scope,
        .log = NEW(arena, struct thread_log),
        .unrolled = 1};
    flow->functions = NEW_ARRAY(arena, struct function_state, flow->graph->functions.count);
    spmd_restart_history(flow);
    return flow;
}

struct flow_result *spmd_follow_program(struct spmd_arena *arena, const struct call_graph *graph,
                                        const struct spmd_op *entry,
                                        const struct check_options *options, bool records)
{
    struct spmd_map exposed = {0};
    struct spmd_map races = {0};
    for (;;) {
        struct flow *flow = start_flow(arena, graph, options, records);
        flow->memory.exposed = &exposed;
        flow->memory.races = &races;
        flow->memory.targets =
            spmd_copy(arena, &(struct target_table){.arena = arena}, sizeof(struct target_table));
        spmd_prepare_codes(flow);
        spmd_prepare_null_comms(flow);
        spmd_create_globals(flow);
        spmd_prepare_threads(flow);
        report_hidden_code(flow);
        follow_entries(flow, entry);
        if (!flow->must_repeat)
            return flow->result;
    }
}
