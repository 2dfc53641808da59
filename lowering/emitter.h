/* The state that the files of the C emitter share.
 *
 * Each IR value is one C variable, or a literal that stands wherever it is used. Expressions are
 * strings in the emitter's arena. After a refusal emission goes on with any text, so that one run
 * reports every operation at fault. */
#ifndef SPMD_LOWERING_EMITTER_H
#define SPMD_LOWERING_EMITTER_H

#include "ir/ancestors.h"
#include "ir/query.h"
#include "ir/spmd_ops.h"
#include "lowering/names.h"
#include "lowering/target.h"
#include "support/limits.h"

/* What malloc gives, and so enough for any type. */
enum {
    MALLOC_ALIGNMENT = 16
};

/* A memref that was made from a bare pointer lacks a dynamic first size. */
enum first_size {
    SIZE_MAYBE_LOST, /* It came through a call or a region: the program checks. */
    SIZE_KNOWN,
    SIZE_LOST,
};

struct c_value {
    const char *text;
    bool is_variable; /* Not a literal. */
    bool is_read;
    enum first_size first_size;
    /* The target whose symmetric heap serves the memref.alloc of this value, and that which may
     * have served what a memref.dealloc of it frees. NULL for libc. */
    const struct target *allocator;
    const struct target *deallocator;
};

typedef VECTOR(const struct spmd_value *) variable_list;

struct c_symbol {
    const char *name;
    const char *task_entry; /* See lowering/tasks.c. NULL unless a task operation names it. */
    bool is_referenced;
};

struct c_function {
    struct spmd_text prologue; /* Storage that must outlive the block that allocates it. */
    struct spmd_text body;
    VECTOR(const char *) block_lists; /* To be released on return. */
    int64_t stack_bytes;
    uint32_t depth;
    uint32_t loop_depth;
};

/* What a module may do. Each costs other operations something, so only such a module pays. */
struct runtime_needs {
    bool any_data; /* A datatype or operator may be one that no target has. */
    bool wrappers; /* A request may be one of runtime/requests.h. */
    bool grids;
    bool subsets;
    bool openmp;
    bool shared_waits; /* A thread that waits for communication must let others communicate. */
    uint32_t implicit_models; /* Those that are used and have no init, one bit each. */
};

/* What a module does with partitioned global memory. Sets of models have one bit each. */
struct remote_plan {
    uint32_t models;            /* One for each target through which it is accessed. */
    uint32_t allocating_models; /* Those that allocate a memref in it. */
    bool views_any_memory;      /* Any global may be symmetric. */
    bool allocates_on_parts;    /* An allocation may be on a part of the world. */
};

struct emitter {
    const struct spmd_module *module;
    struct spmd_arena *arena;
    const struct target *targets[MAX_MODELS];
    enum model_rules rules[MAX_MODELS];
    uint32_t targeted_models;      /* How many `--target` speaks of. */
    const uint32_t *traced_models; /* See lowering/models.h. NULL if there is one model. */
    uint32_t used_models;          /* One bit each. */
    const struct spmd_op *entry;
    bool puns_types;  /* Memory may be read as another type than it was written as. */
    bool loses_sizes; /* Some memref with a dynamic size is made from a bare pointer. */
    bool has_starpu;  /* `--target` names it. */
    bool uses_tasks;
    bool uses_streams;
    bool may_call_cuda;
    struct runtime_needs needs;
    struct threads *threads; /* NULL in a module without operations on threads. */
    struct remote_plan remote;
    uint32_t listed_handles[MAX_MODELS]; /* The kinds whose codes are declared, one bit each. */
    bool agrees_on_order;                /* The NCCL run time has been told to. */
    uint32_t driven_models; /* Those with an operation that needs driving, one bit each. */

    struct c_names names;
    struct c_value *values;     /* By value id. */
    struct spmd_map symbols;    /* From a symbol's operation to its struct c_symbol. */
    struct spmd_map type_names; /* Of the types that need a declaration. */
    variable_list variables;    /* Of the open C blocks. */

    struct ancestor_search loops;

    const struct spmd_op *op; /* Where a refusal points. */
    const struct spmd_op *last_refused;

    struct spmd_text types;
    struct spmd_text declarations;
    struct spmd_text definitions;
    struct c_function function;
};

#define FORMAT(emitter, ...) ((const char *)spmd_format((emitter)->arena, __VA_ARGS__))

/* emitter.c */

