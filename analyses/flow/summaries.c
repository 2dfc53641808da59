/* Summaries of functions that are called too often to follow each time.
 *
 * The function is followed once, with parameters in place of its arguments and of the memory that
 * it touches. The summary then serves each call whose state has the same shape: the same objects,
 * cells and pointer targets. What such a call gets back depends on just those of its own values
 * that the summary's outputs depend on. Inside, a parameter depends on the values of all calls. */
#include "analyses/flow/state.h"
#include "analyses/proof/null_comms.h"
#include "analyses/values/varying.h"
#include "ir/handle_codes.h"

enum {
    /* The first summaries of a function keep its constants, which decide counts and offsets. */
    SUMMARIES_WITH_CONSTANTS = 16,
    SUMMARIES_SEARCHED = 32,
    PARAMETER = 1, /* The tag of such a symbol; its number is its position. */
};

struct sources {
    VECTOR(struct expr *) list;
};

struct summary {
    struct summary *older;
    struct cycle inside;
    bool keeps_constants;
    uint32_t argument_count;
    struct expr **arguments;
    struct changes inputs; /* `after` is the general form of what the first caller had. */
    VECTOR(struct expr *) parameters;
    const struct call_site *site;
    uint32_t named_calls;
    uint32_t exposures; /* Memory that was exposed since is not as the summary saw it. */
    size_t escapes;     /* The length of the escape list at its start. */
    bool sees_outside;
    struct expr *gate; /* Whether a process makes the present call. */
    struct outcome outcome;
    VECTOR(struct store) stores;
    struct spmd_map sources; /* By output. */
};

struct summary_scope {
    struct frame frame;
    struct summary *summary;
    struct function_state *function;
    struct checkpoint start;
    struct expr **arguments;
    struct fact *outer_facts;
    struct stretch *outer_stretch;
    size_t first_store;
    uint32_t outer_scope;
    uint32_t outer_named_calls;
};

static bool is_parameter(const struct summary *summary, const struct expr *expr)
{
    return expr->kind == EXPR_SYMBOL && expr->tag == PARAMETER &&
           (size_t)expr->number < summary->parameters.count &&
           summary->parameters.items[expr->number] == expr;
}

static struct expr *generalise(struct flow *flow, struct summary *summary, struct expr *value)
{
    if (value->kind == EXPR_UNDEFINED || value->kind == EXPR_RANK || value->kind == EXPR_SIZE ||
        (value->is_handle && !value->is_varying) || is_given_up(value) ||
        (value->kind == EXPR_CONSTANT && (summary->keeps_constants || !value->width ||
                                          spmd_find_handle_code((uint32_t)value->number))))
        return value;
    struct expr *parameter = spmd_fresh_expr(
        flow->pool,
        (struct expr_parts){.kind = EXPR_SYMBOL,
                            .tag = PARAMETER,
                            .data = spmd_is_allocated(value) ? &spmd_unsized_allocation : NULL,
                            .number = (int64_t)summary->parameters.count,
                            .width = value->width,
                            .targets = value->targets,
                            .excluded = summary->keeps_constants ? value->excluded : 0,
                            OPERANDS(value)});
    PUSH(flow->arena, summary->parameters, parameter);
    return parameter;
}

void spmd_import_object(void *user, struct object *object)
{
    struct flow *flow = user;
    for (; object->scope_depth < flow->scopes.count; object->scope_depth++) {
        struct summary *summary = flow->scopes.items[object->scope_depth]->summary;
        struct contents *general =
            object->contents ? spmd_copy_contents(flow->pool, object->contents) : NULL;
        for (size_t i = 0; i < part_count(general); i++)
            part_at(general, i)->value = generalise(flow, summary, part_at(general, i)->value);
        if (general)
            general->recent = NULL;
        PUSH(flow->arena, summary->inputs, (struct change){object, object->contents, general});
        object->contents = general;
        summary->sees_outside |= object == flow->memory.outside;
    }
}

static bool match_value(const struct summary *summary, const struct expr *general,
                        struct expr *actual, struct expr **bound)
{
    if (is_given_up(general))
        return is_given_up(actual) && general->targets == actual->targets;
    if (!is_parameter(summary, general))
        return general == actual;
    bound[general->number] = actual;
    return general->width == actual->width && (!general->data || spmd_is_allocated(actual)) &&
           !(general->excluded & ~actual->excluded) &&
           (actual->is_varying || !general->is_varying) && !is_given_up(actual) &&
           general->targets == actual->targets;
}

