/* libspmd: read, build, verify and lower SPMD programs.
 *
 * Ownership. A context owns everything made in it, and spmd_context_destroy() frees it all.
 * Modules, options and reports may be destroyed earlier. Operations, regions, blocks, values and
 * builders belong to their module; types and attributes last as long as the context. Strings and
 * arrays that are passed in are never kept. A returned string lasts as long as the object it came
 * from. Handles of different contexts must not be mixed.
 *
 * Failure. A function that can fail returns a status, or a handle that is NULL on failure, and is
 * marked "Fails" where that is not plain. The context then holds the status and diagnostics, until
 * the next call that can fail. The other functions only read: given NULL or an index out of range,
 * they return NULL, 0 or false. If memory runs out while a module is being changed, the module is
 * broken and every call refuses it; the context and all else in it stay usable.
 *
 * Threads. A context is used by one thread at a time. Contexts share nothing.
 *
 * Compatibility. No structure is open. Later versions add functions and enumerators, and change
 * none. */
#ifndef SPMD_SPMD_H
#define SPMD_SPMD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#if defined(__GNUC__)
#define SPMD_API __attribute__((visibility("default")))
#else
#define SPMD_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct spmd_context_handle spmd_context;
typedef struct spmd_module_handle spmd_module;
typedef struct spmd_diagnostic_handle spmd_diagnostic;
typedef struct spmd_options spmd_options;
typedef struct spmd_report spmd_report;
typedef struct spmd_builder spmd_builder;
typedef struct spmd_op spmd_op;
typedef struct spmd_region spmd_region;
typedef struct spmd_block spmd_block;
typedef struct spmd_value spmd_value;
typedef struct spmd_type spmd_type;
typedef struct spmd_attr spmd_attr;

typedef enum spmd_status {
    SPMD_OK = 0,
    SPMD_ERROR_INPUT = 1,  /* The program is malformed, invalid or not supported. */
    SPMD_ERROR_IO = 2,     /* A file could not be read, or a writer returned false. */
    SPMD_ERROR_MISUSE = 3, /* A NULL or unfit argument, or a broken module. */
    SPMD_ERROR_MEMORY = 4
} spmd_status;

/* Takes the next piece of output, and returns false to stop. It must not call a function that can
 * fail with the same context, throw an exception, or jump out. */
typedef bool spmd_writer(void *user, const char *bytes, size_t length);

/* The version of the library that is running, as "major.minor.patch". */
SPMD_API const char *spmd_version(void);

/* ---- Contexts ---- */

/* Behaves as realloc, except that a size of 0 frees the block. */
typedef void *spmd_allocator(void *user, void *block, size_t size);

/* Both return NULL if memory runs out. */
SPMD_API spmd_context *spmd_context_create(void);
SPMD_API spmd_context *spmd_context_create_with_allocator(spmd_allocator *allocator, void *user);
SPMD_API void spmd_context_destroy(spmd_context *context);

/* Gives the stack size, 1 MiB or more, of the threads that use the context, before it has a module.
 * Regions may nest one level for each 4 KiB, and deeper ones are refused. Default: 8 MiB. */
SPMD_API void spmd_context_set_stack_size(spmd_context *context, size_t bytes);

/* Is told the name of each phase of a call as it starts, such as "parsing" or a pass's name, and
 * NULL when that call ends. The names last for ever. The rules of an spmd_writer apply. */
typedef void spmd_phase_handler(void *user, const char *phase);
SPMD_API void spmd_context_set_phase_handler(spmd_context *context, spmd_phase_handler *handler,
                                             void *user);

/* The outcome of the latest call that can fail. A failure has at least one diagnostic. */
SPMD_API spmd_status spmd_context_get_status(const spmd_context *context);
SPMD_API size_t spmd_context_get_diagnostic_count(const spmd_context *context);
SPMD_API const spmd_diagnostic *spmd_context_get_diagnostic(const spmd_context *context,
                                                            size_t index);

/* ---- Diagnostics: why a call failed, the findings of a check, and the notes of either ---- */

