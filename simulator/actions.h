/* What each kind of step does, by the file that defines it. */
#ifndef SPMD_SIMULATOR_ACTIONS_H
#define SPMD_SIMULATOR_ACTIONS_H

#include "simulator/objects.h"

/* scalars.c */
step_action spmd_run_constant, spmd_run_scalar, spmd_run_comparison, spmd_run_select,
    spmd_run_nullary, spmd_run_conversion, spmd_run_assert, spmd_run_unreachable;

/* values.c */
step_action spmd_run_pointer_load, spmd_run_pointer_store, spmd_run_extract, spmd_run_insert;

/* memrefs.c */
step_action spmd_run_allocation, spmd_run_dealloc, spmd_run_load, spmd_run_store, spmd_run_copy,
    spmd_run_dim, spmd_run_subview, spmd_run_reinterpretation, spmd_run_view, spmd_run_subindex,
    spmd_run_element_address, spmd_run_symbol_address;
/* Of the memref that is operand `first`, at the indices that follow it. */
struct cell spmd_element_address(struct process *process, const struct step *step, uint32_t first);
/* Sets the strides of a memref without a layout from its sizes. */
void spmd_set_dense_strides(struct cell *memref, uint32_t rank);

/* control.c */
step_action spmd_run_branch, spmd_run_for, spmd_run_while, spmd_run_parallel, spmd_run_branch_end,
    spmd_run_for_end, spmd_run_while_end, spmd_run_condition, spmd_run_reduce,
    spmd_run_reduce_return;
/* Goes on after the path that is being skipped has come to a dead end. */
void spmd_abandon_path(struct process *process);
/* Moves a parallel loop's counters, in this frame, to the next iteration if there is one. */
bool spmd_advance_counters(struct cell *cells, const struct construct *loop);
void spmd_record_event(struct process *process, struct event event);

/* tasks.c, locks.c */
step_action spmd_run_sections, spmd_run_section_end, spmd_run_spawn, spmd_run_task_end,
    spmd_run_task_barrier, spmd_run_task_barrier_end, spmd_run_atomic_region,
    spmd_run_atomic_region_end, spmd_run_new_event, spmd_run_event;

/* task_calls.c */
step_action spmd_run_task_operation, spmd_run_task_owner;

/* skipping.c */
bool spmd_may_skip(struct process *process, struct construct *construct);
void spmd_begin_skip(struct process *process, struct construct *construct);
/* The skip of this construct in the current frame, or NULL. */
struct skip *spmd_find_skip(struct process *process, const struct construct *construct);
/* Whether a loop is silent and has had its share of steps. */
bool spmd_should_skip(struct process *process, struct construct *loop);
/* Gives the process a new share of steps for silent loops. */
void spmd_renew_allowance(struct process *process);
/* Widens `value` to cover `other` too. Returns whether it changed. */
bool spmd_join_value(struct process *process, struct cell *value, const struct cell *other,
                     const struct spmd_type *type);

/* calls.c */
step_action spmd_run_function_call, spmd_run_return, spmd_run_unknown;
/* Returns false if the process has stopped. The arguments are left to the caller. */
bool spmd_open_frame(struct process *process, struct symbol *function, struct step *call);
void spmd_close_frame(struct process *process);
/* The operands of a step from `first` on, one after the other in the machine's scratch cells. */
size_t spmd_gather_operands(struct process *process, const struct step *step, uint32_t first);

/* formats.c */
step_action spmd_run_print;

/* communicators.c, lifecycle.c, collectives.c, messages.c, requests.c */
step_action spmd_run_comm_constant, spmd_run_comm_query, spmd_run_is_null, spmd_run_abort,
    spmd_run_collective, spmd_run_message, spmd_run_wait, spmd_run_completion,
    spmd_run_status_query, spmd_run_probe, spmd_run_cast_stream;

/* persistent.c */
step_action spmd_run_start, spmd_run_cancel, spmd_run_request_free, spmd_run_is_persistent;

/* comm_makers.c, groups.c, grids.c */
step_action spmd_run_comm_subset, spmd_run_comm_compare, spmd_run_comm_group, spmd_run_group_select,
    spmd_run_group_combine, spmd_run_group_query, spmd_run_group_translate, spmd_run_group_compare,
    spmd_run_grid_query, spmd_run_dims_create;

/* derived_types.c, operators.c, resources.c */
step_action spmd_run_type_maker, spmd_run_type_commit, spmd_run_type_query, spmd_run_packing,
    spmd_run_operator_create, spmd_run_reduce_local, spmd_run_resource_free;

/* codes.c */
step_action spmd_run_to_code, spmd_run_from_code, spmd_run_require, spmd_run_promise;

/* remote.c */
step_action spmd_run_remote;

/* inputs.c */
step_action spmd_run_wtime;

#endif
