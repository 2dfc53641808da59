/* The search for witnesses: over process counts, then inputs, then the outcomes of wildcards and
 * tests. It keeps one finding for each cause. */
#include "simulator/coverage.h"
#include "simulator/faults.h"
#include "simulator/inputs.h"

#include <stdlib.h>

/* A fuzzer makes many endless loops, and cannot wait seconds for each. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define HASTE 200
#else
#define HASTE 1
#endif

enum {
    STEPS_PER_RUN = 3000000 / HASTE,
    STEPS_IF_PROVED = 9000000 / HASTE,
    STEPS_IF_UNPROVEN = 40000000 / HASTE,
    STEPS_PER_OP = 8, /* Added to each of those, so that a large program can run once. */
    STEPS_OF_A_SMALL_PROGRAM = 200000,
    STEPS_OF_A_BLIND_RUN = 20000,
    STEPS_FOR_ONE_PROCESS = 1000000 / HASTE,
    STEPS_PER_PROCESS = 200,
    WASTE_FOR_ALL_PLANS = 2000000, /* Steps of runs that are cut short and show nothing new. */
    MOST_WASTE = 6000000,
    MOST_SCHEDULES = 32,
};

struct schedule {
    const struct decision *decisions;
    size_t count;
};

/* What the schedules of one count and setting have shown so far. */
struct race {
    const struct spmd_op *wildcard;
    const struct spmd_op *abort;
    uint32_t rank;
    bool can_complete;
};

struct search {
    struct spmd_arena *arena;
    struct program *program;
    struct spmd_analysis *analysis;
    struct check_result *result;
    struct run_options inputs;
    struct exploration exploration;
    VECTOR(struct symbol *) entries;
    VECTOR(struct schedule) schedules;
    struct spmd_map findings_by_cause;
    struct race race;
    int64_t steps_per_run;
    int64_t steps_left;
    int64_t steps_used;
    int64_t steps_wasted;
    struct spmd_map useful_plans;   /* Those with a run that was not wasted. */
    const struct spmd_op *obstacle; /* Where a run first came to what it could not do. */
    const struct spmd_op *guess;    /* The first of a run of several processes. */
    bool has_counts;                /* The user has named them. */
    bool was_cut_short;             /* Some run met such an obstacle, or used up its steps. */
    bool has_seen_it_all;           /* Some run of several processes was not cut short. */
    bool has_run_out_blind; /* One used up its steps after it relied on something skipped. */
    bool has_blocked;       /* The current entry has a witness that blocks. */
    bool was_finished;      /* Some run of the current entry and count came to its end. */
};

static void withdraw(struct check_result *result, const struct spmd_diagnostic *finding)
{
    size_t kept = 0;
    for (size_t i = 0; i < result->findings.list.count; i++)
        if (result->findings.list.items[i] != finding)
            result->findings.list.items[kept++] = result->findings.list.items[i];
    result->findings.list.count = kept;
    kept = 0;
    for (size_t i = 0; i < result->blames.count; i++)
        if (result->blames.items[i].finding != finding)
            result->blames.items[kept++] = result->blames.items[i];
    result->blames.count = kept;
}

static bool is_blamed_for(const struct blame *blame, const struct fault *fault)
{
    if (fault->rule > RULE_DEADLOCK)
        return blame->op == fault->op &&
               !strcmp(blame->finding->rule, spmd_name_of_rule(fault->rule));
    for (size_t i = 0; i < fault->involved.count; i++)
        if (fault->involved.items[i] == blame->op)
            return true;
    return false;
}

/* With `by_place`, it is enough that the warning stands where the fault does. */
static const struct spmd_diagnostic *find_warning(const struct check_result *result,
                                                  const struct fault *fault, bool by_place)
{
    for (size_t i = 0; i < result->blames.count; i++) {
        const struct blame *blame = &result->blames.items[i];
        if (is_blamed_for(blame, fault) ||
            (by_place && fault->rule <= RULE_DEADLOCK &&
             !memcmp(&blame->finding->location, &fault->op->location, sizeof fault->op->location)))
            return blame->finding;
    }
    return NULL;
}

/* Withdraws the warnings that an error confirms, and returns whether there were any. All warnings
 * about a wrapper stand at one place, so the place counts only where the cause tells nothing. */
static bool settle_warnings(struct check_result *result, const struct fault *fault, bool is_new)
{
    bool by_place = !fault->branch || (is_new && !find_warning(result, fault, false));
    bool has_settled = false;
    for (const struct spmd_diagnostic *warning;
         (warning = find_warning(result, fault, by_place));) {
        withdraw(result, warning);
        has_settled = true;
    }
    return has_settled;
}

