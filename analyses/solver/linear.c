/* Fourier-Motzkin elimination, tightened for integers as in Pugh's Omega test (1991) but without
 * its exact fallback. A row that overflows or finds no room is dropped, which only adds solutions.
 */
#include "analyses/solver/linear.h"

#include "analyses/values/targets.h"
#include "support/checked.h"

#include <string.h>

bool spmd_add_terms(struct linear *sum, const struct linear *addend, int64_t factor,
                    unsigned variables)
{
    for (unsigned i = 0; i <= variables; i++) {
        int64_t term = 0;
        if (addend->terms[i] &&
            (!checked_multiply(addend->terms[i], factor, &term) ||
             !checked_add(sum->terms[i], term, &sum->terms[i]) || sum->terms[i] == INT64_MIN))
            return false;
    }
    return true;
}

bool spmd_add_multiple(struct linear *sum, const struct linear *addend, int64_t factor)
{
    return spmd_add_terms(sum, addend, factor, MOST_VARIABLES);
}

enum row_state {
    ROW_OPEN,
    ROW_TRUE,
    ROW_FALSE,
};

/* Divides a row by the common factor of its variables. */
static enum row_state tighten(struct linear *row, unsigned variables)
{
    int64_t divisor = 0;
    for (unsigned i = 1; i <= variables && divisor != 1; i++)
        if (row->terms[i])
            divisor = magnitude(row->terms[i]) == 1 ? 1 : spmd_gcd(divisor, row->terms[i]);
    int64_t constant = row->terms[0];
    if (!divisor)
        return (row->is_equality ? constant == 0 : constant <= 0) ? ROW_TRUE : ROW_FALSE;
    if (divisor == 1)
        return ROW_OPEN;
    if (row->is_equality && constant % divisor)
        return ROW_FALSE;
    for (unsigned i = 1; i <= variables; i++)
        row->terms[i] /= divisor;
    row->terms[0] = constant / divisor + (constant % divisor > 0);
    return ROW_OPEN;
}

static void remove_row(struct linear_system *system, size_t index)
{
    system->rows[index] = system->rows[--system->count];
}

static uint64_t hash_direction(const struct linear *row, unsigned variables)
{
    uint64_t hash = 0;
    for (unsigned i = 1; i <= variables; i++)
        hash = hash * 31 + (uint64_t)row->terms[i];
    return hash;
}

/* Tightens the rows, and keeps the strongest of parallel ones. Returns false on a contradiction. */
static bool simplify(struct linear_system *system)
{
    uint64_t directions[MOST_ROWS];
    for (size_t i = 0; i < system->count;) {
        struct linear *row = &system->rows[i];
        enum row_state state = tighten(row, system->variables);
        if (state == ROW_FALSE)
            return false;
        directions[i] = hash_direction(row, system->variables);
        for (size_t j = 0; j < i && state == ROW_OPEN && !row->is_equality; j++) {
            struct linear *other = &system->rows[j];
            if (directions[j] != directions[i] || other->is_equality ||
                memcmp(other->terms + 1, row->terms + 1, system->variables * sizeof(int64_t)) != 0)
                continue;
            if (row->terms[0] > other->terms[0])
                other->terms[0] = row->terms[0];
            state = ROW_TRUE;
        }
        if (state == ROW_TRUE)
            remove_row(system, i);
        else
            i++;
    }
    return true;
}

/* Makes `result` the combination of `row` and `pivot` without the variable. The pivot is an
 * equality, or bounds the variable from the other side. */
static bool combine(const struct linear_system *system, struct linear *result,
                    const struct linear *row, const struct linear *pivot, unsigned variable)
{
    struct linear sum = {.is_equality = row->is_equality};
    int64_t own = row->terms[variable];
    int64_t other = pivot->terms[variable];
    bool fits = spmd_add_terms(&sum, row, other < 0 ? -other : other, system->variables) &&
                spmd_add_terms(&sum, pivot, other < 0 ? own : -own, system->variables);
    *result = sum;
    return fits;
}

static void substitute(struct linear_system *system, size_t equality)
{
    struct linear pivot = system->rows[equality];
    remove_row(system, equality);
    unsigned variable = 0;
    for (unsigned i = 1; i <= system->variables; i++)
        if (pivot.terms[i] &&
            (!variable || magnitude(pivot.terms[i]) < magnitude(pivot.terms[variable])))
            variable = i;
    for (size_t i = system->count; i-- > 0;) {
        struct linear *row = &system->rows[i];
        if (row->terms[variable] && !combine(system, row, row, &pivot, variable))
            remove_row(system, i);
    }
}

/* Prefers a variable whose elimination loses nothing over the integers, then a cheap one. */
static unsigned next_variable(const struct linear_system *system)
{
    unsigned best = 0;
    size_t best_cost = SIZE_MAX;
    for (unsigned variable = 1; variable <= system->variables; variable++) {
        size_t bounds[2] = {0};
        bool is_scaled[2] = {false};
        for (size_t i = 0; i < system->count; i++) {
            int64_t term = system->rows[i].terms[variable];
            bounds[term > 0] += term != 0;
            is_scaled[term > 0] |= magnitude(term) > 1;
        }
        size_t cost = bounds[0] * bounds[1];
        if (is_scaled[0] && is_scaled[1])
            cost += (size_t)MOST_ROWS * MOST_ROWS;
        if (bounds[0] + bounds[1] && cost < best_cost) {
            best = variable;
            best_cost = cost;
        }
    }
    return best;
}

static void eliminate(struct linear_system *system, unsigned variable)
{
    size_t old_count = system->count;
    for (size_t upper = 0; upper < old_count; upper++)
        for (size_t lower = 0; system->rows[upper].terms[variable] > 0 && lower < old_count;
             lower++)
            if (system->rows[lower].terms[variable] < 0 && system->count < MOST_ROWS)
                system->count += combine(system, &system->rows[system->count], &system->rows[upper],
                                         &system->rows[lower], variable);
    for (size_t i = old_count; i-- > 0;)
        if (system->rows[i].terms[variable])
            remove_row(system, i);
}

bool spmd_may_have_solution(struct linear_system *system)
{
    while (simplify(system)) {
        if (!system->count)
            return true;
        size_t equality = 0;
        while (equality < system->count && !system->rows[equality].is_equality)
            equality++;
        if (equality < system->count)
            substitute(system, equality);
        else
            eliminate(system, next_variable(system));
    }
    return false;
}
