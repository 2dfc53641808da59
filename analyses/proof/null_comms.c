#include "analyses/proof/null_comms.h"

#include "analyses/flow/communication.h"
#include "analyses/proof/explain.h"
#include "ir/handle_codes.h"

enum {
    UNDEFINED_COLOUR = -32766, /* MPI_UNDEFINED, in each header that is accepted. */
    SELECTION_DEPTH = 6,
    RELATION_DEPTH = 6,
    OPS_OF_A_FREE = 4, /* From the operation to the store that resets the handle. */
    MOST_FACTS_SEEN = 256,
    MOST_FACTS_KEPT = 12,
    MOST_DEFERRED = 64,         /* In one summary. */
    MOST_SOLVER_WORK = 4000000, /* In the whole program, with the next for each operation. */
    SOLVER_WORK_PER_OP = 200,
    LARGEST_SUGGESTION = 1024,
};

/* An operation that may make a null communicator. */
struct maker {
    const struct spmd_op *op;
    const struct targets *marker;
    uint32_t processes; /* With fewer it leaves nobody out. */
};

struct use {
    const struct spmd_op *op;
    const struct call_site *site;
    struct expr *value;
    bool is_code;              /* The value is what C keeps of a handle. */
    struct expr *condition;    /* It holds if the use is of this value, and that is null. */
    const struct maker *maker; /* Of a communicator that the operand may be, or NULL. */
};

struct deferred_uses {
    VECTOR(struct use) list;
};

struct null_doubt {
    struct use use;
    const struct spmd_op *cause; /* The maker, or else the use itself. */
    uint32_t processes;          /* Fewer cannot show it. */
};

struct null_comms {
    const struct targets *null_marker;
    const struct targets *constant_marker; /* The null code has this one too. */
    const struct targets *colour_marker;   /* What MPI_UNDEFINED points to. */
    bool reduces_undefined;                /* Some reduction so far was given it. */
    struct solver solver;
    struct spmd_map makers;   /* By the id of the operation. */
    struct spmd_map markers;  /* The same, by the id of the marker's object. */
    struct spmd_map deferred; /* By the id of a summary's gate. */
    struct spmd_map doubted;  /* By the ids of a use and its cause. */
    VECTOR(struct null_doubt) doubts;
};

void spmd_prepare_null_comms(struct flow *flow)
{
    struct null_comms *nulls = flow->result->nulls = NEW(flow->arena, struct null_comms);
    nulls->null_marker = spmd_new_marker(flow);
    nulls->constant_marker = spmd_new_marker(flow);
    nulls->colour_marker = spmd_new_marker(flow);
    nulls->solver = flow->solver;
    nulls->solver.space = NULL;
    flow->pool->pointing[POINTING_NULL] = (struct pointing_number){
        spmd_null_code(HANDLE_COMM),
        spmd_join_targets(flow->arena, nulls->null_marker, nulls->constant_marker)};
    flow->pool->pointing[POINTING_UNDEFINED] =
        (struct pointing_number){UNDEFINED_COLOUR, nulls->colour_marker};
    spmd_special_comm(&flow->result->comms, COMM_NULL)->targets = nulls->null_marker;
}

static bool is_compound(const struct expr *expr)
{
    return expr->kind == EXPR_SCALAR || expr->kind == EXPR_NOT || expr->kind == EXPR_SELECT;
}

/* Whether a term of the expression has the mark. With `sets`, gives it to all of them instead. */
static bool visit_terms(struct expr *expr, uint32_t mark, bool sets, unsigned depth)
{
    if (!is_compound(expr) || !depth) {
        if (sets && expr->kind != EXPR_CONSTANT)
            expr->mark = mark;
        return !sets && (expr->mark == mark || expr->is_about_ranks);
    }
    for (uint32_t i = 0; i < expr->count; i++)
        if (visit_terms(expr->operands[i], mark, sets, depth - 1))
            return true;
    return false;
}