static bool match_contents(const struct summary *summary, const struct contents *general,
                           const struct contents *actual, struct expr **bound)
{
    if (!general || !actual)
        return general == actual;
    if (general->is_many != actual->is_many || general->cells.count != actual->cells.count ||
        general->layers.count != actual->layers.count)
        return false;
    for (size_t i = 0; i < part_count(general); i++)
        if (!same_span(part_at(general, i)->span, part_at(actual, i)->span) ||
            !match_value(summary, part_at(general, i)->value, part_at(actual, i)->value, bound))
            return false;
    return true;
}

/* Whether the objects that the function allocates would get the names that they have in it. */
static bool match_site(const struct summary *summary, const struct spmd_op *call,
                       const struct call_site *caller)
{
    const struct call_site *here = &(struct call_site){.op = call, .caller = caller};
    const struct call_site *there = summary->site;
    for (uint32_t i = 0; i < summary->named_calls && (here || there); i++) {
        if (!here || !there || here->op != there->op)
            return false;
        here = here->caller;
        there = there->caller;
    }
    return true;
}

/* The function may hand on what it reads, which must then be no pooled value. */
static void detach_inputs(struct flow *flow, const struct summary *summary, struct expr **bound)
{
    for (size_t i = 0; i < summary->inputs.count; i++) {
        const struct change *input = &summary->inputs.items[i];
        for (size_t part = 0; input->object->has_pooled && part < part_count(input->after);
             part++) {
            const struct expr *general = part_at(input->after, part)->value;
            if (is_parameter(summary, general))
                bound[general->number] =
                    spmd_detach(&flow->memory, input->object, bound[general->number]);
        }
    }
}

/* The values that the call gives to the parameters, or NULL if the summary does not fit. */
static struct expr **match(struct flow *flow, const struct summary *summary,
                           const struct spmd_op *call, struct expr **arguments)
{
    if (!match_site(summary, call, flow->site))
        return NULL;
    struct expr **bound = NEW_ARRAY(flow->arena, struct expr *, summary->parameters.count);
    for (uint32_t i = 0; i < summary->argument_count; i++)
        if (!match_value(summary, summary->arguments[i], arguments[i], bound))
            return NULL;
    flow->steps += summary->parameters.count;
    for (size_t i = 0; i < summary->inputs.count; i++) {
        const struct change *input = &summary->inputs.items[i];
        if (input->object->exposed_at > summary->exposures ||
            !match_contents(summary, input->after, spmd_contents_of(&flow->memory, input->object),
                            bound))
            return NULL;
    }
    detach_inputs(flow, summary, bound);
    return bound;
}

/* The parameters, seeds and outer values that an output depends on. */
static const struct sources *sources_of(struct flow *flow, struct summary *summary,
                                        struct expr *output)
{
    struct sources *sources = spmd_map_get(&summary->sources, output->id);
    if (sources)
        return sources;
    sources = NEW(flow->arena, struct sources);
    spmd_map_put(flow->arena, &summary->sources, output->id, sources);
    uint32_t seen = spmd_new_mark(flow->pool);
    VECTOR(struct expr *) open = {0};
    PUSH(flow->arena, open, output);
    while (open.count) {
        struct expr *expr = POP(open);
        if (expr->mark == seen || expr->kind == EXPR_CONSTANT)
            continue;
        expr->mark = seen;
        flow->steps++;
        if (!expr->count || expr->kind == EXPR_SHARED || is_parameter(summary, expr) ||
            expr->newest < summary->inside.first_id) {
            PUSH(flow->arena, sources->list, expr);
            continue;
        }
        for (uint32_t i = 0; i < expr->count; i++)
            PUSH(flow->arena, open, expr->operands[i]);
    }
    return sources;
}

static struct expr *instantiate(struct flow *flow, struct summary *summary, struct expr *output,
                                struct expr **bound)
{
    if (output->newest < summary->inside.first_id || is_given_up(output))
        return output;
    if (is_parameter(summary, output))
        return bound[output->number]->is_fleeting
                   ? spmd_give_up_on(flow->pool, bound[output->number], output->targets)
                   : bound[output->number];
    if (output->is_varying && !summary->outcome.trace && output->kind != EXPR_SELECT)
        return spmd_give_up_on(flow->pool, output, output->targets);
    const struct sources *sources = sources_of(flow, summary, output);
    struct expr_parts parts = spmd_merged_parts(flow->pool, output, output);
    parts.kind = EXPR_SYMBOL;
    parts.data = spmd_is_allocated(output) ? &spmd_unsized_allocation : NULL;
    parts.operands = sources->list.items;
    parts.count = (uint32_t)sources->list.count;
    struct expr *instance = spmd_fresh_expr(flow->pool, parts);
    for (uint32_t i = 0; i < instance->count; i++)
        if (is_parameter(summary, instance->operands[i]))
            instance->operands[i] = bound[instance->operands[i]->number];
    flow->steps += instance->count;
    return instance;
}