typedef enum spmd_severity {
    SPMD_SEVERITY_NOTE = 0,
    SPMD_SEVERITY_WARNING = 1,
    SPMD_SEVERITY_ERROR = 2
} spmd_severity;

SPMD_API spmd_severity spmd_diagnostic_get_severity(const spmd_diagnostic *diagnostic);
SPMD_API const char *spmd_diagnostic_get_message(const spmd_diagnostic *diagnostic);
/* NULL where unknown. */
SPMD_API const char *spmd_diagnostic_get_file(const spmd_diagnostic *diagnostic);
/* Lines and columns count from 1, columns in bytes. They are 0 where unknown. */
SPMD_API uint32_t spmd_diagnostic_get_line(const spmd_diagnostic *diagnostic);
SPMD_API uint32_t spmd_diagnostic_get_column(const spmd_diagnostic *diagnostic);
/* The text of the line, without its end. NULL for a file that the library has not read, such as
 * one that `loc(...)` names. `length` may be NULL. */
SPMD_API const char *spmd_diagnostic_get_source_line(const spmd_diagnostic *diagnostic,
                                                     size_t *length);
/* The rule of a finding, otherwise NULL. */
SPMD_API const char *spmd_diagnostic_get_rule(const spmd_diagnostic *diagnostic);
/* The number of processes in the failing run that proves a finding, or 0 without one. */
SPMD_API uint32_t spmd_diagnostic_get_processes(const spmd_diagnostic *diagnostic);
/* For a finding of a check, and otherwise NULL: the function that it is in, where known; a name
 * for it that lasts while lines move; and the reason in the comment that silences it, if any. */
SPMD_API const char *spmd_diagnostic_get_function(const spmd_diagnostic *diagnostic);
SPMD_API const char *spmd_diagnostic_get_fingerprint(const spmd_diagnostic *diagnostic);
SPMD_API const char *spmd_diagnostic_get_reason(const spmd_diagnostic *diagnostic);
/* Lasting names for what a finding leaves unproven: each condition in doubt, the calls that lead
 * to it, and the collectives under it. NULL past the last. */
SPMD_API const char *spmd_diagnostic_get_place(const spmd_diagnostic *diagnostic, size_t index);
SPMD_API size_t spmd_diagnostic_get_note_count(const spmd_diagnostic *diagnostic);
/* How many of the first notes lead from a finding back to its source, such as the rank. The rest
 * give the call path and what other processes do. */
SPMD_API size_t spmd_diagnostic_get_cause_count(const spmd_diagnostic *diagnostic);
SPMD_API const spmd_diagnostic *spmd_diagnostic_get_note(const spmd_diagnostic *diagnostic,
                                                         size_t index);

/* ---- Modules ---- */

/* These read IR text and check its validity. `name` is the file name that diagnostics show. The
 * text need not end in NUL. The stream is read to its end and left open. They fail. */
SPMD_API spmd_module *spmd_module_parse(spmd_context *context, const char *name, const char *text,
                                        size_t length);
SPMD_API spmd_module *spmd_module_parse_file(spmd_context *context, const char *path);
SPMD_API spmd_module *spmd_module_parse_stream(spmd_context *context, const char *name,
                                               FILE *stream);
/* An empty module. Fails. */
SPMD_API spmd_module *spmd_module_create(spmd_context *context);
/* Also frees its source text. */
SPMD_API void spmd_module_destroy(spmd_module *module);

/* Checks types, operand counts, dominance, terminators and symbols. Every call that needs a valid
 * module does this first, if the module was changed. */
SPMD_API spmd_status spmd_module_validate(spmd_module *module);
/* Copies `from` into `into` as a linker would. The caller still owns both. Linking into an empty
 * module makes a copy. */
SPMD_API spmd_status spmd_module_link(spmd_module *into, spmd_module *from);

enum {
    SPMD_PRINT_GENERIC = 1 /* MLIR's generic form. */
};

