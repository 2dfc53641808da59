#include "analyses/proof/explain.h"

#include "analyses/names.h"
#include "analyses/values/condition.h"
#include "ir/query.h"
#include "ir/spmd_ops.h"

enum {
    MOST_LINKS = 4,
    MOST_CALLS = 8,
    MOST_BRANCHES = 3,
    MOST_PARTS_OF_A_CONDITION = 128,
};

static const struct spmd_op *op_of(const struct spmd_value *value)
{
    return value->is_argument ? value->block->region->op : value->op;
}

/* For a note that has no place of its own. */
static struct spmd_location last_location(const struct spmd_diagnostic *finding)
{
    return finding->notes.count ? LAST(finding->notes).location : finding->location;
}

static void explain_seed(struct spmd_diagnostic *finding, const struct expr *seed,
                         const char *subject)
{
    const struct spmd_op *op = seed->data;
    if (seed->tag == SEED_BLUR) {
        spmd_add_note(finding, last_location(finding),
                      "%s is kept in memory among values that differ between processes", subject);
        return;
    }
    const char *name = spmd_symbol_name(op) && !op_attr(op, SOURCE_NAME)
                           ? spmd_symbol_name(op)->text
                           : spmd_display_name(op);
    static const char *const phrases[][2] = {
        [SEED_RECEIVED] = {"what ", " receives here"},
        [SEED_COLLECTIVE] = {"the result of ", ", which is not the same for all members"},
        [SEED_COMPLETION] = {"the outcome of ", ", which is each process's own"},
        [SEED_EXTERNAL] = {"", ", whose result may differ between processes"},
        [SEED_UNKNOWN] = {"'", "', of which nothing is known"},
        [SEED_INPUT] = {"the input of ", ", which --strict lets differ between processes"},
        [SEED_ADDRESS] = {"an address that ", " takes as a number"},
        [SEED_UNINITIALISED] = {"an uninitialised value that ", " uses"},
        [SEED_REMOTE] = {"what ", " reads from another process"},
        [SEED_EXPOSED] = {"memory that ", " may write at any time"},
        [SEED_RACE] = {"whether another thread's ", " here comes first"},
        [SEED_REDUCTION] = {"the order in which ", " combines the parts of the threads"},
    };
    spmd_add_note(finding, op->location, "%s depends on %s%s%s", subject, phrases[seed->tag][0],
                  name, phrases[seed->tag][1]);
}

static void explain_source(struct spmd_diagnostic *finding, const struct expr *source,
                           const char *subject)
{
    if (source->kind == EXPR_SEED) {
        explain_seed(finding, source, subject);
        return;
    }
    if (!source->origin) {
        spmd_add_note(finding, last_location(finding), "%s depends on the rank", subject);
        return;
    }
    const struct spmd_op *op = op_of(source->origin);
    const char *name = spmd_display_name(op);
    if (source->kind == EXPR_RANK)
        spmd_add_note(finding, op->location, "%s depends on the rank, from %s here", subject, name);
    else if (source->is_misaligned)
        spmd_add_note(finding, op->location,
                      "%s depends on the result of %s, which meets another call on some processes",
                      subject, name);
    else
        spmd_add_note(finding, op->location,
                      "%s depends on the result of %s, which is the same only within its own "
                      "communicator",
                      subject, name);
}

void spmd_explain_value(struct uniformity *uniformity, struct spmd_diagnostic *finding,
                        struct expr *value, struct group *group)
{
    if (spmd_is_single(uniformity, value, group))
        return;
    const char *subject = "the value";

    unsigned links = 0;
    struct dependence step = {value, group};
    for (struct dependence next = step; spmd_follow_dependence(uniformity, &next); step = next) {
        const struct spmd_value *origin = step.expr->origin;
        const char *name =
            origin && links <= MOST_LINKS ? spmd_quote_value(finding->arena, origin) : NULL;
        if (!name || strcmp(name, subject) == 0)
            continue;
        if (links++)
            spmd_add_note(finding, op_of(origin)->location, "%s depends on %s", subject, name);
        subject = name;
    }
    explain_source(finding, step.expr, subject);
}

void spmd_explain_calls(struct spmd_diagnostic *finding, const struct call_site *site)
{
    for (unsigned i = 0; site && i < MOST_CALLS; site = site->caller, i++) {
        if (spmd_referenced_name(site->op))
            spmd_add_note(finding, site->op->location, "'%s' is called here",
                          spmd_display_name(site->callee));
        else
            spmd_add_note(finding, site->op->location, "reached through this call");
    }
}

