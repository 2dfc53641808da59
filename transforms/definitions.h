/* What each read of a variable sees. It is worked out before the IR changes, so that only the joins
 * that something needs become results and block arguments. */
#ifndef SPMD_TRANSFORMS_DEFINITIONS_H
#define SPMD_TRANSFORMS_DEFINITIONS_H

#include "transforms/variables.h"

/* A value that exists or may come to exist. NULL stands for the undefined value. */
struct definition {
    struct spmd_value *value;       /* NULL until it exists. */
    const struct spmd_block *block; /* Where it is defined. */
    struct join *join;              /* The join that gives it, if any. */
    struct definition *same_as;     /* Set when a join turns out to change nothing. */
    struct join *exit;              /* The join that takes it out of its scf.while's test. */
};

/* One more position among what an scf operation passes on. */
enum join_kind {
    JOIN_BRANCHES, /* An input for each region, to the result. */
    JOIN_NEGATION, /* The opposite of the input, computed before the operation. */
    JOIN_CARRIED,  /* The first value and the next, to the argument, and to an scf.for's result. */
    JOIN_EXIT,     /* From scf.condition, to the argument of the second region and the result. */
};

struct join {
    enum join_kind kind;
    const struct variable *variable;
    struct definition **inputs;
    uint32_t input_count;
    struct definition argument;
    struct definition result;
    bool is_needed;
};

/* An scf operation in which variables from outside are written. */
struct construct {
    struct spmd_op *op;
    struct variable **written;
    size_t written_count;
    VECTOR(struct join *) joins;
};

struct definitions {
    struct spmd_map by_value; /* Has no entry for a read of the undefined value. */
    VECTOR(struct construct *) constructs;
    VECTOR(struct spmd_op *) reads;
    VECTOR(struct spmd_op *) writes;
};

/* Fills in `result`, which starts zeroed. Changes nothing in the IR but the names of values. */
void spmd_find_definitions(const struct variables *variables, struct spmd_op *root,
                           struct definitions *result);

static inline struct definition *final_definition(struct definition *definition)
{
    while (definition && definition->same_as)
        definition = definition->same_as;
    return definition;
}

#endif
