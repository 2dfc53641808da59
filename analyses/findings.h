/* What a check is asked, and what it answers. */
#ifndef SPMD_ANALYSES_FINDINGS_H
#define SPMD_ANALYSES_FINDINGS_H

#include "ir/ir.h"

/* X(enumerator, name, what it finds) */
#define RULES(X)                                                                                   \
    X(RULE_COLLECTIVE_ORDER, "collective-order",                                                   \
      "Members of a communicator do not call the same collectives in the same order")              \
    X(RULE_COLLECTIVE_ARGUMENT, "collective-argument",                                             \
      "Members of a communicator disagree on the root, operator, or amount or type of data of a "  \
      "collective, or on the size of a symmetric allocation")                                      \
    X(RULE_DEADLOCK, "deadlock",                                                                   \
      "Processes wait for each other through messages, or across communicators or models")         \
    X(RULE_MESSAGE, "message",                                                                     \
      "A message is never received, is truncated, or is received as another type")                 \
    X(RULE_REQUEST, "request",                                                                     \
      "A request is never completed, lost or invalid, or a buffer is touched while an operation "  \
      "owns it")                                                                                   \
    X(RULE_INVALID_ARGUMENT, "invalid-argument",                                                   \
      "A rank, root, tag or count is out of range, a handle is null or freed, or a buffer is too " \
      "small or not symmetric")                                                                    \
    X(RULE_LIFECYCLE, "lifecycle",                                                                 \
      "Communication before init or after finalize, an end without finalize, or a lost handle")    \
    X(RULE_INCOMPLETE, "incomplete", "The verifier could not follow some communication")

/* clang-format off */
enum rule {
#define X(enumerator, name, summary) enumerator,
    RULES(X)
#undef X
    RULE_COUNT
};
/* clang-format on */

const char *spmd_name_of_rule(enum rule rule);

/* What to call an operation in a message. */
const char *spmd_display_name(const struct spmd_op *op);

struct check_options {
    const char *entry;              /* NULL for `main`, or without one every public function. */
    const uint32_t *process_counts; /* None means any count. */
    size_t process_count_count;
    const char *const *arguments; /* All of a real `argv`, if the search is to use real inputs. */
    size_t argument_count;
    bool is_hasty; /* For tests: treat the program as a large one from the start. */
    bool strict;   /* Arguments, environment and input files may differ between processes. */
};

/* A branch, loop or collective that a warning of the proof blames. There may be several. */
struct blame {
    struct spmd_diagnostic *finding;
    const struct spmd_op *op;
};

/* Start one with `findings.arena` set; all that it holds goes there. */
struct check_result {
    struct spmd_diagnostics findings;
    VECTOR(struct blame) blames;
    VECTOR(uint32_t) suggested_counts; /* At which the proof suspects a fault. */
    VECTOR(uint32_t) counts_tried;     /* By simulation, in ascending order. */
    VECTOR(const char *) assumptions;
    uint32_t collective_sites; /* Collective operations that can be reached. */
    uint32_t proved_sites;
    uint32_t unfollowed_sites; /* Of those that are not proved, the ones that were not followed. */
    uint32_t message_sites;
    uint32_t simulated_message_sites; /* Those that a run of several processes checked. */
    struct spmd_diagnostics limits;   /* What simulation left unchecked, and why. */
    uint32_t annotations;             /* Claims of <spmd/annotations.h> that were believed. */
};

struct spmd_diagnostic *spmd_add_finding(struct check_result *result, enum rule rule,
                                         enum severity severity, struct spmd_location location,
                                         const char *format, ...) PRINTF_LIKE(5, 6);

#endif