/* `flags` is 0, or a sum of SPMD_PRINT_ values. */
SPMD_API spmd_status spmd_module_print(spmd_module *module, unsigned flags, spmd_writer *writer,
                                       void *user);

/* ---- Passes ---- */

/* Both return NULL past the last pass. */
SPMD_API const char *spmd_pass_get_name(size_t index);
SPMD_API const char *spmd_pass_get_summary(size_t index);
/* Changes the module. Handles into it must be fetched again: they may be of erased operations. */
SPMD_API spmd_status spmd_module_run_pass(spmd_module *module, const char *name);
/* The same for the passes of spmd_options_add_pass(), with the options' settings and remarks. */
SPMD_API spmd_status spmd_module_run_passes(spmd_module *module, const spmd_options *options);

/* ---- Options, for checking, analysing, running and lowering. NULL means the defaults. ---- */

/* Fails. */
SPMD_API spmd_options *spmd_options_create(spmd_context *context);
SPMD_API void spmd_options_destroy(spmd_options *options);
/* The function to start at. The default, NULL, is `main`, or without one every public function. */
SPMD_API spmd_status spmd_options_set_entry(spmd_options *options, const char *name);
/* Adds a process count that the program is meant for. With none, it is meant for any. */
SPMD_API spmd_status spmd_options_add_process_count(spmd_options *options, uint32_t count);
/* Whether arguments, environment and input files may differ between processes. Default: false. */
SPMD_API spmd_status spmd_options_set_strict(spmd_options *options, bool strict);
/* Returns the text of a file that `loc(...)` names, or NULL. The text must last until the check
 * returns. The rules of an spmd_writer apply. */
typedef const char *spmd_source_reader(void *user, const char *file, size_t *length);
/* Lets a check see such files: their comments that silence findings, and their lines for
 * fingerprints. Default: NULL, for none. */
SPMD_API spmd_status spmd_options_set_source_reader(spmd_options *options,
                                                    spmd_source_reader *reader, void *user);
/* Accepts the finding with this fingerprint, while it is no more severe than this. */
SPMD_API spmd_status spmd_options_add_baseline(spmd_options *options, const char *fingerprint,
                                               spmd_severity severity);
/* Accepts a place from spmd_diagnostic_get_place(). Once there is one, a finding is accepted only
 * if all its places are, and gets a note for the others. */
SPMD_API spmd_status spmd_options_add_baseline_place(spmd_options *options, const char *place);
/* Adds to the `argv` of a run. The first is the program's name. Default: none. With any, the runs
 * of a check use them too, and read the files that the program opens only for reading. */
SPMD_API spmd_status spmd_options_add_argument(spmd_options *options, const char *argument);
/* The library that lowered code calls. Default: "mpi". Lowering refuses an unknown one. */
SPMD_API spmd_status spmd_options_set_target(spmd_options *options, const char *name);
/* 0 or 2. Default: 2, at which lowering first runs the passes that speed up communication, in
 * place. */
SPMD_API spmd_status spmd_options_set_optimisation(spmd_options *options, int level);
/* Adds a pass that running and lowering start with, instead of those of the level. */
SPMD_API spmd_status spmd_options_add_pass(spmd_options *options, const char *name);
/* The most elements in a buffer after "strip-mine". Default: 2048. */
SPMD_API spmd_status spmd_options_set_strip_size(spmd_options *options, uint32_t elements);
/* From 2 to 64. By default "unroll" chooses. */
SPMD_API spmd_status spmd_options_set_unroll_factor(spmd_options *options, uint32_t factor);
/* Is told what a pass did, or why not. The remark lasts until it returns, and it may call only the
 * functions that read a diagnostic. */
typedef void spmd_remark_handler(void *user, const char *pass, const spmd_diagnostic *remark);
SPMD_API spmd_status spmd_options_set_remark_handler(spmd_options *options,
                                                     spmd_remark_handler *handler, void *user);

