/* The custom forms of the task dialect. */
#include "ir/printer.h"

#include "ir/tasks.h"

static void print_function(struct printer *printer, const struct spmd_op *op, const char *prefix,
                           const char *attribute)
{
    put(printer, prefix);
    spmd_append_symbol(&printer->out, op_attr(op, attribute)->text);
}

static void print_segment(struct printer *printer, const struct spmd_op *op, uint32_t segment)
{
    struct operand_range range = spmd_operand_segment(op, segment);
    put(printer, "(");
    spmd_print_operands(printer, op, range.first, range.count);
    put(printer, ")");
}

static void print_tile(struct printer *printer, const struct spmd_op *op, uint32_t data)
{
    put(printer, " ");
    spmd_print_value(printer, op_operand(op, data));
    put(printer, "[");
    spmd_print_operands(printer, op, data + 1, tiled_rank(op_operand(op, data)->type));
    put(printer, "]");
}

void spmd_print_task_creation(struct printer *printer, const struct spmd_op *op)
{
    print_segment(printer, op, 0);
    if (op_attr(op, "owner"))
        print_function(printer, op, " owner ", "owner");
    else
        put(printer, " cyclic");
    print_segment(printer, op, 1);
    spmd_print_attributes(printer, op, " ");
    put(printer, " : ");
    spmd_print_result_types(printer, op, 1);
}

void spmd_print_task_reduction(struct printer *printer, const struct spmd_op *op)
{
    put(printer, " ");
    spmd_print_value(printer, op_operand(op, 0));
    print_function(printer, op, " init ", "init");
    print_function(printer, op, " combine ", "combine");
    spmd_print_attributes(printer, op, " ");
}

void spmd_print_submission(struct printer *printer, const struct spmd_op *op)
{
    print_function(printer, op, " ", "kernel");
    put(printer, "(");
    FOR_EACH_TASK_ARGUMENT (argument, op) {
        put(printer, argument.parameter ? ", " : "");
        put(printer, spmd_access_mode_names[argument.mode]);
        if (argument.mode == ACCESS_VALUE)
            spmd_print_value(printer, op_operand(op, argument.operand));
        else
            print_tile(printer, op, argument.operand);
    }
    put(printer, ")");
    if (spmd_task_rank(op)) {
        put(printer, " on ");
        spmd_print_value(printer, spmd_task_rank(op));
    }
    spmd_print_attributes(printer, op, " ");
}

void spmd_print_tile_access(struct printer *printer, const struct spmd_op *op)
{
    print_tile(printer, op, 0);
    if (op->kind == OP_TASK_FETCH) {
        put(printer, " to ");
        spmd_print_value(printer, op_operand(op, op->operand_count - 1));
    }
    spmd_print_attributes(printer, op, " ");
}
