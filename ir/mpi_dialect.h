/* MLIR's `mpi` dialect: the signatures of its operations, its types and its two enumerations. */
#ifndef SPMD_IR_MPI_DIALECT_H
#define SPMD_IR_MPI_DIALECT_H

#include "ir/spmd_ops.h"

/* Operands and results have the roles of ir/spmd_ops.h, with ROLE_ERROR for an `!mpi.retval`. */
struct mpi_signature {
    /* A communicator at the end may be left out, as in LLVM 19, and is then the world. */
    const char *operands;
    /* An `!mpi.retval` comes first, and is optional where the operation has a counterpart. */
    const char *results;
    enum op_kind counterpart; /* The `spmd` operation that does the same, or OP_UNKNOWN. */
};

/* NULL for an operation of another dialect. */
const struct mpi_signature *spmd_mpi_signature_of(enum op_kind kind);

static inline bool mpi_may_omit_comm(const struct mpi_signature *signature)
{
    size_t count = strlen(signature->operands);
    return count && signature->operands[count - 1] == ROLE_COMM;
}

/* The number of operand types in the custom form. With any, the result types follow an arrow. */
uint32_t spmd_count_written_mpi_types(const struct mpi_signature *signature);

/* The dialect's types are opaque. This gives the name of a role's, or NULL if it has none. */
const char *spmd_mpi_type_name(enum role role);
/* The role that a type of the dialect stands for, or 0 for any other type. */
enum role spmd_mpi_type_role(const struct spmd_type *type);
/* The roles that have a type. */
#define MPI_TYPE_ROLES "cequ"

enum {
    MPI_SUCCESS_CLASS = 0,
    MPI_ERROR_CLASS_COUNT = 63,
    MPI_OPERATOR_COUNT = 14,
};

/* Both in the order of MLIR's numbers. */
extern const char *const spmd_mpi_error_classes[MPI_ERROR_CLASS_COUNT];
extern const char *const spmd_mpi_operators[MPI_OPERATOR_COUNT];

/* The number of the class in an `#mpi.errclass<...>`, or -1 for any other attribute. */
int spmd_mpi_error_class_of(const struct spmd_attr *attr);

#endif
