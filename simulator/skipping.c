/* Approximates a silent branch whose condition is doubtful, or a silent loop that takes too long.
 *
 * Every arm runs, and a loop runs with a doubtful counter until a round changes nothing. Meanwhile
 * a write to an older object only makes it doubtful, so all that stays certain is right. */
#include "simulator/actions.h"
#include "simulator/threads.h"

enum {
    ALLOWANCE_AFTER_SKIP = 2000,
    ALLOWANCE_FOR_DRAWING = 200000,
};

void spmd_begin_skip(struct process *process, struct construct *construct)
{
    process->has_skipped |= construct->step->run != spmd_run_branch;
    PUSH(process->machine->arena, process->skips,
         (struct skip){.construct = construct,
                       .depth = process->frames.count,
                       .serial = ++process->skip_serial});
}

struct skip *spmd_find_skip(struct process *process, const struct construct *construct)
{
    struct skip *skip = process->skips.count ? &LAST(process->skips) : NULL;
    return skip && skip->construct == construct && skip->depth == process->frames.count ? skip
                                                                                        : NULL;
}

bool spmd_may_skip(struct process *process, struct construct *construct)
{
    enum silence silence = spmd_find_silence(process->machine->program, construct);
    return silence == SILENT ||
           (silence == SILENT_ALONE && (process->skips.count || !has_other_threads(process)));
}

bool spmd_should_skip(struct process *process, struct construct *loop)
{
    return process->quiet_steps > process->skip_at && spmd_may_skip(process, loop);
}

void spmd_renew_allowance(struct process *process)
{
    const struct machine *machine = process->machine;
    process->quiet_steps = 0;
    process->skip_at = !is_searching(process) ? INT64_MAX
                       : process->has_skipped ? ALLOWANCE_AFTER_SKIP
                       : machine->drawing
                           ? ALLOWANCE_FOR_DRAWING
                           : (machine->step_limit - machine->steps) / 4 / machine->process_count;
}

bool spmd_join_value(struct process *process, struct cell *value, const struct cell *other,
                     const struct spmd_type *type)
{
    bool has_changed = false;
    for (size_t i = 0; i < slots_for(type); i++) {
        struct cell before = value[i];
        bool differ = value[i].bits != other[i].bits;
        const struct object *object =
            !i && type_is_buffer(type) ? spmd_object_at(process, value->bits) : NULL;
        uint8_t least = !differ                                                    ? MARK_PLAIN
                        : object && object == spmd_object_at(process, other->bits) ? MARK_ADRIFT
                                                                                   : MARK_SKIPPED;
        if (least == MARK_SKIPPED && (type_is_buffer(type) ? !i : is_held_as_bytes(type)))
            spmd_let_stray(process, other[i].bits);
        for (size_t j = 0; j < (is_held_as_bytes(type) ? sizeof before.marks : 1); j++) {
            uint8_t mark = other[i].marks[j] > least ? other[i].marks[j] : least;
            value[i].marks[j] = mark > before.marks[j] ? mark : before.marks[j];
            has_changed |= value[i].marks[j] != before.marks[j];
        }
    }
    return has_changed;
}
