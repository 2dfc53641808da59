/* What the emitter knows about a communication library.
 *
 * An `spmd` operation becomes one call of `spmd_<target>_<function>`, which the target's run-time
 * parts define, or of a function that is composed over its spmd_library. arguments.c says how the
 * parameters follow from an operation's roles. Each model has its own target. */
#ifndef SPMD_LOWERING_TARGET_H
#define SPMD_LOWERING_TARGET_H

#include "ir/spmd_ops.h"

struct emitter;

struct target {
    const char *name;
    const char *compiler; /* The command that builds a generated file. */
    /* Whether that command also builds for the other targets of a hybrid. */
    bool has_main_compiler;
    const char *libraries; /* What it needs besides, each after a space, or NULL. */
    /* The texts of its run-time parts, up to a NULL. Each may use those before it. */
    const char *const *runtime;
    /* Whether a blocking collective fails to match the non-blocking form on another process. */
    bool separates_forms;
    /* Whether its functions take a stream, NULL if there is none, wherever the operation may. */
    bool has_streams;
    /* Whether it has the functions `new` and `delete`, for buffers that need no copy. */
    bool has_symmetric_heap;
    /* Whether it has an spmd_window_library, and so global memory. */
    bool has_windows;
    /* Whether a put may not leave its process before the next quiet. */
    bool holds_writes_back;
    /* Whether its waits drive the other targets of a hybrid where its blocking forms would not. */
    bool drives_in_waits;
    /* Whether a message or collective may stall unless other targets drive it. May be NULL. */
    bool (*needs_driving)(const struct spmd_op *op, enum model_rules rules);
    /* Why the target cannot run the operation, or NULL. The hook itself may be NULL. */
    const char *(*refusal)(const struct spmd_op *op);
    /* Adds the declarations that the run time needs for an operation. May be NULL. */
    void (*declare_needs)(struct emitter *emitter, const struct spmd_op *op, uint32_t model);
    /* With `has_streams`: the statement that goes before a call of this external function in a
     * program with streams, or NULL. */
    const char *(*before_external)(const struct spmd_string *name);
};

extern const struct target spmd_mpi_target;
extern const struct target spmd_shmem_target;
extern const struct target spmd_nccl_target;

/* Fills in the target of each of the MAX_MODELS models. Returns for how many `names` gives one: a
 * single name is for all, a list for one model each. Returns 0 after adding an error.
 * `starpu` is the MPI target with tasks, and sets `has_starpu`. */
uint32_t spmd_choose_targets(struct spmd_context *context, const char *names,
                             const struct target **targets, bool *has_starpu);

#endif
