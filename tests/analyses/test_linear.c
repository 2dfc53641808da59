/* The solver of linear systems, against trying every point of a small box. */
#include "analyses/solver/linear.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    VARIABLES = 3,
    REACH = 4,
    SIDE = 2 * REACH + 1,
    SYSTEMS = 5000,
};

static int64_t draw(uint64_t *state, int64_t reach)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return (int64_t)(*state >> 33) % (2 * reach + 1) - reach;
}

static bool has_solution_in_box(const struct linear_system *system)
{
    for (int64_t point = 0; point < (int64_t)SIDE * SIDE * SIDE; point++) {
        bool holds = true;
        for (size_t i = 0; i < system->count; i++) {
            const struct linear *row = &system->rows[i];
            int64_t value = row->terms[0];
            for (int64_t variable = 1, rest = point; variable <= VARIABLES;
                 variable++, rest /= SIDE)
                value += row->terms[variable] * (rest % SIDE - REACH);
            holds &= row->is_equality ? value == 0 : value <= 0;
        }
        if (holds)
            return true;
    }
    return false;
}

static void refutes_most_and_only_what_has_no_solution(void **unused)
{
    (void)unused;
    static struct linear_system system = {.variables = VARIABLES};
    uint64_t state = 1;
    unsigned unsolvable = 0;
    unsigned refuted = 0;
    for (unsigned round = 0; round < SYSTEMS; round++) {
        system.count = 0;
        for (unsigned bound = 0; bound < 2 * VARIABLES; bound++) {
            system.rows[system.count] = (struct linear){.terms = {-REACH}};
            system.rows[system.count++].terms[1 + bound / 2] = bound % 2 ? 1 : -1;
        }
        for (unsigned extra = 0; extra < 4; extra++) {
            struct linear row = {.terms = {draw(&state, 9)}, .is_equality = !draw(&state, 2)};
            for (unsigned variable = 1; variable <= VARIABLES; variable++)
                row.terms[variable] = draw(&state, 2);
            system.rows[system.count++] = row;
        }
        bool is_solvable = has_solution_in_box(&system);
        bool may_be = spmd_may_have_solution(&system);
        assert_true(may_be || !is_solvable);
        unsolvable += !is_solvable;
        refuted += !may_be;
    }
    assert_in_range(unsolvable, SYSTEMS / 10, SYSTEMS);
    assert_in_range(refuted, unsolvable * 9 / 10, unsolvable);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refutes_most_and_only_what_has_no_solution)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
