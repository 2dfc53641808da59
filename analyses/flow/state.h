/* What the files of analyses/flow/ share. Nothing in them recurses along regions or calls: each
 * construct pushes a frame, and is resumed when the frame's block ends. */
#ifndef SPMD_ANALYSES_FLOW_STATE_H
#define SPMD_ANALYSES_FLOW_STATE_H

#include "analyses/call_graph.h"
#include "analyses/flow/flow.h"
#include "analyses/solver/solver.h"
#include "analyses/values/broadcast.h"
#include "analyses/values/memory.h"
#include "ir/query.h"
#include "ir/spmd_ops.h"
#include "support/limits.h"

struct flow;
struct activation;
struct branch;
struct summary;
struct summary_scope;
struct task_state;
struct thread_log;

/* What tells the rounds of a loop or a recursion apart. */
struct rounds {
    uint32_t first_id; /* Older expressions are the same in all. */
    uint32_t counter_count;
    struct expr *const *counters;
};

#define NO_ROUNDS ((struct rounds){.first_id = UINT32_MAX})

/* The first member of each construct's own state. */
struct frame {
    const struct spmd_op *op;
    const struct spmd_block *block;
    const struct spmd_op *next;
    void (*resume)(struct flow *flow, struct frame *frame);
    bool is_coarse;
    bool repeats;     /* What is followed inside it stands for several executions. */
    bool is_in_cycle; /* A frame around it repeats. */
    /* How many of the open branches lie around it with only branches and plain calls between. */
    uint32_t nesting;
    struct rounds rounds;
    size_t first_deed; /* See threads.h. */
    size_t last_deed;  /* Of a call, a cycle or a region of the par dialect, once it has ended. */
};

/* A point to go back to. */
struct checkpoint {
    size_t memory;
    size_t items;
    size_t visits;
    size_t deeds;
    size_t overlaps;
    struct path_mark path;
    struct expr *history;
};

/* What following some code from a checkpoint came to. */
struct outcome {
    bool has_ended;
    /* What holds on the processes that have not exited on the way, or NULL if none can. */
    struct expr *stays;
    struct expr **values;
    struct changes changes;
    struct trace *trace;
    struct expr *history;
};

struct function_state {
    struct activation *active;

    uint32_t summary_count;
    bool sees_outside; /* A summary of it has had all escaped objects as inputs. */
    uint32_t calls;
    uint64_t cost;
};

/* Among the visits, it keeps the earlier ones: a summary will not make them again. */
#define KEEP_VISITS UINT32_MAX

/* A heap object is named by its operation and by this many calls above it. */
enum {
    ALLOCATION_CALLS = 3,
};

struct flow {
    struct spmd_arena *arena;
    const struct spmd_module *module;
    const struct call_graph *graph;
    bool strict;
    bool is_whole_program; /* The entry is `main`. */
    struct flow_result *result;
    struct expr_pool *pool;
    struct solver solver; /* For questions about one process. */

    struct expr **values;         /* By id. */
    struct expr **present_values; /* By id. */
    bool is_coarse;               /* As the frame that is being followed. */
    bool *holds_collective;       /* By the id of an operation: it may call one, or exit. */
    struct memory memory;
    struct expr *history;
    VECTOR(struct item *) items;
    bool has_ended; /* The path being followed goes no further. */

    VECTOR(struct frame *) frames;
    VECTOR(struct branch *) branches;       /* The open ones that have several arms. */
    VECTOR(struct branch *) spare_branches; /* Closed ones, with room for two arms. */
    uint32_t recursions;                    /* Open activations that may be recursive. */
    const struct call_site *site;
    struct function_state *functions; /* By the call graph's index. */
    VECTOR(struct object *) locals;
    VECTOR(struct summary_scope *) scopes;
    uint32_t scopes_made;
    /* The most steps up the stack that naming an object took: the first is to its own operation or
     * to a call in this function, the others to the calls above. */
    uint32_t named_calls;
    uint32_t unrolled; /* The product of the trip counts of the unrolled loops around. */
    uint64_t steps;
    uint64_t steps_before_haste; /* Then summaries are made, and quiet code is followed coarsely. */

