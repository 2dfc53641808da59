/* The operands and results of `spmd` operations, by role.
 *
 * In memory an operation has all its results, also those that the short form left out; the request
 * is there exactly when `isBlocking` is false. Operands stay as written: a trailing stream or
 * configuration may be absent, and so may the count and datatype where there is only one count. */
#ifndef SPMD_IR_SPMD_OPS_H
#define SPMD_IR_SPMD_OPS_H

#include "ir/ir.h"

/* The letters of the role strings in ir/ops.def. */
enum role {
    ROLE_COMM = 'c',
    ROLE_SEND = 's', /* A buffer that is read. */
    ROLE_RECV = 'r', /* A buffer that is written. */
    ROLE_BUFFER = 'B',
    ROLE_COUNT = 'n', /* i64. The only count, or that of the send side. */
    ROLE_DATATYPE = 'd',
    ROLE_RECV_COUNT = 'N',
    ROLE_RECV_DATATYPE = 'D',
    ROLE_REDUCE_OP = 'o',
    ROLE_ROOT = 'R', /* i32, as are those down to ROLE_INTEGER. */
    ROLE_PEER = 'p',
    ROLE_TAG = 't',
    ROLE_RECV_PEER = 'P',
    ROLE_RECV_TAG = 'T',
    ROLE_COLOUR = 'k',
    ROLE_KEY = 'K',
    ROLE_START = 'a',
    ROLE_STRIDE = 'b',
    ROLE_TEAM_SIZE = 'z',
    ROLE_EXIT_CODE = 'x',
    ROLE_REQUEST_COUNT = 'l',
    ROLE_INTEGER = 'i', /* A rank, size, position or number of things. */
    ROLE_BYTES = 'y',   /* i64 */
    ROLE_FLAG = 'f',    /* i1 */
    ROLE_SECONDS = 'w', /* f64 */
    ROLE_REQUEST = 'q',
    ROLE_STATUS = 'u',
    ROLE_REQUESTS = 'Q', /* A buffer of requests. Those that complete become null. */
    ROLE_STATUSES = 'U', /* A buffer of statuses, or a null pointer for none. */
    ROLE_INDICES = 'I',  /* A buffer of i32. */
    ROLE_STREAM = 'm',
    ROLE_CONFIG = 'g',
    ROLE_ERROR = 'e',
    ROLE_COUNTS = 'v', /* A buffer with an i32 for each process, as are the next three. */
    ROLE_DISPLACEMENTS = 'j',
    ROLE_RECV_COUNTS = 'V',
    ROLE_RECV_DISPLACEMENTS = 'J',
    ROLE_DATATYPES = 'Y', /* A buffer of datatypes, as is the next. */
    ROLE_RECV_DATATYPES = 'Z',
    ROLE_GROUP = 'G',
    ROLE_NUMBER = 'M',   /* i64 */
    ROLE_INTEGERS = 'A', /* A buffer of i32 that is read. */
    ROLE_ANSWERS = 'O',  /* A buffer of i32 that is written. */
    ROLE_OFFSETS = 'L',  /* A buffer of i64 that is read. */
    ROLE_FUNCTION = 'F', /* A pointer to a function. */
    ROLE_HANDLE = 'H',   /* A communicator, group, datatype, operator or request. */
    ROLE_CODE = 'h',     /* An i32, or a pointer with that value; see ir/handle_codes.h. */
    ROLE_REMOTE = 'X',   /* A memref in #spmd.pgas. */
    ROLE_ELEMENT = 'E',  /* A value of that memref's element type. */
};

/* Special values, which are the IR's own whatever the library. */
enum {
    ANY_SOURCE = -1,
    ANY_TAG = -1,
    NULL_PEER = -2,
    /* The position or number that waitAny, waitSome and their tests give when no request is active,
     * testAny's position when none is complete, and the count of a status that holds no whole
     * number of elements. */
    NO_POSITION = -1,
};

/* X(enumerator, its `stringAttr`) */
#define REDUCE_OPERATORS(X)                                                                        \
    X(REDUCE_SUM, "SUM")                                                                           \
    X(REDUCE_PROD, "PROD")                                                                         \
    X(REDUCE_MIN, "MIN")                                                                           \
    X(REDUCE_MAX, "MAX")                                                                           \
    X(REDUCE_LAND, "LAND")                                                                         \
    X(REDUCE_LOR, "LOR")                                                                           \
    X(REDUCE_LXOR, "LXOR")                                                                         \
    X(REDUCE_BAND, "BAND")                                                                         \
    X(REDUCE_BOR, "BOR")                                                                           \
    X(REDUCE_BXOR, "BXOR")                                                                         \
    X(REDUCE_MINLOC, "MINLOC")                                                                     \
    X(REDUCE_MAXLOC, "MAXLOC")

/* clang-format off */
enum reduce_operator {
#define X(enumerator, name) enumerator,
    REDUCE_OPERATORS(X)
#undef X
    REDUCE_UNKNOWN
};
/* clang-format on */

/* The attribute in which a converted operation keeps the name that the user wrote, as a string. */
#define SOURCE_NAME "spmd.source_name"

/* Whose rules a programming model follows. */
enum model_rules {
    RULES_MPI,
    RULES_SHMEM,
    RULES_NCCL,
};

static inline bool op_is_spmd(const struct spmd_op *op)
{
    return spmd_op_table[op->kind].syntax == SYNTAX_SPMD;
}

/* These take valid operations of any dialect, and return NULL where the role is absent. */
struct spmd_value *spmd_operand_for(const struct spmd_op *op, enum role role);
struct spmd_value *spmd_result_for(const struct spmd_op *op, enum role role);
/* The role of an operand or a result, or 0 past the last that the operation can have. These two
 * take any `spmd` operation whose operand types are set, so the validity check can use them. */
enum role spmd_operand_role(const struct spmd_op *op, uint32_t index);
enum role spmd_result_role(const struct spmd_op *op, uint32_t index);
/* The memref that gives count and datatype where they are left out; otherwise NULL. */
struct spmd_value *spmd_measuring_buffer(const struct spmd_op *op);
/* The one type that the role allows, or NULL where there are several. */
const struct spmd_type *spmd_role_type(struct spmd_context *context, enum role role);
/* The same question, for the role of a result. */
static inline bool role_has_one_type(enum role role)
{
    return role != ROLE_BUFFER && role != ROLE_HANDLE && role != ROLE_CODE && role != ROLE_ELEMENT;
}

bool spmd_is_blocking(const struct spmd_op *op);
/* Whether the operation has a property of this name that is true. */
bool spmd_has_flag(const struct spmd_op *op, const char *name);
/* Collectives match only if these are equal. NULL for the plain operation. */
const struct spmd_string *spmd_variant_of(const struct spmd_op *op);
uint32_t spmd_model_of(const struct spmd_op *op);
/* Fills in the rules of each of the MAX_MODELS models. Walks the module. */
void spmd_find_model_rules(const struct spmd_module *module, enum model_rules *rules);
/* The operator of a constReduceOp. */
enum reduce_operator spmd_reduce_operator_of(const struct spmd_op *op);
const char *spmd_reduce_operator_name(enum reduce_operator reduction);

#endif
