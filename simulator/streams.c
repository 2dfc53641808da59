/* Streams: the order of the operations on one, and waiting for them. */
#include "simulator/actions.h"
#include "simulator/communication.h"

void spmd_run_cast_stream(struct process *process, struct step *step)
{
    *results_of(process, step) = *operand_of(process, step, 0);
}

bool spmd_read_stream(struct process *process, int64_t *stream)
{
    const struct cell *operand = spmd_find_role(process, process->current, ROLE_STREAM);
    if (!operand)
        return false;
    /* A stream is named by its handle, or by the variable that holds that. */
    const struct object *holder = spmd_object_at(process, operand->bits);
    *stream = holder && holder->size >= 8 && !holder->is_dead
                  ? spmd_load_integer(process, *operand, 8).bits
                  : operand->bits;
    return true;
}

bool spmd_synchronise_stream(struct process *process, int64_t stream)
{
    for (size_t i = process->active.count; i-- && !process->skips.count;) {
        struct request *request = process->active.items[i];
        if (!request->has_stream || (stream && request->stream && request->stream != stream))
            continue;
        if (!spmd_await(process, request))
            return false;
        spmd_deactivate_request(request);
    }
    return true;
}

bool spmd_follow_stream(struct process *process)
{
    const struct step *step = process->current;
    int64_t stream = 0;
    if (!spmd_read_stream(process, &stream))
        return true;
    bool follows_all = step->is_blocking && op_has_trait(step->op, COLLECTIVE);
    const struct cell *sent = spmd_find_role(process, step, ROLE_SEND);
    for (size_t i = process->active.count; i--;) {
        struct request *earlier = process->active.items[i];
        if (!earlier->has_stream || earlier->stream != stream)
            continue;
        if (earlier->is_complete)
            spmd_deactivate_request(earlier);
        else if (follows_all || (sent && spmd_buffer_covers(&earlier->recv, sent->bits, 1)))
            return spmd_await(process, earlier);
    }
    return true;
}
