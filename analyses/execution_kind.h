/* Which processes run an operation, from the conditions on the paths to it. */
#ifndef SPMD_ANALYSES_EXECUTION_KIND_H
#define SPMD_ANALYSES_EXECUTION_KIND_H

#include "ir/ir.h"

/* X(enumerator, its `spmd.executionKind`) */
#define EXECUTION_KINDS(X)                                                                         \
    X(EXECUTION_ALL, "All")                                                                        \
    X(EXECUTION_STATIC, "Static")                                                                  \
    X(EXECUTION_ALL_BUT, "AllBut")                                                                 \
    X(EXECUTION_ONE, "One")                                                                        \
    X(EXECUTION_ALL_BUT_ONE, "AllButOne")                                                          \
    X(EXECUTION_DYNAMIC, "Dynamic")

enum execution_kind {
#define X(enumerator, name) enumerator,
    EXECUTION_KINDS(X)
#undef X
};

struct execution {
    enum execution_kind kind;
    uint32_t count;
    const int64_t *ranks; /* Ascending: those that run it, or for AllBut those that do not. */
};

struct solver;
struct visit_record;

/* Start one with `solver` set. It remembers its answers. */
struct classifier {
    struct solver *solver;
    struct spmd_map by_fact;
    struct spmd_map by_condition;
};

const char *spmd_name_of_execution(enum execution_kind kind);
const struct execution *spmd_classify(struct classifier *classifier, const struct spmd_op *op,
                                      const struct visit_record *visits);

#endif