/* The first collective in an item, or else the first thing in it that concerns others. */
static const struct item *first_inside(const struct item *item)
{
    for (const struct item *inner = item; inner;) {
        item = inner;
        inner = NULL;
        for (unsigned part = 0; part < 2; part++)
            for (uint32_t i = 0; item->parts[part] && i < item->parts[part]->count; i++) {
                const struct item *candidate = item->parts[part]->items[i];
                if (candidate->groups && (!inner || inner->kind == ITEM_EXIT))
                    inner = candidate;
            }
    }
    return item;
}

static bool is_inside_culprit(const struct mismatch *doubt, const struct item *item)
{
    for (; item; item = item->parent->owner)
        for (uint32_t i = 0; i < doubt->culprit_count; i++)
            if (doubt->culprits[i] == item)
                return true;
    return false;
}

/* The collective that the finding stands at: one that the culprit controls, if there is any. */
static const struct item *subject_of(const struct mismatch *doubt)
{
    const struct item *candidates[] = {
        is_inside_culprit(doubt, doubt->heads[0]) ? doubt->heads[0] : NULL,
        is_inside_culprit(doubt, doubt->heads[1]) ? doubt->heads[1] : NULL,
        doubt->culprit_count ? doubt->culprits[0] : NULL, doubt->heads[0], doubt->heads[1]};
    const struct item *fallback = NULL;
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        const struct item *item = candidates[i] ? first_inside(candidates[i]) : NULL;
        if (item && item->collective)
            return item;
        fallback = fallback ? fallback : item;
    }
    return fallback;
}

const struct spmd_op *spmd_cause_of(const struct mismatch *doubt)
{
    return doubt->culprit_count ? doubt->culprits[0]->op : doubt->heads[0]->op;
}

static void explain_control(struct proof *proof, struct spmd_diagnostic *finding,
                            const struct item *item, struct group *group)
{
    if (!item->condition)
        return;
    const char *what = "this branch may go different ways on different processes";
    if (item->kind == ITEM_LOOP)
        what = "processes may make different numbers of rounds through this loop";
    else if (op_has_trait(item->op, CALLS))
        what = "what this call does may differ between processes";
    else if (op_has_trait(item->op, COLLECTIVE | TASK))
        what = "processes may pass different communicators here";
    spmd_add_note(finding, item->op->location, "%s", what);
    spmd_explain_value(&proof->uniformity, finding,
                       spmd_both(proof->solver.pool, item->condition, item->step), group);
}

static bool is_in_loop(const struct spmd_op *op, const struct item *loop)
{
    while (op && op != loop->op)
        op = op->block ? op->block->region->op : NULL;
    return op != NULL;
}

static bool is_on_line(const struct spmd_op *op, const struct spmd_op *other)
{
    return op->location.source == other->location.source &&
           op->location.line == other->location.line;
}

/* A comparison may be kept as the negation of another, which the program never makes. */
static const struct spmd_op *test_of(struct proof *proof, struct expr *condition)
{
    if (!condition->origin && condition->width == 1)
        condition = spmd_not(proof->solver.pool, condition);
    return condition->origin ? op_of(condition->origin) : NULL;
}

unsigned spmd_find_exits(struct proof *proof, const struct item *loop, struct group *group,
                         const struct spmd_op *exits[MOST_EXITS])
{
    struct expr *parts[MOST_PARTS_OF_A_CONDITION] = {loop->condition};
    size_t part_count = loop->kind == ITEM_LOOP && loop->condition && !loop->step;
    unsigned count = 0;
    for (size_t i = 0; i < part_count && count < MOST_EXITS; i++) {
        struct expr *part = parts[i];
        if (spmd_is_single(&proof->uniformity, part, group))
            continue;
        bool is_compound = part->kind == EXPR_NOT || part->kind == EXPR_SELECT;
        for (uint32_t j = 0; is_compound && j < part->count && part_count < COUNT_OF(parts); j++) {
            size_t first = 0;
            while (first < part_count && parts[first] != part->operands[j])
                first++;
            parts[first] = part->operands[j];
            part_count += first == part_count;
        }
        const struct spmd_op *test = is_compound ? NULL : test_of(proof, part);
        bool is_new = test && is_in_loop(test, loop) && !is_on_line(test, loop->op);
        for (unsigned j = 0; is_new && j < count; j++)
            is_new = !is_on_line(test, exits[j]);
        if (is_new)
            exits[count++] = test;
    }
    return count;
}

