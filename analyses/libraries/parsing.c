/* strtok and getopt, which remember where they are. */
#include "analyses/libraries/calls.h"

/* The position is kept as the start of the string: the rest follows from what it holds. */
struct expr *spmd_follow_token(struct library_call *call)
{
    struct flow *flow = call->flow;
    uint32_t keeper = spmd_find_lettered(call->row, "k");
    struct access position = keeper < call->count ? word_at(call, argument_address(call, keeper), 0)
                                                  : word_at(call, flow->libc, SLOT_TOKEN);
    struct expr *start = spmd_load(&flow->memory, position);
    if (keeper) {
        struct expr *given = argument_address(call, 0);
        struct expr *is_null =
            spmd_same_address(flow->pool, given, spmd_integer_expr(flow->pool, 0, 0));
        start = spmd_select(flow->pool, is_null, start, given);
    }
    depend_on(call, start);
    if (start->targets) {
        struct access text = text_from(call, start);
        depend_on(call, spmd_load(&flow->memory, text));
        spmd_store(&flow->memory, text, call_output(call, 1));
    }
    /* The program can see a position that it keeps itself. */
    spmd_store(&flow->memory, position, keeper < call->count ? pointer_into(call, start) : start);
    return pointer_into(call, start);
}

static struct access variable_access(const struct library_call *call, const char *name,
                                     int64_t size)
{
    const struct spmd_op *global = symbol_named(call, name);
    return (struct access){global ? spmd_address_of_symbol(call->flow, global) : NULL, size, NULL,
                           call->op};
}

static void set_variable(const struct library_call *call, const char *name, int64_t size,
                         struct expr *value)
{
    struct access access = variable_access(call, name, size);
    if (access.address)
        spmd_store(&call->flow->memory, access, value);
}

void spmd_follow_option(struct library_call *call)
{
    struct flow *flow = call->flow;
    struct access index = variable_access(call, "optind", sizeof(int32_t));
    struct access state = word_at(call, flow->libc, SLOT_OPTION);
    if (index.address)
        depend_on(call, spmd_load(&flow->memory, index));
    depend_on(call, spmd_load(&flow->memory, state));
    struct expr *flags = call->count > 3 ? spmd_load(&flow->memory, spmd_argument_access(call, 3))
                                         : flow->pool->undefined;
    struct access arguments = spmd_argument_access(call, 1);
    struct expr *argument = spmd_load(&flow->memory, arguments);
    spmd_store(&flow->memory, state, call_output(call, 1));
    /* The arguments are put in another order, and a long option may set a flag. */
    spmd_store(&flow->memory, arguments,
               function_of(call, 2, argument, call->outcome, argument->targets));
    if (flags->targets)
        spmd_store(&flow->memory, (struct access){flags, sizeof(int32_t), flags, call->op},
                   call_output(call, 4));
    set_variable(call, "optarg", sizeof(int64_t), pointer_into(call, argument));
    set_variable(call, "optind", sizeof(int32_t), call_output(call, 2));
    set_variable(call, "optopt", sizeof(int32_t), call_output(call, 3));
}
