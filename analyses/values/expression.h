/* Symbolic values.
 *
 * An expression stands for one value on each process. All but symbols and seeds are interned, so
 * that on any one process the same expression is the same value. Whether processes agree on it is
 * a question about the graph, which analyses/values/uniformity.h answers afterwards. */
#ifndef SPMD_ANALYSES_VALUES_EXPRESSION_H
#define SPMD_ANALYSES_VALUES_EXPRESSION_H

#include "analyses/values/targets.h"
#include "ir/evaluate.h"

/* Proofs hold up to this many processes. It lets sums of ranks be reasoned about without wrapping.
 */
enum {
    MAX_PROCESSES = 1 << 24,
};

#define EXCLUDES_OTHERS (UINT64_C(1) << 63)

enum expr_kind {
    EXPR_CONSTANT,  /* number; unless it is an integer, data tells what kind of thing it is */
    EXPR_UNDEFINED, /* Memory that was never written. */
    EXPR_SCALAR,    /* tag is the operation, data its result type, number as packed below */
    EXPR_NOT,
    EXPR_SELECT,   /* condition, then, else. Also `and` and `or` of conditions. */
    EXPR_FUNCTION, /* Some function of the operands, which tag, number and data tell apart. */
    EXPR_POINTER,  /* base, offset in bytes */
    EXPR_VIEW,     /* A memref: base, offset, sizes, strides. */
    EXPR_INSERT,   /* whole, part, the part's size; number is the part's offset */
    EXPR_SLICE,    /* whole, the slice's size; number is its offset */
    EXPR_SYMBOL,   /* Unknown, but the same wherever its operands are. */
    EXPR_CARRIED,  /* first value, next value; data is the `struct cycle` that carries it */
    EXPR_SEED,     /* May differ on every process; tag is an `enum seed`, data the operation. */
    EXPR_COMM,     /* A communicator's name; data is its `struct comm`. */
    EXPR_RANK,     /* data is the group */
    EXPR_SIZE,     /* data is the group */
    EXPR_SHARED,   /* What a collective gave all of the group in data. The operand is a history. */
    EXPR_HISTORY,  /* Names the collectives that a process has called so far. */
};

enum seed {
    SEED_RECEIVED,
    SEED_COLLECTIVE,
    SEED_COMPLETION,
    SEED_EXTERNAL,
    SEED_UNKNOWN,
    SEED_INPUT,
    SEED_ADDRESS,
    SEED_UNINITIALISED,
    SEED_REMOTE,
    SEED_EXPOSED,
    SEED_RACE,
    SEED_REDUCTION,
    SEED_BLUR,
};

enum function_tag {
    FUNCTION_OF_OP, /* data is whatever identifies the computation */
    FUNCTION_READ,
    FUNCTION_UPDATE,
    FUNCTION_RETYPE,
    FUNCTION_VIEW_PART,
    FUNCTION_SAME_ADDRESS,
    FUNCTION_LAST_VALUE,
    FUNCTION_BOTH,
    FUNCTION_TRACE,
    FUNCTION_TUPLE,      /* Equal only where all of its operands are. */
    FUNCTION_ADDRESS,    /* A pointer as a number: the pointer, and a seed. */
    FUNCTION_DIFFERENCE, /* Of two pointers into one object. */
    FUNCTION_CODE,       /* Of the handle that is its operand. */
    FUNCTION_MEMBERS,    /* The group of the communicator whose size is its operand. */
    FUNCTION_DATATYPE,
    FUNCTION_LITERAL, /* data is its attribute. */
    FUNCTION_PRESENT, /* See analyses/flow/coarse.c. */
    FUNCTION_VARYING, /* See analyses/values/varying.h. */
};

/* The `number` of an EXPR_SCALAR holds the predicate in its low byte, and these. */
enum {
    SCALAR_PREDICATE = 0xff,
    SCALAR_NO_WRAP = 1 << 8,
    SCALAR_SECOND_RESULT = 1 << 9,
};

/* One execution of a loop or of a recursion. */
struct cycle {
    uint32_t first_id; /* Expressions from this one on were made inside. */
};