/* A loop stands at its last way out, which need not be the one that parts the processes. */
static void explain_exits(struct proof *proof, struct spmd_diagnostic *finding,
                          const struct mismatch *doubt)
{
    const struct spmd_op *exits[MOST_EXITS];
    const struct item *cause = doubt->culprit_count ? doubt->culprits[0] : doubt->heads[0];
    unsigned count = spmd_find_exits(proof, cause, doubt->group, exits);
    for (unsigned i = 0; i < count && i < MOST_BRANCHES; i++)
        spmd_add_note(finding, exits[i]->location,
                      "this test may end the loop on some processes only");
}

static void explain_alternative(struct spmd_diagnostic *finding, const struct mismatch *doubt,
                                const struct item *subject)
{
    const struct item *heads[2];
    for (unsigned i = 0; i < 2; i++)
        heads[i] = doubt->heads[i] ? first_inside(doubt->heads[i]) : NULL;
    if (heads[0] != subject && heads[1] != subject)
        return;
    const struct item *other = heads[heads[0] == subject];
    if (!other || other->op == subject->op)
        return;
    if (other->kind == ITEM_EXIT)
        spmd_add_note(finding, other->op->location, "other processes may end here instead");
    else if (doubt->kind == MISMATCH_ARGUMENT)
        spmd_add_note(finding, other->op->location, "other processes may call it here");
    else
        spmd_add_note(finding, other->op->location, "other processes may call %s here instead%s",
                      spmd_display_name(other->op),
                      other->collective && subject->collective &&
                              other->collective->comm != subject->collective->comm
                          ? ", on another communicator"
                          : "");
}

static struct spmd_diagnostic *report_argument(struct proof *proof, const struct mismatch *doubt,
                                               struct check_result *result)
{
    static const char *const names[ARGUMENT_KINDS] = {
        [ARGUMENT_ROOT] = "root",
        [ARGUMENT_OPERATOR] = "operator",
        [ARGUMENT_TYPE] = "type of data",
        [ARGUMENT_COUNT] = "amount of data",
        [ARGUMENT_BALANCE] = "amount or type of data, between what is sent and what is received,",
        [ARGUMENT_BYTES] = "size",
        [ARGUMENT_START] = "start",
        [ARGUMENT_STRIDE] = "stride",
        [ARGUMENT_TEAM_SIZE] = "team size",
        [ARGUMENT_SHAPE] = "shape of the grid",
        [ARGUMENT_KEY] = "identifier",
        [ARGUMENT_SIZES] = "size of the data or of a tile",
        [ARGUMENT_MAPPING] = "owners of the tiles",
        [ARGUMENT_TREE] = "tree",
        [ARGUMENT_KERNEL] = "function to call",
        [ARGUMENT_MODES] = "access modes",
        [ARGUMENT_DATA] = "matrix or vector",
        [ARGUMENT_TILE] = "index of a tile",
        [ARGUMENT_VALUES] = "numbers for the kernel",
        [ARGUMENT_RANK] = "rank that runs the task",
    };
    const struct item *item = doubt->heads[0];
    bool is_join = item->op->kind == OP_COMM_JOIN;
    struct spmd_diagnostic *finding =
        spmd_add_finding(result, RULE_COLLECTIVE_ARGUMENT, SEVERITY_WARNING, item->op->location,
                         "processes may disagree on the %s in %s",
                         is_join && doubt->argument == ARGUMENT_BALANCE ? "number of those who join"
                                                                        : names[doubt->argument],
                         spmd_display_name(item->op));
    if (doubt->argument != ARGUMENT_BALANCE)
        spmd_explain_value(&proof->uniformity, finding,
                           item->collective->arguments[doubt->argument],
                           item->collective->comm->group);
    return finding;
}

/* Arguments that differ are the fault only if the two calls are meant to meet. */
static bool is_about_arguments(const struct mismatch *doubt)
{
    return doubt->kind == MISMATCH_ARGUMENT &&
           (doubt->heads[0] == doubt->heads[1] || (is_inside_culprit(doubt, doubt->heads[0]) &&
                                                   is_inside_culprit(doubt, doubt->heads[1])));
}

