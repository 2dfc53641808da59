/* Translates expressions into formulas. */
#include "analyses/solver/solver.h"

#include "analyses/solver/formula.h"
#include "analyses/values/range.h"

enum {
    MOST_STEPS = 1500,
    DEEPEST = 48,
    LINKS_OF_A_LONG_CHAIN = 20,
    MOST_OPENED_LINKS = 6,
    MOST_FACTS_USED = 12,
    MOST_FACTS_SEEN = 256,
};

/* What a variable or flag stands for: an expression on a process, or its quotient by a divisor. */
struct unknown {
    const struct expr *expr;
    unsigned process;
    int64_t divisor;
};

struct formula_space {
    struct formulas formulas;
    struct solver *solver;
    struct group *group; /* NULL for one process. */
    struct unknown variables[MOST_VARIABLES];
    struct unknown flags[MOST_FLAGS];
    unsigned flag_count;
    unsigned definitions; /* What the variables satisfy. */
    unsigned steps;
    unsigned depth;
    unsigned opened_links; /* Of long chains, around the present expression. */
};

static bool linearise(struct formula_space *space, struct expr *expr, unsigned process,
                      struct linear *result);
static unsigned translate(struct formula_space *space, struct expr *expr, unsigned process,
                          bool value);

static struct linear constant(int64_t value)
{
    return (struct linear){.terms = {value}};
}

static void define(struct formula_space *space, unsigned formula)
{
    space->definitions = spmd_both_hold(&space->formulas, space->definitions, formula);
}

static unsigned between(struct formula_space *space, int64_t low, const struct linear *value,
                        int64_t high)
{
    struct linear bounds[] = {constant(low), constant(high)};
    unsigned above = spmd_at_most(&space->formulas, &bounds[0], 0, value);
    return spmd_both_hold(&space->formulas, above,
                          spmd_at_most(&space->formulas, value, 0, &bounds[1]));
}

static unsigned position_of(const struct unknown *list, unsigned count, struct unknown wanted)
{
    unsigned at = 0;
    while (at < count && (list[at].expr != wanted.expr || list[at].process != wanted.process ||
                          list[at].divisor != wanted.divisor))
        at++;
    return at;
}

/* Process 0 stands for both where they are known to agree. */
static unsigned owner(const struct formula_space *space, struct expr *expr, unsigned process,
                      struct group *over)
{
    return process && !spmd_is_single(space->solver->uniformity, expr, over);
}

enum lookup {
    NO_ROOM,
    KNOWN,
    NEW_VARIABLE,
};

static enum lookup variable_for(struct formula_space *space, struct unknown unknown,
                                struct linear *result)
{
    unsigned count = space->formulas.variables;
    unsigned at = position_of(space->variables, count, unknown);
    if (at == MOST_VARIABLES)
        return NO_ROOM;
    *result = constant(0);
    result->terms[at + 1] = 1;
    if (at < count)
        return KNOWN;
    space->variables[space->formulas.variables++] = unknown;
    return NEW_VARIABLE;
}

static void define_size(struct formula_space *space, const struct group *group, unsigned process,
                        const struct linear *size)
{
    const struct solver *solver = space->solver;
    struct linear bound;
    if (group->parent) {
        if (linearise(space, spmd_size_of(solver->pool, group->parent), process, &bound))
            define(space, spmd_at_most(&space->formulas, size, 0, &bound));
        return;
    }
    unsigned allowed = solver->process_count_count ? NEVER : ALWAYS;
    for (size_t i = 0; i < solver->process_count_count; i++) {
        bound = constant(solver->process_counts[i]);
        allowed = spmd_either_holds(&space->formulas, spmd_equals(&space->formulas, size, &bound),
                                    allowed);
    }
    define(space, allowed);
}

/* x % d for x >= 0 and d > 0 is below d, and is x or x - d while x is below twice d. */
static void define_remainder(struct formula_space *space, struct expr *expr, unsigned process,
                             const struct linear *rest)
{
    struct formulas *formulas = &space->formulas;
    struct linear dividend;
    struct linear divisor;
    if (expr->operands[0]->low < 0 || expr->operands[1]->low <= 0 ||
        !linearise(space, expr->operands[0], process, &dividend) ||
        !linearise(space, expr->operands[1], process, &divisor))
        return;
    define(space, spmd_at_most(formulas, rest, 1, &divisor));
    unsigned cases = spmd_equals(formulas, rest, &dividend);
    if (!spmd_add_multiple(&dividend, &divisor, -1))
        return;
    cases = spmd_either_holds(formulas, cases, spmd_equals(formulas, rest, &dividend));
    define(space,
           spmd_either_holds(formulas, cases, spmd_at_most(formulas, &divisor, 0, &dividend)));
}