/* ---- Checking, analysing, running and lowering ----
 *
 * Each of the four first normalises the module IN PLACE, as a pass would: it keeps its meaning,
 * but branches become `scf` regions and local memory becomes values. To keep the original, work on
 * a copy made with spmd_module_link(). */

typedef enum spmd_verdict {
    SPMD_VERDICT_ERROR = 0,    /* Some finding is an error. */
    SPMD_VERDICT_UNPROVEN = 1, /* Only warnings or findings set aside; or the report of a run. */
    SPMD_VERDICT_VERIFIED = 2  /* There are no findings, not even set aside. */
} spmd_verdict;

/* Verifies the communication. Fails only if it cannot check: findings are not a failure. The
 * report does not depend on the module, and may outlive it. */
SPMD_API spmd_report *spmd_module_check(spmd_module *module, const spmd_options *options);
SPMD_API void spmd_report_destroy(spmd_report *report);
SPMD_API spmd_verdict spmd_report_get_verdict(const spmd_report *report);
SPMD_API size_t spmd_report_get_finding_count(const spmd_report *report);
SPMD_API const spmd_diagnostic *spmd_report_get_finding(const spmd_report *report, size_t index);

/* What a report holds besides its findings. */
typedef enum spmd_report_list {
    SPMD_LIST_SILENCED = 0,  /* Set aside by a comment: `spmd-verify: ignore RULE: REASON`. */
    SPMD_LIST_BASELINED = 1, /* Set aside by spmd_options_add_baseline(). */
    SPMD_LIST_REMARKS = 2,   /* Warnings of comments that silence nothing. They have no rule. */
    SPMD_LIST_LIMITS = 3     /* The first places that simulation left unchecked, and why. */
} spmd_report_list;

SPMD_API size_t spmd_report_get_count(const spmd_report *report, spmd_report_list list);
SPMD_API const spmd_diagnostic *spmd_report_get_item(const spmd_report *report,
                                                     spmd_report_list list, size_t index);
/* The entries of the baseline that no finding has any more. */
SPMD_API size_t spmd_report_get_stale_baseline_count(const spmd_report *report);

/* The collective call sites that can be reached, and those of them that are proved to match. */
SPMD_API size_t spmd_report_get_site_count(const spmd_report *report);
SPMD_API size_t spmd_report_get_proved_site_count(const spmd_report *report);
/* Those of the rest that the analysis could not follow. */
SPMD_API size_t spmd_report_get_unfollowed_site_count(const spmd_report *report);
/* The message call sites that can be reached, and those that a run of several processes checked. */
SPMD_API size_t spmd_report_get_message_site_count(const spmd_report *report);
SPMD_API size_t spmd_report_get_simulated_message_site_count(const spmd_report *report);
/* The claims of <spmd/annotations.h> that the check believed. */
SPMD_API size_t spmd_report_get_annotation_count(const spmd_report *report);
/* The process counts at which a run was checked to its end, in ascending order; 0 past the last. */
SPMD_API uint32_t spmd_report_get_processes_tried(const spmd_report *report, size_t index);
/* What the verdict rests on; NULL past the last. */
SPMD_API const char *spmd_report_get_assumption(const spmd_report *report, size_t index);

/* The rules that findings name. Both return NULL past the last rule. */
SPMD_API const char *spmd_rule_get_name(size_t index);
SPMD_API const char *spmd_rule_get_summary(size_t index);
/* An unknown name is misuse, and the diagnostic suggests a rule whose name is near. */
SPMD_API spmd_status spmd_rule_find(spmd_context *context, const char *name, size_t *index);

/* `through` names the collective that the function calls, or else the callee that is nearest to
 * one. With `needs_pointer`, it is only possible: every way has a call through a pointer. The rules
 * of an spmd_writer apply. */
typedef void spmd_function_visitor(void *user, const spmd_op *function, const char *name,
                                   const char *through, bool needs_pointer);
/* Normalises the module, and visits each function that leads to a collective, reachable or not. */
SPMD_API spmd_status spmd_module_visit_collective_functions(spmd_module *module,
                                                            spmd_function_visitor *visitor,
                                                            void *user);

