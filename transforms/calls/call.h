/* The description of a library by rows, and the state of the conversion of one call.
 *
 * A conversion builds before the call and need not check its arguments first: a helper that meets
 * one of the wrong type marks the call unfit and goes on with a stand-in. All that was built for an
 * unfit call is erased again, and so are pure operations that end up unused. */
#ifndef SPMD_TRANSFORMS_CALLS_CALL_H
#define SPMD_TRANSFORMS_CALLS_CALL_H

#include "ir/ancestors.h"
#include "ir/builder.h"
#include "ir/handle_codes.h"
#include "ir/spmd_ops.h"

enum {
    MAX_CALL_ARGUMENTS = 16,
    ROLE_LIMIT = 128,
};

struct call;

/* `arguments` has a word for each argument of the C function, made of the letters of `enum role`:
 *
 *   n    the operand of that role. Of several with one role, the words give them in order
 *   sr   both of these operands
 *   >i   points to where that result goes. With `>q` the operation is not blocking
 *   &q   points to a handle, which is the operand
 *   *c   the same, and the handle then becomes null
 *   -    is not looked at, or only by `convert`
 *
 * A last word such as `=i` is no argument, but the result that the function returns. Any other
 * function returns 0, which means success. A communicator that no word gives is the world. */
struct call_row { /* NOLINT(clang-analyzer-optin.performance.Padding): in the order of reading. */
    const char *name;
    enum op_kind
        kind; /* OP_UNKNOWN for none: the call only succeeds, unless `convert` does more. */
    const char *arguments;
    const char *attributes; /* Words: `name` for a flag that is true, or `name=text`; or NULL. */
    void (*convert)(struct call *call); /* NULL for spmd_convert_row(). */
    unsigned flags;                     /* The library's own. */
    const void *detail;                 /* The library's own. */
};

/* The conversion of the calls of one library. */
struct conversion {
    struct spmd_module *module;
    struct spmd_context *context;
    struct spmd_arena *arena; /* Lives as long as the conversion. */
    const struct call_library *library;
    uint32_t model;
    const struct spmd_type *code_type; /* What C keeps a handle in; a pointer at first. */
    struct ancestor_search stack_owners;
    void *state;                    /* The library's own. */
    VECTOR(struct call_site) sites; /* The calls that have a row. */
    VECTOR(struct spmd_op *) leftovers;
    struct spmd_map orphans; /* The names of declarations that have lost a use. */
    bool has_failed;         /* An error has been added to the context. */
};

struct call_site {
    struct spmd_op *op;
    const struct call_row *row;
};

struct call_library {
    enum model_rules rules;
    bool has_no_model; /* Its operations belong to model 0, whichever library that is. */
    /* NULL if the function is not converted. May make the row in the conversion's arena. */
    const struct call_row *(*find)(struct conversion *conversion, const char *name);
    /* The rest may be NULL. This one runs before the first call is converted, and returns false
     * after adding an error to the context. */
    bool (*prepare)(struct conversion *conversion);
    /* The operand for an argument, or NULL to have spmd_plain_operand() make it. */
    struct spmd_value *(*operand)(struct call *call, enum role role, struct spmd_value *argument);
    /* The C value for a result, or NULL for the plain conversion. */
    struct spmd_value *(*result)(struct call *call, enum role role, struct spmd_value *result);
};

extern const struct call_library spmd_mpi_library;
extern const struct call_library spmd_shmem_library;
extern const struct call_library spmd_nccl_library;
extern const struct call_library spmd_annotation_library;

struct call {
    struct conversion *conversion;
    struct spmd_context *context;
    struct ir_builder builder;
    struct spmd_op *op;
    const struct call_row *row;
    const struct spmd_string *name;
    /* A `convert` function may change the rest. */
    struct spmd_value *arguments[MAX_CALL_ARGUMENTS];
    struct spmd_value *given[ROLE_LIMIT]; /* Finished operands, which go before the row's words. */
    const struct spmd_attr *attributes;   /* Of the row's operation. */
    const struct spmd_type *code_type;    /* Of handles that are read from memory or given back. */
    struct spmd_value *returned;          /* NULL for 0. It is cast to the call's type. */
    bool is_unfit;
    bool stays; /* For its effects on memory, before what was built. */
};

/* ---- row.c ---- */

const struct call_row *spmd_find_row(const struct call_row *rows, size_t count, const char *name);
uint32_t spmd_count_row_arguments(const struct call_row *row);
/* The first argument whose word has this prefix, which may be 0, and role; or -1 and NULL. */
int spmd_find_row_argument(const struct call_row *row, char prefix, enum role role);
struct spmd_value **spmd_argument_for(struct call *call, char prefix, enum role role);
/* An argument as an operand, and a result as a C value, by way of the library's functions. */
struct spmd_value *spmd_to_operand(struct call *call, enum role role, struct spmd_value *argument);
struct spmd_value *spmd_from_result(struct call *call, enum role role, struct spmd_value *result);
/* Integers are resized, buffers become pointers, handles are decoded, and a flag is "not 0". */
struct spmd_value *spmd_plain_operand(struct call *call, enum role role,
                                      struct spmd_value *argument);
/* Builds the row's operation and does what its words say. NULL for a row without an operation. */
struct spmd_op *spmd_convert_row(struct call *call);
/* Sets an attribute of the row's operation: a string, or a flag. */
void spmd_set_call_text(struct call *call, const char *name, const char *text);
void spmd_set_call_flag(struct call *call, const char *name, bool value);
/* Marks the row's `init` if the level may let other threads than the first call the library. */
void spmd_note_thread_level(struct call *call, const struct spmd_value *level);

/* ---- handles.c ---- */

/* From a code, which is an integer, a pointer or a memref. */
struct spmd_value *spmd_decode_handle(struct call *call, enum handle_kind kind,
                                      struct spmd_value *code);
struct spmd_value *spmd_encode_handle(struct call *call, struct spmd_value *handle);
/* The operation that a predefined handle has to itself, such as commWorld; otherwise NULL. */
struct spmd_value *spmd_predefined_handle(struct call *call, enum handle_kind kind, uint32_t code);
struct spmd_value *spmd_make_datatype(struct call *call, const struct spmd_type *element);
struct spmd_value *spmd_make_operator(struct call *call, enum reduce_operator reduction);

/* ---- convert.c ---- */

/* Without a row or arguments, so it also serves to build before any other operation. */
struct call spmd_start_call(struct conversion *conversion, struct spmd_op *op);
/* Erases an operation whose results are unused, and later what only it has used. */
void spmd_discard_op(struct conversion *conversion, struct spmd_op *op);
/* Erases those of the conversion's leftovers that have no effect and no use. */
void spmd_erase_leftovers(struct conversion *conversion);

#endif