static void define_selection(struct formula_space *space, struct expr *expr, unsigned process,
                             const struct linear *value)
{
    unsigned cases = NEVER;
    for (unsigned arm = 1; arm <= 2; arm++) {
        struct linear chosen;
        unsigned holds = translate(space, expr->operands[0], process, arm == 1);
        if (linearise(space, expr->operands[arm], process, &chosen))
            holds = spmd_both_hold(&space->formulas, holds,
                                   spmd_equals(&space->formulas, value, &chosen));
        cases = spmd_either_holds(&space->formulas, cases, holds);
    }
    define(space, cases);
}

static bool as_variable(struct formula_space *space, struct expr *expr, unsigned process,
                        struct linear *result)
{
    bool is_defined = expr->kind == EXPR_SELECT || expr_is_scalar(expr, OP_REMSI);
    struct group *over = is_defined || !space->group ? space->solver->world : space->group;
    process = owner(space, expr, process, over);
    enum lookup lookup = variable_for(space, (struct unknown){expr, process, 0}, result);
    if (lookup != NEW_VARIABLE)
        return lookup == KNOWN;
    struct linear bound = constant(expr->low);
    if (expr->low >= -MAX_PROCESSES)
        define(space, spmd_at_most(&space->formulas, &bound, 0, result));
    bound = constant(expr->high);
    if (expr->high <= MAX_PROCESSES && expr->kind != EXPR_RANK)
        define(space, spmd_at_most(&space->formulas, result, 0, &bound));
    if (expr->kind == EXPR_RANK &&
        linearise(space, spmd_size_of(space->solver->pool, expr->data), process, &bound))
        define(space, spmd_at_most(&space->formulas, result, 1, &bound));
    if (expr->kind == EXPR_SIZE)
        define_size(space, expr->data, process, result);
    else if (expr->kind == EXPR_SELECT)
        define_selection(space, expr, process, result);
    else if (is_defined)
        define_remainder(space, expr, process, result);
    return true;
}

/* Quotient and remainder by a positive constant, rounding towards zero. */
static bool divide(struct formula_space *space, struct expr *expr, unsigned process,
                   struct linear *result)
{
    struct formulas *formulas = &space->formulas;
    struct expr *dividend = expr->operands[0];
    int64_t divisor = expr->operands[1]->number;
    struct linear whole;
    struct linear quotient;
    if (!linearise(space, dividend, process, &whole))
        return false;
    struct unknown unknown = {dividend, owner(space, dividend, process, space->solver->world),
                              divisor};
    enum lookup lookup = variable_for(space, unknown, &quotient);
    struct linear rest = whole;
    if (lookup == NO_ROOM || !spmd_add_multiple(&rest, &quotient, -divisor))
        return false;
    *result = expr->tag == OP_DIVSI ? quotient : rest;
    if (lookup == KNOWN)
        return true;
    unsigned cases = between(space, 0, &rest, divisor - 1);
    if (dividend->low < 0) {
        struct linear zero = constant(0);
        cases = spmd_both_hold(formulas, cases, spmd_at_most(formulas, &zero, 0, &whole));
        unsigned negative = between(space, 1 - divisor, &rest, 0);
        negative = spmd_both_hold(formulas, negative, spmd_at_most(formulas, &whole, 1, &zero));
        cases = spmd_either_holds(formulas, cases, negative);
    }
    define(space, cases);
    return true;
}

