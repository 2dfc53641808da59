#include "ir/threads.h"

enum schedule spmd_schedule_of(const struct spmd_op *op)
{
    static const char *const names[] = {[SCHEDULE_DEFAULT] = "default",
                                        [SCHEDULE_STATIC] = "static",
                                        [SCHEDULE_DYNAMIC] = "dynamic",
                                        [SCHEDULE_SPECULATIVE] = "speculative"};
    const struct spmd_attr *name = op_attr(op, SCHEDULE_ATTRIBUTE);
    if (!name)
        return SCHEDULE_DEFAULT;
    for (size_t i = 0; name->kind == ATTR_STRING && i < COUNT_OF(names); i++)
        if (string_is(name->text, names[i]))
            return (enum schedule)i;
    return SCHEDULE_UNKNOWN;
}

bool spmd_starts_threads(const struct spmd_op *op)
{
    return op->kind == OP_SPAWN || ((op->kind == OP_PARALLEL || op->kind == OP_SECTIONS) &&
                                    spmd_schedule_of(op) != SCHEDULE_SPECULATIVE);
}
