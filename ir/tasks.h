/* The parts of the operations of the task dialect. Their operands are:
 *
 *   create     comm, the size of each dimension, a tile's size in each; then those of the mapping
 *   reduction  data
 *   submit     for each parameter of the kernel a value, or data and its indices; [the rank]
 *   owner      data, its indices
 *   fetch      data, its indices, a memref
 *   wait, free data
 *
 * Data is a matrix or a vector. Sizes and indices are `index`, and ranks `i32`. */
#ifndef SPMD_IR_TASKS_H
#define SPMD_IR_TASKS_H

#include "ir/query.h"

/* The numbers in `modes` are part of the text format. */
enum access_mode {
    ACCESS_VALUE, /* No tile, but a number that the task gets a copy of. */
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_READ_WRITE,
    ACCESS_COMMUTE,
    ACCESS_REDUCE,
    ACCESS_MODE_COUNT,
};

enum tree_shape {
    TREE_BINOMIAL,
    TREE_CHAIN,
    TREE_FLAT,
    TREE_UNKNOWN,
};

extern const char *const spmd_access_mode_names[ACCESS_MODE_COUNT];

/* What a submission passes to one parameter of its kernel. */
struct task_argument {
    uint32_t parameter;
    enum access_mode mode;
    uint32_t operand; /* The position of the value, or of the data that the indices follow. */
};

/* For valid submissions. Past the last parameter, `operand` is the position of the rank. */
struct task_argument spmd_first_task_argument(const struct spmd_op *submission);
struct task_argument spmd_next_task_argument(const struct spmd_op *submission,
                                             struct task_argument argument);

#define FOR_EACH_TASK_ARGUMENT(argument, submission)                                               \
    for (struct task_argument argument = spmd_first_task_argument(submission);                     \
         (argument).parameter < op_attr(submission, "modes")->count;                               \
         (argument) = spmd_next_task_argument(submission, argument))

/* How many operands stand before the rank. */
uint32_t spmd_count_kernel_operands(const struct spmd_op *submission);
/* The rank that a submission names, or NULL. */
struct spmd_value *spmd_task_rank(const struct spmd_op *submission);
enum tree_shape spmd_tree_of(const struct spmd_op *creation);
/* The function in the attribute `kernel`, `owner`, `init` or `combine`, or NULL without it. */
struct spmd_op *spmd_task_function(const struct spmd_module *module, const struct spmd_op *op,
                                   const char *attribute);
/* Whether the type, which may be NULL, can be the element of a matrix or a vector. */
bool spmd_may_be_tiled(const struct spmd_type *element);

/* The number of indices of a tile, and of an element in it. */
static inline uint32_t tiled_rank(const struct spmd_type *data)
{
    return data->handle == HANDLE_MATRIX ? 2 : 1;
}

static inline bool mode_writes(enum access_mode mode)
{
    return mode >= ACCESS_WRITE;
}

#endif