static bool linearise_arithmetic(struct formula_space *space, struct expr *expr, unsigned process,
                                 struct linear *result)
{
    struct expr *second = expr->operands[expr->count - 1];
    struct linear part;
    if ((expr->tag == OP_DIVSI || expr->tag == OP_REMSI) && expr_is_integer(second) &&
        second->number > 0)
        return divide(space, expr, process, result);
    if (!spmd_is_exact(expr))
        return false;
    if (spmd_is_integer_cast(expr))
        return linearise(space, second, process, result);
    *result = constant(0);
    if (expr->tag == OP_MULI)
        return expr_is_integer(second) && linearise(space, expr->operands[0], process, &part) &&
               spmd_add_multiple(result, &part, second->number);
    return (expr->tag == OP_ADDI || expr->tag == OP_SUBI) &&
           linearise(space, expr->operands[0], process, result) &&
           linearise(space, second, process, &part) &&
           spmd_add_multiple(result, &part, expr->tag == OP_ADDI ? 1 : -1);
}

static bool descend(struct formula_space *space)
{
    if (space->depth == DEEPEST || space->steps == MOST_STEPS)
        return false;
    space->depth++;
    space->steps++;
    return true;
}

static bool linearise(struct formula_space *space, struct expr *expr, unsigned process,
                      struct linear *result)
{
    if (expr->kind == EXPR_CONSTANT) {
        /* Handles are told apart by their ids. */
        *result = constant(expr->data ? expr->id : expr->number);
        return expr->number != INT64_MIN;
    }
    if (expr->kind == EXPR_UNDEFINED || !descend(space))
        return false;
    bool is_done = (expr->kind == EXPR_SCALAR && expr->width > 1 &&
                    linearise_arithmetic(space, expr, process, result)) ||
                   as_variable(space, expr, process, result);
    space->depth--;
    return is_done;
}

static unsigned as_flag(struct formula_space *space, struct expr *expr, unsigned process,
                        bool value)
{
    struct group *over = space->group ? space->group : space->solver->world;
    struct unknown unknown = {expr, owner(space, expr, process, over), 0};
    unsigned at = position_of(space->flags, space->flag_count, unknown);
    if (at == space->flag_count && at < MOST_FLAGS)
        space->flags[space->flag_count++] = unknown;
    return spmd_flag_is(&space->formulas, at, value);
}

static unsigned translate_comparison(struct formula_space *space, struct expr *expr,
                                     unsigned process, bool value)
{
    struct formulas *formulas = &space->formulas;
    int64_t predicate = expr->number & SCALAR_PREDICATE;
    struct linear first;
    struct linear second;
    if ((predicate != CMP_EQ && predicate != CMP_SLT) || !expr->operands[0]->width ||
        !linearise(space, expr->operands[0], process, &first) ||
        !linearise(space, expr->operands[1], process, &second))
        return as_flag(space, expr, process, value);
    if (predicate == CMP_EQ)
        return (value ? spmd_equals : spmd_differs)(formulas, &first, &second);
    return value ? spmd_at_most(formulas, &first, 1, &second)
                 : spmd_at_most(formulas, &second, 0, &first);
}

static unsigned translate_selection(struct formula_space *space, struct expr *expr,
                                    unsigned process, bool value)
{
    unsigned cases = NEVER;
    for (unsigned arm = 1; arm <= 2; arm++) {
        unsigned holds = translate(space, expr->operands[arm], process, value);
        if (holds != NEVER)
            holds = spmd_both_hold(&space->formulas,
                                   translate(space, expr->operands[0], process, arm == 1), holds);
        cases = spmd_either_holds(&space->formulas, cases, holds);
    }
    return cases;
}

/* A condition that was narrowed many times, as by a row of early returns. */
static bool is_long_chain(const struct expr *expr)
{
    unsigned links = 0;
    for (; expr->kind == EXPR_SELECT && links < LINKS_OF_A_LONG_CHAIN; links++)
        expr = expr->operands[0];
    return links == LINKS_OF_A_LONG_CHAIN;
}

/* Such a chain would use up the formula, so only its end is opened. The flags tie its uses. */
static unsigned translate_link(struct formula_space *space, struct expr *expr, unsigned process,
                               bool value)
{
    unsigned flag = as_flag(space, expr, process, value);
    if (space->opened_links == MOST_OPENED_LINKS)
        return flag;
    space->opened_links++;
    unsigned opened = translate_selection(space, expr, process, value);
    space->opened_links--;
    return spmd_both_hold(&space->formulas, flag, opened);
}

