/* The faults that one run meets, with what a search needs to tell their causes apart. */
#ifndef SPMD_SIMULATOR_FAULTS_H
#define SPMD_SIMULATOR_FAULTS_H

#include "simulator/communication.h"

struct fault {
    struct spmd_diagnostic *finding;
    enum rule rule;
    const struct spmd_op *op;
    const struct spmd_op *branch;   /* At which two processes parted, if that is the cause. */
    const struct spmd_value *value; /* Or an argument that differs between them. */
    size_t chain_position;          /* Among the notes, for the way back to the rank. */
    VECTOR(const struct spmd_op *) involved; /* What a warning of the same cause may blame. */
    uint8_t guess_mark;
    const struct step *guess;
    bool blocks;
};

/* Adds "with N processes, ...". NULL if the run has this rule at this step already. */
struct fault *spmd_add_fault(struct machine *machine, enum rule rule, const struct step *step,
                             const char *format, ...) PRINTF_LIKE(4, 5);
/* The same at the process's current step, beginning "rank R ", and with its call path. */
struct fault *spmd_blame_process(struct process *process, enum rule rule, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Whether the run has this rule at this step, or a fault that stands for it. */
bool spmd_has_fault(const struct machine *machine, enum rule rule, const struct step *step);
/* Makes the fault stand for any of its rule at another step, which would have the same cause. */
void spmd_extend_fault(struct machine *machine, struct fault *fault, const struct step *step);
void spmd_forget_fault(struct machine *machine, enum rule rule, const struct step *step);
/* Ends the run, as the library would after the fault that was just added. */
void spmd_stop_at_fault(struct process *process);
/* Stops at "passes NAME ...", a fault of the arguments. Returns false. */
bool spmd_reject_arguments(struct process *process, const char *format, ...) PRINTF_LIKE(2, 3);
/* These two do nothing to a NULL fault. */
void spmd_make_warning(struct fault *fault);
void spmd_note_fault(struct fault *fault, const struct spmd_op *op, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Says where the object, which may be NULL, comes from. */
void spmd_note_memory(struct fault *fault, const struct object *object);
void spmd_note_call_path(struct spmd_diagnostic *finding, const struct process *process);
/* Such as "ranks 0-2, 5", for the processes whose entry is true. */
const char *spmd_describe_ranks(struct machine *machine, const bool *is_listed);
/* Copies the fault's finding. With an analysis, adds the way back to the rank. */
struct spmd_diagnostic *spmd_publish_fault(const struct fault *fault,
                                           struct spmd_analysis *analysis,
                                           struct check_result *result);

/* stuck.c */
/* One process that this one waits for; NULL if it has ended, or if any would do. */
const struct process *spmd_find_awaited(const struct process *process);
/* A process of the cycle that this one waits for, or NULL if its chain of waits has an end. */
const struct process *spmd_find_wait_cycle(const struct process *process);
/* Says why no process can go on. Returns false if nothing is left waiting. */
bool spmd_diagnose_standstill(struct machine *machine);

/* divergence.c */
struct traveller {
    const struct process *process;
    size_t trace_length; /* Up to the fault. */
};

/* Where two processes parted. Both arrays are in the order of the travellers. */
struct divergence {
    const struct event *decisions[2]; /* NULL if no branch is to blame. */
    const struct event *ends[2];      /* Of what they did in the branch. */
    const struct event *first_calls[2];
};

/* Looks at the collectives of `comm`, or with NULL at all communication. */
struct divergence spmd_find_divergence(const struct traveller *travellers, const struct comm *comm);
/* Notes the way that the second traveller took. */
void spmd_explain_divergence(struct fault *fault, const struct traveller *travellers,
                             const struct divergence *divergence);

#endif
