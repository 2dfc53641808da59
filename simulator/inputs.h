/* What a program gets from outside, and the values that a search chooses for it.
 *
 * Every run is concrete. A value carries the mark of an input, or of the rank or the size, to the
 * comparisons that it meets, and one that has only ever gone one way suggests another run. */
#ifndef SPMD_SIMULATOR_INPUTS_H
#define SPMD_SIMULATOR_INPUTS_H

#include "simulator/machine.h"

enum input_kind {
    INPUT_ARGUMENT_COUNT,
    INPUT_ARGUMENT,
    INPUT_VARIABLE, /* Of the environment. */
    INPUT_PARAMETER,
    /* These are each process's own. A setting changes them on the last rank. */
    INPUT_CLOCK,
    INPUT_PROCESS_ID,
    INPUT_HOST,
};

struct input {
    enum input_kind kind;
    const char *name; /* As a report spells it. */
    int64_t standard;
    uint8_t mark;
};

/* A chain of values for inputs; any other has its standard value. */
struct plan {
    const struct plan *base;
    const struct input *input;
    int64_t number;
    const char *text;  /* Instead of the number's digits. */
    bool is_last_only; /* Under --strict: other ranks keep the value of `base`. */
};

struct exploration {
    struct spmd_arena *arena;
    bool is_strict;
    VECTOR(struct input *) inputs;
    struct spmd_set inputs_by_name;
    VECTOR(const struct plan *) plans; /* The first is NULL. */
    VECTOR(uint32_t) counts;           /* That comparisons suggest. */
};

/* In a plain run, an input has its standard value. The others here need a search. */
struct cell spmd_read_input(struct process *process, enum input_kind kind, const char *name,
                            int64_t standard);
/* The value of an environment variable, or a null pointer. */
struct cell spmd_read_variable(struct process *process, const char *name);
/* Notes a comparison of integers, and its outcome. */
void spmd_observe_comparison(struct process *process, struct step *step, int predicate,
                             struct cell left, struct cell right, bool outcome);
/* Notes that a value with this mark could usefully be `distance` greater. */
void spmd_suggest_distance(struct process *process, uint8_t mark, int64_t distance);
void spmd_suggest_text(struct process *process, uint8_t mark, const char *text);
/* A run that crashed may have lacked arguments. */
void spmd_suggest_more_arguments(struct machine *machine);
/* Such as "argc is 2, argv[1] is "4""; NULL if no input matters. */
const char *spmd_describe_plan(struct spmd_arena *arena, const struct plan *plan);

/* These work in a plain run too. */
void spmd_pass_entry_arguments(struct process *process, const struct symbol *entry);
struct cell spmd_read_host_name(struct process *process);
struct cell spmd_read_clock(struct process *process); /* Seconds, as a double. */

#endif