struct expr {
    uint8_t kind;
    uint8_t width;       /* Of an integer, or 0 for anything else. */
    uint8_t leaves;      /* How many constants it selects among, if it does nothing else; or 0. */
    bool is_handle;      /* A communicator, datatype or operator. */
    bool is_about_ranks; /* Arithmetic on a rank or a size. */
    /* Made from a seed or a rank, and from no colour: hardly any group will agree on it. */
    bool is_varying;
    uint16_t tag;
    bool assumed_true; /* See analyses/values/condition.h. */
    bool is_fleeting;  /* It is, or is computed from, a FUNCTION_PRESENT. */
    bool assumed_equal;
    bool is_misaligned; /* A shared result that members may get from different collectives. */
    uint32_t assumed_in;
    uint32_t id; /* In order of creation. */
    /* The id of the newest symbol or seed in it. If that is older than a loop, it is invariant. */
    uint32_t newest;
    uint32_t count;
    uint32_t mark; /* For walks, with spmd_new_mark(). */
    int64_t number;
    const void *data;
    int64_t low; /* The range of an integer, signed. */
    int64_t high;
    /* Bit n is set if the value is not n, and the last one if it is none above those or below 0. It
     * keeps the few values that an option may have, through memory and cycles. */
    uint64_t excluded;
    const struct targets *targets;   /* Where it may point. */
    const struct spmd_value *origin; /* The first value that it stood for. */
    /* The first few interned ones whose newest operand it is, linked through the second. */
    struct expr *users;
    struct expr *next_user;
    struct expr *operands[];
};

struct assumption;
struct fact;

/* The constants that have targets: three codes of communicators, and MPI_UNDEFINED. */
enum {
    POINTING_WORLD,
    POINTING_SELF,
    POINTING_NULL,
    POINTING_UNDEFINED,
    POINTING_COUNT,
};

struct pointing_number {
    int64_t number;
    const struct targets *targets;
};

/* Room that is used over and over. */
struct spare_list {
    void *items;
    size_t capacity;
};

struct expr_pool {
    struct spmd_arena *arena;
    struct spmd_context *context;
    struct spmd_set interned_leaves;
    struct spmd_set interned; /* Those that are not among the users of an operand. */
    uint32_t count;
    uint32_t marks;
    struct expr *undefined;
    struct expr *blur; /* The seed of all memory that is given up on. */
    struct pointing_number pointing[POINTING_COUNT];
    struct spare_list spare[2]; /* For the cells and layers of a merge. */
    struct spmd_map broadcasts; /* By the id of the data, and of the test for the root. */
    /* What holds on the path being followed. */
    uint32_t scope;
    VECTOR(struct assumption) assumptions;
    struct spmd_map equals;
    struct fact *facts;
};

/* What identifies an expression, and what follows from that. */
struct expr_parts {
    enum expr_kind kind;
    unsigned tag;
    uint32_t width;
    int64_t number;
    const void *data;
    struct expr *const *operands;
    uint32_t count;
    const struct targets *targets;
    bool is_handle;
    bool is_natural; /* An integer that is not negative. */
    uint64_t excluded;
    uint32_t newest; /* Of what `data` stands for. */
};

#define OPERANDS(...)                                                                              \
    .operands = (struct expr *const[]){__VA_ARGS__},                                               \
    .count = sizeof((struct expr *const[]){__VA_ARGS__}) / sizeof(struct expr *)

void spmd_open_pool(struct expr_pool *pool, struct spmd_arena *arena, struct spmd_context *context);
struct expr *spmd_intern_expr(struct expr_pool *pool, struct expr_parts parts);
/* An expression that is equal to no other. */
struct expr *spmd_fresh_expr(struct expr_pool *pool, struct expr_parts parts);
uint32_t spmd_new_mark(struct expr_pool *pool);

struct expr *spmd_integer_expr(struct expr_pool *pool, uint32_t width, int64_t value);
/* The same, or with a width of 0 a pointer that was made from the number. */
struct expr *spmd_bits_expr(struct expr_pool *pool, uint32_t width, int64_t value);
struct expr *spmd_seed_expr(struct expr_pool *pool, enum seed seed, const struct spmd_op *op,
                            uint32_t width, const struct targets *targets);
/* An expression that depends on both. Either may be NULL. */
struct expr *spmd_both(struct expr_pool *pool, struct expr *first, struct expr *second);
/* Parts with the width, targets, flags and excluded values that a merge of the two values
 * has. */
struct expr_parts spmd_merged_parts(struct expr_pool *pool, const struct expr *first,
                                    const struct expr *second);

static inline uint32_t tracked_width(const struct spmd_type *type)
{
    return type_is_integer_like(type) && type->width <= 64 ? type->width : 0;
}

static inline bool expr_is_integer(const struct expr *expr)
{
    return expr->kind == EXPR_CONSTANT && expr->width;
}

/* Zero bits, of whatever type. */
static inline bool expr_is_zero(const struct expr *expr)
{
    return expr->kind == EXPR_CONSTANT && !expr->number && !expr->data;
}

static inline bool expr_is_function(const struct expr *expr, enum function_tag tag)
{
    return expr->kind == EXPR_FUNCTION && expr->tag == tag;
}

static inline bool expr_is_scalar(const struct expr *expr, enum op_kind kind)
{
    return expr->kind == EXPR_SCALAR && expr->tag == kind;
}

#endif
