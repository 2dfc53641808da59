/* Kernels: functions with loops that touch no memory but their dense memref arguments.
 *
 * Memrefs may overlap, so after each store a C compiler would load everything again. A kernel tests
 * its arguments on entry, and if they lie apart runs its body behind `restrict` pointers. Compilers
 * heed `restrict` only on parameters, which is why this takes functions of its own. */
#ifndef SPMD_LOWERING_KERNELS_H
#define SPMD_LOWERING_KERNELS_H

#include "lowering/emitter.h"

/* The tests on entry grow with its square. */
enum {
    MOST_KERNEL_BUFFERS = 8
};

struct kernel {
    struct kernel_buffer {
        const struct spmd_value *memref;
        bool is_written;
    } buffers[MOST_KERNEL_BUFFERS];
    uint32_t buffer_count;
};

/* Whether the function is a kernel that writes one buffer and uses another. */
bool spmd_find_kernel(const struct spmd_op *function, struct kernel *kernel);
/* The same for a loop on threads, whose buffers must be among the open variables. */
bool spmd_find_loop_kernel(const struct emitter *emitter, const struct spmd_op *loop,
                           struct kernel *kernel);
/* The condition that no written buffer overlaps any other. */
const char *spmd_spell_apartness(struct emitter *emitter, const struct kernel *kernel);

#endif
