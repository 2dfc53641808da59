/* What the files of the validity check share. Others use ir/validate.h.
 *
 * The check has two stages. The first looks at structure: that everything is present and in scope,
 * and that types, attributes and properties are well formed. Only if all is well does the second
 * apply each operation's own rules, which can therefore look at other operations freely.
 *
 * Functions that return bool return false after reporting an error. */
#ifndef SPMD_IR_VALIDATOR_H
#define SPMD_IR_VALIDATOR_H

#include "ir/dominance.h"
#include "ir/properties.h"
#include "ir/query.h"
#include "ir/spmd_ops.h"
#include "support/side_table.h"

struct validator {
    struct spmd_module *module;
    struct spmd_context *context;
    struct spmd_arena *arena;
    uint32_t errors;
    struct spmd_diagnostic *last_error;
    struct property_cache properties;
    /* By id, the number of parts of each type and attribute that was found well formed. */
    struct side_table type_parts;
    struct side_table attr_parts;
    const struct spmd_op *nearest_module; /* Around the operation that is being checked. */
    struct spmd_map inner_symbols;        /* By name. */
    const struct spmd_type *role_types[128];
};

typedef bool op_rule(struct validator *validator, const struct spmd_op *op);

/* validate.c */

/* Reports "'name of the operation' message". */
bool spmd_refuse(struct validator *validator, const struct spmd_op *op, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Adds a note at `op` to the last error. */
bool spmd_explain(struct validator *validator, const struct spmd_op *op, const char *note);
bool spmd_has_enough_errors(const struct validator *validator);
/* These give text for messages. */
const char *spmd_spell_type(struct validator *validator, const struct spmd_type *type);
const char *spmd_spell_symbol(struct validator *validator, const struct spmd_string *name);
const char *spmd_spell_value(struct validator *validator, const struct spmd_value *value);
/* "1 operand", "2 operands" */
const char *spmd_spell_count(struct validator *validator, uint64_t count, const char *noun);
/* The operation that `user`, which is being checked, refers to by name, or NULL after an error. */
const struct spmd_op *spmd_resolve_symbol(struct validator *validator, const struct spmd_op *user);

/* validate_structure.c */

void spmd_check_structure(struct validator *validator);

/* validate_attributes.c */

bool spmd_check_type(struct validator *validator, const struct spmd_op *op,
                     const struct spmd_type *type);
op_rule spmd_check_attributes;

/* validate_ops.c */

op_rule spmd_check_op;

/* Part of an operation's operands or results, of a block's arguments or of a function's type. */
struct type_list {
    enum {
        LIST_OPERANDS,
        LIST_RESULTS,
        LIST_ARGUMENTS,
        LIST_MEMBERS
    } kind;
    const void *owner;
    uint32_t first;
    uint32_t count;
};

static inline struct type_list operands_from(const struct spmd_op *op, uint32_t first)
{
    return (struct type_list){LIST_OPERANDS, op, first, op->operand_count - first};
}

static inline struct type_list results_of(const struct spmd_op *op)
{
    return (struct type_list){LIST_RESULTS, op, 0, op->result_count};
}

static inline struct type_list arguments_from(const struct spmd_block *block, uint32_t first)
{
    return (struct type_list){LIST_ARGUMENTS, block, first, block->argument_count - first};
}

static inline struct type_list inputs_of(const struct spmd_type *function)
{
    return (struct type_list){LIST_MEMBERS, function, 0, type_input_count(function)};
}

static inline struct type_list outputs_of(const struct spmd_type *function)
{
    return (struct type_list){LIST_MEMBERS, function, type_input_count(function),
                              function->result_count};
}

/* Unless the lists are equal, reports "'op' `has` (types), but `wants` (types)". */
bool spmd_match_types(struct validator *validator, const struct spmd_op *op, const char *has,
                      struct type_list actual, const char *wants, struct type_list expected);
/* Unless the types are equal, reports "'op' needs `what` of type expected, not actual". */
bool spmd_expect_type(struct validator *validator, const struct spmd_op *op, const char *what,
                      const struct spmd_type *actual, const struct spmd_type *expected);
/* Unless the numbers are equal, reports "'op' needs 2 nouns, but has 1". */
bool spmd_expect_count(struct validator *validator, const struct spmd_op *op, const char *noun,
                       uint64_t actual, uint64_t expected);
/* That the array has `count` sizes, none negative, which add up to `total`. */
bool spmd_check_sizes(struct validator *validator, const struct spmd_op *op, const char *name,
                      uint32_t count, uint32_t total);

static inline bool check_segments(struct validator *validator, const struct spmd_op *op,
                                  uint32_t count)
{
    return spmd_check_sizes(validator, op, "operandSegmentSizes", count, op->operand_count);
}

/* The rules of each syntax class beyond its signature, which has been checked. */

/* validate_control.c */
op_rule spmd_check_module, spmd_check_function, spmd_check_yield, spmd_check_call,
    spmd_check_indirect_call, spmd_check_llvm_call, spmd_check_address, spmd_check_branch,
    spmd_check_switch, spmd_check_if, spmd_check_for, spmd_check_while, spmd_check_index_switch,
    spmd_check_parallel, spmd_check_execute_region, spmd_check_reduce;
/* That the region is one block without arguments, which yields the operation's results. */
bool spmd_check_plain_body(struct validator *validator, const struct spmd_op *op, uint32_t region);
/* validate_tasks.c */
op_rule spmd_check_task_creation, spmd_check_task_reduction, spmd_check_submission,
    spmd_check_tile_access, spmd_check_task_data;
/* validate_threads.c */
op_rule spmd_check_thread_regions, spmd_check_event, spmd_check_schedule;
/* validate_memory.c */
op_rule spmd_check_alloc, spmd_check_access, spmd_check_copy, spmd_check_memref_cast,
    spmd_check_dim, spmd_check_subview, spmd_check_view, spmd_check_reinterpret_cast,
    spmd_check_global, spmd_check_llvm_global, spmd_check_llvm_access, spmd_check_gep,
    spmd_check_aggregate;
/* That two memrefs have one element type, and shapes that may be equal. */
bool spmd_check_alike(struct validator *validator, const struct spmd_op *op,
                      const struct spmd_type *from, const struct spmd_type *to);
/* validate_spmd.c */
op_rule spmd_check_spmd, spmd_check_module_attributes, spmd_check_print;
/* Such as "a communicator". */
const char *spmd_describe_role(enum role role);
/* That `stringAttr` is one of the words. */
bool spmd_expect_choice(struct validator *validator, const struct spmd_op *op,
                        const char *const *words, size_t count);
/* validate_remote.c */
op_rule spmd_check_remote, spmd_check_remote_access;
/* validate_mpi.c */
op_rule spmd_check_mpi;

#endif