static const char *order_phrase(const struct mismatch *doubt, const struct item *subject)
{
    if (subject->kind == ITEM_EXIT)
        return "may end some processes while others go on";
    if (subject->kind == ITEM_RECURSION || subject->kind == ITEM_CALL)
        return "calls collectives, and may be called by some processes but not by all";
    if (doubt->kind == MISMATCH_TOO_HARD)
        return "depends on the process in more ways than could be followed";
    if (doubt->kind == MISMATCH_COMM)
        return "may be called on different communicators by different processes";
    if (doubt->kind == MISMATCH_TRIPS)
        return "may be called more often by some processes than by others";
    if (doubt->heads[0] && doubt->heads[1] && is_inside_culprit(doubt, doubt->heads[0]) &&
        is_inside_culprit(doubt, doubt->heads[1]))
        return "may not be the next collective on all processes of its communicator";
    return "may be reached by some processes of its communicator but not by all";
}

/* All findings about a wrapper stand at one line, so the message says which one this is. */
static void name_decider(struct spmd_diagnostic *finding, const struct mismatch *doubt,
                         const struct item *subject)
{
    const struct item *cause = doubt->culprit_count ? doubt->culprits[0] : doubt->heads[0];
    const struct spmd_op *decider = cause == subject && cause->site ? cause->site->op : cause->op;
    const struct spmd_op *function = spmd_enclosing_function(decider);
    finding->decider = decider->location;
    if (function == spmd_enclosing_function(subject->op))
        return;
    const char *how = "because of the branch";
    if (cause == subject)
        how = "through the call";
    else if (cause->kind == ITEM_LOOP)
        how = "because of the loop";
    else if (op_has_trait(decider, CALLS | COLLECTIVE | TASK))
        how = "because of the call";
    finding->message = spmd_format(finding->arena, "%s, %s in '%s'", finding->message, how,
                                   spmd_display_name(function));
    if (decider->location.line)
        finding->message =
            spmd_format(finding->arena, "%s at line %u", finding->message, decider->location.line);
}

/* A function that is called twice has its branches twice. */
static void explain_culprits(struct proof *proof, struct spmd_diagnostic *finding,
                             const struct mismatch *doubt)
{
    for (uint32_t i = 0, told = 0; i < doubt->culprit_count && told < MOST_BRANCHES; i++) {
        uint32_t first = 0;
        while (doubt->culprits[first]->op != doubt->culprits[i]->op)
            first++;
        if (first < i)
            continue;
        explain_control(proof, finding, doubt->culprits[i], doubt->group);
        told++;
    }
}

struct spmd_diagnostic *spmd_report_doubt(struct proof *proof, const struct mismatch *doubt,
                                          struct check_result *result)
{
    const struct item *subject = is_about_arguments(doubt) ? doubt->heads[0] : subject_of(doubt);
    struct spmd_diagnostic *finding =
        is_about_arguments(doubt)
            ? report_argument(proof, doubt, result)
            : spmd_add_finding(result, RULE_COLLECTIVE_ORDER, SEVERITY_WARNING,
                               subject->op->location, "%s %s", spmd_display_name(subject->op),
                               order_phrase(doubt, subject));
    if (doubt->kind == MISMATCH_COMM)
        spmd_explain_value(&proof->uniformity, finding, doubt->heads[0]->collective->comm->name,
                           proof->solver.world);
    if (!doubt->culprit_count)
        explain_control(proof, finding, doubt->heads[0], doubt->group);
    explain_culprits(proof, finding, doubt);
    finding->cause_count = finding->notes.count;
    explain_exits(proof, finding, doubt);
    name_decider(finding, doubt, subject);
    /* A collective that comes after a doubted exit is not under its branch. */
    if (subject->collective)
        proof->sites[subject->op->id] = SITE_DOUBTED;
    if (doubt->bypass)
        spmd_add_note(
            finding, doubt->bypass->op->location,
            "the processes that come to this branch make the call on one side of it only");
    spmd_explain_calls(finding, subject->site);
    explain_alternative(finding, doubt, subject);
    return finding;
}

void spmd_note_consequence(struct spmd_diagnostic *finding, const struct mismatch *doubt)
{
    const struct item *subject = is_about_arguments(doubt) ? doubt->heads[0] : subject_of(doubt);
    const struct spmd_op *place = spmd_cause_of(doubt);
    spmd_add_note(
        finding, place->location, "for the same reason, %s %s", spmd_display_name(subject->op),
        place == subject->op ? "here is not proved" : "under this condition is not proved");
}