static size_t count_reorderings(const struct machine *machine)
{
    size_t count = 0;
    for (size_t i = 0; i < machine->decided; i++)
        count += machine->decisions.items[i].taken != 0;
    return count;
}

static void accept_fault(struct search *search, const struct machine *machine, struct fault *fault)
{
    /* The proof has said all that a guess could say about collectives. */
    if (fault->guess && (fault->guess_mark == MARK_SKIPPED || fault->rule < RULE_DEADLOCK ||
                         find_warning(search->result, fault, true)))
        return;
    if (fault->guess)
        fault->finding->severity = SEVERITY_WARNING;
    bool is_error = fault->finding->severity == SEVERITY_ERROR;
    uint64_t cause = (uint64_t)(fault->branch ? fault->branch : fault->op)->id << 8 | fault->rule;
    const struct spmd_diagnostic *known = spmd_map_get(&search->findings_by_cause, cause);
    bool settles_warning = is_error && settle_warnings(search->result, fault, !known);
    if (known ? known->severity == SEVERITY_ERROR || !is_error
              : fault->blocks && search->has_blocked && !settles_warning)
        return;
    if (known)
        withdraw(search->result, known);
    search->has_blocked |= fault->blocks && is_error;
    struct spmd_diagnostic *finding = spmd_publish_fault(fault, search->analysis, search->result);
    spmd_map_put(search->arena, &search->findings_by_cause, cause, finding);
    if (machine->plan)
        spmd_add_note(finding, finding->location, "in this run, %s",
                      spmd_describe_plan(machine->arena, machine->plan));
    if (count_reorderings(machine))
        spmd_add_note(finding, finding->location,
                      "this run has one of several orders in which messages may arrive");
    if (fault->guess)
        spmd_add_note(finding, fault->guess->op->location,
                      "the run guesses a value here that is %s",
                      fault->guess_mark == MARK_UNINITIALISED ? "not initialised" : "not known");
}

/* A program that aborts for some senders of a wildcard, and not for others, relies on a race. */
static void watch_race(struct search *search, const struct machine *machine)
{
    struct race *race = &search->race;
    if (machine->guess || !machine->contested ||
        count_reorderings(machine) != machine->other_matches)
        return;
    race->can_complete |= machine->ending == ENDING_COMPLETE;
    if (machine->ending == ENDING_ABORTED && machine->exit_status && !race->abort)
        *race = (struct race){machine->contested->op, machine->aborter->current->op,
                              machine->aborter->rank, race->can_complete};
    uint64_t cause = race->abort ? (uint64_t)race->abort->id << 8 | RULE_MESSAGE : 0;
    if (!race->can_complete || !race->abort || spmd_map_get(&search->findings_by_cause, cause))
        return;
    struct spmd_diagnostic *finding = spmd_add_finding(
        search->result, RULE_MESSAGE, SEVERITY_WARNING, race->wildcard->location,
        "with %u processes, whether the program aborts depends on which message %s gets first",
        machine->process_count, spmd_display_name(race->wildcard));
    finding->processes = machine->process_count;
    spmd_add_note(finding, race->abort->location, "in one order, rank %u aborts here", race->rank);
    spmd_map_put(search->arena, &search->findings_by_cause, cause, finding);
}

/* Each differs from the run in one later decision. */
static void add_schedules(struct search *search, const struct machine *machine, size_t first)
{
    for (size_t i = first; i < machine->decided && search->schedules.count < MOST_SCHEDULES; i++) {
        for (uint32_t taken = 1; taken < machine->decisions.items[i].options &&
                                 search->schedules.count < MOST_SCHEDULES;
             taken++) {
            struct decision *decisions =
                spmd_copy(search->arena, machine->decisions.items, (i + 1) * sizeof *decisions);
            decisions[i].taken = taken;
            PUSH(search->arena, search->schedules, (struct schedule){decisions, i + 1});
        }
    }
}

static void note_obstacle(struct search *search, const struct machine *machine)
{
    bool is_cut_short = machine->ending == ENDING_UNFINISHED;
    search->was_cut_short |= is_cut_short;
    search->has_seen_it_all |= !is_cut_short && machine->process_count > 1;
    search->has_run_out_blind |= machine->process_count > 1 &&
                                 machine->guess_mark == MARK_SKIPPED && is_cut_short &&
                                 machine->steps >= machine->step_limit;
    if (!is_cut_short || machine->steps >= machine->step_limit)
        return;
    for (uint32_t i = 0; i < machine->process_count && !search->obstacle; i++) {
        const struct process *process = &machine->processes[i];
        if (process->state == PROCESS_ENDED && process->frames.count && process->current)
            search->obstacle = process->current->op;
    }
}

