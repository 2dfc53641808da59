#include "analyses/tasks/kernels.h"

#include "analyses/tasks/uses.h"
#include "ir/tasks.h"

struct checker {
    struct spmd_arena *arena;
    const struct call_graph *graph;
    struct check_result *result;
    struct spmd_map tiles;     /* Those that are checked, by function, parameter and mode. */
    struct spmd_map functions; /* The same for what a function does, by its id. */
    struct spmd_map trusted;   /* Functions without a body, by id. */
    bool has_write_mode;
};

/* A tile that an operation gives to a function. */
struct grant {
    const struct spmd_op *op;
    const struct spmd_op *function;
    uint32_t parameter;
    enum access_mode mode;
};

static bool is_first_time(struct checker *checker, struct spmd_map *seen, uint64_t key)
{
    bool is_new = !spmd_map_get(seen, key);
    spmd_map_put(checker->arena, seen, key, checker);
    return is_new;
}

/* ---- Communication ---- */

static bool concerns_others(const struct call_graph *graph, const struct spmd_op *op)
{
    return spmd_effects_of(graph, op) & (MAY_COMMUNICATE | MAY_EXIT);
}

static void check_isolation(struct checker *checker, const struct spmd_op *op,
                            const struct spmd_op *function)
{
    const struct function_node *node = spmd_function_node(checker->graph, function);
    if (!(node->effects & (MAY_COMMUNICATE | MAY_EXIT)) ||
        !is_first_time(checker, &checker->functions, function->id))
        return;
    const struct spmd_op *culprit = function;
    while (culprit && !concerns_others(checker->graph, culprit))
        culprit = spmd_next_nested_op(function, culprit);
    const char *name = spmd_display_name(function);
    struct spmd_diagnostic *finding = spmd_add_finding(
        checker->result, RULE_COLLECTIVE_ORDER, SEVERITY_WARNING,
        (culprit ? culprit : op)->location, "'%s' may %s, which a function of %s must not do", name,
        node->effects & MAY_COMMUNICATE ? "communicate or use tasks" : "end its process",
        op_name(op));
    if (culprit)
        spmd_add_note(finding, op->location, "%s names '%s' here", op_name(op), name);
    PUSH(checker->result->findings.arena, checker->result->blames,
         (struct blame){finding, culprit ? culprit : op});
}

/* ---- Reading what is not set ---- */

static bool is_inside(const struct spmd_op *op, const struct spmd_op *outer)
{
    while (op && op != outer)
        op = op_parent(op);
    return op != NULL;
}

static bool is_in_block(const struct spmd_op *op, const struct spmd_block *block)
{
    while (op && op->block != block)
        op = op_parent(op);
    return op != NULL;
}

/* Whether a write that stands after the operation can run before it ever has, in an earlier round.
 */
static bool may_be_overtaken(const struct memory_uses *uses, const struct spmd_op *op)
{
    const struct spmd_op *outermost = NULL;
    for (const struct spmd_op *outer = op_parent(op); outer; outer = op_parent(outer))
        if (outer->kind == OP_FOR || outer->kind == OP_WHILE || outer->kind == OP_PARALLEL ||
            outer->kind == OP_SECTIONS || outer->kind == OP_TASK_BARRIER)
            outermost = outer;
    for (size_t i = 0; outermost && i < uses->list.count; i++) {
        const struct memory_use *use = &uses->list.items[i];
        if (use->kind != USE_READ && is_inside(use->op, outermost) &&
            !is_in_block(use->op, op->block))
            return true;
    }
    return false;
}

/* A read that no write can precede, or NULL. */
static const struct spmd_op *find_early_read(struct checker *checker,
                                             const struct memory_uses *uses,
                                             const struct spmd_op *function)
{
    struct spmd_map by_op = {0};
    for (size_t i = 0; i < uses->list.count; i++) {
        const struct memory_use *use = &uses->list.items[i];
        if (use->kind == USE_READ || !spmd_map_get(&by_op, use->op->id))
            spmd_map_put(checker->arena, &by_op, use->op->id, use);
    }
    while (!spmd_function_node(checker->graph, function)->is_recursive) {
        const struct spmd_op *op = function;
        while (op && !spmd_map_get(&by_op, op->id))
            op = spmd_next_nested_op(function, op);
        const struct memory_use *first = op ? spmd_map_get(&by_op, op->id) : NULL;
        if (!first || may_be_overtaken(uses, op))
            return NULL;
        if (first->kind != USE_PASS)
            return first->kind == USE_READ ? op : NULL;
        function = first->callee;
    }
    return NULL;
}

/* ---- Modes ---- */