/* The solver takes only the innermost facts, and a communicator is often tested long before. */
static const struct fact *related_facts(struct flow *flow, struct expr *condition,
                                        struct fact *kept)
{
    uint32_t mark = spmd_new_mark(flow->pool);
    visit_terms(condition, mark, true, RELATION_DEPTH);
    unsigned count = 0;
    const struct fact *fact = flow->pool->facts;
    for (unsigned seen = 0; fact && seen < MOST_FACTS_SEEN && count < MOST_FACTS_KEPT;
         fact = fact->outer, seen++) {
        if (!visit_terms(fact->condition, mark, false, RELATION_DEPTH))
            continue;
        kept[count] = (struct fact){fact->kind, fact->condition, count ? &kept[count - 1] : NULL};
        count++;
    }
    return count ? &kept[count - 1] : NULL;
}

static bool can_hold(struct flow *flow, struct expr *condition)
{
    struct solver *solver = &flow->result->nulls->solver;
    if (spmd_truth_of(flow->pool, condition) == KNOWN_FALSE)
        return false;
    if (spmd_solver_work(solver) >=
        MOST_SOLVER_WORK + (uint64_t)SOLVER_WORK_PER_OP * flow->module->op_count)
        return true;
    struct claim claim = {.kind = CLAIM_TRUE, .expr = condition};
    struct fact kept[MOST_FACTS_KEPT];
    return spmd_process_can(solver, related_facts(flow, condition, kept), &claim) &&
           spmd_process_can(solver, flow->pool->facts, &claim);
}

