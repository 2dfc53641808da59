/* printf.print_format. */
#include "simulator/actions.h"
#include "simulator/communication.h"
#include "simulator/library.h"

static void append_text(struct process *process, struct spmd_text *text, const struct cell *value,
                        const struct spmd_type *type)
{
    struct buffer buffer;
    spmd_view_buffer(process, value, type, &buffer);
    for (int64_t i = 0; (buffer.capacity < 0 || i < buffer.capacity) && is_running(process); i++) {
        uint8_t byte = 0;
        uint8_t mark = 0;
        spmd_transfer(process, &buffer, i, 1, (struct place){&byte, &mark, 0}, ACCESS_READ);
        if (!byte)
            break;
        append_char(text, (char)byte);
    }
    spmd_drop_buffer(process->machine, &buffer);
}

void spmd_run_print(struct process *process, struct step *step)
{
    const struct spmd_string *format = op_attr(step->op, "format_str")->text;
    struct spmd_text *text = scratch_text(process);
    uint32_t printed = 0;
    for (size_t i = 0; i < format->length; i++) {
        if (format->text[i] != '{' || format->text[i + 1] != '}' ||
            printed == step->op->operand_count) {
            append_char(text, format->text[i]);
            continue;
        }
        const struct spmd_type *type = op_operand(step->op, printed)->type;
        const struct cell *value = operand_of(process, step, printed++);
        if (type->kind == TYPE_MEMREF)
            append_text(process, text, value, type);
        else if (type->kind == TYPE_FLOAT)
            spmd_append_format(text, "%g", real_of_bits(value->bits));
        else
            spmd_append_integer(text, type_is_integer(type, 1) ? value->bits & 1 : value->bits);
        i++;
    }
    spmd_write_output(process, 1, text->bytes, text->length);
}
