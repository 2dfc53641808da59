/* Systems of linear constraints over the integers. */
#ifndef SPMD_ANALYSES_SOLVER_LINEAR_H
#define SPMD_ANALYSES_SOLVER_LINEAR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MOST_VARIABLES = 31,
    MOST_ROWS = 192,
};

/* terms[0] plus terms[i] times variable i. As a constraint it is 0, or at most 0. */
struct linear {
    int64_t terms[MOST_VARIABLES + 1];
    bool is_equality;
};

struct linear_system {
    struct linear rows[MOST_ROWS];
    size_t count;
    unsigned variables; /* They count from 1. */
};

/* Adds a multiple of `addend`. Returns false on overflow. */
bool spmd_add_multiple(struct linear *sum, const struct linear *addend, int64_t factor);
/* The same, where the addend has only that many variables. */
bool spmd_add_terms(struct linear *sum, const struct linear *addend, int64_t factor,
                    unsigned variables);
/* Returns false only if there is no solution. Uses up the system. */
bool spmd_may_have_solution(struct linear_system *system);

#endif
