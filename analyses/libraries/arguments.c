/* What the arguments of a library function point to, and whether its row can speak of them. */
#include "analyses/libraries/calls.h"

const char *spmd_constant_text(const struct library_call *call, uint32_t index)
{
    const struct object *object =
        index < call->count ? spmd_sole_object(&call->flow->memory, argument_address(call, index))
                            : NULL;
    const struct spmd_attr *text =
        object && object->is_constant && object->op ? op_attr(object->op, "value") : NULL;
    return text && text->kind == ATTR_STRING ? text->text->text : "";
}

struct access spmd_argument_access(const struct library_call *call, uint32_t index)
{
    struct flow *flow = call->flow;
    const struct spmd_value *value = call_argument(call, index);
    struct external_argument argument = spmd_external_argument(call->row, index);
    if (argument.letter == 'c') {
        uint32_t first = spmd_find_lettered(call->row, "c");
        argument.size = spmd_conversion_size(spmd_constant_text(call, first - 1), index - first);
    }
    struct expr *bytes = argument.size ? spmd_integer_expr(flow->pool, 64, argument.size)
                         : strchr("RWU", argument.letter) ? call->bytes
                                                          : NULL;
    struct access access = spmd_buffer_access(flow, value, bytes, call->op);
    access.extent = bytes ? bytes : flow->pool->undefined;
    return access;
}

/* Linux's numbers on x86-64 and on AArch64. Each is harmless on the other processor too. */
static bool is_harmless_system_call(const struct expr *number)
{
    static const int64_t harmless[][2] = {
        {39, 172},  /* getpid */
        {186, 178}, /* gettid */
        {204, 123}, /* sched_getaffinity */
        {237, 235}, /* mbind */
        {238, 237}, /* set_mempolicy */
        {239, 236}, /* get_mempolicy */
        {279, 239}, /* move_pages */
        {298, 241}, /* perf_event_open */
        {309, 168}, /* getcpu */
    };
    for (size_t i = 0; i < COUNT_OF(harmless) && expr_is_integer(number); i++)
        if (number->number == harmless[i][0] || number->number == harmless[i][1])
            return true;
    return false;
}

bool spmd_row_describes(const struct library_call *call)
{
    for (uint32_t i = 0; i < call->count; i++) {
        const struct spmd_value *argument = call_argument(call, i);
        if (letter_of(call, i) == 'D' && !type_is_buffer(argument->type) &&
            spmd_expr_of(call->flow, argument)->targets)
            return false;
    }
    return !(call->row->flags & SYSTEM_CALL) ||
           is_harmless_system_call(spmd_expr_of(call->flow, call_argument(call, 0)));
}
