/* The 32-bit codes under which C programs keep handles in variables of their own.
 *
 * `spmd.toCode` gives a handle's code, and `spmd.fromCode` the handle again. Predefined handles
 * have fixed codes, so a code can stand in the initial value of a global. They are the numbers of
 * the MPICH ABI, whose constants therefore need no translation. 0 is a null handle of any kind. */
#ifndef SPMD_IR_HANDLE_CODES_H
#define SPMD_IR_HANDLE_CODES_H

#include "ir/spmd_ops.h"

/* Handles that a program makes have codes in this range. */
enum {
    FIRST_MADE_CODE = 0x60000000,
    LAST_MADE_CODE = 0x7fffffff,
};

enum code_meaning {
    CODE_NULL,
    CODE_WORLD, /* Of the model of the operation that reads the code, as is the next. */
    CODE_SELF,
    CODE_EMPTY,
    CODE_OPERATOR, /* The detail is an `enum reduce_operator`. */
    /* Datatypes, whose detail is a width N. */
    CODE_SIGNED,      /* iN */
    CODE_UNSIGNED,    /* uiN */
    CODE_FLOAT,       /* fN */
    CODE_COMPLEX,     /* !llvm.array<2 x fN> */
    CODE_SIGNED_PAIR, /* !llvm.struct<(iN, i32)>, for MINLOC and MAXLOC */
    CODE_FLOAT_PAIR,  /* !llvm.struct<(fN, i32)> */
    CODE_PACKED,      /* !llvm.array<1 x i8>: the output of `spmd.pack`, which matches any data. */
};

struct handle_code {
    const char *name;
    uint32_t code;
    enum handle_kind kind;
    enum code_meaning meaning;
    uint32_t detail;
};

/* The predefined handles; NULL past the last. */
const struct handle_code *spmd_handle_code_at(size_t index);
/* NULL unless the code is that of a predefined handle. */
const struct handle_code *spmd_find_handle_code(uint32_t code);
/* The first null code of that kind in ir/handle_codes.def. */
uint32_t spmd_null_code(enum handle_kind kind);
/* The `typeAttr` of a predefined datatype; NULL for any other handle. */
const struct spmd_type *spmd_type_of_code(struct spmd_context *context,
                                          const struct handle_code *code);
bool spmd_type_has_codes(const struct spmd_type *type);

#endif
