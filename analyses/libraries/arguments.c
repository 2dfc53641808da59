/* What the arguments of a library function point to. */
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
