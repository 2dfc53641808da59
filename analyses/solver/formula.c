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

static unsigned add_node(struct formulas *formulas, enum node_kind kind, unsigned first,
                         unsigned second)
{
    if (formulas->node_count == MOST_NODES)
        return kind == NODE_AND ? first : ALWAYS;
    formulas->nodes[formulas->node_count] = (struct formula_node){kind, first, second};
    return formulas->node_count++;
}

unsigned spmd_both_hold(struct formulas *formulas, unsigned first, unsigned second)
{
    if (first == NEVER || second == ALWAYS)
        return first;
    return second == NEVER || first == ALWAYS ? second
                                              : add_node(formulas, NODE_AND, first, second);
}

unsigned spmd_either_holds(struct formulas *formulas, unsigned first, unsigned second)
{
    if (first == ALWAYS || second == NEVER)
        return first;
    return second == ALWAYS || first == NEVER ? second : add_node(formulas, NODE_OR, first, second);
}

unsigned spmd_flag_is(struct formulas *formulas, unsigned flag, bool value)
{
    return flag < MOST_FLAGS ? add_node(formulas, NODE_FLAG, flag, value) : ALWAYS;
}

static unsigned add_atom(struct formulas *formulas, const struct linear *first, int64_t gap,
                         const struct linear *second, bool is_equality)
{
    struct linear row = {.terms = {gap}, .is_equality = is_equality};
    formulas->work++;
    if (!spmd_add_multiple(&row, first, 1) || !spmd_add_multiple(&row, second, -1))
        return ALWAYS;
    bool is_constant = true;
    for (unsigned i = 1; i <= formulas->variables; i++)
        is_constant &= !row.terms[i];
    if (is_constant)
        return (is_equality ? row.terms[0] == 0 : row.terms[0] <= 0) ? ALWAYS : NEVER;
    if (formulas->atom_count == MOST_ATOMS)
        return ALWAYS;
    formulas->atoms[formulas->atom_count] = row;
    return add_node(formulas, NODE_ATOM, formulas->atom_count++, 0);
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
    unsigned rows[MOST_CHOSEN_ROWS];
    unsigned choices[MOST_NODES];
    unsigned checks;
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
            search->rows[state->row_count++] = node->first;
        break;
    case NODE_FLAG:
        state->flags[node->second] |= UINT64_C(1) << node->first;
        break;
    }
    return !(state->flags[0] & state->flags[1]);
}

static bool rows_may_hold(struct search *search, unsigned count)
{
    struct linear_system *system = &search->formulas->system;
    search->formulas->work += (uint64_t)count * (1 + count / 16);
    system->count = count;
    system->variables = search->formulas->variables;
    for (unsigned i = 0; i < count; i++)
        system->rows[i] = search->formulas->atoms[search->rows[i]];
    return spmd_may_have_solution(system);
}

static bool explore(struct search *search, struct commitment state, unsigned formula)
{
    unsigned checked_rows = state.row_count;
    if (!commit(search, &state, formula))
        return false;
    if (++search->checks > MOST_CHECKS)
        return true;
    if (state.row_count > checked_rows && !rows_may_hold(search, state.row_count))
        return false;
    if (state.choices_made == state.choice_count)
        return true;
    const struct formula_node *choice =
        &search->formulas->nodes[search->choices[state.choices_made++]];
    return explore(search, state, choice->first) || explore(search, state, choice->second);
}

bool spmd_may_hold(struct formulas *formulas, unsigned formula)
{
    struct search search = {.formulas = formulas};
    return explore(&search, (struct commitment){0}, formula);
}