/* The least process count in the range at which the condition can hold, or else `high`. */
static uint32_t fewest_processes(struct flow *flow, struct expr *condition, uint32_t low,
                                 uint32_t high)
{
    struct expr *size = spmd_size_of(flow->pool, &flow->result->comms.world);
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        struct expr *is_small =
            spmd_compare(flow->pool, CMP_SLE, size, spmd_integer_expr(flow->pool, 32, middle));
        if (can_hold(flow, spmd_and(flow->pool, is_small, condition)))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static bool is_named(const struct spmd_op *op, const char *prefix)
{
    return strncmp(spmd_display_name(op), prefix, strlen(prefix)) == 0;
}

/* Whether the colour arrived in a way that keeps no marker. */
static bool may_have_lost_marker(const struct null_comms *nulls, const struct expr *colour,
                                 unsigned depth)
{
    if (colour->kind == EXPR_SELECT && depth)
        return may_have_lost_marker(nulls, colour->operands[1], depth - 1) ||
               may_have_lost_marker(nulls, colour->operands[2], depth - 1);
    while (colour->kind == EXPR_SLICE || expr_is_function(colour, FUNCTION_RETYPE))
        colour = colour->operands[0];
    if (colour->kind == EXPR_SEED)
        return colour->tag == SEED_RECEIVED ||
               (colour->tag == SEED_COLLECTIVE && nulls->reduces_undefined);
    return colour->kind == EXPR_SHARED && nulls->reduces_undefined;
}

static void watch_reduction(struct flow *flow, const struct spmd_op *op)
{
    struct null_comms *nulls = flow->result->nulls;
    if (!spmd_operand_for(op, ROLE_REDUCE_OP) || !spmd_operand_for(op, ROLE_SEND) ||
        !spmd_operand_for(op, ROLE_COUNT))
        return;
    struct access sent = spmd_data_access(flow, op, spmd_operand_for(op, ROLE_SEND),
                                          spmd_data_of(flow, op, ROLE_COUNT, ROLE_DATATYPE));
    nulls->reduces_undefined |=
        sent.address->targets &&
        spmd_share_object(spmd_load(&flow->memory, sent)->targets, nulls->colour_marker);
}

static struct maker *maker_for(struct flow *flow, const struct spmd_op *op)
{
    struct null_comms *nulls = flow->result->nulls;
    struct maker *maker = spmd_map_get(&nulls->makers, op->id);
    if (maker)
        return maker;
    maker = NEW(flow->arena, struct maker);
    *maker = (struct maker){op, spmd_new_marker(flow), LARGEST_SUGGESTION};
    spmd_map_put(flow->arena, &nulls->makers, op->id, maker);
    spmd_map_put(flow->arena, &nulls->markers, maker->marker->items[0].object_id, maker);
    return maker;
}

static const struct maker *maker_of(const struct flow *flow, const struct expr *value)
{
    for (uint32_t i = 0; i < target_count(value->targets); i++) {
        const struct maker *maker =
            spmd_map_get(&flow->result->nulls->markers, value->targets->items[i].object_id);
        if (maker)
            return maker;
    }
    return NULL;
}

void spmd_mark_if_nullable(struct flow *flow, const struct spmd_op *op, const struct comm *comm,
                           struct expr *colour)
{
    struct null_comms *nulls = flow->result->nulls;
    if (!colour && op->kind != OP_COMM_CREATE_GROUP)
        return;
    /* To MPI any other negative colour is out of range, and gives no null communicator. */
    if (op->kind == OP_COMM_SPLIT && is_named(op, "MPI_") &&
        !spmd_share_object(colour->targets, nulls->colour_marker) &&
        !may_have_lost_marker(nulls, colour, SELECTION_DEPTH))
        return;
    struct expr *is_null =
        colour ? spmd_compare(flow->pool, CMP_SLT, colour, spmd_integer_expr(flow->pool, 32, 0))
               : spmd_comm_is_null(flow, comm);
    if (!can_hold(flow, is_null))
        return;
    struct maker *maker = maker_for(flow, op);
    maker->processes = fewest_processes(flow, is_null, 1, maker->processes);
    comm->name->targets = spmd_join_targets(flow->arena, nulls->null_marker, maker->marker);
}

/* The same condition that the program gets when it tests the value. */
static struct expr *null_test(struct flow *flow, struct use use)
{
    if (!use.is_code)
        return spmd_comm_is_null(flow, spmd_comm_of(&flow->result->comms, use.value));
    struct expr *null = spmd_bits_expr(flow->pool, use.value->width, spmd_null_code(HANDLE_COMM));
    struct expr *same = spmd_compare_codes(flow, use.value, null);
    return same               ? same
           : use.value->width ? spmd_compare(flow->pool, CMP_EQ, use.value, null)
                              : spmd_same_address(flow->pool, use.value, null);
}

/* A summary knows nothing of its callers' paths. Returns false if the use cannot wait for them. */
static bool defer(struct flow *flow, struct use use)
{
    if (!flow->scopes.count)
        return false;
    const struct fact *gate = flow->pool->facts;
    for (unsigned seen = 0; gate->outer; gate = gate->outer, seen++)
        if (seen < MOST_FACTS_KEPT)
            use.condition = spmd_and(flow->pool, gate->condition, use.condition);
    struct spmd_map *by_gate = &flow->result->nulls->deferred;
    struct deferred_uses *uses = spmd_map_get(by_gate, gate->condition->id);
    if (!uses) {
        uses = NEW(flow->arena, struct deferred_uses);
        spmd_map_put(flow->arena, by_gate, gate->condition->id, uses);
    }
    if (uses->list.count == MOST_DEFERRED)
        return false;
    PUSH(flow->arena, uses->list, use);
    return true;
}

static void conclude(struct flow *flow, struct use use)
{
    struct null_comms *nulls = flow->result->nulls;
    const struct spmd_op *cause = use.maker ? use.maker->op : use.op;
    uint64_t key = (uint64_t)use.op->id << 32 | cause->id;
    if (spmd_map_get(&nulls->doubted, key) || !can_hold(flow, use.condition) || defer(flow, use))
        return;
    spmd_map_put(flow->arena, &nulls->doubted, key, use.op);
    uint32_t least = use.maker && maker_of(flow, use.value) ? use.maker->processes : 1;
    PUSH(flow->arena, nulls->doubts,
         (struct null_doubt){use, cause,
                             fewest_processes(flow, use.condition, least, LARGEST_SUGGESTION)});
}

static void examine(struct flow *flow, struct use use, unsigned depth)
{
    struct expr_pool *pool = flow->pool;
    use.value = spmd_refine(pool, use.value);
    if (!spmd_share_object(use.value->targets, flow->result->nulls->null_marker))
        return;
    struct expr *is_null = null_test(flow, use);
    if (spmd_truth_of(pool, is_null) == KNOWN_FALSE)
        return;
    use.condition = spmd_and(pool, is_null, use.condition);
    if (maker_of(flow, use.value))
        use.maker = maker_of(flow, use.value);
    if (expr_is_function(use.value, FUNCTION_RETYPE))
        use.value = use.value->operands[0];
    if (use.value->kind != EXPR_SELECT || !depth) {
        conclude(flow, use);
        return;
    }
    struct expr *chooser = use.value->operands[0];
    for (unsigned arm = 1; arm <= 2; arm++) {
        struct use chosen = use;
        chosen.value = use.value->operands[arm];
        chosen.condition =
            spmd_and(pool, arm == 1 ? chooser : spmd_not(pool, chooser), use.condition);
        examine(flow, chosen, depth - 1);
    }
}

static bool accepts_null(const struct flow *flow, const struct spmd_op *op)
{
    /* A file is kept as a communicator, and is null if it could not be opened. */
    if (op->kind != OP_COMM_DUP && op_has_trait(op, COLLECTIVE) && is_named(op, "MPI_File_"))
        return true;
    return op_has_trait(op, PURE | ENDS_PATH) || op->kind == OP_TO_CODE ||
           op->kind == OP_ASSUME_SAME ||
           (op->kind == OP_COMM_DESTROY && flow->graph->rules[spmd_model_of(op)] != RULES_MPI);
}

void spmd_check_comm_uses(struct flow *flow, const struct spmd_op *op)
{
    watch_reduction(flow, op);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct spmd_value *comm = op_operand(op, i);
        if (!type_is_handle(comm->type, HANDLE_COMM) || accepts_null(flow, op))
            continue;
        /* Decoding takes a code to be valid, so a code that may be the null constant tells more
         * than its handle. So does one whose handle has no name. */
        const struct spmd_op *source = defining_op(comm);
        struct expr *value = spmd_expr_of(flow, comm);
        struct expr *code = source && source->kind == OP_FROM_CODE
                                ? spmd_expr_of(flow, op_operand(source, 0))
                                : NULL;
        bool is_code =
            code && (value->kind != EXPR_COMM ||
                     spmd_share_object(code->targets, flow->result->nulls->constant_marker));
        value = is_code ? code : value;
        examine(flow,
                (struct use){op, flow->site, spmd_materialise(flow, value), is_code,
                             spmd_truth_expr(flow->pool, true), NULL},
                SELECTION_DEPTH);
    }
}

