/* Replacing a loop, or a nest of loops, by faster code.
 *
 * The new code stands before the loop, under the run-time tests that it needs, and advances the
 * loop's state. The loop stays behind it, and so runs whatever is left: everything if a test fails.
 * It is erased if it can never run. */
#ifndef SPMD_TRANSFORMS_OPTIMISE_NEST_H
#define SPMD_TRANSFORMS_OPTIMISE_NEST_H

#include "transforms/optimise/effects.h"
#include "transforms/optimise/loops.h"

enum {
    DEEPEST_NEST = 3
};

/* A value that changes by a fixed step with each loop of the nest. */
struct affine {
    struct spmd_value *first;               /* In the first iteration; computed before the loop. */
    struct spmd_value *steps[DEEPEST_NEST]; /* NULL for none. In bytes for an address. */
    /* The steps hold for the signed number, and not only modulo the size of its type. */
    bool is_exact;
};

struct nest {
    struct optimiser *optimiser;
    struct ir_builder builder;
    struct spmd_op *previous; /* What stood before the loop, or NULL. */
    uint32_t depth;
    struct counted_loop loops[DEEPEST_NEST]; /* The outermost first. */
    struct spmd_value *counts[DEEPEST_NEST]; /* Iterations that are certain to run. */
    uint32_t open_guards;
    struct spmd_value *is_safe; /* The tests so far. */
    bool needs_remainder;
    struct spmd_map forms; /* By value. */
    /* Loads whose first value stands for all. Whoever uses that must show that nothing changes it.
     */
    VECTOR(struct spmd_op *) fixed_loads;
    struct obstacle obstacle;
};

void spmd_start_nest(struct nest *nest, struct optimiser *optimiser, struct spmd_op *loop);
/* Adds a loop, counts its iterations, and goes on under a test that there are some. */
bool spmd_enter_loop(struct nest *nest, struct spmd_op *op);
void spmd_add_test(struct nest *nest, struct spmd_value *flag);
/* Goes on under the tests, and returns a copy of the outermost loop's initial state. */
struct spmd_value **spmd_pass_tests(struct nest *nest);
/* `is_done` tells whether all counted iterations have run. */
void spmd_finish_nest(struct nest *nest, struct spmd_value **state, struct spmd_value *is_done);
/* Erases all that was built. */
void spmd_abandon_nest(struct nest *nest);

/* NULL if the address of the access is not affine; `first` is a pointer. May add tests and fixed
 * loads. */
const struct affine *spmd_find_address(struct nest *nest, const struct element_access *access);
/* The value before the loop, or NULL if it may change. */
struct spmd_value *spmd_find_invariant(struct nest *nest, struct spmd_value *value);
/* The least and the greatest number that a start and these steps reach. */
void spmd_put_extremes(struct nest *nest, struct spmd_value *start, struct spmd_value *const *steps,
                       struct spmd_value **extremes);

#endif
