#include "analyses/solver/formula.h"

#include "support/checked.h"

enum {
    MOST_CHECKS = 500,
    MOST_CHOSEN_ROWS = MOST_ROWS / 2,
};

void spmd_clear_formulas(struct formulas *formulas)
{
    formulas->node_count = NEVER + 1;
    formulas->atom_count = 0;
    formulas->variables = 0;
}

static struct unknowns join_unknowns(struct unknowns first, struct unknowns second)
{
    return (struct unknowns){first.variables | second.variables, first.flags | second.flags};
}

static unsigned add_node(struct formulas *formulas, struct formula_node node)
{
    if (formulas->node_count == MOST_NODES)
        return node.kind == NODE_AND ? node.first : ALWAYS;
    formulas->nodes[formulas->node_count] = node;
    return formulas->node_count++;
}

static unsigned connect(struct formulas *formulas, enum node_kind kind, unsigned first,
                        unsigned second)
{
    struct unknowns unknowns =
        join_unknowns(formulas->nodes[first].unknowns, formulas->nodes[second].unknowns);
    return add_node(formulas, (struct formula_node){kind, first, second, unknowns});
}

unsigned spmd_both_hold(struct formulas *formulas, unsigned first, unsigned second)
{
    if (first == NEVER || second == ALWAYS)
        return first;
    return second == NEVER || first == ALWAYS ? second : connect(formulas, NODE_AND, first, second);
}

unsigned spmd_either_holds(struct formulas *formulas, unsigned first, unsigned second)
{
    if (first == ALWAYS || second == NEVER)
        return first;
    return second == ALWAYS || first == NEVER ? second : connect(formulas, NODE_OR, first, second);
}

unsigned spmd_flag_is(struct formulas *formulas, unsigned flag, bool value)
{
    if (flag >= MOST_FLAGS)
        return ALWAYS;
    return add_node(formulas,
                    (struct formula_node){NODE_FLAG, flag, value, {0, UINT64_C(1) << flag}});
}

static unsigned add_atom(struct formulas *formulas, const struct linear *first, int64_t gap,
                         const struct linear *second, bool is_equality)
{
    struct linear row = {.terms = {gap}, .is_equality = is_equality};
    formulas->work++;
    if (!spmd_add_terms(&row, first, 1, formulas->variables) ||
        !spmd_add_terms(&row, second, -1, formulas->variables))
        return ALWAYS;
    uint32_t variables = 0;
    for (unsigned i = 1; i <= formulas->variables; i++)
        variables |= (uint32_t)(row.terms[i] != 0) << i;
    if (!variables)
        return (is_equality ? row.terms[0] == 0 : row.terms[0] <= 0) ? ALWAYS : NEVER;
    if (formulas->atom_count == MOST_ATOMS)
        return ALWAYS;
    formulas->atoms[formulas->atom_count] = row;
    return add_node(formulas,
                    (struct formula_node){NODE_ATOM, formulas->atom_count++, 0, {variables, 0}});
}

unsigned spmd_at_most(struct formulas *formulas, const struct linear *first, int64_t gap,
                      const struct linear *second)
{
    return add_atom(formulas, first, gap, second, false);
}

unsigned spmd_equals(struct formulas *formulas, const struct linear *first,
                     const struct linear *second)
{
    return add_atom(formulas, first, 0, second, true);
}

unsigned spmd_differs(struct formulas *formulas, const struct linear *first,
                      const struct linear *second)
{
    unsigned above = spmd_at_most(formulas, second, 1, first);
    return spmd_either_holds(formulas, above, spmd_at_most(formulas, first, 1, second));
}

/* What a branch of the search has committed to. The arrays are stacks that branches share. */
struct commitment {
    unsigned row_count;
    unsigned choice_count;
    unsigned choices_made;
    uint64_t flags[2];
};

struct search {
    struct formulas *formulas;
    const struct formula_node *rows[MOST_CHOSEN_ROWS];
    unsigned choices[MOST_NODES];
    unsigned checks;
    /* After a failure: all formulas that it follows from are about these unknowns only. */
    struct unknowns conflict;
};