static bool follows_free(const struct spmd_op *op)
{
    for (unsigned seen = 0; op && seen < OPS_OF_A_FREE; op = op->previous, seen++)
        if (op->kind == OP_COMM_DESTROY)
            return true;
    return false;
}

static bool is_variable(const struct spmd_value *address)
{
    const struct spmd_op *source = defining_op(address);
    return source && (source->kind == OP_LLVM_ALLOCA || source->kind == OP_LLVM_ADDRESSOF);
}

struct expr *spmd_blur_freed_comm(struct flow *flow, struct access access, struct expr *value)
{
    const struct targets *places = access.address->targets;
    if (value->targets != flow->pool->pointing[POINTING_NULL].targets ||
        value->kind != EXPR_CONSTANT || !places || !follows_free(access.op))
        return value;
    const struct contents *contents = spmd_contents_of(&flow->memory, places->items[0].object);
    /* The first pass of a loop still has an exact address. */
    bool may_move = spmd_is_in_cycle(flow) && access.op->kind == OP_LLVM_STORE &&
                    !is_variable(op_operand(access.op, 1));
    if (places->count == 1 && !places->items[0].at.stride && contents && !contents->is_many &&
        !may_move)
        return value;
    return spmd_fresh_expr(flow->pool,
                           (struct expr_parts){.kind = EXPR_SYMBOL, .width = value->width});
}

void spmd_check_summarised_uses(struct flow *flow, const struct expr *gate,
                                struct expr *const *parameters, struct expr *const *bound,
                                size_t count)
{
    const struct deferred_uses *uses = spmd_map_get(&flow->result->nulls->deferred, gate->id);
    for (size_t i = 0; uses && i < uses->list.count; i++) {
        struct use use = uses->list.items[i];
        size_t position = (size_t)use.value->number;
        if (position < count && parameters[position] == use.value) {
            use.value = spmd_materialise(flow, bound[position]);
            examine(flow, use, SELECTION_DEPTH);
        } else {
            conclude(flow, use);
        }
    }
}

