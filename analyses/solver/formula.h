/* Formulas over linear constraints and flags, with negation pushed into the leaves. Whatever does
 * not fit becomes `true`, which only adds solutions. */
#ifndef SPMD_ANALYSES_SOLVER_FORMULA_H
#define SPMD_ANALYSES_SOLVER_FORMULA_H

#include "analyses/solver/linear.h"

enum {
    MOST_NODES = 1024,
    MOST_ATOMS = 384,
    MOST_FLAGS = 64,
};

/* Formulas are indices of nodes. */
enum {
    ALWAYS,
    NEVER,
};

enum node_kind {
    NODE_AND,
    NODE_OR,
    NODE_ATOM, /* first is its index */
    NODE_FLAG, /* first is its index, second its value */
};

/* A set of unknowns, with a bit for each. */
struct unknowns {
    uint32_t variables;
    uint64_t flags;
};

struct formula_node {
    enum node_kind kind;
    unsigned first;
    unsigned second;
    struct unknowns unknowns; /* Those in the formula. */
};

struct formulas {
    struct formula_node nodes[MOST_NODES];
    unsigned node_count;
    struct linear atoms[MOST_ATOMS];
    unsigned atom_count;
    unsigned variables;
    uint64_t work;               /* Rows that were made or solved, ever. */
    struct linear_system system; /* Scratch. */
};

void spmd_clear_formulas(struct formulas *formulas);
unsigned spmd_both_hold(struct formulas *formulas, unsigned first, unsigned second);
unsigned spmd_either_holds(struct formulas *formulas, unsigned first, unsigned second);
unsigned spmd_flag_is(struct formulas *formulas, unsigned flag, bool value);
/* first + gap <= second, first == second, and first != second. */
unsigned spmd_at_most(struct formulas *formulas, const struct linear *first, int64_t gap,
                      const struct linear *second);
unsigned spmd_equals(struct formulas *formulas, const struct linear *first,
                     const struct linear *second);
unsigned spmd_differs(struct formulas *formulas, const struct linear *first,
                      const struct linear *second);
/* Returns false only if it cannot be satisfied. Earlier parts of a conjunction are split first. */
bool spmd_may_hold(struct formulas *formulas, unsigned formula);

#endif