/* Computes what the queries below answer. The module keeps that until it is changed; without
 * it, they are misuse. */
SPMD_API spmd_status spmd_module_analyse(spmd_module *module, const spmd_options *options);
/* Whether the value may differ between the processes that compute it. */
SPMD_API spmd_status spmd_value_is_multi_valued(spmd_module *module, const spmd_value *value,
                                                bool *answer);
/* The same for the condition of a conditional, or the trip count of a loop. */
SPMD_API spmd_status spmd_op_has_multi_valued_control(spmd_module *module, const spmd_op *op,
                                                      bool *answer);

/* Which processes run an operation. Paths that end the whole job do not count. */
typedef enum spmd_execution_kind {
    SPMD_EXECUTION_ALL = 0,         /* Every process, or none. */
    SPMD_EXECUTION_STATIC = 1,      /* Only the listed ones. */
    SPMD_EXECUTION_ALL_BUT = 2,     /* All but the listed ones. */
    SPMD_EXECUTION_ONE = 3,         /* At most one, whose rank is not known at compile time. */
    SPMD_EXECUTION_ALL_BUT_ONE = 4, /* All but at most one such. */
    SPMD_EXECUTION_DYNAMIC = 5      /* None of the above. */
} spmd_execution_kind;

SPMD_API spmd_status spmd_op_get_execution_kind(spmd_module *module, const spmd_op *op,
                                                spmd_execution_kind *answer);
/* The list of that kind: ranks in the world, ascending, and none for a kind that has no list.
 * Writes the first `capacity` to `ranks`, and how many there are to `count`. */
SPMD_API spmd_status spmd_op_get_execution_ranks(spmd_module *module, const spmd_op *op,
                                                 int32_t *ranks, size_t capacity, size_t *count);

enum {
    SPMD_STREAM_OUTPUT = 1,
    SPMD_STREAM_ERROR = 2
};

/* Takes one write of one process to an SPMD_STREAM_ value, under the rules of an spmd_writer. */
typedef void spmd_output_handler(void *user, uint32_t rank, int stream, const char *bytes,
                                 size_t length);

/* Runs the program once on 1 to 65536 simulated processes, in the calling thread, until it ends or
 * meets a fault. A NULL handler discards the output. The report has the faults of this run, and is
 * never `verified`; a fault such as an access out of bounds has no rule. Fails if the program needs
 * what the simulator lacks, such as a function without a body. */
SPMD_API spmd_report *spmd_module_run(spmd_module *module, const spmd_options *options,
                                      uint32_t processes, spmd_output_handler *handler, void *user);
/* Writes the task graph of such a run for Graphviz, and nothing if the report has an error. Kernels
 * are computed only if the graph may depend on their results, and the program's output is
 * discarded. Also fails if the program ends the job or submits no task. */
SPMD_API spmd_report *spmd_module_draw_tasks(spmd_module *module, const spmd_options *options,
                                             uint32_t processes, spmd_writer *writer, void *user);
/* 1 if a finding is an error. Otherwise 0, or in a run the first other status of a process. */
SPMD_API int spmd_report_get_exit_status(const spmd_report *report);

/* Writes one C11 file, and nothing unless all can be lowered. It does not verify the module. */
SPMD_API spmd_status spmd_module_lower(spmd_module *module, const spmd_options *options,
                                       spmd_writer *writer, void *user);

/* ---- Walking ----
 *
 * An operation has the operands, attributes and terminators of its generic form. */

/* The `builtin.module` operation, and its one block. NULL for a broken module. */
SPMD_API spmd_op *spmd_module_get_op(const spmd_module *module);
SPMD_API spmd_block *spmd_module_get_body(const spmd_module *module);

/* The operation after `op` among all that are nested in `root`, each coming before those that it
 * holds. Start with `op` equal to `root`; NULL is the end. */