static bool covers(struct expr_pool *pool, const struct mismatch *doubt, const struct use *use)
{
    VECTOR(struct item *) open = {0};
    uint32_t seen = spmd_new_mark(pool);
    for (uint32_t i = 0; i < doubt->culprit_count; i++)
        PUSH(pool->arena, open, doubt->culprits[i]);
    if (!doubt->culprit_count)
        PUSH(pool->arena, open, doubt->heads[0]);
    while (open.count) {
        struct item *item = POP(open);
        if (item->op == use->op && item->site == use->site)
            return true;
        for (unsigned part = 0; part < 2 && item->mark != seen; part++)
            for (uint32_t i = 0; item->parts[part] && i < item->parts[part]->count; i++)
                PUSH(pool->arena, open, item->parts[part]->items[i]);
        item->mark = seen;
    }
    return false;
}

/* The warning that already doubts who calls this collective, or NULL. */
static struct spmd_diagnostic *warning_over(const struct proof *proof, const struct use *use,
                                            const struct check_result *result)
{
    for (size_t i = 0; proof->sites[use->op->id] == SITE_DOUBTED && i < proof->doubts.count; i++) {
        const struct mismatch *doubt = &proof->doubts.items[i];
        if (doubt->kind == MISMATCH_ARGUMENT || !covers(proof->solver.pool, doubt, use))
            continue;
        for (size_t j = 0; j < result->blames.count; j++)
            if (result->blames.items[j].op == spmd_cause_of(doubt))
                return result->blames.items[j].finding;
    }
    return NULL;
}

static struct spmd_diagnostic *add_warning(const struct null_doubt *doubt,
                                           struct check_result *result)
{
    const struct spmd_op *op = doubt->use.op;
    struct spmd_diagnostic *finding =
        spmd_add_finding(result, RULE_INVALID_ARGUMENT, SEVERITY_WARNING, op->location,
                         "%s may be given a null communicator", spmd_display_name(op));
    if (doubt->cause != op)
        spmd_add_note(finding, doubt->cause->location,
                      "%s gives the null communicator to the processes that it leaves out",
                      spmd_display_name(doubt->cause));
    spmd_explain_calls(finding, doubt->use.site);
    return finding;
}

static void note_further_use(struct spmd_diagnostic *finding, const struct spmd_op *op)
{
    for (size_t i = 0; i < finding->notes.count; i++)
        if (!memcmp(&finding->notes.items[i].location, &op->location, sizeof op->location))
            return;
    spmd_add_note(finding, op->location, "%s may also be given a null communicator",
                  spmd_display_name(op));
}

void spmd_report_null_comms(const struct flow_result *flow, const struct proof *proof,
                            struct check_result *result)
{
    struct spmd_arena *arena = result->findings.arena;
    const struct null_comms *nulls = flow->nulls;
    struct spmd_map findings = {0};
    for (size_t i = 0; i < nulls->doubts.count; i++) {
        const struct null_doubt *doubt = &nulls->doubts.items[i];
        struct spmd_diagnostic *finding = warning_over(proof, &doubt->use, result);
        if (finding && !spmd_map_get(&findings, doubt->cause->id))
            spmd_map_put(flow->pool.arena, &findings, doubt->cause->id, finding);
    }
    for (size_t i = 0; i < nulls->doubts.count; i++) {
        const struct null_doubt *doubt = &nulls->doubts.items[i];
        const struct spmd_op *op = doubt->use.op;
        struct spmd_diagnostic *finding = spmd_map_get(&findings, doubt->cause->id);
        if (finding) {
            note_further_use(finding, op);
        } else {
            finding = add_warning(doubt, result);
            spmd_map_put(flow->pool.arena, &findings, doubt->cause->id, finding);
        }
        PUSH(arena, result->blames, (struct blame){finding, op});
        PUSH(finding->arena, finding->places,
             (struct spmd_place){PLACE_UNDER, op->location, op->location});
        /* The solver's bound need not be tight. */
        for (uint32_t more = 0; more < 2 && doubt->processes < LARGEST_SUGGESTION; more++)
            PUSH(arena, result->suggested_counts, doubt->processes + more);
    }
}