    struct thread_log *log;
    struct task_state *tasks; /* NULL before the first task operation. */
    struct spmd_map sites;
    struct spmd_map objects;
    struct spmd_map addresses; /* Of globals and functions, by operation. */
    VECTOR(struct object *) globals;
    VECTOR(struct object *) public_globals;       /* Those that are not constant. */
    size_t listed_globals, listed_public_globals; /* So many are known to be in the escape list. */
    size_t escapes_searched; /* So many of that list have been searched for functions. */
    struct object
        *foreign;      /* All that lies behind a pointer made from a number, or by a library. */
    struct expr *libc; /* The address of its hidden state: generators and the environment. */
    struct spmd_map summaries;
    struct spmd_map loop_hints;
    struct spmd_map gated; /* By the address of a fact: the last gate that came to depend on it. */
    VECTOR(uint32_t) visited; /* The operation of each visit that may yet be forgotten. */
    struct spmd_map reported;
    struct spmd_map comm_targets; /* What the code of a communicator points to, by its name. */
    const struct targets *any_comm;
    /* A target of the pointers that are single-valued but for being null on some processes. */
    const struct targets *partly_null;
    uint32_t given_objects;
    bool must_repeat; /* Memory was exposed, or found to be raced for, that may have been read
                         before. */
};

/* frames.c */
struct expr *spmd_expr_of(struct flow *flow, const struct spmd_value *value);
struct expr **spmd_exprs_of(struct flow *flow, const struct spmd_op *op, uint32_t first);
/* The value as an integer that is used: an undefined one may be anything. */
struct expr *spmd_number_of(struct flow *flow, const struct spmd_value *value,
                            const struct spmd_op *user);
void spmd_bind(struct flow *flow, const struct spmd_value *value, struct expr *expr);
void spmd_bind_results(struct flow *flow, const struct spmd_op *op, struct expr *const *exprs);
void spmd_record_control(struct flow *flow, const struct spmd_op *op, struct expr *control);
void spmd_push_frame(struct flow *flow, struct frame *frame);
bool spmd_is_in_cycle(const struct flow *flow);
/* Makes the frame follow a block, which may be NULL, with these arguments. */
void spmd_enter_block(struct flow *flow, struct frame *frame, const struct spmd_block *block,
                      struct expr *const *arguments);
/* The operands of the terminator that the frame has reached, or NULL if the path has ended. */
struct expr **spmd_yielded(struct flow *flow, const struct frame *frame);
struct checkpoint spmd_checkpoint(struct flow *flow);
/* Goes back to the checkpoint, and returns what happened since. */
struct outcome spmd_rewind(struct flow *flow, struct checkpoint checkpoint, struct expr **values);
/* A condition that stands for "this process gets here", where that is only known later.
 * spmd_extend_gate() makes it depend on one more thing, which may be NULL. */
