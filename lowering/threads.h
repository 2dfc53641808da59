/* Threads in a process.
 *
 * Each region that may run on another thread becomes a C function, which is given a struct of the
 * values that it uses from outside. runtime/threads.h says which threads run these functions. */
#ifndef SPMD_LOWERING_THREADS_H
#define SPMD_LOWERING_THREADS_H

#include "ir/threads.h"
#include "lowering/emitter.h"

/* What code may do, itself or by its calls and tasks. */
enum thread_effect {
    THREAD_WAITS = 1 << 0, /* For an event or for communication. */
    THREAD_POLLS = 1 << 1, /* Takes a lock or calls a library in an scf.while. */
    THREAD_SIGNALS = 1 << 2,
    THREAD_LOCKS = 1 << 3,
    THREAD_USES_LIBRARY = 1 << 4, /* Or the state of the run time. */
    THREAD_FINALIZES = 1 << 5,
    THREAD_SCHEDULES = 1 << 6,         /* Has a point at which OpenMP may give its thread a task. */
    THREAD_LEAVES_TASKS = 1 << 7,      /* Spawns outside its own barriers. */
    THREAD_LEAVES_TEAM_TASKS = 1 << 8, /* The same, of tasks that OpenMP runs. */
};

/* A C function that is being emitted: a function of the module, or the regions of an operation. */
struct thread_frame {
    const struct spmd_op *op;
    struct thread_frame *parent;
    bool shares_allocas;     /* Those that escape may be used after the C function has returned. */
    const char *kept_blocks; /* Names a pointer to their list, once there is one. */
};

struct threads {
    struct spmd_map functions; /* To what threads_survey.c knows of each. */
    struct spmd_set locks;
    unsigned effects_of_taken; /* Of all functions whose address is taken. */
    bool are_taken_in_threads;
    bool knows_team_tasks;
    bool has_tasks;
    bool starts_threads;
    bool locks_wait;   /* The holder of a lock may wait, or be given a task that takes it. */
    bool locks_signal; /* A loop may poll what is written under a lock. */
    bool communicate;  /* Other threads than the first use a library. */
    bool uses_nccl;
    struct thread_frame *frame;
    /* The nearest around an operation. */
    struct ancestor_search whiles, spawns, starters_or_functions;
};

/* threads_survey.c */

/* Sets emitter->threads if the module has an operation on threads. */
void spmd_survey_threads(struct emitter *emitter);
unsigned spmd_effects_inside(const struct emitter *emitter, const struct spmd_op *op);
/* Of the operation alone. */
bool spmd_uses_library(const struct emitter *emitter, const struct spmd_op *op);
bool spmd_may_run_in_thread(const struct emitter *emitter, const struct spmd_op *op);
bool spmd_may_wait(const struct threads *threads, unsigned effects);
/* Whether a task with these effects neither waits nor is waited for. */
bool spmd_suits_team(const struct threads *threads, unsigned effects);

/* threads.c */

/* The run-time parts that go before those of the targets, up to a NULL. */
const char *const *spmd_thread_parts(const struct emitter *emitter);
/* An operation of the par dialect. */
void spmd_emit_thread_op(struct emitter *emitter, const struct spmd_op *op);
/* Calls `emit`, with what the operation needs around it in a program with threads. */
void spmd_emit_among_threads(struct emitter *emitter, const struct spmd_op *op,
                             void (*emit)(struct emitter *, const struct spmd_op *));
/* Goes before a model starts. Emits nothing in a program without threads. */
void spmd_emit_thread_level(struct emitter *emitter, uint32_t model);
/* The operations of a block whose terminator passes nothing on. */
void spmd_emit_plain_block(struct emitter *emitter, const struct spmd_block *block);

/* threads_outline.c */

/* The C function of an operation's regions, from its start to its call. */
struct outline {
    struct thread_frame frame;
    const char *name;
    const char *type;     /* Of the struct. */
    const char *captures; /* Its name, in the function and at the call. */
    struct spmd_text members;
    struct spmd_text initialisers;
    struct c_function outer;
    variable_list outer_variables;
};

const char *spmd_name_local(struct emitter *emitter, const char *hint);
/* Both do nothing in a module without threads. */
void spmd_begin_thread_frame(struct emitter *emitter, const struct spmd_op *function);
void spmd_leave_thread_frame(struct emitter *emitter);
/* Keeps an alloca's memory as long as the frame's function or task, and the tasks it leaves. */
const char *spmd_spell_shared_block(struct emitter *emitter, const char *memory);
/* Lines go to the new function until spmd_end_outline(). */
void spmd_begin_outline(struct emitter *emitter, struct outline *outline, const struct spmd_op *op,
                        const char *kind);
/* Passes one of the emitter's own variables to the function. */
void spmd_capture_helper(struct emitter *emitter, struct outline *outline, const char *type,
                         const char *name);
/* Also declares the struct at the call. `parameters` follow it, each after a comma. */
void spmd_end_outline(struct emitter *emitter, struct outline *outline, const char *attributes,
                      const char *parameters);

/* threads_loops.c */

/* An scf.parallel or par.sections that is not speculative. */
void spmd_emit_shared_parts(struct emitter *emitter, const struct spmd_op *op);

#endif
