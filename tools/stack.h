/* A stack on which the library can follow an `else if` chain of a hundred thousand arms. */
#ifndef SPMD_TOOLS_STACK_H
#define SPMD_TOOLS_STACK_H

#include <stddef.h>
#include <sys/resource.h>

/* Is told the size of its stack, and returns an exit status. */
typedef int stack_work(void *user, size_t stack_size);

/* Runs `work` on a thread that gets every signal, or on this one if the system refuses that. */
int run_on_large_stack(stack_work *work, void *user);
/* Runs it on this thread, unless its stack has been made smaller than is usual. */
int run_on_ordinary_stack(stack_work *work, void *user);
/* Gives such a stack to the children that start next. Returns the limit to restore after them. */
struct rlimit enlarge_child_stacks(void);

#endif