SPMD_API spmd_op *spmd_op_walk(const spmd_op *root, const spmd_op *op);
SPMD_API const char *spmd_op_get_name(const spmd_op *op);
SPMD_API bool spmd_op_is_collective(const spmd_op *op);
/* Returns the file, or NULL where unknown. `line` and `column` may be NULL. */
SPMD_API const char *spmd_op_get_location(const spmd_module *module, const spmd_op *op,
                                          uint32_t *line, uint32_t *column);
SPMD_API spmd_block *spmd_op_get_block(const spmd_op *op);
SPMD_API spmd_op *spmd_op_get_parent(const spmd_op *op);
SPMD_API spmd_op *spmd_op_get_next(const spmd_op *op);
SPMD_API size_t spmd_op_get_operand_count(const spmd_op *op);
SPMD_API spmd_value *spmd_op_get_operand(const spmd_op *op, size_t index);
SPMD_API size_t spmd_op_get_result_count(const spmd_op *op);
SPMD_API spmd_value *spmd_op_get_result(const spmd_op *op, size_t index);
SPMD_API size_t spmd_op_get_region_count(const spmd_op *op);
SPMD_API spmd_region *spmd_op_get_region(const spmd_op *op, size_t index);
SPMD_API size_t spmd_op_get_successor_count(const spmd_op *op);
SPMD_API spmd_block *spmd_op_get_successor(const spmd_op *op, size_t index);
/* An attribute or property, or NULL. */
SPMD_API const spmd_attr *spmd_op_get_attr(const spmd_op *op, const char *name);
/* The dictionary of all attributes, or NULL if there are none. */
SPMD_API const spmd_attr *spmd_op_get_attrs(const spmd_op *op);

SPMD_API spmd_block *spmd_region_get_first_block(const spmd_region *region);
SPMD_API spmd_block *spmd_block_get_next(const spmd_block *block);
SPMD_API spmd_op *spmd_block_get_parent(const spmd_block *block);
SPMD_API spmd_op *spmd_block_get_first_op(const spmd_block *block);
SPMD_API spmd_op *spmd_block_get_last_op(const spmd_block *block);
SPMD_API size_t spmd_block_get_argument_count(const spmd_block *block);
SPMD_API spmd_value *spmd_block_get_argument(const spmd_block *block, size_t index);

SPMD_API const spmd_type *spmd_value_get_type(const spmd_value *value);
/* The name without its `%`, or NULL. Names need not be unique. */
SPMD_API const char *spmd_value_get_name(const spmd_value *value);
/* NULL for a block argument. */
SPMD_API spmd_op *spmd_value_get_defining_op(const spmd_value *value);
/* Stores up to `capacity` of the operations that use the value, one for each use, and returns the
 * number of uses. */
SPMD_API size_t spmd_value_get_users(const spmd_value *value, spmd_op **users, size_t capacity);

/* ---- Types and attributes. Equal ones have one address. ---- */

/* Any type or attribute, from its text: "memref<?xf64>", "(i32) -> ()", "[1, 2]". They fail. */
SPMD_API const spmd_type *spmd_type_parse(spmd_context *context, const char *text);
SPMD_API const spmd_attr *spmd_attr_parse(spmd_context *context, const char *text);
SPMD_API spmd_status spmd_type_print(spmd_context *context, const spmd_type *type,
                                     spmd_writer *writer, void *user);
SPMD_API spmd_status spmd_attr_print(spmd_context *context, const spmd_attr *attr,
                                     spmd_writer *writer, void *user);

/* The bits of an integer, index or float type; otherwise 0. */
SPMD_API uint32_t spmd_type_get_width(const spmd_type *type);
/* Of a memref or an array; otherwise NULL. */
SPMD_API const spmd_type *spmd_type_get_element(const spmd_type *type);

/* These make attributes from data, which then needs no quoting. They fail. An integer is wrapped to
 * the width of its type, which is at most 64; a float is f32 or f64. */
SPMD_API const spmd_attr *spmd_attr_create_integer(spmd_context *context, const spmd_type *type,
                                                   int64_t value);
SPMD_API const spmd_attr *spmd_attr_create_float(spmd_context *context, const spmd_type *type,
                                                 double value);
