/* What the files that follow calls of known library functions share. */
#ifndef SPMD_ANALYSES_LIBRARIES_CALLS_H
#define SPMD_ANALYSES_LIBRARIES_CALLS_H

#include "analyses/externals.h"
#include "analyses/flow/state.h"

struct library_call {
    struct flow *flow;
    const struct spmd_op *op;
    const struct spmd_op *declaration;
    const struct external *row;
    uint32_t first;
    uint32_t count;
    struct expr *bytes;   /* The product of its 'n' arguments, or NULL. */
    struct expr *outcome; /* What its outputs are functions of. */
};

/* Where libc's hidden state is kept, in words. */
enum hidden_slot {
    SLOT_RANDOM,
    SLOT_RAND48,
    SLOT_ENVIRONMENT,
    SLOT_DIRECTORY,
    SLOT_DESCRIPTORS,
    SLOT_ERRNO,
    SLOT_TOKEN,
    SLOT_OPTION,
};

/* arguments.c */
/* The memory of an argument, as its letter bounds it. Only some of it may be touched. */
struct access spmd_argument_access(const struct library_call *call, uint32_t index);
/* False if an address is passed as an integer, or a system call may do anything. */
bool spmd_row_describes(const struct library_call *call);
/* The string that an argument points to, or "" if that is not a constant. */
const char *spmd_constant_text(const struct library_call *call, uint32_t index);

/* strings.c */
/* A value that decides the argument's bytes up to the first null character. */
struct expr *spmd_read_string(const struct library_call *call, uint32_t index);
/* To be called when the call has stored `text` through an argument. */
void spmd_note_string(const struct library_call *call, uint32_t index, struct expr *text);

/* reach.c */
/* A value that depends on all that can be reached from a pointer, by `depth` loads unless that is
 * 0. */
struct expr *spmd_read_reachable(const struct library_call *call, struct expr *pointer,
                                 int64_t depth);
void spmd_write_reachable(const struct library_call *call, uint32_t index);
/* A pointer to any node that the call's 'l' and 'L' arguments lead to. */
struct expr *spmd_follow_links(const struct library_call *call);
void spmd_change_links(const struct library_call *call);

/* callbacks.c */
/* Adds to the outcome what the 'g' argument can see. False if that function may do more. */
bool spmd_consult_callback(struct library_call *call, uint32_t index);
void spmd_register_callback(const struct library_call *call, uint32_t index);
/* False if the threads' function cannot be followed. */
bool spmd_follow_fork(const struct library_call *call);
void spmd_follow_join(const struct library_call *call);

/* parsing.c */
struct expr *spmd_follow_token(struct library_call *call);
void spmd_follow_option(struct library_call *call);

/* cxx_objects.c */
struct expr *spmd_data_of_object(const struct library_call *call, uint32_t index);
struct expr *spmd_read_cxx_object(const struct library_call *call, uint32_t index);
void spmd_write_cxx_object(const struct library_call *call, uint32_t index, char letter);

static inline const struct spmd_value *call_argument(const struct library_call *call,
                                                     uint32_t index)
{
    return op_operand(call->op, call->first + index);
}

static inline struct expr *argument_address(const struct library_call *call, uint32_t index)
{
    return spmd_buffer_address(call->flow, call_argument(call, index));
}

static inline char letter_of(const struct library_call *call, uint32_t index)
{
    return spmd_external_argument(call->row, index).letter;
}

static inline struct expr *function_of(const struct library_call *call, int64_t which,
                                       struct expr *first, struct expr *second,
                                       const struct targets *targets)
{
    return spmd_intern_expr(call->flow->pool, (struct expr_parts){.kind = EXPR_FUNCTION,
                                                                  .data = call->declaration,
                                                                  .number = which,
                                                                  .targets = targets,
                                                                  OPERANDS(first, second)});
}

static inline void depend_on(struct library_call *call, struct expr *input)
{
    call->outcome = function_of(call, 0, call->outcome, input, NULL);
}

/* 0 is the result, and the arguments count from 1. */
static inline struct expr *call_output(const struct library_call *call, int64_t which)
{
    return function_of(call, -1 - which, call->outcome, call->outcome, NULL);
}

static inline struct expr *pointer_into(const struct library_call *call, struct expr *pointer)
{
    return function_of(call, 1, pointer, call->outcome,
                       spmd_shift_targets(call->flow->arena, pointer->targets, ANY_OFFSET));
}

/* A pointer to memory of the library's, or to any that the program has given away. */
static inline struct expr *outside_pointer(const struct library_call *call)
{
    return spmd_seed_expr(call->flow->pool, SEED_EXTERNAL, call->op, 0,
                          call->flow->memory.outside->start);
}

/* Some of the memory from an address on. */
static inline struct access text_from(const struct library_call *call, struct expr *address)
{
    return (struct access){address, UNBOUNDED, call->flow->pool->undefined, call->op};
}

/* The word at an offset from an address. */
static inline struct access word_at(const struct library_call *call, struct expr *address,
                                    int64_t word)
{
    struct expr_pool *pool = call->flow->pool;
    struct expr *offset = spmd_integer_expr(pool, 64, word * (int64_t)sizeof(int64_t));
    return (struct access){spmd_offset_pointer(pool, address, offset), sizeof(int64_t), NULL,
                           call->op};
}

static inline const struct spmd_op *symbol_named(const struct library_call *call, const char *name)
{
    const struct spmd_module *module = call->flow->module;
    return spmd_find_symbol(module, intern_string(module->context, name));
}

#endif
