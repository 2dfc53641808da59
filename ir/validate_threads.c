/* The rules of the par dialect, and of the schedules of parallel loops and sections. */
#include "ir/validator.h"

#include "ir/threads.h"

bool spmd_check_schedule(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_attr *chunk = op_attr(op, CHUNK_ATTRIBUTE);
    enum schedule schedule = spmd_schedule_of(op);
    if (schedule == SCHEDULE_UNKNOWN)
        return spmd_refuse(validator, op,
                           "needs '" SCHEDULE_ATTRIBUTE "' to be \"default\", \"static\", "
                           "\"dynamic\" or \"speculative\"");
    if (chunk && (chunk->kind != ATTR_INTEGER || chunk->integer < 1 || chunk->integer > INT32_MAX))
        return spmd_refuse(validator, op, "needs '" CHUNK_ATTRIBUTE "' to be from 1 to %d",
                           INT32_MAX);
    return !chunk || schedule == SCHEDULE_STATIC || schedule == SCHEDULE_DYNAMIC ||
           spmd_refuse(validator, op,
                       "needs a static or dynamic schedule to have a '" CHUNK_ATTRIBUTE "'");
}

bool spmd_check_thread_regions(struct validator *validator, const struct spmd_op *op)
{
    if (!op->region_count)
        return spmd_refuse(validator, op, "needs at least one region");
    for (uint32_t i = 0; i < op->region_count; i++)
        if (!spmd_check_plain_body(validator, op, i))
            return false;
    return op->kind != OP_SECTIONS || spmd_check_schedule(validator, op);
}

bool spmd_check_event(struct validator *validator, const struct spmd_op *op)
{
    const struct spmd_type *event = spmd_handle_type(validator->context, HANDLE_EVENT);
    const struct spmd_type *operand = op_operand(op, 0)->type;
    if (op->kind != OP_NEW_EVENT)
        return spmd_expect_type(validator, op, "an operand", operand, event);
    return spmd_expect_type(validator, op, "a count", operand,
                            spmd_integer_type(validator->context, 32)) &&
           spmd_expect_type(validator, op, "a result", op_result(op, 0)->type, event);
}
