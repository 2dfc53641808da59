/* Whether any two processes that enter a run of items together call the same collectives in it.
 *
 * A group whose members all take the same way through the run is private: its collectives drop out.
 * All others must be called in one order by any two processes of the smallest group around them.
 * Then one global order of all collectives exists, so that there is no deadlock across
 * communicators or models either. The two processes are followed in step, and a choice is split
 * only as far as the solver finds both ways possible. */
#ifndef SPMD_ANALYSES_PROOF_MATCH_H
#define SPMD_ANALYSES_PROOF_MATCH_H

#include "analyses/proof/agreement.h"

struct window {
    struct item **items;
    uint32_t count;
    uint64_t last_work; /* Where the solver's work must stop. */
    bool ignores_facts; /* Of what is known where the window starts. */
};

enum mismatch_kind {
    MATCHED,

    MISMATCH_ORDER,
    MISMATCH_ARGUMENT,
    MISMATCH_COMM,  /* The communicator is picked by a multi-value. */
    MISMATCH_TRIPS, /* Two loops may not make the same number of rounds. */
    MISMATCH_TOO_HARD,
};

enum {
    MOST_CULPRITS = 16,
};

struct mismatch {
    enum mismatch_kind kind;
    bool is_unfinished; /* One process has collectives left; later items might make up for it. */
    struct group *group;
    struct item *heads[2]; /* Where each process stands; NULL at the end of the run. */
    enum argument argument;
    /* The open, multi-valued choices on the way there, outermost first. */
    struct item *culprits[MOST_CULPRITS];
    uint32_t culprit_count;
    /* A single-valued choice that only some processes come to, and whose one side lacks the call.
     */
    const struct item *bypass;

    /* It matched, but some collective may meet another call site on each process. */
    bool is_misaligned;
};

struct mismatch spmd_match_window(struct solver *solver, struct window window);

#endif
