#include "analyses/analysis.h"

#include "analyses/proof/causes.h"
#include "analyses/proof/explain.h"
#include "analyses/proof/null_comms.h"
#include "analyses/proof/places.h"
#include "analyses/tasks/kernels.h"
#include "ir/query.h"

/* One following of the program, with its proof. */
struct study {
    struct flow_result *flow;
    struct proof *proof;
};

struct spmd_analysis {
    struct spmd_arena *arena;
    const struct spmd_module *module;
    const struct call_graph *graph;
    const struct spmd_op *entry;
    struct check_options options;
    /* Each is made when first needed. Recording every value costs time that a check can spare. */
    struct study plain;
    struct study recorded;
    struct classifier classifier;
};

static struct study *study_of(struct spmd_analysis *analysis, bool records)
{
    struct study *study = records ? &analysis->recorded : &analysis->plain;
    if (!study->proof) {
        study->flow = spmd_follow_program(analysis->arena, analysis->graph, analysis->entry,
                                          &analysis->options, records);
        study->proof =
            spmd_prove(analysis->arena, analysis->module, study->flow, &analysis->options);
    }
    return study;
}

struct spmd_analysis *spmd_analyse(struct spmd_arena *arena, const struct spmd_module *module,
                                   const struct check_options *options)
{
    const char *name = options->entry ? options->entry : "main";
    const struct spmd_op *entry = spmd_find_symbol(module, intern_string(module->context, name));
    if (entry && (!op_is_function(entry) || !op_body(entry, 0)))
        entry = NULL;
    if (!entry && options->entry) {
        spmd_error(module->context, (struct spmd_location){0},
                   "the entry '%s' is not a function that the program defines", name);
        return NULL;
    }
    struct spmd_analysis *analysis = NEW(arena, struct spmd_analysis);
    *analysis = (struct spmd_analysis){
        .arena = arena, .module = module, .entry = entry, .options = *options};
    analysis->graph = spmd_build_call_graph(arena, module);
    analysis->options.entry = NULL;
    analysis->options.process_counts =
        spmd_copy(arena, options->process_counts, options->process_count_count * sizeof(uint32_t));
    return analysis;
}

const struct call_graph *spmd_call_graph_of(const struct spmd_analysis *analysis)
{
    return analysis->graph;
}

static bool may_differ(struct study *study, struct expr *expr)
{
    return !expr || !spmd_is_single(&study->proof->uniformity, expr, &study->flow->comms.world);
}

bool spmd_is_multi_valued(struct spmd_analysis *analysis, const struct spmd_value *value)
{
    struct study *study = study_of(analysis, true);
    return may_differ(study, study->flow->values[value->id]);
}

bool spmd_has_multi_valued_control(struct spmd_analysis *analysis, const struct spmd_op *op)
{
    struct study *study = study_of(analysis, true);
    return may_differ(study, study->flow->controls[op->id]);
}

bool spmd_is_reachable(struct spmd_analysis *analysis, const struct spmd_op *message)
{
    return spmd_map_get(&study_of(analysis, false)->flow->messages, message->id) != NULL;
}

const struct execution *spmd_execution_of(struct spmd_analysis *analysis, const struct spmd_op *op)
{
    struct study *study = study_of(analysis, true);
    analysis->classifier.solver = &study->proof->solver;
    return spmd_classify(&analysis->classifier, op, study->flow->visits[op->id]);
}

static void trace(struct study *study, struct expr *expr, struct spmd_diagnostic *finding)
{
    if (expr)
        spmd_explain_value(&study->proof->uniformity, finding, expr, &study->flow->comms.world);
}

void spmd_trace_control(struct spmd_analysis *analysis, const struct spmd_op *op,
                        struct spmd_diagnostic *finding)
{
    struct study *study = study_of(analysis, true);
    trace(study, study->flow->controls[op->id], finding);
}

void spmd_trace_value(struct spmd_analysis *analysis, const struct spmd_value *value,
                      struct spmd_diagnostic *finding)
{
    struct study *study = study_of(analysis, true);
    trace(study, study->flow->values[value->id], finding);
}

static void list_assumptions(const struct spmd_analysis *analysis, struct check_result *result)
{
    struct spmd_arena *arena = result->findings.arena;
    PUSH(arena, result->assumptions, "the program has no undefined behaviour");
    PUSH(arena, result->assumptions,
         "allocations and communication calls succeed, but for calls on files");
    PUSH(arena, result->assumptions, "an allreduce gives every member the same bits");
    if (!analysis->options.strict)
        PUSH(arena, result->assumptions,
             "all processes see the same arguments, environment and input files");
    if (analysis->plain.flow->has_per_process_counts)
        PUSH(arena, result->assumptions,
             "counts that are given for each process match also at the process counts not "
             "simulated");
    if (analysis->plain.flow->calls_unknown_functions)
        PUSH(arena, result->assumptions,
             "functions that the program only declares do not communicate");
    if (!analysis->entry || !string_is(spmd_symbol_name(analysis->entry), "main"))
        PUSH(arena, result->assumptions,
             "all processes call each entry, with equal arguments and globals");
}