static unsigned translate(struct formula_space *space, struct expr *expr, unsigned process,
                          bool value)
{
    if (expr->kind == EXPR_NOT)
        return translate(space, expr->operands[0], process, !value);
    if (expr->kind == EXPR_CONSTANT)
        return (expr->number != 0) == value ? ALWAYS : NEVER;
    if (expr->kind == EXPR_UNDEFINED)
        return ALWAYS;
    if (!descend(space))
        return as_flag(space, expr, process, value);
    unsigned formula =
        is_long_chain(expr)             ? translate_link(space, expr, process, value)
        : expr->kind == EXPR_SELECT     ? translate_selection(space, expr, process, value)
        : expr_is_scalar(expr, OP_CMPI) ? translate_comparison(space, expr, process, value)
                                        : as_flag(space, expr, process, value);
    space->depth--;
    return formula;
}

static unsigned translate_claims(struct formula_space *space, const struct claim *claims)
{
    unsigned all = ALWAYS;
    for (const struct claim *claim = claims; claim; claim = claim->next) {
        unsigned holds = ALWAYS;
        struct linear first;
        struct linear second;
        if (claim->kind != CLAIM_DIFFERS)
            holds = translate(space, claim->expr, claim->process, claim->kind == CLAIM_TRUE);
        else if (linearise(space, claim->expr, 0, &first) &&
                 linearise(space, claim->other, 1, &second))
            holds = spmd_differs(&space->formulas, &first, &second);
        all = spmd_both_hold(&space->formulas, all, holds);
    }
    return all;
}

static void define_facts(struct formula_space *space, const struct fact *facts)
{
    const struct solver *solver = space->solver;
    unsigned used = 0;
    for (unsigned seen = 0; facts && used < MOST_FACTS_USED && seen < MOST_FACTS_SEEN;
         facts = facts->outer, seen++) {
        if (space->group && !spmd_is_single(solver->uniformity, facts->condition, solver->world))
            continue;
        define(space, translate(space, facts->condition, 0, true));
        used++;
    }
}

/* The two processes have one colour, which is not negative, and different ranks. */
static void define_membership(struct formula_space *space, const struct group *group)
{
    struct formulas *formulas = &space->formulas;
    struct linear values[2];
    struct linear zero = constant(0);
    if (group->colour && linearise(space, group->colour, 0, &values[0]) &&
        linearise(space, group->colour, 1, &values[1])) {
        define(space, spmd_equals(formulas, &values[0], &values[1]));
        define(space, spmd_at_most(formulas, &zero, 0, &values[0]));
    }
    struct expr *rank = spmd_rank_in(space->solver->pool, group);
    if (linearise(space, rank, 0, &values[0]) && linearise(space, rank, 1, &values[1]))
        define(space, spmd_differs(formulas, &values[0], &values[1]));
}

/* Its tables are large, and zeroing them would take longer than proving a small program. */
static struct formula_space *create_space(struct spmd_arena *arena)
{
    struct formula_space *space = spmd_grow(arena, NULL, 0, sizeof *space);
    space->formulas.nodes[ALWAYS] = space->formulas.nodes[NEVER] = (struct formula_node){0};
    space->formulas.work = 0;
    space->depth = 0;
    return space;
}

static bool can(struct solver *solver, struct group *group, const struct fact *facts,
                const struct claim *claims)
{
    if (!solver->space)
        solver->space = create_space(solver->pool->arena);
    struct formula_space *space = solver->space;
    spmd_clear_formulas(&space->formulas);
    space->solver = solver;
    space->group = group;
    space->flag_count = 0;
    space->definitions = ALWAYS;
    space->steps = 0;
    space->opened_links = 0;
    unsigned claimed = translate_claims(space, claims);
    for (; group && space->steps < MOST_STEPS; group = group->parent)
        define_membership(space, group);
    define_facts(space, facts);
    return spmd_may_hold(&space->formulas,
                         spmd_both_hold(&space->formulas, claimed, space->definitions));
}

uint64_t spmd_solver_work(const struct solver *solver)
{
    return solver->space ? solver->space->formulas.work : 0;
}

bool spmd_pair_can(struct solver *solver, struct group *group, const struct fact *facts,
                   const struct claim *claims)
{
    return can(solver, group, facts, claims);
}

bool spmd_process_can(struct solver *solver, const struct fact *facts, const struct claim *claims)
{
    return can(solver, NULL, facts, claims);
}