SPMD_API const spmd_attr *spmd_attr_create_string(spmd_context *context, const char *bytes,
                                                  size_t length);
SPMD_API const spmd_attr *spmd_attr_create_symbol(spmd_context *context, const char *name);
SPMD_API const spmd_attr *spmd_attr_create_type(spmd_context *context, const spmd_type *type);

/* These return false or NULL for an attribute of another kind. A boolean is the integer 0 or 1. */
SPMD_API bool spmd_attr_get_integer(const spmd_attr *attr, int64_t *value);
SPMD_API bool spmd_attr_get_float(const spmd_attr *attr, double *value);
/* A string, or the name in a symbol reference. It may hold NULs; `length` may be NULL. */
SPMD_API const char *spmd_attr_get_string(const spmd_attr *attr, size_t *length);
/* The type that the attribute stands for, or else that of its value. */
SPMD_API const spmd_type *spmd_attr_get_type(const spmd_attr *attr);
/* The elements of an array or dictionary; a dictionary's have names. NULL past the last. */
SPMD_API const spmd_attr *spmd_attr_get_element(const spmd_attr *attr, size_t index);
SPMD_API const char *spmd_attr_get_element_name(const spmd_attr *attr, size_t index);
/* An entry of an `array<i32: ...>` or the like. False past the last. */
SPMD_API bool spmd_attr_get_integer_element(const spmd_attr *attr, size_t index, int64_t *value);

/* ---- Building and changing ----
 *
 * A module may be invalid between calls. Values, blocks and operations of another module, or
 * erased ones, are refused as misuse. */

/* A builder that inserts at the end of the module's body. It belongs to the module. Fails. */
SPMD_API spmd_builder *spmd_builder_create(spmd_module *module);
SPMD_API spmd_status spmd_builder_move_to_end(spmd_builder *builder, spmd_block *block);
SPMD_API spmd_status spmd_builder_move_before(spmd_builder *builder, spmd_op *op);
/* The location of the operations made from now on; a NULL file for none. */
SPMD_API spmd_status spmd_builder_set_location(spmd_builder *builder, const char *file,
                                               uint32_t line, uint32_t column);

/* These describe the next operation. If one fails, so does spmd_builder_insert(), with the same
 * status, so checking that alone is enough. */
SPMD_API spmd_status spmd_builder_add_operand(spmd_builder *builder, spmd_value *value);
SPMD_API spmd_status spmd_builder_add_result(spmd_builder *builder, const spmd_type *type);
SPMD_API spmd_status spmd_builder_add_attr(spmd_builder *builder, const char *name,
                                           const spmd_attr *value);
SPMD_API spmd_status spmd_builder_add_region(spmd_builder *builder);
SPMD_API spmd_status spmd_builder_add_successor(spmd_builder *builder, spmd_block *block);
/* Makes the operation, with empty regions, and starts a new description. An `spmd` operation gets
 * the trailing results that were not described. Fails. */
SPMD_API spmd_op *spmd_builder_insert(spmd_builder *builder, const char *name);

/* Both fail. */
SPMD_API spmd_block *spmd_region_add_block(spmd_module *module, spmd_region *region);
SPMD_API spmd_value *spmd_block_add_argument(spmd_module *module, spmd_block *block,
                                             const spmd_type *type);

/* A NULL value removes the attribute. */
SPMD_API spmd_status spmd_op_set_attr(spmd_module *module, spmd_op *op, const char *name,
                                      const spmd_attr *value);
SPMD_API spmd_status spmd_op_set_operand(spmd_module *module, spmd_op *op, size_t index,
                                         spmd_value *value);
SPMD_API spmd_status spmd_value_replace_uses(spmd_module *module, spmd_value *from, spmd_value *to);
/* Erases the operation with all that it holds. Misuse while something else uses its values. */
SPMD_API spmd_status spmd_op_erase(spmd_module *module, spmd_op *op);

#ifdef __cplusplus
}
#endif

#endif