/* Adds an error at the current operation, unless it has one. */
void spmd_refuse_op(struct emitter *emitter, const char *format, ...) PRINTF_LIKE(2, 3);
/* One line of the current function. Braces at its ends set the indentation. */
void spmd_emit_line(struct emitter *emitter, const char *format, ...) PRINTF_LIKE(2, 3);
/* The value's C text. Whoever asks must emit it, since the value then counts as read. */
const char *spmd_spell_c_value(struct emitter *emitter, const struct spmd_value *value);
/* Gives the value a variable of the innermost C block, which the caller declares. */
const char *spmd_name_variable(struct emitter *emitter, const struct spmd_value *value);
/* A variable for the emitter's own use, named after a value. */
const char *spmd_name_helper(struct emitter *emitter, const struct spmd_value *value,
                             const char *suffix);
const char *spmd_spell_declaration(struct emitter *emitter, const char *type, const char *name);
/* Declares the value's variable. The initialiser may be NULL. */
void spmd_emit_variable(struct emitter *emitter, const struct spmd_value *value,
                        const char *initialiser);
/* Tells the compiler which variables are unread on purpose, from the `first` one onwards. */
void spmd_close_variables(struct emitter *emitter, size_t first);
/* Adds an item to a list with commas. */
void spmd_append_item(struct spmd_text *list, const char *item);

static inline struct c_value *c_value_of(const struct emitter *emitter,
                                         const struct spmd_value *value)
{
    return &emitter->values[value->id];
}

/* One bit for each model that an `spmd` operation may belong to. */
static inline uint32_t possible_models(const struct emitter *emitter, const struct spmd_op *op)
{
    uint32_t traced = emitter->traced_models ? emitter->traced_models[op->id] : 0;
    return traced ? traced : 1U << spmd_model_of(op);
}

static inline bool is_long_double(const struct spmd_type *type)
{
    return type->kind == TYPE_FLOAT && type->width == 80;
}

static inline const char *spell_operand(struct emitter *emitter, const struct spmd_op *op,
                                        uint32_t index)
{
    return spmd_spell_c_value(emitter, op_operand(op, index));
}

/* types.c */

const char *spmd_spell_c_type(struct emitter *emitter, const struct spmd_type *type);
const char *spmd_spell_pointer_to(struct emitter *emitter, const char *type);
/* In memory, an i1 is a byte and a memref a bare pointer. */
const char *spmd_spell_stored_type(struct emitter *emitter, const struct spmd_type *type);
/* Declares a value from its form in memory. */
void spmd_emit_from_stored(struct emitter *emitter, const struct spmd_value *value,
                           const char *stored);
/* The type as the IR writes it, for messages. */
const char *spmd_spell_ir_type(struct emitter *emitter, const struct spmd_type *type);

/* literals.c */

/* A constant expression for a scalar that is encoded as in ir/evaluate.h. */
const char *spmd_spell_scalar(struct emitter *emitter, const struct spmd_type *type, int64_t bits);
/* The same as a value, where a NaN keeps its payload. */
const char *spmd_spell_exact_scalar(struct emitter *emitter, const struct spmd_type *type,
                                    int64_t bits);
/* A list of the f80 constants that the parser has kept as text; NULL unless there are `count`. */
const char *spmd_spell_long_doubles(struct emitter *emitter, const struct spmd_attr *attr,
                                    int64_t count);
const char *spmd_spell_string(struct emitter *emitter, const char *bytes, size_t length);
const char *spmd_spell_zero(struct emitter *emitter, const struct spmd_type *type);
/* Whether a constant operation gives the value, which is then encoded in `bits`. */
bool spmd_find_scalar_constant(const struct spmd_value *value, int64_t *bits);
void spmd_emit_constant(struct emitter *emitter, const struct spmd_op *op);

/* scalar.c */

/* An integer as a number of a signed or an unsigned C type. The unsigned one has 32 or 64 bits. */
const char *spmd_spell_signed(struct emitter *emitter, const struct spmd_value *value);
const char *spmd_spell_unsigned(struct emitter *emitter, const struct spmd_value *value);
/* Wraps an integer expression to the type. */
const char *spmd_spell_wrapped(struct emitter *emitter, const struct spmd_type *type,
                               const char *expression);
void spmd_emit_scalar(struct emitter *emitter, const struct spmd_op *op);

/* operations.c */

/* Everything but the terminator. */
void spmd_emit_operations(struct emitter *emitter, const struct spmd_block *block);