/* Takes on all of a formula but its disjunctions, which it queues. */
static bool commit(struct search *search, struct commitment *state, unsigned formula)
{
    if (formula <= NEVER)
        return formula == ALWAYS;
    const struct formula_node *node = &search->formulas->nodes[formula];
    switch (node->kind) {
    case NODE_AND:
        return commit(search, state, node->first) && commit(search, state, node->second);
    case NODE_OR:
        if (state->choice_count < MOST_NODES)
            search->choices[state->choice_count++] = formula;
        break;
    case NODE_ATOM:
        if (state->row_count < MOST_CHOSEN_ROWS)
            search->rows[state->row_count++] = node;
        break;
    case NODE_FLAG:
        state->flags[node->second] |= UINT64_C(1) << node->first;
        break;
    }
    return !(state->flags[0] & state->flags[1]);
}

/* The variables that the rows tie to those of the rows from `first_new` on. */
static uint32_t tied_variables(const struct search *search, unsigned first_new, unsigned count)
{
    uint32_t tied = 0;
    for (unsigned i = first_new; i < count; i++)
        tied |= search->rows[i]->unknowns.variables;
    for (uint32_t before = 0; tied != before;) {
        before = tied;
        for (unsigned i = 0; i < first_new; i++)
            if (search->rows[i]->unknowns.variables & tied)
                tied |= search->rows[i]->unknowns.variables;
    }
    return tied;
}

/* The older rows may hold, so only those that are tied to the new ones need solving. */
static bool rows_may_hold(struct search *search, unsigned first_new, unsigned count)
{
    struct linear_system *system = &search->formulas->system;
    uint32_t tied = tied_variables(search, first_new, count);
    unsigned columns[MOST_VARIABLES + 1] = {0};
    system->count = 0;
    system->variables = 0;
    for (unsigned i = 1; i <= search->formulas->variables; i++)
        if (tied >> i & 1)
            columns[++system->variables] = i;
    for (unsigned i = 0; i < count; i++) {
        if (!(search->rows[i]->unknowns.variables & tied))
            continue;
        const struct linear *atom = &search->formulas->atoms[search->rows[i]->first];
        struct linear *row = &system->rows[system->count++];
        row->is_equality = atom->is_equality;
        for (unsigned column = 0; column <= system->variables; column++)
            row->terms[column] = atom->terms[columns[column]];
    }
    search->formulas->work += system->count * (1 + system->count / 16);
    search->conflict = (struct unknowns){.variables = tied};
    return spmd_may_have_solution(system);
}

static bool explore(struct search *search, struct commitment state, unsigned formula)
{
    unsigned checked_rows = state.row_count;
    if (!commit(search, &state, formula)) {
        search->conflict = (struct unknowns){.flags = state.flags[0] & state.flags[1]};
        return false;
    }
    if (++search->checks > MOST_CHECKS)
        return true;
    if (state.row_count > checked_rows && !rows_may_hold(search, checked_rows, state.row_count))
        return false;
    if (state.choices_made == state.choice_count)
        return true;
    const struct formula_node *nodes = search->formulas->nodes;
    const struct formula_node *choice = &nodes[search->choices[state.choices_made++]];
    if (explore(search, state, choice->first))
        return true;
    /* If the first way had no part in the failure, the second would fail just so. */
    struct unknowns conflict = search->conflict;
    if (!(conflict.variables & nodes[choice->first].unknowns.variables) &&
        !(conflict.flags & nodes[choice->first].unknowns.flags))
        return false;
    if (explore(search, state, choice->second))
        return true;
    search->conflict = join_unknowns(join_unknowns(conflict, search->conflict), choice->unknowns);
    return false;
}

bool spmd_may_hold(struct formulas *formulas, unsigned formula)
{
    struct search search; /* Its stacks are large, and need no zeroing. */
    search.formulas = formulas;
    search.checks = 0;
    return explore(&search, (struct commitment){0}, formula);
}
