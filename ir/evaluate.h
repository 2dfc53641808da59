/* The meaning of arithmetic, for folding, analysis and simulation alike.
 *
 * A scalar is 64 bits, encoded as in an attribute: an integer sign-extended from its width (so true
 * is -1), a float as the bits of a double. */
#ifndef SPMD_IR_EVALUATE_H
#define SPMD_IR_EVALUATE_H

#include "ir/ir.h"

/* The `predicate` of arith.cmpi and llvm.icmp. */
enum integer_predicate {
    CMP_EQ,
    CMP_NE,
    CMP_SLT,
    CMP_SLE,
    CMP_SGT,
    CMP_SGE,
    CMP_ULT,
    CMP_ULE,
    CMP_UGT,
    CMP_UGE,
};

/* The `predicate` of arith.cmpf. */
enum float_predicate {
    FCMP_FALSE,
    FCMP_OEQ,
    FCMP_OGT,
    FCMP_OGE,
    FCMP_OLT,
    FCMP_OLE,
    FCMP_ONE,
    FCMP_ORD,
    FCMP_UEQ,
    FCMP_UGT,
    FCMP_UGE,
    FCMP_ULT,
    FCMP_ULE,
    FCMP_UNE,
    FCMP_UNO,
    FCMP_TRUE,
};

/* An operation with the SCALAR trait, decoded once so that it can be evaluated often. */
struct scalar_op {
    enum op_kind kind;
    int predicate; /* Of a comparison; or the rounding mode of arith.truncf. */
    const struct spmd_type *operand_type; /* Of the first operand. */
    const struct spmd_type *result_type;  /* Of the first result. */
};

enum evaluation {
    EVALUATED,
    EVALUATED_POISON,      /* Such as too long a shift: harmless until used. The results are 0. */
    EVALUATED_UNDEFINED,   /* Such as a division by zero. */
    EVALUATED_UNSUPPORTED, /* A type other than f32, f64 and integers of up to 64 bits. */
};

struct scalar_op spmd_decode_scalar(const struct spmd_op *op);
/* Reads up to three operands and writes up to two results. Overflow flags are ignored: it wraps. */
enum evaluation spmd_evaluate(const struct scalar_op *op, const int64_t *operands,
                              int64_t *results);

#endif