static void weigh_run(struct search *search, const struct machine *machine, int64_t cost)
{
    bool is_cut_short = machine->ending == ENDING_UNFINISHED || machine->ending == ENDING_ABORTED ||
                        machine->guess_mark == MARK_SKIPPED;
    search->steps_left -= cost;
    search->steps_used += cost;
    if (is_cut_short && !machine->has_reached_new_site)
        search->steps_wasted += cost;
    else if (machine->plan)
        spmd_map_put(search->arena, &search->useful_plans, address_key(machine->plan),
                     machine->plan);
}

static bool is_worth_trying(const struct search *search, const struct plan *plan)
{
    return !plan || search->steps_wasted < WASTE_FOR_ALL_PLANS ||
           spmd_map_get(&search->useful_plans, address_key(plan));
}

static void try_run(struct search *search, struct symbol *entry, uint32_t count,
                    const struct plan *plan, struct schedule schedule)
{
    struct machine machine = {.arena = spmd_create_arena(spmd_arena_heap(search->arena)),
                              .program = search->program,
                              .options = &search->inputs,
                              .exploration = &search->exploration,
                              .plan = plan,
                              .process_count = count,
                              .step_limit = search->steps_left < search->steps_per_run
                                                ? search->steps_left
                                                : search->steps_per_run};
    /* A run that can report nothing any more only shows which messages are reached. */
    machine.blind_steps = count > 1 && !search->has_seen_it_all && !search->has_run_out_blind
                              ? machine.step_limit
                              : STEPS_OF_A_BLIND_RUN;
    for (size_t i = 0; i < schedule.count; i++)
        PUSH(machine.arena, machine.decisions, schedule.decisions[i]);
    spmd_run_machine(&machine, entry);
    weigh_run(search, &machine, machine.steps + (int64_t)count * STEPS_PER_PROCESS);
    note_obstacle(search, &machine);
    spmd_note_limits(&machine, search->result);
    if (!search->guess && count > 1 && machine.guess_mark != MARK_SKIPPED)
        search->guess = machine.users_guess;
    search->was_finished |= (machine.ending == ENDING_COMPLETE || machine.ending == ENDING_FAULT) &&
                            machine.guess_mark != MARK_SKIPPED;
    for (size_t i = 0; i < machine.faults.count; i++)
        accept_fault(search, &machine, machine.faults.items[i]);
    watch_race(search, &machine);
    if (machine.has_crashed)
        spmd_suggest_more_arguments(&machine);
    if (machine.steps < machine.step_limit)
        add_schedules(search, &machine, schedule.count);
    spmd_destroy_arena(machine.arena);
}

static bool goes_on(const struct search *search)
{
    return search->steps_left > 0 && (search->steps_wasted < MOST_WASTE || search->has_counts) &&
           (!search->has_blocked || search->result->blames.count || search->entries.count > 1);
}

static void try_count(struct search *search, uint32_t count)
{
    bool were_all_finished = true;
    /* One count leaves steps for the next. */
    int64_t reserve =
        search->steps_left - (count == 1 ? STEPS_FOR_ONE_PROCESS : search->steps_left / 3);
    for (size_t i = 0; i < search->entries.count; i++) {
        search->was_finished = false;
        search->has_blocked &= search->entries.count == 1;
        for (size_t j = 0; j < search->exploration.plans.count && goes_on(search) &&
                           (!j || search->steps_left > reserve);
             j++) {
            if (!is_worth_trying(search, search->exploration.plans.items[j]))
                continue;
            search->schedules.count = 0;
            search->race = (struct race){0};
            PUSH(search->arena, search->schedules, (struct schedule){0});
            for (size_t k = 0; k < search->schedules.count && goes_on(search) &&
                               (!k || search->steps_left > reserve);
                 k++)
                try_run(search, search->entries.items[i], count, search->exploration.plans.items[j],
                        search->schedules.items[k]);
        }
        were_all_finished &= search->was_finished;
    }
    if (were_all_finished)
        PUSH(search->result->findings.arena, search->result->counts_tried, count);
}

/* The least of `counts` above `last`, if that is below `best`. */
static uint32_t least_above(const uint32_t *counts, size_t length, uint32_t last, uint32_t best)
{
    for (size_t i = 0; i < length; i++)
        if (counts[i] > last && counts[i] < best)
            best = counts[i];
    return best;
}