static void add_call_item(struct flow *flow, const struct summary *summary,
                          const struct spmd_op *call, struct expr **bound)
{
    struct item *item = spmd_new_item(flow, ITEM_CALL, call);
    item->parts[0] = summary->outcome.trace;
    item->cycle = &summary->inside;
    item->key = spmd_intern_expr(flow->pool,
                                 (struct expr_parts){.kind = EXPR_FUNCTION,
                                                     .tag = FUNCTION_TRACE,
                                                     .data = summary,
                                                     .operands = bound,
                                                     .count = (uint32_t)summary->parameters.count});
    spmd_add_item(flow, item);
    spmd_advance_history(flow, item->key);
}

static void replay(struct flow *flow, struct summary *summary, const struct spmd_op *call,
                   struct expr **bound)
{
    const struct outcome *outcome = &summary->outcome;
    flow->memory.round++;
    for (size_t i = 0; (outcome->trace || flow->result->values) && i < summary->parameters.count;
         i++) {
        struct expr **all = &summary->parameters.items[i]->operands[0];
        *all = spmd_both(flow->pool, *all, bound[i]);
    }
    spmd_check_summarised_uses(flow, summary->gate, summary->parameters.items, bound,
                               summary->parameters.count);
    if (flow->result->visits)
        spmd_gate_by_path(flow, summary->gate, NULL);
    if (summary->named_calls > flow->named_calls)
        flow->named_calls = summary->named_calls;
    if (outcome->trace && outcome->trace->groups)
        add_call_item(flow, summary, call, bound);
    else if (outcome->has_ended)
        spmd_end_path(flow, ITEM_ABORT, call);
    flow->has_ended = outcome->has_ended;
    if (outcome->has_ended)
        return;
    if (outcome->stays)
        spmd_assume(flow->pool, FACT_NO_EXIT, instantiate(flow, summary, outcome->stays, bound));
    for (size_t i = 0; i < summary->stores.count; i++) {
        spmd_note_store(&flow->memory, summary->stores.items[i]);
        spmd_forget_stored(&flow->memory, summary->stores.items[i]);
    }
    for (size_t i = 0; i < outcome->changes.count; i++) {
        const struct change *change = &outcome->changes.items[i];
        struct contents *contents =
            change->after ? spmd_copy_contents(flow->pool, change->after) : NULL;
        for (size_t part = 0; part < part_count(contents); part++) {
            struct cell *cell = part_at(contents, part);
            cell->value = instantiate(flow, summary, cell->value, bound);
        }
        const struct contents *present = spmd_contents_of(&flow->memory, change->object);
        if (contents)
            contents->recent = present ? present->recent : NULL;
        spmd_set_contents(&flow->memory, change->object, contents);
    }
    for (uint32_t i = 0; i < call->result_count; i++)
        spmd_bind(flow, op_result(call, i), instantiate(flow, summary, outcome->values[i], bound));
}

/* Summaries are listed by as many of the calls that lead to them as name their objects. */
static struct summary **list_for(struct flow *flow, const struct function_state *function,
                                 const struct spmd_op *call, uint32_t named_calls)
{
    uint64_t key = hash_word(address_key(function), named_calls);
    const struct call_site *site = &(struct call_site){.op = call, .caller = flow->site};
    for (uint32_t i = 0; i < named_calls && site; i++, site = site->caller)
        key = hash_word(key, site->op->id);
    struct summary **list = spmd_map_get(&flow->summaries, key);
    if (!list) {
        list = NEW(flow->arena, struct summary *);
        spmd_map_put(flow->arena, &flow->summaries, key, list);
    }
    return list;
}

/* Takes the stores since the scope was opened, each once. Only older objects have recent writes. */
static void take_stores(struct flow *flow, const struct summary_scope *scope)
{
    struct spmd_map seen = {0};
    for (size_t i = scope->first_store; i < flow->memory.stores.count; i++) {
        const struct store *store = &flow->memory.stores.items[i];
        uint64_t key = hash_word(spmd_hash_span(0, store->span), store->object->id);
        const struct store *like = spmd_map_get(&seen, key);
        if (!store->object->contents ||
            (like && like->object == store->object && same_span(like->span, store->span)))
            continue;
        spmd_map_put(flow->arena, &seen, key, store);
        PUSH(flow->arena, scope->summary->stores, *store);
    }
    spmd_map_clear(flow->arena, &seen);
    flow->memory.stores.count = scope->first_store;
}