static void report(struct checker *checker, struct grant grant, const struct spmd_op *culprit,
                   const char *verb, const char *rest)
{
    const char *name = spmd_display_name(grant.function);
    struct spmd_diagnostic *finding =
        spmd_add_finding(checker->result, RULE_INVALID_ARGUMENT, SEVERITY_WARNING,
                         culprit->location, "'%s' %s the '%s' tile in its parameter %u%s", name,
                         verb, spmd_access_mode_names[grant.mode], grant.parameter + 1, rest);
    if (culprit != grant.op)
        spmd_add_note(finding, grant.op->location, "%s gives it the tile here", op_name(grant.op));
    PUSH(checker->result->findings.arena, checker->result->blames,
         (struct blame){finding, culprit});
}

static void trust(struct checker *checker, const struct spmd_op *function)
{
    struct spmd_arena *arena = checker->result->findings.arena;
    if (is_first_time(checker, &checker->trusted, function->id))
        PUSH(arena, checker->result->assumptions,
             spmd_format(arena, "'%s', which has no body, keeps to the access modes of its tiles",
                         spmd_display_name(function)));
}

static struct memory_uses uses_of(struct checker *checker, struct grant grant)
{
    const struct spmd_block *body = op_body(grant.function, 0);
    if (body)
        return spmd_find_uses(checker->arena, checker->graph, body->arguments[grant.parameter],
                              false);
    struct memory_uses uses = {0};
    enum use_kind kind = spmd_external_use(grant.function, grant.parameter,
                                           type_input_count(function_type(grant.function)));
    PUSH(checker->arena, uses.list, (struct memory_use){kind, grant.op, grant.function});
    return uses;
}

/* Returns whether the use is allowed. */
static bool check_use(struct checker *checker, struct grant grant, const struct memory_use *use)
{
    if (use->kind == USE_WRITE && grant.mode == ACCESS_READ)
        report(checker, grant, use->op, "may write", "");
    else if (use->kind == USE_FREE)
        report(checker, grant, use->op, "may free", "");
    else if (use->kind == USE_ESCAPE)
        report(checker, grant, use->op, "may keep", ", or use it in a way that is not followed");
    else
        return true;
    return false;
}

static void check_grant(struct checker *checker, struct grant grant)
{
    uint64_t key =
        (uint64_t)grant.function->id << 32 | (grant.parameter * ACCESS_MODE_COUNT + grant.mode);
    if (!is_first_time(checker, &checker->tiles, key))
        return;
    struct memory_uses uses = uses_of(checker, grant);
    bool may_write = false;
    for (size_t i = 0; i < uses.list.count; i++) {
        const struct memory_use *use = &uses.list.items[i];
        if (!check_use(checker, grant, use))
            return;
        if (use->kind == USE_UNKNOWN)
            trust(checker, use->callee);
        may_write |= use->kind == USE_WRITE || use->kind == USE_UNKNOWN;
    }
    if (grant.mode != ACCESS_WRITE)
        return;
    checker->has_write_mode = true;
    const struct spmd_op *read = find_early_read(checker, &uses, grant.function);
    if (read)
        report(checker, grant, read, "may read", " before it has set it");
    else if (!may_write)
        report(checker, grant, grant.op, "never sets", "");
}

static void check_op(struct checker *checker, const struct spmd_op *op)
{
    struct task_functions named = spmd_task_functions(checker->graph->module, op);
    for (uint32_t i = 0; i < named.count; i++)
        check_isolation(checker, op, named.items[i]);
    if (op->kind == OP_TASK_REDUCTION) {
        check_grant(checker, (struct grant){op, named.items[0], 0, ACCESS_WRITE});
        check_grant(checker, (struct grant){op, named.items[1], 0, ACCESS_READ_WRITE});
        check_grant(checker, (struct grant){op, named.items[1], 1, ACCESS_READ});
    }
    if (op->kind == OP_TASK_SUBMIT)
        FOR_EACH_TASK_ARGUMENT (argument, op)
            if (argument.mode != ACCESS_VALUE)
                check_grant(checker,
                            (struct grant){op, named.items[0], argument.parameter, argument.mode});
}

void spmd_check_kernels(struct spmd_arena *arena, const struct call_graph *graph,
                        struct check_result *result)
{
    struct checker checker = {.arena = arena, .graph = graph, .result = result};
    for (size_t i = 0; i < graph->notable.count; i++)
        if (graph->notable.items[i].function && notable_has_trait(&graph->notable.items[i], TASK))
            check_op(&checker, graph->notable.items[i].op);
    if (checker.has_write_mode)
        PUSH(result->findings.arena, result->assumptions,
             "kernels set each element of a 'write' tile, and before they read it");
}