/* control.c */

void spmd_emit_if(struct emitter *emitter, const struct spmd_op *op);
void spmd_emit_switch(struct emitter *emitter, const struct spmd_op *op);
void spmd_emit_for(struct emitter *emitter, const struct spmd_op *op);
void spmd_emit_while(struct emitter *emitter, const struct spmd_op *op);
void spmd_emit_parallel(struct emitter *emitter, const struct spmd_op *op);

/* symbols.c */

/* Also finds the entry. */
void spmd_name_symbols(struct emitter *emitter);
bool spmd_is_defined_here(const struct spmd_op *symbol);
bool spmd_is_file_local(const struct emitter *emitter, const struct spmd_op *symbol);
/* The symbol that the operation refers to, or NULL. */
const struct spmd_op *spmd_find_referenced(const struct emitter *emitter, const struct spmd_op *op);
struct c_symbol *spmd_find_c_symbol(const struct emitter *emitter, const struct spmd_op *symbol);
/* Completes the declarator of a function or a global with its linkage. */
const char *spmd_spell_linkage(struct emitter *emitter, const struct spmd_op *symbol,
                               const char *declarator);

/* functions.c */

void spmd_begin_c_function(struct emitter *emitter);
/* Closes the function's variables and releases its blocks, ahead of a return. */
void spmd_leave_c_function(struct emitter *emitter);
void spmd_end_c_function(struct emitter *emitter, const char *heading);
void spmd_emit_function(struct emitter *emitter, const struct spmd_op *op);
void spmd_emit_entry(struct emitter *emitter);
void spmd_emit_call(struct emitter *emitter, const struct spmd_op *op);
void spmd_emit_symbol_address(struct emitter *emitter, const struct spmd_op *op);

/* needs.c */

void spmd_find_runtime_needs(struct emitter *emitter);
/* Emits nothing unless the model is implicit. */
void spmd_emit_implicit_start(struct emitter *emitter, uint32_t model);

/* services.c */

/* Whether the external symbol belongs to MPI, OpenSHMEM or NCCL. */
bool spmd_is_library_symbol(const struct spmd_op *symbol);
void spmd_emit_library_call(struct emitter *emitter, const struct spmd_op *op,
                            const struct spmd_op *callee);

/* placement.c */

/* Sets the allocators and deallocators of the values. */
void spmd_place_buffers(struct emitter *emitter);

/* The other files each emit one class of operations. */

void spmd_emit_global(struct emitter *emitter, const struct spmd_op *op);
void spmd_emit_get_global(struct emitter *emitter, const struct spmd_op *op);
void spmd_emit_allocation(struct emitter *emitter, const struct spmd_op *op);
/* In bytes: what the operation asks for, but at least `least`, as a power of two. */
int64_t spmd_wanted_alignment(const struct spmd_op *op, int64_t least);
/* Whether the use is over when its operation is, and lets no one else know the address. */
bool spmd_only_accesses(const struct spmd_use *use);
void spmd_emit_deallocation(struct emitter *emitter, const struct spmd_op *op);
/* The lvalue that the operands from `memref` on name. */
const char *spmd_spell_element(struct emitter *emitter, const struct spmd_op *op, uint32_t memref);
void spmd_emit_load(struct emitter *emitter, const struct spmd_op *op);
void spmd_emit_store(struct emitter *emitter, const struct spmd_op *op);
void spmd_emit_copy(struct emitter *emitter, const struct spmd_op *op);
void spmd_emit_element_address(struct emitter *emitter, const struct spmd_op *op);
void spmd_emit_conversion(struct emitter *emitter, const struct spmd_op *op);
void spmd_emit_dimension(struct emitter *emitter, const struct spmd_op *op);
void spmd_emit_view(struct emitter *emitter, const struct spmd_op *op);
void spmd_emit_aggregate_access(struct emitter *emitter, const struct spmd_op *op);
void spmd_emit_print(struct emitter *emitter, const struct spmd_op *op);
/* Whether an external function is CUDA's, or unknown. */
bool spmd_may_use_cuda(const struct spmd_string *name);
const char *spmd_spell_stream(struct emitter *emitter, const struct spmd_value *buffer);
/* Hands streams their operations, before an external function can look at them. */
void spmd_emit_stream_flush(struct emitter *emitter, const struct spmd_op *external);
void spmd_emit_communication(struct emitter *emitter, const struct spmd_op *op);

#endif