static void close_scope(struct flow *flow, struct frame *frame)
{
    struct summary_scope *scope = (struct summary_scope *)frame;
    struct summary *summary = scope->summary;
    const struct spmd_op *call = frame->op;
    struct expr **results = NEW_ARRAY(flow->arena, struct expr *, call->result_count);
    for (uint32_t i = 0; i < call->result_count; i++)
        results[i] = spmd_expr_of(flow, op_result(call, i));
    summary->exposures = flow->memory.exposures;
    summary->outcome = spmd_rewind(flow, scope->start, results);
    if (flow->result->visits)
        PUSH(flow->arena, flow->visited, KEEP_VISITS);
    summary->named_calls = flow->named_calls;
    flow->named_calls = scope->outer_named_calls;
    flow->pool->scope = scope->outer_scope;
    flow->pool->facts = scope->outer_facts;
    flow->memory.stretch = scope->outer_stretch;
    flow->frames.count--;
    flow->memory.scope_depth = (uint32_t)--flow->scopes.count;
    for (size_t i = 0; i < summary->inputs.count; i++) {
        summary->inputs.items[i].object->contents = summary->inputs.items[i].before;
        summary->inputs.items[i].object->scope_depth--;
        unsettle(summary->inputs.items[i].object);
    }
    take_stores(flow, scope);
    scope->function->sees_outside |= summary->sees_outside;
    struct summary **list = list_for(flow, scope->function, call, summary->named_calls);
    summary->older = *list;
    *list = summary;
    replay(flow, summary, call, match(flow, summary, call, scope->arguments));
}

static void open_scope(struct flow *flow, const struct spmd_op *call,
                       const struct function_node *function, struct expr **arguments)
{
    struct function_state *state = &flow->functions[function->index];
    struct summary *summary = NEW(flow->arena, struct summary);
    struct summary_scope *scope = NEW(flow->arena, struct summary_scope);
    *scope = (struct summary_scope){.frame = {.op = call, .resume = close_scope, .repeats = true},
                                    .summary = summary,
                                    .function = state,
                                    .start = spmd_checkpoint(flow),
                                    .arguments = arguments,
                                    .outer_facts = flow->pool->facts,
                                    .outer_stretch = flow->memory.stretch,
                                    .first_store = flow->memory.stores.count,
                                    .outer_scope = flow->pool->scope,
                                    .outer_named_calls = flow->named_calls};
    summary->inside.first_id = flow->pool->count;
    flow->memory.round++;
    flow->memory.escapes.has_new_scope = true;
    summary->escapes = flow->memory.escapes.all.count;
    summary->keeps_constants = state->summary_count++ < SUMMARIES_WITH_CONSTANTS;
    summary->site = spmd_copy(flow->arena, &(struct call_site){.op = call, .caller = flow->site},
                              sizeof(struct call_site));
    summary->argument_count = op_body(function->op, 0)->argument_count;
    summary->arguments = NEW_ARRAY(flow->arena, struct expr *, summary->argument_count);
    for (uint32_t i = 0; i < summary->argument_count; i++)
        summary->arguments[i] = generalise(flow, summary, arguments[i]);
    /* Nothing that holds only at this call may get into the summary. */
    flow->pool->scope = ++flow->scopes_made;
    flow->pool->facts = scope->start.path.facts = NULL;
    flow->memory.stretch = NULL;
    summary->gate = spmd_new_gate(flow);
    spmd_assume(flow->pool, FACT_BRANCH, summary->gate);
    flow->named_calls = 0;
    spmd_restart_history(flow);
    PUSH(flow->arena, flow->scopes, scope);
    flow->memory.scope_depth = (uint32_t)flow->scopes.count;
    spmd_push_frame(flow, &scope->frame);
    spmd_follow_function(flow, call, function, summary->arguments);
}

void spmd_call_summarised(struct flow *flow, const struct spmd_op *call,
                          const struct function_node *function, struct expr **arguments)
{
    for (uint32_t named = 0; named <= ALLOCATION_CALLS + 1; named++) {
        struct summary *summary = *list_for(flow, &flow->functions[function->index], call, named);
        for (unsigned i = 0; summary && i < SUMMARIES_SEARCHED; i++, summary = summary->older) {
            if (summary->sees_outside && summary->escapes != flow->memory.escapes.all.count)
                continue;
            struct expr **bound = match(flow, summary, call, arguments);
            if (bound) {
                replay(flow, summary, call, bound);
                return;
            }
        }
    }
    open_scope(flow, call, function, arguments);
}