static uint32_t next_count(const struct search *search, const struct check_options *options,
                           uint32_t last)
{
    static const uint32_t always[] = {1, 2, 3, 4, 5, 7};
    static const uint32_t if_cheap[] = {6, 8, 9, 12, 13};
    static const uint32_t if_unproven[] = {10, 11, 16, 17, 33};
    if (options->process_count_count)
        return least_above(options->process_counts, options->process_count_count, last, UINT32_MAX);
    uint32_t next = least_above(always, COUNT_OF(always), last, UINT32_MAX);
    if (search->result->blames.count || search->steps_used < STEPS_OF_A_SMALL_PROGRAM)
        next = least_above(if_cheap, COUNT_OF(if_cheap), last, next);
    if (search->result->blames.count)
        next = least_above(if_unproven, COUNT_OF(if_unproven), last, next);
    next = least_above(search->result->suggested_counts.items,
                       search->result->suggested_counts.count, last, next);
    return least_above(search->exploration.counts.items, search->exploration.counts.count, last,
                       next);
}

static void list_entries(struct search *search, const struct spmd_module *module, const char *name)
{
    const struct spmd_op *named =
        spmd_find_symbol(module, intern_string(module->context, name ? name : "main"));
    bool has_entry = named && op_is_function(named) && op_body(named, 0);
    FOR_EACH_OP (op, module_body(module))
        if (has_entry ? op == named
                      : op_is_function(op) && op_body(op, 0) && spmd_symbol_is_public(op))
            PUSH(search->arena, search->entries, spmd_symbol_for(search->program, op));
}

static void report_unchecked_message(const struct search *search)
{
    const struct call_graph *graph = search->program->graph;
    for (size_t i = 0; i < graph->notable.count; i++) {
        const struct spmd_op *op = graph->notable.items[i].op;
        if (!op_has_trait(op, MESSAGE) || search->program->has_communicated[op->id] ||
            !spmd_is_reachable(search->analysis, op))
            continue;
        struct spmd_diagnostic *finding = spmd_add_finding(
            search->result, RULE_INCOMPLETE, SEVERITY_WARNING, op->location,
            "%s is not checked: every simulated run %s before it", spmd_display_name(op),
            search->obstacle ? "stops" : "uses up its steps");
        if (search->obstacle)
            spmd_add_note(finding, search->obstacle->location,
                          "a run cannot get past this; 'spmdc run' says why");
        return;
    }
}

static int compare_findings(const void *left, const void *right)
{
    const struct spmd_diagnostic *first = *(struct spmd_diagnostic *const *)left;
    const struct spmd_diagnostic *second = *(struct spmd_diagnostic *const *)right;
    const uint32_t keys[][2] = {{first->location.source, second->location.source},
                                {first->location.line, second->location.line},
                                {first->location.column, second->location.column}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return strcmp(first->message, second->message);
}

void spmd_search_witnesses(const struct spmd_module *module, struct spmd_analysis *analysis,
                           const struct check_options *options, struct check_result *result)
{
    struct spmd_arena *arena = spmd_create_arena(&module->context->heap);
    int64_t extra_steps = (int64_t)STEPS_PER_OP * module->op_count;
    struct search search = {
        .arena = arena,
        .program = spmd_create_program(arena, spmd_call_graph_of(analysis)),
        .analysis = analysis,
        .result = result,
        .inputs = {.arguments = options->arguments, .argument_count = options->argument_count},
        .exploration = {.arena = arena, .is_strict = options->strict},
        .has_counts = options->process_count_count != 0,
        .steps_per_run = STEPS_PER_RUN + extra_steps,
        .steps_left = (result->blames.count ? STEPS_IF_UNPROVEN : STEPS_IF_PROVED) + extra_steps};
    result->limits.arena = result->findings.arena;
    PUSH(arena, search.exploration.plans, NULL);
    list_entries(&search, module, options->entry);
    for (uint32_t count = next_count(&search, options, 0);
         count <= MAX_SIMULATED_PROCESSES && search.entries.count && goes_on(&search);
         count = next_count(&search, options, count))
        try_count(&search, count);
    if (search.was_cut_short && !search.has_seen_it_all)
        report_unchecked_message(&search);
    spmd_count_messages(search.program, analysis, search.guess, result);
    if (result->findings.list.count)
        qsort(result->findings.list.items, result->findings.list.count,
              sizeof *result->findings.list.items, compare_findings);
    spmd_destroy_arena(arena);
}
