/* Library functions that follow pointers: through everything, or along the links of nodes. */
#include "analyses/libraries/calls.h"

/* Where loads of `size` bytes lead from the targets, and a value that depends on all of them.
 * A depth other than 0 limits the loads in a chain. */
static struct expr *close_over(const struct library_call *call, struct expr *seen,
                               const struct targets *targets, int64_t size, int64_t depth)
{
    struct flow *flow = call->flow;
    for (;;) {
        if (size == UNBOUNDED)
            targets = spmd_shift_targets(flow->arena, targets, ANY_OFFSET);
        struct expr *pointer = function_of(call, 2, seen, seen, targets);
        if (!targets)
            return pointer;
        flow->steps += targets->count;
        struct expr *held = spmd_load(
            &flow->memory, (struct access){pointer, size, flow->pool->undefined, call->op});
        const struct targets *wider = spmd_join_targets(flow->arena, targets, held->targets);
        if (!--depth || spmd_same_targets(wider, targets))
            return function_of(call, 3, seen, held, targets);
        targets = wider;
    }
}

struct expr *spmd_read_reachable(const struct library_call *call, struct expr *pointer,
                                 int64_t depth)
{
    return close_over(call, pointer, pointer->targets, UNBOUNDED, depth);
}

void spmd_write_reachable(const struct library_call *call, uint32_t index)
{
    struct flow *flow = call->flow;
    /* A kernel also reaches the memory whose address was copied to the device. */
    const struct targets *kept = spmd_all_escaped(&flow->memory, call->op);
    struct expr *start = argument_address(call, index);
    struct expr *all =
        close_over(call, start, spmd_join_targets(flow->arena, start->targets, kept), UNBOUNDED, 0);
    spmd_store(&flow->memory, (struct access){all, 1, flow->pool->undefined, call->op},
               call_output(call, index + 1));
}

static int64_t size_of_links(const struct library_call *call)
{
    return spmd_external_argument(call->row, spmd_find_lettered(call->row, "lL")).size;
}

struct expr *spmd_follow_links(const struct library_call *call)
{
    struct expr *seen = call->outcome;
    const struct targets *targets = NULL;
    for (uint32_t i = spmd_find_lettered(call->row, "lL"); i < call->count; i++) {
        struct expr *node = argument_address(call, i);
        seen = function_of(call, 0, seen, node, NULL);
        targets = spmd_join_targets(call->flow->arena, targets, node->targets);
    }
    return close_over(call, seen, targets, size_of_links(call), 0);
}

void spmd_change_links(const struct library_call *call)
{
    struct expr *node = spmd_follow_links(call);
    spmd_store(&call->flow->memory, (struct access){node, size_of_links(call), node, call->op},
               node);
}