struct expr *spmd_new_gate(struct flow *flow);
void spmd_extend_gate(struct flow *flow, struct expr *gate, struct expr *condition);
/* Makes the gate depend on the facts that are newer than `oldest`, which is its own. */
void spmd_gate_by_path(struct flow *flow, struct expr *gate, const struct fact *oldest);
void spmd_record_visit(struct flow *flow, const struct spmd_op *op);
/* Drops the visits and deeds of a pass that is to be repeated. */
void spmd_forget_visits(struct flow *flow, const struct checkpoint *start);
void spmd_add_gap(struct flow *flow, const struct spmd_op *op, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* items.c */
/* Makes an item at the present point. */
struct item *spmd_new_item(struct flow *flow, enum item_kind kind, const struct spmd_op *op);
/* Works out its key and groups, and appends it. A choice that needs no item gets none. */
void spmd_add_item(struct flow *flow, struct item *item);
void spmd_add_trace(struct flow *flow, const struct trace *trace);
struct trace *spmd_take_trace(struct flow *flow, size_t first_item);
const struct group_set *spmd_groups_outside(struct flow *flow, const struct group_set *groups,
                                            const struct cycle *cycle);
void spmd_end_path(struct flow *flow, enum item_kind kind, const struct spmd_op *op);
void spmd_advance_history(struct flow *flow, struct expr *by);
void spmd_restart_history(struct flow *flow);

/* branches.c */
/* One way through a branch, taken if its condition is the first that holds. The last has none. */
struct arm {
    struct expr *condition;
    const struct spmd_block *block;
    void (*follow)(struct flow *flow, const struct spmd_op *op, const void *data); /* Or this. */
    const void *data;
};
/* The conditions must exclude each other. */
void spmd_follow_arms(struct flow *flow, const struct spmd_op *op, const struct arm *arms,
                      uint32_t count);
/* Whether the path shows two integers to be equal. */
bool spmd_is_known_equal(struct flow *flow, struct expr *first, struct expr *second);
void spmd_follow_if(struct flow *flow, const struct spmd_op *op);
void spmd_follow_switch(struct flow *flow, const struct spmd_op *op);

/* loops.c */
void spmd_follow_for(struct flow *flow, const struct spmd_op *op);
void spmd_follow_while(struct flow *flow, const struct spmd_op *op);
void spmd_follow_parallel(struct flow *flow, const struct spmd_op *op);

/* calls.c */
void spmd_follow_call(struct flow *flow, const struct spmd_op *op);

/* Follows a function with a body. `call` is NULL for an entry. */
void spmd_follow_function(struct flow *flow, const struct spmd_op *call,
                          const struct function_node *function, struct expr **arguments);

/* summaries.c */
void spmd_call_summarised(struct flow *flow, const struct spmd_op *call,
                          const struct function_node *function, struct expr **arguments);
void spmd_import_object(void *user, struct object *object);

/* objects.c */
void spmd_create_globals(struct flow *flow);
struct expr *spmd_address_of_symbol(struct flow *flow, const struct spmd_op *symbol);
/* Returns the address. `size` may be NULL. */
struct expr *spmd_allocate_object(struct flow *flow, const struct spmd_op *op, struct expr *size,
                                  struct expr *fill);
void spmd_free_object(struct flow *flow, const struct expr *pointer);
/* Memory that all processes got with equal contents, or with `seed` if that is not NULL. */
struct expr *spmd_given_memory(struct flow *flow, struct expr *seed);

/* accesses.c */
/* Returns false if the operation is not one on memory. */
bool spmd_follow_access(struct flow *flow, const struct spmd_op *op);
/* The element that the operands after the memref name. */
struct access spmd_element_access(struct flow *flow, const struct spmd_op *op, uint32_t memref);
/* The address of the first element of a memref, or a pointer itself. */
struct expr *spmd_buffer_address(struct flow *flow, const struct spmd_value *buffer);
struct expr *spmd_memref_length(struct flow *flow, const struct spmd_value *memref);
/* The first `bytes` of a buffer's elements, or with NULL some unknown part of them. */
struct access spmd_buffer_access(struct flow *flow, const struct spmd_value *buffer,
                                 struct expr *bytes, const struct spmd_op *op);
/* Overwrites those bytes. A small view with gaps is written element by element. */
void spmd_fill_buffer(struct flow *flow, const struct spmd_value *buffer, struct expr *bytes,
                      struct expr *value, const struct spmd_op *op);
/* A value of buffer type for `bytes` bytes at an address. */
struct expr *spmd_buffer_at(struct flow *flow, const struct spmd_type *type, struct expr *address,
                            struct expr *bytes);

/* library_calls.c */
void spmd_call_external(struct flow *flow, const struct spmd_op *op,
                        const struct spmd_op *declaration);

/* unknown.c */
/* The operation gives multi-values and writes all that it can reach. */
void spmd_assume_the_worst(struct flow *flow, const struct spmd_op *op, bool reaches_all_globals);
enum reached_globals {
    NO_GLOBALS,
    PUBLIC_GLOBALS,
    ALL_GLOBALS,
};
/* Writes all that the targets, which may be NULL, and these globals lead to. */
void spmd_overwrite_from(struct flow *flow, const struct spmd_op *op, const struct targets *targets,
                         enum reached_globals globals);
/* The pointer, taken to point to foreign memory if it is no constant and has no targets. */
struct expr *spmd_or_foreign(struct flow *flow, struct expr *pointer);
void spmd_follow_unknown(struct flow *flow, const struct spmd_op *op);

/* communication.c */
void spmd_follow_spmd(struct flow *flow, const struct spmd_op *op);

/* coarse.c */
/* Decides for the newest frame, which is that of a function or a loop. */
void spmd_choose_coarseness(struct flow *flow, const struct spmd_op *op);
/* What to bind a value to in place of `expr`, and what to store in place of `value`. */
struct expr *spmd_coarsen(struct flow *flow, const struct spmd_value *value, struct expr *expr);
struct expr *spmd_coarsen_stored(struct flow *flow, struct expr *value);
/* The same value, in a form that may be kept. */
struct expr *spmd_materialise(struct flow *flow, struct expr *expr);
/* Binds the results of arithmetic on a coarse operand. Returns false if it has none. */
bool spmd_compute_coarsely(struct flow *flow, const struct spmd_op *op,
                           struct expr *const *operands);

/* codes.c */
void spmd_prepare_codes(struct flow *flow);
/* The value for any other use of its bits, which then depend on whether it is null. */
struct expr *spmd_code_as_number(struct flow *flow, struct expr *value);
/* Whether two numbers or pointers are equal; NULL unless one may be the code of a communicator
 * that is null on some processes. */
struct expr *spmd_compare_codes(struct flow *flow, struct expr *first, struct expr *second);

/* remote.c */
void spmd_follow_remote(struct flow *flow, const struct spmd_op *op);

/* tasks.c */
void spmd_follow_task(struct flow *flow, const struct spmd_op *op);

/* flow.c */
/* Follows one operation, or pushes the frame that will. */
void spmd_follow_op(struct flow *flow, const struct spmd_op *op);
/* The value of an attribute, taken as a constant of the type. */
struct expr *spmd_constant_expr(struct flow *flow, const struct spmd_type *type,
                                const struct spmd_attr *value);

#endif
