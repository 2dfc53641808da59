/* Handles as the 32-bit codes that C programs keep. The code of a handle that is not predefined
 * holds its tag and its index, so neither direction needs any state. */
#include "ir/handle_codes.h"
#include "simulator/actions.h"
#include "simulator/faults.h"

static int64_t predefined_handle(struct program *program, const struct handle_code *row,
                                 uint32_t model)
{
    switch (row->meaning) {
    case CODE_NULL:
        return 0;
    case CODE_WORLD:
        return make_handle(TAG_WORLD, model);
    case CODE_SELF:
        return make_handle(TAG_SELF, model);
    case CODE_EMPTY:
        return make_handle(TAG_EMPTY_GROUP, 0);
    case CODE_OPERATOR:
        return make_handle(TAG_OPERATOR, row->detail);
    default:
        return make_handle(TAG_DATATYPE, spmd_datatype_for_code(program, row)->index);
    }
}

int64_t spmd_made_handle_of(uint32_t code)
{
    if (code < FIRST_MADE_CODE || code > LAST_MADE_CODE)
        return 0;
    code -= FIRST_MADE_CODE;
    return make_handle((enum handle_tag)(TAG_COMM + code / MOST_HANDLES), code % MOST_HANDLES);
}

static bool stands_for(struct program *program, const struct handle_code *row, int64_t handle,
                       uint32_t model)
{
    if (row->kind != HANDLE_DATATYPE || !has_tag(handle, TAG_DATATYPE))
        return predefined_handle(program, row, model) == handle;
    return row->meaning != CODE_NULL && handle_index(handle) < program->datatypes.count &&
           spmd_datatype_for_code(program, row)->type ==
               program->datatypes.items[handle_index(handle)]->type;
}

uint32_t spmd_code_of(struct process *process, int64_t handle, enum handle_kind kind)
{
    const struct handle_code *row = NULL;
    for (size_t i = 0; !is_made_handle(handle) && (row = spmd_handle_code_at(i)); i++)
        if (row->kind == kind &&
            stands_for(process->machine->program, row, handle, process->current->model))
            return row->code;
    uint64_t tag = ((uint64_t)handle >> TAG_SHIFT) - TAG_COMM;
    if (tag >= TAG_GARBAGE - TAG_COMM || handle_index(handle) >= MOST_HANDLES)
        return (uint32_t)handle;
    return (uint32_t)(FIRST_MADE_CODE + tag * MOST_HANDLES + handle_index(handle));
}

void spmd_run_to_code(struct process *process, struct step *step)
{
    struct cell handle = *operand_of(process, step, 0);
    uint32_t code = spmd_code_of(process, handle.bits, op_operand(step->op, 0)->type->handle);
    spmd_set_value(results_of(process, step), op_result(step->op, 0)->type,
                   make_cell(code, handle.mark));
}

void spmd_run_from_code(struct process *process, struct step *step)
{
    struct cell value = *operand_of(process, step, 0);
    const struct object *stand_in =
        value.mark == MARK_FOREIGN ? spmd_object_at(process, value.bits) : NULL;
    uint32_t code = (uint32_t)value.bits;
    bool fits = value.bits == code || value.bits == sign_extend(code, 32);
    int64_t handle = fits ? spmd_made_handle_of(code) : 0;
    const struct handle_code *row = fits && !handle ? spmd_find_handle_code(code) : NULL;
    if (row && row->kind == op_result(step->op, 0)->type->handle)
        handle = predefined_handle(process->machine->program, row, step->model);
    else if (value.bits && !handle)
        handle = make_handle(TAG_GARBAGE, fits ? code : UINT32_MAX);
    *results_of(process, step) = stand_in && stand_in->is_behind_unset_pointer
                                     ? make_cell(0, MARK_UNINITIALISED)
                                     : make_cell(handle, mix_marks(value.mark, MARK_PLAIN));
}

void spmd_run_require(struct process *process, struct step *step)
{
    struct cell holds = *operand_of(process, step, 0);
    if (holds.bits || (is_doubtful(holds.mark) && is_searching(process)) ||
        spmd_is_made_up(process, holds.mark))
        return;
    const struct spmd_attr *reason = op_attr(step->op, "stringAttr");
    spmd_blame_process(process, RULE_INVALID_ARGUMENT, "passes invalid arguments to %s%s%s",
                       name_of(step), reason ? ": " : "", reason ? reason->text->text : "");
    spmd_stop_at_fault(process);
}

void spmd_run_promise(struct process *process, struct step *step)
{
    (void)process;
    (void)step;
}
