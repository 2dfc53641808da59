/* What the library knows about each kind of operation. The rows are in ir/ops.def. */
#ifndef SPMD_IR_OP_TABLE_H
#define SPMD_IR_OP_TABLE_H

#include <stdbool.h>
#include <stddef.h>

/* clang-format off */
enum op_kind {
    OP_UNKNOWN,
#define OP(id, ...) OP_##id,
#define SPMD_OP(id, ...) OP_##id,
#include "ir/ops.def"
#undef OP
#undef SPMD_OP
    OP_KIND_COUNT
};
/* clang-format on */

/* Operations of one class share a custom form, and the shape that the validity check demands. */
enum op_syntax {
    SYNTAX_GENERIC, /* No custom form. */
    SYNTAX_SPMD,    /* The short form. */
    SYNTAX_MODULE,
    SYNTAX_CONVERSION_CAST,
    SYNTAX_FUNC,
    SYNTAX_YIELD,
    SYNTAX_CALL,
    SYNTAX_CALL_INDIRECT,
    SYNTAX_SYMBOL_ADDRESS,
    SYNTAX_BRANCH,
    SYNTAX_COND_BRANCH,
    SYNTAX_SWITCH,
    SYNTAX_ASSERT,
    SYNTAX_IF,
    SYNTAX_FOR,
    SYNTAX_WHILE,
    SYNTAX_INDEX_SWITCH,
    SYNTAX_PARALLEL,
    SYNTAX_EXECUTE_REGION,
    SYNTAX_CONDITION,
    SYNTAX_REDUCE,
    SYNTAX_REDUCE_RETURN,
    SYNTAX_SECTIONS,
    SYNTAX_THREAD_REGION,
    SYNTAX_ATOMIC_REGION,
    SYNTAX_NEW_EVENT,
    SYNTAX_EVENT,
    SYNTAX_TASK_CREATE,
    SYNTAX_TASK_REDUCTION,
    SYNTAX_TASK_SUBMIT,
    SYNTAX_TASK_TILE,
    SYNTAX_TASK_DATA,
    SYNTAX_CONSTANT,
    SYNTAX_INTEGER_BINARY,
    SYNTAX_ADD_EXTENDED,
    SYNTAX_MULTIPLY_EXTENDED,
    SYNTAX_FLOAT_BINARY,
    SYNTAX_FLOAT_UNARY,
    SYNTAX_COMPARE,
    SYNTAX_SELECT,
    SYNTAX_CAST,
    SYNTAX_FLOAT_TERNARY,
    SYNTAX_CLAMP,
    SYNTAX_SINCOS,
    SYNTAX_FLOAT_POWER,
    SYNTAX_FLOAT_TEST,
    SYNTAX_INTEGER_UNARY,
    SYNTAX_ALLOC,
    SYNTAX_DEALLOC,
    SYNTAX_LOAD,
    SYNTAX_STORE,
    SYNTAX_COPY,
    SYNTAX_DIM,
    SYNTAX_SUBVIEW,
    SYNTAX_VIEW,
    SYNTAX_REINTERPRET_CAST,
    SYNTAX_GLOBAL,
    SYNTAX_GET_GLOBAL,
    SYNTAX_LLVM_FUNC,
    SYNTAX_NULLARY,
    SYNTAX_LLVM_CALL,
    SYNTAX_LLVM_GLOBAL,
    SYNTAX_LLVM_CONSTANT,
    SYNTAX_TYPED_NULLARY,
    SYNTAX_LLVM_ALLOCA,
    SYNTAX_LLVM_LOAD,
    SYNTAX_LLVM_STORE,
    SYNTAX_LLVM_GEP,
    SYNTAX_LLVM_COMPARE,
    SYNTAX_LLVM_EXTRACT,
    SYNTAX_LLVM_INSERT,
    SYNTAX_REMOTE_LOAD,
    SYNTAX_REMOTE_STORE,
    SYNTAX_PRINT,
    SYNTAX_MPI,
    SYNTAX_MPI_CHECK,
    SYNTAX_MPI_CLASS,
};

enum op_trait {
    PURE = 1 << 0,          /* Touches no memory and has no effect but its results. */
    SCALAR = 1 << 1,        /* Arithmetic, whose meaning ir/evaluate.h gives. */
    VIEW = 1 << 2,          /* The result points into the same object as the first operand. */
    TERMINATOR = 1 << 3,    /* Stands at the end of a block, and only there. */
    ISOLATED = 1 << 4,      /* Its regions use no value from outside. */
    SYMBOL = 1 << 5,        /* Defines the symbol `sym_name`. */
    CALLS = 1 << 6,         /* Calls a function. */
    ENDS_PATH = 1 << 7,     /* Nothing after it runs, though it is no terminator. */
    COLLECTIVE = 1 << 8,    /* Every member of the communicator must call it. */
    SHARES_RESULT = 1 << 9, /* A collective that gives all members the same data. */
    MESSAGE = 1 << 10,      /* Sends or receives. */
    COMPLETES = 1 << 11,    /* Waits for requests or tests them. */
    REMOTE = 1 << 12,       /* Accesses partitioned global memory, or orders such accesses. */
    TASK = 1 << 13,         /* Belongs to the task dialect. */
};

struct spmd_op_info {
    const char *name;
    enum op_syntax syntax;
    unsigned traits;
    const char *properties;    /* The names that go in `<{...}>`, between spaces. */
    const char *operand_roles; /* NULL outside the spmd dialect. */
    const char *result_roles;
};

extern const struct spmd_op_info spmd_op_table[OP_KIND_COUNT];

/* Searches the whole table: callers with many names remember the answers. */
enum op_kind spmd_op_kind_named(const char *name, size_t length);
/* Whether the name starts like those of a dialect whose operations are all in the table. */
bool spmd_is_of_own_dialect(const char *name, size_t length);

#endif
