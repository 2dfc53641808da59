/* Counted loops, whether they are written as scf.for or as scf.while.
 *
 * A loop's state is what one iteration hands to the next. That of an scf.for starts with its
 * counter. */
#ifndef SPMD_TRANSFORMS_OPTIMISE_LOOPS_H
#define SPMD_TRANSFORMS_OPTIMISE_LOOPS_H

#include "transforms/optimise/emit.h"
#include "transforms/optimise/optimiser.h"

/* A part of the state that changes by the same amount in each iteration. */
struct induction {
    bool exists;
    bool never_wraps;        /* As a signed number. */
    struct mixed_value step; /* In bytes for a pointer. Only a counter's may be a value. */
};

struct counted_loop {
    struct spmd_op *op;
    struct spmd_block *head; /* The test of an scf.while, which only computes and loads; or NULL. */
    struct spmd_block *body;
    uint32_t state_count;
    struct spmd_value **state; /* As the loop sees it. */
    struct spmd_value **initial;
    struct induction *inductions;
    uint32_t counter;
    struct spmd_value *bound; /* Of the counter's type or wider. May be computed in the head. */
    bool is_widened;          /* The counter is sign-extended for the comparison. */
    bool is_signed;
    bool is_inclusive;
    /* The loop certainly ends where its counter first passes the bound: it cannot wrap instead. */
    bool is_exhaustive;
};

bool spmd_read_loop(struct optimiser *optimiser, struct spmd_op *op, struct counted_loop *loop,
                    struct obstacle *obstacle);
bool spmd_has_no_signed_wrap(const struct spmd_op *op);
/* What the head passes for an argument of an scf.while's body. Any other value is returned. */
struct spmd_value *spmd_look_through_head(const struct counted_loop *loop,
                                          struct spmd_value *value);

/* Builds one iteration, and replaces `state` by the next. */
void spmd_put_iteration(struct ir_builder *builder, struct spmd_arena *arena,
                        const struct counted_loop *loop, struct spmd_value **state,
                        struct spmd_map *copies);
/* Starts an scf.for from 0 that carries the state. Moves the builder into it, replaces `state` by
 * its arguments, and returns its counter. */
struct spmd_value *spmd_open_loop(struct ir_builder *builder, struct spmd_value *end,
                                  struct spmd_value *step, struct spmd_value **state,
                                  uint32_t count);
/* The same for an scf.if, whose other branch leaves the state as it is. */
void spmd_open_guard(struct ir_builder *builder, struct spmd_value *flag,
                     struct spmd_value *const *state, uint32_t count);
/* Ends either: yields the state, replaces it by the results, and moves the builder behind. */
void spmd_yield_state(struct ir_builder *builder, struct spmd_value **state, uint32_t count);

/* Makes the loop start from this state. */
void spmd_resume_loop(const struct counted_loop *loop, struct spmd_value *const *state);
/* Erases a loop that would end at once from this state. */
void spmd_drop_loop(struct optimiser *optimiser, const struct counted_loop *loop,
                    struct spmd_value *const *state);

#endif