/* The collectives that only calls which were not followed lead to, and the calls not understood. */
static void count_unfollowed(const struct spmd_analysis *analysis, struct check_result *result)
{
    const struct flow_result *flow = analysis->plain.flow;
    VECTOR(const struct function_node *) open = {0};
    struct spmd_map seen = {0};
    for (size_t i = 0; i < flow->gaps.count; i++) {
        const struct function_node *callee = spmd_callee_of(flow->graph, flow->gaps.items[i].op);
        if (callee && callee->op && !op_body(callee->op, 0))
            result->unfollowed_sites++;
        else if (callee)
            PUSH(analysis->arena, open, callee);
    }
    while (open.count) {
        const struct function_node *node = POP(open);
        if (spmd_map_get(&seen, node->index))
            continue;
        spmd_map_put(analysis->arena, &seen, node->index, node);
        for (size_t i = 0; i < node->callees.count; i++)
            PUSH(analysis->arena, open, node->callees.items[i]);
        if (node->op)
            FOR_EACH_NESTED_OP (op, node->op)
                result->unfollowed_sites += spmd_is_collective(op) &&
                                            analysis->plain.proof->sites[op->id] == SITE_UNREACHED;
    }
    result->collective_sites += result->unfollowed_sites;
}

/* One finding for each place that is a cause, with a note for each place that follows from it. */
static void report_doubts(struct spmd_arena *arena, struct proof *proof,
                          struct check_result *result)
{
    const struct mismatch **causes = spmd_find_causes(arena, proof);
    struct spmd_map reported = {0};
    for (size_t i = 0; i < proof->doubts.count; i++) {
        const struct mismatch *doubt = &proof->doubts.items[i];
        uint32_t place = spmd_cause_of(doubt)->id;
        if (causes[i] == doubt && !spmd_map_get(&reported, place))
            spmd_map_put(arena, &reported, place, spmd_report_doubt(proof, doubt, result));
    }
    for (size_t i = 0; i < proof->doubts.count; i++) {
        const struct mismatch *doubt = &proof->doubts.items[i];
        const struct spmd_op *place = spmd_cause_of(doubt);
        struct spmd_diagnostic *finding = spmd_map_get(&reported, place->id);
        if (!finding) {
            finding = spmd_map_get(&reported, spmd_cause_of(causes[i])->id);
            spmd_note_consequence(finding, doubt);
            spmd_map_put(arena, &reported, place->id, finding);
        }
        PUSH(result->findings.arena, result->blames, (struct blame){finding, place});
        for (uint32_t j = 1; j < doubt->culprit_count; j++)
            PUSH(result->findings.arena, result->blames,
                 (struct blame){finding, doubt->culprits[j]->op});
    }
    spmd_add_places(arena, proof, &reported);
}

static const char *describe_clash(const struct clash *clash)
{
    if (clash->is_with_exit)
        return "may be cut off by another thread of its process, which exits or never ends";
    if (clash->lock)
        return "and another thread's collective take turns under a lock, in an order that may "
               "differ between processes";
    if (clash->wait)
        return "and another thread's collective may come in an order that differs between "
               "processes, since the threads wait for each other";
    return clash->is_one_comm ? "may be called while another thread of its process is in a "
                                "collective on the same communicator"
                              : "may be called while another thread of its process is in a "
                                "collective, on a communicator that may be the same";
}

static void report_clash(struct proof *proof, const struct clash *clash,
                         struct check_result *result)
{
    const struct spmd_op *other = clash->ops[1];
    struct spmd_diagnostic *finding =
        spmd_add_finding(result, RULE_COLLECTIVE_ORDER, SEVERITY_WARNING, clash->ops[0]->location,
                         "%s %s", spmd_display_name(clash->ops[0]), describe_clash(clash));
    spmd_explain_calls(finding, clash->sites[0]);
    if (clash->is_with_exit)
        spmd_add_note(finding, other->location, "the other thread does so here");
    else
        spmd_add_note(finding, other->location, "the other thread calls %s here%s",
                      spmd_display_name(other), other == clash->ops[0] ? " too" : "");
    if (clash->sites[1] != clash->sites[0])
        spmd_explain_calls(finding, clash->sites[1]);
    if (clash->lock)
        spmd_add_note(finding, clash->lock->location, "the lock is taken here");
    if (clash->wait)
        spmd_add_note(finding, clash->wait->location, "this thread may wait here");
    for (unsigned i = 0; i < (clash->is_with_exit ? 1U : 2U); i++) {
        proof->sites[clash->ops[i]->id] = SITE_DOUBTED;
        PUSH(result->findings.arena, result->blames, (struct blame){finding, clash->ops[i]});
    }
}

void spmd_prove_collectives(struct spmd_analysis *analysis, struct check_result *result)
{
    struct study *study = study_of(analysis, false);
    struct proof *proof = study->proof;
    report_doubts(analysis->arena, proof, result);
    for (size_t i = 0; i < study->flow->clashes.count; i++)
        report_clash(proof, &study->flow->clashes.items[i], result);
    spmd_report_null_comms(study->flow, proof, result);
    for (size_t i = 0; i < study->flow->gaps.count; i++) {
        const struct gap *gap = &study->flow->gaps.items[i];
        spmd_explain_calls(spmd_add_finding(result, RULE_INCOMPLETE, SEVERITY_WARNING,
                                            gap->op->location, "%s", gap->message),
                           gap->site);
    }
    for (uint32_t i = 0; i < analysis->module->op_count; i++) {
        result->collective_sites += proof->sites[i] != SITE_UNREACHED;
        result->proved_sites += proof->sites[i] == SITE_PROVED;
    }
    count_unfollowed(analysis, result);
    result->annotations = (uint32_t)study->flow->annotations.count;
    list_assumptions(analysis, result);
    spmd_check_kernels(analysis->arena, study->flow->graph, result);
}
